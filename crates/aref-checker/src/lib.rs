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
mod origin;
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
pub use origin::{Origin, SourceLine};
use program::{Program, Views};
pub use report::{
    Activity, Argument, Barrier, Coverage, Fault, FaultKind, Finding, InputCoverage, KernelReport,
    LoopCoverage, Report, Schedule, Severity, Span, Track, Undecided, Values, Verdict,
};
use report::{Conclusion, Outcome, conclude};
use search::{Search, Space};

/// Checks each function of a verified module that no other calls.
pub fn check(module: &Module, options: &Options) -> Report {
    let kernels = extract::kernels(module, options).map(|kernel| check_kernel(kernel, options));
    Report {
        kernels: kernels.collect(),
    }
}

fn check_kernel(kernel: extract::Kernel, options: &Options) -> KernelReport {
    let (mut input_names, mut assumptions, mut nothing_to_check) =
        (kernel.input_names, Vec::new(), false);
    let Conclusion {
        verdict,
        findings,
        schedule,
    } = match kernel.program {
        Ok(program) => {
            input_names.extend(program.inputs.iter().map(|input| input.name.clone()));
            let applied = options
                .assumptions
                .iter()
                .filter(|assumption| assumption.applies_to(&program));
            assumptions.extend(
                applied
                    .map(Assumption::to_string)
                    .chain(options.hardware_assumptions()),
            );
            nothing_to_check = !program.has_protocol();
            check_program(program, options)
        }
        Err(undecided) => conclude(Verdict::Undecided(undecided).into(), options),
    };
    KernelReport {
        name: kernel.name,
        verdict,
        findings,
        nothing_to_check,
        assumptions,
        input_names,
        schedule,
    }
}

/// A count out of range stops every run at its start, so what lies behind it is looked for with the count mended.
fn check_program(mut program: Program, options: &Options) -> Conclusion {
    let mut conclusion = conclude(decide(&program, options), options);
    if let Verdict::Fault(fault) = &mut conclusion.verdict
        && fault.kind == FaultKind::CountOutOfRange
        && program.clamp_counts()
    {
        let mended = conclude(decide(&program, options), options);
        if let Verdict::Fault(behind) = mended.verdict {
            fault.behind = Some(Box::new(behind));
        }
        conclusion.findings.truncate(1);
        conclusion.findings.extend(mended.findings);
    }
    conclusion
}

fn decide(program: &Program, options: &Options) -> Outcome {
    const A_YEAR: Duration = Duration::from_secs(365 * 24 * 60 * 60);
    let deadline = Instant::now() + options.time_limit.min(A_YEAR);
    let ranges = search::input_ranges(program, &options.assumptions);
    if ranges.iter().any(|(least, greatest)| least > greatest) {
        return Verdict::Undecided(Undecided::no_inputs()).into();
    }
    let mut views = Views::new(program);
    let is_proved = proof::prove(program, &mut views, &ranges, deadline);
    let mut outcome = Outcome::from(Verdict::Proved);
    if !is_proved || options.records_schedule {
        let space = Space::new(program, &ranges, &options.assumptions);
        let mut search = Search::new(program, &mut views, &space, options, deadline);
        if !is_proved {
            outcome = search.decide();
        }
        if options.records_schedule
            && matches!(outcome.verdict, Verdict::Proved | Verdict::Bounded(_))
        {
            outcome.schedule = search.typical_schedule();
        }
    }
    if let (Verdict::Proved | Verdict::Bounded(_), Some(barrier)) =
        (&outcome.verdict, views.barrier_used_as_data())
    {
        let name = views.label(views.barrier_view(barrier));
        outcome.verdict = Verdict::Undecided(Undecided::new(format!(
            "the barrier {name} is also accessed as data, which is not modelled"
        )));
    }
    outcome
}
