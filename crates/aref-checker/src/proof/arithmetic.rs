//! The integer ops on formulas. Each gives the op's exact value in every run of the case at hand, or an unknown.

use num_integer::Integer;

use super::facts::Range;
use super::linear::{Linear, Term};
use super::symbolic::{Function, Symbolic, type_range};
use crate::program::{BinaryOp, wrap};

impl Symbolic<'_> {
    pub(super) fn arithmetic(&mut self, op: BinaryOp, bits: u8, a: Linear, b: Linear) -> Linear {
        self.work += 4;
        self.exactly(op, bits, a, b).unwrap_or_else(|| {
            let operands = if commutes(op) {
                [a.min(b), a.max(b)]
            } else {
                [a, b]
            };
            self.apply(Function::Binary(op, bits), operands, |this| {
                this.unknown_result(op, bits, a, b)
            })
        })
    }

    fn exactly(&mut self, op: BinaryOp, bits: u8, a: Linear, b: Linear) -> Option<Linear> {
        use BinaryOp::*;
        let truth = |holds: bool| Linear::from(-i64::from(holds));
        // Of two operands that commute, the constant goes to the right.
        let (a, b) = if commutes(op) && a.known().is_some() {
            (b, a)
        } else {
            (a, b)
        };
        let positive = b.known().filter(|&b| b > 0);
        let power = b
            .known()
            .filter(|shift| (0..i64::from(bits).min(62)).contains(shift))
            .map(|shift| 1 << shift);
        Some(match op {
            // Adding zero is how a value is truncated, which is meant to lose bits.
            Add => self.wrapped(a.plus(&b)?, bits, b.known() != Some(0))?,
            Sub => self.wrapped(a.minus(&b)?, bits, true)?,
            Mul => self.wrapped(a.times(b.known()?)?, bits, true)?,
            ShiftLeft => self.wrapped(a.times(power?)?, bits, false)?,
            Less => truth(!self.is_not_negative(a.minus(&b)?)?),
            LessOrEqual => truth(self.is_not_negative(b.minus(&a)?)?),
            Equal | NotEqual => truth(self.are_equal(a, b)? == (op == Equal)),
            LessUnsigned => truth(!self.is_at_most_unsigned(b, a)?),
            LessOrEqualUnsigned => truth(self.is_at_most_unsigned(a, b)?),
            Min | Max => {
                let is_in_order = self.is_not_negative(b.minus(&a)?)?;
                if is_in_order == (op == Min) { a } else { b }
            }
            MinUnsigned | MaxUnsigned => {
                let is_in_order = self.is_at_most_unsigned(a, b)?;
                if is_in_order == (op == MinUnsigned) {
                    a
                } else {
                    b
                }
            }
            FloorDiv => self.quotient(a, positive?)?,
            ShiftRight => self.quotient(a, power?)?,
            CeilDiv => self.quotient(a.offset(positive? - 1)?, positive?)?,
            Div => self.truncated_quotient(a, positive?)?,
            Rem => a.combine(1, &self.truncated_quotient(a, positive?)?, -positive?)?,
            DivUnsigned => self.as_signed(Div, bits, a, positive?)?,
            RemUnsigned => self.as_signed(Rem, bits, a, positive?)?,
            CeilDivUnsigned => self.as_signed(CeilDiv, bits, a, positive?)?,
            ShiftRightUnsigned => self.as_signed(Div, bits, a, power?)?,
            And | Or | Xor => self.bitwise(op, a, b.known()?)?,
            _ => return None,
        })
    }

    /// A number that holds every result of an op that is not linear.
    fn unknown_result(&mut self, op: BinaryOp, bits: u8, a: Linear, b: Linear) -> Linear {
        use BinaryOp::*;
        self.charge();
        let (x, y) = (self.facts.range(&a), self.facts.range(&b));
        match op {
            _ if op.is_comparison() => self.anything(1),
            Mul if a.known().is_none() && b.known().is_none() => self.product(bits, [a, b], [x, y]),
            Div | DivUnsigned | FloorDiv | CeilDiv if x.0 >= 0 && y.0 > 0 => {
                let least = i128::from(op == CeilDiv && x.0 > 0);
                self.facts.add_symbol((least, x.1))
            }
            Rem | RemUnsigned if x.0 >= 0 && y.0 > 0 => {
                let remainder = self.facts.add_symbol((0, x.1));
                if let Some(room) = b.minus(&remainder) {
                    self.facts.assume_between(room, Some(1), None);
                }
                remainder
            }
            And if y.0 >= 0 => self.facts.add_symbol((0, y.1)),
            _ => self.anything(bits),
        }
    }

    /// A product of two unknowns, with the range and the remainder that follow from theirs.
    fn product(&mut self, bits: u8, [a, b]: [Linear; 2], [x, y]: [Range; 2]) -> Linear {
        let corners = [x.0, x.1].map(|x| [y.0, y.1].map(|y| x.saturating_mul(y)));
        let corners = corners.as_flattened().iter();
        let (least, greatest) = corners
            .fold((i128::MAX, i128::MIN), |(least, greatest), &corner| {
                (least.min(corner), greatest.max(corner))
            });
        if !self.fits(
            (least, greatest),
            bits,
            is_size(&a, bits) && is_size(&b, bits),
        ) {
            return self.anything(bits);
        }
        let modulus = a.stride().gcd(&b.stride());
        let remainder = a.constant.rem_euclid(modulus) * b.constant.rem_euclid(modulus) % modulus;
        let (min, max) = type_range(bits);
        self.unknown((least.max(min), greatest.min(max)), modulus, remainder)
    }

    /// What a type keeps of a number, if that is linear.
    fn wrapped(&mut self, number: Linear, bits: u8, is_arithmetic: bool) -> Option<Linear> {
        if number.stride().trailing_zeros() >= bits.into() {
            return Some(wrap(number.constant, bits).into());
        }
        let (min, max) = type_range(bits);
        let (mut least, mut greatest) = self.facts.rough_range(&number);
        if least < min {
            self.charge();
            least = self.facts.least(&number);
        }
        if greatest > max {
            self.charge();
            greatest = self.facts.greatest(&number);
        }
        self.fits(
            (least, greatest),
            bits,
            is_arithmetic && is_size(&number, bits),
        )
        .then_some(number)
    }

    /// Whether a number in this range is known to fit a type, or is assumed to.
    fn fits(&mut self, (least, greatest): Range, bits: u8, is_size: bool) -> bool {
        let (min, max) = type_range(bits);
        if min <= least && greatest <= max {
            return true;
        }
        let may_be_assumed = is_size && least <= max / 2 && greatest >= min / 2;
        self.has_met_overflow |= may_be_assumed;
        may_be_assumed && self.precision.assumes_no_overflow
    }

    fn are_equal(&mut self, a: Linear, b: Linear) -> Option<bool> {
        let difference = a.minus(&b)?;
        if difference
            .constant
            .checked_rem(difference.stride())
            .is_some_and(|remainder| remainder != 0)
        {
            return Some(false);
        }
        Some(self.is_not_negative(difference)? && self.is_not_negative(difference.times(-1)?)?)
    }

    fn is_at_most_unsigned(&mut self, a: Linear, b: Linear) -> Option<bool> {
        match (self.is_not_negative(a)?, self.is_not_negative(b)?) {
            (true, false) => Some(true),
            (false, true) => Some(false),
            _ => self.is_not_negative(b.minus(&a)?),
        }
    }

    /// An unsigned division, in the case that it is the signed one.
    fn as_signed(&mut self, op: BinaryOp, bits: u8, a: Linear, divisor: i64) -> Option<Linear> {
        if !self.is_not_negative(a)? {
            return None;
        }
        self.exactly(op, bits, a, divisor.into())
    }

    /// A division by a positive number that rounds down.
    fn quotient(&mut self, a: Linear, divisor: i64) -> Option<Linear> {
        if let Some(exact) = a.floor_div(divisor) {
            return Some(exact);
        }
        Some(self.apply(Function::Quotient, [a, divisor.into()], |this| {
            let (least, greatest) = this.facts.range(&a);
            let [least, greatest] = [least, greatest].map(|end| end.div_euclid(divisor.into()));
            this.quotient_with_remainder(a, divisor, (least, greatest), 0)
        }))
    }

    /// A division by a positive number that rounds towards zero.
    fn truncated_quotient(&mut self, a: Linear, divisor: i64) -> Option<Linear> {
        let (least, greatest) = self.facts.rough_range(&a);
        let is_linear = a.stride() % divisor == 0;
        if !is_linear && least < 0 && greatest > 0 && !self.precision.is_fine {
            return Some(
                self.apply(Function::TruncatedQuotient, [a, divisor.into()], |this| {
                    let [least, greatest] = [least, greatest].map(|end| end / i128::from(divisor));
                    this.quotient_with_remainder(a, divisor, (least, greatest), 1 - divisor)
                }),
            );
        }
        let is_multiple = is_linear && a.constant % divisor == 0;
        if is_multiple || self.is_not_negative(a)? {
            self.quotient(a, divisor)
        } else {
            self.quotient(a.offset(divisor - 1)?, divisor)
        }
    }

    /// A new symbol for a quotient in some range, which leaves a remainder from `least_remainder` to below the divisor.
    fn quotient_with_remainder(
        &mut self,
        a: Linear,
        divisor: i64,
        range: Range,
        least_remainder: i64,
    ) -> Linear {
        let quotient = self.facts.add_symbol(range);
        if let Some(remainder) = a.combine(1, &quotient, -divisor) {
            self.facts
                .assume_between(remainder, Some(least_remainder), Some(divisor - 1));
        }
        quotient
    }

    fn bitwise(&mut self, op: BinaryOp, a: Linear, mask: i64) -> Option<Linear> {
        // The mask touches the bits below `span`, and a negative one also all above.
        let span = i64::try_from((mask.max(!mask) as u64 + 1).next_power_of_two()).ok()?;
        if op == BinaryOp::And && mask == span - 1 && a.stride() % span != 0 {
            let (least, greatest) = self.facts.rough_range(&a);
            if least >= 0 && greatest <= mask.into() {
                return Some(a);
            }
            return a.combine(1, &self.quotient(a, span)?, -span);
        }
        if mask < 0 || a.stride() % span != 0 {
            return None;
        }
        let constant = op.apply(64, a.constant, mask)?;
        Some(if op == BinaryOp::And {
            constant.into()
        } else {
            a.with_constant(constant)
        })
    }
}

pub(super) fn commutes(op: BinaryOp) -> bool {
    use BinaryOp::*;
    matches!(op, Add | Mul | And | Or | Xor | Equal | NotEqual)
}

/// Whether a formula overflows its type only where one of its symbols is huge. Hashes and narrow counters, which
/// are meant to wrap, are not of this kind.
fn is_size(formula: &Linear, bits: u8) -> bool {
    let small = 1u64 << (bits / 2).saturating_sub(4);
    let is_small = |term: &Term| u64::from(term.factor.unsigned_abs()) <= small;
    bits >= 32
        && formula.terms().iter().all(is_small)
        && formula.constant.unsigned_abs() < 1 << (bits - 8)
}
