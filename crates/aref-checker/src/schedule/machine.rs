//! The meaning of the events: a state machine that takes steps in any order and fails when one goes wrong.
//!
//! An access stays open for as long as nothing proves it finished, since its latest end is its most dangerous one.

use super::{Access, EventId, Step, Traces};
use crate::program::{
    AllocationId, BarrierId, Engine, Event, MAX_COUNT, Misuse, Overlap, PartitionId, Views,
};

/// What went wrong at the last step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Failure {
    Deadlock,
    /// The step's access meets this open one.
    Race {
        open: EventId,
        overlap: Overlap,
    },
    Misuse(Misuse),
    UseAfterFree {
        free: EventId,
    },
    /// The kernel ends, and so gives up its memory, while this TMA store still reads it.
    StoreOutlivesKernel {
        open: EventId,
    },
    CountOutOfRange(i32),
    SecondInit,
    /// The barrier is not valid, and was last invalidated here, if ever.
    InvalidBarrier {
        ended_by: Option<EventId>,
    },
    TooManyArrivals,
    TooManyBytes,
    /// The step arrives in a new phase, and no wait has seen the last one.
    UnobservedPhase,
    /// The step ends a phase while this copy is still to signal the barrier.
    CopyOutlivesPhase {
        copy: EventId,
    },
    /// The step ends a phase, and so blocks this wait, which was free to pass.
    Lapped {
        wait: EventId,
    },
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct BarrierState {
    pub is_valid: bool,
    pub phase: u32,
    pub expected: i32,
    pub pending: i32,
    pub bytes: i64,
    /// Whether a wait has passed since the phase began.
    observed: bool,
    ended_by: Option<EventId>,
}

impl BarrierState {
    fn blocks(&self, parity: bool) -> bool {
        self.is_valid && (self.phase % 2 == 1) == parity
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Open {
    id: EventId,
    /// How many groups its engine has closed since it started.
    commits: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Machine {
    places: Vec<u32>,
    running: Vec<bool>,
    barriers: Vec<BarrierState>,
    /// Copies and signals that have not landed, sorted.
    flying: Vec<EventId>,
    /// Accesses that are not finished, sorted.
    open: Vec<Open>,
    freed: Vec<(AllocationId, EventId)>,
}

impl Machine {
    pub(crate) fn new(traces: &Traces) -> Self {
        let barriers = traces
            .0
            .iter()
            .flatten()
            .filter_map(|placed| placed.event.barrier())
            .max();
        Self {
            places: vec![0; traces.0.len()],
            running: traces
                .partitions()
                .map(|partition| partition == PartitionId::MAIN)
                .collect(),
            barriers: vec![BarrierState::default(); barriers.map_or(0, |last| last.index() + 1)],
            flying: Vec::new(),
            open: Vec::new(),
            freed: Vec::new(),
        }
    }

    pub(crate) fn barrier(&self, barrier: BarrierId) -> BarrierState {
        self.barriers
            .get(barrier.index())
            .copied()
            .unwrap_or_default()
    }

    /// The event that a partition executes next, unless it is not running.
    pub(crate) fn next_of(&self, partition: PartitionId) -> Option<EventId> {
        self.running[partition.index()].then(|| EventId {
            partition,
            index: self.places[partition.index()],
        })
    }

    pub(crate) fn has_started(&self, partition: PartitionId) -> bool {
        self.places[partition.index()] > 0
    }

    pub(crate) fn is_in_flight(&self, id: EventId) -> bool {
        self.flying.contains(&id) || self.open.iter().any(|open| open.id == id)
    }

    pub(crate) fn can_take(&self, traces: &Traces, step: Step) -> bool {
        let queue = |id: EventId| match traces[id].event {
            Event::Signal { engine, .. } => Some((id.partition, engine)),
            _ => None,
        };
        match step {
            Step::Run(id) => {
                self.next_of(id.partition) == Some(id)
                    && traces.get(id).is_some_and(|placed| match placed.event {
                        Event::Wait { barrier, parity } => !self.barrier(barrier).blocks(parity),
                        Event::Join(child) => !self.running[child.index()],
                        Event::Drain => self
                            .flying
                            .iter()
                            .all(|&other| queue(other) != Some((id.partition, Engine::TensorCore))),
                        _ => true,
                    })
            }
            Step::Land(id) => {
                let is_ahead = |other: &EventId| {
                    *other < id && queue(id).is_some() && queue(*other) == queue(id)
                };
                self.flying.contains(&id) && !self.flying.iter().any(is_ahead)
            }
        }
    }

    pub(crate) fn possible_steps(&self, traces: &Traces) -> impl Iterator<Item = Step> {
        let runs = traces
            .partitions()
            .filter_map(|partition| self.next_of(partition))
            .map(Step::Run);
        runs.chain(self.flying.iter().copied().map(Step::Land))
            .filter(|&step| self.can_take(traces, step))
    }

    pub(crate) fn is_deadlocked(&self, traces: &Traces) -> bool {
        let mut waiting = traces
            .partitions()
            .filter_map(|partition| self.next_of(partition));
        self.running[PartitionId::MAIN.index()]
            && waiting.all(|id| traces.get(id).is_some())
            && self.possible_steps(traces).next().is_none()
    }

    /// Takes a step that [`Self::can_take`] allows.
    pub(crate) fn take(
        &mut self,
        traces: &Traces,
        views: &Views,
        step: Step,
    ) -> Result<(), Failure> {
        match step {
            Step::Run(id) => {
                self.run(traces, views, id)?;
                self.places[id.partition.index()] += 1;
                Ok(())
            }
            Step::Land(id) => self.land(traces, id),
        }
    }

    fn run(&mut self, traces: &Traces, views: &Views, id: EventId) -> Result<(), Failure> {
        let event = traces[id].event;
        self.check_allocated(views, event)?;
        if let Some(access) = Access::of(event, id.partition) {
            self.start_access(traces, views, id, access)?;
        }
        if event.releases() {
            self.finish_accesses(traces, id.partition, Engine::Thread, |_| true);
        }
        if event.lands_later() {
            self.flying
                .insert(self.flying.partition_point(|&other| other < id), id);
        }
        match event {
            Event::Init { count, .. } if !(1..=MAX_COUNT).contains(&count) => {
                return Err(Failure::CountOutOfRange(count));
            }
            Event::Init { barrier, .. } if self.barrier(barrier).is_valid => {
                return Err(Failure::SecondInit);
            }
            Event::Init { barrier, count } => {
                let fresh = BarrierState {
                    is_valid: true,
                    expected: count,
                    pending: count,
                    ..Default::default()
                };
                self.barriers[barrier.index()] = BarrierState {
                    observed: true,
                    ..fresh
                };
            }
            Event::Invalidate { barrier } => {
                let state = self.valid(barrier)?;
                (state.is_valid, state.ended_by) = (false, Some(id));
            }
            Event::Wait { barrier, .. } => self.valid(barrier)?.observed = true,
            Event::Arrive {
                barrier,
                count,
                bytes,
            } => {
                self.arrive(barrier, count, bytes)?;
                self.settle(traces, barrier, Some(id))?;
            }
            Event::Copy { barrier, .. } => _ = self.valid(barrier)?,
            Event::Signal {
                barrier,
                count,
                reserves: true,
                ..
            } => self.observed(barrier)?.pending += count,
            Event::Commit { engine } => {
                let is_given_to_engine =
                    |open: &&mut Open| Self::belongs_to(traces, open, id.partition, engine);
                self.open
                    .iter_mut()
                    .filter(is_given_to_engine)
                    .for_each(|open| open.commits += 1);
            }
            Event::Retire { engine, keep } => {
                self.finish_accesses(traces, id.partition, engine, |open| open.commits > keep);
            }
            Event::Allocate { view, .. } | Event::Free { view } => {
                let allocation = views.allocation(view);
                if matches!(event, Event::Allocate { is_new: true, .. }) {
                    self.open.retain(|open| {
                        traces[open.id]
                            .event
                            .view()
                            .is_none_or(|view| views.allocation(view) != allocation)
                    });
                }
                for (index, state) in self.barriers.iter_mut().enumerate() {
                    if state.is_valid
                        && views.barrier_allocation(BarrierId::new(index)) == allocation
                    {
                        (state.is_valid, state.ended_by) = (false, Some(id));
                    }
                }
                self.freed.retain(|&(other, _)| other != allocation);
                self.freed
                    .extend(matches!(event, Event::Free { .. }).then_some((allocation, id)));
            }
            Event::Spawn(child) => self.running[child.index()] = true,
            Event::Exit => {
                let is_store = |open: &&Open| {
                    Self::belongs_to(traces, open, open.id.partition, Engine::TmaStore)
                };
                if let Some(open) = self
                    .open
                    .iter()
                    .find(is_store)
                    .filter(|_| id.partition == PartitionId::MAIN)
                {
                    return Err(Failure::StoreOutlivesKernel { open: open.id });
                }
                self.running[id.partition.index()] = false;
            }
            Event::Misuse(misuse) => return Err(Failure::Misuse(misuse)),
            Event::Access { .. } | Event::Signal { .. } | Event::Join(_) | Event::Drain => {}
        }
        Ok(())
    }

    fn land(&mut self, traces: &Traces, id: EventId) -> Result<(), Failure> {
        self.flying.retain(|&other| other != id);
        match traces[id].event {
            Event::Copy { barrier, bytes, .. } => {
                self.valid(barrier)?.bytes -= i64::from(bytes);
                self.open.retain(|open| open.id != id);
                self.settle(traces, barrier, None)
            }
            Event::Signal {
                barrier,
                engine,
                count,
                ..
            } => {
                self.finish_accesses(traces, id.partition, engine, |open| open.id < id);
                self.arrive(barrier, count, 0)?;
                self.settle(traces, barrier, None)
            }
            _ => Ok(()),
        }
    }

    /// Freeing twice is allowed: it emits no code, and Triton's pipeliner does it.
    fn check_allocated(&self, views: &Views, event: Event) -> Result<(), Failure> {
        let used = [
            event.view(),
            event.barrier().map(|barrier| views.barrier_view(barrier)),
        ];
        let is_used = |allocation| {
            used.iter()
                .flatten()
                .any(|&view| views.allocation(view) == allocation)
        };
        match self
            .freed
            .iter()
            .find(|&&(allocation, _)| is_used(allocation))
        {
            Some(&(_, free)) if !matches!(event, Event::Allocate { .. } | Event::Free { .. }) => {
                Err(Failure::UseAfterFree { free })
            }
            _ => Ok(()),
        }
    }

    fn start_access(
        &mut self,
        traces: &Traces,
        views: &Views,
        id: EventId,
        access: Access,
    ) -> Result<(), Failure> {
        let access_of = |open: &Open| Access::of(traces[open.id].event, open.id.partition);
        for open in &self.open {
            if let Some(earlier) =
                access_of(open).filter(|earlier| earlier.must_finish_before(&access))
            {
                match views.overlap(earlier.view, access.view) {
                    Overlap::No => {}
                    overlap => {
                        return Err(Failure::Race {
                            open: open.id,
                            overlap,
                        });
                    }
                }
            }
        }
        // The same access again ends no sooner than its twin, so the twin need not be kept.
        self.open.retain(|open| access_of(open) != Some(access));
        self.open.insert(
            self.open.partition_point(|open| open.id < id),
            Open { id, commits: 0 },
        );
        Ok(())
    }

    fn belongs_to(traces: &Traces, open: &Open, partition: PartitionId, engine: Engine) -> bool {
        open.id.partition == partition
            && Access::of(traces[open.id].event, partition)
                .is_some_and(|access| access.engine == Some(engine))
    }

    fn finish_accesses(
        &mut self,
        traces: &Traces,
        of: PartitionId,
        engine: Engine,
        is_done: impl Fn(&Open) -> bool,
    ) {
        self.open
            .retain(|open| !(Self::belongs_to(traces, open, of, engine) && is_done(open)));
    }

    fn valid(&mut self, barrier: BarrierId) -> Result<&mut BarrierState, Failure> {
        let state = &mut self.barriers[barrier.index()];
        if state.is_valid {
            Ok(state)
        } else {
            Err(Failure::InvalidBarrier {
                ended_by: state.ended_by,
            })
        }
    }

    fn observed(&mut self, barrier: BarrierId) -> Result<&mut BarrierState, Failure> {
        Some(self.valid(barrier)?)
            .filter(|state| state.observed)
            .ok_or(Failure::UnobservedPhase)
    }

    fn arrive(&mut self, barrier: BarrierId, count: i32, bytes: i32) -> Result<(), Failure> {
        let state = self.observed(barrier)?;
        if !(1..=MAX_COUNT).contains(&count) {
            return Err(Failure::CountOutOfRange(count));
        } else if !(0..=MAX_COUNT).contains(&bytes) {
            return Err(Failure::CountOutOfRange(bytes));
        } else if count > state.pending {
            return Err(Failure::TooManyArrivals);
        }
        state.pending -= count;
        state.bytes += i64::from(bytes);
        Ok(())
    }

    /// Ends the barrier's phase if nothing more is due. `current` is the event being run.
    fn settle(
        &mut self,
        traces: &Traces,
        barrier: BarrierId,
        current: Option<EventId>,
    ) -> Result<(), Failure> {
        let before = self.barrier(barrier);
        if before.pending > 0 || before.bytes > 0 {
            return Ok(());
        } else if before.bytes < 0 {
            return Err(Failure::TooManyBytes);
        }
        let is_copy = |id: &&EventId| matches!(traces[**id].event, Event::Copy { barrier: b, .. } if b == barrier);
        if let Some(&copy) = self.flying.iter().find(is_copy) {
            return Err(Failure::CopyOutlivesPhase { copy });
        }
        let could_pass = |id: &EventId| match traces.get(*id).map(|placed| placed.event) {
            Some(Event::Wait { barrier: b, parity }) => {
                b == barrier && !before.blocks(parity) && Some(*id) != current
            }
            _ => false,
        };
        if let Some(wait) = traces
            .partitions()
            .filter_map(|partition| self.next_of(partition))
            .find(could_pass)
        {
            return Err(Failure::Lapped { wait });
        }
        self.barriers[barrier.index()] = BarrierState {
            phase: before.phase + 1,
            pending: before.expected,
            observed: false,
            ..before
        };
        Ok(())
    }
}
