//! Gets a scalar out of a loop when it is made from a reduction in another partition than the default one.
//!
//! The default partition computes each scalar result for itself, and cannot repeat a reduction. A tensor comes back
//! through shared memory instead, so the loop carries a copy of the scalar as one.

use aref_dialects::tt;
use aref_dialects::ttg::partition::{self, Partitions};
use aref_ir::flow::Junction;
use aref_ir::{InsertPoint, Module, Op, Result, Value};
use aref_rewrite::Rewriter;
use rustc_hash::FxHashSet;

use crate::insert_aref::{from_stored, to_stored};
use crate::loops::{self, Loop};
use crate::placement::{Stage, placed};
use crate::verify::is_partitioned_loop;

pub(crate) fn return_as_tensors(m: &mut Module, root: Op) -> Result {
    let partitioned = m.pre_order(root).filter(|&op| is_partitioned_loop(m, op));
    let counted = partitioned
        .filter_map(|op| Loop::of(m, op))
        .filter(|looping| matches!(looping, Loop::For(_)));
    for mut looping in counted.collect::<Vec<_>>() {
        let outputs = partition::outputs(m, looping.op()).unwrap_or_default();
        let mut outputs: Vec<Partitions> = outputs.iter().map(Partitions::read).collect();
        for index in 0..outputs.len() {
            let owners = outputs[index].clone();
            let result = m.result(looping.op(), index);
            if m.is_used(result) && is_stranded(m, looping.op(), result, &owners) {
                looping = carry_copy(m, looping, index, &owners)?;
                outputs.push(owners);
                partition::set_outputs(m, looping.op(), &outputs);
            }
        }
    }
    Ok(())
}

/// Whether `result` is a scalar that `owners` make from a reduction of their own, and the default partition does not.
fn is_stranded(m: &Module, looping: Op, result: Value, owners: &Partitions) -> bool {
    if owners.contains(Partitions::DEFAULT) {
        return false;
    }
    let (mut seen, mut unvisited) = (FxHashSet::default(), vec![result]);
    while let Some(value) = unvisited.pop() {
        let is_number = m.ty(value).int_width().is_some() || m.ty(value).float_kind().is_some();
        let is_inside = value == result || m.is_defined_in(value, looping);
        if !is_number || !is_inside || !seen.insert(value) {
            continue;
        }
        if let Some((junction, index)) = Junction::defining(m, value) {
            unvisited.extend(junction.inputs(m, index));
        } else if let Some(op) = m.defining_op(value) {
            if tt::Reduce::of(m, op).is_some() && Partitions::of(m, op).as_ref() == Some(owners) {
                return true;
            }
            unvisited.extend(m.operands(op));
        }
    }
    false
}

/// Adds a tensor that follows the scalar at `index`, and that stands for it after the loop.
fn carry_copy(m: &mut Module, looping: Loop, index: usize, owners: &Partitions) -> Result<Loop> {
    let (init, loc) = (looping.inits(m)[index], m.loc(looping.op()));
    let point = InsertPoint::Before(looping.op());
    let first = to_stored(Rewriter::new(m, point).at(point, loc), init)?;
    let (looping, copy) = looping.carry(m, first);

    let (next, end) = (looping.yielded(m)[index], looping.yield_op(m));
    let stage = m.defining_op(next).and_then(|op| Stage::of(m, op));
    let attrs = placed(m, owners, stage);
    let r = &mut Rewriter::new(m, point);
    let next = to_stored(r.at(InsertPoint::Before(end), loc).inheriting(attrs), next)?;
    loops::set_forwarded(m, end, copy, next);

    let (scalar, tensor) = (m.result(looping.op(), index), m.result(looping.op(), copy));
    let (ty, point) = (m.ty(scalar).clone(), InsertPoint::After(looping.op()));
    let r = &mut Rewriter::new(m, point);
    let returned = from_stored(r.at(point, loc), tensor, ty);
    r.replace_uses(scalar, returned);
    Ok(looping)
}
