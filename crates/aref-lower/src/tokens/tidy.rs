//! Removes what the lowering left unused, and moves each poison to the top of its function.

use aref_dialects::ub;
use aref_ir::decl::Traits;
use aref_ir::{InsertPoint, Module, Op, Result};
use aref_rewrite::Greedy;

pub(super) fn tidy(m: &mut Module, root: Op) -> Result {
    let mut ops: Vec<Op> = m.post_order(root).collect();
    let is_tangled = |&op: &Op| {
        !m.regions(op).is_empty()
            && (m.may_have(op, Traits::GRAPH_REGIONS)
                || m.regions(op)
                    .any(|region| m.blocks(region).nth(1).is_some()))
    };
    if ops.iter().any(is_tangled) {
        // Triton's driver also drops and merges blocks.
        Greedy::default()
            .folding(false)
            .merging_constants(false)
            .apply(m, root, &mut [])?;
        ops = m.post_order(root).collect();
    } else {
        // Every user comes after what it uses, so one sweep from the end finds all that is dead.
        for &op in ops.iter().rev().skip(1) {
            if !m.is_erased(op) && m.is_trivially_dead(op) {
                m.erase(op);
            }
        }
    }
    ops.retain(|&op| ub::Poison::of(m, op).is_some() && !m.is_erased(op));
    for poison in ops {
        // There it needs no partition.
        let function = m.ancestors(poison).find(|&op| m.has(op, Traits::ISOLATED));
        if let Some(entry) = function
            .filter(|&op| m.has(op, Traits::CALLABLE))
            .and_then(|op| m.entry_of(op, 0))
        {
            m.insert(poison, InsertPoint::Start(entry));
        }
    }
    Ok(())
}
