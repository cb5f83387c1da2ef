//! Folding of integer quotients and remainders. Nothing is evaluated that divides by zero or overflows.

use aref_ir::decl::Fold;

use super::other;
use crate::arith::flags::{NO_SIGNED_WRAP, NO_UNSIGNED_WRAP, OVERFLOW};
use crate::folding::{Int, Site};
use crate::release::V3_9;

/// The quotients that need only one constant, or none.
fn trivial_quotient(site: &Site) -> Option<Fold> {
    let [lhs, rhs] = site.operands();
    if site.is(1, Int::is_one) || site.since(V3_9) && site.is(0, Int::is_zero) {
        Some(lhs.into())
    } else if site.since(V3_9) && lhs == rhs {
        site.splat(1)
    } else {
        None
    }
}

/// `a` for `a * b / b`, if the product promises not to wrap.
fn other_factor(site: &Site, no_wrap: i64) -> Option<Fold> {
    let [lhs, rhs] = site.operands();
    site.producer(lhs, "arith.muli")
        .filter(|&product| site.has_flags(product, OVERFLOW.name, no_wrap))?;
    other(site.inputs_of(lhs, "arith.muli")?, rhs).map(Fold::from)
}

fn unsigned(site: &Site, compute: fn(u128, u128) -> u128) -> Option<Fold> {
    site.evaluate(|[a, b]: [Int; 2]| {
        (!b.is_zero()).then(|| compute(a.unsigned(), b.unsigned()) as i128)
    })
}

/// The quotient rounded toward zero, and the sign of what that leaves out.
fn truncated(a: Int, b: Int) -> Option<(i128, i128)> {
    let is_defined = !(b.is_zero() || a.is_signed_min() && b.is_all_ones());
    is_defined.then(|| {
        (
            a.signed / b.signed,
            (a.signed % b.signed).signum() * b.signed.signum(),
        )
    })
}

pub(crate) fn divui(site: &mut Site) -> Option<Fold> {
    trivial_quotient(site)
        .or_else(|| other_factor(site, NO_UNSIGNED_WRAP))
        .or_else(|| unsigned(site, |a, b| a / b))
}

pub(crate) fn divsi(site: &mut Site) -> Option<Fold> {
    trivial_quotient(site)
        .or_else(|| other_factor(site, NO_SIGNED_WRAP))
        .or_else(|| site.evaluate(|[a, b]| Some(truncated(a, b)?.0)))
}

pub(crate) fn ceildivui(site: &mut Site) -> Option<Fold> {
    trivial_quotient(site).or_else(|| unsigned(site, u128::div_ceil))
}

pub(crate) fn ceildivsi(site: &mut Site) -> Option<Fold> {
    trivial_quotient(site).or_else(|| {
        site.evaluate(|[a, b]: [Int; 2]| {
            // MLIR works on magnitudes, and the least number has none.
            let has_magnitudes = a.is_zero() || !(a.is_signed_min() || b.is_signed_min());
            truncated(a, b)
                .filter(|_| has_magnitudes)
                .map(|(quotient, rest)| quotient + rest.max(0))
        })
    })
}

pub(crate) fn floordivsi(site: &mut Site) -> Option<Fold> {
    let floor = |[a, b]: [Int; 2]| truncated(a, b).map(|(quotient, rest)| quotient + rest.min(0));
    trivial_quotient(site)
        .or_else(|| site.evaluate(floor))
        .or_else(|| {
            site.evaluate_judging_last(|operands| {
                floor(operands).map_or((operands[0].signed, false), |floor| (floor, true))
            })
        })
}

fn trivial_remainder(site: &Site) -> Option<Fold> {
    let [lhs, rhs] = site.operands();
    let is_zero =
        site.is(1, Int::is_one) || site.since(V3_9) && (lhs == rhs || site.is(0, Int::is_zero));
    if is_zero { site.splat(0) } else { None }
}

pub(crate) fn remui(site: &mut Site) -> Option<Fold> {
    trivial_remainder(site).or_else(|| unsigned(site, |a, b| a % b))
}

pub(crate) fn remsi(site: &mut Site) -> Option<Fold> {
    trivial_remainder(site).or_else(|| {
        site.evaluate(|[a, b]: [Int; 2]| (!b.is_zero()).then(|| a.signed.wrapping_rem(b.signed)))
    })
}
