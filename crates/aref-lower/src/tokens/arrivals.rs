//! What an exit becomes: a fence if it needs one, and its [share](Shares) of the arrivals.

use aref_dialects::nvws::AsyncOp;
use aref_dialects::ttg::partition::Partitions;
use aref_dialects::ttg::{MemDesc, MemorySpace};
use aref_dialects::ttng;
use aref_ir::{Module, Op, Result};
use aref_rewrite::Rewriter;
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::kinds;
use crate::barriers::{self, Barriers};
use crate::control;
use crate::graph::{Access, AccessKind, Agent, Aref, ArefGraph, Side};
use crate::shares::Shares;

/// The exits of one side of an aref.
pub(super) struct Arrivals {
    side: Side,
    pub(super) shares: Shares,
    /// Whether ordinary accesses on this side meet the async proxy on the other.
    needs_fence: bool,
    /// The exits outside all partitions whose arrivals nothing waits for. Like Triton's, they make up no count.
    unawaited: FxHashSet<Op>,
}

impl Arrivals {
    pub(super) fn of(m: &Module, graph: &ArefGraph, aref: Aref, side: Side) -> Self {
        let exits = graph.accesses_of(aref, AccessKind::Exit(side));
        let mut unawaited = FxHashSet::default();
        for access in graph.accesses(aref) {
            if access.kind == AccessKind::Enter(side.other()) {
                unawaited.clear();
            } else if access.kind == AccessKind::Exit(side)
                && access.agent == Agent::Unassigned
                && !control::repeats_after(m, access.op, aref.create)
            {
                unawaited.insert(access.op);
            }
        }
        Self {
            side,
            shares: Shares::new(exits.map(|exit| (&exit.agent, kinds::of(m, exit).count()))),
            needs_fence: needs_fence(m, graph, aref, side),
            unawaited,
        }
    }

    /// Builds what stands for `exit`.
    pub(super) fn build(&self, rewriter: &mut Rewriter, barriers: &Barriers, exit: &Access) {
        let mut named: SmallVec<[AsyncOp; 4]> = kinds::of(rewriter, exit).collect();
        if self.needs_fence && named.contains(&AsyncOp::None) {
            ttng::fence_async_shared(rewriter, false);
        }
        let missing = if self.unawaited.contains(&exit.op) {
            0
        } else {
            self.shares.of(&exit.agent) - named.len()
        };
        // A load has arrived at its enter, by saying how many bytes to expect.
        named.retain(|kind| !matches!(kind, AsyncOp::TmaLoad | AsyncOp::Clc));
        if missing == 0 && named.is_empty() {
            return;
        }
        let stage = exit.stage(rewriter).expect("stages were assigned");
        let barrier = barriers.signalled_by(self.side).at(rewriter, stage);
        for kind in named {
            match kind {
                AsyncOp::Tc5Mma | AsyncOp::TmemCopy => barriers::commit(rewriter, barrier),
                _ => barriers::arrive(rewriter, barrier, 1),
            }
        }
        if missing > 0 {
            barriers::arrive(rewriter, barrier, missing);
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
    let is_read_async =
        |access: &Access| access.has_async_user && graph.may_hold(access, Side::Get);
    aref.buffers(m).iter().any(is_shared)
        && (kinds::any_names(m, graph, aref, Side::Get, AsyncOp::Tc5Mma)
            || (graph.is_handwritten(aref) && graph.accesses(aref).any(is_read_async)))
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
