//! Guesses, from the code alone, what a proof has to remember about each counter.
//!
//! They decide whether a proof succeeds and how long it takes, never whether it is right.

use num_integer::Integer;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;
use petgraph::unionfind::UnionFind;
use rustc_hash::FxHashMap;

use super::liveness::Liveness;
use super::moduli::{MOST_CASES, moduli};
use crate::program::{BinaryOp, Expr, Landmarks, Loop, LoopId, Reg, lcm};
use crate::structure::Structure;

/// A loop of up to this many trips, whatever the inputs, is run like straight code.
const MOST_UNROLLED: i64 = 128;
/// A counter is followed exactly up to a constant that it is compared with, if that is within this many steps.
const MOST_EXACT_STEPS: i64 = 64;
const SETTLING_STEPS: i64 = 3;

pub(super) struct Hints {
    /// For each register, whether it can differ between runs or within one.
    pub tracked: Vec<bool>,
    pub liveness: Liveness,
    /// For each instruction, the loop that starts there, unless it is unrolled.
    pub heads: Vec<Option<LoopId>>,
    /// For each instruction, how many of those loops it is in.
    pub depths: Vec<u32>,
    /// For each register, the modulus by whose remainders its values are split into cases.
    pub splits: Vec<i64>,
    /// For each register, a number that it shares with those that it is copied to or compared with.
    pub classes: Vec<usize>,
    /// For each loop, the registers that could grow without end from trip to trip.
    pub counters: Vec<Vec<Counter>>,
}

#[derive(Clone, Debug)]
pub(super) struct Counter {
    pub reg: Reg,
    /// The register from whose value it counts, if that is not zero.
    pub origin: Option<Reg>,
    /// The register up to whose value it counts.
    pub end: Option<Reg>,
    /// It moves by multiples of this.
    pub unit: i64,
    /// Its steps are counted modulo this.
    pub modulus: i64,
    /// Its steps are counted exactly up to this.
    pub threshold: i64,
    /// Its distance from another value of its class is kept up to this.
    pub reach: i64,
    /// Whether it is compared with small constants only, as a position in a ring is.
    pub stands_alone: bool,
    /// The constants that it is compared with beyond its threshold.
    pub far_bounds: Vec<i64>,
}

/// What the code does with the registers of a class.
#[derive(Default)]
struct Class {
    modulus: i64,
    /// Constants that are compared with those that vary.
    bounds: Vec<i64>,
    /// The largest constant that one is set to.
    start: i64,
    /// The largest constant that is added to one.
    offset: i64,
    meets_unknown: bool,
}

impl Hints {
    pub(super) fn new(structure: &Structure) -> Self {
        let program = structure.program;
        let mut tracked = program.input_dependence(|_| true);
        for (reg, tracked) in (0..).map(Reg::new).zip(&mut tracked) {
            *tracked |= !structure.is_invariant(reg);
        }
        let splits = moduli(structure, false).into_iter();
        let mut hints = Self {
            liveness: Liveness::new(structure, &tracked),
            tracked,
            heads: vec![None; program.code.len()],
            depths: vec![0; program.code.len()],
            splits: splits
                .map(|modulus| if modulus <= MOST_CASES { modulus } else { 1 })
                .collect(),
            classes: classes(structure),
            counters: vec![Vec::new(); program.loops.len()],
        };
        let (uses, units) = (hints.uses_of_classes(structure), units(structure));
        for (id, looping) in structure
            .loops()
            .filter(|(_, looping)| !is_unrolled(structure, looping))
        {
            hints.heads[looping.head] = Some(id);
            hints.depths[looping.head..looping.exit]
                .iter_mut()
                .for_each(|depth| *depth += 1);
            for &reg in hints.liveness.at(looping.head) {
                if let Some(unit) = units[reg.index()].filter(|_| structure.is_set_in(reg, looping))
                {
                    let class = &uses[&hints.classes[reg.index()]];
                    hints.counters[id.index()]
                        .push(Counter::new(structure, looping, reg, unit, class));
                }
            }
        }
        hints
    }

    fn uses_of_classes(&self, structure: &Structure) -> FxHashMap<usize, Class> {
        let mut uses = FxHashMap::<usize, Class>::default();
        let moduli = moduli(structure, true);
        let magnitude = |reg| structure.constant(reg).map_or(0, i64::saturating_abs);
        for (reg, expr) in structure
            .program
            .definitions()
            .filter(|(reg, _)| self.tracked[reg.index()])
        {
            let class = uses.entry(self.classes[reg.index()]).or_default();
            class.modulus = lcm(class.modulus, moduli[reg.index()]);
            match expr {
                _ if structure.is_invariant(reg) => {}
                Expr::Copy(_) | Expr::Select { .. } => {
                    class.start = expr.operands().map(magnitude).fold(class.start, i64::max);
                }
                Expr::Binary {
                    op: BinaryOp::Add | BinaryOp::Sub,
                    ..
                } => {
                    class.offset = expr.operands().map(magnitude).fold(class.offset, i64::max);
                }
                Expr::Binary { op, lhs, rhs, .. } if op.orders_operands() => {
                    for (own, other) in [(lhs, rhs), (rhs, lhs)] {
                        let class = uses.entry(self.classes[own.index()]).or_default();
                        match structure.constant(other) {
                            Some(bound) => class.bounds.push(bound),
                            None => class.meets_unknown = true,
                        }
                    }
                }
                _ => {}
            }
        }
        uses
    }
}

impl Counter {
    fn new(structure: &Structure, looping: &Loop, reg: Reg, unit: i64, class: &Class) -> Self {
        let steps =
            |constant: i64| constant.saturating_abs() / unit + i64::from(constant % unit != 0);
        let (near, far_bounds): (Vec<i64>, Vec<i64>) = class
            .bounds
            .iter()
            .partition(|&&bound| steps(bound) <= MOST_EXACT_STEPS);
        let bounds = looping.bounds.filter(|bounds| {
            reg == looping.carried[0] && structure.constant(bounds.step).is_some()
        });
        // A short loop that runs again and again is followed exactly. If its length could change each time, the
        // lengths of all those that a ring still holds would be told apart.
        let is_nested = structure
            .guards(looping.head)
            .any(|guard| guard.of.is_some());
        let settling = if is_nested && class.meets_unknown {
            SETTLING_STEPS
        } else {
            0
        };
        let start = if bounds.is_some() {
            0
        } else {
            steps(class.start).min(MOST_EXACT_STEPS)
        };
        Self {
            reg,
            origin: bounds.map(|bounds| bounds.lower),
            end: bounds.map(|bounds| bounds.upper),
            unit,
            modulus: class.modulus.max(1) / class.modulus.max(1).gcd(&unit),
            threshold: near
                .iter()
                .map(|&bound| steps(bound))
                .fold(start.max(settling), i64::max),
            reach: class
                .offset
                .clamp(unit, unit.saturating_mul(MOST_EXACT_STEPS)),
            stands_alone: !near.is_empty() && far_bounds.is_empty() && !class.meets_unknown,
            far_bounds,
        }
    }
}

fn is_unrolled(structure: &Structure, looping: &Loop) -> bool {
    let trips = looping.bounds.and_then(|bounds| {
        let length = structure
            .constant(bounds.upper)?
            .checked_sub(structure.constant(bounds.lower)?)?;
        length.checked_div(structure.constant(bounds.step)?)
    });
    trips.is_some_and(|trips| trips <= MOST_UNROLLED)
}

fn classes(structure: &Structure) -> Vec<usize> {
    let mut classes = UnionFind::new(structure.program.registers);
    for (reg, expr) in structure.program.definitions() {
        let has_constant = expr
            .operands()
            .any(|operand| structure.constant(operand).is_some());
        let members = match expr {
            Expr::Copy(source) => [reg, source, source],
            Expr::Select {
                then, otherwise, ..
            } => [reg, then, otherwise],
            Expr::Binary { op, lhs, rhs, .. } if op.is_comparison() => [lhs, rhs, rhs],
            Expr::Binary { op, lhs, rhs, .. } if op.orders_operands() => [reg, lhs, rhs],
            Expr::Binary {
                op: BinaryOp::Add | BinaryOp::Sub,
                lhs,
                rhs,
                ..
            } if has_constant => [reg, lhs, rhs],
            _ => continue,
        };
        let mut members = members
            .into_iter()
            .filter(|&member| structure.constant(member).is_none());
        if let Some(first) = members.next() {
            members.for_each(|member| _ = classes.union(first.index(), member.index()));
        }
    }
    classes.into_labeling()
}

/// For each register that is computed from its own earlier value by sums or products, a divisor of all its changes.
fn units(structure: &Structure) -> Vec<Option<i64>> {
    use BinaryOp::*;
    let program = structure.program;
    let mut flow = DiGraph::<(), ()>::new();
    let nodes: Vec<_> = (0..program.registers).map(|_| flow.add_node(())).collect();
    for (reg, expr) in program.definitions() {
        let sources = match expr {
            Expr::Copy(source) => [source, source],
            Expr::Select {
                then, otherwise, ..
            } => [then, otherwise],
            Expr::Binary {
                op: Add | Sub | Mul | ShiftLeft | Min | Max,
                lhs,
                rhs,
                ..
            } => [lhs, rhs],
            _ => continue,
        };
        for source in sources
            .into_iter()
            .filter(|&source| !structure.is_invariant(source))
        {
            flow.add_edge(nodes[source.index()], nodes[reg.index()], ());
        }
    }
    let mut units = vec![None; program.registers];
    for component in kosaraju_scc(&flow) {
        if !matches!(component[..], [only] if !flow.contains_edge(only, only)) {
            let definitions = component
                .iter()
                .flat_map(|node| structure.definitions(Reg::new(node.index())));
            let changes = definitions.filter_map(|definition| match definition.expr? {
                Expr::Binary {
                    op: Add | Sub,
                    lhs,
                    rhs,
                    ..
                } => {
                    let change = structure.constant(rhs).or(structure.constant(lhs));
                    Some(
                        change
                            .and_then(|change| i32::try_from(change).ok())
                            .map_or(1, i64::from),
                    )
                }
                Expr::Binary {
                    op: Mul | ShiftLeft,
                    ..
                } => Some(1),
                _ => None,
            });
            let unit = changes.fold(0, |unit, change| change.gcd(&unit));
            for node in component {
                units[node.index()] = (unit > 0).then_some(unit);
            }
        }
    }
    units
}
