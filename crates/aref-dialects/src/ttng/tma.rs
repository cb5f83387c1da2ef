//! Async copies between global and shared memory by the TMA, and the making of its descriptors.

use aref_ir::Result;
use aref_ir::decl::{
    AttrDecl, AttrShape, I1, I32, I64, OpDecl, Traits, TypeConstraint, ValueDecl, attr, many, one,
};

use super::barrier::{BARRIER, check_barriers};
use crate::check::{Subject, checks, ensure};
use crate::release::{V3_7, V3_8, V3_9};
use crate::tt::attrs::{CACHE, CACHE_POLICY, EVICT, IS_VOLATILE, REDUCE_KIND, with_cache_clauses};
use crate::tt::compute::{READ_GLOBAL, WRITE_GLOBAL};
use crate::tt::descriptor::{
    DESC, READ_DESC, WRITE_DESC, X_OFFSETS, Y_OFFSET, check_block, check_rows,
};
use crate::tt::types::{ANY_DESCRIPTOR, DESCRIPTOR, IM2COL, POINTER};
use crate::ttg::memory::{reads, writes};
use crate::ttg::types::MEMDESC;

const I16: TypeConstraint = TypeConstraint::new("16-bit signless integer", |ty| ty.is_int(16))
    .fixed(|context| context.int_type(16));

const COORD: ValueDecl = many("coord", &I32);
const DESTINATION: ValueDecl = one("result", &MEMDESC);
const SOURCE: ValueDecl = one("src", &MEMDESC);
const PRED: ValueDecl = one("pred", &I1);
pub(super) const MULTICAST: AttrDecl = attr("multicast", AttrShape::Unit);
pub(super) const PENDINGS: AttrDecl = attr("pendings", AttrShape::Int(32));

const LOAD: OpDecl = OpDecl::new("ttng.async_tma_copy_global_to_local")
    .operands(&[DESC, COORD, BARRIER, DESTINATION, PRED])
    .attrs(&[CACHE, EVICT, IS_VOLATILE])
    .traits(Traits::ASYNC)
    .effects(&[READ_DESC, writes("barrier"), writes("result")])
    .format(with_cache_clauses!(
        "$desc `[` $coord `]` $result `,` $barrier `,` $pred",
        "attr-dict `:` qualified(type($desc)) `,` qualified(type($barrier)) `->` qualified(type($result))"
    ))
    .verify(checks!(check_load, check_coordinates));

const LOAD_WITH_OFFSETS: OpDecl = LOAD
    .operands(&[one("desc", &ANY_DESCRIPTOR), COORD, many("offsets", &I16), BARRIER, DESTINATION, PRED])
    .attrs(&[MULTICAST, CACHE, EVICT, IS_VOLATILE])
    .traits(Traits::OPERAND_SEGMENTS)
    .verify(checks!(check_load, check_coordinates, check_offsets))
    .format(with_cache_clauses!(
        "$desc `[` $coord `]` (`offsets` `=` `[` $offsets^ `]`)? $result `,` $barrier `,` $pred",
        "attr-dict `:` qualified(type($desc)) `,` qualified(type($barrier)) `->` qualified(type($result))"
    ));

const GATHER: OpDecl = LOAD
    .named("ttng.async_tma_gather")
    .operands(&[DESC, X_OFFSETS, Y_OFFSET, BARRIER, DESTINATION, PRED])
    .attrs(&[])
    .format("$desc `[` $x_offsets `,` $y_offset `]` $result `,` $barrier `,` $pred attr-dict `:` type(operands)")
    .verify(checks!(check_load, |op| check_rows(op, "result")));

const STORE: OpDecl = OpDecl::new("ttng.async_tma_copy_local_to_global")
    .operands(&[DESC, COORD, SOURCE])
    .traits(Traits::ASYNC)
    .effects(&[READ_DESC, WRITE_DESC, reads("src")])
    .format(
        "$desc `[` $coord `]` $src attr-dict `:` qualified(type($desc)) `,` qualified(type($src))",
    );

const CHECKED_STORE: OpDecl = STORE.verify(checks!(check_coordinates, |op| check_block(op, "src")));

const REDUCE_FORMAT: &str = "$kind `,` $desc `[` $coord `]` $src attr-dict `:` qualified(type($desc)) `,` qualified(type($src))";

const SCATTER: OpDecl = STORE
    .named("ttng.async_tma_scatter")
    .operands(&[DESC, X_OFFSETS, Y_OFFSET, SOURCE])
    .format("$desc `[` $x_offsets `,` $y_offset `]` $src attr-dict `:` type(operands)")
    .verify(checks!(|op| check_rows(op, "src")));

const STORE_WAIT: OpDecl = OpDecl::new("ttng.async_tma_store_wait")
    .attrs(&[PENDINGS])
    .format("attr-dict");

pub(super) static OPS: &[OpDecl] = &[
    LOAD,
    LOAD_WITH_OFFSETS.since(V3_7),
    LOAD_WITH_OFFSETS.since(V3_9).attrs(&[MULTICAST, CACHE_POLICY, IS_VOLATILE]).format(
        "$desc `[` $coord `]` (`offsets` `=` `[` $offsets^ `]`)? $result `,` $barrier `,` $pred attr-dict \
         `:` qualified(type($desc)) `,` qualified(type($barrier)) `->` qualified(type($result))",
    ),
    GATHER,
    GATHER.since(V3_8).attrs(&[MULTICAST]),
    GATHER.since(V3_9).attrs(&[MULTICAST, CACHE_POLICY]),
    STORE,
    CHECKED_STORE.since(V3_8),
    CHECKED_STORE.since(V3_9).attrs(&[CACHE_POLICY]),
    STORE.named("ttng.async_tma_reduce").attrs(&[REDUCE_KIND]).format(REDUCE_FORMAT),
    CHECKED_STORE.named("ttng.async_tma_reduce").since(V3_8).attrs(&[REDUCE_KIND]).format(REDUCE_FORMAT),
    SCATTER,
    SCATTER.since(V3_9).attrs(&[CACHE_POLICY]),
    STORE_WAIT,
    STORE_WAIT.since(V3_8).attrs(&[PENDINGS, attr("read_only", AttrShape::Unit)]),
    OpDecl::new("ttng.reinterpret_tensor_descriptor")
        .operands(&[one("rawDesc", &POINTER)])
        .results(&[one("result", &DESCRIPTOR)])
        .pure()
        .format("$rawDesc attr-dict `:` qualified(type($rawDesc)) `to` qualified(type($result))"),
    OpDecl::new("ttng.tensormap_create")
        .operands(&[
            one("desc_ptr", &POINTER),
            one("global_address", &POINTER),
            many("box_dim", &I32),
            many("global_dim", &I32),
            many("global_stride", &I64),
            many("element_stride", &I32),
        ])
        .attrs(&[
            attr("elem_type", AttrShape::Int(32)),
            attr("interleave_layout", AttrShape::Int(32)),
            attr("swizzle_mode", AttrShape::Int(32)),
            attr("fill_mode", AttrShape::Int(32)),
        ])
        .traits(Traits::OPERAND_SEGMENTS)
        .effects(&[READ_GLOBAL, WRITE_GLOBAL])
        .format(
            "$desc_ptr `,` $global_address `,` `[` $box_dim `]` `,` `[` $global_dim `]` `,` `[` $global_stride `]` \
             `,` `[` $element_stride `]` attr-dict `:` functional-type(operands, results)",
        )
        .verify(checks!(check_tensormap)),
    OpDecl::new("ttng.tensormap_fenceproxy_acquire")
        .operands(&[one("desc_ptr", &POINTER)])
        .effects(&[WRITE_GLOBAL])
        .format("$desc_ptr attr-dict `:` qualified(type($desc_ptr))"),
];

fn check_load(op: Subject<'_>) -> Result {
    check_barriers(op, "barrier")?;
    op.writable("result")
}

fn check_coordinates(op: Subject<'_>) -> Result {
    ensure!(
        op,
        (1..=5).contains(&op.count("coord")),
        "must have between 1 and 5 coordinates"
    );
    Ok(())
}

/// An im2col copy has an offset for each coordinate but the first and the last. A tiled one has none.
fn check_offsets(op: Subject<'_>) -> Result {
    let is_im2col = op.ty("desc").params(IM2COL).is_some();
    let (found, wanted) = (
        op.count("offsets"),
        if is_im2col {
            op.count("coord").max(3) - 2
        } else {
            0
        },
    );
    ensure!(
        op,
        found == wanted,
        "expected {wanted} im2col offsets, but got {found}"
    );
    Ok(())
}

fn check_tensormap(op: Subject<'_>) -> Result {
    let rank = op.count("box_dim");
    let counts = [
        op.count("global_dim"),
        op.count("global_stride") + 1,
        op.count("element_stride"),
    ];
    ensure!(
        op,
        counts == [rank; 3],
        "needs {rank} global dims and element strides, and one global stride fewer"
    );
    Ok(())
}
