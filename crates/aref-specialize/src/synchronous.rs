//! Finds the MMAs that must have ended before their partition goes on.
//!
//! Lowering an aref makes every MMA that reads a loaded tile asynchronous. Its other operands are then safe only if they
//! are in arefs too, or never change. One that the MMA's own partition refills on each trip would be overwritten early.

use aref_dialects::ttg::MemDesc;
use aref_dialects::{nvws, ttg, ttng};
use aref_ir::decl::Traits;
use aref_ir::{Module, Op, Value};

use crate::loops::specialized_loop_around;
use crate::placement::Stage;

/// How many stages later the pipeliner waits for an MMA. With 0 it does not.
const SELF_LATENCY: &str = "tt.self_latency";

/// Those under `root`, whose arefs are not yet lowered.
pub(crate) fn mmas(m: &Module, root: Op) -> Vec<ttng::MmaV5> {
    let all = m.pre_order(root).filter_map(|op| ttng::MmaV5::of(m, op));
    all.filter(|&mma| {
        let mut operands = m.operands(mma.op()).iter();
        operands.any(|&operand| is_refilled(m, operand))
            && !is_awaited(m, mma)
            && !is_left_to_pipeliner(m, mma)
    })
    .collect()
}

/// Whether Triton's pipeliner will have the next trip wait for `mma`.
fn is_left_to_pipeliner(m: &Module, mma: ttng::MmaV5) -> bool {
    Stage::of(m, mma.op()).is_some()
        && m.int_attr(mma.op(), SELF_LATENCY)
            .is_some_and(|stages| stages > 0)
}

/// Whether `operand` is memory that a specialised loop allocates, or a view of that.
fn is_refilled(m: &Module, operand: Value) -> bool {
    let mut sources = std::iter::successors(m.defining_op(operand), |&view| {
        m.defining_op(*m.operands(view).first()?)
    });
    sources
        .find(|&op| !m.has(op, Traits::VIEW))
        .is_some_and(|op| {
            let allocates =
                ttg::LocalAlloc::of(m, op).is_some() || ttng::TmemAlloc::of(m, op).is_some();
            allocates && specialized_loop_around(m, op).is_some()
        })
}

/// Whether the partition hands over the accumulator of `mma` in the same block, and has no other slot to go on with.
fn is_awaited(m: &Module, mma: ttng::MmaV5) -> bool {
    let Some(view) = nvws::ArefBuffer::defining(m, mma.d(m)) else {
        return false;
    };
    let ring = MemDesc::of(m.ty(mma.d(m))).map(|slot| slot.alloc_shape);
    let mut exits = m
        .users(view.token(m))
        .filter(|&user| nvws::Exit::of(m, user).is_some());
    ring.is_some_and(|ring| ring.first() == Some(&1))
        && exits.any(|exit| m.block(exit) == m.block(mma.op()))
}
