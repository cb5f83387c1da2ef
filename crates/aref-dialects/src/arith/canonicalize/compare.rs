//! Patterns of comparisons.

use aref_ir::{FloatKind, Value};
use aref_rewrite::Rewriter;

use super::int::Bitwise;
use super::{alike_extensions, build_int, locate_at_all};
use crate::arith::{self, AnyOp, Cmpf, Cmpi, FloatPredicate, IntPredicate};
use crate::matching::{negated, replace, require};
use std::cmp::Ordering;

/// `!(a < b)` is `a >= b`, and so on.
pub(super) fn negate_comparison(r: &mut Rewriter, not: Bitwise) -> Option<()> {
    let test = Cmpi::defining(r, negated(r, r.result(not.op(), 0))?)?;
    locate_at_all(r, &[not.op(), test.op()]);
    let value = arith::cmpi(r, test.lhs(r), test.rhs(r), test.predicate(r).inverted());
    replace(r, not.op(), value)
}

/// `ext(a) == ext(b)` is `a == b`.
pub(super) fn narrow_equality(r: &mut Rewriter, test: Cmpi) -> Option<()> {
    let [lhs, rhs] = alike_extensions(r, test.lhs(r), test.rhs(r))?;
    let predicate = test.predicate(r);
    require(matches!(predicate, IntPredicate::Eq | IntPredicate::Ne))?;
    locate_at_all(r, &[test.op(), lhs.op(), rhs.op()]);
    let value = arith::cmpi(r, lhs.narrow(r), rhs.narrow(r), predicate);
    replace(r, test.op(), value)
}

/// `float(x) < 4.5` is `x <= 4`, and so on.
pub(super) fn compare_as_integers(r: &mut Rewriter, test: Cmpf) -> Option<()> {
    let bound = r.constant(test.rhs(r))?.as_float()?;
    let (integer, is_signed) = match AnyOp::of(r, r.defining_op(test.lhs(r))?)? {
        AnyOp::Sitofp(conversion) => (conversion.in_(r), true),
        AnyOp::Uitofp(conversion) => (conversion.in_(r), false),
        _ => return None,
    };
    let width = r
        .ty(integer)
        .int_width()
        .filter(|width| (1..128).contains(width))?;
    let range = Range { width, is_signed };
    require(!bound.is_nan() && range.rounds_harmlessly(r.ty(test.rhs(r)).float_kind()?, bound))?;
    let value = build_comparison(r, test.predicate(r), integer, range, bound);
    replace(r, test.op(), value)
}

/// The numbers that an integer type holds.
#[derive(Clone, Copy)]
struct Range {
    width: u32,
    is_signed: bool,
}

impl Range {
    fn magnitude_bits(self) -> u32 {
        self.width - u32::from(self.is_signed)
    }

    /// On which side of `bound` all of them are, if they are all on one.
    fn side_of(self, bound: f64) -> Option<Ordering> {
        let end = 2f64.powi(self.magnitude_bits() as i32);
        if bound > end - 1.0 {
            Some(Ordering::Less)
        } else if bound < if self.is_signed { -end } else { 0.0 } {
            Some(Ordering::Greater)
        } else {
            None
        }
    }

    /// Whether converting to `kind` moves none of them onto or past `bound`.
    fn rounds_harmlessly(self, kind: FloatKind, bound: f64) -> bool {
        let end = 2f64.powi(self.magnitude_bits() as i32);
        if self.width <= kind.precision() {
            true
        } else if bound.is_infinite() {
            kind.decode(kind.encode(end)).is_finite()
        } else {
            bound.abs() < 2f64.powi(kind.precision() as i32) || bound.abs() >= 2.0 * end
        }
    }
}

fn build_comparison(
    r: &mut Rewriter,
    predicate: FloatPredicate,
    integer: Value,
    range: Range,
    bound: f64,
) -> Value {
    let holds = |order| predicate.holds(Some(order));
    if let Some(side) = range.side_of(bound) {
        return arith::constant_bool(r, holds(side));
    }
    // A fraction is cut off towards zero, and an integer that equals what is left lies on that side of the bound.
    let whole = bound.trunc();
    let (below, at, above) = (
        holds(Ordering::Less),
        holds(whole.total_cmp(&bound)),
        holds(Ordering::Greater),
    );
    let [signed, unsigned] = match (below, at, above) {
        (false, false, false) | (true, true, true) => return arith::constant_bool(r, at),
        (false, true, false) => [IntPredicate::Eq; 2],
        (true, false, true) => [IntPredicate::Ne; 2],
        (true, false, false) => [IntPredicate::Slt, IntPredicate::Ult],
        (true, true, false) => [IntPredicate::Sle, IntPredicate::Ule],
        (false, false, true) => [IntPredicate::Sgt, IntPredicate::Ugt],
        (false, true, true) => [IntPredicate::Sge, IntPredicate::Uge],
    };
    let whole = build_int(r, whole as i128, r.ty(integer).clone());
    arith::cmpi(
        r,
        integer,
        whole,
        if range.is_signed { signed } else { unsigned },
    )
}
