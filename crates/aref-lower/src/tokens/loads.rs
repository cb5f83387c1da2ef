//! Loads that signal a full barrier themselves: TMA loads and gathers, and cluster launch control.
//!
//! The put's enter tells the barrier how many bytes to expect, and each load is issued where it stood.

use aref_dialects::nvws::AsyncOp;
use aref_dialects::tt::TensorDesc;
use aref_dialects::ttg::Layout;
use aref_dialects::ttg::partition::{self, Partitions};
use aref_ir::{Module, Op, Result, Value};
use smallvec::SmallVec;

use super::kinds;
use crate::barriers::{self, Barriers};
use crate::emit::Emitter;
use crate::graph::{Access, AccessKind, Aref, ArefGraph, Lease, Side};
use crate::rules::Policy;
use crate::views;

const KINDS: [AsyncOp; 2] = [AsyncOp::TmaLoad, AsyncOp::Clc];
/// The size of the answer to `clc_try_cancel`.
const CLC_BYTES: i64 = 16;

pub(super) type Loads = SmallVec<[Op; 4]>;

/// The kind that an exit must name after `op`, if it is such a load.
pub(super) fn kind_of(m: &Module, op: Op) -> Option<AsyncOp> {
    match m.name(op) {
        "nvws.descriptor_load" | "nvws.descriptor_gather" => Some(AsyncOp::TmaLoad),
        "nvws.clc_try_cancel" => Some(AsyncOp::Clc),
        _ => None,
    }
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
        if let Some(stray) = into_views_of(m, access).find(|&load| m.block(load) != home) {
            let error = m.op_error(
                stray,
                "must stand in the same block as the put.enter whose slot it fills",
            );
            return Err(
                error.with_hint("the enter announces its bytes, so the two must run together")
            );
        }
    }
    let is_put = |lease: &&Lease| {
        graph
            .enters(lease)
            .any(|enter| enter.kind == AccessKind::Enter(Side::Put))
    };
    for lease in graph.leases(aref).filter(is_put) {
        let exits = graph
            .holders(lease)
            .filter(|holder| holder.kind == AccessKind::Exit(Side::Put));
        for kind in KINDS {
            let times_named =
                |exit: &Access| kinds::of(m, exit).filter(|&named| named == kind).count();
            let load_of = |enter: &Access| {
                of(m, graph, enter)
                    .into_iter()
                    .find(|&load| kind_of(m, load) == Some(kind))
            };
            if let Some(load) = graph.enters(lease).find_map(load_of)
                && let Some(exit) = exits.clone().find(|exit| times_named(exit) != 1)
            {
                let error = m.op_error(
                    exit.op,
                    format_args!("must name the async kind '{}' once", kind.name()),
                );
                return Err(error.with_note(m.error(load, "this op fills its slot")));
            }
            if let Some(exit) = exits.clone().find(|exit| times_named(exit) > 0)
                && let Some(enter) = graph.enters(lease).find(|enter| load_of(enter).is_none())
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

/// Announces `loads` where `emit` stands. Returns each load with its barrier and predicate.
pub(super) fn announce(
    emit: &mut Emitter,
    barriers: &Barriers,
    stage: Value,
    loads: &[Op],
) -> Vec<(Op, [Value; 2])> {
    let mut announced = Vec::new();
    for kind in KINDS {
        let m: &Module = emit;
        let own: Loads = loads
            .iter()
            .copied()
            .filter(|&load| kind_of(m, load) == Some(kind))
            .collect();
        let bytes = own
            .iter()
            .map(|&load| m.int_attr(load, "txCount").unwrap_or(CLC_BYTES))
            .sum();
        if !own.is_empty() {
            let barrier = barriers.full.at(emit, stage);
            let predicate = barriers::expect(emit, barrier, bytes);
            announced.extend(own.into_iter().map(|load| (load, [barrier, predicate])));
        }
    }
    announced
}

/// Replaces `load` with the op that signals `barrier`.
pub(super) fn issue(
    emit: &mut Emitter,
    load: Op,
    [barrier, predicate]: [Value; 2],
    policy: &mut Policy,
) {
    let mut sources: SmallVec<[Value; 8]> = emit.operands(load).into();
    let target = sources.pop().expect("a load has a target");
    emit.in_place_of(load);
    if kind_of(emit, load) == Some(AsyncOp::Clc) {
        emit.op("ttng.clc_try_cancel", |spec| {
            spec.operands([target, barrier])
        });
    } else if emit.name(load) == "nvws.descriptor_gather" {
        emit.op("ttng.async_tma_gather", |spec| {
            spec.operands(sources)
                .operands([barrier, target, predicate])
        });
    } else {
        let (descriptor, cache_policy) =
            (sources.remove(0), emit.attr(load, "cachePolicy").cloned());
        if let Some(last) = sources
            .last_mut()
            .filter(|_| is_doubled(emit, load, descriptor, policy))
        {
            *last = double(emit, load, *last);
        }
        emit.op("ttng.async_tma_copy_global_to_local", |spec| {
            let spec = spec
                .operand_in("desc", descriptor)
                .operands_in("coord", sources)
                .operand_in("barrier", barrier);
            let spec = spec
                .operand_in("result", target)
                .operand_in("pred", predicate);
            cache_policy
                .into_iter()
                .fold(spec, |spec, policy| spec.attr("cachePolicy", policy))
        });
    }
    emit.erase(load);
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

fn double(emit: &mut Emitter, load: Op, coordinate: Value) -> Value {
    let m = emit.module_mut();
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
    let two = emit.i32(2);
    emit.arith("arith.muli", [coordinate, two])
}
