//! Pointers, and the loads and stores that go through them.

use aref_ir::decl::TypeRule::{Assumed, Same};
use aref_ir::decl::{
    AttrDecl, AttrShape, Effect, I32, I64, OpDecl, Traits, TypeRule, attr, many, one, optional,
};
use aref_ir::{Context, Module, Op, Result, Type};

use super::attrs::{CACHE, CACHE_POLICY, EVICT, IS_VOLATILE, ORDER, PADDING, with_cache_clauses};
use super::types::{
    BLOCK_POINTER, BOOL_LIKE, INT_LIKE, POINTER, PTR_LIKE, VALUE, load_mask_type, loaded_type,
};
use super::{GLOBAL_MEMORY, Pointer, fold};
use crate::check::{Subject, checks, ensure, same_layout};
use crate::release::{V3_7, V3_8, V3_9};

pub(crate) const READ_PTR: Effect = Effect::read(GLOBAL_MEMORY).on("ptr");
pub(crate) const WRITE_PTR: Effect = Effect::write(GLOBAL_MEMORY).on("ptr");
pub(crate) const MASK_OF_PTR: TypeRule = Assumed("mask", "ptr", load_mask_type);

const BOUNDARY_CHECK: AttrDecl = attr("boundaryCheck", AttrShape::Ints(32)).default(0);
const IGNORE_CTA: AttrDecl = attr("ignore_cta", AttrShape::Unit);

const LOAD: OpDecl = OpDecl::new("tt.load")
    .operands(&[
        one("ptr", &PTR_LIKE),
        optional("mask", &BOOL_LIKE),
        optional("other", &VALUE),
    ])
    .results(&[one("result", &VALUE)])
    .attrs(&[
        BOUNDARY_CHECK,
        attr("padding", PADDING).optional(),
        CACHE,
        EVICT,
        IS_VOLATILE,
    ])
    .traits(Traits::OPERAND_SEGMENTS)
    .effects_by(load_effects)
    .rules(&[
        Assumed("result", "ptr", loaded_type),
        MASK_OF_PTR,
        Assumed("other", "ptr", loaded_type),
    ])
    .format(with_cache_clauses!(
        "$ptr (`,` $mask^)? (`,` $other^)?",
        "attr-dict `:` type($ptr)"
    ))
    .verify(checks!(|op| check_access(op, "ptr", &["result", "other"])));

pub(super) const STORE: OpDecl = OpDecl::new("tt.store")
    .operands(&[
        one("ptr", &PTR_LIKE),
        one("value", &VALUE),
        optional("mask", &BOOL_LIKE),
    ])
    .attrs(&[BOUNDARY_CHECK, CACHE, EVICT])
    .effects(&[WRITE_PTR])
    .rules(&[Assumed("value", "ptr", loaded_type), MASK_OF_PTR])
    .format(with_cache_clauses!(
        "$ptr `,` $value (`,` $mask^)?",
        "attr-dict `:` type($ptr)"
    ))
    .verify(checks!(|op| check_access(op, "ptr", &["value"])));

pub(super) static OPS: &[OpDecl] = &[
    OpDecl::new("tt.addptr")
        .operands(&[one("ptr", &PTR_LIKE), one("offset", &INT_LIKE)])
        .results(&[one("result", &PTR_LIKE)])
        .traits(Traits::ELEMENTWISE.union(Traits::SAME_SHAPE))
        .pure()
        .rules(&[Same(&["result", "ptr"])])
        .format("$ptr `,` $offset attr-dict `:` type($result) `,` type($offset)")
        .verify(checks!(same_layout))
        .fold(fold::zero_offsets),
    OpDecl::new("tt.make_tensor_ptr")
        .until(V3_7)
        .operands(&[one("base", &POINTER), many("shape", &I64), many("strides", &I64), many("offsets", &I32)])
        .results(&[one("result", &BLOCK_POINTER)])
        .attrs(&[ORDER])
        .pure()
        .rules(&[TypeRule::Derived("base", "result", base_pointer_type)])
        .format("$base `,` `[` $shape `]` `,` `[` $strides `]` `,` `[` $offsets `]` attr-dict `:` type($result)")
        .verify(checks!(|op| check_equal_counts(op, &["shape", "strides", "offsets"]))),
    OpDecl::new("tt.advance")
        .until(V3_7)
        .operands(&[one("ptr", &BLOCK_POINTER), many("offsets", &I32)])
        .results(&[one("result", &BLOCK_POINTER)])
        .pure()
        .rules(&[Same(&["result", "ptr"])])
        .format("$ptr `,` `[` $offsets `]` attr-dict `:` type($result)")
        .fold(fold::zero_offsets),
    LOAD,
    LOAD.since(V3_8).attrs(&[CACHE, EVICT, IS_VOLATILE]),
    LOAD.since(V3_9)
        .attrs(&[CACHE_POLICY, IS_VOLATILE])
        .format("$ptr (`,` $mask^)? (`,` $other^)? attr-dict `:` type($ptr)"),
    STORE,
    STORE.since(V3_8).attrs(&[CACHE, EVICT, IGNORE_CTA]),
    STORE
        .since(V3_9)
        .attrs(&[CACHE_POLICY, IGNORE_CTA])
        .format("$ptr `,` $value (`,` $mask^)? attr-dict `:` type($ptr)"),
];

fn load_effects(module: &Module, op: Op) -> &'static [Effect] {
    const VOLATILE: &[Effect] = &[READ_PTR, Effect::write("")];
    if module.flag(op, IS_VOLATILE.name) {
        VOLATILE
    } else {
        &[READ_PTR]
    }
}

/// A pointer to one element of the block that `block_pointer` points to.
fn base_pointer_type(context: &Context, block_pointer: &Type) -> Option<Type> {
    let pointer = Pointer::of(block_pointer)?;
    Some(
        Pointer {
            pointee: pointer.pointee.element(),
            ..pointer
        }
        .build(context),
    )
}

/// Generic form does not say where one of these roles ends, so they must be equally long.
pub(super) fn check_equal_counts(op: Subject<'_>, roles: &[&'static str]) -> Result {
    let is_equal = roles
        .iter()
        .all(|role| op.count(role) == op.count(roles[0]));
    ensure!(
        op,
        is_equal,
        "needs as many operands in each of {}",
        roles.join(", ")
    );
    Ok(())
}

/// The roles in `values`, and any `mask`, have an element for each that the role `pointers` points to.
///
/// This is what the `Assumed` rules say. Comparing the parts spares making each type again.
pub(crate) fn check_access(
    op: Subject<'_>,
    pointers: &'static str,
    values: &[&'static str],
) -> Result {
    let pointer_type = op.ty(pointers);
    let Some(Pointer { pointee, .. }) = Pointer::of(pointer_type.element()) else {
        return Ok(());
    };
    let block = if pointer_type.is_tensor() {
        pointer_type
    } else {
        pointee
    };
    let fits = |ty: &Type| ty.shape() == block.shape() && ty.encoding() == block.encoding();
    for (role, ty) in values
        .iter()
        .filter_map(|role| Some((role, op.optional(role)?)))
    {
        let is_pointee = fits(ty) && ty.element() == pointee.element();
        ensure!(
            op,
            is_pointee,
            "failed to verify that {role} type '{ty}' matches {pointers} type '{pointer_type}'"
        );
    }
    ensure!(
        op,
        op.optional("mask").is_none_or(fits),
        "failed to verify that mask type matches {pointers} type"
    );
    Ok(())
}
