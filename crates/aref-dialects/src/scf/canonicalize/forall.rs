//! Patterns of `scf.forall`.

use aref_ir::{DYNAMIC, InsertPoint, Module, Value};
use aref_rewrite::Rewriter;

use super::terminator;
use crate::arith;
use crate::matching::require;
use crate::scf::Forall;

/// A bound or a step, which the op holds as a number or takes as an operand.
#[derive(Clone, Copy, PartialEq)]
enum Bound {
    Static(i64),
    Dynamic(Value),
}

/// The lower bound, upper bound and step of each dimension.
fn dimensions(m: &Module, forall: Forall) -> Vec<[Bound; 3]> {
    let merge = |numbers: &[i64], operands: &[Value]| -> Vec<Bound> {
        let mut operands = operands.iter().copied().map(Bound::Dynamic);
        let bound = |&number| match number {
            DYNAMIC => operands.next(),
            _ => Some(Bound::Static(number)),
        };
        numbers.iter().filter_map(bound).collect()
    };
    let lower = merge(forall.static_lower_bound(m), forall.lower_bound(m));
    let upper = merge(forall.static_upper_bound(m), forall.upper_bound(m));
    let step = merge(forall.static_step(m), forall.step(m));
    let triples = lower.into_iter().zip(upper).zip(step);
    triples
        .map(|((lower, upper), step)| [lower, upper, step])
        .collect()
}

fn set_dimensions(r: &mut Rewriter, forall: Forall, dimensions: &[[Bound; 3]]) {
    let [lower, upper, step] = [0, 1, 2].map(|part| {
        let (mut numbers, mut operands) = (Vec::new(), Vec::new());
        for dimension in dimensions {
            numbers.push(match dimension[part] {
                Bound::Static(number) => number,
                Bound::Dynamic(operand) => {
                    operands.push(operand);
                    DYNAMIC
                }
            });
        }
        (numbers, operands)
    });
    r.modify(forall.op(), |m| {
        forall.set_static_lower_bound(m, &lower.0);
        forall.set_lower_bound(m, &lower.1);
        forall.set_static_upper_bound(m, &upper.0);
        forall.set_upper_bound(m, &upper.1);
        forall.set_static_step(m, &step.0);
        forall.set_step(m, &step.1);
    });
}

fn is_never_entered([lower, upper, _]: [Bound; 3]) -> bool {
    lower == upper
        || matches!((lower, upper), (Bound::Static(lower), Bound::Static(upper)) if upper < lower)
}

/// The one value of the induction variable, if there is exactly one trip.
fn only_index(dimension: [Bound; 3]) -> Option<i64> {
    let [
        Bound::Static(lower),
        Bound::Static(upper),
        Bound::Static(step),
    ] = dimension
    else {
        return None;
    };
    (1..=step)
        .contains(&upper.checked_sub(lower)?)
        .then_some(lower)
}

/// A constant operand becomes a number in the op.
pub(super) fn make_bounds_static(r: &mut Rewriter, forall: Forall) -> Option<()> {
    let old = dimensions(r, forall);
    let fold = |bound| match bound {
        Bound::Dynamic(operand) => match arith::int_value(r, operand) {
            None | Some(DYNAMIC) => bound,
            Some(number) => Bound::Static(number),
        },
        Bound::Static(_) => bound,
    };
    let new: Vec<_> = old.iter().map(|dimension| dimension.map(fold)).collect();
    require(new != old)?;
    set_dimensions(r, forall, &new);
    Some(())
}

/// The induction variable of a dimension of one trip is a constant.
pub(super) fn fix_inductions(r: &mut Rewriter, forall: Forall) -> Option<()> {
    let (body, mut outcome) = (r.entry(forall.region(r))?, None);
    for (number, dimension) in dimensions(r, forall).into_iter().enumerate() {
        let induction = r.arguments(body)[number];
        if let Some(index) = only_index(dimension)
            && r.is_used(induction)
        {
            let constant = arith::constant(r, &r.context().int_attr(index, r.context().index()));
            r.replace_uses(induction, constant);
            outcome = Some(());
        }
    }
    outcome
}

/// A dimension of one trip goes, and one of none takes the loop with it, unless dimensions are mapped to hardware.
pub(super) fn drop_trivial_dimensions(r: &mut Rewriter, forall: Forall) -> Option<()> {
    require(forall.mapping(r).is_none_or(<[_]>::is_empty))?;
    let (all, body) = (dimensions(r, forall), r.entry(forall.region(r))?);
    let outputs = forall.outputs(r).to_vec();
    if all.iter().copied().any(is_never_entered) {
        r.replace(forall.op(), outputs);
        return Some(());
    }
    let stays = |dimension: &[Bound; 3]| only_index(*dimension).is_none();
    let kept: Vec<_> = all.iter().copied().filter(stays).collect();
    // To run the body in place, the writes in its terminator would have to become ops of the tensor dialect.
    let end = terminator(r, body);
    require(kept.len() < all.len() && (!kept.is_empty() || r.children(end).next().is_none()))?;
    fix_inductions(r, forall);
    r.module_mut()
        .retain_arguments(body, |index| all.get(index).is_none_or(stays));
    if kept.is_empty() {
        r.erase(end);
        r.inline_block(body, InsertPoint::Before(forall.op()), &outputs);
        r.replace(forall.op(), outputs);
    } else {
        set_dimensions(r, forall, &kept);
    }
    Some(())
}
