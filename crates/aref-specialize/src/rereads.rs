//! Keeps Triton's later passes from taking two reads of tensor memory for one.
//!
//! Its CSE merges equal loads of one block unless an op between them writes tensor memory. A wait on a barrier does not,
//! though another partition has written by then. The kernel would have no race, and the wrong values.

use aref_dialects::ttg::partition::{LOOP_STAGE, is_specialized_loop};
use aref_dialects::ttg::{self, MemDesc};
use aref_dialects::ttng;
use aref_ir::{Block, Module, Op, Value};
use rustc_hash::FxHashMap;

use crate::placement::drop_schedule;
use crate::tmem::TmemOp;

/// Numbers a load that an earlier one must not stand in for. Ops with different attributes are never merged.
const TURN: &str = "ttg.turn";

/// For the partitions under `root`, once their loops are scheduled.
pub(crate) fn keep_apart(m: &mut Module, root: Op) {
    let is_split = |op| m.ancestors(op).any(|outer| is_specialized_loop(m, outer));
    let loads = m
        .pre_order(root)
        .filter(|&op| ttng::TmemLoad::of(m, op).is_some() && is_split(op));
    let mut blocks: Vec<Block> = loads.filter_map(|load| m.block(load)).collect();
    blocks.sort_unstable();
    blocks.dedup();
    for block in blocks {
        number_rereads(m, block);
        if let Some(owner) = m.block_owner(block).filter(|_| prologue_rereads(m, block)) {
            drop_schedule(m, owner);
        }
    }
}

/// The buffer that `load` reads a slot of, and how many slots that has.
fn ring_of(m: &Module, load: ttng::TmemLoad) -> (Value, i64) {
    let Some(slot) = ttg::MemdescIndex::defining(m, load.src(m)) else {
        return (load.src(m), 1);
    };
    let slots = MemDesc::of(m.ty(slot.src(m))).and_then(|ring| ring.shape.first().copied());
    (slot.src(m), slots.unwrap_or(1))
}

fn writes(m: &Module, op: Op) -> bool {
    matches!(TmemOp::of(m, op), Some(TmemOp::Store(_) | TmemOp::Mma(_)))
}

/// Tells apart the loads of `block` that come back to a slot with no write in between.
fn number_rereads(m: &mut Module, block: Block) {
    let mut reads: FxHashMap<Value, i64> = FxHashMap::default();
    for op in m.ops(block).collect::<Vec<_>>() {
        if writes(m, op) {
            reads.clear();
        } else if let Some(load) = ttng::TmemLoad::of(m, op) {
            let (ring, slots) = ring_of(m, load);
            let earlier = reads.entry(ring).or_default();
            if *earlier >= slots {
                m.set_attr(op, TURN, m.context().i32_attr(*earlier));
            }
            *earlier += 1;
        }
    }
}

/// Whether pipelining the loop with this `body` would put more copies of a load in its prologue than the ring has slots.
fn prologue_rereads(m: &Module, body: Block) -> bool {
    let stage = |op| m.int_attr(op, LOOP_STAGE);
    let Some(last) = m.ops(body).filter_map(stage).max() else {
        return false;
    };
    let first_write = m
        .ops(body)
        .filter(|&op| writes(m, op))
        .filter_map(stage)
        .min();
    let mut loads = m.ops(body).filter_map(|op| ttng::TmemLoad::of(m, op));
    loads.any(|load| {
        let own = stage(load.op()).unwrap_or(last);
        last - own > ring_of(m, load).1 && first_write.is_none_or(|write| write > own)
    })
}
