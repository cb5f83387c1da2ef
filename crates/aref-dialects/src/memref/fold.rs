//! How `memref`'s ops fold, and when `memref.dim` is safe.

use aref_ir::decl::Fold;
use aref_ir::{Attr, DYNAMIC, MemRefType, Module, Op, Value};

use super::check::count_dynamic;
use super::{
    AnyOp, Cast, CollapseShape, Dim, ExpandShape, MemorySpaceCast, Rank, ReinterpretCast, Subview,
};

fn shape(m: &Module, value: Value) -> Option<&[i64]> {
    MemRefType::of(m.ty(value))?.shape
}

/// The sizes, the strides and the offset of a type, in one list.
fn extents(ty: MemRefType<'_>) -> Option<Vec<i64>> {
    let (strides, offset) = ty.strides_and_offset()?;
    Some([ty.shape?, &strides, &[offset]].concat())
}

fn index_attr(m: &Module, value: i64) -> Attr {
    m.context().int_attr(value, m.context().index())
}

fn in_place(has_changed: bool) -> Fold {
    if has_changed {
        Fold::InPlace
    } else {
        Fold::Unchanged
    }
}

/// Makes the operand in `role` skip a cast from a ranked memref that `may_skip` accepts, and says whether it did.
fn skip_cast(
    m: &mut Module,
    op: Op,
    role: &'static str,
    may_skip: fn(MemRefType<'_>, MemRefType<'_>) -> bool,
) -> bool {
    let Some(cast) = m
        .operand_in(op, role)
        .and_then(|operand| Cast::defining(m, operand))
    else {
        return false;
    };
    let source = cast.source(m);
    let types = MemRefType::of(m.ty(source)).zip(MemRefType::of(m.ty(cast.dest(m))));
    let skips = types.is_some_and(|(from, to)| from.shape.is_some() && may_skip(from, to));
    if skips {
        m.set_operands_in(op, role, &[source]);
    }
    skips
}

/// Whether a cast between these only forgets sizes, strides or the offset.
fn only_forgets(from: MemRefType<'_>, to: MemRefType<'_>) -> bool {
    let (Some(from), Some(to)) = (extents(from), extents(to)) else {
        return false;
    };
    from.iter()
        .zip(to)
        .all(|(&from, to)| from != DYNAMIC || to == DYNAMIC)
}

/// The memory that a view looks at, if the view has its type.
fn unchanged_source(m: &Module, view: Op) -> Option<Value> {
    let (source, result) = (*m.operands(view).first()?, m.results(view).first()?);
    (m.ty(source) == m.ty(result)).then_some(source)
}

/// [`unchanged_source`], if the type leaves nothing open.
fn whole_source(m: &Module, view: Op) -> Option<Value> {
    let source = unchanged_source(m, view)?;
    let extents = extents(MemRefType::of(m.ty(source))?)?;
    (!extents.contains(&DYNAMIC)).then_some(source)
}

pub(super) fn access(m: &mut Module, op: Op, _: &[Option<Attr>]) -> Fold {
    in_place(skip_cast(m, op, "memref", |_, _| true))
}

pub(super) fn copy(m: &mut Module, op: Op, _: &[Option<Attr>]) -> Fold {
    in_place(skip_cast(m, op, "source", only_forgets) || skip_cast(m, op, "target", only_forgets))
}

pub(super) fn cast(m: &mut Module, op: Op, _: &[Option<Attr>]) -> Fold {
    let has_changed = skip_cast(m, op, "source", |_, _| true);
    unchanged_source(m, op).map_or(in_place(has_changed), Fold::from)
}

pub(super) fn memory_space_cast(m: &mut Module, op: Op, _: &[Option<Attr>]) -> Fold {
    let Some(cast) = MemorySpaceCast::of(m, op) else {
        return Fold::Unchanged;
    };
    let earlier = MemorySpaceCast::defining(m, cast.source(m));
    if let Some(earlier) = earlier {
        cast.set_source(m, earlier.source(m));
    }
    unchanged_source(m, op).map_or(in_place(earlier.is_some()), Fold::from)
}

pub(super) fn rank(m: &mut Module, op: Op, _: &[Option<Attr>]) -> Fold {
    let shape = Rank::of(m, op).and_then(|rank| shape(m, rank.memref(m)));
    shape.map(|shape| index_attr(m, shape.len() as i64)).into()
}

/// The sizes up to the one that `dim` asks for, if `index` is a dimension of its source.
fn sizes_through<'m>(m: &'m Module, dim: Dim, index: Option<&Attr>) -> Option<&'m [i64]> {
    let index = usize::try_from(index?.as_int()?).ok()?;
    shape(m, dim.source(m))?.get(..=index)
}

pub(super) fn dim_is_in_range(m: &Module, op: Op) -> bool {
    Dim::of(m, op).is_some_and(|dim| sizes_through(m, dim, m.constant(dim.index(m))).is_some())
}

pub(super) fn dim(m: &mut Module, op: Op, constants: &[Option<Attr>]) -> Fold {
    let (Some(dim), [_, index]) = (Dim::of(m, op), constants) else {
        return Fold::Unchanged;
    };
    match sizes_through(m, dim, index.as_ref()) {
        Some([earlier @ .., DYNAMIC]) => {
            match dynamic_sizes(m, dim.source(m)).get(count_dynamic(earlier)) {
                Some(&size) => size.into(),
                None => in_place(skip_cast(m, op, "source", |_, _| true)),
            }
        }
        Some([.., size]) => index_attr(m, *size).into(),
        _ => Fold::Unchanged,
    }
}

/// The values that `memref` was given as the sizes of its dynamic dimensions; none if they are not known.
fn dynamic_sizes(m: &Module, memref: Value) -> &[Value] {
    match m.defining_op(memref).and_then(|op| AnyOp::of(m, op)) {
        Some(AnyOp::Alloc(alloc)) => alloc.dynamic_sizes(m),
        Some(AnyOp::Alloca(alloca)) => alloca.dynamic_sizes(m),
        Some(AnyOp::View(view)) => view.sizes(m),
        Some(AnyOp::Subview(view)) => view.sizes(m),
        // Its type may have forgotten sizes that it was given as numbers.
        Some(AnyOp::ReinterpretCast(cast)) if Some(cast.static_sizes(m)) == shape(m, memref) => {
            cast.sizes(m)
        }
        _ => &[],
    }
}

/// It sets all of its layout anew, so only the start of its source matters.
pub(super) fn reinterpret_cast(m: &mut Module, op: Op, _: &[Option<Attr>]) -> Fold {
    let Some(cast) = ReinterpretCast::of(m, op) else {
        return Fold::Unchanged;
    };
    let starts_alike = |view: Subview| view.static_offsets(m).iter().all(|&offset| offset == 0);
    let earlier = match m
        .defining_op(cast.source(m))
        .and_then(|op| AnyOp::of(m, op))
    {
        Some(AnyOp::ReinterpretCast(earlier)) => earlier.source(m),
        Some(AnyOp::Cast(earlier)) => earlier.source(m),
        Some(AnyOp::Subview(earlier)) if starts_alike(earlier) => earlier.source(m),
        _ => return whole_source(m, op).into(),
    };
    cast.set_source(m, earlier);
    Fold::InPlace
}

pub(super) fn subview(m: &mut Module, op: Op, _: &[Option<Attr>]) -> Fold {
    whole_source(m, op).into()
}

/// One that changes nothing goes, and so does one that undoes the one before it.
pub(super) fn reassociation(m: &mut Module, op: Op, _: &[Option<Attr>]) -> Fold {
    let undone = || {
        let (original, result) = match AnyOp::of(m, op)? {
            AnyOp::ExpandShape(expand) => (
                CollapseShape::defining(m, expand.src(m))?.src(m),
                expand.result(m),
            ),
            AnyOp::CollapseShape(collapse) => (
                ExpandShape::defining(m, collapse.src(m))?.src(m),
                collapse.result(m),
            ),
            _ => return None,
        };
        (m.ty(original) == m.ty(result) && count_dynamic(shape(m, original)?) < 2)
            .then_some(original)
    };
    unchanged_source(m, op).or_else(undone).into()
}
