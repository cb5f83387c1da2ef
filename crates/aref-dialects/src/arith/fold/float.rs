//! Folding of floating-point arithmetic, bit for bit as IEEE 754 has it.

use aref_ir::decl::Fold;
use rustc_apfloat::ieee::Double;
use rustc_apfloat::{Float as _, Round, StatusAnd};

use crate::arith::flags::{FASTMATH, NO_NANS, NO_SIGNED_ZEROS, ROUNDING};
use crate::folding::{Float, Site};
use crate::release::V3_7;

/// The left operand, if the right one is `identity`.
fn unchanged_by(site: &Site, identity: f64) -> Option<Fold> {
    let [lhs] = site.operands();
    site.is(1, |rhs: Float| rhs.equals(identity))
        .then(|| lhs.into())
}

/// Rounding twice is safe here: an `f64` has more than twice the digits of any narrower format.
fn arithmetic(
    site: &Site,
    compute: fn(Double, Double, Round) -> StatusAnd<Double>,
) -> Option<Fold> {
    let round = match site.module.int_attr(site.op, ROUNDING.name) {
        Some(1) => Round::TowardNegative,
        Some(2) => Round::TowardPositive,
        Some(3) => Round::TowardZero,
        Some(4) => Round::NearestTiesToAway,
        _ => Round::NearestTiesToEven,
    };
    site.evaluate(|operands: [Float; 2]| {
        let result = first_nan(operands).unwrap_or_else(|| {
            let [a, b] =
                operands.map(|operand| Double::from_bits(operand.value().to_bits().into()));
            Float::rounded(
                f64::from_bits(compute(a, b, round).value.to_bits() as u64),
                operands[0].kind,
                round,
            )
        });
        Some(result.raw())
    })
}

fn first_nan(operands: [Float; 2]) -> Option<Float> {
    operands
        .into_iter()
        .find(|operand| operand.is_nan())
        .map(Float::quieted)
}

pub(crate) fn addf(site: &mut Site) -> Option<Fold> {
    unchanged_by(site, -0.0).or_else(|| arithmetic(site, Double::add_r))
}

pub(crate) fn subf(site: &mut Site) -> Option<Fold> {
    unchanged_by(site, 0.0).or_else(|| arithmetic(site, Double::sub_r))
}

pub(crate) fn mulf(site: &mut Site) -> Option<Fold> {
    let [_, rhs] = site.operands();
    let is_zero = site.is(1, |rhs: Float| rhs.value() == 0.0);
    if is_zero
        && site.since(V3_7)
        && site.has_flags(site.op, FASTMATH.name, NO_NANS | NO_SIGNED_ZEROS)
    {
        return Some(rhs.into());
    }
    unchanged_by(site, 1.0).or_else(|| arithmetic(site, Double::mul_r))
}

pub(crate) fn divf(site: &mut Site) -> Option<Fold> {
    unchanged_by(site, 1.0).or_else(|| arithmetic(site, Double::div_r))
}

pub(crate) fn remf(site: &mut Site) -> Option<Fold> {
    arithmetic(site, |a, b, _| a.c_fmod(b))
}

/// Which of two numbers an op picks. Negative zero counts as less than zero.
#[derive(Clone, Copy, PartialEq)]
enum Pick {
    Greater,
    Lesser,
}

impl Pick {
    fn of(self, [a, b]: [Float; 2]) -> Float {
        if a.value().total_cmp(&b.value()).is_lt() == (self == Self::Greater) {
            b
        } else {
            a
        }
    }
}

fn same_operands(site: &Site) -> Option<Fold> {
    let [lhs, rhs] = site.operands();
    (lhs == rhs).then(|| rhs.into())
}

/// A NaN wins.
fn extremum(site: &Site, pick: Pick, identity: f64) -> Option<Fold> {
    same_operands(site)
        .or_else(|| unchanged_by(site, identity))
        .or_else(|| {
            site.evaluate(|pair| Some(first_nan(pair).unwrap_or_else(|| pick.of(pair)).raw()))
        })
}

/// A NaN loses, unless it signals.
fn extreme_number(site: &Site, pick: Pick) -> Option<Fold> {
    let [lhs] = site.operands();
    same_operands(site)
        .or_else(|| site.is(1, Float::is_nan).then(|| lhs.into()))
        .or_else(|| {
            site.evaluate(|[a, b]: [Float; 2]| {
                let result = match [a, b].into_iter().find(|operand| operand.is_signalling()) {
                    Some(signalling) => signalling.quieted(),
                    None if a.is_nan() => b,
                    None if b.is_nan() => a,
                    None => pick.of([a, b]),
                };
                Some(result.raw())
            })
        })
}

pub(crate) fn maximumf(site: &mut Site) -> Option<Fold> {
    extremum(site, Pick::Greater, f64::NEG_INFINITY)
}

pub(crate) fn minimumf(site: &mut Site) -> Option<Fold> {
    extremum(site, Pick::Lesser, f64::INFINITY)
}

pub(crate) fn maxnumf(site: &mut Site) -> Option<Fold> {
    extreme_number(site, Pick::Greater)
}

pub(crate) fn minnumf(site: &mut Site) -> Option<Fold> {
    extreme_number(site, Pick::Lesser)
}

pub(crate) fn negf(site: &mut Site) -> Option<Fold> {
    let [operand] = site.operands();
    match site.inputs_of(operand, "arith.negf") {
        Some([original]) => Some(original.into()),
        None => site.evaluate(|[x]: [Float; 1]| Some(x.with_sign(!x.is_negative()).raw())),
    }
}

pub(crate) fn flush_denormals(site: &mut Site) -> Option<Fold> {
    let [operand] = site.operands();
    if site.producer(operand, "arith.flush_denormals").is_some() {
        return Some(operand.into());
    }
    let flushed = |x: Float| {
        if x.is_subnormal() {
            Float::nearest(0.0f64.copysign(x.value()), x.kind)
        } else {
            x
        }
    };
    site.evaluate(|[x]| Some(flushed(x).raw()))
}
