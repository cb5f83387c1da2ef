//! Folding of integer quotients and remainders. Nothing is evaluated that divides by zero or overflows.

use aref_ir::decl::Fold;
use aref_ir::scalar::IntOp;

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

pub(crate) fn divui(site: &mut Site) -> Option<Fold> {
    trivial_quotient(site)
        .or_else(|| other_factor(site, NO_UNSIGNED_WRAP))
        .or_else(|| site.evaluate_declared())
}

pub(crate) fn divsi(site: &mut Site) -> Option<Fold> {
    trivial_quotient(site)
        .or_else(|| other_factor(site, NO_SIGNED_WRAP))
        .or_else(|| site.evaluate_declared())
}

pub(crate) fn ceildivui(site: &mut Site) -> Option<Fold> {
    trivial_quotient(site).or_else(|| site.evaluate_declared())
}

pub(crate) fn ceildivsi(site: &mut Site) -> Option<Fold> {
    trivial_quotient(site).or_else(|| {
        site.evaluate(|[a, b]: [Int; 2]| {
            // MLIR works on magnitudes, and the least number has none.
            let has_magnitudes = a.is_zero() || !(a.is_signed_min() || b.is_signed_min());
            let quotient = IntOp::CeilDiv.apply_wide(a.width, a.signed, b.signed);
            quotient.filter(|_| has_magnitudes)
        })
    })
}

pub(crate) fn floordivsi(site: &mut Site) -> Option<Fold> {
    let floor = |[a, b]: [Int; 2]| IntOp::FloorDiv.apply_wide(a.width, a.signed, b.signed);
    trivial_quotient(site)
        .or_else(|| site.evaluate_declared())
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

pub(crate) fn remainder(site: &mut Site) -> Option<Fold> {
    trivial_remainder(site).or_else(|| site.evaluate_declared())
}
