//! `ttng`: what NVIDIA's Hopper and Blackwell add. That is mbarriers, TMA copies, tensor memory and async MMAs.

pub(crate) mod attrs;
mod barrier;
mod cluster;
pub(crate) mod mma;
mod tma;
pub(crate) mod tmem;

use aref_ir::decl::{Dialect, ParamDecl};

use crate::release::{V3_7, V3_8};
use crate::tt::types::{DESCRIPTOR_OF_SHAPE, DESCRIPTOR_OF_TENSOR, IM2COL};

pub use mma::PackedOp;
pub use tmem::TmemAccess;

pub use crate::generated::ttng::*;

/// The [resource](aref_ir::decl::Effect::resource) of effects on tensor memory.
pub const TENSOR_MEMORY: &str = "tensor memory";

pub(crate) static DIALECT: Dialect = Dialect::new("ttng")
    .inlinable(true)
    .ops(&[barrier::OPS, tma::OPS, tmem::OPS, mma::OPS, cluster::OPS])
    .types(&[
        ParamDecl::new(IM2COL, DESCRIPTOR_OF_TENSOR).since(V3_7),
        ParamDecl::new(IM2COL, DESCRIPTOR_OF_SHAPE).since(V3_8),
    ])
    .attrs(attrs::ATTRS);
