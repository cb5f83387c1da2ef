//! From files as users save them to text that the parser can read.

mod crash;
mod dumps;
mod foreign;
mod fork;
mod log;
mod metadata;
mod pool;
mod read;
mod tritonparse;

pub use dumps::{Dump, dumps};
pub(crate) use foreign::{explain, explain_crash};
pub(crate) use fork::suspect_fork;
#[cfg(feature = "cli")]
pub(crate) use log::EntryKind;
pub(crate) use log::{Entry, Log};
pub(crate) use metadata::KernelMetadata;
pub use pool::FilePool;
pub(crate) use read::from_text;
pub use read::{MAX_INPUT_BYTES, read_source};
