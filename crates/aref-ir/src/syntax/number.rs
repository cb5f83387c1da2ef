//! How floats and `dense` constants are spelled.

use rustc_apfloat::Float;
use rustc_apfloat::ieee::Double;

use super::{Writer, WriterExt};
use crate::{FloatKind, Signedness, Type, TypeKind};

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

/// `dense<...>`, without its type.
pub(super) fn write_dense(w: &mut dyn Writer, ty: &Type, values: &[i64]) {
    w.text("dense<");
    match values {
        [] => {}
        [splat] => write_element(w, *splat, ty.element()),
        _ if values.len() > MOST_DECIMAL_ELEMENTS => {
            write_hex(w, values, ty.element().bit_width().unwrap_or(64))
        }
        _ => write_nested(w, values, ty.shape().unwrap_or(&[]), ty.element()),
    }
    w.text(">");
}

/// The elements in little-endian bytes; bools are packed, eight to a byte.
fn write_hex(w: &mut dyn Writer, values: &[i64], width: u32) {
    w.text("\"0x");
    if width == 1 {
        for chunk in values.chunks(8) {
            write!(
                w,
                "{:02X}",
                chunk
                    .iter()
                    .rev()
                    .fold(0, |byte, &value| byte << 1 | value & 1)
            );
        }
    } else {
        let mask = u64::MAX >> (64 - width.clamp(1, 64));
        let bytes = values
            .iter()
            .map(|&value| (value as u64 & mask).to_le_bytes());
        for byte in bytes.flat_map(|bytes| bytes.into_iter().take(width.div_ceil(8) as usize)) {
            write!(w, "{byte:02X}");
        }
    }
    w.text("\"");
}

/// `[[1, 2], [3, 4]]`
fn write_nested(w: &mut dyn Writer, values: &[i64], shape: &[i64], element: &Type) {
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
    w.separated(values.iter().enumerate(), |w, (index, &value)| {
        (0..boundaries(index)).for_each(|_| w.text("["));
        write_element(w, value, element);
        (0..boundaries(index + 1)).for_each(|_| w.text("]"));
    });
}
