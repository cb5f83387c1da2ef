// Generated from the declarations by `cargo test --package aref-dialects --test generated`. Do not edit.
#![cfg_attr(rustfmt, rustfmt_skip)]
#![allow(unused_imports, clippy::too_many_arguments)]

use aref_ir::{Attr, Block, Region, Regions, Type, Value, Values};
use aref_rewrite::view::OpBuilder;
use aref_rewrite::{Rewriter, op_enum, op_view};

op_enum! {
    /// An op of `cf`.
    AnyOp {
        Assert,
        Br,
        CondBr,
        Switch,
    }
}

op_view! {
    Assert = "cf.assert";
    operands { arg, set_arg: Value = "arg"; }
    attrs { msg, set_msg: &str = "msg"; }
}

/// Builds `cf.assert`.
#[inline]
pub fn assert(rewriter: &mut Rewriter, arg: Value, msg: &str) -> Assert {
    Assert(OpBuilder::new(rewriter, Assert::NAME)
        .operands("arg", arg)
        .attr("msg", msg)
        .build())
}

op_view! {
    Br = "cf.br";
    operands { dest_operands, set_dest_operands: &[Value] = "destOperands"; }
}

/// Builds `cf.br`.
#[inline]
pub fn br(rewriter: &mut Rewriter, dest_operands: &[Value], successors: &[Block]) -> Br {
    Br(OpBuilder::new(rewriter, Br::NAME)
        .operands("destOperands", dest_operands)
        .successors(successors)
        .build())
}

op_view! {
    CondBr = "cf.cond_br";
    operands {
        condition, set_condition: Value = "condition";
        true_dest_operands, set_true_dest_operands: &[Value] = "trueDestOperands";
        false_dest_operands, set_false_dest_operands: &[Value] = "falseDestOperands";
    }
    attrs { branch_weights, set_branch_weights: Option<&[i64]> = "branch_weights"; }
}

/// Builds `cf.cond_br`.
#[inline]
pub fn cond_br(rewriter: &mut Rewriter, condition: Value, true_dest_operands: &[Value], false_dest_operands: &[Value], successors: &[Block]) -> CondBr {
    CondBr(OpBuilder::new(rewriter, CondBr::NAME)
        .operands("condition", condition)
        .operands("trueDestOperands", true_dest_operands)
        .operands("falseDestOperands", false_dest_operands)
        .successors(successors)
        .build())
}

op_view! {
    Switch = "cf.switch";
    operands {
        flag, set_flag: Value = "flag";
        default_operands, set_default_operands: &[Value] = "defaultOperands";
        case_operands, set_case_operands: &[Value] = "caseOperands";
    }
    attrs {
        case_values, set_case_values: Option<&Attr> = "case_values";
        case_operand_segments, set_case_operand_segments: &[i64] = "case_operand_segments";
    }
}

/// Builds `cf.switch`.
#[inline]
pub fn switch(rewriter: &mut Rewriter, flag: Value, default_operands: &[Value], case_operands: &[Value], case_operand_segments: &[i64], successors: &[Block]) -> Switch {
    Switch(OpBuilder::new(rewriter, Switch::NAME)
        .operands("flag", flag)
        .operands("defaultOperands", default_operands)
        .operands("caseOperands", case_operands)
        .attr("case_operand_segments", case_operand_segments)
        .successors(successors)
        .build())
}
