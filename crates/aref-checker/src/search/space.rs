//! The values that each input may take, and which of them are worth trying.

use std::collections::BTreeSet;

use smallvec::{SmallVec, smallvec};

use crate::Assumption;
use crate::program::{BinaryOp, Expr, InputKind, Program, Reg, signed_range};

/// The most scales that are followed from one input.
const MOST_SCALES: usize = 6;
/// A scale of one, in the fixed point that lets a multiplication be undone by a later division.
const ONE: i64 = 1 << 16;
/// How far an input is raised in search of a value that satisfies an assumption.
const REPAIR_STEPS: i64 = 1024;

/// The values that an input gives, in the order in which they are first read.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Series {
    pub listed: SmallVec<[i64; 4]>,
    /// After the list, each value is the last plus this.
    pub stride: i64,
}

impl Series {
    pub(super) fn constant(value: i64) -> Self {
        Self {
            listed: smallvec![value],
            stride: 0,
        }
    }

    pub(super) fn nth(&self, index: usize) -> i64 {
        let last = index.min(self.listed.len() - 1);
        self.listed[last].saturating_add(self.stride.saturating_mul((index - last) as i64))
    }
}

/// A series for each input.
pub(super) type Point = Vec<Series>;

#[derive(Debug)]
pub(super) struct Axis {
    pub least: i64,
    pub greatest: i64,
    pub divisibility: i64,
    /// Amounts by which the input has to grow for some loop to make one more trip. The first is the usual one.
    pub scales: Vec<i64>,
}

impl Axis {
    pub(super) fn is_pinned(&self) -> bool {
        self.least == self.greatest
    }

    /// The allowed value nearest to zero.
    pub(super) fn origin(&self) -> i64 {
        self.nearest(0)
    }

    /// The least allowed value from `value` up, or else the greatest.
    pub(super) fn nearest(&self, value: i64) -> i64 {
        let value = value.clamp(self.least, self.greatest);
        let rounded = value.saturating_add(
            (self.divisibility - value.rem_euclid(self.divisibility)) % self.divisibility,
        );
        if rounded <= self.greatest {
            rounded
        } else {
            (rounded - self.divisibility).max(self.least)
        }
    }

    /// The value that is `trips` steps of `scale` away from the origin.
    pub(super) fn at(&self, trips: i64, scale: i64) -> i64 {
        let distance = trips.saturating_mul(scale.max(self.divisibility));
        self.nearest(self.origin().saturating_add(if self.greatest <= 0 {
            -distance
        } else {
            distance
        }))
    }
}

pub(crate) struct Space<'a> {
    program: &'a Program,
    pub(super) axes: Vec<Axis>,
    /// Constants that the code compares with or divides by, in ascending order.
    pub landmarks: Vec<i64>,
    /// The trips that take the deepest ring round twice, and one more.
    pub two_laps: i64,
    /// The assumptions that are more than a range.
    relations: Vec<&'a Assumption>,
}

impl<'a> Space<'a> {
    /// `ranges` is the result of [`input_ranges`].
    pub(crate) fn new(
        program: &'a Program,
        ranges: &[(i64, i64)],
        assumptions: &'a [Assumption],
    ) -> Self {
        let constants = program.constants();
        let flow = Flow::new(program, &constants);
        let axes = program.inputs.iter().zip(ranges).enumerate().map(
            |(index, (input, &(least, greatest)))| {
                let divisibility = if least == greatest {
                    1
                } else {
                    input.divisibility.max(1)
                };
                Axis {
                    least,
                    greatest,
                    divisibility,
                    scales: flow.scales(index),
                }
            },
        );
        Self {
            program,
            axes: axes.collect(),
            landmarks: landmarks(program, &constants),
            two_laps: 2 * program
                .ring_depths()
                .last()
                .map_or(2, |&depth| depth.clamp(2, 64))
                + 1,
            relations: assumptions
                .iter()
                .filter(|a| a.as_range().is_none() && a.applies_to(program))
                .collect(),
        }
    }

    pub(super) fn is_one_point(&self) -> bool {
        self.axes.iter().all(Axis::is_pinned)
    }

    /// An input's `rank`th simplest series.
    pub(super) fn ranked(&self, input: usize, rank: i64) -> Series {
        let axis = &self.axes[input];
        let value = axis.at(rank, axis.scales[0]);
        match self.program.inputs[input].kind {
            _ if axis.is_pinned() => Series::constant(value),
            InputKind::Stolen => Series {
                listed: (0..=rank).map(|turn| i64::from(turn < rank)).collect(),
                stride: 0,
            },
            InputKind::Ticket => Series {
                listed: smallvec![value],
                stride: axis.scales[0],
            },
            _ => Series::constant(value),
        }
    }

    /// Moves a point into the allowed space, if a way is found.
    pub(super) fn repair(&self, point: &mut Point) -> bool {
        for (id, count) in self.grid_axes() {
            let least = self.axes[count].nearest(point[id].nth(0).saturating_add(1));
            point[count].listed[0] = point[count].listed[0].max(least);
        }
        for relation in &self.relations {
            for input in relation.names().filter_map(|name| self.position(name)) {
                let (axis, start) = (&self.axes[input], point[input].clone());
                for steps in 1..=if axis.is_pinned() { 0 } else { REPAIR_STEPS } {
                    if self.satisfies(point, relation) {
                        break;
                    }
                    let raised = start.nth(0).saturating_add(steps * axis.divisibility);
                    point[input] = if steps < REPAIR_STEPS {
                        Series::constant(axis.nearest(raised))
                    } else {
                        start.clone()
                    };
                }
            }
        }
        self.allows(point)
    }

    pub(super) fn allows(&self, point: &Point) -> bool {
        self.grid_axes()
            .all(|(id, count)| point[id].nth(0) < point[count].nth(0))
            && self
                .relations
                .iter()
                .all(|relation| self.satisfies(point, relation))
    }

    fn satisfies(&self, point: &Point, relation: &Assumption) -> bool {
        let longest = point
            .iter()
            .map(|series| series.listed.len())
            .max()
            .unwrap_or(1);
        (0..longest).all(|index| {
            relation.holds(|name| {
                self.position(name)
                    .map_or(0, |input| point[input].nth(index))
            })
        })
    }

    fn position(&self, name: &str) -> Option<usize> {
        self.program
            .inputs
            .iter()
            .position(|input| input.is_named(name))
    }

    /// The program id and the number of programs, for each axis of the grid on which both are read.
    fn grid_axes(&self) -> impl Iterator<Item = (usize, usize)> {
        let find = |kind| {
            self.program
                .inputs
                .iter()
                .position(|input| input.kind == kind)
        };
        (0..3).filter_map(move |axis| {
            find(InputKind::ProgramId { axis }).zip(find(InputKind::ProgramCount { axis }))
        })
    }
}

/// Each input's least and greatest value, by its type and the assumptions that compare it with a number.
pub(crate) fn input_ranges(program: &Program, assumptions: &[Assumption]) -> Vec<(i64, i64)> {
    let ranges = program.inputs.iter().map(|input| {
        let (min, max) = if input.bits == 1 {
            (0, 1)
        } else {
            signed_range(input.bits)
        };
        let of_kind = match input.kind {
            InputKind::ProgramId { .. } => (0, max - 1),
            InputKind::ProgramCount { .. } => (1, max),
            _ => (min, max),
        };
        let assumed = assumptions
            .iter()
            .filter_map(Assumption::as_range)
            .filter(|&(name, ..)| input.is_named(name));
        assumed.fold(of_kind, |range, (_, least, greatest)| {
            (range.0.max(least), range.1.min(greatest))
        })
    });
    ranges.collect()
}

fn landmarks(program: &Program, constants: &[Option<i64>]) -> Vec<i64> {
    let mut landmarks = BTreeSet::new();
    for (_, expr) in program.definitions() {
        let Expr::Binary { op, bits, lhs, rhs } = expr else {
            continue;
        };
        if (2..=16).contains(&bits) {
            landmarks.extend([1 << (bits - 1), 1 << bits]);
        }
        for constant in [lhs, rhs]
            .into_iter()
            .filter_map(|operand| constants[operand.index()])
        {
            let magnitude = constant.saturating_abs();
            landmarks.insert(op.divisor(constant).unwrap_or(magnitude));
            if !op.orders_operands() && !matches!(op, BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul)
            {
                landmarks.insert(op.divisor(constant).unwrap_or(magnitude).saturating_mul(2));
            }
        }
    }
    landmarks
        .into_iter()
        .filter(|&landmark| landmark > 2)
        .collect()
}

/// How values flow from register to register.
struct Flow<'a> {
    program: &'a Program,
    constants: &'a [Option<i64>],
    users: Vec<Vec<(Reg, Expr)>>,
    /// The constants that are added in loops with no counter of their own.
    strides: BTreeSet<i64>,
}

impl<'a> Flow<'a> {
    fn new(program: &'a Program, constants: &'a [Option<i64>]) -> Self {
        let mut users = vec![Vec::new(); program.registers];
        let mut strides = BTreeSet::new();
        let has_free_loop = program.has_uncounted_loop();
        for (reg, expr) in program.definitions() {
            expr.operands()
                .for_each(|operand| users[operand.index()].push((reg, expr)));
            if let (
                Expr::Binary {
                    op: BinaryOp::Add | BinaryOp::Sub,
                    rhs,
                    ..
                },
                true,
            ) = (expr, has_free_loop)
            {
                strides.extend(
                    constants[rhs.index()]
                        .map(i64::saturating_abs)
                        .filter(|&stride| stride > 1),
                );
            }
        }
        Self {
            program,
            constants,
            users,
            strides,
        }
    }

    /// Follows an input through divisions and multiplications to the bounds of loops.
    fn scales(&self, input: usize) -> Vec<i64> {
        let is_read = |(_, expr): &(Reg, Expr)| matches!(expr, Expr::Choose { input: i, .. } if i.index() == input);
        let mut unvisited: Vec<(Reg, i64)> = self
            .program
            .definitions()
            .filter(is_read)
            .map(|(reg, _)| (reg, ONE))
            .collect();
        let mut seen = vec![SmallVec::<[i64; 2]>::new(); self.program.registers];
        while let Some((reg, scale)) = unvisited.pop() {
            let seen = &mut seen[reg.index()];
            if seen.contains(&scale) || seen.len() == MOST_SCALES {
                continue;
            }
            seen.push(scale);
            let users = self.users[reg.index()].iter();
            unvisited.extend(
                users.filter_map(|&(user, expr)| {
                    Some((user, self.scale_through(expr, reg, scale)?))
                }),
            );
        }
        let mut of_loops = BTreeSet::new();
        for bounds in self
            .program
            .loops
            .iter()
            .filter_map(|looping| looping.bounds)
        {
            let step = self.constants[bounds.step.index()].unwrap_or(1).max(1);
            let reaching = seen[bounds.lower.index()]
                .iter()
                .chain(&seen[bounds.upper.index()]);
            of_loops.extend(reaching.map(|&scale| (scale.saturating_mul(step) / ONE).max(1)));
        }
        let elsewhere = seen
            .iter()
            .flatten()
            .map(|&scale| (scale / ONE).max(1))
            .chain(self.strides.iter().copied());
        let others: BTreeSet<i64> = elsewhere
            .chain([1])
            .filter(|scale| !of_loops.contains(scale))
            .collect();
        of_loops
            .into_iter()
            .chain(others)
            .take(MOST_SCALES)
            .collect()
    }

    /// The scale of an expression's result, given that of its operand `reg`. `None` if its size does not carry over.
    fn scale_through(&self, expr: Expr, reg: Reg, scale: i64) -> Option<i64> {
        match expr {
            Expr::Binary { op, .. } if op.is_comparison() => None,
            Expr::Binary { op, lhs, rhs, .. } => Some(
                match (
                    op,
                    self.constants[if lhs == reg { rhs } else { lhs }.index()],
                ) {
                    (BinaryOp::Mul, Some(factor)) => {
                        (scale / factor.saturating_abs().max(1)).max(1)
                    }
                    (_, Some(constant)) if lhs == reg => {
                        scale.saturating_mul(op.divisor(constant).unwrap_or(1))
                    }
                    _ => scale,
                },
            ),
            Expr::Copy(_) | Expr::Select { .. } => Some(scale),
            _ => None,
        }
    }
}
