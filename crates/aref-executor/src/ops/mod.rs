//! The interpreter: what each op does to a partition's values and to memory.

mod aref;
mod barrier;
mod cast;
mod control;
mod debug;
mod dispatch;
mod dot;
mod elementwise;
mod fork;
mod global;
mod launch_control;
mod libdevice;
mod local;
mod mma;
mod reduce;
mod shape;
mod tma;

use std::rc::Rc;

use aref_dialects::ttg::MemDesc;
use aref_ir::{Block, Module, Op, Value};
use smallvec::SmallVec;

pub use fork::Fork;

use crate::Schedule;
use crate::error::{Result, Trap};
use crate::memory::{Port, View};
use crate::partition::{Partition, Role};
use crate::plan::{OpPlan, Plan};
use crate::program::Cta;
use crate::sync::{Queue, Task, Wait};
use crate::value::{Cause, Contents, Element, Shape, Tensor, len_of, shape_of};

/// The tasks that a program may have in flight. Work that nothing waits for lands beyond that.
const MAX_PENDING: usize = 1024;

/// How deep regions such as that of a reduction may nest, since each level takes room on the call stack.
const MAX_REGION_DEPTH: u32 = 8;

/// Why a partition cannot simply go on.
pub enum Pause {
    Wait(Wait),
    Fork(Box<Fork>),
    /// Its region ends, and yields these values.
    End(Vec<Contents>),
}

/// Where control goes from an op.
enum Flow {
    Next,
    /// On from this op, which is around or before the one that ran.
    After(Op),
    Enter(Block),
    /// The op has to run once more.
    Again,
    Pause(Pause),
}

/// Runs the ops of one partition.
pub struct Interpreter<'i, 'a> {
    m: &'a Module,
    plan: &'a Plan<'a>,
    cta: &'i mut Cta<'a>,
    partition: &'i mut Partition,
    port: &'i mut Port<'a>,
    region_depth: u32,
}

/// Stepping.
impl<'i, 'a> Interpreter<'i, 'a> {
    pub fn new(cta: &'i mut Cta<'a>, partition: &'i mut Partition, port: &'i mut Port<'a>) -> Self {
        Self {
            m: cta.grid.plan.m,
            plan: cta.grid.plan,
            cta,
            partition,
            port,
            region_depth: 0,
        }
    }

    /// Runs up to `count` ops.
    pub fn run(&mut self, count: u32) -> Result<Option<Pause>> {
        for _ in 0..count {
            let op = self.op();
            let pause = self.step(op).and_then(|flow| self.follow(op, flow));
            if let Some(pause) = pause.map_err(|trap| trap.at(op))? {
                return Ok(Some(pause));
            }
        }
        Ok(None)
    }

    fn step(&mut self, op: Op) -> Result<Flow> {
        let plan = &self.plan.ops[op];
        match (self.partition.role, plan.section) {
            (Role::Root, Some(section)) => return self.reach_section(&self.plan.sections[section]),
            (Role::Annotated { .. }, _) if plan.partitions >> self.partition.id & 1 == 0 => {
                return Ok(Flow::Next);
            }
            _ => {}
        }
        self.charge(plan)?;
        let flow = self.dispatch(plan.kind)?;
        if !matches!(flow, Flow::Again) {
            for &value in &plan.last_uses {
                self.partition.set(value, Contents::Absent);
            }
        }
        Ok(flow)
    }

    fn charge(&mut self, plan: &OpPlan) -> Result {
        let options = self.cta.grid.options;
        self.cta.steps = self.cta.steps.saturating_add(plan.steps);
        if self.partition.bytes.saturating_add(plan.bytes) > options.memory_limit {
            return Err(Trap::fault(format_args!(
                "the memory budget ran out: a program's tiles and buffers need more than {} bytes",
                options.memory_limit
            )));
        }
        if self.cta.steps > options.step_limit {
            return Err(Trap::fault(format_args!(
                "the step budget ran out: a program is still running after {} steps",
                options.step_limit
            )));
        }
        Ok(())
    }

    /// Moves on from `op`.
    fn follow(&mut self, op: Op, flow: Flow) -> Result<Option<Pause>> {
        let next = match flow {
            Flow::Pause(pause) => return Ok(Some(pause)),
            Flow::Again => Some(op),
            Flow::Enter(block) => self.m.first_op(block),
            Flow::Next => return self.follow(op, Flow::After(op)),
            Flow::After(last) if self.partition.role == (Role::Annotated { last }) => {
                return Ok(Some(Pause::End(Vec::new())));
            }
            Flow::After(done) => self.m.next_op(done),
        };
        self.partition.op = next.ok_or_else(|| Trap::unsupported("a block with no terminator"))?;
        Ok(None)
    }

    /// Runs the region that starts with `entry` as a function, within the current op.
    fn apply(
        &mut self,
        entry: Block,
        arguments: impl IntoIterator<Item = Tensor>,
    ) -> Result<Vec<Tensor>> {
        if self.region_depth == MAX_REGION_DEPTH {
            return Err(Trap::unsupported(format_args!(
                "nesting more than {MAX_REGION_DEPTH} reductions"
            )));
        }
        let owner = self.op();
        self.bind(
            self.m.arguments(entry).iter().copied(),
            arguments.into_iter().map(Contents::Tensor),
        );
        self.follow(owner, Flow::Enter(entry))?;
        self.region_depth += 1;
        let values = loop {
            match self.run(u32::MAX)? {
                None => {}
                Some(Pause::End(values)) => break values,
                Some(_) => {
                    return Err(Trap::unsupported("waiting inside a reduction").at(self.op()));
                }
            }
        };
        self.region_depth -= 1;
        self.partition.op = owner;
        let tensor = |contents| match contents {
            Contents::Tensor(tensor) => Ok(tensor),
            other => Err(unusable(&other)),
        };
        values.into_iter().map(tensor).collect()
    }

    /// Starts async work of the current op.
    fn issue(&mut self, task: Task) -> Result {
        self.cta.pending.push(self.op(), self.partition.id, task);
        let is_eager = self.cta.grid.options.schedule == Schedule::Eager;
        self.cta
            .pending
            .land_all_but(if is_eager { 0 } else { MAX_PENDING }, self.port)
    }

    /// Lands all but the newest `keep` groups of this partition's `queue`.
    fn await_groups(&mut self, queue: Queue, keep: i64) -> Result {
        let keep = usize::try_from(keep).unwrap_or(0);
        self.cta
            .pending
            .land_groups(self.partition.id, queue, keep, self.port)
    }
}

/// Reading and writing values.
impl Interpreter<'_, '_> {
    fn op(&self) -> Op {
        self.partition.op
    }

    /// The current op, as the view that `of` makes.
    fn current<V>(&self, of: fn(&Module, Op) -> Option<V>) -> Result<V> {
        of(self.m, self.op()).ok_or_else(|| self.unsupported())
    }

    fn contents(&self, value: Value) -> Contents {
        self.partition.get(value).clone()
    }

    fn all_contents(&self, values: &[Value]) -> Vec<Contents> {
        values.iter().map(|&value| self.contents(value)).collect()
    }

    fn tensor(&self, value: Value) -> Result<Tensor> {
        match self.partition.get(value) {
            Contents::Tensor(tensor) => Ok(tensor.clone()),
            Contents::InFlight(product, result) => match result.get() {
                Some(tensor) => Ok(tensor.clone()),
                None => Ok(Tensor::poison(
                    self.element(value)?,
                    Cause::NotAwaited(*product),
                )),
            },
            other => Err(unusable(other)),
        }
    }

    fn tensors(&self, values: &[Value]) -> Result<SmallVec<[Tensor; 3]>> {
        values.iter().map(|&value| self.tensor(value)).collect()
    }

    fn optional_tensor(&self, value: Option<Value>) -> Result<Option<Tensor>> {
        value.map(|value| self.tensor(value)).transpose()
    }

    /// An integer that steers control or names a place, and so has to be defined.
    fn int(&self, value: Value) -> Result<i64> {
        let scalar = self.tensor(value)?;
        scalar.check_defined(None, "a condition or an index")?;
        Ok(scalar.values(1)[0])
    }

    fn ints(&self, values: &[Value]) -> Result<SmallVec<[i64; 5]>> {
        values.iter().map(|&value| self.int(value)).collect()
    }

    /// Whether a condition is true. A predicate that is left out is.
    fn holds(&self, condition: impl Into<Option<Value>>) -> Result<bool> {
        condition
            .into()
            .map_or(Ok(true), |condition| Ok(self.int(condition)? != 0))
    }

    fn view(&self, value: Value) -> Result<Rc<View>> {
        match self.partition.get(value) {
            Contents::View(view) => Ok(Rc::clone(view)),
            other => Err(unusable(other)),
        }
    }

    fn element(&self, value: Value) -> Result<Element> {
        let ty = self.m.ty(value);
        Element::of(MemDesc::of(ty).map_or(ty, |buffer| buffer.element))
    }

    fn shape(&self, value: Value) -> Shape {
        shape_of(self.m.ty(value))
    }

    fn len(&self, value: Value) -> usize {
        len_of(self.m.ty(value))
    }

    /// The first result of the current op.
    fn result(&self) -> Value {
        self.m.result(self.op(), 0)
    }

    /// Sets the first result of the current op.
    fn give(&mut self, contents: impl Into<Contents>) -> Result {
        self.partition.set(self.result(), contents.into());
        Ok(())
    }

    /// Sets the results of the current op.
    fn give_all<T: Into<Contents>>(&mut self, contents: impl IntoIterator<Item = T>) -> Result {
        self.bind(
            self.m.results(self.op()),
            contents.into_iter().map(Into::into),
        );
        Ok(())
    }

    fn bind(
        &mut self,
        values: impl IntoIterator<Item = Value>,
        contents: impl IntoIterator<Item = Contents>,
    ) {
        for (value, contents) in values.into_iter().zip(contents) {
            self.partition.set(value, contents);
        }
    }

    fn unsupported(&self) -> Trap {
        Trap::unsupported(format_args!("the op '{}'", self.m.name(self.op())))
    }
}

/// Why an op cannot use `contents`, which is not of the kind that it needs.
#[cold]
fn unusable(contents: &Contents) -> Trap {
    match contents {
        Contents::Invalid(trap) => trap.clone(),
        Contents::Absent => Trap::fault("an operand has no value in this partition"),
        _ => Trap::unsupported("an operand of this type"),
    }
}
