//! Numbers, and the `array<...>` and `dense<...>` constants made of them.

use aref_ir::{AttrKind, FloatKind, Result, Signedness, Type, TypeKind};

use super::Parser;
use super::cursor::hex_byte;

/// A number as written, before its type is known.
#[derive(Clone, Copy)]
struct Literal {
    start: usize,
    is_negative: bool,
    magnitude: Magnitude,
}

#[derive(Clone, Copy)]
enum Magnitude {
    Decimal(u128),
    Hexadecimal(u128),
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
        let value = self.value_of(literal, &ty)?;
        Ok(match ty.float_kind() {
            Some(_) => AttrKind::Float {
                bits: value as u64,
                ty,
            },
            None => AttrKind::Int { value, ty },
        })
    }

    fn literal(&mut self) -> Result<Literal> {
        let (start, is_negative) = (self.offset, self.eat("-"));
        let too_large = |_| self.error_at(start, "this integer does not fit 128 bits");
        let digits = |from| self.end_of_run(from, |byte| byte.is_ascii_digit());
        let (magnitude, end) = match *self.rest_bytes() {
            [b'0', b'x', digit, ..] if digit.is_ascii_hexdigit() => {
                let end = self.end_of_run(self.offset + 2, |byte| byte.is_ascii_hexdigit());
                let value = u128::from_str_radix(&self.text[self.offset + 2..end], 16)
                    .map_err(too_large)?;
                (Magnitude::Hexadecimal(value), end)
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
                end => (
                    Magnitude::Decimal(self.text[self.offset..end].parse().map_err(too_large)?),
                    end,
                ),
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

    fn element_literal(&mut self) -> Result<Literal> {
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
    fn value_of(&self, literal: Literal, ty: &Type) -> Result<i128> {
        match *ty.kind() {
            TypeKind::Int { width, signedness } => self.int_value(literal, width, signedness),
            TypeKind::Index => self.int_value(literal, 64, Signedness::Signed),
            TypeKind::Float(kind) => self.float_bits(literal, kind).map(i128::from),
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
            return fail("integer constant out of range for its type");
        }
        Ok(if literal.is_negative {
            (magnitude as i128).wrapping_neg()
        } else {
            magnitude as i128
        })
    }

    fn float_bits(&self, literal: Literal, kind: FloatKind) -> Result<u64> {
        let message = match literal.magnitude {
            Magnitude::Float(value) => {
                return Ok(kind.encode(if literal.is_negative { -value } else { value }));
            }
            Magnitude::Hexadecimal(_) if literal.is_negative => {
                "hexadecimal float literal should not have a leading minus"
            }
            Magnitude::Hexadecimal(bits) if bits >> kind.width() == 0 => return Ok(bits as u64),
            Magnitude::Hexadecimal(_) => "hexadecimal float constant out of range for type",
            Magnitude::Decimal(_) => {
                "unexpected decimal integer literal for a floating point value; add a trailing dot"
            }
            Magnitude::Bool(_) => "expected a floating point value",
        };
        Err(self.error_at(literal.start, message))
    }

    fn check_element_type(&self, start: usize, element: &Type) -> Result<u32> {
        let width = element.bit_width().filter(|width| (1..=64).contains(width));
        width.ok_or_else(|| {
            self.error_at(
                start,
                format_args!("elements must be numbers of up to 64 bits, not '{element}'"),
            )
        })
    }

    /// What follows `array`.
    pub(super) fn dense_array(&mut self) -> Result<AttrKind> {
        self.expect("<")?;
        let (start, element) = (self.offset, self.ty()?);
        self.check_element_type(start, &element)?;
        let mut values = Vec::new();
        if self.eat(":") {
            self.each_separated(|parser| parser.element(&element).map(|value| values.push(value)))?;
        }
        self.expect(">").map(|()| AttrKind::DenseArray {
            element,
            values: values.into(),
        })
    }

    /// `[1, 2]`, as an `array<...>` of `element`.
    pub(super) fn stripped_dense_array(&mut self, element: Type) -> Result<AttrKind> {
        let mut values = Vec::new();
        self.each_delimited("[", "]", |parser| {
            parser.element(&element).map(|value| values.push(value))
        })?;
        Ok(AttrKind::DenseArray {
            element,
            values: values.into(),
        })
    }

    fn element(&mut self, ty: &Type) -> Result<i64> {
        let literal = self.element_literal()?;
        self.value_of(literal, ty).map(|value| value as i64)
    }

    /// What follows `dense`.
    pub(super) fn dense(&mut self, ty: Option<&Type>) -> Result<AttrKind> {
        self.expect("<")?;
        let start = self.offset;
        let mut literals = Vec::new();
        let (hex, written_shape) = match self.byte() {
            b'"' => (Some(self.bytes()?), Vec::new()),
            b'>' => (None, Vec::new()),
            _ => (None, self.dense_elements(&mut literals)?),
        };
        self.expect(">")?;
        let ty = self
            .optional_type_suffix(ty)?
            .ok_or_else(|| self.expected("':'"))?;
        let shape = ty
            .shape()
            .filter(|shape| shape.iter().all(|&size| size >= 0));
        let shape = shape.ok_or_else(|| {
            self.error_at(start, "a dense constant needs a type with a static shape")
        })?;
        let width = self.check_element_type(start, ty.element())?;
        let count = shape
            .iter()
            .fold(1usize, |count, &size| count.saturating_mul(size as usize));

        let values = if let Some(hex) = hex {
            decode_hex(&hex, width, count)
                .ok_or_else(|| self.error_at(start, "this string is not the elements in hex"))?
        } else if written_shape.iter().rev().eq(shape) && literals.len() == count
            || written_shape.is_empty() && (literals.len() == 1 || count == 0)
        {
            literals
                .iter()
                .map(|&literal| Ok(self.value_of(literal, ty.element())? as i64))
                .collect::<Result<_>>()?
        } else {
            return Err(self.error_at(
                start,
                format_args!("these elements do not have the shape of '{ty}'"),
            ));
        };
        Ok(AttrKind::Dense { ty, values })
    }

    /// One element or a nested list of them. Returns its shape, innermost first.
    fn dense_elements(&mut self, literals: &mut Vec<Literal>) -> Result<Vec<i64>> {
        if self.byte() != b'[' {
            literals.push(self.element_literal()?);
            return Ok(Vec::new());
        }
        let (mut common, mut count) = (None, 0);
        self.each_delimited("[", "]", |parser| {
            let start = parser.offset;
            let shape = parser.nested(|parser| parser.dense_elements(literals))?;
            count += 1;
            if *common.get_or_insert_with(|| shape.clone()) == shape {
                Ok(())
            } else {
                Err(parser.error_at(
                    start,
                    "this element's shape differs from that of the one before",
                ))
            }
        })?;
        let mut shape = common.unwrap_or_default();
        shape.push(count);
        Ok(shape)
    }
}

/// `count` elements, or one for all, from `0x` and little-endian bytes. Bools are packed, eight to a byte.
fn decode_hex(text: &[u8], width: u32, count: usize) -> Option<Box<[i64]>> {
    let pairs = text.strip_prefix(b"0x")?.chunks(2);
    let bytes: Vec<u8> = pairs
        .map(|pair| hex_byte(pair[0], *pair.get(1)?))
        .collect::<Option<_>>()?;
    if width == 1 {
        let bit = |index: usize| i64::from(bytes[index / 8] >> (index % 8) & 1);
        let is_splat = matches!(bytes[..], [0 | 0xFF]);
        return (is_splat || bytes.len() == count.div_ceil(8))
            .then(|| (0..if is_splat { 1 } else { count }).map(bit).collect());
    }
    let size = width.div_ceil(8) as usize;
    let element = |bytes: &[u8]| {
        bytes
            .iter()
            .rev()
            .fold(0, |value, &byte| value << 8 | i64::from(byte))
    };
    (bytes.len() == size || bytes.len() == count.saturating_mul(size))
        .then(|| bytes.chunks(size).map(element).collect())
}
