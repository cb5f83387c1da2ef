//! Allocates and initialises the barriers of an aref, and invalidates and frees them after its last use.

use aref_dialects::{arith, ttg};
use aref_ir::{InsertPoint, Module, Op};
use aref_rewrite::Rewriter;

use crate::barriers::{self, BarrierArray, BarrierTypes, Barriers};
use crate::graph::{Aref, ArefGraph};
use crate::rules::{Policy, Teardown};
use crate::views::Slicing;

/// `counts` are the arrivals that end a phase of an empty and of a full barrier.
pub(super) fn bracket(
    rewriter: &mut Rewriter,
    graph: &ArefGraph,
    aref: Aref,
    counts: [usize; 2],
    policy: &mut Policy,
) -> Barriers {
    let (depth, loc) = (barriers::depth(rewriter, aref), rewriter.loc(aref.create));
    let types = types(rewriter, aref.create, depth, policy);
    let end = end_of_life(rewriter, graph, aref, policy);

    rewriter.at(InsertPoint::Before(aref.create), loc);
    let names = barriers::names(rewriter, aref);
    let [empty, full] = [0, 1].map(|which| {
        let array = BarrierArray::allocate(rewriter, &types, &names[which]);
        for slot in 0..depth {
            let stage = arith::constant_i32(rewriter, slot);
            array.init(rewriter, stage, counts[which]);
        }
        array
    });

    rewriter.at(InsertPoint::After(end), loc);
    for array in [&empty, &full] {
        for slot in 0..depth {
            let stage = arith::constant_i32(rewriter, slot);
            array.invalidate(rewriter, stage);
        }
        array.free(rewriter);
    }
    Barriers { empty, full }
}

/// The types of `depth` barriers that are allocated beside `op`.
pub(super) fn types(m: &Module, op: Op, depth: i64, policy: &mut Policy) -> BarrierTypes {
    let ctas = ttg::num_ctas(m, op).max(1);
    let about = "lay out the barriers of a cluster differently";
    let is_split = policy.decide(
        (m, op),
        about,
        |rules| rules.barrier_per_cta,
        |per_cta| per_cta && ctas > 1,
    );
    let width = if is_split { ctas } else { 1 };
    let layout = ttg::flat_shared_layout(m.context(), ctas as u32, is_split);
    BarrierTypes::new(
        m.context(),
        &layout,
        &[depth, width],
        &[width],
        Slicing::Index,
    )
}

/// The op after which the barriers go.
fn end_of_life(m: &Module, graph: &ArefGraph, aref: Aref, policy: &mut Policy) -> Op {
    let block = m.block(aref.create).expect("the create is in a block");
    let last_use = graph
        .accesses(aref)
        .last()
        .and_then(|access| m.ancestor_in(block, access.op))
        .unwrap_or(aref.create);
    let before_end = m
        .last_op(block)
        .and_then(|last| m.previous_op(last))
        .filter(|&op| !m.is_before(op, last_use));
    policy.decide(
        (m, aref.create),
        "free the barriers of this aref at another point",
        |rules| rules.teardown,
        |teardown| {
            before_end
                .filter(|_| teardown == Teardown::EndOfBlock)
                .unwrap_or(last_use)
        },
    )
}
