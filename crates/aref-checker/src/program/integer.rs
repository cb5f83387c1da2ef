//! What the checker needs of integers beyond [`aref_ir::scalar`]. Values are kept sign-extended, so true is -1.

pub(crate) use aref_ir::scalar::IntOp as BinaryOp;

/// What proofs and searches ask of an operation, to guess where its behaviour changes.
pub(crate) trait Landmarks {
    /// Whether its result turns on which operand is the larger.
    fn orders_operands(self) -> bool;
    /// What the left operand is divided by, if this is a division of some kind by the positive constant `rhs`.
    fn divisor(self, rhs: i64) -> Option<i64>;
}

impl Landmarks for BinaryOp {
    fn orders_operands(self) -> bool {
        self.is_comparison()
            || matches!(
                self,
                Self::Min | Self::MinUnsigned | Self::Max | Self::MaxUnsigned
            )
    }

    fn divisor(self, rhs: i64) -> Option<i64> {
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
    aref_ir::scalar::wrap(value, bits.into())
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
