//! Constants with elements: `array<...>`, `dense<...>`, `sparse<...>` and `dense_resource<...>`.
//!
//! The type of a constant follows its elements, so they are first read as they are written.

use aref_ir::syntax::ReaderExt;
use aref_ir::{Attr, AttrKind, Result, Type, TypeKind};

use super::Parser;
use super::cursor::hex_byte;
use super::numbers::Literal;

/// The elements of a constant, as they are written.
#[derive(Default)]
struct Written {
    start: usize,
    /// Outermost first. Empty for a splat, for a string of hexadecimal digits, and for nothing at all.
    shape: Vec<i64>,
    /// Two for each complex number.
    numbers: Vec<Literal>,
    pairs: usize,
    strings: Vec<Box<[u8]>>,
}

impl Written {
    fn len(&self) -> usize {
        self.numbers.len() - self.pairs + self.strings.len()
    }

    fn hex_digits(&self) -> Option<&[u8]> {
        match (&self.shape[..], &self.strings[..]) {
            ([], [digits]) => Some(digits),
            _ => None,
        }
    }
}

/// Whether a number of this type fits the `i64` of an [`AttrKind::Dense`] or an [`AttrKind::DenseArray`].
fn is_narrow(ty: &Type) -> bool {
    ty.bit_width()
        .is_some_and(|width| (1..=64).contains(&width))
}

impl Parser<'_> {
    /// What follows `array`.
    pub(super) fn dense_array(&mut self) -> Result<AttrKind> {
        self.expect("<")?;
        let (start, element) = (self.offset, self.ty()?);
        self.check_number_width(start, &element)?;
        let literals = if self.eat(":") {
            self.separated(Self::element_literal)?
        } else {
            Vec::new()
        };
        self.expect(">")?;
        Ok(if is_narrow(&element) {
            AttrKind::DenseArray {
                values: self.narrow_values(&literals, &element)?,
                element,
            }
        } else {
            AttrKind::WideArray {
                values: self.number_attrs(&literals, &element)?.into(),
                element,
            }
        })
    }

    /// `[1, 2]`, as an `array<...>` of `element`.
    pub(super) fn stripped_dense_array(&mut self, element: Type) -> Result<AttrKind> {
        let literals = self.delimited("[", "]", Self::element_literal)?;
        Ok(AttrKind::DenseArray {
            values: self.narrow_values(&literals, &element)?,
            element,
        })
    }

    /// What follows `dense`.
    pub(super) fn dense(&mut self, ty: Option<&Type>) -> Result<AttrKind> {
        self.expect("<")?;
        let written = self.written_elements()?;
        self.expect(">")?;
        let ty = self.type_of_elements(ty)?;
        self.dense_of(&written, ty)
    }

    /// What follows `sparse`.
    pub(super) fn sparse(&mut self, ty: Option<&Type>) -> Result<AttrKind> {
        self.expect("<")?;
        let indices = self.written_elements()?;
        if !self.peek(">") {
            self.expect(",")?;
        }
        let values = self.written_elements()?;
        self.expect(">")?;
        let ty = self.type_of_elements(ty)?;
        let (shape, element) = ty.shape_and_element().expect("the type was checked");

        let (start, rank) = (indices.start, shape.len() as i64);
        let index_shape = match indices.shape[..] {
            [] => vec![indices.len() as i64, rank],
            [count, length] if length == rank => vec![count, rank],
            [count] if rank == 1 || count == 0 => vec![count],
            _ => {
                return Err(self.error_at(
                    start,
                    format_args!("each index must have {rank} coordinates"),
                ));
            }
        };
        let context = self.context();
        let indices = self.dense_of(
            &indices,
            context.tensor_type(&index_shape, context.i64(), None),
        )?;
        let values = self.dense_of(
            &values,
            context.tensor_type(&index_shape[..1], element.clone(), None),
        )?;
        if let AttrKind::Dense {
            values: coordinates,
            ..
        } = &indices
        {
            // A splat stands for every coordinate.
            let pairs = coordinates.iter().cycle().zip(shape.iter().cycle());
            let mut pairs = pairs.take(coordinates.len().max(shape.len()));
            if pairs.any(|(coordinate, &size)| !(0..size).contains(coordinate)) {
                return Err(self.error_at(
                    start,
                    format_args!("a sparse index is not contained within the shape of '{ty}'"),
                ));
            }
        }
        Ok(AttrKind::Sparse {
            indices: context.attr(indices),
            values: context.attr(values),
            ty,
        })
    }

    /// What follows `dense_resource`.
    pub(super) fn dense_resource(&mut self, ty: Option<&Type>) -> Result<AttrKind> {
        self.expect("<")?;
        let key = self.name("the key of a resource")?.into();
        self.expect(">")?;
        let ty = self
            .optional_type_suffix(ty)?
            .ok_or_else(|| self.expected("':'"))?;
        Ok(AttrKind::DenseResource { key, ty })
    }

    fn type_of_elements(&mut self, known: Option<&Type>) -> Result<Type> {
        let start = self.offset;
        let ty = self
            .optional_type_suffix(known)?
            .ok_or_else(|| self.expected("':'"))?;
        match ty.shape_and_element() {
            Some((shape, _)) if shape.iter().all(|&size| size >= 0) => Ok(ty),
            _ => Err(self.error_at(start, "a dense constant needs a type with a static shape")),
        }
    }

    fn written_elements(&mut self) -> Result<Written> {
        let mut written = Written {
            start: self.offset,
            ..Written::default()
        };
        if !self.peek(">") {
            written.shape = self.element_or_list(&mut written)?;
            written.shape.reverse();
        }
        Ok(written)
    }

    /// One element or a nested list of them. Returns its shape, innermost first.
    fn element_or_list(&mut self, written: &mut Written) -> Result<Vec<i64>> {
        match self.byte() {
            b'[' => return self.element_list(written),
            b'"' => written.strings.push(self.bytes()?.into()),
            b'(' => {
                for before in ["(", ","] {
                    self.expect(before)?;
                    written.numbers.push(self.element_literal()?);
                }
                self.expect(")")?;
                written.pairs += 1;
            }
            _ => written.numbers.push(self.element_literal()?),
        }
        Ok(Vec::new())
    }

    fn element_list(&mut self, written: &mut Written) -> Result<Vec<i64>> {
        let (mut common, mut count) = (None, 0);
        self.each_delimited("[", "]", |parser| {
            let start = parser.offset;
            let shape = parser.nested(|parser| parser.element_or_list(written))?;
            count += 1;
            if *common.get_or_insert_with(|| shape.clone()) != shape {
                return Err(parser.error_at(
                    start,
                    "this element's shape differs from that of the one before",
                ));
            }
            Ok(())
        })?;
        let mut shape = common.unwrap_or_default();
        shape.push(count);
        Ok(shape)
    }

    fn dense_of(&self, written: &Written, ty: Type) -> Result<AttrKind> {
        let (shape, element) = ty.shape_and_element().expect("the type was checked");
        let fail = |message: &str| {
            Err(self.error_at(
                written.start,
                format_args!("these elements {message} '{ty}'"),
            ))
        };
        let count = shape
            .iter()
            .fold(1usize, |count, &size| count.saturating_mul(size as usize));
        let is_splat = written.shape.is_empty() && written.len() == 1;
        if !(is_splat || written.len() == count && (written.shape == shape || count == 0)) {
            return fail("do not have the shape of");
        }
        let (number, parts) = match element.kind() {
            TypeKind::Complex(part) => (part, 2),
            _ => (element, 1),
        };
        if number.bit_width().is_none() {
            if !written.numbers.is_empty() {
                return fail("must be strings to have the type");
            }
            let strings = written.strings.iter().cloned().map(AttrKind::String);
            let elements = strings.map(|string| self.context().attr(string)).collect();
            return Ok(AttrKind::DenseAttrs { ty, elements });
        }
        let width = self.check_number_width(written.start, number)?;

        let is_plain = parts == 1 && is_narrow(number) && ty.shape().is_some();
        let mut numbers = if let Some(digits) = written.hex_digits() {
            let Some(bytes) = decode_hex(digits, width, parts, count) else {
                return Err(self.error_at(written.start, "this string is not the elements in hex"));
            };
            let each = bytes.chunks(width.div_ceil(8).max(1) as usize);
            if is_plain {
                let value = |bytes: &[u8]| {
                    bytes
                        .iter()
                        .rev()
                        .fold(0, |value, &byte| value << 8 | i64::from(byte))
                };
                return Ok(AttrKind::Dense {
                    values: each.map(value).collect(),
                    ty,
                });
            }
            each.map(|bytes| self.context().number_from_bytes(bytes, number.clone()))
                .collect()
        } else if !written.strings.is_empty() || written.pairs != (parts - 1) * written.len() {
            return fail("are not numbers of the kind in");
        } else if is_plain {
            return Ok(AttrKind::Dense {
                values: self.narrow_values(&written.numbers, number)?,
                ty,
            });
        } else {
            self.number_attrs(&written.numbers, number)?
        };
        if parts == 2 {
            numbers = numbers
                .chunks(2)
                .map(|pair| self.context().array_attr(pair.to_vec()))
                .collect();
        }
        Ok(AttrKind::DenseAttrs {
            ty,
            elements: numbers.into(),
        })
    }

    fn narrow_values(&self, literals: &[Literal], ty: &Type) -> Result<Box<[i64]>> {
        literals
            .iter()
            .map(|&literal| Ok(self.value_of(literal, ty)? as i64))
            .collect()
    }

    fn number_attrs(&self, literals: &[Literal], ty: &Type) -> Result<Vec<Attr>> {
        let attr =
            |&literal: &Literal| Ok(self.context().attr(self.number_of(literal, ty.clone())?));
        literals.iter().map(attr).collect()
    }
}

/// The bytes that `0x` and pairs of digits stand for.
pub(super) fn hex_bytes(text: &[u8]) -> Option<Vec<u8>> {
    let pairs = text.strip_prefix(b"0x")?.chunks(2);
    pairs.map(|pair| hex_byte(pair[0], *pair.get(1)?)).collect()
}

/// The bytes of `count` elements of this many parts, or of one for all. Bools come eight to a byte, and get one each.
fn decode_hex(text: &[u8], width: u32, parts: usize, count: usize) -> Option<Vec<u8>> {
    let bytes = hex_bytes(text)?;
    if (width, parts) == (1, 1) {
        let bit = |index: usize| bytes[index / 8] >> (index % 8) & 1;
        return match bytes[..] {
            [0 | 0xFF] => Some(vec![bit(0)]),
            _ if bytes.len() == count.div_ceil(8) => Some((0..count).map(bit).collect()),
            _ => None,
        };
    }
    let size = parts * width.div_ceil(8).max(1) as usize;
    (bytes.len() == size || bytes.len() == count.saturating_mul(size)).then_some(bytes)
}
