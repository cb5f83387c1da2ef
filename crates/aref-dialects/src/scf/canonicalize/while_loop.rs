//! Patterns of `scf.while`.

use aref_ir::{InsertPoint, Module, Value};
use aref_rewrite::Rewriter;
use rustc_hash::FxHashSet;

use super::{empty_regions, is_empty, uses_inside, yielded};
use crate::arith::{self, Cmpi};
use crate::matching::{require, require_release};
use crate::release::V3_7;
use crate::scf::{self, If, While};

/// Each value that the condition hands on, with the argument of the body that receives it.
fn handed_on(m: &Module, repeat: While) -> Vec<(Value, Value)> {
    let arguments = m.arguments(repeat.after(m)).iter().copied();
    repeat.forwarded(m).iter().copied().zip(arguments).collect()
}

/// In the body, the condition is true.
pub(super) fn propagate_condition(r: &mut Rewriter, repeat: While) -> Option<()> {
    let mut constant = None;
    for (value, argument) in handed_on(r, repeat) {
        if value == repeat.condition(r) && r.is_used(argument) {
            let holds = *constant.get_or_insert_with(|| arith::constant_bool(r, true));
            r.replace_uses(argument, holds);
        }
    }
    constant.map(drop)
}

/// In the body, the comparison that the condition has just made is true, and its opposite false.
pub(super) fn propagate_comparison(r: &mut Rewriter, repeat: While) -> Option<()> {
    let test = Cmpi::defining(r, repeat.condition(r))?;
    let (tested, predicate) = ([test.lhs(r), test.rhs(r)], test.predicate(r));
    let mut outcome = None;
    for (value, argument) in handed_on(r, repeat) {
        for side in (0..2).filter(|&side| tested[side] == value) {
            let mut same = tested;
            same[side] = argument;
            let repeats: Vec<Cmpi> = r
                .users(argument)
                .filter_map(|user| Cmpi::of(r, user))
                .collect();
            for again in repeats {
                if r.operands(again.op()) == same
                    && [predicate, predicate.inverted()].contains(&again.predicate(r))
                {
                    let holds = again.predicate(r) == predicate;
                    let constant = r.located(r.loc(again.op()), |r| arith::constant_bool(r, holds));
                    r.replace(again.op(), [constant]);
                    outcome = Some(());
                }
            }
        }
    }
    outcome
}

/// If the condition hands on just the arguments of its block, it does so in their order.
pub(super) fn align_arguments(r: &mut Rewriter, repeat: While) -> Option<()> {
    let (before, after) = (repeat.before(r), repeat.after(r));
    let (arguments, forwarded) = (r.arguments(before), repeat.forwarded(r));
    require(arguments != forwarded && arguments.len() == forwarded.len())?;
    let place_of = |value| arguments.iter().position(|argument| argument == value);
    let places: Vec<usize> = forwarded.iter().map(place_of).collect::<Option<_>>()?;
    require(FxHashSet::from_iter(&places).len() == places.len())?;

    let (arguments, inits, loc) = (
        arguments.to_vec(),
        repeat.inits(r).to_vec(),
        r.loc(repeat.op()),
    );
    let (old_condition, condition) = (repeat.condition_op(r), repeat.condition(r));
    scf::condition(r.before(old_condition), condition, &arguments);
    r.erase(old_condition);

    let types: Vec<_> = arguments
        .iter()
        .map(|&argument| r.ty(argument).clone())
        .collect();
    let regions = empty_regions::<2>(r);
    let m = r.module_mut();
    let [new_before, new_after] = regions.map(|region| m.add_block(region));
    for (ty, &init) in types.iter().zip(&inits) {
        m.add_argument(new_before, ty.clone(), m.value_loc(init));
        m.add_argument(new_after, ty.clone(), loc);
    }
    let aligned = scf::while_(r.before(repeat.op()), types, &inits, &regions);
    let reordered = |values: &[Value]| {
        places
            .iter()
            .map(|&place| values[place])
            .collect::<Vec<_>>()
    };
    let (for_before, for_after) = (
        r.arguments(new_before).to_vec(),
        reordered(r.arguments(new_after)),
    );
    r.inline_block(before, InsertPoint::End(new_before), &for_before);
    r.inline_block(after, InsertPoint::End(new_after), &for_after);
    r.replace(repeat.op(), reordered(&Vec::from_iter(aligned.results(r))));
    Some(())
}

/// An `scf.if` on the loop's condition, just before that is tested, is the start of the body.
pub(super) fn sink_branch(r: &mut Rewriter, repeat: While) -> Option<()> {
    require_release(r, V3_7)?;
    let test = repeat.condition_op(r);
    let branch = If::of(r, r.previous_op(test)?)?;
    require(branch.condition(r) == repeat.condition(r))?;
    require(branch.else_block(r).is_none_or(|block| is_empty(r, block)))?;

    let (before, after, then) = (repeat.before(r), repeat.after(r), branch.then_block(r));
    let (then_yield, pairs) = (branch.then_yield(r), handed_on(r, repeat));
    let from_branch = |r: &Rewriter, value| branch.results(r).position(|result| result == value);
    let numbers: Vec<_> = pairs
        .iter()
        .map(|&(value, _)| from_branch(r, value))
        .collect();
    let defaults = branch
        .else_block(r)
        .map_or(Vec::new(), |block| yielded(r, block));
    for (result, default) in branch.results(r).zip(defaults) {
        r.replace_uses(result, default);
    }

    // What the branch takes from the block of the condition has to be handed on too.
    let mut seen = FxHashSet::default();
    let used = r
        .ops(then)
        .flat_map(|op| r.post_order(op))
        .flat_map(|op| r.operands(op));
    let is_captured =
        |&value: &Value| r.defining_block(value) == Some(before) && seen.insert(value);
    let captured: Vec<Value> = used.copied().filter(is_captured).collect();
    let results = repeat.results(r).chain(captured.iter().copied());
    let types: Vec<_> = results.map(|value| r.ty(value).clone()).collect();
    let (inits, regions) = (
        repeat.inits(r).to_vec(),
        [repeat.before_region(r), repeat.after_region(r)],
    );
    let widened = scf::while_(r, types, &inits, &regions);
    r.modify(test, |m| scf::feed(m, test, captured.iter().copied()));
    for value in captured {
        let (ty, loc) = (r.ty(value).clone(), r.loc(widened.op()));
        let argument = r.module_mut().add_argument(after, ty, loc);
        for operand in uses_inside(r, value, branch.op()) {
            r.set_use(operand, argument);
        }
    }

    for ((_, argument), number) in pairs.iter().zip(numbers) {
        if let Some(number) = number {
            r.replace_uses(*argument, r.operands(then_yield)[number]);
        }
    }
    r.erase(then_yield);
    r.inline_block(then, InsertPoint::Start(after), &[]);
    r.erase(branch.op());
    r.replace(repeat.op(), widened.results(r).take(pairs.len()));
    Some(())
}
