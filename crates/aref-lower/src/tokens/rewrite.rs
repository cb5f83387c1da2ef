//! Replaces each aref, once its accesses have stages, with barriers and views.

use aref_dialects::ttg::partition;
use aref_dialects::{ttg, ub};
use aref_ir::{InsertPoint, Module, Op, Value};
use aref_rewrite::Rewriter;
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::arrivals::Arrivals;
use super::{lifetime, loads, mma};
use crate::barriers::Barriers;
use crate::graph::{Access, AccessKind, Aref, ArefGraph, Side};
use crate::rules::Policy;
use crate::views::{self, Slicing};

/// Returns how many arefs it replaced. `combined` holds the creates that combining made.
pub(super) fn rewrite(
    rewriter: &mut Rewriter,
    graph: &ArefGraph,
    combined: &FxHashSet<Op>,
    stages: i64,
    policy: &mut Policy,
) -> usize {
    let mut count = 0;
    // Triton goes from last to first. That shows in the order of the teardowns, and in whether an MMA sees its scales
    // come from an aref or from a plain view. Within one aref, it marks MMAs before the gets only if it is combined.
    for &aref in graph
        .arefs()
        .iter()
        .rev()
        .filter(|&&aref| graph.accesses(aref).next().is_some())
    {
        let consumers = mma::Consumers::of(rewriter, graph, aref);
        let marks_first = combined.contains(&aref.create);
        if marks_first {
            consumers.mark(rewriter.module_mut(), stages, policy);
        }
        rewrite_aref(rewriter, graph, aref, policy);
        if !marks_first {
            consumers.mark(rewriter.module_mut(), stages, policy);
        }
        count += 1;
    }
    count
}

fn rewrite_aref(rewriter: &mut Rewriter, graph: &ArefGraph, aref: Aref, policy: &mut Policy) {
    let [puts, gets] = Side::BOTH.map(|side| Arrivals::of(rewriter, graph, aref, side));
    let barriers = lifetime::bracket(
        rewriter,
        graph,
        aref,
        [gets.shares.count, puts.shares.count],
        policy,
    );
    for access in graph.accesses(aref) {
        match access.kind {
            AccessKind::Exit(side) => {
                let arrivals = if side == Side::Put { &puts } else { &gets };
                arrivals.build(
                    partition::in_place_of(rewriter, access.op),
                    &barriers,
                    access,
                );
                rewriter.erase(access.op);
            }
            _ => open_slot(rewriter, graph, access, &barriers, policy),
        }
    }

    // A token that is still used is carried by control flow, which keeps its shape.
    let mut poison = None;
    for enter in graph.accesses(aref).filter(|access| access.is_enter()) {
        if let Some(token) = enter
            .token(rewriter)
            .filter(|&token| rewriter.is_used(token))
        {
            let (loc, ty) = (
                rewriter.loc(aref.create),
                ttg::token_type(rewriter.context()),
            );
            let point = InsertPoint::Before(aref.create);
            let poison = *poison
                .get_or_insert_with(|| ub::build_poison(rewriter.module_mut(), point, loc, ty));
            rewriter.replace_uses(token, poison);
        }
        rewriter.erase(enter.op);
    }
    rewriter.erase(aref.create);
}

/// Builds the wait of an enter, and the views of an enter or an `aref.buffer`. An enter stays, for its token.
fn open_slot(
    rewriter: &mut Rewriter,
    graph: &ArefGraph,
    access: &Access,
    barriers: &Barriers,
    policy: &mut Policy,
) {
    let stage = access.stage(rewriter).expect("stages were assigned");
    let phase = access.phase(rewriter);
    let is_put = access.kind == AccessKind::Enter(Side::Put);
    let loads = if is_put {
        loads::of(rewriter, graph, access)
    } else {
        SmallVec::new()
    };
    let buffers: SmallVec<[Value; 4]> = access.aref.buffers(rewriter).into();

    partition::in_place_of(rewriter, access.op);
    if let (AccessKind::Enter(side), Some(phase)) = (access.kind, phase) {
        barriers.wait(rewriter, side, stage, phase);
    }
    for (view, buffer) in access.views(rewriter).zip(buffers) {
        if !rewriter.is_used(view) {
            continue;
        }
        let ty = views::slot_type(rewriter, buffer);
        let slot = ty.map_or(buffer, |ty| {
            Slicing::Index.slice(rewriter, buffer, stage, &[], ty)
        });
        let retypes_slices = |m: &Module| {
            let (about, is_get) = (
                "type the slices of this view differently",
                access.kind == AccessKind::Enter(Side::Get),
            );
            is_get
                || policy.decide(
                    (m, access.op),
                    about,
                    |rules| rules.slices_follow_source,
                    |follows| follows,
                )
        };
        views::replace(rewriter.module_mut(), view, slot, retypes_slices);
    }
    for (load, signal) in loads::announce(rewriter, barriers, stage, &loads) {
        loads::issue(rewriter, load, signal, policy);
    }
    if !access.is_enter() {
        rewriter.erase(access.op);
    }
}
