//! Chooses the partitions that carry each lane: those that Triton would name, and any others that read it.

use aref_dialects::ttg::PARTITION;
use aref_dialects::ttg::PARTITION_OUTPUTS;
use aref_dialects::ttg::partition::{self, Partitions};
use aref_ir::{Module, Op, Result};
use smallvec::{SmallVec, smallvec};

use super::{Lane, Plan, Position};
use crate::flow::{GateKind, Port};
use crate::graph::ArefGraph;
use crate::rules::Policy;

/// One set for each lane of `plan`.
pub(super) fn choose(
    m: &Module,
    root: Op,
    graph: &ArefGraph,
    plan: &Plan,
    policy: &mut Policy,
) -> Result<Vec<Partitions>> {
    for lane in &plan.lanes {
        if Partitions::of(m, lane.gate.op).is_some()
            && partition::outputs(m, lane.gate.op).is_none()
        {
            let error = m.op_error(lane.gate.op, "does not name the partitions of each result");
            return Err(error.with_hint(format_args!(
                "give it a '{PARTITION_OUTPUTS}' with one array<i32: ...> for each"
            )));
        }
    }
    let readers = readers(graph, plan);
    let outcome = |carries_for_owner| {
        let mut chosen = vec![Partitions::default(); plan.lanes.len()];
        for (index, lane) in plan
            .lanes
            .iter()
            .enumerate()
            .rev()
            .filter(|(_, lane)| m.attr(lane.gate.op, PARTITION).is_some())
        {
            chosen[index] = writers(m, plan, lane, &chosen);
            if carries_for_owner && lane.gate.kind == GateKind::For {
                chosen[index].extend(lane.owners.ids());
            }
        }
        chosen
            .iter_mut()
            .zip(&readers)
            .for_each(|(chosen, readers)| chosen.extend(readers.ids()));
        drop_unfed(m, plan, &readers, &mut chosen);
        fill_idle(m, graph, plan, &mut chosen);
        chosen
    };
    let (place, about) = (
        plan.lanes.first().map_or(root, |lane| lane.gate.op),
        "carry a stage through this loop in other partitions",
    );
    Ok(policy.decide(
        (m, place),
        about,
        |rules| rules.loops_carry_for_owner,
        outcome,
    ))
}

/// For each lane, the partitions of the accesses that its value reaches.
fn readers(graph: &ArefGraph, plan: &Plan) -> Vec<Partitions> {
    let mut readers = vec![Partitions::default(); plan.lanes.len()];
    let reads = plan
        .given
        .iter()
        .copied()
        .chain(plan.steps.iter().map(|step| (step.enter, step.from)));
    for (access, position) in reads {
        graph[access]
            .agent
            .partitions()
            .into_iter()
            .for_each(|ids| require(plan, &mut readers, position, ids));
    }
    readers
}

/// Triton has a branch carry a lane in every partition of the loop inside it, even those in which that loop does not,
/// and then cannot split the partitions. So a partition that does not read a lane keeps it only if it has its inputs.
fn drop_unfed(m: &Module, plan: &Plan, readers: &[Partitions], chosen: &mut [Partitions]) {
    let has = |chosen: &[Partitions], input: Position, id: i32| match input {
        Position::Step(step) => {
            Partitions::of(m, plan.steps[step].enter).is_none_or(|ids| ids.contains(id))
        }
        Position::Carried(lane, port) => {
            let gate = plan.lanes[lane].gate.op;
            let has_left = port == Port::Result && partition::is_specialized_loop(m, gate);
            chosen[lane].contains(id) || has_left || m.attr(gate, PARTITION).is_none()
        }
        _ => true,
    };
    let mut is_settled = false;
    while !std::mem::replace(&mut is_settled, true) {
        for (index, lane) in plan.lanes.iter().enumerate() {
            let is_fed = |&id: &i32| {
                readers[index].contains(id) || lane.inputs.iter().all(|&at| has(chosen, at, id))
            };
            if !chosen[index].ids().all(|id| is_fed(&id)) {
                let mut fed = Partitions::default();
                fed.extend(chosen[index].ids().filter(is_fed));
                (chosen[index], is_settled) = (fed, false);
            }
        }
    }
}

/// Triton leaves a lane that nothing reads without a partition, and then its own verifier refuses the loop.
fn fill_idle(m: &Module, graph: &ArefGraph, plan: &Plan, chosen: &mut [Partitions]) {
    for (index, lane) in plan.lanes.iter().enumerate() {
        if chosen[index].is_empty()
            && let Some(available) = Partitions::of(m, lane.gate.op)
        {
            let ids = graph[lane.reason]
                .agent
                .partitions()
                .filter(|ids| available.includes(ids))
                .unwrap_or(&available);
            require(plan, chosen, Position::Carried(index, Port::Result), ids);
        }
    }
}

/// Adds `ids` to the set of each lane that leads to `position`.
fn require(plan: &Plan, sets: &mut [Partitions], position: Position, ids: &Partitions) {
    let mut pending: SmallVec<[Position; 4]> = smallvec![position];
    while let Some(position) = pending.pop() {
        if let Position::Carried(lane, _) = position
            && !sets[lane].includes(ids)
        {
            sets[lane].extend(ids.ids());
            pending.extend_from_slice(&plan.lanes[lane].inputs);
        }
    }
}

/// The partitions that make what `lane` carries. Those of the lanes nested in it are already `chosen`.
fn writers(m: &Module, plan: &Plan, lane: &Lane, chosen: &[Partitions]) -> Partitions {
    let of_step = |step: usize| Partitions::of(m, plan.steps[step].enter).unwrap_or_default();
    match (lane.gate.kind, lane.inputs.last()) {
        (GateKind::WhileHead | GateKind::WhileBody, _) => lane.owners.clone(),
        (GateKind::For, Some(&Position::Step(step))) => of_step(step),
        (GateKind::For, Some(&Position::Carried(inner, Port::Result))) => chosen[inner].clone(),
        (GateKind::For, _) => Partitions::default(),
        (GateKind::Branch, _) => {
            let (mut all, available) = (
                Partitions::default(),
                Partitions::of(m, lane.gate.op).unwrap_or_default(),
            );
            for &input in &lane.inputs {
                let ids = match input {
                    Position::Step(step) => of_step(step),
                    Position::Carried(other, Port::Result) => {
                        Partitions::of(m, plan.lanes[other].gate.op).unwrap_or_default()
                    }
                    _ => continue,
                };
                all.extend(ids.ids().filter(|&id| available.contains(id)));
            }
            all
        }
    }
}
