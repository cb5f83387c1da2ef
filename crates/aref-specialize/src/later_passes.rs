//! Avoids forms that are valid, but that passes of Triton which run later abort on or miscompile.

use aref_dialects::ttg::partition::{LOOP_CLUSTER, LOOP_STAGE, Partitions};
use aref_dialects::ttg::{self, PARTITION};
use aref_dialects::{arith, nvws, scf, tt, ttng};
use aref_ir::decl::Traits;
use aref_ir::{InsertPoint, Module, Op, Value};
use aref_rewrite::Rewriter;

use crate::loops::only_use;
use crate::placement::{Stage, remove_attrs};
use crate::verify::is_partitioned_loop;

/// Moves each view of a tile that is loaded before a partitioned loop out of that loop. Only one in a branch is still
/// there. Lowering the load makes the buffer mutable, and Triton does not retype the views that a partition takes of it.
pub(crate) fn hoist_views_of_loaded_tiles(m: &mut Module, root: Op) {
    let views: Vec<Op> = m
        .pre_order(root)
        .filter(|&op| m.has(op, Traits::VIEW))
        .collect();
    for view in views {
        let is_isolated = Partitions::of(m, view)
            .is_some_and(|partitions| !partitions.contains(Partitions::DEFAULT));
        let around = m
            .ancestors(view)
            .find(|&outer| is_partitioned_loop(m, outer));
        if let Some(around) = around
            && is_isolated
            && m.operands(view)
                .iter()
                .all(|&operand| !m.is_defined_in(operand, around))
            && m.operands(view)
                .iter()
                .any(|&operand| is_loaded_tile(m, operand))
        {
            m.insert(view, InsertPoint::Before(around));
            remove_attrs(m, view, &[PARTITION, LOOP_STAGE, LOOP_CLUSTER]);
        }
    }
}

/// Whether `buffer` is, or is a view of, shared memory that a load through a descriptor fills.
fn is_loaded_tile(m: &Module, buffer: Value) -> bool {
    let viewed = |&view: &Value| {
        m.operands(m.defining_op(view).filter(|&op| m.has(op, Traits::VIEW))?)
            .first()
            .copied()
    };
    let whole = std::iter::successors(Some(buffer), viewed).last();
    let tile = whole.and_then(|whole| ttg::LocalAlloc::defining(m, whole)?.src(m));
    tile.is_some_and(|tile| tt::DescriptorLoadLike::defining(m, tile).is_some())
}

/// Holds a slot until after the inner loop that has the only use of what is loaded from it.
///
/// To save registers, Triton sinks such a load into that loop, with no regard for the release in between.
pub(crate) fn hold_slots_for_sunk_loads(m: &mut Module, root: Op) {
    let loads = m.pre_order(root).filter_map(|op| ttg::LocalLoad::of(m, op));
    let sunk: Vec<(Op, Op)> = loads.filter_map(|load| early_exit(m, load)).collect();
    for (exit, user) in sunk {
        m.insert(exit, InsertPoint::After(user));
        if let Some(stage) = Stage::of(m, user) {
            m.set_attrs(
                exit,
                m.attrs(exit).with(m.context(), stage.attrs(m.context())),
            );
        }
    }
}

/// The exit that `load` would be sunk past, and the op of its block that it would end up in.
fn early_exit(m: &Module, load: ttg::LocalLoad) -> Option<(Op, Op)> {
    let token = nvws::ArefGetEnter::defining(m, load.src(m))?.token(m)?;
    let exit = m
        .users(token)
        .find(|&user| nvws::ArefGetExit::of(m, user).is_some())?;
    let mut user = only_use(m, load.result(m))?.op;
    // A conversion is folded into the load first.
    while let Some(convert) = ttg::ConvertLayout::of(m, user)
        && let Some(next) = only_use(m, convert.result(m))
    {
        user = next.op;
    }
    let loop_around = |op| {
        m.ancestors(op)
            .find(|&outer| scf::For::of(m, outer).is_some())
    };
    let outermost = m.ancestor_in(m.block(exit)?, user)?;
    let is_sunk = loop_around(user) != loop_around(load.op()) && m.is_before(exit, outermost);
    is_sunk.then_some((exit, outermost))
}

/// Takes the token from each load of an accumulator that another one starts from.
///
/// Triton merges the two allocations by way of the load's token operand, and expects one wherever the load gives a
/// token. A load through an aref has none, since the aref orders it.
pub(crate) fn drop_unused_tokens(m: &mut Module, root: Op) {
    let loads = m.pre_order(root).filter_map(|op| ttng::TmemLoad::of(m, op));
    for load in loads
        .filter(|&load| would_be_merged(m, load).is_some())
        .collect::<Vec<_>>()
    {
        let (old, source, attrs) = (load.result(m), load.src(m), m.attrs(load.op()).clone());
        let ty = m.ty(old).clone();
        let r = &mut Rewriter::new(m, InsertPoint::Before(load.op()));
        let new = ttng::tmem_load(
            r.before(load.op()).inheriting(attrs),
            ty,
            None,
            None,
            source,
            None,
        );
        r.replace_uses(old, new.result(r));
        r.erase(load.op());
    }
}

/// The allocation that `load` fills, if it has a token that nothing uses and takes none.
fn would_be_merged(m: &Module, load: ttng::TmemLoad) -> Option<ttng::TmemAlloc> {
    let tile = load.result(m);
    if load.dep(m).is_some()
        || load.red(m).is_some()
        || m.is_used(load.token(m)?)
        || !m.has_one_use(tile)
    {
        return None;
    }
    let user = m.users(tile).next()?;
    let Some(store) = ttng::TmemStore::of(m, user) else {
        return ttng::TmemAlloc::of(m, user).filter(|allocation| allocation.token(m).is_some());
    };
    let allocation = ttng::TmemAlloc::defining(m, store.dep(m)?)?;
    let block = m.block(allocation.op());
    let comes_after_load = block != m.block(load.op()) || m.is_before(load.op(), allocation.op());
    let is_unconditional = arith::int_value(m, store.pred(m)).is_some_and(|pred| pred != 0);
    (block == m.block(user) && comes_after_load && is_unconditional).then_some(allocation)
}
