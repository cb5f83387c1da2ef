//! Finds the MMAs that must have ended before their partition goes on.
//!
//! Lowering an aref makes every MMA that reads a loaded tile asynchronous. Its other operands are then safe only if they
//! are in arefs too, or never change. One that the MMA's own partition refills on each trip would be overwritten early,
//! unless something else waits for the MMA: a handover of its accumulator, or Triton's pipeliner.

use aref_dialects::ttg::MemDesc;
use aref_dialects::ttg::partition::Partitions;
use aref_dialects::{nvws, ttg, ttng};
use aref_ir::decl::Traits;
use aref_ir::{Module, Op, Value};

use crate::loops::specialized_loop_around;
use crate::placement::Stage;

/// How many stages later the pipeliner waits for an MMA. With 0 it does not.
const SELF_LATENCY: &str = "tt.self_latency";

/// Those that nothing is meant to wait for. The arefs under `root` must not be lowered yet.
pub(crate) fn unawaited(m: &Module, root: Op) -> Vec<ttng::MmaV5> {
    let is_unawaited = |&mma: &ttng::MmaV5| !has_latency(m, mma) && !is_handed_over(m, mma);
    with_refilled_operands(m, root)
        .filter(is_unawaited)
        .collect()
}

/// Those that the pipeliner was meant to wait for, in loops that have ended up with no schedule.
pub(crate) fn unpipelined(m: &Module, root: Op) -> Vec<ttng::MmaV5> {
    let is_left = |&mma: &ttng::MmaV5| has_latency(m, mma) && Stage::of(m, mma.op()).is_none();
    with_refilled_operands(m, root).filter(is_left).collect()
}

pub(crate) fn make_synchronous(m: &mut Module, mmas: Vec<ttng::MmaV5>) {
    for mma in mmas {
        mma.set_is_async(m, false);
    }
}

fn with_refilled_operands(m: &Module, root: Op) -> impl Iterator<Item = ttng::MmaV5> {
    let mmas = m.pre_order(root).filter_map(|op| ttng::MmaV5::of(m, op));
    mmas.filter(|mma| {
        // One that came with barriers is awaited by whoever wrote them.
        let mut operands = m.operands(mma.op()).iter();
        mma.barriers(m).is_empty() && operands.any(|&operand| is_refilled(m, operand))
    })
}

fn has_latency(m: &Module, mma: ttng::MmaV5) -> bool {
    m.int_attr(mma.op(), SELF_LATENCY)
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

/// Whether the partition of `mma` waits, later in the block, to have the only slot of its accumulator back.
fn is_handed_over(m: &Module, mma: ttng::MmaV5) -> bool {
    let Some(view) = nvws::ArefBuffer::defining(m, mma.d(m)) else {
        return false;
    };
    let has_one_slot =
        MemDesc::of(m.ty(mma.d(m))).is_some_and(|slot| slot.alloc_shape.first() == Some(&1));
    let waits = |op| {
        nvws::Enter::of(m, op).is_some()
            && m.block(op) == m.block(mma.op())
            && m.is_before(mma.op(), op)
            && Partitions::of(m, op) == Partitions::of(m, mma.op())
    };
    has_one_slot && m.users(view.aref(m)).any(waits)
}
