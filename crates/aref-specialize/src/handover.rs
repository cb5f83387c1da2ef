//! Mends the load of an accumulator that another one starts from, on which a later pass of Triton would abort.
//!
//! That pass merges the two allocations by way of the load's token operand, and expects one wherever the load gives a
//! token. A load through an aref has none, since the aref orders it.

use aref_dialects::{arith, ttng};
use aref_ir::{InsertPoint, Module, Op};
use aref_rewrite::Rewriter;

/// Takes the unused token from each such load under `root`.
pub(crate) fn drop_tokens(m: &mut Module, root: Op) {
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
