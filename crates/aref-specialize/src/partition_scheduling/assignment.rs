//! Which partitions each node is in.

use std::collections::VecDeque;

use aref_dialects::ttg::partition::Partitions;
use smallvec::SmallVec;

use super::graph::{Edge, Graph, NodeId};
use super::kinds::Kinds;

/// An index into [`Assignment::partitions`]. The number that a partition has in the IR is its `id`.
pub(super) type PartitionIndex = usize;
pub(super) type PartitionList = SmallVec<[PartitionIndex; 4]>;

#[derive(Debug, Default)]
pub(super) struct Partition {
    pub(super) kinds: Kinds,
    pub(super) cost: u64,
    /// The data nodes and the manually placed ones.
    pub(super) nodes: VecDeque<NodeId>,
    /// Partitions of one kind are numbered in this order.
    pub(super) rank: usize,
    pub(super) id: i32,
    /// The heuristics that merged it with partitions that no edge led to.
    pub(super) reasons: Vec<&'static str>,
}

impl Partition {
    /// More slow elements than this make a partition worth keeping apart from other slow ones.
    const COSTLY: u64 = 256;

    pub(super) fn is(&self, kinds: Kinds) -> bool {
        self.kinds.intersects(kinds)
    }

    /// Whether it holds only arithmetic, be it manually placed or not.
    pub(super) fn is_plain(&self) -> bool {
        self.kinds.difference(Kinds::MANUAL).is_empty()
    }

    /// Whether it only issues asynchronous work, and so holds no tensors.
    pub(super) fn only_issues(&self) -> bool {
        self.is(Kinds::MMA | Kinds::CLC) || self.kinds == Kinds::LOAD
    }

    pub(super) fn is_costly(&self) -> bool {
        Self::is_costly_at(self.cost)
    }

    pub(super) fn is_costly_at(cost: u64) -> bool {
        cost > Self::COSTLY
    }
}

pub(super) struct Assignment {
    pub(super) partitions: Vec<Partition>,
    /// By node, in the order in which it came to be in them.
    pub(super) of: Vec<PartitionList>,
    /// By edge, the heuristic that merged the partitions at its ends.
    pub(super) merged_by: Vec<Option<&'static str>>,
}

impl Assignment {
    /// The partition of `node`, if it has exactly one.
    pub(super) fn only(&self, node: NodeId) -> Option<PartitionIndex> {
        match self.of[node][..] {
            [partition] => Some(partition),
            _ => None,
        }
    }

    /// The partitions at the ends of `edge`, if it takes data from one to another.
    pub(super) fn crossing(&self, graph: &Graph, edge: &Edge) -> Option<[PartitionIndex; 2]> {
        let [from, to] = [self.only(edge.from)?, self.only(edge.to)?];
        (graph.nodes[edge.from].makes_data && from != to).then_some([from, to])
    }

    /// Puts `node` in `partition` too, and says whether it was not there before.
    pub(super) fn add(&mut self, graph: &Graph, node: NodeId, partition: PartitionIndex) -> bool {
        let is_new = !self.of[node].contains(&partition);
        if is_new {
            self.of[node].push(partition);
            let kinds = &mut self.partitions[partition].kinds;
            *kinds = kinds.merged(graph.nodes[node].kinds);
        }
        is_new
    }

    /// Says whether any was new.
    pub(super) fn add_all(
        &mut self,
        graph: &Graph,
        node: NodeId,
        added: &[PartitionIndex],
    ) -> bool {
        let before = self.of[node].len();
        for &partition in added {
            self.add(graph, node, partition);
        }
        self.of[node].len() > before
    }

    /// Takes `node` out of all other partitions.
    pub(super) fn set(&mut self, graph: &Graph, node: NodeId, partition: PartitionIndex) {
        self.of[node].clear();
        self.add(graph, node, partition);
    }

    /// Appends to `list` the partitions of `nodes` that it lacks.
    pub(super) fn gather(&self, nodes: impl IntoIterator<Item = NodeId>, list: &mut PartitionList) {
        for &partition in nodes.into_iter().flat_map(|node| &self.of[node]) {
            if !list.contains(&partition) {
                list.push(partition);
            }
        }
    }

    /// The numbers that `partitions` have in the IR.
    pub(super) fn ids(&self, partitions: &[PartitionIndex]) -> Partitions {
        let ids = partitions.iter().map(|&index| self.partitions[index].id);
        ids.collect()
    }

    /// Arithmetic comes first, then stores, MMAs, loads and cluster launch control.
    ///
    /// Partition 0 runs on the kernel's own warps. The last three kinds need few warps, and so never get it.
    pub(super) fn number(&mut self) {
        const FIRST_WORKER: usize = 2;
        let group = |partition: &Partition| match partition.kinds {
            kinds if kinds.contains(Kinds::CLC) => 4,
            kinds if kinds.contains(Kinds::STORE) => 1,
            kinds if kinds.contains(Kinds::MMA) => FIRST_WORKER,
            kinds if kinds.contains(Kinds::LOAD) => 3,
            _ => 0,
        };
        let mut sorted: Vec<&mut Partition> = self.partitions.iter_mut().collect();
        sorted.sort_by_key(|partition| group(partition));
        let skips_default = sorted
            .first()
            .is_some_and(|first| group(first) >= FIRST_WORKER);
        for (id, partition) in (i32::from(skips_default)..).zip(sorted) {
            partition.id = id;
        }
    }

    /// Partition 0, which is made if no data went there.
    pub(super) fn default_partition(&mut self) -> PartitionIndex {
        let found = self
            .partitions
            .iter()
            .position(|partition| partition.id == 0);
        found.unwrap_or_else(|| {
            self.partitions.push(Partition::default());
            self.partitions.len() - 1
        })
    }
}
