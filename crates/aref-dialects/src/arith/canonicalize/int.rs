//! Patterns of integer arithmetic.

use aref_ir::{Op, Value};
use aref_rewrite::Rewriter;

use super::{alike_extensions, build_int, build_like, built, locate_at_all, result_type};
use crate::arith::{
    self, Addi, AdduiExtended, AnyOp, Extui, IntPredicate, Muli, MulsiExtended, MuluiExtended, Ori,
    Subi, SubuiExtended, Xori,
};
use crate::folding::{Int, constant_of};
use crate::matching::{replace, require, require_release, scalar_int, uniform_int};
use crate::release::V3_8;

aref_rewrite::op_view! {
    Bitwise = "arith.andi" | "arith.ori" | "arith.xori";
    operands {
        lhs, set_lhs: Value = "lhs";
        rhs, set_rhs: Value = "rhs";
    }
}

/// `x + y * -1` is `x - y`.
pub(super) fn add_negated(r: &mut Rewriter, add: Addi) -> Option<()> {
    let negation = |value| {
        let product = Muli::defining(r, value)?;
        uniform_int(r, product.rhs(r))?
            .is_all_ones()
            .then_some(product)
    };
    let (minuend, product) = match negation(add.rhs(r)) {
        Some(product) => (add.lhs(r), product),
        None => (add.rhs(r), negation(add.lhs(r))?),
    };
    locate_at_all(r, &[add.op(), r.defining_op(product.rhs(r))?]);
    let difference = arith::subi(r, minuend, product.lhs(r));
    replace(r, add.op(), difference)
}

/// `(x - y) - x` is `0 - y`.
pub(super) fn subtract_own_minuend(r: &mut Rewriter, outer: Subi) -> Option<()> {
    let inner = Subi::defining(r, outer.lhs(r))?;
    require(inner.lhs(r) == outer.rhs(r))?;
    let zero = constant_of(r, r.ty(outer.result(r)), [Some(0)])?;
    let flags = inner.overflow_flags(r) & outer.overflow_flags(r);
    locate_at_all(r, &[outer.op(), inner.op()]);
    let zero = arith::constant(r, &zero);
    let negation = arith::subi(r, zero, inner.rhs(r));
    Subi(built(r, negation)).set_overflow_flags(r.module_mut(), flags);
    replace(r, outer.op(), negation)
}

/// `(x & a) & b` is `x & (a & b)`, and likewise for `|` and `^`.
pub(super) fn combine_masks(r: &mut Rewriter, outer: Bitwise) -> Option<()> {
    require_release(r, V3_8)?;
    let inner = Bitwise::defining(r, outer.lhs(r))?;
    let (a, b) = (
        scalar_int(r, inner.rhs(r))?.signed,
        scalar_int(r, outer.rhs(r))?.signed,
    );
    let mask = match (AnyOp::of(r, inner.op())?, AnyOp::of(r, outer.op())?) {
        (AnyOp::Andi(_), AnyOp::Andi(_)) => a & b,
        (AnyOp::Ori(_), AnyOp::Ori(_)) => a | b,
        (AnyOp::Xori(_), AnyOp::Xori(_)) => a ^ b,
        _ => return None,
    };
    let ty = result_type(r, outer.op());
    locate_at_all(r, &[outer.op(), r.defining_op(inner.rhs(r))?]);
    let mask = build_int(r, mask, ty.clone());
    let masked = build_like(r, outer.op(), &[inner.lhs(r), mask], ty);
    replace(r, outer.op(), masked)
}

/// `ext(x) & ext(y)` is `ext(x & y)`, and likewise for `|` and `^`.
pub(super) fn narrow_bitwise(r: &mut Rewriter, wide: Bitwise) -> Option<()> {
    let [lhs, rhs] = alike_extensions(r, wide.lhs(r), wide.rhs(r))?;
    // `&` is not negative if either operand is not; the others need both.
    let needs_both = Ori::of(r, wide.op()).is_some() || Xori::of(r, wide.op()).is_some();
    let is_non_negative = Extui::of(r, lhs.op()).is_some_and(|lhs| lhs.non_neg(r));
    let model = if is_non_negative == needs_both {
        rhs
    } else {
        lhs
    };
    locate_at_all(r, &[wide.op(), lhs.op(), rhs.op()]);
    let operands = [lhs.narrow(r), rhs.narrow(r)];
    let narrow = build_like(r, wide.op(), &operands, r.ty(operands[0]).clone());
    let extended = build_like(r, model.op(), &[narrow], result_type(r, wide.op()));
    replace(r, wide.op(), extended)
}

/// The high half of `x * 1` is the sign of `x`.
pub(super) fn multiply_by_one(r: &mut Rewriter, product: MulsiExtended) -> Option<()> {
    require(matches!(
        uniform_int(r, product.rhs(r))?,
        Int { signed: 1, .. }
    ))?;
    let (factor, ty) = (product.lhs(r), result_type(r, product.op()));
    require(!ty.element().is_index())?;
    let zero = constant_of(r, &ty, [Some(0)])?;
    let zero = arith::constant(r, &zero);
    let is_negative = arith::cmpi(r, factor, zero, IntPredicate::Slt);
    let sign = arith::extsi(r, ty, is_negative);
    r.replace(product.op(), [factor, sign]);
    Some(())
}

pub(super) fn drop_carry(r: &mut Rewriter, sum: AdduiExtended) -> Option<()> {
    drop_unused(r, sum.op(), sum.overflow(r), |r| {
        arith::addi(r, sum.lhs(r), sum.rhs(r))
    })
}

pub(super) fn drop_borrow(r: &mut Rewriter, sub: SubuiExtended) -> Option<()> {
    drop_unused(r, sub.op(), sub.borrow(r), |r| {
        arith::subi(r, sub.lhs(r), sub.rhs(r))
    })
}

pub(super) fn drop_signed_high(r: &mut Rewriter, mul: MulsiExtended) -> Option<()> {
    drop_unused(r, mul.op(), mul.high(r), |r| {
        arith::muli(r, mul.lhs(r), mul.rhs(r))
    })
}

pub(super) fn drop_unsigned_high(r: &mut Rewriter, mul: MuluiExtended) -> Option<()> {
    drop_unused(r, mul.op(), mul.high(r), |r| {
        arith::muli(r, mul.lhs(r), mul.rhs(r))
    })
}

/// Replaces an op whose `second` result is unused with a plain one that gives only the first.
fn drop_unused(
    r: &mut Rewriter,
    op: Op,
    second: Value,
    build_plain: impl FnOnce(&mut Rewriter) -> Value,
) -> Option<()> {
    require(!r.is_used(second))?;
    let first = build_plain(r);
    r.replace(op, [first, second]);
    Some(())
}
