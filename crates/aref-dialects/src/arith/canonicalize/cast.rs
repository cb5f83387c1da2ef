//! Patterns that make one cast of two.

use aref_ir::{Module, Op, Value};
use aref_rewrite::Rewriter;

use super::{Extension, build_like, built, locate_at_all, result_type};
use crate::arith::{
    self, Bitcast, Extsi, Extui, IndexCast, IndexCastui, Shrsi, Shrui, Sitofp, Truncf, Trunci,
    Uitofp,
};
use crate::matching::{replace, require, require_release, uniform_int};
use crate::release::V3_8;

/// Replaces `outer` with a cast like `model`, straight from the operand of `inner`.
fn join(r: &mut Rewriter, outer: Op, inner: Op, model: Op) -> Option<()> {
    locate_at_all(r, &[outer, inner]);
    let source = r.operands(inner).to_vec();
    let value = build_like(r, model, &source, result_type(r, outer));
    replace(r, outer, value)
}

fn width(m: &Module, value: Value) -> Option<u32> {
    m.ty(value).element().bit_width()
}

/// What has been extended with zeros has no sign to extend.
pub(super) fn extend_zero_extension(r: &mut Rewriter, outer: Extsi) -> Option<()> {
    let inner = Extui::defining(r, outer.in_(r))?.op();
    join(r, outer.op(), inner, inner)
}

/// Cutting off only bits that an extension has added is a shorter extension.
pub(super) fn truncate_extension(r: &mut Rewriter, outer: Trunci) -> Option<()> {
    let inner = Extension::defining(r, outer.in_(r))?;
    require(width(r, inner.narrow(r))? < width(r, outer.out(r))?)?;
    join(r, outer.op(), inner.op(), inner.op())
}

/// If the bits that a shift brings in are cut off, it need not keep the sign.
pub(super) fn truncate_shift(r: &mut Rewriter, outer: Trunci) -> Option<()> {
    let shift = Shrsi::defining(r, outer.in_(r))?;
    let cut = width(r, outer.in_(r))? - width(r, outer.out(r))?;
    require(uniform_int(r, shift.rhs(r))?.unsigned() == cut.into())?;
    let (amount, is_exact) = (r.constant(shift.rhs(r))?.clone(), shift.is_exact(r));
    locate_at_all(r, &[outer.op(), r.defining_op(shift.rhs(r))?]);
    let amount = arith::constant(r, &amount);
    let shifted = arith::shrui(r, shift.lhs(r), amount);
    if is_exact {
        Shrui(built(r, shifted)).set_is_exact(r.module_mut(), true);
    }
    // Its flags spoke of the bits that the signed shift brought in.
    let value = arith::trunci(r, result_type(r, outer.op()), shifted);
    replace(r, outer.op(), value)
}

/// An integer can be converted to the narrower float at once.
pub(super) fn truncate_conversion(r: &mut Rewriter, outer: Truncf) -> Option<()> {
    let inner = r.defining_op(outer.in_(r))?;
    require(Sitofp::of(r, inner).is_some() || Uitofp::of(r, inner).is_some())?;
    require(outer.roundingmode(r).is_none())?;
    join(r, outer.op(), inner, inner)
}

/// An integer need not be extended before it is converted.
pub(super) fn convert_extension(r: &mut Rewriter, outer: Sitofp) -> Option<()> {
    require_release(r, V3_8)?;
    match Extsi::defining(r, outer.in_(r)) {
        Some(inner) => join(r, outer.op(), inner.op(), outer.op()),
        None => convert_unsigned(r, outer.op(), Extui::defining(r, outer.in_(r))?),
    }
}

pub(super) fn convert_zero_extension(r: &mut Rewriter, outer: Uitofp) -> Option<()> {
    require_release(r, V3_8)?;
    convert_unsigned(r, outer.op(), Extui::defining(r, outer.in_(r))?)
}

fn convert_unsigned(r: &mut Rewriter, outer: Op, inner: Extui) -> Option<()> {
    locate_at_all(r, &[outer, inner.op()]);
    let value = arith::uitofp(r, result_type(r, outer), inner.in_(r));
    if inner.non_neg(r) {
        Uitofp(built(r, value)).set_non_neg(r.module_mut(), true);
    }
    replace(r, outer, value)
}

pub(super) fn shorten_signed_index_cast(r: &mut Rewriter, outer: IndexCast) -> Option<()> {
    if let Some(inner) = Extsi::defining(r, outer.in_(r)) {
        return join(r, outer.op(), inner.op(), outer.op());
    }
    let original = IndexCast::defining(r, outer.in_(r))?.in_(r);
    undo_index_cast(r, outer.op(), original, outer.in_(r))
}

pub(super) fn shorten_unsigned_index_cast(r: &mut Rewriter, outer: IndexCastui) -> Option<()> {
    if let Some(inner) = Extui::defining(r, outer.in_(r)) {
        locate_at_all(r, &[outer.op(), inner.op()]);
        let value = arith::index_castui(r, result_type(r, outer.op()), inner.in_(r));
        if inner.non_neg(r) {
            IndexCastui(built(r, value)).set_non_neg(r.module_mut(), true);
        }
        return replace(r, outer.op(), value);
    }
    let original = IndexCastui::defining(r, outer.in_(r))?.in_(r);
    undo_index_cast(r, outer.op(), original, outer.in_(r))
}

/// A cast there and back changes nothing, unless the type between is narrower.
fn undo_index_cast(r: &mut Rewriter, outer: Op, original: Value, between: Value) -> Option<()> {
    require(*r.ty(original) == result_type(r, outer) && width(r, between) >= width(r, original))?;
    replace(r, outer, original)
}

pub(super) fn join_bitcasts(r: &mut Rewriter, outer: Bitcast) -> Option<()> {
    let inner = Bitcast::defining(r, outer.in_(r))?;
    join(r, outer.op(), inner.op(), outer.op())
}
