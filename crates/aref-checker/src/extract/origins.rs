//! Where a view or a pointer comes from.

use aref_dialects::{arith, tt, ub};
use aref_ir::decl::Traits;
use aref_ir::flow::FlowGraph;
use aref_ir::{Module, Value};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::effects::{Written, written};
use super::scalars::on_chip_source;
use super::types;

/// Follows copies, and what `derived_from` gives, back to the values that come from nothing else.
fn follow(
    m: &Module,
    flow: &FlowGraph,
    value: Value,
    derived_from: impl Fn(Value) -> SmallVec<[Value; 2]>,
) -> Vec<Value> {
    let (mut roots, mut seen, mut unvisited) = (Vec::new(), FxHashSet::default(), vec![value]);
    while let Some(value) = unvisited.pop() {
        if !seen.insert(value) {
            continue;
        }
        let parents = match arith::Select::defining(m, value) {
            Some(select) => [select.true_value(m), select.false_value(m)].into(),
            None => flow
                .sources(m, value)
                .unwrap_or_else(|| derived_from(value)),
        };
        if parents.is_empty() {
            roots.push(value);
        }
        unvisited.extend(parents);
    }
    roots
}

/// The allocations that a view may be cut from.
pub(super) fn allocations(m: &Module, flow: &FlowGraph, view: Value) -> Vec<Value> {
    follow(m, flow, view, |view| {
        let cut = m.defining_op(view).filter(|&op| m.has(op, Traits::VIEW));
        let operands = cut.map_or(&[][..], |op| m.operands(op)).iter().copied();
        operands
            .filter(|&operand| types::is_view(m.ty(operand)))
            .collect()
    })
}

/// The arguments and loads that a pointer or a descriptor may be computed from.
pub(super) fn buffers(m: &Module, flow: &FlowGraph, pointer: Value) -> Vec<Value> {
    let mut roots = follow(m, flow, pointer, |value| {
        let Some(op) = m
            .defining_op(value)
            .filter(|&op| tt::Load::of(m, op).is_none())
        else {
            return SmallVec::new();
        };
        if on_chip_source(m, op).is_some() {
            return addresses_stored_on_chip(m);
        }
        let operands = || m.operands(op).iter().copied();
        let addresses: SmallVec<_> = operands()
            .filter(|&operand| types::is_address(m.ty(operand)))
            .collect();
        if !addresses.is_empty() {
            return addresses;
        }
        // It has been an integer on its way.
        operands()
            .filter(|&operand| m.ty(operand).element().is_int(64))
            .collect()
    });
    roots.retain(|&root| m.constant(root).is_none() && ub::Poison::defining(m, root).is_none());
    roots
}

/// Every pointer, and every integer that can hold one, that is stored to shared or tensor memory.
fn addresses_stored_on_chip(m: &Module) -> SmallVec<[Value; 2]> {
    let stored = m.pre_order(m.root()).filter_map(|op| match written(m, op) {
        Written::Value(value) => Some(value),
        _ => None,
    });
    stored
        .filter(|&value| types::may_hold_address(m.ty(value)))
        .collect()
}
