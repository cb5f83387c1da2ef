//! Ops that apply a region to the elements of tensors. Triton prints them in generic form.

use aref_ir::decl::{ANY, Arity, AttrShape, OpDecl, Traits, attr, many, region};
use aref_ir::{Result, Type};

use super::attrs::AXIS;
use super::types::{TENSOR, VALUE};
use crate::check::{Subject, Tile, checks, ensure, is_power_of_two, same_layout};
use crate::release::V3_5;

const COMBINING: OpDecl = OpDecl::new("")
    .operands(&[many("srcs", &TENSOR)])
    .regions(&[region("combineOp", Arity::One)])
    .pure();

/// A terminator that hands `result` to the op around it.
pub(crate) const RETURN: OpDecl = OpDecl::new("")
    .operands(&[many("result", &ANY)])
    .traits(Traits::TERMINATOR.union(Traits::RETURN_LIKE))
    .pure()
    .format("$result attr-dict `:` type($result)");

pub(super) static OPS: &[OpDecl] = &[
    COMBINING
        .named("tt.reduce")
        .results(&[many("result", &VALUE)])
        .attrs(&[AXIS])
        .verify(checks!(check_combiner, check_reduced)),
    RETURN.named("tt.reduce.return").parents(&["tt.reduce"]),
    COMBINING
        .named("tt.scan")
        .results(&[many("result", &TENSOR)])
        .attrs(&[AXIS, attr("reverse", AttrShape::Bool)])
        .traits(Traits::SAME_SHAPE)
        .verify(checks!(check_combiner, same_layout)),
    RETURN.named("tt.scan.return").parents(&["tt.scan"]),
    OpDecl::new("tt.map_elementwise")
        .since(V3_5)
        .operands(&[many("srcs", &TENSOR)])
        .results(&[many("result", &TENSOR)])
        .attrs(&[attr("pack", AttrShape::Int(32))])
        .regions(&[region("scalarOp", Arity::Many)])
        .traits(Traits::SAME_SHAPE)
        .recursive_effects()
        .verify(checks!(same_layout, check_mapper)),
    RETURN
        .named("tt.map_elementwise.return")
        .since(V3_5)
        .parents(&["tt.map_elementwise"])
        .format("attr-dict ($result^ `:` type($result))?")
        .verify(checks!(check_mapped)),
];

/// The types of the arguments of the op's region.
fn argument_types(op: Subject<'_>) -> impl ExactSizeIterator<Item = &Type> {
    let arguments = op
        .module
        .entry_of(op.op, 0)
        .map_or(&[][..], |entry| op.module.arguments(entry));
    arguments.iter().map(|&argument| op.module.ty(argument))
}

/// The region takes two elements of each input, and gives one.
fn check_combiner(op: Subject<'_>) -> Result {
    let module = op.module;
    let elements = op.operand_types().map(Type::element);
    ensure!(op, elements.len() > 0, "must have at least 1 operand");
    op.matching(
        "result",
        op.result_types().map(Type::element),
        "its list of inputs",
        elements.clone(),
    )?;
    let takes_pairs = argument_types(op).eq(elements.clone().chain(elements.clone()));
    ensure!(
        op,
        takes_pairs,
        "region must take the element types of the inputs, twice over"
    );

    let terminator = module
        .entry_of(op.op, 0)
        .and_then(|entry| module.last_op(entry));
    let is_own = |&last: &_| module.name(last).strip_suffix(".return") == Some(module.name(op.op));
    let Some(terminator) = terminator.filter(is_own) else {
        return op.fail(format_args!(
            "region must end with '{}.return'",
            module.name(op.op)
        ));
    };
    let terminator = Subject {
        module,
        op: terminator,
    };
    terminator.matching(
        "operand",
        terminator.operand_types(),
        "the op around it",
        elements,
    )
}

fn check_reduced(op: Subject<'_>) -> Result {
    let first = op.ty("srcs");
    let is_like_first = |input: &Type| input.shape() == first.shape();
    ensure!(
        op,
        op.operand_types().all(is_like_first),
        "requires the same shape for all operands"
    );
    let shape = Tile::of(first).shape;
    let axis = op.axis(shape.len())?;
    let is_reduced = |result| {
        shape[..axis]
            .iter()
            .chain(&shape[axis + 1..])
            .eq(Tile::of(result).shape)
    };
    ensure!(
        op,
        op.result_types().all(is_reduced),
        "results must have the shape of the inputs without the axis"
    );
    Ok(())
}

/// The region takes `pack` elements of each input.
fn check_mapper(op: Subject<'_>) -> Result {
    ensure!(op, op.count("srcs") > 0, "must have at least 1 operand");
    let pack = op.int("pack");
    ensure!(op, is_power_of_two(pack), "pack must be a power of 2");
    ensure!(
        op,
        argument_types(op).eq(packed(op.operand_types(), pack)),
        "region must take {pack} elements of each input"
    );
    Ok(())
}

/// The region gives `pack` elements of each result.
fn check_mapped(op: Subject<'_>) -> Result {
    let Some(map) = op.module.parent(op.op).map(|map| Subject { op: map, ..op }) else {
        return Ok(());
    };
    let pack = map.int("pack");
    ensure!(
        op,
        op.operand_types().eq(packed(map.result_types(), pack)),
        "must give {pack} elements of each result"
    );
    Ok(())
}

fn packed<'a>(
    tensors: impl Iterator<Item = &'a Type>,
    pack: i64,
) -> impl Iterator<Item = &'a Type> {
    tensors.flat_map(move |tensor| {
        std::iter::repeat_n(tensor.element(), usize::try_from(pack).unwrap_or(0))
    })
}
