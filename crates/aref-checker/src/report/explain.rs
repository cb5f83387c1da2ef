//! Puts a replayed failure into words.

use super::deadlock::{self, Blocked};
use super::describe::{Description, describe};
use super::hints::usual_hint;
use super::words::Words;
use super::{Activity, Allocation, Argument, Fault, History, Undecided};
use crate::program::{Event, PartitionId, Program, ViewId};
use crate::schedule::{EventId, Failure, Hazard, Source, Witness};

/// How many events of a blocked partition are looked ahead for the arrival that another one waits for.
const LOOKAHEAD: usize = 20_000;

/// `source` goes on from where the witness's traces end.
pub(super) fn explain(
    program: &Program,
    witness: &Witness,
    is_error: bool,
    history: &History,
    source: &mut impl Source,
) -> Result<Fault, Undecided> {
    let is_deadlock = witness.failure == Failure::Deadlock;
    let blocked = if is_deadlock {
        look_ahead(witness, source)
    } else {
        Vec::new()
    };
    let (views, traces) = (source.views(), witness.traces);
    let words = Words {
        program,
        views,
        traces,
    };
    let Description {
        kind,
        message,
        hint,
        culprits,
    } = match witness.schedule.last() {
        Some(&last) if !is_deadlock => describe(words, witness, last, is_error),
        _ => deadlock::describe(words, &witness.machine, &blocked),
    };
    if let Some(doubt) = doubt_of(witness.failure) {
        let origin = &program.sites[traces[culprits[0]].site.index()];
        return Err(Undecided::at(
            origin,
            format_args!("{doubt}, but the overlap is not known: {message}"),
        ));
    }
    let next = traces
        .partitions()
        .filter_map(|partition| witness.machine.next_of(partition));
    let events = culprits
        .iter()
        .copied()
        .chain(next)
        .filter_map(|id| traces.get(id));
    let mut barriers = Vec::from_iter(witness.failure.barrier());
    for named in events.filter_map(|placed| placed.event.barrier()) {
        for member in views.members(named) {
            if !barriers.contains(member) {
                barriers.push(*member);
            }
        }
    }
    let touched = culprits.iter().filter_map(|&id| traces[id].event.view());
    let mut buffers: Vec<String> = touched
        .clone()
        .map(|view| views.label(view).to_owned())
        .collect();
    buffers.dedup();
    let allocations = allocations_of(
        words,
        touched.chain(barriers.iter().map(|&it| views.barrier_view(it))),
    );
    let arguments = program
        .inputs
        .iter()
        .zip(&history.read)
        .filter(|(_, values)| !values.is_empty());
    Ok(Fault {
        kind,
        message,
        hint: hint.or(usual_hint(kind)),
        fix: None,
        allocations,
        behind: None,
        arguments: arguments
            .map(|(input, values)| Argument {
                name: input.name.clone(),
                values: values.clone(),
            })
            .collect(),
        culprits: culprits
            .into_iter()
            .map(|id| words.activity(id, history))
            .collect(),
        partitions: traces
            .partitions()
            .filter_map(|partition| doing(words, witness, history, partition))
            .collect(),
        buffers,
        barriers: barriers
            .into_iter()
            .map(|barrier| words.barrier_state(&witness.machine, barrier))
            .collect(),
    })
}

/// Where each of the allocations that `views` are of was made.
fn allocations_of(words: Words, views: impl Iterator<Item = ViewId>) -> Vec<Allocation> {
    let mut allocations = Vec::new();
    for id in views.map(|view| words.views.allocation(view)) {
        let Some(origin) = words.program.naming.allocated_at.get(&id).cloned() else {
            continue;
        };
        let name = words.program.allocations[id.index()].name.clone();
        let allocation = Allocation { name, origin };
        if !allocations.contains(&allocation) {
            allocations.push(allocation);
        }
    }
    allocations
}

/// What an op may do wrong, where that turns on an overlap that is not known.
fn doubt_of(failure: Failure) -> Option<&'static str> {
    match failure.hazard() {
        Hazard::PossibleRace => Some("may race"),
        Hazard::PossiblyMissingFence => Some("may lack a proxy fence"),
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
fn doing(
    words: Words,
    witness: &Witness,
    history: &History,
    partition: PartitionId,
) -> Option<Activity> {
    let plain = |action: &str| words.activity_of(partition, action.into(), None);
    let Some(next) = witness.machine.next_of(partition) else {
        return witness
            .machine
            .has_started(partition)
            .then(|| plain("has ended"));
    };
    if witness.traces.get(next).is_some() {
        return Some(words.activity(next, history));
    }
    let last = next
        .index
        .checked_sub(1)
        .map(|index| EventId { partition, index });
    Some(
        last.filter(|&last| witness.traces[last].event != Event::Exit)
            .map_or_else(
                || plain("is starting"),
                |last| words.activity(last, history),
            ),
    )
}
