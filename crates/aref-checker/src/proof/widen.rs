//! Replaces counters that have grown by new symbols, so that one state stands for many trips.
//!
//! The new symbol can be given a value with which each counter is what it was, and all that is assumed of it has been
//! derived for that value. So the state after widening holds every run that it held before.

use petgraph::unionfind::UnionFind;

use super::facts::{ANYTHING, Range};
use super::hints::Counter;
use super::linear::Linear;
use super::lockstep::Lockstep;
use crate::program::{Datum, Reg, lcm};
use num_integer::Integer;

/// Counters that are this few steps apart are taken to move together.
const NEAR: u64 = 3;
/// That a loop's trips are a multiple of some divisor of this is worth the states that it takes.
const TRIP_MULTIPLES: i64 = 12;

/// A counter's value, as `base + unit * steps`.
struct Count<'a> {
    counter: &'a Counter,
    value: Linear,
    base: Linear,
    unit: i64,
    steps: Linear,
    /// The steps' remainder by this is kept.
    modulus: i64,
}

impl Lockstep<'_, '_> {
    /// Widens the counters of the loops at some depth at which partitions are paused.
    pub(super) fn widen(&mut self, depth: u32, live: &[Reg]) {
        let hints = self.hints;
        let counters = self
            .paused_at(depth)
            .flat_map(|(_, of)| &hints.counters[of.index()]);
        let counts: Vec<Count> = counters.filter_map(|counter| self.count(counter)).collect();
        let (mut widened, mut renamed) = (Vec::new(), Vec::new());
        for group in groups(&counts) {
            if group.iter().all(|count| count.has_grown()) {
                renamed.push((group[0].steps, self.widen_group(&group, &mut widened)));
            }
        }
        self.keep_distances(&widened, live);
        for (count, value) in widened {
            self.interpreter.registers[count.counter.reg.index()] = Datum::Int(value);
        }
        for (old, new) in renamed {
            self.keep_equal(old, new, live);
        }
    }

    /// Ties a new symbol to the steps that it replaced, if a partition that lags behind still counts in those.
    fn keep_equal(&mut self, old: Linear, new: Linear, live: &[Reg]) {
        let is_held = |symbol| {
            let mut values = live.iter().filter_map(|&reg| self.integer(reg));
            values.any(|value| value.symbols().any(|other| other == symbol))
        };
        if old.known().is_none()
            && old.symbols().all(is_held)
            && let Some(difference) = new.minus(&old)
        {
            self.interpreter
                .domain
                .facts
                .assume_between(difference, Some(0), Some(0));
        }
    }

    fn integer(&self, reg: Reg) -> Option<Linear> {
        match self.interpreter.registers[reg.index()] {
            Datum::Int(value) => Some(value),
            _ => None,
        }
    }

    fn count<'c>(&self, counter: &'c Counter) -> Option<Count<'c>> {
        let value = self.integer(counter.reg)?;
        let origin = counter.origin.and_then(|origin| self.integer(origin));
        let distance = value.minus(&origin.unwrap_or_default())?;
        let unit = counter.unit.gcd(&distance.stride());
        let steps = distance.floor_div(unit)?;
        let base = value.combine(1, &steps, -unit)?;
        Some(Count {
            counter,
            value,
            base,
            unit,
            steps,
            modulus: lcm(counter.modulus, self.multiple_of_trips(counter)),
        })
    }

    /// A small number that a loop's trips are known to be a multiple of. A kernel may rely on their being even.
    fn multiple_of_trips(&self, counter: &Counter) -> i64 {
        let stride = counter
            .end
            .and_then(|end| self.integer(end))
            .map_or(0, |end| end.stride());
        if self.interpreter.domain.precision.is_fine && stride > 0 {
            (stride / stride.gcd(&counter.unit)).gcd(&TRIP_MULTIPLES)
        } else {
            1
        }
    }

    /// Gives counters whose steps differ by constants one new symbol, and adds their new values to `widened`.
    /// Returns what stands for the steps of the first.
    fn widen_group<'c>(
        &mut self,
        group: &[&'c Count<'c>],
        widened: &mut Vec<(&'c Count<'c>, Linear)>,
    ) -> Linear {
        let domain = &mut self.interpreter.domain;
        let old = group[0].steps;
        let wanted = group.iter().map(|count| count.modulus).fold(1, lcm);
        let modulus = wanted.gcd(&old.stride());
        let new = domain.unknown(ANYTHING, modulus, old.constant.rem_euclid(modulus));
        domain.charge();
        let (least, greatest) = domain.facts.range(&old);
        for &count in group {
            let lead = count.steps.constant - old.constant;
            let Some(steps) = new.offset(lead) else {
                continue;
            };
            let range = (least + i128::from(lead), greatest + i128::from(lead));
            let (least, greatest) = blurred(range, count.counter.threshold);
            domain.facts.assume_between(steps, least, greatest);
            widened.extend(
                count
                    .base
                    .combine(1, &steps, count.unit)
                    .map(|value| (count, value)),
            );
        }
        new
    }

    /// Carries over how near each counter is to the values that it may be compared with.
    fn keep_distances(&mut self, widened: &[(&Count, Linear)], live: &[Reg]) {
        let classes = &self.hints.classes;
        let mut done = Vec::new();
        for &(count, new) in widened {
            let Counter {
                reg,
                reach,
                ref far_bounds,
                ..
            } = *count.counter;
            let of_class = live
                .iter()
                .filter(|other| classes[other.index()] == classes[reg.index()]);
            let before_and_after = |&other: &Reg| {
                let before = self.integer(other)?;
                let replaced = widened.iter().find(|(count, _)| count.counter.reg == other);
                Some((before, replaced.map_or(before, |&(_, after)| after)))
            };
            let mut others: Vec<(Linear, Linear)> = of_class.filter_map(before_and_after).collect();
            others.extend(far_bounds.iter().map(|&bound| (bound.into(), bound.into())));
            for (before, after) in others {
                let Some((was, is)) = before.minus(&count.value).zip(after.minus(&new)) else {
                    continue;
                };
                if is.known().is_none() && !done.contains(&is) {
                    done.push(is);
                    let domain = &mut self.interpreter.domain;
                    domain.charge();
                    let (least, greatest) = blurred(domain.facts.range(&was), reach);
                    domain.facts.assume_between(is, least, greatest);
                }
            }
        }
    }
}

impl Count<'_> {
    fn has_grown(&self) -> bool {
        self.steps
            .known()
            .is_none_or(|steps| steps.saturating_abs() > self.counter.threshold)
    }

    fn moves_with(&self, other: &Self) -> bool {
        !self.counter.stands_alone
            && !other.counter.stands_alone
            && self.steps.terms() == other.steps.terms()
            && self.steps.constant.abs_diff(other.steps.constant) <= NEAR
    }
}

fn groups<'c>(counts: &'c [Count<'c>]) -> Vec<Vec<&'c Count<'c>>> {
    let mut sets = UnionFind::new(counts.len());
    for (later, count) in counts.iter().enumerate() {
        for earlier in (0..later).filter(|&earlier| count.moves_with(&counts[earlier])) {
            sets.union(earlier, later);
        }
    }
    let mut groups = vec![Vec::new(); counts.len()];
    for (count, set) in counts.iter().zip(sets.into_labeling()) {
        groups[set].push(count);
    }
    groups.retain(|group| !group.is_empty());
    groups
}

/// A wider range, in which all numbers beyond `threshold` on one side count as the same.
fn blurred((least, greatest): Range, threshold: i64) -> (Option<i64>, Option<i64>) {
    let threshold = i128::from(threshold);
    (
        (least >= -threshold).then(|| least.min(threshold + 1) as i64),
        (greatest <= threshold).then(|| greatest.max(-threshold - 1) as i64),
    )
}
