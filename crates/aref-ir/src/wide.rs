//! Numbers that no machine word holds. They are read and written, and nothing computes with them.

use rustc_apfloat::ieee::{Double, Quad, X87DoubleExtended};
use rustc_apfloat::{Float, FloatConvert};

use crate::{Attr, AttrKind, Context, Signedness, Type, TypeKind};

/// A floating-point type that is wider than `f64`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum WideFloatKind {
    F80,
    F128,
}

impl WideFloatKind {
    /// The number of bits.
    pub fn width(self) -> u32 {
        match self {
            Self::F80 => 80,
            Self::F128 => 128,
        }
    }

    /// The bits of `value`, which it holds exactly.
    pub fn encode(self, value: f64) -> u128 {
        let (double, loses_info) = (Double::from_bits(value.to_bits().into()), &mut false);
        match self {
            Self::F80 => X87DoubleExtended::to_bits(double.convert(loses_info).value),
            Self::F128 => Quad::to_bits(double.convert(loses_info).value),
        }
    }
}

fn is_unsigned(ty: &Type) -> bool {
    matches!(
        ty.kind(),
        TypeKind::Int {
            signedness: Signedness::Unsigned,
            ..
        }
    )
}

impl Context {
    /// The integer or float of type `ty` that has these bits, the lowest byte first. Missing bytes are zero.
    pub fn number_from_bytes(&self, bytes: &[u8], ty: Type) -> Attr {
        let width = ty.bit_width().unwrap_or(0) as usize;
        let mut bytes = bytes.to_vec();
        // With a byte to spare, the last one is all sign.
        bytes.resize(width.div_ceil(8).max(size_of::<i128>()) + 1, 0);
        let has_top_bit = width > 0 && bytes[(width - 1) / 8] >> ((width - 1) % 8) & 1 == 1;
        let is_negative = has_top_bit && !ty.is_float() && !is_unsigned(&ty);
        let sign = if is_negative { u8::MAX } else { 0 };
        let kept = (1 << (width % 8)) - 1;
        bytes[width / 8] = bytes[width / 8] & kept | sign & !kept;
        bytes[width / 8 + 1..].fill(sign);

        let (low, high) = bytes.split_first_chunk().expect("it was made long enough");
        let value = i128::from_le_bytes(*low);
        let fits = (value < 0) == is_negative && high.iter().all(|&byte| byte == sign);
        self.attr(match ty.kind() {
            TypeKind::Float(_) => AttrKind::Float {
                bits: value as u64,
                ty,
            },
            TypeKind::Int { .. } | TypeKind::Index if fits => AttrKind::Int { value, ty },
            _ => AttrKind::WideNumber {
                bytes: bytes.into(),
                ty,
            },
        })
    }
}

/// Appends the bits of an integer or a float in whole bytes, the lowest first.
pub(crate) fn push_bytes(out: &mut Vec<u8>, number: &Attr) {
    let width = number.ty().and_then(Type::bit_width).unwrap_or(0) as usize;
    let end = out.len() + width.div_ceil(8);
    let mut sign = 0;
    match number.kind() {
        AttrKind::Int { value, .. } => {
            out.extend(value.to_le_bytes());
            sign = (value >> 127) as u8;
        }
        AttrKind::Float { bits, .. } => out.extend(bits.to_le_bytes()),
        AttrKind::WideNumber { bytes, .. } => out.extend_from_slice(bytes),
        _ => {}
    }
    out.resize(end, sign);
    if !width.is_multiple_of(8) {
        out[end - 1] &= (1 << (width % 8)) - 1;
    }
}

/// The digits of the integer in an [`AttrKind::WideNumber`].
pub(crate) fn to_decimal(bytes: &[u8]) -> String {
    const DIGITS_AT_ONCE: usize = 16;
    const BASE: u64 = 10u64.pow(DIGITS_AT_ONCE as u32);
    let is_negative = bytes.last() == Some(&u8::MAX);
    let mut magnitude = bytes.to_vec();
    if is_negative {
        let mut carry = true;
        for byte in &mut magnitude {
            (*byte, carry) = (!*byte).overflowing_add(carry.into());
        }
    }
    let mut groups = Vec::new();
    while let Some(last) = magnitude.iter().rposition(|&byte| byte != 0) {
        let mut remainder = 0;
        for byte in magnitude[..=last].iter_mut().rev() {
            let dividend = remainder << 8 | u64::from(*byte);
            (*byte, remainder) = ((dividend / BASE) as u8, dividend % BASE);
        }
        groups.push(format!("{remainder:0DIGITS_AT_ONCE$}"));
    }
    let digits: String = groups.into_iter().rev().collect();
    let sign = if is_negative { "-" } else { "" };
    format!("{sign}{:0>1}", digits.trim_start_matches('0'))
}
