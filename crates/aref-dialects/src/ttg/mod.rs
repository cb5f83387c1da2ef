//! `ttg`: layouts, shared memory and warp specialisation.

mod annotations;
mod equivalence;
pub(crate) mod layout;
mod linear;
pub(crate) mod memory;
mod misc;
pub mod partition;
mod staging;
pub(crate) mod types;
pub(crate) mod view;
pub(crate) mod warp_specialize;

use aref_ir::decl::Dialect;

pub use crate::memdesc::{MemDesc, MemorySpace};
pub use annotations::{PARTITION, PARTITION_OUTPUTS, num_ctas};
pub use equivalence::are_shared_layouts_equivalent;
pub use layout::{Layout, flat_shared_layout};
pub use staging::staging_layout;
pub use types::{is_token, token_type};

pub use crate::generated::ttg::*;

/// The [resource](aref_ir::decl::Effect::resource) of effects on shared memory.
pub const SHARED_MEMORY: &str = "shared memory";

pub(crate) static DIALECT: Dialect = Dialect::new("ttg")
    .inlinable(true)
    .ops(&[memory::OPS, view::OPS, misc::OPS, warp_specialize::OPS])
    .types(types::TYPES)
    .attrs(layout::ATTRS)
    .verify_attr(annotations::check)
    .result_attrs(&[PARTITION_OUTPUTS]);
