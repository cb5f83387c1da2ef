//! The kinds of work that an exit says were done on its slot.

use aref_dialects::nvws::{AsyncOp, Exit};
use aref_ir::{Attr, Module, Op, Result};

use crate::graph::{Access, AccessKind, Aref, ArefGraph, Side};

/// Those that `op` names, as attributes: none unless it is an exit.
pub(super) fn attrs(m: &Module, op: Op) -> &[Attr] {
    let list = Exit::of(m, op).and_then(|exit| exit.async_ops(m));
    list.and_then(Attr::as_array).unwrap_or_default()
}

pub(super) fn of<'m>(m: &'m Module, exit: &Access) -> impl Iterator<Item = AsyncOp> + use<'m> {
    attrs(m, exit.op).iter().filter_map(AsyncOp::of)
}

pub(super) fn names(m: &Module, exit: &Access, kind: AsyncOp) -> bool {
    of(m, exit).any(|named| named == kind)
}

/// Whether any exit on `side` of `aref` names `kind`.
pub(super) fn any_names(
    m: &Module,
    graph: &ArefGraph,
    aref: Aref,
    side: Side,
    kind: AsyncOp,
) -> bool {
    graph
        .accesses_of(aref, AccessKind::Exit(side))
        .any(|exit| names(m, exit, kind))
}

/// Refuses an exit whose work cannot arrive on its barrier.
pub(super) fn check(m: &Module, graph: &ArefGraph, aref: Aref) -> Result {
    for exit in graph.accesses(aref) {
        let AccessKind::Exit(side) = exit.kind else {
            continue;
        };
        let is_supported = |kind: &AsyncOp| match kind {
            AsyncOp::None | AsyncOp::Tc5Mma => true,
            AsyncOp::TmaLoad | AsyncOp::Clc => side == Side::Put,
            AsyncOp::Wgmma => side == Side::Get,
            AsyncOp::TmemCopy => exit.agent.partitions().is_none(),
            _ => false,
        };
        let problem = match of(m, exit).find(|kind| !is_supported(kind)) {
            Some(kind) => format!(
                "names the async kind '{}', which is not supported here",
                kind.name()
            ),
            None if of(m, exit).next().is_none() => {
                "names no async kind, so nothing would release its slot".to_owned()
            }
            None => continue,
        };
        let supported = if side == Side::Put {
            "tma_load or tc5mma"
        } else {
            "wgmma or tc5mma"
        };
        let hint = format!(
            "a {} may name {supported}; wait for any other work first, and name none",
            side.name()
        );
        return Err(m.op_error(exit.op, problem).with_hint(hint));
    }
    Ok(())
}
