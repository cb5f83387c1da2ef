//! Triton's automatic warp specialisation, from a plain loop to ttg.warp_specialize.

mod automatic;
mod channel;
mod deadlock;
mod descriptors;
mod hoist;
mod insert_aref;
mod insert_tmem_aref;
mod later_passes;
mod loops;
mod normalize;
mod partition_loops;
mod partition_scheduling;
mod placement;
mod reduced;
mod rereads;
mod rules;
mod schedule_loops;
mod step;
mod synchronous;
mod tmem;
mod verify;

use aref_rewrite::PassRegistry;

pub use automatic::AutomaticWarpSpecialization;
use partition_scheduling::{PartitionScheduling, PrintPartitionGraph};
use step::{Alone, Step};

/// The steps that are also passes of their own, and have no options.
const STEPS: &[Step] = &[
    normalize::STEP,
    hoist::STEP,
    insert_aref::STEP,
    insert_tmem_aref::STEP,
    partition_loops::STEP,
    schedule_loops::STEP,
];

/// Adds every pass of this crate to `registry`.
pub fn register_passes(registry: &mut PassRegistry) {
    for &step in STEPS {
        registry.register(move || Alone(step));
    }
    registry.register(|| Alone(PartitionScheduling::default()));
    registry.register(|| PrintPartitionGraph);
    registry.register(AutomaticWarpSpecialization::default);
}
