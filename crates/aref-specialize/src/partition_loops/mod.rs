//! Splits each partitioned loop into an `nvws.warp_group`, with a loop for each partition.
//!
//! The ops beside the loop that carry its tag move into the partitions with it. The group's results are those of
//! partition 0. A result that only other partitions have comes back through shared memory.

mod copy;

use aref_dialects::ttg::partition::{self, Partitions, TAG};
use aref_dialects::ttg::{MemDesc, MemorySpace, PARTITION_OUTPUTS, staging_layout};
use aref_dialects::{nvws, ttg};
use aref_ir::{Block, InsertPoint, Module, Op, Result, Type, Value};
use aref_rewrite::Rewriter;
use rustc_hash::FxHashSet;

use crate::partition_scheduling::kernel_warps;
use crate::step::{Job, Step};
use crate::verify;
use copy::Copier;

pub(crate) const STEP: Step = Step {
    name: "tritongpu-partition-loops",
    summary: "Split each partitioned loop into an nvws.warp_group, with a loop for each partition",
    run,
};

fn run(m: &mut Module, root: Op, job: &mut Job<'_, '_>) -> Result {
    let loops: Vec<Op> = m
        .post_order(root)
        .filter(|&op| verify::is_partitioned_loop(m, op))
        .collect();
    for op in loops {
        let count = verify::partitioned_loop(m, op)?;
        if count > 1
            && let Some(home) = m.block(op)
        {
            split(
                &mut Rewriter::new(m, InsertPoint::Before(op)),
                op,
                home,
                count,
            )?;
            job.manager.count("loops split", 1);
        }
    }
    Ok(())
}

/// A result of the loop that partition 0 does not have, and the shared memory that it comes back through.
struct Returned {
    result: Value,
    buffer: Value,
}

fn split(r: &mut Rewriter<'_>, op: Op, home: Block, count: usize) -> Result {
    let (loc, tag) = (r.loc(op), r.int_attr(op, TAG));
    let belongs = |&other: &Op| r.int_attr(other, TAG) == tag && Partitions::of(r, other).is_some();
    let members: Vec<Op> = r.ops(home).filter(belongs).collect();
    let member_set: FxHashSet<Op> = members.iter().copied().collect();

    let (mut yielded, mut returned) = (Vec::new(), Vec::new());
    for (result, partitions) in r.results(op).zip(outputs(r, op)?) {
        if partitions.contains(Partitions::DEFAULT) {
            yielded.push(result);
        } else if r.ty(result).is_tensor() && r.is_used(result) {
            let ty = buffer_type(r, op, result)?;
            let buffer = ttg::local_alloc(r.before(op), ty, None);
            returned.push(Returned { result, buffer });
        }
    }

    let group = build_group(r, op, count, &yielded)?;
    for (partition, region) in (0..).zip(r.regions(group)) {
        let body = r.module_mut().add_block(region);
        let mut copier = Copier::new(partition, &member_set, home, body);
        for &member in &members {
            copier.copy(r, member)?;
        }
        r.at(InsertPoint::End(body), loc);
        for &Returned { result, buffer } in &returned {
            if let Some(copy) = copier.copy_of(result) {
                ttg::local_store(r, copy, buffer);
            }
        }
        if partition == Partitions::DEFAULT || !runs_in(r, op, partition) {
            let results: Vec<Value> = yielded
                .iter()
                .filter_map(|&result| copier.copy_of(result))
                .collect();
            nvws::warp_group_yield(r, &results);
        } else {
            nvws::warp_group_return(r);
        }
    }

    for (result, replacement) in yielded.into_iter().zip(r.results(group)) {
        r.replace_uses(result, replacement);
    }
    for Returned { result, buffer } in returned {
        let ty = r.ty(result).clone();
        let loaded = ttg::local_load(r.before(op), ty, buffer, None);
        ttg::local_dealloc(r, buffer);
        r.replace_uses(result, loaded);
    }
    erase_members(r.module_mut(), &members)
}

/// An op with no annotation, which only a `ub.poison` may be, runs wherever the op around it does.
fn runs_in(m: &Module, op: Op, partition: i32) -> bool {
    Partitions::of(m, op).is_none_or(|partitions| partitions.contains(partition))
}

/// The partitions that have each result of a loop or a branch.
fn outputs(m: &Module, op: Op) -> Result<Vec<Partitions>> {
    match partition::outputs(m, op) {
        Some(outputs) => Ok(outputs.iter().map(Partitions::read).collect()),
        None => Err(m.op_error(
            op,
            format_args!("does not say in {PARTITION_OUTPUTS} which partitions have its results"),
        )),
    }
}

/// An `nvws.warp_group` before the loop, with empty regions. Each partition asks for as many warps as the loop had.
fn build_group(r: &mut Rewriter<'_>, op: Op, count: usize, yielded: &[Value]) -> Result<Op> {
    let Some(warps) = kernel_warps(r, op) else {
        let error = r.op_error(op, "is in a module that does not say how many warps it has");
        return Err(error.with_hint("write it as: module attributes {\"ttg.num-warps\" = 4 : i32}"));
    };
    let types: Vec<Type> = yielded.iter().map(|&result| r.ty(result).clone()).collect();
    let regions: Vec<_> = (0..count).map(|_| r.module_mut().create_region()).collect();
    Ok(nvws::warp_group(r.before(op), types, &vec![warps; count], &regions).op())
}

fn buffer_type(m: &Module, op: Op, tensor: Value) -> Result<Type> {
    let (context, ty) = (m.context(), m.ty(tensor));
    let (Some(shape), Some(encoding)) = (ty.shape(), &staging_layout(context, ty)) else {
        let problem = format_args!(
            "gives a {ty} outside partition 0, and that has no layout to put it in shared memory by"
        );
        return Err(m.op_error(op, problem));
    };
    let buffer = MemDesc {
        shape,
        element: ty.element(),
        encoding,
        memory_space: &MemorySpace::Shared.attr(context),
        is_mutable: true,
        alloc_shape: shape,
    };
    Ok(buffer.build(context))
}

fn erase_members(m: &mut Module, members: &[Op]) -> Result {
    for &member in members.iter().rev() {
        if let Some(user) = m.results(member).flat_map(|result| m.users(result)).next() {
            let problem = "runs outside the partitions, and uses a value that cannot leave them";
            let note = m.error(
                member,
                "only the tensors of a loop, and its results in partition 0, can",
            );
            return Err(m.op_error(user, problem).with_note(note));
        }
        m.erase(member);
    }
    Ok(())
}
