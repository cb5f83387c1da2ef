//! Proves a protocol for all inputs, by exploring states that each stand for many runs until no new one turns up.
//!
//! A state has two sides: the partitions' places and registers, which hold formulas, and the clocked analysis of the
//! events so far. A step lets some partitions make one trip of a loop, in each of the ways that the trip can go.
//! `docs/checker-proofs.md` has the argument.

mod arithmetic;
mod cases;
mod explore;
mod facts;
mod hints;
mod linear;
mod liveness;
mod lockstep;
mod moduli;
mod snapshot;
mod step;
mod symbolic;
#[cfg(test)]
mod tests;
mod widen;

use std::collections::BTreeSet;

use explore::{Outcome, explore};
use hints::Hints;
use step::Stepper;
use symbolic::Precision;

use crate::budget::Budget;
use crate::inputs::Inputs;
use crate::program::Views;
use crate::schedule::Key;
use crate::structure::{Ending, Structure};

/// The work that a proof may take, at an effort of one.
const WORK: u64 = 25_000_000;

/// That no run has an error.
#[derive(Debug)]
pub(crate) struct Proof {
    /// The only warnings that a run can have.
    pub warnings: BTreeSet<Key>,
    /// What it takes for granted, each to follow "given".
    pub assumptions: Vec<&'static str>,
}

/// `None` says nothing either way.
pub(crate) fn prove<'p>(
    structure: &Structure<'p>,
    inputs: &Inputs<'p>,
    views: &mut Views<'p>,
    budget: &mut Budget,
    effort: u32,
) -> Option<Proof> {
    let endings: Vec<Ending> = structure
        .loops()
        .map(|(id, _)| structure.ending(id, inputs))
        .collect();
    if endings.contains(&Ending::Unknown) || structure.has_loop_of_branches() {
        return None;
    }
    let hints = Hints::new(structure);
    let work = WORK * u64::from(effort);
    // The search gets at least half of the time.
    let end = budget.mark(work.min(budget.most_work / 2));
    for is_fine in [false, true] {
        for assumes_no_overflow in [false, true] {
            let mut stepper = Stepper::new(
                inputs,
                &hints,
                views,
                Precision {
                    assumes_no_overflow,
                    is_fine,
                },
            );
            match explore(structure.program, &mut stepper, budget, end) {
                Outcome::Sound => {
                    let assumptions = assumptions(assumes_no_overflow, &endings);
                    return Some(Proof {
                        warnings: stepper.warnings,
                        assumptions,
                    });
                }
                Outcome::Suspect if stepper.has_met_overflow() => {}
                Outcome::Suspect => break,
                Outcome::OutOfBudget => return None,
            }
        }
    }
    None
}

fn assumptions(assumes_no_overflow: bool, endings: &[Ending]) -> Vec<&'static str> {
    let mut assumptions = Vec::new();
    if assumes_no_overflow || endings.contains(&Ending::AtBound) {
        assumptions.push("that sizes and counters do not overflow");
    }
    if endings.contains(&Ending::OnData) {
        assumptions.push("that the data lets each while loop end");
    }
    assumptions
}
