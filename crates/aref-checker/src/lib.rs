//! Finds hangs, races and barrier misuse in warp-specialised Triton kernels, with no GPU.
//!
//! [`check`] takes a module with no arefs left in it and gives a [`Report`]. A fault always comes with inputs and a
//! schedule that were replayed; an `ok` says whether it was proved for all inputs or which were tried; and what is
//! not modelled is undecided. The crate does no I/O.
//!
//! Each kernel goes through these stages:
//!
//! 1. `extract` slices it down to a `program` of integers, control flow and events, for each CTA. No later stage sees the IR.
//! 2. `search` tries the smallest inputs, then `proof` all inputs at once. Failing that, `search` tries more.
//! 3. For given inputs, `schedule` decides all interleavings from one run with vector clocks.
//! 4. `report` puts the outcome into words, and `mend` looks for an edit that cures a fault.

mod assumption;
mod budget;
mod decide;
mod extract;
mod inputs;
mod mbarrier;
mod mend;
mod options;
mod origin;
mod program;
mod proof;
mod report;
mod schedule;
mod search;
mod structure;

use aref_ir::{Module, Op};
pub use assumption::{Assumption, AssumptionError};
use decide::decide;
pub use extract::synchronous_mmas;
pub use mbarrier::{Mbarrier, MbarrierError};
pub use options::Options;
pub use origin::{Origin, SourceLine};
use program::Program;
pub use report::{
    Activity, Allocation, Argument, Barrier, Coverage, Fault, FaultKind, Finding, Fix,
    InputCoverage, KernelReport, LoopCoverage, ReadSource, Report, Schedule, Severity, Span, Track,
    Trip, Undecided, Values, Verdict,
};
use report::{Conclusion, conclude};

/// Checks each function of a verified module that no other calls.
pub fn check(module: &Module, options: &Options) -> Report {
    check_in(module, module.root(), options)
}

/// Like [`check`], for the kernels in `root` alone, which is a module or a function.
pub fn check_in(module: &Module, root: Op, options: &Options) -> Report {
    check_with_sources(module, root, options, &|_| None)
}

/// Like [`check_in`]. Where `read` gives the kernel's source, reports call each partition after its function.
pub fn check_with_sources(
    module: &Module,
    root: Op,
    options: &Options,
    read: ReadSource,
) -> Report {
    let mut report = Report::default();
    for mut kernel in extract::kernels(module, root, options) {
        if let Ok(program) = &mut kernel.program {
            report::name_partitions(program, read);
        }
        let function = kernel.function;
        let mut checked = check_kernel(kernel, options);
        if let Verdict::Fault(fault) = &mut checked.verdict
            && options.suggests_fixes
        {
            fault.fix = mend::find(module, function, fault, options);
            checked.findings[0].fault.fix = fault.fix.clone();
        }
        report.kernels.push(checked);
    }
    report
}

/// Every name by which an assumption can refer to an input of one of the module's kernels. It checks nothing.
pub fn input_names(module: &Module) -> Vec<String> {
    let options = Options::default();
    extract::kernels(module, module.root(), &options)
        .flat_map(|kernel| kernel.input_names)
        .collect()
}

fn check_kernel(kernel: extract::Kernel, options: &Options) -> KernelReport {
    let (mut assumptions, mut nothing_to_check) = (Vec::new(), false);
    let Conclusion {
        verdict,
        findings,
        schedule,
    } = match kernel.program {
        Ok(program) => {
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
            check_program(program, options, &mut assumptions)
        }
        Err(undecided) => conclude(Verdict::Undecided(undecided).into(), options),
    };
    KernelReport {
        name: kernel.name,
        verdict,
        findings,
        nothing_to_check,
        assumptions,
        input_names: kernel.input_names,
        schedule,
    }
}

/// A count out of range stops every run at its start, so what lies behind it is looked for with the count mended.
fn check_program(
    mut program: Program,
    options: &Options,
    assumptions: &mut Vec<String>,
) -> Conclusion {
    let (outcome, granted) = decide(&program, options);
    assumptions.extend(granted.into_iter().map(String::from));
    let mut conclusion = conclude(outcome, options);
    if let Verdict::Fault(fault) = &mut conclusion.verdict
        && fault.kind == FaultKind::CountOutOfRange
        && program.clamp_counts()
    {
        let mended = conclude(decide(&program, options).0, options);
        if let Verdict::Fault(behind) = mended.verdict {
            fault.behind = Some(Box::new(behind));
        }
        conclusion.findings.truncate(1);
        conclusion.findings.extend(mended.findings);
    }
    conclusion
}
