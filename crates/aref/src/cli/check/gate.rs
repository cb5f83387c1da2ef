//! Decides which findings fail the run: those that neither the settings accept nor the baseline knows.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use super::baseline::{Baseline, Identity};
use super::config::Config;
use super::flags::Flags;
use crate::check::{Finding, KernelReport, Options, Severity, Verdict};
use crate::cli::output::collide;
use crate::{Diagnostic, Session};

pub(super) struct Gate {
    pub config: Config,
    /// What the command line and the settings ask of every kernel.
    pub options: Options,
    baseline: Baseline,
    /// Whether the baseline is about to be written again, so that every finding goes into it.
    is_recording: bool,
}

/// What the gate makes of one finding.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Standing {
    Fails,
    Warns,
    InBaseline,
    /// By the settings, with their reason if they give one.
    Accepted(Option<String>),
}

impl Standing {
    pub fn is_known(&self) -> bool {
        matches!(self, Self::InBaseline | Self::Accepted(_))
    }
}

/// A kernel's report, with the standing of each finding.
pub(super) struct Judged {
    pub report: KernelReport,
    standings: Vec<Standing>,
}

impl Judged {
    pub fn findings(&self) -> impl Iterator<Item = (&Finding, &Standing)> {
        self.report.findings.iter().zip(&self.standings)
    }

    pub fn known_count(&self) -> usize {
        self.standings.iter().filter(|it| it.is_known()).count()
    }

    /// Whether it has a fault that is not known. One with no finding behind it could never be known, and so is new.
    pub fn has_new_fault(&self) -> bool {
        let is_faulty = matches!(self.report.verdict, Verdict::Fault(_));
        is_faulty && (self.standings.is_empty() || self.standings.contains(&Standing::Fails))
    }
}

fn read_config(session: &Session, flags: &Flags) -> Result<Config, Diagnostic> {
    match &flags.config {
        Some(path) => Config::read(session, path)?.ok_or_else(|| {
            Diagnostic::error(format_args!("'{}' has no [tool.aref]", path.display()))
        }),
        None if flags.no_config => Ok(Config::default()),
        None => Config::find(session),
    }
}

impl Gate {
    /// The files that it is made from, even if they are not valid now. A baseline that is to be written is not one.
    pub fn files(session: &Session, flags: &Flags) -> Vec<PathBuf> {
        let mut files = match &flags.config {
            Some(path) => vec![path.clone()],
            None if flags.no_config => Vec::new(),
            None => Config::places(),
        };
        // A pipe can be read only once.
        files.retain(|path| path.is_file());
        let configured = || read_config(session, flags).ok()?.baseline;
        let baseline = match &flags.baseline {
            None if !files.is_empty() => configured(),
            named => named.clone(),
        };
        let is_rewritten = |path: &PathBuf| {
            flags
                .write_baseline
                .as_ref()
                .is_some_and(|it| collide(it, path))
        };
        files.extend(baseline.filter(|path| path.is_file() && !is_rewritten(path)));
        files
    }

    pub fn new(session: &Session, flags: &Flags) -> Result<Self, Diagnostic> {
        let config = read_config(session, flags)?;
        let named = flags.baseline.as_ref().or(config.baseline.as_ref());
        let baseline = match (&flags.write_baseline, named) {
            (Some(path), _) => Baseline::read_former(session, path)?,
            (None, Some(path)) => Baseline::read(session, path)?,
            (None, None) => Baseline::default(),
        };
        let mut options = flags.options();
        options.strict |= config.strict;
        options
            .assumptions
            .extend(config.assume.iter().map(|it| it.0.clone()));
        Ok(Self {
            config,
            options,
            baseline,
            is_recording: flags.write_baseline.is_some(),
        })
    }

    /// The options for the kernel called `name`, if the settings change them.
    pub fn options_for(&self, name: &str) -> Option<Options> {
        let own = self.config.kernels.get(name)?;
        let mut options = self.options.clone();
        options
            .assumptions
            .extend(own.assume.iter().map(|it| it.0.clone()));
        options.effort = options.effort.max(own.effort.map_or(1, u32::from));
        Some(options).filter(|options| *options != self.options)
    }

    /// The inputs that the settings name for the kernel called `name` alone.
    pub fn assumed_inputs(&self, name: &str) -> impl Iterator<Item = &str> {
        let conditions = self
            .config
            .kernels
            .get(name)
            .into_iter()
            .flat_map(|own| &own.assume);
        conditions.flat_map(|condition| condition.0.names())
    }

    pub fn judge(&self, report: KernelReport) -> Judged {
        let accepted = self
            .config
            .kernels
            .get(&report.name)
            .map_or(&[][..], |own| &own.accept);
        let mut seen = BTreeMap::<Identity, usize>::new();
        let mut standings = Vec::new();
        for finding in &report.findings {
            let identity = Identity::of(&report, finding);
            let rule = accepted.iter().find(|rule| rule.covers(finding, &identity));
            if let Some(rule) = rule {
                standings.push(Standing::Accepted(rule.reason.clone()));
                continue;
            }
            let allowed = self.baseline.count(&identity);
            let count = seen.entry(identity).or_default();
            *count += 1;
            standings.push(if self.is_recording || *count <= allowed {
                Standing::InBaseline
            } else if self.options.strict || finding.severity == Severity::Error {
                Standing::Fails
            } else {
                Standing::Warns
            });
        }
        Judged { report, standings }
    }

    /// The entries of the baseline that `kernels` show to be needed no longer.
    pub fn stale(&self, kernels: &[&Judged]) -> Vec<Identity> {
        if self.is_recording {
            return Vec::new();
        }
        let (found, settled) = (baseline_of(kernels), settled(kernels));
        let unused = self.baseline.beyond(&found);
        unused
            .filter(|entry| settled.contains(&*entry.kernel))
            .cloned()
            .collect()
    }

    /// The findings of `kernels`, with the entries that this run says nothing about; and how many those are.
    pub fn new_baseline(&self, kernels: &[&Judged]) -> (Baseline, usize) {
        let (mut baseline, settled) = (baseline_of(kernels), settled(kernels));
        let found = baseline.len();
        baseline.keep(&self.baseline, |kernel| !settled.contains(kernel));
        let kept = baseline.len() - found;
        (baseline, kept)
    }
}

/// The functions whose every compilation among `kernels` was checked to the end. Any other may have more findings.
pub(super) fn settled<'a>(kernels: &[&'a Judged]) -> BTreeSet<&'a str> {
    let reports = kernels.iter().map(|kernel| &kernel.report);
    let mut names: BTreeSet<&str> = reports.clone().map(|report| &*report.name).collect();
    for report in reports {
        let is_finished = match &report.verdict {
            Verdict::Proved | Verdict::Fault(_) => true,
            Verdict::Bounded(coverage) => !coverage.timed_out,
            _ => false,
        };
        if !is_finished {
            names.remove(&*report.name);
        }
    }
    names
}

/// The baseline under which all of `kernels` pass.
fn baseline_of(kernels: &[&Judged]) -> Baseline {
    let mut baseline = Baseline::default();
    for kernel in kernels {
        let open = kernel
            .findings()
            .filter(|it| !matches!(it.1, Standing::Accepted(_)));
        baseline.add(&kernel.report, open.map(|(finding, _)| finding));
    }
    baseline
}
