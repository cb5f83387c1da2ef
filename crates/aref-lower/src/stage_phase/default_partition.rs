//! Makes the default partition compute each scalar that a specialised loop hands to the code after it.
//!
//! That code runs in the default partition, and a scalar cannot be passed from one partition to another.

use aref_dialects::ttg::PARTITION_OUTPUTS;
use aref_dialects::ttg::partition::{self, Partitions, TAG};
use aref_ir::{Module, Op, Result, Value, ValueDef};
use rustc_hash::FxHashSet;

use super::check::missing_partition;
use crate::flow::{Gate, GateKind, LOOP_BOUNDS, Port};

pub(super) fn extend(m: &mut Module, root: Op) -> Result {
    let is_specialized =
        |&op: &Op| partition::is_specialized_loop(m, op) && Partitions::of(m, op).is_some();
    let mut slice = Slice::default();
    for outer in m.pre_order(root).filter(is_specialized) {
        slice.add_loop(m, outer)?;
    }
    for op in slice.ops {
        add_default(m, op);
    }
    slice.results.sort_unstable();
    for results in slice.results.chunk_by(|a, b| a.0 == b.0) {
        let op = results[0].0;
        let Some(mut outputs) = partition::outputs(m, op).map(<[_]>::to_vec) else {
            continue;
        };
        for &(_, index) in results {
            let mut ids = Partitions::read(&outputs[index]);
            ids.extend([Partitions::DEFAULT]);
            outputs[index] = ids.to_attr(m.context());
        }
        m.set_attr(op, PARTITION_OUTPUTS, m.context().array_attr(outputs));
        add_default(m, op);
    }
    Ok(())
}

fn add_default(m: &mut Module, op: Op) {
    let is_done = |ids: &Partitions| ids.contains(Partitions::DEFAULT) && m.regions(op).is_empty();
    if let Some(mut ids) = Partitions::of(m, op).filter(|ids| !is_done(ids)) {
        ids.extend([Partitions::DEFAULT]);
        ids.assign(m, op);
    }
}

/// What the default partition must compute.
#[derive(Default)]
struct Slice {
    ops: Vec<Op>,
    /// Of loops and branches, with the index of each.
    results: Vec<(Op, usize)>,
}

impl Slice {
    fn add_loop(&mut self, m: &Module, outer: Op) -> Result {
        let runs_by_default = |user: Op| {
            Partitions::of(m, user).is_none()
                || (m.name(user) == "scf.for" && m.attr(user, TAG).is_some())
        };
        let is_scalar =
            |value| m.ty(value).int_width().is_some() || m.ty(value).float_kind().is_some();
        let Some(gate) = Gate::of(m, outer) else {
            return Ok(());
        };
        // Triton leaves a `while` as it is, and then cannot split it if the default partition lacks such a result.
        let is_due = |index: usize| {
            let ids = partition::outputs(m, outer)
                .and_then(|outputs| outputs.get(index))
                .map(Partitions::read);
            gate.kind == GateKind::For || ids.is_some_and(|ids| !ids.contains(Partitions::DEFAULT))
        };
        let (mut pending, mut seen): (Vec<Value>, _) = (Vec::new(), FxHashSet::default());
        for (index, result) in m.results(outer).enumerate() {
            if is_scalar(result) && m.users(result).any(runs_by_default) && is_due(index) {
                self.results.push((outer, index));
                pending.extend(
                    gate.inputs(m, index)
                        .skip(usize::from(gate.kind == GateKind::For)),
                );
            }
        }
        while let Some(value) = pending.pop() {
            if seen.insert(value) {
                self.add_value(m, outer, value, &mut pending)?;
            }
        }
        Ok(())
    }

    /// Adds what makes `value`, and queues what that needs.
    fn add_value(
        &mut self,
        m: &Module,
        outer: Op,
        value: Value,
        pending: &mut Vec<Value>,
    ) -> Result {
        match (Gate::defining(m, value), m.def(value)) {
            (
                Some((
                    gate @ Gate {
                        kind: GateKind::For,
                        op,
                    },
                    index,
                    Port::Argument,
                )),
                _,
            ) if m.encloses(outer, op) => {
                self.results.push((op, index));
                pending.extend(gate.inputs(m, index).skip(usize::from(op == outer)));
            }
            (
                Some((
                    gate @ Gate {
                        kind: GateKind::For,
                        op,
                    },
                    index,
                    Port::Result,
                )),
                _,
            ) => {
                self.results.push((op, index));
                pending.extend(
                    gate.inputs(m, index)
                        .skip(1)
                        .chain(m.operands(op)[..LOOP_BOUNDS].iter().copied()),
                );
            }
            (
                Some((
                    gate @ Gate {
                        kind: GateKind::Branch,
                        op,
                    },
                    index,
                    _,
                )),
                _,
            ) => {
                self.results.push((op, index));
                pending.extend(gate.inputs(m, index).chain(m.operands(op).iter().copied()));
            }
            (
                Some((
                    gate @ Gate {
                        kind: GateKind::WhileHead | GateKind::WhileBody,
                        op,
                    },
                    index,
                    _,
                )),
                _,
            ) => {
                self.results
                    .extend((gate.kind == GateKind::WhileBody).then_some((op, index)));
                pending.extend(gate.inputs(m, index));
            }
            (_, ValueDef::Result(op, _)) if op != outer && m.encloses(outer, op) => {
                if m.name(op) != "tt.reduce" {
                    Partitions::of(m, op).ok_or_else(|| missing_partition(m, op))?;
                    self.ops.push(op);
                }
                pending.extend(m.operands(op));
            }
            // The counter of an inner loop.
            (None, ValueDef::Argument(block, _)) => {
                let inner = m
                    .block_owner(block)
                    .filter(|&op| op != outer && m.encloses(outer, op));
                pending.extend(
                    inner
                        .into_iter()
                        .flat_map(|op| m.operands(op).iter().take(LOOP_BOUNDS)),
                );
            }
            _ => {}
        }
        Ok(())
    }
}
