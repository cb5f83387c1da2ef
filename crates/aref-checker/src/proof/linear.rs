//! Linear formulas over unknown integers. Their arithmetic is that of mathematics: it does not wrap.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};

use num_integer::Integer;

/// The most symbols in one formula. An operation that needs more gives none.
const MOST_TERMS: usize = 6;

/// An unknown integer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Symbol(pub u32);

impl Symbol {
    pub(super) fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Term {
    pub symbol: Symbol,
    pub factor: i32,
}

/// A constant plus multiples of some symbols.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Linear {
    /// Sorted by symbol. The unused ones come last and are all zero.
    terms: [Term; MOST_TERMS],
    pub constant: i64,
}

impl From<i64> for Linear {
    fn from(constant: i64) -> Self {
        Self {
            constant,
            ..Self::default()
        }
    }
}

impl From<Symbol> for Linear {
    fn from(symbol: Symbol) -> Self {
        let mut formula = Self::default();
        formula.terms[0] = Term { symbol, factor: 1 };
        formula
    }
}

impl fmt::Debug for Linear {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.constant)?;
        self.terms()
            .iter()
            .try_for_each(|term| write!(f, "{:+}*s{}", term.factor, term.symbol.0))
    }
}

impl Hash for Linear {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.terms(), self.constant).hash(state);
    }
}

impl Linear {
    pub(super) fn terms(&self) -> &[Term] {
        let used = self.terms.iter().take_while(|term| term.factor != 0);
        &self.terms[..used.count()]
    }

    pub(super) fn symbols(&self) -> impl Iterator<Item = Symbol> {
        self.terms().iter().map(|term| term.symbol)
    }

    pub(super) fn known(&self) -> Option<i64> {
        (self.terms[0].factor == 0).then_some(self.constant)
    }

    pub(super) fn with_constant(self, constant: i64) -> Self {
        Self { constant, ..self }
    }

    /// The greatest common divisor of the factors, which is zero for a constant.
    pub(super) fn stride(&self) -> i64 {
        let factors = self.terms().iter().map(|term| i64::from(term.factor));
        factors.fold(0, |divisor, factor| divisor.gcd(&factor))
    }

    /// The formula divided by a positive number and rounded down, if that is linear.
    pub(super) fn floor_div(mut self, divisor: i64) -> Option<Self> {
        if divisor == 1 {
            return Some(self);
        }
        for term in self.terms.iter_mut().filter(|term| term.factor != 0) {
            let (quotient, remainder) = i64::from(term.factor).div_rem(&divisor);
            if remainder != 0 {
                return None;
            }
            term.factor = quotient as i32;
        }
        Some(self.with_constant(self.constant.div_euclid(divisor)))
    }

    /// `self * own + other * others`.
    pub(super) fn combine(&self, own: i64, other: &Self, others: i64) -> Option<Self> {
        let weigh = |a: i64, b: i64| a.checked_mul(own)?.checked_add(b.checked_mul(others)?);
        let mut sum = Self::from(weigh(self.constant, other.constant)?);
        let (mut left, mut right, mut used) = (self.terms(), other.terms(), 0);
        loop {
            let order = match (left.first(), right.first()) {
                (Some(a), Some(b)) => a.symbol.cmp(&b.symbol),
                (Some(_), None) => Ordering::Less,
                (None, Some(_)) => Ordering::Greater,
                (None, None) => return Some(sum),
            };
            let (mut a, mut b) = (None, None);
            if order.is_le() {
                a = left.split_off_first();
            }
            if order.is_ge() {
                b = right.split_off_first();
            }
            let [x, y] = [a, b].map(|term| term.map_or(0, |term| term.factor.into()));
            let factor = i32::try_from(weigh(x, y)?).ok()?;
            if factor != 0 {
                let symbol = a.or(b)?.symbol;
                *sum.terms.get_mut(used)? = Term { symbol, factor };
                used += 1;
            }
        }
    }

    pub(super) fn plus(&self, other: &Self) -> Option<Self> {
        self.combine(1, other, 1)
    }

    pub(super) fn minus(&self, other: &Self) -> Option<Self> {
        self.combine(1, other, -1)
    }

    pub(super) fn times(&self, factor: i64) -> Option<Self> {
        self.combine(factor, &Self::default(), 0)
    }

    pub(super) fn offset(&self, by: i64) -> Option<Self> {
        Some(self.with_constant(self.constant.checked_add(by)?))
    }

    /// `rename` must give different symbols for different ones.
    pub(super) fn rename(&mut self, mut rename: impl FnMut(Symbol) -> Symbol) {
        let used = self.terms().len();
        for term in &mut self.terms[..used] {
            term.symbol = rename(term.symbol);
        }
        self.terms[..used].sort_unstable();
    }
}
