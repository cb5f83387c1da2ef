//! Turns a suspicion into a schedule, and runs it on the machine to see it fail.
//!
//! The clocked order is taken again without the steps that the suspicion holds back, and without all that waits for
//! them. Then the steps that were left out follow.

use super::barrier::Suspicion;
use super::clock::{Epoch, Lane};
use super::{Analysis, Failure, Machine, Step, Traces};
use crate::program::Views;

/// A schedule that the machine has run, and how it failed.
#[derive(Debug)]
pub(crate) struct Witness {
    pub traces: Traces,
    /// Its last step is the one that failed, unless the failure is a deadlock.
    pub schedule: Vec<Step>,
    pub failure: Failure,
    pub machine: Machine,
}

/// `None` would mean that the analysis suspected a schedule that is sound.
pub(crate) fn replay(analysis: Analysis, suspicion: &Suspicion, views: &Views) -> Option<Witness> {
    let Analysis {
        traces,
        order,
        advances,
        ..
    } = analysis;
    let is_held_back = |epoch: Epoch| suspicion.hold_back.iter().any(|&held| epoch.implies(held));
    let mut held: Vec<bool> = order
        .iter()
        .map(|step| match *step {
            Step::Run(id) => is_held_back(Epoch {
                lane: Lane::events(id.partition),
                count: id.index + 1,
            }),
            Step::Land(_) => false,
        })
        .collect();
    for (epoch, position) in advances {
        held[position as usize] |= is_held_back(epoch);
    }
    if let Some(current) = held.last_mut() {
        *current |= suspicion.holds_current;
    }

    let mut machine = Machine::new(&traces);
    let mut schedule = Vec::with_capacity(order.len());
    let first_pass = order
        .iter()
        .zip(held)
        .filter(|(_, is_held)| !is_held)
        .map(|(step, _)| step);
    for &step in first_pass.chain(&order) {
        if machine.can_take(&traces, step) {
            schedule.push(step);
            if let Err(failure) = machine.take(&traces, views, step) {
                return Some(Witness {
                    traces,
                    schedule,
                    failure,
                    machine,
                });
            }
        }
    }
    machine.is_deadlocked(&traces).then_some(Witness {
        traces,
        schedule,
        failure: Failure::Deadlock,
        machine,
    })
}
