//! When the partitions at the two ends of an edge become one.

use aref_dialects::ttg::{MemDesc, is_token};
use aref_dialects::{tt, ttg, ttng};
use aref_ir::{Module, Op};

use super::assignment::Partition;
use super::graph::{Edge, Graph, Node, Subject};
use super::kinds::Kinds;

/// More elements than this cost too much shared memory to pass from one partition to another.
const LARGE_TILE: u64 = 128 * 128;

/// The asynchronous work, which arithmetic in the same partition would hold up.
const WORKERS: Kinds = Kinds::LOAD.union(Kinds::MMA);

/// An edge that takes data from one partition to another.
pub(super) struct Crossing<'a> {
    pub(super) m: &'a Module,
    pub(super) graph: &'a Graph,
    pub(super) edge: &'a Edge,
    pub(super) from: &'a Partition,
    pub(super) to: &'a Partition,
    /// Whether what the producer makes reaches a matrix product.
    pub(super) feeds_product: bool,
}

/// A reason to merge, as the graph shows it, and whether it holds.
type Heuristic = (&'static str, fn(&Crossing<'_>) -> bool);

/// The strongest first. What one says of an edge changes only with the kinds of the two partitions and with whether
/// they are costly, or else from yes to no. The merging relies on that.
pub(super) const HEURISTICS: &[Heuristic] = &[
    ("a request writes its answer in place", |c| {
        c.is_clc_answer()
    }),
    ("a load writes its buffer in place", |c| c.loads_in_place()),
    ("views stay together", |c| {
        c.producer().kinds == Kinds::VIEW && c.consumer().kinds == Kinds::VIEW
    }),
    ("a view that shrinks stays with its producer", |c| {
        c.to.is(Kinds::VIEW) && c.edge.size(c.m) > c.size_after_views()
    }),
    ("a view goes with its consumer", |c| c.from.is(Kinds::VIEW)),
    ("a carried value stays with its producer", |c| {
        matches!(c.consumer().subject, Subject::Carried(_))
            && c.producer().parent == c.consumer().parent
            && !c.is_token()
    }),
    ("a carried token goes with its consumer", |c| {
        matches!(c.producer().subject, Subject::Carried(_)) && c.is_token()
    }),
    ("a branch's token stays with its producer", |c| {
        matches!(c.consumer().subject, Subject::Chosen(_)) && c.is_token()
    }),
    ("costly special functions take what feeds them", |c| {
        is_costly_sfu(c.to) && !c.from.is(WORKERS | Kinds::SFU)
    }),
    ("a chain of arithmetic stays together", |c| {
        c.from.is_plain() && c.to.is_plain() && c.is_chain()
    }),
    ("a chain goes with its special function", |c| {
        c.from.is_plain() && c.to.is(Kinds::SFU) && c.is_chain()
    }),
    ("a load of tensor memory goes with its consumer", |c| {
        c.is_from(ttng::TmemLoad::of)
    }),
    ("tensor memory is read where it is stored", |c| {
        c.from.is(Kinds::TMEM) && c.to.is(Kinds::STORE)
    }),
    ("cheap work goes with its consumer", |c| {
        let is_cheap = c.from.is_plain() || (c.from.is(Kinds::SFU) && !c.from.is_costly());
        is_cheap && !c.to.is_plain() && !c.to.is(WORKERS) && !is_costly_sfu(c.to)
    }),
    ("arithmetic stays with its costly producer", |c| {
        c.leads_to_arithmetic() && c.from.is_costly()
    }),
    ("arithmetic stays with its producer", |c| {
        c.leads_to_arithmetic()
    }),
    ("connected stores stay together", |c| {
        c.from.is(Kinds::STORE) && c.to.is(Kinds::STORE)
    }),
    ("connected arithmetic stays together", |c| {
        c.from.kinds.is_empty() && c.to.kinds.is_empty()
    }),
    ("arithmetic joins a manual partition", |c| {
        (c.from.kinds.is_empty() && c.to.is(Kinds::MANUAL))
            || (c.to.kinds.is_empty() && c.from.is(Kinds::MANUAL))
    }),
    ("a large tile is not passed on", |c| {
        !c.from.is(WORKERS) && !c.to.is(WORKERS) && c.edge.size(c.m) > LARGE_TILE
    }),
    ("a load that feeds no product goes with its consumer", |c| {
        c.from.is(Kinds::LOAD) && !c.feeds_product
    }),
];

fn is_costly_sfu(partition: &Partition) -> bool {
    partition.is(Kinds::SFU) && partition.is_costly()
}

impl Crossing<'_> {
    /// The index of the strongest heuristic that merges the two partitions.
    pub(super) fn strongest_heuristic(&self) -> Option<usize> {
        if !self.may_merge() {
            return None;
        }
        HEURISTICS.iter().position(|(_, holds)| holds(self))
    }

    fn may_merge(&self) -> bool {
        let (from, to) = (self.from, self.to);
        let are = |one, other| (from.is(one) && to.is(other)) || (from.is(other) && to.is(one));
        // MMAs are issued by one warp, and reaching tensor memory takes four.
        let puts_tmem_with_mma = are(Kinds::MMA, Kinds::TMEM)
            || (to.is(Kinds::MMA) && self.is_from(ttng::TmemAlloc::of));
        let disturbs_clc = from.is(Kinds::CLC) != to.is(Kinds::CLC) && !self.is_clc_answer();
        !are(Kinds::MANUAL, Kinds::MANUAL) && !puts_tmem_with_mma && !disturbs_clc
    }

    fn producer(&self) -> &Node {
        &self.graph.nodes[self.edge.from]
    }

    fn consumer(&self) -> &Node {
        &self.graph.nodes[self.edge.to]
    }

    fn is_from<View>(&self, view: fn(&Module, Op) -> Option<View>) -> bool {
        self.producer()
            .op()
            .and_then(|op| view(self.m, op))
            .is_some()
    }

    fn is_token(&self) -> bool {
        is_token(self.m.ty(self.edge.value))
    }

    fn allocation(&self) -> Option<ttg::LocalAlloc> {
        ttg::LocalAlloc::of(self.m, self.consumer().op()?)
    }

    fn is_clc_answer(&self) -> bool {
        self.producer().kinds == Kinds::CLC && self.allocation().is_some()
    }

    /// Whether a load can write the shared memory that its result is put in, with no trip through registers.
    fn loads_in_place(&self) -> bool {
        let m = self.m;
        let (Some(load), Some(allocation)) = (self.producer().op(), self.allocation()) else {
            return false;
        };
        let Some(load) = tt::DescriptorLoadLike::of(m, load) else {
            return self.is_from(tt::Load::of);
        };
        let buffer = MemDesc::of(m.ty(allocation.result(m)));
        let descriptor = tt::TensorDesc::of(m.ty(load.desc(m)));
        match (descriptor.and_then(|descriptor| descriptor.layout), buffer) {
            (Some(loaded), Some(buffer)) => {
                ttg::are_shared_layouts_equivalent(buffer.shape, loaded, buffer.encoding)
            }
            _ => false,
        }
    }

    /// Whether it is the only data that the producer gives and that the consumer takes.
    fn is_chain(&self) -> bool {
        let producers = self.graph.producers(self.edge.to);
        let data = producers.filter(|&producer| self.graph.nodes[producer].makes_data);
        self.producer().outputs.len() == 1 && data.count() == 1
    }

    fn leads_to_arithmetic(&self) -> bool {
        self.to.is_plain() && !self.from.is_plain() && !self.from.is(WORKERS)
    }

    /// How many elements leave the views that start at the consumer. Each view has one use at most.
    fn size_after_views(&self) -> u64 {
        let mut edge = self.edge;
        while self.graph.nodes[edge.to].kinds == Kinds::VIEW {
            match self.graph.nodes[edge.to].outputs.first() {
                Some(&next) => edge = &self.graph.edges[next],
                None => return 0,
            }
        }
        edge.size(self.m)
    }
}
