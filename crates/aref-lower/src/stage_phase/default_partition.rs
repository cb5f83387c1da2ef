//! Makes the default partition compute each scalar that a specialised loop hands to the code after it.
//!
//! That code runs in the default partition, and a scalar cannot be passed from one partition to another.

use aref_dialects::ttg::PARTITION_OUTPUTS;
use aref_dialects::ttg::partition::{self, Partitions, TAG};
use aref_dialects::{scf, tt};
use aref_ir::flow::Junction;
use aref_ir::{Module, Op, Result, Value, ValueDef};
use rustc_hash::FxHashSet;

use super::check::missing_partition;
use crate::control::{self, Control, Port};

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
                || (control::is_for(m, user) && m.attr(user, TAG).is_some())
        };
        let is_scalar =
            |value| m.ty(value).int_width().is_some() || m.ty(value).float_kind().is_some();
        let Some(junction) = Junction::of_results(m, outer) else {
            return Ok(());
        };
        let is_for = control::is_for(m, outer);
        // Triton leaves a `while` as it is, and then cannot split it if the default partition lacks such a result.
        let is_due = |index: usize| {
            let ids = partition::outputs(m, outer)
                .and_then(|outputs| outputs.get(index))
                .map(Partitions::read);
            is_for || ids.is_some_and(|ids| !ids.contains(Partitions::DEFAULT))
        };
        let (mut pending, mut seen): (Vec<Value>, _) = (Vec::new(), FxHashSet::default());
        for (index, result) in m.results(outer).enumerate() {
            if is_scalar(result) && m.users(result).any(runs_by_default) && is_due(index) {
                self.results.push((outer, index));
                pending.extend(junction.inputs(m, index).skip(usize::from(is_for)));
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
        let is_inner = |op| op != outer && m.encloses(outer, op);
        if let Some((junction, index)) = control::defining(m, value) {
            self.add_carried(m, outer, (junction, index), Port::of(m, value), pending);
            return Ok(());
        }
        match m.def(value) {
            ValueDef::Result(op, _) if is_inner(op) => {
                if tt::Reduce::of(m, op).is_none() {
                    Partitions::of(m, op).ok_or_else(|| missing_partition(m, op))?;
                    self.ops.push(op);
                }
                pending.extend(m.operands(op));
            }
            ValueDef::Argument(block, _) => {
                // The induction variable of an inner loop.
                let inner = m.block_owner(block).filter(|&op| is_inner(op));
                if let Some(inner) = inner.and_then(|op| scf::For::of(m, op)) {
                    pending.extend(bounds(m, inner));
                }
            }
            ValueDef::Result(..) => {}
        }
        Ok(())
    }

    /// [`Slice::add_value`] for what comes out of a loop or a branch.
    fn add_carried(
        &mut self,
        m: &Module,
        outer: Op,
        (junction, index): (Junction, usize),
        port: Port,
        pending: &mut Vec<Value>,
    ) {
        let (op, inputs) = (junction.op(), junction.inputs(m, index));
        match (Control::of(m, op), port) {
            (Some(Control::For(_)), Port::Argument) if !m.encloses(outer, op) => return,
            (Some(Control::For(_)), Port::Argument) => {
                pending.extend(inputs.skip(usize::from(op == outer)))
            }
            (Some(Control::For(inner)), Port::Result) => {
                pending.extend(inputs.skip(1).chain(bounds(m, inner)))
            }
            (Some(Control::While(_)), _) => pending.extend(inputs),
            _ => pending.extend(inputs.chain(m.operands(op).iter().copied())),
        }
        if junction.has_results(m) {
            self.results.push((op, index));
        }
    }
}

fn bounds(m: &Module, counted: scf::For) -> [Value; 3] {
    [
        counted.lower_bound(m),
        counted.upper_bound(m),
        counted.step(m),
    ]
}
