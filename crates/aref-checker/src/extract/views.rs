//! Translates the ops that allocate memory and cut views from it.

use aref_ir::{Op, Value};

use super::builder::Namespace;
use super::{Emitted, Emitter, names, types};
use crate::program::{Allocation, AllocationId, Event, Expr, Memory, Reg, Shape, Slicing};

/// No GPU has this many bits of shared memory, and no product of strides below it overflows.
const LARGEST_ALLOCATION: i64 = 1 << 40;

impl Emitter<'_> {
    /// The register of `result`, if `op` is one that makes a view.
    pub(super) fn derive_view(&mut self, op: Op, result: Value) -> Emitted<Option<Reg>> {
        let m = self.m;
        if !types::is_view(m.ty(result)) || matches!(m.name(op), "arith.select" | "ub.poison") {
            return Ok(None);
        }
        let is_sane = |shape: &Shape| {
            shape.sizes.iter().all(|&size| size > 0) && shape.bits() < LARGEST_ALLOCATION
        };
        let shape = types::shape(m.ty(result)).filter(is_sane);
        let view = shape.and_then(|shape| match m.name(op) {
            "ttg.local_alloc" | "ttng.tmem_alloc" => {
                Some(self.allocate(op, shape, types::is_in_tensor_memory(m.ty(result))))
            }
            _ => self.cut(op, shape),
        });
        view.map(Some)
            .ok_or_else(|| self.refuse(op, "makes a view of memory that is not modelled"))
    }

    fn allocate(&mut self, op: Op, shape: Shape, in_tensor_memory: bool) -> Reg {
        let name = self
            .builder
            .unique_name(Namespace::Allocations, names::allocation_name(self.m, op));
        let allocations = &mut self.builder.program.allocations;
        allocations.push(Allocation {
            name,
            shape,
            memory: if in_tensor_memory {
                Memory::Tensor
            } else {
                Memory::Shared
            },
            address: None,
            shares_with: Vec::new(),
        });
        let whole = Expr::Whole(AllocationId::new(allocations.len() - 1));
        let view = self.builder.define(whole);
        if self.loop_depth > 0 {
            // The pipeliner has yet to give an allocation with a stage as many buffers as it needs.
            self.act(
                op,
                Event::Allocate {
                    view,
                    is_new: self.m.attr(op, "loop.stage").is_some(),
                },
                None,
            );
        }
        view
    }

    fn cut(&mut self, op: Op, mut shape: Shape) -> Option<Reg> {
        let m = self.m;
        let (&source, indices) = m.operands(op).split_first()?;
        let (from, view) = (types::shape(m.ty(source))?, self.register(source));
        let offsets: Vec<Option<Reg>> = match m.name(op) {
            "ttg.memdesc_index" | "ttg.memdesc_subview" => indices
                .iter()
                .map(|&index| Some(self.register(index)))
                .collect(),
            "ttg.memdesc_subslice" => m
                .attr(op, "offsets")?
                .as_ints()?
                .iter()
                .map(|&offset| Some(self.builder.constant(offset)))
                .collect(),
            "ttng.tmem_subslice" => {
                let offset = self
                    .builder
                    .constant(m.int_attr(op, "N").or_else(|| m.int_attr(op, "offset"))?);
                let last = from.sizes.len().checked_sub(1)?;
                let narrowed = from
                    .sizes
                    .iter()
                    .zip(&shape.sizes)
                    .position(|(from, to)| from != to)
                    .unwrap_or(last);
                (0..=last)
                    .map(|dimension| (dimension == narrowed).then_some(offset))
                    .collect()
            }
            name => {
                shape.irregular |= from.irregular;
                let slicing = match name {
                    "ttg.memdesc_trans" => Slicing::Transpose(
                        m.attr(op, "order")?
                            .as_ints()?
                            .iter()
                            .map(|&axis| axis as usize)
                            .collect(),
                    ),
                    "ttg.memdesc_reshape" if shape.bits() == from.bits() => {
                        Slicing::Reshape(shape.sizes)
                    }
                    "ttg.memdesc_reinterpret" => Slicing::Reinterpret(shape),
                    _ => return None,
                };
                return Some(self.builder.slice(view, slicing, None));
            }
        };
        let dropped = from.sizes.len().checked_sub(shape.sizes.len())?;
        let narrowed = from
            .sizes
            .iter()
            .enumerate()
            .fold(view, |view, (axis, &of)| {
                let kept = axis.checked_sub(dropped);
                let (size, offset) = (
                    kept.map_or(1, |kept| shape.sizes[kept]),
                    offsets.get(axis).copied().flatten(),
                );
                let slicing = Slicing::Narrow {
                    dimension: kept.unwrap_or(0),
                    size,
                    of,
                    drops: kept.is_none(),
                };
                if offset.is_none() && size == of && kept.is_some() {
                    view
                } else {
                    self.builder.slice(view, slicing, offset)
                }
            });
        Some(narrowed)
    }
}
