//! How `memref`'s ops fold.

use aref_ir::decl::Fold;
use aref_ir::{Attr, DYNAMIC, MemRefType, Module, Op, Value};

use super::check::count_dynamic;
use super::syntax::{OFFSETS, SIZES};
use crate::check::Subject;

/// The op that defines `value` and its first operand, if that op is called `name`.
fn made_by(module: &Module, value: Value, name: &str) -> Option<(Op, Value)> {
    let op = module
        .defining_op(value)
        .filter(|&op| module.name(op) == name)?;
    Some((op, module.operands(op)[0]))
}

fn shape(module: &Module, value: Value) -> Option<&[i64]> {
    MemRefType::of(module.ty(value))?.shape
}

fn index_attr(module: &Module, value: i64) -> Attr {
    module.context().int_attr(value, module.context().index())
}

/// Makes the operands in `role` skip a cast from a ranked memref that `may_skip` accepts.
fn skip_cast(
    module: &mut Module,
    op: Op,
    role: &'static str,
    may_skip: fn(MemRefType<'_>, MemRefType<'_>) -> bool,
) -> bool {
    let index = module.operand_range(op, role).start;
    let operand = module.operands(op)[index];
    let Some((_, source)) = made_by(module, operand, "memref.cast") else {
        return false;
    };
    let types = MemRefType::of(module.ty(source)).zip(MemRefType::of(module.ty(operand)));
    let skips = types.is_some_and(|(from, to)| from.shape.is_some() && may_skip(from, to));
    if skips {
        module.set_operand(op, index, source);
    }
    skips
}

fn in_place(has_changed: bool) -> Fold {
    if has_changed {
        Fold::InPlace
    } else {
        Fold::Unchanged
    }
}

/// Whether a cast between these only forgets sizes, strides or the offset.
fn only_forgets(from: MemRefType<'_>, to: MemRefType<'_>) -> bool {
    let numbers = |ty: MemRefType<'_>| {
        let (strides, offset) = ty.strides_and_offset()?;
        Some([ty.shape?, &strides, &[offset]].concat())
    };
    let (Some(from), Some(to)) = (numbers(from), numbers(to)) else {
        return false;
    };
    from.iter()
        .zip(to)
        .all(|(&from, to)| from != DYNAMIC || to == DYNAMIC)
}

/// The first operand, if the result has its type.
fn unchanged_source(module: &Module, op: Op) -> Option<Value> {
    let source = module.operands(op)[0];
    (module.ty(source) == module.ty(module.result(op, 0))).then_some(source)
}

pub(super) fn access(module: &mut Module, op: Op, _: &[Option<Attr>]) -> Fold {
    in_place(skip_cast(module, op, "memref", |_, _| true))
}

pub(super) fn copy(module: &mut Module, op: Op, _: &[Option<Attr>]) -> Fold {
    in_place(
        skip_cast(module, op, "source", only_forgets)
            || skip_cast(module, op, "target", only_forgets),
    )
}

pub(super) fn cast(module: &mut Module, op: Op, _: &[Option<Attr>]) -> Fold {
    let has_changed = skip_cast(module, op, "source", |_, _| true);
    unchanged_source(module, op).map_or(in_place(has_changed), Fold::from)
}

pub(super) fn memory_space_cast(module: &mut Module, op: Op, _: &[Option<Attr>]) -> Fold {
    let earlier = made_by(module, module.operands(op)[0], "memref.memory_space_cast");
    if let Some((_, source)) = earlier {
        module.set_operand(op, 0, source);
    }
    unchanged_source(module, op).map_or(in_place(earlier.is_some()), Fold::from)
}

pub(super) fn rank(module: &mut Module, op: Op, _: &[Option<Attr>]) -> Fold {
    let shape = shape(module, module.operands(op)[0]);
    shape
        .map(|shape| index_attr(module, shape.len() as i64))
        .into()
}

pub(super) fn dim(module: &mut Module, op: Op, constants: &[Option<Attr>]) -> Fold {
    let source = module.operands(op)[0];
    let index = constants[1]
        .as_ref()
        .and_then(Attr::as_int)
        .and_then(|index| usize::try_from(index).ok());
    let Some((index, shape)) = index.zip(shape(module, source)) else {
        return Fold::Unchanged;
    };
    match shape.get(index) {
        None => Fold::Unchanged,
        Some(&DYNAMIC) => match dynamic_size(module, source, count_dynamic(&shape[..index])) {
            Some(size) => size.into(),
            None => in_place(skip_cast(module, op, "source", |_, _| true)),
        },
        Some(&size) => index_attr(module, size).into(),
    }
}

/// The value that `memref` was given as the size of its dynamic dimension with this index.
fn dynamic_size(module: &Module, memref: Value, index: usize) -> Option<Value> {
    let op = module.defining_op(memref)?;
    let role = match module.name(op) {
        "memref.alloc" | "memref.alloca" => "dynamicSizes",
        "memref.view" | "memref.subview" => "sizes",
        "memref.reinterpret_cast" => {
            // Its type may have forgotten sizes that it was given as numbers.
            let agrees = Some(Subject { module, op }.ints(SIZES.attr)) == shape(module, memref);
            agrees.then_some("sizes")?
        }
        _ => return None,
    };
    module.operands_in(op, role).get(index).copied()
}

/// It sets all of its layout anew, so only the start of its source matters.
pub(super) fn reinterpret_cast(module: &mut Module, op: Op, _: &[Option<Attr>]) -> Fold {
    let source = module.operands(op)[0];
    let starts_alike = |&(op, _): &(Op, Value)| {
        Subject { module, op }
            .ints(OFFSETS.attr)
            .iter()
            .all(|&offset| offset == 0)
    };
    let earlier = made_by(module, source, "memref.reinterpret_cast")
        .or_else(|| made_by(module, source, "memref.cast"))
        .or_else(|| made_by(module, source, "memref.subview").filter(starts_alike));
    if let Some((_, earlier)) = earlier {
        module.set_operand(op, 0, earlier);
        return Fold::InPlace;
    }
    whole_source(module, op).into()
}

pub(super) fn subview(module: &mut Module, op: Op, _: &[Option<Attr>]) -> Fold {
    whole_source(module, op).into()
}

/// The source of a view that has the same type, which leaves nothing open.
fn whole_source(module: &Module, op: Op) -> Option<Value> {
    let source = unchanged_source(module, op)?;
    let ty = MemRefType::of(module.ty(source))?;
    let (strides, offset) = ty.strides_and_offset()?;
    (count_dynamic(&[ty.shape?, &strides, &[offset]].concat()) == 0).then_some(source)
}

/// One that changes nothing goes, and so does one that undoes the one before it.
pub(super) fn reassociation(module: &mut Module, op: Op, _: &[Option<Attr>]) -> Fold {
    let undone = || {
        let inverse = match module.name(op) {
            "memref.expand_shape" => "memref.collapse_shape",
            _ => "memref.expand_shape",
        };
        let (_, original) = made_by(module, module.operands(op)[0], inverse)?;
        let is_same = module.ty(original) == module.ty(module.result(op, 0));
        (is_same && count_dynamic(shape(module, original)?) < 2).then_some(original)
    };
    unchanged_source(module, op).or_else(undone).into()
}
