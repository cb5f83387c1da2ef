//! The ops that every registry has.

use crate::decl::{
    ANY, Arity, AttrShape, Dialect, Fold, Folded, OpDecl, Traits, attr, many, region,
};
use crate::syntax::{Directive, OpDraft, OpReader, OpWriter, RegionStyle, WriterExt};
use crate::{Attr, Module, Op, Result, Value};

/// The name of the op at the root of every [`Module`].
pub const MODULE: &str = "builtin.module";
const CAST: &str = "builtin.unrealized_conversion_cast";

pub(crate) static DIALECT: Dialect = Dialect::new("builtin").inlinable(true).ops(&[&[
    OpDecl::new(MODULE)
        .attrs(&[
            attr("sym_name", AttrShape::SymbolName).optional(),
            attr("sym_visibility", AttrShape::String).optional(),
        ])
        .regions(&[region("body", Arity::One)])
        .traits(
            Traits::ISOLATED
                .union(Traits::SYMBOL)
                .union(Traits::SYMBOL_TABLE),
        )
        .traits(
            Traits::NO_TERMINATOR
                .union(Traits::SINGLE_BLOCK)
                .union(Traits::GRAPH_REGIONS),
        )
        .default_dialect("builtin")
        .format("($sym_name^)? attr-dict-with-keyword custom<Body>($body)")
        .directives(&[BODY])
        .verify(verify_module),
    OpDecl::new(CAST)
        .operands(&[many("inputs", &ANY)])
        .results(&[many("outputs", &ANY)])
        .pure()
        .format("($inputs^ `:` type($inputs))? `to` type($outputs) attr-dict")
        .fold(fold_cast),
]]);

/// `custom<Body>`: a region of one block that needs no terminator, so that `{}` is an empty block.
pub const BODY: Directive = Directive::new("Body", read_body, write_body);

fn read_body(reader: &mut dyn OpReader, draft: &mut OpDraft) -> Result {
    let body = reader.region(draft, &[])?;
    if reader.module().entry(body).is_none() {
        reader.module().add_block(body);
    }
    Ok(())
}

fn write_body(writer: &mut dyn OpWriter, module: &Module, op: Op) {
    writer.separated(module.regions(op), |writer, body| {
        writer.region(body, RegionStyle::TERMINATOR)
    });
}

fn verify_module(module: &Module, op: Op) -> Result {
    if module
        .entry_of(op, 0)
        .is_some_and(|body| !module.arguments(body).is_empty())
    {
        return Err(module.op_error(op, "region should have no arguments"));
    }
    let mut names = module.attrs(op).entries().iter().map(|entry| entry.name());
    match names.find(|name| !name.contains('.') && !matches!(*name, "sym_name" | "sym_visibility"))
    {
        Some(name) => Err(module.op_error(
            op,
            format_args!(
                "can only contain attributes with dialect-prefixed names, found: '{name}'"
            ),
        )),
        None => Ok(()),
    }
}

/// A cast to the types that it starts from, or that undoes the cast before it, is its inputs.
fn fold_cast(module: &mut Module, op: Op, _: &[Option<Attr>]) -> Fold {
    let has_result_types = |values: &&[Value]| {
        values
            .iter()
            .map(|&value| module.ty(value))
            .eq(module.results(op).map(|r| module.ty(r)))
    };
    let inputs = module.operands(op);
    let undone = inputs
        .first()
        .and_then(|&input| module.defining_op(input))
        .filter(|&earlier| {
            module.name(earlier) == CAST && module.results(earlier).eq(inputs.iter().copied())
        });
    let candidates = [Some(inputs), undone.map(|earlier| module.operands(earlier))];
    match candidates
        .into_iter()
        .flatten()
        .find(has_result_types)
        .filter(|values| !values.is_empty())
    {
        Some(values) => Fold::Replace(values.iter().copied().map(Folded::Value).collect()),
        None => Fold::Unchanged,
    }
}
