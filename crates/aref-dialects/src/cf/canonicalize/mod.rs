//! The canonicalisation patterns of `cf`, in the order that MLIR tries them.
//!
//! They only redirect branches. The driver erases the blocks and arguments that are then needless.

mod conditional;
mod switch;

use aref_ir::{Block, InsertPoint, Module, Op, Value};
use aref_rewrite::{Canonicalizations, Rewriter, patterns};
use rustc_hash::FxHashSet;

use super::{Assert, Br, CondBr, Switch};
use crate::matching::{known_bool, require, require_release};
use crate::release::V3_8;

type Patterns = &'static Canonicalizations;

pub(super) const ASSERT: Patterns = patterns![Assert: drop_true_assertion];
pub(super) const BR: Patterns =
    patterns![Br: absorb_successor, skip_forwarder; forward_uniform_arguments];
pub(super) const COND_BR: Patterns = patterns![CondBr:
    conditional::take_constant_branch,
    conditional::skip_forwarders,
    conditional::join_edges,
    conditional::repeat_earlier_choice,
    conditional::propagate_condition,
    conditional::avoid_unreachable;
    forward_uniform_arguments
];
pub(super) const SWITCH: Patterns = patterns![Switch:
    switch::take_only_default,
    switch::drop_cases_like_default,
    switch::take_constant_case,
    switch::skip_forwarders,
    switch::repeat_earlier_case,
    switch::drop_excluded_cases;
    forward_uniform_arguments
];

/// A successor, and the values that it is handed.
#[derive(Clone, PartialEq)]
struct Edge {
    target: Block,
    values: Vec<Value>,
}

impl Edge {
    fn of(m: &Module, branch: Op, index: usize) -> Self {
        Self {
            target: m.successors(branch)[index],
            values: m
                .successor_operands(branch, index)
                .unwrap_or_default()
                .to_vec(),
        }
    }

    /// Goes past the target, if that does nothing but branch on. Returns whether it did.
    fn skip_forwarder(&mut self, m: &Module) -> bool {
        let Some(onward) = m.first_op(self.target).and_then(|op| Br::of(m, op)) else {
            return false;
        };
        let arguments = m.arguments(self.target);
        let mut users = arguments.iter().flat_map(|&argument| m.users(argument));
        if users.any(|user| user != onward.op()) || leads_into_cycle(m, self.target) {
            return false;
        }
        let mut next = Self::of(m, onward.op(), 0);
        for value in &mut next.values {
            if let Some(index) = arguments.iter().position(|argument| argument == value) {
                *value = self.values[index];
            }
        }
        *self = next;
        true
    }

    /// Replaces `branch` with one that always goes this way.
    fn take(&self, r: &mut Rewriter, branch: Op) -> Option<()> {
        super::br(r, &self.values, &[self.target]);
        r.erase(branch);
        Some(())
    }
}

/// Whether following `cf.br` from `start` never ends, as skipping would not.
fn leads_into_cycle(m: &Module, start: Block) -> bool {
    let next = |&block: &Block| {
        let branch = Br::of(m, m.last_op(block)?)?;
        m.successors(branch.op()).first().copied()
    };
    let mut seen = FxHashSet::default();
    std::iter::successors(Some(start), next).any(|block| !seen.insert(block))
}

/// The branch into `block` and the index of that successor, if there is no other way in.
fn only_way_into(m: &Module, block: Block) -> Option<(Op, usize)> {
    let mut branches = m.branches_into(block);
    branches.next().filter(|_| branches.next().is_none())
}

fn drop_true_assertion(r: &mut Rewriter, assertion: Assert) -> Option<()> {
    require(known_bool(r, assertion.arg(r))?)?;
    r.erase(assertion.op());
    Some(())
}

/// A block that only one `cf.br` enters becomes the end of that branch's block.
fn absorb_successor(r: &mut Rewriter, branch: Br) -> Option<()> {
    let (block, Edge { target, values }) = (r.block(branch.op())?, Edge::of(r, branch.op(), 0));
    only_way_into(r, target)?;
    // In an unreachable cycle, a block can come after itself.
    require(
        target != block
            && values
                .iter()
                .all(|&value| r.defining_block(value) != Some(target)),
    )?;
    r.erase(branch.op());
    r.inline_block(target, InsertPoint::End(block), &values);
    Some(())
}

fn skip_forwarder(r: &mut Rewriter, branch: Br) -> Option<()> {
    let mut edge = Edge::of(r, branch.op(), 0);
    require(edge.skip_forwarder(r))?;
    edge.take(r, branch.op())
}

/// An argument of a successor that gets one value along every edge is that value.
fn forward_uniform_arguments(r: &mut Rewriter, branch: Op) -> Option<()> {
    require_release(r, V3_8)?;
    let mut outcome = None;
    for block in r.successors(branch).to_vec() {
        if only_way_into(r, block).is_some() {
            continue;
        }
        for (index, argument) in r.arguments(block).to_vec().into_iter().enumerate() {
            if r.is_used(argument)
                && let Some(value) = uniform_input(r, block, index)
                && value != argument
            {
                r.replace_uses(argument, value);
                outcome = Some(());
            }
        }
    }
    outcome
}

fn uniform_input(m: &Module, block: Block, index: usize) -> Option<Value> {
    let input = |(branch, successor)| m.successor_operands(branch, successor)?.get(index).copied();
    let mut inputs = m.branches_into(block).map(input);
    let first = inputs.next()?;
    first.filter(|_| inputs.all(|other| other == first))
}
