//! Integer arithmetic of up to 64 bits that wraps as `arith` does. Values are kept sign-extended, so true is -1.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum BinaryOp {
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
}

impl BinaryOp {
    /// The result, or `None` where the IR leaves it undefined.
    pub(crate) fn apply(self, bits: u8, a: i64, b: i64) -> Option<i64> {
        let unsigned = |value: i64| value as u64 & (u64::MAX >> (64 - bits));
        let shift = || (unsigned(b) < u64::from(bits)).then_some(unsigned(b));
        let exact = match self {
            Self::Add => a.wrapping_add(b),
            Self::Sub => a.wrapping_sub(b),
            Self::Mul => a.wrapping_mul(b),
            Self::Div => a.checked_div(b)?,
            Self::DivUnsigned => unsigned(a).checked_div(unsigned(b))? as i64,
            Self::CeilDiv => a.checked_div(b)? + i64::from(a % b != 0 && (a < 0) == (b < 0)),
            Self::CeilDivUnsigned => (b != 0).then(|| unsigned(a).div_ceil(unsigned(b)))? as i64,
            Self::FloorDiv => a.checked_div(b)? - i64::from(a % b != 0 && (a < 0) != (b < 0)),
            Self::Rem => a.checked_rem(b)?,
            Self::RemUnsigned => unsigned(a).checked_rem(unsigned(b))? as i64,
            Self::And => a & b,
            Self::Or => a | b,
            Self::Xor => a ^ b,
            Self::ShiftLeft => a << shift()?,
            Self::ShiftRight => a >> shift()?,
            Self::ShiftRightUnsigned => (unsigned(a) >> shift()?) as i64,
            Self::Min => a.min(b),
            Self::MinUnsigned => unsigned(a).min(unsigned(b)) as i64,
            Self::Max => a.max(b),
            Self::MaxUnsigned => unsigned(a).max(unsigned(b)) as i64,
            Self::Equal => -i64::from(a == b),
            Self::NotEqual => -i64::from(a != b),
            Self::Less => -i64::from(a < b),
            Self::LessUnsigned => -i64::from(unsigned(a) < unsigned(b)),
            Self::LessOrEqual => -i64::from(a <= b),
            Self::LessOrEqualUnsigned => -i64::from(unsigned(a) <= unsigned(b)),
        };
        Some(wrap(exact, bits))
    }

    pub(crate) fn is_comparison(self) -> bool {
        matches!(
            self,
            Self::Equal
                | Self::NotEqual
                | Self::Less
                | Self::LessUnsigned
                | Self::LessOrEqual
                | Self::LessOrEqualUnsigned
        )
    }

    /// Whether its result turns on which operand is the larger.
    pub(crate) fn orders_operands(self) -> bool {
        self.is_comparison()
            || matches!(
                self,
                Self::Min | Self::MinUnsigned | Self::Max | Self::MaxUnsigned
            )
    }

    /// What the left operand is divided by, if this is a division of some kind by the positive constant `rhs`.
    pub(crate) fn divisor(self, rhs: i64) -> Option<i64> {
        match self {
            Self::Div
            | Self::DivUnsigned
            | Self::CeilDiv
            | Self::CeilDivUnsigned
            | Self::FloorDiv => (rhs > 0).then_some(rhs),
            Self::ShiftRight | Self::ShiftRightUnsigned => (0..62).contains(&rhs).then(|| 1 << rhs),
            _ => None,
        }
    }
}

/// Keeps the low `bits` of a value and extends their sign.
pub(crate) fn wrap(value: i64, bits: u8) -> i64 {
    (value << (64 - bits)) >> (64 - bits)
}

pub(crate) fn signed_range(bits: u8) -> (i64, i64) {
    (i64::MIN >> (64 - bits), i64::MAX >> (64 - bits))
}

/// The least common multiple, or `i64::MAX` if that is too large. A number below one counts as one.
pub(crate) fn lcm(a: i64, b: i64) -> i64 {
    let (mut divisor, mut rest) = (a.max(1), b.max(1));
    while rest != 0 {
        (divisor, rest) = (rest, divisor % rest);
    }
    (a.max(1) / divisor).saturating_mul(b.max(1))
}

/// Combines two identities into a third. It is the same on every machine.
pub(crate) fn mix(a: u64, b: u64) -> u64 {
    let scramble = |x: u64| {
        let x = (x ^ (x >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let x = (x ^ (x >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        x ^ (x >> 31)
    };
    scramble(scramble(a.wrapping_add(0x9e37_79b9_7f4a_7c15)).wrapping_add(b))
}

#[cfg(test)]
mod tests {
    use super::BinaryOp::*;

    #[test]
    fn wraps_rounds_and_refuses_as_arith_does() {
        let cases = [
            (Add, 8, 127, 1, Some(-128)),
            (Mul, 32, 1 << 16, 1 << 16, Some(0)),
            (Div, 32, -7, 2, Some(-3)),
            (FloorDiv, 32, -7, 2, Some(-4)),
            (CeilDiv, 32, -7, 2, Some(-3)),
            (CeilDiv, 32, 7, 2, Some(4)),
            (DivUnsigned, 8, -2, 2, Some(127)),
            (Rem, 32, -7, 3, Some(-1)),
            (Rem, 32, 1, 0, None),
            (ShiftRightUnsigned, 8, -128, 7, Some(1)),
            (ShiftLeft, 32, 1, 32, None),
            (LessUnsigned, 32, -1, 1, Some(0)),
            (Less, 32, -1, 1, Some(-1)),
        ];
        for (op, bits, a, b, expected) in cases {
            assert_eq!(op.apply(bits, a, b), expected, "{op:?} i{bits} {a} {b}");
        }
    }
}
