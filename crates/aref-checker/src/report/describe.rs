//! The sentence for each way in which a step can fail.

use super::FaultKind;
use super::words::{Words, counted};
use crate::Mbarrier;
use crate::program::{Engine, Event, Misuse, Use, Views};
use crate::schedule::{Access, EventId, Failure, Hazard, Step, Witness};

const DEAD_BUFFER: &str = "a buffer dies at its last use, even under an async op; name it in the deps of the wait for \
                           that op, or deallocate it after that wait";
const LATE_COMMIT: &str = "nothing takes the barrier's bytes before the commit lands, so this harms nothing; a wait \
                           for the commit would rule it out";
const TENSOR_CORE_ORDER: &str = "Triton documents that the tensor core keeps this order, but PTX promises it only \
                                 for MMAs on one accumulator, and for a copy before an MMA";
const NOT_INVALIDATED: &str =
    "PTX requires an inval_barrier before a barrier's memory serves anything else";
const FENCE_AFTER_WRITE: &str = "a fence_async_shared belongs after the write and before the arrival that hands it \
                                 over, or else after the wait and before the async op";
const FENCE_AFTER_READ: &str = "this is the milder kind, after a read; a fence_async_shared belongs after the read \
                                and before the arrival that releases the buffer, or else after the wait and before \
                                the async op";
const ONE_WARP: &str = "up to Triton 3.7, one warp runs a barrier_expect or a commit, without waiting for the \
                        others; an arrive_barrier releases the whole partition's accesses";

pub(super) struct Description {
    pub kind: FaultKind,
    pub message: String,
    pub hint: Option<&'static str>,
    /// The ops that the sentence is about, the failing one first.
    pub culprits: Vec<EventId>,
}

impl Description {
    pub(super) fn new(kind: FaultKind, message: String, culprits: impl Into<Vec<EventId>>) -> Self {
        Self {
            kind,
            message,
            hint: None,
            culprits: culprits.into(),
        }
    }

    fn with_hint(self, hint: &'static str) -> Self {
        Self {
            hint: Some(hint),
            ..self
        }
    }
}

/// `is_error` says whether a phase that no wait saw lets timing decide what happens later.
pub(super) fn describe(words: Words, witness: &Witness, last: Step, is_error: bool) -> Description {
    use FaultKind::*;
    let id = last.event();
    let barrier = witness.failure.barrier();
    let name = barrier
        .map(|barrier| words.barrier(barrier))
        .unwrap_or_default();
    let state = barrier.and_then(|barrier| witness.machine.barrier(barrier));
    let (phase, pending, bytes) = state.map_or((0, 0, 0), |state| {
        (state.phase(), state.pending(), state.bytes())
    });
    let this = words.clause(id);
    let (kind, message, other) = match witness.failure {
        Failure::Conflict { hazard, earlier } => return conflict(words, hazard, id, earlier),
        Failure::Misuse(misuse) => return misused(words, misuse, id),
        Failure::Misaligned => {
            let view = words.traces[id].event.view();
            let (alignment, past) = view
                .and_then(|view| words.views.misalignment(view))
                .unwrap_or_default();
            let rule = format!("the TMA needs it aligned to {alignment} bytes");
            (
                Misaligned,
                format!("{this}, but {rule}, and it starts {past} bytes past that"),
                None,
            )
        }
        Failure::CountOutOfRange(count) => {
            let most = Mbarrier::MAX_COUNT;
            (
                CountOutOfRange,
                format!("{this}, but {count} is outside a barrier's range of 1 to {most}"),
                None,
            )
        }
        Failure::SecondInit => (
            SecondInit,
            format!("{this}, but it is valid already and was never invalidated"),
            None,
        ),
        Failure::InitUnderSignal { signal } => {
            let message = format!(
                "{}, and that can land after {this} again",
                words.clause(signal)
            );
            return Description::new(UseAfterInvalidate, message, [signal, id]);
        }
        Failure::InvalidBarrier { ended_by: None, .. } => (
            UseBeforeInit,
            format!("{this} before it is initialised"),
            None,
        ),
        Failure::InvalidBarrier {
            ended_by: Some(end),
            ..
        } => {
            let when = if matches!(last, Step::Land(_)) {
                ", and that lands after"
            } else {
                " after"
            };
            (
                UseAfterInvalidate,
                format!("{this}{when} {}", words.clause(end)),
                Some(end),
            )
        }
        Failure::TooManyArrivals(_) => {
            let needed = counted(pending, "more arrival");
            (
                TooManyArrivals,
                format!("{this}, but phase {phase} needs only {needed}"),
                None,
            )
        }
        Failure::TooManyBytes(_) => {
            let excess = counted(-bytes, "byte");
            (
                ByteMismatch,
                format!("phase {phase} of {name} gets {excess} more than it expects"),
                None,
            )
        }
        Failure::UnobservedPhase(_) | Failure::EarlyMulticast(_) => {
            let early = format!(
                "{this} in phase {phase}, before any wait has seen phase {} end",
                phase - 1
            );
            if is_error {
                (
                    LappedPhase,
                    format!("{early}, so timing decides which phase it counts for"),
                    None,
                )
            } else {
                (UnobservedPhase, early, None)
            }
        }
        Failure::CopyOutlivesPhase { copy, .. } => {
            let copying = words.clause(copy);
            (
                ByteMismatch,
                format!(
                    "phase {phase} of {name} has all the bytes that it expects while {copying}"
                ),
                Some(copy),
            )
        }
        Failure::Lapped { wait, .. } => {
            let free = format!(
                "{}, which can pass until {this} and ends phase {phase}",
                words.clause(wait)
            );
            (
                LappedPhase,
                format!("{free}, so the outcome depends on timing"),
                Some(wait),
            )
        }
        Failure::Deadlock => (Deadlock, this, None),
    };
    Description::new(
        kind,
        message,
        [id].into_iter().chain(other).collect::<Vec<_>>(),
    )
}

fn misused(words: Words, misuse: Misuse, id: EventId) -> Description {
    let (kind, rest) = match misuse {
        Misuse::Index { choices, .. } => (
            FaultKind::OutOfBounds,
            format!(", which has room for 0 to {} only", choices - 1),
        ),
        Misuse::Parity { .. } => (
            FaultKind::PhaseOutOfRange,
            ", which is neither 0 nor 1".into(),
        ),
        Misuse::RequestAfterRefusal => (
            FaultKind::RequestAfterRefusal,
            " after it has seen a refusal, which is undefined".into(),
        ),
        Misuse::Unawaited { wgmma } => {
            let wgmma = &words.program.sites[wgmma.index()];
            (
                FaultKind::UnawaitedResult,
                format!(" before any wait has finished it: {wgmma}"),
            )
        }
        Misuse::Overlap { live, .. } => {
            let live = words.views.label(Views::whole(live));
            (
                FaultKind::OverlappingAllocations,
                format!(" at an offset that overlaps {live}, which is still in use"),
            )
        }
    };
    Description::new(kind, words.clause(id) + &rest, [id])
}

fn conflict(words: Words, hazard: Hazard, id: EventId, earlier: EventId) -> Description {
    use FaultKind::*;
    let (this, that) = (words.clause(id), words.clause(earlier));
    let access = Access::of(words.traces[earlier].event, earlier.partition);
    let both = |kind, message| Description::new(kind, message, [id, earlier]);
    match hazard {
        Hazard::TensorCoreOrder => both(
            TensorCoreOrder,
            format!("{this} {}", unfinished(words, earlier, id)),
        )
        .with_hint(TENSOR_CORE_ORDER),
        Hazard::MissingFence | Hazard::PossiblyMissingFence => {
            let is_read = access.is_some_and(|access| access.usage == Use::Read);
            both(
                MissingFence,
                format!("{this} after {that}, with no proxy fence between them"),
            )
            .with_hint(if is_read {
                FENCE_AFTER_READ
            } else {
                FENCE_AFTER_WRITE
            })
        }
        Hazard::Reuse if matches!(words.traces[earlier].event, Event::Signal { .. }) => {
            let message = format!(
                "{that}, and that can land after {this}, which may take the dead barrier's bytes"
            );
            Description::new(UseAfterInvalidate, message, [earlier, id])
        }
        Hazard::Reuse => {
            let message = format!(
                "{this}, which may take the bytes of a dead buffer, {}",
                unfinished(words, earlier, id)
            );
            both(Race, message).with_hint(DEAD_BUFFER)
        }
        Hazard::UseAfterFree => both(UseAfterFree, format!("{this} after {that}")),
        Hazard::OutlivesCta => both(
            UseAfterFree,
            format!("{this}, freeing its memory, while {that}"),
        ),
        Hazard::LateCommit => {
            both(LateCommit, format!("{this}, and that lands after {that}")).with_hint(LATE_COMMIT)
        }
        Hazard::NotInvalidated => {
            let message =
                format!("{that} and never invalidates it, before {this}, which may take its bytes");
            Description::new(NotInvalidated, message, [earlier, id]).with_hint(NOT_INVALIDATED)
        }
        _ => {
            let race = both(Race, format!("{this} {}", unfinished(words, earlier, id)));
            let is_ordinary = access.is_some_and(|access| access.engine == Engine::Thread);
            if is_ordinary && words.is_followed_by_one_warp_release(earlier) {
                race.with_hint(ONE_WARP)
            } else {
                race
            }
        }
    }
}

/// How the access `open` is still under way, from the side of the access `new`.
fn unfinished(words: Words, open: EventId, new: EventId) -> String {
    let event = words.traces[open].event;
    let who = if open.partition == new.partition {
        "it".into()
    } else {
        words.partition(open.partition)
    };
    let action = words.action(event);
    match Access::of(event, open.partition).map(|access| access.engine) {
        Some(Engine::Thread) => format!("while {who} {action}, with no barrier between them"),
        _ => format!("while {who} still {action}"),
    }
}
