//! Arithmetic, casts, matrix products, and ops that talk to the launch grid or the user.

use aref_ir::decl::TypeRule::{Derived, Same};
use aref_ir::decl::{
    ANY, AttrDecl, AttrShape, Effect, EnumAttr, I32, OpDecl, Traits, attr, many, one, optional,
};
use aref_ir::scalar::{FloatFunction, FloatOp, IntOp, ScalarOp};
use aref_ir::{Module, Op, Result};

use super::attrs::{E2M1, INPUT_PRECISION, MAX_IMPRECISE, PROGRAM_DIM, SCALED_FORMAT};
use super::shape::CONVERSION;
use super::types::{
    BOOL_LIKE, FLOAT_LIKE, FLOAT_TENSOR, I64_LIKE, INT_LIKE, INT_TENSOR, NUMBER_TENSOR, PTR_LIKE,
    VALUE, mask_type,
};
use super::{GLOBAL_MEMORY, Pointer, PropagateNan, Rounding, fold};
use crate::check::{Subject, Tile, checks, ensure, same_layout};
use crate::release::{V3_8, V3_9};

pub(crate) const READ_GLOBAL: Effect = Effect::read(GLOBAL_MEMORY);
pub(crate) const WRITE_GLOBAL: Effect = Effect::write(GLOBAL_MEMORY);

pub(crate) const ASM_STRING: AttrDecl = attr("asm_string", AttrShape::String);
pub(crate) const CONSTRAINTS: AttrDecl = attr("constraints", AttrShape::String);
pub(crate) const PURE: AttrDecl = attr("pure", AttrShape::Bool);

const CAST: OpDecl = CONVERSION
    .traits(Traits::ELEMENTWISE.union(Traits::SAME_SHAPE))
    .verify(checks!(same_layout));

const BITCAST: OpDecl = CAST
    .named("tt.bitcast")
    .operands(&[one("src", &VALUE)])
    .results(&[one("result", &VALUE)])
    .verify(checks!(same_layout, check_bitcast));

const FLOAT_BINARY: OpDecl = OpDecl::new("")
    .operands(&[one("x", &FLOAT_LIKE), one("y", &FLOAT_LIKE)])
    .results(&[one("result", &FLOAT_LIKE)])
    .traits(Traits::ELEMENTWISE.union(Traits::SAME_TYPE))
    .pure()
    .format("$x `,` $y attr-dict `:` type($x)");

const DIVIDES: &[ScalarOp] = &[ScalarOp::Float(FloatOp::Div)];

const GRID_QUERY: OpDecl = OpDecl::new("")
    .results(&[one("result", &I32)])
    .attrs(&[attr("axis", PROGRAM_DIM)])
    .pure()
    .format("$axis attr-dict `:` type($result)");

const INLINE_ASM: OpDecl = OpDecl::new("tt.elementwise_inline_asm")
    .operands(&[many("args", &VALUE)])
    .results(&[many("result", &VALUE)])
    .attrs(&[
        ASM_STRING,
        CONSTRAINTS,
        PURE,
        attr("packed_element", AttrShape::Int(32)),
    ])
    .traits(Traits::ELEMENTWISE)
    .effects_by(effects_unless_pure)
    .speculatable_if(says_pure)
    .format("$asm_string attr-dict ($args^ `:` type($args))? `->` type($result)")
    .verify(checks!(same_layout, check_packing));

pub(super) static OPS: &[OpDecl] = &[
    CAST.named("tt.int_to_ptr")
        .operands(&[one("src", &I64_LIKE)])
        .results(&[one("result", &PTR_LIKE)]),
    CAST.named("tt.ptr_to_int")
        .operands(&[one("src", &PTR_LIKE)])
        .results(&[one("result", &I64_LIKE)]),
    BITCAST,
    BITCAST.since(V3_8).fold(fold::same_type),
    CAST.named("tt.fp_to_fp")
        .operands(&[one("src", &FLOAT_LIKE)])
        .results(&[one("result", &FLOAT_LIKE)])
        .attrs(&[attr("rounding", AttrShape::Enum(&Rounding::DECL)).optional()])
        .format("$src attr-dict (`,` `rounding` `=` $rounding^)? `:` type($src) `->` type($result)")
        .verify(checks!(same_layout, check_rounding))
        .fold(fold::float_cast),
    FLOAT_BINARY.named("tt.precise_divf").evaluates(DIVIDES),
    FLOAT_BINARY
        .named("tt.approx_divf")
        .evaluates(DIVIDES)
        .since(V3_9),
    FLOAT_BINARY
        .named("tt.mulhiui")
        .evaluates(&[ScalarOp::Int(IntOp::MulHighUnsigned)])
        .operands(&[one("x", &INT_LIKE), one("y", &INT_LIKE)])
        .results(&[one("result", &INT_LIKE)]),
    FLOAT_BINARY
        .named("tt.precise_sqrt")
        .evaluates(&[ScalarOp::FloatFunction(FloatFunction::Sqrt)])
        .operands(&[one("x", &FLOAT_LIKE)])
        .format("$x attr-dict `:` type($x)"),
    FLOAT_BINARY
        .named("tt.clampf")
        .operands(&[
            one("x", &FLOAT_LIKE),
            one("min", &FLOAT_LIKE),
            one("max", &FLOAT_LIKE),
        ])
        .attrs(&[attr("propagateNan", AttrShape::Enum(&PropagateNan::DECL))])
        .format(
            "$x `,` $min `,` $max `,` `propagateNan` `=` $propagateNan attr-dict `:` type($result)",
        ),
    OpDecl::new("tt.dot")
        .operands(&[
            one("a", &NUMBER_TENSOR),
            one("b", &NUMBER_TENSOR),
            one("c", &NUMBER_TENSOR),
        ])
        .results(&[one("d", &NUMBER_TENSOR)])
        .attrs(&[INPUT_PRECISION, MAX_IMPRECISE])
        .pure()
        .rules(&[Same(&["d", "c"])])
        .format(
            "$a `,` $b `,` $c (`,` `inputPrecision` `=` $inputPrecision^)? attr-dict \
             `:` type($a) `*` type($b) `->` type($d)",
        )
        .verify(checks!(|op| check_product(op, "c"), check_factors)),
    OpDecl::new("tt.dot_scaled")
        .operands(&[
            one("a", &NUMBER_TENSOR),
            one("b", &NUMBER_TENSOR),
            one("c", &FLOAT_TENSOR),
            optional("a_scale", &NUMBER_TENSOR),
            optional("b_scale", &NUMBER_TENSOR),
        ])
        .results(&[one("d", &FLOAT_TENSOR)])
        .attrs(&[
            attr("a_elem_type", SCALED_FORMAT),
            attr("b_elem_type", SCALED_FORMAT),
            attr("fastMath", AttrShape::Bool),
            attr("lhs_k_pack", AttrShape::Bool).default(1),
            attr("rhs_k_pack", AttrShape::Bool).default(1),
        ])
        .traits(Traits::OPERAND_SEGMENTS)
        .pure()
        .rules(&[Same(&["d", "c"])])
        .format(
            "$a (`scale` $a_scale^)? `,` $b (`scale` $b_scale^)? `,` $c \
             `lhs` `=` $a_elem_type `rhs` `=` $b_elem_type attr-dict \
             `:` type($a) (`,` type($a_scale)^)? `*` type($b) (`,` type($b_scale)^)? `->` type($d)",
        )
        .verify(checks!(check_scaled_product)),
    OpDecl::new("tt.histogram")
        .operands(&[one("src", &INT_TENSOR), optional("mask", &BOOL_LIKE)])
        .results(&[one("result", &INT_TENSOR)])
        .pure()
        .rules(&[Derived("mask", "src", mask_type)])
        .format("$src (`,` $mask^)? attr-dict `:` type($src) `->` type($result)"),
    INLINE_ASM,
    INLINE_ASM.since(V3_9).operands(&[many("args", &ANY)]),
    OpDecl::new("tt.extern_elementwise")
        .operands(&[many("srcs", &VALUE)])
        .results(&[one("result", &VALUE)])
        .attrs(&[
            attr("libname", AttrShape::String),
            attr("libpath", AttrShape::String),
            attr("symbol", AttrShape::String),
            PURE,
        ])
        .traits(Traits::ELEMENTWISE)
        .effects_by(effects_unless_pure)
        .speculatable_if(says_pure)
        .format("operands attr-dict `:` functional-type(operands, $result)")
        .verify(checks!(same_layout)),
    GRID_QUERY.named("tt.get_program_id"),
    GRID_QUERY.named("tt.get_num_programs"),
    OpDecl::new("tt.grid_dependency_wait")
        .since(V3_9)
        .effects(&[READ_GLOBAL, WRITE_GLOBAL])
        .format("attr-dict"),
    OpDecl::new("tt.grid_dependency_launch_dependents")
        .since(V3_9)
        .effects(&[WRITE_GLOBAL])
        .format("attr-dict"),
    OpDecl::new("tt.print")
        .operands(&[many("args", &VALUE)])
        .attrs(&[
            attr("prefix", AttrShape::String),
            attr("hex", AttrShape::Bool),
            attr("isSigned", AttrShape::Ints(32)),
        ])
        .effects(&[WRITE_GLOBAL])
        .format("$prefix attr-dict (`:` $args^ `:` type($args))?"),
    OpDecl::new("tt.assert")
        .operands(&[one("condition", &BOOL_LIKE)])
        .attrs(&[attr("message", AttrShape::String)])
        .effects(&[WRITE_GLOBAL])
        .format("$condition `,` $message attr-dict `:` type($condition)"),
];

/// Foreign code may read and write anything, unless its attribute `pure` is true.
pub(crate) fn effects_unless_pure(module: &Module, op: Op) -> &'static [Effect] {
    const ANYTHING: &[Effect] = &[Effect::write(""), Effect::read("")];
    if says_pure(module, op) { &[] } else { ANYTHING }
}

pub(crate) fn says_pure(module: &Module, op: Op) -> bool {
    module.flag(op, PURE.name)
}

fn check_bitcast(op: Subject<'_>) -> Result {
    let (from, to) = (op.ty("src").element(), op.ty("result").element());
    let space = |ty| Pointer::of(ty).map(|pointer| pointer.address_space);
    let is_castable = space(from) == space(to) && from.bit_width() == to.bit_width();
    ensure!(
        op,
        is_castable,
        "cannot bitcast '{from}' to '{to}': their sizes or address spaces differ"
    );
    Ok(())
}

fn check_rounding(op: Subject<'_>) -> Result {
    let narrows = op.ty("result").element().bit_width() < op.ty("src").element().bit_width();
    ensure!(
        op,
        !narrows || op.module.attr(op.op, "rounding").is_some(),
        "needs a rounding mode for an FP downcast"
    );
    Ok(())
}

fn check_packing(op: Subject<'_>) -> Result {
    let Some(first) = op.optional("args").filter(|first| first.is_tensor()) else {
        return Ok(());
    };
    let (size, packed) = (Tile::of(first).size(), op.int("packed_element"));
    let is_whole = size.checked_rem(packed) == Some(0);
    ensure!(
        op,
        is_whole,
        "number of input elements {size} must be a multiple of packed_element, {packed}"
    );
    Ok(())
}

/// The role `accumulator` has the shape of the product of `a` and `b`.
pub(crate) fn check_product(op: Subject<'_>, accumulator: &'static str) -> Result {
    check_packed_product(op, accumulator, [1, 1], [1, 1])
}

/// Like [`check_product`], where a row and a column of each factor stand for this many of the product's.
fn check_packed_product(
    op: Subject<'_>,
    accumulator: &'static str,
    a_packs: [i64; 2],
    b_packs: [i64; 2],
) -> Result {
    let matrix = |role, packs: [i64; 2]| match *op.tile(role).shape {
        [ref batch @ .., rows, columns] if batch.len() <= 1 => Ok((
            batch.first().copied(),
            rows.saturating_mul(packs[0]),
            columns.saturating_mul(packs[1]),
        )),
        _ => op.fail("expected operands to be 2d or 3d"),
    };
    let (a_batch, m, a_k) = matrix("a", a_packs)?;
    let (b_batch, b_k, n) = matrix("b", b_packs)?;
    ensure!(
        op,
        a_k == b_k,
        "expected the {a_k} columns of the first operand to match the {b_k} rows of the second"
    );
    let is_product = a_batch == b_batch && matrix(accumulator, [1, 1])? == (a_batch, m, n);
    ensure!(
        op,
        is_product,
        "expected an accumulator of {m}x{n}, with the same batch as both operands"
    );
    Ok(())
}

fn check_scaled_product(op: Subject<'_>) -> Result {
    let packs = |format, packs_k| match (op.int(format), op.flag(packs_k)) {
        (E2M1, true) => (1, 2),
        (E2M1, false) => (2, 1),
        _ => (1, 1),
    };
    let ((m, a_k), (n, b_k)) = (
        packs("a_elem_type", "lhs_k_pack"),
        packs("b_elem_type", "rhs_k_pack"),
    );
    check_packed_product(op, "c", [m, a_k], [b_k, n])
}

fn check_factors(op: Subject<'_>) -> Result {
    let (a, b) = (op.ty("a"), op.ty("b"));
    let has_same_width = a.element().bit_width() == b.element().bit_width();
    ensure!(
        op,
        has_same_width,
        "element types of operands A and B must have same bit width"
    );
    ensure!(
        op,
        a.encoding().is_some() == b.encoding().is_some(),
        "mismatching encoding between A and B operands"
    );
    ensure!(
        op,
        a.encoding().is_none() || op.ty("c").encoding().is_some(),
        "lacks the encoding of its C operand"
    );
    Ok(())
}
