// Generated from the declarations by `cargo test --package aref-dialects --test generated`. Do not edit.
#![cfg_attr(rustfmt, rustfmt_skip)]
#![allow(unused_imports, clippy::too_many_arguments)]

use aref_ir::{Attr, Block, Region, Regions, Type, Value, Values};
use aref_rewrite::view::OpBuilder;
use aref_rewrite::{Rewriter, op_enum, op_view};

op_enum! {
    /// An op of `math`.
    AnyOp {
        Absf,
        Absi,
        Acos,
        Acosh,
        Asin,
        Asinh,
        Atan,
        Atan2,
        Atanh,
        Cbrt,
        Ceil,
        Clampf,
        Copysign,
        Cos,
        Cosh,
        Ctlz,
        Ctpop,
        Cttz,
        Erf,
        Erfc,
        Exp,
        Exp2,
        Expm1,
        Floor,
        Fma,
        Fpowi,
        Ipowi,
        Isfinite,
        Isinf,
        Isnan,
        Isnormal,
        Log,
        Log10,
        Log1p,
        Log2,
        Powf,
        Round,
        Roundeven,
        Rsqrt,
        Sin,
        Sincos,
        Sinh,
        Sqrt,
        Tan,
        Tanh,
        Trunc,
    }
}

op_view! {
    Absf = "math.absf";
    operands { operand, set_operand: Value = "operand"; }
    results { result: Value = "result"; }
    attrs { fastmath, set_fastmath: i64 = "fastmath"; }
}

/// Builds `math.absf`.
#[inline]
pub fn absf(rewriter: &mut Rewriter, operand: Value) -> Value {
    OpBuilder::new(rewriter, Absf::NAME)
        .operands("operand", operand)
        .build_value()
}

op_view! {
    Absi = "math.absi";
    operands { operand, set_operand: Value = "operand"; }
    results { result: Value = "result"; }
}

/// Builds `math.absi`.
#[inline]
pub fn absi(rewriter: &mut Rewriter, operand: Value) -> Value {
    OpBuilder::new(rewriter, Absi::NAME)
        .operands("operand", operand)
        .build_value()
}

op_view! {
    Acos = "math.acos";
    operands { operand, set_operand: Value = "operand"; }
    results { result: Value = "result"; }
    attrs { fastmath, set_fastmath: i64 = "fastmath"; }
}

/// Builds `math.acos`.
#[inline]
pub fn acos(rewriter: &mut Rewriter, operand: Value) -> Value {
    OpBuilder::new(rewriter, Acos::NAME)
        .operands("operand", operand)
        .build_value()
}

op_view! {
    Acosh = "math.acosh";
    operands { operand, set_operand: Value = "operand"; }
    results { result: Value = "result"; }
    attrs { fastmath, set_fastmath: i64 = "fastmath"; }
}

/// Builds `math.acosh`.
#[inline]
pub fn acosh(rewriter: &mut Rewriter, operand: Value) -> Value {
    OpBuilder::new(rewriter, Acosh::NAME)
        .operands("operand", operand)
        .build_value()
}

op_view! {
    Asin = "math.asin";
    operands { operand, set_operand: Value = "operand"; }
    results { result: Value = "result"; }
    attrs { fastmath, set_fastmath: i64 = "fastmath"; }
}

/// Builds `math.asin`.
#[inline]
pub fn asin(rewriter: &mut Rewriter, operand: Value) -> Value {
    OpBuilder::new(rewriter, Asin::NAME)
        .operands("operand", operand)
        .build_value()
}

op_view! {
    Asinh = "math.asinh";
    operands { operand, set_operand: Value = "operand"; }
    results { result: Value = "result"; }
    attrs { fastmath, set_fastmath: i64 = "fastmath"; }
}

/// Builds `math.asinh`.
#[inline]
pub fn asinh(rewriter: &mut Rewriter, operand: Value) -> Value {
    OpBuilder::new(rewriter, Asinh::NAME)
        .operands("operand", operand)
        .build_value()
}

op_view! {
    Atan = "math.atan";
    operands { operand, set_operand: Value = "operand"; }
    results { result: Value = "result"; }
    attrs { fastmath, set_fastmath: i64 = "fastmath"; }
}

/// Builds `math.atan`.
#[inline]
pub fn atan(rewriter: &mut Rewriter, operand: Value) -> Value {
    OpBuilder::new(rewriter, Atan::NAME)
        .operands("operand", operand)
        .build_value()
}

op_view! {
    Atan2 = "math.atan2";
    operands {
        lhs, set_lhs: Value = "lhs";
        rhs, set_rhs: Value = "rhs";
    }
    results { result: Value = "result"; }
    attrs { fastmath, set_fastmath: i64 = "fastmath"; }
}

/// Builds `math.atan2`.
#[inline]
pub fn atan2(rewriter: &mut Rewriter, lhs: Value, rhs: Value) -> Value {
    OpBuilder::new(rewriter, Atan2::NAME)
        .operands("lhs", lhs)
        .operands("rhs", rhs)
        .build_value()
}

op_view! {
    Atanh = "math.atanh";
    operands { operand, set_operand: Value = "operand"; }
    results { result: Value = "result"; }
    attrs { fastmath, set_fastmath: i64 = "fastmath"; }
}

/// Builds `math.atanh`.
#[inline]
pub fn atanh(rewriter: &mut Rewriter, operand: Value) -> Value {
    OpBuilder::new(rewriter, Atanh::NAME)
        .operands("operand", operand)
        .build_value()
}

op_view! {
    Cbrt = "math.cbrt";
    operands { operand, set_operand: Value = "operand"; }
    results { result: Value = "result"; }
    attrs { fastmath, set_fastmath: i64 = "fastmath"; }
}

/// Builds `math.cbrt`.
#[inline]
pub fn cbrt(rewriter: &mut Rewriter, operand: Value) -> Value {
    OpBuilder::new(rewriter, Cbrt::NAME)
        .operands("operand", operand)
        .build_value()
}

op_view! {
    Ceil = "math.ceil";
    operands { operand, set_operand: Value = "operand"; }
    results { result: Value = "result"; }
    attrs { fastmath, set_fastmath: i64 = "fastmath"; }
}

/// Builds `math.ceil`.
#[inline]
pub fn ceil(rewriter: &mut Rewriter, operand: Value) -> Value {
    OpBuilder::new(rewriter, Ceil::NAME)
        .operands("operand", operand)
        .build_value()
}

op_view! {
    Clampf = "math.clampf";
    operands {
        value, set_value: Value = "value";
        min, set_min: Value = "min";
        max, set_max: Value = "max";
    }
    results { result: Value = "result"; }
    attrs { fastmath, set_fastmath: i64 = "fastmath"; }
}

/// Builds `math.clampf`.
#[inline]
pub fn clampf(rewriter: &mut Rewriter, value: Value, min: Value, max: Value) -> Value {
    OpBuilder::new(rewriter, Clampf::NAME)
        .operands("value", value)
        .operands("min", min)
        .operands("max", max)
        .build_value()
}

op_view! {
    Copysign = "math.copysign";
    operands {
        lhs, set_lhs: Value = "lhs";
        rhs, set_rhs: Value = "rhs";
    }
    results { result: Value = "result"; }
    attrs { fastmath, set_fastmath: i64 = "fastmath"; }
}

/// Builds `math.copysign`.
#[inline]
pub fn copysign(rewriter: &mut Rewriter, lhs: Value, rhs: Value) -> Value {
    OpBuilder::new(rewriter, Copysign::NAME)
        .operands("lhs", lhs)
        .operands("rhs", rhs)
        .build_value()
}

op_view! {
    Cos = "math.cos";
    operands { operand, set_operand: Value = "operand"; }
    results { result: Value = "result"; }
    attrs { fastmath, set_fastmath: i64 = "fastmath"; }
}

/// Builds `math.cos`.
#[inline]
pub fn cos(rewriter: &mut Rewriter, operand: Value) -> Value {
    OpBuilder::new(rewriter, Cos::NAME)
        .operands("operand", operand)
        .build_value()
}

op_view! {
    Cosh = "math.cosh";
    operands { operand, set_operand: Value = "operand"; }
    results { result: Value = "result"; }
    attrs { fastmath, set_fastmath: i64 = "fastmath"; }
}

/// Builds `math.cosh`.
#[inline]
pub fn cosh(rewriter: &mut Rewriter, operand: Value) -> Value {
    OpBuilder::new(rewriter, Cosh::NAME)
        .operands("operand", operand)
        .build_value()
}

op_view! {
    Ctlz = "math.ctlz";
    operands { operand, set_operand: Value = "operand"; }
    results { result: Value = "result"; }
}

/// Builds `math.ctlz`.
#[inline]
pub fn ctlz(rewriter: &mut Rewriter, operand: Value) -> Value {
    OpBuilder::new(rewriter, Ctlz::NAME)
        .operands("operand", operand)
        .build_value()
}

op_view! {
    Ctpop = "math.ctpop";
    operands { operand, set_operand: Value = "operand"; }
    results { result: Value = "result"; }
}

/// Builds `math.ctpop`.
#[inline]
pub fn ctpop(rewriter: &mut Rewriter, operand: Value) -> Value {
    OpBuilder::new(rewriter, Ctpop::NAME)
        .operands("operand", operand)
        .build_value()
}

op_view! {
    Cttz = "math.cttz";
    operands { operand, set_operand: Value = "operand"; }
    results { result: Value = "result"; }
}

/// Builds `math.cttz`.
#[inline]
pub fn cttz(rewriter: &mut Rewriter, operand: Value) -> Value {
    OpBuilder::new(rewriter, Cttz::NAME)
        .operands("operand", operand)
        .build_value()
}

op_view! {
    Erf = "math.erf";
    operands { operand, set_operand: Value = "operand"; }
    results { result: Value = "result"; }
    attrs { fastmath, set_fastmath: i64 = "fastmath"; }
}

/// Builds `math.erf`.
#[inline]
pub fn erf(rewriter: &mut Rewriter, operand: Value) -> Value {
    OpBuilder::new(rewriter, Erf::NAME)
        .operands("operand", operand)
        .build_value()
}

op_view! {
    Erfc = "math.erfc";
    operands { operand, set_operand: Value = "operand"; }
    results { result: Value = "result"; }
    attrs { fastmath, set_fastmath: i64 = "fastmath"; }
}

/// Builds `math.erfc`.
#[inline]
pub fn erfc(rewriter: &mut Rewriter, operand: Value) -> Value {
    OpBuilder::new(rewriter, Erfc::NAME)
        .operands("operand", operand)
        .build_value()
}

op_view! {
    Exp = "math.exp";
    operands { operand, set_operand: Value = "operand"; }
    results { result: Value = "result"; }
    attrs { fastmath, set_fastmath: i64 = "fastmath"; }
}

/// Builds `math.exp`.
#[inline]
pub fn exp(rewriter: &mut Rewriter, operand: Value) -> Value {
    OpBuilder::new(rewriter, Exp::NAME)
        .operands("operand", operand)
        .build_value()
}

op_view! {
    Exp2 = "math.exp2";
    operands { operand, set_operand: Value = "operand"; }
    results { result: Value = "result"; }
    attrs { fastmath, set_fastmath: i64 = "fastmath"; }
}

/// Builds `math.exp2`.
#[inline]
pub fn exp2(rewriter: &mut Rewriter, operand: Value) -> Value {
    OpBuilder::new(rewriter, Exp2::NAME)
        .operands("operand", operand)
        .build_value()
}

op_view! {
    Expm1 = "math.expm1";
    operands { operand, set_operand: Value = "operand"; }
    results { result: Value = "result"; }
    attrs { fastmath, set_fastmath: i64 = "fastmath"; }
}

/// Builds `math.expm1`.
#[inline]
pub fn expm1(rewriter: &mut Rewriter, operand: Value) -> Value {
    OpBuilder::new(rewriter, Expm1::NAME)
        .operands("operand", operand)
        .build_value()
}

op_view! {
    Floor = "math.floor";
    operands { operand, set_operand: Value = "operand"; }
    results { result: Value = "result"; }
    attrs { fastmath, set_fastmath: i64 = "fastmath"; }
}

/// Builds `math.floor`.
#[inline]
pub fn floor(rewriter: &mut Rewriter, operand: Value) -> Value {
    OpBuilder::new(rewriter, Floor::NAME)
        .operands("operand", operand)
        .build_value()
}

op_view! {
    Fma = "math.fma";
    operands {
        a, set_a: Value = "a";
        b, set_b: Value = "b";
        c, set_c: Value = "c";
    }
    results { result: Value = "result"; }
    attrs {
        fastmath, set_fastmath: i64 = "fastmath";
        roundingmode, set_roundingmode: Option<crate::arith::RoundingMode> = "roundingmode";
    }
}

/// Builds `math.fma`.
#[inline]
pub fn fma(rewriter: &mut Rewriter, a: Value, b: Value, c: Value) -> Value {
    OpBuilder::new(rewriter, Fma::NAME)
        .operands("a", a)
        .operands("b", b)
        .operands("c", c)
        .build_value()
}

op_view! {
    Fpowi = "math.fpowi";
    operands {
        lhs, set_lhs: Value = "lhs";
        rhs, set_rhs: Value = "rhs";
    }
    results { result: Value = "result"; }
    attrs { fastmath, set_fastmath: i64 = "fastmath"; }
}

/// Builds `math.fpowi`.
#[inline]
pub fn fpowi(rewriter: &mut Rewriter, lhs: Value, rhs: Value) -> Value {
    OpBuilder::new(rewriter, Fpowi::NAME)
        .operands("lhs", lhs)
        .operands("rhs", rhs)
        .build_value()
}

op_view! {
    Ipowi = "math.ipowi";
    operands {
        lhs, set_lhs: Value = "lhs";
        rhs, set_rhs: Value = "rhs";
    }
    results { result: Value = "result"; }
}

/// Builds `math.ipowi`.
#[inline]
pub fn ipowi(rewriter: &mut Rewriter, lhs: Value, rhs: Value) -> Value {
    OpBuilder::new(rewriter, Ipowi::NAME)
        .operands("lhs", lhs)
        .operands("rhs", rhs)
        .build_value()
}

op_view! {
    Isfinite = "math.isfinite";
    operands { operand, set_operand: Value = "operand"; }
    results { result: Value = "result"; }
    attrs { fastmath, set_fastmath: i64 = "fastmath"; }
}

/// Builds `math.isfinite`.
#[inline]
pub fn isfinite(rewriter: &mut Rewriter, operand: Value) -> Value {
    OpBuilder::new(rewriter, Isfinite::NAME)
        .operands("operand", operand)
        .build_value()
}

op_view! {
    Isinf = "math.isinf";
    operands { operand, set_operand: Value = "operand"; }
    results { result: Value = "result"; }
    attrs { fastmath, set_fastmath: i64 = "fastmath"; }
}

/// Builds `math.isinf`.
#[inline]
pub fn isinf(rewriter: &mut Rewriter, operand: Value) -> Value {
    OpBuilder::new(rewriter, Isinf::NAME)
        .operands("operand", operand)
        .build_value()
}

op_view! {
    Isnan = "math.isnan";
    operands { operand, set_operand: Value = "operand"; }
    results { result: Value = "result"; }
    attrs { fastmath, set_fastmath: i64 = "fastmath"; }
}

/// Builds `math.isnan`.
#[inline]
pub fn isnan(rewriter: &mut Rewriter, operand: Value) -> Value {
    OpBuilder::new(rewriter, Isnan::NAME)
        .operands("operand", operand)
        .build_value()
}

op_view! {
    Isnormal = "math.isnormal";
    operands { operand, set_operand: Value = "operand"; }
    results { result: Value = "result"; }
    attrs { fastmath, set_fastmath: i64 = "fastmath"; }
}

/// Builds `math.isnormal`.
#[inline]
pub fn isnormal(rewriter: &mut Rewriter, operand: Value) -> Value {
    OpBuilder::new(rewriter, Isnormal::NAME)
        .operands("operand", operand)
        .build_value()
}

op_view! {
    Log = "math.log";
    operands { operand, set_operand: Value = "operand"; }
    results { result: Value = "result"; }
    attrs { fastmath, set_fastmath: i64 = "fastmath"; }
}

/// Builds `math.log`.
#[inline]
pub fn log(rewriter: &mut Rewriter, operand: Value) -> Value {
    OpBuilder::new(rewriter, Log::NAME)
        .operands("operand", operand)
        .build_value()
}

op_view! {
    Log10 = "math.log10";
    operands { operand, set_operand: Value = "operand"; }
    results { result: Value = "result"; }
    attrs { fastmath, set_fastmath: i64 = "fastmath"; }
}

/// Builds `math.log10`.
#[inline]
pub fn log10(rewriter: &mut Rewriter, operand: Value) -> Value {
    OpBuilder::new(rewriter, Log10::NAME)
        .operands("operand", operand)
        .build_value()
}

op_view! {
    Log1p = "math.log1p";
    operands { operand, set_operand: Value = "operand"; }
    results { result: Value = "result"; }
    attrs { fastmath, set_fastmath: i64 = "fastmath"; }
}

/// Builds `math.log1p`.
#[inline]
pub fn log1p(rewriter: &mut Rewriter, operand: Value) -> Value {
    OpBuilder::new(rewriter, Log1p::NAME)
        .operands("operand", operand)
        .build_value()
}

op_view! {
    Log2 = "math.log2";
    operands { operand, set_operand: Value = "operand"; }
    results { result: Value = "result"; }
    attrs { fastmath, set_fastmath: i64 = "fastmath"; }
}

/// Builds `math.log2`.
#[inline]
pub fn log2(rewriter: &mut Rewriter, operand: Value) -> Value {
    OpBuilder::new(rewriter, Log2::NAME)
        .operands("operand", operand)
        .build_value()
}

op_view! {
    Powf = "math.powf";
    operands {
        lhs, set_lhs: Value = "lhs";
        rhs, set_rhs: Value = "rhs";
    }
    results { result: Value = "result"; }
    attrs { fastmath, set_fastmath: i64 = "fastmath"; }
}

/// Builds `math.powf`.
#[inline]
pub fn powf(rewriter: &mut Rewriter, lhs: Value, rhs: Value) -> Value {
    OpBuilder::new(rewriter, Powf::NAME)
        .operands("lhs", lhs)
        .operands("rhs", rhs)
        .build_value()
}

op_view! {
    Round = "math.round";
    operands { operand, set_operand: Value = "operand"; }
    results { result: Value = "result"; }
    attrs { fastmath, set_fastmath: i64 = "fastmath"; }
}

/// Builds `math.round`.
#[inline]
pub fn round(rewriter: &mut Rewriter, operand: Value) -> Value {
    OpBuilder::new(rewriter, Round::NAME)
        .operands("operand", operand)
        .build_value()
}

op_view! {
    Roundeven = "math.roundeven";
    operands { operand, set_operand: Value = "operand"; }
    results { result: Value = "result"; }
    attrs { fastmath, set_fastmath: i64 = "fastmath"; }
}

/// Builds `math.roundeven`.
#[inline]
pub fn roundeven(rewriter: &mut Rewriter, operand: Value) -> Value {
    OpBuilder::new(rewriter, Roundeven::NAME)
        .operands("operand", operand)
        .build_value()
}

op_view! {
    Rsqrt = "math.rsqrt";
    operands { operand, set_operand: Value = "operand"; }
    results { result: Value = "result"; }
    attrs { fastmath, set_fastmath: i64 = "fastmath"; }
}

/// Builds `math.rsqrt`.
#[inline]
pub fn rsqrt(rewriter: &mut Rewriter, operand: Value) -> Value {
    OpBuilder::new(rewriter, Rsqrt::NAME)
        .operands("operand", operand)
        .build_value()
}

op_view! {
    Sin = "math.sin";
    operands { operand, set_operand: Value = "operand"; }
    results { result: Value = "result"; }
    attrs { fastmath, set_fastmath: i64 = "fastmath"; }
}

/// Builds `math.sin`.
#[inline]
pub fn sin(rewriter: &mut Rewriter, operand: Value) -> Value {
    OpBuilder::new(rewriter, Sin::NAME)
        .operands("operand", operand)
        .build_value()
}

op_view! {
    Sincos = "math.sincos";
    operands { operand, set_operand: Value = "operand"; }
    results {
        sin: Value = "sin";
        cos: Value = "cos";
    }
    attrs { fastmath, set_fastmath: i64 = "fastmath"; }
}

/// Builds `math.sincos`.
#[inline]
pub fn sincos(rewriter: &mut Rewriter, operand: Value) -> Sincos {
    Sincos(OpBuilder::new(rewriter, Sincos::NAME)
        .operands("operand", operand)
        .build())
}

op_view! {
    Sinh = "math.sinh";
    operands { operand, set_operand: Value = "operand"; }
    results { result: Value = "result"; }
    attrs { fastmath, set_fastmath: i64 = "fastmath"; }
}

/// Builds `math.sinh`.
#[inline]
pub fn sinh(rewriter: &mut Rewriter, operand: Value) -> Value {
    OpBuilder::new(rewriter, Sinh::NAME)
        .operands("operand", operand)
        .build_value()
}

op_view! {
    Sqrt = "math.sqrt";
    operands { operand, set_operand: Value = "operand"; }
    results { result: Value = "result"; }
    attrs { fastmath, set_fastmath: i64 = "fastmath"; }
}

/// Builds `math.sqrt`.
#[inline]
pub fn sqrt(rewriter: &mut Rewriter, operand: Value) -> Value {
    OpBuilder::new(rewriter, Sqrt::NAME)
        .operands("operand", operand)
        .build_value()
}

op_view! {
    Tan = "math.tan";
    operands { operand, set_operand: Value = "operand"; }
    results { result: Value = "result"; }
    attrs { fastmath, set_fastmath: i64 = "fastmath"; }
}

/// Builds `math.tan`.
#[inline]
pub fn tan(rewriter: &mut Rewriter, operand: Value) -> Value {
    OpBuilder::new(rewriter, Tan::NAME)
        .operands("operand", operand)
        .build_value()
}

op_view! {
    Tanh = "math.tanh";
    operands { operand, set_operand: Value = "operand"; }
    results { result: Value = "result"; }
    attrs { fastmath, set_fastmath: i64 = "fastmath"; }
}

/// Builds `math.tanh`.
#[inline]
pub fn tanh(rewriter: &mut Rewriter, operand: Value) -> Value {
    OpBuilder::new(rewriter, Tanh::NAME)
        .operands("operand", operand)
        .build_value()
}

op_view! {
    Trunc = "math.trunc";
    operands { operand, set_operand: Value = "operand"; }
    results { result: Value = "result"; }
    attrs { fastmath, set_fastmath: i64 = "fastmath"; }
}

/// Builds `math.trunc`.
#[inline]
pub fn trunc(rewriter: &mut Rewriter, operand: Value) -> Value {
    OpBuilder::new(rewriter, Trunc::NAME)
        .operands("operand", operand)
        .build_value()
}
