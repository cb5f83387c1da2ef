//! Writes an assignment into the IR.

use aref_dialects::ttg::partition::{Partitions, set_outputs};
use aref_ir::{InsertPoint, Mapping, Module, Op, Use};
use rustc_hash::FxHashMap;

use super::assignment::{Assignment, PartitionList};
use super::graph::{Graph, NodeId, Subject};
use super::kinds::Kinds;
use crate::rules::COPY_TAKES_ALL_USES;
use crate::step::Job;

/// Annotates the loop and all in it. Each data op that is in several partitions gets a copy for each.
pub(super) fn annotate(
    m: &mut Module,
    graph: &Graph,
    assignment: &Assignment,
    job: &mut Job<'_, '_>,
) {
    let mut copies: FxHashMap<NodeId, Vec<NodeId>> = FxHashMap::default();
    for (id, node) in graph.nodes.iter().enumerate() {
        if let Some(original) = node.original {
            copies.entry(original).or_default().push(id);
        }
    }
    let mut shared = Vec::new();
    for (id, node) in graph.nodes.iter().enumerate() {
        match node.subject {
            Subject::Op(op) if node.original.is_none() => {
                let mut list = assignment.of[id].clone();
                assignment.gather(copies.remove(&id).unwrap_or_default(), &mut list);
                let partitions = assignment.ids(&list);
                assign_whole(m, op, &partitions);
                if node.is_data && list.len() > 1 {
                    shared.push((op, partitions));
                }
            }
            Subject::Control(op) => annotate_control(m, graph, assignment, id, op),
            _ => {}
        }
    }
    for id in assignment.ids(&assignment.of[Graph::ROOT]).ids() {
        copy_into(m, &mut shared, id, job);
    }
}

/// The stage of each partition, by its number: MMAs run one behind.
pub(super) fn stages(assignment: &Assignment) -> Vec<i64> {
    let count = assignment
        .partitions
        .iter()
        .map(|partition| partition.id + 1)
        .max();
    let mut stages = vec![0; count.unwrap_or(0) as usize];
    for partition in &assignment.partitions {
        stages[partition.id as usize] = partition.is(Kinds::MMA).into();
    }
    stages
}

fn annotate_control(m: &mut Module, graph: &Graph, assignment: &Assignment, id: NodeId, op: Op) {
    let node = &graph.nodes[id];
    let mut list = PartitionList::new();
    // One that tests data was merged like any consumer, but it need only run where its contents do.
    if node.is_data {
        assignment.gather(node.children.iter().copied(), &mut list);
    }
    if list.is_empty() {
        list.clone_from(&assignment.of[id]);
    }
    assignment.ids(&list).assign(m, op);
    let is_result = |&&child: &&NodeId| {
        matches!(
            graph.nodes[child].subject,
            Subject::Carried(_) | Subject::Chosen(_)
        )
    };
    let results = node.children.iter().filter(is_result);
    let outputs: Vec<Partitions> = results
        .map(|&child| assignment.ids(&assignment.of[child]))
        .collect();
    set_outputs(m, op, &outputs);
}

/// Assigns `op`, its results and all that is in its regions.
fn assign_whole(m: &mut Module, op: Op, partitions: &Partitions) {
    partitions.assign(m, op);
    if !m.regions(op).is_empty() {
        for inner in m.pre_order(op).skip(1).collect::<Vec<_>>() {
            partitions.assign(m, inner);
        }
        set_outputs(m, op, &vec![partitions.clone(); m.results(op).len()]);
    }
}

/// Copies those of the `shared` ops that run in partition `id`, for the users that run only there.
/// An original goes once it has no use left.
fn copy_into(m: &mut Module, shared: &mut Vec<(Op, Partitions)>, id: i32, job: &mut Job<'_, '_>) {
    let only = Partitions::only(id);
    let mut mapping = Mapping::default();
    let originals = shared
        .iter()
        .filter(|(_, partitions)| partitions.contains(id));
    let originals: Vec<Op> = originals.map(|&(op, _)| op).collect();
    for &original in &originals {
        let copy = m.clone_op(original, &mut mapping);
        m.insert(copy, InsertPoint::Before(original));
        assign_whole(m, copy, &only);
    }
    for &original in &originals {
        for result in m.results(original) {
            let copy = mapping.value(result);
            let is_local = |used: &Use| Partitions::of(m, used.op).as_ref() == Some(&only);
            let mut local: Vec<Use> = m.uses(result).filter(is_local).collect();
            if local.len() > 1 && !m.is_used(copy) && !job.follows(m, original, COPY_TAKES_ALL_USES)
            {
                local.truncate(1);
            }
            for used in local {
                m.set_operand(used.op, used.index, copy);
            }
        }
    }
    for &original in originals.iter().rev() {
        if !m.has_used_result(original) {
            m.erase(original);
        }
    }
    shared.retain(|&(op, _)| !m.is_erased(op));
}
