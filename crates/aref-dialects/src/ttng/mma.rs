//! Matrix products on tensor cores: Hopper's `wgmma` and Blackwell's `tcgen05.mma`.

use aref_ir::decl::TypeRule::Same;
use aref_ir::decl::{
    AttrDecl, AttrShape, Effect, EnumAttr, I1, OpDecl, Traits, ValueDecl, attr, many, one, optional,
};
use aref_ir::syntax::{Directive, OpDraft, OpReader, OpWriter};
use aref_ir::{Module, Op, Result};

use super::TENSOR_MEMORY;
use super::tma::{MULTICAST, PENDINGS};
use super::tmem::{TOKEN_RESULT, read_token, write_token};
use crate::check::{Subject, checks, ensure};
use crate::release::{V3_5, V3_7, V3_8, V3_9};
use crate::tt::attrs::{INPUT_PRECISION, MAX_IMPRECISE, SCALED_FORMAT};
use crate::tt::compute::check_product;
use crate::tt::types::NUMBER_TENSOR;
use crate::ttg::Layout;
use crate::ttg::memory::{reads, writes};
use crate::ttg::types::{MEMDESC, TENSOR_OR_MEMDESC, TOKEN};

const WGMMA: OpDecl = OpDecl::new("ttng.warp_group_dot")
    .operands(&[
        one("a", &TENSOR_OR_MEMDESC),
        one("b", &TENSOR_OR_MEMDESC),
        one("c", &NUMBER_TENSOR),
        optional("useC", &I1),
    ])
    .results(&[one("d", &NUMBER_TENSOR)])
    .attrs(&[
        INPUT_PRECISION,
        MAX_IMPRECISE,
        attr("isAsync", AttrShape::Bool).default(0),
    ])
    .traits(Traits::ASYNC)
    .effects_by(wgmma_effects)
    .rules(&[Same(&["d", "c"])])
    .format("$a `,` $b `,` $c (`,` $useC^)? attr-dict `:` type($a) `*` type($b) `->` type($d)")
    .verify(checks!(|op| check_product(op, "c"), check_wgmma));

const WGMMA_WAIT: OpDecl = OpDecl::new("ttng.warp_group_dot_wait")
    .operands(&[many("inputs", &TENSOR_OR_MEMDESC)])
    .results(&[many("outputs", &TENSOR_OR_MEMDESC)])
    .attrs(&[PENDINGS])
    .traits(Traits::PASS_THROUGH)
    .format("$inputs attr-dict `:` type($inputs)")
    .infer(|_, inputs, _| Ok(inputs.to_vec()))
    .verify(checks!(check_passed_through));

const A: ValueDecl = one("a", &MEMDESC);
const B: ValueDecl = one("b", &MEMDESC);
const D: ValueDecl = one("d", &MEMDESC);
const ACC_DEP: ValueDecl = optional("acc_dep", &TOKEN);
const USE_D: ValueDecl = one("useD", &I1);
const PRED: ValueDecl = one("pred", &I1);
const BARRIERS: ValueDecl = many("barriers", &MEMDESC);
const BARRIER_PREDS: ValueDecl = many("barrier_preds", &I1);

const IS_ASYNC: AttrDecl = attr("is_async", AttrShape::Unit);
const TWO_CTAS: AttrDecl = attr("two_ctas", AttrShape::Unit);
const A_TYPE: AttrDecl = attr("a_type", SCALED_FORMAT);
const B_TYPE: AttrDecl = attr("b_type", SCALED_FORMAT);

/// Those on operands that an op lacks do not count. `a` may lie in either memory.
const MMA_EFFECTS: &[Effect] = &[
    Effect::read("").on("a"),
    reads("b"),
    Effect::read(TENSOR_MEMORY).on("a_scale"),
    Effect::read(TENSOR_MEMORY).on("b_scale"),
    Effect::read(TENSOR_MEMORY).on("d"),
    Effect::write(TENSOR_MEMORY).on("d"),
    writes("barriers"),
];

const MMA: OpDecl = OpDecl::new("ttng.tc_gen5_mma")
    .operands(&[A, B, D, ACC_DEP, USE_D, PRED, BARRIERS, BARRIER_PREDS])
    .results(&[TOKEN_RESULT])
    .traits(Traits::OPERAND_SEGMENTS.union(Traits::ASYNC))
    .effects(MMA_EFFECTS)
    .format(
        "$a `,` $b `,` $d `` custom<Token>($acc_dep, type($token)) `,` $useD `,` $pred \
         `` custom<Barriers>($barriers, $barrier_preds) attr-dict \
         `:` qualified(type($a)) `,` qualified(type($b)) `,` qualified(type($d)) (`,` qualified(type($barriers))^)?",
    )
    .directives(&[
        Directive::new(
            "Token",
            |reader, draft| read_token(reader, draft, ACC_DEP.name),
            |writer, module, op| {
                write_token(writer, module, op, ACC_DEP.name);
            },
        ),
        Directive::new("Barriers", read_barriers, write_barriers),
    ])
    .verify(checks!(|op| check_product(op, "d"), check_predicates));

const ASYNC_MMA: OpDecl = MMA.verify(checks!(|op| check_product(op, "d"), check_completion));

const SCALED_MMA: OpDecl = MMA
    .named("ttng.tc_gen5_mma_scaled")
    .operands(&[
        A,
        B,
        D,
        ACC_DEP,
        one("a_scale", &MEMDESC),
        one("b_scale", &MEMDESC),
        USE_D,
        PRED,
        BARRIERS,
        BARRIER_PREDS,
    ])
    .format(
        "$a `,` $b `,` $d `` custom<Token>($acc_dep, type($token)) `,` $a_scale `,` $b_scale `,` $useD `,` $pred \
         `lhs` `=` $a_type `rhs` `=` $b_type `` custom<Barriers>($barriers, $barrier_preds) attr-dict \
         `:` qualified(type($a)) `,` qualified(type($b)) `,` qualified(type($d)) \
         `,` qualified(type($a_scale)) `,` qualified(type($b_scale)) (`,` qualified(type($barriers))^)?",
    )
    .verify(checks!(check_predicates));

aref_ir::enum_attr! {
    /// What `ttng.packed_arith` computes.
    #[non_exhaustive]
    pub enum PackedOp: 32 { Add = 0 "add", Sub = 1 "sub", Mul = 2 "mul", Fma = 3 "fma", Min = 4 "min", Max = 5 "max" }
}

pub(super) static OPS: &[OpDecl] = &[
    WGMMA,
    WGMMA_WAIT,
    WGMMA_WAIT
        .since(V3_9)
        .attrs(&[PENDINGS, attr("warpGroupLocal", AttrShape::Unit)]),
    MMA.attrs(&[TWO_CTAS]),
    ASYNC_MMA.since(V3_5).attrs(&[IS_ASYNC, TWO_CTAS]),
    ASYNC_MMA
        .since(V3_7)
        .attrs(&[IS_ASYNC, TWO_CTAS, MULTICAST]),
    ASYNC_MMA.since(V3_8).attrs(&[
        IS_ASYNC,
        TWO_CTAS,
        MULTICAST,
        attr("is_unsigned", AttrShape::Unit),
    ]),
    SCALED_MMA.attrs(&[A_TYPE, B_TYPE]),
    SCALED_MMA.since(V3_5).attrs(&[A_TYPE, B_TYPE, IS_ASYNC]),
    SCALED_MMA
        .since(V3_8)
        .attrs(&[A_TYPE, B_TYPE, IS_ASYNC, TWO_CTAS, MULTICAST])
        .verify(checks!(check_completion)),
    OpDecl::new("ttng.packed_arith")
        .since(V3_9)
        .operands(&[many("operands", &NUMBER_TENSOR)])
        .results(&[one("result", &NUMBER_TENSOR)])
        .attrs(&[attr("op_kind", AttrShape::Enum(&PackedOp::DECL))])
        .pure()
        .format("$op_kind $operands attr-dict `:` functional-type($operands, $result)"),
];

/// It reads those of its factors that are not in registers.
fn wgmma_effects(module: &Module, op: Op) -> &'static [Effect] {
    const BOTH: &[Effect] = &[reads("a"), reads("b")];
    let is_in_registers = |role| {
        Subject { module, op }
            .optional(role)
            .is_some_and(|factor| factor.is_tensor())
    };
    &BOTH[usize::from(is_in_registers("a"))..2 - usize::from(is_in_registers("b"))]
}

/// `, %barrier[%pred]` for each barrier that the product arrives on when it is done.
fn read_barriers(reader: &mut dyn OpReader, draft: &mut OpDraft) -> Result {
    while reader.eat(",") {
        draft.add_operands(BARRIERS.name, [reader.operand()?]);
        reader.expect("[")?;
        draft.add_operands(BARRIER_PREDS.name, [reader.operand()?]);
        reader.expect("]")?;
    }
    Ok(())
}

fn write_barriers(writer: &mut dyn OpWriter, module: &Module, op: Op) {
    for (&barrier, &pred) in module
        .operands_in(op, BARRIERS.name)
        .iter()
        .zip(module.operands_in(op, BARRIER_PREDS.name))
    {
        writer.text(", ");
        writer.value(barrier);
        writer.text("[");
        writer.value(pred);
        writer.text("]");
    }
}

fn check_wgmma(op: Subject<'_>) -> Result {
    let version = op
        .ty("d")
        .encoding()
        .and_then(Layout::of)
        .and_then(|layout| layout.number("versionMajor"));
    ensure!(
        op,
        version == Some(3),
        "WGMMA result layout must be Hopper NVMMA"
    );
    Ok(())
}

fn check_passed_through(op: Subject<'_>) -> Result {
    op.matching(
        "result",
        op.result_types(),
        "its list of inputs",
        op.operand_types(),
    )
}

fn check_predicates(op: Subject<'_>) -> Result {
    ensure!(
        op,
        op.count(BARRIERS.name) == op.count(BARRIER_PREDS.name),
        "needs one predicate for each barrier"
    );
    Ok(())
}

/// Only an async product arrives on barriers.
fn check_completion(op: Subject<'_>) -> Result {
    ensure!(
        op,
        op.count(BARRIERS.name) == 0 || op.flag(IS_ASYNC.name),
        "is synchronous but a barrier is present"
    );
    check_predicates(op)
}
