//! The async matrix products of Hopper and Blackwell. They read their buffers when they land.

use std::cell::OnceCell;
use std::rc::Rc;

use aref_dialects::ttng;
use aref_ir::{Op, Value};

use super::Interpreter;
use super::dot::{Matrix, product};
use super::local::unchunked_scales;
use crate::error::Result;
use crate::memory::View;
use crate::sync::{Queue, Task};
use crate::value::{Cause, Contents, Tensor};

/// A factor of an async product.
enum Factor {
    InRegisters(Matrix),
    InMemory(Rc<View>),
}

impl Factor {
    fn read(self, op: Op) -> Matrix {
        match self {
            Self::InRegisters(matrix) => matrix,
            Self::InMemory(view) => Matrix::load(&view, op),
        }
    }
}

/// Reads the two factors of a tcgen05 MMA.
type Factors = Box<dyn FnOnce() -> Result<(Matrix, Matrix)>>;

impl Interpreter<'_, '_> {
    fn factor(&self, value: Value) -> Result<Factor> {
        if self.m.ty(value).is_tensor() {
            self.matrix(value).map(Factor::InRegisters)
        } else {
            self.view(value).map(Factor::InMemory)
        }
    }

    pub(super) fn wgmma(&mut self, op: ttng::WarpGroupDot) -> Result {
        let (m, read) = (self.m, self.op());
        let (a, b) = (self.factor(op.a(m))?, self.factor(op.b(m))?);
        let (shape, element) = (self.shape(op.c(m)), self.element(op.c(m))?);
        // The accumulator may be that of an earlier product, which lands before this one.
        let accumulator = match self.contents(op.c(m)) {
            _ if !self.holds(op.use_c(m))? => None,
            Contents::InFlight(earlier, result) => Some((earlier, result)),
            _ => Some((read, Rc::new(OnceCell::from(self.tensor(op.c(m))?)))),
        };
        let result = Rc::new(OnceCell::new());
        self.give(Contents::InFlight(read, Rc::clone(&result)))?;
        let task = Task::new(Queue::Wgmma, move |_| {
            let addend = accumulator.map(|(earlier, cell)| match cell.get() {
                Some(tensor) => tensor.clone(),
                None => Tensor::poison(element, Cause::NotAwaited(earlier)),
            });
            _ = result.set(product(
                &a.read(read),
                &b.read(read),
                addend,
                &shape,
                element,
            )?);
            Ok(())
        });
        self.issue(task.ending_group())?;
        if op.is_async(m) {
            Ok(())
        } else {
            self.await_groups(Queue::Wgmma, 0)
        }
    }

    pub(super) fn tcgen05_mma(&mut self, op: ttng::MmaV5) -> Result {
        let (m, read) = (self.m, self.op());
        if !self.holds(op.pred(m))? {
            return Ok(());
        }
        let (factors, accumulator) = (self.tcgen05_factors(op)?, self.view(op.d(m))?);
        let accumulates = self.holds(op.use_d(m))?;
        let task = Task::new(Queue::Tcgen05, move |_| {
            let ((a, b), addend) = (factors()?, accumulates.then(|| accumulator.load(read)));
            accumulator.store(&product(
                &a,
                &b,
                addend,
                &accumulator.shape(),
                accumulator.element,
            )?);
            Ok(())
        });
        self.issue(task.ending_group())?;
        for (&barrier, &predicate) in op.barriers(m).iter().zip(op.barrier_preds(m)) {
            self.commit(barrier, Some(predicate))?;
        }
        if self.plan.synchronous_mmas.contains(&read) {
            self.await_groups(Queue::Tcgen05, 0)?;
        }
        Ok(())
    }

    fn tcgen05_factors(&self, op: ttng::MmaV5) -> Result<Factors> {
        let (m, read) = (self.m, self.op());
        let (a, b) = (self.view(op.a(m))?, self.view(op.b(m))?);
        let Some(scaled) = ttng::TcGen5MmaScaled::of(m, read) else {
            let is_unsigned = op.is_unsigned(m);
            let load = move |view: &View| match Matrix::load(view, read) {
                matrix if is_unsigned => matrix.unsigned(),
                matrix => matrix,
            };
            return Ok(Box::new(move || Ok((load(&a), load(&b)))));
        };
        let [rows, columns] = self.shape(op.d(m))[..] else {
            return Err(self.unsupported());
        };
        let a_scales = unchunked_scales(self.view(scaled.a_scale(m))?, rows);
        let b_scales = unchunked_scales(self.view(scaled.b_scale(m))?, columns);
        let (a_format, b_format) = (scaled.a_type(m), scaled.b_type(m));
        // Values of 4 bits are packed along K, unless the factor is shorter than the accumulator.
        let a_packs_columns = a.shape().first() == Some(&rows);
        let b_packs_columns = b.shape().last() != Some(&columns);
        Ok(Box::new(move || {
            let (a, b) = (Matrix::load(&a, read), Matrix::load(&b, read));
            Ok((
                a.decoded(a_format, a_packs_columns)?
                    .scaled(&Matrix::load(&a_scales, read), true)?,
                b.decoded(b_format, b_packs_columns)?
                    .scaled(&Matrix::load(&b_scales, read), false)?,
            ))
        }))
    }
}
