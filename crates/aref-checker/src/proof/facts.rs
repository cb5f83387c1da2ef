//! What is known about the symbols: a range for each, and formulas that are not negative.
//!
//! Every bound that is derived here is a sum of known facts with positive weights, so it is true. It need not be tight.

use num_integer::Integer;

use super::linear::{Linear, Symbol, Term};

/// The least and the greatest value.
pub(super) type Range = (i128, i128);

/// Wider than any difference of two machine integers, and narrow enough for sums of multiples to fit.
pub(super) const ANYTHING: Range = (-1 << 80, 1 << 80);

/// How many facts one bound may rest on.
const LONGEST_CHAIN: u32 = 3;

#[derive(Clone, Debug, Default)]
pub(super) struct Facts {
    ranges: Vec<Range>,
    /// Each has several symbols and a stride of one, and no two differ only in their constant.
    not_negative: Vec<Linear>,
    /// Whether no values satisfy them.
    pub is_contradictory: bool,
}

impl Facts {
    pub(super) fn symbols(&self) -> usize {
        self.ranges.len()
    }

    /// About how many instructions' worth of work a bound takes.
    pub(super) fn work_per_bound(&self) -> u64 {
        let facts = self.not_negative.len() as u64;
        4 + facts * facts + facts.pow(3) / 16
    }

    pub(super) fn add_symbol(&mut self, (least, greatest): Range) -> Linear {
        self.is_contradictory |= least > greatest;
        self.ranges
            .push((least.max(ANYTHING.0), greatest.min(ANYTHING.1)));
        Symbol(self.ranges.len() as u32 - 1).into()
    }

    /// Takes it as known that a formula is at least zero.
    pub(super) fn assume(&mut self, formula: Linear) {
        let Some(formula) = formula.floor_div(formula.stride().max(1)) else {
            return;
        };
        match *formula.terms() {
            [] => self.is_contradictory |= formula.constant < 0,
            [Term { symbol, factor }] => {
                let (least, greatest) = &mut self.ranges[symbol.index()];
                if factor > 0 {
                    *least = (-i128::from(formula.constant)).max(*least);
                } else {
                    *greatest = i128::from(formula.constant).min(*greatest);
                }
                self.is_contradictory |= least > greatest;
            }
            _ => {
                let mut facts = self.not_negative.iter_mut();
                match facts.find(|fact| fact.terms() == formula.terms()) {
                    Some(fact) => fact.constant = fact.constant.min(formula.constant),
                    None => self.not_negative.push(formula),
                }
            }
        }
    }

    /// Takes it as known that a formula lies between two numbers. What cannot be written down is left out.
    pub(super) fn assume_between(
        &mut self,
        formula: Linear,
        least: Option<i64>,
        greatest: Option<i64>,
    ) {
        let above = least.and_then(|least| formula.minus(&least.into()));
        let below = greatest.and_then(|greatest| Linear::from(greatest).minus(&formula));
        above
            .into_iter()
            .chain(below)
            .for_each(|fact| self.assume(fact));
    }

    /// A range that holds the formula, from the ranges of its symbols alone.
    pub(super) fn rough_range(&self, formula: &Linear) -> Range {
        let constant = i128::from(formula.constant);
        let mut sum = (constant, constant);
        for term in formula.terms() {
            let (least, greatest) = self.ranges[term.symbol.index()];
            let [a, b] = [least, greatest].map(|end| end * i128::from(term.factor));
            sum = (sum.0 + a.min(b), sum.1 + a.max(b));
        }
        sum
    }

    pub(super) fn range(&self, formula: &Linear) -> Range {
        (self.least(formula), self.greatest(formula))
    }

    pub(super) fn least(&self, formula: &Linear) -> i128 {
        self.least_by_chain(formula, LONGEST_CHAIN)
    }

    pub(super) fn greatest(&self, formula: &Linear) -> i128 {
        match formula.times(-1) {
            Some(negated) => -self.least(&negated),
            None => self.rough_range(formula).1,
        }
    }

    fn least_by_chain(&self, formula: &Linear, links: u32) -> i128 {
        let mut least = self.rough_range(formula).0;
        if links == 0 || formula.known().is_some() {
            return least;
        }
        for fact in &self.not_negative {
            if let Some((weight, rest)) = take_away(formula, fact) {
                let of_rest = self.least_by_chain(&rest, links - 1);
                least = least.max(Integer::div_ceil(&of_rest, &weight.into()));
            }
        }
        // The formula only takes every `stride`th value.
        match formula.stride() {
            1 => least,
            stride => least + (i128::from(formula.constant) - least).rem_euclid(stride.into()),
        }
    }

    /// Narrows each symbol's range to what the facts allow.
    pub(super) fn tighten_ranges(&mut self) {
        for symbol in (0..self.ranges.len() as u32).map(Symbol) {
            let (least, greatest) = self.range(&symbol.into());
            self.ranges[symbol.index()] = (least, greatest);
            self.is_contradictory |= least > greatest;
        }
    }

    /// Whether all values that satisfy these facts surely satisfy `weaker`, which are about the same symbols.
    pub(super) fn imply(&self, weaker: &Self) -> bool {
        let is_within = |(own, other): (&Range, &Range)| other.0 <= own.0 && own.1 <= other.1;
        self.ranges.iter().zip(&weaker.ranges).all(is_within)
            && weaker
                .not_negative
                .iter()
                .all(|fact| self.not_negative.contains(fact) || self.least(fact) >= 0)
    }

    /// What is known about some of the symbols, under new names. `names` has an entry for each symbol.
    pub(super) fn project(&self, names: &[Option<Symbol>]) -> Self {
        let is_kept = |fact: &Linear| fact.symbols().all(|symbol| names[symbol.index()].is_some());
        let mut ranges = vec![ANYTHING; names.iter().flatten().count()];
        for (range, new) in self.ranges.iter().zip(names) {
            if let Some(new) = new {
                ranges[new.index()] = *range;
            }
        }
        let mut projected = Self {
            is_contradictory: self.is_contradictory,
            ranges,
            not_negative: Vec::new(),
        };
        for mut fact in self.not_negative.iter().copied().filter(is_kept) {
            fact.rename(|symbol| names[symbol.index()].unwrap_or(symbol));
            if projected.rough_range(&fact).0 < 0 {
                projected.not_negative.push(fact);
            }
        }
        projected
    }
}

/// A positive `weight` and a `rest`, such that `weight * formula` is `rest` plus a positive multiple of `fact`.
/// The rest lacks a symbol of the formula, and is no longer than it.
fn take_away(formula: &Linear, fact: &Linear) -> Option<(i64, Linear)> {
    let (own, facts) = formula.terms().iter().find_map(|term| {
        let twin = fact
            .terms()
            .iter()
            .find(|twin| twin.symbol == term.symbol)?;
        (twin.factor.signum() == term.factor.signum()).then_some((term.factor, twin.factor))
    })?;
    let [own, weight] = [own, facts].map(|factor| i64::from(factor).abs());
    let rest = formula.combine(weight, fact, -own)?;
    (rest.terms().len() <= formula.terms().len()).then_some((weight, rest))
}
