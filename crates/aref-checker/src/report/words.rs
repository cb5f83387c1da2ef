//! Names for the things in a run, as reports and timelines use them.

use super::{Activity, Barrier};
use crate::program::{BarrierId, Engine, Event, Misuse, PartitionId, Program, Use, Views};
use crate::schedule::{EventId, Machine, Traces};

#[derive(Clone, Copy)]
pub(super) struct Words<'a> {
    pub program: &'a Program,
    pub views: &'a Views<'a>,
    pub traces: &'a Traces,
}

pub(super) fn engine_name(engine: Engine) -> &'static str {
    match engine {
        Engine::Thread => "warps",
        Engine::TmaStore => "TMA store",
        Engine::CpAsync => "cp.async",
        Engine::Wgmma => "wgmma",
        Engine::TensorCore => "tcgen05",
    }
}

/// `1 arrival`, `2 arrivals`.
pub(super) fn counted(count: impl Into<i128>, noun: &str) -> String {
    let count = count.into();
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

impl Words<'_> {
    pub(super) fn partition(&self, partition: PartitionId) -> &str {
        &self.program.partitions[partition.index()].name
    }

    pub(super) fn barrier(&self, barrier: BarrierId) -> &str {
        self.views.label(self.views.barrier_view(barrier))
    }

    /// What an event does, to follow its partition's name.
    pub(super) fn action(&self, event: Event) -> String {
        let barrier = event.barrier().map_or("", |barrier| self.barrier(barrier));
        let view = event.view().map_or("", |view| self.views.label(view));
        match event {
            Event::Init { count, .. } => format!("initialises {barrier} with count {count}"),
            Event::Invalidate { .. } => format!("invalidates {barrier}"),
            Event::Wait { parity, .. } => {
                format!("waits on {barrier} with parity {}", u8::from(parity))
            }
            Event::Arrive {
                count: 1, bytes: 0, ..
            } => format!("arrives on {barrier}"),
            Event::Arrive {
                count, bytes: 0, ..
            } => format!("arrives on {barrier} with count {count}"),
            Event::Arrive { bytes, .. } => format!("expects {bytes} bytes on {barrier}"),
            Event::Copy { bytes, .. } => {
                format!("copies {bytes} bytes into {view}, signalling {barrier}")
            }
            Event::Access { engine, usage, .. } => {
                let verb = match usage {
                    Use::Read => "reads",
                    Use::Write | Use::Fill | Use::WriteInOrder => "writes",
                    Use::Atomic => "updates",
                    Use::Accumulate => "accumulates into",
                };
                match engine {
                    Engine::Thread => format!("{verb} {view}"),
                    _ => format!("{verb} {view} by {}", engine_name(engine)),
                }
            }
            Event::Commit { engine } => format!("closes a {} group", engine_name(engine)),
            Event::Retire { engine, keep: 0 } => {
                format!("waits for all {} groups", engine_name(engine))
            }
            Event::Retire { engine, keep } => {
                format!("waits for all {} groups but {keep}", engine_name(engine))
            }
            Event::Signal { engine, .. } => format!("commits {} to {barrier}", engine_name(engine)),
            Event::Drain => "lets its tcgen05 commits land".into(),
            Event::Allocate { .. } => format!("allocates {view}"),
            Event::Free { .. } => format!("frees {view}"),
            Event::Spawn(child) => format!("starts {}", self.partition(child)),
            Event::Join(child) => format!("waits for {} to end", self.partition(child)),
            Event::Exit => "ends".into(),
            Event::Misuse(Misuse::Index {
                allocation, index, ..
            }) => {
                format!(
                    "uses index {index} of {}",
                    self.views.label(Views::whole(allocation))
                )
            }
            Event::Misuse(Misuse::Parity { barrier, parity }) => {
                format!("waits on {} with parity {parity}", self.barrier(barrier))
            }
        }
    }

    /// `partition0 arrives on %full[1]`.
    pub(super) fn clause(&self, id: EventId) -> String {
        format!(
            "{} {}",
            self.partition(id.partition),
            self.action(self.traces[id].event)
        )
    }

    pub(super) fn activity(&self, id: EventId) -> Activity {
        let placed = self.traces[id];
        let origin = Some(self.program.sites[placed.site.index()].clone());
        Activity {
            partition: self.partition(id.partition).into(),
            action: self.action(placed.event),
            origin,
        }
    }

    pub(super) fn barrier_state(&self, machine: &Machine, barrier: BarrierId) -> Barrier {
        let state = machine.barrier(barrier);
        Barrier {
            name: self.barrier(barrier).into(),
            valid: state.is_valid,
            phase: state.phase,
            expected_arrivals: state.expected,
            pending_arrivals: state.pending,
            pending_bytes: state.bytes,
        }
    }
}
