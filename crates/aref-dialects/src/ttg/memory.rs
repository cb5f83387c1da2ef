//! Allocating, reading and writing shared memory.

use aref_ir::decl::TypeRule::{Assumed, Derived, Same};
use aref_ir::decl::{AttrDecl, AttrShape, Effect, Fold, OpDecl, Traits, attr, many, one, optional};
use aref_ir::{Attr, Module, Op, Result};

use super::types::{MEMDESC, TOKEN};
use super::{MemDesc, MemorySpace, SHARED_MEMORY};
use crate::check::{Subject, checks, ensure};
use crate::release::{V3_5, V3_6, V3_7, V3_8, V3_9};
use crate::tt::GLOBAL_MEMORY;
use crate::tt::attrs::{AXIS, CACHE, CACHE_POLICY, EVICT, IS_VOLATILE, RMW_OP, with_cache_clauses};
use crate::tt::memory::check_access;
use crate::tt::shape::check_indexed;
use crate::tt::types::{
    BOOL_TENSOR, INT_TENSOR, PTR_TENSOR, TENSOR, VALUE, loaded_type, mask_type,
};

/// A read of the shared memory in `role`.
pub(crate) const fn reads(role: &'static str) -> Effect {
    Effect::read(SHARED_MEMORY).on(role)
}

/// A write to the shared memory in `role`.
pub(crate) const fn writes(role: &'static str) -> Effect {
    Effect::write(SHARED_MEMORY).on(role)
}

const CONTIGUITY: AttrDecl = attr("contiguity", AttrShape::Int(32)).default(1);

const ASYNC_COPY: OpDecl = OpDecl::new("ttg.async_copy_global_to_local")
    .operands(&[
        one("src", &PTR_TENSOR),
        one("result", &MEMDESC),
        optional("mask", &BOOL_TENSOR),
        optional("other", &VALUE),
    ])
    .results(&[one("token", &TOKEN)])
    .attrs(&[CACHE, EVICT, IS_VOLATILE])
    .traits(Traits::OPERAND_SEGMENTS.union(Traits::ASYNC))
    .effects(&[Effect::read(GLOBAL_MEMORY).on("src"), writes("result")])
    .rules(&[
        Assumed("mask", "src", mask_type),
        Assumed("other", "src", loaded_type),
    ])
    .format(with_cache_clauses!(
        "$src `,` $result (`mask` $mask^)? (`other` $other^)?",
        "attr-dict `:` type($src) `->` type($result)"
    ))
    .verify(checks!(check_async_copy));

const COMMIT_GROUP: OpDecl = OpDecl::new("ttg.async_commit_group")
    .operands(&[many("inputTokens", &TOKEN)])
    .results(&[one("asyncToken", &TOKEN)])
    .format("$inputTokens attr-dict");

const ASYNC_WAIT: OpDecl = OpDecl::new("ttg.async_wait")
    .operands(&[many("asyncToken", &TOKEN)])
    .results(&[one("retToken", &TOKEN)])
    .attrs(&[attr("num", AttrShape::Int(32))])
    .format("$asyncToken attr-dict");

pub(super) static OPS: &[OpDecl] = &[
    OpDecl::new("ttg.local_alloc")
        .operands(&[optional("src", &TENSOR)])
        .results(&[one("result", &MEMDESC)])
        .attrs(&[attr("alignment", AttrShape::Int(32)).optional()])
        .effects_by(alloc_effects)
        .format("($src^)? attr-dict `:` functional-type(operands, results)")
        .verify(checks!(|op| check_alloc(op, MemorySpace::Shared)))
        .fold(fold_alloc),
    OpDecl::new("ttg.local_dealloc")
        .operands(&[one("src", &MEMDESC)])
        .effects(&[Effect::free(SHARED_MEMORY).on("src")])
        .format("$src attr-dict `:` qualified(type($src))"),
    OpDecl::new("ttg.local_load")
        .operands(&[one("src", &MEMDESC), optional("token", &TOKEN)])
        .results(&[one("result", &TENSOR)])
        .effects(&[reads("src")])
        .format("$src (`token` $token^)? attr-dict `:` qualified(type($src)) `->` type($result)")
        .verify(checks!(|op: Subject<'_>| op.same_tile("src", "result"))),
    OpDecl::new("ttg.local_store")
        .operands(&[one("src", &TENSOR), one("dst", &MEMDESC)])
        .effects(&[writes("dst")])
        .format("$src `,` $dst attr-dict `:` type($src) `->` qualified(type($dst))")
        .verify(checks!(check_store)),
    OpDecl::new("ttg.local_gather")
        .since(V3_7)
        .operands(&[one("src", &MEMDESC), one("indices", &INT_TENSOR), optional("token", &TOKEN)])
        .results(&[one("result", &TENSOR)])
        .attrs(&[AXIS])
        .effects(&[reads("src")])
        .format(
            "$src `[` $indices `]` (`token` $token^)? attr-dict \
             `:` qualified(type($src)) `,` type($indices) `->` type($result)",
        )
        .verify(checks!(|op| check_indexed(op, "src", "result"))),
    OpDecl::new("ttg.local_scatter")
        .since(V3_7)
        .operands(&[
            one("dst", &MEMDESC),
            one("values", &TENSOR),
            one("indices", &INT_TENSOR),
            optional("token", &TOKEN),
        ])
        .attrs(&[AXIS])
        .effects(&[writes("dst")])
        .format(
            "$dst `[` $indices `]` `,` $values (`token` $token^)? attr-dict \
             `:` qualified(type($dst)) `,` type($indices) `,` type($values)",
        )
        .verify(checks!(|op| check_indexed(op, "dst", "values"))),
    OpDecl::new("ttg.local_atomic_scatter_rmw")
        .since(V3_8)
        .operands(&[
            one("dst", &MEMDESC),
            one("values", &TENSOR),
            one("indices", &INT_TENSOR),
            optional("mask", &BOOL_TENSOR),
        ])
        .results(&[one("result", &TENSOR)])
        .attrs(&[RMW_OP, AXIS])
        .effects(&[reads("dst"), writes("dst")])
        .rules(&[Same(&["values", "result"]), Derived("mask", "values", mask_type)])
        .format(
            "$atomic_rmw_op `,` $dst `[` $indices `]` `,` $values (`,` $mask^)? attr-dict \
             `:` functional-type(operands, results)",
        )
        .verify(checks!(|op: Subject<'_>| op.writable("dst"), |op| check_indexed(op, "dst", "values"))),
    ASYNC_COPY,
    ASYNC_COPY.since(V3_6).attrs(&[CACHE, EVICT, IS_VOLATILE, CONTIGUITY]),
    ASYNC_COPY
        .since(V3_9)
        .attrs(&[CACHE_POLICY, IS_VOLATILE, CONTIGUITY])
        .format("$src `,` $result (`mask` $mask^)? (`other` $other^)? attr-dict `:` type($src) `->` type($result)"),
    COMMIT_GROUP,
    COMMIT_GROUP.since(V3_5).format("(`tokens` $inputTokens^)? attr-dict"),
    ASYNC_WAIT,
    ASYNC_WAIT.since(V3_5).format("($asyncToken^)? attr-dict"),
];

/// Until it is given an address, an immutable buffer is only a value, and making it has no effect.
pub(crate) fn effects_of_allocation(
    module: &Module,
    op: Op,
    address: &str,
    allocate_and_fill: &'static [Effect; 2],
) -> &'static [Effect] {
    let is_mutable =
        MemDesc::of(module.ty(module.result(op, 0))).is_some_and(|buffer| buffer.is_mutable);
    match module.operands(op) {
        _ if !is_mutable && module.attr(op, address).is_none() => &[],
        [] => &allocate_and_fill[..1],
        _ => allocate_and_fill,
    }
}

fn alloc_effects(module: &Module, op: Op) -> &'static [Effect] {
    let effects = const {
        &[
            Effect::allocate(SHARED_MEMORY).on("result"),
            writes("result"),
        ]
    };
    effects_of_allocation(module, op, "allocation.offset", effects)
}

/// An immutable copy of what was loaded from an equal buffer is that buffer.
fn fold_alloc(module: &mut Module, op: Op, _: &[Option<Attr>]) -> Fold {
    let ty = module.ty(module.result(op, 0));
    let load = module
        .operands(op)
        .first()
        .and_then(|&source| module.defining_op(source));
    let buffer = load
        .filter(|&load| module.name(load) == "ttg.local_load")
        .map(|load| module.operands(load)[0]);
    buffer
        .filter(|&buffer| {
            module.ty(buffer) == ty && MemDesc::of(ty).is_some_and(|it| !it.is_mutable)
        })
        .into()
}

/// `result` is a whole buffer in `space`, which `src` fills or which can be filled later.
pub(crate) fn check_alloc(op: Subject<'_>, space: MemorySpace) -> Result {
    let buffer = op.memdesc("result");
    ensure!(
        op,
        buffer.space() == Some(space),
        "should create a buffer in #{}",
        space.name()
    );
    ensure!(
        op,
        buffer.shape == buffer.alloc_shape,
        "result shape and its alloc shape must match"
    );
    if op.count("src") > 0 {
        return op.same_tile("src", "result");
    }
    ensure!(
        op,
        buffer.is_mutable,
        "uninitialized alloc must have a mutable memdesc type"
    );
    Ok(())
}

/// `src` fills `dst`.
pub(crate) fn check_store(op: Subject<'_>) -> Result {
    op.writable("dst")?;
    op.same_tile("src", "dst")
}

fn check_async_copy(op: Subject<'_>) -> Result {
    op.writable("result")?;
    check_access(op, "src", &["other"])
}
