//! Makes failing inputs as small as they can be, one at a time.

use super::space::{Point, Series};
use super::{Outcome, Search, WORK_PER_PHASE};

/// How many values from the origin up are tried in turn. Beyond them, bisection takes over.
const SCANNED: i64 = 512;

impl Search<'_, '_> {
    pub(super) fn shrink(&mut self, mut point: Point) -> Point {
        let end = self.work + 16 * WORK_PER_PHASE;
        loop {
            let before = point.clone();
            for input in 0..point.len() {
                self.shorten(&mut point, input, end);
                for position in 0..point[input].listed.len() {
                    self.lower(&mut point, input, position, end);
                }
            }
            if point == before {
                return point;
            }
        }
    }

    /// Puts `series` in place if the point still fails with it.
    fn try_series(&mut self, point: &mut Point, input: usize, series: Series, end: u64) -> bool {
        let old = std::mem::replace(&mut point[input], series);
        let fails = self.work < end
            && self.space.allows(point)
            && self.outcome(point, 8 * self.fuel) == Ok(Outcome::Suspect);
        if !fails {
            point[input] = old;
        }
        fails
    }

    fn shorten(&mut self, point: &mut Point, input: usize, end: u64) {
        for position in (0..point[input].listed.len()).rev() {
            let mut shorter = point[input].clone();
            shorter.listed.remove(position);
            if !shorter.listed.is_empty() {
                self.try_series(point, input, shorter, end);
            }
        }
    }

    fn lower(&mut self, point: &mut Point, input: usize, position: usize, end: u64) {
        let (space, axis) = (self.space, &self.space.axes[input]);
        let (origin, current) = (axis.origin(), point[input].listed[position]);
        let step = if current < origin {
            -axis.divisibility
        } else {
            axis.divisibility
        };
        let mut fails_at = |point: &mut Point, value: i64| {
            let mut series = point[input].clone();
            series.listed[position] = axis.nearest(value);
            self.try_series(point, input, series, end)
        };
        // A fault that needs no negative value is easier to believe.
        let positive = (0..16)
            .map(|trips| axis.at(trips, axis.scales[0]))
            .chain(space.landmarks.iter().map(|&at| axis.nearest(at)));
        if current < 0
            && positive
                .filter(|&value| value >= 0)
                .any(|value| fails_at(point, value))
        {
            return;
        }
        let steps = current.saturating_sub(origin) / step;
        if (0..steps.min(SCANNED)).any(|steps| fails_at(point, origin + steps * step)) {
            return;
        }
        let (mut sound, mut failing) = (SCANNED - 1, steps);
        while failing - sound > 1 {
            let middle = sound + (failing - sound) / 2;
            *(if fails_at(point, origin + middle * step) {
                &mut failing
            } else {
                &mut sound
            }) = middle;
        }
    }
}
