//! Folding of comparisons and of `arith.select`.

use aref_ir::Value;
use aref_ir::decl::Fold;

use super::other;
use crate::arith::{Cmpf, IntPredicate};
use crate::folding::{Float, Int, Site, element};

pub(crate) fn cmpi(site: &mut Site) -> Option<Fold> {
    let predicate = IntPredicate::of(site.module, site.op)?;
    let [lhs, rhs] = site.operands();
    if lhs == rhs {
        return site.splat(predicate.holds(0, 0).into());
    }
    if let Some(flag) = tested_flag(site, predicate) {
        return Some(flag.into());
    }
    match site.constants {
        [Some(_), None] => {
            let swapped = predicate.swapped().attr(site.module.context());
            site.module.set_attr(site.op, "predicate", swapped);
            site.rewire(0, rhs);
            site.rewire(1, lhs)
        }
        [Some(_), Some(_)] if !site.is_poison(0) && !site.is_poison(1) => {
            site.evaluate(|[a, b]: [Int; 2]| Some(predicate.holds(a.signed, b.signed).into()))
        }
        _ => None,
    }
}

/// The `i1` that the comparison only asks the value of.
fn tested_flag(site: &Site, predicate: IntPredicate) -> Option<Value> {
    let [lhs] = site.operands();
    let as_it_is = site.module.ty(lhs).element().is_int(1).then_some(lhs);
    match predicate {
        IntPredicate::Eq if site.is(1, Int::is_one) => as_it_is,
        IntPredicate::Ne if site.is(1, Int::is_zero) => as_it_is.or_else(|| {
            let [flag] = site
                .inputs_of(lhs, "arith.extsi")
                .or_else(|| site.inputs_of(lhs, "arith.extui"))?;
            let ty = site.module.ty(flag);
            (ty.element().is_int(1) && !ty.is_tensor()).then_some(flag)
        }),
        _ => None,
    }
}

/// Only scalars fold.
pub(crate) fn cmpf(site: &mut Site) -> Option<Fold> {
    if !site.ty().is_int(1) {
        return None;
    }
    let order = if site.is(0, Float::is_nan) || site.is(1, Float::is_nan) {
        None
    } else {
        let number = |index: usize| site.constants[index].as_ref()?.as_float();
        number(0)?.partial_cmp(&number(1)?)
    };
    site.splat(Cmpf(site.op).predicate(site.module).holds(order).into())
}

pub(crate) fn select(site: &mut Site) -> Option<Fold> {
    let [condition, if_true, if_false] = site.operands();
    let chosen = if if_true == if_false || site.is(0, Int::is_one) {
        if_true
    } else if site.is(0, Int::is_zero) || site.is_poison(1) {
        if_false
    } else if site.is_poison(2) {
        if_true
    } else if site.ty().is_int(1) && site.is(1, Int::is_one) && site.is(2, Int::is_zero) {
        condition
    } else {
        return between_compared(site)
            .map(Fold::from)
            .or_else(|| by_mask(site));
    };
    Some(chosen.into())
}

/// A choice between the very values that the condition tests for equality.
fn between_compared(site: &Site) -> Option<Value> {
    let [condition, if_true, if_false] = site.operands();
    other(site.inputs_of(condition, "arith.cmpi")?, if_true)
        .filter(|&partner| partner == if_false)?;
    match IntPredicate::of(site.module, site.module.defining_op(condition)?)? {
        IntPredicate::Eq => Some(if_false),
        IntPredicate::Ne => Some(if_true),
        _ => None,
    }
}

fn by_mask(site: &Site) -> Option<Fold> {
    let [Some(mask), Some(if_true), Some(if_false)] = site.constants else {
        return None;
    };
    let chosen = |at| {
        element(
            if element::<Int>(mask, at)?.is_one() {
                if_true
            } else {
                if_false
            },
            at,
        )
    };
    site.evaluate_elements(0, &chosen).map(Fold::from)
}
