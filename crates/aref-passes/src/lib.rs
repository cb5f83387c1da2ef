//! Standard passes for any dialect: SCCP, loop-invariant code motion, symbol DCE, inlining and canonicalisation.
//!
//! They go only by what ops declare, and leave the same ops in the same order as MLIR's passes of the same names.
//! [`dataflow`] is the solver under SCCP, for other analyses to build on.

mod canonicalize;
pub mod dataflow;
mod inline;
mod licm;
mod sccp;
mod symbol_dce;
mod symbols;

use aref_rewrite::PassRegistry;

pub use canonicalize::CanonicalizePass;
pub use inline::InlinePass;
pub use licm::LoopInvariantCodeMotionPass;
pub use sccp::SccpPass;
pub use symbol_dce::SymbolDcePass;

/// Adds every pass of this crate to `registry`.
pub fn register_passes(registry: &mut PassRegistry) {
    registry
        .register(CanonicalizePass::default)
        .register(InlinePass::default)
        .register(|| LoopInvariantCodeMotionPass)
        .register(|| SccpPass)
        .register(|| SymbolDcePass);
}
