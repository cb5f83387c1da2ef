//! Global, shared and tensor memory.

mod atomic;
mod descriptor;
mod footprint;
mod global;
mod layout;
mod view;

pub use atomic::Update;
pub use descriptor::{Block, Descriptor};
pub use global::{GlobalMemory, MAX_ARRAY_SIZE, Port, Run, SCRATCH, address_of, runs_of};
pub use layout::Placement;
pub use view::View;
