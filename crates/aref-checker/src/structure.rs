//! What the code of a program shows without a run: where registers are set, what guards each instruction, and why
//! each loop ends.

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use crate::inputs::Inputs;
use crate::program::{BinaryOp, Expr, Inst, Loop, LoopId, Program, Reg};

pub(crate) struct Structure<'p> {
    pub program: &'p Program,
    definitions: Vec<SmallVec<[Definition; 1]>>,
    constants: Vec<Option<i64>>,
    guards: Vec<Guard>,
    /// For each instruction, the innermost of `guards`.
    guarded_by: Vec<Option<usize>>,
    /// For each loop, the condition on which it makes a trip.
    conditions: Vec<Reg>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Definition {
    /// `None` for an invariant.
    pub place: Option<usize>,
    /// `None` for a load from shared or tensor memory.
    pub expr: Option<Expr>,
}

/// A condition that has to come out one way for some code to run.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Guard {
    pub condition: Reg,
    pub holds: bool,
    /// The loop whose trips it decides, unless it is a branch.
    pub of: Option<LoopId>,
    start: usize,
    end: usize,
    parent: Option<usize>,
}

/// A register that changes by the same amount in each trip of a loop.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Induction {
    pub initial: Reg,
    /// `Add` or `Sub`.
    pub op: BinaryOp,
    pub bits: u8,
    pub stride: Reg,
}

/// Why a loop ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    /// It is an `scf.for`.
    Counted,
    /// A counter moves towards a bound, and gets there unless it overflows.
    AtBound,
    /// It is up to values that are read in each trip, such as work that is stolen.
    OnData,
    Unknown,
}

impl<'p> Structure<'p> {
    pub(crate) fn new(program: &'p Program) -> Self {
        let mut structure = Self {
            program,
            definitions: vec![SmallVec::new(); program.registers],
            constants: vec![None; program.registers],
            guards: Vec::new(),
            guarded_by: Vec::with_capacity(program.code.len()),
            conditions: vec![Reg::new(0); program.loops.len()],
        };
        for &(reg, expr) in &program.invariants {
            structure.constants[reg.index()] = structure.fold(expr);
            structure.add_definition(reg, None, Some(expr));
        }
        let mut guard = None;
        for (place, inst) in program.code.iter().enumerate() {
            guard = structure.guard_at(place, guard);
            structure.guarded_by.push(guard);
            match *inst {
                Inst::Set(reg, expr) => structure.add_definition(reg, Some(place), Some(expr)),
                Inst::Load { result, .. } => structure.add_definition(result, Some(place), None),
                Inst::Trip { of, condition } => {
                    structure.conditions[of.index()] = condition;
                    guard = structure.add_guard(
                        condition,
                        Some(of),
                        place + 1,
                        program.loops[of.index()].exit,
                        guard,
                    );
                }
                Inst::Branch {
                    condition,
                    otherwise,
                    ..
                } => {
                    guard = structure.add_guard(condition, None, place + 1, otherwise, guard);
                }
                _ => {}
            }
        }
        structure
    }

    fn fold(&self, expr: Expr) -> Option<i64> {
        match expr {
            Expr::Const(value) => Some(value),
            Expr::Binary { op, bits, lhs, rhs } => {
                op.apply(bits.into(), self.constant(lhs)?, self.constant(rhs)?)
            }
            _ => None,
        }
    }

    fn add_definition(&mut self, reg: Reg, place: Option<usize>, expr: Option<Expr>) {
        self.definitions[reg.index()].push(Definition { place, expr });
    }

    fn add_guard(
        &mut self,
        condition: Reg,
        of: Option<LoopId>,
        start: usize,
        end: usize,
        parent: Option<usize>,
    ) -> Option<usize> {
        self.guards.push(Guard {
            condition,
            holds: true,
            of,
            start,
            end,
            parent,
        });
        Some(self.guards.len() - 1)
    }

    /// Leaves the guards that end at a place, and enters the `else` that starts there.
    fn guard_at(&mut self, place: usize, mut current: Option<usize>) -> Option<usize> {
        while let Some(ended) = current
            .map(|index| self.guards[index])
            .filter(|guard| guard.end <= place)
        {
            current = ended.parent;
            if let Inst::Jump(end) = self.program.code[place - 1]
                && ended.of.is_none()
                && ended.holds
                && ended.start < place
                && end > place
            {
                self.guards.push(Guard {
                    holds: false,
                    start: place,
                    end,
                    ..ended
                });
                return Some(self.guards.len() - 1);
            }
        }
        current
    }

    pub(crate) fn constant(&self, reg: Reg) -> Option<i64> {
        self.constants[reg.index()]
    }

    pub(crate) fn definitions(&self, reg: Reg) -> &[Definition] {
        &self.definitions[reg.index()]
    }

    /// The register's expression, if it is set in one place only.
    pub(crate) fn expression(&self, reg: Reg) -> Option<Expr> {
        match *self.definitions(reg) {
            [only] => only.expr,
            _ => None,
        }
    }

    pub(crate) fn is_invariant(&self, reg: Reg) -> bool {
        self.definitions(reg)
            .iter()
            .all(|definition| definition.place.is_none())
    }

    pub(crate) fn is_set_in(&self, reg: Reg, looping: &Loop) -> bool {
        self.definitions(reg)
            .iter()
            .any(|definition| definition.is_in(looping))
    }

    /// The guards of an instruction, innermost first.
    pub(crate) fn guards(&self, place: usize) -> impl Iterator<Item = &Guard> {
        let guard = |index: Option<usize>| index.map(|index| &self.guards[index]);
        std::iter::successors(guard(self.guarded_by[place]), move |inner| {
            guard(inner.parent)
        })
    }

    pub(crate) fn loops(&self) -> impl Iterator<Item = (LoopId, &'p Loop)> + use<'p> {
        (0..).map(LoopId::new).zip(&self.program.loops)
    }

    /// Whether some loop is made of branches, and so is not among the program's loops.
    pub(crate) fn has_loop_of_branches(&self) -> bool {
        let jumps_back =
            |(place, inst): &(usize, &Inst)| matches!(inst, Inst::Jump(target) if target <= place);
        self.program
            .code
            .iter()
            .enumerate()
            .filter(jumps_back)
            .count()
            > self.program.loops.len()
    }

    pub(crate) fn condition(&self, of: LoopId) -> Reg {
        self.conditions[of.index()]
    }

    /// The register that this one is only a copy of.
    fn original(&self, mut reg: Reg) -> Reg {
        while let Some(Expr::Copy(source)) = self.expression(reg)
            && source < reg
        {
            reg = source;
        }
        reg
    }

    pub(crate) fn induction(&self, reg: Reg, looping: &Loop) -> Option<Induction> {
        let &[before, inside] = self.definitions(reg) else {
            return None;
        };
        let next = match inside.expr? {
            Expr::Copy(next) => self.expression(self.original(next))?,
            next => next,
        };
        let (Expr::Copy(initial), Expr::Binary { op, bits, lhs, rhs }) = (before.expr?, next)
        else {
            return None;
        };
        let stride = match op {
            BinaryOp::Add | BinaryOp::Sub if self.original(lhs) == reg => rhs,
            BinaryOp::Add if self.original(rhs) == reg => lhs,
            _ => return None,
        };
        let is_steady = looping.carried.contains(&reg)
            && inside.is_in(looping)
            && !self.is_set_in(stride, looping);
        is_steady.then_some(Induction {
            initial,
            op,
            bits,
            stride,
        })
    }

    pub(crate) fn ending(&self, of: LoopId, inputs: &Inputs) -> Ending {
        let looping = &self.program.loops[of.index()];
        let reads_data = |&reg: &Reg| {
            let mut definitions = self.definitions(reg).iter();
            definitions.any(|one| {
                one.is_in(looping) && matches!(one.expr, None | Some(Expr::Choose { .. }))
            })
        };
        if looping.bounds.is_some() {
            Ending::Counted
        } else if self.nears_bound(self.condition(of), looping, inputs) {
            Ending::AtBound
        } else if self.deciders(of).iter().any(reads_data) {
            Ending::OnData
        } else {
            Ending::Unknown
        }
    }

    /// The registers of a loop that its condition depends on, and those outside that they use.
    pub(crate) fn deciders(&self, of: LoopId) -> Vec<Reg> {
        let looping = &self.program.loops[of.index()];
        let (mut found, mut seen) = (Vec::new(), FxHashSet::default());
        let mut unvisited = vec![self.condition(of)];
        while let Some(reg) = unvisited.pop() {
            if !seen.insert(reg) {
                continue;
            }
            found.push(reg);
            for definition in self
                .definitions(reg)
                .iter()
                .filter(|one| one.is_in(looping))
            {
                unvisited.extend(definition.expr.into_iter().flat_map(Expr::operands));
                let guards = definition
                    .place
                    .into_iter()
                    .flat_map(|place| self.guards(place));
                unvisited.extend(
                    guards
                        .take_while(|guard| guard.start > looping.head)
                        .map(|guard| guard.condition),
                );
            }
        }
        found
    }

    /// Whether a condition needs one value to stay below another, while each trip brings the two closer.
    fn nears_bound(&self, condition: Reg, looping: &Loop, inputs: &Inputs) -> bool {
        let mut conjuncts = vec![condition];
        let mut seen = FxHashSet::default();
        while let Some(mut conjunct) = conjuncts.pop() {
            // A flag that each trip computes for the next.
            if let &[
                _,
                Definition {
                    expr: Some(Expr::Copy(next)),
                    ..
                },
            ] = self.definitions(conjunct)
                && looping.carried.contains(&conjunct)
            {
                conjunct = next;
            }
            let Some(Expr::Binary { op, bits, lhs, rhs }) =
                self.expression(self.original(conjunct))
            else {
                continue;
            };
            let direction = |reg| self.direction(reg, looping, inputs);
            match op {
                BinaryOp::And if bits == 1 => {
                    conjuncts.extend([lhs, rhs].into_iter().filter(|&reg| seen.insert(reg)))
                }
                BinaryOp::Less | BinaryOp::LessOrEqual => {
                    if matches!(
                        (direction(lhs), direction(rhs)),
                        (Some(1), Some(0)) | (Some(0), Some(-1))
                    ) {
                        return true;
                    }
                }
                _ => {}
            }
        }
        false
    }

    /// The sign of a register's change in each trip. Counters that are narrow enough to wrap have none.
    fn direction(&self, mut reg: Reg, looping: &Loop, inputs: &Inputs) -> Option<i64> {
        if !self.is_set_in(reg, looping) {
            return Some(0);
        }
        if let Some(Expr::Binary {
            op: BinaryOp::Add | BinaryOp::Sub,
            bits: 32..,
            lhs,
            rhs,
        }) = self.expression(reg)
            && !self.is_set_in(rhs, looping)
        {
            reg = lhs;
        }
        let Induction {
            op,
            bits: 32..,
            stride,
            ..
        } = self.induction(self.original(reg), looping)?
        else {
            return None;
        };
        let sign = match (self.constant(stride), self.expression(stride)?) {
            (Some(stride), _) => stride.signum(),
            (_, Expr::Choose { input, .. }) if inputs.allowed[input.index()].least > 0 => 1,
            _ => return None,
        };
        Some(if op == BinaryOp::Sub { -sign } else { sign })
    }
}

impl Definition {
    pub(crate) fn is_in(&self, looping: &Loop) -> bool {
        self.place
            .is_some_and(|place| (looping.head..looping.exit).contains(&place))
    }
}
