//! Triton's automatic warp specialisation, from a plain loop to ttg.warp_specialize.

use aref_rewrite::PassRegistry;

/// Adds every pass of this crate to `registry`.
pub fn register_passes(_registry: &mut PassRegistry) {}
