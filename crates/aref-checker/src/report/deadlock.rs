//! Says why a deadlock lasts: a cycle of partitions that wait for each other, or an arrival that nobody will make.

use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;

use super::FaultKind;
use super::describe::Description;
use super::words::{Words, counted};
use crate::program::{BarrierId, Event, PartitionId, Views};
use crate::schedule::{EventId, Machine};

/// A blocked partition, and what it would go on to do if its waits passed.
pub(super) struct Blocked {
    pub at: EventId,
    pub future: Vec<Event>,
}

impl Blocked {
    /// Whether the next thing that it would give to a barrier is something that the barrier lacks.
    fn would_help(&self, views: &Views, barrier: BarrierId, lacks_only_bytes: bool) -> bool {
        let gives = |event: &&Event| {
            matches!(
                event,
                Event::Arrive { .. } | Event::Copy { .. } | Event::Signal { .. }
            )
        };
        let mut gifts = self.future.iter().filter(gives).filter(|event| {
            event
                .barrier()
                .is_some_and(|target| views.members(target).contains(&barrier))
        });
        gifts
            .next()
            .is_some_and(|gift| !lacks_only_bytes || matches!(gift, Event::Copy { .. }))
    }
}

/// Its culprits are the waits that it mentions.
pub(super) fn describe(words: Words, machine: &Machine, blocked: &[Blocked]) -> Description {
    let position = |partition: PartitionId| {
        blocked
            .iter()
            .position(|other| other.at.partition == partition)
    };
    let mut waits_for = Vec::new();
    for waiter in blocked {
        waits_for.push(match words.traces[waiter.at].event {
            Event::Wait { barrier, .. } => {
                let lacks_only_bytes = machine
                    .barrier(barrier)
                    .is_some_and(|state| state.pending() == 0);
                // Another partition is the likelier one to have been counted on.
                let helpers = (0..blocked.len()).filter(|&other| {
                    blocked[other].would_help(words.views, barrier, lacks_only_bytes)
                });
                match helpers.min_by_key(|&other| blocked[other].at == waiter.at) {
                    Some(helper) => helper,
                    None => return starved(words, machine, waiter.at, barrier),
                }
            }
            Event::Join(child) => position(child).unwrap_or(0),
            _ => 0,
        });
    }
    // Each waits for one other, so a component that nothing leads out of is a cycle. Those come first.
    let graph = DiGraph::<(), (), usize>::from_edges(waits_for.iter().copied().enumerate());
    let first = kosaraju_scc(&graph)[0]
        .iter()
        .min()
        .map_or(0, |waiter| waiter.index());
    let mut cycle = vec![first];
    let mut next = waits_for[first];
    while next != first {
        cycle.push(next);
        next = waits_for[next];
    }
    let links = cycle.iter().map(|&waiter| {
        let helper = words.partition(blocked[waits_for[waiter]].at.partition);
        match words.traces[blocked[waiter].at].event.barrier() {
            Some(barrier) if waits_for[waiter] == waiter => {
                format!(
                    "waits on {} for an arrival that it only makes afterwards",
                    words.barrier(barrier)
                )
            }
            Some(barrier) => format!("waits on {} for {helper}", words.barrier(barrier)),
            None => format!("waits for the end of {helper}"),
        }
    });
    let chain = links.collect::<Vec<_>>().join(", which ");
    let sentence = format!(
        "{} {chain}",
        words.partition(blocked[cycle[0]].at.partition)
    );
    let waits: Vec<EventId> = cycle.into_iter().map(|waiter| blocked[waiter].at).collect();
    Description::new(FaultKind::Deadlock, sentence, waits)
}

fn starved(words: Words, machine: &Machine, wait: EventId, barrier: BarrierId) -> Description {
    let state = machine
        .barrier(barrier)
        .expect("only a valid barrier blocks a wait");
    let (kind, lack) = match state.pending() {
        0 => (
            FaultKind::ByteMismatch,
            format!(
                "expects {} more than its copies deliver",
                counted(state.bytes(), "byte")
            ),
        ),
        pending => (
            FaultKind::Deadlock,
            format!(
                "needs {} that no partition will make",
                counted(pending, "more arrival")
            ),
        ),
    };
    let (partition, name) = (words.partition(wait.partition), words.barrier(barrier));
    Description::new(
        kind,
        format!(
            "{partition} waits for ever on {name}, whose phase {} {lack}",
            state.phase()
        ),
        [wait],
    )
}
