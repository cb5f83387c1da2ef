//! A typed view and a builder for each op, written by `tests/generated.rs` from the declarations.

pub(crate) mod arith;
pub(crate) mod cf;
pub(crate) mod func;
pub(crate) mod gluon;
pub(crate) mod gpu;
pub(crate) mod llvm;
pub(crate) mod math;
pub(crate) mod memref;
pub(crate) mod nvws;
pub(crate) mod scf;
pub(crate) mod tt;
pub(crate) mod ttg;
pub(crate) mod ttng;
pub(crate) mod ub;
