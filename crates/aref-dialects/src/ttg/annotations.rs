//! The `ttg.*` attributes that any op may carry: facts about the launch, and partition annotations.

use aref_ir::{Attr, Module, NamedAttr, Op, Result, builtin};

use crate::check::{Subject, ensure};
use crate::release::{V3_6, V3_8};

/// The attribute that lists the partitions that an op runs in: `array<i32: 0, 2>`.
pub const PARTITION: &str = "ttg.partition";
/// The attribute that lists, for each result of an op with regions, the partitions that have it.
pub const PARTITION_OUTPUTS: &str = "ttg.partition.outputs";

/// How many CTAs a cluster has where `op` runs.
pub fn num_ctas(module: &Module, op: Op) -> i64 {
    let mut around = std::iter::once(op).chain(module.ancestors(op));
    around
        .find_map(|outer| module.attr(outer, "ttg.num-ctas")?.as_int())
        .unwrap_or(1)
}

pub(super) fn check(module: &Module, op: Op, entry: &NamedAttr) -> Result {
    let (name, host, op) = (entry.name(), module.name(op), Subject { module, op });
    // Later releases check partitions in the passes that need them, and so accept any in a file.
    let checks_partitions = op.is_since(V3_6) && !op.is_since(V3_8);
    match name {
        PARTITION if checks_partitions => check_partitions(op, entry.value()),
        PARTITION_OUTPUTS if checks_partitions => check_outputs(op, entry.value()),
        "ttg.num-ctas" | "ttg.target" | "ttg.threads-per-warp" if host != builtin::MODULE => {
            op.fail(format_args!("has unexpected attribute \"{name}\" which is expected only on `module` ops"))
        }
        "ttg.num-warps" if !matches!(host, builtin::MODULE | "tt.func") => op.fail(format_args!(
            "has unexpected attribute \"{name}\" which is expected only on `module` or `tt.func` ops"
        )),
        _ => Ok(()),
    }
}

/// The partitions in `set`, which is part of the attribute called `name`.
fn partition_ids<'a>(op: Subject<'_>, name: &str, set: &'a Attr) -> Result<&'a [i64]> {
    let Some(ids) = set.as_ints() else {
        return op.fail(format_args!(
            "needs an array<i32: ...> of partition ids in attribute \"{name}\""
        ));
    };
    ensure!(
        op,
        !ids.is_empty(),
        "has no partition ids in attribute \"{name}\""
    );
    match ids.windows(2).find(|pair| pair[0] >= pair[1]) {
        None => Ok(ids),
        Some(pair) if pair[0] == pair[1] => op.fail(format_args!(
            "has duplicated partition ids in attribute \"{name}\""
        )),
        Some(_) => op.fail(format_args!(
            "partition ids not in sorted order in attribute \"{name}\""
        )),
    }
}

fn is_subset(some: &[i64], sorted: &[i64]) -> bool {
    some.iter().all(|id| sorted.binary_search(id).is_ok())
}

fn check_partitions(op: Subject<'_>, set: &Attr) -> Result {
    let (module, own) = (op.module, partition_ids(op, PARTITION, set)?);
    for child in module
        .children(op.op)
        .filter(|&child| !matches!(module.name(child), "scf.yield" | "ub.poison"))
    {
        let child = Subject { module, op: child };
        ensure!(
            child,
            module.attr(child.op, PARTITION).is_some(),
            "does not have expected attribute {PARTITION} which is expected for ops whose parent has partitions"
        );
        ensure!(
            op,
            is_subset(child.ints(PARTITION), own),
            "partition ids in attr \"{PARTITION}\" does not contain partition ids of all child ops"
        );
    }
    Ok(())
}

fn check_outputs(op: Subject<'_>, sets: &Attr) -> Result {
    let module = op.module;
    let may_have_outputs = matches!(module.name(op.op), "scf.for" | "scf.if" | "tt.reduce");
    ensure!(
        op,
        may_have_outputs,
        "has unexpected attribute \"{PARTITION_OUTPUTS}\""
    );
    let Some(sets) = sets
        .as_array()
        .filter(|sets| sets.len() == module.results(op.op).len())
    else {
        return op.fail(format_args!(
            "does not have expected number of output partition sets in attr \"{PARTITION_OUTPUTS}\"; \
             should match number of results"
        ));
    };
    ensure!(
        op,
        module.attr(op.op, PARTITION).is_some(),
        "does not have expected attribute {PARTITION} which is expected for ops with attr {PARTITION_OUTPUTS}"
    );
    for set in sets {
        ensure!(
            op,
            is_subset(
                partition_ids(op, PARTITION_OUTPUTS, set)?,
                op.ints(PARTITION)
            ),
            "partition ids in attr {PARTITION} must be the union of all partition ids in \"{PARTITION_OUTPUTS}\""
        );
    }
    Ok(())
}
