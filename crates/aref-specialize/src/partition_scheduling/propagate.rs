//! Gives partitions to the nodes that are not data: each goes wherever its results are needed.

use aref_dialects::{tt, ttng};
use aref_ir::{Module, Op};
use rustc_hash::{FxHashMap, FxHashSet};

use super::assignment::{Assignment, PartitionIndex, PartitionList};
use super::graph::{Graph, NodeId, Subject};
use super::kinds::Kinds;

pub(super) struct Propagation<'a> {
    m: &'a Module,
    graph: &'a Graph,
    assignment: &'a mut Assignment,
    /// The nodes with regions, each before those in it.
    with_regions: Vec<NodeId>,
    /// Each node that a partition has gone back through.
    passed: FxHashSet<(NodeId, PartitionIndex)>,
}

impl<'a> Propagation<'a> {
    pub(super) fn new(m: &'a Module, graph: &'a Graph, assignment: &'a mut Assignment) -> Self {
        let order = graph.order.iter().copied();
        Self {
            m,
            graph,
            assignment,
            with_regions: order
                .filter(|&node| graph.nodes[node].has_regions)
                .collect(),
            passed: FxHashSet::default(),
        }
    }

    /// Places every node that a use or a definition ties to a partition.
    pub(super) fn spread(&mut self) {
        let partitions = self.assignment.partitions.iter();
        let data = partitions
            .flat_map(|partition| &partition.nodes)
            .filter(|&&node| self.graph.nodes[node].is_data);
        let sources: Vec<NodeId> = self.with_regions.iter().chain(data).copied().collect();
        self.passed.clear();
        self.spread_outward();
        self.settle(sources);
        self.spread_forward();
        self.move_initial_stores();
    }

    /// Puts each loop and branch, and what decides its course, into the partitions of all that it holds.
    pub(super) fn enclose(&mut self) {
        if self.spread_outward() {
            self.settle(self.with_regions.clone());
        }
    }

    /// Spreads back from `sources`. A loop or a branch that thereby gains a partition becomes a source in its turn.
    fn settle(&mut self, mut sources: Vec<NodeId>) {
        let graph = self.graph;
        while !sources.is_empty() {
            let mut grown = self.spread_backward(&sources);
            grown.sort_unstable();
            sources.clear();
            for node in grown {
                let partitions = self.assignment.of[node].clone();
                for outer in graph.ancestors(node) {
                    if self.assignment.add_all(graph, outer, &partitions) {
                        sources.push(outer);
                    }
                }
            }
            sources.sort_unstable();
        }
    }

    /// Adds to each node the partitions of those in it, from the innermost out. Says whether any was new.
    fn spread_outward(&mut self) -> bool {
        let graph = self.graph;
        let mut has_grown = false;
        let mut gathered = FxHashSet::default();
        for &innermost in &self.with_regions {
            let mut children = graph.nodes[innermost].children.iter();
            if children.any(|&child| graph.nodes[child].has_regions) {
                continue;
            }
            let mut partitions = PartitionList::new();
            for node in std::iter::once(innermost).chain(graph.ancestors(innermost)) {
                if gathered.insert(node) {
                    self.assignment
                        .gather(graph.nodes[node].children.iter().copied(), &mut partitions);
                }
                has_grown |= self.assignment.add_all(graph, node, &partitions);
            }
        }
        has_grown
    }

    /// Adds the partitions of each source to what it is computed from, as far back as data. Returns the nodes that gained one.
    fn spread_backward(&mut self, sources: &[NodeId]) -> Vec<NodeId> {
        let graph = self.graph;
        let mut grown = Vec::new();
        let mut pending = Vec::new();
        for &source in sources {
            for partition in self.assignment.of[source].clone() {
                pending.extend(graph.producers(source));
                while let Some(node) = pending.pop() {
                    if !graph.nodes[node].is_data && self.passed.insert((node, partition)) {
                        if self.assignment.add(graph, node, partition) {
                            grown.push(node);
                        }
                        pending.extend(graph.producers(node));
                    }
                }
            }
        }
        grown
    }

    /// Puts each node that nothing needs into one partition of what it is computed from: the last.
    fn spread_forward(&mut self) {
        let graph = self.graph;
        let mut unplaced = graph.order.clone();
        loop {
            let before = unplaced.len();
            unplaced.retain(|&node| {
                if self.assignment.of[node].is_empty() {
                    for producer in graph.producers(node) {
                        for partition in self.assignment.of[producer].clone() {
                            self.assignment.set(graph, node, partition);
                        }
                    }
                }
                self.assignment.of[node].is_empty()
            });
            if unplaced.len() == before || unplaced.is_empty() {
                return;
            }
        }
    }

    /// The store that gives an accumulator its first value needs four warps, so it leaves the partition of the MMAs
    /// for another that uses the accumulator.
    fn move_initial_stores(&mut self) {
        let graph = self.graph;
        let mut moved = Vec::new();
        for &node in &graph.order {
            let Some(allocation) = self.initialized_allocation(node) else {
                continue;
            };
            let mut users = self.assignment.of[allocation].iter().copied();
            if let Some(partition) =
                users.find(|&user| !self.assignment.partitions[user].is(Kinds::MMA))
            {
                self.assignment.set(graph, node, partition);
                moved.push(node);
            }
        }
        self.passed.clear();
        self.spread_backward(&moved);
    }

    /// The allocation of tensor memory that `node` is the first to store to, if what it stores is not data.
    fn initialized_allocation(&self, node: NodeId) -> Option<NodeId> {
        let (m, graph) = (self.m, self.graph);
        let store = &graph.nodes[node];
        let token = ttng::TmemStore::of(m, store.op()?)?.dep(m)?;
        let mut inputs = store.inputs.iter().map(|&edge| graph.edges[edge]);
        let allocation = inputs.find(|edge| edge.value == token)?.from;
        ttng::TmemAlloc::of(m, graph.nodes[allocation].op()?)?;
        (!store.is_data).then_some(allocation)
    }

    /// Puts each node that is tied to nothing, such as an assumption, where the ops beside it are.
    pub(super) fn place_isolated(&mut self) {
        let graph = self.graph;
        let mut by_parent: FxHashMap<Option<NodeId>, PartitionList> = FxHashMap::default();
        for &node in &graph.order {
            if !self.assignment.of[node].is_empty() {
                continue;
            }
            let parent = graph.nodes[node].parent;
            let partitions = by_parent.entry(parent).or_insert_with(|| {
                let siblings = parent
                    .iter()
                    .flat_map(|&parent| &graph.nodes[parent].children);
                let ops = siblings
                    .copied()
                    .filter(|&sibling| graph.nodes[sibling].op().is_some());
                let mut partitions = PartitionList::new();
                self.assignment.gather(ops, &mut partitions);
                if partitions.is_empty() {
                    partitions.push(self.assignment.default_partition());
                }
                partitions
            });
            self.assignment.add_all(graph, node, partitions);
        }
    }

    /// Leaves each op that must not be repeated in one partition, which passes its results to the others.
    pub(super) fn confine_effects(&mut self, repeats_atomics: bool) {
        let graph = self.graph;
        for (id, node) in graph.nodes.iter().enumerate() {
            let partitions = &self.assignment.of[id];
            if let Subject::Op(op) = node.subject
                && partitions.len() > 1
                && must_run_once(self.m, op)
                && !(repeats_atomics && is_atomic(self.m, op))
            {
                // A partition that runs ahead of the rest, as that of the loads does, must not wait for them.
                let ids = |&index: &PartitionIndex| self.assignment.partitions[index].id;
                let chosen = match node.kinds {
                    Kinds::TMEM => partitions.iter().copied().min_by_key(ids),
                    _ => partitions.iter().copied().max_by_key(ids),
                };
                self.assignment.of[id] = chosen.into_iter().collect();
            }
        }
    }
}

pub(super) fn is_atomic(m: &Module, op: Op) -> bool {
    tt::AtomicRmw::of(m, op).is_some() || tt::AtomicCas::of(m, op).is_some()
}

/// Whether two partitions that both ran `op` would leave something else behind than one.
fn must_run_once(m: &Module, op: Op) -> bool {
    let is_foreign_code = tt::ElementwiseInlineAsm::of(m, op).is_some()
        || tt::ExternElementwise::of(m, op).is_some()
        || tt::Call::of(m, op).is_some();
    is_atomic(m, op)
        || tt::Print::of(m, op).is_some()
        || ttng::TmemStore::of(m, op).is_some()
        || (is_foreign_code && !m.is_removable(op))
}
