//! Accesses to global memory through pointers.

use aref_dialects::tt::{self, Pointer, RmwOp};
use aref_dialects::ttg;
use aref_ir::Value;

use super::{Flow, Interpreter};
use crate::error::{Result, Trap};
use crate::memory::{Block, Port, Run, Update, runs_of};
use crate::sync::{Queue, Task};
use crate::value::{Contents, Element, Tensor};

/// The elements that a tensor of pointers reaches under a mask.
struct Access {
    element: Element,
    len: usize,
    runs: Vec<Run>,
    mask: Option<Tensor>,
}

impl Access {
    /// Elements that the mask leaves out are those of `other`, or 0.
    fn read(&self, port: &mut Port, other: Option<&Tensor>) -> Result<Tensor> {
        let mut bytes = vec![0; self.len * self.element.size()];
        port.read(&self.runs, &mut bytes)?;
        let loaded = Tensor::from(self.element.decode(&bytes));
        Ok(match (&self.mask, other) {
            (Some(mask), Some(other)) if !self.is_whole() => Tensor::select(mask, &loaded, other),
            _ => loaded,
        })
    }

    fn is_whole(&self) -> bool {
        self.runs.iter().map(|run| run.in_tile.len()).sum::<usize>()
            == self.len * self.element.size()
    }

    /// The bytes of `values`, which are about to be written.
    fn encode(&self, values: &Tensor) -> Result<Vec<u8>> {
        let mask = self.mask.as_ref().map(|mask| mask.values(self.len));
        values.check_defined(mask.as_deref(), "a store")?;
        Ok(self.element.encode(values.expanded(self.len).data()))
    }
}

impl Interpreter<'_, '_> {
    /// The type that the pointers in `value` point to.
    pub(super) fn pointee(&self, value: Value) -> Result<Element> {
        let pointer = Pointer::of(self.m.ty(value).element()).ok_or_else(|| self.unsupported())?;
        Element::of(pointer.pointee)
    }

    pub(super) fn add_pointer(&mut self, op: tt::Addptr) -> Result {
        let (pointers, offsets) = (
            self.tensor(op.ptr(self.m))?,
            self.tensor(op.offset(self.m))?,
        );
        let size = self.pointee(op.ptr(self.m))?.size() as i64;
        let add = |pointer: i64, offset: i64| pointer.wrapping_add(offset.wrapping_mul(size));
        self.give(Tensor::zip(&pointers, &offsets, add).tainted_by(&[&pointers, &offsets]))
    }

    fn access(&self, pointers: Value, mask: Option<Value>) -> Result<Access> {
        let (element, len) = (self.pointee(pointers)?, self.len(pointers));
        let (pointers, mask) = (self.tensor(pointers)?, self.optional_tensor(mask)?);
        if let Some(mask) = &mask {
            mask.check_defined(None, "the mask of an access")?;
        }
        let flags = mask.as_ref().map(|mask| mask.values(len));
        pointers.check_defined(flags.as_deref(), "an address")?;
        let runs = runs_of(&pointers.values(len), flags.as_deref(), element.size());
        Ok(Access {
            element,
            len,
            runs,
            mask,
        })
    }

    pub(super) fn load(&mut self, op: tt::Load) -> Result {
        let m = self.m;
        if let Contents::Descriptor(_) = self.partition.get(op.ptr(m)) {
            let pads_with_nan = op.padding(m) == Some(tt::Padding::Nan);
            return self.load_block(self.pointed_block(
                op.ptr(m),
                op.result(m),
                op.boundary_check(m).unwrap_or_default(),
                pads_with_nan,
            )?);
        } else if op.is_volatile(m) {
            return self.poll(op.ptr(m), op.mask(m), op.other(m));
        }
        let other = self.optional_tensor(op.other(m))?;
        let loaded = self
            .access(op.ptr(m), op.mask(m))?
            .read(self.port, other.as_ref())?;
        self.give(loaded)
    }

    /// A load that may be waiting for another program to write.
    pub(super) fn poll(
        &mut self,
        pointers: Value,
        mask: Option<Value>,
        other: Option<Value>,
    ) -> Result {
        self.cta.polls = self.cta.polls.saturating_add(1);
        let other = self.optional_tensor(other)?;
        let loaded = self
            .access(pointers, mask)?
            .read(self.port, other.as_ref())?;
        self.give(loaded)
    }

    pub(super) fn store(&mut self, op: tt::Store) -> Result {
        let m = self.m;
        if let Contents::Descriptor(_) = self.partition.get(op.ptr(m)) {
            let block = self.pointed_block(
                op.ptr(m),
                op.value(m),
                op.boundary_check(m).unwrap_or_default(),
                false,
            )?;
            let tile = self.tensor(op.value(m))?;
            return block.write(self.port, &tile, None);
        }
        self.store_through(op.ptr(m), op.value(m), op.mask(m))
    }

    pub(super) fn store_through(
        &mut self,
        pointers: Value,
        values: Value,
        mask: Option<Value>,
    ) -> Result {
        let access = self.access(pointers, mask)?;
        let bytes = access.encode(&self.tensor(values)?)?;
        self.port.write(&access.runs, &bytes)
    }

    pub(super) fn async_copy(&mut self, op: ttg::AsyncCopyGlobalToLocal) -> Result {
        let m = self.m;
        let (access, view) = (
            self.access(op.src(m), op.mask(m))?,
            self.view(op.result(m))?,
        );
        let other = self.optional_tensor(op.other(m))?;
        if (view.len(), view.element) != (access.len, access.element) {
            return Err(self.unsupported());
        }
        let copy = move |port: &mut Port| {
            access
                .read(port, other.as_ref())
                .map(|tile| view.store(&tile))
        };
        self.issue(Task::new(Queue::CpAsync, copy))
    }
}

/// Atomics. The elements of a tensor take effect in row-major order.
impl Interpreter<'_, '_> {
    pub(super) fn atomic_rmw(&mut self, op: tt::AtomicRmw) -> Result {
        let m = self.m;
        let (access, update) = (
            self.access(op.ptr(m), op.mask(m))?,
            update_of(op.atomic_rmw_op(m))?,
        );
        let operands = access.encode(&self.tensor(op.val(m))?)?;
        self.exchange(&access, |memory, in_tile| {
            update.apply(access.element, memory, &operands[in_tile])
        })
    }

    pub(super) fn atomic_cas(&mut self, op: tt::AtomicCas) -> Result {
        let m = self.m;
        let access = self.access(op.ptr(m), None)?;
        if [op.cmp(m), op.val(m), op.result(m)]
            .iter()
            .any(|&value| self.element(value).ok() != Some(access.element))
        {
            return Err(self.unsupported());
        }
        let (expected, new) = (
            access.encode(&self.tensor(op.cmp(m))?)?,
            access.encode(&self.tensor(op.val(m))?)?,
        );
        let size = access.element.size();
        self.exchange(&access, |memory, in_tile| {
            for (element, start) in memory.chunks_mut(size).zip(in_tile.step_by(size)) {
                if *element == expected[start..start + size] {
                    element.copy_from_slice(&new[start..start + size]);
                }
            }
        })
    }

    /// Lets `change` work on each run, and gives what was there before.
    fn exchange(
        &mut self,
        access: &Access,
        change: impl Fn(&mut [u8], std::ops::Range<usize>),
    ) -> Result {
        let (mut old, mut has_changed) = (vec![0; access.len * access.element.size()], false);
        self.port.modify(&access.runs, |memory, in_tile| {
            old[in_tile.clone()].copy_from_slice(memory);
            change(memory, in_tile.clone());
            has_changed |= *memory != old[in_tile];
        })?;
        self.cta.polls = if has_changed {
            0
        } else {
            self.cta.polls.saturating_add(1)
        };
        self.give(Tensor::from(access.element.decode(&old)))
    }

    /// With a timeout it looks once, as if that had run out. Otherwise it runs again until all elements match.
    pub(super) fn atomic_poll(&mut self, op: tt::AtomicPoll) -> Result<Flow> {
        let m = self.m;
        self.cta.polls = self.cta.polls.saturating_add(1);
        let expected = self.tensor(op.expected(m))?;
        expected.check_defined(None, "a condition or an index")?;
        let found = self.access(op.ptr(m), None)?.read(self.port, None)?;
        let matches = Tensor::zip(&found, &expected, |a: i64, b: i64| -i64::from(a == b));
        if op.timeout(m).is_none() && matches.values::<i64>(matches.len()).contains(&0) {
            return Ok(Flow::Again);
        }
        self.give(matches).map(|()| Flow::Next)
    }
}

/// Block pointers, which Triton has up to 3.7.
impl Interpreter<'_, '_> {
    pub(super) fn make_block_pointer(&mut self, op: tt::MakeTensorPtr) -> Result {
        let m = self.m;
        let mut pointer = self.describe(op.base(m), op.shape(m), op.strides(m))?;
        pointer.offsets = self.ints(op.offsets(m))?;
        self.give(pointer)
    }

    pub(super) fn advance(&mut self, op: tt::Advance) -> Result {
        let mut pointer = (*self.descriptor(op.ptr(self.m))?).clone();
        for (offset, step) in pointer
            .offsets
            .iter_mut()
            .zip(self.ints(op.offsets(self.m))?)
        {
            *offset = offset.wrapping_add(step);
        }
        self.give(pointer)
    }

    fn pointed_block(
        &self,
        pointer: Value,
        tile: Value,
        checked_axes: &[i64],
        pads_with_nan: bool,
    ) -> Result<Block> {
        let mut pointer = (*self.descriptor(pointer)?).clone();
        pointer.pads_with_nan = pads_with_nan;
        let sizes = self.m.ty(tile).shape().unwrap_or_default();
        pointer.block(self.element(tile)?, &pointer.offsets, sizes, |axis| {
            checked_axes.contains(&(axis as i64))
        })
    }
}

pub(super) fn update_of(op: RmwOp) -> Result<Update> {
    Ok(match op {
        RmwOp::And => Update::And,
        RmwOp::Or => Update::Or,
        RmwOp::Xor => Update::Xor,
        RmwOp::Add | RmwOp::Fadd => Update::Add,
        RmwOp::Max => Update::Max,
        RmwOp::Min => Update::Min,
        RmwOp::Umax => Update::UnsignedMax,
        RmwOp::Umin => Update::UnsignedMin,
        RmwOp::Exch => Update::Exchange,
        _ => return Err(Trap::unsupported("this kind of atomic")),
    })
}
