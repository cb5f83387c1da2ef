//! The ops of `arith`: first the templates that they share, then a row for each.

use aref_ir::decl::{
    ANY, AttrShape, EnumAttr, OpDecl, Traits, TypeConstraint, TypeRule, ValueDecl, attr, one,
};
use aref_ir::scalar::{Cast, FloatFunction, FloatOp, IntOp, ScalarOp};
use aref_ir::syntax::{Directive, OpDraft, OpReader, OpWriter, WriterExt};
use aref_ir::{Attr, AttrKind, Context, Module, Op, Result, Type};

use super::flags::{FASTMATH, OVERFLOW, ROUNDING, RoundingMode};
use super::fold::{cast, compare, division, float, int};
use super::{
    CONSTANT, Cmpf, Cmpi, FloatPredicate, IntPredicate, canonicalize, check, name_constant,
};
use crate::folding::{Int, folder, uniform};
use crate::release::{V3_4, V3_5, V3_6, V3_7, V3_8};

pub(crate) const INT_LIKE: TypeConstraint = TypeConstraint::new("signless-integer-like", |ty| {
    ty.element().is_signless_int() || ty.element().is_index()
});
pub(crate) const FLOAT_LIKE: TypeConstraint =
    TypeConstraint::new("floating-point-like", |ty| ty.element().is_float());
pub(crate) const BOOL_LIKE: TypeConstraint =
    TypeConstraint::new("bool-like", |ty| ty.element().is_int(1));
const FIXED_INT_LIKE: TypeConstraint =
    TypeConstraint::new("signless-fixed-width-integer-like", |ty| {
        ty.element().is_signless_int()
    });
const BITS_LIKE: TypeConstraint = TypeConstraint::new("signless-integer-or-float-like", |ty| {
    check::element_of(ty).is_signless_int() || check::element_of(ty).is_float()
});
const INTS_IN_ANY_SHAPE: TypeConstraint = TypeConstraint::new("signless-integer-like", |ty| {
    check::element_of(ty).is_signless_int() || check::element_of(ty).is_index()
});

/// `ty` with elements of `i1`.
pub(crate) fn bools_like(context: &Context, ty: &Type) -> Option<Type> {
    Some(context.with_element(ty, context.i1()))
}

pub(crate) const PURE: OpDecl = OpDecl::new("").traits(Traits::ELEMENTWISE).pure();
const COMMUTES: Traits = Traits::COMMUTATIVE;

/// The evaluation of an op whose results are these functions of two integers.
macro_rules! ints {
    ($($op:ident),*) => {
        &[$(ScalarOp::Int(IntOp::$op)),*]
    };
}

const SIGNED: &[ScalarOp] = &[ScalarOp::Cast(Cast::Signed)];
const UNSIGNED: &[ScalarOp] = &[ScalarOp::Cast(Cast::Unsigned)];
const BITS: &[ScalarOp] = &[ScalarOp::Cast(Cast::Bits)];

const TWO_INTS: &[ValueDecl] = &[one("lhs", &INT_LIKE), one("rhs", &INT_LIKE)];
const TWO_FLOATS: &[ValueDecl] = &[one("lhs", &FLOAT_LIKE), one("rhs", &FLOAT_LIKE)];

/// It has no effects, but may trap, unless its divisor is known to be safe.
const DIVISION: OpDecl = OpDecl::new("")
    .operands(TWO_INTS)
    .results(&[one("result", &INT_LIKE)])
    .traits(Traits::ELEMENTWISE.union(Traits::SAME_TYPE))
    .effects(&[])
    .format("$lhs `,` $rhs attr-dict `:` type($result)");
pub(crate) const INT_BINARY: OpDecl = DIVISION.pure();
const UNSIGNED_DIVISION: OpDecl =
    DIVISION.speculatable_if(|m, op| all_divisors(m, op, |it| it != 0));
/// MLIR asks whether the range of the divisors holds 0 or -1.
const SIGNED_DIVISION: OpDecl = DIVISION
    .speculatable_if(|m, op| all_divisors(m, op, |it| it > 0) || all_divisors(m, op, |it| it < -1));
/// MLIR took a remainder to be harmless before version 23.
const REMAINDER: OpDecl = DIVISION
    .speculatable_if(|m, op| m.context().version() < V3_8 || all_divisors(m, op, |it| it != 0));
const WRAPPING: OpDecl = INT_BINARY
    .attrs(&[OVERFLOW])
    .format("$lhs `,` $rhs (`overflow` `` $overflowFlags^)? attr-dict `:` type($result)");
const WITH_CARRY: OpDecl = PURE.operands(TWO_INTS);
const WIDE_PRODUCT: OpDecl = PURE
    .operands(TWO_INTS)
    .results(&[one("low", &INT_LIKE), one("high", &INT_LIKE)])
    .traits(COMMUTES.union(Traits::SAME_TYPE))
    .format("$lhs `,` $rhs attr-dict `:` type($lhs)");

const DIVUI: OpDecl = UNSIGNED_DIVISION
    .named("arith.divui")
    .evaluates(ints!(DivUnsigned))
    .fold(folder!(division::divui));
const DIVSI: OpDecl = SIGNED_DIVISION
    .named("arith.divsi")
    .evaluates(ints!(Div))
    .fold(folder!(division::divsi));
const SHRUI: OpDecl = INT_BINARY
    .named("arith.shrui")
    .evaluates(ints!(ShiftRightUnsigned))
    .fold(folder!(int::shrui));
const SHRSI: OpDecl = INT_BINARY
    .named("arith.shrsi")
    .evaluates(ints!(ShiftRight))
    .fold(folder!(int::shrsi));

const fn with_exact(op: OpDecl) -> OpDecl {
    op.since(V3_7)
        .attrs(const { &[attr("isExact", AttrShape::Unit)] })
        .format("$lhs `,` $rhs (`exact` $isExact^)? attr-dict `:` type($result)")
}

pub(super) const INTEGERS: &[OpDecl] = &[
    WRAPPING
        .named("arith.addi")
        .canonicalize(canonicalize::ADDI)
        .evaluates(ints!(Add))
        .traits(COMMUTES)
        .fold(folder!(int::addi)),
    WRAPPING
        .named("arith.subi")
        .canonicalize(canonicalize::SUBI)
        .evaluates(ints!(Sub))
        .fold(folder!(int::subi)),
    WRAPPING
        .named("arith.muli")
        .canonicalize(canonicalize::MULI)
        .evaluates(ints!(Mul))
        .traits(COMMUTES)
        .fold(folder!(int::muli)),
    WRAPPING
        .named("arith.shli")
        .evaluates(ints!(ShiftLeft))
        .fold(folder!(int::shli)),
    SHRUI.until(V3_6),
    with_exact(SHRUI),
    SHRSI.until(V3_6),
    with_exact(SHRSI),
    DIVUI.until(V3_6),
    with_exact(DIVUI),
    DIVSI.until(V3_6),
    with_exact(DIVSI),
    UNSIGNED_DIVISION
        .named("arith.ceildivui")
        .evaluates(ints!(CeilDivUnsigned))
        .fold(folder!(division::ceildivui)),
    SIGNED_DIVISION
        .named("arith.ceildivsi")
        .evaluates(ints!(CeilDiv))
        .fold(folder!(division::ceildivsi)),
    INT_BINARY
        .named("arith.floordivsi")
        .evaluates(ints!(FloorDiv))
        .fold(folder!(division::floordivsi)),
    REMAINDER
        .named("arith.remui")
        .evaluates(ints!(RemUnsigned))
        .fold(folder!(division::remainder)),
    REMAINDER
        .named("arith.remsi")
        .evaluates(ints!(Rem))
        .fold(folder!(division::remainder)),
    INT_BINARY
        .named("arith.andi")
        .canonicalize(canonicalize::BITWISE)
        .evaluates(ints!(And))
        .traits(COMMUTES.union(Traits::IDEMPOTENT))
        .fold(folder!(int::andi)),
    INT_BINARY
        .named("arith.ori")
        .canonicalize(canonicalize::BITWISE)
        .evaluates(ints!(Or))
        .traits(COMMUTES.union(Traits::IDEMPOTENT))
        .fold(folder!(int::ori)),
    INT_BINARY
        .named("arith.xori")
        .canonicalize(canonicalize::BITWISE)
        .evaluates(ints!(Xor))
        .traits(COMMUTES)
        .fold(folder!(int::xori)),
    INT_BINARY
        .named("arith.maxsi")
        .evaluates(ints!(Max))
        .traits(COMMUTES)
        .fold(folder!(int::maxsi)),
    INT_BINARY
        .named("arith.maxui")
        .evaluates(ints!(MaxUnsigned))
        .traits(COMMUTES)
        .fold(folder!(int::maxui)),
    INT_BINARY
        .named("arith.minsi")
        .evaluates(ints!(Min))
        .traits(COMMUTES)
        .fold(folder!(int::minsi)),
    INT_BINARY
        .named("arith.minui")
        .evaluates(ints!(MinUnsigned))
        .traits(COMMUTES)
        .fold(folder!(int::minui)),
    WITH_CARRY
        .named("arith.addui_extended")
        .canonicalize(canonicalize::ADDUI_EXTENDED)
        .evaluates(ints!(Add, Carry))
        .results(&[one("sum", &INT_LIKE), one("overflow", &BOOL_LIKE)])
        .traits(COMMUTES.union(Traits::SAME_SHAPE))
        .rules(&[TypeRule::Same(&["lhs", "rhs", "sum"])])
        .format("$lhs `,` $rhs attr-dict `:` type($sum) `,` type($overflow)")
        .fold(folder!(int::addui_extended)),
    WITH_CARRY
        .named("arith.subui_extended")
        .canonicalize(canonicalize::SUBUI_EXTENDED)
        .evaluates(ints!(Sub, LessUnsigned))
        .since(V3_8)
        .results(&[one("diff", &INT_LIKE), one("borrow", &BOOL_LIKE)])
        .traits(Traits::SAME_SHAPE)
        .rules(&[TypeRule::Same(&["lhs", "rhs", "diff"])])
        .format("$lhs `,` $rhs attr-dict `:` type($diff) `,` type($borrow)")
        .fold(folder!(int::subui_extended)),
    WIDE_PRODUCT
        .named("arith.mulsi_extended")
        .canonicalize(canonicalize::MULSI_EXTENDED)
        .evaluates(ints!(Mul, MulHigh))
        .fold(folder!(int::mulsi_extended)),
    WIDE_PRODUCT
        .named("arith.mului_extended")
        .canonicalize(canonicalize::MULUI_EXTENDED)
        .evaluates(ints!(Mul, MulHighUnsigned))
        .fold(folder!(int::mului_extended)),
];

pub(crate) const FLOAT_UNARY: OpDecl = PURE
    .operands(&[one("operand", &FLOAT_LIKE)])
    .results(&[one("result", &FLOAT_LIKE)])
    .attrs(&[FASTMATH])
    .traits(Traits::SAME_TYPE)
    .format("$operand (`fastmath` `` $fastmath^)? attr-dict `:` type($result)");
pub(crate) const FLOAT_BINARY: OpDecl = FLOAT_UNARY
    .operands(TWO_FLOATS)
    .format("$lhs `,` $rhs (`fastmath` `` $fastmath^)? attr-dict `:` type($result)");

const ADDF: OpDecl = FLOAT_BINARY
    .named("arith.addf")
    .canonicalize(canonicalize::ADDF)
    .evaluates_by(|m, op| to_nearest(m, op, ScalarOp::Float(FloatOp::Add)))
    .traits(COMMUTES)
    .fold(folder!(float::addf));
const SUBF: OpDecl = FLOAT_BINARY
    .named("arith.subf")
    .canonicalize(canonicalize::SUBF)
    .evaluates_by(|m, op| to_nearest(m, op, ScalarOp::Float(FloatOp::Sub)))
    .fold(folder!(float::subf));
const MULF: OpDecl = FLOAT_BINARY
    .named("arith.mulf")
    .canonicalize(canonicalize::SCALING)
    .evaluates_by(|m, op| to_nearest(m, op, ScalarOp::Float(FloatOp::Mul)))
    .traits(COMMUTES)
    .fold(folder!(float::mulf));
const DIVF: OpDecl = FLOAT_BINARY
    .named("arith.divf")
    .canonicalize(canonicalize::SCALING)
    .evaluates_by(|m, op| to_nearest(m, op, ScalarOp::Float(FloatOp::Div)))
    .fold(folder!(float::divf));

const fn with_rounding(op: OpDecl) -> OpDecl {
    op.since(V3_8).attrs(&[FASTMATH, ROUNDING]).format(
        "$lhs `,` $rhs ($roundingmode^)? (`fastmath` `` $fastmath^)? attr-dict `:` type($result)",
    )
}

pub(super) const FLOATS: &[OpDecl] = &[
    ADDF.until(V3_7),
    with_rounding(ADDF),
    SUBF.until(V3_7),
    with_rounding(SUBF),
    MULF.until(V3_7),
    with_rounding(MULF),
    DIVF.until(V3_7),
    with_rounding(DIVF),
    FLOAT_BINARY
        .named("arith.remf")
        .evaluates(&[ScalarOp::Float(FloatOp::Rem)])
        .fold(folder!(float::remf)),
    FLOAT_BINARY
        .named("arith.maximumf")
        .evaluates(&[ScalarOp::Float(FloatOp::Maximum)])
        .traits(COMMUTES)
        .fold(folder!(float::maximumf)),
    FLOAT_BINARY
        .named("arith.minimumf")
        .evaluates(&[ScalarOp::Float(FloatOp::Minimum)])
        .traits(COMMUTES)
        .fold(folder!(float::minimumf)),
    FLOAT_BINARY
        .named("arith.maxnumf")
        .evaluates(&[ScalarOp::Float(FloatOp::MaxNumber)])
        .traits(COMMUTES)
        .fold(folder!(float::maxnumf)),
    FLOAT_BINARY
        .named("arith.minnumf")
        .evaluates(&[ScalarOp::Float(FloatOp::MinNumber)])
        .traits(COMMUTES)
        .fold(folder!(float::minnumf)),
    FLOAT_UNARY
        .named("arith.negf")
        .evaluates(&[ScalarOp::FloatFunction(FloatFunction::Neg)])
        .fold(folder!(float::negf)),
    FLOAT_UNARY
        .named("arith.flush_denormals")
        .since(V3_8)
        .fold(folder!(float::flush_denormals)),
];

const CAST: OpDecl = PURE.format("$in attr-dict `:` type($in) `to` type($out)");
const INT_TO_INT: OpDecl = CAST
    .operands(&[one("in", &FIXED_INT_LIKE)])
    .results(&[one("out", &FIXED_INT_LIKE)]);
const INT_TO_FLOAT: OpDecl = INT_TO_INT
    .results(&[one("out", &FLOAT_LIKE)])
    .verify(check::conversion);
const FLOAT_TO_INT: OpDecl = INT_TO_INT
    .operands(&[one("in", &FLOAT_LIKE)])
    .verify(check::conversion);
const FLOAT_TO_FLOAT: OpDecl = FLOAT_TO_INT
    .results(&[one("out", &FLOAT_LIKE)])
    .attrs(&[ROUNDING, FASTMATH.optional()])
    .format(
        "$in ($roundingmode^)? (`fastmath` `` $fastmath^)? attr-dict `:` type($in) `to` type($out)",
    );
const SCALING: OpDecl =
    FLOAT_TO_FLOAT.operands(&[one("in", &FLOAT_LIKE), one("scale", &FLOAT_LIKE)]);
const INDEX_CAST: OpDecl = CAST
    .operands(&[one("in", &INTS_IN_ANY_SHAPE)])
    .results(&[one("out", &INTS_IN_ANY_SHAPE)])
    .verify(check::index_cast);

const EXTUI: OpDecl = INT_TO_INT
    .named("arith.extui")
    .evaluates(UNSIGNED)
    .verify(check::extension)
    .fold(folder!(cast::extui));
const TRUNCI: OpDecl = INT_TO_INT
    .named("arith.trunci")
    .canonicalize(canonicalize::TRUNCI)
    .evaluates(SIGNED)
    .verify(check::truncation)
    .fold(folder!(cast::trunci));
const UITOFP: OpDecl = INT_TO_FLOAT
    .named("arith.uitofp")
    .canonicalize(canonicalize::UITOFP)
    .evaluates(UNSIGNED)
    .fold(folder!(|site| site.evaluate_declared()));
const INDEX_CASTUI: OpDecl = INDEX_CAST
    .named("arith.index_castui")
    .canonicalize(canonicalize::INDEX_CASTUI)
    .evaluates(UNSIGNED)
    .fold(folder!(cast::index_cast));

const fn with_non_negative(op: OpDecl) -> OpDecl {
    op.since(V3_8)
        .attrs(const { &[attr("nonNeg", AttrShape::Unit)] })
        .format("$in (`nneg` $nonNeg^)? attr-dict `:` type($in) `to` type($out)")
}

pub(super) const CASTS: &[OpDecl] = &[
    EXTUI.until(V3_7),
    with_non_negative(EXTUI),
    INT_TO_INT.named("arith.extsi").canonicalize(canonicalize::EXTSI).evaluates(SIGNED).verify(check::extension).fold(folder!(cast::extsi)),
    TRUNCI.until(V3_4),
    TRUNCI
        .since(V3_5)
        .attrs(&[OVERFLOW])
        .format("$in (`overflow` `` $overflowFlags^)? attr-dict `:` type($in) `to` type($out)"),
    UITOFP.until(V3_7),
    with_non_negative(UITOFP),
    INT_TO_FLOAT.named("arith.sitofp").canonicalize(canonicalize::SITOFP).evaluates(SIGNED).fold(folder!(|site| site.evaluate_declared())),
    FLOAT_TO_INT.named("arith.fptoui").evaluates(UNSIGNED).fold(folder!(|site| site.evaluate_declared())),
    FLOAT_TO_INT.named("arith.fptosi").evaluates(SIGNED).fold(folder!(|site| site.evaluate_declared())),
    FLOAT_TO_FLOAT
        .named("arith.extf").evaluates(SIGNED)
        .attrs(&[FASTMATH.optional()])
        .format("$in (`fastmath` `` $fastmath^)? attr-dict `:` type($in) `to` type($out)")
        .verify(check::extension)
        .fold(folder!(cast::extf)),
    FLOAT_TO_FLOAT
        .named("arith.truncf")
        .canonicalize(canonicalize::TRUNCF)
        .evaluates_by(|m, op| to_nearest(m, op, SIGNED[0]))
        .verify(check::truncation).fold(folder!(cast::truncf)),
    FLOAT_TO_FLOAT
        .named("arith.convertf")
        .evaluates_by(|m, op| to_nearest(m, op, SIGNED[0]))
        .since(V3_8).verify(check::reformat).fold(folder!(cast::convertf)),
    SCALING
        .named("arith.scaling_extf")
        .attrs(&[FASTMATH.optional()])
        .format("$in `,` $scale (`fastmath` `` $fastmath^)? attr-dict `:` type($in) `,` type($scale) `to` type($out)")
        .verify(check::extension),
    SCALING
        .named("arith.scaling_truncf")
        .format(
            "$in `,` $scale ($roundingmode^)? (`fastmath` `` $fastmath^)? attr-dict \
             `:` type($in) `,` type($scale) `to` type($out)",
        )
        .verify(check::truncation),
    INDEX_CAST.named("arith.index_cast").canonicalize(canonicalize::INDEX_CAST).evaluates(SIGNED).fold(folder!(cast::index_cast)),
    INDEX_CASTUI.until(V3_7),
    with_non_negative(INDEX_CASTUI),
    CAST.named("arith.bitcast").canonicalize(canonicalize::BITCAST).evaluates(BITS)
        .operands(&[one("in", &BITS_LIKE)])
        .results(&[one("out", &BITS_LIKE)])
        .verify(check::bitcast)
        .fold(folder!(cast::bitcast)),
];

const COMPARISON: OpDecl = PURE
    .results(&[one("result", &BOOL_LIKE)])
    .traits(Traits::SAME_OPERAND_TYPE)
    .rules(&[TypeRule::Derived("result", "lhs", bools_like)]);

pub(super) const OTHERS: &[OpDecl] = &[
    OpDecl::new(CONSTANT)
        .results(&[one("result", &ANY)])
        .attrs(&[attr("value", AttrShape::Where("typed attribute", |value| value.ty().is_some()))])
        .traits(Traits::CONSTANT)
        .pure()
        .rules(&[TypeRule::Same(&["value", "result"])])
        .format("attr-dict $value")
        .verify(check::constant)
        .name_result(name_constant),
    COMPARISON
        .named("arith.cmpi")
        .canonicalize(canonicalize::CMPI)
        .operands(TWO_INTS)
        .attrs(&[attr("predicate", AttrShape::Enum(&IntPredicate::DECL))])
        .evaluates_by(|m, op| Some(ScalarOp::Int(Cmpi(op).predicate(m).comparison())))
        .format("$predicate `,` $lhs `,` $rhs attr-dict `:` type($lhs)")
        .fold(folder!(compare::cmpi)),
    COMPARISON
        .named("arith.cmpf")
        .canonicalize(canonicalize::CMPF)
        .operands(TWO_FLOATS)
        .attrs(&[attr("predicate", AttrShape::Enum(&FloatPredicate::DECL)), FASTMATH])
        .evaluates_by(|m, op| Some(ScalarOp::CompareFloats(Cmpf(op).predicate(m))))
        .format("$predicate `,` $lhs `,` $rhs (`fastmath` `` $fastmath^)? attr-dict `:` type($lhs)")
        .fold(folder!(compare::cmpf)),
    PURE.named("arith.select").canonicalize(canonicalize::SELECT)
        .evaluates(&[ScalarOp::Select])
        .operands(&[one("condition", &BOOL_LIKE), one("true_value", &ANY), one("false_value", &ANY)])
        .results(&[one("result", &ANY)])
        .rules(&[TypeRule::Same(&["true_value", "false_value", "result"])])
        .format(
            "$condition `,` $true_value `,` $false_value attr-dict `:` custom<Types>(type($condition), type($result))",
        )
        .directives(&[Directive::new("Types", read_select_types, write_select_types)])
        .verify(check::select)
        .fold(folder!(compare::select)),
];

/// The divisor of a quotient or a remainder, if it is one constant in every element.
pub fn divisor(module: &Module, op: Op) -> Option<i128> {
    let constant = module.constant(module.operand_in(op, "rhs")?)?;
    Some(uniform::<Int>(constant)?.signed)
}

/// Whether the divisor of a quotient or a remainder is a constant, each element of which passes `test`.
fn all_divisors(module: &Module, op: Op, test: fn(i128) -> bool) -> bool {
    let constant = module
        .operand_in(op, "rhs")
        .and_then(|rhs| module.constant(rhs));
    match constant.map(Attr::kind) {
        Some(AttrKind::Int { value, .. }) => test(*value),
        Some(AttrKind::Dense { values, .. }) => values.iter().all(|&value| test(value.into())),
        _ => false,
    }
}

/// `evaluation`, unless `op` asks for a rounding that scalar ops do not model.
pub(crate) fn to_nearest(module: &Module, op: Op, evaluation: ScalarOp) -> Option<ScalarOp> {
    match module.int_attr(op, ROUNDING.name) {
        Some(mode) if mode != RoundingMode::NearestEven.case() => None,
        _ => Some(evaluation),
    }
}

/// The result's type, after the condition's unless that is `i1`.
fn read_select_types(reader: &mut dyn OpReader, draft: &mut OpDraft) -> Result {
    let first = reader.ty()?;
    let (condition, result) = if reader.eat(",") {
        (first, reader.ty()?)
    } else {
        (reader.context().i1(), first)
    };
    draft.add_types("condition", [condition]);
    draft.add_types("result", [result]);
    Ok(())
}

fn write_select_types(writer: &mut dyn OpWriter, module: &Module, op: Op) {
    let mask = Some(module.ty(module.operands(op)[0])).filter(|condition| !condition.is_int(1));
    writer.types(mask.into_iter().chain([module.ty(module.result(op, 0))]));
}
