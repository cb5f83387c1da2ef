//! Integers and floats.

use aref_ir::{AttrKind, FloatKind, Result, Signedness, Type, TypeKind};

use super::Parser;
use crate::limits;

const OUT_OF_RANGE: &str = "integer constant out of range for its type";

/// A number as written, before its type is known.
#[derive(Clone, Copy)]
pub(super) struct Literal {
    start: usize,
    is_negative: bool,
    magnitude: Magnitude,
}

#[derive(Clone, Copy)]
enum Magnitude {
    Decimal(u128),
    Hexadecimal(u128),
    /// An integer beyond 128 bits, as the place of its digits.
    Long {
        from: usize,
        to: usize,
        radix: u32,
    },
    Float(f64),
    Bool(bool),
}

impl Parser<'_> {
    pub(super) fn peek_number(&self) -> bool {
        self.byte().is_ascii_digit() || self.peek("-")
    }

    pub(super) fn integer(&mut self) -> Result<i64> {
        let literal = self.literal()?;
        let value = self.int_value(literal, 64, Signedness::Signed)?;
        Ok(value as i64)
    }

    pub(super) fn number(&mut self, ty: Option<&Type>) -> Result<AttrKind> {
        let literal = self.literal()?;
        let ty = self
            .optional_type_suffix(ty)?
            .unwrap_or_else(|| match literal.magnitude {
                Magnitude::Float(_) => self.context().float_type(FloatKind::F64),
                _ => self.context().i64(),
            });
        self.number_of(literal, ty)
    }

    pub(super) fn number_of(&self, literal: Literal, ty: Type) -> Result<AttrKind> {
        let is_huge = match literal.magnitude {
            Magnitude::Decimal(value) | Magnitude::Hexadecimal(value) => value > i128::MAX as u128,
            Magnitude::Long { .. } => true,
            Magnitude::Float(_) | Magnitude::Bool(_) => false,
        };
        let bytes = match *ty.kind() {
            TypeKind::WideFloat(kind) => self
                .float_bits(literal, kind.width(), |value| kind.encode(value))?
                .to_le_bytes()
                .to_vec(),
            TypeKind::Int {
                width: 128..,
                signedness,
            } if is_huge => {
                let width = self.check_number_width(literal.start, &ty)?;
                let bytes = self.wide_int_bytes(literal, width as usize, signedness);
                bytes.ok_or_else(|| self.error_at(literal.start, OUT_OF_RANGE))?
            }
            TypeKind::Float(_) => {
                return Ok(AttrKind::Float {
                    bits: self.value_of(literal, &ty)? as u64,
                    ty,
                });
            }
            _ => {
                return Ok(AttrKind::Int {
                    value: self.value_of(literal, &ty)?,
                    ty,
                });
            }
        };
        Ok(self.context().number_from_bytes(&bytes, ty).kind().clone())
    }

    fn literal(&mut self) -> Result<Literal> {
        let (start, is_negative) = (self.offset, self.eat("-"));
        let integer = |from, to, radix, short: fn(u128) -> Magnitude| {
            u128::from_str_radix(&self.text[from..to], radix)
                .map_or(Magnitude::Long { from, to, radix }, short)
        };
        let digits = |from| self.end_of_run(from, |byte| byte.is_ascii_digit());
        let (magnitude, end) = match *self.rest_bytes() {
            [b'0', b'x', digit, ..] if digit.is_ascii_hexdigit() => {
                let end = self.end_of_run(self.offset + 2, |byte| byte.is_ascii_hexdigit());
                (
                    integer(self.offset + 2, end, 16, Magnitude::Hexadecimal),
                    end,
                )
            }
            [b'0'..=b'9', ..] => match digits(self.offset) {
                point if self.byte_at(point) == b'.' => {
                    let fraction = digits(point + 1);
                    let exponent = fraction
                        + 1
                        + usize::from(matches!(self.byte_at(fraction + 1), b'+' | b'-'));
                    let has_exponent = matches!(self.byte_at(fraction), b'e' | b'E')
                        && digits(exponent) > exponent;
                    let end = if has_exponent {
                        digits(exponent)
                    } else {
                        fraction
                    };
                    (
                        Magnitude::Float(self.text[self.offset..end].parse().unwrap_or(f64::NAN)),
                        end,
                    )
                }
                end => (integer(self.offset, end, 10, Magnitude::Decimal), end),
            },
            _ => return Err(self.expected("a number")),
        };
        self.advance_to(end);
        Ok(Literal {
            start,
            is_negative,
            magnitude,
        })
    }

    pub(super) fn element_literal(&mut self) -> Result<Literal> {
        let start = self.offset;
        match ["false", "true"].iter().position(|word| self.eat(word)) {
            Some(value) => Ok(Literal {
                start,
                is_negative: false,
                magnitude: Magnitude::Bool(value == 1),
            }),
            None => self.literal(),
        }
    }

    /// The integer that `literal` is in `ty`, or the bits of the float.
    pub(super) fn value_of(&self, literal: Literal, ty: &Type) -> Result<i128> {
        match *ty.kind() {
            TypeKind::Int { width, signedness } => self.int_value(literal, width, signedness),
            TypeKind::Index => self.int_value(literal, 64, Signedness::Signed),
            TypeKind::Float(kind) => Ok(self
                .float_bits(literal, kind.width(), |value| kind.encode(value).into())?
                as i128),
            _ => Err(self.error_at(
                literal.start,
                format_args!("a number cannot have the type '{ty}'"),
            )),
        }
    }

    fn int_value(&self, literal: Literal, width: u32, signedness: Signedness) -> Result<i128> {
        let fail = |message| Err(self.error_at(literal.start, message));
        let magnitude = match literal.magnitude {
            Magnitude::Decimal(magnitude) | Magnitude::Hexadecimal(magnitude) => magnitude,
            Magnitude::Long { .. } => return fail(OUT_OF_RANGE),
            Magnitude::Bool(value) if width == 1 => return Ok(i128::from(value)),
            Magnitude::Bool(_) => return fail("expected i1 type for 'true' or 'false' values"),
            Magnitude::Float(_) => {
                return fail("expected an integer, found a floating point value");
            }
        };
        // Attributes hold 128 bits with a sign, so wider types have that range.
        let unsigned_most = u128::MAX.checked_shr(128 - width.min(128)).unwrap_or(0);
        let is_signed = signedness == Signedness::Signed
            || width > 128
            || (width == 128 && signedness == Signedness::Unsigned);
        let most = match (literal.is_negative, signedness) {
            (true, Signedness::Unsigned) => {
                return fail("negative integer literal not valid for unsigned integer type");
            }
            (true, _) => unsigned_most.div_ceil(2),
            (false, _) if is_signed => unsigned_most / 2,
            (false, _) => unsigned_most,
        };
        if magnitude > most {
            return fail(OUT_OF_RANGE);
        }
        Ok(if literal.is_negative {
            (magnitude as i128).wrapping_neg()
        } else {
            magnitude as i128
        })
    }

    /// The two's complement of `literal` in `width` bits, the lowest byte first, if it is in range.
    fn wide_int_bytes(
        &self,
        literal: Literal,
        width: usize,
        signedness: Signedness,
    ) -> Option<Vec<u8>> {
        let mut bytes = match literal.magnitude {
            Magnitude::Decimal(value) | Magnitude::Hexadecimal(value) => {
                value.to_le_bytes().to_vec()
            }
            Magnitude::Long { from, to, radix } => digits_to_bytes(&self.text[from..to], radix)?,
            Magnitude::Float(_) | Magnitude::Bool(_) => return None,
        };
        let bits = 8 * bytes.len() - bytes.last()?.leading_zeros() as usize;
        bytes.resize(width.div_ceil(8), 0);
        if literal.is_negative {
            let mut carry = true;
            for byte in &mut bytes {
                (*byte, carry) = (!*byte).overflowing_add(carry.into());
            }
        }
        let has_top_bit = bytes[(width - 1) / 8] >> ((width - 1) % 8) & 1 == 1;
        let has_right_sign = match signedness {
            Signedness::Unsigned => !literal.is_negative,
            Signedness::Signed => has_top_bit == literal.is_negative,
            Signedness::Signless => has_top_bit || !literal.is_negative,
        };
        (bits <= width && has_right_sign).then_some(bytes)
    }

    fn float_bits(
        &self,
        literal: Literal,
        width: u32,
        encode: impl Fn(f64) -> u128,
    ) -> Result<u128> {
        let message = match literal.magnitude {
            Magnitude::Float(value) => {
                return Ok(encode(if literal.is_negative { -value } else { value }));
            }
            Magnitude::Hexadecimal(_) if literal.is_negative => {
                "hexadecimal float literal should not have a leading minus"
            }
            Magnitude::Hexadecimal(bits) if bits.unbounded_shr(width) == 0 => return Ok(bits),
            Magnitude::Hexadecimal(_) | Magnitude::Long { radix: 16, .. } => {
                "hexadecimal float constant out of range for type"
            }
            Magnitude::Decimal(_) | Magnitude::Long { .. } => {
                "unexpected decimal integer literal for a floating point value; add a trailing dot"
            }
            Magnitude::Bool(_) => "expected a floating point value",
        };
        Err(self.error_at(literal.start, message))
    }

    /// The width of `ty`, which must be that of a number and within the limit.
    pub(super) fn check_number_width(&self, start: usize, ty: &Type) -> Result<u32> {
        let most = limits::NUMBER_BITS;
        match ty.bit_width() {
            Some(width) if width <= most => Ok(width),
            Some(_) => Err(self.error_at(
                start,
                format_args!("'{ty}' is wider than the limit of {most} bits for such a constant"),
            )),
            None => Err(self.error_at(start, format_args!("elements must be numbers, not '{ty}'"))),
        }
    }
}

/// The lowest byte first, and none to spare. `None` if it is beyond the limit.
fn digits_to_bytes(digits: &str, radix: u32) -> Option<Vec<u8>> {
    let mut bytes: Vec<u8> = Vec::new();
    for digit in digits.chars() {
        let mut carry = digit.to_digit(radix)?;
        for byte in &mut bytes {
            carry += u32::from(*byte) * radix;
            *byte = carry as u8;
            carry >>= 8;
        }
        if carry > 0 {
            bytes.push(carry as u8);
        }
        if 8 * bytes.len() > limits::NUMBER_BITS as usize {
            return None;
        }
    }
    Some(bytes)
}
