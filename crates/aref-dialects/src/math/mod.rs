//! `math`: elementary functions, on scalars and element by element on tensors.

mod fold;

use aref_ir::decl::{Dialect, OpDecl, Traits, TypeRule, one};

use crate::arith::{
    self, BOOL_LIKE, FASTMATH, FLOAT_BINARY, FLOAT_LIKE, FLOAT_UNARY, INT_BINARY, INT_LIKE, PURE,
    ROUNDING, bools_like,
};
use crate::folding::folder;
use crate::release::{V3_6, V3_7, V3_8};
use fold::Domain::{self, All, NonNegative};

pub(crate) static DIALECT: Dialect = Dialect::new("math")
    .ops(&[FUNCTIONS, OTHERS])
    .materialize(arith::materialize);

/// A function of one float, with its implementations for `f32` and `f64` and the constants that it folds for.
macro_rules! function {
    ($name:literal, $single:expr, $double:expr, $domain:expr) => {
        FLOAT_UNARY.named($name).fold(folder!(|site| fold::function(
            site, $single, $double, $domain
        )))
    };
}

const FUNCTIONS: &[OpDecl] = &[
    function!("math.acos", f32::acos, f64::acos, All),
    function!("math.acosh", libm::acoshf, libm::acosh, All),
    function!("math.asin", f32::asin, f64::asin, All),
    function!("math.asinh", libm::asinhf, libm::asinh, All),
    function!("math.atan", f32::atan, f64::atan, All),
    function!("math.atanh", libm::atanhf, libm::atanh, All),
    FLOAT_UNARY.named("math.cbrt").until(V3_7),
    function!("math.cbrt", f32::cbrt, f64::cbrt, All).since(V3_8),
    function!("math.cos", f32::cos, f64::cos, All),
    function!("math.cosh", f32::cosh, f64::cosh, All),
    function!("math.erf", libm::erff, libm::erf, All),
    function!("math.erfc", libm::erfcf, libm::erfc, All),
    function!("math.exp", f32::exp, f64::exp, All),
    function!("math.exp2", f32::exp2, f64::exp2, All),
    function!("math.expm1", f32::exp_m1, f64::exp_m1, All),
    function!("math.log", f32::ln, f64::ln, NonNegative),
    function!("math.log10", f32::log10, f64::log10, NonNegative),
    function!("math.log1p", f32::ln_1p, f64::ln_1p, Domain::FromMinusOne),
    function!("math.log2", f32::log2, f64::log2, NonNegative),
    function!("math.round", f32::round, f64::round, All),
    FLOAT_UNARY.named("math.rsqrt").until(V3_7),
    function!(
        "math.rsqrt",
        |x| 1.0 / x.sqrt(),
        |x| 1.0 / x.sqrt(),
        NonNegative
    )
    .since(V3_8),
    function!("math.sin", f32::sin, f64::sin, All),
    function!("math.sinh", f32::sinh, f64::sinh, All),
    function!("math.sqrt", f32::sqrt, f64::sqrt, NonNegative),
    function!("math.tan", f32::tan, f64::tan, All),
    function!("math.tanh", f32::tanh, f64::tanh, All),
    function!("math.trunc", f32::trunc, f64::trunc, All),
];

const INT_UNARY: OpDecl = INT_BINARY
    .operands(&[one("operand", &INT_LIKE)])
    .format("$operand attr-dict `:` type($result)");

const CLASSIFICATION: OpDecl = PURE
    .operands(FLOAT_UNARY.operands)
    .results(&[one("result", &BOOL_LIKE)])
    .attrs(&[FASTMATH])
    .rules(&[TypeRule::Derived("result", "operand", bools_like)])
    .format("$operand attr-dict `:` type($operand)");

const FMA: OpDecl = FLOAT_UNARY.named("math.fma").operands(&[
    one("a", &FLOAT_LIKE),
    one("b", &FLOAT_LIKE),
    one("c", &FLOAT_LIKE),
]);

const FPOWI: OpDecl = PURE
    .named("math.fpowi")
    .operands(&[one("lhs", &FLOAT_LIKE), one("rhs", &INT_LIKE)])
    .results(FLOAT_UNARY.results)
    .attrs(&[FASTMATH])
    .traits(Traits::SAME_SHAPE)
    .rules(&[TypeRule::Same(&["lhs", "result"])])
    .format("$lhs `,` $rhs (`fastmath` `` $fastmath^)? attr-dict `:` type($lhs) `,` type($rhs)");

const SINCOS: OpDecl = FLOAT_UNARY
    .named("math.sincos")
    .results(&[one("sin", &FLOAT_LIKE), one("cos", &FLOAT_LIKE)])
    .format("$operand (`fastmath` `` $fastmath^)? attr-dict `:` type($operand)");

const OTHERS: &[OpDecl] = &[
    FLOAT_UNARY.named("math.absf").fold(folder!(fold::absf)),
    FLOAT_UNARY.named("math.ceil").fold(folder!(|site| fold::integral(site, f64::ceil))),
    FLOAT_UNARY.named("math.floor").fold(folder!(|site| fold::integral(site, f64::floor))),
    FLOAT_UNARY.named("math.roundeven").fold(folder!(|site| fold::integral(site, f64::round_ties_even))),
    FLOAT_BINARY.named("math.atan2").fold(folder!(fold::atan2)),
    FLOAT_BINARY.named("math.copysign").fold(folder!(fold::copysign)),
    FLOAT_BINARY.named("math.powf").fold(folder!(fold::powf)),
    FMA.until(V3_7).format("$a `,` $b `,` $c (`fastmath` `` $fastmath^)? attr-dict `:` type($result)"),
    FMA.since(V3_8)
        .attrs(&[FASTMATH, ROUNDING])
        .format("$a `,` $b `,` $c ($roundingmode^)? (`fastmath` `` $fastmath^)? attr-dict `:` type($result)"),
    FLOAT_UNARY
        .named("math.clampf")
        .since(V3_6)
        .operands(&[one("value", &FLOAT_LIKE), one("min", &FLOAT_LIKE), one("max", &FLOAT_LIKE)])
        .format("$value `to` ` ` `[` $min `,` $max `]` (`fastmath` `` $fastmath^)? attr-dict `:` type($result)"),
    FPOWI.until(V3_7),
    FPOWI.since(V3_8).fold(folder!(fold::fpowi)),
    SINCOS.since(V3_7).until(V3_7),
    SINCOS.since(V3_8).fold(folder!(fold::sincos)),
    CLASSIFICATION.named("math.isfinite").fold(folder!(|site| fold::classify(site, |x| x.value().is_finite()))),
    CLASSIFICATION.named("math.isinf").fold(folder!(|site| fold::classify(site, |x| x.value().is_infinite()))),
    CLASSIFICATION.named("math.isnan").fold(folder!(|site| fold::classify(site, |x| x.is_nan()))),
    CLASSIFICATION.named("math.isnormal").fold(folder!(fold::isnormal)),
    INT_UNARY.named("math.absi").fold(folder!(fold::absi)),
    INT_UNARY.named("math.ctlz").fold(folder!(fold::ctlz)),
    INT_UNARY.named("math.cttz").fold(folder!(fold::cttz)),
    INT_UNARY.named("math.ctpop").fold(folder!(fold::ctpop)),
    INT_BINARY.named("math.ipowi").fold(folder!(fold::ipowi)),
];
