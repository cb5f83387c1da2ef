//! Patterns of `scf.parallel`.

use aref_ir::{Block, InsertPoint, Module, Value};
use aref_rewrite::Rewriter;

use super::terminator;
use crate::matching::require;
use crate::scf::{self, Parallel, Reduce, trip_count};

/// The lower bound, upper bound and step of each dimension.
fn dimensions(m: &Module, parallel: Parallel) -> Vec<[Value; 3]> {
    let bounds = parallel.lower_bound(m).iter().zip(parallel.upper_bound(m));
    let dimensions = bounds.zip(parallel.step(m));
    dimensions
        .map(|((&lower, &upper), &step)| [lower, upper, step])
        .collect()
}

/// Replaces `old` with a loop of these dimensions, which takes over its body.
fn rebuild(r: &mut Rewriter, old: Parallel, dimensions: &[[Value; 3]]) {
    let [lower, upper, step] =
        [0, 1, 2].map(|part| Vec::from_iter(dimensions.iter().map(|all| all[part])));
    let inits = old.init_vals(r).to_vec();
    let types: Vec<_> = inits.iter().map(|&init| r.ty(init).clone()).collect();
    let new = scf::parallel(r, types, &lower, &upper, &step, &inits, &[old.region(r)]);
    r.replace(old.op(), new.results(r));
}

/// A dimension of one trip goes. One of no trips takes the loop with it.
pub(super) fn drop_trivial_dimensions(r: &mut Rewriter, parallel: Parallel) -> Option<()> {
    let (all, body) = (dimensions(r, parallel), r.entry(parallel.region(r))?);
    let trips: Vec<_> = all
        .iter()
        .map(|&bounds| trip_count::of_bounds(r, parallel.op(), bounds, false))
        .collect();
    if trips.contains(&Some(0)) {
        r.replace(parallel.op(), parallel.init_vals(r).to_vec());
        return Some(());
    }
    require(trips.contains(&Some(1)))?;
    let mut kept = Vec::new();
    for (index, bounds @ [lower, ..]) in all.into_iter().enumerate() {
        match trips[index] {
            Some(1) => r.replace_uses(r.arguments(body)[index], lower),
            _ => kept.push(bounds),
        }
    }
    if kept.is_empty() {
        run_once(r, parallel, body);
    } else {
        r.module_mut()
            .retain_arguments(body, |index| trips[index] != Some(1));
        rebuild(r, parallel, &kept);
    }
    Some(())
}

/// Puts the body in the place of the loop, followed by each reduction of an initial value with the body's.
fn run_once(r: &mut Rewriter, parallel: Parallel, body: Block) {
    let reduce = Reduce(terminator(r, body));
    r.inline_block(body, InsertPoint::Before(parallel.op()), &[]);
    let mut results = Vec::new();
    for (index, region) in reduce.reductions_regions(r).enumerate() {
        let block = r.entry(region).expect("a verified reduction has a block");
        let (exit, pair) = (
            terminator(r, block),
            [parallel.init_vals(r)[index], reduce.values(r)[index]],
        );
        r.inline_block(block, InsertPoint::Before(parallel.op()), &pair);
        results.extend_from_slice(r.operands(exit));
        r.erase(exit);
    }
    r.erase(reduce.op());
    r.replace(parallel.op(), results);
}

/// A loop that holds only another, whose bounds do not depend on it, takes over that one's dimensions.
pub(super) fn merge_nested(r: &mut Rewriter, outer: Parallel) -> Option<()> {
    let body = r.entry(outer.region(r))?;
    let inner = Parallel::of(r, r.first_op(body)?)?;
    require(r.next_op(inner.op()) == r.last_op(body))?;
    require(outer.init_vals(r).is_empty() && inner.init_vals(r).is_empty())?;
    require(
        r.operands(inner.op())
            .iter()
            .all(|&bound| r.defining_block(bound) != Some(body)),
    )?;

    let (all, inner_body) = (
        [dimensions(r, outer), dimensions(r, inner)].concat(),
        r.entry(inner.region(r))?,
    );
    let (index, loc) = (r.context().index(), r.loc(outer.op()));
    let inner_dimensions = 0..inner.step(r).len();
    let add_induction = |_| r.module_mut().add_argument(body, index.clone(), loc);
    let inductions: Vec<Value> = inner_dimensions.map(add_induction).collect();
    let inner_end = terminator(r, inner_body);
    r.inline_block(inner_body, InsertPoint::Before(inner.op()), &inductions);
    r.erase(inner_end);
    r.erase(inner.op());
    rebuild(r, outer, &all);
    Some(())
}
