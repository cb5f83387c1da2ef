//! The functions of CUDA's libdevice. Those that `arith` or `math` have too are evaluated as those are.

use std::f64::consts::{PI, SQRT_2};

use aref_dialects::tt;
use aref_ir::scalar::{Cast, FloatClass, FloatFunction, FloatOp, IntFunction, IntOp, ScalarOp};

use super::Interpreter;
use super::cast::saturate;
use crate::error::{Result, Trap};
use crate::value::{Data, Element, Tensor, zero_extend};

enum Function {
    Scalar(ScalarOp),
    /// These two are computed in `f64`, and converted to the type of the result.
    Unary(fn(f64) -> f64),
    Binary(fn(f64, f64) -> f64),
    /// Of the bits of an integer and their number.
    Bits(fn(u64, u32) -> u64),
}

impl Interpreter<'_, '_> {
    pub(super) fn libdevice(&mut self, op: tt::ExternElementwise) -> Result {
        let (m, symbol) = (self.m, op.symbol(self.m));
        let unsupported = || Trap::unsupported(format_args!("the function '{symbol}'"));
        let name = symbol.strip_prefix("__nv_").ok_or_else(unsupported)?;
        let name = name.strip_prefix("fast_").unwrap_or(name);
        let (operands, to) = (self.tensors(op.srcs(m))?, self.element(self.result())?);
        let exact = |operand: &Tensor| Tensor::from(operand.data().to_f64());
        let result = match (
            find(name).or_else(|| find(name.strip_suffix('f')?)),
            &operands[..],
            to,
        ) {
            (Some(Function::Scalar(scalar @ ScalarOp::Classify(_))), [x], Element::Int(_)) => {
                let flags = self.evaluate(scalar, self.result())?;
                return self.give(flags.map(|flag: i64| flag & 1).tainted_by(&[x]));
            }
            (Some(Function::Scalar(scalar)), ..) => {
                return self.give(self.evaluate(scalar, self.result())?);
            }
            (Some(Function::Unary(function)), [x], _) => exact(x).map(function),
            (Some(Function::Binary(function)), [a, b], _) => {
                Tensor::zip(&exact(a), &exact(b), function)
            }
            (Some(Function::Bits(function)), [x], Element::Int(_)) if x.holds::<i64>() => {
                let width = self.element(op.srcs(m)[0])?.width();
                x.map(|x: i64| function(zero_extend(x, width), width) as i64)
            }
            _ => return Err(unsupported()),
        };
        let cast = if name.contains("2u") {
            Cast::Unsigned
        } else {
            Cast::Signed
        };
        let data = match (result.into_data(), to) {
            (Data::F64(values), Element::Int(width)) => Data::Int(
                values
                    .into_iter()
                    .map(|x| saturate(cast, x, width))
                    .collect(),
            ),
            (data, _) => to.round(data),
        };
        self.give(Tensor::from(data).tainted_by(&Vec::from_iter(&operands)))
    }
}

/// The function that is called `name` without its prefixes, and without the `f` of single precision.
fn find(name: &str) -> Option<Function> {
    scalar_op(name)
        .map(Function::Scalar)
        .or_else(|| other_function(name))
}

fn scalar_op(name: &str) -> Option<ScalarOp> {
    Some(match name {
        "abs" | "llabs" => ScalarOp::IntFunction(IntFunction::Abs),
        "clz" | "clzll" => ScalarOp::IntFunction(IntFunction::LeadingZeros),
        "popc" | "popcll" => ScalarOp::IntFunction(IntFunction::CountOnes),
        "min" | "llmin" => ScalarOp::Int(IntOp::Min),
        "max" | "llmax" => ScalarOp::Int(IntOp::Max),
        "umin" | "ullmin" => ScalarOp::Int(IntOp::MinUnsigned),
        "umax" | "ullmax" => ScalarOp::Int(IntOp::MaxUnsigned),
        "mulhi" | "mul64hi" => ScalarOp::Int(IntOp::MulHigh),
        "umulhi" | "umul64hi" => ScalarOp::Int(IntOp::MulHighUnsigned),
        "fadd_rn" | "dadd_rn" => ScalarOp::Float(FloatOp::Add),
        "fsub_rn" | "dsub_rn" => ScalarOp::Float(FloatOp::Sub),
        "fmul_rn" | "dmul_rn" => ScalarOp::Float(FloatOp::Mul),
        "fdiv_rn" | "ddiv_rn" | "fdivide" => ScalarOp::Float(FloatOp::Div),
        "fmod" => ScalarOp::Float(FloatOp::Rem),
        "fmin" => ScalarOp::Float(FloatOp::MinNumber),
        "fmax" => ScalarOp::Float(FloatOp::MaxNumber),
        "atan2" => ScalarOp::Float(FloatOp::Atan2),
        "copysign" => ScalarOp::Float(FloatOp::CopySign),
        "pow" => ScalarOp::Float(FloatOp::Pow),
        "powi" => ScalarOp::PowInt,
        "fma" | "fma_rn" | "fmaf_rn" => ScalarOp::Fma,
        "isnan" | "isnand" => ScalarOp::Classify(FloatClass::Nan),
        "isinf" | "isinfd" => ScalarOp::Classify(FloatClass::Infinite),
        "finite" | "isfinited" => ScalarOp::Classify(FloatClass::Finite),
        "float_as_int" | "float_as_uint" | "int_as_float" | "uint_as_float"
        | "double_as_longlong" | "longlong_as_double" => ScalarOp::Cast(Cast::Bits),
        "int2float_rn" | "int2double_rn" | "ll2float_rn" | "ll2double_rn" | "double2float_rn" => {
            ScalarOp::Cast(Cast::Signed)
        }
        "uint2float_rn" | "uint2double_rn" | "ull2float_rn" | "ull2double_rn" => {
            ScalarOp::Cast(Cast::Unsigned)
        }
        _ => ScalarOp::FloatFunction(float_function(name)?),
    })
}

fn float_function(name: &str) -> Option<FloatFunction> {
    use FloatFunction::*;
    Some(match name {
        "acos" => Acos,
        "acosh" => Acosh,
        "asin" => Asin,
        "asinh" => Asinh,
        "atan" => Atan,
        "atanh" => Atanh,
        "cbrt" => Cbrt,
        "ceil" => Ceil,
        "cos" => Cos,
        "cosh" => Cosh,
        "erf" => Erf,
        "erfc" => Erfc,
        "exp" => Exp,
        "exp2" => Exp2,
        "expm1" => ExpMinusOne,
        "fabs" => Abs,
        "floor" => Floor,
        "log" => Log,
        "log10" => Log10,
        "log1p" => LogOnePlus,
        "log2" => Log2,
        "rint" | "nearbyint" => RoundEven,
        "round" => Round,
        "rsqrt" | "frsqrt_rn" => Rsqrt,
        "sin" => Sin,
        "sinh" => Sinh,
        "sqrt" | "fsqrt_rn" | "dsqrt_rn" => Sqrt,
        "tan" => Tan,
        "tanh" => Tanh,
        "trunc" => Trunc,
        _ => return None,
    })
}

fn other_function(name: &str) -> Option<Function> {
    use Function::{Binary, Bits, Unary};
    Some(match name {
        "brev" | "brevll" => Bits(|bits, width| bits.reverse_bits() >> (64 - width)),
        "ffs" | "ffsll" => Bits(|bits, _| {
            if bits == 0 {
                0
            } else {
                u64::from(bits.trailing_zeros()) + 1
            }
        }),
        "cospi" => Unary(|x| (PI * (x % 2.0)).cos()),
        "sinpi" => Unary(|x| (PI * (x % 2.0)).sin()),
        "erfinv" => Unary(inverse_erf),
        "erfcinv" => Unary(inverse_erfc),
        "normcdfinv" => Unary(|p| -SQRT_2 * inverse_erfc(2.0 * p)),
        "logb" => Unary(|x| {
            if x.is_normal() {
                libm::ilogb(x).into()
            } else {
                x.abs().log2().floor()
            }
        }),
        "nextafter" => Binary(libm::nextafter),
        "nextafterf" => Binary(|x, toward| libm::nextafterf(x as f32, toward as f32).into()),
        "exp10" => Unary(libm::exp10),
        "frcp_rn" | "drcp_rn" => Unary(f64::recip),
        "rcbrt" => Unary(|x| x.cbrt().recip()),
        "ilogb" => Unary(|x| libm::ilogb(x).into()),
        "j0" => Unary(libm::j0),
        "j1" => Unary(libm::j1),
        "y0" => Unary(libm::y0),
        "y1" => Unary(libm::y1),
        "lgamma" => Unary(libm::lgamma),
        "tgamma" => Unary(libm::tgamma),
        "normcdf" => Unary(|x| libm::erfc(-x / SQRT_2) / 2.0),
        "saturate" => Unary(|x| if x > 0.0 { x.min(1.0) } else { 0.0 }),
        "signbit" | "signbitd" => Unary(|x| x.is_sign_negative().into()),
        "llrint" => Unary(f64::round_ties_even),
        "llround" => Unary(f64::round),
        "fdim" => Binary(libm::fdim),
        "hypot" => Binary(f64::hypot),
        "rhypot" => Binary(|a, b| a.hypot(b).recip()),
        "ldexp" | "scalbn" => Binary(|x, exponent| libm::ldexp(x, exponent as i32)),
        "remainder" => Binary(libm::remainder),
        _ => Unary(rounding_to_integer(name)?),
    })
}

/// For a name such as `float2int_rd`.
fn rounding_to_integer(name: &str) -> Option<fn(f64) -> f64> {
    let target = name
        .strip_prefix("float2")
        .or_else(|| name.strip_prefix("double2"))?;
    match target.split_once('_')? {
        ("int" | "uint" | "ll" | "ull", "rn") => Some(f64::round_ties_even),
        ("int" | "uint" | "ll" | "ull", "rz") => Some(f64::trunc),
        ("int" | "uint" | "ll" | "ull", "rd") => Some(f64::floor),
        ("int" | "uint" | "ll" | "ull", "ru") => Some(f64::ceil),
        _ => None,
    }
}

fn inverse_erf(y: f64) -> f64 {
    let magnitude = match y.abs() {
        ..0.5 => solve(|x| libm::erf(x) <= y.abs()),
        _ => inverse_erfc(1.0 - y.abs()),
    };
    magnitude.copysign(y)
}

fn inverse_erfc(y: f64) -> f64 {
    match y {
        0.0 => f64::INFINITY,
        0.0..=0.5 => solve(|x| libm::erfc(x) >= y),
        0.5..1.5 => inverse_erf(1.0 - y),
        1.5..=2.0 => -inverse_erfc(2.0 - y),
        _ => f64::NAN,
    }
}

/// The largest number that is not negative for which `holds`. Such numbers are ordered as their bits are.
fn solve(holds: impl Fn(f64) -> bool) -> f64 {
    let try_bit = |bits: u64, bit: u32| {
        if holds(f64::from_bits(bits | 1 << bit)) {
            bits | 1 << bit
        } else {
            bits
        }
    };
    f64::from_bits((0..63).rev().fold(0, try_bit))
}
