//! The checks of `arith` that a declaration cannot state.

use aref_ir::{Attr, AttrKind, MemRefType, Module, Op, Result, Type};

/// Why `value` cannot be that of an `arith.constant`.
pub(super) fn constant_fault(value: &Attr) -> Option<&'static str> {
    let is_number = matches!(
        value.kind(),
        AttrKind::Int { .. } | AttrKind::Float { .. } | AttrKind::WideNumber { .. }
    );
    let Some(ty) = value.ty().filter(|_| is_number || value.is_elements()) else {
        return Some("value must be an integer, float, or elements attribute");
    };
    (ty.int_width().is_some() && !ty.is_signless_int())
        .then_some("integer return type must be signless")
}

pub(super) fn constant(module: &Module, op: Op) -> Result {
    module
        .attr(op, "value")
        .and_then(constant_fault)
        .map_or(Ok(()), |fault| Err(module.op_error(op, fault)))
}

pub(super) fn select(module: &Module, op: Op) -> Result {
    let (condition, result) = operand_and_result(module, op);
    if condition.is_int(1) || has_same_frame(condition, result) {
        return Ok(());
    }
    let message = format_args!(
        "expected the condition to be 'i1' or a mask for '{result}', but got '{condition}'"
    );
    Err(module.op_error(op, message))
}

/// A cast between an integer and a float.
pub(super) fn conversion(module: &Module, op: Op) -> Result {
    cast(module, op, "", |_, _| true)
}

pub(super) fn extension(module: &Module, op: Op) -> Result {
    cast(module, op, "the result must be wider", |from, to| {
        from.bit_width() < to.bit_width()
    })
}

pub(super) fn truncation(module: &Module, op: Op) -> Result {
    cast(module, op, "the result must be narrower", |from, to| {
        from.bit_width() > to.bit_width()
    })
}

pub(super) fn bitcast(module: &Module, op: Op) -> Result {
    cast(module, op, "the widths must be equal", |from, to| {
        from.bit_width() == to.bit_width()
    })
}

pub(super) fn reformat(module: &Module, op: Op) -> Result {
    cast(
        module,
        op,
        "the formats must differ and be equally wide",
        |from, to| from != to && from.bit_width() == to.bit_width(),
    )
}

pub(super) fn index_cast(module: &Module, op: Op) -> Result {
    cast(module, op, "exactly one side must be index", |from, to| {
        from.is_index() != to.is_index()
    })
}

fn cast(
    module: &Module,
    op: Op,
    requirement: &str,
    elements_fit: fn(&Type, &Type) -> bool,
) -> Result {
    let (from, to) = operand_and_result(module, op);
    let unmet = if !has_same_frame(from, to) {
        "the shape and the encoding must stay the same"
    } else if !elements_fit(element_of(from), element_of(to)) {
        requirement
    } else {
        return Ok(());
    };
    let message =
        format_args!("operand type '{from}' and result type '{to}' are cast incompatible: {unmet}");
    Err(module.op_error(op, message))
}

fn operand_and_result(module: &Module, op: Op) -> (&Type, &Type) {
    (
        module.ty(module.operands(op)[0]),
        module.ty(module.result(op, 0)),
    )
}

/// Whether two types differ at most in their elements.
fn has_same_frame(a: &Type, b: &Type) -> bool {
    let memref_shape = |ty| MemRefType::of(ty).map(|memref| memref.shape);
    a.is_tensor() == b.is_tensor()
        && a.shape() == b.shape()
        && a.encoding() == b.encoding()
        && memref_shape(a) == memref_shape(b)
}

/// `bitcast` and the index casts also take a `memref`.
pub(super) fn element_of(ty: &Type) -> &Type {
    MemRefType::of(ty).map_or(ty.element(), |memref| memref.element)
}
