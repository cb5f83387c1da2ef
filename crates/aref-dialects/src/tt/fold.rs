//! How `tt` ops fold. Each does what Triton does and no more, since lowering folds every op of a kernel.

use aref_ir::decl::{Fold, Folded};
use aref_ir::{Attr, AttrKind, Module, Op, Value};

/// The constant behind each operand.
type Constants<'a> = &'a [Option<Attr>];

/// The one value of a number or a splat, as a `dense` holds it.
fn splat_value(constant: &Attr) -> Option<i64> {
    match constant.kind() {
        AttrKind::Int { value, .. } => i64::try_from(*value).ok(),
        AttrKind::Float { bits, .. } => Some(*bits as i64),
        AttrKind::Dense { values, .. } if values.len() == 1 => Some(values[0]),
        _ => None,
    }
}

/// A constant of the result's type with these elements.
fn dense_result(module: &Module, op: Op, values: &[i64]) -> Attr {
    module.context().attr(AttrKind::Dense {
        ty: module.ty(module.result(op, 0)).clone(),
        values: values.into(),
    })
}

/// The operand, if it already has the result's type.
fn unchanged_source(module: &Module, op: Op) -> Option<Value> {
    Some(module.operands(op)[0])
        .filter(|&source| module.ty(source) == module.ty(module.result(op, 0)))
}

/// The op called `name` that defines the first operand.
fn source_op(module: &Module, op: Op, name: &str) -> Option<Op> {
    module
        .defining_op(module.operands(op)[0])
        .filter(|&source| module.name(source) == name)
}

pub(crate) fn same_type(module: &mut Module, op: Op, _: Constants<'_>) -> Fold {
    unchanged_source(module, op).into()
}

/// A pointer that is moved by nothing stays where it is.
pub(super) fn zero_offsets(module: &mut Module, op: Op, constants: Constants<'_>) -> Fold {
    let is_zero = |offset: &Option<Attr>| offset.as_ref().and_then(splat_value) == Some(0);
    constants[1..]
        .iter()
        .all(is_zero)
        .then(|| module.operands(op)[0])
        .into()
}

pub(super) fn range(module: &mut Module, op: Op, _: Constants<'_>) -> Fold {
    let bounds = module.int_attr(op, "start").zip(module.int_attr(op, "end"));
    bounds
        .filter(|(start, end)| start + 1 == *end)
        .map(|(start, _)| dense_result(module, op, &[start]))
        .into()
}

/// The operand's one value, for every element of the result.
pub(super) fn splat(module: &mut Module, op: Op, constants: Constants<'_>) -> Fold {
    constants[0]
        .as_ref()
        .and_then(splat_value)
        .map(|value| dense_result(module, op, &[value]))
        .into()
}

/// The operand's elements, in the result's shape.
pub(super) fn reshaped_constant(module: &mut Module, op: Op, constants: Constants<'_>) -> Fold {
    match constants[0].as_ref().map(Attr::kind) {
        Some(AttrKind::Dense { values, .. }) => dense_result(module, op, values).into(),
        _ => Fold::Unchanged,
    }
}

pub(super) fn reshape(module: &mut Module, op: Op, constants: Constants<'_>) -> Fold {
    match unchanged_source(module, op) {
        Some(source) if !module.flag(op, "allow_reorder") => source.into(),
        _ => reshaped_constant(module, op, constants),
    }
}

pub(super) fn broadcast(module: &mut Module, op: Op, constants: Constants<'_>) -> Fold {
    unchanged_source(module, op).map_or_else(|| splat(module, op, constants), Fold::from)
}

fn order(module: &Module, op: Op) -> &[i64] {
    module
        .attr(op, "order")
        .and_then(Attr::as_ints)
        .unwrap_or_default()
}

/// Whether a transpose leaves each dimension in its place.
pub(crate) fn is_identity(module: &Module, op: Op) -> bool {
    order(module, op)
        .iter()
        .zip(0..)
        .all(|(&dimension, place)| dimension == place)
}

/// Makes a transpose of a transpose start from the first one's operand.
pub(crate) fn merge_transposes(module: &mut Module, op: Op) -> Fold {
    let Some(inner) = source_op(module, op, module.name(op)).filter(|&inner| inner != op) else {
        return Fold::Unchanged;
    };
    let merged = order(module, op)
        .iter()
        .map(|&dimension| order(module, inner)[dimension as usize]);
    module.set_attr(op, "order", module.context().i32_array_attr(merged));
    module.set_operand(op, 0, module.operands(inner)[0]);
    Fold::InPlace
}

pub(super) fn transpose(module: &mut Module, op: Op, constants: Constants<'_>) -> Fold {
    match unchanged_source(module, op) {
        Some(source) if is_identity(module, op) => source.into(),
        _ if constants[0].is_some() => splat(module, op, constants),
        _ => merge_transposes(module, op),
    }
}

/// Zero is zero in every format, with its sign.
pub(super) fn float_cast(module: &mut Module, op: Op, constants: Constants<'_>) -> Fold {
    if let Some(source) = unchanged_source(module, op) {
        return source.into();
    }
    let (from, to) = (
        module.ty(module.operands(op)[0]),
        module.ty(module.result(op, 0)),
    );
    let zero = || {
        let value = from
            .element()
            .float_kind()?
            .decode(splat_value(constants[0].as_ref()?)? as u64);
        let kind = to.element().float_kind().filter(|_| value == 0.0)?;
        Some(match to.is_tensor() {
            true => dense_result(module, op, &[kind.encode(value) as i64]),
            false => module.context().float_attr(value, kind),
        })
    };
    zero().into()
}

/// Joining the halves of a split gives what was split.
pub(super) fn join(module: &mut Module, op: Op, _: Constants<'_>) -> Fold {
    let split = source_op(module, op, "tt.split").filter(|&split| {
        module
            .results(split)
            .eq(module.operands(op).iter().copied())
    });
    let whole = split.map(|split| module.operands(split)[0]);
    whole
        .filter(|&whole| module.ty(whole) == module.ty(module.result(op, 0)))
        .into()
}

/// Splitting a join gives what was joined.
pub(super) fn split(module: &mut Module, op: Op, _: Constants<'_>) -> Fold {
    match source_op(module, op, "tt.join").map(|join| module.operands(join)) {
        Some(halves) if module.ty(halves[0]) == module.ty(module.result(op, 0)) => {
            Fold::Replace(halves.iter().copied().map(Folded::Value).collect())
        }
        _ => Fold::Unchanged,
    }
}
