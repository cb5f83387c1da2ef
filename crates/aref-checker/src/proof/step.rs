//! One step of a proof: from a state, in one case, to the next state.

use std::collections::BTreeSet;

use super::hints::Hints;
use super::linear::Linear;
use super::lockstep::{Lockstep, Progress};
use super::snapshot::Snapshot;
use super::symbolic::{Precision, Symbolic};
use crate::budget::{Budget, work_per_event};
use crate::inputs::Inputs;
use crate::program::{BinaryOp, Datum, Domain, Expr, Halt, Interpreter, PartitionId, Views};
use crate::schedule::{Analysis, Key, Stop};

/// The most instructions from one state to the next.
const FUEL_PER_STEP: u64 = 1_000_000;

/// Where a step leads.
pub(super) enum Successor {
    State(Box<State>),
    /// The kernel has ended.
    End,
    /// No run that is allowed goes this way.
    RuledOut,
    /// Some run may have an error, or cannot be followed.
    Suspect,
}

pub(super) struct State {
    pub snapshot: Snapshot,
    pub analysis: Analysis,
    /// Whether it is at the first trip of a loop that follows, or is in, another.
    pub enters_loop: bool,
}

pub(super) struct Stepper<'a, 'p> {
    inputs: &'a Inputs<'p>,
    lockstep: Lockstep<'a, 'p>,
    /// The registers that are the same in all states. The others are unknown here.
    constants: Vec<Datum<Linear>>,
    /// Those of all steps so far.
    pub warnings: BTreeSet<Key>,
}

impl<'a, 'p> Stepper<'a, 'p> {
    pub(super) fn new(
        inputs: &'a Inputs<'p>,
        hints: &'a Hints,
        views: &'a mut Views<'p>,
        precision: Precision,
    ) -> Self {
        let program = inputs.program;
        let domain = || Symbolic::new(inputs, &hints.splits, precision);
        let mut interpreter = Interpreter::new(program, views, domain(), 0);
        // The invariants that depend on inputs are computed again in the first step, for each of their cases.
        interpreter.domain = domain();
        for (value, &is_tracked) in interpreter.registers.iter_mut().zip(&hints.tracked) {
            if is_tracked {
                *value = Datum::Unknown;
            }
        }
        let partitions = vec![Progress::default(); program.partitions.len()];
        Self {
            inputs,
            constants: interpreter.registers.clone(),
            lockstep: Lockstep {
                program,
                hints,
                interpreter,
                partitions,
                came_round: Vec::new(),
            },
            warnings: BTreeSet::new(),
        }
    }

    /// The state before the inputs are chosen.
    pub(super) fn start(&self) -> State {
        let mut analysis = Analysis::new(self.lockstep.program);
        analysis.forget_history();
        State {
            snapshot: Snapshot::of(&self.lockstep, &[], 0),
            analysis,
            enters_loop: true,
        }
    }

    /// Turns to the next case of a step. After the last it returns false, and is ready for another step.
    pub(super) fn next_case(&mut self) -> bool {
        self.lockstep.interpreter.domain.cases.advance()
    }

    pub(super) fn has_met_overflow(&self) -> bool {
        self.lockstep.interpreter.domain.has_met_overflow
    }

    /// Takes a step from a state, in the case at hand.
    pub(super) fn step(&mut self, from: &State, is_first: bool, budget: &mut Budget) -> Successor {
        from.snapshot.restore(&mut self.lockstep, &self.constants);
        self.lockstep.came_round.clear();
        self.lockstep.interpreter.fuel = FUEL_PER_STEP;
        let successor = if is_first && !self.choose_inputs() {
            Successor::RuledOut
        } else {
            self.advance(from.analysis.clone(), is_first, budget)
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

    fn advance(
        &mut self,
        mut analysis: Analysis,
        is_first: bool,
        budget: &mut Budget,
    ) -> Successor {
        let lockstep = &mut self.lockstep;
        let program = lockstep.program;
        let executed = |analysis: &Analysis| -> usize {
            (0..program.partitions.len())
                .map(|index| analysis.executed(PartitionId::new(index)))
                .sum()
        };
        let before = executed(&analysis);
        let outcome = lockstep.advance(&mut analysis);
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
        if is_first {
            // What was assumed of an input holds for its quotients too, after the input itself is dead.
            lockstep.interpreter.domain.facts.tighten_ranges();
        }
        let live = lockstep.live_registers();
        lockstep.widen(depth, &live);
        lockstep.release(depth);
        let snapshot = Snapshot::of(lockstep, &live, depth);
        analysis.forget_common_knowledge();
        let enters_loop = !is_first && !lockstep.came_round.contains(&depth);
        Successor::State(Box::new(State {
            snapshot,
            analysis,
            enters_loop,
        }))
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
