//! What the search aims at: trip counts, the values that steer the code, and both ways of each condition.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::model::{Model, Node, NodeId};
use super::solve::{Goal, Solver};
use crate::inputs::Inputs;
use crate::program::{BinaryOp, Expr, InputId, InputKind, Inst, Landmarks, LoopId};
use crate::structure::Structure;

/// A number that matters to the protocol, and that the inputs decide.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Quantity {
    /// How many trips a loop makes.
    Trips(LoopId),
    /// A quotient, or an invariant that the code reads.
    Value(NodeId),
    /// An input itself. For stolen work, how often there is some.
    Input(InputId),
}

/// A condition, and an instruction that uses it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Condition {
    node: NodeId,
    place: Option<usize>,
}

pub(super) struct Aims<'a> {
    structure: &'a Structure<'a>,
    inputs: &'a Inputs<'a>,
    pub solver: Solver<'a>,
    /// The loops come first, outer before inner.
    pub quantities: Vec<Quantity>,
    pub conditions: Vec<Condition>,
    /// The kernel's own asserts and assumptions.
    asserts: Vec<Goal>,
    /// Constants that the code compares with or divides by, and where narrow integers wrap, in ascending order.
    pub landmarks: Vec<i64>,
    /// The trips that take the deepest ring round twice, and one more.
    pub two_laps: i64,
}

impl<'a> Aims<'a> {
    pub(super) fn new(structure: &'a Structure, inputs: &'a Inputs, model: &'a Model) -> Self {
        let program = structure.program;
        let asserts = program.code.iter().filter_map(|inst| match *inst {
            Inst::Assume(condition) => Some(Goal::truth(model.of(condition)?, true)),
            _ => None,
        });
        let deepest = program
            .ring_depths()
            .last()
            .map_or(2, |&depth| depth.clamp(2, 64));
        Self {
            structure,
            inputs,
            solver: Solver::new(model, inputs),
            quantities: quantities(structure, inputs, model),
            conditions: conditions(structure, model),
            asserts: asserts.collect(),
            landmarks: landmarks(structure),
            two_laps: 2 * deepest + 1,
        }
    }

    /// The inputs nearest to zero.
    pub(super) fn origin(&mut self) -> Vec<i64> {
        let origin: Vec<i64> = self
            .inputs
            .allowed
            .iter()
            .map(|allowed| allowed.origin())
            .collect();
        self.solver.solve(&origin, &[]).unwrap_or(origin)
    }

    /// Small inputs with which as many loops as possible make at least so many trips.
    pub(super) fn with_trips(&mut self, trips: i64) -> Vec<i64> {
        let (mut values, mut met) = (self.origin(), Vec::new());
        for quantity in self.quantities.clone() {
            match quantity {
                Quantity::Trips(of) => {
                    let mut goals = self.at_least(of, trips);
                    goals.retain(|goal| !met.contains(goal));
                    goals.extend(&met);
                    if let Some(solved) = self.solver.solve(&values, &goals) {
                        (values, met) = (solved, goals);
                    }
                }
                Quantity::Input(input) if self.is_stolen(input) => {
                    values[input.index()] = trips - 1
                }
                _ => {}
            }
        }
        values
    }

    /// Inputs near `start` that give each quantity its amount.
    pub(super) fn with(&mut self, start: &[i64], amounts: &[(Quantity, i64)]) -> Option<Vec<i64>> {
        let (mut values, mut goals) = (start.to_vec(), Vec::new());
        for &(quantity, amount) in amounts {
            match quantity {
                Quantity::Trips(of) if amount >= 0 => {
                    goals.extend(self.at_least(of, amount));
                    goals.extend(self.trip(of, amount, false));
                }
                Quantity::Trips(_) => return None,
                Quantity::Value(node) => goals.push(Goal {
                    node,
                    value: amount,
                    in_trip: None,
                }),
                Quantity::Input(input) if self.is_stolen(input) => {
                    values[input.index()] = amount.max(0)
                }
                Quantity::Input(input) => {
                    let allowed = self.inputs.allowed[input.index()];
                    let distance = amount.saturating_mul(allowed.divisibility);
                    let distance = if allowed.greatest <= 0 {
                        distance.saturating_neg()
                    } else {
                        distance
                    };
                    values[input.index()] =
                        allowed.nearest(allowed.origin().saturating_add(distance));
                }
            }
        }
        self.solver.solve(&values, &goals)
    }

    /// Inputs near `start` with which a condition comes out one way, and its loop goes on for `further` trips.
    pub(super) fn turning(
        &mut self,
        start: &[i64],
        condition: Condition,
        holds: bool,
        further: i64,
    ) -> Option<Vec<i64>> {
        let mut goals = condition
            .place
            .map_or_else(Vec::new, |place| self.reaching(place));
        goals.push(Goal::truth(condition.node, holds));
        let values = self.solver.solve(start, &goals)?;
        let innermost = condition
            .place
            .and_then(|place| self.structure.guards(place).find_map(|guard| guard.of));
        match innermost {
            Some(of) if further > 0 => {
                goals.extend(self.trip(
                    of,
                    self.solver.trips[of.index()].saturating_add(further),
                    true,
                ));
                self.solver.solve(&values, &goals)
            }
            _ => Some(values),
        }
    }

    /// Other inputs near `start`, which pass the kernel's asserts.
    pub(super) fn passing_asserts(&mut self, start: &[i64]) -> Option<Vec<i64>> {
        self.solver
            .solve(start, &self.asserts)
            .filter(|values| values != start)
    }

    fn is_stolen(&self, input: InputId) -> bool {
        self.inputs.program.inputs[input.index()].kind == InputKind::Stolen
    }

    /// That a loop makes, or does not make, the trip with some number.
    fn trip(&self, of: LoopId, number: i64, is_made: bool) -> Option<Goal> {
        let condition = self.solver.model.of(self.structure.condition(of))?;
        Some(Goal {
            in_trip: Some((of, number)),
            ..Goal::truth(condition, is_made)
        })
    }

    fn at_least(&self, of: LoopId, trips: i64) -> Vec<Goal> {
        let mut goals = self.reaching(self.structure.program.loops[of.index()].head);
        goals.extend(self.trip(of, trips - 1, true).filter(|_| trips > 0));
        goals
    }

    fn reaching(&self, place: usize) -> Vec<Goal> {
        let model = self.solver.model;
        let guards = self.structure.guards(place);
        let goals =
            guards.filter_map(|guard| Some(Goal::truth(model.of(guard.condition)?, guard.holds)));
        // The model has only the first value of a flag that changes.
        goals
            .filter(|goal| !matches!(model.node(goal.node), Node::Const(_)))
            .collect()
    }
}

fn quantities(structure: &Structure, inputs: &Inputs, model: &Model) -> Vec<Quantity> {
    let program = structure.program;
    let mut seen = FxHashSet::default();
    let mut quantities = Vec::new();
    for (id, looping) in structure.loops() {
        // Loops that count alike under the same conditions are one quantity.
        let bounds = looping
            .bounds
            .map(|bounds| [bounds.lower, bounds.upper, bounds.step].map(|reg| model.of(reg)));
        let branches = structure
            .guards(looping.head)
            .filter(|guard| guard.of.is_none());
        let branches: Vec<_> = branches
            .map(|guard| (model.of(guard.condition), guard.holds))
            .collect();
        let is_constant = |node: Option<NodeId>| {
            node.is_none_or(|node| matches!(model.node(node), Node::Const(_)))
        };
        let is_fixed = bounds.is_some_and(|bounds| bounds.into_iter().all(is_constant));
        if !is_fixed && seen.insert((bounds.ok_or(looping.site), branches)) {
            quantities.push(Quantity::Trips(id));
        }
    }
    let steering = program.steering_registers(&program.input_dependence(|_| true));
    let steering: FxHashSet<NodeId> = steering
        .into_iter()
        .filter_map(|reg| model.of(reg))
        .collect();
    let invariants: FxHashSet<NodeId> = program
        .invariants
        .iter()
        .filter_map(|&(reg, _)| model.of(reg))
        .collect();
    let matters = |&id: &NodeId| match model.node(id) {
        Node::Binary { op, .. } if op.divisor(2).is_some() => invariants.contains(&id),
        Node::Binary { op, bits, .. } => !op.is_comparison() && bits > 1 && steering.contains(&id),
        _ => false,
    };
    quantities.extend(model.ids().filter(matters).map(Quantity::Value));
    let free = (0..)
        .map(InputId::new)
        .zip(&inputs.allowed)
        .filter(|(_, allowed)| !allowed.is_pinned());
    quantities.extend(free.map(|(input, _)| Quantity::Input(input)));
    quantities
}

/// Those of branches and predicates, and every comparison but a counted loop's own.
fn conditions(structure: &Structure, model: &Model) -> Vec<Condition> {
    let program = structure.program;
    let compares =
        |node: NodeId| matches!(model.node(node), Node::Binary { op, .. } if op.is_comparison());
    let counted = structure
        .loops()
        .filter(|(_, looping)| looping.bounds.is_some());
    let mut seen: FxHashSet<NodeId> = counted
        .filter_map(|(id, _)| model.of(structure.condition(id)))
        .collect();
    let in_code = program.code.iter().enumerate().filter_map(|(place, inst)| {
        let node = match *inst {
            Inst::Branch { condition, .. }
            | Inst::Act {
                predicate: Some(condition),
                ..
            } => model.of(condition)?,
            Inst::Set(reg, _) => model.of(reg).filter(|&node| compares(node))?,
            _ => return None,
        };
        Some(Condition {
            node,
            place: Some(place),
        })
    });
    let invariants = program
        .invariants
        .iter()
        .filter_map(|&(reg, _)| model.of(reg));
    let invariants = invariants
        .filter(|&node| compares(node))
        .map(|node| Condition { node, place: None });
    let can_turn = |condition: &Condition| {
        !matches!(model.node(condition.node), Node::Const(_)) && seen.insert(condition.node)
    };
    in_code.chain(invariants).filter(can_turn).collect()
}

fn landmarks(structure: &Structure) -> Vec<i64> {
    let mut landmarks = BTreeSet::new();
    for (_, expr) in structure.program.definitions() {
        let Expr::Binary { op, bits, lhs, rhs } = expr else {
            continue;
        };
        if (2..=16).contains(&bits) {
            landmarks.extend([1 << (bits - 1), 1 << bits]);
        }
        for constant in [lhs, rhs]
            .into_iter()
            .filter_map(|operand| structure.constant(operand))
        {
            let landmark = op.divisor(constant).unwrap_or(constant.saturating_abs());
            landmarks.insert(landmark);
            // A remainder or a bit comes round again.
            if !op.orders_operands() && !matches!(op, BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul)
            {
                landmarks.insert(landmark.saturating_mul(2));
            }
        }
    }
    landmarks
        .into_iter()
        .filter(|&landmark| landmark > 2)
        .collect()
}
