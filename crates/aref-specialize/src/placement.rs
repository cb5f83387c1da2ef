//! In which partitions, and at which stage of a pipelined loop, ops run and values live.

use aref_dialects::ttg::PARTITION;
use aref_dialects::ttg::partition::{self, LOOP_CLUSTER, LOOP_STAGE, MAX_STAGE, Partitions};
use aref_ir::flow::Junction;
use aref_ir::{Context, Dictionary, Module, NamedAttr, Op, Use, Value, ValueDef, Walk};

use crate::loops::is_control;

/// An op's place in a pipelined loop. The order is that in which the ops of one trip run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Stage {
    stage: i64,
    cluster: i64,
}

impl Stage {
    pub(crate) fn of(m: &Module, op: Op) -> Option<Self> {
        Some(Self {
            stage: m.int_attr(op, LOOP_STAGE)?,
            cluster: m.int_attr(op, LOOP_CLUSTER)?,
        })
    }

    pub(crate) fn attrs(self, context: &Context) -> [NamedAttr; 2] {
        [
            NamedAttr::new(LOOP_STAGE, context.i32_attr(self.stage)),
            NamedAttr::new(LOOP_CLUSTER, context.i32_attr(self.cluster)),
        ]
    }
}

/// The attributes that put an op in `partitions` at `stage`.
pub(crate) fn placed(m: &Module, partitions: &Partitions, stage: Option<Stage>) -> Dictionary {
    let context = m.context();
    let schedule = stage.into_iter().flat_map(|stage| stage.attrs(context));
    let own = NamedAttr::new(PARTITION, partitions.to_attr(context));
    Dictionary::new(context, schedule.chain([own]))
}

/// The partitions that have the value with this index among those that `op` gives or carries.
pub(crate) fn output_partitions(m: &Module, op: Op, index: usize) -> Option<Partitions> {
    match partition::outputs(m, op).and_then(|outputs| outputs.get(index)) {
        Some(output) => Some(Partitions::read(output)).filter(|ids| !ids.is_empty()),
        None => Partitions::of(m, op),
    }
}

/// The partitions that have `value`; `None` if it is from outside them all.
pub(crate) fn value_partitions(m: &Module, value: Value) -> Option<Partitions> {
    match m.def(value) {
        ValueDef::Result(op, index) => output_partitions(m, op, index as usize),
        ValueDef::Argument(block, _) => match Junction::defining(m, value) {
            Some((junction, index)) => output_partitions(m, junction.op(), index),
            None => Partitions::of(m, m.block_owner(block)?),
        },
    }
}

/// The partitions that need the value of `operand`. What a loop or a branch hands on is needed only where it arrives.
pub(crate) fn use_partitions(m: &Module, operand: Use) -> Option<Partitions> {
    let own = Partitions::of(m, operand.op)?;
    match Junction::fed_by(m, operand) {
        Some((junction, index)) if is_control(m, junction.op()) => {
            output_partitions(m, junction.op(), index)
        }
        _ => Some(own),
    }
}

/// Removes the attributes called `names` from `root` and all that is in it.
pub(crate) fn remove_attrs(m: &mut Module, root: Op, names: &[&str]) {
    let is_kept = |entry: &NamedAttr| !names.contains(&entry.name());
    let mut walk = Walk::new(root);
    while let Some(op) = walk.next_entered(m) {
        if !m.attrs(op).entries().iter().all(is_kept) {
            m.set_attrs(op, m.attrs(op).filtered(m.context(), is_kept));
        }
    }
}

/// Keeps the pipeliner from the loops in `root`, so that each partition runs its ops in the order of the text.
pub(crate) fn drop_schedule(m: &mut Module, root: Op) {
    remove_attrs(m, root, &[LOOP_STAGE, LOOP_CLUSTER, MAX_STAGE]);
}
