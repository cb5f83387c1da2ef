//! Runs one order of the events with vector clocks. If it ends with no suspicion, no order fails.
//!
//! Each partition runs until it blocks, in turn, and copies and signals land at once. The run goes on past a
//! suspicion, and learns nothing from it.

use super::barrier::{ClockedBarrier, Current, Failed};
use super::buffers::Buffers;
use super::clock::{Axes, Clock, Epoch};
use super::execution::Execution;
use super::suspicion::Suspicions;
use super::{EventId, Hazard, Step, Suspicion, Traces};
use crate::program::{
    Domain, Event, Halt, Interpreter, PartitionId, Placed, Program, SiteId, Views,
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
    /// This very order hangs or breaks a barrier. An error among the suspicions says where.
    Failed,
}

/// What a replay needs of a run.
#[derive(Clone, Debug)]
pub(crate) struct History {
    pub traces: Traces,
    pub order: Vec<Step>,
    /// The position in `order` of each step that advanced an axis other than a partition's events.
    pub(super) advances: Vec<(Epoch, u32)>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct PartitionState {
    pub clock: Clock,
    pub is_running: bool,
    /// An event that the source has handed out, and that has to wait.
    pub pending: Option<Placed>,
}

#[derive(Clone, Debug)]
pub(crate) struct Analysis {
    pub(super) axes: Axes,
    pub(super) partitions: Vec<PartitionState>,
    /// For each axis of groups, signals or phases, how many have been closed, sent or ended.
    pub(super) started: Clock,
    pub(super) barriers: Vec<ClockedBarrier>,
    pub(super) buffers: Buffers,
    pub(super) suspicions: Suspicions,
    pub(super) history: Option<History>,
}

impl Analysis {
    pub(crate) fn new(program: &Program) -> Self {
        let mut partitions = vec![PartitionState::default(); program.partitions.len()];
        partitions[PartitionId::MAIN.index()].is_running = true;
        let traces = Traces(vec![Vec::new(); partitions.len()]);
        Self {
            axes: Axes::new(program),
            partitions,
            started: Clock::default(),
            barriers: Vec::new(),
            buffers: Buffers::new(program),
            suspicions: Suspicions {
                all: Vec::new(),
                at: EventId {
                    partition: PartitionId::MAIN,
                    index: 0,
                },
                site: SiteId::new(0),
                steps: 0,
                barrier: None,
            },
            history: Some(History {
                traces,
                order: Vec::new(),
                advances: Vec::new(),
            }),
        }
    }

    /// What may be wrong so far, each thing once, in the order found.
    pub(crate) fn suspicions(&self) -> &[Suspicion] {
        &self.suspicions.all
    }

    pub(crate) fn history(&self) -> Option<&History> {
        self.history.as_ref()
    }

    /// Stops recording the run, which makes clones cheap. Its suspicions can then not be replayed.
    pub(crate) fn forget_history(&mut self) {
        self.history = None;
    }

    pub(crate) fn has_ended(&self) -> bool {
        !self.partitions[PartitionId::MAIN.index()].is_running
    }

    /// How many events a partition has executed.
    pub(crate) fn executed(&self, partition: PartitionId) -> usize {
        self.partitions[partition.index()]
            .clock
            .get(self.axes.of(partition).events) as usize
    }

    /// About how many bytes its record of the run takes.
    pub(crate) fn bytes(&self) -> usize {
        let Some(History {
            traces,
            order,
            advances,
        }) = &self.history
        else {
            return 0;
        };
        let events: usize = traces.0.iter().map(Vec::capacity).sum();
        events * size_of::<Placed>()
            + order.capacity() * size_of::<Step>()
            + advances.capacity() * size_of::<(Epoch, u32)>()
    }

    /// Runs to the kernel's end.
    pub(crate) fn finish(&mut self, source: &mut impl Source) -> Result<(), Stop> {
        self.advance(source)?;
        if self.has_ended() {
            return Ok(());
        }
        let pending = self.partitions.iter().filter_map(|state| state.pending);
        let mut waits = pending.filter(|placed| matches!(placed.event, Event::Wait { .. }));
        self.suspicions.site = waits.next().map_or(self.suspicions.site, |wait| wait.site);
        self.suspicions.barrier = None;
        Err(self.fail())
    }

    /// Runs until every partition is blocked, paused or done.
    pub(crate) fn advance(&mut self, source: &mut impl Source) -> Result<(), Stop> {
        let mut has_moved = true;
        while std::mem::take(&mut has_moved) {
            for partition in (0..self.partitions.len()).map(PartitionId::new) {
                while let Some(placed) =
                    self.next_possible(source, partition).map_err(Stop::Halt)?
                {
                    self.execute(source.views(), partition, placed)
                        .map_err(|Failed| self.fail())?;
                    has_moved = true;
                }
            }
        }
        Ok(())
    }

    fn fail(&mut self) -> Stop {
        // Naming the op twice keeps this apart from a mere suspicion about it.
        self.suspicions
            .raise(Hazard::Protocol, Some(self.suspicions.site), &[]);
        Stop::Failed
    }

    fn next_possible(
        &mut self,
        source: &mut impl Source,
        of: PartitionId,
    ) -> Result<Option<Placed>, Halt> {
        let state = &mut self.partitions[of.index()];
        if state.is_running && state.pending.is_none() {
            state.pending = source.next(of)?;
            if let Some(history) = &mut self.history {
                history.traces.0[of.index()].extend(state.pending);
            }
        }
        let is_blocked = match state.pending.map(|placed| placed.event) {
            Some(Event::Wait { barrier, parity }) => self
                .barriers
                .get(barrier.index())
                .is_some_and(|barrier| barrier.blocks(parity)),
            Some(Event::Join(child)) => self.partitions[child.index()].is_running,
            _ => false,
        };
        Ok(self.partitions[of.index()].pending.take_if(|_| !is_blocked))
    }

    fn execute(
        &mut self,
        views: &Views,
        partition: PartitionId,
        placed: Placed,
    ) -> Result<(), Failed> {
        let Placed { event, site } = placed;
        let id = EventId {
            partition,
            index: self.executed(partition) as u32,
        };
        if let Some(history) = &mut self.history {
            history.order.push(Step::Run(id));
            history
                .order
                .extend(event.lands_later().then_some(Step::Land(id)));
            self.suspicions.steps = history.order.len();
        }
        (
            self.suspicions.at,
            self.suspicions.site,
            self.suspicions.barrier,
        ) = (id, site, event.barrier());
        if let Some(barrier) = event.barrier()
            && self.barriers.len() <= barrier.index()
        {
            self.barriers
                .resize_with(barrier.index() + 1, ClockedBarrier::default);
        }
        let clock = &mut self.partitions[partition.index()].clock;
        let now = clock.tick(self.axes.of(partition).events);
        let mut execution = Execution {
            partition,
            views,
            current: Current {
                clock,
                now,
                started: &mut self.started,
                suspicions: &mut self.suspicions,
            },
            axes: &mut self.axes,
            barriers: &mut self.barriers,
            buffers: &mut self.buffers,
            history: &mut self.history,
        };
        execution.run(event)?;
        match event {
            Event::Spawn(child) => {
                self.pass_clock(partition, child);
                self.partitions[child.index()].is_running = true;
            }
            Event::Join(child) => self.pass_clock(child, partition),
            Event::Exit => self.partitions[partition.index()].is_running = false,
            _ => {}
        }
        Ok(())
    }

    fn pass_clock(&mut self, from: PartitionId, to: PartitionId) {
        if let Ok([from, to]) = self.partitions.get_disjoint_mut([from.index(), to.index()]) {
            to.clock.join(&from.clock);
        }
    }
}
