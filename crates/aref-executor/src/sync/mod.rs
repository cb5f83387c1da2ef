//! What partitions wait for: barriers, the slots of arefs, and the async work that signals them.

mod barrier;
mod channel;
mod pending;

use std::fmt;

pub use barrier::Barrier;
pub use channel::{Channel, Cursors, Exit, Exits, Side, Slot};
pub use pending::{Pending, Queue, Task};

/// Something that one partition or its async work changes, and another waits for.
#[derive(Clone, PartialEq)]
pub enum Signal {
    Barrier(Barrier),
    Slot(Exits),
}

/// What a blocked partition waits for.
pub enum Wait {
    /// For the barrier's phase with this parity to end.
    Barrier(Barrier, bool),
    /// For the other side of an aref to have left a slot this many times.
    Laps(Exits, u64),
    /// For the number of those times to lose this parity.
    Parity(Exits, bool),
}

impl Wait {
    /// A wait on an invalid barrier is over too, so that the op runs again and reports it.
    pub fn is_over(&self) -> bool {
        match self {
            Self::Barrier(barrier, parity) => {
                !barrier.state().is_ok_and(|state| state.blocks(*parity))
            }
            Self::Laps(exits, laps) => exits.laps() >= *laps,
            Self::Parity(exits, parity) => (exits.laps() % 2 == 1) != *parity,
        }
    }

    pub fn is_for(&self, signal: &Signal) -> bool {
        match (self, signal) {
            (Self::Barrier(own, _), Signal::Barrier(other)) => own == other,
            (Self::Laps(own, _) | Self::Parity(own, _), Signal::Slot(other)) => own == other,
            _ => false,
        }
    }
}

impl fmt::Display for Wait {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Barrier(barrier, _) => barrier.fmt(f),
            Self::Laps(exits, _) | Self::Parity(exits, _) => exits.fmt(f),
        }
    }
}
