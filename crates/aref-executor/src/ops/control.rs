//! Loops, branches and calls. Only calls need a stack: all else follows from where an op stands.

use aref_dialects::{cf, scf, ttg};
use aref_ir::scalar::IntOp;
use aref_ir::{AttrKind, Block, DYNAMIC, Op, Region, Value};

use super::{Flow, Interpreter, Pause};
use crate::error::{Result, Trap};
use crate::plan::Kind;
use crate::value::{Contents, Tensor};

/// The start, end and step along one axis of a parallel loop.
type Bounds = [i64; 3];

impl Interpreter<'_, '_> {
    /// Goes to `block`, with `values` as its last arguments.
    pub(super) fn enter(&mut self, block: Block, values: &[Value]) -> Flow {
        let arguments = self.m.arguments(block);
        let own = &arguments[arguments.len() - values.len()..];
        self.bind(own.iter().copied(), self.all_contents(values));
        Flow::Enter(block)
    }

    pub(super) fn enter_region(&mut self, region: Region) -> Result<Flow> {
        self.m
            .entry(region)
            .map(Flow::Enter)
            .ok_or_else(|| Trap::unsupported("an empty region"))
    }

    /// Goes on after `op`, with `values` as its results.
    fn leave(&mut self, op: Op, values: &[Value]) -> Flow {
        self.bind(self.m.results(op), self.all_contents(values));
        Flow::After(op)
    }

    /// Hands the terminator's operands to whoever runs its region.
    pub(super) fn end_region(&self) -> Flow {
        Flow::Pause(Pause::End(self.all_contents(self.m.operands(self.op()))))
    }

    fn parent(&self) -> Op {
        self.m.parent(self.op()).expect("a terminator has a parent")
    }

    pub(super) fn yield_values(&mut self, values: &[Value]) -> Result<Flow> {
        let (m, parent) = (self.m, self.parent());
        match self.plan.ops[parent].kind {
            Kind::Scf(scf::AnyOp::For(op)) => {
                let bits = self.element(op.step(m))?.width();
                let next =
                    IntOp::Add.apply(bits, self.int(op.induction(m))?, self.int(op.step(m))?);
                self.try_trip(op, next.unwrap_or_default(), values)
            }
            Kind::Scf(scf::AnyOp::While(op)) => Ok(self.enter(op.before(m), values)),
            _ => Ok(self.leave(parent, values)),
        }
    }

    pub(super) fn start_for(&mut self, op: scf::For) -> Result<Flow> {
        self.try_trip(op, self.int(op.lower(self.m))?, op.inits(self.m))
    }

    fn try_trip(&mut self, op: scf::For, induction: i64, carried: &[Value]) -> Result<Flow> {
        let m = self.m;
        let less = if op.is_unsigned(m) {
            IntOp::LessUnsigned
        } else {
            IntOp::Less
        };
        if less.apply(
            self.element(op.step(m))?.width(),
            induction,
            self.int(op.upper(m))?,
        ) == Some(0)
        {
            return Ok(self.leave(op.op(), carried));
        }
        // The values that are carried may include the old induction variable.
        let flow = self.enter(op.body(m), carried);
        self.partition
            .set(op.induction(m), Tensor::int(induction).into());
        Ok(flow)
    }

    /// Whether a trip of a pipelined loop still has work for a stage.
    pub(super) fn predicate_stage(&mut self, op: ttg::PredicateStage) -> Result {
        let m = self.m;
        let ahead = self
            .int(op.step(m))?
            .wrapping_mul(op.max_stage(m) - op.stage(m));
        self.give(Tensor::bool(
            self.int(op.iv(m))? < self.int(op.ub(m))?.wrapping_sub(ahead),
        ))
    }

    /// The pipeliner's guard around an op of a stage that may have no work.
    pub(super) fn mask(&mut self, op: ttg::Mask) -> Result<Flow> {
        if self.holds(op.pred(self.m))? {
            return self.enter_region(op.region(self.m));
        }
        self.poison().map(|()| Flow::Next)
    }

    pub(super) fn branch(&mut self, op: scf::If) -> Result<Flow> {
        if self.holds(op.condition(self.m))? {
            return Ok(Flow::Enter(op.then_block(self.m)));
        }
        Ok(op.else_block(self.m).map_or(Flow::Next, Flow::Enter))
    }

    pub(super) fn condition(&mut self, op: scf::Condition) -> Result<Flow> {
        let m = self.m;
        let parent = scf::While::of(m, self.parent()).ok_or_else(|| self.unsupported())?;
        Ok(if self.holds(op.condition(m))? {
            self.enter(parent.after(m), op.args(m))
        } else {
            self.leave(parent.op(), op.args(m))
        })
    }

    pub(super) fn index_switch(&mut self, op: scf::IndexSwitch) -> Result<Flow> {
        let (m, value) = (self.m, self.int(op.arg(self.m))?);
        let mut cases = op.cases(m).iter().zip(op.case_regions(m));
        let chosen = cases.find(|&(&case, _)| case == value);
        self.enter_region(chosen.map_or(op.default_region(m), |(_, region)| region))
    }

    /// Takes the branch to the successor with this index.
    pub(super) fn jump(&mut self, successor: usize) -> Flow {
        let (m, op) = (self.m, self.op());
        self.enter(
            m.successors(op)[successor],
            m.successor_operands(op, successor).unwrap_or_default(),
        )
    }

    pub(super) fn switch(&mut self, op: cf::Switch) -> Result<Flow> {
        let flag = self.int(op.flag(self.m))?;
        let case = match op.case_values(self.m).map(|values| values.kind()) {
            Some(AttrKind::Dense { values, .. }) => values.iter().position(|&value| value == flag),
            _ => None,
        };
        Ok(self.jump(case.map_or(0, |case| case + 1)))
    }

    pub(super) fn call(&mut self) -> Result<Flow> {
        let call = self.op();
        let entry = self.plan.callees[&call];
        // A partition has one place for each value.
        let is_running = |active: &Op| self.plan.callees[active] == entry;
        if self.partition.calls.iter().any(is_running)
            || self.m.block_owner(entry) == Some(self.plan.kernel)
        {
            return Err(Trap::unsupported("recursion"));
        }
        self.partition.calls.push(call);
        Ok(self.enter(entry, self.m.operands(call)))
    }

    pub(super) fn return_from_call(&mut self) -> Flow {
        match self.partition.calls.pop() {
            Some(call) => self.leave(call, self.m.operands(self.op())),
            None => self.end_region(),
        }
    }
}

/// `scf.parallel` and `scf.forall`, which run their trips in row-major order and gather into their results.
impl Interpreter<'_, '_> {
    pub(super) fn start_parallel(&mut self) -> Result<Flow> {
        let (op, operands) = (self.op(), self.m.operands(self.op()));
        let inits = &operands[operands.len() - self.m.results(op).len()..];
        self.give_all(self.all_contents(inits))?;
        let bounds = self.parallel_bounds(op)?;
        if bounds.iter().any(|[start, end, _]| start >= end) {
            return Ok(Flow::Next);
        }
        self.enter_parallel_trip(op, bounds.iter().map(|[start, ..]| *start).collect())
    }

    pub(super) fn end_parallel_trip(&mut self) -> Result<Flow> {
        let (m, terminator, op) = (self.m, self.op(), self.parent());
        for ((&value, result), reduction) in m
            .operands(terminator)
            .iter()
            .zip(m.results(op))
            .zip(m.regions(terminator))
        {
            let entry = m.entry(reduction).ok_or_else(|| self.unsupported())?;
            let reduced = self.apply(entry, [self.tensor(result)?, self.tensor(value)?])?;
            self.bind([result], reduced.into_iter().map(Contents::Tensor));
        }
        let (bounds, body) = (
            self.parallel_bounds(op)?,
            m.block(terminator).expect("it has a parent"),
        );
        let mut position = self.ints(&m.arguments(body)[..bounds.len()])?.into_vec();
        for (axis, [start, end, step]) in bounds.into_iter().enumerate().rev() {
            position[axis] = position[axis].saturating_add(step);
            if position[axis] < end {
                return self.enter_parallel_trip(op, position);
            }
            position[axis] = start;
        }
        Ok(Flow::After(op))
    }

    fn enter_parallel_trip(&mut self, op: Op, position: Vec<i64>) -> Result<Flow> {
        let body = self.m.entry_of(op, 0).ok_or_else(|| self.unsupported())?;
        let inductions = position.into_iter().map(|index| Tensor::int(index).into());
        let outputs: Vec<_> = self
            .m
            .results(op)
            .map(|result| self.contents(result))
            .collect();
        self.bind(
            self.m.arguments(body).iter().copied(),
            inductions.chain(outputs),
        );
        Ok(Flow::Enter(body))
    }

    fn parallel_bounds(&self, op: Op) -> Result<Vec<Bounds>> {
        let m = self.m;
        let [starts, ends, steps] = match self.plan.ops[op].kind {
            Kind::Scf(scf::AnyOp::Parallel(op)) => {
                [op.lower_bound(m), op.upper_bound(m), op.step(m)]
                    .map(|values| self.ints(values).map(Vec::from_iter))
            }
            Kind::Scf(scf::AnyOp::Forall(op)) => [
                self.mixed(op.static_lower_bound(m), op.lower_bound(m)),
                self.mixed(op.static_upper_bound(m), op.upper_bound(m)),
                self.mixed(op.static_step(m), op.step(m)),
            ],
            _ => return Err(self.unsupported()),
        };
        let axes = starts?.into_iter().zip(ends?).zip(steps?);
        Ok(axes
            .map(|((start, end), step)| [start, end, step])
            .collect())
    }

    /// `constants`, with one of `values` in place of each dynamic entry.
    fn mixed(&self, constants: &[i64], values: &[Value]) -> Result<Vec<i64>> {
        let mut values = self.ints(values)?.into_iter();
        let resolve = |&constant: &i64| {
            if constant == DYNAMIC {
                values.next()
            } else {
                Some(constant)
            }
        };
        Ok(constants.iter().filter_map(resolve).collect())
    }
}
