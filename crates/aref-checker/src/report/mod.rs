//! Verdicts as plain data. They display as text for people, and serialise as they are for scripts.

mod deadlock;
mod describe;
mod explain;
mod findings;
mod functions;
mod hints;
mod history;
mod text;
mod timeline;
mod words;

use std::collections::BTreeSet;
use std::time::Duration;

use explain::explain;
pub(crate) use findings::{Conclusion, Diagnosis, Outcome, conclude, diagnose};
pub use functions::ReadSource;
pub(crate) use functions::name_partitions;
pub(crate) use history::History;
use serde::Serialize;
pub(crate) use timeline::draw;
pub use timeline::{Schedule, Span, Track};

use crate::Origin;

/// The verdicts on a module's kernels.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// In the module's order.
    pub kernels: Vec<KernelReport>,
}

/// The verdict on one function that nothing calls.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct KernelReport {
    /// The function's name.
    pub name: String,
    /// What was found.
    #[serde(flatten)]
    pub verdict: Verdict,
    /// Each distinct error and warning, the gravest first. If the verdict is a fault, that is the first.
    pub findings: Vec<Finding>,
    /// Whether it has no barrier and no async op, so that an `ok` says next to nothing.
    pub nothing_to_check: bool,
    /// The assumptions that restricted this kernel's inputs.
    pub assumptions: Vec<String>,
    /// Every name by which an assumption can refer to one of its inputs.
    #[serde(skip)]
    pub input_names: Vec<String>,
    /// The failing schedule, or else a typical one, if [`Options::records_schedule`](crate::Options) was set.
    #[serde(skip)]
    pub schedule: Option<Schedule>,
}

/// What is known about a kernel.
#[derive(Clone, Debug, Serialize)]
#[serde(tag = "verdict", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Verdict {
    /// No schedule fails, for any inputs that the assumptions allow.
    Proved,
    /// No schedule fails for the inputs that were tried.
    Bounded(Coverage),
    /// The check could not be made.
    Undecided(Undecided),
    /// A schedule was replayed and failed.
    Fault(Fault),
}

/// The inputs behind a bounded verdict.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Coverage {
    /// How many different runs were checked, each over all of its schedules.
    pub runs: u64,
    /// The values that each input took in some run.
    pub inputs: Vec<InputCoverage>,
    /// The trip counts that each loop had in some run.
    pub loops: Vec<LoopCoverage>,
    /// Barrier and memory ops that no run executed.
    pub unreached: Vec<Origin>,
    /// How many more runs were given up for their length.
    pub too_long: u64,
    /// How many more runs were given up where they needed the result of undefined arithmetic.
    pub undefined: u64,
    /// Whether the time budget ran out with inputs left to try.
    pub timed_out: bool,
}

/// The values of one input.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct InputCoverage {
    /// As assumptions name it.
    pub name: String,
    /// What it was given.
    pub values: Values,
}

/// The trip counts of one loop.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct LoopCoverage {
    /// The loop.
    pub origin: Origin,
    /// How long it ran.
    pub trips: Values,
}

/// A set of integers, as ascending ranges that include both ends.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Values(pub Vec<(i64, i64)>);

/// Why there is no answer.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Undecided {
    /// Names the op or the budget.
    pub message: String,
    /// The op, if it was one.
    pub origin: Option<Origin>,
}

/// An error or a warning, with its counterexample.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// That of its kind, with or without [`Options::strict`](crate::Options).
    pub severity: Severity,
    /// What happens, and with which inputs.
    #[serde(flatten)]
    pub fault: Fault,
}

/// How much a finding matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Severity {
    /// The kernel breaks a rule of PTX, and no schedule comes to harm by it.
    Warning,
    /// Some schedule hangs, races or uses something that is dead.
    Error,
}

/// A counterexample.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Fault {
    /// What sort of fault it is.
    pub kind: FaultKind,
    /// One sentence on what went wrong.
    pub message: String,
    /// What to do about it, where it is of a known kind.
    pub hint: Option<&'static str>,
    /// An edit after which the kernel passes, if [one was looked for](crate::Options::suggests_fixes) and found.
    pub fix: Option<Fix>,
    /// The smallest inputs that were found to trigger it.
    pub arguments: Vec<Argument>,
    /// The ops that the sentence is about, the failing one first.
    pub culprits: Vec<Activity>,
    /// What each partition was doing at that moment.
    pub partitions: Vec<Activity>,
    /// The views that the culprits access, such as `%tiles[0]`.
    pub buffers: Vec<String>,
    /// The barriers involved, as they were at that moment.
    pub barriers: Vec<Barrier>,
    /// Where those buffers and barriers were allocated.
    pub allocations: Vec<Allocation>,
    /// A count out of range stops every run at its start. This is the fault that shows with such counts put in range.
    pub behind: Option<Box<Fault>>,
}

/// One small edit, which has been made to a copy of the kernel and checked.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Fix {
    /// What to do, such as `make this count 2`.
    pub edit: String,
    /// Where. It holds for every op that comes from the same place in the source.
    pub origin: Origin,
}

/// A buffer or an array of barriers.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Allocation {
    /// As messages call it.
    pub name: String,
    /// The op that allocates it. Its last source line is in the kernel's own function.
    pub origin: Origin,
}

/// One trip of a loop.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Trip {
    /// From 1.
    pub number: u32,
    /// The loop.
    pub origin: Origin,
}

/// The sorts of fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum FaultKind {
    /// No partition can go on.
    Deadlock,
    /// Two accesses to the same memory, not both reads, are under way at once.
    Race,
    /// An index lies outside its ring.
    OutOfBounds,
    /// Memory is used after it was freed.
    UseAfterFree,
    /// A count of arrivals or bytes does not fit a barrier.
    CountOutOfRange,
    /// A wait's phase is not a single bit.
    PhaseOutOfRange,
    /// A phase gets more arrivals than it expects.
    TooManyArrivals,
    /// A phase's copies do not deliver the bytes that it expects.
    ByteMismatch,
    /// A barrier moves on before a phase was seen.
    LappedPhase,
    /// A barrier is used before its init.
    UseBeforeInit,
    /// A barrier is used after its invalidation.
    UseAfterInvalidate,
    /// A valid barrier is initialised again.
    SecondInit,
    /// An async op follows an ordinary access to the same shared memory, with no proxy fence between them.
    MissingFence,
    /// A TMA op's shared memory does not start at a multiple of 128 bytes, or where its swizzle repeats.
    Misaligned,
    /// The registers of a wgmma are read before the wait for it.
    UnawaitedResult,
    /// The IR states overlapping offsets for two allocations that are alive together.
    OverlappingAllocations,
    /// Cluster launch control is asked for work again after it has refused.
    RequestAfterRefusal,
    /// A warning: a commit can land after its barrier's life, before anything else takes those bytes.
    LateCommit,
    /// A warning: a barrier moves on before a wait has seen its phase, and nothing else goes wrong.
    UnobservedPhase,
    /// A warning: two tensor-core ops of one partition need an order that Triton documents and PTX does not promise.
    TensorCoreOrder,
    /// A warning: a barrier dies without an `inval_barrier`, and another allocation may take its bytes.
    NotInvalidated,
}

impl FaultKind {
    /// Whether findings of this kind are errors or warnings.
    pub fn severity(self) -> Severity {
        match self {
            Self::LateCommit
            | Self::UnobservedPhase
            | Self::TensorCoreOrder
            | Self::NotInvalidated => Severity::Warning,
            _ => Severity::Error,
        }
    }
}

/// One input of a counterexample.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Argument {
    /// As assumptions name it.
    pub name: String,
    /// Its value; for something that is read in a loop, each value in the order read.
    pub values: Vec<i64>,
}

/// Something that a partition does.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Activity {
    /// `default`, `partition0` and so on, as the IR has them.
    pub partition: String,
    /// What messages call the partition: after its Python function, where the source could be read.
    pub name: String,
    /// The rank of its CTA, if the kernel is a cluster.
    pub cta: Option<usize>,
    /// What it does, such as `waits on %full[0] with parity 1`.
    pub action: String,
    /// The op, unless the partition has finished.
    pub origin: Option<Origin>,
    /// The trip of each loop around the op, outermost first.
    pub trips: Vec<Trip>,
}

/// The state of an mbarrier.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Barrier {
    /// Its allocation and index.
    pub name: String,
    /// The rank of the CTA that holds it, if the kernel is a cluster.
    pub cta: Option<usize>,
    /// Whether it has been initialised and not invalidated.
    pub valid: bool,
    /// How many phases have ended.
    pub phase: u32,
    /// The arrivals that each phase needs.
    pub expected_arrivals: i32,
    /// The arrivals that this phase still needs.
    pub pending_arrivals: i32,
    /// The bytes that this phase still needs.
    pub pending_bytes: i64,
}

impl Report {
    /// The gravest verdict: a fault, then undecided, bounded and proved. A module with no kernel is proved.
    pub fn verdict(&self) -> &Verdict {
        let gravity = |verdict: &&Verdict| match verdict {
            Verdict::Proved => 0,
            Verdict::Bounded(_) => 1,
            Verdict::Undecided(_) => 2,
            Verdict::Fault(_) => 3,
        };
        self.kernels
            .iter()
            .rev()
            .map(|kernel| &kernel.verdict)
            .max_by_key(gravity)
            .unwrap_or(&Verdict::Proved)
    }

    /// Whether every kernel is proved or bounded.
    pub fn is_ok(&self) -> bool {
        matches!(self.verdict(), Verdict::Proved | Verdict::Bounded(_))
    }

    /// Fills in the text of the source lines that findings and undecided verdicts point to.
    pub fn quote_sources(&mut self, mut read_line: impl FnMut(&str, u32) -> Option<String>) {
        for kernel in &mut self.kernels {
            let mut origins: Vec<&mut Origin> = match &mut kernel.verdict {
                Verdict::Fault(fault) => fault.origins(),
                Verdict::Undecided(undecided) => undecided.origin.iter_mut().collect(),
                Verdict::Proved | Verdict::Bounded(_) => Vec::new(),
            };
            origins.extend(
                kernel
                    .findings
                    .iter_mut()
                    .flat_map(|finding| finding.fault.origins()),
            );
            for line in origins.into_iter().flat_map(|origin| &mut origin.source) {
                line.text = read_line(&line.file, line.line).map(|text| text.trim().to_owned());
            }
        }
    }
}

impl Fault {
    fn origins(&mut self) -> Vec<&mut Origin> {
        let activities = self.culprits.iter_mut().chain(&mut self.partitions);
        let mut origins: Vec<_> = activities
            .flat_map(|activity| &mut activity.origin)
            .collect();
        origins.extend(self.allocations.iter_mut().map(|it| &mut it.origin));
        origins.extend(self.fix.iter_mut().map(|fix| &mut fix.origin));
        origins.extend(self.behind.iter_mut().flat_map(|behind| behind.origins()));
        origins
    }
}

impl KernelReport {
    /// The findings that the verdict does not describe.
    pub fn other_findings(&self) -> &[Finding] {
        let described = match &self.verdict {
            Verdict::Fault(fault) => 1 + usize::from(fault.behind.is_some()),
            _ => 0,
        };
        self.findings.get(described..).unwrap_or_default()
    }

    /// Whether an assumption can refer to one of its inputs by this name.
    pub fn has_input(&self, name: &str) -> bool {
        self.input_names.iter().any(|known| known == name)
    }
}

impl Values {
    pub(crate) fn new(values: &BTreeSet<i64>) -> Self {
        let mut ranges: Vec<(i64, i64)> = Vec::new();
        for &value in values {
            match ranges.last_mut() {
                Some((_, last)) if *last + 1 == value => *last = value,
                _ => ranges.push((value, value)),
            }
        }
        Self(ranges)
    }
}

impl Undecided {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self {
            message: message.into(),
            origin: None,
        }
    }

    pub(crate) fn at(origin: &Origin, message: impl std::fmt::Display) -> Self {
        Self {
            message: format!("'{}' {message}", origin.op),
            origin: Some(origin.clone()),
        }
    }

    pub(crate) fn unknown_value(origin: &Origin) -> Self {
        Self::at(
            origin,
            "depends on a value that is poison or cannot be followed",
        )
    }

    pub(crate) fn out_of_time(limit: Duration) -> Self {
        Self::new(format!(
            "the time budget of {} s ran out",
            limit.as_secs_f64()
        ))
    }

    pub(crate) fn no_inputs() -> Self {
        Self::new("found no inputs that satisfy the assumptions and avoid undefined arithmetic")
    }
}
