//! Finds inputs for which some of the model's nodes have given values, by local search.
//!
//! Each move takes a goal that is not met, and follows it down to one input: at each op it picks an operand, and the
//! value near its present one that would give the wanted result.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::model::{Model, Node, NodeId};
use crate::inputs::Inputs;
use crate::program::{BinaryOp, LoopId, mix};

/// How many moves are made for each goal before all are given up.
const MOVES_PER_GOAL: usize = 12;
const MOST_MOVES: usize = 96;

/// A value that a node should have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Goal {
    pub node: NodeId,
    pub value: i64,
    /// The trip in which it should have it. The trips of other loops are for the solver to choose.
    pub in_trip: Option<(LoopId, i64)>,
}

impl Goal {
    pub(super) fn truth(node: NodeId, holds: bool) -> Self {
        Self {
            node,
            value: -i64::from(holds),
            in_trip: None,
        }
    }
}

/// Seeded, so that a check gives the same answer every time.
#[derive(Default)]
pub(super) struct Random(u64);

impl Random {
    pub(super) fn below(&mut self, limit: usize) -> usize {
        self.0 += 1;
        (mix(self.0, 0) % limit.max(1) as u64) as usize
    }

    pub(super) fn pick<T: Copy>(&mut self, choices: &[T]) -> Option<T> {
        choices.get(self.below(choices.len())).copied()
    }
}

pub(super) struct Solver<'a> {
    pub model: &'a Model,
    inputs: &'a Inputs<'a>,
    cones: FxHashMap<NodeId, Rc<[NodeId]>>,
    /// For each node, its value at the last evaluation, and whether a move can change it.
    values: Vec<(i64, bool)>,
    /// The trip of each loop in which the goals are met.
    pub trips: Vec<i64>,
    pub random: Random,
    pub work: u64,
}

impl<'a> Solver<'a> {
    pub(super) fn new(model: &'a Model, inputs: &'a Inputs) -> Self {
        Self {
            model,
            inputs,
            cones: FxHashMap::default(),
            values: vec![(0, false); model.nodes.len()],
            trips: vec![0; inputs.program.loops.len()],
            random: Random::default(),
            work: 0,
        }
    }

    /// Inputs near `start` that meet all goals, and the caller's assumptions.
    pub(super) fn solve(&mut self, start: &[i64], goals: &[Goal]) -> Option<Vec<i64>> {
        let relations = self
            .model
            .relations
            .iter()
            .map(|&relation| Goal::truth(relation, true));
        let goals: Vec<Goal> = goals.iter().copied().chain(relations).collect();
        let mut inputs = start.to_vec();
        self.trips.fill(0);
        self.work += (inputs.len() + self.trips.len()) as u64;
        // Going round keeps a goal that is hard to meet from taking all moves.
        let (mut met_in_a_row, mut moves) = (0, (MOVES_PER_GOAL * goals.len()).min(MOST_MOVES));
        for &goal in goals.iter().cycle() {
            if self.evaluate(goal, &inputs) == goal.value {
                met_in_a_row += 1;
            } else if self.values[goal.node.index()].1 && moves > 0 {
                (met_in_a_row, moves) = (0, moves - 1);
                self.push(goal, &mut inputs);
            } else {
                return None;
            }
            if met_in_a_row == goals.len() {
                break;
            }
        }
        Some(inputs)
    }

    fn evaluate(&mut self, goal: Goal, inputs: &[i64]) -> i64 {
        if self.cones.len() > MOST_MOVES {
            self.cones.clear();
        }
        let cone = self
            .cones
            .entry(goal.node)
            .or_insert_with(|| self.model.cone(goal.node).into())
            .clone();
        self.work += 2 + cone.len() as u64;
        for &id in cone.iter() {
            let of = |operand: NodeId| self.values[operand.index()];
            self.values[id.index()] = match self.model.node(id) {
                Node::Const(value) => (value, false),
                Node::Input(input) => (
                    inputs[input.index()],
                    !self.inputs.allowed[input.index()].is_pinned(),
                ),
                Node::Trip(looping) => match goal.in_trip {
                    Some((fixed, trip)) if fixed == looping => (trip, false),
                    _ => (self.trips[looping.index()], true),
                },
                Node::Binary { op, bits, operands } => {
                    let [a, b] = operands.map(of);
                    (op.apply(bits.into(), a.0, b.0).unwrap_or(0), a.1 || b.1)
                }
                Node::Select {
                    condition,
                    then,
                    otherwise,
                } => {
                    let (condition, taken) = (
                        of(condition),
                        of(if of(condition).0 != 0 {
                            then
                        } else {
                            otherwise
                        }),
                    );
                    (taken.0, condition.1 || taken.1)
                }
            };
        }
        self.values[goal.node.index()].0
    }

    /// Changes one input or trip, towards a goal that has just been evaluated.
    fn push(&mut self, goal: Goal, inputs: &mut [i64]) {
        let (mut id, mut wanted) = (goal.node, goal.value);
        loop {
            self.work += 20;
            (id, wanted) = match self.model.node(id) {
                Node::Const(_) => return,
                Node::Trip(looping) => return self.trips[looping.index()] = wanted.max(0),
                Node::Input(input) => {
                    let (allowed, value) = (
                        self.inputs.allowed[input.index()],
                        &mut inputs[input.index()],
                    );
                    let down = if wanted < *value {
                        allowed.divisibility - 1
                    } else {
                        0
                    };
                    return *value = allowed.nearest(wanted.saturating_sub(down));
                }
                Node::Binary { op, bits, operands } => {
                    self.pick_operand(op, bits, operands, wanted)
                }
                Node::Select {
                    condition,
                    then,
                    otherwise,
                } => {
                    let (holds, can_turn) = self.values[condition.index()];
                    let taken = if holds != 0 { then } else { otherwise };
                    if can_turn && (!self.values[taken.index()].1 || self.random.below(3) == 0) {
                        (condition, -i64::from(holds == 0))
                    } else {
                        (taken, wanted)
                    }
                }
            };
        }
    }

    /// An operand to change, and the value to give it.
    fn pick_operand(
        &mut self,
        op: BinaryOp,
        bits: u8,
        operands: [NodeId; 2],
        wanted: i64,
    ) -> (NodeId, i64) {
        let values = operands.map(|operand| self.values[operand.index()]);
        let first = self.random.below(2);
        let sides: Vec<usize> = [first, 1 - first]
            .into_iter()
            .filter(|&side| values[side].1)
            .collect();
        let mut best: Option<(NodeId, i64)> = None;
        for &side in &sides {
            let (own, other) = (values[side].0, values[1 - side].0);
            let works = |&value: &i64| {
                let (lhs, rhs) = if side == 0 {
                    (value, other)
                } else {
                    (other, value)
                };
                op.apply(bits.into(), lhs, rhs) == Some(wanted)
            };
            // Sizes that are not negative come first.
            let distance = |&value: &i64| (value < 0 && bits > 1, value.abs_diff(own));
            if let Some(value) = inverses(own, other, wanted)
                .into_iter()
                .filter(works)
                .min_by_key(distance)
                && best.is_none_or(|(_, first)| first < 0 && value >= 0)
            {
                best = Some((operands[side], value));
            }
        }
        best.unwrap_or_else(|| {
            // No one operand can do it: a factor is zero, say, or both sides of a conjunction are false.
            let side = sides.first().copied().unwrap_or(0);
            let other = values[1 - side].0;
            let step = match (op, values[side].0, other) {
                (BinaryOp::Mul, 0, 0) => 1,
                (BinaryOp::Mul, _, 1..) if self.random.below(2) == 0 || !values[1 - side].1 => {
                    BinaryOp::CeilDiv.apply(64, wanted, other).unwrap_or(1)
                }
                (BinaryOp::Mul, ..) => 1,
                _ => wanted,
            };
            (operands[side], step)
        })
    }
}

/// Values for one operand among which, for any op, there is one that gives `wanted` if any does, or nearly so.
fn inverses(own: i64, other: i64, wanted: i64) -> [i64; 20] {
    let product = wanted.wrapping_mul(other);
    let with_remainder = own
        .wrapping_sub(own.checked_rem(other).unwrap_or(0))
        .wrapping_add(wanted);
    let shift = other as u32;
    [
        other.wrapping_sub(1),
        other,
        other.wrapping_add(1),
        wanted,
        wanted.wrapping_add(1),
        wanted.wrapping_sub(other),
        other.wrapping_sub(wanted),
        wanted.wrapping_add(other),
        product,
        product.wrapping_sub(other).wrapping_add(1),
        wanted.checked_div(other).unwrap_or(0),
        other.checked_div(wanted).unwrap_or(1),
        other.checked_div(wanted).unwrap_or(other).wrapping_add(1),
        with_remainder,
        with_remainder.wrapping_add(other),
        wanted ^ other,
        own & !other | wanted,
        wanted.wrapping_shl(shift),
        wanted.wrapping_shr(shift),
        0,
    ]
}
