//! Which allocations may have the same bytes.
//!
//! An allocation is alive from its op to its last use, wherever control can pass between the two. An async op uses
//! its buffers only where it is issued. What a fork's partitions use is alive all through that fork.

use petgraph::graph::NodeIndex;
use petgraph::visit::{Dfs, NodeFiltered, Reversed, Walker};
use rustc_hash::FxHashSet;

use super::graph::{Graph, Touched};
use super::{Mark, Note, Touch};
use crate::extract::types::COLUMN_BITS;
use crate::program::{Allocation, AllocationId, Memory, Program};

pub(super) struct Sharing<'a> {
    allocations: &'a [Allocation],
    births: Vec<Option<&'a Note>>,
    /// For each allocation, those that are alive at its birth.
    alive_at: Vec<Vec<AllocationId>>,
    /// The same pairs, each in both orders.
    together: FxHashSet<(AllocationId, AllocationId)>,
}

pub(super) fn born_at(note: &Note) -> Option<AllocationId> {
    match note.mark {
        Mark::Birth(allocation) | Mark::Scratch { allocation, .. } => Some(allocation),
        _ => None,
    }
}

impl<'a> Sharing<'a> {
    /// All CTAs allocate alike, so the first stands for all. `fork_ends` has the place after each of its forks.
    pub(super) fn new(program: &'a Program, graph: &Graph<'a>, fork_ends: &[usize]) -> Self {
        let count = program.allocations.len();
        let notes = || graph.notes.iter().filter(|note| note.cta == 0);
        let mut births = vec![None; count];
        for note in notes() {
            born_at(note)
                .into_iter()
                .for_each(|allocation| births[allocation.index()] = Some(note));
        }
        let mut uses = vec![Vec::new(); count];
        for note in notes().filter(|note| born_at(note).is_none()) {
            for Touched { allocation, .. } in graph.touches(&note.mark) {
                let around_birth =
                    births[allocation.index()].map_or(&[][..], |birth| &birth.branches);
                let fork = note
                    .branches
                    .iter()
                    .find(|branch| !around_birth.contains(branch));
                uses[allocation.index()].push(NodeIndex::new(
                    fork.map_or(note.place, |branch| fork_ends[branch.fork]),
                ));
            }
        }
        let (mut alive_at, mut together) = (vec![Vec::new(); count], FxHashSet::default());
        for (index, uses) in uses
            .into_iter()
            .enumerate()
            .filter(|(_, uses)| !uses.is_empty())
        {
            let alive = AllocationId::new(index);
            // Control is followed backwards from the uses, but not past the birth.
            let born = |node: NodeIndex| graph.flow[node].and_then(born_at);
            let since_birth =
                NodeFiltered::from_fn(Reversed(&graph.flow), |node| born(node) != Some(alive));
            let mut search = Dfs::empty(&since_birth);
            search.stack = uses;
            for other in search.iter(&since_birth).filter_map(born) {
                alive_at[other.index()].push(alive);
                together.extend([(alive, other), (other, alive)]);
            }
        }
        Self {
            allocations: &program.allocations,
            births,
            alive_at,
            together,
        }
    }

    /// Whether they are allocated by different partitions of one fork.
    fn are_siblings(&self, a: AllocationId, b: AllocationId) -> bool {
        let (Some(a), Some(b)) = (self.births[a.index()], self.births[b.index()]) else {
            return false;
        };
        a.branches
            .iter()
            .zip(&b.branches)
            .any(|(a, b)| a.fork == b.fork && a.partition != b.partition)
    }

    pub(super) fn may_share(&self, a: AllocationId, b: AllocationId) -> bool {
        let (first, second) = (&self.allocations[a.index()], &self.allocations[b.index()]);
        let ends_before = |a: &Allocation, b: &Allocation| match (a.address, b.address) {
            (Some(start), Some(next)) => {
                !a.shape.irregular && start.saturating_add(least_bits(a)) <= next
            }
            _ => false,
        };
        a != b
            && is_same_memory(first, second)
            && !ends_before(first, second)
            && !ends_before(second, first)
            && !self.together.contains(&(a, b))
            && !self.are_siblings(a, b)
    }

    /// An allocation that is alive at the birth of `new`, and whose stated offset certainly overlaps it.
    pub(super) fn stated_overlap(&self, new: AllocationId) -> Option<AllocationId> {
        let allocation = &self.allocations[new.index()];
        allocation.address?;
        let earlier = (0..new.index()).map(AllocationId::new);
        let siblings = earlier.filter(|&other| self.are_siblings(new, other));
        let mut alive = self.alive_at[new.index()].iter().copied().chain(siblings);
        alive.find(|other| certainly_overlap(allocation, &self.allocations[other.index()]))
    }

    /// For each allocation, those that it may share bytes with and that something may still use after their death.
    pub(super) fn hazards(&self, graph: &Graph) -> Vec<Vec<AllocationId>> {
        let all = || (0..self.allocations.len()).map(AllocationId::new);
        let mut may_linger = vec![false; self.allocations.len()];
        let is_cluster = graph.notes.iter().any(|note| note.cta > 0);
        for note in graph.notes.iter().filter(|note| born_at(note).is_none()) {
            for Touched {
                allocation, touch, ..
            } in graph.touches(&note.mark)
            {
                // `cp.async` writes as the partition does, and in a cluster a peer's loads can linger too.
                may_linger[allocation.index()] |=
                    is_cluster || !matches!(touch, Touch::Read | Touch::Keep);
            }
        }
        let lingering: Vec<AllocationId> = all()
            .filter(|allocation| may_linger[allocation.index()])
            .collect();
        all()
            .map(|new| {
                lingering
                    .iter()
                    .copied()
                    .filter(|&dead| self.may_share(dead, new))
                    .collect()
            })
            .collect()
    }
}

fn is_same_memory(a: &Allocation, b: &Allocation) -> bool {
    let is_shared =
        |allocation: &Allocation| matches!(allocation.memory, Memory::Shared | Memory::Scratch);
    (is_shared(a) && is_shared(b)) || (a.memory == Memory::Tensor && b.memory == Memory::Tensor)
}

/// How much room an allocation takes at least, in one CTA.
fn least_bits(allocation: &Allocation) -> i64 {
    allocation.shape.bits() / allocation.shape.parts
}

fn certainly_overlap(a: &Allocation, b: &Allocation) -> bool {
    let (Some(mut first), Some(mut second)) = (a.address, b.address) else {
        return false;
    };
    if a.memory == Memory::Tensor {
        // Two tiles of 64 rows can take turns in the rows of the same columns.
        let rows = [first % COLUMN_BITS, second % COLUMN_BITS];
        if rows[0] != rows[1] && a.shape.irregular && b.shape.irregular {
            return false;
        }
        (first, second) = (first - rows[0], second - rows[1]);
    }
    is_same_memory(a, b) && first < second + least_bits(b) && second < first + least_bits(a)
}
