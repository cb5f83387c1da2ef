//! Floats of any builtin format, down to the payloads of their NaNs.

use aref_ir::{FloatKind, Type};
use rustc_apfloat::Round;

use super::Element;

/// A floating-point constant. Every format fits an `f64`, so arithmetic is done there and rounded back.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Float {
    bits: u64,
    pub(crate) kind: FloatKind,
}

impl Float {
    /// The nearest to `value`, ties to even.
    pub(crate) fn nearest(value: f64, kind: FloatKind) -> Self {
        Self {
            bits: kind.encode(value),
            kind,
        }
    }

    /// `value` rounded to `kind` in the direction `round`.
    pub(crate) fn rounded(value: f64, kind: FloatKind, round: Round) -> Self {
        let nearest = Self::nearest(value, kind);
        if !value.is_finite() || nearest.value() == value {
            return nearest;
        }
        // The magnitudes on either side of `value` differ by one in their bits.
        let close = Self::nearest(value.abs(), kind);
        let below = close
            .bits
            .saturating_sub(u64::from(close.is_nan() || close.value() > value.abs()));
        let [smaller, larger] =
            [below, below + 1].map(|bits| Self { bits, kind }.with_sign(value < 0.0));
        match round {
            Round::TowardPositive if value > 0.0 => larger,
            Round::TowardNegative if value < 0.0 => larger,
            Round::TowardPositive | Round::TowardNegative | Round::TowardZero => smaller,
            Round::NearestTiesToAway if smaller.value() + larger.value() == 2.0 * value => larger,
            Round::NearestTiesToAway | Round::NearestTiesToEven => nearest,
        }
    }

    /// As attributes hold it.
    pub(crate) fn raw(self) -> i128 {
        i128::from(self.bits)
    }

    pub(crate) fn value(self) -> f64 {
        self.kind.decode(self.bits)
    }

    /// Whether it is `value`, and of the same sign if that is zero.
    pub(crate) fn equals(self, value: f64) -> bool {
        self.value().to_bits() == value.to_bits()
    }

    pub(crate) fn is_nan(self) -> bool {
        self.value().is_nan()
    }

    pub(crate) fn is_negative(self) -> bool {
        self.value().is_sign_negative()
    }

    pub(crate) fn is_subnormal(self) -> bool {
        let exponent = self.with_sign(false).bits >> self.fraction_width();
        exponent == 0 && self.value() != 0.0 && self.fraction_width() > 0
    }

    pub(crate) fn with_sign(self, is_negative: bool) -> Self {
        let changed = Self {
            bits: self.bits ^ 1 << (self.kind.width() - 1),
            ..self
        };
        // Some formats have no sign, or spend negative zero on their NaN.
        let is_negation = changed.is_nan() && self.is_nan() || changed.value() == -self.value();
        if is_negation && self.is_negative() != is_negative {
            changed
        } else {
            self
        }
    }

    /// Whether it is a signalling NaN.
    pub(crate) fn is_signalling(self) -> bool {
        self.is_nan() && self.quieted().bits != self.bits
    }

    /// A NaN with the same payload that does not signal; any other number as it is.
    pub(crate) fn quieted(self) -> Self {
        let has_payload = self.is_nan() && has_payloads(self.kind);
        Self {
            bits: self.bits | u64::from(has_payload) << self.fraction_width().saturating_sub(1),
            ..self
        }
    }

    /// The same number in another format, if nothing is lost.
    pub(crate) fn exactly_as(self, kind: FloatKind) -> Option<Self> {
        let converted = Self::nearest(self.value(), kind);
        if !self.is_nan() {
            return converted.equals(self.value()).then_some(converted);
        }
        if !has_payloads(self.kind) || !has_payloads(kind) {
            return None;
        }
        let payload = self.bits << (64 - self.fraction_width());
        let is_kept = payload << converted.fraction_width() == 0 && !self.is_signalling();
        is_kept.then(|| Self {
            bits: converted.bits | payload >> (64 - converted.fraction_width()),
            kind,
        })
    }

    fn fraction_width(self) -> u32 {
        self.kind.precision() - 1
    }
}

/// Whether the format has many NaNs, as those do that have infinities.
fn has_payloads(kind: FloatKind) -> bool {
    Float::nearest(f64::INFINITY, kind).value().is_infinite()
}

impl Element for Float {
    fn from_raw(raw: i128, ty: &Type) -> Option<Self> {
        ty.float_kind().map(|kind| Self {
            bits: raw as u64,
            kind,
        })
    }
}
