// Generated from the declarations by `cargo test --package aref-dialects --test generated`. Do not edit.
#![cfg_attr(rustfmt, rustfmt_skip)]
#![allow(unused_imports, clippy::too_many_arguments)]

use aref_ir::{Attr, Block, Region, Regions, Type, Value, Values};
use aref_rewrite::view::OpBuilder;
use aref_rewrite::{Rewriter, op_enum, op_view};

op_enum! {
    /// An op of `nvws`.
    AnyOp {
        ArefBuffer,
        ArefCreate,
        ArefGetEnter,
        ArefGetExit,
        ArefPhi,
        ArefPutEnter,
        ArefPutExit,
        ClcTryCancel,
        ConsumerRelease,
        ConsumerWait,
        CreateToken,
        DescriptorGather,
        DescriptorLoad,
        ProducerAcquire,
        ProducerCommit,
        WarpGroup,
        WarpGroupReturn,
        WarpGroupYield,
    }
}

op_view! {
    ArefBuffer = "nvws.aref.buffer";
    operands {
        aref, set_aref: Value = "aref";
        token, set_token: Value = "token";
        stage, set_stage: Option<Value> = "stage";
    }
    results { buffers: Values = "buffers"; }
}

/// Builds `nvws.aref.buffer`.
#[inline]
pub fn aref_buffer(rewriter: &mut Rewriter, buffers_types: impl IntoIterator<Item = Type>, aref: Value, token: Value, stage: Option<Value>) -> ArefBuffer {
    ArefBuffer(OpBuilder::new(rewriter, ArefBuffer::NAME)
        .results("buffers", buffers_types)
        .operands("aref", aref)
        .operands("token", token)
        .operands("stage", stage)
        .build())
}

op_view! {
    ArefCreate = "nvws.aref.create";
    operands {
        buffers, set_buffers: &[Value] = "buffers";
        operands, set_operands: &[Value] = "operands";
    }
    results { result: Value = "result"; }
}

/// Builds `nvws.aref.create`.
#[inline]
pub fn aref_create(rewriter: &mut Rewriter, result_type: Type, buffers: &[Value]) -> Value {
    OpBuilder::new(rewriter, ArefCreate::NAME)
        .results("result", [result_type])
        .operands("buffers", buffers)
        .build_value()
}

op_view! {
    ArefGetEnter = "nvws.aref.get.enter";
    operands {
        aref, set_aref: Value = "aref";
        stage, set_stage: Option<Value> = "stage";
        phase, set_phase: Option<Value> = "phase";
        index, set_index: Option<Value> = "index";
    }
    results {
        buffers: Values = "buffers";
        token: Option<Value> = "token";
        results: Values = "results";
    }
}

/// Builds `nvws.aref.get.enter`.
#[inline]
pub fn aref_get_enter(rewriter: &mut Rewriter, buffers_types: impl IntoIterator<Item = Type>, aref: Value, stage: Option<Value>, phase: Option<Value>) -> ArefGetEnter {
    ArefGetEnter(OpBuilder::new(rewriter, ArefGetEnter::NAME)
        .results("buffers", buffers_types)
        .operands("aref", aref)
        .operands("stage", stage)
        .operands("phase", phase)
        .build())
}

op_view! {
    ArefGetExit = "nvws.aref.get.exit";
    operands {
        aref, set_aref: Value = "aref";
        token, set_token: Option<Value> = "token";
        stage, set_stage: Option<Value> = "stage";
        index, set_index: Option<Value> = "index";
    }
    attrs { async_ops, set_async_ops: Option<&Attr> = "async_ops"; }
}

/// Builds `nvws.aref.get.exit`.
#[inline]
pub fn aref_get_exit(rewriter: &mut Rewriter, aref: Value, token: Value, stage: Option<Value>, async_ops: &Attr) -> ArefGetExit {
    ArefGetExit(OpBuilder::new(rewriter, ArefGetExit::NAME)
        .operands("aref", aref)
        .operands("token", token)
        .operands("stage", stage)
        .attr("async_ops", async_ops)
        .build())
}

op_view! {
    ArefPhi = "nvws.aref.phi";
    operands {
        local, set_local: Value = "local";
        remote, set_remote: Value = "remote";
    }
    results { result: Value = "result"; }
}

/// Builds `nvws.aref.phi`.
#[inline]
pub fn aref_phi(rewriter: &mut Rewriter, local: Value, remote: Value) -> Value {
    OpBuilder::new(rewriter, ArefPhi::NAME)
        .operands("local", local)
        .operands("remote", remote)
        .build_value()
}

op_view! {
    ArefPutEnter = "nvws.aref.put.enter";
    operands {
        aref, set_aref: Value = "aref";
        stage, set_stage: Option<Value> = "stage";
        phase, set_phase: Option<Value> = "phase";
        index, set_index: Option<Value> = "index";
    }
    results {
        buffers: Values = "buffers";
        token: Option<Value> = "token";
        results: Values = "results";
    }
}

/// Builds `nvws.aref.put.enter`.
#[inline]
pub fn aref_put_enter(rewriter: &mut Rewriter, buffers_types: impl IntoIterator<Item = Type>, aref: Value, stage: Option<Value>, phase: Option<Value>) -> ArefPutEnter {
    ArefPutEnter(OpBuilder::new(rewriter, ArefPutEnter::NAME)
        .results("buffers", buffers_types)
        .operands("aref", aref)
        .operands("stage", stage)
        .operands("phase", phase)
        .build())
}

op_view! {
    ArefPutExit = "nvws.aref.put.exit";
    operands {
        aref, set_aref: Value = "aref";
        token, set_token: Option<Value> = "token";
        stage, set_stage: Option<Value> = "stage";
        index, set_index: Option<Value> = "index";
    }
    attrs { async_ops, set_async_ops: Option<&Attr> = "async_ops"; }
}

/// Builds `nvws.aref.put.exit`.
#[inline]
pub fn aref_put_exit(rewriter: &mut Rewriter, aref: Value, token: Value, stage: Option<Value>, async_ops: &Attr) -> ArefPutExit {
    ArefPutExit(OpBuilder::new(rewriter, ArefPutExit::NAME)
        .operands("aref", aref)
        .operands("token", token)
        .operands("stage", stage)
        .attr("async_ops", async_ops)
        .build())
}

op_view! {
    ClcTryCancel = "nvws.clc_try_cancel";
    operands { result, set_result: Value = "result"; }
}

/// Builds `nvws.clc_try_cancel`.
#[inline]
pub fn clc_try_cancel(rewriter: &mut Rewriter, result: Value) -> ClcTryCancel {
    ClcTryCancel(OpBuilder::new(rewriter, ClcTryCancel::NAME)
        .operands("result", result)
        .build())
}

op_view! {
    ConsumerRelease = "nvws.consumer_release";
    operands {
        token, set_token: Value = "token";
        idx, set_idx: Value = "idx";
    }
}

/// Builds `nvws.consumer_release`.
#[inline]
pub fn consumer_release(rewriter: &mut Rewriter, token: Value, idx: Value) -> ConsumerRelease {
    ConsumerRelease(OpBuilder::new(rewriter, ConsumerRelease::NAME)
        .operands("token", token)
        .operands("idx", idx)
        .build())
}

op_view! {
    ConsumerWait = "nvws.consumer_wait";
    operands {
        token, set_token: Value = "token";
        idx, set_idx: Value = "idx";
        phase, set_phase: Value = "phase";
    }
}

/// Builds `nvws.consumer_wait`.
#[inline]
pub fn consumer_wait(rewriter: &mut Rewriter, token: Value, idx: Value, phase: Value) -> ConsumerWait {
    ConsumerWait(OpBuilder::new(rewriter, ConsumerWait::NAME)
        .operands("token", token)
        .operands("idx", idx)
        .operands("phase", phase)
        .build())
}

op_view! {
    CreateToken = "nvws.create_token";
    results { result: Value = "result"; }
    attrs {
        num_buffers, set_num_buffers: i64 = "numBuffers";
        load_type, set_load_type: i64 = "loadType";
    }
}

/// Builds `nvws.create_token`.
#[inline]
pub fn create_token(rewriter: &mut Rewriter, result_type: Type, num_buffers: i64, load_type: i64) -> Value {
    OpBuilder::new(rewriter, CreateToken::NAME)
        .results("result", [result_type])
        .attr("numBuffers", num_buffers)
        .attr("loadType", load_type)
        .build_value()
}

op_view! {
    DescriptorGather = "nvws.descriptor_gather";
    operands {
        desc, set_desc: Value = "desc";
        x_offsets, set_x_offsets: Value = "x_offsets";
        y_offset, set_y_offset: Value = "y_offset";
        result, set_result: Value = "result";
    }
    attrs { tx_count, set_tx_count: i64 = "txCount"; }
}

/// Builds `nvws.descriptor_gather`.
#[inline]
pub fn descriptor_gather(rewriter: &mut Rewriter, desc: Value, x_offsets: Value, y_offset: Value, result: Value, tx_count: i64) -> DescriptorGather {
    DescriptorGather(OpBuilder::new(rewriter, DescriptorGather::NAME)
        .operands("desc", desc)
        .operands("x_offsets", x_offsets)
        .operands("y_offset", y_offset)
        .operands("result", result)
        .attr("txCount", tx_count)
        .build())
}

op_view! {
    DescriptorLoad = "nvws.descriptor_load";
    operands {
        desc, set_desc: Value = "desc";
        indices, set_indices: &[Value] = "indices";
        result, set_result: Value = "result";
    }
    attrs {
        tx_count, set_tx_count: i64 = "txCount";
        cache_policy, set_cache_policy: Option<&Attr> = "cachePolicy";
        cache, set_cache: Option<i64> = "cache";
        evict, set_evict: Option<i64> = "evict";
    }
}

/// Builds `nvws.descriptor_load`.
#[inline]
pub fn descriptor_load(rewriter: &mut Rewriter, desc: Value, indices: &[Value], result: Value, tx_count: i64) -> DescriptorLoad {
    DescriptorLoad(OpBuilder::new(rewriter, DescriptorLoad::NAME)
        .operands("desc", desc)
        .operands("indices", indices)
        .operands("result", result)
        .attr("txCount", tx_count)
        .build())
}

op_view! {
    ProducerAcquire = "nvws.producer_acquire";
    operands {
        token, set_token: Value = "token";
        idx, set_idx: Value = "idx";
        phase, set_phase: Value = "phase";
    }
}

/// Builds `nvws.producer_acquire`.
#[inline]
pub fn producer_acquire(rewriter: &mut Rewriter, token: Value, idx: Value, phase: Value) -> ProducerAcquire {
    ProducerAcquire(OpBuilder::new(rewriter, ProducerAcquire::NAME)
        .operands("token", token)
        .operands("idx", idx)
        .operands("phase", phase)
        .build())
}

op_view! {
    ProducerCommit = "nvws.producer_commit";
    operands {
        token, set_token: Value = "token";
        idx, set_idx: Value = "idx";
    }
}

/// Builds `nvws.producer_commit`.
#[inline]
pub fn producer_commit(rewriter: &mut Rewriter, token: Value, idx: Value) -> ProducerCommit {
    ProducerCommit(OpBuilder::new(rewriter, ProducerCommit::NAME)
        .operands("token", token)
        .operands("idx", idx)
        .build())
}

op_view! {
    WarpGroup = "nvws.warp_group";
    results { results: Values = "results"; }
    attrs { num_warps, set_num_warps: &[i64] = "numWarps"; }
    regions { partition_regions: Regions = 0; }
}

/// Builds `nvws.warp_group`.
#[inline]
pub fn warp_group(rewriter: &mut Rewriter, results_types: impl IntoIterator<Item = Type>, num_warps: &[i64], regions: &[Region]) -> WarpGroup {
    WarpGroup(OpBuilder::new(rewriter, WarpGroup::NAME)
        .results("results", results_types)
        .attr("numWarps", num_warps)
        .regions(regions)
        .build())
}

op_view! {
    WarpGroupReturn = "nvws.warp_group.return";
}

/// Builds `nvws.warp_group.return`.
#[inline]
pub fn warp_group_return(rewriter: &mut Rewriter) -> WarpGroupReturn {
    WarpGroupReturn(OpBuilder::new(rewriter, WarpGroupReturn::NAME)
        .build())
}

op_view! {
    WarpGroupYield = "nvws.warp_group.yield";
    operands { values, set_values: &[Value] = "values"; }
}

/// Builds `nvws.warp_group.yield`.
#[inline]
pub fn warp_group_yield(rewriter: &mut Rewriter, values: &[Value]) -> WarpGroupYield {
    WarpGroupYield(OpBuilder::new(rewriter, WarpGroupYield::NAME)
        .operands("values", values)
        .build())
}

op_view! {
    Enter = "nvws.aref.put.enter" | "nvws.aref.get.enter";
    operands {
        aref, set_aref: Value = "aref";
        stage, set_stage: Option<Value> = "stage";
        phase, set_phase: Option<Value> = "phase";
        index, set_index: Option<Value> = "index";
    }
    results {
        buffers: Values = "buffers";
        token: Option<Value> = "token";
        results: Values = "results";
    }
}

op_view! {
    Exit = "nvws.aref.put.exit" | "nvws.aref.get.exit";
    operands {
        aref, set_aref: Value = "aref";
        token, set_token: Option<Value> = "token";
        stage, set_stage: Option<Value> = "stage";
        index, set_index: Option<Value> = "index";
    }
    attrs { async_ops, set_async_ops: Option<&Attr> = "async_ops"; }
}

op_view! {
    DescriptorLoadLike = "nvws.descriptor_load" | "nvws.descriptor_gather";
    operands {
        desc, set_desc: Value = "desc";
        x_offsets, set_x_offsets: Option<Value> = "x_offsets";
        y_offset, set_y_offset: Option<Value> = "y_offset";
        result, set_result: Value = "result";
        indices, set_indices: &[Value] = "indices";
    }
    attrs {
        tx_count, set_tx_count: i64 = "txCount";
        cache_policy, set_cache_policy: Option<&Attr> = "cachePolicy";
        cache, set_cache: Option<i64> = "cache";
        evict, set_evict: Option<i64> = "evict";
    }
}
