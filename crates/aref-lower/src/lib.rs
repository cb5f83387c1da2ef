//! Lowers Triton's arefs to mbarrier waits and arrivals.
//!
//! An aref is a ring of slots that producers *put* into and consumers *get* from. Each slot gets an empty and a full
//! barrier; an enter becomes a wait on one, and an exit an arrival on the other. Where Triton lowers an input
//! correctly, the result is the same as that of the release that the module was read for.
//!
//! ```
//! use aref_rewrite::PassRegistry;
//!
//! let mut passes = PassRegistry::default();
//! aref_lower::register_passes(&mut passes);
//! let pipeline = passes.parse("nvws-lower-aref{num-stages=2}, cse")?;
//! assert_eq!(pipeline.passes().len(), 2);
//! # Ok::<(), aref_rewrite::PipelineError>(())
//! ```

mod barriers;
mod control;
#[doc(hidden)]
pub mod dot;
mod graph;
mod indexed;
mod passes;
mod rules;
mod shares;
mod stage_phase;
mod tokens;
mod views;
mod warp_group;

use aref_rewrite::PassRegistry;

pub use graph::{aref_graph_dot, has_arefs};
pub use passes::{AssignStagePhase, LowerAref, PrintArefGraph};
pub use warp_group::LowerWarpGroup;

/// Adds every pass of this crate to `registry`.
pub fn register_passes(registry: &mut PassRegistry) {
    registry
        .register(LowerAref::default)
        .register(|| AssignStagePhase)
        .register(|| PrintArefGraph);
    registry.register(|| LowerWarpGroup);
}
