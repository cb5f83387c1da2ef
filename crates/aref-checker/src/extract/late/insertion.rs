//! Where Triton adds a proxy fence, and where it makes a partition's warps synchronise.
//!
//! Both go before an op that control can reach from a conflicting access, with none of their kind between.

use std::collections::{BTreeSet, hash_map::Entry};

use aref_dialects::Release;
use petgraph::Direction::Incoming;
use petgraph::graph::NodeIndex;
use petgraph::visit::EdgeRef;
use rustc_hash::{FxHashMap, FxHashSet};

use super::graph::{Edge, Graph, Touched};
use super::sharing::Sharing;
use super::{Mark, Note, Touch};
use crate::program::{Memory, Program};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Rule {
    /// `follows_workers` says whether what a worker does is seen after its join.
    ProxyFence {
        follows_workers: bool,
    },
    /// A fence for the whole cluster, before an op that reaches other CTAs.
    ClusterProxyFence,
    Sync(Release),
}

impl Rule {
    fn is_met_by(self, mark: &Mark) -> bool {
        match (self, mark) {
            (Self::ProxyFence { .. }, Mark::Fence { .. }) | (Self::Sync(_), Mark::Sync) => true,
            (Self::ClusterProxyFence, &Mark::Fence { is_for_cluster }) => is_for_cluster,
            _ => false,
        }
    }

    fn applies_to(self, mark: &Mark) -> bool {
        self != Self::ClusterProxyFence
            || matches!(
                mark,
                Mark::Touches {
                    reaches_peers: true,
                    ..
                }
            )
    }

    fn conflicts(self, before: Touch, after: Touch) -> bool {
        use Touch::*;
        match (self, before, after) {
            (_, Keep, _) | (_, _, Keep) => false,
            // One thread runs all of these, and a wait does not run ahead of the load that it waits for.
            (Self::Sync(_), Setup, Setup) | (Self::Sync(_), AsyncWrite, Wait) => false,
            (Self::Sync(_), Read | AsyncRead, Read | AsyncRead) => false,
            (Self::Sync(_), Wait, Wait) => true,
            // Up to 3.6, the warps may pass a load, its expect and its wait at different times.
            (Self::Sync(release), AsyncWrite | Wait, _)
            | (Self::Sync(release), Setup, AsyncWrite | Wait) => release >= Release::V3_7,
            (Self::Sync(_), _, _) => true,
            (_, Write, AsyncRead) | (_, Read | Write, AsyncWrite) => true,
            _ => false,
        }
    }
}

/// The accesses that can reach a place with no fence, or no synchronisation, after them. It is sorted.
type Unsettled = Vec<Touched>;

fn add(unsettled: &mut Unsettled, access: Touched) -> bool {
    let Err(position) = unsettled.binary_search(&access) else {
        return false;
    };
    unsettled.insert(position, access);
    true
}

struct Insertion<'a> {
    program: &'a Program,
    graph: &'a Graph<'a>,
    sharing: &'a Sharing<'a>,
    rule: Rule,
    /// Where Triton may add one, and where it surely does.
    possible: FxHashSet<usize>,
    certain: FxHashSet<usize>,
}

/// The places before which Triton may add a fence, or surely makes the warps synchronise.
pub(super) fn insert(
    program: &Program,
    graph: &Graph,
    sharing: &Sharing,
    rule: Rule,
) -> FxHashSet<usize> {
    let (possible, certain) = Default::default();
    let mut insertion = Insertion {
        program,
        graph,
        sharing,
        rule,
        possible,
        certain,
    };
    let mut at_starts = FxHashMap::from_iter([(0, Unsettled::new())]);
    let mut unvisited = BTreeSet::from([0]);
    while let Some(start) = unvisited.pop_first() {
        let mut unsettled = at_starts[&start].clone();
        let end = insertion.run_straight(NodeIndex::new(start), &mut unsettled);
        for edge in graph.flow.edges(end) {
            if *edge.weight() == Edge::Join
                && rule
                    == (Rule::ProxyFence {
                        follows_workers: false,
                    })
            {
                continue;
            }
            let has_grown = match at_starts.entry(edge.target().index()) {
                Entry::Vacant(entry) => {
                    entry.insert(unsettled.clone());
                    true
                }
                Entry::Occupied(mut known) => {
                    unsettled
                        .iter()
                        .filter(|&&access| add(known.get_mut(), access))
                        .count()
                        > 0
                }
            };
            if has_grown {
                unvisited.insert(edge.target().index());
            }
        }
    }
    match rule {
        Rule::Sync(_) => insertion.certain,
        _ => insertion.possible,
    }
}

impl Insertion<'_> {
    /// Goes on from `node` for as long as control neither splits nor merges, and returns the last node.
    fn run_straight(&mut self, mut node: NodeIndex, unsettled: &mut Unsettled) -> NodeIndex {
        let flow = &self.graph.flow;
        loop {
            if let Some(note) = flow[node] {
                self.pass(note, unsettled);
            }
            let mut successors = flow.neighbors(node);
            match (successors.next(), successors.next()) {
                (Some(next), None)
                    if next > node && flow.neighbors_directed(next, Incoming).count() == 1 =>
                {
                    node = next
                }
                _ => return node,
            }
        }
    }

    fn pass(&mut self, note: &Note, unsettled: &mut Unsettled) {
        let mut touches = self.graph.touches(&note.mark);
        touches
            .retain(|it| self.program.allocations[it.allocation.index()].memory != Memory::Tensor);
        for next in touches.iter().filter(|_| self.rule.applies_to(&note.mark)) {
            let conflicts = |earlier: &&Touched| self.rule.conflicts(earlier.touch, next.touch);
            for earlier in unsettled.iter().filter(conflicts) {
                let is_same = earlier.allocation == next.allocation;
                // From 3.7, two subslices that do not overlap need no synchronisation.
                let may_be_apart = matches!(self.rule, Rule::Sync(release) if release >= Release::V3_7)
                    && earlier
                        .subslice
                        .zip(next.subslice)
                        .is_some_and(|(a, b)| a != b);
                if is_same && !may_be_apart {
                    self.certain.insert(note.place);
                }
                // Whether two allocations do share bytes is up to the allocator.
                if is_same || self.sharing.may_share(earlier.allocation, next.allocation) {
                    self.possible.insert(note.place);
                }
            }
        }
        if self.rule.is_met_by(&note.mark) || self.certain.contains(&note.place) {
            unsettled.clear();
        }
        let is_ordinary = |touch| matches!(touch, Touch::Read | Touch::Write);
        for access in touches
            .into_iter()
            .filter(|it| matches!(self.rule, Rule::Sync(_)) || is_ordinary(it.touch))
        {
            add(unsettled, access);
        }
    }
}
