//! Puts a replayed failure into words.

use super::deadlock::{self, Blocked};
use super::words::{Words, counted};
use super::{Activity, Argument, Fault, FaultKind, Undecided, Verdict};
use crate::program::{Engine, Event, MAX_COUNT, Misuse, Overlap, PartitionId, Program};
use crate::schedule::{Access, EventId, Failure, Source, Step, Witness};

/// How many events of a blocked partition are looked ahead for the arrival that another one waits for.
const LOOKAHEAD: usize = 20_000;

const LATE_COMMIT: &str = "a join does not wait for commits, and Triton's own lowering often leaves one in flight; \
                           the option join-awaits-commits looks past this for other faults";
const UNORDERED_TCGEN05: &str = "PTX orders only MMAs on one accumulator, and a copy before an MMA, though kernels in \
                                 use rely on more; the option tcgen05-in-order looks past this for other faults";

/// `read` has the values of each input, and `source` goes on from where the witness's traces end.
pub(crate) fn explain(
    program: &Program,
    witness: &Witness,
    read: &[Vec<i64>],
    source: &mut impl Source,
) -> Verdict {
    let blocked = if witness.failure == Failure::Deadlock {
        look_ahead(witness, source)
    } else {
        Vec::new()
    };
    let words = Words {
        program,
        views: source.views(),
        traces: &witness.traces,
    };
    let (kind, message, culprits) = match (witness.failure, witness.schedule.last()) {
        (
            Failure::Race {
                open,
                overlap: Overlap::Unknown,
            },
            Some(last),
        ) => {
            let origin = &program.sites[witness.traces[last.event()].site.index()];
            let doubt = format!(
                "may race, but the overlap is not known: {} while {}",
                words.clause(last.event()),
                words.clause(open)
            );
            return Verdict::Undecided(Undecided::at(origin, doubt));
        }
        (Failure::Deadlock, _) | (_, None) => deadlock::describe(words, &witness.machine, &blocked),
        (_, Some(&last)) => describe(words, witness, last),
    };
    let waits = witness
        .traces
        .partitions()
        .filter_map(|partition| witness.machine.next_of(partition));
    let mut barriers = Vec::new();
    for id in culprits.iter().copied().chain(waits) {
        let barrier = witness
            .traces
            .get(id)
            .and_then(|placed| placed.event.barrier());
        barriers.extend(barrier.filter(|barrier| !barriers.contains(barrier)));
    }
    let arguments = program
        .inputs
        .iter()
        .zip(read)
        .filter(|(_, values)| !values.is_empty());
    Verdict::Fault(Fault {
        kind,
        message,
        hint: hint(witness),
        behind: None,
        arguments: arguments
            .map(|(input, values)| Argument {
                name: input.name.clone(),
                values: values.clone(),
            })
            .collect(),
        culprits: culprits.into_iter().map(|id| words.activity(id)).collect(),
        partitions: witness
            .traces
            .partitions()
            .filter_map(|partition| doing(words, witness, partition))
            .collect(),
        barriers: barriers
            .into_iter()
            .map(|barrier| words.barrier_state(&witness.machine, barrier))
            .collect(),
    })
}

/// Names the option that looks past a fault which Triton's own kernels have.
fn hint(witness: &Witness) -> Option<&'static str> {
    let is_on_tensor_core = |id: EventId| {
        let (Event::Signal { engine, .. } | Event::Access { engine, .. }) =
            witness.traces[id].event
        else {
            return false;
        };
        engine == Engine::TensorCore
    };
    let last = *witness
        .schedule
        .last()
        .filter(|last| is_on_tensor_core(last.event()))?;
    match (witness.failure, last) {
        (Failure::InvalidBarrier { ended_by: Some(_) }, Step::Land(id)) => witness
            .machine
            .next_of(id.partition)
            .is_none()
            .then_some(LATE_COMMIT),
        (Failure::Race { open, .. }, Step::Run(id)) => {
            (open.partition == id.partition && is_on_tensor_core(open)).then_some(UNORDERED_TCGEN05)
        }
        _ => None,
    }
}

fn look_ahead(witness: &Witness, source: &mut impl Source) -> Vec<Blocked> {
    let waiting = witness
        .traces
        .partitions()
        .filter_map(|partition| witness.machine.next_of(partition));
    let blocked = waiting.map(|at| {
        let recorded = witness.traces.0[at.partition.index()][at.index as usize..]
            .iter()
            .copied();
        let events = recorded
            .chain(std::iter::from_fn(|| source.next(at.partition).ok()?))
            .map(|placed| placed.event);
        Blocked {
            at,
            future: events
                .take_while(|event| *event != Event::Exit)
                .take(LOOKAHEAD)
                .collect(),
        }
    });
    blocked.collect()
}

/// `None` for a partition that has not been started.
fn doing(words: Words, witness: &Witness, partition: PartitionId) -> Option<Activity> {
    let plain = |action: &str| Activity {
        partition: words.partition(partition).into(),
        action: action.into(),
        origin: None,
    };
    let Some(next) = witness.machine.next_of(partition) else {
        return witness
            .machine
            .has_started(partition)
            .then(|| plain("has ended"));
    };
    if witness.traces.get(next).is_some() {
        return Some(words.activity(next));
    }
    let last = next
        .index
        .checked_sub(1)
        .map(|index| EventId { partition, index });
    Some(
        last.filter(|&last| witness.traces[last].event != Event::Exit)
            .map_or_else(|| plain("is starting"), |last| words.activity(last)),
    )
}

fn describe(words: Words, witness: &Witness, last: Step) -> (FaultKind, String, Vec<EventId>) {
    use FaultKind::*;
    let id = last.event();
    let barrier = witness.traces[id].event.barrier();
    let name = barrier.map_or("", |barrier| words.barrier(barrier));
    let state = barrier
        .map(|barrier| witness.machine.barrier(barrier))
        .unwrap_or_default();
    let (phase, this) = (state.phase, words.clause(id));
    let (kind, message, other) = match witness.failure {
        Failure::Race { open, .. } => (
            Race,
            format!("{this} {}", unfinished(words, open, id)),
            Some(open),
        ),
        Failure::Misuse(Misuse::Index { choices, .. }) => (
            OutOfBounds,
            format!("{this}, which has room for 0 to {} only", choices - 1),
            None,
        ),
        Failure::Misuse(Misuse::Parity { .. }) => (
            PhaseOutOfRange,
            format!("{this}, which is neither 0 nor 1"),
            None,
        ),
        Failure::UseAfterFree { free } => (
            UseAfterFree,
            format!("{this} after {}", words.clause(free)),
            Some(free),
        ),
        Failure::StoreOutlivesKernel { open } => (
            UseAfterFree,
            format!(
                "the kernel ends, freeing its memory, while {}",
                words.clause(open)
            ),
            Some(open),
        ),
        Failure::CountOutOfRange(count) => (
            CountOutOfRange,
            format!("{this}, but {count} is outside a barrier's range of 1 to {MAX_COUNT}"),
            None,
        ),
        Failure::SecondInit => (
            SecondInit,
            format!("{this}, but it is valid already and was never invalidated"),
            None,
        ),
        Failure::InvalidBarrier { ended_by: None } => (
            UseBeforeInit,
            format!("{this} before it is initialised"),
            None,
        ),
        Failure::InvalidBarrier {
            ended_by: Some(end),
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
        Failure::TooManyArrivals => (
            TooManyArrivals,
            format!(
                "{this}, but phase {phase} needs only {}",
                counted(state.pending, "more arrival")
            ),
            None,
        ),
        Failure::TooManyBytes => (
            ByteMismatch,
            format!(
                "phase {phase} of {name} gets {} more than it expects",
                counted(-state.bytes, "byte")
            ),
            None,
        ),
        Failure::UnobservedPhase => (
            LappedPhase,
            format!(
                "{this} in phase {phase}, before any wait has seen phase {} end",
                phase - 1
            ),
            None,
        ),
        Failure::CopyOutlivesPhase { copy } => {
            let message = format!(
                "phase {phase} of {name} has all the bytes that it expects while {}",
                words.clause(copy)
            );
            (ByteMismatch, message, Some(copy))
        }
        Failure::Lapped { wait } => {
            let message = format!(
                "{}, which can pass until {this} and ends phase {phase}",
                words.clause(wait)
            );
            (
                LappedPhase,
                format!("{message}, so the outcome depends on timing"),
                Some(wait),
            )
        }
        Failure::Deadlock => (Deadlock, this, None),
    };
    (kind, message, [id].into_iter().chain(other).collect())
}

/// How the access `open` is still under way, from the side of the access `new`.
fn unfinished(words: Words, open: EventId, new: EventId) -> String {
    let event = words.traces[open].event;
    let who = if open.partition == new.partition {
        "it"
    } else {
        words.partition(open.partition)
    };
    match Access::of(event, open.partition).and_then(|access| access.engine) {
        Some(Engine::Thread) => format!(
            "while {who} {}, with no barrier between them",
            words.action(event)
        ),
        _ => format!("while {who} still {}", words.action(event)),
    }
}
