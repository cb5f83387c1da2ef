//! Decides whether some interleaving of the partitions' events goes wrong.
//!
//! [`Machine`] defines what that means: it takes one step at a time, in any order, and knows nothing of causality.
//! [`Analysis`] runs a single order with vector clocks, and stops where some other order could differ from it.
//! [`replay`] then builds that other order and runs it on the machine, so every fault is one that the machine saw.

mod analysis;
mod barrier;
mod clock;
mod fingerprint;
mod machine;
#[cfg(test)]
mod oracle;
mod replay;

pub(crate) use analysis::{Analysis, Source, Stop};
pub(crate) use machine::{Failure, Machine};
pub(crate) use replay::{Witness, replay};

use crate::program::{Engine, Event, PartitionId, Placed, Use, ViewId};

/// The events of each partition, in its own order.
#[derive(Clone, Debug)]
pub(crate) struct Traces(pub Vec<Vec<Placed>>);

impl Traces {
    pub(crate) fn get(&self, id: EventId) -> Option<&Placed> {
        self.0[id.partition.index()].get(id.index as usize)
    }

    pub(crate) fn partitions(&self) -> impl Iterator<Item = PartitionId> + use<> {
        (0..self.0.len()).map(PartitionId::new)
    }
}

impl std::ops::Index<EventId> for Traces {
    type Output = Placed;

    fn index(&self, id: EventId) -> &Placed {
        &self.0[id.partition.index()][id.index as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct EventId {
    pub partition: PartitionId,
    pub index: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Step {
    /// A partition executes its next event.
    Run(EventId),
    /// A copy or a signal reaches its barrier.
    Land(EventId),
}

impl Step {
    pub(crate) fn event(self) -> EventId {
        let (Self::Run(id) | Self::Land(id)) = self;
        id
    }
}

/// The memory access that an event starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Access {
    pub partition: PartitionId,
    pub view: ViewId,
    /// `None` for a copy that signals a barrier.
    pub engine: Option<Engine>,
    pub usage: Use,
}

impl Access {
    pub(crate) fn of(event: Event, partition: PartitionId) -> Option<Self> {
        let (view, engine, usage) = match event {
            Event::Access {
                view,
                engine,
                usage,
            } => (view, Some(engine), usage),
            Event::Copy { view, .. } => (view, None, Use::Write),
            Event::Free { view } => (view, Some(Engine::Thread), Use::Write),
            _ => return None,
        };
        Some(Self {
            partition,
            view,
            engine,
            usage,
        })
    }

    /// Whether `self` has to be finished before `next` starts, if they overlap.
    fn must_finish_before(&self, next: &Self) -> bool {
        let is_in_order = self.partition == next.partition
            && match self.engine {
                Some(Engine::Thread) => true,
                Some(Engine::TensorCore) => {
                    next.engine == self.engine
                        && self
                            .usage
                            .is_pipelined_before(next.usage, self.view == next.view)
                }
                _ => false,
            };
        self.usage.conflicts_with(next.usage) && !is_in_order
    }
}
