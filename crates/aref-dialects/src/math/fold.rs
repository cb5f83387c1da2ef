//! How the ops of `math` fold: only where all operands are constants.
//!
//! Like MLIR, we take the elementary functions from the host, for `f32` and `f64` only. Their last bit can differ
//! between C libraries.

use aref_ir::FloatKind;
use aref_ir::decl::Fold;
use aref_ir::scalar::{FloatFunction, ScalarOp};

use crate::folding::{Float, Int, Site, both, element};
use crate::release::V3_9;

/// The constants that a function is evaluated for.
#[derive(Clone, Copy)]
pub(super) enum Domain {
    All,
    /// Not even negative zero.
    NonNegative,
    FromMinusOne,
}

impl Domain {
    fn contains(self, x: Float) -> bool {
        match self {
            Self::All => true,
            Self::NonNegative => !x.is_negative(),
            Self::FromMinusOne => (1.0 + x.value()).is_sign_positive(),
        }
    }
}

/// Computes with the host's own type for the operands' format.
fn on_host<const N: usize>(
    operands: [Float; N],
    single: impl Fn([f32; N]) -> f32,
    double: impl Fn([f64; N]) -> f64,
) -> Option<i128> {
    match operands[0].kind {
        FloatKind::F32 => Some(
            single(operands.map(|x| f32::from_bits(x.raw() as u32)))
                .to_bits()
                .into(),
        ),
        FloatKind::F64 => Some(double(operands.map(Float::value)).to_bits().into()),
        _ => None,
    }
}

/// Folds to the declared function of one float.
pub(super) fn function(site: &Site, domain: Domain) -> Option<Fold> {
    let Some(ScalarOp::FloatFunction(function)) = site.module.scalar_op(site.op, 0) else {
        return None;
    };
    site.evaluate(|[x]| applied(function, Float::quieted(x)).filter(|_| domain.contains(x)))
}

fn applied(function: FloatFunction, x: Float) -> Option<i128> {
    on_host(
        [x],
        |[x]| function.apply_f32(x),
        |[x]| function.apply_f64(x),
    )
}

pub(super) fn sincos(site: &mut Site) -> Option<Fold> {
    let cosine = site.evaluate_for(1, |[x]| applied(FloatFunction::Cos, x));
    both(function(site, Domain::All), cosine)
}

pub(super) fn atan2(site: &mut Site) -> Option<Fold> {
    site.evaluate(|[y, x]: [Float; 2]| {
        if y.value() == 0.0 && x.value() == 0.0 {
            return Some(Float::nearest(f64::NAN, y.kind).raw());
        }
        on_host([y, x], |[y, x]| y.atan2(x), |[y, x]| y.atan2(x))
    })
}

pub(super) fn powf(site: &mut Site) -> Option<Fold> {
    site.evaluate(|operands| on_host(operands, |[x, y]| x.powf(y), |[x, y]| x.powf(y)))
}

pub(super) fn fpowi(site: &mut Site) -> Option<Fold> {
    if site.is_poison(0) || site.is_poison(1) {
        return powf(site);
    }
    let [Some(bases), Some(exponents)] = site.constants else {
        return None;
    };
    let power = |at| {
        let (base, exponent) = (
            element::<Float>(bases, at)?,
            element::<Int>(exponents, at)?.signed,
        );
        if site.since(V3_9) {
            return matches!(base.kind, FloatKind::F32 | FloatKind::F64)
                .then(|| repeated_product(base, exponent).raw());
        }
        let as_float = Some(Float::nearest(exponent as f64, base.kind))
            .filter(|x| x.value() as i128 == exponent)?;
        on_host([base, as_float], |[x, y]| x.powf(y), |[x, y]| x.powf(y))
    };
    site.evaluate_elements(0, &power).map(Fold::from)
}

/// A power by squaring, rounded at each step.
fn repeated_product(base: Float, exponent: i128) -> Float {
    let round = |value| Float::nearest(value, base.kind).value();
    let (mut power, mut square, mut bits) = (1.0, base.value(), exponent.unsigned_abs());
    while bits > 0 {
        if bits & 1 == 1 {
            power = round(power * square);
        }
        (square, bits) = (round(square * square), bits >> 1);
    }
    Float::nearest(if exponent < 0 { 1.0 / power } else { power }, base.kind)
}

/// Rounds to a whole number, in any format.
pub(super) fn integral(site: &mut Site) -> Option<Fold> {
    let Some(ScalarOp::FloatFunction(round)) = site.module.scalar_op(site.op, 0) else {
        return None;
    };
    site.evaluate(|[x]: [Float; 1]| {
        Some(
            if x.is_nan() {
                x.quieted()
            } else {
                Float::nearest(round.apply_f64(x.value()), x.kind)
            }
            .raw(),
        )
    })
}

pub(super) fn absf(site: &mut Site) -> Option<Fold> {
    site.evaluate(|[x]: [Float; 1]| Some(x.with_sign(false).raw()))
}

pub(super) fn copysign(site: &mut Site) -> Option<Fold> {
    site.evaluate(|[x, sign]: [Float; 2]| Some(x.with_sign(sign.is_negative()).raw()))
}

/// Only a scalar or a splat folds, and poison does not.
pub(super) fn classify(site: &mut Site) -> Option<Fold> {
    let Some(ScalarOp::Classify(class)) = site.module.scalar_op(site.op, 0) else {
        return None;
    };
    let x: Float = crate::folding::uniform(site.constants[0].as_ref()?)?;
    site.splat(class.contains(x.value(), x.kind).into())
}

pub(super) fn ipowi(site: &mut Site) -> Option<Fold> {
    let is_bool = site.ty().element().is_int(1);
    if is_bool && !site.is_poison(0) && !site.is_poison(1) {
        return None;
    }
    site.evaluate_declared()
}
