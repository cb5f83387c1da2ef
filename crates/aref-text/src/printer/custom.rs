//! Ops in custom form: the format's elements, interpreted for writing.

use aref_ir::decl::{Arity, AttrDecl, AttrShape, OpDecl};
use aref_ir::syntax::{Item, OpWriter, RegionStyle, Style, Writer, WriterExt};
use aref_ir::{Attr, Module, Op, Region, Role, Type, Value};

use super::ops::Printer;
use crate::format::{Anchor, Element, Format, Kind, Values};

impl Printer<'_> {
    pub(super) fn elements(
        &mut self,
        op: Op,
        decl: &OpDecl,
        format: &Format,
        elements: &[Element],
    ) {
        let module = self.module;
        for element in elements {
            if element.spaced {
                self.out().push(' ');
            }
            match &element.kind {
                Kind::Literal(literal) => self.text(literal),
                Kind::Blank => {}
                Kind::Newline => self.newline(0),
                Kind::Operands(group) => self.values(operands(module, op, *group)),
                Kind::Attr { decl, qualified } => self.role_attr(op, decl, *qualified),
                Kind::AttrDict { .. } if module.attrs(op).is_empty() => {}
                Kind::AttrDict { keyword } => {
                    self.some_entries(
                        if *keyword { " attributes " } else { " " },
                        module.attrs(op),
                        |entry| {
                            !format.spelled_attrs.contains(&entry.name())
                                && !decl
                                    .attr(entry.name())
                                    .is_some_and(|attr| attr.is_default(entry.value()))
                        },
                    );
                }
                Kind::Types { of, qualified } => {
                    let style = if !qualified && is_strippable(decl, *of) {
                        Style::Stripped
                    } else {
                        Style::Full
                    };
                    self.separated(types(module, op, *of), |printer, ty| {
                        printer.item(Item::Type(ty), style)
                    });
                }
                Kind::FunctionType { inputs, results } => {
                    self.function_type(types(module, op, *inputs), types(module, op, *results));
                }
                Kind::Regions(role) => {
                    self.separated(regions(module, op, decl, *role), |printer, region| {
                        printer.role_region(decl, region)
                    });
                }
                Kind::Successors => self.separated(module.successors(op), |printer, &block| {
                    printer.successor(block)
                }),
                Kind::Optional {
                    anchor,
                    then,
                    otherwise,
                } => {
                    self.elements(
                        op,
                        decl,
                        format,
                        if is_present(module, op, decl, *anchor) {
                            then
                        } else {
                            otherwise
                        },
                    );
                }
                Kind::Clauses(clauses) => {
                    for (_, clause) in clauses
                        .iter()
                        .filter(|(anchor, _)| is_present(module, op, decl, *anchor))
                    {
                        self.elements(op, decl, format, clause);
                    }
                }
                Kind::Custom(directive) => (directive.write)(self, module, op),
            }
        }
    }

    fn role_attr(&mut self, op: Op, decl: &AttrDecl, qualified: bool) {
        match self.module.attr(op, decl.name) {
            Some(attr) => self.shaped_attr(attr, decl.shape, qualified),
            None => {
                let default = decl
                    .default_value()
                    .and_then(|value| decl.shape.materialize(self.module.context(), value));
                default
                    .iter()
                    .for_each(|attr| self.shaped_attr(attr, decl.shape, qualified));
            }
        }
    }

    fn shaped_attr(&mut self, attr: &Attr, shape: AttrShape, qualified: bool) {
        match shape {
            AttrShape::Unit => {}
            AttrShape::Int(_) => self.item(Item::Attr(attr), Style::Untyped),
            AttrShape::SymbolName => self.symbol(attr.as_str().unwrap_or_default()),
            AttrShape::Enum(cases) => self.case(cases, attr.as_int().unwrap_or_default()),
            AttrShape::Ints(_) | AttrShape::Dialect(_) if !qualified => {
                self.item(Item::Attr(attr), Style::Stripped)
            }
            _ => self.attr(attr),
        }
    }

    fn role_region(&mut self, decl: &OpDecl, region: Region) {
        let module = self.module;
        let says_nothing =
            |last: Op| module.operands(last).is_empty() && module.attrs(last).is_empty();
        let last = module.entry(region).and_then(|block| module.last_op(block));
        let mut style = RegionStyle::ENTRY_ARGUMENTS;
        style.set(
            RegionStyle::TERMINATOR,
            decl.implicit_terminator.is_none() || !last.is_some_and(says_nothing),
        );
        self.region(region, style);
    }
}

#[inline]
fn operands(module: &Module, op: Op, group: Option<u8>) -> &[Value] {
    group.map_or(module.operands(op), |group| {
        module.operands_in(op, Role::Group(group))
    })
}

#[inline]
fn types(module: &Module, op: Op, of: Values) -> impl Iterator<Item = &Type> {
    let (operands, results) = match of {
        Values::Operands(group) => (operands(module, op, group), None),
        Values::Results(None) => (&[][..], Some(module.results(op))),
        Values::Results(Some(group)) => (&[][..], Some(module.results_in(op, Role::Group(group)))),
    };
    operands
        .iter()
        .copied()
        .chain(results.into_iter().flatten())
        .map(|value| module.ty(value))
}

fn regions(
    module: &Module,
    op: Op,
    decl: &OpDecl,
    role: Option<usize>,
) -> impl Iterator<Item = Region> + use<> {
    let is_single = role.is_some_and(|role| decl.regions[role].arity == Arity::One);
    module
        .regions(op)
        .skip(role.unwrap_or(0))
        .take(if is_single { 1 } else { usize::MAX })
}

/// Whether the declaration implies which dialect type these values have. Lists of types are always spelled in full.
#[inline]
fn is_strippable(decl: &OpDecl, of: Values) -> bool {
    let role = match of {
        Values::Operands(group) => group.map(|group| &decl.operands[usize::from(group)]),
        Values::Results(group) => group.map(|group| &decl.results[usize::from(group)]),
    };
    role.is_some_and(|role| role.arity != Arity::Many && role.constraint.dialect_type.is_some())
}

#[inline]
fn is_present(module: &Module, op: Op, decl: &OpDecl, anchor: Anchor) -> bool {
    match anchor {
        Anchor::Values(of) => types(module, op, of).next().is_some(),
        Anchor::Attr(attr) => module
            .attr(op, attr.name)
            .is_some_and(|value| !attr.is_default(value)),
        Anchor::Regions(role) => {
            regions(module, op, decl, role).any(|region| module.entry(region).is_some())
        }
    }
}
