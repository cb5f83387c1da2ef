//! The ops on mbarriers.

use aref_dialects::ttng;
use aref_ir::Value;

use super::{Flow, Interpreter, Pause};
use crate::error::Result;
use crate::sync::{Barrier, Queue, Signal, Task, Wait};

const THREADS_PER_WARP: i64 = 32;

impl Interpreter<'_, '_> {
    /// The barrier in `buffer`, which must be initialised.
    pub(super) fn barrier(&self, buffer: Value) -> Result<Barrier> {
        let barrier = self.view(buffer)?.barrier();
        barrier.state().map(|_| barrier)
    }

    /// The barrier in `buffer`, which is about to be invalidated or initialised. No work may signal it any later.
    pub(super) fn retire_barrier(&mut self, buffer: Value) -> Result<Barrier> {
        let barrier = self.view(buffer)?.barrier();
        let own = Signal::Barrier(barrier.clone());
        while self
            .cta
            .pending
            .land_signal(|signal| *signal == own, self.port)?
        {}
        Ok(barrier)
    }

    pub(super) fn wait_barrier(&mut self, op: ttng::WaitBarrier) -> Result<Flow> {
        let m = self.m;
        if !self.holds(op.pred(m))? {
            return Ok(Flow::Next);
        }
        // Triton's Hopper pass sign-extends the parity to -1.
        let wait = Wait::Barrier(self.barrier(op.alloc(m))?, self.int(op.phase(m))? & 1 == 1);
        Ok(if wait.is_over() {
            Flow::Next
        } else {
            Flow::Pause(Pause::Wait(wait))
        })
    }

    pub(super) fn arrive(
        &mut self,
        buffer: Value,
        predicate: Option<Value>,
        count: i64,
        bytes: i64,
    ) -> Result {
        if !self.holds(predicate)? {
            return Ok(());
        }
        self.barrier(buffer)?.arrive(count as i32, bytes as i32)
    }

    /// Arrives once this partition's earlier tcgen05 work has landed.
    pub(super) fn commit(&mut self, buffer: Value, predicate: Option<Value>) -> Result {
        if !self.holds(predicate)? {
            return Ok(());
        }
        self.arrive_later(self.barrier(buffer)?, Queue::Tcgen05, 1)
    }

    /// Each thread arrives once its earlier `cp.async`s have landed.
    pub(super) fn arrive_after_copies(&mut self, op: ttng::AsyncCopyMbarrierArrive) -> Result {
        let barrier = self.barrier(op.barrier(self.m))?;
        let threads = self.partition.warps.saturating_mul(THREADS_PER_WARP) as i32;
        if !op.no_increment(self.m) {
            barrier.reserve(threads)?;
        }
        self.arrive_later(barrier, Queue::CpAsync, threads)
    }

    fn arrive_later(&mut self, barrier: Barrier, queue: Queue, count: i32) -> Result {
        let signal = Signal::Barrier(barrier.clone());
        self.issue(Task::new(queue, move |_| barrier.arrive(count, 0)).signalling(signal))
    }
}
