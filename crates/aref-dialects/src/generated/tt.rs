// Generated from the declarations by `cargo test --package aref-dialects --test generated`. Do not edit.
#![cfg_attr(rustfmt, rustfmt_skip)]
#![allow(unused_imports, clippy::too_many_arguments)]

use aref_ir::{Attr, Block, Region, Regions, Type, Value, Values};
use aref_rewrite::view::OpBuilder;
use aref_rewrite::{Rewriter, op_enum, op_view};

op_enum! {
    /// An op of `tt`.
    AnyOp {
        Addptr,
        Advance,
        ApproxDivf,
        Assert,
        AtomicCas,
        AtomicLoad,
        AtomicPoll,
        AtomicRmw,
        AtomicStore,
        Bitcast,
        Broadcast,
        Call,
        Cat,
        Clampf,
        DescriptorGather,
        DescriptorLoad,
        DescriptorReduce,
        DescriptorScatter,
        DescriptorStore,
        Dot,
        DotScaled,
        ElementwiseInlineAsm,
        ExpandDims,
        ExternElementwise,
        FpToFp,
        Func,
        Gather,
        GetNumPrograms,
        GetProgramId,
        GridDependencyLaunchDependents,
        GridDependencyWait,
        Histogram,
        IntToPtr,
        Join,
        Load,
        MakeRange,
        MakeTensorDescriptor,
        MakeTensorPtr,
        MapElementwise,
        MapElementwiseReturn,
        Mulhiui,
        PreciseDivf,
        PreciseSqrt,
        Print,
        PtrToInt,
        Reduce,
        ReduceReturn,
        Reshape,
        Return,
        Scan,
        ScanReturn,
        Splat,
        Split,
        Store,
        Trans,
        Unsplat,
    }
}

op_view! {
    Addptr = "tt.addptr";
    operands {
        ptr, set_ptr: Value = "ptr";
        offset, set_offset: Value = "offset";
    }
    results { result: Value = "result"; }
}

/// Builds `tt.addptr`.
#[inline]
pub fn addptr(rewriter: &mut Rewriter, ptr: Value, offset: Value) -> Value {
    OpBuilder::new(rewriter, Addptr::NAME)
        .operands("ptr", ptr)
        .operands("offset", offset)
        .build_value()
}

op_view! {
    Advance = "tt.advance";
    operands {
        ptr, set_ptr: Value = "ptr";
        offsets, set_offsets: &[Value] = "offsets";
    }
    results { result: Value = "result"; }
}

/// Builds `tt.advance`.
#[inline]
pub fn advance(rewriter: &mut Rewriter, ptr: Value, offsets: &[Value]) -> Value {
    OpBuilder::new(rewriter, Advance::NAME)
        .operands("ptr", ptr)
        .operands("offsets", offsets)
        .build_value()
}

op_view! {
    ApproxDivf = "tt.approx_divf";
    operands {
        x, set_x: Value = "x";
        y, set_y: Value = "y";
    }
    results { result: Value = "result"; }
}

/// Builds `tt.approx_divf`.
#[inline]
pub fn approx_divf(rewriter: &mut Rewriter, x: Value, y: Value) -> Value {
    OpBuilder::new(rewriter, ApproxDivf::NAME)
        .operands("x", x)
        .operands("y", y)
        .build_value()
}

op_view! {
    Assert = "tt.assert";
    operands { condition, set_condition: Value = "condition"; }
    attrs { message, set_message: &str = "message"; }
}

/// Builds `tt.assert`.
#[inline]
pub fn assert(rewriter: &mut Rewriter, condition: Value, message: &str) -> Assert {
    Assert(OpBuilder::new(rewriter, Assert::NAME)
        .operands("condition", condition)
        .attr("message", message)
        .build())
}

op_view! {
    AtomicCas = "tt.atomic_cas";
    operands {
        ptr, set_ptr: Value = "ptr";
        cmp, set_cmp: Value = "cmp";
        val, set_val: Value = "val";
    }
    results { result: Value = "result"; }
    attrs {
        sem, set_sem: crate::tt::MemSemantic = "sem";
        scope, set_scope: crate::tt::MemScope = "scope";
    }
}

/// Builds `tt.atomic_cas`.
#[inline]
pub fn atomic_cas(rewriter: &mut Rewriter, result_type: Type, ptr: Value, cmp: Value, val: Value, sem: crate::tt::MemSemantic, scope: crate::tt::MemScope) -> Value {
    OpBuilder::new(rewriter, AtomicCas::NAME)
        .results("result", [result_type])
        .operands("ptr", ptr)
        .operands("cmp", cmp)
        .operands("val", val)
        .attr("sem", sem)
        .attr("scope", scope)
        .build_value()
}

op_view! {
    AtomicLoad = "tt.atomic_load";
    operands {
        ptr, set_ptr: Value = "ptr";
        mask, set_mask: Option<Value> = "mask";
    }
    results { result: Value = "result"; }
    attrs {
        sem, set_sem: crate::tt::MemSemantic = "sem";
        scope, set_scope: crate::tt::MemScope = "scope";
    }
}

/// Builds `tt.atomic_load`.
#[inline]
pub fn atomic_load(rewriter: &mut Rewriter, result_type: Type, ptr: Value, mask: Option<Value>, sem: crate::tt::MemSemantic, scope: crate::tt::MemScope) -> Value {
    OpBuilder::new(rewriter, AtomicLoad::NAME)
        .results("result", [result_type])
        .operands("ptr", ptr)
        .operands("mask", mask)
        .attr("sem", sem)
        .attr("scope", scope)
        .build_value()
}

op_view! {
    AtomicPoll = "tt.atomic_poll";
    operands {
        ptr, set_ptr: Value = "ptr";
        expected, set_expected: Value = "expected";
        timeout, set_timeout: Option<Value> = "timeout";
    }
    results { result: Value = "result"; }
    attrs {
        sem, set_sem: crate::tt::MemSemantic = "sem";
        scope, set_scope: crate::tt::MemScope = "scope";
    }
}

/// Builds `tt.atomic_poll`.
#[inline]
pub fn atomic_poll(rewriter: &mut Rewriter, result_type: Type, ptr: Value, expected: Value, timeout: Option<Value>, sem: crate::tt::MemSemantic, scope: crate::tt::MemScope) -> Value {
    OpBuilder::new(rewriter, AtomicPoll::NAME)
        .results("result", [result_type])
        .operands("ptr", ptr)
        .operands("expected", expected)
        .operands("timeout", timeout)
        .attr("sem", sem)
        .attr("scope", scope)
        .build_value()
}

op_view! {
    AtomicRmw = "tt.atomic_rmw";
    operands {
        ptr, set_ptr: Value = "ptr";
        val, set_val: Value = "val";
        mask, set_mask: Option<Value> = "mask";
    }
    results { result: Value = "result"; }
    attrs {
        atomic_rmw_op, set_atomic_rmw_op: crate::tt::RmwOp = "atomic_rmw_op";
        sem, set_sem: crate::tt::MemSemantic = "sem";
        scope, set_scope: crate::tt::MemScope = "scope";
    }
}

/// Builds `tt.atomic_rmw`.
#[inline]
pub fn atomic_rmw(rewriter: &mut Rewriter, result_type: Type, ptr: Value, val: Value, mask: Option<Value>, atomic_rmw_op: crate::tt::RmwOp, sem: crate::tt::MemSemantic, scope: crate::tt::MemScope) -> Value {
    OpBuilder::new(rewriter, AtomicRmw::NAME)
        .results("result", [result_type])
        .operands("ptr", ptr)
        .operands("val", val)
        .operands("mask", mask)
        .attr("atomic_rmw_op", atomic_rmw_op)
        .attr("sem", sem)
        .attr("scope", scope)
        .build_value()
}

op_view! {
    AtomicStore = "tt.atomic_store";
    operands {
        ptr, set_ptr: Value = "ptr";
        value, set_value: Value = "value";
        mask, set_mask: Option<Value> = "mask";
    }
    attrs {
        sem, set_sem: crate::tt::MemSemantic = "sem";
        scope, set_scope: crate::tt::MemScope = "scope";
    }
}

/// Builds `tt.atomic_store`.
#[inline]
pub fn atomic_store(rewriter: &mut Rewriter, ptr: Value, value: Value, mask: Option<Value>, sem: crate::tt::MemSemantic, scope: crate::tt::MemScope) -> AtomicStore {
    AtomicStore(OpBuilder::new(rewriter, AtomicStore::NAME)
        .operands("ptr", ptr)
        .operands("value", value)
        .operands("mask", mask)
        .attr("sem", sem)
        .attr("scope", scope)
        .build())
}

op_view! {
    Bitcast = "tt.bitcast";
    operands { src, set_src: Value = "src"; }
    results { result: Value = "result"; }
}

/// Builds `tt.bitcast`.
#[inline]
pub fn bitcast(rewriter: &mut Rewriter, result_type: Type, src: Value) -> Value {
    OpBuilder::new(rewriter, Bitcast::NAME)
        .results("result", [result_type])
        .operands("src", src)
        .build_value()
}

op_view! {
    Broadcast = "tt.broadcast";
    operands { src, set_src: Value = "src"; }
    results { result: Value = "result"; }
}

/// Builds `tt.broadcast`.
#[inline]
pub fn broadcast(rewriter: &mut Rewriter, result_type: Type, src: Value) -> Value {
    OpBuilder::new(rewriter, Broadcast::NAME)
        .results("result", [result_type])
        .operands("src", src)
        .build_value()
}

op_view! {
    Call = "tt.call";
    operands { operands, set_operands: &[Value] = "operands"; }
    results { results: Values = "results"; }
    attrs {
        callee, set_callee: &str = "callee";
        arg_attrs, set_arg_attrs: Option<&Attr> = "arg_attrs";
        res_attrs, set_res_attrs: Option<&Attr> = "res_attrs";
    }
}

/// Builds `tt.call`.
#[inline]
pub fn call(rewriter: &mut Rewriter, results_types: impl IntoIterator<Item = Type>, operands: &[Value], callee: &str) -> Call {
    Call(OpBuilder::new(rewriter, Call::NAME)
        .results("results", results_types)
        .operands("operands", operands)
        .attr("callee", callee)
        .build())
}

op_view! {
    Cat = "tt.cat";
    operands {
        lhs, set_lhs: Value = "lhs";
        rhs, set_rhs: Value = "rhs";
    }
    results { result: Value = "result"; }
}

/// Builds `tt.cat`.
#[inline]
pub fn cat(rewriter: &mut Rewriter, result_type: Type, lhs: Value, rhs: Value) -> Value {
    OpBuilder::new(rewriter, Cat::NAME)
        .results("result", [result_type])
        .operands("lhs", lhs)
        .operands("rhs", rhs)
        .build_value()
}

op_view! {
    Clampf = "tt.clampf";
    operands {
        x, set_x: Value = "x";
        min, set_min: Value = "min";
        max, set_max: Value = "max";
    }
    results { result: Value = "result"; }
    attrs { propagate_nan, set_propagate_nan: crate::tt::PropagateNan = "propagateNan"; }
}

/// Builds `tt.clampf`.
#[inline]
pub fn clampf(rewriter: &mut Rewriter, x: Value, min: Value, max: Value, propagate_nan: crate::tt::PropagateNan) -> Value {
    OpBuilder::new(rewriter, Clampf::NAME)
        .operands("x", x)
        .operands("min", min)
        .operands("max", max)
        .attr("propagateNan", propagate_nan)
        .build_value()
}

op_view! {
    DescriptorGather = "tt.descriptor_gather";
    operands {
        desc, set_desc: Value = "desc";
        x_offsets, set_x_offsets: Value = "x_offsets";
        y_offset, set_y_offset: Value = "y_offset";
    }
    results { result: Value = "result"; }
}

/// Builds `tt.descriptor_gather`.
#[inline]
pub fn descriptor_gather(rewriter: &mut Rewriter, result_type: Type, desc: Value, x_offsets: Value, y_offset: Value) -> Value {
    OpBuilder::new(rewriter, DescriptorGather::NAME)
        .results("result", [result_type])
        .operands("desc", desc)
        .operands("x_offsets", x_offsets)
        .operands("y_offset", y_offset)
        .build_value()
}

op_view! {
    DescriptorLoad = "tt.descriptor_load";
    operands {
        desc, set_desc: Value = "desc";
        indices, set_indices: &[Value] = "indices";
    }
    results { result: Value = "result"; }
    attrs {
        cache_policy, set_cache_policy: Option<&Attr> = "cachePolicy";
        cache, set_cache: Option<i64> = "cache";
        evict, set_evict: Option<i64> = "evict";
    }
}

/// Builds `tt.descriptor_load`.
#[inline]
pub fn descriptor_load(rewriter: &mut Rewriter, result_type: Type, desc: Value, indices: &[Value]) -> Value {
    OpBuilder::new(rewriter, DescriptorLoad::NAME)
        .results("result", [result_type])
        .operands("desc", desc)
        .operands("indices", indices)
        .build_value()
}

op_view! {
    DescriptorReduce = "tt.descriptor_reduce";
    operands {
        desc, set_desc: Value = "desc";
        src, set_src: Value = "src";
        indices, set_indices: &[Value] = "indices";
    }
    attrs { kind, set_kind: crate::tt::ReduceKind = "kind"; }
}

/// Builds `tt.descriptor_reduce`.
#[inline]
pub fn descriptor_reduce(rewriter: &mut Rewriter, desc: Value, src: Value, indices: &[Value], kind: crate::tt::ReduceKind) -> DescriptorReduce {
    DescriptorReduce(OpBuilder::new(rewriter, DescriptorReduce::NAME)
        .operands("desc", desc)
        .operands("src", src)
        .operands("indices", indices)
        .attr("kind", kind)
        .build())
}

op_view! {
    DescriptorScatter = "tt.descriptor_scatter";
    operands {
        desc, set_desc: Value = "desc";
        x_offsets, set_x_offsets: Value = "x_offsets";
        y_offset, set_y_offset: Value = "y_offset";
        src, set_src: Value = "src";
    }
}

/// Builds `tt.descriptor_scatter`.
#[inline]
pub fn descriptor_scatter(rewriter: &mut Rewriter, desc: Value, x_offsets: Value, y_offset: Value, src: Value) -> DescriptorScatter {
    DescriptorScatter(OpBuilder::new(rewriter, DescriptorScatter::NAME)
        .operands("desc", desc)
        .operands("x_offsets", x_offsets)
        .operands("y_offset", y_offset)
        .operands("src", src)
        .build())
}

op_view! {
    DescriptorStore = "tt.descriptor_store";
    operands {
        desc, set_desc: Value = "desc";
        src, set_src: Value = "src";
        indices, set_indices: &[Value] = "indices";
    }
}

/// Builds `tt.descriptor_store`.
#[inline]
pub fn descriptor_store(rewriter: &mut Rewriter, desc: Value, src: Value, indices: &[Value]) -> DescriptorStore {
    DescriptorStore(OpBuilder::new(rewriter, DescriptorStore::NAME)
        .operands("desc", desc)
        .operands("src", src)
        .operands("indices", indices)
        .build())
}

op_view! {
    Dot = "tt.dot";
    operands {
        a, set_a: Value = "a";
        b, set_b: Value = "b";
        c, set_c: Value = "c";
    }
    results { d: Value = "d"; }
    attrs {
        input_precision, set_input_precision: crate::tt::InputPrecision = "inputPrecision";
        max_num_imprecise_acc, set_max_num_imprecise_acc: i64 = "maxNumImpreciseAcc";
    }
}

/// Builds `tt.dot`.
#[inline]
pub fn dot(rewriter: &mut Rewriter, a: Value, b: Value, c: Value) -> Value {
    OpBuilder::new(rewriter, Dot::NAME)
        .operands("a", a)
        .operands("b", b)
        .operands("c", c)
        .build_value()
}

op_view! {
    DotScaled = "tt.dot_scaled";
    operands {
        a, set_a: Value = "a";
        b, set_b: Value = "b";
        c, set_c: Value = "c";
        a_scale, set_a_scale: Option<Value> = "a_scale";
        b_scale, set_b_scale: Option<Value> = "b_scale";
    }
    results { d: Value = "d"; }
    attrs {
        a_elem_type, set_a_elem_type: crate::tt::ScaledFormat = "a_elem_type";
        b_elem_type, set_b_elem_type: crate::tt::ScaledFormat = "b_elem_type";
        fast_math, set_fast_math: bool = "fastMath";
        lhs_k_pack, set_lhs_k_pack: bool = "lhs_k_pack";
        rhs_k_pack, set_rhs_k_pack: bool = "rhs_k_pack";
    }
}

/// Builds `tt.dot_scaled`.
#[inline]
pub fn dot_scaled(rewriter: &mut Rewriter, a: Value, b: Value, c: Value, a_scale: Option<Value>, b_scale: Option<Value>, a_elem_type: crate::tt::ScaledFormat, b_elem_type: crate::tt::ScaledFormat, fast_math: bool) -> Value {
    OpBuilder::new(rewriter, DotScaled::NAME)
        .operands("a", a)
        .operands("b", b)
        .operands("c", c)
        .operands("a_scale", a_scale)
        .operands("b_scale", b_scale)
        .attr("a_elem_type", a_elem_type)
        .attr("b_elem_type", b_elem_type)
        .attr("fastMath", fast_math)
        .build_value()
}

op_view! {
    ElementwiseInlineAsm = "tt.elementwise_inline_asm";
    operands { args, set_args: &[Value] = "args"; }
    results { result: Values = "result"; }
    attrs {
        asm_string, set_asm_string: &str = "asm_string";
        constraints, set_constraints: &str = "constraints";
        pure, set_pure: bool = "pure";
        packed_element, set_packed_element: i64 = "packed_element";
    }
}

/// Builds `tt.elementwise_inline_asm`.
#[inline]
pub fn elementwise_inline_asm(rewriter: &mut Rewriter, result_types: impl IntoIterator<Item = Type>, args: &[Value], asm_string: &str, constraints: &str, pure: bool, packed_element: i64) -> ElementwiseInlineAsm {
    ElementwiseInlineAsm(OpBuilder::new(rewriter, ElementwiseInlineAsm::NAME)
        .results("result", result_types)
        .operands("args", args)
        .attr("asm_string", asm_string)
        .attr("constraints", constraints)
        .attr("pure", pure)
        .attr("packed_element", packed_element)
        .build())
}

op_view! {
    ExpandDims = "tt.expand_dims";
    operands { src, set_src: Value = "src"; }
    results { result: Value = "result"; }
    attrs { axis, set_axis: i64 = "axis"; }
}

/// Builds `tt.expand_dims`.
#[inline]
pub fn expand_dims(rewriter: &mut Rewriter, result_type: Type, src: Value, axis: i64) -> Value {
    OpBuilder::new(rewriter, ExpandDims::NAME)
        .results("result", [result_type])
        .operands("src", src)
        .attr("axis", axis)
        .build_value()
}

op_view! {
    ExternElementwise = "tt.extern_elementwise";
    operands { srcs, set_srcs: &[Value] = "srcs"; }
    results { result: Value = "result"; }
    attrs {
        libname, set_libname: &str = "libname";
        libpath, set_libpath: &str = "libpath";
        symbol, set_symbol: &str = "symbol";
        pure, set_pure: bool = "pure";
    }
}

/// Builds `tt.extern_elementwise`.
#[inline]
pub fn extern_elementwise(rewriter: &mut Rewriter, result_type: Type, srcs: &[Value], libname: &str, libpath: &str, symbol: &str, pure: bool) -> Value {
    OpBuilder::new(rewriter, ExternElementwise::NAME)
        .results("result", [result_type])
        .operands("srcs", srcs)
        .attr("libname", libname)
        .attr("libpath", libpath)
        .attr("symbol", symbol)
        .attr("pure", pure)
        .build_value()
}

op_view! {
    FpToFp = "tt.fp_to_fp";
    operands { src, set_src: Value = "src"; }
    results { result: Value = "result"; }
    attrs { rounding, set_rounding: Option<crate::tt::Rounding> = "rounding"; }
}

/// Builds `tt.fp_to_fp`.
#[inline]
pub fn fp_to_fp(rewriter: &mut Rewriter, result_type: Type, src: Value) -> Value {
    OpBuilder::new(rewriter, FpToFp::NAME)
        .results("result", [result_type])
        .operands("src", src)
        .build_value()
}

op_view! {
    Func = "tt.func";
    attrs {
        sym_name, set_sym_name: &str = "sym_name";
        function_type, set_function_type: &Attr = "function_type";
        sym_visibility, set_sym_visibility: Option<&str> = "sym_visibility";
        arg_attrs, set_arg_attrs: Option<&Attr> = "arg_attrs";
        res_attrs, set_res_attrs: Option<&Attr> = "res_attrs";
    }
    regions { body_region: Region = 0; }
}

/// Builds `tt.func`.
#[inline]
pub fn func(rewriter: &mut Rewriter, sym_name: &str, function_type: &Attr, regions: &[Region]) -> Func {
    Func(OpBuilder::new(rewriter, Func::NAME)
        .attr("sym_name", sym_name)
        .attr("function_type", function_type)
        .regions(regions)
        .build())
}

op_view! {
    Gather = "tt.gather";
    operands {
        src, set_src: Value = "src";
        indices, set_indices: Value = "indices";
    }
    results { result: Value = "result"; }
    attrs {
        axis, set_axis: i64 = "axis";
        efficient_layout, set_efficient_layout: bool = "efficient_layout";
    }
}

/// Builds `tt.gather`.
#[inline]
pub fn gather(rewriter: &mut Rewriter, result_type: Type, src: Value, indices: Value, axis: i64) -> Value {
    OpBuilder::new(rewriter, Gather::NAME)
        .results("result", [result_type])
        .operands("src", src)
        .operands("indices", indices)
        .attr("axis", axis)
        .build_value()
}

op_view! {
    GetNumPrograms = "tt.get_num_programs";
    results { result: Value = "result"; }
    attrs { axis, set_axis: crate::tt::ProgramDim = "axis"; }
}

/// Builds `tt.get_num_programs`.
#[inline]
pub fn get_num_programs(rewriter: &mut Rewriter, axis: crate::tt::ProgramDim) -> Value {
    OpBuilder::new(rewriter, GetNumPrograms::NAME)
        .attr("axis", axis)
        .build_value()
}

op_view! {
    GetProgramId = "tt.get_program_id";
    results { result: Value = "result"; }
    attrs { axis, set_axis: crate::tt::ProgramDim = "axis"; }
}

/// Builds `tt.get_program_id`.
#[inline]
pub fn get_program_id(rewriter: &mut Rewriter, axis: crate::tt::ProgramDim) -> Value {
    OpBuilder::new(rewriter, GetProgramId::NAME)
        .attr("axis", axis)
        .build_value()
}

op_view! {
    GridDependencyLaunchDependents = "tt.grid_dependency_launch_dependents";
}

/// Builds `tt.grid_dependency_launch_dependents`.
#[inline]
pub fn grid_dependency_launch_dependents(rewriter: &mut Rewriter) -> GridDependencyLaunchDependents {
    GridDependencyLaunchDependents(OpBuilder::new(rewriter, GridDependencyLaunchDependents::NAME)
        .build())
}

op_view! {
    GridDependencyWait = "tt.grid_dependency_wait";
}

/// Builds `tt.grid_dependency_wait`.
#[inline]
pub fn grid_dependency_wait(rewriter: &mut Rewriter) -> GridDependencyWait {
    GridDependencyWait(OpBuilder::new(rewriter, GridDependencyWait::NAME)
        .build())
}

op_view! {
    Histogram = "tt.histogram";
    operands {
        src, set_src: Value = "src";
        mask, set_mask: Option<Value> = "mask";
    }
    results { result: Value = "result"; }
}

/// Builds `tt.histogram`.
#[inline]
pub fn histogram(rewriter: &mut Rewriter, result_type: Type, src: Value, mask: Option<Value>) -> Value {
    OpBuilder::new(rewriter, Histogram::NAME)
        .results("result", [result_type])
        .operands("src", src)
        .operands("mask", mask)
        .build_value()
}

op_view! {
    IntToPtr = "tt.int_to_ptr";
    operands { src, set_src: Value = "src"; }
    results { result: Value = "result"; }
}

/// Builds `tt.int_to_ptr`.
#[inline]
pub fn int_to_ptr(rewriter: &mut Rewriter, result_type: Type, src: Value) -> Value {
    OpBuilder::new(rewriter, IntToPtr::NAME)
        .results("result", [result_type])
        .operands("src", src)
        .build_value()
}

op_view! {
    Join = "tt.join";
    operands {
        lhs, set_lhs: Value = "lhs";
        rhs, set_rhs: Value = "rhs";
    }
    results { result: Value = "result"; }
}

/// Builds `tt.join`.
#[inline]
pub fn join(rewriter: &mut Rewriter, result_type: Type, lhs: Value, rhs: Value) -> Value {
    OpBuilder::new(rewriter, Join::NAME)
        .results("result", [result_type])
        .operands("lhs", lhs)
        .operands("rhs", rhs)
        .build_value()
}

op_view! {
    Load = "tt.load";
    operands {
        ptr, set_ptr: Value = "ptr";
        mask, set_mask: Option<Value> = "mask";
        other, set_other: Option<Value> = "other";
    }
    results { result: Value = "result"; }
    attrs {
        cache_policy, set_cache_policy: Option<&Attr> = "cachePolicy";
        is_volatile, set_is_volatile: bool = "isVolatile";
        cache, set_cache: Option<i64> = "cache";
        evict, set_evict: Option<i64> = "evict";
        boundary_check, set_boundary_check: Option<&[i64]> = "boundaryCheck";
        padding, set_padding: Option<crate::tt::Padding> = "padding";
    }
}

/// Builds `tt.load`.
#[inline]
pub fn load(rewriter: &mut Rewriter, ptr: Value, mask: Option<Value>, other: Option<Value>) -> Value {
    OpBuilder::new(rewriter, Load::NAME)
        .operands("ptr", ptr)
        .operands("mask", mask)
        .operands("other", other)
        .build_value()
}

op_view! {
    MakeRange = "tt.make_range";
    results { result: Value = "result"; }
    attrs {
        start, set_start: i64 = "start";
        end, set_end: i64 = "end";
    }
}

/// Builds `tt.make_range`.
#[inline]
pub fn make_range(rewriter: &mut Rewriter, result_type: Type, start: i64, end: i64) -> Value {
    OpBuilder::new(rewriter, MakeRange::NAME)
        .results("result", [result_type])
        .attr("start", start)
        .attr("end", end)
        .build_value()
}

op_view! {
    MakeTensorDescriptor = "tt.make_tensor_descriptor";
    operands {
        base, set_base: Value = "base";
        shape, set_shape: &[Value] = "shape";
        strides, set_strides: &[Value] = "strides";
    }
    results { result: Value = "result"; }
    attrs { padding, set_padding: Option<crate::tt::Padding> = "padding"; }
}

/// Builds `tt.make_tensor_descriptor`.
#[inline]
pub fn make_tensor_descriptor(rewriter: &mut Rewriter, result_type: Type, base: Value, shape: &[Value], strides: &[Value]) -> Value {
    OpBuilder::new(rewriter, MakeTensorDescriptor::NAME)
        .results("result", [result_type])
        .operands("base", base)
        .operands("shape", shape)
        .operands("strides", strides)
        .build_value()
}

op_view! {
    MakeTensorPtr = "tt.make_tensor_ptr";
    operands {
        base, set_base: Value = "base";
        shape, set_shape: &[Value] = "shape";
        strides, set_strides: &[Value] = "strides";
        offsets, set_offsets: &[Value] = "offsets";
    }
    results { result: Value = "result"; }
    attrs { order, set_order: &[i64] = "order"; }
}

/// Builds `tt.make_tensor_ptr`.
#[inline]
pub fn make_tensor_ptr(rewriter: &mut Rewriter, result_type: Type, base: Value, shape: &[Value], strides: &[Value], offsets: &[Value], order: &[i64]) -> Value {
    OpBuilder::new(rewriter, MakeTensorPtr::NAME)
        .results("result", [result_type])
        .operands("base", base)
        .operands("shape", shape)
        .operands("strides", strides)
        .operands("offsets", offsets)
        .attr("order", order)
        .build_value()
}

op_view! {
    MapElementwise = "tt.map_elementwise";
    operands { srcs, set_srcs: &[Value] = "srcs"; }
    results { result: Values = "result"; }
    attrs { pack, set_pack: i64 = "pack"; }
    regions { scalar_op_region: Region = 0; }
}

/// Builds `tt.map_elementwise`.
#[inline]
pub fn map_elementwise(rewriter: &mut Rewriter, result_types: impl IntoIterator<Item = Type>, srcs: &[Value], pack: i64, regions: &[Region]) -> MapElementwise {
    MapElementwise(OpBuilder::new(rewriter, MapElementwise::NAME)
        .results("result", result_types)
        .operands("srcs", srcs)
        .attr("pack", pack)
        .regions(regions)
        .build())
}

op_view! {
    MapElementwiseReturn = "tt.map_elementwise.return";
    operands { result, set_result: &[Value] = "result"; }
}

/// Builds `tt.map_elementwise.return`.
#[inline]
pub fn map_elementwise_return(rewriter: &mut Rewriter, result: &[Value]) -> MapElementwiseReturn {
    MapElementwiseReturn(OpBuilder::new(rewriter, MapElementwiseReturn::NAME)
        .operands("result", result)
        .build())
}

op_view! {
    Mulhiui = "tt.mulhiui";
    operands {
        x, set_x: Value = "x";
        y, set_y: Value = "y";
    }
    results { result: Value = "result"; }
}

/// Builds `tt.mulhiui`.
#[inline]
pub fn mulhiui(rewriter: &mut Rewriter, x: Value, y: Value) -> Value {
    OpBuilder::new(rewriter, Mulhiui::NAME)
        .operands("x", x)
        .operands("y", y)
        .build_value()
}

op_view! {
    PreciseDivf = "tt.precise_divf";
    operands {
        x, set_x: Value = "x";
        y, set_y: Value = "y";
    }
    results { result: Value = "result"; }
}

/// Builds `tt.precise_divf`.
#[inline]
pub fn precise_divf(rewriter: &mut Rewriter, x: Value, y: Value) -> Value {
    OpBuilder::new(rewriter, PreciseDivf::NAME)
        .operands("x", x)
        .operands("y", y)
        .build_value()
}

op_view! {
    PreciseSqrt = "tt.precise_sqrt";
    operands { x, set_x: Value = "x"; }
    results { result: Value = "result"; }
}

/// Builds `tt.precise_sqrt`.
#[inline]
pub fn precise_sqrt(rewriter: &mut Rewriter, x: Value) -> Value {
    OpBuilder::new(rewriter, PreciseSqrt::NAME)
        .operands("x", x)
        .build_value()
}

op_view! {
    Print = "tt.print";
    operands { args, set_args: &[Value] = "args"; }
    attrs {
        prefix, set_prefix: &str = "prefix";
        hex, set_hex: bool = "hex";
        is_signed, set_is_signed: &[i64] = "isSigned";
    }
}

/// Builds `tt.print`.
#[inline]
pub fn print(rewriter: &mut Rewriter, args: &[Value], prefix: &str, hex: bool, is_signed: &[i64]) -> Print {
    Print(OpBuilder::new(rewriter, Print::NAME)
        .operands("args", args)
        .attr("prefix", prefix)
        .attr("hex", hex)
        .attr("isSigned", is_signed)
        .build())
}

op_view! {
    PtrToInt = "tt.ptr_to_int";
    operands { src, set_src: Value = "src"; }
    results { result: Value = "result"; }
}

/// Builds `tt.ptr_to_int`.
#[inline]
pub fn ptr_to_int(rewriter: &mut Rewriter, result_type: Type, src: Value) -> Value {
    OpBuilder::new(rewriter, PtrToInt::NAME)
        .results("result", [result_type])
        .operands("src", src)
        .build_value()
}

op_view! {
    Reduce = "tt.reduce";
    operands { srcs, set_srcs: &[Value] = "srcs"; }
    results { result: Values = "result"; }
    attrs { axis, set_axis: i64 = "axis"; }
    regions { combine_op_region: Region = 0; }
}

/// Builds `tt.reduce`.
#[inline]
pub fn reduce(rewriter: &mut Rewriter, result_types: impl IntoIterator<Item = Type>, srcs: &[Value], axis: i64, regions: &[Region]) -> Reduce {
    Reduce(OpBuilder::new(rewriter, Reduce::NAME)
        .results("result", result_types)
        .operands("srcs", srcs)
        .attr("axis", axis)
        .regions(regions)
        .build())
}

op_view! {
    ReduceReturn = "tt.reduce.return";
    operands { result, set_result: &[Value] = "result"; }
}

/// Builds `tt.reduce.return`.
#[inline]
pub fn reduce_return(rewriter: &mut Rewriter, result: &[Value]) -> ReduceReturn {
    ReduceReturn(OpBuilder::new(rewriter, ReduceReturn::NAME)
        .operands("result", result)
        .build())
}

op_view! {
    Reshape = "tt.reshape";
    operands { src, set_src: Value = "src"; }
    results { result: Value = "result"; }
    attrs {
        allow_reorder, set_allow_reorder: bool = "allow_reorder";
        efficient_layout, set_efficient_layout: bool = "efficient_layout";
    }
}

/// Builds `tt.reshape`.
#[inline]
pub fn reshape(rewriter: &mut Rewriter, result_type: Type, src: Value) -> Value {
    OpBuilder::new(rewriter, Reshape::NAME)
        .results("result", [result_type])
        .operands("src", src)
        .build_value()
}

op_view! {
    Return = "tt.return";
    operands { srcs, set_srcs: &[Value] = "srcs"; }
}

/// Builds `tt.return`.
#[inline]
pub fn return_(rewriter: &mut Rewriter, srcs: &[Value]) -> Return {
    Return(OpBuilder::new(rewriter, Return::NAME)
        .operands("srcs", srcs)
        .build())
}

op_view! {
    Scan = "tt.scan";
    operands { srcs, set_srcs: &[Value] = "srcs"; }
    results { result: Values = "result"; }
    attrs {
        axis, set_axis: i64 = "axis";
        reverse, set_reverse: bool = "reverse";
    }
    regions { combine_op_region: Region = 0; }
}

/// Builds `tt.scan`.
#[inline]
pub fn scan(rewriter: &mut Rewriter, result_types: impl IntoIterator<Item = Type>, srcs: &[Value], axis: i64, reverse: bool, regions: &[Region]) -> Scan {
    Scan(OpBuilder::new(rewriter, Scan::NAME)
        .results("result", result_types)
        .operands("srcs", srcs)
        .attr("axis", axis)
        .attr("reverse", reverse)
        .regions(regions)
        .build())
}

op_view! {
    ScanReturn = "tt.scan.return";
    operands { result, set_result: &[Value] = "result"; }
}

/// Builds `tt.scan.return`.
#[inline]
pub fn scan_return(rewriter: &mut Rewriter, result: &[Value]) -> ScanReturn {
    ScanReturn(OpBuilder::new(rewriter, ScanReturn::NAME)
        .operands("result", result)
        .build())
}

op_view! {
    Splat = "tt.splat";
    operands { src, set_src: Value = "src"; }
    results { result: Value = "result"; }
}

/// Builds `tt.splat`.
#[inline]
pub fn splat(rewriter: &mut Rewriter, result_type: Type, src: Value) -> Value {
    OpBuilder::new(rewriter, Splat::NAME)
        .results("result", [result_type])
        .operands("src", src)
        .build_value()
}

op_view! {
    Split = "tt.split";
    operands { src, set_src: Value = "src"; }
    results {
        out_lhs: Value = "outLHS";
        out_rhs: Value = "outRHS";
    }
}

/// Builds `tt.split`.
#[inline]
pub fn split(rewriter: &mut Rewriter, out_lhs_type: Type, out_rhs_type: Type, src: Value) -> Split {
    Split(OpBuilder::new(rewriter, Split::NAME)
        .results("outLHS", [out_lhs_type])
        .results("outRHS", [out_rhs_type])
        .operands("src", src)
        .build())
}

op_view! {
    Store = "tt.store";
    operands {
        ptr, set_ptr: Value = "ptr";
        value, set_value: Value = "value";
        mask, set_mask: Option<Value> = "mask";
    }
    attrs {
        cache_policy, set_cache_policy: Option<&Attr> = "cachePolicy";
        ignore_cta, set_ignore_cta: bool = "ignore_cta";
        cache, set_cache: Option<i64> = "cache";
        evict, set_evict: Option<i64> = "evict";
        boundary_check, set_boundary_check: Option<&[i64]> = "boundaryCheck";
    }
}

/// Builds `tt.store`.
#[inline]
pub fn store(rewriter: &mut Rewriter, ptr: Value, value: Value, mask: Option<Value>) -> Store {
    Store(OpBuilder::new(rewriter, Store::NAME)
        .operands("ptr", ptr)
        .operands("value", value)
        .operands("mask", mask)
        .build())
}

op_view! {
    Trans = "tt.trans";
    operands { src, set_src: Value = "src"; }
    results { result: Value = "result"; }
    attrs { order, set_order: &[i64] = "order"; }
}

/// Builds `tt.trans`.
#[inline]
pub fn trans(rewriter: &mut Rewriter, result_type: Type, src: Value, order: &[i64]) -> Value {
    OpBuilder::new(rewriter, Trans::NAME)
        .results("result", [result_type])
        .operands("src", src)
        .attr("order", order)
        .build_value()
}

op_view! {
    Unsplat = "tt.unsplat";
    operands { src, set_src: Value = "src"; }
    results { result: Value = "result"; }
}

/// Builds `tt.unsplat`.
#[inline]
pub fn unsplat(rewriter: &mut Rewriter, src: Value) -> Value {
    OpBuilder::new(rewriter, Unsplat::NAME)
        .operands("src", src)
        .build_value()
}

op_view! {
    DescriptorLoadLike = "tt.descriptor_load" | "tt.descriptor_gather";
    operands {
        desc, set_desc: Value = "desc";
        x_offsets, set_x_offsets: Option<Value> = "x_offsets";
        y_offset, set_y_offset: Option<Value> = "y_offset";
        indices, set_indices: &[Value] = "indices";
    }
    results { result: Value = "result"; }
    attrs {
        cache_policy, set_cache_policy: Option<&Attr> = "cachePolicy";
        cache, set_cache: Option<i64> = "cache";
        evict, set_evict: Option<i64> = "evict";
    }
}

op_view! {
    DescriptorStoreLike = "tt.descriptor_store" | "tt.descriptor_scatter" | "tt.descriptor_reduce";
    operands {
        desc, set_desc: Value = "desc";
        src, set_src: Value = "src";
        indices, set_indices: &[Value] = "indices";
        x_offsets, set_x_offsets: Option<Value> = "x_offsets";
        y_offset, set_y_offset: Option<Value> = "y_offset";
    }
    attrs { kind, set_kind: Option<crate::tt::ReduceKind> = "kind"; }
}
