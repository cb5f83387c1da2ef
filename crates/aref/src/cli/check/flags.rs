//! The command line.

use std::num::{NonZeroU32, NonZeroUsize};
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::check::{Assumption, Options};
use crate::cli::ParseFlags;
use clap::{Parser, ValueEnum, ValueHint};

/// Finds hangs, races and barrier misuse in Triton's TTGIR, with no GPU
#[derive(Parser)]
#[command(name = "aref-check", version)]
#[command(
    after_help = "Exit status: 0 for ok, 1 for a fault, 2 for unreadable input or wrong usage, 3 for undecided."
)]
pub(super) struct Flags {
    /// IR files, logs, tritonparse's .ndjson traces, folders (every .ttgir in them), or - for standard input
    #[arg(value_name = "INPUT", default_value = "-", value_hint = ValueHint::AnyPath)]
    pub inputs: Vec<PathBuf>,
    /// How to write the verdicts
    #[arg(long, value_enum, default_value = "text")]
    pub format: Format,
    /// Make a warning a fault
    #[arg(long)]
    strict: bool,
    /// Write the failing schedule, or else a typical one, as a Chrome trace
    #[arg(long, value_name = "FILE")]
    pub trace: Option<PathBuf>,
    /// Write the findings and their counterexamples as one web page
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
    /// Write only what fails
    #[arg(short, long, conflicts_with = "verbose")]
    pub quiet: bool,
    /// How many inputs to check at once [default: one for each core]
    #[arg(short, long, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
    /// Keep running, and check each input again when it changes
    #[arg(long)]
    pub watch: bool,
    /// Say which release each input is read as, and give the ranges of a bounded verdict even among many inputs
    #[arg(short, long)]
    pub verbose: bool,

    /// Count the findings that this file knows of, and fail only on others
    #[arg(long, value_name = "FILE", help_heading = "Known findings")]
    pub baseline: Option<PathBuf>,
    /// Record every finding in this file, for --baseline; other kernels keep their entries
    #[arg(long, value_name = "FILE", conflicts_with_all = ["baseline", "watch"], help_heading = "Known findings")]
    pub write_baseline: Option<PathBuf>,
    /// Read the settings from this file [default: the nearest aref.toml, or pyproject.toml with a tool.aref table]
    #[arg(long, value_name = "FILE", help_heading = "Known findings")]
    pub config: Option<PathBuf>,
    /// Read no settings
    #[arg(long, conflicts_with = "config", help_heading = "Known findings")]
    pub no_config: bool,

    /// Check only this value of a kernel argument, or of program_id.x and the like
    #[arg(long = "arg", value_name = "NAME=VALUE", value_parser = Assumption::parse_pin, help_heading = "Assumptions")]
    pins: Vec<Assumption>,
    /// Check only values for which this holds, such as 'k>=1' or 'm%128==0'
    #[arg(
        long = "assume",
        value_name = "CONDITION",
        allow_hyphen_values = true,
        help_heading = "Assumptions"
    )]
    assumptions: Vec<Assumption>,
    /// Assume that a partition's tcgen05 commits land before it ends, which can hide races
    #[arg(long, help_heading = "Assumptions")]
    join_awaits_commits: bool,
    /// Assume that a partition's tcgen05 MMAs and copies finish in the order that they were issued
    #[arg(long, help_heading = "Assumptions")]
    tcgen05_in_order: bool,

    /// The time that one kernel may take
    #[arg(long, value_name = "SECONDS", default_value = "30", value_parser = seconds, help_heading = "Budgets")]
    timeout: Duration,
    /// The memory that one run of a kernel may take
    #[arg(
        long,
        value_name = "MB",
        default_value = "256",
        help_heading = "Budgets"
    )]
    memory_limit: NonZeroUsize,
    /// Try this many times the usual number of values where there is no proof
    #[arg(long, value_name = "N", default_value = "1", help_heading = "Budgets")]
    effort: NonZeroU32,
    /// Do not look for a small edit that mends a faulty kernel
    #[arg(long, help_heading = "Budgets")]
    no_fixes: bool,

    #[command(flatten, next_help_heading = "Input")]
    pub parse: ParseFlags,
    /// Lower arefs with this many stages [default: as --nvws-lower-aref does]
    #[arg(long, value_name = "N", help_heading = "Input")]
    pub num_stages: Option<NonZeroU32>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(super) enum Format {
    Text,
    Json,
    /// One file:line:column line for each finding, for editors
    Short,
    /// SARIF 2.1.0, for code review tools
    Sarif,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    text.parse()
        .ok()
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
        .ok_or("expected a number of seconds")
}

impl Flags {
    /// The files to write, each with its flag.
    pub fn targets(&self) -> Vec<(&'static str, &Path)> {
        let all = [
            ("--trace", &self.trace),
            ("--html", &self.html),
            ("--write-baseline", &self.write_baseline),
        ];
        all.into_iter()
            .filter_map(|(flag, path)| Some((flag, path.as_deref()?)))
            .collect()
    }

    pub fn options(&self) -> Options {
        let mut options = Options::default();
        options.assumptions = [&self.pins[..], &self.assumptions].concat();
        options.strict = self.strict;
        options.join_awaits_commits = self.join_awaits_commits;
        options.tcgen05_in_order = self.tcgen05_in_order;
        options.time_limit = self.timeout;
        options.memory_limit = self.memory_limit.get().saturating_mul(1 << 20);
        options.effort = self.effort.get();
        options.suggests_fixes = !self.no_fixes && self.write_baseline.is_none();
        options.records_schedule = self.trace.is_some() || self.html.is_some();
        options
    }
}
