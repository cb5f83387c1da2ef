//! Allocating, viewing, reading and writing shared and tensor memory.

use std::rc::Rc;

use aref_dialects::ttg::{self, Layout, MemDesc};
use aref_dialects::ttng;
use aref_ir::Value;
use aref_ir::scalar::{FloatFunction, FloatOp, ScalarOp};

use super::Interpreter;
use super::elementwise::evaluate;
use super::global::update_of;
use super::shape::places_along;
use crate::error::{Result, Trap};
use crate::memory::{Placement, View};
use crate::sync::{Queue, Task};
use crate::value::{Contents, Strided, Tensor};

/// The case `max` of `#ttng.redOp`.
const RED_MAX: i64 = 2;

/// Buffers and views.
impl Interpreter<'_, '_> {
    /// Each time that it runs, an allocation is new memory.
    pub(super) fn allocate(&mut self, initial: Option<Value>) -> Result {
        let result = self.result();
        if let Contents::Absent = self.partition.get(result) {
            self.partition.bytes += self.plan.ops[self.op()].bytes;
        }
        let placement = if self.plan.reinterprets {
            self.placement(result)
        } else {
            None
        };
        let view = View::allocate(
            self.op(),
            self.element(result)?,
            &self.shape(result),
            placement,
        );
        if let Some(initial) = initial {
            view.store(&self.tensor(initial)?);
        }
        self.give(view)
    }

    fn placement(&mut self, buffer: Value) -> Option<Placement> {
        let ty = self.m.ty(buffer);
        let placement = self.cta.placements.entry(ty.clone());
        placement
            .or_insert_with(|| Placement::of(MemDesc::of(ty)?))
            .clone()
    }

    /// A view that cannot be made is a fault only if it is used, since a pipelined loop makes some that it never uses.
    pub(super) fn derive_view(
        &mut self,
        source: Value,
        derive: impl FnOnce(&mut Self, &View) -> Result<View>,
    ) -> Result {
        match self.view(source).and_then(|view| derive(self, &view)) {
            Ok(view) => self.give(view),
            Err(trap) => self.give(Contents::Invalid(trap.at(self.op()))),
        }
    }

    pub(super) fn slice(&self, view: &View, origin: &[i64]) -> Result<View> {
        view.slice(origin, &self.shape(self.result()))
    }

    pub(super) fn reinterpret(&mut self, view: &View) -> Result<View> {
        let result = self.result();
        view.reinterpreted(
            self.element(result)?,
            &self.shape(result),
            self.placement(result),
        )
    }

    pub(super) fn tmem_subslice(&self, op: ttng::TmemSubslice, view: &View) -> Result<View> {
        let (m, rank) = (self.m, view.shape().len());
        let (axis, offset) = match op.n(m) {
            Some(column) => (rank.saturating_sub(1), column),
            None => (op.dim(m).unwrap_or(1) as usize, op.offset(m).unwrap_or(0)),
        };
        if axis >= rank
            || self.shape(self.result()).len() != rank
            || self.element(self.result())? != view.element
        {
            return Err(self.unsupported());
        }
        let mut origin = vec![0; rank];
        origin[axis] = offset;
        self.slice(view, &origin)
    }

    pub(super) fn is_scales(&self, buffer: Value) -> bool {
        let layout = MemDesc::of(self.m.ty(buffer)).and_then(|buffer| Layout::of(buffer.encoding));
        layout.is_some_and(Layout::is_scales)
    }
}

/// Accesses.
impl Interpreter<'_, '_> {
    pub(super) fn load_local(&mut self, buffer: Value) -> Result {
        self.give(self.view(buffer)?.load(self.op()))
    }

    pub(super) fn store_local(&mut self, tile: Value, buffer: Value) -> Result {
        self.view(buffer)?.store(&self.tensor(tile)?);
        Ok(())
    }

    pub(super) fn local_gather(&mut self, op: ttg::LocalGather) -> Result {
        let m = self.m;
        let picked = self.indexed(op.src(m), op.indices(m), op.axis(m), None)?;
        self.give(picked.load(self.op()))
    }

    pub(super) fn local_scatter(&mut self, op: ttg::LocalScatter) -> Result {
        let m = self.m;
        self.indexed(op.dst(m), op.indices(m), op.axis(m), None)?
            .store(&self.tensor(op.values(m))?);
        Ok(())
    }

    /// The elements take effect one by one, since several may have the same index.
    pub(super) fn local_atomic(&mut self, op: ttg::LocalAtomicScatterRmw) -> Result {
        let (m, update) = (self.m, update_of(op.atomic_rmw_op(self.m))?);
        let (values, len) = (self.tensor(op.values(m))?, self.len(op.values(m)));
        let mask = self
            .optional_tensor(op.mask(m))?
            .unwrap_or_else(|| Tensor::bool(true));
        mask.check_defined(None, "the mask of an access")?;
        let mask = mask.values::<i64>(len);
        let picked = self.indexed(op.dst(m), op.indices(m), op.axis(m), Some(&mask))?;
        let element = picked.element;
        let mut olds = vec![Tensor::zero(element); len];
        for index in (0..len).filter(|&index| mask[index] != 0) {
            let (cell, operand) = (picked.index(index as i64)?, values.pick(&[index]));
            let old = cell.load(self.op());
            let mut bytes = element.encode(old.data());
            update.apply(element, &mut bytes, &element.encode(operand.data()));
            cell.store(&Tensor::from(element.decode(&bytes)).tainted_by(&[&old, &operand]));
            olds[index] = old;
        }
        self.give(Tensor::concat(&olds, 1))
    }

    /// The elements of `buffer` that `indices` pick along `axis`.
    fn indexed(
        &self,
        buffer: Value,
        indices: Value,
        axis: i64,
        mask: Option<&[i64]>,
    ) -> Result<View> {
        let (view, shape) = (self.view(buffer)?, self.shape(indices));
        let indices = self.tensor(indices)?;
        indices.check_defined(mask, "an address")?;
        let places = places_along(&view.shape(), &indices, &shape, axis as usize);
        let is_left_out = |index: usize| mask.is_some_and(|mask| mask[index] == 0);
        let resolve =
            |(index, place): (usize, Option<usize>)| place.or(is_left_out(index).then_some(0));
        match places
            .into_iter()
            .enumerate()
            .map(resolve)
            .collect::<Option<Vec<_>>>()
        {
            Some(places) => Ok(view.picked(&places)),
            None => Err(Trap::fault(
                "access outside its buffer: an index is out of range",
            )),
        }
    }

    /// It may also reduce each row.
    pub(super) fn tmem_load(&mut self, op: ttng::TmemLoad) -> Result {
        let m = self.m;
        let view = self.view(op.src(m))?;
        if (view.len(), view.element) != (self.len(op.result(m)), self.element(op.result(m))?) {
            return Err(Trap::unsupported(
                "a load of another type than its buffer's",
            ));
        }
        let mut tile = view.load(self.op());
        self.give(tile.clone())?;
        let (Some(reduced), Some(kind)) = (op.red(m), op.red_op(m)) else {
            return Ok(());
        };
        let (element, rows) = (view.element, self.len(reduced));
        if view.shape().first() != Some(&rows) || self.element(reduced)? != element {
            return Err(self.unsupported());
        }
        let apply = |op, operands: &[&Tensor]| evaluate(op, operands, element, element, self.op());
        if op.abs(m) {
            tile = apply(ScalarOp::FloatFunction(FloatFunction::Abs), &[&tile])?;
        }
        let combine = ScalarOp::Float(match (kind.as_case() == Some(RED_MAX), op.nan(m)) {
            (true, true) => FloatOp::Maximum,
            (true, false) => FloatOp::MaxNumber,
            (false, true) => FloatOp::Minimum,
            (false, false) => FloatOp::MinNumber,
        });
        let columns = view.len() / rows;
        let column = |column| tile.gather(&Strided::new(column, [(rows, columns)]));
        let extreme = (1..columns).try_fold(column(0), |extreme, next| {
            apply(combine, &[&extreme, &column(next)])
        })?;
        self.partition.set(reduced, extreme.into());
        Ok(())
    }

    pub(super) fn tmem_copy(&mut self, op: ttng::TmemCopy) -> Result {
        let (m, read) = (self.m, self.op());
        let (mut source, target) = (self.view(op.src(m))?, self.view(op.dst(m))?);
        if (source.len(), source.element) != (target.len(), target.element) {
            return Err(Trap::unsupported(
                "a copy into a buffer of another size or type",
            ));
        }
        if self.is_scales(op.dst(m)) {
            source = unchunked_scales(source, target.shape()[0]);
        }
        if source.shape() != target.shape() {
            return Err(Trap::unsupported("a copy into a buffer of another shape"));
        }
        self.issue(Task::new(Queue::Tcgen05, move |_| {
            target.store(&source.load(read));
            Ok(())
        }))?;
        op.barrier(m)
            .map_or(Ok(()), |barrier| self.commit(barrier, None))
    }
}

/// The scales in `view` as a matrix of `rows` rows.
///
/// A buffer of another shape holds them in chunks of 128 rows and 4 columns, as the hardware takes them.
pub(super) fn unchunked_scales(view: Rc<View>, rows: usize) -> Rc<View> {
    let is_matrix = matches!(view.shape()[..], [own, _] if own == rows);
    if is_matrix || !rows.is_multiple_of(128) || !view.len().is_multiple_of(4 * rows) {
        return view;
    }
    let columns = view.len() / rows;
    let chunks = view.reshaped(&[rows / 128, columns / 4, 32, 4, 4]);
    Rc::new(chunks.permuted(&[0, 3, 2, 1, 4]).reshaped(&[rows, columns]))
}
