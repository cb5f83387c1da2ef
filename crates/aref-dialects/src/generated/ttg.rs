// Generated from the declarations by `cargo test --package aref-dialects --test generated`. Do not edit.
#![cfg_attr(rustfmt, rustfmt_skip)]
#![allow(unused_imports, clippy::too_many_arguments)]

use aref_ir::{Attr, Block, Region, Regions, Type, Value, Values};
use aref_rewrite::view::OpBuilder;
use aref_rewrite::{Rewriter, op_enum, op_view};

op_enum! {
    /// An op of `ttg`.
    AnyOp {
        AsyncCommitGroup,
        AsyncCopyGlobalToLocal,
        AsyncWait,
        Barrier,
        ConvertLayout,
        Fp4ToFp,
        GlobalScratchAlloc,
        InlineAsm,
        LocalAlloc,
        LocalAtomicScatterRmw,
        LocalBarrier,
        LocalDealloc,
        LocalGather,
        LocalLoad,
        LocalScatter,
        LocalStore,
        Mask,
        MaskReturn,
        MemdescIndex,
        MemdescReinterpret,
        MemdescReshape,
        MemdescSubslice,
        MemdescSubview,
        MemdescTrans,
        PredicateStage,
        WarpId,
        WarpReturn,
        WarpSpecialize,
        WarpSpecializePartitions,
        WarpYield,
    }
}

op_view! {
    AsyncCommitGroup = "ttg.async_commit_group";
    operands { input_tokens, set_input_tokens: &[Value] = "inputTokens"; }
    results { async_token: Value = "asyncToken"; }
}

/// Builds `ttg.async_commit_group`.
#[inline]
pub fn async_commit_group(rewriter: &mut Rewriter, input_tokens: &[Value]) -> Value {
    OpBuilder::new(rewriter, AsyncCommitGroup::NAME)
        .operands("inputTokens", input_tokens)
        .build_value()
}

op_view! {
    AsyncCopyGlobalToLocal = "ttg.async_copy_global_to_local";
    operands {
        src, set_src: Value = "src";
        result, set_result: Value = "result";
        mask, set_mask: Option<Value> = "mask";
        other, set_other: Option<Value> = "other";
    }
    results { token: Value = "token"; }
    attrs {
        cache_policy, set_cache_policy: Option<&Attr> = "cachePolicy";
        is_volatile, set_is_volatile: bool = "isVolatile";
        contiguity, set_contiguity: Option<i64> = "contiguity";
        cache, set_cache: Option<i64> = "cache";
        evict, set_evict: Option<i64> = "evict";
    }
}

/// Builds `ttg.async_copy_global_to_local`.
#[inline]
pub fn async_copy_global_to_local(rewriter: &mut Rewriter, src: Value, result: Value, mask: Option<Value>, other: Option<Value>) -> Value {
    OpBuilder::new(rewriter, AsyncCopyGlobalToLocal::NAME)
        .operands("src", src)
        .operands("result", result)
        .operands("mask", mask)
        .operands("other", other)
        .build_value()
}

op_view! {
    AsyncWait = "ttg.async_wait";
    operands { async_token, set_async_token: &[Value] = "asyncToken"; }
    results { ret_token: Value = "retToken"; }
    attrs { num, set_num: i64 = "num"; }
}

/// Builds `ttg.async_wait`.
#[inline]
pub fn async_wait(rewriter: &mut Rewriter, async_token: &[Value], num: i64) -> Value {
    OpBuilder::new(rewriter, AsyncWait::NAME)
        .operands("asyncToken", async_token)
        .attr("num", num)
        .build_value()
}

op_view! {
    Barrier = "ttg.barrier";
    attrs { addr_space, set_addr_space: i64 = "addrSpace"; }
}

/// Builds `ttg.barrier`.
#[inline]
pub fn barrier(rewriter: &mut Rewriter, addr_space: i64) -> Barrier {
    Barrier(OpBuilder::new(rewriter, Barrier::NAME)
        .attr("addrSpace", addr_space)
        .build())
}

op_view! {
    ConvertLayout = "ttg.convert_layout";
    operands { src, set_src: Value = "src"; }
    results { result: Value = "result"; }
    attrs { force_warp_shuffle, set_force_warp_shuffle: bool = "force_warp_shuffle"; }
}

/// Builds `ttg.convert_layout`.
#[inline]
pub fn convert_layout(rewriter: &mut Rewriter, result_type: Type, src: Value) -> Value {
    OpBuilder::new(rewriter, ConvertLayout::NAME)
        .results("result", [result_type])
        .operands("src", src)
        .build_value()
}

op_view! {
    Fp4ToFp = "ttg.fp4_to_fp";
    operands { src, set_src: Value = "src"; }
    results { result: Value = "result"; }
    attrs { axis, set_axis: i64 = "axis"; }
}

/// Builds `ttg.fp4_to_fp`.
#[inline]
pub fn fp4_to_fp(rewriter: &mut Rewriter, result_type: Type, src: Value, axis: i64) -> Value {
    OpBuilder::new(rewriter, Fp4ToFp::NAME)
        .results("result", [result_type])
        .operands("src", src)
        .attr("axis", axis)
        .build_value()
}

op_view! {
    GlobalScratchAlloc = "ttg.global_scratch_alloc";
    results { result: Value = "result"; }
    attrs {
        nbytes, set_nbytes: i64 = "nbytes";
        alignment, set_alignment: i64 = "alignment";
        third_party_allocation, set_third_party_allocation: bool = "third_party_allocation";
        shared_cluster_state, set_shared_cluster_state: bool = "shared_cluster_state";
        backend, set_backend: Option<&str> = "backend";
    }
}

/// Builds `ttg.global_scratch_alloc`.
#[inline]
pub fn global_scratch_alloc(rewriter: &mut Rewriter, result_type: Type, nbytes: i64, alignment: i64) -> Value {
    OpBuilder::new(rewriter, GlobalScratchAlloc::NAME)
        .results("result", [result_type])
        .attr("nbytes", nbytes)
        .attr("alignment", alignment)
        .build_value()
}

op_view! {
    InlineAsm = "ttg.inline_asm";
    operands { args, set_args: &[Value] = "args"; }
    results { result: Values = "result"; }
    attrs {
        asm_string, set_asm_string: &str = "asm_string";
        constraints, set_constraints: &str = "constraints";
        pure, set_pure: bool = "pure";
    }
}

/// Builds `ttg.inline_asm`.
#[inline]
pub fn inline_asm(rewriter: &mut Rewriter, result_types: impl IntoIterator<Item = Type>, args: &[Value], asm_string: &str, constraints: &str, pure: bool) -> InlineAsm {
    InlineAsm(OpBuilder::new(rewriter, InlineAsm::NAME)
        .results("result", result_types)
        .operands("args", args)
        .attr("asm_string", asm_string)
        .attr("constraints", constraints)
        .attr("pure", pure)
        .build())
}

op_view! {
    LocalAlloc = "ttg.local_alloc";
    operands { src, set_src: Option<Value> = "src"; }
    results { result: Value = "result"; }
    attrs { alignment, set_alignment: Option<i64> = "alignment"; }
}

/// Builds `ttg.local_alloc`.
#[inline]
pub fn local_alloc(rewriter: &mut Rewriter, result_type: Type, src: Option<Value>) -> Value {
    OpBuilder::new(rewriter, LocalAlloc::NAME)
        .results("result", [result_type])
        .operands("src", src)
        .build_value()
}

op_view! {
    LocalAtomicScatterRmw = "ttg.local_atomic_scatter_rmw";
    operands {
        dst, set_dst: Value = "dst";
        values, set_values: Value = "values";
        indices, set_indices: Value = "indices";
        mask, set_mask: Option<Value> = "mask";
    }
    results { result: Value = "result"; }
    attrs {
        atomic_rmw_op, set_atomic_rmw_op: crate::tt::RmwOp = "atomic_rmw_op";
        axis, set_axis: i64 = "axis";
    }
}

/// Builds `ttg.local_atomic_scatter_rmw`.
#[inline]
pub fn local_atomic_scatter_rmw(rewriter: &mut Rewriter, dst: Value, values: Value, indices: Value, mask: Option<Value>, atomic_rmw_op: crate::tt::RmwOp, axis: i64) -> Value {
    OpBuilder::new(rewriter, LocalAtomicScatterRmw::NAME)
        .operands("dst", dst)
        .operands("values", values)
        .operands("indices", indices)
        .operands("mask", mask)
        .attr("atomic_rmw_op", atomic_rmw_op)
        .attr("axis", axis)
        .build_value()
}

op_view! {
    LocalBarrier = "ttg.local_barrier";
}

/// Builds `ttg.local_barrier`.
#[inline]
pub fn local_barrier(rewriter: &mut Rewriter) -> LocalBarrier {
    LocalBarrier(OpBuilder::new(rewriter, LocalBarrier::NAME)
        .build())
}

op_view! {
    LocalDealloc = "ttg.local_dealloc";
    operands { src, set_src: Value = "src"; }
}

/// Builds `ttg.local_dealloc`.
#[inline]
pub fn local_dealloc(rewriter: &mut Rewriter, src: Value) -> LocalDealloc {
    LocalDealloc(OpBuilder::new(rewriter, LocalDealloc::NAME)
        .operands("src", src)
        .build())
}

op_view! {
    LocalGather = "ttg.local_gather";
    operands {
        src, set_src: Value = "src";
        indices, set_indices: Value = "indices";
        token, set_token: Option<Value> = "token";
    }
    results { result: Value = "result"; }
    attrs { axis, set_axis: i64 = "axis"; }
}

/// Builds `ttg.local_gather`.
#[inline]
pub fn local_gather(rewriter: &mut Rewriter, result_type: Type, src: Value, indices: Value, token: Option<Value>, axis: i64) -> Value {
    OpBuilder::new(rewriter, LocalGather::NAME)
        .results("result", [result_type])
        .operands("src", src)
        .operands("indices", indices)
        .operands("token", token)
        .attr("axis", axis)
        .build_value()
}

op_view! {
    LocalLoad = "ttg.local_load";
    operands {
        src, set_src: Value = "src";
        token, set_token: Option<Value> = "token";
    }
    results { result: Value = "result"; }
}

/// Builds `ttg.local_load`.
#[inline]
pub fn local_load(rewriter: &mut Rewriter, result_type: Type, src: Value, token: Option<Value>) -> Value {
    OpBuilder::new(rewriter, LocalLoad::NAME)
        .results("result", [result_type])
        .operands("src", src)
        .operands("token", token)
        .build_value()
}

op_view! {
    LocalScatter = "ttg.local_scatter";
    operands {
        dst, set_dst: Value = "dst";
        values, set_values: Value = "values";
        indices, set_indices: Value = "indices";
        token, set_token: Option<Value> = "token";
    }
    attrs { axis, set_axis: i64 = "axis"; }
}

/// Builds `ttg.local_scatter`.
#[inline]
pub fn local_scatter(rewriter: &mut Rewriter, dst: Value, values: Value, indices: Value, token: Option<Value>, axis: i64) -> LocalScatter {
    LocalScatter(OpBuilder::new(rewriter, LocalScatter::NAME)
        .operands("dst", dst)
        .operands("values", values)
        .operands("indices", indices)
        .operands("token", token)
        .attr("axis", axis)
        .build())
}

op_view! {
    LocalStore = "ttg.local_store";
    operands {
        src, set_src: Value = "src";
        dst, set_dst: Value = "dst";
    }
}

/// Builds `ttg.local_store`.
#[inline]
pub fn local_store(rewriter: &mut Rewriter, src: Value, dst: Value) -> LocalStore {
    LocalStore(OpBuilder::new(rewriter, LocalStore::NAME)
        .operands("src", src)
        .operands("dst", dst)
        .build())
}

op_view! {
    Mask = "ttg.mask";
    operands { pred, set_pred: Value = "pred"; }
    results { result: Values = "result"; }
    regions { region: Region = 0; }
}

/// Builds `ttg.mask`.
#[inline]
pub fn mask(rewriter: &mut Rewriter, result_types: impl IntoIterator<Item = Type>, pred: Value, regions: &[Region]) -> Mask {
    Mask(OpBuilder::new(rewriter, Mask::NAME)
        .results("result", result_types)
        .operands("pred", pred)
        .regions(regions)
        .build())
}

op_view! {
    MaskReturn = "ttg.mask.return";
    operands { result, set_result: &[Value] = "result"; }
}

/// Builds `ttg.mask.return`.
#[inline]
pub fn mask_return(rewriter: &mut Rewriter, result: &[Value]) -> MaskReturn {
    MaskReturn(OpBuilder::new(rewriter, MaskReturn::NAME)
        .operands("result", result)
        .build())
}

op_view! {
    MemdescIndex = "ttg.memdesc_index";
    operands {
        src, set_src: Value = "src";
        index, set_index: Value = "index";
    }
    results { result: Value = "result"; }
}

/// Builds `ttg.memdesc_index`.
#[inline]
pub fn memdesc_index(rewriter: &mut Rewriter, result_type: Type, src: Value, index: Value) -> Value {
    OpBuilder::new(rewriter, MemdescIndex::NAME)
        .results("result", [result_type])
        .operands("src", src)
        .operands("index", index)
        .build_value()
}

op_view! {
    MemdescReinterpret = "ttg.memdesc_reinterpret";
    operands { src, set_src: Value = "src"; }
    results { result: Value = "result"; }
}

/// Builds `ttg.memdesc_reinterpret`.
#[inline]
pub fn memdesc_reinterpret(rewriter: &mut Rewriter, result_type: Type, src: Value) -> Value {
    OpBuilder::new(rewriter, MemdescReinterpret::NAME)
        .results("result", [result_type])
        .operands("src", src)
        .build_value()
}

op_view! {
    MemdescReshape = "ttg.memdesc_reshape";
    operands { src, set_src: Value = "src"; }
    results { result: Value = "result"; }
}

/// Builds `ttg.memdesc_reshape`.
#[inline]
pub fn memdesc_reshape(rewriter: &mut Rewriter, result_type: Type, src: Value) -> Value {
    OpBuilder::new(rewriter, MemdescReshape::NAME)
        .results("result", [result_type])
        .operands("src", src)
        .build_value()
}

op_view! {
    MemdescSubslice = "ttg.memdesc_subslice";
    operands { src, set_src: Value = "src"; }
    results { result: Value = "result"; }
    attrs { offsets, set_offsets: &[i64] = "offsets"; }
}

/// Builds `ttg.memdesc_subslice`.
#[inline]
pub fn memdesc_subslice(rewriter: &mut Rewriter, result_type: Type, src: Value, offsets: &[i64]) -> Value {
    OpBuilder::new(rewriter, MemdescSubslice::NAME)
        .results("result", [result_type])
        .operands("src", src)
        .attr("offsets", offsets)
        .build_value()
}

op_view! {
    MemdescSubview = "ttg.memdesc_subview";
    operands {
        src, set_src: Value = "src";
        offsets, set_offsets: &[Value] = "offsets";
    }
    results { result: Value = "result"; }
}

/// Builds `ttg.memdesc_subview`.
#[inline]
pub fn memdesc_subview(rewriter: &mut Rewriter, result_type: Type, src: Value, offsets: &[Value]) -> Value {
    OpBuilder::new(rewriter, MemdescSubview::NAME)
        .results("result", [result_type])
        .operands("src", src)
        .operands("offsets", offsets)
        .build_value()
}

op_view! {
    MemdescTrans = "ttg.memdesc_trans";
    operands { src, set_src: Value = "src"; }
    results { result: Value = "result"; }
    attrs { order, set_order: &[i64] = "order"; }
}

/// Builds `ttg.memdesc_trans`.
#[inline]
pub fn memdesc_trans(rewriter: &mut Rewriter, result_type: Type, src: Value, order: &[i64]) -> Value {
    OpBuilder::new(rewriter, MemdescTrans::NAME)
        .results("result", [result_type])
        .operands("src", src)
        .attr("order", order)
        .build_value()
}

op_view! {
    PredicateStage = "ttg.predicate_stage";
    operands {
        iv, set_iv: Value = "iv";
        ub, set_ub: Value = "ub";
        step, set_step: Value = "step";
    }
    results { result: Value = "result"; }
    attrs {
        max_stage, set_max_stage: i64 = "maxStage";
        stage, set_stage: i64 = "stage";
    }
}

/// Builds `ttg.predicate_stage`.
#[inline]
pub fn predicate_stage(rewriter: &mut Rewriter, iv: Value, ub: Value, step: Value, max_stage: i64, stage: i64) -> Value {
    OpBuilder::new(rewriter, PredicateStage::NAME)
        .operands("iv", iv)
        .operands("ub", ub)
        .operands("step", step)
        .attr("maxStage", max_stage)
        .attr("stage", stage)
        .build_value()
}

op_view! {
    WarpId = "ttg.warp_id";
    results { result: Value = "result"; }
    attrs { omit_uniform_hint, set_omit_uniform_hint: bool = "omitUniformHint"; }
}

/// Builds `ttg.warp_id`.
#[inline]
pub fn warp_id(rewriter: &mut Rewriter) -> Value {
    OpBuilder::new(rewriter, WarpId::NAME)
        .build_value()
}

op_view! {
    WarpReturn = "ttg.warp_return";
}

/// Builds `ttg.warp_return`.
#[inline]
pub fn warp_return(rewriter: &mut Rewriter) -> WarpReturn {
    WarpReturn(OpBuilder::new(rewriter, WarpReturn::NAME)
        .build())
}

op_view! {
    WarpSpecialize = "ttg.warp_specialize";
    operands { explicit_captures, set_explicit_captures: &[Value] = "explicitCaptures"; }
    results { default_passthrough: Values = "defaultPassthrough"; }
    attrs {
        partition_num_warps, set_partition_num_warps: &[i64] = "partitionNumWarps";
        warp_group_start_ids, set_warp_group_start_ids: Option<&[i64]> = "warpGroupStartIds";
        requested_registers, set_requested_registers: Option<&[i64]> = "requestedRegisters";
        actual_registers, set_actual_registers: Option<&[i64]> = "actualRegisters";
    }
    regions {
        default_region: Region = 0;
        partition_op_holder_region: Region = 1;
    }
}

/// Builds `ttg.warp_specialize`.
#[inline]
pub fn warp_specialize(rewriter: &mut Rewriter, default_passthrough_types: impl IntoIterator<Item = Type>, partition_num_warps: &[i64], regions: &[Region]) -> WarpSpecialize {
    WarpSpecialize(OpBuilder::new(rewriter, WarpSpecialize::NAME)
        .results("defaultPassthrough", default_passthrough_types)
        .attr("partitionNumWarps", partition_num_warps)
        .regions(regions)
        .build())
}

op_view! {
    WarpSpecializePartitions = "ttg.warp_specialize.partitions";
    operands { explicit_captures, set_explicit_captures: &[Value] = "explicitCaptures"; }
    regions { partition_regions: Regions = 0; }
}

/// Builds `ttg.warp_specialize.partitions`.
#[inline]
pub fn warp_specialize_partitions(rewriter: &mut Rewriter, explicit_captures: &[Value], regions: &[Region]) -> WarpSpecializePartitions {
    WarpSpecializePartitions(OpBuilder::new(rewriter, WarpSpecializePartitions::NAME)
        .operands("explicitCaptures", explicit_captures)
        .regions(regions)
        .build())
}

op_view! {
    WarpYield = "ttg.warp_yield";
    operands { values, set_values: &[Value] = "values"; }
}

/// Builds `ttg.warp_yield`.
#[inline]
pub fn warp_yield(rewriter: &mut Rewriter, values: &[Value]) -> WarpYield {
    WarpYield(OpBuilder::new(rewriter, WarpYield::NAME)
        .operands("values", values)
        .build())
}
