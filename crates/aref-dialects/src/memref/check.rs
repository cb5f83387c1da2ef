//! The checks of `memref` that a declaration cannot state.
//!
//! They cover ranks, sizes, elements and memory spaces. The strides that a view's type claims are taken on trust.

use aref_ir::{Attr, AttrKind, DYNAMIC, MemRefType, Module, Op, Result};

use super::GLOBAL;
use super::syntax::{MixedList, OFFSETS, OUTPUT_SHAPE, SIZES, STRIDES};
use crate::check::{Subject, ensure, is_permutation, is_power_of_two};

fn memref<'a>(op: Subject<'a>, role: &'static str) -> MemRefType<'a> {
    MemRefType::of(op.ty(role)).expect("the role is declared as a memref")
}

/// Empty if it is unranked.
fn shape<'a>(op: Subject<'a>, role: &'static str) -> &'a [i64] {
    memref(op, role).shape.unwrap_or_default()
}

pub(super) fn count_dynamic(sizes: &[i64]) -> usize {
    sizes.iter().filter(|&&size| size == DYNAMIC).count()
}

fn may_be_equal(a: &[i64], b: &[i64]) -> bool {
    a.len() == b.len()
        && a.iter()
            .zip(b)
            .all(|(&a, &b)| a == b || a == DYNAMIC || b == DYNAMIC)
}

fn shapes_may_be_equal(a: MemRefType<'_>, b: MemRefType<'_>) -> bool {
    a.shape.zip(b.shape).is_none_or(|(a, b)| may_be_equal(a, b))
}

fn is_row_major(ty: MemRefType<'_>) -> bool {
    ty.strides_and_offset() == MemRefType { layout: None, ..ty }.strides_and_offset()
}

/// The two roles hold the same type of element, in the same memory space.
fn same_memory(op: Subject<'_>, source: &'static str, result: &'static str) -> Result {
    let (from, to) = (memref(op, source), memref(op, result));
    ensure!(
        op,
        from.element == to.element,
        "element types of '{source}' and '{result}' differ"
    );
    ensure!(
        op,
        from.memory_space == to.memory_space,
        "different memory spaces specified for '{source}' and '{result}'"
    );
    Ok(())
}

fn one_operand_for_each_dynamic(op: Subject<'_>, role: &'static str, sizes: &[i64]) -> Result {
    let (wanted, found) = (count_dynamic(sizes), op.count(role));
    ensure!(
        op,
        wanted == found,
        "expected {wanted} operands as '{role}', but got {found}"
    );
    Ok(())
}

fn mixed_list<'a>(op: Subject<'a>, list: MixedList, length: usize) -> Result<&'a [i64]> {
    let numbers = op.ints(list.attr);
    ensure!(
        op,
        numbers.len() == length,
        "expected {length} values as '{}', but got {}",
        list.role,
        numbers.len()
    );
    one_operand_for_each_dynamic(op, list.role, numbers).map(|()| numbers)
}

pub(super) fn allocation(op: Subject<'_>) -> Result {
    one_operand_for_each_dynamic(op, "dynamicSizes", shape(op, "memref"))?;
    let wanted = match memref(op, "memref").layout.map(Attr::kind) {
        Some(AttrKind::AffineMap(map)) => map.symbols,
        Some(AttrKind::Strided { strides, offset }) => {
            count_dynamic(strides) + count_dynamic(&[*offset])
        }
        Some(_) => return Ok(()),
        None => 0,
    };
    let found = op.count("symbolOperands");
    ensure!(
        op,
        wanted == found,
        "symbol operand count does not equal memref symbol count: expected {wanted}, got {found}"
    );
    Ok(())
}

pub(super) fn realloc(op: Subject<'_>) -> Result {
    same_memory(op, "source", "result")?;
    one_operand_for_each_dynamic(op, "dynamicResultSize", shape(op, "result"))
}

pub(super) fn scope(op: Subject<'_>) -> Result {
    let module = op.module;
    let body = module.entry_of(op.op, 0).expect("the region has a block");
    ensure!(
        op,
        module.arguments(body).is_empty(),
        "region should have no arguments"
    );
    let end = module.last_op(body).expect("the block has a terminator");
    let end = Subject { module, op: end };
    end.matching(
        "operand",
        end.operand_types(),
        "the enclosing scope",
        op.result_types(),
    )
}

pub(super) fn indices(op: Subject<'_>) -> Result {
    let (rank, found) = (shape(op, "memref").len(), op.count("indices"));
    ensure!(
        op,
        rank == found,
        "incorrect number of indices, expected {rank} but got {found}"
    );
    Ok(())
}

pub(super) fn copy(op: Subject<'_>) -> Result {
    let (source, target) = (memref(op, "source"), memref(op, "target"));
    ensure!(
        op,
        source.element == target.element,
        "requires the same element type for all operands"
    );
    ensure!(
        op,
        shapes_may_be_equal(source, target),
        "requires the same shape for all operands"
    );
    Ok(())
}

pub(super) fn dim(op: Subject<'_>) -> Result {
    ensure!(
        op,
        memref(op, "source").rank() != Some(0),
        "operand #0 must have a dimension"
    );
    Ok(())
}

pub(super) fn metadata(op: Subject<'_>) -> Result {
    same_memory(op, "source", "base_buffer")?;
    let rank = shape(op, "source").len();
    let counts = ["sizes", "strides"].map(|role| op.types(role).count());
    ensure!(
        op,
        shape(op, "base_buffer").is_empty() && counts == [rank; 2],
        "must give a buffer of rank 0, an offset, {rank} sizes and {rank} strides"
    );
    Ok(())
}

fn castable(op: Subject<'_>, is_compatible: bool) -> Result {
    let (from, to) = (op.ty("source"), op.ty("dest"));
    ensure!(
        op,
        is_compatible,
        "operand type '{from}' and result type '{to}' are cast incompatible"
    );
    Ok(())
}

pub(super) fn cast(op: Subject<'_>) -> Result {
    let (from, to) = (memref(op, "source"), memref(op, "dest"));
    let layouts_fit = match from.strides_and_offset().zip(to.strides_and_offset()) {
        Some(((a, a_offset), (b, b_offset))) => {
            // The stride of a dimension of one element is never used.
            let sizes = shape(op, "source").iter().zip(shape(op, "dest"));
            let mut strides = a.iter().zip(&b).zip(sizes);
            may_be_equal(&[a_offset], &[b_offset])
                && strides.all(|((&a, &b), sizes)| {
                    *sizes.0 == 1 || *sizes.1 == 1 || may_be_equal(&[a], &[b])
                })
        }
        None => true,
    };
    let has_rank = from.shape.or(to.shape).is_some();
    let holds_the_same = (from.element, from.memory_space) == (to.element, to.memory_space);
    castable(
        op,
        has_rank && holds_the_same && shapes_may_be_equal(from, to) && layouts_fit,
    )
}

pub(super) fn memory_space_cast(op: Subject<'_>) -> Result {
    let (from, to) = (memref(op, "source"), memref(op, "dest"));
    castable(
        op,
        MemRefType {
            memory_space: to.memory_space,
            ..from
        } == to,
    )
}

pub(super) fn reinterpret_cast(op: Subject<'_>) -> Result {
    same_memory(op, "source", "result")?;
    let result = shape(op, "result");
    mixed_list(op, OFFSETS, 1)?;
    mixed_list(op, STRIDES, result.len())?;
    let sizes = mixed_list(op, SIZES, result.len())?;
    ensure!(
        op,
        may_be_equal(sizes, result),
        "the sizes do not match the result type '{}'",
        op.ty("result")
    );
    Ok(())
}

pub(super) fn subview(op: Subject<'_>) -> Result {
    same_memory(op, "source", "result")?;
    let Some(rank) = memref(op, "source").rank() else {
        return op.fail("operand #0 must be ranked memref");
    };
    mixed_list(op, OFFSETS, rank)?;
    mixed_list(op, STRIDES, rank)?;
    // The result may leave out dimensions of one element.
    let mut kept = shape(op, "result").iter().peekable();
    let mut sizes = mixed_list(op, SIZES, rank)?.iter();
    let sizes_fit = sizes.all(|size| kept.next_if_eq(&size).is_some() || *size == 1);
    ensure!(
        op,
        sizes_fit && kept.peek().is_none(),
        "the sizes do not match the result type '{}'",
        op.ty("result")
    );
    Ok(())
}

pub(super) fn view(op: Subject<'_>) -> Result {
    let (source, result) = (memref(op, "source"), memref(op, "result"));
    ensure!(
        op,
        source.element.is_int(8),
        "operand #0 must be 1D memref of 8-bit signless integer values"
    );
    ensure!(
        op,
        is_row_major(source) && is_row_major(result),
        "unsupported map for a memref type"
    );
    ensure!(
        op,
        source.memory_space == result.memory_space,
        "different memory spaces specified for 'source' and 'result'"
    );
    one_operand_for_each_dynamic(op, "sizes", shape(op, "result"))
}

pub(super) fn reshape(op: Subject<'_>) -> Result {
    let (source, result) = (memref(op, "source"), memref(op, "result"));
    ensure!(
        op,
        source.element == result.element,
        "element types of 'source' and 'result' differ"
    );
    ensure!(
        op,
        result
            .rank()
            .is_none_or(|rank| shape(op, "shape") == [rank as i64]),
        "length of shape operand differs from the result's memref rank"
    );
    Ok(())
}

pub(super) fn expand_shape(op: Subject<'_>) -> Result {
    mixed_list(op, OUTPUT_SHAPE, shape(op, "result").len())?;
    reassociation(op, shape(op, "src"), shape(op, "result"))
}

pub(super) fn collapse_shape(op: Subject<'_>) -> Result {
    reassociation(op, shape(op, "result"), shape(op, "src"))
}

/// Each collapsed dimension is a run of the expanded ones.
fn reassociation(op: Subject<'_>, collapsed: &[i64], expanded: &[i64]) -> Result {
    same_memory(op, "src", "result")?;
    let groups = op
        .module
        .attr(op.op, "reassociation")
        .and_then(Attr::as_array)
        .unwrap_or_default();
    ensure!(
        op,
        groups.len() == collapsed.len(),
        "expected {} groups of dimensions, but got {}",
        collapsed.len(),
        groups.len()
    );
    let mut sizes = (0..).zip(expanded);
    for (group, &wanted) in groups.iter().zip(collapsed) {
        let mut product = 1;
        for dimension in group.as_array().unwrap_or(std::slice::from_ref(group)) {
            let Some((_, &size)) = sizes
                .next()
                .filter(|&(next, _)| dimension.as_int() == Some(next))
            else {
                return op.fail("reassociation indices must be contiguous");
            };
            product = if product == DYNAMIC || size == DYNAMIC {
                DYNAMIC
            } else {
                product.saturating_mul(size)
            };
        }
        ensure!(
            op,
            product == wanted,
            "the sizes of the dimensions {group} do not multiply to the collapsed size"
        );
    }
    ensure!(
        op,
        sizes.all(|(_, &size)| collapsed.is_empty() && size == 1),
        "the reassociation leaves out dimensions"
    );
    Ok(())
}

pub(super) fn transpose(op: Subject<'_>) -> Result {
    same_memory(op, "source", "result")?;
    let source = shape(op, "source");
    let order = match op.module.attr(op.op, "permutation").map(Attr::kind) {
        Some(AttrKind::AffineMap(map)) if (map.dimensions, map.symbols) == (source.len(), 0) => {
            map.result_dimensions()
        }
        _ => None,
    };
    let order: Vec<i64> = order
        .into_iter()
        .flatten()
        .map(|dimension| dimension as i64)
        .collect();
    ensure!(
        op,
        order.len() == source.len() && is_permutation(&order),
        "expected a permutation map of same rank as the input"
    );
    let permuted = order.iter().map(|&dimension| &source[dimension as usize]);
    ensure!(
        op,
        permuted.eq(shape(op, "result")),
        "result shape must match the permutation of the source shape"
    );
    Ok(())
}

pub(super) fn assume_alignment(op: Subject<'_>) -> Result {
    ensure!(
        op,
        is_power_of_two(op.int("alignment")),
        "alignment must be power of 2"
    );
    Ok(())
}

pub(super) fn global(op: Subject<'_>) -> Result {
    let attr = |name| op.module.attr(op.op, name);
    let ty = attr("type")
        .and_then(Attr::as_type)
        .expect("the attribute is required");
    let is_static = MemRefType::of(ty)
        .and_then(|memref| memref.shape)
        .is_some_and(|shape| count_dynamic(shape) == 0);
    ensure!(
        op,
        is_static,
        "type should be static shaped memref, but got '{ty}'"
    );
    if let Some(value) = attr("initial_value").filter(|value| *value.kind() != AttrKind::Unit) {
        ensure!(
            op,
            value.is_elements()
                && value.ty().and_then(|own| own.shape_and_element()) == ty.shape_and_element(),
            "initial value should be a unit attribute, or have the shape and the elements of '{ty}'"
        );
    }
    crate::function::visibility(op).map(drop)
}

pub(super) fn get_global(module: &Module, op: Op, global: Op) -> Result {
    let op = Subject { module, op };
    ensure!(
        op,
        module.name(global) == GLOBAL,
        "does not reference a valid global memref"
    );
    ensure!(
        op,
        module.attr(global, "type").and_then(Attr::as_type) == Some(op.ty("result")),
        "result type '{}' does not match the type of the global memref",
        op.ty("result")
    );
    Ok(())
}
