//! Ops that reach across the CTAs of a cluster, and cluster launch control.

use aref_ir::Result;
use aref_ir::decl::{
    AttrDecl, AttrShape, I1, I32, OpDecl, Traits, TypeConstraint, ValueDecl, attr, one,
};

use super::barrier::check_barriers;
use crate::check::{Subject, checks, ensure};
use crate::release::{V3_6, V3_7, V3_8, V3_9};
use crate::tt::attrs::PROGRAM_DIM;
use crate::tt::types::TENSOR;
use crate::ttg::memory::{check_store, reads, writes};
use crate::ttg::num_ctas;
use crate::ttg::types::MEMDESC;

const I128: TypeConstraint = TypeConstraint::new("128-bit signless integer", |ty| ty.is_int(128))
    .fixed(|context| context.int_type(128));

const RESPONSE: ValueDecl = one("clcResult", &I128);
const MBARRIER: ValueDecl = one("mbarrier", &MEMDESC);
const RELAXED: AttrDecl = attr("relaxed", AttrShape::Bool);

const SYNC: OpDecl = OpDecl::new("").format("attr-dict");
const CHECKED_SYNC: OpDecl = SYNC.verify(checks!(check_in_cluster));

pub(super) static OPS: &[OpDecl] = &[
    SYNC.named("ttng.cluster_arrive").until(V3_6).attrs(&[RELAXED]),
    CHECKED_SYNC.named("ttng.cluster_arrive").since(V3_7).until(V3_7).attrs(&[RELAXED]),
    CHECKED_SYNC.named("ttng.cluster_arrive").since(V3_8).until(V3_8).attrs(&[RELAXED.default(0)]),
    SYNC.named("ttng.cluster_wait").until(V3_6),
    CHECKED_SYNC.named("ttng.cluster_wait").since(V3_7).until(V3_8),
    CHECKED_SYNC.named("ttng.cluster_barrier").since(V3_8).attrs(&[RELAXED.default(0)]),
    CHECKED_SYNC.named("ttng.fence_mbarrier_init_release_cluster").since(V3_7),
    OpDecl::new("ttng.async_shared_store")
        .since(V3_8)
        .operands(&[one("src", &TENSOR), one("dst", &MEMDESC), MBARRIER])
        .traits(Traits::ASYNC)
        .effects(&[writes("dst"), writes("mbarrier")])
        .format(
            "$src `,` $dst `,` $mbarrier attr-dict \
             `:` type($src) `->` qualified(type($dst)) `,` qualified(type($mbarrier))",
        )
        .verify(checks!(check_store, |op| check_barriers(op, "mbarrier"))),
    OpDecl::new("ttng.clc_try_cancel")
        .since(V3_8)
        .operands(&[one("result", &MEMDESC), MBARRIER])
        .traits(Traits::ASYNC)
        .effects(&[writes("result"), writes("mbarrier")])
        .format("$result `,` $mbarrier attr-dict `:` qualified(type($result)) `,` qualified(type($mbarrier))")
        .verify(checks!(|op| check_response(op, "result"), |op| check_barriers(op, "mbarrier"))),
    OpDecl::new("ttng.clc_try_cancel_sync")
        .since(V3_9)
        .results(&[one("response", &TENSOR)])
        .format("attr-dict `:` type($response)"),
    OpDecl::new("ttng.clc_load_result")
        .since(V3_8)
        .operands(&[one("src", &MEMDESC)])
        .results(&[RESPONSE])
        .effects(&[reads("src")])
        .format("$src attr-dict `:` qualified(type($src)) `->` type($clcResult)")
        .verify(checks!(|op| check_response(op, "src"))),
    OpDecl::new("ttng.clc_is_canceled")
        .since(V3_8)
        .operands(&[RESPONSE])
        .results(&[one("is_canceled", &I1)])
        .pure()
        .format("$clcResult attr-dict `:` type($clcResult) `->` type($is_canceled)"),
    OpDecl::new("ttng.clc_get_program_id")
        .since(V3_8)
        .operands(&[RESPONSE])
        .results(&[one("result", &I32)])
        .attrs(&[attr("dim", PROGRAM_DIM)])
        .pure()
        .format("$clcResult `,` $dim attr-dict `:` type($clcResult) `->` type($result)"),
];

fn check_in_cluster(op: Subject<'_>) -> Result {
    ensure!(
        op,
        num_ctas(op.module, op.op) > 1,
        "requires ttg.num-ctas > 1"
    );
    Ok(())
}

/// The buffer in `role` holds the 128 bits of a response.
fn check_response(op: Subject<'_>, role: &'static str) -> Result {
    let buffer = op.tile(role);
    ensure!(
        op,
        buffer.shape == [2] && buffer.element.is_int(64),
        "expected the CLC result buffer to be 2xi64"
    );
    Ok(())
}
