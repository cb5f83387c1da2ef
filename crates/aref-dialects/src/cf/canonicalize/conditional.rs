//! Patterns of `cf.cond_br`.

use aref_ir::Module;
use aref_rewrite::Rewriter;

use super::{Edge, only_way_into};
use crate::cf::{self, CondBr};
use crate::matching::{known_bool, require, uses_among};
use crate::{arith, ub};

/// The edge that it takes if its condition is `holds`.
fn edge(m: &Module, branch: CondBr, holds: bool) -> Edge {
    Edge::of(m, branch.op(), usize::from(!holds))
}

pub(super) fn take_constant_branch(r: &mut Rewriter, branch: CondBr) -> Option<()> {
    let holds = known_bool(r, branch.condition(r))?;
    edge(r, branch, holds).take(r, branch.op())
}

pub(super) fn skip_forwarders(r: &mut Rewriter, branch: CondBr) -> Option<()> {
    let (mut yes, mut no) = (edge(r, branch, true), edge(r, branch, false));
    require(yes.skip_forwarder(r) | no.skip_forwarder(r))?;
    let weights = branch.branch_weights(r).map(<[i64]>::to_vec);
    let new = cf::cond_br(
        r,
        branch.condition(r),
        &yes.values,
        &no.values,
        &[yes.target, no.target],
    );
    if weights.is_some() {
        new.set_branch_weights(r.module_mut(), weights.as_deref());
    }
    r.erase(branch.op());
    Some(())
}

/// If both edges go to one block, an `arith.select` picks the values.
pub(super) fn join_edges(r: &mut Rewriter, branch: CondBr) -> Option<()> {
    let (mut yes, no) = (edge(r, branch, true), edge(r, branch, false));
    require(yes.target == no.target)?;
    require(
        yes == no
            || r.branches_into(yes.target)
                .all(|(from, _)| from == branch.op()),
    )?;
    for (value, other) in yes.values.iter_mut().zip(no.values) {
        if *value != other {
            *value = arith::select(r, branch.condition(r), *value, other);
        }
    }
    yes.take(r, branch.op())
}

/// The only way here was a branch on the same condition.
pub(super) fn repeat_earlier_choice(r: &mut Rewriter, branch: CondBr) -> Option<()> {
    let (earlier, index) = only_way_into(r, r.block(branch.op())?)?;
    require(CondBr::of(r, earlier)?.condition(r) == branch.condition(r))?;
    Edge::of(r, branch.op(), index).take(r, branch.op())
}

/// In a block that only one of its edges enters, the condition is a constant.
pub(super) fn propagate_condition(r: &mut Rewriter, branch: CondBr) -> Option<()> {
    let mut outcome = None;
    for holds in [true, false] {
        let block = edge(r, branch, holds).target;
        if only_way_into(r, block).is_none() {
            continue;
        }
        let mut constant = None;
        for operand in uses_among(r, branch.condition(r), r.ops(block), |user| {
            r.block(user) == Some(block)
        }) {
            let constant = *constant.get_or_insert_with(|| arith::constant_bool(r, holds));
            r.set_use(operand, constant);
            outcome = Some(());
        }
    }
    outcome
}

/// A block that is nothing but `ub.unreachable` is never taken.
pub(super) fn avoid_unreachable(r: &mut Rewriter, branch: CondBr) -> Option<()> {
    let is_unreachable = |&holds: &bool| {
        let first = r.first_op(edge(r, branch, holds).target);
        first.is_some_and(|op| ub::Unreachable::of(r, op).is_some())
    };
    let never = [true, false].into_iter().find(is_unreachable)?;
    edge(r, branch, !never).take(r, branch.op())
}
