//! The meaning of the events: a state machine that takes steps in any order and fails when one goes wrong.
//!
//! An access stays open for as long as nothing proves it finished, since its latest end is its most dangerous one.

mod barriers;
mod failure;
mod memory;

use barriers::BarrierState;
pub(crate) use failure::Failure;
use memory::Open;

use super::{EventId, Hazard, Step, Traces};
use crate::Mbarrier;
use crate::program::{AllocationId, BarrierId, Engine, Event, PartitionId, Publishes, Views};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Machine {
    places: Vec<u32>,
    running: Vec<bool>,
    barriers: Vec<BarrierState>,
    /// Copies and signals that have not landed, sorted.
    flying: Vec<EventId>,
    /// Accesses that are not finished, sorted.
    open: Vec<Open>,
    /// Ordinary accesses that no proxy fence has come after, sorted.
    unfenced: Vec<EventId>,
    /// Each freed allocation with its CTA and what freed it, sorted.
    freed: Vec<(AllocationId, usize, EventId)>,
}

/// One step of the machine, while it is being taken.
struct Transition<'a> {
    machine: &'a mut Machine,
    traces: &'a Traces,
    views: &'a Views<'a>,
    id: EventId,
    stops_at: &'a mut dyn FnMut(Failure) -> bool,
}

impl Machine {
    pub(crate) fn new(traces: &Traces) -> Self {
        let barriers = traces
            .0
            .iter()
            .flatten()
            .filter_map(|placed| placed.event.barrier());
        Self {
            places: vec![0; traces.0.len()],
            running: traces
                .partitions()
                .map(|partition| partition == PartitionId::MAIN)
                .collect(),
            barriers: vec![
                BarrierState::default();
                barriers.max().map_or(0, |last| last.index() + 1)
            ],
            flying: Vec::new(),
            open: Vec::new(),
            unfenced: Vec::new(),
            freed: Vec::new(),
        }
    }

    /// `None` while the barrier is not valid.
    pub(crate) fn barrier(&self, barrier: BarrierId) -> Option<Mbarrier> {
        self.barriers.get(barrier.index())?.state
    }

    /// The event that a partition executes next, unless it is not running.
    pub(crate) fn next_of(&self, partition: PartitionId) -> Option<EventId> {
        let index = self.places[partition.index()];
        self.running[partition.index()].then_some(EventId { partition, index })
    }

    pub(crate) fn has_started(&self, partition: PartitionId) -> bool {
        self.places[partition.index()] > 0
    }

    pub(crate) fn is_in_flight(&self, id: EventId) -> bool {
        self.flying.contains(&id) || self.open.iter().any(|open| open.id == id)
    }

    pub(crate) fn can_take(&self, traces: &Traces, step: Step) -> bool {
        // The signals of one engine land in order.
        let queue = |id: EventId| match traces[id].event {
            Event::Signal { engine, .. } => Some((id.partition, engine)),
            _ => None,
        };
        match step {
            Step::Run(id) if self.next_of(id.partition) != Some(id) => false,
            Step::Run(id) => traces.get(id).is_some_and(|placed| match placed.event {
                Event::Wait { barrier, parity } => !self
                    .barrier(barrier)
                    .is_some_and(|state| state.blocks(parity)),
                Event::Join(child) => !self.running[child.index()],
                Event::Drain => {
                    let commits = Some((id.partition, Engine::TensorCore));
                    self.flying.iter().all(|&other| queue(other) != commits)
                }
                _ => true,
            }),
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

    /// Takes a step that [`Self::can_take`] allows. It goes on past each failure that it can survive, unless
    /// `stops_at` says otherwise.
    pub(crate) fn take(
        &mut self,
        traces: &Traces,
        views: &Views,
        step: Step,
        stops_at: &mut dyn FnMut(Failure) -> bool,
    ) -> Result<(), Failure> {
        let mut transition = Transition {
            machine: self,
            traces,
            views,
            id: step.event(),
            stops_at,
        };
        match step {
            Step::Run(id) => {
                transition.run()?;
                self.places[id.partition.index()] += 1;
                Ok(())
            }
            Step::Land(_) => transition.land(),
        }
    }
}

impl Transition<'_> {
    /// Meets a failure that the machine can survive.
    fn meet(&mut self, failure: Failure) -> Result<(), Failure> {
        if (self.stops_at)(failure) {
            Err(failure)
        } else {
            Ok(())
        }
    }

    fn meet_earlier(&mut self, hazard: Hazard, earlier: EventId) -> Result<(), Failure> {
        self.meet(Failure::Conflict { hazard, earlier })
    }

    fn cta(&self) -> usize {
        self.views.program().partitions[self.id.partition.index()].cta
    }

    fn run(&mut self) -> Result<(), Failure> {
        let (id, event) = (self.id, self.traces[self.id].event);
        self.check_allocated(event)?;
        self.claim_bytes(event)?;
        self.start_access(event)?;
        match event.publishes() {
            Publishes::All => self.finish_accesses(Engine::Thread, |_| true),
            Publishes::Synchronised => {
                self.finish_accesses(Engine::Thread, |open| open.commits > 0)
            }
            Publishes::Nothing => {}
        }
        if event.lands_later() {
            insert_sorted(&mut self.machine.flying, id);
        }
        match event {
            Event::Init { barrier, count } => self.init(barrier, count)?,
            Event::Invalidate { barrier } => self.invalidate(barrier)?,
            Event::Wait { barrier, .. } => self.observe(barrier)?,
            Event::Arrive {
                barrier,
                count,
                bytes,
                ..
            } => self.arrive(barrier, count, bytes, false)?,
            Event::Copy { barrier, .. } => _ = self.valid(barrier)?,
            Event::Signal {
                barrier,
                count,
                reserves,
                ..
            } => self.send(barrier, reserves.then_some(count))?,
            Event::Commit { engine } => self.close_group(engine),
            Event::Retire { engine, keep } => {
                self.finish_accesses(engine, |open| open.commits > keep)
            }
            Event::Fence => self.machine.unfenced.clear(),
            Event::Allocate { view, is_new } => self.allocate(self.views.allocation(view), is_new),
            Event::Free { view } => self.free(self.views.allocation(view)),
            Event::Spawn(child) => self.machine.running[child.index()] = true,
            Event::End => self.end_cta()?,
            Event::Exit => self.machine.running[id.partition.index()] = false,
            Event::Misuse(misuse) if !misuse.is_survivable() => {
                return Err(Failure::Misuse(misuse));
            }
            Event::Misuse(misuse) => self.meet(Failure::Misuse(misuse))?,
            Event::Access { .. } | Event::Join(_) | Event::Drain => {}
        }
        Ok(())
    }

    fn land(&mut self) -> Result<(), Failure> {
        let id = self.id;
        self.machine.flying.retain(|&other| other != id);
        match self.traces[id].event {
            Event::Copy { barrier, bytes, .. } => {
                self.machine.open.retain(|open| open.id != id);
                self.deliver(barrier, bytes)
            }
            Event::Signal {
                barrier,
                engine,
                count,
                ..
            } => {
                self.finish_accesses(engine, |open| open.id < id);
                self.signal(barrier, engine, count)
            }
            _ => Ok(()),
        }
    }
}

fn insert_sorted<T: Ord>(list: &mut Vec<T>, item: T) {
    list.insert(list.partition_point(|other| *other < item), item);
}
