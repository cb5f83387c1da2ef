// Generated from the declarations by `cargo test --package aref-dialects --test generated`. Do not edit.
#![cfg_attr(rustfmt, rustfmt_skip)]
#![allow(unused_imports, clippy::too_many_arguments)]

use aref_ir::{Attr, Block, Region, Regions, Type, Value, Values};
use aref_rewrite::view::OpBuilder;
use aref_rewrite::{Rewriter, op_enum, op_view};

op_enum! {
    /// An op of `scf`.
    AnyOp {
        Condition,
        ExecuteRegion,
        For,
        Forall,
        ForallInParallel,
        If,
        IndexSwitch,
        Parallel,
        Reduce,
        ReduceReturn,
        While,
        Yield,
    }
}

op_view! {
    Condition = "scf.condition";
    operands {
        condition, set_condition: Value = "condition";
        args, set_args: &[Value] = "args";
    }
}

/// Builds `scf.condition`.
#[inline]
pub fn condition(rewriter: &mut Rewriter, condition: Value, args: &[Value]) -> Condition {
    Condition(OpBuilder::new(rewriter, Condition::NAME)
        .operands("condition", condition)
        .operands("args", args)
        .build())
}

op_view! {
    ExecuteRegion = "scf.execute_region";
    results { results: Values = "results"; }
    attrs { no_inline, set_no_inline: bool = "no_inline"; }
    regions { region: Region = 0; }
}

/// Builds `scf.execute_region`.
#[inline]
pub fn execute_region(rewriter: &mut Rewriter, results_types: impl IntoIterator<Item = Type>, regions: &[Region]) -> ExecuteRegion {
    ExecuteRegion(OpBuilder::new(rewriter, ExecuteRegion::NAME)
        .results("results", results_types)
        .regions(regions)
        .build())
}

op_view! {
    For = "scf.for";
    operands {
        lower_bound, set_lower_bound: Value = "lowerBound";
        upper_bound, set_upper_bound: Value = "upperBound";
        step, set_step: Value = "step";
        init_args, set_init_args: &[Value] = "initArgs";
    }
    results { results: Values = "results"; }
    attrs { unsigned_cmp, set_unsigned_cmp: bool = "unsignedCmp"; }
    regions { region: Region = 0; }
}

/// Builds `scf.for`.
#[inline]
pub fn for_(rewriter: &mut Rewriter, results_types: impl IntoIterator<Item = Type>, lower_bound: Value, upper_bound: Value, step: Value, init_args: &[Value], regions: &[Region]) -> For {
    For(OpBuilder::new(rewriter, For::NAME)
        .results("results", results_types)
        .operands("lowerBound", lower_bound)
        .operands("upperBound", upper_bound)
        .operands("step", step)
        .operands("initArgs", init_args)
        .regions(regions)
        .build())
}

op_view! {
    Forall = "scf.forall";
    operands {
        lower_bound, set_lower_bound: &[Value] = "lowerBound";
        upper_bound, set_upper_bound: &[Value] = "upperBound";
        step, set_step: &[Value] = "step";
        outputs, set_outputs: &[Value] = "outputs";
    }
    results { results: Values = "results"; }
    attrs {
        static_lower_bound, set_static_lower_bound: &[i64] = "staticLowerBound";
        static_upper_bound, set_static_upper_bound: &[i64] = "staticUpperBound";
        static_step, set_static_step: &[i64] = "staticStep";
        mapping, set_mapping: Option<&[Attr]> = "mapping";
    }
    regions { region: Region = 0; }
}

/// Builds `scf.forall`.
#[inline]
pub fn forall(rewriter: &mut Rewriter, results_types: impl IntoIterator<Item = Type>, lower_bound: &[Value], upper_bound: &[Value], step: &[Value], outputs: &[Value], static_lower_bound: &[i64], static_upper_bound: &[i64], static_step: &[i64], regions: &[Region]) -> Forall {
    Forall(OpBuilder::new(rewriter, Forall::NAME)
        .results("results", results_types)
        .operands("lowerBound", lower_bound)
        .operands("upperBound", upper_bound)
        .operands("step", step)
        .operands("outputs", outputs)
        .attr("staticLowerBound", static_lower_bound)
        .attr("staticUpperBound", static_upper_bound)
        .attr("staticStep", static_step)
        .regions(regions)
        .build())
}

op_view! {
    ForallInParallel = "scf.forall.in_parallel";
    regions { region: Region = 0; }
}

/// Builds `scf.forall.in_parallel`.
#[inline]
pub fn forall_in_parallel(rewriter: &mut Rewriter, regions: &[Region]) -> ForallInParallel {
    ForallInParallel(OpBuilder::new(rewriter, ForallInParallel::NAME)
        .regions(regions)
        .build())
}

op_view! {
    If = "scf.if";
    operands { condition, set_condition: Value = "condition"; }
    results { results: Values = "results"; }
    regions {
        then_region: Region = 0;
        else_region: Region = 1;
    }
}

/// Builds `scf.if`.
#[inline]
pub fn if_(rewriter: &mut Rewriter, results_types: impl IntoIterator<Item = Type>, condition: Value, regions: &[Region]) -> If {
    If(OpBuilder::new(rewriter, If::NAME)
        .results("results", results_types)
        .operands("condition", condition)
        .regions(regions)
        .build())
}

op_view! {
    IndexSwitch = "scf.index_switch";
    operands { arg, set_arg: Value = "arg"; }
    results { results: Values = "results"; }
    attrs { cases, set_cases: &[i64] = "cases"; }
    regions {
        default_region: Region = 0;
        case_regions: Regions = 1;
    }
}

/// Builds `scf.index_switch`.
#[inline]
pub fn index_switch(rewriter: &mut Rewriter, results_types: impl IntoIterator<Item = Type>, arg: Value, cases: &[i64], regions: &[Region]) -> IndexSwitch {
    IndexSwitch(OpBuilder::new(rewriter, IndexSwitch::NAME)
        .results("results", results_types)
        .operands("arg", arg)
        .attr("cases", cases)
        .regions(regions)
        .build())
}

op_view! {
    Parallel = "scf.parallel";
    operands {
        lower_bound, set_lower_bound: &[Value] = "lowerBound";
        upper_bound, set_upper_bound: &[Value] = "upperBound";
        step, set_step: &[Value] = "step";
        init_vals, set_init_vals: &[Value] = "initVals";
    }
    results { results: Values = "results"; }
    regions { region: Region = 0; }
}

/// Builds `scf.parallel`.
#[inline]
pub fn parallel(rewriter: &mut Rewriter, results_types: impl IntoIterator<Item = Type>, lower_bound: &[Value], upper_bound: &[Value], step: &[Value], init_vals: &[Value], regions: &[Region]) -> Parallel {
    Parallel(OpBuilder::new(rewriter, Parallel::NAME)
        .results("results", results_types)
        .operands("lowerBound", lower_bound)
        .operands("upperBound", upper_bound)
        .operands("step", step)
        .operands("initVals", init_vals)
        .regions(regions)
        .build())
}

op_view! {
    Reduce = "scf.reduce";
    operands { values, set_values: &[Value] = "values"; }
    regions { reductions_regions: Regions = 0; }
}

/// Builds `scf.reduce`.
#[inline]
pub fn reduce(rewriter: &mut Rewriter, values: &[Value], regions: &[Region]) -> Reduce {
    Reduce(OpBuilder::new(rewriter, Reduce::NAME)
        .operands("values", values)
        .regions(regions)
        .build())
}

op_view! {
    ReduceReturn = "scf.reduce.return";
    operands { value, set_value: Value = "value"; }
}

/// Builds `scf.reduce.return`.
#[inline]
pub fn reduce_return(rewriter: &mut Rewriter, value: Value) -> ReduceReturn {
    ReduceReturn(OpBuilder::new(rewriter, ReduceReturn::NAME)
        .operands("value", value)
        .build())
}

op_view! {
    While = "scf.while";
    operands { inits, set_inits: &[Value] = "inits"; }
    results { results: Values = "results"; }
    regions {
        before_region: Region = 0;
        after_region: Region = 1;
    }
}

/// Builds `scf.while`.
#[inline]
pub fn while_(rewriter: &mut Rewriter, results_types: impl IntoIterator<Item = Type>, inits: &[Value], regions: &[Region]) -> While {
    While(OpBuilder::new(rewriter, While::NAME)
        .results("results", results_types)
        .operands("inits", inits)
        .regions(regions)
        .build())
}

op_view! {
    Yield = "scf.yield";
    operands { values, set_values: &[Value] = "values"; }
}

/// Builds `scf.yield`.
#[inline]
pub fn yield_(rewriter: &mut Rewriter, values: &[Value]) -> Yield {
    Yield(OpBuilder::new(rewriter, Yield::NAME)
        .operands("values", values)
        .build())
}
