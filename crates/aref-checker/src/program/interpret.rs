//! Runs a protocol program one partition at a time and hands out its events.
//!
//! The integers come from a [`Domain`]: plain numbers for one run, or formulas for a whole family of runs.

use super::memory::Contents;
use super::{
    Action, BarrierId, BinaryOp, Event, Expr, InputId, Inst, LoopId, Misuse, PartitionId, Placed,
    Program, Reg, SiteId, ViewId, Views, mix,
};

/// What a register holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Datum<Int> {
    /// An integer or pointer, or a tensor with that value everywhere.
    Int(Int),
    /// Anything else, by its identity.
    Data(Int),
    View(ViewId),
    /// The result of undefined behaviour, such as a division by zero.
    Undefined,
    /// A value of which nothing is known.
    Unknown,
}

pub(crate) trait Domain {
    type Int: Copy;

    fn constant(value: i64) -> Self::Int;
    /// The integer's value, if it has only one.
    fn known(int: Self::Int) -> Option<i64>;
    fn binary(
        &mut self,
        op: BinaryOp,
        bits: u8,
        lhs: Self::Int,
        rhs: Self::Int,
    ) -> Datum<Self::Int>;
    /// The identity of an unknown function of two identities.
    fn mix(&mut self, a: Self::Int, b: Self::Int) -> Self::Int;
    /// An identity that is unrelated to any other.
    fn fresh(&mut self) -> Self::Int;
    fn choose(&mut self, input: InputId, identity: Self::Int) -> Datum<Self::Int>;
    /// Lets the domain put a value into another form before a register gets it.
    fn defined(&mut self, _reg: Reg, value: Datum<Self::Int>) -> Datum<Self::Int> {
        value
    }
    fn note_trip(&mut self, _of: LoopId, _is_taken: bool) {}
    /// `place` is the event's instruction.
    fn note_event(&mut self, _partition: PartitionId, _place: usize, _site: SiteId) {}
}

/// Why a run stopped with no answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Halt {
    /// The inputs break an assert or an assumption that the run has reached.
    Excluded,
    /// This op needs the result of undefined arithmetic.
    Undefined(SiteId),
    /// This op needs a value that is not known.
    Unknown(SiteId),
    OutOfFuel,
}

pub(crate) struct Interpreter<'a, 'p, D: Domain> {
    program: &'p Program,
    pub views: &'a mut Views<'p>,
    pub domain: D,
    pub registers: Vec<Datum<D::Int>>,
    /// How many more instructions may run.
    pub fuel: u64,
    /// Each partition's next instruction.
    pub places: Vec<usize>,
    pub contents: Contents<D::Int>,
}

impl<'a, 'p, D: Domain> Interpreter<'a, 'p, D> {
    /// Stands at the kernel's start, with the invariants computed.
    pub(crate) fn new(
        program: &'p Program,
        views: &'a mut Views<'p>,
        domain: D,
        fuel: u64,
    ) -> Self {
        let mut interpreter = Self {
            program,
            views,
            domain,
            registers: vec![Datum::Unknown; program.registers],
            fuel,
            places: program
                .partitions
                .iter()
                .map(|partition| partition.entry)
                .collect(),
            contents: Contents::new(),
        };
        for &(reg, expr) in &program.invariants {
            interpreter.define(reg, expr);
        }
        interpreter
    }

    #[inline]
    pub(crate) fn define(&mut self, reg: Reg, expr: Expr) {
        let value = self.evaluate(expr);
        self.registers[reg.index()] = self.domain.defined(reg, value);
    }

    pub(crate) fn place(&self, partition: PartitionId) -> usize {
        self.places[partition.index()]
    }

    pub(crate) fn next_event(&mut self, partition: PartitionId) -> Result<Placed, Halt> {
        loop {
            if let Some(placed) = self.step(partition)? {
                return Ok(placed);
            }
        }
    }

    /// Runs one instruction.
    #[inline]
    pub(crate) fn step(&mut self, partition: PartitionId) -> Result<Option<Placed>, Halt> {
        self.fuel = self.fuel.checked_sub(1).ok_or(Halt::OutOfFuel)?;
        let place = self.places[partition.index()];
        let (mut next, mut placed) = (place + 1, None);
        match self.program.code[place] {
            Inst::Set(reg, expr) => self.define(reg, expr),
            Inst::Jump(target) => next = target,
            Inst::Branch {
                condition,
                otherwise,
                site,
            } => {
                if self.integer(condition, site)? == 0 {
                    next = otherwise;
                }
            }
            Inst::Trip { of, condition } => {
                let looping = &self.program.loops[of.index()];
                let is_taken = self.integer(condition, looping.site)? != 0;
                self.domain.note_trip(of, is_taken);
                if !is_taken {
                    next = looping.exit;
                }
            }
            Inst::Assume(condition) => {
                if self.known(condition) == Some(0) {
                    return Err(Halt::Excluded);
                }
            }
            Inst::Act {
                action,
                predicate,
                site,
            } => {
                if predicate.map_or(Ok(1), |predicate| self.integer(predicate, site))? != 0 {
                    self.domain.note_event(partition, place, site);
                    placed = Some(Placed {
                        event: self.resolve(action, site)?,
                        site,
                    });
                }
                if matches!(action, Event::Exit) {
                    next = self.program.partitions[partition.index()].entry;
                }
            }
            Inst::Store {
                view,
                value,
                predicate,
            } => {
                let is_skipped =
                    predicate.is_some_and(|predicate| self.known(predicate) == Some(0));
                if let (Datum::View(view), false) = (self.get(view), is_skipped) {
                    self.contents
                        .store(self.views, view, self.registers[value.index()]);
                }
            }
            Inst::Load { result, view } => {
                self.registers[result.index()] = match self.get(view) {
                    Datum::View(view) => self.load(view),
                    _ => Datum::Unknown,
                };
            }
        }
        self.places[partition.index()] = next;
        Ok(placed)
    }

    fn get(&self, reg: Reg) -> Datum<D::Int> {
        self.registers[reg.index()]
    }

    pub(crate) fn known(&self, reg: Reg) -> Option<i64> {
        if let Datum::Int(int) = self.get(reg) {
            D::known(int)
        } else {
            None
        }
    }

    fn halt_for(&self, reg: Reg, site: SiteId) -> Halt {
        if matches!(self.get(reg), Datum::Undefined) {
            Halt::Undefined(site)
        } else {
            Halt::Unknown(site)
        }
    }

    fn integer(&self, reg: Reg, site: SiteId) -> Result<i64, Halt> {
        self.known(reg).ok_or_else(|| self.halt_for(reg, site))
    }

    fn identity(datum: Datum<D::Int>) -> Option<D::Int> {
        match datum {
            Datum::Int(identity) | Datum::Data(identity) => Some(identity),
            Datum::View(view) => Some(D::constant(mix(u64::MAX, view.index() as u64) as i64)),
            Datum::Undefined | Datum::Unknown => None,
        }
    }

    /// The result of an untracked function of some registers.
    fn mixed(&mut self, function: u64, operands: &[Reg]) -> Datum<D::Int> {
        let mut all = D::constant(function as i64);
        for &operand in operands {
            match (self.get(operand), Self::identity(self.get(operand))) {
                (_, Some(identity)) => all = self.domain.mix(all, identity),
                (Datum::Undefined, _) => return Datum::Undefined,
                _ => return Datum::Unknown,
            }
        }
        Datum::Data(all)
    }

    /// The value that was stored to a view, or else an untracked function of all that was stored to its parts.
    fn load(&mut self, view: ViewId) -> Datum<D::Int> {
        if let Some(value) = self.contents.whole_value(self.views, view) {
            return value;
        }
        // The CTAs of a cluster compute alike, so it does not matter whose memory it is.
        let place = |view| D::constant(self.views.in_first_cta(view).index() as i64);
        let mut all = place(view);
        for (cell, part) in self.contents.parts(self.views, view) {
            let identity = Self::identity(part).unwrap_or_else(|| self.domain.fresh());
            all = self.domain.mix(all, place(cell));
            all = self.domain.mix(all, identity);
        }
        Datum::Data(all)
    }

    #[inline]
    fn evaluate(&mut self, expr: Expr) -> Datum<D::Int> {
        match expr {
            Expr::Const(value) => Datum::Int(D::constant(value)),
            Expr::Token(identity) => Datum::Data(D::constant(identity as i64)),
            Expr::Fresh => Datum::Data(self.domain.fresh()),
            Expr::Poison => Datum::Unknown,
            Expr::Copy(reg) => self.get(reg),
            Expr::Binary { op, bits, lhs, rhs } => match (self.get(lhs), self.get(rhs)) {
                (Datum::Int(a), Datum::Int(b)) => self.domain.binary(op, bits, a, b),
                _ => self.mixed(mix(op as u64, bits.into()), &[lhs, rhs]),
            },
            Expr::Select {
                condition,
                then,
                otherwise,
            } => match self.known(condition) {
                Some(0) => self.get(otherwise),
                Some(_) => self.get(then),
                None => self.mixed(u64::MAX - 2, &[condition, then, otherwise]),
            },
            Expr::Rearrange(value, _) if matches!(self.get(value), Datum::Int(_)) => {
                self.get(value)
            }
            Expr::Mix(a, b) | Expr::Rearrange(a, b) => self.mixed(0, &[a, b]),
            Expr::Choose { input, identity } => match self.get(identity) {
                Datum::Data(identity) => self.domain.choose(input, identity),
                other => other,
            },
            Expr::Whole(allocation) => Datum::View(Views::whole(allocation)),
            Expr::Slice {
                slicing,
                view,
                offset,
            } => match (self.get(view), self.get(offset), self.known(offset)) {
                (Datum::View(view), _, Some(offset)) => {
                    Datum::View(self.views.slice(view, slicing, offset))
                }
                (Datum::Undefined, ..) | (_, Datum::Undefined, _) => Datum::Undefined,
                _ => Datum::Unknown,
            },
        }
    }

    fn view(&self, reg: Reg, site: SiteId) -> Result<ViewId, Halt> {
        if let Datum::View(view) = self.get(reg) {
            Ok(view)
        } else {
            Err(self.halt_for(reg, site))
        }
    }

    fn resolve(&mut self, action: Action, site: SiteId) -> Result<Event, Halt> {
        let barrier_view = action
            .barrier()
            .map(|reg| self.view(reg, site))
            .transpose()?;
        let view = action.view().map(|reg| self.view(reg, site)).transpose()?;
        if let Some(misuse) = [barrier_view, view]
            .into_iter()
            .flatten()
            .find_map(|view| self.views.misuse(view))
        {
            return Ok(Event::Misuse(misuse));
        }
        let barrier = barrier_view.map_or(Some(BarrierId::new(0)), |view| self.views.barrier(view));
        let barrier = barrier.ok_or(Halt::Unknown(site))?;
        let parity = action
            .parity()
            .map_or(Ok(0), |reg| self.integer(reg, site))?;
        // Triton's own Hopper pass sign-extends a phase bit, so -1 has to count as 1.
        if !(-1..=1).contains(&parity) {
            return Ok(Event::Misuse(Misuse::Parity { barrier, parity }));
        }
        if let (Event::Access { .. } | Event::Copy { .. }, Some(view)) = (action, view) {
            self.views.note_data_access(view);
        }
        Ok(action.with_operands(barrier, view.unwrap_or(ViewId::new(0)), parity != 0))
    }
}
