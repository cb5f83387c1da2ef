//! Tensor descriptors, and the copies through them.

use std::rc::Rc;

use aref_dialects::tt::{self, ReduceKind, TensorDesc};
use aref_dialects::ttg::Layout;
use aref_dialects::{Release, nvws, ttng};
use aref_ir::{Handle, Signedness, TypeKind, Value};

use super::{Interpreter, unusable};
use crate::error::{Result, Trap};
use crate::memory::{Block, Descriptor, Port, SCRATCH, Update};
use crate::sync::{Queue, Signal, Task};
use crate::value::{Contents, Element, Tensor};

/// The bytes that each `ttg.global_scratch_alloc` is given.
const SCRATCH_SPACING: i64 = 1 << 20;

/// Making descriptors.
impl Interpreter<'_, '_> {
    pub(super) fn make_descriptor(&mut self, op: tt::MakeTensorDescriptor) -> Result {
        let m = self.m;
        let mut descriptor = self.describe(op.base(m), op.shape(m), op.strides(m))?;
        descriptor.pads_with_nan = op.padding(m) == Some(tt::Padding::Nan);
        self.give(descriptor)
    }

    /// The tensor at the pointer `base`, with strides in elements.
    pub(super) fn describe(
        &self,
        base: Value,
        shape: &[Value],
        strides: &[Value],
    ) -> Result<Descriptor> {
        let size = self.pointee(base)?.size() as i64;
        Ok(Descriptor {
            base: self.int(base)?,
            shape: self.ints(shape)?,
            strides: self
                .ints(strides)?
                .iter()
                .map(|stride| stride.wrapping_mul(size))
                .collect(),
            pads_with_nan: false,
            offsets: Default::default(),
        })
    }

    pub(super) fn scratch_address(&mut self) -> Result {
        self.give(Tensor::int(
            SCRATCH + self.op().index() as i64 * SCRATCH_SPACING,
        ))
    }

    /// A tensor map lists its axes from the fastest, with strides in bytes for all but that one.
    pub(super) fn create_tensor_map(&mut self, op: ttng::TensormapCreate) -> Result {
        let m = self.m;
        if op.interleave_layout(m) != 0
            || self
                .ints(op.element_stride(m))?
                .iter()
                .any(|&stride| stride != 1)
        {
            return Err(Trap::unsupported(
                "a tensor map that interleaves or skips elements",
            ));
        }
        let mut descriptor = Descriptor {
            base: self.int(op.global_address(m))?,
            shape: self.ints(op.global_dim(m))?.into_iter().rev().collect(),
            strides: self.ints(op.global_stride(m))?.into_iter().rev().collect(),
            pads_with_nan: op.fill_mode(m) != 0,
            offsets: Default::default(),
        };
        descriptor
            .strides
            .push(self.pointee(op.global_address(m))?.size() as i64);
        self.cta
            .tensor_maps
            .insert(self.int(op.desc_ptr(m))?, descriptor);
        Ok(())
    }

    pub(super) fn descriptor(&self, value: Value) -> Result<Rc<Descriptor>> {
        match self.partition.get(value) {
            Contents::Descriptor(descriptor) => return Ok(Rc::clone(descriptor)),
            Contents::Tensor(_) => {}
            other => return Err(unusable(other)),
        }
        let Some(mut descriptor) = self.cta.tensor_maps.get(&self.int(value)?).cloned() else {
            return Err(Trap::unsupported(
                "a tensor map that this program has not built",
            ));
        };
        if let (true, Some(columns)) = (self.is_padded_fp4(value), descriptor.shape.last_mut()) {
            *columns /= 2;
        }
        Ok(Rc::new(descriptor))
    }

    /// The TMA then counts values of 4 bits, where the IR's types count bytes.
    fn is_padded_fp4(&self, descriptor: Value) -> bool {
        let layout = TensorDesc::of(self.m.ty(descriptor)).and_then(|ty| Layout::of(ty.layout?));
        layout.is_some_and(|layout| layout.flag("fp4Padded"))
    }
}

/// Finding blocks.
impl<'a> Interpreter<'_, 'a> {
    /// The part of `descriptor` that the tensor or buffer `tile` stands for: a block at `coordinates`, or else rows.
    fn block(
        &self,
        descriptor: Value,
        coordinates: &[Value],
        offsets: [Option<Value>; 2],
        tile: Value,
    ) -> Result<Block> {
        match offsets {
            [Some(rows), Some(column)] => self.rows(descriptor, rows, column, tile),
            _ => self.tile(descriptor, coordinates, tile),
        }
    }

    fn tile(&self, descriptor: Value, coordinates: &[Value], tile: Value) -> Result<Block> {
        let (ty, element) = self.block_type(descriptor, tile)?;
        let len = ty
            .shape
            .iter()
            .try_fold(1usize, |len, &size| len.checked_mul(size.try_into().ok()?));
        if len != Some(self.len(tile)) {
            return Err(Trap::unsupported(
                "a copy whose tile is not one block of its descriptor",
            ));
        }
        let mut origin = self.ints(coordinates)?;
        // Up to 3.6 the compiler has already doubled the last coordinate of an async copy of padded fp4.
        let is_doubled = self.is_padded_fp4(descriptor)
            && matches!(self.plan.ops[self.op()].kind, crate::plan::Kind::Ttng(_))
            && Release::of(self.m.context()) <= Some(Release::V3_6);
        if let (true, Some(column)) = (is_doubled, origin.last_mut()) {
            *column /= 2;
        }
        self.descriptor(descriptor)?
            .block(element, &origin, ty.shape, |_| true)
    }

    fn rows(&self, descriptor: Value, rows: Value, column: Value, tile: Value) -> Result<Block> {
        let (_, element) = self.block_type(descriptor, tile)?;
        let (indices, count) = (self.tensor(rows)?, self.len(rows));
        indices.check_defined(None, "an address")?;
        let width = (self.len(tile) / count) as i64;
        self.descriptor(descriptor)?
            .rows(element, &indices.values(count), self.int(column)?, width)
    }

    /// The type of `descriptor`, and that of the elements of `tile`.
    fn block_type(&self, descriptor: Value, tile: Value) -> Result<(TensorDesc<'a>, Element)> {
        let (ty, element) = (TensorDesc::of(self.m.ty(descriptor)), self.element(tile)?);
        match ty {
            Some(ty) if Element::of(ty.element)?.size() == element.size() => Ok((ty, element)),
            _ => Err(Trap::unsupported(
                "a copy whose tile has other elements than its descriptor",
            )),
        }
    }

    /// The descriptor's type says whether integers are signed.
    fn reduction(&self, descriptor: Value, kind: Option<ReduceKind>) -> Result<Option<Update>> {
        let Some(kind) = kind else { return Ok(None) };
        let element = TensorDesc::of(self.m.ty(descriptor)).map(|ty| ty.element.kind());
        let is_unsigned = matches!(element, Some(TypeKind::Int { signedness, .. }) if *signedness != Signedness::Signed);
        Ok(Some(match kind {
            ReduceKind::Add => Update::Add,
            ReduceKind::Min if is_unsigned => Update::UnsignedMin,
            ReduceKind::Max if is_unsigned => Update::UnsignedMax,
            ReduceKind::Min => Update::Min,
            ReduceKind::Max => Update::Max,
            ReduceKind::Inc => Update::Increment,
            ReduceKind::Dec => Update::Decrement,
            ReduceKind::And => Update::And,
            ReduceKind::Or => Update::Or,
            ReduceKind::Xor => Update::Xor,
            _ => return Err(self.unsupported()),
        }))
    }
}

/// Copying.
impl Interpreter<'_, '_> {
    pub(super) fn load_block(&mut self, block: Block) -> Result {
        let bytes = block.read(self.port)?;
        self.give(Tensor::from(block.element.decode(&bytes)))
    }

    pub(super) fn descriptor_load(&mut self, op: tt::DescriptorLoadLike) -> Result {
        let m = self.m;
        self.load_block(self.block(
            op.desc(m),
            op.indices(m),
            [op.x_offsets(m), op.y_offset(m)],
            op.result(m),
        )?)
    }

    pub(super) fn descriptor_store(&mut self, op: tt::DescriptorStoreLike) -> Result {
        let m = self.m;
        let block = self.block(
            op.desc(m),
            op.indices(m),
            [op.x_offsets(m), op.y_offset(m)],
            op.src(m),
        )?;
        let (tile, update) = (
            self.tensor(op.src(m))?,
            self.reduction(op.desc(m), op.kind(m))?,
        );
        block.write(self.port, &tile, update)
    }

    pub(super) fn tma_load(&mut self, op: ttng::TmaLoad) -> Result {
        let m = self.m;
        if !op.offsets(m).is_empty() {
            return Err(Trap::unsupported("an im2col copy"));
        } else if !self.holds(op.pred(m))? {
            return Ok(());
        }
        let block = self.block(
            op.desc(m),
            op.coord(m),
            [op.x_offsets(m), op.y_offset(m)],
            op.result(m),
        )?;
        self.fill(
            op.result(m),
            Some(op.barrier(m)),
            block.size(),
            move |port| block.read(port),
        )
    }

    pub(super) fn load_slot(&mut self, op: nvws::DescriptorLoadLike) -> Result {
        let m = self.m;
        let block = self.block(
            op.desc(m),
            op.indices(m),
            [op.x_offsets(m), op.y_offset(m)],
            op.result(m),
        )?;
        self.fill(op.result(m), None, block.size(), move |port| {
            block.read(port)
        })
    }

    /// Starts to fill `buffer` with the `size` bytes that `fetch` gives. With no barrier, an aref's exit waits for it.
    pub(super) fn fill(
        &mut self,
        buffer: Value,
        barrier: Option<Value>,
        size: usize,
        fetch: impl FnOnce(&mut Port) -> Result<Vec<u8>> + 'static,
    ) -> Result {
        let view = self.view(buffer)?;
        if view.len() * view.element.size() != size {
            return Err(Trap::unsupported(
                "a copy that does not fill its buffer exactly",
            ));
        }
        let copy = move |port: &mut Port| fetch(port).map(|bytes| view.store_bytes(&bytes));
        let Some(barrier) = barrier else {
            return self.issue(Task::new(Queue::SlotLoads, copy));
        };
        let barrier = self.barrier(barrier)?;
        let signal = Signal::Barrier(barrier.clone());
        let task = Task::new(Queue::Unordered, move |port| {
            copy(port).and_then(|()| barrier.deliver(size))
        });
        self.issue(task.signalling(signal))
    }

    pub(super) fn tma_store(&mut self, op: ttng::TmaStore) -> Result {
        let (m, read) = (self.m, self.op());
        let block = self.block(
            op.desc(m),
            op.coord(m),
            [op.x_offsets(m), op.y_offset(m)],
            op.src(m),
        )?;
        let (view, update) = (
            self.view(op.src(m))?,
            self.reduction(op.desc(m), op.kind(m))?,
        );
        let task = Task::new(Queue::TmaStores, move |port| {
            block.write(port, &view.load(read), update)
        });
        self.issue(task.ending_group())
    }
}
