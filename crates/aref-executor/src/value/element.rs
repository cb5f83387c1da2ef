//! Element types, and the conversion between their bytes in memory and their values in a tensor.

use std::sync::OnceLock;

use aref_dialects::tt::Pointer;
use aref_ir::{FloatKind, Type};
use half::slice::HalfFloatSliceExt;
use half::{bf16, f16};

use super::Data;
use crate::error::{Result, Trap};

/// How many `f16`s go through the vector unit at a time.
const BATCH: usize = 256;

/// The type of a tensor's elements. A pointer or an index is an integer of 64 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Element {
    Int(u32),
    Float(FloatKind),
}

impl Element {
    /// The elements of a tensor type, or a scalar type itself.
    pub fn of(ty: &Type) -> Result<Self> {
        let ty = ty.element();
        match (ty.float_kind(), ty.bit_width()) {
            (Some(kind), _) => Ok(Self::Float(kind)),
            (_, Some(width @ 1..=64)) => Ok(Self::Int(width)),
            _ if Pointer::of(ty).is_some() => Ok(Self::Int(64)),
            _ => Err(Trap::unsupported(format_args!("the type '{ty}'"))),
        }
    }

    pub fn width(self) -> u32 {
        match self {
            Self::Int(width) => width,
            Self::Float(kind) => kind.width(),
        }
    }

    /// The bytes that one takes in memory.
    pub fn size(self) -> usize {
        self.width().div_ceil(8).next_power_of_two() as usize
    }

    /// The values with these bit patterns. Bits beyond the width are ignored.
    pub fn values_of(self, bits: impl Iterator<Item = u64>) -> Data {
        match self {
            Self::Int(width) => Data::Int(bits.map(|bits| sign_extend(bits, width)).collect()),
            Self::Float(FloatKind::F64) => Data::F64(bits.map(f64::from_bits).collect()),
            Self::Float(kind) => Data::F32(bits.map(|bits| float_of(kind, bits)).collect()),
        }
    }

    /// The bit pattern of each value.
    pub fn bits_of(self, data: &Data) -> Vec<u64> {
        let bytes = self.encode(data);
        bytes.chunks_exact(self.size()).map(read_bits).collect()
    }

    /// The values in little-endian `bytes`.
    pub fn decode(self, bytes: &[u8]) -> Data {
        match (self, self.size()) {
            (Self::Int(1), _) => Data::Int(read(bytes, |[byte]| -i64::from(byte != 0))),
            (Self::Float(FloatKind::F32), _) => Data::F32(read(bytes, f32::from_le_bytes)),
            (Self::Float(FloatKind::F16), _) => Data::F32(widen_f16(bytes)),
            (Self::Float(FloatKind::BF16), _) => Data::F32(read(bytes, |bytes| {
                f32::from_bits(u32::from(u16::from_le_bytes(bytes)) << 16)
            })),
            (Self::Float(kind), 1) => {
                let table = byte_table(kind);
                Data::F32(read(bytes, |[byte]| table[usize::from(byte)]))
            }
            (Self::Int(32), _) => Data::Int(read(bytes, |bytes| i32::from_le_bytes(bytes).into())),
            (_, size) => self.values_of(bytes.chunks_exact(size).map(read_bits)),
        }
    }

    /// The little-endian bytes of `data`. Floats are rounded to the nearest, ties to even.
    pub fn encode(self, data: &Data) -> Vec<u8> {
        let size = self.size();
        match (self, data) {
            (Self::Float(FloatKind::F32), Data::F32(values)) => write(values, f32::to_le_bytes),
            (Self::Float(FloatKind::F16), Data::F32(values)) => narrow_to_f16(values),
            (Self::Float(FloatKind::BF16), Data::F32(values)) => {
                write(values, |value| bf16::from_f32(value).to_le_bytes())
            }
            (Self::Float(kind), Data::F32(values)) => {
                write_bits(values, size, |value| kind.encode(value.into()))
            }
            (Self::Float(kind), Data::F64(values)) => {
                write_bits(values, size, |value| kind.encode(value))
            }
            (_, Data::Int(values)) => {
                write_bits(values, size, |value| zero_extend(value, self.width()))
            }
            (Self::Int(_), _) => unreachable!("an integer tensor holds integers"),
        }
    }

    /// Brings values that were computed in a wider type into this one's range and precision.
    pub fn round(self, mut data: Data) -> Data {
        match (self, &mut data) {
            (Self::Int(64), _)
            | (Self::Float(FloatKind::F32), Data::F32(_))
            | (Self::Float(FloatKind::F64), Data::F64(_)) => data,
            (Self::Int(width), Data::Int(values)) => {
                for value in values {
                    *value = sign_extend(*value as u64, width);
                }
                data
            }
            _ => self.decode(&self.encode(&data)),
        }
    }
}

pub fn sign_extend(bits: u64, width: u32) -> i64 {
    aref_ir::scalar::wrap(bits as i64, width)
}

pub fn zero_extend(value: i64, width: u32) -> u64 {
    value as u64 & u64::MAX >> (64 - width)
}

/// The number in up to 8 little-endian bytes.
pub fn read_bits(bytes: &[u8]) -> u64 {
    bytes
        .iter()
        .rfold(0, |bits, &byte| bits << 8 | u64::from(byte))
}

fn float_of(kind: FloatKind, bits: u64) -> f32 {
    match kind {
        FloatKind::F32 => f32::from_bits(bits as u32),
        FloatKind::F16 => f16::from_bits(bits as u16).to_f32(),
        FloatKind::BF16 => f32::from_bits((bits as u32) << 16),
        _ => kind.decode(zero_extend(bits as i64, kind.width())) as f32,
    }
}

/// The value of each byte, for a format of at most 8 bits.
fn byte_table(kind: FloatKind) -> &'static [f32; 256] {
    static TABLES: [OnceLock<[f32; 256]>; 32] = [const { OnceLock::new() }; 32];
    TABLES[kind as usize].get_or_init(|| std::array::from_fn(|byte| float_of(kind, byte as u64)))
}

fn read<T, const N: usize>(bytes: &[u8], value: impl Fn([u8; N]) -> T) -> Vec<T> {
    bytes
        .as_chunks()
        .0
        .iter()
        .map(|&item| value(item))
        .collect()
}

fn write<T: Copy, const N: usize>(values: &[T], bytes: impl Fn(T) -> [u8; N]) -> Vec<u8> {
    let items: Vec<_> = values.iter().map(|&value| bytes(value)).collect();
    items.into_flattened()
}

fn write_bits<T: Copy>(values: &[T], size: usize, bits: impl Fn(T) -> u64) -> Vec<u8> {
    match size {
        1 => write(values, |value| [bits(value) as u8]),
        2 => write(values, |value| (bits(value) as u16).to_le_bytes()),
        4 => write(values, |value| (bits(value) as u32).to_le_bytes()),
        _ => write(values, |value| bits(value).to_le_bytes()),
    }
}

fn widen_f16(bytes: &[u8]) -> Vec<f32> {
    let items = bytes.as_chunks().0;
    let (mut values, mut halves) = (vec![0.0; items.len()], [f16::ZERO; BATCH]);
    for (items, values) in items.chunks(BATCH).zip(values.chunks_mut(BATCH)) {
        for (half, &item) in halves.iter_mut().zip(items) {
            *half = f16::from_le_bytes(item);
        }
        halves[..items.len()].convert_to_f32_slice(values);
    }
    values
}

fn narrow_to_f16(values: &[f32]) -> Vec<u8> {
    let mut halves = vec![f16::ZERO; values.len()];
    halves.convert_from_f32_slice(values);
    write(&halves, f16::to_le_bytes)
}
