//! Operations on mbarriers, and fences.

use aref_ir::Result;
use aref_ir::decl::{
    AttrDecl, AttrShape, I1, I32, OpDecl, Traits, ValueDecl, attr, many, one, optional,
};

use crate::check::{Subject, Tile, checks, ensure};
use crate::release::{V3_5, V3_7, V3_8, V3_9};
use crate::ttg::memory::{reads, writes};
use crate::ttg::num_ctas;
use crate::ttg::types::MEMDESC;

const ALLOC: ValueDecl = one("alloc", &MEMDESC);
pub(super) const BARRIER: ValueDecl = one("barrier", &MEMDESC);
const COUNT: AttrDecl = attr("count", AttrShape::Int(32));
const SIZE: AttrDecl = attr("size", AttrShape::Int(32));
const FROM_CTA: AttrDecl = attr("fromCTA", AttrShape::Int(32)).optional();

const ON_BARRIER: OpDecl = OpDecl::new("")
    .operands(&[ALLOC])
    .effects(&[writes("alloc")])
    .verify(checks!(|op| check_barriers(op, "alloc")));

const INIT: OpDecl = ON_BARRIER
    .named("ttng.init_barrier")
    .attrs(&[COUNT])
    .format("$alloc `,` $count attr-dict `:` qualified(type($alloc))");

const EXPECT: OpDecl = ON_BARRIER
    .named("ttng.barrier_expect")
    .operands(&[ALLOC, one("pred", &I1)])
    .attrs(&[SIZE])
    .format("$alloc `,` $size attr-dict `,` $pred `:` qualified(type($alloc))");

const ARRIVE: OpDecl = OpDecl::new("ttng.arrive_barrier")
    .operands(&[ALLOC, optional("pred", &I1)])
    .attrs(&[COUNT])
    .effects(&[reads("alloc"), writes("alloc")])
    .format("$alloc `,` $count (`,` $pred^)? attr-dict `:` qualified(type($alloc))")
    .verify(checks!(check_counted));

const COMMIT: OpDecl = OpDecl::new("ttng.tc_gen5_commit")
    .traits(Traits::ASYNC)
    .effects(&[writes("barrier")]);

pub(super) static OPS: &[OpDecl] = &[
    INIT,
    INIT.since(V3_8).verify(checks!(check_counted)),
    ON_BARRIER
        .named("ttng.inval_barrier")
        .format("$alloc attr-dict `:` qualified(type($alloc))"),
    EXPECT,
    EXPECT.since(V3_9).attrs(&[SIZE, FROM_CTA]),
    ARRIVE,
    ARRIVE.since(V3_8).attrs(&[
        COUNT,
        attr("ctaMask", AttrShape::Int(32)).optional_default(0),
    ]),
    ARRIVE.since(V3_9).attrs(&[
        COUNT,
        FROM_CTA,
        attr("multicastCTA", AttrShape::Int(32)).optional_default(0),
    ]),
    ON_BARRIER
        .named("ttng.wait_barrier")
        .operands(&[
            ALLOC,
            one("phase", &I32),
            optional("pred", &I1),
            many("deps", &MEMDESC),
        ])
        .traits(Traits::OPERAND_SEGMENTS)
        .effects(&[reads("alloc"), writes("alloc")])
        .format(
            "$alloc `,` $phase (`,` $pred^)? (`deps` $deps^)? attr-dict \
             `:` qualified(type($alloc)) (`,` type($deps)^)?",
        ),
    OpDecl::new("ttng.async_copy_mbarrier_arrive")
        .since(V3_5)
        .operands(&[BARRIER])
        .attrs(&[attr("noIncrement", AttrShape::Unit)])
        .traits(Traits::ASYNC)
        .effects(&[writes("barrier")])
        .format("$barrier attr-dict `:` qualified(type($barrier))"),
    COMMIT
        .since(V3_5)
        .operands(&[BARRIER, optional("pred", &I1)])
        .attrs(&[attr("two_ctas", AttrShape::Unit)])
        .format("$barrier (`,` $pred^)? attr-dict `:` qualified(type($barrier))"),
    COMMIT
        .since(V3_7)
        .operands(&[BARRIER, optional("pred", &I1), many("descs", &MEMDESC)])
        .traits(Traits::OPERAND_SEGMENTS)
        .format(
            "$barrier (`,` $pred^)? (`descs` $descs^)? attr-dict \
             `:` qualified(type($barrier)) (`,` qualified(type($descs))^)?",
        ),
    OpDecl::new("ttng.fence_async_shared")
        .attrs(&[attr("bCluster", AttrShape::Bool)])
        .format("attr-dict"),
];

/// Each operand in `role` is one mbarrier: an `i64`, or from 3.7 up to one for each CTA.
pub(super) fn check_barriers(op: Subject<'_>, role: &'static str) -> Result {
    for ty in op.types(role) {
        let Tile { shape, element } = Tile::of(ty);
        let fits = |count| count == 1 || (op.is_since(V3_7) && count <= num_ctas(op.module, op.op));
        let is_barrier = element.is_int(64) && matches!(*shape, [count] if fits(count));
        ensure!(
            op,
            is_barrier,
            "barrier allocation must be a descriptor of 1xi64 type, but got '{ty}'"
        );
    }
    Ok(())
}

fn check_counted(op: Subject<'_>) -> Result {
    ensure!(
        op,
        op.int(COUNT.name) != 0,
        "count must be greater than or equal to 1"
    );
    check_barriers(op, "alloc")
}
