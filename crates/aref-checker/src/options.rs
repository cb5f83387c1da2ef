//! What a caller can ask of a check.

use std::time::Duration;

use crate::Assumption;

/// Restrictions on the inputs, and budgets. Each budget is for one kernel.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// Only inputs that satisfy all of these are checked. One that names nothing in a kernel does not restrict it.
    pub assumptions: Vec<Assumption>,
    /// Assumes that a partition's tcgen05 commits have landed when it ends, which the hardware does not promise.
    /// Triton 3.6 to 3.8 invalidate barriers as if it did, and this looks past that fault for others.
    pub join_awaits_commits: bool,
    /// The verdict is undecided if the check takes longer.
    pub time_limit: Duration,
    /// The bytes that one run's record may take. The verdict is undecided if even the smallest inputs need more.
    pub memory_limit: usize,
    /// Multiplies the number of input values that are tried for a kernel that cannot be proved.
    pub effort: u32,
    /// Whether each report carries a [`Schedule`](crate::Schedule).
    pub records_schedule: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            assumptions: Vec::new(),
            join_awaits_commits: false,
            time_limit: Duration::from_secs(30),
            memory_limit: 256 << 20,
            effort: 1,
            records_schedule: false,
        }
    }
}
