//! Mends the loop of a partition where Triton's pipeliner would abort on it or spoil it. Other loops stay as they are.

use aref_dialects::ttg::partition::{LOOP_CLUSTER, LOOP_STAGE};
use aref_dialects::{arith, scf, tt, ttg, ub};
use aref_ir::{InsertPoint, Module, Op, Value};
use aref_rewrite::Rewriter;

/// On an MMA: how many stages later the pipeliner waits for it.
const SELF_LATENCY: &str = "tt.self_latency";

pub(super) fn repair(m: &mut Module, for_loop: scf::For) {
    let ops: Vec<Op> = m.ops(for_loop.body(m)).collect();
    let finished_in = |&op: &Op| {
        m.int_attr(op, LOOP_STAGE)?
            .checked_add(m.int_attr(op, SELF_LATENCY).unwrap_or(0))
    };
    let Some(last_stage) = ops.iter().filter_map(finished_in).max() else {
        return;
    };
    forward_invariants(m, for_loop, last_stage);
    for op in ops {
        if m.int_attr(op, LOOP_STAGE)
            .is_some_and(|stage| stage < last_stage)
            && ignores_predicate(m, op)
        {
            guard(&mut Rewriter::new(m, InsertPoint::Before(op)), for_loop, op);
        }
    }
}

/// Replaces each value that the loop carries unchanged by its initial value, if the pipeliner's prologue would need it
/// for a second trip. The pipeliner knows such a value on the first trip only.
///
/// The slot of an accumulator that stays with one partition is such a value, and a chain of MMAs makes the stages.
fn forward_invariants(m: &mut Module, for_loop: scf::For, last_stage: i64) {
    let (body, terminator) = (for_loop.body(m), for_loop.yield_op(m));
    for index in 0..for_loop.iter_args(m).len() {
        let (argument, init) = (for_loop.iter_args(m)[index], for_loop.inits(m)[index]);
        let stage = |user| m.int_attr(m.ancestor_in(body, user)?, LOOP_STAGE);
        let first_use = m.users(argument).filter_map(stage).min();
        if for_loop.yielded(m)[index] == argument
            && first_use.is_some_and(|stage| stage < last_stage.saturating_sub(1))
        {
            m.replace_uses_if(argument, init, |_, used| used.op != terminator);
        }
    }
}

/// An op of an early stage is issued for some trips past the last, with a false predicate. These cannot have one.
///
/// A store to shared memory would overwrite a slot that it has not waited for, and a branch would run its `else`.
fn ignores_predicate(m: &Module, op: Op) -> bool {
    let otherwise = scf::If::of(m, op).and_then(|branch| branch.else_block(m));
    let has_effect = |inner| m.next_op(inner).is_some() && !m.is_removable(inner);
    ttg::LocalStore::of(m, op).is_some()
        || tt::DescriptorStoreLike::of(m, op).is_some()
        || otherwise.is_some_and(|block| m.ops(block).any(has_effect))
}

/// Puts `op` into an `scf.if` that is always taken, whose condition the pipeliner makes the predicate.
fn guard(r: &mut Rewriter<'_>, for_loop: scf::For, op: Op) {
    let loc = r.loc(op);
    let results: Vec<Value> = r.results(op).collect();
    let types: Vec<_> = results.iter().map(|&result| r.ty(result).clone()).collect();
    let always = arith::constant_bool(r.at(InsertPoint::Before(for_loop.op()), loc), true);
    let point = r.point();
    let unused: Vec<Value> = types
        .iter()
        .map(|ty| ub::build_poison(r.module_mut(), point, loc, ty.clone()))
        .collect();

    let regions = [(); 2].map(|()| r.module_mut().create_region());
    let [taken, skipped] = regions.map(|region| r.module_mut().add_block(region));
    let place = r.attrs(op).filtered(r.context(), |entry| {
        [LOOP_STAGE, LOOP_CLUSTER].contains(&entry.name())
    });
    let branch = scf::if_(r.before(op).inheriting(place), types, always, &regions);
    for (&old, new) in results.iter().zip(r.results(branch.op())) {
        r.replace_uses(old, new);
    }
    r.move_op(op, InsertPoint::End(taken));
    scf::yield_(r.at(InsertPoint::End(taken), loc), &results);
    scf::yield_(r.at(InsertPoint::End(skipped), loc), &unused);
}
