//! The ops of `arith`: first the templates that they share, then a row for each.

use aref_ir::decl::{
    ANY, AttrShape, OpDecl, Traits, TypeConstraint, TypeRule, ValueDecl, attr, one,
};
use aref_ir::syntax::{Directive, OpDraft, OpReader, OpWriter, WriterExt};
use aref_ir::{Context, Module, Op, Result, Type};

use super::flags::{FASTMATH, OVERFLOW, ROUNDING};
use super::fold::{cast, compare, division, float, int};
use super::predicate::{FLOAT_PREDICATES, INT_PREDICATES};
use super::{CONSTANT, check, name_constant};
use crate::folding::folder;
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
    ty.element().is_signless_int() || ty.element().is_float()
});

/// `ty` with elements of `i1`.
pub(crate) fn bools_like(context: &Context, ty: &Type) -> Option<Type> {
    Some(context.with_element(ty, context.i1()))
}

pub(crate) const PURE: OpDecl = OpDecl::new("").traits(Traits::ELEMENTWISE).pure();
const COMMUTES: Traits = Traits::COMMUTATIVE;

const TWO_INTS: &[ValueDecl] = &[one("lhs", &INT_LIKE), one("rhs", &INT_LIKE)];
const TWO_FLOATS: &[ValueDecl] = &[one("lhs", &FLOAT_LIKE), one("rhs", &FLOAT_LIKE)];

/// It has no effects, but may trap, and so must not run where it would not have.
const DIVISION: OpDecl = OpDecl::new("")
    .operands(TWO_INTS)
    .results(&[one("result", &INT_LIKE)])
    .traits(Traits::ELEMENTWISE.union(Traits::SAME_TYPE))
    .effects(&[])
    .format("$lhs `,` $rhs attr-dict `:` type($result)");
pub(crate) const INT_BINARY: OpDecl = DIVISION.pure();
const WRAPPING: OpDecl = INT_BINARY
    .attrs(&[OVERFLOW])
    .format("$lhs `,` $rhs (`overflow` `` $overflowFlags^)? attr-dict `:` type($result)");
const WITH_CARRY: OpDecl = PURE.operands(TWO_INTS);
const WIDE_PRODUCT: OpDecl = PURE
    .operands(TWO_INTS)
    .results(&[one("low", &INT_LIKE), one("high", &INT_LIKE)])
    .traits(COMMUTES.union(Traits::SAME_TYPE))
    .format("$lhs `,` $rhs attr-dict `:` type($lhs)");

const DIVUI: OpDecl = DIVISION.named("arith.divui").fold(folder!(division::divui));
const DIVSI: OpDecl = DIVISION.named("arith.divsi").fold(folder!(division::divsi));
const SHRUI: OpDecl = INT_BINARY.named("arith.shrui").fold(folder!(int::shrui));
const SHRSI: OpDecl = INT_BINARY.named("arith.shrsi").fold(folder!(int::shrsi));

const fn with_exact(op: OpDecl) -> OpDecl {
    op.since(V3_7)
        .attrs(const { &[attr("isExact", AttrShape::Unit)] })
        .format("$lhs `,` $rhs (`exact` $isExact^)? attr-dict `:` type($result)")
}

pub(super) const INTEGERS: &[OpDecl] = &[
    WRAPPING
        .named("arith.addi")
        .traits(COMMUTES)
        .fold(folder!(int::addi)),
    WRAPPING.named("arith.subi").fold(folder!(int::subi)),
    WRAPPING
        .named("arith.muli")
        .traits(COMMUTES)
        .fold(folder!(int::muli)),
    WRAPPING.named("arith.shli").fold(folder!(int::shli)),
    SHRUI.until(V3_6),
    with_exact(SHRUI),
    SHRSI.until(V3_6),
    with_exact(SHRSI),
    DIVUI.until(V3_6),
    with_exact(DIVUI),
    DIVSI.until(V3_6),
    with_exact(DIVSI),
    DIVISION
        .named("arith.ceildivui")
        .fold(folder!(division::ceildivui)),
    DIVISION
        .named("arith.ceildivsi")
        .fold(folder!(division::ceildivsi)),
    DIVISION
        .named("arith.floordivsi")
        .fold(folder!(division::floordivsi)),
    DIVISION.named("arith.remui").fold(folder!(division::remui)),
    DIVISION.named("arith.remsi").fold(folder!(division::remsi)),
    INT_BINARY
        .named("arith.andi")
        .traits(COMMUTES.union(Traits::IDEMPOTENT))
        .fold(folder!(int::andi)),
    INT_BINARY
        .named("arith.ori")
        .traits(COMMUTES.union(Traits::IDEMPOTENT))
        .fold(folder!(int::ori)),
    INT_BINARY
        .named("arith.xori")
        .traits(COMMUTES)
        .fold(folder!(int::xori)),
    INT_BINARY
        .named("arith.maxsi")
        .traits(COMMUTES)
        .fold(folder!(int::maxsi)),
    INT_BINARY
        .named("arith.maxui")
        .traits(COMMUTES)
        .fold(folder!(int::maxui)),
    INT_BINARY
        .named("arith.minsi")
        .traits(COMMUTES)
        .fold(folder!(int::minsi)),
    INT_BINARY
        .named("arith.minui")
        .traits(COMMUTES)
        .fold(folder!(int::minui)),
    WITH_CARRY
        .named("arith.addui_extended")
        .results(&[one("sum", &INT_LIKE), one("overflow", &BOOL_LIKE)])
        .traits(COMMUTES.union(Traits::SAME_SHAPE))
        .rules(&[TypeRule::Same(&["lhs", "rhs", "sum"])])
        .format("$lhs `,` $rhs attr-dict `:` type($sum) `,` type($overflow)")
        .fold(folder!(int::addui_extended)),
    WITH_CARRY
        .named("arith.subui_extended")
        .since(V3_8)
        .results(&[one("diff", &INT_LIKE), one("borrow", &BOOL_LIKE)])
        .traits(Traits::SAME_SHAPE)
        .rules(&[TypeRule::Same(&["lhs", "rhs", "diff"])])
        .format("$lhs `,` $rhs attr-dict `:` type($diff) `,` type($borrow)")
        .fold(folder!(int::subui_extended)),
    WIDE_PRODUCT
        .named("arith.mulsi_extended")
        .fold(folder!(int::mulsi_extended)),
    WIDE_PRODUCT
        .named("arith.mului_extended")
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
    .traits(COMMUTES)
    .fold(folder!(float::addf));
const SUBF: OpDecl = FLOAT_BINARY.named("arith.subf").fold(folder!(float::subf));
const MULF: OpDecl = FLOAT_BINARY
    .named("arith.mulf")
    .traits(COMMUTES)
    .fold(folder!(float::mulf));
const DIVF: OpDecl = FLOAT_BINARY.named("arith.divf").fold(folder!(float::divf));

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
    FLOAT_BINARY.named("arith.remf").fold(folder!(float::remf)),
    FLOAT_BINARY
        .named("arith.maximumf")
        .traits(COMMUTES)
        .fold(folder!(float::maximumf)),
    FLOAT_BINARY
        .named("arith.minimumf")
        .traits(COMMUTES)
        .fold(folder!(float::minimumf)),
    FLOAT_BINARY
        .named("arith.maxnumf")
        .traits(COMMUTES)
        .fold(folder!(float::maxnumf)),
    FLOAT_BINARY
        .named("arith.minnumf")
        .traits(COMMUTES)
        .fold(folder!(float::minnumf)),
    FLOAT_UNARY.named("arith.negf").fold(folder!(float::negf)),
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
    .operands(&[one("in", &INT_LIKE)])
    .results(&[one("out", &INT_LIKE)])
    .verify(check::index_cast);

const EXTUI: OpDecl = INT_TO_INT
    .named("arith.extui")
    .verify(check::extension)
    .fold(folder!(cast::extui));
const TRUNCI: OpDecl = INT_TO_INT
    .named("arith.trunci")
    .verify(check::truncation)
    .fold(folder!(cast::trunci));
const UITOFP: OpDecl = INT_TO_FLOAT
    .named("arith.uitofp")
    .fold(folder!(cast::uitofp));
const INDEX_CASTUI: OpDecl = INDEX_CAST
    .named("arith.index_castui")
    .fold(folder!(cast::index_castui));

const fn with_non_negative(op: OpDecl) -> OpDecl {
    op.since(V3_8)
        .attrs(const { &[attr("nonNeg", AttrShape::Unit)] })
        .format("$in (`nneg` $nonNeg^)? attr-dict `:` type($in) `to` type($out)")
}

pub(super) const CASTS: &[OpDecl] = &[
    EXTUI.until(V3_7),
    with_non_negative(EXTUI),
    INT_TO_INT.named("arith.extsi").verify(check::extension).fold(folder!(cast::extsi)),
    TRUNCI.until(V3_4),
    TRUNCI
        .since(V3_5)
        .attrs(&[OVERFLOW])
        .format("$in (`overflow` `` $overflowFlags^)? attr-dict `:` type($in) `to` type($out)"),
    UITOFP.until(V3_7),
    with_non_negative(UITOFP),
    INT_TO_FLOAT.named("arith.sitofp").fold(folder!(cast::sitofp)),
    FLOAT_TO_INT.named("arith.fptoui").fold(folder!(cast::fptoui)),
    FLOAT_TO_INT.named("arith.fptosi").fold(folder!(cast::fptosi)),
    FLOAT_TO_FLOAT
        .named("arith.extf")
        .attrs(&[FASTMATH.optional()])
        .format("$in (`fastmath` `` $fastmath^)? attr-dict `:` type($in) `to` type($out)")
        .verify(check::extension)
        .fold(folder!(cast::extf)),
    FLOAT_TO_FLOAT.named("arith.truncf").verify(check::truncation).fold(folder!(cast::truncf)),
    FLOAT_TO_FLOAT.named("arith.convertf").since(V3_8).verify(check::reformat).fold(folder!(cast::convertf)),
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
    INDEX_CAST.named("arith.index_cast").fold(folder!(cast::index_cast)),
    INDEX_CASTUI.until(V3_7),
    with_non_negative(INDEX_CASTUI),
    CAST.named("arith.bitcast")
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
        .operands(TWO_INTS)
        .attrs(&[attr("predicate", AttrShape::Enum(&INT_PREDICATES))])
        .format("$predicate `,` $lhs `,` $rhs attr-dict `:` type($lhs)")
        .fold(folder!(compare::cmpi)),
    COMPARISON
        .named("arith.cmpf")
        .operands(TWO_FLOATS)
        .attrs(&[attr("predicate", AttrShape::Enum(&FLOAT_PREDICATES)), FASTMATH])
        .format("$predicate `,` $lhs `,` $rhs (`fastmath` `` $fastmath^)? attr-dict `:` type($lhs)")
        .fold(folder!(compare::cmpf)),
    PURE.named("arith.select")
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
