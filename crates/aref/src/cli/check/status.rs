//! What the verdicts add up to.

use super::gate::Judged;
use super::input::Checked;
use crate::check::Verdict;

/// What became of a kernel or a module, the gravest last.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Status {
    Proved,
    Bounded,
    /// It has faults, and all of them are known.
    Known,
    Undecided,
    Unreadable,
    Fault,
}

impl Status {
    pub fn of_kernel(kernel: &Judged) -> Self {
        match kernel.report.verdict {
            Verdict::Proved => Self::Proved,
            Verdict::Bounded(_) => Self::Bounded,
            Verdict::Fault(_) if kernel.has_new_fault() => Self::Fault,
            Verdict::Fault(_) => Self::Known,
            _ => Self::Undecided,
        }
    }

    pub fn of(checked: &Checked) -> Self {
        checked.gravest(Self::of_kernel)
    }

    /// As if no fault were known.
    pub fn verdict_of(checked: &Checked) -> Self {
        checked.gravest(|kernel| match Self::of_kernel(kernel) {
            Self::Known => Self::Fault,
            status => status,
        })
    }

    pub fn exit_code(self) -> u8 {
        match self {
            Self::Proved | Self::Bounded | Self::Known => 0,
            Self::Fault => 1,
            Self::Unreadable => 2,
            Self::Undecided => 3,
        }
    }

    pub fn fails(self) -> bool {
        self.exit_code() != 0
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Proved => "proved",
            Self::Bounded => "bounded",
            Self::Known => "known",
            Self::Undecided => "undecided",
            Self::Unreadable => "unreadable",
            Self::Fault => "fault",
        }
    }
}

impl Checked {
    fn gravest(&self, status_of: fn(&Judged) -> Status) -> Status {
        match &self.outcome {
            Ok(kernels) => kernels
                .iter()
                .map(status_of)
                .max()
                .unwrap_or(Status::Proved),
            Err(_) => Status::Unreadable,
        }
    }
}
