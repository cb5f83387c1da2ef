//! Triton's dialects and the standard MLIR ones that it uses, for each supported [`Release`].
//!
//! Each dialect is a set of constant tables. A row holds for all releases unless it says `since` or `until`, and a
//! later row of the same name takes over from an earlier one.
//!
//! ```
//! use aref_dialects::Release;
//!
//! let release: Release = "3.6".parse().unwrap();
//! let context = release.context(&Default::default());
//! assert_eq!(Release::of(&context), Some(Release::V3_6));
//! ```

pub mod arith;
mod cf;
mod folding;
mod gpu;
mod llvm;
mod math;
mod release;
pub mod scf;
pub mod ub;
mod value_lists;

use aref_ir::decl::Dialect;

pub use release::{Release, UnknownRelease};

/// Every dialect of this crate, for making a [`Registry`](aref_ir::decl::Registry) that has others too.
pub static DIALECTS: &[&Dialect] = &[
    // Standard MLIR.
    &arith::DIALECT,
    &cf::DIALECT,
    &gpu::DIALECT,
    &llvm::DIALECT,
    &math::DIALECT,
    &scf::DIALECT,
    &ub::DIALECT,
    // Triton.
];
