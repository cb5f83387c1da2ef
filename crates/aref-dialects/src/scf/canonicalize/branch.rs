//! Patterns of one `scf.if`.

use aref_ir::Value;
use aref_rewrite::Rewriter;

use super::{is_empty, is_inside, set_yield, uses_inside, yielded};
use crate::arith;
use crate::matching::{build_not, known_bool, require};
use crate::release::V3_5;
use crate::scf::{self, If};

/// Inside each block, the condition is a constant.
pub(super) fn propagate_condition(r: &mut Rewriter, branch: If) -> Option<()> {
    let condition = branch.condition(r);
    require(r.constant(condition).is_none() && r.context().version() != V3_5)?;
    let uses = uses_inside(r, condition, branch.op());
    require(!uses.is_empty())?;
    let mut constants = [None; 2];
    for operand in uses {
        let holds = is_inside(r, operand.op, branch.then_block(r));
        let constant =
            *constants[usize::from(holds)].get_or_insert_with(|| arith::constant_bool(r, holds));
        r.set_use(operand, constant);
    }
    Some(())
}

/// A result that both blocks take from outside is an `arith.select`.
pub(super) fn to_selects(r: &mut Rewriter, branch: If) -> Option<()> {
    require(!branch.results(r).is_empty())?;
    let (then, otherwise) = (branch.then_block(r), branch.else_block(r)?);
    let pairs: Vec<(Value, Value)> = yielded(r, then)
        .into_iter()
        .zip(yielded(r, otherwise))
        .collect();
    let is_computed = |r: &Rewriter, (a, b)| {
        r.defining_block(a) == Some(then) || r.defining_block(b) == Some(otherwise)
    };
    require(!pairs.iter().all(|&pair| is_computed(r, pair)))?;
    let (kept_then, kept_else): (Vec<_>, Vec<_>) = pairs
        .iter()
        .copied()
        .filter(|&pair| is_computed(r, pair))
        .unzip();

    let condition = branch.condition(r);
    let types: Vec<_> = kept_then.iter().map(|&value| r.ty(value).clone()).collect();
    let regions = [branch.then_region(r), branch.else_region(r)];
    let rest = scf::if_(r, types, condition, &regions);
    r.before(rest.op());
    let (mut kept, mut values) = (rest.results(r), Vec::new());
    for pair @ (a, b) in pairs {
        values.extend(if is_computed(r, pair) {
            kept.next()
        } else if a == b {
            Some(a)
        } else {
            Some(arith::select(r, condition, a, b))
        });
    }
    set_yield(r, then, &kept_then);
    set_yield(r, otherwise, &kept_else);
    r.replace(branch.op(), values);
    Some(())
}

pub(super) fn drop_empty_else(r: &mut Rewriter, branch: If) -> Option<()> {
    let otherwise = branch.else_block(r)?;
    require(branch.results(r).is_empty() && is_empty(r, otherwise))?;
    r.erase_block(otherwise);
    r.rebuild(branch.op(), Vec::new());
    r.erase(branch.op());
    Some(())
}

/// A result that is `true` from one block and `false` from the other is the condition, or its negation.
pub(super) fn yield_condition(r: &mut Rewriter, branch: If) -> Option<()> {
    let (then, otherwise) = (branch.then_yield(r), branch.else_yield(r)?);
    let mut outcome = None;
    for (index, result) in branch.results(r).enumerate() {
        let flag = |exit| known_bool(r, r.operands(exit)[index]);
        let value = match (flag(then), flag(otherwise)) {
            _ if !r.is_used(result) => continue,
            (Some(true), Some(false)) => branch.condition(r),
            (Some(false), Some(true)) => build_not(r, branch.condition(r)),
            _ => continue,
        };
        r.replace_uses(result, value);
        outcome = Some(());
    }
    outcome
}
