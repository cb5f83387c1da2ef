//! Prepares `scf.while` loops for the later steps.
//!
//! A loop that fetches its tiles from cluster launch control is specialised as a whole, in place of the loops in it.
//! And each `scf.while` that is or is in a specialised loop becomes *normal*: its first region passes on its arguments
//! as they are, so that inits, arguments and results correspond one to one, as those of an `scf.for` do.

use aref_dialects::ttg::partition::{WARP_SPECIALIZE, is_specialized_loop};
use aref_dialects::{scf, ttng};
use aref_ir::{InsertPoint, Mapping, Module, Op, Result, Value};
use aref_rewrite::Rewriter;

use crate::step::{Job, Step};

pub(crate) const STEP: Step = Step {
    name: "tritongpu-normalize-ws-while-loops",
    summary: "Prepare scf.while loops for warp specialisation",
    run,
};

/// On a loop whose accumulators are to have one buffer each.
pub(crate) const SINGLE_ACCUMULATOR: &str = "tt.disallow_acc_multi_buffer";

fn run(m: &mut Module, root: Op, _: &mut Job<'_, '_>) -> Result {
    let loops: Vec<scf::While> = m
        .post_order(root)
        .filter_map(|op| scf::While::of(m, op))
        .collect();
    for &while_loop in &loops {
        take_over_request(m, while_loop);
    }
    for while_loop in loops {
        let op = while_loop.op();
        let is_specialized = is_specialized_loop(m, op)
            || m.ancestors(op).any(|outer| is_specialized_loop(m, outer));
        if is_specialized && !is_normal(m, while_loop) {
            rotate(m, while_loop);
        }
    }
    Ok(())
}

fn is_normal(m: &Module, while_loop: scf::While) -> bool {
    while_loop.forwarded(m) == m.arguments(while_loop.before(m))
}

pub(crate) fn require_normal(m: &Module, while_loop: scf::While) -> Result {
    if is_normal(m, while_loop) {
        return Ok(());
    }
    let problem = "cannot be partitioned, since its scf.condition does not pass on the loop's arguments as they are";
    let hint = format_args!("run --{} first", STEP.name);
    Err(m.op_error(while_loop.op(), problem).with_hint(hint))
}

/// Moves `tt.warp_specialize` from the loops in the body of `while_loop` to it, if it uses cluster launch control.
fn take_over_request(m: &mut Module, while_loop: scf::While) {
    let body = while_loop.after(m);
    if !m
        .ops(body)
        .any(|op| ttng::ClcTryCancelSync::of(m, op).is_some())
    {
        return;
    }
    let is_marked = |&op: &Op| scf::For::of(m, op).is_some() && is_specialized_loop(m, op);
    for inner in m.ops(body).filter(is_marked).collect::<Vec<_>>() {
        for name in [WARP_SPECIALIZE, SINGLE_ACCUMULATOR] {
            if m.attr(inner, name).is_some() {
                m.remove_attr(inner, name);
                m.set_attr(while_loop.op(), name, m.context().unit_attr());
            }
        }
    }
}

/// Runs the first region once before the loop and again at the end of the body. The loop then carries what that region
/// passed on, and last the condition.
fn rotate(m: &mut Module, old: scf::While) {
    let (old_condition, old_yield) = (old.condition_op(m), old.yield_op(m));
    let (old_inits, old_body) = (old.inits(m).to_vec(), old.after(m));
    let r = &mut Rewriter::new(m, InsertPoint::Before(old.op()));
    let inits = copy_first_region(r, old, &old_inits);
    let regions = [(); 2].map(|()| r.module_mut().create_region());
    let [before, after] = regions.map(|region| r.module_mut().add_block(region));
    for block in [before, after] {
        for &init in &inits {
            let (ty, loc) = (r.ty(init).clone(), r.value_loc(init));
            r.module_mut().add_argument(block, ty, loc);
        }
    }
    let types: Vec<_> = inits.iter().map(|&init| r.ty(init).clone()).collect();
    let new = scf::while_(
        like(r, old.op(), InsertPoint::Before(old.op())),
        types,
        &inits,
        &regions,
    );

    let carried = r.arguments(before).to_vec();
    scf::condition(
        like(r, old_condition, InsertPoint::End(before)),
        carried[carried.len() - 1],
        &carried,
    );

    for (old, new) in r
        .arguments(old_body)
        .to_vec()
        .into_iter()
        .zip(r.arguments(after).to_vec())
    {
        r.replace_uses(old, new);
    }
    for op in r
        .ops(old_body)
        .filter(|&op| op != old_yield)
        .collect::<Vec<_>>()
    {
        r.move_op(op, InsertPoint::End(after));
    }
    let yielded = old.yielded(r).to_vec();
    let next = copy_first_region(like(r, old_yield, InsertPoint::End(after)), old, &yielded);
    scf::yield_(r, &next);

    let results = r.results(new.op()).take(inits.len() - 1);
    r.replace(old.op(), results);
}

/// Builds at `point`, with the location and the attributes of `op`.
fn like<'r, 'm>(r: &'r mut Rewriter<'m>, op: Op, point: InsertPoint) -> &'r mut Rewriter<'m> {
    let (loc, attrs) = (r.loc(op), r.attrs(op).clone());
    r.at(point, loc).inheriting(attrs)
}

/// Copies the ops of the first region, and returns what it would pass on, then its condition.
fn copy_first_region(
    r: &mut Rewriter<'_>,
    while_loop: scf::While,
    arguments: &[Value],
) -> Vec<Value> {
    let (before, condition) = (while_loop.before(r), while_loop.condition_op(r));
    let mut mapping = Mapping::default();
    for (&parameter, &argument) in r.arguments(before).iter().zip(arguments) {
        mapping.insert(parameter, argument);
    }
    for op in r
        .ops(before)
        .filter(|&op| op != condition)
        .collect::<Vec<_>>()
    {
        r.clone_op(op, &mut mapping);
    }
    let passed = while_loop
        .forwarded(r)
        .iter()
        .copied()
        .chain([while_loop.condition(r)]);
    passed.map(|value| mapping.value(value)).collect()
}
