//! What to look at for each kind of fault, where its description knows nothing more particular.

use super::FaultKind;

pub(super) fn usual_hint(kind: FaultKind) -> Option<&'static str> {
    Some(match kind {
        FaultKind::Deadlock => {
            "a wait passes once the barrier's phase differs from its parity, so a producer's first lap waits with \
             parity 1 and a consumer's with 0; and every path, with no trips too, must make the arrivals that the \
             count asks for"
        }
        FaultKind::Race => {
            "hand a buffer over only when its last access is done: wait for an async op, or release by its commit, \
             and wait on the barrier before each access"
        }
        FaultKind::OutOfBounds => "an index must wrap at the ring's depth, in a prologue too",
        FaultKind::UseAfterFree => {
            "wait for every copy and MMA before its buffer is freed or the kernel ends"
        }
        FaultKind::CountOutOfRange => {
            "a barrier's count is the number of arrivals in one phase, and is at least 1"
        }
        FaultKind::PhaseOutOfRange => {
            "a wait takes the lowest bit of the lap's number: mask it with & 1"
        }
        FaultKind::TooManyArrivals | FaultKind::LappedPhase | FaultKind::UnobservedPhase => {
            "a barrier's count must be the number of arrivals in one phase, and whoever arrives must first have waited \
             for the slot"
        }
        FaultKind::ByteMismatch => {
            "expect the bytes of all the copies that signal this phase, and no more"
        }
        FaultKind::UseBeforeInit => {
            "initialise the barrier of every slot before the partitions start"
        }
        FaultKind::UseAfterInvalidate => {
            "invalidate a barrier only after every partition has ended, and every copy and commit to it has landed"
        }
        FaultKind::SecondInit => "invalidate a barrier before initialising it again",
        FaultKind::Misaligned => {
            "make each slot a multiple of 128 bytes, or give the buffer a layout that is"
        }
        FaultKind::UnawaitedResult => {
            "pass the result through a wait for its wgmma, and use what the wait returns"
        }
        FaultKind::OverlappingAllocations => {
            "give the two other offsets, or end one's life before the other's starts"
        }
        _ => return None,
    })
}
