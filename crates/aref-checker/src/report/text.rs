//! Reports as text.

use std::fmt::{self, Display, Formatter};

use super::words::{counted, of_cta};
use super::{
    Activity, Allocation, Argument, Barrier, Coverage, Fault, FaultKind, Finding, KernelReport,
    Report, Severity, Trip, Values, Verdict,
};
use crate::Origin;

/// How many ranges of a set, values of a series or ops of a list are written out.
const MOST_LISTED: usize = 8;

/// `writeln!`, for which no name or quoted source can start another line or send a control code.
macro_rules! write_line {
    ($f:expr, $($text:tt)+) => {{
        let is_code = |it: char| it.is_control() && it != '\t';
        writeln!($f, "{}", format!($($text)+).replace(is_code, "\u{fffd}"))
    }};
}

fn listed(items: impl IntoIterator<Item = impl ToString>) -> String {
    let mut items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    if items.len() > MOST_LISTED {
        items.splice(MOST_LISTED - 2..items.len() - 1, ["...".to_owned()]);
    }
    items.join(", ")
}

impl Display for Report {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if self.kernels.is_empty() {
            write_line!(f, "ok (proved): nothing to check, since there is no kernel")?;
        }
        self.kernels.iter().try_for_each(|kernel| kernel.fmt(f))
    }
}

/// A headline, then the details, indented. The alternate form `{:#}` leaves out the details of an `ok`,
/// and of each finding that the verdict does not describe.
impl Display for KernelReport {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write_line!(f, "{}", self.headline())?;
        match &self.verdict {
            Verdict::Bounded(coverage) if !f.alternate() => coverage.fmt(f),
            Verdict::Undecided(undecided) => undecided
                .origin
                .iter()
                .try_for_each(|origin| write_origin(f, origin, "  ")),
            Verdict::Fault(fault) => fault.fmt(f),
            _ => Ok(()),
        }?;
        let others = self.other_findings();
        for (index, finding) in others.iter().enumerate() {
            write_line!(f, "  {}", finding.headline())?;
            if !f.alternate() {
                let is_hint_new = others[..index]
                    .iter()
                    .all(|earlier| earlier.fault.hint != finding.fault.hint);
                finding.fault.write_briefly(f, is_hint_new)?;
            }
        }
        Ok(())
    }
}

impl Finding {
    /// The finding in one line.
    pub fn headline(&self) -> String {
        format!(
            "{} ({}): {}",
            self.severity, self.fault.kind, self.fault.message
        )
    }
}

impl Display for Severity {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Warning => "warning",
            Self::Error => "error",
        })
    }
}

/// `partition0 arrives on %full[1]`
impl Display for Activity {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", of_cta(&self.name, self.cta), self.action)
    }
}

/// `trip 3 of the loop at kernel.py:12`
impl Display for Trip {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "trip {} of the loop", self.number)?;
        match (self.origin.source.first(), self.origin.ir_line) {
            (Some(place), _) => write!(f, " at {}:{}", place.file, place.line),
            (None, Some(line)) => write!(f, " at IR line {line}"),
            (None, None) => Ok(()),
        }
    }
}

/// With the line in the kernel's own function, even if a helper allocated it.
impl Display for Allocation {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{} is allocated", self.name)?;
        match (self.origin.source.last(), self.origin.ir_line) {
            (Some(place), _) => write!(f, " at {place}"),
            (None, Some(line)) => write!(f, " at IR line {line}"),
            (None, None) => Ok(()),
        }
    }
}

impl KernelReport {
    /// The verdict in one line.
    pub fn headline(&self) -> String {
        let name = &self.name;
        let given = if self.assumptions.is_empty() {
            String::new()
        } else {
            format!(", given {}", self.assumptions.join(", "))
        };
        let warnings = match self.findings.len() {
            0 => String::new(),
            count => format!(", with {}", counted(count as u64, "warning")),
        };
        let nothing = "nothing to check, since";
        match &self.verdict {
            Verdict::Proved if self.nothing_to_check => {
                format!("ok (proved): {nothing} @{name} has no barrier or async op")
            }
            Verdict::Bounded(_) if self.nothing_to_check => {
                format!("ok (bounded): {nothing} @{name} has no barrier or async op")
            }
            Verdict::Proved => {
                format!("ok (proved): @{name} is sound for every trip count{given}{warnings}")
            }
            Verdict::Bounded(coverage) => {
                format!(
                    "ok (bounded): @{name} is sound in the {} tried{given}{warnings}",
                    counted(coverage.runs, "run")
                )
            }
            Verdict::Undecided(undecided) => format!("undecided: @{name}: {}", undecided.message),
            Verdict::Fault(fault) => format!("fault ({}): @{name}: {}", fault.kind, fault.message),
        }
    }
}

impl Display for Coverage {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for input in &self.inputs {
            write_line!(f, "  {}: {}", input.name, input.values)?;
        }
        for looping in &self.loops {
            write_line!(f, "  trips of {}: {}", looping.origin, looping.trips)?;
        }
        if !self.unreached.is_empty() {
            write_line!(f, "  never reached: {}", listed(&self.unreached))?;
        }
        for (runs, why) in [
            (self.too_long, "for being too long"),
            (self.undefined, "for undefined arithmetic"),
        ] {
            if runs > 0 {
                write_line!(f, "  dropped: {} {why}", counted(runs, "run"))?;
            }
        }
        if self.timed_out {
            write_line!(f, "  the time budget ran out with inputs left to try")?;
        }
        Ok(())
    }
}

impl Display for Values {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let range = |&(first, last): &(i64, i64)| {
            if first == last {
                first.to_string()
            } else {
                format!("{first} to {last}")
            }
        };
        f.write_str(&if self.0.is_empty() {
            "none".into()
        } else {
            listed(self.0.iter().map(range))
        })
    }
}

impl Display for FaultKind {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Deadlock => "deadlock",
            Self::Race => "race",
            Self::OutOfBounds => "out of bounds",
            Self::UseAfterFree => "use after free",
            Self::CountOutOfRange => "count out of range",
            Self::PhaseOutOfRange => "phase out of range",
            Self::TooManyArrivals => "too many arrivals",
            Self::ByteMismatch => "byte mismatch",
            Self::LappedPhase => "lapped phase",
            Self::UseBeforeInit => "use before init",
            Self::UseAfterInvalidate => "use after invalidate",
            Self::SecondInit => "second init",
            Self::MissingFence => "missing fence",
            Self::Misaligned => "misaligned",
            Self::UnawaitedResult => "unawaited result",
            Self::OverlappingAllocations => "overlapping allocations",
            Self::RequestAfterRefusal => "request after refusal",
            Self::LateCommit => "late commit",
            Self::UnobservedPhase => "unobserved phase",
            Self::TensorCoreOrder => "tensor core order",
            Self::NotInvalidated => "not invalidated",
        })
    }
}

impl Fault {
    /// The inputs in one line, such as `tiles=2 k=1`.
    pub fn trigger(&self) -> String {
        let arguments: Vec<String> = self.arguments.iter().map(Argument::to_string).collect();
        if arguments.is_empty() {
            "any".into()
        } else {
            arguments.join(" ")
        }
    }

    /// The inputs and the culprits, under a headline that is indented itself.
    fn write_briefly(&self, f: &mut Formatter<'_>, with_hint: bool) -> fmt::Result {
        write_line!(f, "    arguments: {}", self.trigger())?;
        for culprit in &self.culprits {
            write_line!(f, "    {culprit}")?;
            write_place(f, culprit, "        ")?;
        }
        match self.hint {
            Some(hint) if with_hint => write_line!(f, "    note: {hint}"),
            _ => Ok(()),
        }
    }

    /// The culprits that are not what a partition is doing now: ops that were issued earlier.
    fn earlier(&self) -> impl Iterator<Item = &Activity> {
        self.culprits
            .iter()
            .filter(|culprit| !self.partitions.contains(culprit))
    }
}

impl Display for Fault {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write_line!(f, "  arguments: {}", self.trigger())?;
        let now = self.partitions.iter().map(|activity| ("", activity));
        for (when, activity) in now.chain(self.earlier().map(|activity| ("earlier, ", activity))) {
            let mark = if self.culprits.contains(activity) {
                '>'
            } else {
                ' '
            };
            write_line!(f, "{mark} {when}{activity}")?;
            write_place(f, activity, "      ")?;
        }
        for barrier in &self.barriers {
            // One that is not in the IR is described in words.
            let noun = if barrier.name.starts_with('%') {
                "barrier "
            } else {
                ""
            };
            write_line!(f, "  {noun}{barrier}")?;
        }
        for allocation in &self.allocations {
            write_line!(f, "  {allocation}")?;
        }
        if let Some(hint) = self.hint {
            write_line!(f, "  note: {hint}")?;
        }
        if let Some(fix) = &self.fix {
            write_line!(f, "  fix: {}, and the kernel passes", fix.edit)?;
            write_origin(f, &fix.origin, "      ")?;
        }
        self.behind.iter().try_for_each(|next| {
            write_line!(
                f,
                "with the count in range, fault ({}): {}",
                next.kind,
                next.message
            )?;
            write!(f, "{next}")
        })
    }
}

impl Display for Argument {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.values[..] {
            [value] => write!(f, "{}={value}", self.name),
            _ => write!(f, "{}=({})", self.name, listed(&self.values)),
        }
    }
}

impl Display for Barrier {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let name = of_cta(&self.name, self.cta);
        if !self.valid {
            return write!(f, "{name}: not valid");
        }
        let arrived = self.expected_arrivals - self.pending_arrivals;
        let (all, verb) = (
            counted(self.expected_arrivals, "arrival"),
            if arrived == 1 || self.expected_arrivals == 1 {
                "has"
            } else {
                "have"
            },
        );
        write!(
            f,
            "{name}: in phase {}, {arrived} of {all} {verb} come",
            self.phase
        )?;
        match self.pending_bytes {
            0 => Ok(()),
            missing @ 1.. => write!(f, ", and it still expects {}", counted(missing, "byte")),
            excess => write!(f, ", and {} more than it expects", counted(-excess, "byte")),
        }
    }
}

fn write_place(f: &mut Formatter<'_>, activity: &Activity, indent: &str) -> fmt::Result {
    if let Some(origin) = &activity.origin {
        write_origin(f, origin, indent)?;
    }
    for trip in activity.trips.iter().rev() {
        write_line!(f, "{indent}in {trip}")?;
    }
    Ok(())
}

fn write_origin(f: &mut Formatter<'_>, origin: &Origin, indent: &str) -> fmt::Result {
    for (depth, place) in origin.source.iter().enumerate() {
        write_line!(
            f,
            "{indent}{} {place}",
            if depth == 0 { "at  " } else { "from" }
        )?;
    }
    match origin.ir_line {
        Some(line) => write_line!(f, "{indent}IR line {line}: {}", origin.op),
        None => write_line!(f, "{indent}{}", origin.op),
    }
}
