//! Runs the programs of a grid. The result is always that of starting them in order, x first.
//!
//! Programs that use no atomics run on several threads, each of which records what it touches. If that shows that
//! the order mattered after all, the writes are undone and the programs run again on one thread.

use std::collections::VecDeque;
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicU64, Ordering};
use std::thread;

use crate::binding::Bound;
use crate::error::{Result, Trap};
use crate::memory::{GlobalMemory, Port};
use crate::plan::Plan;
use crate::program::{Outcome, Program};
use crate::{Observer, Options};

/// How many programs may be waiting for each other at once: about as many as a GPU holds.
const MAX_RESIDENT: usize = 1024;

/// What all programs of a launch share.
pub struct Grid<'a> {
    pub size: [u32; 3],
    pub plan: &'a Plan<'a>,
    pub arguments: &'a [Bound],
    pub options: &'a Options,
    pub observer: &'a dyn Observer,
    total: u64,
    /// The index of the first program that has not been started.
    next: AtomicU64,
}

impl<'a> Grid<'a> {
    pub fn new(
        size: [u32; 3],
        plan: &'a Plan<'a>,
        arguments: &'a [Bound],
        options: &'a Options,
        observer: &'a dyn Observer,
    ) -> Result<Self> {
        if size[0] > i32::MAX as u32 || size[1].max(size[2]) > u16::MAX.into() {
            return Err(Trap::launch(format_args!(
                "a grid of {size:?} is larger than CUDA's limit of [{}, {1}, {1}]",
                i32::MAX,
                u16::MAX
            )));
        }
        Ok(Self {
            size,
            plan,
            arguments,
            options,
            observer,
            total: size.into_iter().map(u64::from).product(),
            next: AtomicU64::new(0),
        })
    }

    /// Takes the next program that has not been started, and gives its index.
    pub fn take_next(&self) -> Option<u64> {
        let index = self.next.fetch_add(1, Ordering::Relaxed);
        if index >= self.total {
            return None;
        }
        self.observer.progress(index + 1, self.total);
        Some(index)
    }

    /// The ids of the program with this index.
    pub fn ids(&self, index: u64) -> [u32; 3] {
        let [x, y, _] = self.size.map(u64::from);
        [index % x, index / x % y, index / x / y].map(|id| id as u32)
    }

    /// Runs all programs. A failure undoes their writes, if the options allow.
    pub fn run(&self, memory: &GlobalMemory) -> Result {
        let cores = || thread::available_parallelism().ok();
        let threads = self
            .options
            .threads
            .or_else(cores)
            .map_or(1, NonZeroUsize::get);
        let threads = self.total.min(threads as u64);
        if threads > 1 && !self.plan.depends_on_order {
            match self.run_on_threads(memory, threads) {
                Some(outcome) => return outcome.inspect_err(|_| memory.undo()),
                None if !self.options.undoes_writes => return Err(Trap::order()),
                None => memory.undo(),
            }
            self.next.store(0, Ordering::Relaxed);
        }
        self.run_in_order(&mut memory.port())
            .inspect_err(|_| memory.undo())
    }

    /// `None` if the result may have depended on the order.
    fn run_on_threads(&self, memory: &GlobalMemory, threads: u64) -> Option<Result> {
        let work = || {
            let mut port = memory.recording_port();
            (self.run_until_failure(&mut port), port)
        };
        let (failures, ports): (Vec<_>, Vec<_>) = thread::scope(|scope| {
            let spawn = |_| thread::Builder::new().spawn_scoped(scope, work).ok();
            let others: Vec<_> = (1..threads).map_while(spawn).collect();
            let own = work();
            let others = others
                .into_iter()
                .map(|other| other.join().expect("a program does not panic"));
            others.chain([own]).unzip()
        });
        for (index, port) in ports.iter().enumerate() {
            if ports[..index]
                .iter()
                .any(|other| port.disturbs(other) || other.disturbs(port))
            {
                return None;
            }
        }
        let first = failures
            .into_iter()
            .flatten()
            .min_by_key(|&(index, _)| index);
        Some(first.map_or(Ok(()), |(_, trap)| Err(trap)))
    }

    /// Runs programs until none is left. One that fails keeps all threads from starting more.
    fn run_until_failure(&'a self, port: &mut Port<'a>) -> Option<(u64, Trap)> {
        while let Some(index) = self.take_next() {
            // Only a kernel that depends on the order polls.
            if let Err(trap) = Program::new(self, index).run(port) {
                self.next.store(self.total, Ordering::Relaxed);
                return Some((index, trap));
            }
        }
        None
    }

    /// A program that keeps polling global memory may be waiting for a later one, and so makes way for it.
    fn run_in_order(&'a self, port: &mut Port<'a>) -> Result {
        let mut polling = VecDeque::new();
        let mut may_start = true;
        loop {
            let fresh = if may_start && polling.len() < MAX_RESIDENT {
                self.take_next()
            } else {
                None
            };
            let fresh = fresh.map(|index| Program::new(self, index));
            // Fresh programs and polling ones take turns.
            may_start = fresh.is_none() || polling.is_empty();
            let Some(mut program) = fresh.or_else(|| polling.pop_front()) else {
                return Ok(());
            };
            if let Outcome::Polling = program.run(port)? {
                program.wait_for_others(polling.len());
                polling.push_back(program);
            }
        }
    }
}
