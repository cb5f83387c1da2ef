//! How to run, and how to follow a run.

use std::num::NonZeroUsize;

/// The order in which a program's partitions and async work take their turns.
///
/// The hardware allows each of these, so a correct kernel computes the same under all of them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Schedule {
    /// Async work lands only when a wait needs it, which shows a missing wait.
    #[default]
    Late,
    /// Async work lands as it is issued, which shows a buffer that is filled again too soon.
    Eager,
    /// Partitions take short turns, and async work lands in between, in an order that the seed decides.
    Random {
        /// The same seed gives the same order.
        seed: u64,
    },
}

/// The settings of a run.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// The function to launch. `None` takes the only public one.
    pub kernel: Option<String>,
    /// The order of partitions and async work.
    pub schedule: Schedule,
    /// The steps that one program may take. An op is one step, and one more for each 256 elements that it makes.
    pub step_limit: u64,
    /// The bytes that one program's tiles and buffers may take.
    pub memory_limit: usize,
    /// How many programs may run at once. `None` is one for each core. The results do not depend on it.
    pub threads: Option<NonZeroUsize>,
    /// Whether to keep the old contents of each page that is written, unless they are zeros, as it does by default.
    ///
    /// Without them a failure leaves the arrays partly written, and a run may fail with
    /// [`FailureKind::Order`](crate::FailureKind::Order).
    pub undoes_writes: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            kernel: None,
            schedule: Schedule::default(),
            step_limit: 100_000_000,
            memory_limit: 1 << 30,
            threads: None,
            undoes_writes: true,
        }
    }
}

/// Hears what a run has to say while it lasts. `()` ignores all of it.
pub trait Observer: Sync {
    /// The lines of one `tt.print`, each with its `\n`.
    fn print(&self, _lines: &str) {}

    /// `started` of the grid's `total` programs have been started. It is called for each one, from any thread.
    fn progress(&self, _started: u64, _total: u64) {}
}

impl Observer for () {}
