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
mod symbolic;
mod widen;

use std::collections::BTreeSet;

use explore::{Exploration, Failure};
use hints::Hints;
use symbolic::Overflow;

use crate::budget::Budget;
use crate::inputs::Inputs;
use crate::program::Views;
use crate::schedule::Key;
use crate::structure::{Ending, Structure};

/// The work that a proof may take for each CTA, at an effort of one.
const WORK_PER_CTA: u64 = 10_000_000;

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
    inputs: &Inputs,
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
    let work = WORK_PER_CTA.saturating_mul(structure.program.ctas() as u64 * u64::from(effort));
    // The search gets at least half of the time.
    let end = budget.mark(work.min(budget.most_work / 2));
    let mut attempt = |overflow| {
        Exploration::new(structure.program, inputs, &hints, views, overflow).run(budget, end)
    };
    let (warnings, overflow) = match attempt(Overflow::Wraps) {
        Err(Failure::MaybeByOverflow) => {
            (attempt(Overflow::AssumedAway).ok()?, Overflow::AssumedAway)
        }
        outcome => (outcome.ok()?, Overflow::Wraps),
    };
    let mut assumptions = Vec::new();
    if overflow == Overflow::AssumedAway || endings.contains(&Ending::AtBound) {
        assumptions.push("that sizes and counters do not overflow");
    }
    if endings.contains(&Ending::OnData) {
        assumptions.push("that the data lets each while loop end");
    }
    Some(Proof {
        warnings,
        assumptions,
    })
}
