//! Decides which findings fail the run: those that neither the settings accept nor the baseline knows.

use std::collections::BTreeMap;

use super::baseline::{Baseline, Identity};
use super::config::Config;
use super::flags::Flags;
use crate::check::{Finding, KernelReport, Options, Severity, Verdict};
use crate::{Diagnostic, Session};

pub(super) struct Gate {
    config: Config,
    /// What the command line and the settings ask of every kernel.
    pub options: Options,
    /// `None` while a new one is being written, when every finding goes into it.
    baseline: Option<Baseline>,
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

impl Gate {
    pub fn new(session: &Session, flags: &Flags) -> Result<Self, Diagnostic> {
        let config = match &flags.config {
            Some(path) => Config::read(session, path)?.ok_or_else(|| {
                Diagnostic::error(format_args!("'{}' has no [tool.aref]", path.display()))
            })?,
            None if flags.no_config => Config::default(),
            None => Config::find(session)?,
        };
        let baseline = match flags.baseline.as_ref().or(config.baseline.as_ref()) {
            _ if flags.write_baseline.is_some() => None,
            Some(path) => Some(Baseline::read(session, path)?),
            None => Some(Baseline::default()),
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
            let rule = accepted.iter().find(|rule| {
                let is_named = rule
                    .name
                    .as_ref()
                    .is_none_or(|name| identity.names.contains(name));
                rule.kind == finding.fault.kind && is_named
            });
            if let Some(rule) = rule {
                standings.push(Standing::Accepted(rule.reason.clone()));
                continue;
            }
            let allowed = self
                .baseline
                .as_ref()
                .map_or(usize::MAX, |it| it.count(&identity));
            let count = seen.entry(identity).or_default();
            *count += 1;
            standings.push(if *count <= allowed {
                Standing::InBaseline
            } else if self.options.strict || finding.severity == Severity::Error {
                Standing::Fails
            } else {
                Standing::Warns
            });
        }
        Judged { report, standings }
    }

    /// The entries of the baseline that no finding of `kernels` needs. An undecided kernel may still need its own.
    pub fn stale(&self, kernels: &[&Judged]) -> Vec<Identity> {
        let is_undecided = |name: &str| {
            let mut reports = kernels.iter().map(|kernel| &kernel.report);
            reports.any(|it| it.name == name && matches!(it.verdict, Verdict::Undecided(_)))
        };
        let found = baseline_of(kernels);
        let unused = self
            .baseline
            .iter()
            .flat_map(|baseline| baseline.beyond(&found));
        unused
            .filter(|entry| !is_undecided(&entry.kernel))
            .cloned()
            .collect()
    }
}

/// The baseline under which all of `kernels` pass.
pub(super) fn baseline_of(kernels: &[&Judged]) -> Baseline {
    let mut baseline = Baseline::default();
    for kernel in kernels {
        let open = kernel
            .findings()
            .filter(|it| !matches!(it.1, Standing::Accepted(_)));
        baseline.add(&kernel.report, open.map(|(finding, _)| finding));
    }
    baseline
}
