//! `math`: elementary functions, on scalars and element by element on tensors.

mod fold;

use aref_ir::decl::{Dialect, OpDecl, Traits, TypeRule, one};
use aref_ir::scalar::{FloatClass, FloatFunction, FloatOp, IntFunction, IntOp, ScalarOp};

use crate::arith::{
    self, BOOL_LIKE, FASTMATH, FLOAT_BINARY, FLOAT_LIKE, FLOAT_UNARY, INT_BINARY, INT_LIKE, PURE,
    ROUNDING, bools_like, to_nearest,
};
use crate::folding::folder;
use crate::release::{V3_6, V3_7, V3_8};
use fold::Domain;

pub use crate::generated::math::*;

pub(crate) static DIALECT: Dialect = Dialect::new("math")
    .inlinable(true)
    .ops(&[FUNCTIONS, OTHERS])
    .materialize(arith::materialize);

/// A function of one float, and the constants that it folds for.
macro_rules! function {
    ($name:literal, $function:ident) => {
        FLOAT_UNARY
            .named($name)
            .evaluates(&[ScalarOp::FloatFunction(FloatFunction::$function)])
    };
    ($name:literal, $function:ident, $domain:ident) => {
        function!($name, $function).fold(folder!(|site| fold::function(site, Domain::$domain)))
    };
}

const FUNCTIONS: &[OpDecl] = &[
    function!("math.acos", Acos, All),
    function!("math.acosh", Acosh, All),
    function!("math.asin", Asin, All),
    function!("math.asinh", Asinh, All),
    function!("math.atan", Atan, All),
    function!("math.atanh", Atanh, All),
    function!("math.cbrt", Cbrt).until(V3_7),
    function!("math.cbrt", Cbrt, All).since(V3_8),
    function!("math.cos", Cos, All),
    function!("math.cosh", Cosh, All),
    function!("math.erf", Erf, All),
    function!("math.erfc", Erfc, All),
    function!("math.exp", Exp, All),
    function!("math.exp2", Exp2, All),
    function!("math.expm1", ExpMinusOne, All),
    function!("math.log", Log, NonNegative),
    function!("math.log10", Log10, NonNegative),
    function!("math.log1p", LogOnePlus, FromMinusOne),
    function!("math.log2", Log2, NonNegative),
    function!("math.round", Round, All),
    function!("math.rsqrt", Rsqrt).until(V3_7),
    function!("math.rsqrt", Rsqrt, NonNegative).since(V3_8),
    function!("math.sin", Sin, All),
    function!("math.sinh", Sinh, All),
    function!("math.sqrt", Sqrt, NonNegative),
    function!("math.tan", Tan, All),
    function!("math.tanh", Tanh, All),
    function!("math.trunc", Trunc, All),
    function!("math.absf", Abs).fold(folder!(fold::absf)),
    function!("math.ceil", Ceil).fold(folder!(fold::integral)),
    function!("math.floor", Floor).fold(folder!(fold::integral)),
    function!("math.roundeven", RoundEven).fold(folder!(fold::integral)),
];

const INT_UNARY: OpDecl = INT_BINARY
    .operands(&[one("operand", &INT_LIKE)])
    .format("$operand attr-dict `:` type($result)")
    .fold(folder!(|site| site.evaluate_declared()));

const CLASSIFICATION: OpDecl = PURE
    .operands(FLOAT_UNARY.operands)
    .results(&[one("result", &BOOL_LIKE)])
    .attrs(&[FASTMATH])
    .rules(&[TypeRule::Derived("result", "operand", bools_like)])
    .format("$operand attr-dict `:` type($operand)")
    .fold(folder!(fold::classify));

const FMA: OpDecl = FLOAT_UNARY
    .named("math.fma")
    .evaluates_by(|m, op| to_nearest(m, op, ScalarOp::Fma))
    .operands(&[
        one("a", &FLOAT_LIKE),
        one("b", &FLOAT_LIKE),
        one("c", &FLOAT_LIKE),
    ]);

const FPOWI: OpDecl = PURE
    .named("math.fpowi")
    .evaluates(&[ScalarOp::PowInt])
    .operands(&[one("lhs", &FLOAT_LIKE), one("rhs", &INT_LIKE)])
    .results(FLOAT_UNARY.results)
    .attrs(&[FASTMATH])
    .traits(Traits::SAME_SHAPE)
    .rules(&[TypeRule::Same(&["lhs", "result"])])
    .format("$lhs `,` $rhs (`fastmath` `` $fastmath^)? attr-dict `:` type($lhs) `,` type($rhs)");

const SINCOS: OpDecl = FLOAT_UNARY
    .named("math.sincos")
    .evaluates(&[
        ScalarOp::FloatFunction(FloatFunction::Sin),
        ScalarOp::FloatFunction(FloatFunction::Cos),
    ])
    .results(&[one("sin", &FLOAT_LIKE), one("cos", &FLOAT_LIKE)])
    .format("$operand (`fastmath` `` $fastmath^)? attr-dict `:` type($operand)");

const OTHERS: &[OpDecl] = &[
    FLOAT_BINARY.named("math.atan2").evaluates(&[ScalarOp::Float(FloatOp::Atan2)]).fold(folder!(fold::atan2)),
    FLOAT_BINARY.named("math.copysign").evaluates(&[ScalarOp::Float(FloatOp::CopySign)]).fold(folder!(fold::copysign)),
    FLOAT_BINARY.named("math.powf").evaluates(&[ScalarOp::Float(FloatOp::Pow)]).fold(folder!(fold::powf)),
    FMA.until(V3_7).format("$a `,` $b `,` $c (`fastmath` `` $fastmath^)? attr-dict `:` type($result)"),
    FMA.since(V3_8)
        .attrs(&[FASTMATH, ROUNDING])
        .format("$a `,` $b `,` $c ($roundingmode^)? (`fastmath` `` $fastmath^)? attr-dict `:` type($result)"),
    FLOAT_UNARY
        .named("math.clampf")
        .evaluates(&[ScalarOp::Clamp])
        .since(V3_6)
        .operands(&[one("value", &FLOAT_LIKE), one("min", &FLOAT_LIKE), one("max", &FLOAT_LIKE)])
        .format("$value `to` ` ` `[` $min `,` $max `]` (`fastmath` `` $fastmath^)? attr-dict `:` type($result)"),
    FPOWI.until(V3_7),
    FPOWI.since(V3_8).fold(folder!(fold::fpowi)),
    SINCOS.since(V3_7).until(V3_7),
    SINCOS.since(V3_8).fold(folder!(fold::sincos)),
    CLASSIFICATION.named("math.isfinite").evaluates(&[ScalarOp::Classify(FloatClass::Finite)]),
    CLASSIFICATION.named("math.isinf").evaluates(&[ScalarOp::Classify(FloatClass::Infinite)]),
    CLASSIFICATION.named("math.isnan").evaluates(&[ScalarOp::Classify(FloatClass::Nan)]),
    CLASSIFICATION.named("math.isnormal").evaluates(&[ScalarOp::Classify(FloatClass::Normal)]),
    INT_UNARY.named("math.absi").evaluates(&[ScalarOp::IntFunction(IntFunction::Abs)]),
    INT_UNARY.named("math.ctlz").evaluates(&[ScalarOp::IntFunction(IntFunction::LeadingZeros)]),
    INT_UNARY.named("math.cttz").evaluates(&[ScalarOp::IntFunction(IntFunction::TrailingZeros)]),
    INT_UNARY.named("math.ctpop").evaluates(&[ScalarOp::IntFunction(IntFunction::CountOnes)]),
    INT_BINARY.named("math.ipowi").evaluates(&[ScalarOp::Int(IntOp::Pow)]).fold(folder!(fold::ipowi)),
];
