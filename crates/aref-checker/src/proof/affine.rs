//! Integers as linear formulas, so that one execution stands for a whole family of runs.
//!
//! An operation gives a formula only if it is exact for every run of the family, with no wrapping. Otherwise the
//! result is unknown, and the proof fails if it is ever needed.

use crate::program::{BinaryOp, Datum, Domain, InputId, signed_range, wrap};

/// `base + per_lap * laps + per_index * index + per_slack * slack`, for the variables of [`Family`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Affine {
    pub base: i64,
    pub per_lap: i64,
    pub per_index: i64,
    pub per_slack: i64,
}

impl Affine {
    fn coefficients(self) -> [i64; 3] {
        [self.per_lap, self.per_index, self.per_slack]
    }

    fn zip(self, other: Self, combine: impl Fn(i64, i64) -> Option<i64>) -> Option<Self> {
        Some(Self {
            base: combine(self.base, other.base)?,
            per_lap: combine(self.per_lap, other.per_lap)?,
            per_index: combine(self.per_index, other.per_index)?,
            per_slack: combine(self.per_slack, other.per_slack)?,
        })
    }

    pub(super) fn plus(self, other: Self) -> Option<Self> {
        self.zip(other, i64::checked_add)
    }

    pub(super) fn minus(self, other: Self) -> Option<Self> {
        self.zip(other, i64::checked_sub)
    }

    fn times(self, factor: i64) -> Option<Self> {
        self.zip(self, |a, _| a.checked_mul(factor))
    }
}

/// The runs that an execution stands for: `0 <= laps <= most_laps` and `0 <= slack <= most_slack`.
#[derive(Clone, Debug)]
pub(super) struct Family<'a> {
    pub most_laps: i64,
    pub most_slack: i64,
    /// Set while one lap stands for all of them: then also `0 <= index < laps`.
    pub is_in_lap: bool,
    pub given: Option<(crate::program::Reg, Affine)>,
    /// The value of each input that is pinned.
    pub pinned: &'a [Option<i64>],
}

impl Family<'_> {
    /// The least and greatest value. A linear formula takes them at corners of the family.
    fn range(&self, x: Affine) -> (i128, i128) {
        let most = i128::from(self.most_laps);
        let corners = if self.is_in_lap {
            [(1, 0), (most, 0), (most, most - 1)]
        } else {
            [(0, 0), (most, 0), (0, 0)]
        };
        let values = corners.map(|(laps, index)| {
            i128::from(x.base) + i128::from(x.per_lap) * laps + i128::from(x.per_index) * index
        });
        let slack = i128::from(x.per_slack) * i128::from(self.most_slack);
        let (least, greatest) = values
            .iter()
            .fold((i128::MAX, i128::MIN), |(a, b), &v| (a.min(v), b.max(v)));
        (least + slack.min(0), greatest + slack.max(0))
    }

    fn natural(&self, x: Affine) -> Option<Affine> {
        (self.range(x).0 >= 0).then_some(x)
    }

    fn floor_div(&self, x: Affine, divisor: i64) -> Option<Affine> {
        if x.coefficients()
            .iter()
            .all(|coefficient| coefficient % divisor == 0)
        {
            return x.zip(x, |a, _| Some(a.div_euclid(divisor)));
        }
        let far_end = x
            .base
            .checked_add(x.per_slack.checked_mul(self.most_slack)?)?;
        let slack_vanishes =
            x.per_slack != 0 && far_end.div_euclid(divisor) == x.base.div_euclid(divisor);
        if slack_vanishes && x.per_lap % divisor == 0 && x.per_index % divisor == 0 {
            return self.floor_div(Affine { per_slack: 0, ..x }, divisor);
        }
        let (least, greatest) = self.range(x);
        let quotient = least.div_euclid(divisor.into());
        (quotient == greatest.div_euclid(divisor.into())).then(|| Self::constant(quotient as i64))
    }

    fn modulo(&self, x: Affine, divisor: i64) -> Option<Affine> {
        x.minus(self.floor_div(x, divisor)?.times(divisor)?)
    }

    /// Applies a bitwise op with a constant whose set bits all lie where `x` does not vary.
    fn bitwise(&self, op: BinaryOp, x: Affine, constant: i64) -> Option<Affine> {
        if constant == -1 && op == BinaryOp::Xor {
            return Self::constant(-1).minus(x);
        }
        let modulus = i64::try_from(
            u64::try_from(constant)
                .ok()?
                .checked_add(1)?
                .next_power_of_two(),
        )
        .ok()?;
        let low = self.modulo(x, modulus)?;
        if op == BinaryOp::And && constant == modulus - 1 {
            return Some(low);
        }
        let changed = Self::constant(op.apply(64, Self::known(low)?, constant)?);
        if op == BinaryOp::And {
            Some(changed)
        } else {
            x.minus(low)?.plus(changed)
        }
    }

    /// Whether `a <= b - margin` in all runs or in none.
    fn is_below(&self, a: Affine, b: Affine, margin: i128) -> Option<bool> {
        let (least, greatest) = self.range(b.minus(a)?);
        ((least >= margin) == (greatest >= margin)).then_some(least >= margin)
    }

    fn equals(&self, a: Affine, b: Affine) -> Option<bool> {
        let (least, greatest) = self.range(b.minus(a)?);
        if least > 0 || greatest < 0 {
            Some(false)
        } else {
            (least == greatest).then_some(true)
        }
    }

    fn exact(&self, op: BinaryOp, bits: u8, a: Affine, b: Affine) -> Option<Affine> {
        use BinaryOp::*;
        let truth = |holds: bool| Self::constant(-i64::from(holds));
        let positive = || Self::known(b).filter(|&divisor| divisor > 0);
        let shift = || {
            Self::known(b)
                .filter(|&shift| (0..i64::from(bits.min(62))).contains(&shift))
                .map(|s| 1 << s)
        };
        if matches!(
            op,
            DivUnsigned | CeilDivUnsigned | RemUnsigned | ShiftRightUnsigned
        ) || matches!(
            op,
            MinUnsigned | MaxUnsigned | LessUnsigned | LessOrEqualUnsigned
        ) {
            self.natural(a).and(self.natural(b))?;
        }
        match op {
            Add => a.plus(b),
            Sub => a.minus(b),
            Mul => Self::known(b)
                .and_then(|b| a.times(b))
                .or_else(|| b.times(Self::known(a)?)),
            ShiftLeft => a.times(shift()?),
            Div | DivUnsigned => self.floor_div(self.natural(a)?, positive()?),
            FloorDiv => self.floor_div(a, positive()?),
            CeilDiv | CeilDivUnsigned => {
                self.floor_div(a.plus(Self::constant(positive()? - 1))?, positive()?)
            }
            ShiftRight | ShiftRightUnsigned => self.floor_div(a, shift()?),
            Rem | RemUnsigned => self.modulo(self.natural(a)?, positive()?),
            And | Or | Xor => match Self::known(b) {
                Some(constant) => self.bitwise(op, a, constant),
                None => self.bitwise(op, b, Self::known(a)?),
            },
            Min | MinUnsigned | Max | MaxUnsigned => {
                let a_is_less = self.is_below(a, b, 0).or_else(|| self.is_below(a, b, 1))?;
                Some(if a_is_less == matches!(op, Min | MinUnsigned) {
                    a
                } else {
                    b
                })
            }
            Equal => self.equals(a, b).map(truth),
            NotEqual => self.equals(a, b).map(|equal| truth(!equal)),
            Less | LessUnsigned => self.is_below(a, b, 1).map(truth),
            LessOrEqual | LessOrEqualUnsigned => self.is_below(a, b, 0).map(truth),
        }
    }

    fn wrapped(&self, x: Affine, bits: u8) -> Option<Affine> {
        let ((least, greatest), (min, max)) = (self.range(x), signed_range(bits));
        if least >= min.into() && greatest <= max.into() {
            return Some(x);
        }
        x.coefficients()
            .iter()
            .all(|&coefficient| wrap(coefficient, bits) == 0)
            .then(|| Self::constant(wrap(x.base, bits)))
    }
}

impl Domain for Family<'_> {
    type Int = Affine;

    fn constant(value: i64) -> Affine {
        Affine {
            base: value,
            ..Affine::default()
        }
    }

    fn known(int: Affine) -> Option<i64> {
        (int.coefficients() == [0; 3]).then_some(int.base)
    }

    fn binary(&mut self, op: BinaryOp, bits: u8, lhs: Affine, rhs: Affine) -> Datum<Affine> {
        if let (Some(a), Some(b)) = (Self::known(lhs), Self::known(rhs)) {
            return op
                .apply(bits, a, b)
                .map_or(Datum::Undefined, |value| Datum::Int(Self::constant(value)));
        }
        self.exact(op, bits, lhs, rhs)
            .and_then(|x| self.wrapped(x, bits))
            .map_or(Datum::Unknown, Datum::Int)
    }

    // No identity matters here, since `choose` ignores them.
    fn mix(&mut self, a: Affine, _: Affine) -> Affine {
        a
    }

    fn fresh(&mut self) -> Affine {
        Affine::default()
    }

    fn defined(&mut self, reg: crate::program::Reg, value: Datum<Affine>) -> Datum<Affine> {
        match self.given {
            Some((given, size)) if given == reg => Datum::Int(size),
            _ => value,
        }
    }

    fn choose(&mut self, input: InputId, _identity: Affine) -> Datum<Affine> {
        self.pinned[input.index()].map_or(Datum::Unknown, |value| Datum::Int(Self::constant(value)))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

    use super::BinaryOp::*;
    use super::*;

    #[test]
    fn a_formula_is_right_for_every_run_of_its_family() {
        let ops = vec![
            Add,
            Sub,
            Mul,
            Div,
            DivUnsigned,
            CeilDiv,
            CeilDivUnsigned,
            FloorDiv,
            Rem,
            RemUnsigned,
            And,
            Or,
            Xor,
            ShiftLeft,
            ShiftRight,
            ShiftRightUnsigned,
            Min,
            MinUnsigned,
            Max,
            MaxUnsigned,
            Equal,
            NotEqual,
            Less,
            LessUnsigned,
            LessOrEqual,
            LessOrEqualUnsigned,
        ];
        let step = || prop::sample::select(vec![0, 0, 0, 1, -1, 2, 4, 6, -6, 12]);
        let formula = move || {
            let varying = (-20..30i64, step(), step(), -1..2i64).prop_map(
                |(base, per_lap, per_index, per_slack)| Affine {
                    base,
                    per_lap,
                    per_index,
                    per_slack,
                },
            );
            prop_oneof![varying, (-2..9i64).prop_map(Family::constant)]
        };
        let config = Config {
            cases: Config::default().cases.max(20_000),
            failure_persistence: None,
            ..Config::default()
        };
        let mut runner =
            TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
        let outcome = runner.run(
            &(prop::sample::select(ops), formula(), formula()),
            |(op, a, b)| {
                let mut family = Family {
                    given: None,
                    most_laps: 4,
                    most_slack: 2,
                    is_in_lap: true,
                    pinned: &[],
                };
                let Datum::Int(result) = family.binary(op, 8, a, b) else {
                    return Ok(());
                };
                for (laps, index, slack) in
                    (1..=4).flat_map(|l| (0..l).flat_map(move |i| (0..=2).map(move |s| (l, i, s))))
                {
                    let at = |x: Affine| {
                        x.base + x.per_lap * laps + x.per_index * index + x.per_slack * slack
                    };
                    prop_assert_eq!(op.apply(8, at(a), at(b)), Some(at(result)));
                }
                Ok(())
            },
        );
        outcome.unwrap();
    }
}
