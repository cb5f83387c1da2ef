//! Marks the tensor-core MMAs that read a load-fed aref as asynchronous, so that they overlap the next load.

use aref_dialects::nvws::AsyncOp;
use aref_dialects::ttg;
use aref_dialects::ttg::partition::Partitions;
use aref_dialects::ttg::{MemDesc, MemorySpace};
use aref_dialects::ttng::MmaV5;
use aref_ir::decl::Traits;
use aref_ir::{Module, Op, Value};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::kinds;
use crate::control;
use crate::graph::{Access, AccessKind, Aref, ArefGraph, Side};
use crate::rules::Policy;

/// The MMAs that the lowering of one aref has a say on.
pub(super) struct Consumers {
    mmas: SmallVec<[MmaV5; 2]>,
    is_handwritten: bool,
}

/// Whether it runs beside the default partition, whose MMAs are pipelined in the ordinary way.
fn is_specialized(get: &Access) -> bool {
    get.agent.partitions().and_then(Partitions::first) != Some(Partitions::DEFAULT)
}

/// The gets that reach an MMA in a nested region by way of another op. Triton aborts on those.
pub(super) fn nested_consumers(m: &Module, graph: &ArefGraph) -> impl Iterator<Item = Op> {
    let is_nested = |user: Op| {
        let is_aside = |mma: &MmaV5| {
            control::enclosing_for(m, user).is_some_and(|around| m.parent(mma.op()) != Some(around))
        };
        MmaV5::of(m, user).is_none() && fed_through(m, user).iter().any(is_aside)
    };
    let gets = graph
        .all_accesses()
        .filter(|get| get.kind == AccessKind::Enter(Side::Get) && is_specialized(get));
    gets.map(|get| get.op).filter(move |&get| {
        m.results(get)
            .flat_map(|result| m.users(result))
            .any(is_nested)
    })
}

impl Consumers {
    pub(super) fn of(m: &Module, graph: &ArefGraph, aref: Aref) -> Self {
        let is_handwritten = graph.is_handwritten(aref);
        let gets = graph.accesses_of(aref, AccessKind::Enter(Side::Get));
        let mmas = if is_handwritten {
            // No later pass makes these wait, and an exit that names tc5mma says that the author expects as much.
            let commits = |enter: &&Access| {
                let mut holders = graph
                    .web(enter)
                    .into_iter()
                    .flat_map(|web| graph.holders(web));
                holders.any(|holder| kinds::names(m, holder, AsyncOp::Tc5Mma))
            };
            gets.filter(commits)
                .flat_map(|get| fed_by(m, get))
                .collect()
        } else if kinds::any_names(m, graph, aref, Side::Put, AsyncOp::TmaLoad) {
            gets.filter(|get| is_specialized(get))
                .flat_map(|get| fed_by(m, get))
                .collect()
        } else {
            SmallVec::new()
        };
        Self {
            mmas,
            is_handwritten,
        }
    }

    /// Marks them, going by the IR as it is now. `stages` holds for a loop that names no number of its own.
    pub(super) fn mark(&self, m: &mut Module, stages: i64, policy: &mut Policy) {
        for &mma in &self.mmas {
            let around = control::enclosing_for(m, mma.op());
            let is_pipelined =
                around.is_some_and(|op| m.int_attr(op, "tt.num_stages").unwrap_or(stages) > 1);
            let outcome = |needs_stages: bool| match around {
                _ if self.is_handwritten => true,
                _ if needs_stages && !is_pipelined => mma.is_async(m),
                _ => scales(m, mma)
                    .all(|scale| around.is_some_and(|op| is_pipelineable(m, scale, op))),
            };
            let about = "decide otherwise whether this MMA is asynchronous";
            let is_async = policy.decide(
                (m, mma.op()),
                about,
                |rules| rules.async_needs_stages,
                outcome,
            );
            mma.set_is_async(m, is_async);
        }
    }
}

/// The MMAs that use a result of `get`, directly or through other ops.
fn fed_by(m: &Module, get: &Access) -> SmallVec<[MmaV5; 2]> {
    let mut mmas = SmallVec::new();
    for user in m.results(get.op).flat_map(|result| m.users(result)) {
        if let Some(mma) = MmaV5::of(m, user) {
            mmas.push(mma);
        } else if get.agent.warp_group().is_some() || control::enclosing_for(m, user).is_some() {
            mmas.extend(fed_through(m, user));
        }
    }
    mmas
}

/// The MMAs that use a result of `op`, directly or through views and the next trip of the loop around it.
fn fed_through(m: &Module, op: Op) -> SmallVec<[MmaV5; 2]> {
    let (mut mmas, mut seen) = (SmallVec::new(), FxHashSet::default());
    let mut pending: SmallVec<[Value; 4]> = m.results(op).collect();
    while let Some(value) = pending.pop() {
        for operand in m.uses(value) {
            if let Some(mma) = MmaV5::of(m, operand.op) {
                mmas.push(mma);
            } else if m.has(operand.op, Traits::VIEW) {
                pending.extend(m.results(operand.op));
            } else if let Some((junction, index)) = control::fed_by(m, operand)
                && Some(junction.op()) == control::enclosing_for(m, op)
                && seen.insert(index)
            {
                pending.extend(junction.argument(m, index));
            }
        }
    }
    mmas
}

fn scales(m: &Module, mma: MmaV5) -> impl Iterator<Item = Value> {
    mma.a_scale(m).into_iter().chain(mma.b_scale(m))
}

/// Whether `scale` stays as it is while later trips of the loop `around` are under way.
fn is_pipelineable(m: &Module, scale: Value, around: Op) -> bool {
    let is_invariant = |value| !m.is_defined_in(value, around);
    if is_invariant(scale) {
        return true;
    }
    if MemDesc::of(m.ty(scale)).and_then(|memory| memory.space()) != Some(MemorySpace::Shared) {
        return false;
    }
    let mut view = scale;
    while let Some(source) = m.defining_op(view) {
        view = match ttg::AnyOp::of(m, source) {
            Some(ttg::AnyOp::MemdescTrans(transposed)) => transposed.src(m),
            Some(ttg::AnyOp::MemdescReshape(reshaped)) => reshaped.src(m),
            Some(ttg::AnyOp::LocalAlloc(filled)) => return filled.src(m).is_some_and(is_invariant),
            _ => return AccessKind::of(m, source).is_some(),
        };
    }
    false
}
