//! Marks the tensor-core MMAs that read a load-fed aref as asynchronous, so that they overlap the next load.

use aref_dialects::nvws::AsyncOp;
use aref_dialects::ttg::partition::Partitions;
use aref_dialects::ttg::{MemDesc, MemorySpace};
use aref_ir::{Module, Op, Value};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::kinds;
use crate::flow::{self, Gate, Port};
use crate::graph::{Access, AccessKind, Aref, ArefGraph, Side};
use crate::rules::Policy;
use crate::views;

const IS_ASYNC: &str = "is_async";

/// The MMAs that the lowering of one aref has a say on.
pub(super) struct Consumers {
    mmas: SmallVec<[Op; 2]>,
    is_handwritten: bool,
}

fn is_mma(m: &Module, op: Op) -> bool {
    m.name(op).starts_with("ttng.tc_gen5_mma")
}

/// Whether it runs beside the default partition, whose MMAs are pipelined in the ordinary way.
fn is_specialized(get: &Access) -> bool {
    get.agent.partitions().and_then(Partitions::first) != Some(Partitions::DEFAULT)
}

/// The gets that reach an MMA in a nested region by way of another op. Triton aborts on those.
pub(super) fn nested_consumers(m: &Module, graph: &ArefGraph) -> impl Iterator<Item = Op> {
    let is_nested = |user: Op| {
        let is_aside = |&mma: &Op| {
            flow::enclosing_for(m, user).is_some_and(|around| m.parent(mma) != Some(around))
        };
        !is_mma(m, user) && fed_through(m, user).iter().any(is_aside)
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
                    .lease(enter)
                    .into_iter()
                    .flat_map(|lease| graph.holders(lease));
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
            let around = flow::enclosing_for(m, mma);
            let is_pipelined =
                around.is_some_and(|op| m.int_attr(op, "tt.num_stages").unwrap_or(stages) > 1);
            let outcome = |needs_stages: bool| match around {
                _ if self.is_handwritten => true,
                _ if needs_stages && !is_pipelined => m.flag(mma, IS_ASYNC),
                _ => scales(m, mma)
                    .all(|scale| around.is_some_and(|op| is_pipelineable(m, scale, op))),
            };
            let about = "decide otherwise whether this MMA is asynchronous";
            if policy.decide((m, mma), about, |rules| rules.async_needs_stages, outcome) {
                m.set_attr(mma, IS_ASYNC, m.context().unit_attr());
            } else {
                m.remove_attr(mma, IS_ASYNC);
            }
        }
    }
}

/// The MMAs that use a result of `get`, directly or through other ops.
fn fed_by(m: &Module, get: &Access) -> SmallVec<[Op; 2]> {
    let mut mmas = SmallVec::new();
    for user in m.results(get.op).flat_map(|result| m.users(result)) {
        if is_mma(m, user) {
            mmas.push(user);
        } else if get.agent.warp_group().is_some() || flow::enclosing_for(m, user).is_some() {
            mmas.extend(fed_through(m, user));
        }
    }
    mmas
}

/// The MMAs that use a result of `op`, directly or through views and the next trip of the loop around it.
fn fed_through(m: &Module, op: Op) -> SmallVec<[Op; 2]> {
    let (mut mmas, mut seen) = (SmallVec::new(), FxHashSet::default());
    let mut pending: SmallVec<[Value; 4]> = m.results(op).collect();
    while let Some(value) = pending.pop() {
        for operand in m.uses(value) {
            if is_mma(m, operand.op) {
                mmas.push(operand.op);
            } else if views::is_view_op(m, operand.op) {
                pending.extend(m.results(operand.op));
            } else if let Some((gate, index)) = Gate::fed_by(m, operand)
                && Some(gate.op) == flow::enclosing_for(m, op)
                && seen.insert(index)
            {
                pending.extend(gate.output(m, Port::Argument, index));
            }
        }
    }
    mmas
}

fn scales(m: &Module, mma: Op) -> impl Iterator<Item = Value> {
    ["a_scale", "b_scale"]
        .into_iter()
        .filter_map(move |role| m.operand_in(mma, role))
}

/// Whether `scale` stays as it is while later trips of the loop `around` are under way.
fn is_pipelineable(m: &Module, scale: Value, around: Op) -> bool {
    let is_invariant = |value| !flow::is_defined_in(m, value, around);
    if is_invariant(scale) {
        return true;
    }
    let is_rearranged = |op| matches!(m.name(op), "ttg.memdesc_trans" | "ttg.memdesc_reshape");
    let mut sources = std::iter::successors(m.defining_op(scale), |&op| {
        m.defining_op(*m.operands(op).first()?)
    });
    let is_steady = |source| match AccessKind::of(m, source) {
        Some(_) => true,
        None => {
            m.name(source) == "ttg.local_alloc"
                && m.operands(source)
                    .first()
                    .copied()
                    .is_some_and(is_invariant)
        }
    };
    MemDesc::of(m.ty(scale)).is_some_and(|memory| memory.space() == Some(MemorySpace::Shared))
        && sources
            .find(|&op| !is_rearranged(op))
            .is_some_and(is_steady)
}
