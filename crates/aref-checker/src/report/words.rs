//! Names for the things in a run, as reports and timelines use them.

use super::{Activity, Barrier, History, Trip};
use crate::Origin;
use crate::program::{
    BarrierId, Engine, Event, LoopId, Memory, Misuse, PartitionId, Program, Publishes, Use, ViewId,
    Views,
};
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
        Engine::TmaLoad => "TMA load",
        Engine::Clc => "cluster launch control",
        Engine::AsyncStore => "st.async",
    }
}

/// `1 arrival`, `2 arrivals`.
pub(super) fn counted(count: impl Into<i128>, noun: &str) -> String {
    let count = count.into();
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// `partition0`, or in a cluster `partition0 of CTA 1`.
pub(super) fn of_cta(name: &str, cta: Option<usize>) -> String {
    cta.map_or(name.into(), |cta| format!("{name} of CTA {cta}"))
}

impl Words<'_> {
    fn is_cluster(&self) -> bool {
        self.program.ctas() > 1
    }

    /// `None` unless the kernel is a cluster.
    fn cta(&self, partition: PartitionId) -> Option<usize> {
        self.is_cluster()
            .then_some(self.program.partitions[partition.index()].cta)
    }

    pub(super) fn partition(&self, partition: PartitionId) -> String {
        let name = &self.program.partitions[partition.index()].name;
        of_cta(&self.program.naming.label(name), self.cta(partition))
    }

    fn view(&self, view: ViewId) -> String {
        let label = self.views.label(view);
        if self.is_cluster() && self.views.memory(view) != Memory::Cluster {
            format!("{label} of {}", self.views.ctas(view))
        } else {
            label.into()
        }
    }

    pub(super) fn barrier(&self, barrier: BarrierId) -> String {
        self.view(self.views.barrier_view(barrier))
    }

    /// Whether the next arrival after an event is one that not all of its partition's warps take part in.
    pub(super) fn is_followed_by_one_warp_release(&self, id: EventId) -> bool {
        let later = self.traces.0[id.partition.index()][id.index as usize..].iter();
        let mut releases = later.map(|placed| placed.event.publishes());
        releases.find(|&publishes| publishes != Publishes::Nothing) == Some(Publishes::Synchronised)
    }

    /// What an event does, to follow its partition's name.
    pub(super) fn action(&self, event: Event) -> String {
        let barrier = event
            .barrier()
            .map(|barrier| self.barrier(barrier))
            .unwrap_or_default();
        let view = event.view().map(|view| self.view(view)).unwrap_or_default();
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
                    Use::Free => "frees",
                    Use::Atomic => "updates",
                    Use::Accumulate => "accumulates into",
                };
                match engine {
                    Engine::Thread => format!("{verb} {view}"),
                    _ => format!("{verb} {view} by {}", engine_name(engine)),
                }
            }
            Event::Fence => "fences the async proxy".into(),
            Event::Commit {
                engine: Engine::Thread,
            } => "synchronises its warps".into(),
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
            Event::End if self.is_cluster() => "ends its CTA".into(),
            Event::End => "ends the kernel".into(),
            Event::Exit => "ends".into(),
            Event::Misuse(Misuse::RequestAfterRefusal) => {
                "asks cluster launch control for work".into()
            }
            Event::Misuse(Misuse::Unawaited { .. }) => "uses the result of a wgmma".into(),
            Event::Misuse(Misuse::Overlap { new, .. }) => {
                format!("allocates {}", self.views.label(Views::whole(new)))
            }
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
        if self.traces[id].event == Event::End {
            return self
                .cta(id.partition)
                .map_or("the kernel ends".into(), |cta| format!("CTA {cta} ends"));
        }
        format!(
            "{} {}",
            self.partition(id.partition),
            self.action(self.traces[id].event)
        )
    }

    pub(super) fn activity(&self, id: EventId, history: &History) -> Activity {
        let placed = self.traces[id];
        let origin = self.program.sites[placed.site.index()].clone();
        let trip = |&(looping, number): &(LoopId, u32)| {
            let site = self.program.loops[looping.index()].site;
            Trip {
                number,
                origin: self.program.sites[site.index()].clone(),
            }
        };
        Activity {
            trips: history.trips(id).iter().map(trip).collect(),
            ..self.activity_of(id.partition, self.action(placed.event), Some(origin))
        }
    }

    pub(super) fn activity_of(
        &self,
        partition: PartitionId,
        action: String,
        origin: Option<Origin>,
    ) -> Activity {
        let name = self.program.partitions[partition.index()].name.clone();
        Activity {
            name: self.program.naming.label(&name),
            trips: Vec::new(),
            partition: name,
            cta: self.cta(partition),
            action,
            origin,
        }
    }

    pub(super) fn barrier_state(&self, machine: &Machine, barrier: BarrierId) -> Barrier {
        let (view, state) = (self.views.barrier_view(barrier), machine.barrier(barrier));
        let is_in_cta = self.is_cluster() && self.views.memory(view) != Memory::Cluster;
        Barrier {
            name: self.views.label(view).into(),
            cta: self.views.ctas(view).single().filter(|_| is_in_cta),
            valid: state.is_some(),
            phase: state.map_or(0, |state| state.phase()),
            expected_arrivals: state.map_or(0, |state| state.expected()),
            pending_arrivals: state.map_or(0, |state| state.pending()),
            pending_bytes: state.map_or(0, |state| state.bytes()),
        }
    }
}
