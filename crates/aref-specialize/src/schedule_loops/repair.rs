//! Mends the loop of a partition where Triton's pipeliner would abort on it. Other loops are left as they are.

use aref_dialects::scf;
use aref_dialects::ttg::partition::LOOP_STAGE;
use aref_ir::Module;

/// Replaces each value that the loop carries unchanged by its initial value, if the pipeliner's prologue would need it
/// for a second trip. The pipeliner knows such a value on the first trip only.
///
/// The slot of an accumulator that stays with one partition is such a value, and a chain of MMAs makes the stages.
pub(super) fn forward_invariants(m: &mut Module, for_loop: scf::For) {
    let body = for_loop.body(m);
    let Some(last_stage) = m
        .ops(body)
        .filter_map(|op| m.int_attr(op, LOOP_STAGE))
        .max()
    else {
        return;
    };
    for index in 0..for_loop.iter_args(m).len() {
        let (argument, init) = (for_loop.iter_args(m)[index], for_loop.inits(m)[index]);
        let stage = |user| m.int_attr(m.ancestor_in(body, user)?, LOOP_STAGE);
        let first_use = m.users(argument).filter_map(stage).min();
        if for_loop.yielded(m)[index] == argument
            && first_use.is_some_and(|stage| stage < last_stage.saturating_sub(1))
        {
            let terminator = for_loop.yield_op(m);
            m.replace_uses_if(argument, init, |_, used| used.op != terminator);
        }
    }
}
