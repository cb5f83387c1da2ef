//! Makes a partition wait, as it ends, until its tcgen05 commits have landed.
//!
//! Nothing waits for the last release of a slot, so that commit may still be on its way when its barrier is
//! invalidated. Commits land in order: one more, on a barrier of its own, shows that all have.
//!
//! Triton does not do this. So it is done on request, and wherever Triton has no output to match.

use aref_dialects::nvws::AsyncOp;
use aref_dialects::ttg::PARTITION;
use aref_dialects::ttg::partition::{self, Partitions, TAG};
use aref_dialects::{arith, ttng};
use aref_ir::{Dictionary, InsertPoint, Module, NamedAttr, Op};
use aref_rewrite::Rewriter;
use rustc_hash::FxHashSet;

use super::{kinds, lifetime};
use crate::barriers::{self, BarrierArray};
use crate::graph::{Agent, ArefGraph};
use crate::rules::Policy;

/// Where to wait for commits.
pub(super) struct Drains {
    /// In every specialised loop. An explicit warp group always waits.
    pub(super) everywhere: bool,
    /// In the specialised loops around these ops, on which Triton aborts.
    pub(super) around: Vec<Op>,
}

/// A specialised loop or a warp group op, and one of its partitions or regions.
type Place = (Op, i32);

pub(super) fn drain(
    rewriter: &mut Rewriter,
    graph: &ArefGraph,
    drains: &Drains,
    policy: &mut Policy,
) {
    for (owner, member) in places(rewriter, graph, drains) {
        let Some(Ending {
            point,
            attrs,
            joined,
        }) = Ending::of(rewriter, (owner, member))
        else {
            continue;
        };
        let (loc, types) = (
            rewriter.loc(owner),
            lifetime::types(rewriter, owner, 1, policy),
        );

        let array = BarrierArray::allocate(rewriter.before(owner), &types, "commits_done");
        let zero = arith::constant_i32(rewriter, 0);
        array.init(rewriter, zero, 1);

        let barrier = array.at(rewriter.at(point, loc).inheriting(attrs), zero);
        barriers::commit(rewriter, barrier);
        ttng::wait_barrier(rewriter, barrier, zero, None, &[]);

        array.invalidate(rewriter.at(InsertPoint::Before(joined), loc), zero);
        array.free(rewriter);
    }
}

/// The partitions that wait for their commits, in a fixed order.
///
/// In a warp group even the commit of a put may go unseen: it may be skipped, or its consumer may stop early.
fn places(m: &Module, graph: &ArefGraph, drains: &Drains) -> Vec<Place> {
    let specialized = |op| {
        m.ancestors(op)
            .find(|&outer| partition::is_specialized_loop(m, outer))
    };
    let chosen: FxHashSet<Op> = drains
        .around
        .iter()
        .filter_map(|&op| specialized(op))
        .collect();
    let mut places = Vec::new();
    for exit in graph.all_accesses() {
        let commits =
            || kinds::of(m, exit).any(|kind| matches!(kind, AsyncOp::Tc5Mma | AsyncOp::TmemCopy));
        match &exit.agent {
            Agent::WarpGroup { op, region } if commits() => places.push((*op, *region as i32)),
            Agent::Partitions(ids) if (drains.everywhere || !chosen.is_empty()) && commits() => {
                let owner = specialized(exit.op)
                    .filter(|owner| drains.everywhere || chosen.contains(owner));
                places.extend(
                    owner
                        .into_iter()
                        .flat_map(|owner| ids.ids().map(move |id| (owner, id))),
                );
            }
            _ => {}
        }
    }
    places.sort_unstable();
    places.dedup();
    places
}

/// The end of a partition.
struct Ending {
    /// Where its last ops go, and the attributes that put them in it.
    point: InsertPoint,
    attrs: Dictionary,
    /// The first op that runs after all partitions have ended.
    joined: Op,
}

impl Ending {
    fn of(m: &Module, (owner, member): Place) -> Option<Self> {
        if !partition::is_specialized_loop(m, owner) {
            let point = InsertPoint::Before(m.last_op(m.entry_of(owner, member as usize)?)?);
            return Some(Self {
                point,
                attrs: Dictionary::default(),
                joined: m.next_op(owner)?,
            });
        }
        // Ops after the loop that have its tag belong to its partitions.
        let tag = m.attr(owner, TAG)?;
        let later = std::iter::successors(m.next_op(owner), |&op| m.next_op(op));
        let until_next_loop = later.take_while(|&op| !partition::is_specialized_loop(m, op));
        let last = until_next_loop
            .filter(|&op| m.attr(op, TAG) == Some(tag))
            .last()
            .unwrap_or(owner);
        let ids = Partitions::only(member).to_attr(m.context());
        let attrs = Dictionary::new(
            m.context(),
            [
                NamedAttr::new(PARTITION, ids),
                NamedAttr::new(TAG, tag.clone()),
            ],
        );
        Some(Self {
            point: InsertPoint::After(last),
            attrs,
            joined: m.next_op(last)?,
        })
    }
}
