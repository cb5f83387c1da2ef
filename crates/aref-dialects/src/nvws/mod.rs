//! `nvws`: warp specialisation before barriers, with arefs as the channels between groups of warps.

mod aref;
mod token;
mod types;
mod warp_group;

use aref_ir::decl::Dialect;

pub use types::{Aref, AsyncOp};

pub use crate::generated::nvws::*;

pub(crate) static DIALECT: Dialect = Dialect::new("nvws")
    .ops(&[aref::OPS, warp_group::OPS, token::OPS])
    .types(types::TYPES)
    .attrs(types::ATTRS);
