//! The order in which inputs are tried. Each phase goes from small to large, until it is done or has had its work.

use std::ops::ControlFlow;

use super::aim::Quantity;
use super::point::plain;
use super::{FUEL_PER_RUN, Search};
use crate::budget::Mark;
use crate::program::InputKind;

/// The work of a phase, at an effort of one.
const WORK_PER_PHASE: u64 = 500_000;
/// How far one quantity is swept.
const LONGEST_SWEEP: i64 = 130;
/// How many values are listed for an input that is read in a loop.
const LONGEST_SERIES: usize = 12;

/// A phase breaks off when its work is done, or the search is.
pub(super) type Phase = ControlFlow<()>;

impl Search<'_, '_> {
    /// Aims at each quantity and condition, within two laps of the rings.
    pub(super) fn try_near(&mut self) {
        self.phase(8, 1, Self::each_amount);
        self.phase(4, 8, Self::each_condition);
    }

    pub(super) fn try_far(&mut self) {
        self.phase(2, 1, Self::each_pair);
        self.phase(1, 1, Self::sweeps);
        self.phase(4, 8, Self::landmarks);
        self.phase(2, 1, Self::random);
    }

    /// `shares` of the work, and `length` times the usual fuel for each run.
    fn phase(&mut self, shares: u64, length: u64, body: fn(&mut Self, Mark) -> Phase) {
        self.fuel = length * FUEL_PER_RUN.max(self.longest_small_run);
        let work = (shares * WORK_PER_PHASE).saturating_mul(self.options.effort.into());
        let _ = body(self, self.budget.mark(work));
    }

    /// Tries what the solver has found, if anything.
    fn attempt(&mut self, values: Option<Vec<i64>>, end: Mark) -> Phase {
        if let Some(values) = values.filter(|_| !self.is_done()) {
            self.try_values(&values);
        }
        self.proceed(end)
    }

    fn proceed(&mut self, end: Mark) -> Phase {
        self.budget
            .spend(std::mem::take(&mut self.aims.solver.work));
        if self.is_done() || self.budget.has_passed(end) {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    }

    fn attempt_with(&mut self, background: usize, amounts: &[(Quantity, i64)], end: Mark) -> Phase {
        let values = self.aims.with(&self.backgrounds[background], amounts);
        self.attempt(values, end)
    }

    fn each_amount(&mut self, end: Mark) -> Phase {
        let quantities = self.aims.quantities.clone();
        for background in 0..self.backgrounds.len() {
            for amount in (0..=self.aims.two_laps).chain([-1, -2]) {
                for &quantity in &quantities {
                    self.attempt_with(background, &[(quantity, amount)], end)?;
                }
            }
        }
        Phase::Continue(())
    }

    fn each_condition(&mut self, end: Mark) -> Phase {
        let conditions = self.aims.conditions.clone();
        for background in 0..self.backgrounds.len() {
            for &condition in &conditions {
                for (holds, further) in [0, 1, self.aims.two_laps]
                    .into_iter()
                    .flat_map(|trips| [(true, trips), (false, trips)])
                {
                    let values =
                        self.aims
                            .turning(&self.backgrounds[background], condition, holds, further);
                    self.attempt(values, end)?;
                }
            }
        }
        Phase::Continue(())
    }

    fn each_pair(&mut self, end: Mark) -> Phase {
        let quantities = self.aims.quantities.clone();
        for highest in 0..=self.aims.two_laps {
            for &first in &quantities {
                for &second in quantities.iter().filter(|&&second| second != first) {
                    for lower in 0..=highest {
                        self.attempt_with(0, &[(first, highest), (second, lower)], end)?;
                    }
                }
            }
        }
        Phase::Continue(())
    }

    fn sweeps(&mut self, end: Mark) -> Phase {
        let quantities = self.aims.quantities.clone();
        for amount in self.aims.two_laps..=LONGEST_SWEEP {
            for &quantity in &quantities {
                self.attempt_with(0, &[(quantity, amount)], end)?;
            }
        }
        Phase::Continue(())
    }

    /// Amounts at and just after each constant in the code.
    fn landmarks(&mut self, end: Mark) -> Phase {
        let (quantities, landmarks) = (self.aims.quantities.clone(), self.aims.landmarks.clone());
        for beyond in [1, 0, -1, self.aims.two_laps, 2] {
            for &landmark in &landmarks {
                for &quantity in &quantities {
                    self.attempt_with(0, &[(quantity, landmark.saturating_add(beyond))], end)?;
                }
            }
        }
        Phase::Continue(())
    }

    /// Random amounts of several quantities at once. An input that is read many times gives many values.
    fn random(&mut self, end: Mark) -> Phase {
        let varying = self.inputs.program.inputs.iter().enumerate();
        let varying = varying.filter(|(_, input)| input.varies && input.kind != InputKind::Stolen);
        let varying: Vec<usize> = varying.map(|(index, _)| index).collect();
        loop {
            let values = self.random_values();
            let mut point = plain(self.inputs, &values);
            let length = if varying.is_empty() {
                0
            } else {
                self.aims.solver.random.below(LONGEST_SERIES)
            };
            for _ in 0..length {
                let values = self.random_values();
                varying
                    .iter()
                    .for_each(|&input| point[input].listed.push(values[input]));
            }
            self.proceed(end)?;
            self.try_point(&point);
        }
    }

    fn random_values(&mut self) -> Vec<i64> {
        let aims = &mut self.aims;
        let mut values = self.backgrounds[aims.solver.random.below(self.backgrounds.len())].clone();
        for _ in 0..=aims.solver.random.below(aims.quantities.len().min(8) + 1) {
            let random = &mut aims.solver.random;
            // Now and then far enough for two quantities to be past two constants at once.
            let landmark = random
                .pick(&aims.landmarks)
                .filter(|&landmark| landmark <= 256);
            let reaches = [
                2,
                3,
                aims.two_laps,
                2 * aims.two_laps,
                2 * landmark.unwrap_or(0) + aims.two_laps,
            ];
            let reach = reaches[random.below(reaches.len())];
            let (amount, holds) = (
                random.below(reach as usize + 1) as i64,
                random.below(2) == 0,
            );
            let condition = random
                .pick(&aims.conditions)
                .filter(|_| random.below(4) == 0);
            let changed = match (condition, random.pick(&aims.quantities)) {
                (Some(condition), _) => aims.turning(&values, condition, holds, amount),
                (None, Some(quantity)) => aims.with(&values, &[(quantity, amount)]),
                (None, None) => None,
            };
            values = changed.unwrap_or(values);
            aims.solver.work += 20;
        }
        values
    }
}
