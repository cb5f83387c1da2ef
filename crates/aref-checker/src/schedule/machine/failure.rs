//! What can go wrong at one step of the machine.

use crate::program::{BarrierId, Misuse};
use crate::schedule::{EventId, Hazard};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Failure {
    Deadlock,
    /// The step meets this earlier event, which is still in flight, or is not fenced, or left a barrier valid.
    Conflict {
        hazard: Hazard,
        earlier: EventId,
    },
    Misuse(Misuse),
    Misaligned,
    CountOutOfRange(i32),
    SecondInit,
    /// The step initialises a barrier while this signal, meant for its last life, is still to land.
    InitUnderSignal {
        signal: EventId,
    },
    /// The barrier is not valid, and was last invalidated here, if ever.
    InvalidBarrier {
        barrier: BarrierId,
        ended_by: Option<EventId>,
    },
    TooManyArrivals(BarrierId),
    TooManyBytes(BarrierId),
    /// The step arrives in a new phase, and no wait has seen the last one.
    UnobservedPhase(BarrierId),
    /// The same by a multicast commit that does not end the phase. That is allowed, unless timing decides which phase
    /// the commit falls into.
    EarlyMulticast(BarrierId),
    /// The step ends a phase while this copy is still to signal the barrier.
    CopyOutlivesPhase {
        barrier: BarrierId,
        copy: EventId,
    },
    /// The step ends a phase, and so blocks this wait, which was free to pass.
    Lapped {
        barrier: BarrierId,
        wait: EventId,
    },
}

impl Failure {
    pub(crate) fn hazard(self) -> Hazard {
        match self {
            Self::Conflict { hazard, .. } => hazard,
            Self::Misuse(misuse) if misuse.is_survivable() => Hazard::Misuse,
            Self::Misaligned => Hazard::Misaligned,
            Self::UnobservedPhase(_) | Self::EarlyMulticast(_) => Hazard::UnobservedPhase,
            _ => Hazard::Protocol,
        }
    }

    /// The barrier that the failure is about, which may be one of several that the step reaches.
    pub(crate) fn barrier(self) -> Option<BarrierId> {
        match self {
            Self::InvalidBarrier { barrier, .. }
            | Self::TooManyArrivals(barrier)
            | Self::TooManyBytes(barrier)
            | Self::UnobservedPhase(barrier)
            | Self::EarlyMulticast(barrier)
            | Self::CopyOutlivesPhase { barrier, .. }
            | Self::Lapped { barrier, .. } => Some(barrier),
            _ => None,
        }
    }
}
