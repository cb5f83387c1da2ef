//! The state of one initialised mbarrier, as the PTX ISA defines it.

/// An initialised mbarrier. An invalid one is `Option::None`.
///
/// A phase ends, and the next begins, when no arrival is pending and no bytes are due. Each method that can bring
/// that about returns whether it did.
///
/// ```
/// use aref_checker::Mbarrier;
///
/// let mut full = Mbarrier::new(1)?;
/// assert!(!full.arrive(1, 4096)?); // `barrier_expect`: the bytes are still due.
/// assert!(full.blocks(false));
/// assert!(full.deliver(4096)?); // The copy lands.
/// assert!(!full.blocks(false));
/// # Ok::<(), aref_checker::MbarrierError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Mbarrier {
    phase: u32,
    expected: i32,
    pending: i32,
    bytes: i64,
}

/// A use of an [`Mbarrier`] that PTX leaves undefined, or after which its phase cannot end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, thiserror::Error)]
#[non_exhaustive]
pub enum MbarrierError {
    /// An arrival count or a byte count that an mbarrier cannot hold.
    #[error("the count {0} is out of an mbarrier's range")]
    CountOutOfRange(i32),
    /// An arrival would take the pending count below zero.
    #[error("more arrivals than the barrier's phase awaits")]
    TooManyArrivals,
    /// All arrivals are in, and more bytes have landed than they announced.
    #[error("more bytes than the barrier's phase expects")]
    TooManyBytes,
}

impl Mbarrier {
    /// The largest arrival count or byte count.
    pub const MAX_COUNT: i32 = (1 << 20) - 1;

    /// A barrier in phase 0, each of whose phases awaits `count` arrivals.
    pub fn new(count: i32) -> Result<Self, MbarrierError> {
        check_range(count, 1)?;
        Ok(Self {
            phase: 0,
            expected: count,
            pending: count,
            bytes: 0,
        })
    }

    /// How many phases have ended.
    pub fn phase(&self) -> u32 {
        self.phase
    }

    /// The arrivals that each phase awaits.
    pub fn expected(&self) -> i32 {
        self.expected
    }

    /// The arrivals that the current phase still awaits.
    pub fn pending(&self) -> i32 {
        self.pending
    }

    /// The bytes that are still due. It is negative while a copy is ahead of its `barrier_expect`.
    pub fn bytes(&self) -> i64 {
        self.bytes
    }

    /// Whether a wait with this parity (true for 1) has to go on waiting.
    pub fn blocks(&self, parity: bool) -> bool {
        (self.phase % 2 == 1) == parity
    }

    /// Adds `bytes` to those that are due, then arrives `count` times.
    pub fn arrive(&mut self, count: i32, bytes: i32) -> Result<bool, MbarrierError> {
        check_range(count, 1)?;
        check_range(bytes, 0)?;
        if count > self.pending {
            return Err(MbarrierError::TooManyArrivals);
        }
        self.pending -= count;
        self.bytes += i64::from(bytes);
        self.settle()
    }

    /// Counts the bytes of a copy that has landed.
    pub fn deliver(&mut self, bytes: i32) -> Result<bool, MbarrierError> {
        self.bytes -= i64::from(bytes);
        self.settle()
    }

    /// Makes the current phase await `count` more arrivals, as `cp.async.mbarrier.arrive` does when it is issued.
    pub fn reserve(&mut self, count: i32) {
        self.pending = self.pending.saturating_add(count);
    }

    fn settle(&mut self) -> Result<bool, MbarrierError> {
        if self.pending > 0 || self.bytes > 0 {
            return Ok(false);
        }
        if self.bytes < 0 {
            return Err(MbarrierError::TooManyBytes);
        }
        self.phase = self.phase.wrapping_add(1);
        self.pending = self.expected;
        Ok(true)
    }
}

fn check_range(count: i32, least: i32) -> Result<(), MbarrierError> {
    if (least..=Mbarrier::MAX_COUNT).contains(&count) {
        Ok(())
    } else {
        Err(MbarrierError::CountOutOfRange(count))
    }
}

#[cfg(test)]
mod tests {
    use super::{Mbarrier, MbarrierError};

    #[test]
    fn a_phase_ends_when_arrivals_and_bytes_are_both_in() {
        let mut barrier = Mbarrier::new(2).unwrap();
        assert!(barrier.blocks(false) && !barrier.blocks(true));
        assert_eq!(barrier.deliver(64), Ok(false));
        assert_eq!(barrier.arrive(1, 64), Ok(false));
        barrier.reserve(32);
        assert_eq!(barrier.arrive(1, 0), Ok(false));
        assert_eq!(barrier.arrive(32, 0), Ok(true));
        assert_eq!((barrier.phase(), barrier.pending()), (1, 2));
        assert!(barrier.blocks(true) && !barrier.blocks(false));
    }

    #[test]
    fn refuses_what_ptx_leaves_undefined() {
        assert_eq!(Mbarrier::new(0), Err(MbarrierError::CountOutOfRange(0)));
        let mut barrier = Mbarrier::new(1).unwrap();
        assert_eq!(barrier.arrive(2, 0), Err(MbarrierError::TooManyArrivals));
        assert_eq!(barrier.arrive(1, 8), Ok(false));
        assert_eq!(barrier.deliver(16), Err(MbarrierError::TooManyBytes));
    }
}
