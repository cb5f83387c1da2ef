// Generated from the declarations by `cargo test --package aref-dialects --test generated`. Do not edit.
#![cfg_attr(rustfmt, rustfmt_skip)]
#![allow(unused_imports, clippy::too_many_arguments)]

use aref_ir::{Attr, Block, Region, Regions, Type, Value, Values};
use aref_rewrite::view::OpBuilder;
use aref_rewrite::{Rewriter, op_enum, op_view};

op_enum! {
    /// An op of `func`.
    AnyOp {
        Call,
        CallIndirect,
        Constant,
        Func,
        Return,
    }
}

op_view! {
    Call = "func.call";
    operands { operands, set_operands: &[Value] = "operands"; }
    results { results: Values = "results"; }
    attrs {
        callee, set_callee: &str = "callee";
        arg_attrs, set_arg_attrs: Option<&Attr> = "arg_attrs";
        res_attrs, set_res_attrs: Option<&Attr> = "res_attrs";
        no_inline, set_no_inline: bool = "no_inline";
    }
}

/// Builds `func.call`.
#[inline]
pub fn call(rewriter: &mut Rewriter, results_types: impl IntoIterator<Item = Type>, operands: &[Value], callee: &str) -> Call {
    Call(OpBuilder::new(rewriter, Call::NAME)
        .results("results", results_types)
        .operands("operands", operands)
        .attr("callee", callee)
        .build())
}

op_view! {
    CallIndirect = "func.call_indirect";
    operands {
        callee, set_callee: Value = "callee";
        callee_operands, set_callee_operands: &[Value] = "callee_operands";
    }
    results { results: Values = "results"; }
    attrs {
        arg_attrs, set_arg_attrs: Option<&Attr> = "arg_attrs";
        res_attrs, set_res_attrs: Option<&Attr> = "res_attrs";
    }
}

/// Builds `func.call_indirect`.
#[inline]
pub fn call_indirect(rewriter: &mut Rewriter, results_types: impl IntoIterator<Item = Type>, callee: Value, callee_operands: &[Value]) -> CallIndirect {
    CallIndirect(OpBuilder::new(rewriter, CallIndirect::NAME)
        .results("results", results_types)
        .operands("callee", callee)
        .operands("callee_operands", callee_operands)
        .build())
}

op_view! {
    Constant = "func.constant";
    results { result: Value = "result"; }
    attrs { value, set_value: &str = "value"; }
}

/// Builds `func.constant`.
#[inline]
pub fn constant(rewriter: &mut Rewriter, result_type: Type, value: &str) -> Value {
    OpBuilder::new(rewriter, Constant::NAME)
        .results("result", [result_type])
        .attr("value", value)
        .build_value()
}

op_view! {
    Func = "func.func";
    attrs {
        sym_name, set_sym_name: &str = "sym_name";
        function_type, set_function_type: &Attr = "function_type";
        sym_visibility, set_sym_visibility: Option<&str> = "sym_visibility";
        arg_attrs, set_arg_attrs: Option<&Attr> = "arg_attrs";
        res_attrs, set_res_attrs: Option<&Attr> = "res_attrs";
        no_inline, set_no_inline: bool = "no_inline";
    }
    regions { body_region: Region = 0; }
}

/// Builds `func.func`.
#[inline]
pub fn func(rewriter: &mut Rewriter, sym_name: &str, function_type: &Attr, regions: &[Region]) -> Func {
    Func(OpBuilder::new(rewriter, Func::NAME)
        .attr("sym_name", sym_name)
        .attr("function_type", function_type)
        .regions(regions)
        .build())
}

op_view! {
    Return = "func.return";
    operands { operands, set_operands: &[Value] = "operands"; }
}

/// Builds `func.return`.
#[inline]
pub fn return_(rewriter: &mut Rewriter, operands: &[Value]) -> Return {
    Return(OpBuilder::new(rewriter, Return::NAME)
        .operands("operands", operands)
        .build())
}
