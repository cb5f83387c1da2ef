//! The one place for what differs between versions of MLIR in the results of CSE and of the greedy driver.

use aref_ir::Module;

#[derive(Clone, Copy)]
pub(crate) struct Conventions {
    /// A constant that is hoisted within its own block keeps its location.
    pub(crate) hoisting_keeps_location: bool,
    /// CSE does not look inside a dead op.
    pub(crate) skips_dead_regions: bool,
    /// When CSE compares two regions, the operands of their commutative ops may be in any order.
    pub(crate) commutes_in_regions: bool,
    /// A write to one resource does not keep two reads of another apart.
    pub(crate) separates_resources: bool,
    /// CSE erases as it goes, so that what it removed no longer tells two regions apart.
    pub(crate) erases_at_once: bool,
}

impl Conventions {
    pub(crate) fn of(module: &Module) -> Self {
        let mlir = module.context().registry().mlir_version();
        Self {
            hoisting_keeps_location: mlir >= 22,
            skips_dead_regions: mlir >= 23,
            commutes_in_regions: mlir >= 23,
            separates_resources: mlir >= 23,
            erases_at_once: mlir >= 24,
        }
    }
}
