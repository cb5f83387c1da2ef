//! Lowers the form of Triton 3.6 and later, in which an exit takes the token of its enter.
//!
//! All checks come before the first change. The steps then run in the order of [`lower`].

mod arrivals;
mod combine;
mod kinds;
mod lifetime;
mod loads;
mod mma;
mod multibuffer;
mod rewrite;

use aref_ir::decl::Traits;
use aref_ir::{InsertPoint, Module, Op, Result};
use aref_rewrite::Greedy;

use crate::graph::ArefGraph;
use crate::rules::Policy;
use crate::stage_phase;

/// Returns how many arefs it lowered.
pub(crate) fn lower(m: &mut Module, root: Op, stages: i64, policy: &mut Policy) -> Result<usize> {
    let mut graph = ArefGraph::build(m, root)?;
    graph.check_contained(m)?;
    stage_phase::check(m, &graph)?;
    for &aref in graph.arefs() {
        kinds::check(m, &graph, aref)?;
        loads::check(m, &graph, aref)?;
        arrivals::check(m, &graph, aref)?;
    }

    let combined = combine::combine(m, &graph, policy);
    if !combined.is_empty() {
        graph = ArefGraph::build(m, root)?;
    }
    multibuffer::deepen(m, &graph, stages)?;
    stage_phase::assign(m, root, &graph, policy)?;
    let lowered = rewrite::rewrite(m, &graph, &combined, stages, policy);
    Greedy::default().folding(false).merging_constants(false).apply(m, root, &mut [])?;
    hoist_poison(m, root);
    Ok(lowered)
}

/// Moves each poison to the top of its function, where it needs no partition.
fn hoist_poison(m: &mut Module, root: Op) {
    let poisons: Vec<Op> = m.pre_order(root).filter(|&op| m.name(op) == "ub.poison").collect();
    for poison in poisons {
        let function =
            m.ancestors(poison).find(|&op| m.has(op, Traits::ISOLATED)).filter(|&op| m.name(op) == "tt.func");
        if let Some(entry) = function.and_then(|function| m.entry_of(function, 0)) {
            m.insert(poison, InsertPoint::Start(entry));
        }
    }
}
