//! Runs the partitions on formulas, a trip at a time, and hands their events to the analysis.
//!
//! A partition pauses at the head of each loop. One that is blocked still computes up to there and queues its events,
//! so that all come to a decision together, however far apart the barriers keep them.

use std::collections::VecDeque;

use super::hints::Hints;
use super::liveness::awaits_earlier_events;
use super::symbolic::Symbolic;
use crate::program::{
    Event, Halt, Inst, Interpreter, LoopId, PartitionId, Placed, Program, Reg, Views,
};
use crate::schedule::{Analysis, Source, Stop};

/// How many trips a blocked partition computes ahead.
const MOST_TRIPS_AHEAD: usize = 3;

pub(super) struct Lockstep<'a, 'p> {
    pub program: &'p Program,
    pub hints: &'a Hints,
    pub interpreter: Interpreter<'a, 'p, Symbolic<'a>>,
    pub partitions: Vec<Progress>,
    /// The depths of the loops whose heads partitions have come back to in this step.
    pub came_round: Vec<u32>,
}

#[derive(Clone, Debug, Default, Hash)]
pub(super) struct Progress {
    status: Status,
    /// Whether the analysis has one of its events, and has not come back for the next.
    is_blocked: bool,
    queue: VecDeque<Queued>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
enum Status {
    /// Before its start, or after its exit.
    #[default]
    Idle,
    Running,
    /// Another partition may still use the registers that it would go on to read or write.
    Joining,
    AtHead(LoopId),
    /// Paused before a load, which could split the state into cases long before other partitions care.
    AtLoad,
    Loading,
}

#[derive(Clone, Copy, Debug, Hash)]
enum Queued {
    Event(Placed),
    /// The start of a trip.
    Trip,
}

impl Source for Lockstep<'_, '_> {
    fn next(&mut self, partition: PartitionId) -> Result<Option<Placed>, Halt> {
        let mut next = None;
        while next.is_none() {
            let progress = &mut self.partitions[partition.index()];
            next = match (progress.queue.pop_front(), progress.status) {
                (Some(Queued::Event(placed)), _) => Some(placed),
                (Some(Queued::Trip), _) => None,
                (None, Status::AtHead(_) | Status::AtLoad) => break,
                (None, Status::Running)
                    if matches!(
                        self.program.code[self.interpreter.place(partition)],
                        Inst::Load { .. }
                    ) =>
                {
                    progress.status = Status::AtLoad;
                    break;
                }
                (None, _) => self.step(partition)?,
            };
        }
        self.partitions[partition.index()].is_blocked = next.is_some();
        Ok(next)
    }

    fn views(&self) -> &Views<'_> {
        self.interpreter.views
    }
}

impl Lockstep<'_, '_> {
    fn ids(&self) -> impl Iterator<Item = PartitionId> + use<> {
        (0..self.partitions.len()).map(PartitionId::new)
    }

    #[inline]
    fn step(&mut self, partition: PartitionId) -> Result<Option<Placed>, Halt> {
        let place = self.interpreter.place(partition);
        self.interpreter.domain.depth = self.hints.depths[place];
        let placed = self.interpreter.step(partition)?;
        if self.interpreter.place(partition) < place {
            self.came_round
                .push(self.hints.depths[self.interpreter.place(partition)]);
        }
        self.partitions[partition.index()].status = match placed.map(|placed| placed.event) {
            Some(Event::Exit) => Status::Idle,
            Some(Event::Join(_)) => Status::Joining,
            _ => self.hints.heads[self.interpreter.place(partition)]
                .map_or(Status::Running, Status::AtHead),
        };
        Ok(placed)
    }

    /// Takes the analysis as far as it can go with no further trip.
    pub(super) fn advance(&mut self, analysis: &mut Analysis) -> Result<(), Stop> {
        analysis.advance(self)?;
        while self.release_loads() {
            analysis.advance(self)?;
        }
        self.run_ahead().map_err(Stop::Halt)
    }

    /// Lets loads go ahead unless a deeper loop can go on without them, and says whether there were any.
    fn release_loads(&mut self) -> bool {
        let (depth, mut has_any) = (self.deepest_pause().unwrap_or(0), false);
        for partition in self.ids() {
            if self.partitions[partition.index()].status == Status::AtLoad
                && self.depth_of(partition) >= depth
            {
                self.partitions[partition.index()].status = Status::Loading;
                has_any = true;
            }
        }
        has_any
    }

    /// Lets the blocked partitions compute as far as they can without knowing what happens meanwhile.
    fn run_ahead(&mut self) -> Result<(), Halt> {
        for partition in self.ids() {
            while self.partitions[partition.index()].status == Status::Running
                && !awaits_earlier_events(&self.program.code[self.interpreter.place(partition)])
            {
                match self.step(partition) {
                    Ok(placed) => self.partitions[partition.index()]
                        .queue
                        .extend(placed.map(Queued::Event)),
                    // A failed assert counts only once the partition really gets there.
                    Err(Halt::Excluded) => break,
                    Err(halt) => return Err(halt),
                }
            }
        }
        Ok(())
    }

    /// The partitions that are paused at loops of some depth, with those loops.
    pub(super) fn paused_at(&self, depth: u32) -> impl Iterator<Item = (PartitionId, LoopId)> {
        self.ids().filter_map(
            move |partition| match self.partitions[partition.index()].status {
                Status::AtHead(of) if self.depth_of(partition) == depth => Some((partition, of)),
                _ => None,
            },
        )
    }

    fn depth_of(&self, partition: PartitionId) -> u32 {
        self.hints.depths[self.interpreter.place(partition)]
    }

    /// The depth of the innermost loop in which a partition could go on.
    pub(super) fn deepest_pause(&self) -> Option<u32> {
        let could_go_on = |partition: &PartitionId| {
            let progress = &self.partitions[partition.index()];
            matches!(progress.status, Status::AtHead(_)) && !progress.is_blocked
        };
        self.ids()
            .filter(could_go_on)
            .map(|partition| self.depth_of(partition))
            .max()
    }

    /// Lets the partitions at loops of some depth make one more trip, or leave.
    pub(super) fn release(&mut self, depth: u32) {
        let paused: Vec<_> = self.paused_at(depth).collect();
        for (partition, _) in paused {
            let progress = &mut self.partitions[partition.index()];
            let trips = progress
                .queue
                .iter()
                .filter(|queued| matches!(queued, Queued::Trip));
            if trips.count() < MOST_TRIPS_AHEAD {
                progress.status = Status::Running;
                progress
                    .queue
                    .extend(progress.is_blocked.then_some(Queued::Trip));
            }
        }
    }

    /// The registers that some partition may still read, in order.
    pub(super) fn live_registers(&self) -> Vec<Reg> {
        let mut live = Vec::new();
        for partition in self.ids() {
            if self.partitions[partition.index()].status != Status::Idle {
                live.extend(self.hints.liveness.at(self.interpreter.place(partition)));
            }
        }
        live.sort_unstable();
        live.dedup();
        live
    }
}
