//! The async work of one program that has been issued and has not landed.
//!
//! A task does all of its reading and writing at the moment that it lands.

use std::collections::VecDeque;

use aref_ir::Op;

use super::Signal;
use crate::error::Result;
use crate::memory::Port;

/// Where a task waits its turn. Each partition has its own queues, and all but the first land in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Queue {
    /// TMA loads and answers to launch control, which signal a barrier.
    Unordered,
    /// The same into the slot of an aref, and the exits that follow them.
    SlotLoads,
    CpAsync,
    TmaStores,
    Wgmma,
    Tcgen05,
}

type Work = Box<dyn FnOnce(&mut Port) -> Result>;

pub struct Task {
    queue: Queue,
    /// Whether it is the last of a group that waits count.
    ends_group: bool,
    signal: Option<Signal>,
    work: Work,
}

impl Task {
    pub fn new(queue: Queue, work: impl FnOnce(&mut Port) -> Result + 'static) -> Self {
        Self {
            queue,
            ends_group: false,
            signal: None,
            work: Box::new(work),
        }
    }

    pub fn ending_group(self) -> Self {
        Self {
            ends_group: true,
            ..self
        }
    }

    /// Says what its work changes that a partition may be waiting for.
    pub fn signalling(self, signal: Signal) -> Self {
        Self {
            signal: Some(signal),
            ..self
        }
    }
}

struct Issued {
    op: Op,
    partition: usize,
    task: Task,
}

impl Issued {
    fn is_in(&self, partition: usize, queue: Queue) -> bool {
        self.partition == partition && self.task.queue == queue
    }
}

/// Tasks, the oldest first.
#[derive(Default)]
pub struct Pending(VecDeque<Issued>);

impl Pending {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn push(&mut self, op: Op, partition: usize, task: Task) {
        self.0.push_back(Issued {
            op,
            partition,
            task,
        });
    }

    /// Lands the task at `index`, after those that have to land before it.
    pub fn land(&mut self, mut index: usize, port: &mut Port) -> Result {
        let (partition, queue) = (self.0[index].partition, self.0[index].task.queue);
        let mut earlier = 0;
        while queue != Queue::Unordered && earlier < index {
            if self.0[earlier].is_in(partition, queue) {
                self.run(earlier, port)?;
                index -= 1;
            } else {
                earlier += 1;
            }
        }
        self.run(index, port)
    }

    /// Lands all but the newest `keep` groups of one queue.
    pub fn land_groups(
        &mut self,
        partition: usize,
        queue: Queue,
        keep: usize,
        port: &mut Port,
    ) -> Result {
        let ends_group =
            |&index: &usize| self.0[index].is_in(partition, queue) && self.0[index].task.ends_group;
        match (0..self.len()).rev().filter(ends_group).nth(keep) {
            Some(index) => self.land(index, port),
            None => Ok(()),
        }
    }

    /// Lands the oldest task whose signal `is_wanted`, and says whether there was one.
    pub fn land_signal(
        &mut self,
        is_wanted: impl Fn(&Signal) -> bool,
        port: &mut Port,
    ) -> Result<bool> {
        let signals = |issued: &Issued| issued.task.signal.as_ref().is_some_and(&is_wanted);
        match self.0.iter().position(signals) {
            Some(index) => self.land(index, port).map(|()| true),
            None => Ok(false),
        }
    }

    /// Lands the oldest tasks until only `keep` are left.
    pub fn land_all_but(&mut self, keep: usize, port: &mut Port) -> Result {
        while self.len() > keep {
            self.run(0, port)?;
        }
        Ok(())
    }

    fn run(&mut self, index: usize, port: &mut Port) -> Result {
        let Issued { op, task, .. } = self.0.remove(index).expect("the index is that of a task");
        (task.work)(port).map_err(|trap| trap.at(op))
    }
}
