//! Loads that signal a full barrier themselves: TMA loads and gathers, and cluster launch control.
//!
//! The put's enter tells the barrier how many bytes to expect, and each load is issued where it stood.

use aref_dialects::nvws::{self, AsyncOp};
use aref_dialects::tt::TensorDesc;
use aref_dialects::ttg::Layout;
use aref_dialects::ttg::partition::{self, Partitions};
use aref_dialects::{arith, ttng};
use aref_ir::{Module, Op, Result, Value};
use aref_rewrite::Rewriter;
use smallvec::SmallVec;

use super::kinds;
use crate::barriers::{self, Barriers};
use crate::graph::{Access, AccessKind, Aref, ArefGraph, Side, TokenWeb};
use crate::rules::Policy;
use crate::views;

const KINDS: [AsyncOp; 2] = [AsyncOp::TmaLoad, AsyncOp::Clc];
/// The size of the answer to `clc_try_cancel`.
const CLC_BYTES: i64 = 16;

pub(super) type Loads = SmallVec<[Op; 4]>;

/// The kind that an exit must name after `op`, if it is such a load.
pub(super) fn kind_of(m: &Module, op: Op) -> Option<AsyncOp> {
    match nvws::AnyOp::of(m, op)? {
        nvws::AnyOp::DescriptorLoad(_) | nvws::AnyOp::DescriptorGather(_) => Some(AsyncOp::TmaLoad),
        nvws::AnyOp::ClcTryCancel(_) => Some(AsyncOp::Clc),
        _ => None,
    }
}

fn bytes_of(m: &Module, load: Op) -> i64 {
    nvws::DescriptorLoadLike::of(m, load).map_or(CLC_BYTES, |load| load.tx_count(m))
}

fn into_views_of(m: &Module, access: &Access) -> impl Iterator<Item = Op> {
    access
        .views(m)
        .flat_map(|view| views::consumers(m, view))
        .filter(|&user| kind_of(m, user).is_some())
}

/// The loads into the slot that `enter` takes: through its own views, or an `aref.buffer` of its token.
pub(super) fn of(m: &Module, graph: &ArefGraph, enter: &Access) -> Loads {
    let holders = enter
        .token(m)
        .into_iter()
        .flat_map(|token| m.users(token))
        .filter_map(|user| graph.access(user));
    [enter]
        .into_iter()
        .chain(holders)
        .flat_map(|access| into_views_of(m, access))
        .collect()
}

/// Refuses loads whose bytes or arrival would not reach the full barrier exactly once for each put.
pub(super) fn check(m: &Module, graph: &ArefGraph, aref: Aref) -> Result {
    for access in graph.accesses(aref).filter(|access| access.has_async_user) {
        let enter = access
            .token(m)
            .and_then(|token| graph.access(m.defining_op(token)?));
        let home = enter
            .filter(|enter| enter.kind == AccessKind::Enter(Side::Put))
            .and_then(|enter| m.block(enter.op));
        let direct: Loads = into_views_of(m, access).collect();
        let is_stray =
            |&op: &Op| kind_of(m, op).is_some() && (m.block(op) != home || !direct.contains(&op));
        let mut users = access
            .views(m)
            .flat_map(|view| views::users_of_aliases(m, view));
        if let Some(stray) = users.find(is_stray) {
            let error = m.op_error(
                stray,
                "must stand in the same block as the put.enter whose slot it fills",
            );
            return Err(
                error.with_hint("the enter announces its bytes, so the two must run together")
            );
        }
    }
    let is_put = |web: &&TokenWeb| {
        graph
            .enters(web)
            .any(|enter| enter.kind == AccessKind::Enter(Side::Put))
    };
    for web in graph.webs(aref).filter(is_put) {
        let exits = graph
            .holders(web)
            .filter(|holder| holder.kind == AccessKind::Exit(Side::Put));
        for kind in KINDS {
            let times_named =
                |exit: &Access| kinds::of(m, exit).filter(|&named| named == kind).count();
            let load_of = |enter: &Access| {
                of(m, graph, enter)
                    .into_iter()
                    .find(|&load| kind_of(m, load) == Some(kind))
            };
            if let Some(load) = graph.enters(web).find_map(load_of)
                && let Some(exit) = exits.clone().find(|exit| times_named(exit) != 1)
            {
                let error = m.op_error(
                    exit.op,
                    format_args!("must name the async kind '{}' once", kind.name()),
                );
                return Err(error.with_note(m.error(load, "this op fills its slot")));
            }
            if let Some(exit) = exits.clone().find(|exit| times_named(exit) > 0)
                && let Some(enter) = graph.enters(web).find(|enter| load_of(enter).is_none())
            {
                let message = format!(
                    "names the async kind '{}', but no such load fills its slot",
                    kind.name()
                );
                return Err(m
                    .op_error(exit.op, message)
                    .with_note(m.error(enter.op, "the slot is taken here")));
            }
        }
    }
    Ok(())
}

/// Announces `loads` where the rewriter stands. Returns each load with its barrier and predicate.
pub(super) fn announce(
    rewriter: &mut Rewriter,
    barriers: &Barriers,
    stage: Value,
    loads: &[Op],
) -> Vec<(Op, [Value; 2])> {
    let mut announced = Vec::new();
    for kind in KINDS {
        let m: &Module = rewriter;
        let own: Loads = loads
            .iter()
            .copied()
            .filter(|&load| kind_of(m, load) == Some(kind))
            .collect();
        let bytes = own.iter().map(|&load| bytes_of(m, load)).sum();
        if !own.is_empty() {
            let barrier = barriers.full.at(rewriter, stage);
            let predicate = barriers::expect(rewriter, barrier, bytes);
            announced.extend(own.into_iter().map(|load| (load, [barrier, predicate])));
        }
    }
    announced
}

/// Replaces `load` with the op that signals `barrier`.
pub(super) fn issue(
    rewriter: &mut Rewriter,
    load: Op,
    [barrier, predicate]: [Value; 2],
    policy: &mut Policy,
) {
    partition::in_place_of(rewriter, load);
    match nvws::AnyOp::of(rewriter, load) {
        Some(nvws::AnyOp::ClcTryCancel(request)) => {
            ttng::clc_try_cancel(rewriter, request.result(rewriter), barrier);
        }
        Some(nvws::AnyOp::DescriptorGather(gather)) => {
            let (descriptor, target) = (gather.desc(rewriter), gather.result(rewriter));
            let (rows, column) = (gather.x_offsets(rewriter), gather.y_offset(rewriter));
            ttng::async_tma_gather(
                rewriter, descriptor, rows, column, barrier, target, predicate,
            );
        }
        Some(nvws::AnyOp::DescriptorLoad(tile)) => {
            let (descriptor, target) = (tile.desc(rewriter), tile.result(rewriter));
            let mut coordinates: SmallVec<[Value; 5]> = tile.indices(rewriter).into();
            if let Some(last) = coordinates.last_mut()
                && is_doubled(rewriter, load, descriptor, policy)
            {
                *last = double(rewriter, load, *last);
            }
            let copy = ttng::async_tma_copy_global_to_local(
                rewriter,
                descriptor,
                &coordinates,
                &[],
                barrier,
                target,
                predicate,
            );
            if let Some(cache_policy) = tile.cache_policy(rewriter).cloned() {
                copy.set_cache_policy(rewriter.module_mut(), Some(&cache_policy));
            }
        }
        _ => unreachable!("only loads are announced"),
    }
    rewriter.erase(load);
}

fn is_doubled(m: &Module, load: Op, descriptor: Value, policy: &mut Policy) -> bool {
    let layout =
        TensorDesc::of(m.ty(descriptor)).and_then(|descriptor| Layout::of(descriptor.layout?));
    let is_padded = layout.is_some_and(|layout| layout.flag("fp4Padded"));
    let about = "address this tile of padded fp4 differently";
    is_padded
        && policy.decide(
            (m, load),
            about,
            |rules| rules.scales_fp4_coordinates,
            |scales| scales,
        )
}

fn double(rewriter: &mut Rewriter, load: Op, coordinate: Value) -> Value {
    let m = rewriter.module_mut();
    // As in Triton, the op that makes the coordinate joins the load's partition if it has none.
    if let Some(source) = m
        .defining_op(coordinate)
        .filter(|&source| Partitions::of(m, source).is_none())
    {
        let inherited = partition::placement(m, load);
        m.set_attrs(
            source,
            m.attrs(source)
                .with(m.context(), inherited.entries().iter().cloned()),
        );
    }
    let two = arith::constant_i32(rewriter, 2);
    arith::muli(rewriter, coordinate, two)
}
