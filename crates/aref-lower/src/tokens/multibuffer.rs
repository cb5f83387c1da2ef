//! Gives each load-fed aref that Triton inserted a ring of as many slots as the pipeline has stages.

use aref_dialects::nvws::{self, AsyncOp};
use aref_dialects::ttg::{LocalAlloc, MemDesc};
use aref_ir::{Dictionary, InsertPoint, Module, Op, Result};
use smallvec::SmallVec;

use super::loads;
use crate::graph::{AccessKind, Aref, ArefGraph, Side};
use crate::views;

/// Whether the depth of `aref` is the lowering's to choose.
pub(super) fn applies(m: &Module, graph: &ArefGraph, aref: Aref) -> bool {
    let puts = graph.accesses_of(aref, AccessKind::Enter(Side::Put));
    let mut writers = puts
        .flat_map(|put| put.views(m))
        .flat_map(|view| m.users(view));
    writers.any(|writer| loads::kind_of(m, writer) == Some(AsyncOp::TmaLoad))
        && owns_buffers(m, aref)
        && !graph.is_handwritten(aref)
}

/// Whether each buffer is an allocation in shared memory, whose size can be changed.
pub(super) fn owns_buffers(m: &Module, aref: Aref) -> bool {
    aref.buffers(m)
        .iter()
        .all(|&buffer| LocalAlloc::defining(m, buffer).is_some())
}

/// Changes allocations and creates in place, so `graph` stays valid.
pub(super) fn deepen(m: &mut Module, graph: &ArefGraph, stages: i64) -> Result {
    for &aref in graph.arefs() {
        if !applies(m, graph, aref) {
            continue;
        }
        let allocations: SmallVec<[Op; 4]> = aref
            .buffers(m)
            .iter()
            .filter_map(|&buffer| m.defining_op(buffer))
            .collect();
        for allocation in allocations {
            let buffer = m.result(allocation, 0);
            if let Some(other) = m
                .users(buffer)
                .find(|&user| user != aref.create && nvws::ArefCreate::of(m, user).is_some())
            {
                let error = m.op_error(
                    aref.create,
                    "shares a buffer with another aref, so its ring cannot be deepened",
                );
                return Err(error.with_note(m.error(other, "the other aref is created here")));
            }
            let Some(memory) = MemDesc::of(m.ty(buffer)) else {
                continue;
            };
            let shape: SmallVec<[i64; 6]> = [stages]
                .into_iter()
                .chain(memory.shape[1..].iter().copied())
                .collect();
            m.set_type(buffer, views::reshaped(m, memory, &shape));
            m.set_operands(allocation, &[]);
            m.set_attrs(allocation, Dictionary::default());
            m.insert(allocation, InsertPoint::Before(aref.create));
        }
        let ty = nvws::Aref::type_of(
            m.context(),
            aref.buffers(m).iter().map(|&buffer| m.ty(buffer).clone()),
        );
        m.set_type(aref.value(m), ty);
    }
    Ok(())
}
