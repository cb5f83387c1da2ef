//! Triton's dialects and the standard MLIR ones that it uses, for each supported [`Release`].
//!
//! Each dialect is a set of constant tables. A row holds for all releases unless it says `since` or `until`, and a
//! later row of the same name takes over from an earlier one.
//!
//! Each op has a [typed view](aref_rewrite::view), such as [`ttng::WaitBarrier`], which covers all releases: a part that
//! some lack is optional. Each also has a builder, such as [`arith::addi`], for its newest form. A builder takes the result
//! types that cannot be inferred, the operands, and the required attributes.
//!
//! ```
//! use aref_dialects::Release;
//!
//! let release: Release = "3.6".parse().unwrap();
//! let context = release.context(&Default::default());
//! assert_eq!(Release::of(&context), Some(Release::V3_6));
//! ```

pub mod arith;
pub mod cf;
mod check;
mod detect;
mod folding;
pub mod func;
mod function;
mod generated;
pub mod gluon;
pub mod gpu;
pub mod llvm;
mod matching;
pub mod math;
mod memdesc;
pub mod memref;
pub mod nvws;
mod record;
mod release;
pub mod scf;
pub mod tt;
pub mod ttg;
pub mod ttng;
pub mod ub;
mod value_lists;

use aref_ir::decl::Dialect;

pub use detect::{detect, name_releases, untried_releases};
pub use release::{Release, UnknownRelease};

/// Every dialect of this crate, for making a [`Registry`](aref_ir::decl::Registry) that has others too.
pub static DIALECTS: &[&Dialect] = &[
    // Standard MLIR.
    &arith::DIALECT,
    &cf::DIALECT,
    &func::DIALECT,
    &gpu::DIALECT,
    &llvm::DIALECT,
    &math::DIALECT,
    &memref::DIALECT,
    &scf::DIALECT,
    &ub::DIALECT,
    // Triton.
    &tt::DIALECT,
    &ttg::DIALECT,
    &ttng::DIALECT,
    &nvws::DIALECT,
    &gluon::DIALECT,
];
