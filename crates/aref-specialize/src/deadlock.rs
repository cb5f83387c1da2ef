//! Keeps the pipeliner from a loop whose partitions would then wait for each other.
//!
//! A loop's stages are chosen before it has partitions or arefs. An op of an early stage runs some trips ahead, and may
//! then wait for a slot that only a later stage of its own partition would free. In the order of the text no partition
//! waits for ever, and that order says which exit each enter waits for. So a few trips are played through in the
//! pipelined order. A branch counts as taken.

use aref_dialects::nvws::{self, AnyOp};
use aref_dialects::ttg::partition::{LOOP_CLUSTER, LOOP_STAGE, MAX_STAGE, Partitions};
use aref_dialects::ttg::{Layout, MemDesc};
use aref_ir::{Module, Op, Value};
use rustc_hash::FxHashMap;

use crate::placement::drop_schedule;

/// Triton's schedules have a few stages for each MMA in a chain. More than this come from no kernel.
const MOST_STAGES: i64 = 256;

/// Drops the schedule of each loop under `root` that would hang, and returns how many did.
pub(crate) fn drop_hanging_schedules(m: &mut Module, root: Op, num_stages: usize) -> usize {
    let scheduled = m
        .pre_order(root)
        .filter(|&op| m.attr(op, MAX_STAGE).is_some() && Partitions::of(m, op).is_some());
    let hanging: Vec<Op> = scheduled.filter(|&op| hangs(m, op, num_stages)).collect();
    for &op in &hanging {
        drop_schedule(m, op);
    }
    hanging.len()
}

/// An enter or an exit, in one partition.
struct Access {
    aref: Value,
    is_put: bool,
    is_exit: bool,
    partition: i32,
    stage: i64,
    cluster: i64,
}

/// An exit that an enter waits for: which access it is, and how many trips earlier.
#[derive(Clone, Copy)]
struct Awaited {
    exit: usize,
    distance: i64,
}

fn hangs(m: &Module, for_loop: Op, num_stages: usize) -> bool {
    let Some(accesses) = accesses(m, for_loop) else {
        return false;
    };
    let orders = pipelined_orders(&accesses);
    let is_pipelined = |order: &Vec<usize>| {
        order
            .iter()
            .any(|&index| accesses[index].stage != accesses[order[0]].stage)
    };
    if !orders.iter().any(is_pipelined) {
        return false;
    }
    let awaited = awaited_exits(m, &accesses, num_stages);
    let last_stage = accesses
        .iter()
        .map(|access| access.stage)
        .max()
        .unwrap_or(0);
    let longest_wait = awaited
        .iter()
        .flatten()
        .map(|awaited| awaited.distance)
        .max()
        .unwrap_or(0);
    let trips = last_stage + longest_wait.min(MOST_STAGES) + 2;

    // By access, how many trips have done it. By partition, how many accesses of the pipelined loop it is past.
    let mut done = vec![0; accesses.len()];
    let mut positions = vec![0; orders.len()];
    let end = |order: &Vec<usize>| order.len() * (trips + last_stage) as usize;
    let mut has_moved = true;
    while std::mem::take(&mut has_moved) {
        for (order, position) in orders.iter().zip(&mut positions) {
            while *position < end(order) {
                let index = order[*position % order.len()];
                let trip = (*position / order.len()) as i64 - accesses[index].stage;
                if (0..trips).contains(&trip) {
                    if awaited[index]
                        .iter()
                        .any(|awaited| done[awaited.exit] <= trip - awaited.distance)
                    {
                        break;
                    }
                    done[index] += 1;
                }
                *position += 1;
                has_moved = true;
            }
        }
    }
    orders
        .iter()
        .zip(positions)
        .any(|(order, position)| position < end(order))
}

/// In the order of the text. `None` if one has no place in the schedule.
fn accesses(m: &Module, for_loop: Op) -> Option<Vec<Access>> {
    let mut accesses = Vec::new();
    for outermost in m.children(for_loop) {
        for op in m.pre_order(outermost) {
            let (aref, is_put, is_exit) = match AnyOp::of(m, op) {
                Some(AnyOp::ArefPutEnter(enter)) => (enter.aref(m), true, false),
                Some(AnyOp::ArefPutExit(exit)) => (exit.aref(m), true, true),
                Some(AnyOp::ArefGetEnter(enter)) => (enter.aref(m), false, false),
                Some(AnyOp::ArefGetExit(exit)) => (exit.aref(m), false, true),
                _ => continue,
            };
            let stage = m
                .int_attr(outermost, LOOP_STAGE)
                .filter(|stage| (0..MOST_STAGES).contains(stage))?;
            let cluster = m.int_attr(outermost, LOOP_CLUSTER)?;
            for partition in Partitions::of(m, op)?.ids() {
                accesses.push(Access {
                    aref,
                    is_put,
                    is_exit,
                    partition,
                    stage,
                    cluster,
                });
            }
        }
    }
    Some(accesses)
}

/// For each partition, its accesses as one trip of its pipelined loop has them. A loop of one stage keeps its order.
fn pipelined_orders(accesses: &[Access]) -> Vec<Vec<usize>> {
    let mut indices: Vec<usize> = (0..accesses.len()).collect();
    indices.sort_by_key(|&index| accesses[index].partition);
    let partitions = indices.chunk_by(|&a, &b| accesses[a].partition == accesses[b].partition);
    let mut orders: Vec<Vec<usize>> = partitions.map(<[usize]>::to_vec).collect();
    for order in &mut orders {
        if order
            .iter()
            .any(|&index| accesses[index].stage != accesses[order[0]].stage)
        {
            order.sort_by_key(|&index| accesses[index].cluster);
        }
    }
    orders
}

/// By access. A get waits for the last put before it. A put waits for the get that last had its slot, in each partition.
fn awaited_exits(m: &Module, accesses: &[Access], num_stages: usize) -> Vec<Vec<Awaited>> {
    // By aref and side, then by partition.
    let mut exits: FxHashMap<(Value, bool), FxHashMap<i32, Vec<usize>>> = FxHashMap::default();
    for (index, exit) in accesses
        .iter()
        .enumerate()
        .filter(|(_, access)| access.is_exit)
    {
        let side = exits.entry((exit.aref, exit.is_put)).or_default();
        side.entry(exit.partition).or_default().push(index);
    }
    let mut depths = FxHashMap::default();
    let mut awaited = vec![Vec::new(); accesses.len()];
    for (index, enter) in accesses
        .iter()
        .enumerate()
        .filter(|(_, access)| !access.is_exit)
    {
        let depth = *depths
            .entry(enter.aref)
            .or_insert_with(|| depth(m, enter.aref, num_stages));
        let back = if enter.is_put { depth } else { 1 };
        for others in exits
            .get(&(enter.aref, !enter.is_put))
            .into_iter()
            .flat_map(FxHashMap::values)
        {
            let place = others.partition_point(|&exit| exit < index) as i64 - back;
            let each_trip = others.len() as i64;
            awaited[index].push(Awaited {
                exit: others[place.rem_euclid(each_trip) as usize],
                distance: -place.div_euclid(each_trip),
            });
        }
    }
    awaited
}

/// How many slots the ring will have once it is lowered.
fn depth(m: &Module, aref: Value, num_stages: usize) -> i64 {
    let enters = m
        .users(aref)
        .filter(|&user| nvws::ArefPutEnter::of(m, user).is_some());
    let mut writers = enters
        .flat_map(|enter| m.results(enter))
        .flat_map(|view| m.users(view));
    if writers.any(|writer| nvws::DescriptorLoadLike::of(m, writer).is_some()) {
        return num_stages.max(1) as i64;
    }
    let buffer = nvws::Aref::of(m.ty(aref)).and_then(|ring| MemDesc::of(ring.buffers().next()?));
    match buffer {
        // The scales of an MMA have no dimension for slots.
        Some(buffer) if !Layout::of(buffer.encoding).is_some_and(Layout::is_scales) => {
            buffer.shape.first().map_or(1, |&slots| slots.max(1))
        }
        _ => 1,
    }
}
