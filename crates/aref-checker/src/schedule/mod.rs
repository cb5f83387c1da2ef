//! Decides whether some interleaving of the partitions' events goes wrong.
//!
//! [`Machine`] defines what that means: it takes one step at a time, in any order, and knows nothing of causality.
//! [`Analysis`] runs a single order with vector clocks, and notes a [`Suspicion`] wherever some other order could
//! fail. [`replay`] then builds that other order and runs it on the machine, so every finding is one that the
//! machine saw.

mod access;
mod analysis;
mod barrier;
mod buffers;
mod clock;
mod execution;
mod fingerprint;
mod forget;
mod machine;
#[cfg(test)]
mod oracle;
mod replay;
mod suspicion;

pub(crate) use access::Access;
pub(crate) use analysis::{Analysis, Source, Stop};
pub(crate) use machine::{Failure, Machine};
pub(crate) use replay::{Witness, replay};
pub(crate) use suspicion::{Hazard, Key, Suspicion};

use crate::program::{PartitionId, Placed};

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
