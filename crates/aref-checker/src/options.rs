//! What a caller can ask of a check.

use std::time::Duration;

use crate::Assumption;

/// Restrictions on the inputs, and budgets. Each budget is for one kernel.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// Only inputs that satisfy all of these are checked. One that names nothing in a kernel does not restrict it.
    pub assumptions: Vec<Assumption>,
    /// Whether a warning makes the verdict a fault.
    pub strict: bool,
    /// Assumes that a partition's tcgen05 commits have landed when it ends, which the hardware does not promise.
    /// This hides late commits, and with them every missing wait for an MMA whose result is read after a join.
    pub join_awaits_commits: bool,
    /// Assumes that the tensor core finishes a partition's MMAs and copies in the order that they were issued. PTX
    /// promises that for a few pairs only, and attention kernels that keep two tiles in one tensor memory need more.
    pub tcgen05_in_order: bool,
    /// Limits the work of a check to what a slow core does in this time, so that the verdict is the same under any
    /// load. If it runs out, the finished runs give a bounded verdict, or with none an undecided one.
    pub time_limit: Duration,
    /// The bytes that one run's record, or a proof's states, may take. The verdict is undecided if even the smallest inputs need more.
    pub memory_limit: usize,
    /// Multiplies the work that a proof may take, and the number of inputs that are tried where there is none.
    pub effort: u32,
    /// Whether each report carries a [`Schedule`](crate::Schedule).
    pub records_schedule: bool,
    /// Whether to look for one small edit that mends a faulty kernel. Each edit that is tried costs one more check.
    pub suggests_fixes: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            assumptions: Vec::new(),
            strict: false,
            join_awaits_commits: false,
            tcgen05_in_order: false,
            time_limit: Duration::from_secs(30),
            memory_limit: 256 << 20,
            effort: 1,
            records_schedule: false,
            suggests_fixes: false,
        }
    }
}

impl Options {
    /// What is assumed beyond the hardware's promises, to follow "given".
    pub(crate) fn hardware_assumptions(&self) -> impl Iterator<Item = String> {
        [
            (self.join_awaits_commits, "that joins await commits"),
            (self.tcgen05_in_order, "that tcgen05 runs in order"),
        ]
        .into_iter()
        .filter(|&(is_assumed, _)| is_assumed)
        .map(|(_, words)| words.into())
    }
}
