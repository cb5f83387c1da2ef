//! `tt`: Triton's ops on tensors and global memory, before any layout is chosen.

mod atomic;
pub(crate) mod attrs;
pub(crate) mod compute;
pub(crate) mod descriptor;
pub(crate) mod fold;
mod function;
pub(crate) mod memory;
pub(crate) mod reduce;
pub(crate) mod shape;
pub(crate) mod types;

use aref_ir::decl::Dialect;

pub use attrs::{
    InputPrecision, MemScope, MemSemantic, Padding, ProgramDim, PropagateNan, ReduceKind, RmwOp,
    Rounding, ScaledFormat,
};
pub use types::{Pointer, TensorDesc};

pub use crate::generated::tt::*;

/// The [resource](aref_ir::decl::Effect::resource) of effects on global memory.
pub const GLOBAL_MEMORY: &str = "global memory";

pub(crate) static DIALECT: Dialect = Dialect::new("tt")
    .inlinable(true)
    .ops(&[
        function::OPS,
        memory::OPS,
        atomic::OPS,
        descriptor::OPS,
        shape::OPS,
        compute::OPS,
        reduce::OPS,
    ])
    .types(types::TYPES)
    .attrs(attrs::ATTRS)
    .mlir_version(crate::release::mlir_version)
    .materialize(crate::arith::materialize);
