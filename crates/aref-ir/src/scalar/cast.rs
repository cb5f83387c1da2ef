//! Conversions between integers and floats.

use super::int::wrap_wide;
use crate::{FloatKind, Type};

/// How a number gets another type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Cast {
    /// It keeps its value, with integers read as signed. A wider integer is cut, a float is rounded to nearest, and a
    /// float that becomes an integer is rounded toward zero, and must fit.
    Signed,
    /// The same, with integers read as unsigned.
    Unsigned,
    /// It keeps its bits.
    Bits,
}

/// The type of a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ScalarType {
    /// An integer of 1 to 128 bits. `index` has 64.
    Int(u32),
    /// A float.
    Float(FloatKind),
}

impl ScalarType {
    /// That of `ty`, or of its elements.
    pub fn of(ty: &Type) -> Option<Self> {
        let element = ty.element();
        match (element.float_kind(), element.bit_width()?) {
            (Some(kind), ..=64) => Some(Self::Float(kind)),
            (None, width @ 1..=128) => Some(Self::Int(width)),
            _ => None,
        }
    }
}

impl Cast {
    /// `value` in the type `to`, or `None` where that is undefined. A float is given and returned as its bits.
    #[inline]
    pub fn apply(self, from: ScalarType, to: ScalarType, value: i128) -> Option<i128> {
        use ScalarType::{Float, Int};

        let zero_extended = |width: u32| value as u128 & u128::MAX >> (128 - width);
        let exact = match (self, from, to) {
            (Self::Bits, Int(width), _) | (Self::Unsigned, Int(width), Int(_)) => {
                zero_extended(width) as i128
            }
            (Self::Bits, Float(_), _) | (Self::Signed, Int(_), Int(_)) => value,
            (Self::Signed, Int(_), Float(kind)) => nearest(value < 0, value.unsigned_abs(), kind),
            (Self::Unsigned, Int(width), Float(kind)) => nearest(false, zero_extended(width), kind),
            (_, Float(from), Float(to)) => to.encode(from.decode(value as u64)).into(),
            (_, Float(kind), Int(width)) => self.truncated(kind.decode(value as u64), width)?,
        };
        Some(match to {
            Int(width) => wrap_wide(exact, width),
            Float(_) => exact,
        })
    }

    /// The whole part of `value`, if an integer of `width` bits holds it.
    #[inline]
    pub fn truncated(self, value: f64, width: u32) -> Option<i128> {
        let (whole, end) = (value.trunc(), 2f64.powi(width as i32));
        match self {
            Self::Signed if (-end / 2.0..end / 2.0).contains(&whole) => Some(whole as i128),
            Self::Unsigned if (0.0..end).contains(&whole) => Some(whole as u128 as i128),
            _ => None,
        }
    }
}

/// The bits of the float that is nearest to an integer.
fn nearest(is_negative: bool, magnitude: u128, kind: FloatKind) -> i128 {
    // On the way to a narrower format, bits that `f64` cannot hold must still break a tie.
    let excess = match kind {
        FloatKind::F64 => 0,
        _ => (u128::BITS - magnitude.leading_zeros()).saturating_sub(f64::MANTISSA_DIGITS),
    };
    let is_inexact = magnitude.trailing_zeros() < excess;
    let size = ((magnitude >> excess | u128::from(is_inexact)) << excess) as f64;
    kind.encode(if is_negative { -size } else { size }).into()
}
