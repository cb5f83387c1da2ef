//! Conversions between element types.

use aref_dialects::arith::{self, RoundingMode};
use aref_dialects::{tt, ttg};
use aref_ir::scalar::{Cast, FloatClass, FloatOp, ScalarOp, ScalarType};
use aref_ir::{FloatKind, Value};

use super::Interpreter;
use super::elementwise::evaluate;
use crate::error::{Result, Trap};
use crate::value::{Data, Element, Strided, Tensor, sign_extend, split_at_axis};

impl Interpreter<'_, '_> {
    pub(super) fn bitcast(&mut self, source: Value) -> Result {
        let (from, to) = (self.element(source)?, self.element(self.result())?);
        self.give(convert(Cast::Bits, &self.tensor(source)?, from, to))
    }

    /// The ops of `arith` on floats whose declarations name no scalar function.
    pub(super) fn float_conversion(&mut self, op: arith::AnyOp) -> Result {
        use arith::AnyOp::*;
        let m = self.m;
        let Element::Float(to) = self.element(self.result())? else {
            return Err(self.unsupported());
        };
        let (source, mode) = match op {
            Truncf(op) => (self.tensor(op.in_(m))?, op.roundingmode(m)),
            Convertf(op) => (self.tensor(op.in_(m))?, op.roundingmode(m)),
            ScalingExtf(op) => (self.scaled(op.in_(m), op.scale(m), FloatOp::Mul)?, None),
            ScalingTruncf(op) => (
                self.scaled(op.in_(m), op.scale(m), FloatOp::Div)?,
                op.roundingmode(m),
            ),
            FlushDenormals(op) => {
                let flush = |x: f64| {
                    if FloatClass::Normal.contains(x, to) || !x.is_finite() {
                        x
                    } else {
                        0f64.copysign(x)
                    }
                };
                (map_exactly(&self.tensor(op.operand(m))?, flush), None)
            }
            _ => {
                return Err(Trap::unsupported(format_args!(
                    "this form of '{}'",
                    m.name(self.op())
                )));
            }
        };
        self.give(round(
            &source,
            to,
            mode.unwrap_or(RoundingMode::NearestEven),
        ))
    }

    /// Only the exponent of a scale counts.
    fn scaled(&self, values: Value, scales: Value, how: FloatOp) -> Result<Tensor> {
        let powers = round(
            &map_exactly(&self.tensor(scales)?, f64::abs),
            FloatKind::F8E8M0FNU,
            RoundingMode::TowardZero,
        );
        let [values, powers] =
            [&self.tensor(values)?, &powers].map(|operand| map_exactly(operand, |x| x));
        let exact = Element::Float(FloatKind::F64);
        evaluate(
            ScalarOp::Float(how),
            &[&values, &powers],
            exact,
            exact,
            self.op(),
        )
    }

    /// A conversion to 8 bits saturates, as PTX's `cvt.satfinite` does.
    pub(super) fn fp_to_fp(&mut self, op: tt::FpToFp) -> Result {
        let m = self.m;
        let (mut source, from) = (self.tensor(op.src(m))?, self.element(op.src(m))?);
        let Element::Float(to) = self.element(self.result())? else {
            return Err(self.unsupported());
        };
        if op.rounding(m) == Some(tt::Rounding::TowardZero) {
            return self.give(round(&source, to, RoundingMode::TowardZero));
        }
        if to.width() == 8 {
            let largest = largest_finite(to);
            source = map_exactly(&source, |x| x.clamp(-largest, largest));
        }
        self.give(convert(Cast::Signed, &source, from, Element::Float(to)))
    }

    pub(super) fn fp4_to_fp(&mut self, op: ttg::Fp4ToFp) -> Result {
        let source = op.src(self.m);
        let values = unpack_fp4(
            &self.tensor(source)?,
            &self.shape(source),
            op.axis(self.m) as usize,
        );
        self.give(convert(
            Cast::Signed,
            &values,
            Element::Float(FloatKind::F4E2M1FN),
            self.element(self.result())?,
        ))
    }
}

/// Each element of `source` as one of type `to`. A float that an integer cannot hold saturates, as in PTX.
pub(super) fn convert(cast: Cast, source: &Tensor, from: Element, to: Element) -> Tensor {
    let data = match (cast, from, to) {
        (Cast::Bits, ..) if from == to => return source.clone(),
        (Cast::Bits, ..) => to.values_of(from.bits_of(source.data()).into_iter()),
        (_, Element::Float(_), Element::Float(FloatKind::F32)) if source.holds::<f32>() => {
            return source.clone();
        }
        (Cast::Signed, Element::Int(old), Element::Int(new)) if old <= new => {
            return source.clone();
        }
        (_, Element::Float(_), Element::Float(_)) => to.decode(&to.encode(source.data())),
        (_, Element::Float(_), Element::Int(width)) => Data::Int(
            source
                .data()
                .to_f64()
                .into_iter()
                .map(|x| saturate(cast, x, width))
                .collect(),
        ),
        (_, Element::Int(_), _) => {
            let values = source.values::<i64>(source.len());
            let apply = |&value: &i64| {
                cast.apply(from.into(), to.into(), value.into())
                    .unwrap_or(0) as u64
            };
            to.values_of(values.iter().map(apply))
        }
    };
    Tensor::from(data).tainted_by(&[source])
}

impl From<Element> for ScalarType {
    fn from(element: Element) -> Self {
        match element {
            Element::Int(width) => Self::Int(width),
            Element::Float(kind) => Self::Float(kind),
        }
    }
}

/// The whole part of `x`, or the nearest integer of `width` bits. NaN gives 0.
pub(super) fn saturate(cast: Cast, x: f64, width: u32) -> i64 {
    let (least, most) = match cast {
        Cast::Unsigned => (0, (1 << width) - 1),
        _ => (-1 << (width - 1), (1 << (width - 1)) - 1),
    };
    sign_extend((x as i128).clamp(least, most) as u64, width)
}

/// `function` of each element, as `f64`s.
fn map_exactly(source: &Tensor, function: impl Fn(f64) -> f64) -> Tensor {
    Tensor::from(Vec::from_iter(
        source.data().to_f64().into_iter().map(function),
    ))
    .tainted_by(&[source])
}

/// The bits of the largest finite number of a format.
fn largest_bits(kind: FloatKind) -> u64 {
    let has_sign = kind != FloatKind::F8E8M0FNU;
    let top = u64::MAX >> (64 - kind.width() + u32::from(has_sign));
    // The top exponent may be kept for infinity and NaN, or only its last number.
    let candidates = [top, top - 1, top - (1 << (kind.precision() - 1))];
    candidates
        .into_iter()
        .find(|&bits| kind.decode(bits).is_finite())
        .unwrap_or(0)
}

fn largest_finite(kind: FloatKind) -> f64 {
    kind.decode(largest_bits(kind))
}

/// The elements of `source` in the format `kind`, rounded as `mode` says.
fn round(source: &Tensor, kind: FloatKind, mode: RoundingMode) -> Tensor {
    let largest = largest_finite(kind);
    let round_one = |x: f64| {
        if !x.is_finite() || mode == RoundingMode::NearestEven {
            return x;
        }
        // The neighbours of the magnitude.
        let nearest = kind.encode(x.abs().min(largest));
        let below = nearest.saturating_sub(u64::from(kind.decode(nearest) > x.abs()));
        let low = kind.decode(below);
        let high = match low {
            _ if low == x.abs() => low,
            _ if low == largest => f64::INFINITY,
            _ => kind.decode(below + 1),
        };
        let grows = match mode {
            RoundingMode::Upward => x > 0.0,
            RoundingMode::Downward => x < 0.0,
            RoundingMode::NearestAway if low == largest => return x,
            RoundingMode::NearestAway => x.abs() - low >= high - x.abs(),
            _ => false,
        };
        if grows { high } else { low }.copysign(x)
    };
    convert(
        Cast::Signed,
        &map_exactly(source, round_one),
        Element::Float(FloatKind::F64),
        Element::Float(kind),
    )
}

/// The two `e2m1` numbers in each byte of a tile, side by side along `axis`. The low bits come first.
pub(super) fn unpack_fp4(bytes: &Tensor, shape: &[usize], axis: usize) -> Tensor {
    let [outer, length, inner] = split_at_axis(shape, axis);
    let len = outer * length * inner;
    let half = |shift: u32| {
        let nibbles: Vec<_> = bytes
            .values::<i64>(bytes.len())
            .iter()
            .map(|byte| (byte >> shift) as u8)
            .collect();
        Tensor::from(Element::Float(FloatKind::F4E2M1FN).decode(&nibbles)).tainted_by(&[bytes])
    };
    Tensor::concat(&[half(0), half(4)], len).gather(&Strided::new(
        0,
        [(outer * length, inner), (2, len), (inner, 1)],
    ))
}
