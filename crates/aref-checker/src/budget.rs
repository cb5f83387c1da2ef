//! The time and memory that one kernel may take.
//!
//! Time is counted in work done, so that a verdict is the same on a busy machine as on an idle one.

use std::time::Duration;

use cpu_time::ThreadTime;

use crate::Options;
use crate::program::Program;
use crate::report::Undecided;

/// How much work a second buys. A unit is about one instruction of a program, and any recent core does more.
const WORK_PER_SECOND: f64 = 10e6;
/// How much work passes between two looks at the clock.
const WORK_PER_LOOK: u64 = 100_000;
/// A shorter limit is kept by counting work alone.
const LEAST_TIMED: Duration = Duration::from_secs(1);

pub(crate) struct Budget {
    /// The work done so far.
    pub spent: u64,
    pub most_work: u64,
    pub most_bytes: usize,
    time_limit: Duration,
    started: ThreadTime,
    next_look: u64,
    /// Whether the thread's processor time ran out before the work did, as it can on a very slow machine.
    pub is_overdue: bool,
}

impl Budget {
    pub(crate) fn new(options: &Options) -> Self {
        Self {
            spent: 0,
            most_work: (options.time_limit.as_secs_f64() * WORK_PER_SECOND) as u64,
            most_bytes: options.memory_limit,
            time_limit: options.time_limit,
            started: ThreadTime::now(),
            next_look: WORK_PER_LOOK,
            is_overdue: false,
        }
    }

    /// A budget with the same memory, for work that has to be finished.
    pub(crate) fn without_time_limit(&self) -> Self {
        Self {
            most_work: u64::MAX,
            next_look: u64::MAX,
            is_overdue: false,
            ..*self
        }
    }

    pub(crate) fn spend(&mut self, work: u64) {
        self.spent = self.spent.saturating_add(work);
        if self.spent >= self.next_look {
            self.next_look = self.spent.saturating_add(WORK_PER_LOOK);
            self.is_overdue = self.started.elapsed() > self.time_limit.max(LEAST_TIMED);
        }
    }

    pub(crate) fn is_spent(&self) -> bool {
        self.spent >= self.most_work || self.is_overdue
    }

    /// The mark at which a task ends that may take this much work.
    pub(crate) fn mark(&self, work: u64) -> Mark {
        Mark(self.spent.saturating_add(work))
    }

    pub(crate) fn has_passed(&self, mark: Mark) -> bool {
        self.spent >= mark.0 || self.is_spent()
    }

    pub(crate) fn out_of_time(&self) -> Undecided {
        Undecided::out_of_time(self.time_limit)
    }

    pub(crate) fn out_of_memory(&self) -> Undecided {
        let megabytes = self.most_bytes >> 20;
        Undecided::new(format!(
            "a run needs more than the memory budget of {megabytes} MB"
        ))
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Mark(u64);

/// The work of analysing one event, which grows with the length of the clocks.
pub(crate) fn work_per_event(program: &Program) -> u64 {
    8 + program.partitions.len() as u64
}
