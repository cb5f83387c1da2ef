//! Changing IR: a [`Rewriter`], the [`Greedy`] pattern driver, [`cse`], and a [`PassManager`]. It knows no dialect.
//!
//! The driver and CSE leave the same ops, in the same order and with the same locations, as MLIR's do. Where MLIR's
//! versions differ, they follow the one that the module's registry names.
//!
//! ```
//! use aref_ir::{Context, InsertPoint, Loc, Module, Op, OpSpec};
//! use aref_rewrite::{Greedy, PassManager, PassRegistry, Rewriter};
//!
//! let mut module = Module::new(&Context::default().allowing_unregistered(true));
//! let (root, body) = (module.root(), module.body());
//! module.build(InsertPoint::End(body), OpSpec::new("demo.old", Loc::UNKNOWN));
//!
//! let mut rename = |rewriter: &mut Rewriter, op: Op| {
//!     if rewriter.name(op) != "demo.old" {
//!         return Ok(false);
//!     }
//!     rewriter.replace_with_new(op, OpSpec::new("demo.new", rewriter.loc(op)));
//!     Ok(true)
//! };
//! Greedy::default().apply(&mut module, root, &mut [&mut rename])?;
//! assert_eq!(module.name(module.first_op(body).unwrap()), "demo.new");
//!
//! let pipeline = PassRegistry::default().parse("builtin.module(fold, cse)")?;
//! PassManager::default().run(&pipeline, &mut module)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod conventions;
mod cse;
mod greedy;
mod pass;
pub mod region_patterns;
mod rewriter;
pub mod view;
mod worklist;

pub use cse::{CseCounts, cse};
pub use greedy::{Canonicalizations, CanonicalizeFn, Greedy, GreedyCounts, Pattern, simulate_fold};
pub use pass::{
    CsePass, FoldPass, Instrumentation, OptionValue, Pass, PassManager, PassOption, PassRegistry,
    Pipeline, PipelineError, Statistic, closest,
};
pub use rewriter::Rewriter;
