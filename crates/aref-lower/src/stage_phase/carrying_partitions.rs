//! Chooses the partitions that carry a counter through a junction: those that Triton would name, and any others that read it.

use aref_dialects::ttg::PARTITION;
use aref_dialects::ttg::PARTITION_OUTPUTS;
use aref_dialects::ttg::partition::{self, Partitions};
use aref_ir::{Module, Op, Result};
use smallvec::{SmallVec, smallvec};

use super::{CarriedCounter, Plan, Position};
use crate::control::{self, Control, Port};
use crate::graph::ArefGraph;
use crate::rules::Policy;

/// One set for each carried counter of `plan`.
pub(super) fn choose(
    m: &Module,
    root: Op,
    graph: &ArefGraph,
    plan: &Plan,
    policy: &mut Policy,
) -> Result<Vec<Partitions>> {
    for counter in &plan.carried {
        if Partitions::of(m, counter.junction.op()).is_some()
            && partition::outputs(m, counter.junction.op()).is_none()
        {
            let error = m.op_error(
                counter.junction.op(),
                "does not name the partitions of each result",
            );
            return Err(error.with_hint(format_args!(
                "give it a '{PARTITION_OUTPUTS}' with one array<i32: ...> for each"
            )));
        }
    }
    let readers = readers(graph, plan);
    let outcome = |carries_for_owner| {
        let mut chosen = vec![Partitions::default(); plan.carried.len()];
        for (index, counter) in plan
            .carried
            .iter()
            .enumerate()
            .rev()
            .filter(|(_, counter)| m.attr(counter.junction.op(), PARTITION).is_some())
        {
            chosen[index] = writers(m, plan, counter, &chosen);
            if carries_for_owner && control::is_for(m, counter.junction.op()) {
                chosen[index].extend(counter.owners.ids());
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
        plan.carried
            .first()
            .map_or(root, |counter| counter.junction.op()),
        "carry a stage through this loop in other partitions",
    );
    Ok(policy.decide(
        (m, place),
        about,
        |rules| rules.loops_carry_for_owner,
        outcome,
    ))
}

/// For each carried counter, the partitions of the accesses that its value reaches.
fn readers(graph: &ArefGraph, plan: &Plan) -> Vec<Partitions> {
    let mut readers = vec![Partitions::default(); plan.carried.len()];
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

/// Triton has a branch carry a counter in every partition of the loop inside it, even those in which that loop does not,
/// and then cannot split the partitions. So a partition that does not read a carried counter keeps it only if it has its inputs.
fn drop_unfed(m: &Module, plan: &Plan, readers: &[Partitions], chosen: &mut [Partitions]) {
    let has = |chosen: &[Partitions], input: Position, id: i32| match input {
        Position::Step(step) => {
            Partitions::of(m, plan.steps[step].enter).is_none_or(|ids| ids.contains(id))
        }
        Position::Carried(counter, port) => {
            let op = plan.carried[counter].junction.op();
            let has_left = port == Port::Result && partition::is_specialized_loop(m, op);
            chosen[counter].contains(id) || has_left || m.attr(op, PARTITION).is_none()
        }
        _ => true,
    };
    let mut is_settled = false;
    while !std::mem::replace(&mut is_settled, true) {
        for (index, counter) in plan.carried.iter().enumerate() {
            let is_fed = |&id: &i32| {
                readers[index].contains(id) || counter.inputs.iter().all(|&at| has(chosen, at, id))
            };
            if !chosen[index].ids().all(|id| is_fed(&id)) {
                let fed = chosen[index].ids().filter(is_fed).collect();
                (chosen[index], is_settled) = (fed, false);
            }
        }
    }
}

/// Triton leaves a carried counter that nothing reads without a partition, and then its own verifier refuses the loop.
fn fill_idle(m: &Module, graph: &ArefGraph, plan: &Plan, chosen: &mut [Partitions]) {
    for (index, counter) in plan.carried.iter().enumerate() {
        if chosen[index].is_empty()
            && let Some(available) = Partitions::of(m, counter.junction.op())
        {
            let ids = graph[counter.reason]
                .agent
                .partitions()
                .filter(|ids| available.includes(ids))
                .unwrap_or(&available);
            require(plan, chosen, Position::Carried(index, Port::Result), ids);
        }
    }
}

/// Adds `ids` to the set of each carried counter that leads to `position`.
fn require(plan: &Plan, sets: &mut [Partitions], position: Position, ids: &Partitions) {
    let mut pending: SmallVec<[Position; 4]> = smallvec![position];
    while let Some(position) = pending.pop() {
        if let Position::Carried(counter, _) = position
            && !sets[counter].includes(ids)
        {
            sets[counter].extend(ids.ids());
            pending.extend_from_slice(&plan.carried[counter].inputs);
        }
    }
}

/// The partitions that make what `carried counter` carries. Those of the carried counters nested in it are already `chosen`.
fn writers(m: &Module, plan: &Plan, counter: &CarriedCounter, chosen: &[Partitions]) -> Partitions {
    let of_step = |step: usize| Partitions::of(m, plan.steps[step].enter).unwrap_or_default();
    match (Control::of(m, counter.junction.op()), counter.inputs.last()) {
        (Some(Control::While(_)), _) => counter.owners.clone(),
        (Some(Control::For(_)), Some(&Position::Step(step))) => of_step(step),
        (Some(Control::For(_)), Some(&Position::Carried(inner, Port::Result))) => {
            chosen[inner].clone()
        }
        (Some(Control::For(_)), _) => Partitions::default(),
        _ => {
            let (mut all, available) = (
                Partitions::default(),
                Partitions::of(m, counter.junction.op()).unwrap_or_default(),
            );
            for &input in &counter.inputs {
                let ids = match input {
                    Position::Step(step) => of_step(step),
                    Position::Carried(other, Port::Result) => {
                        Partitions::of(m, plan.carried[other].junction.op()).unwrap_or_default()
                    }
                    _ => continue,
                };
                all.extend(ids.ids().filter(|&id| available.contains(id)));
            }
            all
        }
    }
}
