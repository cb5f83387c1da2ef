//! Patterns that move the signs of floats.

use aref_ir::Value;
use aref_rewrite::Rewriter;

use super::{build_like, built, locate_at_all, result_type};
use crate::arith::{self, Addf, Negf, RoundingMode, Subf};
use crate::folding::{Float, uniform};
use crate::matching::{replace, require, require_release};
use crate::release::{V3_8, V3_9};

aref_rewrite::op_view! {
    Scaling = "arith.mulf" | "arith.divf";
    operands {
        lhs, set_lhs: Value = "lhs";
        rhs, set_rhs: Value = "rhs";
    }
    attrs { roundingmode, set_roundingmode: Option<RoundingMode> = "roundingmode"; }
}

/// `-x * -y` is `x * y`, and likewise for a division.
pub(super) fn cancel_signs(r: &mut Rewriter, scaling: Scaling) -> Option<()> {
    let (lhs, rhs) = (
        Negf::defining(r, scaling.lhs(r))?,
        Negf::defining(r, scaling.rhs(r))?,
    );
    require(scaling.roundingmode(r).is_none())?;
    let op = scaling.op();
    locate_at_all(r, &[op, lhs.op(), rhs.op()]);
    let value = build_like(r, op, &[lhs.operand(r), rhs.operand(r)], result_type(r, op));
    replace(r, op, value)
}

/// `x + -y` is `x - y`.
pub(super) fn add_negated(r: &mut Rewriter, add: Addf) -> Option<()> {
    require_release(r, V3_9)?;
    let (minuend, negation) = match Negf::defining(r, add.lhs(r)) {
        Some(negation) => (add.rhs(r), negation),
        None => (add.lhs(r), Negf::defining(r, add.rhs(r))?),
    };
    let (fastmath, rounding) = (add.fastmath(r), add.roundingmode(r));
    locate_at_all(r, &[add.op(), negation.op()]);
    let difference = arith::subf(r, minuend, negation.operand(r));
    let sub = Subf(built(r, difference));
    sub.set_fastmath(r.module_mut(), fastmath);
    sub.set_roundingmode(r.module_mut(), rounding);
    replace(r, add.op(), difference)
}

/// `-0.0 - x` is `-x`.
pub(super) fn subtract_from_zero(r: &mut Rewriter, sub: Subf) -> Option<()> {
    require_release(r, V3_8)?;
    let minuend: Float = uniform(r.constant(sub.lhs(r))?)?;
    require(minuend.equals(-0.0) && sub.roundingmode(r).is_none())?;
    let fastmath = sub.fastmath(r);
    let negation = arith::negf(r, sub.rhs(r));
    Negf(built(r, negation)).set_fastmath(r.module_mut(), fastmath);
    replace(r, sub.op(), negation)
}
