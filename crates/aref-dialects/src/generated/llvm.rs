// Generated from the declarations by `cargo test --package aref-dialects --test generated`. Do not edit.
#![cfg_attr(rustfmt, rustfmt_skip)]
#![allow(unused_imports, clippy::too_many_arguments)]

use aref_ir::{Attr, Block, Region, Regions, Type, Value, Values};
use aref_rewrite::view::OpBuilder;
use aref_rewrite::{Rewriter, op_enum, op_view};

op_enum! {
    /// An op of `llvm`.
    AnyOp {
        IntrAssume,
    }
}

op_view! {
    IntrAssume = "llvm.intr.assume";
    operands {
        cond, set_cond: Value = "cond";
        op_bundle_operands, set_op_bundle_operands: &[Value] = "op_bundle_operands";
    }
    attrs {
        op_bundle_sizes, set_op_bundle_sizes: Option<&[i64]> = "op_bundle_sizes";
        op_bundle_tags, set_op_bundle_tags: Option<&[Attr]> = "op_bundle_tags";
    }
}

/// Builds `llvm.intr.assume`.
#[inline]
pub fn intr_assume(rewriter: &mut Rewriter, cond: Value, op_bundle_operands: &[Value]) -> IntrAssume {
    IntrAssume(OpBuilder::new(rewriter, IntrAssume::NAME)
        .operands("cond", cond)
        .operands("op_bundle_operands", op_bundle_operands)
        .build())
}
