//! The integers of a proof: linear formulas, each of which stands for a value in many runs at once.
//!
//! A comparison that the facts leave open splits the runs into cases, so every condition is a plain number. A result
//! that is not linear gets a symbol of its own, and whoever computes it again gets the same one.

use num_integer::Integer;

use super::cases::Cases;
use super::facts::{Facts, Range};
use super::linear::Linear;
use crate::inputs::Inputs;
use crate::program::{BinaryOp, Datum, Domain, InputId, Reg, mix, signed_range, wrap};

/// What a symbol is a result of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Function {
    /// An op on integers of this many bits.
    Binary(BinaryOp, u8),
    /// A division that rounds down.
    Quotient,
    /// A division that rounds towards zero.
    TruncatedQuotient,
    /// The same number, written so that its remainder shows.
    Remainder,
    Mix,
    /// The integer of this many bits behind an identity.
    Input(u8),
}

/// A result that is remembered, so that other partitions get the same.
#[derive(Clone, Copy, Debug, Hash)]
pub(super) struct Application {
    pub function: Function,
    pub operands: [Linear; 2],
    pub result: Linear,
    /// How many loops were round the op that computed it first.
    pub depth: u32,
}

/// What one attempt at a proof keeps apart, and what it assumes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Precision {
    /// Whether a sum or product of sizes is taken to fit its type. If not, one that might not fit may be any value.
    pub assumes_no_overflow: bool,
    /// Whether each dividend's sign is a case, and results are remembered across inner loops. That takes more states.
    pub is_fine: bool,
}

pub(super) struct Symbolic<'a> {
    inputs: &'a Inputs<'a>,
    /// For each register, the modulus by whose remainders its values are split into cases.
    splits: &'a [i64],
    pub precision: Precision,
    /// Whether some sum or product of sizes might not have fitted.
    pub has_met_overflow: bool,
    pub facts: Facts,
    pub applications: Vec<Application>,
    pub cases: Cases,
    /// How many loops are round the op that is being executed.
    pub depth: u32,
    /// The work done on formulas, in instructions' worth.
    pub work: u64,
}

impl<'a> Symbolic<'a> {
    pub(super) fn new(inputs: &'a Inputs, splits: &'a [i64], precision: Precision) -> Self {
        Self {
            inputs,
            splits,
            precision,
            has_met_overflow: false,
            facts: Facts::default(),
            applications: Vec::new(),
            cases: Cases::default(),
            depth: 0,
            work: 0,
        }
    }

    /// Counts the work of one bound.
    pub(super) fn charge(&mut self) {
        self.work += self.facts.work_per_bound();
    }

    /// Whether a formula is at least zero, in the case at hand.
    pub(super) fn is_not_negative(&mut self, formula: Linear) -> Option<bool> {
        let opposite = Linear::from(-1).minus(&formula)?;
        self.charge();
        if self.facts.least(&formula) >= 0 {
            return Some(true);
        } else if self.facts.least(&opposite) >= 0 {
            return Some(false);
        }
        let holds = self.cases.split(2) == 1;
        self.facts.assume(if holds { formula } else { opposite });
        Some(holds)
    }

    /// The remembered result of a function, or else the one that `make` gives.
    pub(super) fn apply(
        &mut self,
        function: Function,
        operands: [Linear; 2],
        make: impl FnOnce(&mut Self) -> Linear,
    ) -> Linear {
        self.work += 4 + self.applications.len() as u64 / 4;
        let mut earlier = self.applications.iter();
        if let Some(same) = earlier.find(|one| one.function == function && one.operands == operands)
        {
            return same.result;
        }
        let result = make(self);
        self.applications.push(Application {
            function,
            operands,
            result,
            depth: self.depth,
        });
        result
    }

    /// An unknown number in a range, which leaves `remainder` when it is divided by `modulus`.
    pub(super) fn unknown(
        &mut self,
        (least, greatest): Range,
        modulus: i64,
        remainder: i64,
    ) -> Linear {
        if i32::try_from(modulus).is_err() {
            return self.facts.add_symbol((least, greatest));
        }
        let (wide, shift) = (i128::from(modulus), i128::from(remainder));
        let least = Integer::div_ceil(&(least - shift), &wide);
        let quotient = self
            .facts
            .add_symbol((least, (greatest - shift).div_euclid(wide)));
        let multiple = quotient.times(modulus).expect("the modulus fits a factor");
        multiple.with_constant(remainder)
    }

    /// Any value of a type. A single bit is split into its two cases.
    pub(super) fn anything(&mut self, bits: u8) -> Linear {
        if bits == 1 {
            return (-self.cases.split(2)).into();
        }
        self.facts.add_symbol(type_range(bits))
    }

    /// The same value in a form that shows its remainder, in the case at hand.
    fn with_known_remainder(&mut self, value: Linear, modulus: i64) -> Option<Linear> {
        let (variable, stride) = (value.with_constant(0), value.stride().gcd(&modulus));
        let rewritten = self.apply(Function::Remainder, [variable, modulus.into()], |this| {
            let remainder = this.cases.split(modulus / stride) * stride;
            let rewritten = this.unknown(this.facts.range(&variable), modulus, remainder);
            if let Some(difference) = rewritten.minus(&variable) {
                this.facts.assume_between(difference, Some(0), Some(0));
            }
            rewritten
        });
        rewritten.offset(value.constant)
    }
}

pub(super) fn type_range(bits: u8) -> Range {
    let (least, greatest) = signed_range(bits);
    (least.into(), greatest.into())
}

impl Domain for Symbolic<'_> {
    type Int = Linear;

    fn constant(value: i64) -> Linear {
        value.into()
    }

    fn known(int: Linear) -> Option<i64> {
        int.known()
    }

    #[inline]
    fn binary(&mut self, op: BinaryOp, bits: u8, lhs: Linear, rhs: Linear) -> Datum<Linear> {
        match (lhs.known(), rhs.known()) {
            (Some(a), Some(b)) => op
                .apply(bits.into(), a, b)
                .map_or(Datum::Undefined, |value| Datum::Int(value.into())),
            _ => Datum::Int(self.arithmetic(op, bits, lhs, rhs)),
        }
    }

    fn mix(&mut self, a: Linear, b: Linear) -> Linear {
        match (a.known(), b.known()) {
            (Some(a), Some(b)) => (mix(a as u64, b as u64) as i64).into(),
            _ => self.apply(Function::Mix, [a, b], Self::fresh),
        }
    }

    fn fresh(&mut self) -> Linear {
        self.anything(64)
    }

    fn choose(&mut self, input: InputId, identity: Linear) -> Datum<Linear> {
        let bits = self.inputs.program.inputs[input.index()].bits;
        let allowed = self.inputs.allowed[input.index()];
        let value = self.apply(Function::Input(bits), [identity, 0.into()], |this| {
            if allowed.is_pinned() {
                wrap(allowed.least, bits).into()
            } else if bits == 1 {
                this.anything(1)
            } else {
                let range = (allowed.least.into(), allowed.greatest.into());
                this.unknown(range, allowed.divisibility, 0)
            }
        });
        Datum::Int(value)
    }

    #[inline]
    fn defined(&mut self, reg: Reg, value: Datum<Linear>) -> Datum<Linear> {
        let modulus = self.splits[reg.index()];
        match value {
            Datum::Int(int) if modulus > 1 && int.stride() % modulus != 0 => {
                Datum::Int(self.with_known_remainder(int, modulus).unwrap_or(int))
            }
            _ => value,
        }
    }
}
