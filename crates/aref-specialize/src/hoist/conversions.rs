//! Folds a layout conversion into the op that makes its source.
//!
//! Moving an MMA's operand to tensor memory, which Triton does just before warp specialisation, leaves such pairs.

use aref_dialects::ttg::partition::Partitions;
use aref_dialects::ttg::{self, Layout};
use aref_dialects::{arith, tt};
use aref_ir::{Attr, AttrKind, InsertPoint, Module, Op, Type, Value};
use aref_rewrite::Rewriter;

use crate::placement::{Stage, placed};

pub(super) fn fold(rewriter: &mut Rewriter, op: Op) -> bool {
    let m: &Module = rewriter;
    let Some(conversion) = ttg::ConvertLayout::of(m, op) else {
        return false;
    };
    let (source, ty) = (conversion.src(m), m.ty(conversion.result(m)).clone());
    if *m.ty(source) == ty {
        rewriter.replace(op, [source]);
        return true;
    }
    // Going from one MMA's result to the next one's operand has a fast path of its own.
    if layout_name(m.ty(source)) == Some("ttg.nvidia_mma") && layout_name(&ty) == Some("ttg.dot_op")
    {
        return false;
    }

    let attrs = Partitions::of(m, op).map(|partitions| placed(m, &partitions, Stage::of(m, op)));
    rewriter.at(InsertPoint::Before(op), rewriter.loc(op));
    rewriter.inheriting(attrs.unwrap_or_default());
    let m: &Module = rewriter;
    let folded = if let Some(earlier) = ttg::ConvertLayout::defining(m, source) {
        ttg::convert_layout(rewriter, ty, earlier.src(m))
    } else if let Some(splat) = tt::Splat::defining(m, source) {
        tt::splat(rewriter, ty, splat.src(m))
    } else if let Some(range) = tt::MakeRange::defining(m, source) {
        tt::make_range(rewriter, ty, range.start(m), range.end(m))
    } else if let Some(constant) = splat_as(m, source, ty) {
        arith::constant(rewriter.before(op), &constant)
    } else {
        return false;
    };
    rewriter.replace(op, [folded]);
    true
}

/// The value of `source` as a constant of type `ty`, if all its elements are one constant.
fn splat_as(m: &Module, source: Value, ty: Type) -> Option<Attr> {
    match m.constant(source)?.kind() {
        AttrKind::Dense { values, .. } if values.len() == 1 => {
            let values = values.clone();
            Some(m.context().attr(AttrKind::Dense { ty, values }))
        }
        _ => None,
    }
}

fn layout_name(ty: &Type) -> Option<&'static str> {
    Layout::of(ty.encoding()?).map(Layout::name)
}
