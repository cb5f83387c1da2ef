//! Views of a tile in shared memory. They cost nothing, so each group of users gets its own, made from its slot.

use aref_dialects::ttg::partition::Partitions;
use aref_dialects::ttg::{self, Layout, MemDesc};
use aref_ir::decl::Traits;
use aref_ir::flow::Junction;
use aref_ir::{Attr, InsertPoint, Mapping, Module, Op, Result, Type, Use, Value};
use rustc_hash::FxHashMap;

use super::groups::{Group, Reader};
use super::layouts;
use super::payload::definition;
use crate::placement::use_partitions;

/// What `op` is a view of, if it is a view.
fn viewed(m: &Module, op: Op) -> Option<Value> {
    m.operands(op)
        .first()
        .copied()
        .filter(|_| m.has(op, Traits::VIEW))
}

/// Puts each view among `ops` in the partitions of its users, if it lacks any.
pub(super) fn move_to_users(m: &mut Module, ops: &[Op]) {
    for &op in ops.iter().rev() {
        let Some(own) = viewed(m, op).and_then(|_| Partitions::of(m, op)) else {
            continue;
        };
        let mut users = Partitions::default();
        for operand in m.results(op).flat_map(|view| m.uses(view)) {
            users.extend(use_partitions(m, operand).unwrap_or_default().ids());
        }
        if !own.includes(&users) {
            users.assign(m, op);
        }
    }
}

/// Adds the uses of `source` and of its views, depth first.
pub(super) fn add_readers(m: &Module, source: Value, readers: &mut Vec<Reader>) {
    let mut pending: Vec<Use> = Vec::new();
    for direct in m.uses(source) {
        let mut next = Some(direct);
        while let Some(operand) = next {
            if viewed(m, operand.op) == Some(m.operands(operand.op)[operand.index]) {
                let start = pending.len();
                pending.extend(m.results(operand.op).flat_map(|view| m.uses(view)));
                pending[start..].reverse();
            } else {
                readers.push(Reader {
                    source,
                    direct_user: direct.op,
                    operand,
                });
            }
            next = pending.pop();
        }
    }
}

/// Refuses a slot that would live on under another name, since its last reader is then unknown.
pub(super) fn check(m: &Module, groups: &[Group]) -> Result {
    for reader in groups.iter().flat_map(|group| &group.readers) {
        let user = reader.operand.op;
        let passes_it_on = Junction::fed_by(m, reader.operand).is_some()
            || m.results(user)
                .any(|result| MemDesc::of(m.ty(result)).is_some());
        if reader.reads_in_place(m) && passes_it_on {
            let problem = "passes on shared memory that crosses partitions, so it is unknown when that is free again";
            let note = m.error(definition(m, reader.source), "the memory is from here");
            let hint = "pass the tile on as a tensor, and allocate shared memory where it is read";
            return Err(m.op_error(user, problem).with_note(note).with_hint(hint));
        }
    }
    Ok(())
}

/// Whether the users of `memory` can read it in `layout` instead of its own.
pub(super) fn can_take_layout(m: &Module, memory: Value, layout: &Attr) -> bool {
    let is_same =
        |own: MemDesc| ttg::are_shared_layouts_equivalent(own.shape, own.encoding, layout);
    if MemDesc::of(m.ty(memory)).is_some_and(is_same) {
        return true;
    }
    let is_transposable = |op| {
        let order = ttg::MemdescTrans::of(m, op).map(|transpose| transpose.order(m));
        let mut users = m.results(op).flat_map(|view| m.users(view));
        order.is_some_and(|order| layouts::transposed(m, layout, order).is_some())
            && users.all(|user| viewed(m, user).is_none())
    };
    Layout::of(layout).is_some()
        && m.users(memory)
            .all(|user| viewed(m, user).is_none() || is_transposable(user))
}

/// Makes the readers of `group` that read in place read `slot`.
pub(super) fn redirect(m: &mut Module, group: &Group, slot: Value) {
    let mut readers: Vec<&Reader> = group
        .readers
        .iter()
        .filter(|reader| reader.reads_in_place(m))
        .collect();
    // Later steps go by the order of uses, and Triton gives the views theirs first.
    readers.sort_by_key(|reader| reader.direct_user == reader.operand.op);
    let mut copies: FxHashMap<Value, Value> =
        readers.iter().map(|reader| (reader.source, slot)).collect();
    for reader in readers {
        let Use { op, index } = reader.operand;
        let (mut value, mut missing) = (m.operands(op)[index], Vec::new());
        while !copies.contains_key(&value) {
            let view = definition(m, value);
            missing.push(view);
            value = viewed(m, view).expect("a reader's way to its source is through views");
        }
        let mut copy = copies[&value];
        for view in missing.into_iter().rev() {
            copy = copy_view(m, view, copy, &group.partitions);
            copies.insert(m.result(view, 0), copy);
        }
        m.set_operand(op, index, copy);
    }
}

fn copy_view(m: &mut Module, view: Op, source: Value, partitions: &Partitions) -> Value {
    let mut mapping = Mapping::default();
    mapping.insert(m.operands(view)[0], source);
    let ty = view_type(m, view, source);
    let copy = m.clone_op(view, &mut mapping);
    m.insert(copy, InsertPoint::Before(view));
    partitions.assign(m, copy);
    let result = m.result(copy, 0);
    if let Some(ty) = ty {
        m.set_type(result, ty);
    }
    result
}

/// The type of `view` when it is taken of `source`, which lies in a ring.
fn view_type(m: &Module, view: Op, source: Value) -> Option<Type> {
    let (old, source) = (
        MemDesc::of(m.ty(m.result(view, 0)))?,
        MemDesc::of(m.ty(source))?,
    );
    let (ring, tile) = source
        .alloc_shape
        .split_at(source.alloc_shape.len().checked_sub(source.shape.len())?);
    let mut encoding = old.encoding.clone();
    let alloc_shape = if let Some(transpose) = ttg::MemdescTrans::of(m, view) {
        let order = transpose.order(m);
        if MemDesc::of(m.ty(transpose.src(m)))?.encoding != source.encoding {
            encoding = layouts::transposed(m, source.encoding, order).unwrap_or(encoding);
        }
        let permuted = order.iter().filter_map(|&axis| tile.get(axis as usize));
        ring.iter().chain(permuted).copied().collect()
    } else if ttg::MemdescReshape::of(m, view).is_some() {
        [ring, old.shape].concat()
    } else if ttg::MemdescSubslice::of(m, view).is_some() {
        source.alloc_shape.to_vec()
    } else {
        old.shape.to_vec()
    };
    let view = MemDesc {
        encoding: &encoding,
        is_mutable: source.is_mutable,
        alloc_shape: &alloc_shape,
        ..old
    };
    Some(view.build(m.context()))
}

/// Erases the views of `value` that nothing reads, and then its op if that is unused too.
pub(super) fn erase_unused(m: &mut Module, value: Value) {
    let mut ops = vec![definition(m, value)];
    let mut next = 0;
    while let Some(&op) = ops.get(next) {
        let users = m.results(op).flat_map(|result| m.users(result));
        ops.extend(users.filter(|&user| viewed(m, user).is_some()));
        next += 1;
    }
    for op in ops.into_iter().rev() {
        if !m.has_used_result(op) {
            m.erase(op);
        }
    }
}
