//! Integer arithmetic that wraps to a width.

/// A function of two integers. Unless it says otherwise it reads them as signed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum IntOp {
    Add,
    Sub,
    Mul,
    /// The upper half of the product.
    MulHigh,
    MulHighUnsigned,
    /// Rounds toward zero.
    Div,
    DivUnsigned,
    CeilDiv,
    CeilDivUnsigned,
    FloorDiv,
    /// Has the sign of the dividend.
    Rem,
    RemUnsigned,
    Pow,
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
    /// Whether the unsigned sum wraps.
    Carry,
    Equal,
    NotEqual,
    Less,
    LessUnsigned,
    LessOrEqual,
    LessOrEqualUnsigned,
    Greater,
    GreaterUnsigned,
    GreaterOrEqual,
    GreaterOrEqualUnsigned,
}

/// A function of one integer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum IntFunction {
    Abs,
    LeadingZeros,
    TrailingZeros,
    CountOnes,
}

/// Defines the evaluation on one host type. 64 bits are fast, and constants may have 128.
macro_rules! evaluation {
    ($apply:ident, $wrap:ident, $signed:ty, $unsigned:ty) => {
        /// Keeps the low `bits` of `value`, at least one, and extends their sign.
        #[inline]
        pub fn $wrap(value: $signed, bits: u32) -> $signed {
            value << (<$signed>::BITS - bits) >> (<$signed>::BITS - bits)
        }

        impl IntOp {
            /// The result for operands of `bits` bits, at least one, or `None` where it is undefined.
            #[inline(always)]
            pub fn $apply(self, bits: u32, a: $signed, b: $signed) -> Option<$signed> {
                let mask = <$unsigned>::MAX >> (<$signed>::BITS - bits);
                let (ua, ub) = (a as $unsigned & mask, b as $unsigned & mask);
                let truth = |holds: bool| -<$signed>::from(holds);
                // The least number has no negation, so it cannot be divided by -1.
                let quotient = || a.checked_div(b).filter(|&it| $wrap(it, bits) == it);
                let shift = || u32::try_from(ub).ok().filter(|&amount| amount < bits);
                let exact = match self {
                    Self::Add => a.wrapping_add(b),
                    Self::Sub => a.wrapping_sub(b),
                    Self::Mul => a.wrapping_mul(b),
                    Self::MulHigh => {
                        (i128::from(a).checked_mul(b.into())? >> bits.min(127)) as $signed
                    }
                    Self::MulHighUnsigned => {
                        u128::from(ua).checked_mul(ub.into())?.unbounded_shr(bits) as $signed
                    }
                    Self::Div => quotient()?,
                    Self::DivUnsigned => ua.checked_div(ub)? as $signed,
                    Self::CeilDiv => quotient()? - truth(a % b != 0 && (a < 0) == (b < 0)),
                    Self::FloorDiv => quotient()? + truth(a % b != 0 && (a < 0) != (b < 0)),
                    Self::CeilDivUnsigned | Self::Rem if b == 0 => return None,
                    Self::CeilDivUnsigned => ua.div_ceil(ub) as $signed,
                    Self::Rem => a.wrapping_rem(b),
                    Self::RemUnsigned => ua.checked_rem(ub)? as $signed,
                    Self::Pow => power(a.into(), b.into())? as $signed,
                    Self::And => a & b,
                    Self::Or => a | b,
                    Self::Xor => a ^ b,
                    Self::ShiftLeft => a << shift()?,
                    Self::ShiftRight => a >> shift()?,
                    Self::ShiftRightUnsigned => (ua >> shift()?) as $signed,
                    Self::Min => a.min(b),
                    Self::MinUnsigned => ua.min(ub) as $signed,
                    Self::Max => a.max(b),
                    Self::MaxUnsigned => ua.max(ub) as $signed,
                    Self::Carry => truth(ua.wrapping_add(ub) & mask < ua),
                    Self::Equal => truth(a == b),
                    Self::NotEqual => truth(a != b),
                    Self::Less => truth(a < b),
                    Self::LessUnsigned => truth(ua < ub),
                    Self::LessOrEqual => truth(a <= b),
                    Self::LessOrEqualUnsigned => truth(ua <= ub),
                    Self::Greater => truth(a > b),
                    Self::GreaterUnsigned => truth(ua > ub),
                    Self::GreaterOrEqual => truth(a >= b),
                    Self::GreaterOrEqualUnsigned => truth(ua >= ub),
                };
                Some($wrap(exact, bits))
            }
        }

        impl IntFunction {
            /// The result for an operand of `bits` bits, at least one.
            #[inline(always)]
            pub fn $apply(self, bits: u32, a: $signed) -> $signed {
                let unused = <$signed>::BITS - bits;
                let exact = match self {
                    Self::Abs => a.wrapping_abs(),
                    Self::LeadingZeros => (a << unused).leading_zeros().min(bits).into(),
                    Self::TrailingZeros => a.trailing_zeros().min(bits).into(),
                    Self::CountOnes => (a << unused).count_ones().into(),
                };
                $wrap(exact, bits)
            }
        }
    };
}

evaluation!(apply, wrap, i64, u64);
evaluation!(apply_wide, wrap_wide, i128, u128);

impl IntOp {
    /// Whether it compares its operands, and so gives an `i1`.
    pub fn is_comparison(self) -> bool {
        self.mirrored().is_some()
    }

    /// The comparison that gives the same answer with the operands exchanged.
    pub fn mirrored(self) -> Option<Self> {
        Some(match self {
            Self::Equal | Self::NotEqual => self,
            Self::Less => Self::Greater,
            Self::LessUnsigned => Self::GreaterUnsigned,
            Self::LessOrEqual => Self::GreaterOrEqual,
            Self::LessOrEqualUnsigned => Self::GreaterOrEqualUnsigned,
            Self::Greater => Self::Less,
            Self::GreaterUnsigned => Self::LessUnsigned,
            Self::GreaterOrEqual => Self::LessOrEqual,
            Self::GreaterOrEqualUnsigned => Self::LessOrEqualUnsigned,
            _ => return None,
        })
    }
}

/// A negative exponent divides, rounding toward zero.
fn power(base: i128, exponent: i128) -> Option<i128> {
    let mut remaining = match base {
        _ if exponent >= 0 => exponent,
        0 => return None,
        1 | -1 => exponent & 1,
        _ => return Some(0),
    };
    let (mut product, mut square) = (1i128, base);
    while remaining > 0 {
        if remaining & 1 == 1 {
            product = product.wrapping_mul(square);
        }
        (square, remaining) = (square.wrapping_mul(square), remaining >> 1);
    }
    Some(product)
}

#[cfg(test)]
mod tests {
    use super::IntFunction::*;
    use super::IntOp::*;

    #[test]
    fn wraps_rounds_and_refuses_as_arith_does() {
        let cases = [
            (Add, 8, 127, 1, Some(-128)),
            (Mul, 32, 1 << 16, 1 << 16, Some(0)),
            (MulHigh, 64, i64::MIN, 2, Some(-1)),
            (MulHighUnsigned, 64, -1, -1, Some(-2)),
            (Div, 32, -7, 2, Some(-3)),
            (Div, 8, -128, -1, None),
            (FloorDiv, 32, -7, 2, Some(-4)),
            (CeilDiv, 32, -7, 2, Some(-3)),
            (CeilDiv, 32, 7, 2, Some(4)),
            (DivUnsigned, 8, -2, 2, Some(127)),
            (Rem, 32, -7, 3, Some(-1)),
            (Rem, 32, 1, 0, None),
            (Pow, 8, 3, 5, Some(-13)),
            (Pow, 32, 0, -1, None),
            (ShiftRightUnsigned, 8, -128, 7, Some(1)),
            (ShiftLeft, 32, 1, 32, None),
            (Carry, 8, -1, 1, Some(-1)),
            (LessUnsigned, 32, -1, 1, Some(0)),
            (Less, 32, -1, 1, Some(-1)),
        ];
        for (op, bits, a, b, expected) in cases {
            assert_eq!(op.apply(bits, a, b), expected, "{op:?} i{bits} {a} {b}");
            let wide = op.apply_wide(bits, a.into(), b.into());
            assert_eq!(wide, expected.map(i128::from), "{op:?} i{bits} {a} {b}");
        }
    }

    #[test]
    fn counts_only_the_bits_of_the_width() {
        assert_eq!(LeadingZeros.apply(8, 0), 8);
        assert_eq!(LeadingZeros.apply(8, 3), 6);
        assert_eq!(TrailingZeros.apply(8, 0), 8);
        assert_eq!(CountOnes.apply(8, -1), 8);
        assert_eq!(Abs.apply(8, -128), -128);
    }
}
