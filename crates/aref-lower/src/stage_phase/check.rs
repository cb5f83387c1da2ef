//! Refuses arefs whose slots cannot be counted.

use aref_dialects::ttg::PARTITION;
use aref_dialects::ttg::partition::{self, Partitions};
use aref_ir::{Block, Diagnostic, Module, Op, Result};
use rustc_hash::FxHashSet;

use crate::control::{self, Control};
use crate::graph::{Access, AccessKind, Agent, Aref, ArefGraph, Side, TokenWeb};
use crate::{barriers, views};

pub(crate) fn check(m: &Module, graph: &ArefGraph) -> Result {
    let mut checked = FxHashSet::default();
    for &aref in graph.arefs() {
        barriers::check_ring(m, aref)?;
        for access in graph.accesses(aref) {
            check_surroundings(m, access, &mut checked)?;
            if !matches!(access.kind, AccessKind::Exit(_)) {
                views::check_views(m, access)?;
            }
            if graph.web(access).is_none() && !access.is_staged(m) {
                let error = m.op_error(access.op, "has no enter: its token comes from none");
                return Err(
                    error.with_hint("give it the last result of the enter that took the slot")
                );
            }
        }
        graph
            .webs(aref)
            .try_for_each(|web| check_web(m, graph, web))?;
        Side::BOTH
            .into_iter()
            .try_for_each(|side| check_warp_groups(m, graph, aref, side))?;
    }
    Ok(())
}

/// Checks the ops between an access and the block of its create, up to one that was `checked` on the way to that block.
fn check_surroundings(
    m: &Module,
    access: &Access,
    checked: &mut FxHashSet<(Op, Option<Block>)>,
) -> Result {
    let home = m.block(access.aref.create);
    let mut inner = access.op;
    while m.block(inner) != home && (inner == access.op || checked.insert((inner, home))) {
        let Some(outer) = m
            .parent(inner)
            .filter(|_| m.parent_region(inner) != m.parent_region(access.aref.create))
        else {
            let error = m.op_error(
                access.op,
                "is reached from its aref's create by a branch between blocks",
            );
            return Err(error.with_hint(
                "create the aref in this block, or use 'scf.for', 'scf.if' and 'scf.while'",
            ));
        };
        let is_one_block = m
            .parent_region(inner)
            .is_some_and(|region| m.blocks(region).nth(1).is_none());
        if !(is_one_block && (control::is_warp_group(m, outer) || Control::of(m, outer).is_some()))
        {
            let message = format!(
                "stands in '{}', through which a stage cannot be carried",
                m.name(outer)
            );
            return Err(m
                .op_error(access.op, message)
                .with_hint("create the aref inside it, or move this op out"));
        }
        if access.agent.warp_group().is_none() {
            let is_specialized = partition::is_specialized_loop(m, outer);
            let needs = |op| {
                Partitions::of(m, op)
                    .map(drop)
                    .ok_or_else(|| missing_partition(m, op))
            };
            if is_specialized || Partitions::of(m, outer).is_some() {
                needs(inner).and_then(|()| needs(outer))?;
            }
        }
        inner = outer;
    }
    Ok(())
}

pub(super) fn missing_partition(m: &Module, op: Op) -> Diagnostic {
    m.op_error(
        op,
        format_args!("has no '{PARTITION}', which every op of a warp-specialised loop needs"),
    )
    .with_hint(format_args!(
        "name the partitions that run it, as in {{{PARTITION} = array<i32: 0>}}"
    ))
}

fn check_web(m: &Module, graph: &ArefGraph, web: &TokenWeb) -> Result {
    let Some(first) = graph.enters(web).next() else {
        return Ok(());
    };
    let other_aref = graph.enters(web).find(|enter| enter.aref != first.aref);
    let other_side = graph.enters(web).find(|enter| enter.kind != first.kind);
    for holder in graph.holders(web) {
        let refuse = |what: &str, enter: &Access| {
            Err(m
                .op_error(holder.op, what)
                .with_note(m.error(enter.op, "the token comes from this enter")))
        };
        if let Some(enter) = [first]
            .into_iter()
            .chain(other_aref)
            .find(|enter| enter.aref != holder.aref)
        {
            return refuse("takes a token from another aref", enter);
        }
        if let AccessKind::Exit(side) = holder.kind
            && let Some(enter) = [first]
                .into_iter()
                .chain(other_side)
                .find(|e| e.kind != AccessKind::Enter(side))
        {
            return refuse(
                &format!("takes the token of a {}", side.other().name()),
                enter,
            );
        }
    }
    Ok(())
}

/// A warp group keeps its counter to itself, so once it has entered a side, nothing later may.
fn check_warp_groups(m: &Module, graph: &ArefGraph, aref: Aref, side: Side) -> Result {
    let enters = graph.accesses_of(aref, AccessKind::Enter(side));
    let Some((first, group)) = enters
        .clone()
        .find_map(|enter| Some((enter, enter.agent.warp_group()?)))
    else {
        return Ok(());
    };
    let is_staged = |enter: &Access| enter.is_staged(m);
    if enters.clone().all(is_staged) {
        return Ok(());
    }
    if let Some(staged) = enters
        .clone()
        .find(|enter| matches!(enter.agent, Agent::WarpGroup { .. }) && is_staged(enter))
    {
        let message = format!(
            "names its stage and phase, but another {} of this aref does not",
            side.name()
        );
        return Err(m
            .op_error(staged.op, message)
            .with_hint("leave them out everywhere, and they will be counted"));
    }
    let repeats = control::repeats_after(m, group, aref.create);
    let later = enters
        .skip_while(|enter| enter.op != first.op)
        .find(|enter| enter.agent.warp_group() != Some(group));
    let Some(culprit) = later.or(repeats.then_some(first)) else {
        return Ok(());
    };
    let error = m.op_error(
        culprit.op,
        "needs the stage that an earlier run of a warp group stopped at",
    );
    Err(error
        .with_note(m.error(group, "the regions of this op cannot pass their stages on"))
        .with_hint("create an aref of its own for each run of a warp group op, or move the loop into its regions"))
}
