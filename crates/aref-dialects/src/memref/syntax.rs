//! The hand-written pieces of `memref`'s custom forms.

use std::collections::HashMap;

use aref_ir::syntax::{
    Directive, Item, OpDraft, OpReader, OpWriter, ReaderExt, RegionStyle, Style, WriterExt,
};
use aref_ir::{AffineExpr, AffineExprKind, AffineMap, Attr, AttrKind, DYNAMIC, Module, Op, Result};

use crate::check::Subject;

/// `[4, %n]`: numbers in an attribute, which has [`DYNAMIC`] for each of the operands in a role.
#[derive(Clone, Copy)]
pub(super) struct MixedList {
    pub role: &'static str,
    pub attr: &'static str,
}

pub(super) const OFFSETS: MixedList = MixedList {
    role: "offsets",
    attr: "static_offsets",
};
pub(super) const SIZES: MixedList = MixedList {
    role: "sizes",
    attr: "static_sizes",
};
pub(super) const STRIDES: MixedList = MixedList {
    role: "strides",
    attr: "static_strides",
};
pub(super) const OUTPUT_SHAPE: MixedList = MixedList {
    role: "output_shape",
    attr: "static_output_shape",
};

pub(super) const MIXED_LISTS: &[Directive] = &[
    Directive::new(
        "Offsets",
        |r, draft| OFFSETS.read(r, draft),
        |w, m, op| OFFSETS.write(w, m, op),
    ),
    Directive::new(
        "Sizes",
        |r, draft| SIZES.read(r, draft),
        |w, m, op| SIZES.write(w, m, op),
    ),
    Directive::new(
        "Strides",
        |r, draft| STRIDES.read(r, draft),
        |w, m, op| STRIDES.write(w, m, op),
    ),
    Directive::new(
        "OutputShape",
        |r, draft| OUTPUT_SHAPE.read(r, draft),
        |w, m, op| OUTPUT_SHAPE.write(w, m, op),
    ),
];

impl MixedList {
    fn read(self, reader: &mut dyn OpReader, draft: &mut OpDraft) -> Result {
        let values = reader.delimited("[", "]", |reader| {
            if !reader.peek("%") {
                return reader.integer();
            }
            draft.add_operands(self.role, [reader.operand()?]);
            Ok(DYNAMIC)
        })?;
        let context = reader.context();
        let numbers = context.attr(AttrKind::DenseArray {
            element: context.i64(),
            values: values.into(),
        });
        draft.set_attr(self.attr, numbers);
        Ok(())
    }

    fn write(self, writer: &mut dyn OpWriter, module: &Module, op: Op) {
        let mut operands = module.operands_in(op, self.role).iter();
        writer.text("[");
        writer.separated(
            Subject { module, op }.ints(self.attr),
            |writer, &number| match number {
                DYNAMIC => writer.value(*operands.next().expect("the op was verified")),
                _ => writer.int(number),
            },
        );
        writer.text("]");
    }
}

/// `-> (f32) { ... }`
pub(super) const SCOPE: Directive = Directive::new("Scope", read_scope, write_scope);

fn read_scope(reader: &mut dyn OpReader, draft: &mut OpDraft) -> Result {
    draft.add_types("results", reader.optional_arrow_types()?);
    reader.region(draft, &[]).map(drop)
}

fn write_scope(writer: &mut dyn OpWriter, module: &Module, op: Op) {
    let mut style = RegionStyle::empty();
    if !module.results(op).is_empty() {
        writer.text(" -> (");
        writer.types(Subject { module, op }.result_types());
        writer.text(")");
        style = RegionStyle::TERMINATOR;
    }
    writer.text(" ");
    module
        .regions(op)
        .for_each(|body| writer.region(body, style));
}

/// `(d0, d1) -> (d1, d0)`
pub(super) const PERMUTATION: Directive =
    Directive::new("Permutation", read_permutation, write_permutation);

fn read_permutation(reader: &mut dyn OpReader, draft: &mut OpDraft) -> Result {
    let start = reader.offset();
    let names = reader.delimited("(", ")", |reader| reader.keyword().map(String::from))?;
    let positions: HashMap<_, _> = names.iter().map(String::as_str).zip(0..).collect();
    reader.expect("->")?;
    let results = reader.delimited("(", ")", |reader| match positions.get(reader.keyword()?) {
        Some(&position) => Ok(AffineExpr::new(AffineExprKind::Dimension(position))),
        None => Err(reader.error_at(start, "expected a permutation map")),
    })?;
    let map = AffineMap {
        dimensions: names.len(),
        symbols: 0,
        results: results.into(),
    };
    draft.set_attr(
        "permutation",
        reader.context().attr(AttrKind::AffineMap(map)),
    );
    Ok(())
}

fn write_permutation(writer: &mut dyn OpWriter, module: &Module, op: Op) {
    if let Some(AttrKind::AffineMap(map)) = module.attr(op, "permutation").map(Attr::kind) {
        write!(writer, "{map}");
    }
}

/// `memref<2xi32>`, then `= uninitialized`, `= dense<[1, 2]>` or nothing.
pub(super) const CONTENTS: Directive = Directive::new("Contents", read_contents, write_contents);

fn read_contents(reader: &mut dyn OpReader, draft: &mut OpDraft) -> Result {
    let (start, ty) = (reader.offset(), reader.ty()?);
    let context = reader.context().clone();
    draft.set_attr("type", context.type_attr(ty.clone()));
    if !reader.eat("=") {
        return Ok(());
    }
    let Some((shape, element)) = ty.shape_and_element() else {
        return Err(reader.error_at(
            start,
            &format!("type should be static shaped memref, but got '{ty}'"),
        ));
    };
    let value = if reader.eat("uninitialized") {
        context.unit_attr()
    } else {
        reader.attr_of_type(&context.tensor_type(shape, element.clone(), None))?
    };
    draft.set_attr("initial_value", value);
    Ok(())
}

fn write_contents(writer: &mut dyn OpWriter, module: &Module, op: Op) {
    writer.types(module.attr(op, "type").and_then(Attr::as_type));
    match module.attr(op, "initial_value") {
        Some(value) if value.is_elements() => {
            writer.text(" = ");
            writer.item(Item::Attr(value), Style::Untyped);
        }
        Some(_) => writer.text(" = uninitialized"),
        None => {}
    }
}
