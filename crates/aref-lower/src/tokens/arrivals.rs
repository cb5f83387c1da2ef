//! How many arrivals end a phase of each barrier, and what each exit adds to them.
//!
//! Each partition or warp group that exits a side has a share: one arrival for each kind of work that its exits name.
//! Every exit makes up its full share, so the count holds on every path.

use aref_dialects::nvws::AsyncOp;
use aref_dialects::ttg::partition::Partitions;
use aref_dialects::ttg::{MemDesc, MemorySpace};
use aref_ir::{Module, Op, Result};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::kinds;
use crate::barriers::{self, Barriers};
use crate::emit::Emitter;
use crate::flow;
use crate::graph::{Access, AccessKind, Agent, Aref, ArefGraph, Side};

/// The exits of one side of an aref.
pub(super) struct Arrivals {
    side: Side,
    /// By the number of a partition or of a warp group.
    shares: SmallVec<[(i32, usize); 2]>,
    /// The arrivals that end a phase.
    pub(super) count: usize,
    /// Whether ordinary accesses on this side meet the async proxy on the other.
    needs_fence: bool,
    /// The exits after the last enter of the other side, whose arrivals nothing waits for.
    unawaited: FxHashSet<Op>,
}

/// The single partitions or warp groups that make up `agent`.
fn members(agent: &Agent) -> impl Iterator<Item = i32> {
    let partitions = agent.partitions().into_iter().flat_map(Partitions::ids);
    // Warp group ops run one after another, so their regions with one index share a share.
    let region = match agent {
        Agent::WarpGroup { region, .. } => Some(*region as i32),
        _ => None,
    };
    partitions.chain(region)
}

impl Arrivals {
    pub(super) fn of(m: &Module, graph: &ArefGraph, aref: Aref, side: Side) -> Self {
        let (mut shares, mut longest): (SmallVec<[(i32, usize); 2]>, _) = (SmallVec::new(), 1);
        for exit in graph.accesses_of(aref, AccessKind::Exit(side)) {
            let named = kinds::of(m, exit).count();
            longest = longest.max(named);
            for member in members(&exit.agent) {
                match shares.iter_mut().find(|(known, _)| *known == member) {
                    Some((_, share)) => *share = named.max(*share),
                    None => shares.push((member, named)),
                }
            }
        }
        let sum: usize = shares.iter().map(|(_, share)| share).sum();
        if let Some((_, share)) = shares.first_mut() {
            *share += longest.saturating_sub(sum);
        }
        let mut unawaited = FxHashSet::default();
        for access in graph
            .accesses(aref)
            .filter(|_| shares.len() > 1 || longest > 1)
        {
            if access.kind == AccessKind::Enter(side.other()) {
                unawaited.clear();
            } else if access.kind == AccessKind::Exit(side)
                && !flow::repeats_after(m, access.op, aref.create)
            {
                unawaited.insert(access.op);
            }
        }
        Self {
            side,
            shares,
            count: sum.max(longest),
            needs_fence: needs_fence(m, graph, aref, side),
            unawaited,
        }
    }

    /// Builds what stands for `exit`.
    pub(super) fn emit(&self, emit: &mut Emitter, barriers: &Barriers, exit: &Access) {
        let named: SmallVec<[AsyncOp; 4]> = kinds::of(emit, exit).collect();
        if self.needs_fence && named.contains(&AsyncOp::None) {
            let within_cta = emit.context().bool_attr(false);
            emit.op("ttng.fence_async_shared", |spec| {
                spec.attr("bCluster", within_cta)
            });
        }
        let own = members(&exit.agent)
            .find_map(|member| self.shares.iter().find(|(known, _)| *known == member));
        let missing = match own {
            Some((_, share)) => share - named.len(),
            None if self.unawaited.contains(&exit.op) => 0,
            // An exit outside all partitions stands for all of them.
            None => self.count - named.len(),
        };
        // A load has arrived at its enter, by saying how many bytes to expect.
        let arriving = named
            .iter()
            .filter(|kind| !matches!(kind, AsyncOp::TmaLoad | AsyncOp::Clc));
        if missing == 0 && arriving.clone().next().is_none() {
            return;
        }
        let stage = emit
            .operand_in(exit.op, "stage")
            .expect("stages were assigned");
        let barrier = barriers.signalled_by(self.side).at(emit, stage);
        for kind in arriving {
            match kind {
                AsyncOp::Tc5Mma | AsyncOp::TmemCopy => barriers::commit(emit, barrier),
                _ => barriers::arrive(emit, barrier, 1),
            }
        }
        if missing > 0 {
            barriers::arrive(emit, barrier, missing);
        }
    }
}

fn needs_fence(m: &Module, graph: &ArefGraph, aref: Aref, side: Side) -> bool {
    if side == Side::Get {
        return kinds::any_names(m, graph, aref, Side::Put, AsyncOp::TmaLoad);
    }
    let is_shared = |&buffer| {
        MemDesc::of(m.ty(buffer)).is_some_and(|memory| memory.space() == Some(MemorySpace::Shared))
    };
    // Triton fences for wgmma and TMA stores in passes that a kernel written with warp groups does not go through.
    let is_read_async = || {
        graph
            .accesses_of(aref, AccessKind::Enter(Side::Get))
            .any(|get| get.has_async_user)
    };
    aref.buffers(m).iter().any(is_shared)
        && (kinds::any_names(m, graph, aref, Side::Get, AsyncOp::Tc5Mma)
            || (graph.is_handwritten(aref) && is_read_async()))
}

/// Refuses a partition that enters one side both with and without another: they could not agree on the stage.
pub(super) fn check(m: &Module, graph: &ArefGraph, aref: Aref) -> Result {
    for side in Side::BOTH {
        let mut distinct: SmallVec<[(&Partitions, &Access); 2]> = SmallVec::new();
        for enter in graph.accesses_of(aref, AccessKind::Enter(side)) {
            let Some(ids) = enter.agent.partitions() else {
                continue;
            };
            match distinct
                .iter()
                .find(|(known, _)| ids.ids().any(|id| known.contains(id)))
            {
                None => distinct.push((ids, enter)),
                Some((known, _)) if *known == ids => {}
                Some((_, earlier)) => {
                    let error = m.op_error(
                        enter.op,
                        "shares some of its partitions with another enter, but not all",
                    );
                    return Err(error
                        .with_note(m.error(earlier.op, "the other enter is here"))
                        .with_hint("give each partition an enter and an exit of its own"));
                }
            }
        }
    }
    Ok(())
}
