//! Translates the ops that allocate memory and cut views from it.

use aref_dialects::ttg::MemDesc;
use aref_dialects::ttg::partition::LOOP_STAGE;
use aref_dialects::{arith, ttg, ttng, ub};
use aref_ir::{Module, Op, Value};

use super::hidden::SHARED_OFFSET;
use super::late::Mark;
use super::layout::Split;
use super::types::{CELL_BITS, COLUMN_BITS};
use super::{Emitted, Emitter, names, types};
use crate::program::{Event, Memory, Reg, Shape, Slicing};

/// No GPU has this many bits of shared memory, and no product of strides below it overflows.
const LARGEST_ALLOCATION: i64 = 1 << 40;

pub(super) fn is_allocation(m: &Module, op: Op) -> bool {
    ttg::LocalAlloc::of(m, op).is_some() || ttng::TmemAlloc::of(m, op).is_some()
}

/// Where the IR says that an allocation starts, in bits.
fn stated_address(m: &Module, allocation: Op) -> Option<i64> {
    let scaled = |name, unit: i64| {
        m.int_attr(allocation, name)
            .filter(|offset| (0..1 << 24).contains(offset))
            .map(|offset| offset * unit)
    };
    match scaled("tensor_memory_col_offset", COLUMN_BITS) {
        Some(column) => Some(column + scaled("tensor_memory_row_offset", CELL_BITS).unwrap_or(0)),
        None => scaled(SHARED_OFFSET, 8),
    }
}

impl Emitter<'_> {
    /// The register of `result`, if `op` is one that makes a view.
    pub(super) fn derive_view(&mut self, op: Op, result: Value) -> Emitted<Option<Reg>> {
        let m = self.m;
        if !types::is_view(m.ty(result))
            || arith::Select::of(m, op).is_some()
            || ub::Poison::of(m, op).is_some()
        {
            return Ok(None);
        }
        let view = match self.shape(result) {
            Some(shape) if is_allocation(m, op) => Some(self.allocate(op, result, shape)),
            Some(shape) => self.cut(op, shape),
            None => None,
        };
        view.map(Some)
            .ok_or_else(|| self.refuse(op, "makes a view of memory that is not modelled"))
    }

    fn shape(&mut self, view: Value) -> Option<Shape> {
        let shape = types::shape(self.ty(view))?;
        let count = self.layouts.len();
        let layout = *self
            .layouts
            .entry(MemDesc::of(self.ty(view))?.encoding.clone())
            .or_insert(count);
        let is_sane = shape.sizes.iter().all(|&size| size > 0) && shape.bits() < LARGEST_ALLOCATION;
        is_sane.then_some(Shape { layout, ..shape })
    }

    fn allocate(&mut self, op: Op, result: Value, shape: Shape) -> Reg {
        let m = self.m;
        let memory = if types::is_in_tensor_memory(m.ty(result)) {
            Memory::Tensor
        } else {
            Memory::Shared
        };
        if !self.allocation_names.contains_key(&result) {
            let function = self.calls.last().copied().unwrap_or(self.function);
            self.allocation_names
                .extend(names::allocation_names(m, function));
        }
        let name = self
            .allocation_names
            .get(&result)
            .map_or("%buffer", String::as_str);
        let allocation = self
            .builder
            .allocation(name.into(), shape, memory, stated_address(m, op));
        let origins = &mut self.builder.program.naming.allocated_at;
        origins
            .entry(allocation)
            .or_insert_with(|| names::origin(m, op));
        let view = self.own(allocation);
        self.mark(op, Mark::Birth(allocation));
        if self.loop_depth > 0 {
            // The pipeliner has yet to give an allocation with a stage as many buffers as it needs.
            self.act(
                op,
                Event::Allocate {
                    view,
                    is_new: m.attr(op, LOOP_STAGE).is_some(),
                },
                None,
            );
        }
        view
    }

    fn cut(&mut self, op: Op, mut shape: Shape) -> Option<Reg> {
        use ttg::AnyOp::*;
        let m = self.m;
        if let Some(subslice) = ttng::TmemSubslice::of(m, op) {
            let from = types::shape(m.ty(subslice.src(m)))?;
            let mut sizes = from.sizes.iter().zip(&shape.sizes);
            let narrowed = sizes
                .position(|(from, to)| from != to)
                .or(from.sizes.len().checked_sub(1))?;
            let mut offsets = vec![None; from.sizes.len()];
            offsets[narrowed] = Some(self.builder.constant(subslice.n(m).or(subslice.offset(m))?));
            return self.narrow(subslice.src(m), &shape, &offsets);
        }
        let (source, slicing) = match ttg::AnyOp::of(m, op)? {
            MemdescIndex(index) => {
                let offsets = [Some(self.register(index.index(m)))];
                return self.narrow(index.src(m), &shape, &offsets);
            }
            MemdescSubview(subview) => {
                let offsets: Vec<_> = subview
                    .offsets(m)
                    .iter()
                    .map(|&offset| Some(self.register(offset)))
                    .collect();
                return self.narrow(subview.src(m), &shape, &offsets);
            }
            MemdescSubslice(subslice) => {
                let offsets: Vec<_> = subslice
                    .offsets(m)
                    .iter()
                    .map(|&offset| Some(self.builder.constant(offset)))
                    .collect();
                return self.narrow(subslice.src(m), &shape, &offsets);
            }
            MemdescTrans(trans) => (
                trans.src(m),
                Slicing::Transpose(trans.order(m).iter().map(|&axis| axis as usize).collect()),
            ),
            MemdescReshape(reshape)
                if types::shape(m.ty(reshape.src(m)))?.bits() == shape.bits() =>
            {
                (reshape.src(m), Slicing::Reshape(shape.sizes))
            }
            // A larger view would reach into memory that is not known.
            MemdescReinterpret(reinterpret)
                if types::footprint(m.ty(reinterpret.result(m)))?
                    <= types::footprint(m.ty(reinterpret.src(m)))? =>
            {
                let from = types::shape(m.ty(reinterpret.src(m)))?;
                shape.irregular |= from.irregular || from.parts != shape.parts;
                (reinterpret.src(m), Slicing::Reinterpret(shape))
            }
            _ => return None,
        };
        let view = self.register(source);
        Some(self.builder.slice(view, slicing, None))
    }

    /// Cuts `shape` from `source`, at an offset along each dimension. Those that `shape` lacks are the first.
    fn narrow(&mut self, source: Value, shape: &Shape, offsets: &[Option<Reg>]) -> Option<Reg> {
        let (from, split) = (types::shape(self.ty(source))?, Split::of(self.ty(source)));
        let dropped = from.sizes.len().checked_sub(shape.sizes.len())?;
        let mut view = self.register(source);
        for (axis, &of) in from.sizes.iter().enumerate() {
            let kept = axis.checked_sub(dropped);
            let (size, offset) = (
                kept.map_or(1, |kept| shape.sizes[kept]),
                offsets.get(axis).copied().flatten(),
            );
            // Such a view lies in only some of the CTAs.
            if size < of
                && split
                    .bases
                    .iter()
                    .any(|basis| basis.get(axis).is_some_and(|&step| step >= size))
            {
                return None;
            }
            if offset.is_some() || size != of || kept.is_none() {
                let slicing = Slicing::Narrow {
                    dimension: kept.unwrap_or(0),
                    size,
                    of,
                    drops: kept.is_none(),
                };
                view = self.builder.slice(view, slicing, offset);
            }
        }
        Some(view)
    }
}
