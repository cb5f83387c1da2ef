//! Finds hangs, races and barrier misuse in warp-specialised Triton kernels, with no GPU.
//!
//! [`check`] takes a module with no arefs left in it and gives a [`Report`]. A fault always comes with inputs and a
//! schedule that were replayed; an `ok` says whether it was proved for all inputs or which were tried; and what is
//! not modelled is undecided. The crate does no I/O.
//!
//! Each kernel goes through these stages:
//!
//! 1. `extract` slices it down to a `program` of integers, control flow and events. No later stage sees the IR.
//! 2. `proof` tries to cover all inputs at once. Failing that, `search` chooses values.
//! 3. For given inputs, `schedule` decides all interleavings from one run with vector clocks.
//! 4. `report` puts the outcome into words.

mod assumption;
mod extract;
mod mbarrier;
mod options;
mod program;
mod proof;
mod report;
mod schedule;
mod search;

use std::time::{Duration, Instant};

use aref_ir::Module;
pub use assumption::{Assumption, AssumptionError};
pub use mbarrier::{Mbarrier, MbarrierError};
pub use options::Options;
use program::{Program, Views};
pub use report::{
    Activity, Argument, Barrier, Coverage, Fault, FaultKind, InputCoverage, KernelReport,
    LoopCoverage, Origin, Report, Schedule, SourceLine, Span, Track, Undecided, Values, Verdict,
};
use search::{Search, Space};

/// Checks each function of a verified module that no other calls.
pub fn check(module: &Module, options: &Options) -> Report {
    let kernels = extract::kernels(module, options).map(|kernel| {
        let mut input_names = kernel.input_names;
        let (verdict, schedule, assumptions) = match kernel.program {
            Ok(mut program) => {
                input_names.extend(program.inputs.iter().map(|input| input.name.clone()));
                let (mut verdict, schedule) = decide(&program, options);
                if let Verdict::Fault(
                    fault @ Fault {
                        kind: FaultKind::CountOutOfRange,
                        ..
                    },
                ) = &mut verdict
                    && program.clamp_counts()
                    && let (Verdict::Fault(behind), _) = decide(&program, options)
                {
                    fault.behind = Some(Box::new(behind));
                }
                let applied = options
                    .assumptions
                    .iter()
                    .filter(|assumption| assumption.applies_to(&program));
                (
                    verdict,
                    schedule,
                    applied
                        .map(Assumption::to_string)
                        .chain(options.hardware_assumptions())
                        .collect(),
                )
            }
            Err(undecided) => (Verdict::Undecided(undecided), None, Vec::new()),
        };
        KernelReport {
            name: kernel.name,
            verdict,
            assumptions,
            input_names,
            schedule,
        }
    });
    Report {
        kernels: kernels.collect(),
    }
}

fn decide(program: &Program, options: &Options) -> (Verdict, Option<Schedule>) {
    const A_YEAR: Duration = Duration::from_secs(365 * 24 * 60 * 60);
    let deadline = Instant::now() + options.time_limit.min(A_YEAR);
    let ranges = search::input_ranges(program, &options.assumptions);
    if ranges.iter().any(|(least, greatest)| least > greatest) {
        return (Verdict::Undecided(Undecided::no_inputs()), None);
    }
    let mut views = Views::new(program);
    let is_proved = proof::prove(program, &mut views, &ranges, deadline);
    let (mut verdict, mut schedule) = (Verdict::Proved, None);
    if !is_proved || options.records_schedule {
        let space = Space::new(program, &ranges, &options.assumptions);
        let mut search = Search::new(program, &mut views, &space, options, deadline);
        if !is_proved {
            (verdict, schedule) = search.decide();
        }
        if options.records_schedule && matches!(verdict, Verdict::Proved | Verdict::Bounded(_)) {
            schedule = search.typical_schedule();
        }
    }
    if let (Verdict::Proved | Verdict::Bounded(_), Some(barrier)) =
        (&verdict, views.barrier_used_as_data())
    {
        let name = views.label(views.barrier_view(barrier));
        verdict = Verdict::Undecided(Undecided::new(format!(
            "the barrier {name} is also accessed as data, which is not modelled"
        )));
    }
    (verdict, schedule)
}
