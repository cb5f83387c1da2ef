//! Runs one order of the events with vector clocks. If it ends with no suspicion, no order fails.
//!
//! Each partition runs until it blocks, in turn, and copies and signals land at once.

use super::barrier::{ClockedBarrier, Suspicion, require};
use super::clock::{Clock, Epoch, Epochs, Lane};
use super::{Access, EventId, Step, Traces};
use crate::program::{
    BarrierId, Domain, Engine, Event, Halt, Interpreter, Overlap, PartitionId, Placed, Program,
    Use, ViewId, Views,
};

/// Where the events come from. A partition is asked for one only after its last has been executed.
pub(crate) trait Source {
    /// The partition's next event, or `None` to pause it.
    fn next(&mut self, partition: PartitionId) -> Result<Option<Placed>, Halt>;
    fn views(&self) -> &Views<'_>;
}

impl<D: Domain> Source for Interpreter<'_, '_, D> {
    fn next(&mut self, partition: PartitionId) -> Result<Option<Placed>, Halt> {
        self.next_event(partition).map(Some)
    }

    fn views(&self) -> &Views<'_> {
        self.views
    }
}

#[derive(Debug)]
pub(crate) enum Stop {
    Halt(Halt),
    Suspect(Suspicion),
}

/// An access that a later one might still race with.
#[derive(Clone, Debug)]
pub(super) struct Record {
    pub access: Access,
    /// Any of these shows that it has finished.
    pub finished_at: Epochs,
}

impl Record {
    fn has_finished(&self, clock: &Clock) -> bool {
        self.finished_at.iter().any(|&epoch| clock.knows(epoch))
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Buffer {
    pub records: Vec<Record>,
    pub barriers: Vec<BarrierId>,
    pub is_freed: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Analysis {
    pub(super) clocks: Vec<Clock>,
    pub(super) running: Vec<bool>,
    /// For each lane of groups, signals or phases, how many have been closed, sent or ended.
    pub(super) started: Clock,
    pub(super) lanes: u32,
    pub(super) barriers: Vec<ClockedBarrier>,
    pub(super) buffers: Vec<Buffer>,
    pub traces: Traces,
    pub order: Vec<Step>,
    /// The position in `order` of each step that advanced a lane other than a partition's events.
    pub(super) advances: Vec<(Epoch, u32)>,
}

impl Analysis {
    pub(crate) fn new(program: &Program) -> Self {
        let partitions = program.partitions.len();
        Self {
            clocks: vec![Clock::default(); partitions],
            running: (0..partitions)
                .map(|index| index == PartitionId::MAIN.index())
                .collect(),
            started: Clock::default(),
            lanes: partitions as u32 * Lane::PER_PARTITION,
            barriers: Vec::new(),
            buffers: vec![Buffer::default(); program.allocations.len()],
            traces: Traces(vec![Vec::new(); partitions]),
            order: Vec::new(),
            advances: Vec::new(),
        }
    }

    /// How many events a partition has executed.
    pub(crate) fn executed(&self, partition: PartitionId) -> usize {
        self.clocks[partition.index()].get(Lane::events(partition)) as usize
    }

    /// About how many bytes its record of the run takes.
    pub(crate) fn bytes(&self) -> usize {
        let events: usize = self.traces.0.iter().map(Vec::capacity).sum();
        events * size_of::<Placed>()
            + self.order.capacity() * size_of::<Step>()
            + self.advances.capacity() * size_of::<(Epoch, u32)>()
    }

    /// Runs to the kernel's end.
    pub(crate) fn finish(&mut self, source: &mut impl Source) -> Result<(), Stop> {
        self.advance(source)?;
        require(!self.running[PartitionId::MAIN.index()]).map_err(Stop::Suspect)
    }

    /// Runs until every partition is blocked, paused or done.
    pub(crate) fn advance(&mut self, source: &mut impl Source) -> Result<(), Stop> {
        loop {
            let steps = self.order.len();
            for partition in self.traces.partitions() {
                while let Some((id, event)) =
                    self.next_possible(source, partition).map_err(Stop::Halt)?
                {
                    self.execute(source.views(), id, event)
                        .map_err(Stop::Suspect)?;
                }
            }
            if self.order.len() == steps {
                return Ok(());
            }
        }
    }

    fn next_possible(
        &mut self,
        source: &mut impl Source,
        of: PartitionId,
    ) -> Result<Option<(EventId, Event)>, Halt> {
        if !self.running[of.index()] {
            return Ok(None);
        }
        let id = EventId {
            partition: of,
            index: self.executed(of) as u32,
        };
        if self.traces.get(id).is_none() {
            let Some(placed) = source.next(of)? else {
                return Ok(None);
            };
            self.traces.0[of.index()].push(placed);
        }
        let event = self.traces[id].event;
        let is_blocked = match event {
            Event::Wait { barrier, parity } => self
                .barriers
                .get(barrier.index())
                .is_some_and(|b| b.blocks(parity)),
            Event::Join(child) => self.running[child.index()],
            _ => false,
        };
        Ok((!is_blocked).then_some((id, event)))
    }

    fn note_advance(&mut self, epoch: Epoch) {
        self.advances.push((epoch, self.order.len() as u32 - 1));
    }

    fn execute(&mut self, views: &Views, id: EventId, event: Event) -> Result<(), Suspicion> {
        self.order.push(Step::Run(id));
        let (partition, me) = (id.partition, id.partition.index());
        let now = self.clocks[me].tick(Lane::events(partition));
        if let Some(barrier) = event.barrier() {
            self.meet_barrier(views, barrier)?;
        }
        if let Some(access) = Access::of(event, partition) {
            let is_freed = self.buffers[views.allocation(access.view).index()].is_freed;
            require(!is_freed || matches!(event, Event::Free { .. }))?;
            let finished_at = self.finishing_epochs(access, event.barrier());
            self.access(
                views,
                Record {
                    access,
                    finished_at,
                },
            )?;
        }
        if event.releases() {
            let lane = Lane::groups(partition, Engine::Thread);
            let released = self.started.tick(lane);
            self.clocks[me].learn(released);
            self.note_advance(released);
        }
        let clock = &mut self.clocks[me];
        match event {
            Event::Init { barrier, count } => {
                self.barriers[barrier.index()].init(clock, now, count)?
            }
            Event::Invalidate { barrier } => {
                require(self.barriers[barrier.index()].is_valid)?;
                self.barriers[barrier.index()].reclaim(clock, now)?;
            }
            Event::Wait { barrier, .. } => self.barriers[barrier.index()].wait(clock, now)?,
            Event::Arrive {
                barrier,
                count,
                bytes,
            } => {
                self.barriers[barrier.index()].arrive(clock, now, count, bytes)?;
                self.barriers[barrier.index()].settle(&mut self.started)?;
            }
            Event::Copy { barrier, bytes, .. } => self.copy(id, barrier, bytes)?,
            Event::Signal {
                barrier,
                engine,
                count,
                reserves,
            } => {
                let lane = Lane::signals(partition, engine).ok_or_else(Suspicion::default)?;
                self.signal(id, barrier, lane, count, reserves.then_some(now))?;
            }
            Event::Commit { engine } => _ = self.started.tick(Lane::groups(partition, engine)),
            Event::Retire { engine, keep } => {
                let lane = Lane::groups(partition, engine);
                let retired = Epoch {
                    lane,
                    count: self.started.get(lane).saturating_sub(keep),
                };
                clock.learn(retired);
                self.note_advance(retired);
            }
            Event::Drain => {
                let lane =
                    Lane::signals(partition, Engine::TensorCore).ok_or_else(Suspicion::default)?;
                clock.learn(Epoch {
                    lane,
                    count: self.started.get(lane),
                });
            }
            Event::Allocate { view, is_new } => {
                self.buffers[views.allocation(view).index()]
                    .records
                    .retain(|_| !is_new);
                self.reclaim(views, view, partition, now, false)?;
            }
            Event::Free { view } => self.reclaim(views, view, partition, now, true)?,
            Event::Spawn(child) => {
                self.pass_clock(partition, child);
                self.running[child.index()] = true;
            }
            Event::Join(child) => self.pass_clock(child, partition),
            Event::Exit => {
                let mut stores = self
                    .buffers
                    .iter()
                    .flat_map(|buffer| &buffer.records)
                    .filter(|record| record.access.engine == Some(Engine::TmaStore));
                if partition == PartitionId::MAIN
                    && let Some(store) = stores.find(|store| !store.has_finished(clock))
                {
                    return Err(Suspicion::unordered_with(store.finished_at.clone()));
                }
                self.running[me] = false;
            }
            Event::Misuse(_) => require(false)?,
            Event::Access { .. } => {}
        }
        Ok(())
    }

    fn pass_clock(&mut self, from: PartitionId, to: PartitionId) {
        if let Ok([from, to]) = self.clocks.get_disjoint_mut([from.index(), to.index()]) {
            to.join(from);
        }
    }

    fn meet_barrier(&mut self, views: &Views, barrier: BarrierId) -> Result<(), Suspicion> {
        while self.barriers.len() <= barrier.index() {
            let new = BarrierId::new(self.barriers.len());
            self.buffers[views.barrier_allocation(new).index()]
                .barriers
                .push(new);
            self.barriers.push(ClockedBarrier::default());
        }
        require(!self.buffers[views.barrier_allocation(barrier).index()].is_freed)
    }

    /// The end of the barrier's current phase, as a waiter learns of it.
    fn phase_end(&mut self, barrier: BarrierId) -> Epoch {
        let lane = *self.barriers[barrier.index()]
            .copy_lane
            .get_or_insert_with(|| {
                self.lanes += 1;
                Lane(self.lanes - 1)
            });
        self.started.next(lane)
    }

    fn copy(&mut self, id: EventId, barrier: BarrierId, bytes: i32) -> Result<(), Suspicion> {
        self.barriers[barrier.index()]
            .require_ready_for_copy(&self.clocks[id.partition.index()])?;
        self.order.push(Step::Land(id));
        let landed = self.phase_end(barrier);
        self.note_advance(landed);
        self.barriers[barrier.index()].deliver(&self.clocks[id.partition.index()], landed, bytes);
        self.barriers[barrier.index()].settle(&mut self.started)
    }

    fn signal(
        &mut self,
        id: EventId,
        to: BarrierId,
        lane: Lane,
        count: i32,
        reserved: Option<Epoch>,
    ) -> Result<(), Suspicion> {
        self.order.push(Step::Land(id));
        let landed = self.started.tick(lane);
        self.note_advance(landed);
        let (barrier, clock) = (
            &mut self.barriers[to.index()],
            &self.clocks[id.partition.index()],
        );
        match reserved {
            Some(now) => barrier.reserve(clock, now, landed)?,
            None => barrier.arrive(clock, landed, count, 0)?,
        }
        barrier.settle(&mut self.started)
    }

    fn reclaim(
        &mut self,
        views: &Views,
        view: ViewId,
        by: PartitionId,
        now: Epoch,
        frees: bool,
    ) -> Result<(), Suspicion> {
        let buffer = &mut self.buffers[views.allocation(view).index()];
        buffer.is_freed = frees;
        buffer.barriers.iter().try_for_each(|barrier| {
            self.barriers[barrier.index()].reclaim(&self.clocks[by.index()], now)
        })
    }

    fn finishing_epochs(&mut self, access: Access, barrier: Option<BarrierId>) -> Epochs {
        match access.engine {
            Some(engine) => {
                let group = self.started.next(Lane::groups(access.partition, engine));
                let signal =
                    Lane::signals(access.partition, engine).map(|lane| self.started.next(lane));
                signal.map_or_else(
                    || Epochs::from_slice(&[group]),
                    |signal| Epochs::from_slice(&[group, signal]),
                )
            }
            None => barrier
                .map(|barrier| self.phase_end(barrier))
                .into_iter()
                .collect(),
        }
    }

    fn access(&mut self, views: &Views, new: Record) -> Result<(), Suspicion> {
        let access = new.access;
        let clock = &self.clocks[access.partition.index()];
        let buffer = &mut self.buffers[views.allocation(access.view).index()];

        let races = |record: &&Record| {
            !record.has_finished(clock)
                && record.access.must_finish_before(&access)
                && views.overlap(record.access.view, access.view) != Overlap::No
        };
        if let Some(record) = buffer.records.iter().find(races) {
            return Err(Suspicion::unordered_with(record.finished_at.clone()));
        }
        // Whatever would race with a dropped record races with the new one too.
        let excludes_all = !matches!(access.usage, Use::Read | Use::Atomic);
        buffer.records.retain(|record| {
            record.access != access
                && !(excludes_all
                    && record.has_finished(clock)
                    && views.covers(access.view, record.access.view))
        });
        buffer.records.push(new);
        Ok(())
    }
}
