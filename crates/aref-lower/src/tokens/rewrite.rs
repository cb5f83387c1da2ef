//! Replaces each aref, once its accesses have stages, with barriers and views.

use aref_dialects::{ttg, ub};
use aref_ir::{InsertPoint, Module, Op, Value};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::arrivals::Arrivals;
use super::{lifetime, loads, mma};
use crate::barriers::Barriers;
use crate::emit::Emitter;
use crate::graph::{Access, AccessKind, Aref, ArefGraph, Side};
use crate::rules::Policy;
use crate::views::{self, Slicing};

/// Returns how many arefs it replaced. `combined` holds the creates that combining made.
pub(super) fn rewrite(
    emit: &mut Emitter,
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
        let consumers = mma::Consumers::of(emit, graph, aref);
        let marks_first = combined.contains(&aref.create);
        if marks_first {
            consumers.mark(emit.module_mut(), stages, policy);
        }
        rewrite_aref(emit, graph, aref, policy);
        if !marks_first {
            consumers.mark(emit.module_mut(), stages, policy);
        }
        count += 1;
    }
    count
}

fn rewrite_aref(emit: &mut Emitter, graph: &ArefGraph, aref: Aref, policy: &mut Policy) {
    let [puts, gets] = Side::BOTH.map(|side| Arrivals::of(emit, graph, aref, side));
    let barriers = lifetime::bracket(emit, graph, aref, [gets.count, puts.count], policy);
    for access in graph.accesses(aref) {
        match access.kind {
            AccessKind::Exit(side) => {
                let arrivals = if side == Side::Put { &puts } else { &gets };
                arrivals.emit(emit.in_place_of(access.op), &barriers, access);
                emit.erase(access.op);
            }
            _ => open_slot(emit, graph, access, &barriers, policy),
        }
    }

    // A token that is still used is carried by control flow, which keeps its shape.
    let mut poison = None;
    for enter in graph.accesses(aref).filter(|access| access.is_enter()) {
        if let Some(token) = enter.token(emit).filter(|&token| emit.is_used(token)) {
            let (loc, ty) = (emit.loc(aref.create), ttg::token_type(emit.context()));
            let point = InsertPoint::Before(aref.create);
            let poison =
                *poison.get_or_insert_with(|| ub::build_poison(emit.module_mut(), point, loc, ty));
            emit.replace_uses(token, poison);
        }
        emit.erase(enter.op);
    }
    emit.erase(aref.create);
}

/// Builds the wait of an enter, and the views of an enter or an `aref.buffer`. An enter stays, for its token.
fn open_slot(
    emit: &mut Emitter,
    graph: &ArefGraph,
    access: &Access,
    barriers: &Barriers,
    policy: &mut Policy,
) {
    let operand = |role| emit.operand_in(access.op, role);
    let (stage, phase) = (
        operand("stage").expect("stages were assigned"),
        operand("phase"),
    );
    let is_put = access.kind == AccessKind::Enter(Side::Put);
    let loads = if is_put {
        loads::of(emit, graph, access)
    } else {
        SmallVec::new()
    };
    let buffers: SmallVec<[Value; 4]> = access.aref.buffers(emit).into();

    emit.in_place_of(access.op);
    if let (AccessKind::Enter(side), Some(phase)) = (access.kind, phase) {
        barriers.wait(emit, side, stage, phase);
    }
    for (view, buffer) in access.views(emit).zip(buffers) {
        if !emit.is_used(view) {
            continue;
        }
        let ty = views::slot_type(emit, buffer);
        let slot = ty.map_or(buffer, |ty| Slicing::Index.slice(emit, buffer, [stage], ty));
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
        views::replace(emit.module_mut(), view, slot, retypes_slices);
    }
    for (load, signal) in loads::announce(emit, barriers, stage, &loads) {
        loads::issue(emit, load, signal, policy);
    }
    if !access.is_enter() {
        emit.erase(access.op);
    }
}
