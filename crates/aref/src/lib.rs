//! Parse, lower, check and print Triton's warp-specialised MLIR, in pure Rust.
//!
//! This is the one dependency that a compiler needs. A [`Session`] does the work, and the crates beneath it are
//! re-exported for building IR and for writing passes and dialects.
//!
//! ```
//! let text = "tt.func @double(%x: i32) -> i32 {
//!     %a = arith.addi %x, %x : i32
//!     %b = arith.addi %x, %x : i32
//!     tt.return %b : i32
//! }";
//! let session = aref::Session::new();
//! let mut module = session.parse_text("kernel.mlir", text)?;
//! session.run(&session.pipeline("cse")?, &mut module)?;
//! assert_eq!(session.print(&module).matches("arith.addi").count(), 1);
//! # Ok::<(), aref::Error>(())
//! ```
//!
//! Errors are values with locations:
//!
//! ```
//! let session = aref::Session::new();
//! let Err(aref::Error::Input(diagnostic)) = session.parse_text("k.mlir", "\n  tt.nothing") else { panic!() };
//! assert_eq!(diagnostic.position().unwrap().line(), 2);
//! assert!(session.render(&diagnostic).to_string().starts_with("k.mlir:2:3: error: "));
//! ```
//!
//! The feature `cli` adds the module `cli`: all of `aref-opt`, to ship with one's own passes.

mod cache;
pub mod check;
#[cfg(feature = "cli")]
pub mod cli;
mod error;
pub mod execute;
mod input;

mod render;
mod session;
pub mod trace;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use aref_dialects::{self as dialects, Release};
pub use aref_ir::{self as ir, Diagnostic, Module, Source};
pub use aref_lower as lower;
pub use aref_passes as passes;
pub use aref_rewrite::{self as rewrite, Pipeline};
pub use aref_specialize as specialize;
pub use aref_text::{self as text, PrintOptions};

pub use cache::{CacheUsage, ResultCache};
pub use error::{Error, Result};
pub use input::{Dump, FilePool, MAX_INPUT_BYTES, dumps, read_source};
pub use render::Rendered;
pub use session::{Job, Output, ParseOptions, Parsed, Session};

#[cfg(doctest)]
#[doc = include_str!("../../../docs/library.md")]
struct Manual;

/// No code here can panic half way through a change under a lock, so a poisoned lock still guards sound data.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
