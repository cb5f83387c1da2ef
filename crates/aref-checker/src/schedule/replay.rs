//! Turns a suspicion into a schedule, and runs it on the machine to see it fail.
//!
//! The clocked order is taken again without the steps that the suspicion holds back, and without all that waits for
//! them. Then the steps that were left out follow.

use super::analysis::History;
use super::clock::Epoch;
use super::{Analysis, EventId, Failure, Hazard, Key, Machine, Step, Suspicion, Traces};
use crate::program::{Event, Views};

/// A schedule that the machine has run, and how it failed.
#[derive(Debug)]
pub(crate) struct Witness<'a> {
    pub traces: &'a Traces,
    /// Its last step is the one that failed, unless the failure is a deadlock.
    pub schedule: Vec<Step>,
    pub failure: Failure,
    pub machine: Machine,
}

/// `None` if the machine does not fail, which can only be so for a suspicion that follows an error.
pub(crate) fn replay<'a>(
    analysis: &'a Analysis,
    suspicion: &Suspicion,
    views: &Views,
) -> Option<Witness<'a>> {
    let history = analysis.history()?;
    let (traces, steps) = (&history.traces, schedule(analysis, history, suspicion));
    let witness = run(traces, views, &steps, |step, failure| {
        is_suspected(suspicion, traces, step.event(), failure)
    });
    // Where phases depend on timing and this order survives that, it still has an arrival that comes too early.
    let is_early = |_, failure: Failure| {
        failure.hazard() == Hazard::UnobservedPhase && failure.barrier() == suspicion.barrier
    };
    match suspicion.key.hazard {
        Hazard::Protocol | Hazard::UnobservedPhase => {
            witness.or_else(|| run(traces, views, &steps, is_early))
        }
        _ => witness,
    }
}

/// Whether a failure at the event `at` is the one that a suspicion is about.
fn is_suspected(suspicion: &Suspicion, traces: &Traces, at: EventId, failure: Failure) -> bool {
    let Key {
        hazard,
        site,
        other,
    } = suspicion.key;
    match failure {
        _ if failure.hazard() != hazard => false,
        Failure::EarlyMulticast(_) => false,
        // Another arrival of the same phase may be the one that comes too early in this order.
        Failure::UnobservedPhase(barrier) => suspicion.barrier == Some(barrier),
        Failure::Conflict {
            hazard: Hazard::LateCommit,
            ..
        } => traces[at].site == site,
        Failure::Conflict { earlier, .. } if hazard != Hazard::UseAfterFree => {
            at == suspicion.at && traces[earlier].site == other.unwrap_or(site)
        }
        _ => at == suspicion.at,
    }
}

/// The steps to try, in order. One that cannot be taken when its turn comes is skipped.
fn schedule(analysis: &Analysis, history: &History, suspicion: &Suspicion) -> Vec<Step> {
    let order = &history.order[..suspicion.steps];
    let is_held_back = |epoch: Epoch| suspicion.hold_back.iter().any(|&held| epoch.implies(held));
    let mut held = vec![false; order.len()];
    for (step, held) in order.iter().zip(&mut held) {
        if let Step::Run(id) = *step {
            let axis = analysis.axes.of(id.partition).events;
            *held = is_held_back(Epoch {
                axis,
                count: id.index + 1,
            }) || (suspicion.holds_itself && id == suspicion.at);
        }
    }
    for &(epoch, position) in &history.advances {
        if let Some(held) = held.get_mut(position as usize) {
            *held |= is_held_back(epoch);
        }
    }
    let free = order.iter().zip(held).filter(|(_, is_held)| !is_held);
    let mut steps: Vec<Step> = free.map(|(&step, _)| step).collect();
    if matches!(
        suspicion.key.hazard,
        Hazard::MissingFence | Hazard::PossiblyMissingFence
    ) {
        // The fences that need not follow the ordinary access are over. Those that must can wait for the async one.
        steps.extend(
            order
                .iter()
                .filter(|step| history.traces[step.event()].event != Event::Fence),
        );
    }
    steps.extend(order);
    steps
}

fn run<'a>(
    traces: &'a Traces,
    views: &Views,
    steps: &[Step],
    is_sought: impl Fn(Step, Failure) -> bool,
) -> Option<Witness<'a>> {
    let (mut machine, mut schedule) = (Machine::new(traces), Vec::new());
    for &step in steps {
        if !machine.can_take(traces, step) {
            continue;
        }
        schedule.push(step);
        if let Err(failure) =
            machine.take(traces, views, step, &mut |failure| is_sought(step, failure))
        {
            return Some(Witness {
                traces,
                schedule,
                failure,
                machine,
            });
        }
    }
    let failure = Failure::Deadlock;
    machine.is_deadlocked(traces).then_some(Witness {
        traces,
        schedule,
        failure,
        machine,
    })
}
