//! A bridge between aref and MLIR 22, through [`melior`].
//!
//! [`to_mlir`] and [`from_mlir`] convert a module, with its locations. [`ArefPass`] runs one of aref's pipelines
//! between MLIR's own passes. MLIR does not know Triton's dialects, so its context must allow unregistered ones.
//!
//! ```
//! use std::sync::Arc;
//!
//! use aref::{Release, Session};
//! use aref_melior::melior::{Context, pass::PassManager};
//! use aref_melior::{ArefPass, from_mlir, to_mlir};
//!
//! let session = Arc::new(Session::new());
//! let ours = session.parse_text("k.mlir", "tt.func @f() { %unused = tt.get_program_id x : i32  tt.return }")?;
//!
//! let context = Context::new();
//! context.set_allow_unregistered_dialects(true);
//! let mut theirs = to_mlir(&context, &ours)?;
//! let manager = PassManager::new(&context);
//! manager.add_pass(ArefPass::new(Arc::clone(&session), session.pipeline("cse")?, Release::V3_9).into());
//! manager.run(&mut theirs)?;
//!
//! let ours = from_mlir(&session, &theirs, Release::V3_9)?;
//! assert!(!session.print(&ours).contains("tt.get_program_id"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod convert;
mod mlir_compat;
mod pass;

pub use convert::{Error, from_mlir, to_mlir};
pub use melior;
pub use pass::ArefPass;
