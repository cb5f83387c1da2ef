//! Checks that the annotations of a partitioned loop are complete and agree with each other.
//!
//! The steps rely on all of it. It is not part of the verifier, which accepts any annotations, as Triton's does.

use aref_dialects::ttg::partition::{STAGES, TAG};
use aref_dialects::ttg::{PARTITION, PARTITION_OUTPUTS as OUTPUTS};
use aref_dialects::{scf, ub};
use aref_ir::{Attr, Module, Op, Result};

use crate::loops::Loop;

/// Checks each loop under `root` that has been given partitions.
pub(crate) fn partitioned_loops(m: &Module, root: Op) -> Result {
    for op in m.pre_order(root).filter(|&op| is_partitioned_loop(m, op)) {
        partitioned_loop(m, op)?;
    }
    Ok(())
}

pub(crate) fn is_partitioned_loop(m: &Module, op: Op) -> bool {
    Loop::of(m, op).is_some() && m.attr(op, STAGES).is_some()
}

/// Checks one, and returns how many partitions it has.
pub(crate) fn partitioned_loop(m: &Module, root: Op) -> Result<usize> {
    let is_stage = |stage: &Attr| stage.as_int().is_some_and(|stage| stage >= 0);
    let stages = m.attr(root, STAGES).and_then(Attr::as_array);
    let Some(stages) = stages.filter(|stages| stages.iter().all(is_stage)) else {
        return Err(m.op_error(
            root,
            format_args!("needs a list of stages, none negative, in attribute {STAGES}"),
        ));
    };
    if m.int_attr(root, TAG).is_none() {
        return Err(m.op_error(
            root,
            format_args!("has partitions, and so needs a number in attribute {TAG}"),
        ));
    }
    for op in m.pre_order(root) {
        check_op(m, op, op == root, stages.len())?;
    }
    Ok(stages.len())
}

fn check_op(m: &Module, op: Op, is_root: bool, count: usize) -> Result {
    let Some(own) = m.attr(op, PARTITION) else {
        if scf::Yield::of(m, op).is_some() || ub::Poison::of(m, op).is_some() {
            return Ok(());
        }
        let problem = format_args!(
            "does not have expected attribute {PARTITION}, which every op of a partitioned loop needs"
        );
        return Err(m.op_error(op, problem));
    };
    let own = partition_ids(m, op, PARTITION, own)?;
    if let Some(id) = own
        .iter()
        .find(|&&id| usize::try_from(id).ok().is_none_or(|id| id >= count))
    {
        return Err(m.op_error(
            op,
            format_args!("has invalid partition index {id}: the loop has {count} partitions"),
        ));
    }
    if !is_root
        && scf::Yield::of(m, op).is_none()
        && let Some(parent) = m.parent(op)
        && !includes(
            m.attr(parent, PARTITION)
                .and_then(Attr::as_ints)
                .unwrap_or_default(),
            own,
        )
    {
        let problem = format_args!(
            "partition ids in attr {PARTITION} does not contain partition ids of all child ops"
        );
        let note = m.op_error(op, "runs in a partition that the op around it is not in");
        return Err(m.op_error(parent, problem).with_note(note));
    }
    match m.attr(op, OUTPUTS) {
        Some(outputs) => check_outputs(m, op, outputs, own),
        None => Ok(()),
    }
}

fn check_outputs(m: &Module, op: Op, outputs: &Attr, own: &[i64]) -> Result {
    if m.regions(op).is_empty() {
        return Err(m.op_error(op, format_args!("has unexpected attribute {OUTPUTS}")));
    }
    let results = m.results(op).len();
    let Some(outputs) = outputs
        .as_array()
        .filter(|outputs| outputs.len() == results)
    else {
        return Err(m.op_error(
            op,
            format_args!(
                "needs a set of partitions for each of its {results} results in attribute {OUTPUTS}"
            ),
        ));
    };
    for output in outputs {
        if !includes(own, partition_ids(m, op, OUTPUTS, output)?) {
            return Err(m.op_error(
                op,
                format_args!(
                    "has a result in a partition that it does not run in, in attribute {OUTPUTS}"
                ),
            ));
        }
    }
    Ok(())
}

/// The partitions in `set`, which is part of the attribute called `name`.
fn partition_ids<'a>(m: &Module, op: Op, name: &str, set: &'a Attr) -> Result<&'a [i64]> {
    let problem = match set.as_ints() {
        None => "needs an array<i32: ...> of partition ids",
        Some([]) => "has no partition ids",
        Some(ids) if ids.is_sorted_by(|a, b| a < b) => return Ok(ids),
        Some(ids) if ids.is_sorted() => "has duplicated partition ids",
        Some(_) => "partition ids not in sorted order",
    };
    Err(m.op_error(op, format_args!("{problem} in attribute {name}")))
}

fn includes(sorted: &[i64], some: &[i64]) -> bool {
    some.iter().all(|id| sorted.binary_search(id).is_ok())
}
