//! Chooses the partitions that carry each lane: those that Triton would name, and any others that read it.

use aref_ir::{Module, Op, Result};

use super::{Lane, Plan, Position};
use crate::flow::{GateKind, Port};
use crate::graph::ArefGraph;
use crate::partition::{self, OUTPUTS, Partitions};

/// One set for each lane of `plan`.
pub(super) fn choose(m: &Module, graph: &ArefGraph, plan: &Plan) -> Result<Vec<Partitions>> {
    let partitions_of = |op: Op| graph[op].agent.partitions();
    let mut chosen = vec![Partitions::default(); plan.lanes.len()];
    for (index, lane) in plan.lanes.iter().enumerate().rev() {
        if Partitions::of(m, lane.gate.op).is_some() && partition::outputs(m, lane.gate.op).is_none() {
            let error = m.op_error(lane.gate.op, format_args!("does not name the partitions of each result"));
            return Err(error.with_hint(format_args!("give it a '{OUTPUTS}' with one array<i32: ...> for each")));
        }
        chosen[index] = writers(m, plan, lane, &chosen);
    }

    let mut readers = Readers { plan, of_lane: vec![Partitions::default(); plan.lanes.len()] };
    let reads = plan.given.iter().copied().chain(plan.steps.iter().map(|step| (step.enter, step.from)));
    for (access, position) in reads {
        partitions_of(access).into_iter().for_each(|ids| readers.add(position, ids));
    }
    // No lane may be left without a partition, even one that nothing reads.
    for (index, lane) in plan.lanes.iter().enumerate() {
        if chosen[index].is_empty() && readers.of_lane[index].is_empty() {
            let fallback = partitions_of(lane.reason).cloned().or_else(|| Partitions::of(m, lane.gate.op));
            readers.add(Position::Carried(index, Port::Result), &fallback.unwrap_or_default());
        }
    }
    chosen.iter_mut().zip(&readers.of_lane).for_each(|(chosen, readers)| chosen.extend(readers.ids()));
    Ok(chosen)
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
            let (mut all, available) = (Partitions::default(), Partitions::of(m, lane.gate.op).unwrap_or_default());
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

struct Readers<'p> {
    plan: &'p Plan,
    of_lane: Vec<Partitions>,
}

impl Readers<'_> {
    /// Notes that `ids` read `position`, and so every lane that leads to it.
    fn add(&mut self, position: Position, ids: &Partitions) {
        let mut pending: smallvec::SmallVec<[Position; 4]> = smallvec::smallvec![position];
        while let Some(position) = pending.pop() {
            if let Position::Carried(lane, _) = position
                && !self.of_lane[lane].includes(ids)
            {
                self.of_lane[lane].extend(ids.ids());
                pending.extend_from_slice(&self.plan.lanes[lane].inputs);
            }
        }
    }
}
