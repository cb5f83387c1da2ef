//! Reports as text.

use std::fmt::{self, Display, Formatter};

use super::words::counted;
use super::{
    Activity, Argument, Barrier, Coverage, Fault, FaultKind, KernelReport, Origin, Report,
    SourceLine, Values, Verdict,
};

/// How many ranges of a set, values of a series or ops of a list are written out.
const MOST_LISTED: usize = 8;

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
            writeln!(f, "ok (proved): there is no kernel")?;
        }
        self.kernels.iter().try_for_each(|kernel| kernel.fmt(f))
    }
}

/// A headline, then the details, indented. The alternate form `{:#}` leaves out the details of an `ok`.
impl Display for KernelReport {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.headline())?;
        match &self.verdict {
            Verdict::Bounded(coverage) if !f.alternate() => coverage.fmt(f),
            Verdict::Undecided(undecided) => undecided
                .origin
                .iter()
                .try_for_each(|origin| write_origin(f, origin, "  ")),
            Verdict::Fault(fault) => fault.fmt(f),
            _ => Ok(()),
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
        match &self.verdict {
            Verdict::Proved => format!("ok (proved): @{name} is sound for every trip count{given}"),
            Verdict::Bounded(coverage) => {
                format!(
                    "ok (bounded): @{name} is sound in the {} tried{given}",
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
            writeln!(f, "  {}: {}", input.name, input.values)?;
        }
        for looping in &self.loops {
            writeln!(f, "  trips of {}: {}", looping.origin, looping.trips)?;
        }
        if !self.unreached.is_empty() {
            writeln!(f, "  never reached: {}", listed(&self.unreached))?;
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

    /// The culprits that are not what a partition is doing now: ops that were issued earlier.
    fn earlier(&self) -> impl Iterator<Item = &Activity> {
        self.culprits
            .iter()
            .filter(|culprit| !self.partitions.contains(culprit))
    }
}

impl Display for Fault {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "  arguments: {}", self.trigger())?;
        let now = self.partitions.iter().map(|activity| ("", activity));
        for (when, activity) in now.chain(self.earlier().map(|activity| ("earlier, ", activity))) {
            let mark = if self.culprits.contains(activity) {
                '>'
            } else {
                ' '
            };
            writeln!(f, "{mark} {when}{} {}", activity.partition, activity.action)?;
            activity
                .origin
                .iter()
                .try_for_each(|origin| write_origin(f, origin, "      "))?;
        }
        self.barriers
            .iter()
            .try_for_each(|barrier| writeln!(f, "  barrier {barrier}"))?;
        self.hint
            .iter()
            .try_for_each(|hint| writeln!(f, "  note: {hint}"))?;
        self.behind.iter().try_for_each(|next| {
            write!(
                f,
                "with the count in range, fault ({}): {}\n{next}",
                next.kind, next.message
            )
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
        if !self.valid {
            return write!(f, "{}: not valid", self.name);
        }
        let Self {
            name,
            phase,
            pending_arrivals,
            pending_bytes,
            ..
        } = self;
        let arrivals = counted(self.expected_arrivals, "arrival");
        write!(
            f,
            "{name}: in phase {phase}, with {pending_arrivals} of {arrivals} and {pending_bytes} bytes to come"
        )
    }
}

impl Display for SourceLine {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)?;
        self.text.iter().try_for_each(|text| write!(f, ": {text}"))
    }
}

/// In one line: the op, its innermost source line and its IR line.
impl Display for Origin {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(&self.op)?;
        self.source
            .iter()
            .take(1)
            .try_for_each(|place| write!(f, " at {}:{}", place.file, place.line))?;
        self.ir_line
            .iter()
            .try_for_each(|line| write!(f, " (IR line {line})"))
    }
}

fn write_origin(f: &mut Formatter<'_>, origin: &Origin, indent: &str) -> fmt::Result {
    for (depth, place) in origin.source.iter().enumerate() {
        writeln!(
            f,
            "{indent}{} {place}",
            if depth == 0 { "at  " } else { "from" }
        )?;
    }
    match origin.ir_line {
        Some(line) => writeln!(f, "{indent}IR line {line}: {}", origin.op),
        None => writeln!(f, "{indent}{}", origin.op),
    }
}
