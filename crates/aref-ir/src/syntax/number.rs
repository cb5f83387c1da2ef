//! How floats and `dense` constants are spelled.

use rustc_apfloat::ieee::{Double, Quad, X87DoubleExtended};
use rustc_apfloat::{Float, FloatConvert};

use super::{Item, Style, Writer, WriterExt};
use crate::{Attr, AttrKind, FloatKind, Signedness, Type, TypeKind, WideFloatKind, wide};

/// A `dense` constant with more elements than this is written as one hexadecimal string.
const MOST_DECIMAL_ELEMENTS: usize = 100;

/// Writes the first of three spellings that reads back as `bits`: six digits, all digits, or the bits themselves.
/// Returns whether it is decimal.
pub(super) fn write_float(w: &mut dyn Writer, bits: u64, kind: FloatKind) -> bool {
    let value = kind.decode(bits);
    if value.is_finite() {
        // LLVM truncates before it rounds, so Rust's own formatting would differ in the last digit.
        let exact = Double::from_bits(u128::from(value.to_bits()));
        let no_padding = 0;
        let short = format!("{exact:#no_padding$.6}");
        let all_digits = 2 + kind.precision() as usize * 59 / 196;
        let reads_back = short.parse().is_ok_and(|read| kind.encode(read) == bits);
        let text = if reads_back {
            short
        } else {
            format!("{exact:.all_digits$}")
        };
        if text.contains('.') {
            w.text(&text);
            return true;
        }
    }
    write!(w, "0x{bits:X}");
    false
}

/// The number in an [`AttrKind::WideNumber`].
pub(super) fn write_wide(w: &mut dyn Writer, bytes: &[u8], ty: &Type) {
    let bits = u128::from_le_bytes(bytes.first_chunk().copied().unwrap_or_default());
    match ty.kind() {
        TypeKind::WideFloat(WideFloatKind::F80) => write_wide_float::<X87DoubleExtended>(w, bits),
        TypeKind::WideFloat(WideFloatKind::F128) => write_wide_float::<Quad>(w, bits),
        _ => w.text(&wide::to_decimal(bytes)),
    }
}

/// Like [`write_float`]. Digits are read through an `f64`, so only what one holds is written in them.
fn write_wide_float<F: Float + FloatConvert<Double>>(w: &mut dyn Writer, bits: u128) {
    let (value, mut loses_info) = (F::from_bits(bits), false);
    _ = value.convert(&mut loses_info);
    if value.is_finite() && !loses_info && value.to_bits() == bits {
        let no_padding = 0;
        let mut text = format!("{value:#no_padding$.6}");
        if !text.parse().is_ok_and(|read| value.bitwise_eq(read)) {
            text = value.to_string();
        }
        if text.contains('.') {
            return w.text(&text);
        }
    }
    write!(w, "0x{bits:X}");
}

/// One element of a `dense` constant or of an `array<...>`.
pub(super) fn write_element(w: &mut dyn Writer, value: i64, ty: &Type) {
    match ty.kind() {
        TypeKind::Float(kind) => _ = write_float(w, value as u64, *kind),
        TypeKind::Int { width: 1, .. } => w.text(if value == 0 { "false" } else { "true" }),
        TypeKind::Int {
            signedness: Signedness::Unsigned,
            ..
        } => write!(w, "{}", value as u64),
        _ => w.int(value),
    }
}

/// What stands inside `dense<...>`.
pub(super) fn write_elements(w: &mut dyn Writer, dense: &Attr, allows_hex: bool) {
    let Some((shape, element)) = dense.ty().and_then(Type::shape_and_element) else {
        return;
    };
    let is_long = |count| allows_hex && count > MOST_DECIMAL_ELEMENTS;
    match dense.kind() {
        AttrKind::Dense { values, .. } if is_long(values.len()) => {
            write_hex(w, &packed(values, element.bit_width().unwrap_or(64)));
        }
        AttrKind::Dense { values, .. } => {
            write_nested(w, values, shape, |w, &value| {
                write_element(w, value, element)
            });
        }
        AttrKind::DenseAttrs { elements, .. }
            if is_long(elements.len()) && element.int_width() == Some(1) =>
        {
            write_hex(
                w,
                &packed(&Vec::from_iter(elements.iter().filter_map(Attr::as_int)), 1),
            );
        }
        AttrKind::DenseAttrs { elements, .. }
            if is_long(elements.len()) && is_packable(element) =>
        {
            let mut bytes = Vec::new();
            for element in elements {
                for part in element.as_array().unwrap_or(std::slice::from_ref(element)) {
                    wide::push_bytes(&mut bytes, part);
                }
            }
            write_hex(w, &bytes);
        }
        AttrKind::DenseAttrs { elements, .. } => {
            write_nested(w, elements, shape, write_attr_element)
        }
        _ => {}
    }
}

/// Whether its elements are numbers with bits in them.
fn is_packable(element: &Type) -> bool {
    match element.kind() {
        TypeKind::Complex(part) => is_packable(part),
        _ => element.bit_width().is_some_and(|width| width > 0),
    }
}

/// One element of an [`AttrKind::DenseAttrs`] or an [`AttrKind::WideArray`].
pub(super) fn write_attr_element(w: &mut dyn Writer, element: &Attr) {
    let Some([real, imaginary]) = element.as_array() else {
        return Item::Attr(element).spell(w, Style::Untyped);
    };
    w.text("(");
    write_attr_element(w, real);
    w.text(",");
    write_attr_element(w, imaginary);
    w.text(")");
}

/// The elements in little-endian bytes; bools are packed, eight to a byte.
fn packed(values: &[i64], width: u32) -> Vec<u8> {
    if width == 1 {
        let byte = |bits: &[i64]| {
            bits.iter()
                .rev()
                .fold(0, |byte, &bit| byte << 1 | bit as u8 & 1)
        };
        return values.chunks(8).map(byte).collect();
    }
    let mask = u64::MAX >> (64 - width.clamp(1, 64));
    let bytes = values
        .iter()
        .map(|&value| (value as u64 & mask).to_le_bytes());
    bytes
        .flat_map(|bytes| bytes.into_iter().take(width.div_ceil(8) as usize))
        .collect()
}

fn write_hex(w: &mut dyn Writer, bytes: &[u8]) {
    w.text("\"0x");
    bytes.iter().for_each(|byte| write!(w, "{byte:02X}"));
    w.text("\"");
}

/// `[[1, 2], [3, 4]]`, or the one element of a splat.
fn write_nested<T>(
    w: &mut dyn Writer,
    values: &[T],
    shape: &[i64],
    write: impl Fn(&mut dyn Writer, &T),
) {
    if let [splat] = values {
        return write(w, splat);
    }
    // How many lists start at the element with this index, and so end just before it.
    let boundaries = |index: usize| {
        let strides = shape.iter().rev().scan(1usize, |stride, &size| {
            *stride = stride.saturating_mul(size.max(1) as usize);
            Some(*stride)
        });
        strides
            .take_while(|stride| index.is_multiple_of(*stride))
            .count()
    };
    w.separated(values.iter().enumerate(), |w, (index, value)| {
        (0..boundaries(index)).for_each(|_| w.text("["));
        write(w, value);
        (0..boundaries(index + 1)).for_each(|_| w.text("]"));
    });
}
