//! Verdicts for a terminal or an editor. Names and source lines cannot send control codes to either.

use std::fmt::Write;

use super::Place;
use crate::check::{Report, Verdict};
use crate::cli::check::flags::Flags;
use crate::cli::check::gate::{Judged, Standing};
use crate::cli::check::input::Checked;
use crate::cli::check::status::Status;
use crate::render::printable;

/// Each kernel's report after the module's name. Among many inputs, a bounded verdict leaves out its ranges.
pub(crate) fn full(checked: &Checked, flags: &Flags, is_batch: bool) -> String {
    let mut text = String::new();
    if checked.outcome.as_ref().is_ok_and(Vec::is_empty) && !flags.quiet {
        text = format!("{checked}: {}", Report::default());
    }
    for kernel in checked.kernels() {
        if !flags.quiet || Status::of_kernel(kernel).fails() {
            let _ = write!(
                text,
                "{checked}: {}",
                news(kernel, is_batch && !flags.verbose)
            );
        }
    }
    text
}

/// A kernel's report, in which the known findings are only counted.
pub(super) fn news(kernel: &Judged, is_brief: bool) -> String {
    let known = counted(kernel.known_count(), "known finding");
    let mut report = kernel.report.clone();
    let new = kernel
        .findings()
        .filter(|(_, standing)| !standing.is_known());
    report.findings = new.map(|(finding, _)| finding.clone()).collect();

    if Status::of_kernel(kernel) == Status::Known {
        let name = printable(&report.name);
        let mut text = format!("known: @{name} has {known}, and no new fault\n");
        for warning in &report.findings {
            let _ = writeln!(text, "  {}", printable(&warning.headline()));
        }
        return text;
    }
    if kernel.known_count() > 0 && kernel.has_new_fault() {
        let mut gravest = report.findings[0].fault.clone();
        gravest.behind = None;
        report.verdict = Verdict::Fault(gravest);
    }
    let mut text = if is_brief {
        format!("{report:#}")
    } else {
        report.to_string()
    };
    if kernel.known_count() > 0 {
        let _ = writeln!(text, "  and {known}");
    }
    text
}

/// One `file:line:column: error: ...` for each finding that is not known, and for each kernel that is undecided.
pub(crate) fn short(checked: &Checked, flags: &Flags) -> String {
    let mut text = String::new();
    let mut add = |place: Place, level: &str, message: String| {
        let Place { file, line, column } = place;
        let line = format!("{}:{line}:{column}: {level}: {message}", file.display());
        let _ = writeln!(text, "{}", printable(&line));
    };
    for kernel in checked.kernels() {
        let name = checked.name_of(kernel);
        if let Verdict::Undecided(undecided) = &kernel.report.verdict {
            let place = Place::of(checked, undecided.origin.as_ref());
            add(
                place,
                "error",
                format!("undecided: {name}: {}", undecided.message),
            );
        }
        for (finding, standing) in kernel.findings() {
            let level = match standing {
                Standing::Fails => "error",
                Standing::Warns if !flags.quiet => "warning",
                _ => continue,
            };
            let fault = &finding.fault;
            let message = format!(
                "{} in {name}: {} (arguments: {})",
                fault.kind,
                fault.message,
                fault.trigger()
            );
            add(Place::of_fault(checked, fault), level, message);
        }
    }
    text
}

pub(crate) fn summary(all: &[Checked]) -> String {
    let count = |status| all.iter().filter(|it| Status::of(it) == status).count();
    let [proved, bounded] = [Status::Proved, Status::Bounded].map(count);
    let mut text = format!(
        "{} checked: {} ok ({proved} proved, {bounded} bounded), {} with a fault, {} undecided, {} unreadable",
        all.len(),
        proved + bounded,
        count(Status::Fault),
        count(Status::Undecided),
        count(Status::Unreadable),
    );
    if count(Status::Known) > 0 {
        let _ = write!(text, ", {} with only known faults", count(Status::Known));
    }
    text + "\n"
}

pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
