// Generated from the declarations by `cargo test --package aref-dialects --test generated`. Do not edit.
#![cfg_attr(rustfmt, rustfmt_skip)]
#![allow(unused_imports, clippy::too_many_arguments)]

use aref_ir::{Attr, Block, Region, Regions, Type, Value, Values};
use aref_rewrite::view::OpBuilder;
use aref_rewrite::{Rewriter, op_enum, op_view};

op_enum! {
    /// An op of `gluon`.
    AnyOp {
        SetAutoLayout,
    }
}

op_view! {
    SetAutoLayout = "gluon.set_auto_layout";
    operands { src, set_src: Value = "src"; }
    results { result: Value = "result"; }
}

/// Builds `gluon.set_auto_layout`.
#[inline]
pub fn set_auto_layout(rewriter: &mut Rewriter, result_type: Type, src: Value) -> Value {
    OpBuilder::new(rewriter, SetAutoLayout::NAME)
        .results("result", [result_type])
        .operands("src", src)
        .build_value()
}
