//! The rest of `ttg`: conversions between layouts, block-wide barriers, and helpers of the pipeliner.

use aref_ir::decl::TypeRule::Same;
use aref_ir::decl::{
    ANY, Arity, AttrDecl, AttrShape, Effect, EnumDecl, I1, I32, OpDecl, Traits, TypeConstraint,
    attr, many, one, region,
};
use aref_ir::syntax::{Directive, OpDraft, OpReader, OpWriter, WriterExt};
use aref_ir::{Module, Op, Result};

use crate::check::{Subject, checks, ensure};
use crate::release::{V3_6, V3_7, V3_8, V3_9};
use crate::tt::GLOBAL_MEMORY;
use crate::tt::attrs::AXIS;
use crate::tt::compute::{ASM_STRING, CONSTRAINTS, PURE, effects_unless_pure, says_pure};
use crate::tt::reduce::RETURN;
use crate::tt::shape::CONVERSION;
use crate::tt::types::{FLOAT_TENSOR, INT_TENSOR, POINTER, VALUE};

const COUNTER: TypeConstraint = TypeConstraint::new("signless integer or index", |ty| {
    ty.is_signless_int() || ty.is_index()
});

#[rustfmt::skip]
const ADDRESS_SPACES: EnumDecl = EnumDecl::new(&[
    ("none", 0), ("local", 1), ("global_read", 2), ("global_write", 4), ("tensor_read", 8), ("tensor_write", 16),
    ("all", 31),
]).bits("|");

const CONVERT_LAYOUT: OpDecl = CONVERSION
    .named("ttg.convert_layout")
    .traits(Traits::SAME_SHAPE.union(Traits::SAME_ELEMENT));

const BYTES: AttrDecl = attr("nbytes", AttrShape::Int(32));
const ALIGNMENT: AttrDecl = attr("alignment", AttrShape::Int(32));
const SCRATCH_ALLOC: OpDecl = OpDecl::new("ttg.global_scratch_alloc")
    .results(&[one("result", &POINTER)])
    .attrs(&[BYTES, ALIGNMENT])
    .effects(&[Effect::allocate(GLOBAL_MEMORY).on("result")])
    .format("attr-dict `:` qualified(type($result))");

pub(super) static OPS: &[OpDecl] = &[
    CONVERT_LAYOUT,
    CONVERT_LAYOUT.since(V3_9).attrs(&[attr("force_warp_shuffle", AttrShape::Unit)]),
    CONVERSION
        .named("ttg.fp4_to_fp")
        .operands(&[one("src", &INT_TENSOR)])
        .results(&[one("result", &FLOAT_TENSOR)])
        .attrs(&[AXIS])
        .verify(checks!(check_unpacked)),
    SCRATCH_ALLOC,
    SCRATCH_ALLOC.since(V3_7).attrs(&[BYTES, ALIGNMENT, attr("backend", AttrShape::StringOr("default")).default(0)]),
    SCRATCH_ALLOC.since(V3_8).attrs(&[
        BYTES,
        ALIGNMENT,
        attr("third_party_allocation", AttrShape::Unit),
        attr("shared_cluster_state", AttrShape::Unit),
    ]),
    OpDecl::new("ttg.local_barrier").since(V3_6).until(V3_6).format("attr-dict"),
    OpDecl::new("ttg.barrier")
        .since(V3_7)
        .attrs(&[attr("addrSpace", AttrShape::Enum(&ADDRESS_SPACES))])
        .format("custom<Spaces>")
        .directives(&[Directive::new("Spaces", read_spaces, write_spaces)]),
    OpDecl::new("ttg.warp_id")
        .since(V3_7)
        .results(&[one("result", &I32)])
        .attrs(&[attr("omitUniformHint", AttrShape::Unit)])
        .pure()
        .format("attr-dict"),
    OpDecl::new("ttg.inline_asm")
        .since(V3_9)
        .operands(&[many("args", &ANY)])
        .results(&[many("result", &VALUE)])
        .attrs(&[ASM_STRING, CONSTRAINTS, PURE])
        .effects_by(effects_unless_pure)
        .speculatable_if(says_pure)
        .format("$asm_string attr-dict ($args^)? `:` functional-type($args, $result)"),
    OpDecl::new("ttg.predicate_stage")
        .operands(&[one("iv", &COUNTER), one("ub", &COUNTER), one("step", &COUNTER)])
        .results(&[one("result", &I1)])
        .attrs(&[attr("maxStage", AttrShape::Int(32)), attr("stage", AttrShape::Int(32))])
        .pure()
        .rules(&[Same(&["iv", "ub", "step"])])
        .format("$iv `,` $ub `,` $step `maxStage` $maxStage `stage` $stage attr-dict `:` type($iv) `->` type($result)"),
    OpDecl::new("ttg.mask")
        .operands(&[one("pred", &I1)])
        .results(&[many("result", &ANY)])
        .regions(&[region("region", Arity::One)]),
    RETURN.named("ttg.mask.return").parents(&["ttg.mask"]),
];

/// `local|global_read`. Triton neither writes nor reads other attributes of a barrier in this form.
fn read_spaces(reader: &mut dyn OpReader, draft: &mut OpDraft) -> Result {
    let spaces = reader.case(&ADDRESS_SPACES)?;
    draft.set_attr("addrSpace", reader.context().i32_attr(spaces));
    Ok(())
}

fn write_spaces(writer: &mut dyn OpWriter, module: &Module, op: Op) {
    writer.case(
        &ADDRESS_SPACES,
        module.int_attr(op, "addrSpace").unwrap_or(0),
    );
}

/// Each byte holds two values, so the result is twice as long along the axis.
fn check_unpacked(op: Subject<'_>) -> Result {
    let packed = op.tile("src").shape;
    let axis = op.axis(packed.len())?;
    let unpacked = packed
        .iter()
        .enumerate()
        .map(|(index, size)| size.saturating_mul(if index == axis { 2 } else { 1 }));
    let is_unpacked = unpacked.eq(op.tile("result").shape.iter().copied());
    ensure!(
        op,
        is_unpacked,
        "result shape must be the source shape with axis {axis} doubled"
    );
    Ok(())
}
