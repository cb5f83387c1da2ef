//! Makes inputs that show a finding as small as they can be.
//!
//! Of two points, the smaller has fewer negative values, or else is nearer to the origin by the sum over all inputs.

use super::Search;
use super::point::{Point, is_allowed};
use crate::budget::Mark;
use crate::schedule::Key;

/// The work for lowering values one or two at a time, and for trying every smaller point.
const WORK_TO_DESCEND: u64 = 8_000_000;
const WORK_TO_EXHAUST: u64 = 300_000;
/// Up to this many values are also lowered in pairs.
const MOST_PAIRED: usize = 8;

/// One value of a point: an input, and a position in its series.
type Slot = (usize, usize);

/// A point that is being made smaller.
struct Shrinking<'s, 'a, 'p> {
    search: &'s mut Search<'a, 'p>,
    is_wanted: &'s dyn Fn(Key) -> bool,
    best: Point,
    /// Whether the best point's run is too long to finish. A shorter series can keep a loop going for ever.
    is_cut_off: bool,
    end: Mark,
}

impl Search<'_, '_> {
    /// The smallest point that can be found whose run has a wanted finding, as that of `point` has.
    pub(super) fn shrink(&mut self, point: Point, is_wanted: &dyn Fn(Key) -> bool) -> Point {
        let end = self.budget.mark(WORK_TO_DESCEND);
        let is_cut_off = self.outcome(&point).is_cut_off();
        let mut shrinking = Shrinking {
            search: self,
            is_wanted,
            best: point,
            is_cut_off,
            end,
        };
        shrinking.descend();
        shrinking.end = shrinking.search.budget.mark(WORK_TO_EXHAUST);
        if shrinking.exhaust() {
            shrinking.end = end;
            shrinking.descend();
        }
        shrinking.best
    }
}

impl Shrinking<'_, '_, '_> {
    fn is_over(&self) -> bool {
        self.search.budget.has_passed(self.end)
    }

    /// Takes a point as the best if it still shows the finding.
    fn accept(&mut self, point: Point) -> bool {
        self.search.budget.spend(point.len() as u64);
        if self.is_over() || !is_allowed(self.search.inputs, &point) {
            return false;
        }
        let outcome = self.search.outcome(&point);
        let shows = outcome.keys.iter().any(|&key| (self.is_wanted)(key))
            && (self.is_cut_off || !outcome.is_cut_off());
        if shows {
            (self.best, self.is_cut_off) = (point, outcome.is_cut_off());
        }
        shows
    }

    fn slots(&self) -> Vec<Slot> {
        let series = self.best.iter().enumerate();
        series
            .flat_map(|(input, series)| (0..series.listed.len()).map(move |at| (input, at)))
            .collect()
    }

    /// How many allowed values lie between a slot's value and the origin. Negative below the origin.
    fn steps(&self, (input, at): Slot) -> i64 {
        let allowed = self.search.inputs.allowed[input];
        self.best[input].listed[at].saturating_sub(allowed.origin()) / allowed.divisibility
    }

    fn set(&self, point: &mut Point, (input, at): Slot, steps: i64) {
        let allowed = self.search.inputs.allowed[input];
        let value = allowed
            .origin()
            .saturating_add(steps.saturating_mul(allowed.divisibility));
        point[input].listed[at] = allowed.nearest(value);
    }

    fn descend(&mut self) {
        while !self.is_over() {
            let before = self.best.clone();
            self.shorten_series();
            for slot in self.slots() {
                self.make_positive(slot);
                self.lower(&[slot]);
            }
            let mut raised = self.slots();
            raised.retain(|&slot| self.steps(slot) != 0);
            if self.best == before && raised.len() <= MOST_PAIRED {
                for (index, &second) in raised.iter().enumerate() {
                    raised[..index]
                        .iter()
                        .for_each(|&first| self.lower(&[first, second]));
                }
            }
            if self.best == before {
                return;
            }
        }
    }

    fn shorten_series(&mut self) {
        for (input, at) in self.slots().into_iter().rev() {
            if self.best[input].listed.len() > 1 {
                let mut shorter = self.best.clone();
                shorter[input].listed.remove(at);
                self.accept(shorter);
            }
        }
    }

    /// A fault that needs no negative value is easier to believe.
    fn make_positive(&mut self, slot: Slot) {
        if self.best[slot.0].listed[slot.1] >= 0 || self.search.inputs.allowed[slot.0].greatest <= 0
        {
            return;
        }
        for steps in (0..16).chain(self.search.aims.landmarks.clone()) {
            let mut point = self.best.clone();
            self.set(&mut point, slot, steps);
            if self.accept(point) {
                return;
            }
        }
    }

    /// Moves some slots towards the origin by the same number of steps, as many as it can.
    fn lower(&mut self, slots: &[Slot]) {
        let from: Vec<i64> = slots.iter().map(|&slot| self.steps(slot)).collect();
        let room = from
            .iter()
            .map(|steps| steps.saturating_abs())
            .min()
            .unwrap_or(0);
        let shows_at = |this: &mut Self, left: i64| {
            let mut point = this.best.clone();
            for (&slot, &steps) in slots.iter().zip(&from) {
                this.set(&mut point, slot, steps - steps.signum() * (room - left));
            }
            this.accept(point)
        };
        // Bisection is quick, but the finding may come and go, so all that is below its answer is tried too.
        if room == 0 || shows_at(self, 0) {
            return;
        }
        let (mut sound, mut showing) = (0, room);
        while showing - sound > 1 {
            let middle = sound + (showing - sound) / 2;
            if shows_at(self, middle) {
                showing = middle;
            } else {
                sound = middle;
            }
        }
        let end = self
            .search
            .budget
            .mark(WORK_TO_DESCEND / 2 / slots.len().pow(4) as u64);
        for left in 1..showing {
            if self.search.budget.has_passed(end) || self.is_over() || shows_at(self, left) {
                return;
            }
        }
    }

    /// Tries the points that are smaller than the best, smallest first, and says whether one showed the finding.
    fn exhaust(&mut self) -> bool {
        let mut slots = self.slots();
        slots.retain(|&(input, _)| !self.search.inputs.allowed[input].is_pinned());
        let size = slots
            .iter()
            .map(|&slot| self.steps(slot).saturating_abs())
            .fold(0, i64::saturating_add);
        if slots.len() < 2 {
            return false;
        }
        for total in 0..size {
            let mut parts = vec![0; slots.len()];
            parts[0] = total;
            loop {
                let mut point = self.best.clone();
                slots
                    .iter()
                    .zip(&parts)
                    .for_each(|(&slot, &steps)| self.set(&mut point, slot, steps));
                if self.accept(point) {
                    return true;
                } else if self.is_over() {
                    return false;
                } else if !next_composition(&mut parts) {
                    break;
                }
            }
        }
        false
    }
}

/// Moves to the next way of splitting the same sum. The first has all in the first part, and the last in the last.
fn next_composition(parts: &mut [i64]) -> bool {
    let Some(first) = parts
        .iter()
        .position(|&part| part > 0)
        .filter(|&first| first + 1 < parts.len())
    else {
        return false;
    };
    parts[first + 1] += 1;
    parts[0] = std::mem::take(&mut parts[first]) - 1;
    true
}
