//! Makes one `scf.if` of two.

use aref_ir::{Block, InsertPoint, Region, Value};
use aref_rewrite::Rewriter;

use super::{empty_regions, is_empty, is_inside, set_yield, terminator, uses_inside, yielded};
use crate::arith;
use crate::matching::{negated, require};
use crate::scf::{self, If};

/// Two in a row that test one condition, or one and its negation.
pub(super) fn with_previous(r: &mut Rewriter, second: If) -> Option<()> {
    let first = If::of(r, r.previous_op(second.op())?)?;
    let (condition, other) = (first.condition(r), second.condition(r));
    let mut continuations = [Some(second.then_block(r)), second.else_block(r)];
    if other != condition {
        require(negated(r, other) == Some(condition) || negated(r, condition) == Some(other))?;
        continuations.reverse();
    }
    use_yielded_values(r, first, second, continuations[0]);

    let results = || first.results(r).chain(second.results(r));
    let types: Vec<_> = results().map(|result| r.ty(result).clone()).collect();
    let regions = [first.then_region(r), first.else_region(r)];
    let merged = scf::if_(r, types, condition, &regions);
    for (region, continuation) in r.regions(merged.op()).zip(continuations) {
        if let Some(block) = continuation {
            append(r, region, block);
        }
    }
    let count = first.results(r).len();
    r.replace(first.op(), merged.results(r).take(count));
    r.replace(second.op(), merged.results(r).skip(count));
    Some(())
}

/// Inside `second`, replaces the results of `first` with what it yields on the same side.
fn use_yielded_values(r: &mut Rewriter, first: If, second: If, if_true: Option<Block>) {
    let Some(otherwise) = first.else_block(r) else {
        return;
    };
    let pairs = yielded(r, first.then_block(r))
        .into_iter()
        .zip(yielded(r, otherwise));
    for (result, (a, b)) in first.results(r).zip(pairs) {
        for operand in uses_inside(r, result, second.op()) {
            let holds = if_true.is_some_and(|block| is_inside(r, operand.op, block));
            r.set_use(operand, if holds { a } else { b });
        }
    }
}

/// Makes `region` run `block` too, and yield what both did.
fn append(r: &mut Rewriter, region: Region, block: Block) {
    let Some(start) = r.entry(region) else {
        return r.module_mut().append_block(region, block);
    };
    let old = [terminator(r, start), terminator(r, block)];
    let values = [r.operands(old[0]), r.operands(old[1])].concat();
    r.inline_block(block, InsertPoint::End(start), &[]);
    scf::yield_(r.at(InsertPoint::End(start), r.loc(old[1])), &values);
    r.erase(old[0]);
    r.erase(old[1]);
}

/// One that holds only another tests both conditions, if neither does anything otherwise.
pub(super) fn with_nested(r: &mut Rewriter, outer: If) -> Option<()> {
    let inner = If::of(r, r.first_op(outer.then_block(r))?)?;
    let has_plain_else = |branch: If| branch.else_block(r).is_none_or(|block| is_empty(r, block));
    require(r.next_op(inner.op()) == Some(outer.then_yield(r)))?;
    require(has_plain_else(outer) && has_plain_else(inner))?;

    let defaults = outer
        .else_block(r)
        .map_or(Vec::new(), |block| yielded(r, block));
    let (mut values, mut selected) = (yielded(r, outer.then_block(r)), Vec::new());
    for (index, value) in values.iter_mut().enumerate() {
        match inner.results(r).position(|result| result == *value) {
            Some(number) => {
                require(r.operands(inner.else_yield(r)?)[number] == defaults[index])?;
                *value = r.operands(inner.then_yield(r))[number];
            }
            // It depends on the outer condition alone.
            None => selected.push(index),
        }
    }

    let (condition, loc) = (outer.condition(r), r.loc(outer.op()));
    let both = arith::andi(r, condition, inner.condition(r));
    let types: Vec<_> = values.iter().map(|&value| r.ty(value).clone()).collect();
    let regions = empty_regions::<2>(r);
    let merged = scf::if_(r, types, both, &regions);
    let mut results: Vec<Value> = merged.results(r).collect();
    for index in selected {
        results[index] = arith::select(
            r.before(merged.op()),
            condition,
            values[index],
            defaults[index],
        );
    }
    let [then, otherwise] = [merged.then_region(r), merged.else_region(r)];
    let block = r.module_mut().add_block(then);
    r.inline_block(inner.then_block(r), InsertPoint::End(block), &[]);
    set_yield(r, block, &values);
    if !defaults.is_empty() {
        let block = r.module_mut().add_block(otherwise);
        scf::yield_(r.at(InsertPoint::End(block), loc), &defaults);
    }
    r.replace(outer.op(), results);
    Some(())
}
