//! The search for a set of states that holds the first, and covers the successors of each.

use std::collections::VecDeque;
use std::hash::{Hash, Hasher};

use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::{Dfs, Walker};
use rustc_hash::FxHashMap;

use super::facts::Facts;
use super::step::{State, Stepper, Successor};
use crate::budget::{Budget, Mark};
use crate::program::{Event, Inst, Program};

/// About what a state that has been explored still takes, with its facts and its edges.
const BYTES_PER_SEEN: usize = 1024;
/// A state grows with the groups that a wait may leave pending.
const MOST_KEPT: u32 = 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Outcome {
    /// No state has an error, and the kernel can end from each.
    Sound,
    Suspect,
    OutOfBudget,
}

struct Exploration {
    /// The most groups that any wait leaves pending.
    most_kept: u32,
    /// By the digest of all else that a state holds.
    seen: FxHashMap<u128, Vec<(Facts, NodeIndex)>>,
    /// An edge leads from each state to those that it succeeds.
    predecessors: DiGraph<(), ()>,
    unexplored: VecDeque<(NodeIndex, Box<State>)>,
    digest: Digest,
}

pub(super) fn explore(
    program: &Program,
    stepper: &mut Stepper,
    budget: &mut Budget,
    mark: Mark,
) -> Outcome {
    let mut exploration = Exploration::new(program);
    if exploration.most_kept > MOST_KEPT {
        return Outcome::OutOfBudget;
    }
    let [start, end] = [(); 2].map(|()| exploration.predecessors.add_node(()));
    exploration
        .unexplored
        .push_back((start, Box::new(stepper.start())));
    let mut has_ended = false;
    while let Some((node, state)) = exploration.unexplored.pop_front() {
        loop {
            let successor = match stepper.step(&state, node == start, budget) {
                Successor::State(next) => exploration.cover(next, budget),
                Successor::RuledOut => end,
                Successor::End => {
                    has_ended = true;
                    end
                }
                Successor::Suspect => return Outcome::Suspect,
            };
            exploration.predecessors.add_edge(successor, node, ());
            if budget.has_passed(mark) || exploration.bytes() > budget.most_bytes {
                return Outcome::OutOfBudget;
            } else if !stepper.next_case() {
                break;
            }
        }
    }
    let graph = &exploration.predecessors;
    let can_end = Dfs::new(graph, end).iter(graph).count();
    if has_ended && can_end == graph.node_count() {
        Outcome::Sound
    } else {
        Outcome::Suspect
    }
}

impl Exploration {
    fn new(program: &Program) -> Self {
        let kept = program.code.iter().map(|inst| match *inst {
            Inst::Act {
                action: Event::Retire { keep, .. },
                ..
            } => keep,
            _ => 0,
        });
        Self {
            most_kept: kept.max().unwrap_or(0),
            seen: FxHashMap::default(),
            predecessors: DiGraph::new(),
            unexplored: VecDeque::new(),
            digest: Digest::default(),
        }
    }

    /// The node of a state that holds all runs of this one. If there is none yet, this one is queued.
    fn cover(&mut self, state: Box<State>, budget: &mut Budget) -> NodeIndex {
        // Every cycle has a later trip, at which it is noticed, so comparing this one would seldom pay.
        if state.enters_loop {
            return self.queue(state);
        }
        let facts = &state.snapshot.facts;
        let digest = self.digest.of(&(
            &state.snapshot.values,
            state.analysis.fingerprint(self.most_kept),
        ));
        let alike = self.seen.entry(digest).or_default();
        budget.spend(self.digest.0.len() as u64 / 8 + alike.len() as u64 * facts.work_per_bound());
        if let Some(&(_, node)) = alike.iter().find(|(weaker, _)| facts.imply(weaker)) {
            return node;
        }
        alike.push((
            facts.clone(),
            NodeIndex::new(self.predecessors.node_count()),
        ));
        self.queue(state)
    }

    fn queue(&mut self, state: Box<State>) -> NodeIndex {
        let node = self.predecessors.add_node(());
        self.unexplored.push_back((node, state));
        node
    }

    /// About the memory that it takes. A state takes several times the bytes that are hashed of it.
    fn bytes(&self) -> usize {
        self.predecessors.node_count() * BYTES_PER_SEEN
            + self.unexplored.len() * 8 * self.digest.0.len()
    }
}

/// Hashes a state to 128 bits, by way of all its bytes.
#[derive(Default)]
struct Digest(Vec<u8>);

impl Digest {
    fn of(&mut self, state: &impl Hash) -> u128 {
        self.0.clear();
        state.hash(self);
        xxhash_rust::xxh3::xxh3_128(&self.0)
    }
}

impl Hasher for Digest {
    fn write(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    fn finish(&self) -> u64 {
        xxhash_rust::xxh3::xxh3_64(&self.0)
    }
}
