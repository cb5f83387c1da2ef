//! Standard passes for any dialect: SCCP, loop-invariant code motion, symbol DCE, inlining and canonicalisation.

use aref_rewrite::PassRegistry;

/// Adds every pass of this crate to `registry`.
pub fn register_passes(_registry: &mut PassRegistry) {}
