//! Cluster launch control, by which a program takes over one that has not been started.
//!
//! A response is two integers: 1 if a program was cancelled and else 0, and that program's index.

use aref_ir::Value;

use super::Interpreter;
use crate::Schedule;
use crate::error::Result;
use crate::value::{Cause, Element, Tensor};

const RESPONSE_BYTES: usize = 16;

impl Interpreter<'_, '_> {
    /// It succeeds while any program is left. Under a random schedule it may fail sooner, as on a GPU with more SMs.
    fn cancel(&mut self) -> Tensor {
        let may_fail = matches!(self.cta.grid.options.schedule, Schedule::Random { .. });
        let fails = may_fail && self.cta.random.u8(..4) == 0;
        match if fails {
            None
        } else {
            self.cta.grid.take_next()
        } {
            Some(index) => {
                self.cta.steps = 0;
                vec![1, index as i64].into()
            }
            None => vec![0i64, 0].into(),
        }
    }

    pub(super) fn try_cancel_now(&mut self) -> Result {
        let response = self.cancel();
        self.give(response)
    }

    pub(super) fn try_cancel(&mut self, buffer: Value, barrier: Option<Value>) -> Result {
        let response = Element::Int(64).encode(self.cancel().data());
        self.fill(buffer, barrier, RESPONSE_BYTES, move |_| Ok(response))
    }

    pub(super) fn is_canceled(&mut self, response: Value) -> Result {
        self.give(Tensor::bool(self.canceled(response)?.is_some()))
    }

    pub(super) fn canceled_id(&mut self, response: Value, axis: usize) -> Result {
        self.give(match self.canceled(response)? {
            Some(index) => Tensor::int(self.cta.grid.ids(index)[axis].into()),
            None => Tensor::poison(Element::Int(32), Cause::Poison(self.op())),
        })
    }

    fn canceled(&self, response: Value) -> Result<Option<u64>> {
        let response = self.tensor(response)?;
        response.check_defined(None, "a query of launch control")?;
        let words = response.values::<i64>(2);
        Ok((words[0] != 0).then_some(words[1] as u64))
    }
}
