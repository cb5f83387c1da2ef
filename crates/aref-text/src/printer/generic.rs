//! `"dialect.op"(operands)[successors] <{properties}> (regions) {attributes} : (types) -> types`

use aref_ir::decl::{OpDecl, Presence, Traits};
use aref_ir::syntax::{OpWriter, RegionStyle, Style, Writer, WriterExt};
use aref_ir::{Attr, Dictionary, Module, NamedAttr, Op};
use smallvec::SmallVec;

use super::buffer::Filler;
use super::ops::Printer;
use super::stems;
use crate::{OPERAND_SEGMENTS, PROPERTIES, RESULT_SEGMENTS};

impl Printer<'_> {
    /// Aliases are numbered by the regions, then the types, then the attributes, which is not the order of the text.
    pub(super) fn generic_op(&mut self, op: Op) {
        let module = self.module;
        self.string(module.name(op).as_bytes());
        self.text("(");
        self.values(module.operands(op));
        self.text(")");
        if !module.successors(op).is_empty() {
            self.text("[");
            self.separated(module.successors(op), |printer, &block| {
                printer.successor(block)
            });
            self.text("]");
        }
        let properties = properties(module, op).map(|properties| {
            self.text(" <");
            let hole = self.buffer.stencil.holes.len();
            self.buffer.stencil.hole(0);
            self.text(">");
            (hole, properties)
        });
        if !module.regions(op).is_empty() {
            self.text(" (");
            self.separated(module.regions(op), |printer, region| {
                printer.region(region, RegionStyle::all())
            });
            self.text(")");
        }

        let inputs = || {
            module
                .operands(op)
                .iter()
                .map(|&operand| module.ty(operand))
        };
        let results = || module.results(op).map(|result| module.ty(result));
        let aliases_properties = module.decl(op).is_some()
            || properties.is_none()
            || stems::in_properties_of(module.name(op));
        if !module.attrs(op).is_empty() {
            let types = inputs()
                .chain(results())
                .map(|ty| Filler::Type(ty, Style::Full));
            let attrs = attrs_by_name(module, op, aliases_properties)
                .into_iter()
                .map(|entry| Filler::Attr(entry.value(), Style::Full));
            types
                .chain(attrs)
                .for_each(|key| _ = self.buffer.keys.id(key));
        }
        if let Some((hole, properties)) = properties {
            let key = if aliases_properties {
                Filler::Attr(&properties, Style::Full)
            } else {
                Filler::Unaliased(&properties)
            };
            self.buffer.stencil.holes[hole].key = self.buffer.keys.id(key);
        }
        self.some_entries(" ", module.attrs(op), |entry| match module.decl(op) {
            Some(decl) => decl.attr(entry.name()).is_none(),
            None => entry.name() != PROPERTIES,
        });
        self.text(" : ");
        self.function_type(inputs(), results());
    }
}

/// The attributes of `op`, and perhaps its properties, as one sorted list.
fn attrs_by_name(module: &Module, op: Op, with_properties: bool) -> SmallVec<[&NamedAttr; 8]> {
    let mut entries = SmallVec::<[_; 8]>::new();
    for entry in module.attrs(op).entries() {
        match entry.value().as_dictionary() {
            _ if entry.name() != PROPERTIES => entries.push(entry),
            Some(properties) if with_properties => entries.extend(properties.entries()),
            _ => {}
        }
    }
    entries.sort_by_key(|entry| entry.name());
    entries
}

/// What stands in `<...>`: the declared attributes with their defaults, and the sizes of the roles.
fn properties(module: &Module, op: Op) -> Option<Attr> {
    let Some(decl) = module.decl(op) else {
        return module.attr(op, PROPERTIES).cloned();
    };
    let context = module.context();
    let declared = decl.attrs.iter().filter_map(|attr| {
        let value = module
            .attr(op, attr.name)
            .cloned()
            .or_else(|| match attr.presence {
                Presence::Default(value) => attr.shape.materialize(context, value),
                _ => None,
            });
        Some(NamedAttr::new(attr.name, value?))
    });
    let properties = Dictionary::new(context, declared.chain(segments(module, op, decl)));
    (!properties.is_empty()).then(|| context.dictionary_attr(properties))
}

fn segments(module: &Module, op: Op, decl: &OpDecl) -> impl Iterator<Item = NamedAttr> {
    let sizes = |name, roles: usize, groups: &mut dyn Iterator<Item = u8>| {
        let mut sizes = vec![0; roles];
        groups.for_each(|group| {
            sizes
                .get_mut(usize::from(group))
                .into_iter()
                .for_each(|size| *size += 1)
        });
        NamedAttr::new(name, module.context().i32_array_attr(sizes))
    };
    let has = |traits| decl.traits.contains(traits);
    let operands = has(Traits::OPERAND_SEGMENTS).then(|| {
        sizes(
            OPERAND_SEGMENTS,
            decl.operands.len(),
            &mut module.operand_groups(op),
        )
    });
    let results = has(Traits::RESULT_SEGMENTS).then(|| {
        sizes(
            RESULT_SEGMENTS,
            decl.results.len(),
            &mut module.result_groups(op),
        )
    });
    operands.into_iter().chain(results)
}
