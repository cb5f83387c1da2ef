//! Groups the data nodes into partitions.
//!
//! Each starts in a partition of its own. Then, again and again, the strongest heuristic that holds for any edge
//! merges the partitions at the first such edge. Last, partitions of a kind are merged though no edge joins them.
//!
//! The edges wait in a priority queue, and are judged again only when a partition at either end gains a kind or becomes
//! costly. That happens a bounded number of times to each node, so the work is nearly linear.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use aref_dialects::ttg::partition::Partitions;
use aref_dialects::{tt, ttng};
use aref_ir::{Module, Op, Value};
use rustc_hash::FxHashMap;

use super::assignment::{Assignment, Partition, PartitionIndex, PartitionList};
use super::graph::{EdgeId, Graph, NodeId};
use super::heuristics::{Crossing, HEURISTICS};
use super::kinds::{self, Kinds};
use super::warps;

pub(super) fn group_data(m: &Module, graph: &Graph, kernel_warps: u64) -> Assignment {
    let mut merger = Merger {
        m,
        graph,
        assignment: initial_assignment(m, graph),
        queue: BinaryHeap::new(),
        turns: vec![0; graph.edges.len()],
        feeds_product: vec![false; graph.nodes.len()],
    };
    merger.merge_along_edges();

    let mut assignment = merger.assignment;
    merge_all(&mut assignment, Kinds::MMA, "all MMAs share a partition");
    merge_all(&mut assignment, Kinds::LOAD, "all loads share a partition");
    merge_arithmetic_into_store(&mut assignment);
    merge_users_of_tensor_memory(m, graph, &mut assignment);
    drop_empty(&mut assignment);

    assignment.number();
    if let Some(limit) = warps::limit(m, graph, &assignment, kernel_warps) {
        merge_down_to(&mut assignment, limit);
        drop_empty(&mut assignment);
    }
    assignment
}

/// The partitions that the input names, then one for each other data node.
fn initial_assignment(m: &Module, graph: &Graph) -> Assignment {
    let mut assignment = Assignment {
        partitions: Vec::new(),
        of: vec![PartitionList::new(); graph.nodes.len()],
        merged_by: vec![None; graph.edges.len()],
    };
    let mut manual = FxHashMap::default();
    for &node in &graph.order {
        let named = graph.nodes[node].op().and_then(|op| Partitions::of(m, op));
        for id in named.iter().flat_map(Partitions::ids) {
            let partition = *manual.entry(id).or_insert(assignment.partitions.len());
            place(m, graph, &mut assignment, node, partition);
            assignment.partitions[partition].kinds |= Kinds::MANUAL;
        }
    }
    for &node in &graph.order {
        if graph.nodes[node].is_data && assignment.of[node].is_empty() {
            let fresh = assignment.partitions.len();
            place(m, graph, &mut assignment, node, fresh);
        }
    }
    assignment
}

/// Puts `node` in the partition at `index`, which is made if it is the next.
fn place(
    m: &Module,
    graph: &Graph,
    assignment: &mut Assignment,
    node: NodeId,
    index: PartitionIndex,
) {
    if index == assignment.partitions.len() {
        assignment.partitions.push(Partition {
            kinds: graph.nodes[node].kinds,
            rank: index,
            ..Partition::default()
        });
    }
    assignment.add(graph, node, index);
    let partition = &mut assignment.partitions[index];
    let cost = graph.nodes[node].op().map_or(0, |op| kinds::cost(m, op));
    partition.cost = partition.cost.saturating_add(cost);
    partition.nodes.push_back(node);
}

struct Merger<'a> {
    m: &'a Module,
    graph: &'a Graph,
    assignment: Assignment,
    /// A heuristic that held for an edge, the edge's turn, and the edge.
    queue: BinaryHeap<Reverse<(usize, usize, EdgeId)>>,
    /// By edge: of two edges that one heuristic holds for, the one with the lower turn merges first.
    turns: Vec<usize>,
    /// By node: whether it reaches a `tt.dot`, or a node in a partition with MMAs.
    feeds_product: Vec<bool>,
}

impl Merger<'_> {
    fn merge_along_edges(&mut self) {
        let graph = self.graph;
        for (id, node) in graph.nodes.iter().enumerate() {
            let mut partitions = self.assignment.of[id].iter();
            let is_with_mma =
                partitions.any(|&index| self.assignment.partitions[index].is(Kinds::MMA));
            if is_with_mma
                || node
                    .op()
                    .is_some_and(|op| tt::Dot::of(self.m, op).is_some())
            {
                self.mark_as_feeding_product(id);
            }
        }
        let nodes = self
            .assignment
            .partitions
            .iter()
            .flat_map(|partition| &partition.nodes);
        for (turn, &edge) in nodes
            .flat_map(|&node| &graph.nodes[node].outputs)
            .enumerate()
        {
            self.turns[edge] = turn;
        }
        for edge in 0..graph.edges.len() {
            self.enqueue(edge);
        }
        while let Some(Reverse((queued, _, edge))) = self.queue.pop() {
            match self.judge(edge) {
                Some((heuristic, ends)) if heuristic == queued => {
                    self.assignment.merged_by[edge] = Some(HEURISTICS[heuristic].0);
                    self.merge(ends);
                }
                Some((heuristic, _)) => {
                    self.queue
                        .push(Reverse((heuristic, self.turns[edge], edge)))
                }
                None => {}
            }
        }
    }

    /// The strongest heuristic that holds for `edge`, and the partitions that it would merge.
    fn judge(&self, edge: EdgeId) -> Option<(usize, [PartitionIndex; 2])> {
        let edge = &self.graph.edges[edge];
        let [from, to] = self.assignment.crossing(self.graph, edge)?;
        let crossing = Crossing {
            m: self.m,
            graph: self.graph,
            edge,
            from: &self.assignment.partitions[from],
            to: &self.assignment.partitions[to],
            feeds_product: self.feeds_product[edge.from],
        };
        Some((crossing.strongest_heuristic()?, [from, to]))
    }

    fn enqueue(&mut self, edge: EdgeId) {
        if let Some((heuristic, _)) = self.judge(edge) {
            self.queue
                .push(Reverse((heuristic, self.turns[edge], edge)));
        }
    }

    fn merge(&mut self, ends: [PartitionIndex; 2]) {
        let [from, to] = ends.map(|end| &self.assignment.partitions[end]);
        let kinds = from.kinds.merged(to.kinds);
        let is_costly = Partition::is_costly_at(from.cost.saturating_add(to.cost));
        let mut changed: Vec<NodeId> = Vec::new();
        for partition in [from, to] {
            if partition.kinds != kinds || partition.is_costly() != is_costly {
                changed.extend(&partition.nodes);
            }
        }
        merge(&mut self.assignment, ends);
        for node in changed {
            if kinds.contains(Kinds::MMA) {
                self.mark_as_feeding_product(node);
            }
            let node = &self.graph.nodes[node];
            for &edge in node.inputs.iter().chain(&node.outputs) {
                self.enqueue(edge);
            }
        }
    }

    fn mark_as_feeding_product(&mut self, node: NodeId) {
        let mut pending = vec![node];
        while let Some(node) = pending.pop() {
            if !std::mem::replace(&mut self.feeds_product[node], true) {
                pending.extend(self.graph.producers(node));
            }
        }
    }
}

/// Merges two partitions, and returns the index of the result. It takes the rank of the second, and has that one's
/// nodes first, unless the first is manual or the second is of no kind.
fn merge(assignment: &mut Assignment, [first, second]: [PartitionIndex; 2]) -> PartitionIndex {
    let partitions = &mut assignment.partitions;
    let first_stays = partitions[first].is(Kinds::MANUAL) || partitions[second].kinds.is_empty();
    let [kept_at, added_at] = if first_stays {
        [first, second]
    } else {
        [second, first]
    };
    let [mut kept, mut added] =
        [kept_at, added_at].map(|index| std::mem::take(&mut partitions[index]));

    // The nodes of the smaller one move, so that none moves often.
    let merged_at;
    if kept.nodes.len() >= added.nodes.len() {
        merged_at = kept_at;
        relabel(&mut assignment.of, &added, added_at, kept_at);
        kept.nodes.append(&mut added.nodes);
    } else {
        merged_at = added_at;
        relabel(&mut assignment.of, &kept, kept_at, added_at);
        while let Some(node) = kept.nodes.pop_back() {
            added.nodes.push_front(node);
        }
        kept.nodes = added.nodes;
    }
    kept.kinds = kept.kinds.merged(added.kinds);
    kept.cost = kept.cost.saturating_add(added.cost);
    kept.reasons.extend(added.reasons);
    partitions[merged_at] = kept;
    merged_at
}

/// Says of the nodes of `moved` that they are at `new`, in place of `old`.
fn relabel(
    lists: &mut [PartitionList],
    moved: &Partition,
    old: PartitionIndex,
    new: PartitionIndex,
) {
    for &node in &moved.nodes {
        if let Some(index) = lists[node].iter_mut().find(|index| **index == old) {
            *index = new;
        }
    }
}

fn merge_because(
    assignment: &mut Assignment,
    pair: [PartitionIndex; 2],
    reason: &'static str,
) -> PartitionIndex {
    let merged = merge(assignment, pair);
    let reasons = &mut assignment.partitions[merged].reasons;
    reasons.push(reason);
    reasons.sort_unstable();
    reasons.dedup();
    merged
}

/// The partitions with nodes that `wanted` accepts, by rank.
fn ranked(assignment: &Assignment, wanted: impl Fn(&Partition) -> bool) -> Vec<PartitionIndex> {
    let partitions = &assignment.partitions;
    let mut found: Vec<PartitionIndex> = (0..partitions.len())
        .filter(|&index| !partitions[index].nodes.is_empty() && wanted(&partitions[index]))
        .collect();
    found.sort_unstable_by_key(|&index| partitions[index].rank);
    found
}

/// Merges the partitions that are of exactly these kinds.
fn merge_all(assignment: &mut Assignment, kinds: Kinds, reason: &'static str) {
    let alike = ranked(assignment, |partition| partition.kinds == kinds);
    alike
        .into_iter()
        .reduce(|merged, next| merge_because(assignment, [merged, next], reason));
}

fn merge_arithmetic_into_store(assignment: &mut Assignment) {
    let stores = ranked(assignment, |partition| partition.is(Kinds::STORE));
    let Some(mut store) = stores.first().copied() else {
        return;
    };
    for plain in ranked(assignment, |partition| partition.kinds.is_empty()) {
        store = merge_because(
            assignment,
            [plain, store],
            "lone arithmetic joins the first store",
        );
    }
}

/// Leaves each allocation of tensor memory with one partition that loads or stores it, besides that of the MMAs.
fn merge_users_of_tensor_memory(m: &Module, graph: &Graph, assignment: &mut Assignment) {
    let mut at = ranked(assignment, |partition| partition.is(Kinds::TMEM));
    // Partitions go by their places in `at`.
    let mut allocations: Vec<Vec<Value>> = Vec::new();
    let mut users: FxHashMap<Value, BTreeSet<usize>> = FxHashMap::default();
    for (place, &index) in at.iter().enumerate() {
        let nodes = assignment.partitions[index].nodes.iter();
        let accessed = nodes.filter_map(|&node| accessed_allocation(m, graph.nodes[node].op()?));
        let is_new = |&allocation: &Value| users.entry(allocation).or_default().insert(place);
        allocations.push(accessed.filter(is_new).collect());
    }
    for place in 0..at.len() {
        let own = std::mem::take(&mut allocations[place]);
        let later_users = own
            .iter()
            .filter_map(|allocation| users[allocation].range(place + 1..).next());
        let Some(&next) = later_users.min() else {
            continue;
        };
        let pair = [at[place], at[next]];
        if !pair
            .iter()
            .all(|&index| assignment.partitions[index].is(Kinds::MANUAL))
        {
            at[next] = merge_because(
                assignment,
                pair,
                "the users of one accumulator share a partition",
            );
        }
        let is_new = |&allocation: &Value| users.entry(allocation).or_default().insert(next);
        allocations[next].extend(own.into_iter().filter(is_new));
    }
}

/// The tensor memory that `op` loads or stores, if it comes straight from an op.
fn accessed_allocation(m: &Module, op: Op) -> Option<Value> {
    let memory = match ttng::TmemLoad::of(m, op) {
        Some(load) => load.src(m),
        None => ttng::TmemStore::of(m, op)?.dst(m),
    };
    m.defining_op(memory).map(|_| memory)
}

/// Deals the partitions that work on tensors out to `limit` of them.
fn merge_down_to(assignment: &mut Assignment, limit: usize) {
    let mut at = ranked(assignment, |partition| {
        !partition.is(Kinds::MANUAL) && !partition.only_issues()
    });
    for place in limit..at.len() {
        let pair = [at[place], at[place % limit]];
        at[place % limit] = merge_because(
            assignment,
            pair,
            "more partitions would take too many warps",
        );
    }
}

/// Leaves only the partitions with nodes, by rank.
fn drop_empty(assignment: &mut Assignment) {
    let kept = ranked(assignment, |_| true);
    let mut new_index = vec![0; assignment.partitions.len()];
    for (new, &old) in kept.iter().enumerate() {
        new_index[old] = new;
    }
    for index in assignment.of.iter_mut().flatten() {
        *index = new_index[*index];
    }
    let mut take = |index: PartitionIndex| std::mem::take(&mut assignment.partitions[index]);
    assignment.partitions = kept.into_iter().map(&mut take).collect();
}
