//! Floating-point formats, and exact conversion between their bit patterns and `f64`.

/// A floating-point type of the builtin dialect.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum FloatKind {
    F64,
    F32,
    F16,
    BF16,
    TF32,
    F8E5M2,
    F8E4M3,
    F8E3M4,
    F8E4M3FN,
    F8E5M2FNUZ,
    F8E4M3FNUZ,
    F8E4M3B11FNUZ,
    F8E8M0FNU,
    F6E2M3FN,
    F6E3M2FN,
    F4E2M1FN,
}

/// Which bit patterns are not finite numbers.
#[derive(Clone, Copy, PartialEq)]
enum Specials {
    /// The top exponent holds the infinities and NaNs.
    Ieee,
    /// All ones is NaN, and there is no infinity.
    NanAllOnes,
    /// Negative zero is NaN, and there is no infinity.
    NanNegativeZero,
    None,
}

struct Format {
    kind: FloatKind,
    name: &'static str,
    width: u32,
    mantissa: u32,
    bias: i32,
    specials: Specials,
}

const fn format(
    kind: FloatKind,
    name: &'static str,
    width: u32,
    mantissa: u32,
    bias: i32,
    specials: Specials,
) -> Format {
    Format {
        kind,
        name,
        width,
        mantissa,
        bias,
        specials,
    }
}

/// In the order of [`FloatKind`].
static FORMATS: [Format; 16] = [
    format(FloatKind::F64, "f64", 64, 52, 1023, Specials::Ieee),
    format(FloatKind::F32, "f32", 32, 23, 127, Specials::Ieee),
    format(FloatKind::F16, "f16", 16, 10, 15, Specials::Ieee),
    format(FloatKind::BF16, "bf16", 16, 7, 127, Specials::Ieee),
    format(FloatKind::TF32, "tf32", 19, 10, 127, Specials::Ieee),
    format(FloatKind::F8E5M2, "f8E5M2", 8, 2, 15, Specials::Ieee),
    format(FloatKind::F8E4M3, "f8E4M3", 8, 3, 7, Specials::Ieee),
    format(FloatKind::F8E3M4, "f8E3M4", 8, 4, 3, Specials::Ieee),
    format(
        FloatKind::F8E4M3FN,
        "f8E4M3FN",
        8,
        3,
        7,
        Specials::NanAllOnes,
    ),
    format(
        FloatKind::F8E5M2FNUZ,
        "f8E5M2FNUZ",
        8,
        2,
        16,
        Specials::NanNegativeZero,
    ),
    format(
        FloatKind::F8E4M3FNUZ,
        "f8E4M3FNUZ",
        8,
        3,
        8,
        Specials::NanNegativeZero,
    ),
    format(
        FloatKind::F8E4M3B11FNUZ,
        "f8E4M3B11FNUZ",
        8,
        3,
        11,
        Specials::NanNegativeZero,
    ),
    format(
        FloatKind::F8E8M0FNU,
        "f8E8M0FNU",
        8,
        0,
        127,
        Specials::NanAllOnes,
    ),
    format(FloatKind::F6E2M3FN, "f6E2M3FN", 6, 3, 1, Specials::None),
    format(FloatKind::F6E3M2FN, "f6E3M2FN", 6, 2, 3, Specials::None),
    format(FloatKind::F4E2M1FN, "f4E2M1FN", 4, 1, 1, Specials::None),
];

impl FloatKind {
    fn format(self) -> &'static Format {
        &FORMATS[self as usize]
    }

    /// The kind that is written as `name`.
    pub fn from_name(name: &str) -> Option<Self> {
        FORMATS
            .iter()
            .find(|format| format.name == name)
            .map(|format| format.kind)
    }

    /// As written in IR text.
    pub fn name(self) -> &'static str {
        self.format().name
    }

    /// The number of bits.
    pub fn width(self) -> u32 {
        self.format().width
    }

    /// The number of significant bits, the implicit one included.
    pub fn precision(self) -> u32 {
        self.format().mantissa + 1
    }

    /// The number that `bits` stands for. Every format fits an `f64` exactly.
    pub fn decode(self, bits: u64) -> f64 {
        let format = self.format();
        match self {
            Self::F64 => return f64::from_bits(bits),
            Self::F8E8M0FNU if bits == 0xFF => return f64::NAN,
            Self::F8E8M0FNU => return power_of_two(bits as i32 - format.bias),
            _ => {}
        }
        let magnitude = bits & (format.sign() - 1);
        let value = if format.specials == Specials::NanNegativeZero && bits == format.sign() {
            f64::NAN
        } else if magnitude <= format.largest() {
            let exponent = (magnitude >> format.mantissa) as i32;
            let significand = magnitude & ((1 << format.mantissa) - 1)
                | u64::from(exponent > 0) << format.mantissa;
            significand as f64
                * power_of_two(exponent.max(1) - format.bias - format.mantissa as i32)
        } else if format.specials == Specials::Ieee && magnitude == format.largest() + 1 {
            f64::INFINITY
        } else {
            f64::NAN
        };
        if bits & format.sign() == 0 {
            value
        } else {
            -value
        }
    }

    /// The bits of the nearest number, ties to even.
    pub fn encode(self, value: f64) -> u64 {
        let format = self.format();
        match self {
            Self::F64 => return value.to_bits(),
            Self::F8E8M0FNU if !value.is_finite() => return 0xFF,
            Self::F8E8M0FNU => {
                return (exponent_of(value * 4.0 / 3.0) + format.bias).clamp(0, 0xFF) as u64;
            }
            _ => {}
        }
        let sign = if value.is_sign_negative() {
            format.sign()
        } else {
            0
        };
        let exponent = exponent_of(value).clamp(1 - format.bias, format.bias + 3);
        let steps = (value.abs() * power_of_two(format.mantissa as i32 - exponent))
            .round_ties_even() as u64;
        // A significand that rounds up to the next power of two carries into the exponent.
        let magnitude =
            (((exponent + format.bias - 1) as u64) << format.mantissa).saturating_add(steps);
        let is_finite = !value.is_nan() && magnitude <= format.largest();
        match format.specials {
            Specials::NanNegativeZero if !is_finite => format.sign(),
            Specials::NanNegativeZero if magnitude == 0 => 0,
            _ if is_finite => sign | magnitude,
            Specials::Ieee if value.is_nan() => {
                sign | (format.largest() + 1) | 1 << (format.mantissa - 1)
            }
            Specials::None => sign | format.largest(),
            _ => sign | (format.largest() + 1),
        }
    }
}

impl Format {
    fn sign(&self) -> u64 {
        1 << (self.width - 1)
    }

    /// The bits of the largest finite number.
    fn largest(&self) -> u64 {
        match self.specials {
            Specials::Ieee => self.sign() - (1 << self.mantissa) - 1,
            Specials::NanAllOnes => self.sign() - 2,
            Specials::NanNegativeZero | Specials::None => self.sign() - 1,
        }
    }
}

fn exponent_of(value: f64) -> i32 {
    (value.to_bits() >> 52 & 0x7FF) as i32 - 1023
}

fn power_of_two(exponent: i32) -> f64 {
    f64::from_bits(((exponent + 1023) as u64) << 52)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_number_of_every_small_format_survives_a_round_trip() {
        for kind in FORMATS
            .iter()
            .filter(|format| format.width <= 16)
            .map(|format| format.kind)
        {
            for bits in (0..1 << kind.width()).filter(|&bits| !kind.decode(bits).is_nan()) {
                assert_eq!(kind.encode(kind.decode(bits)), bits, "{kind:?}");
            }
        }
    }

    #[test]
    fn rounding_agrees_with_the_hardware() {
        for value in [
            0.1,
            -1.0 / 3.0,
            1e-40,
            1e-46,
            3.402_823_6e38,
            1e300,
            16_777_217.0,
            f64::NEG_INFINITY,
            -0.0,
        ] {
            assert_eq!(
                FloatKind::F32.encode(value),
                u64::from((value as f32).to_bits()),
                "{value}"
            );
        }
    }

    #[test]
    fn overflow_follows_the_format() {
        assert_eq!(FloatKind::F16.encode(65520.0), 0x7C00);
        assert_eq!(FloatKind::F8E4M3FN.encode(1000.0), 0x7F);
        assert_eq!(FloatKind::F8E4M3FNUZ.encode(1000.0), 0x80);
        assert_eq!(
            FloatKind::F4E2M1FN.decode(FloatKind::F4E2M1FN.encode(1000.0)),
            6.0
        );
    }
}
