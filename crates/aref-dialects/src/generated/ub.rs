// Generated from the declarations by `cargo test --package aref-dialects --test generated`. Do not edit.
#![cfg_attr(rustfmt, rustfmt_skip)]
#![allow(unused_imports, clippy::too_many_arguments)]

use aref_ir::{Attr, Block, Region, Regions, Type, Value, Values};
use aref_rewrite::view::OpBuilder;
use aref_rewrite::{Rewriter, op_enum, op_view};

op_enum! {
    /// An op of `ub`.
    AnyOp {
        Poison,
        Unreachable,
    }
}

op_view! {
    Poison = "ub.poison";
    results { result: Value = "result"; }
    attrs { value, set_value: &Attr = "value"; }
}

/// Builds `ub.poison`.
#[inline]
pub fn poison(rewriter: &mut Rewriter, result_type: Type, value: &Attr) -> Value {
    OpBuilder::new(rewriter, Poison::NAME)
        .results("result", [result_type])
        .attr("value", value)
        .build_value()
}

op_view! {
    Unreachable = "ub.unreachable";
}

/// Builds `ub.unreachable`.
#[inline]
pub fn unreachable(rewriter: &mut Rewriter) -> Unreachable {
    Unreachable(OpBuilder::new(rewriter, Unreachable::NAME)
        .build())
}
