//! Verdicts as text, as JSON and as a trace, and the exit status that they add up to.

use std::fmt::{self, Display, Write};

use crate::check::{KernelReport, Verdict, draw_schedule};
use crate::render::printable;
use crate::trace::Timeline;
use serde_json::{Value, json};

use super::input::Checked;

/// What became of one module, the gravest last.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Status {
    Proved,
    Bounded,
    Undecided,
    Unreadable,
    Fault,
}

impl Status {
    const ALL: [Self; 5] = [
        Self::Proved,
        Self::Bounded,
        Self::Undecided,
        Self::Unreadable,
        Self::Fault,
    ];

    pub fn of(checked: &Checked) -> Self {
        match checked.outcome.as_ref().map(|report| report.verdict()) {
            Ok(Verdict::Proved) => Self::Proved,
            Ok(Verdict::Bounded(_)) => Self::Bounded,
            Ok(Verdict::Fault(_)) => Self::Fault,
            Ok(_) => Self::Undecided,
            Err(_) => Self::Unreadable,
        }
    }

    pub fn exit_code(self) -> u8 {
        match self {
            Self::Proved | Self::Bounded => 0,
            Self::Fault => 1,
            Self::Unreadable => 2,
            Self::Undecided => 3,
        }
    }

    fn name(self) -> &'static str {
        ["proved", "bounded", "undecided", "unreadable", "fault"][self as usize]
    }

    fn count(self, all: &[Checked]) -> usize {
        all.iter()
            .filter(|checked| Self::of(checked) == self)
            .count()
    }
}

impl Display for Checked {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&printable(self.name.as_ref().unwrap_or(&self.file)))?;
        self.dump
            .iter()
            .try_for_each(|number| write!(f, " (dump {number})"))
    }
}

/// Each kernel's report after the file's name. Names and source lines cannot send control codes to a terminal.
pub(super) fn text(checked: &Checked, is_brief: bool) -> String {
    let mut text = String::new();
    let _ = match &checked.outcome {
        Ok(report) if report.kernels.is_empty() => write!(text, "{checked}: {report}"),
        Ok(report) if is_brief => report
            .kernels
            .iter()
            .try_for_each(|kernel| write!(text, "{checked}: {kernel:#}")),
        Ok(report) => report
            .kernels
            .iter()
            .try_for_each(|kernel| write!(text, "{checked}: {kernel}")),
        Err(_) => Ok(()),
    };
    text.replace(
        |character: char| character.is_control() && !matches!(character, '\n' | '\t'),
        "\u{fffd}",
    )
}

pub(super) fn summary(all: &[Checked]) -> String {
    let [proved, bounded, undecided, unreadable, faulty] =
        Status::ALL.map(|status| status.count(all));
    let ok = format!(
        "{} ok ({proved} proved, {bounded} bounded)",
        proved + bounded
    );
    format!(
        "{} checked: {ok}, {faulty} with a fault, {undecided} undecided, {unreadable} unreadable\n",
        all.len()
    )
}

pub(super) fn json(all: &[Checked]) -> String {
    let files = all.iter().map(|checked| {
        json!({
            "file": checked.file,
            "dump": checked.dump,
            "name": checked.name,
            "release": checked.release.map(|release| release.name()),
            "verdict": Status::of(checked).name(),
            "error": checked.outcome.as_ref().err().map(ToString::to_string),
            "report": checked.outcome.as_ref().ok().map(ToString::to_string),
            "kernels": checked.outcome.as_ref().map_or(&[][..], |report| &report.kernels),
        })
    });
    let counts: Value = Status::ALL
        .iter()
        .map(|status| (status.name(), status.count(all)))
        .collect();
    format!(
        "{:#}\n",
        json!({ "files": files.collect::<Value>(), "summary": counts })
    )
}

/// The schedules of the faults, or if there is none, those of the kernels that are ok.
pub(super) fn trace(all: &[Checked]) -> String {
    let kernels = all.iter().flat_map(|checked| {
        checked
            .outcome
            .iter()
            .flat_map(|r| &r.kernels)
            .map(move |kernel| (checked, kernel))
    });
    let mut drawn: Vec<(&Checked, &KernelReport)> = kernels.collect();
    if Status::Fault.count(all) > 0 {
        drawn.retain(|(_, kernel)| matches!(kernel.verdict, Verdict::Fault(_)));
    }
    let mut timeline = Timeline::default();
    for (checked, kernel) in &drawn {
        let prefix = if drawn.len() > 1 {
            format!("{checked} @{} ", kernel.name)
        } else {
            String::new()
        };
        kernel
            .schedule
            .iter()
            .for_each(|schedule| draw_schedule(&mut timeline, &prefix, schedule));
    }
    timeline.to_json()
}
