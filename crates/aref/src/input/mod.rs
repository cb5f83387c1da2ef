//! From files as users save them to text that the parser can read.

mod decode;
mod dumps;
mod foreign;
mod pool;

pub(crate) use decode::from_text;
pub use decode::{MAX_INPUT_BYTES, read_source};
#[cfg(feature = "cli")]
pub(crate) use dumps::not_a_log;
pub(crate) use dumps::select_dump;
pub use dumps::{Dump, dumps};
pub(crate) use foreign::explain;
pub use pool::FilePool;
