//! Lowers the form of Triton 3.6 and later, in which an exit takes the token of its enter.
//!
//! Each step is a module of its own, and they run in the order of [`lower`].

mod arrivals;
mod combine;
mod drain;
mod kinds;
mod lifetime;
mod loads;
mod mma;
mod multibuffer;
mod rewrite;
mod tidy;

use aref_ir::{InsertPoint, Module, Op, Result};
use aref_rewrite::Rewriter;

use crate::graph::ArefGraph;
use crate::rules::Policy;
use crate::stage_phase;
use combine::Combined;
use drain::Drains;

/// The options of the pass that concern this form.
#[derive(Clone, Copy)]
pub(crate) struct Options {
    pub(crate) stages: i64,
    pub(crate) awaits_commits: bool,
    pub(crate) merges_arefs: bool,
}

/// Returns how many arefs it lowered.
pub(crate) fn lower(
    m: &mut Module,
    root: Op,
    options: Options,
    policy: &mut Policy,
) -> Result<usize> {
    let mut graph = ArefGraph::build(m, root)?;
    graph.check_contained(m)?;
    stage_phase::check(m, &graph)?;
    for &aref in graph.arefs() {
        kinds::check(m, &graph, aref)?;
        loads::check(m, &graph, aref)?;
        arrivals::check(m, &graph, aref)?;
    }

    let mut combined = Combined::default();
    if options.merges_arefs {
        combined = combine::combine(m, &graph, policy);
    }
    if !combined.creates.is_empty() {
        graph = ArefGraph::build(m, root)?;
    }
    multibuffer::deepen(m, &graph, options.stages)?;
    stage_phase::assign(m, root, &graph, policy)?;

    let mut drains = Drains {
        everywhere: options.awaits_commits,
        around: combined.shared,
    };
    drains.around.extend(mma::nested_consumers(m, &graph));
    let rewriter = &mut Rewriter::new(m, InsertPoint::End(m.body()));
    drain::drain(rewriter, &graph, &drains, policy);
    let lowered = rewrite::rewrite(rewriter, &graph, &combined.creates, options.stages, policy);
    tidy::tidy(m, root)?;
    Ok(lowered)
}
