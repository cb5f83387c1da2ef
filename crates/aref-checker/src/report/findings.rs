//! From suspicions to findings, and from findings to a verdict.

use super::{
    Fault, FaultKind, Finding, History, Schedule, Severity, Undecided, Verdict, draw, explain,
};
use crate::Options;
use crate::program::Program;
use crate::schedule::{Analysis, Source, Suspicion, replay};

/// What became of a suspicion on the machine.
#[derive(Debug)]
pub(crate) struct Diagnosis {
    outcome: Result<Fault, Undecided>,
    schedule: Option<Schedule>,
}

/// What the proof and the search have found out about a kernel.
#[derive(Debug)]
pub(crate) struct Outcome {
    /// The verdict if no diagnosis stands against it.
    pub verdict: Verdict,
    /// A typical run, if one was asked for.
    pub schedule: Option<Schedule>,
    pub diagnoses: Vec<Diagnosis>,
}

/// A kernel's verdict, with all that was found on the way.
#[derive(Debug)]
pub(crate) struct Conclusion {
    pub verdict: Verdict,
    pub findings: Vec<Finding>,
    pub schedule: Option<Schedule>,
}

impl From<Verdict> for Outcome {
    fn from(verdict: Verdict) -> Self {
        Self {
            verdict,
            schedule: None,
            diagnoses: Vec::new(),
        }
    }
}

/// Replays a suspicion and puts it into words. `source` goes on from where
/// the analysis stopped. `None` for a warning that an earlier error keeps from happening.
pub(crate) fn diagnose(
    program: &Program,
    analysis: &Analysis,
    suspicion: &Suspicion,
    history: &History,
    source: &mut impl Source,
    options: &Options,
) -> Option<Diagnosis> {
    let Some(witness) = replay(analysis, suspicion, source.views()) else {
        let bug =
            Undecided::new("a suspected fault could not be replayed; this is a bug in the checker");
        return suspicion.key.is_error().then_some(Diagnosis {
            outcome: Err(bug),
            schedule: None,
        });
    };
    let mut schedule = None;
    if options.records_schedule {
        schedule = Some(draw(
            program,
            source.views(),
            witness.traces,
            &witness.schedule,
        ));
    }
    let outcome = explain(program, &witness, suspicion.key.is_error(), history, source);
    Some(Diagnosis { outcome, schedule })
}

/// Lower is graver.
fn rank(kind: FaultKind) -> u8 {
    match kind {
        // It stops every run at its start.
        FaultKind::CountOutOfRange => 0,
        FaultKind::Deadlock => 1,
        FaultKind::Race => 2,
        _ if kind.severity() == Severity::Error => 3,
        _ => 4,
    }
}

fn is_same_finding(a: &Fault, b: &Fault) -> bool {
    let is_among = |some: &Fault, others: &Fault| {
        let mut culprits = some.culprits.iter();
        culprits.all(|culprit| {
            others
                .culprits
                .iter()
                .any(|other| other.origin == culprit.origin)
        })
    };
    match a.kind {
        _ if a.kind != b.kind => false,
        // One for a whole ring of barriers is enough.
        FaultKind::NotInvalidated => first_allocation(a) == first_allocation(b),
        // The pipeliner copies ops into a loop's prologue and epilogue.
        kind if kind.severity() == Severity::Warning && a.message == b.message => true,
        _ => is_among(a, b) && is_among(b, a),
    }
}

/// The allocation of the first barrier that a fault is about.
fn first_allocation(fault: &Fault) -> Option<&str> {
    fault.barriers.first()?.name.split('[').next()
}

pub(crate) fn conclude(outcome: Outcome, options: &Options) -> Conclusion {
    let Outcome {
        mut verdict,
        mut schedule,
        diagnoses,
    } = outcome;
    let mut faults: Vec<(Fault, Option<Schedule>)> = Vec::new();
    for diagnosis in diagnoses {
        match diagnosis.outcome {
            Ok(fault)
                if faults
                    .iter()
                    .any(|(known, _)| is_same_finding(known, &fault)) => {}
            Ok(fault) => faults.push((fault, diagnosis.schedule)),
            Err(doubt) => verdict = Verdict::Undecided(doubt),
        }
    }
    faults.sort_by_key(|(fault, _)| rank(fault.kind));
    let has_error = faults
        .iter()
        .any(|(fault, _)| fault.kind.severity() == Severity::Error);
    if has_error {
        // It is then no finding of its own, but the first sign of the error.
        faults.retain(|(fault, _)| fault.kind != FaultKind::UnobservedPhase);
    }
    if let Some((gravest, its_schedule)) = faults.first_mut()
        && (has_error || options.strict)
    {
        (verdict, schedule) = (Verdict::Fault(gravest.clone()), its_schedule.take());
    }
    let findings = faults.into_iter().map(|(fault, _)| Finding {
        severity: fault.kind.severity(),
        fault,
    });
    Conclusion {
        verdict,
        findings: findings.collect(),
        schedule,
    }
}
