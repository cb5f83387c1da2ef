//! Triton's automatic warp specialisation, from a plain loop to ttg.warp_specialize.

mod rules;
mod step;

use aref_rewrite::PassRegistry;

use step::{Alone, Step};

/// The steps that are also passes of their own.
const STEPS: &[Step] = &[];

/// Adds every pass of this crate to `registry`.
pub fn register_passes(registry: &mut PassRegistry) {
    for &step in STEPS {
        registry.register(move || Alone(step));
    }
}
