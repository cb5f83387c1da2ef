//! Runs one program: decides which partition goes on, and when async work lands.

use std::mem;

use aref_ir::Type;
use rustc_hash::FxHashMap;

use crate::Schedule;
use crate::error::{Result, Trap};
use crate::grid::Grid;
use crate::memory::{Descriptor, Placement, Port};
use crate::ops::{Fork, Interpreter, Pause};
use crate::partition::{Partition, State};
use crate::sync::Pending;

/// The ops that a partition may run before the next one has its turn, so that one that polls starves no other.
const TURN: u32 = 4096;

/// The same for a random schedule, at most.
const RANDOM_TURN: u32 = 24;

/// How often a program may look at global memory in vain before it makes way for others.
const PATIENCE: u32 = 256;

/// What the partitions of one program share.
pub struct Cta<'a> {
    pub grid: &'a Grid<'a>,
    pub ids: [u32; 3],
    pub pending: Pending,
    pub steps: u64,
    /// The atomic and volatile accesses since the last one that changed something.
    pub polls: u32,
    pub random: fastrand::Rng,
    /// The descriptors that it has built, by their address.
    pub tensor_maps: FxHashMap<i64, Descriptor>,
    pub placements: FxHashMap<Type, Option<Placement>>,
    /// How many arefs it has made.
    pub channels: u64,
}

pub enum Outcome {
    Done,
    /// It seems to wait for another program, and has to be run again.
    Polling,
}

pub struct Program<'a> {
    cta: Cta<'a>,
    root: Partition,
    /// While the root waits for partitions that it has started.
    fork: Option<Fork>,
    /// Which of those had the last turn.
    turn: usize,
}

impl<'a> Program<'a> {
    pub fn new(grid: &'a Grid<'a>, index: u64) -> Self {
        let plan = grid.plan;
        let mut root = Partition::root(plan.m, plan.first_op, plan.warps);
        for (&parameter, argument) in plan.parameters().iter().zip(grid.arguments) {
            root.set(parameter, argument.contents());
        }
        let seed = match grid.options.schedule {
            Schedule::Random { seed } => fastrand::Rng::with_seed(seed).u64(..) ^ index,
            _ => 0,
        };
        let cta = Cta {
            grid,
            ids: grid.ids(index),
            pending: Pending::default(),
            steps: 0,
            polls: 0,
            random: fastrand::Rng::with_seed(seed),
            tensor_maps: FxHashMap::default(),
            placements: FxHashMap::default(),
            channels: 0,
        };
        Self {
            cta,
            root,
            fork: None,
            turn: 0,
        }
    }

    /// Counts steps that other programs take while this one polls, so that waiting for ever ends in time.
    pub fn wait_for_others(&mut self, others: usize) {
        self.cta.steps += others as u64 * u64::from(PATIENCE);
    }

    pub fn run(&mut self, port: &mut Port<'a>) -> Result<Outcome> {
        self.take_turns(port).map_err(|trap| {
            let [x, y, z] = self.cta.ids;
            trap.with_note(None, format_args!("in program ({x}, {y}, {z})"))
        })
    }

    fn take_turns(&mut self, port: &mut Port<'a>) -> Result<Outcome> {
        while !matches!(self.root.state, State::Done(_)) {
            if self.cta.polls > PATIENCE && self.cta.grid.plan.depends_on_order {
                self.cta.polls = 0;
                self.cta.pending.land_all_but(0, port)?;
                return Ok(Outcome::Polling);
            }
            match self.choose() {
                Some(index) => self.take_turn(index, port)?,
                None => self.unblock(port)?,
            }
        }
        self.cta.pending.land_all_but(0, port)?;
        Ok(Outcome::Done)
    }

    /// The partitions that have been started and not joined, or else the root.
    fn active(&self) -> &[Partition] {
        self.fork
            .as_ref()
            .map_or(std::slice::from_ref(&self.root), |fork| &fork.partitions)
    }

    /// The index of an active partition that can run.
    fn choose(&mut self) -> Option<usize> {
        let count = self.active().len();
        let (start, stride) = match self.cta.grid.options.schedule {
            Schedule::Late => (self.turn + 1, 1),
            Schedule::Eager => (self.turn + count - 1, count - 1),
            Schedule::Random { .. } => (self.cta.random.u64(..count as u64) as usize, 1),
        };
        let mut candidates = (0..count).map(|offset| (start + offset * stride) % count);
        self.turn = candidates.find(|&index| self.active()[index].can_run())?;
        Some(self.turn)
    }

    fn take_turn(&mut self, index: usize, port: &mut Port<'a>) -> Result {
        let mut length = TURN;
        if let Schedule::Random { .. } = self.cta.grid.options.schedule {
            length = self.cta.random.u32(1..=RANDOM_TURN);
            while self.cta.pending.len() > 0 && self.cta.random.u8(..3) == 0 {
                let task = self.cta.random.u64(..self.cta.pending.len() as u64);
                self.cta.pending.land(task as usize, port)?;
            }
        }
        let partition = self
            .fork
            .as_mut()
            .map_or(&mut self.root, |fork| &mut fork.partitions[index]);
        partition.state = match Interpreter::new(&mut self.cta, partition, port).run(length)? {
            None => State::Ready,
            Some(Pause::Wait(wait)) => State::Blocked(wait),
            Some(Pause::End(values)) => State::Done(values),
            Some(Pause::Fork(fork)) => {
                self.root.state = State::Ready;
                self.turn = fork.partitions.len() - 1;
                self.fork = Some(*fork);
                return Ok(());
            }
        };
        Ok(())
    }

    /// With no partition able to run, joins them or lands one task that some of them wait for.
    fn unblock(&mut self, port: &mut Port<'a>) -> Result {
        if let Some(fork) = self
            .fork
            .take_if(|fork| fork.partitions.iter().all(|it| it.wait().is_none()))
        {
            return Interpreter::new(&mut self.cta, &mut self.root, port).join(fork);
        }
        let mut pending = mem::take(&mut self.cta.pending);
        let waits = || self.active().iter().filter_map(Partition::wait);
        let has_landed =
            pending.land_signal(|signal| waits().any(|wait| wait.is_for(signal)), port)?;
        self.cta.pending = pending;
        if has_landed {
            Ok(())
        } else {
            Err(self.deadlock())
        }
    }

    fn deadlock(&self) -> Trap {
        let mut blocked = self
            .active()
            .iter()
            .filter_map(|partition| Some((partition, partition.wait()?)));
        let (first, wait) = blocked
            .next()
            .expect("a partition that cannot run or be joined is blocked");
        let trap =
            Trap::fault(format_args!("deadlock: {first} waits for ever for {wait}")).at(first.op);
        blocked.fold(trap, |trap, (other, wait)| {
            trap.with_note(other.op, format_args!("{other} waits for {wait}"))
        })
    }
}
