//! Makes a partition wait, as it ends, until its tcgen05 commits have landed.
//!
//! Nothing waits for the last release of a slot, so that commit may still be on its way when its barrier is
//! invalidated. Commits land in order: one more, on a barrier of its own, shows that all have.
//!
//! Triton does not do this. So it is done on request, and wherever Triton has no output to match.

use aref_dialects::nvws::AsyncOp;
use aref_dialects::ttg::PARTITION;
use aref_dialects::ttg::partition::{self, Partitions, TAG};
use aref_ir::{Dictionary, InsertPoint, Module, NamedAttr, Op};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{kinds, lifetime};
use crate::barriers::{self, BarrierArray};
use crate::emit::Emitter;
use crate::graph::{Access, AccessKind, Agent, ArefGraph, Side};
use crate::rules::Policy;

/// Where to wait for commits.
pub(super) struct Drains {
    /// In every specialised loop and warp group.
    pub(super) everywhere: bool,
    /// In the specialised loops around these ops, on which Triton aborts.
    pub(super) around: Vec<Op>,
}

/// A specialised loop or a warp group op, and one of its partitions or regions.
type Place = (Op, i32);

pub(super) fn drain(emit: &mut Emitter, graph: &ArefGraph, drains: &Drains, policy: &mut Policy) {
    for (owner, member) in places(emit, graph, drains) {
        let Some(Ending {
            point,
            attrs,
            joined,
        }) = Ending::of(emit, (owner, member))
        else {
            continue;
        };
        let (loc, types) = (emit.loc(owner), lifetime::types(emit, owner, 1, policy));

        let array = BarrierArray::allocate(emit.at(InsertPoint::Before(owner), loc), &types);
        let zero = emit.i32(0);
        array.init(emit, zero, 1);

        let barrier = array.at(emit.at(point, loc).inheriting(attrs), zero);
        barriers::commit(emit, barrier);
        barriers::wait(emit, barrier, zero);

        array.invalidate(emit.at(InsertPoint::Before(joined), loc), zero);
        array.free(emit);
    }
}

/// The partitions that end with a commit which must be waited for, in a fixed order.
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
    let mut last_commits: FxHashMap<Place, &Access> = FxHashMap::default();
    let mut places = Vec::new();
    for exit in graph.all_accesses() {
        let commits =
            || kinds::of(m, exit).any(|kind| matches!(kind, AsyncOp::Tc5Mma | AsyncOp::TmemCopy));
        match &exit.agent {
            Agent::WarpGroup { op, region } if commits() => {
                last_commits.insert((*op, *region as i32), exit);
            }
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
    // A consumer waits for what a put commits, and so for every commit before that.
    let is_open = |exit: &Access| drains.everywhere || exit.kind == AccessKind::Exit(Side::Get);
    places.extend(
        last_commits
            .into_iter()
            .filter(|(_, exit)| is_open(exit))
            .map(|(place, _)| place),
    );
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
