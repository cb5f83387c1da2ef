//! Puts data nodes into further partitions, where computing a value twice is better than passing it.

use aref_dialects::{scf, ttg, ttng};
use aref_ir::{Module, Op};
use rustc_hash::{FxHashMap, FxHashSet};

use super::assignment::{Assignment, PartitionIndex};
use super::graph::{Graph, NodeId, Subject};
use super::kinds::Kinds;

/// Where a value leaves a partition, goes through cheap ops in another and comes back, the first runs those ops too.
pub(super) fn shorten_round_trips(graph: &Graph, assignment: &mut Assignment) {
    for home in 0..assignment.partitions.len() {
        let mut dead_ends = FxHashSet::default();
        let nodes = assignment.partitions[home].nodes.iter();
        let outputs: Vec<_> = nodes.flat_map(|&node| &graph.nodes[node].outputs).collect();
        for &edge in outputs {
            let edge = &graph.edges[edge];
            if assignment.crossing(graph, edge).is_some() && is_cheap(graph, edge.to) {
                for node in way_home(graph, assignment, edge.to, home, &mut dead_ends) {
                    assignment.add(graph, node, home);
                }
            }
        }
    }
}

fn is_cheap(graph: &Graph, node: NodeId) -> bool {
    Kinds::SFU.contains(graph.nodes[node].kinds)
}

/// The cheap nodes in the partition of `start` that lead from it to a cheap node in `home`; none if there is no way.
///
/// A search that fails adds what it saw to `dead_ends`, which no later one enters.
fn way_home(
    graph: &Graph,
    assignment: &Assignment,
    start: NodeId,
    home: PartitionIndex,
    dead_ends: &mut FxHashSet<NodeId>,
) -> Vec<NodeId> {
    let away = assignment.only(start);
    let mut came_from: FxHashMap<NodeId, NodeId> = FxHashMap::default();
    let mut seen = FxHashSet::default();
    let mut pending = vec![start];
    while let Some(node) = pending.pop() {
        if dead_ends.contains(&node) || !seen.insert(node) {
            continue;
        }
        for next in graph.consumers(node) {
            if seen.contains(&next) || !is_cheap(graph, next) {
                continue;
            }
            if assignment.only(next) == away {
                came_from.entry(next).or_insert(node);
                pending.push(next);
            } else if assignment.only(next) == Some(home) {
                return std::iter::successors(Some(node), |node| came_from.get(node).copied())
                    .collect();
            }
        }
    }
    dead_ends.extend(seen);
    Vec::new()
}

/// Every partition of a specialised `scf.while` decides for itself whether to go on. So each runs the first region,
/// carries every value, and reads what cluster launch control answers.
pub(super) fn share_loop_control(
    m: &Module,
    graph: &Graph,
    assignment: &mut Assignment,
    while_loop: scf::While,
) {
    let everywhere = assignment.of[Graph::ROOT].clone();
    let mut pending = Vec::new();
    for (id, node) in graph.nodes.iter().enumerate().skip(1) {
        let outermost = graph
            .ancestors(id)
            .filter(|&outer| outer != Graph::ROOT)
            .last();
        let is_control = match graph.nodes[outermost.unwrap_or(id)].op() {
            Some(op) => m.block(op) == Some(while_loop.before(m)),
            None => true,
        };
        if is_control {
            assignment.add_all(graph, id, &everywhere);
        }
        if node
            .op()
            .is_some_and(|op| reads_clc_answer(m, op, while_loop))
        {
            pending.push(id);
        }
    }
    let mut seen = FxHashSet::default();
    while let Some(node) = pending.pop() {
        if !seen.insert(node) {
            continue;
        }
        for affected in std::iter::once(node).chain(graph.ancestors(node)) {
            assignment.add_all(graph, affected, &everywhere);
        }
        if !matches!(graph.nodes[node].subject, Subject::Carried(_)) {
            pending.extend(graph.consumers(node));
        }
    }
}

fn reads_clc_answer(m: &Module, op: Op, while_loop: scf::While) -> bool {
    let request = || {
        let buffer = ttng::ClcLoadResult::of(m, op)?.src(m);
        let answer = ttg::LocalAlloc::defining(m, buffer)?.src(m)?;
        ttng::ClcTryCancelSync::defining(m, answer)
    };
    request().is_some()
        && m.ancestors(op).find_map(|outer| scf::While::of(m, outer)) == Some(while_loop)
}
