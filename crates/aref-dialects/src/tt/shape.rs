//! Ops that make tensors or rearrange their elements.

use aref_ir::Result;
use aref_ir::decl::TypeRule::{Derived, Same};
use aref_ir::decl::{AttrShape, OpDecl, Traits, attr, one};

use super::attrs::{AXIS, ORDER};
use super::fold;
use super::types::{INT_TENSOR, TENSOR, VALUE};
use crate::check::{Subject, checks, ensure, same_layout, transposed};
use crate::release::{V3_5, V3_8, V3_9};

/// `op %src : type -> type`
pub(crate) const CONVERSION: OpDecl = OpDecl::new("")
    .operands(&[one("src", &TENSOR)])
    .results(&[one("result", &TENSOR)])
    .pure()
    .format("$src attr-dict `:` type($src) `->` type($result)");

const VIEW: OpDecl = CONVERSION.traits(Traits::SAME_ELEMENT);
const BROADCAST: OpDecl = VIEW.named("tt.broadcast").fold(fold::broadcast);

const PAIR: OpDecl = OpDecl::new("")
    .operands(&[one("lhs", &TENSOR), one("rhs", &TENSOR)])
    .results(&[one("result", &TENSOR)])
    .traits(Traits::SAME_ELEMENT)
    .effects(&[])
    .rules(&[Same(&["lhs", "rhs"])])
    .format("$lhs `,` $rhs attr-dict `:` type($lhs) `->` type($result)");

const JOIN: OpDecl = PAIR
    .named("tt.join")
    .pure()
    .verify(checks!(|op| check_pairs(op, "result", "lhs")));

const SPLIT: OpDecl = VIEW
    .named("tt.split")
    .results(&[one("outLHS", &TENSOR), one("outRHS", &TENSOR)])
    .rules(&[Same(&["outLHS", "outRHS"])])
    .format("$src attr-dict `:` type($src) `->` type($outLHS)")
    .verify(checks!(|op| check_pairs(op, "src", "outLHS")));

pub(super) static OPS: &[OpDecl] = &[
    OpDecl::new("tt.make_range")
        .results(&[one("result", &INT_TENSOR)])
        .attrs(&[attr("start", AttrShape::Int(32)), attr("end", AttrShape::Int(32))])
        .pure()
        .format("attr-dict `:` type($result)")
        .verify(checks!(check_range))
        .fold(fold::range),
    VIEW.named("tt.splat").operands(&[one("src", &VALUE)]).fold(fold::splat),
    VIEW.named("tt.unsplat")
        .since(V3_5)
        .results(&[one("result", &VALUE)])
        .rules(&[Derived("result", "src", |_, tensor| Some(tensor.element().clone()))])
        .format("$src attr-dict `:` type($src)")
        .verify(checks!(check_unsplat)),
    VIEW.named("tt.expand_dims").attrs(&[AXIS]).verify(checks!(check_expand_dims)).fold(fold::reshaped_constant),
    VIEW.named("tt.reshape")
        .attrs(&[attr("allow_reorder", AttrShape::Unit), attr("efficient_layout", AttrShape::Unit)])
        .format(
            "$src (`allow_reorder` $allow_reorder^)? (`efficient_layout` $efficient_layout^)? attr-dict \
             `:` type($src) `->` type($result)",
        )
        .verify(checks!(check_reshape))
        .fold(fold::reshape),
    VIEW.named("tt.trans").attrs(&[ORDER]).verify(checks!(transposed)).fold(fold::transpose),
    BROADCAST.verify(checks!(check_broadcast, same_layout)),
    BROADCAST.since(V3_9).verify(checks!(check_broadcast)),
    PAIR.named("tt.cat"),
    PAIR.named("tt.cat").since(V3_8).verify(checks!(check_cat)),
    JOIN,
    JOIN.since(V3_9).fold(fold::join),
    SPLIT,
    SPLIT.since(V3_9).fold(fold::split),
    OpDecl::new("tt.gather")
        .operands(&[one("src", &TENSOR), one("indices", &INT_TENSOR)])
        .results(&[one("result", &TENSOR)])
        .attrs(&[AXIS, attr("efficient_layout", AttrShape::Unit)])
        .pure()
        .format("$src `[` $indices `]` attr-dict `:` functional-type(operands, results)")
        .verify(checks!(|op| check_indexed(op, "src", "result"), check_gather)),
];

fn check_range(op: Subject<'_>) -> Result {
    let (start, end, tile) = (op.int("start"), op.int("end"), op.tile("result"));
    ensure!(op, start < end, "start must be less than end");
    let size = end - start;
    ensure!(
        op,
        tile.shape == [size] && tile.element.is_int(32),
        "must return 'tensor<{size}xi32>'"
    );
    Ok(())
}

fn check_unsplat(op: Subject<'_>) -> Result {
    ensure!(
        op,
        op.tile("src").size() == 1,
        "source tensor must have exactly one element"
    );
    Ok(())
}

fn check_expand_dims(op: Subject<'_>) -> Result {
    let source = op.tile("src").shape;
    let (before, after) = source.split_at(op.axis(source.len() + 1)?);
    let is_expanded = before
        .iter()
        .chain(&[1])
        .chain(after)
        .eq(op.tile("result").shape);
    ensure!(
        op,
        is_expanded,
        "result shape must be the source shape with a 1 inserted at the axis"
    );
    Ok(())
}

fn check_reshape(op: Subject<'_>) -> Result {
    let has_layout = |role| op.ty(role).encoding().is_some();
    ensure!(
        op,
        has_layout("src") == has_layout("result"),
        "source and result must both have an encoding, or neither"
    );
    op.same_size("src", "result")
}

fn check_broadcast(op: Subject<'_>) -> Result {
    let (source, result) = (op.tile("src").shape, op.tile("result").shape);
    ensure!(
        op,
        source.len() == result.len(),
        "rank of source must be same as rank of result"
    );
    for (index, (from, to)) in source.iter().zip(result).enumerate() {
        ensure!(
            op,
            *from == 1 || from == to,
            "can only widen a dimension of size 1, but dimension {index} has {from}"
        );
    }
    Ok(())
}

fn check_cat(op: Subject<'_>) -> Result {
    let is_double = op.tile("lhs").size().saturating_mul(2) == op.tile("result").size();
    ensure!(
        op,
        is_double,
        "result element count must equal the sum of the operand element counts"
    );
    Ok(())
}

/// `pairs` has the shape of `halves` and then a dimension of 2.
fn check_pairs(op: Subject<'_>, pairs: &'static str, halves: &'static str) -> Result {
    let is_paired = op.tile(pairs).shape.split_last() == Some((&2, op.tile(halves).shape));
    ensure!(
        op,
        is_paired,
        "'{pairs}' must have the shape of '{halves}' and then a last dimension of 2"
    );
    Ok(())
}

/// `values` has an element of `table` for each of `indices`, which run along `axis`.
pub(crate) fn check_indexed(op: Subject<'_>, table: &'static str, values: &'static str) -> Result {
    op.same_element(table, values)?;
    op.same_shape("indices", values)?;
    let has_same_layout = op.ty("indices").encoding() == op.ty(values).encoding();
    ensure!(
        op,
        has_same_layout,
        "'indices' and '{values}' must have the same layout"
    );
    let rank = op.tile(table).rank();
    ensure!(
        op,
        rank == op.tile("indices").rank(),
        "'{table}' and 'indices' must have the same rank"
    );
    op.axis(rank).map(drop)
}

fn check_gather(op: Subject<'_>) -> Result {
    let (source, indices) = (op.tile("src").shape, op.tile("indices").shape);
    let axis = op.axis(source.len())?;
    let odd = (0..source.len())
        .find(|&dimension| dimension != axis && source[dimension] != indices[dimension]);
    odd.map_or(Ok(()), |odd| {
        op.fail(format_args!(
            "indices dimension {odd} must match the corresponding input dimension"
        ))
    })
}
