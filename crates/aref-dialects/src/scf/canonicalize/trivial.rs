//! Replaces an op through which control can go only one way with the ops on that way.

use aref_ir::decl::{RegionSuccessor, Traits};
use aref_ir::{InsertPoint, Op, Value};
use aref_rewrite::Rewriter;

use super::is_empty;
use crate::cf;
use crate::matching::{known_bool, require};
use crate::scf::{ExecuteRegion, For, If, IndexSwitch, While, Yield, trip_count};

pub(super) fn run_at_most_once(r: &mut Rewriter, repeat: For) -> Option<()> {
    let trips = trip_count::of_for(r, repeat).filter(|&trips| trips <= 1)?;
    let mut values = repeat.inits(r).to_vec();
    if trips == 0 {
        r.replace(repeat.op(), values);
    } else {
        values.insert(0, repeat.lower(r));
        r.replace_with_block(repeat.op(), repeat.body(r), &values);
    }
    Some(())
}

/// A loop that surely runs, and only yields values from outside, gives those.
pub(super) fn skip_empty_loop(r: &mut Rewriter, repeat: For) -> Option<()> {
    require(is_empty(r, repeat.body(r)) && trip_count::of_for(r, repeat)? > 0)?;
    let values = repeat.yielded(r).to_vec();
    require(
        values
            .iter()
            .all(|&value| !r.is_defined_in(value, repeat.op())),
    )?;
    r.replace(repeat.op(), values);
    Some(())
}

/// A loop whose condition is false runs its first block once.
pub(super) fn leave_at_once(r: &mut Rewriter, repeat: While) -> Option<()> {
    require(!known_bool(r, repeat.condition(r))? && trip_count::is_after_mlir_22(r, repeat.op()))?;
    let inits = repeat.inits(r).to_vec();
    r.replace_with_block(repeat.op(), repeat.before(r), &inits);
    Some(())
}

pub(super) fn take_constant_branch(r: &mut Rewriter, branch: If) -> Option<()> {
    take_chosen_region(r, branch.op(), branch.condition(r))
}

pub(super) fn take_constant_case(r: &mut Rewriter, switch: IndexSwitch) -> Option<()> {
    if switch.cases(r).is_empty() && trip_count::is_after_mlir_22(r, switch.op()) {
        r.replace_with_block(switch.op(), r.entry(switch.default_region(r))?, &[]);
        return Some(());
    }
    take_chosen_region(r, switch.op(), switch.arg(r))
}

fn take_chosen_region(r: &mut Rewriter, op: Op, selector: Value) -> Option<()> {
    let constant = r.constant(selector)?.clone();
    match *r.entry_successors(op, &[Some(constant)])? {
        [RegionSuccessor::Region(region)] => r.replace_with_block(op, r.entry(region)?, &[]),
        [RegionSuccessor::Parent] => r.erase(op),
        _ => return None,
    }
    Some(())
}

pub(super) fn inline_block(r: &mut Rewriter, execute: ExecuteRegion) -> Option<()> {
    let block = r.entry(execute.region(r))?;
    require(r.next_block(block).is_none() && !execute.no_inline(r))?;
    Yield::of(r, r.last_op(block)?)?;
    r.replace_with_block(execute.op(), block, &[]);
    Some(())
}

/// Only where the region around it may have several blocks too.
pub(super) fn inline_blocks(r: &mut Rewriter, execute: ExecuteRegion) -> Option<()> {
    let (host, region) = (r.parent(execute.op())?, execute.region(r));
    require(r.has(host, Traits::CALLABLE) || ExecuteRegion::of(r, host).is_some())?;
    require(!execute.no_inline(r))?;
    let (entry, loc) = (r.entry(region)?, r.loc(execute.op()));
    let yields: Vec<Yield> = r
        .exits(region)
        .filter_map(|exit| Yield::of(r, exit))
        .collect();
    let (head, tail) = r.splice_region(execute.op(), region);
    cf::br(r.at(InsertPoint::End(head), loc), &[], &[entry]);
    for exit in yields {
        let branch = cf::in_place_of(r, exit.op(), tail);
        r.before(exit.op()).replace_with_new(exit.op(), branch);
    }
    Some(())
}
