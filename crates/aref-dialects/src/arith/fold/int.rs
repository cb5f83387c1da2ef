//! Folding of integer arithmetic, apart from division.

use aref_ir::Value;
use aref_ir::decl::Fold;

use super::other;
use crate::folding::{Int, Site, both, uniform};
use crate::release::{V3_8, V3_9};

pub(crate) fn addi(site: &mut Site) -> Option<Fold> {
    let [lhs, rhs] = site.operands();
    let restored = |difference, addend| {
        site.inputs_of(difference, "arith.subi")
            .and_then(|[minuend, subtrahend]| (subtrahend == addend).then_some(minuend))
    };
    let known = site
        .is(1, Int::is_zero)
        .then_some(lhs)
        .or_else(|| restored(lhs, rhs))
        .or_else(|| restored(rhs, lhs));
    known.map(Fold::from).or_else(|| site.evaluate_declared())
}

pub(crate) fn subi(site: &mut Site) -> Option<Fold> {
    let [lhs, rhs] = site.operands();
    if lhs == rhs {
        return site.splat(0);
    }
    let remaining_addend = || other(site.inputs_of(lhs, "arith.addi")?, rhs);
    let subtracted_twice = || {
        let [minuend, subtrahend] = site.inputs_of(rhs, "arith.subi")?;
        (minuend == lhs && site.since(V3_8)).then_some(subtrahend)
    };
    let known = site
        .is(1, Int::is_zero)
        .then_some(lhs)
        .or_else(remaining_addend)
        .or_else(subtracted_twice);
    known.map(Fold::from).or_else(|| site.evaluate_declared())
}

pub(crate) fn muli(site: &mut Site) -> Option<Fold> {
    by_right_constant(site, Int::is_one, Int::is_zero).or_else(|| site.evaluate_declared())
}

/// The left operand if the right one is the op's identity, or the right one if it absorbs anything.
fn by_right_constant(
    site: &Site,
    is_identity: fn(Int) -> bool,
    is_absorbing: fn(Int) -> bool,
) -> Option<Fold> {
    let [lhs, rhs] = site.operands();
    if site.is(1, is_absorbing) {
        Some(rhs.into())
    } else {
        site.is(1, is_identity).then(|| lhs.into())
    }
}

/// The all-ones constant that makes one operand the complement of the other.
fn complementing_mask(site: &Site) -> Option<Value> {
    let [lhs, rhs] = site.operands();
    [(rhs, lhs), (lhs, rhs)]
        .into_iter()
        .find_map(|(complement, original)| {
            let [input, mask] = site.inputs_of(complement, "arith.xori")?;
            (input == original
                && uniform(site.module.constant(mask)?).is_some_and(Int::is_all_ones))
            .then_some(mask)
        })
}

pub(crate) fn andi(site: &mut Site) -> Option<Fold> {
    let [lhs, rhs] = site.operands();
    let already_masked =
        |(masked, mask)| other(site.inputs_of(masked, "arith.andi")?, mask).map(|_| masked.into());
    by_right_constant(site, Int::is_all_ones, Int::is_zero)
        .or_else(|| complementing_mask(site).and_then(|_| site.splat(0)))
        .or_else(|| {
            [(lhs, rhs), (rhs, lhs)]
                .into_iter()
                .find_map(already_masked)
        })
        .or_else(|| site.evaluate_declared())
}

pub(crate) fn ori(site: &mut Site) -> Option<Fold> {
    let [lhs] = site.operands();
    if site.is(1, Int::is_zero) {
        Some(lhs.into())
    } else if site.is(1, Int::is_all_ones) {
        site.splat(-1)
    } else {
        complementing_mask(site)
            .map(Fold::from)
            .or_else(|| site.evaluate_declared())
    }
}

pub(crate) fn xori(site: &mut Site) -> Option<Fold> {
    let [lhs, rhs] = site.operands();
    if site.is(1, Int::is_zero) {
        return Some(lhs.into());
    }
    if lhs == rhs {
        return site.splat(0);
    }
    let cancelled =
        |(inner, outer)| other(site.inputs_of(inner, "arith.xori")?, outer).map(Fold::from);
    [(lhs, rhs), (rhs, lhs)]
        .into_iter()
        .find_map(cancelled)
        .or_else(|| site.evaluate_declared())
}

fn extremum(site: &Site, loses: fn(Int) -> bool, wins: fn(Int) -> bool) -> Option<Fold> {
    let [lhs, rhs] = site.operands();
    (lhs == rhs)
        .then(|| rhs.into())
        .or_else(|| by_right_constant(site, loses, wins))
        .or_else(|| site.evaluate_declared())
}

pub(crate) fn maxsi(site: &mut Site) -> Option<Fold> {
    extremum(site, Int::is_signed_min, Int::is_signed_max)
}

pub(crate) fn minsi(site: &mut Site) -> Option<Fold> {
    extremum(site, Int::is_signed_max, Int::is_signed_min)
}

pub(crate) fn maxui(site: &mut Site) -> Option<Fold> {
    extremum(site, Int::is_zero, Int::is_all_ones)
}

pub(crate) fn minui(site: &mut Site) -> Option<Fold> {
    extremum(site, Int::is_all_ones, Int::is_zero)
}

/// A shift by the whole width or more stays.
fn shift(site: &Site, compute: fn(Int, u32) -> i128) -> Option<Fold> {
    let [lhs] = site.operands();
    if site.is(1, Int::is_zero) || site.since(V3_9) && site.is(0, Int::is_zero) {
        return Some(lhs.into());
    }
    site.evaluate_judging_last(|[value, amount]| {
        (
            compute(value, amount.unsigned().min(127) as u32),
            amount.unsigned() < u128::from(amount.width),
        )
    })
}

/// No number has a bit as high as the number itself.
fn right_shift(site: &Site, compute: fn(Int, u32) -> i128) -> Option<Fold> {
    let [lhs, rhs] = site.operands();
    if lhs == rhs && site.since(V3_9) && !site.is(1, Int::is_zero) {
        site.splat(0)
    } else {
        shift(site, compute)
    }
}

pub(crate) fn shli(site: &mut Site) -> Option<Fold> {
    shift(site, |value, amount| value.signed << amount)
}

pub(crate) fn shrui(site: &mut Site) -> Option<Fold> {
    right_shift(site, |value, amount| (value.unsigned() >> amount) as i128)
}

pub(crate) fn shrsi(site: &mut Site) -> Option<Fold> {
    let [lhs, rhs] = site.operands();
    if site.since(V3_9) && lhs != rhs && site.is(0, Int::is_all_ones) {
        return Some(lhs.into());
    }
    right_shift(site, |value, amount| value.signed >> amount)
}

pub(crate) fn addui_extended(site: &mut Site) -> Option<Fold> {
    let [lhs] = site.operands();
    if site.is_written(1, Int::is_zero) {
        return both(lhs, site.splat_for(1, 0));
    }
    both(site.evaluate_declared(), site.declared_result(1))
}

pub(crate) fn subui_extended(site: &mut Site) -> Option<Fold> {
    let [lhs, rhs] = site.operands();
    if lhs == rhs && !site.is(1, Int::is_zero) {
        return both(site.splat(0), site.splat_for(1, 0));
    }
    addui_extended(site)
}

pub(crate) fn mulsi_extended(site: &mut Site) -> Option<Fold> {
    if site.is(1, Int::is_zero) {
        return both(site.splat(0), site.splat_for(1, 0));
    }
    both(site.evaluate_declared(), site.declared_result(1))
}

pub(crate) fn mului_extended(site: &mut Site) -> Option<Fold> {
    let [lhs] = site.operands();
    if site.is(1, Int::is_one) {
        return both(lhs, site.splat_for(1, 0));
    }
    mulsi_extended(site)
}
