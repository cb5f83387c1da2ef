//! The search for a set of states that holds the first, and holds the successors of each.

use std::collections::hash_map::Entry;
use std::collections::{BTreeSet, VecDeque};
use std::hash::{Hash, Hasher};

use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::{Dfs, Walker};
use rustc_hash::FxHashMap;

use super::hints::Hints;
use super::linear::Linear;
use super::lockstep::{Lockstep, Progress};
use super::snapshot::Snapshot;
use super::symbolic::{Overflow, Symbolic};
use crate::budget::{Budget, Mark, work_per_event};
use crate::inputs::Inputs;
use crate::program::{
    BinaryOp, Datum, Domain, Event, Expr, Halt, Inst, Interpreter, PartitionId, Program, Views,
};
use crate::schedule::{Analysis, Key, Stop};

/// The most instructions from one state to the next.
const FUEL_PER_STEP: u64 = 1_000_000;
/// What a state that has been seen takes, with its edges.
const BYTES_PER_SEEN: usize = 128;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Failure {
    /// Some state has an error, and some sum or product was taken to be anything.
    MaybeByOverflow,
    Other,
}

/// Where a step leads.
enum Successor {
    State(Box<State>),
    /// The kernel has ended.
    End,
    /// No run that is allowed goes this way.
    RuledOut,
    /// Some run may have an error, or cannot be followed.
    Suspect,
}

struct State {
    snapshot: Snapshot,
    analysis: Analysis,
}

pub(super) struct Exploration<'a, 'p> {
    inputs: &'a Inputs<'a>,
    lockstep: Lockstep<'a, 'p>,
    /// The registers that are the same in all states. The others are unknown here.
    constants: Vec<Datum<Linear>>,
    /// The most groups that any wait leaves pending.
    most_kept: u32,
    seen: FxHashMap<u128, NodeIndex>,
    /// An edge leads from each state to those that it succeeds.
    predecessors: DiGraph<(), ()>,
    warnings: BTreeSet<Key>,
    digest: Digest,
}

impl<'a, 'p> Exploration<'a, 'p> {
    pub(super) fn new(
        program: &'p Program,
        inputs: &'a Inputs,
        hints: &'a Hints,
        views: &'a mut Views<'p>,
        overflow: Overflow,
    ) -> Self {
        let mut interpreter =
            Interpreter::new(program, views, Symbolic::new(inputs, hints, overflow), 0);
        // The invariants that depend on inputs are computed again in the first step, for each of their cases.
        interpreter.domain = Symbolic::new(inputs, hints, overflow);
        for (value, _) in interpreter
            .registers
            .iter_mut()
            .zip(&hints.tracked)
            .filter(|(_, tracked)| **tracked)
        {
            *value = Datum::Unknown;
        }
        let kept = program.code.iter().map(|inst| match *inst {
            Inst::Act {
                action: Event::Retire { keep, .. },
                ..
            } => keep,
            _ => 0,
        });
        Self {
            inputs,
            constants: interpreter.registers.clone(),
            lockstep: Lockstep {
                program,
                hints,
                interpreter,
                partitions: vec![Progress::default(); program.partitions.len()],
            },
            most_kept: kept.max().unwrap_or(0),
            seen: FxHashMap::default(),
            predecessors: DiGraph::new(),
            warnings: BTreeSet::new(),
            digest: Digest::default(),
        }
    }

    /// The warnings, if no state has an error and the kernel can end from each.
    pub(super) fn run(mut self, budget: &mut Budget, mark: Mark) -> Result<BTreeSet<Key>, Failure> {
        let (start, end) = (
            self.predecessors.add_node(()),
            self.predecessors.add_node(()),
        );
        let mut analysis = Analysis::new(self.lockstep.program);
        analysis.forget_history();
        let first = State {
            snapshot: Snapshot::of(&self.lockstep, &[], 0),
            analysis,
        };
        let mut unexplored = VecDeque::from([(start, Box::new(first))]);
        let mut has_ended = false;
        while let Some((node, state)) = unexplored.pop_front() {
            loop {
                let successor = match self.step(&state, node == start, budget) {
                    Successor::State(next) => self.intern(next, &mut unexplored, budget),
                    Successor::RuledOut => end,
                    Successor::End => {
                        has_ended = true;
                        end
                    }
                    Successor::Suspect if self.lockstep.interpreter.domain.has_met_overflow => {
                        return Err(Failure::MaybeByOverflow);
                    }
                    Successor::Suspect => return Err(Failure::Other),
                };
                self.predecessors.add_edge(successor, node, ());
                let bytes = self.seen.len() * BYTES_PER_SEEN
                    + unexplored.len() * self.digest.bytes_of_state();
                if budget.has_passed(mark) || bytes > budget.most_bytes {
                    return Err(Failure::Other);
                } else if !self.lockstep.interpreter.domain.cases.advance() {
                    break;
                }
            }
        }
        let can_end = Dfs::new(&self.predecessors, end)
            .iter(&self.predecessors)
            .count();
        if has_ended && can_end == self.predecessors.node_count() {
            Ok(self.warnings)
        } else {
            Err(Failure::Other)
        }
    }

    /// The node of a state, which is queued if it is new.
    fn intern(
        &mut self,
        state: Box<State>,
        unexplored: &mut VecDeque<(NodeIndex, Box<State>)>,
        budget: &mut Budget,
    ) -> NodeIndex {
        let digest = self
            .digest
            .of(&(&state.snapshot, state.analysis.fingerprint(self.most_kept)));
        budget.spend(self.digest.work());
        match self.seen.entry(digest) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(new) => {
                let node = *new.insert(self.predecessors.add_node(()));
                unexplored.push_back((node, state));
                node
            }
        }
    }

    /// Takes a step from a state, in the case at hand.
    fn step(&mut self, from: &State, is_first: bool, budget: &mut Budget) -> Successor {
        from.snapshot.restore(&mut self.lockstep, &self.constants);
        self.lockstep.interpreter.fuel = FUEL_PER_STEP;
        let successor = if is_first && !self.choose_inputs() {
            Successor::RuledOut
        } else {
            self.advance(from.analysis.clone(), budget)
        };
        let interpreter = &mut self.lockstep.interpreter;
        let instructions = FUEL_PER_STEP - interpreter.fuel + self.constants.len() as u64 / 4;
        budget.spend(2 * instructions + std::mem::take(&mut interpreter.domain.work));
        if interpreter.domain.facts.is_contradictory {
            Successor::RuledOut
        } else {
            successor
        }
    }

    fn advance(&mut self, mut analysis: Analysis, budget: &mut Budget) -> Successor {
        let lockstep = &mut self.lockstep;
        let program = lockstep.program;
        let executed = |analysis: &Analysis| -> usize {
            (0..program.partitions.len())
                .map(|index| analysis.executed(PartitionId::new(index)))
                .sum()
        };
        let before = executed(&analysis);
        let outcome = analysis
            .advance(lockstep)
            .and_then(|()| lockstep.run_ahead().map_err(Stop::Halt));
        budget.spend((executed(&analysis) - before) as u64 * work_per_event(program));
        let keys = analysis.suspicions().iter().map(|suspicion| suspicion.key);
        match outcome {
            Err(Stop::Halt(Halt::Excluded)) => return Successor::RuledOut,
            Ok(()) if !keys.clone().any(Key::is_error) => self.warnings.extend(keys),
            _ => return Successor::Suspect,
        }
        let Some(depth) = lockstep.deepest_pause() else {
            return if analysis.has_ended() {
                Successor::End
            } else {
                Successor::Suspect
            };
        };
        let live = lockstep.live_registers();
        lockstep.widen(depth, &live);
        lockstep.release(depth);
        let snapshot = Snapshot::of(lockstep, &live, depth);
        if snapshot.is_contradictory() {
            return Successor::RuledOut;
        }
        Successor::State(Box::new(State { snapshot, analysis }))
    }

    /// Computes the invariants that depend on inputs, and says whether the assumptions allow the case at hand.
    fn choose_inputs(&mut self) -> bool {
        let Lockstep {
            program,
            hints,
            interpreter,
            ..
        } = &mut self.lockstep;
        interpreter.domain.depth = 0;
        let mut values = vec![Datum::Unknown; program.inputs.len()];
        for &(reg, expr) in program
            .invariants
            .iter()
            .filter(|(reg, _)| hints.tracked[reg.index()])
        {
            interpreter.define(reg, expr);
            if let Expr::Choose { input, identity } = expr
                && let Datum::Data(_) = interpreter.registers[identity.index()]
                && let Datum::Int(value) = interpreter.registers[reg.index()]
            {
                // Assumptions write a bit that is set as 1.
                let sign = if program.inputs[input.index()].bits == 1 {
                    -1
                } else {
                    1
                };
                values[input.index()] =
                    interpreter
                        .domain
                        .binary(BinaryOp::Mul, 64, value, sign.into());
            }
        }
        let domain = &mut interpreter.domain;
        let is_allowed = self.inputs.relations.iter().all(|relation| {
            let truth = relation.evaluate(
                |name| {
                    self.inputs
                        .named(name)
                        .map_or(Datum::Unknown, |input| values[input.index()])
                },
                |number| Datum::Int(number.into()),
                |op, a, b| match (a, b) {
                    (Datum::Int(a), Datum::Int(b)) => domain.binary(op, 64, a, b),
                    _ => Datum::Unknown,
                },
            );
            truth != Datum::Int(0.into())
        });
        domain.applications.clear();
        is_allowed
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

    /// About the work of copying and comparing the last state.
    fn work(&self) -> u64 {
        self.0.len() as u64 / 8
    }

    /// About the memory that the last state takes.
    fn bytes_of_state(&self) -> usize {
        8 * self.0.len()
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
