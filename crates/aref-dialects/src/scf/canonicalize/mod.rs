//! The canonicalisation patterns of `scf`, in the order that MLIR tries them.

mod branch;
mod forall;
mod merge;
mod parallel;
mod trivial;
mod while_loop;

use aref_ir::{Block, InsertPoint, Module, Op, Region, Use, Value};
use aref_rewrite::region_patterns::{drop_unused, forward_sole_sources, merge_duplicates};
use aref_rewrite::{Canonicalizations, Rewriter, patterns};
use smallvec::SmallVec;

use super::{ExecuteRegion, For, Forall, If, IndexSwitch, Parallel, While};
use crate::matching::uses_among;

type Patterns = &'static Canonicalizations;

pub(super) const FOR: Patterns = patterns![For:
    trivial::run_at_most_once,
    trivial::skip_empty_loop;
    forward_sole_sources, merge_duplicates, drop_unused
];
pub(super) const IF: Patterns = patterns![If:
    merge::with_previous,
    merge::with_nested,
    branch::propagate_condition,
    branch::to_selects,
    branch::drop_empty_else,
    trivial::take_constant_branch,
    branch::yield_condition;
    forward_sole_sources, merge_duplicates, drop_unused
];
pub(super) const WHILE: Patterns = patterns![While:
    while_loop::propagate_condition,
    while_loop::propagate_comparison,
    while_loop::align_arguments,
    while_loop::sink_branch,
    trivial::leave_at_once;
    forward_sole_sources, merge_duplicates, drop_unused
];
pub(super) const INDEX_SWITCH: Patterns = patterns![IndexSwitch:
    trivial::take_constant_case;
    forward_sole_sources, merge_duplicates, drop_unused
];
pub(super) const EXECUTE_REGION: Patterns = patterns![ExecuteRegion:
    trivial::inline_block,
    trivial::inline_blocks;
    forward_sole_sources, merge_duplicates, drop_unused
];
pub(super) const PARALLEL: Patterns =
    patterns![Parallel: parallel::drop_trivial_dimensions, parallel::merge_nested];
pub(super) const FORALL: Patterns = patterns![Forall: forall::make_bounds_static, forall::drop_trivial_dimensions, forall::fix_inductions];

/// Whether `block` holds nothing but its terminator.
fn is_empty(m: &Module, block: Block) -> bool {
    m.first_op(block) == m.last_op(block)
}

fn terminator(m: &Module, block: Block) -> Op {
    m.last_op(block).expect("a verified block has a terminator")
}

/// The operands of the terminator of `block`.
fn yielded(m: &Module, block: Block) -> Vec<Value> {
    m.operands(terminator(m, block)).to_vec()
}

/// Ends `block` with a new `scf.yield` of `values`, in the place of its terminator.
fn set_yield(r: &mut Rewriter, block: Block, values: &[Value]) {
    let old = terminator(r, block);
    super::yield_(r.at(InsertPoint::End(block), r.loc(old)), values);
    r.erase(old);
}

/// The uses of `value` anywhere inside `op`, newest first.
fn uses_inside(m: &Module, value: Value, op: Op) -> SmallVec<[Use; 4]> {
    uses_among(m, value, m.pre_order(op).skip(1), |user| {
        user != op && m.encloses(op, user)
    })
}

/// Whether `op` is anywhere inside `block`.
fn is_inside(m: &Module, op: Op, block: Block) -> bool {
    m.ancestor_in(block, op).is_some()
}

fn empty_regions<const N: usize>(r: &mut Rewriter) -> [Region; N] {
    std::array::from_fn(|_| r.module_mut().create_region())
}
