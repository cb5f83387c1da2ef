// Generated from the declarations by `cargo test --package aref-dialects --test generated`. Do not edit.
#![cfg_attr(rustfmt, rustfmt_skip)]
#![allow(unused_imports, clippy::too_many_arguments)]

use aref_ir::{Attr, Block, Region, Regions, Type, Value, Values};
use aref_rewrite::view::OpBuilder;
use aref_rewrite::{Rewriter, op_enum, op_view};

op_enum! {
    /// An op of `ttng`.
    AnyOp {
        ArriveBarrier,
        AsyncCopyMbarrierArrive,
        AsyncSharedStore,
        AsyncTmaCopyGlobalToLocal,
        AsyncTmaCopyLocalToGlobal,
        AsyncTmaGather,
        AsyncTmaReduce,
        AsyncTmaScatter,
        AsyncTmaStoreWait,
        BarrierExpect,
        ClcGetProgramId,
        ClcIsCanceled,
        ClcLoadResult,
        ClcTryCancel,
        ClcTryCancelSync,
        ClusterArrive,
        ClusterBarrier,
        ClusterWait,
        FenceAsyncShared,
        FenceMbarrierInitReleaseCluster,
        InitBarrier,
        InvalBarrier,
        PackedArith,
        ReinterpretTensorDescriptor,
        TcGen5Commit,
        TcGen5Mma,
        TcGen5MmaScaled,
        TensormapCreate,
        TensormapFenceproxyAcquire,
        TmemAlloc,
        TmemCopy,
        TmemLoad,
        TmemStore,
        TmemSubslice,
        TmemWait,
        WaitBarrier,
        WarpGroupDot,
        WarpGroupDotWait,
    }
}

op_view! {
    ArriveBarrier = "ttng.arrive_barrier";
    operands {
        alloc, set_alloc: Value = "alloc";
        pred, set_pred: Option<Value> = "pred";
    }
    attrs {
        count, set_count: i64 = "count";
        from_cta, set_from_cta: Option<i64> = "fromCTA";
        multicast_cta, set_multicast_cta: Option<i64> = "multicastCTA";
        cta_mask, set_cta_mask: Option<i64> = "ctaMask";
    }
}

/// Builds `ttng.arrive_barrier`.
#[inline]
pub fn arrive_barrier(rewriter: &mut Rewriter, alloc: Value, pred: Option<Value>, count: i64) -> ArriveBarrier {
    ArriveBarrier(OpBuilder::new(rewriter, ArriveBarrier::NAME)
        .operands("alloc", alloc)
        .operands("pred", pred)
        .attr("count", count)
        .build())
}

op_view! {
    AsyncCopyMbarrierArrive = "ttng.async_copy_mbarrier_arrive";
    operands { barrier, set_barrier: Value = "barrier"; }
    attrs { no_increment, set_no_increment: bool = "noIncrement"; }
}

/// Builds `ttng.async_copy_mbarrier_arrive`.
#[inline]
pub fn async_copy_mbarrier_arrive(rewriter: &mut Rewriter, barrier: Value) -> AsyncCopyMbarrierArrive {
    AsyncCopyMbarrierArrive(OpBuilder::new(rewriter, AsyncCopyMbarrierArrive::NAME)
        .operands("barrier", barrier)
        .build())
}

op_view! {
    AsyncSharedStore = "ttng.async_shared_store";
    operands {
        src, set_src: Value = "src";
        dst, set_dst: Value = "dst";
        mbarrier, set_mbarrier: Value = "mbarrier";
    }
}

/// Builds `ttng.async_shared_store`.
#[inline]
pub fn async_shared_store(rewriter: &mut Rewriter, src: Value, dst: Value, mbarrier: Value) -> AsyncSharedStore {
    AsyncSharedStore(OpBuilder::new(rewriter, AsyncSharedStore::NAME)
        .operands("src", src)
        .operands("dst", dst)
        .operands("mbarrier", mbarrier)
        .build())
}

op_view! {
    AsyncTmaCopyGlobalToLocal = "ttng.async_tma_copy_global_to_local";
    operands {
        desc, set_desc: Value = "desc";
        coord, set_coord: &[Value] = "coord";
        offsets, set_offsets: &[Value] = "offsets";
        barrier, set_barrier: Value = "barrier";
        result, set_result: Value = "result";
        pred, set_pred: Value = "pred";
    }
    attrs {
        multicast, set_multicast: bool = "multicast";
        cache_policy, set_cache_policy: Option<&Attr> = "cachePolicy";
        is_volatile, set_is_volatile: bool = "isVolatile";
        cache, set_cache: Option<i64> = "cache";
        evict, set_evict: Option<i64> = "evict";
    }
}

/// Builds `ttng.async_tma_copy_global_to_local`.
#[inline]
pub fn async_tma_copy_global_to_local(rewriter: &mut Rewriter, desc: Value, coord: &[Value], offsets: &[Value], barrier: Value, result: Value, pred: Value) -> AsyncTmaCopyGlobalToLocal {
    AsyncTmaCopyGlobalToLocal(OpBuilder::new(rewriter, AsyncTmaCopyGlobalToLocal::NAME)
        .operands("desc", desc)
        .operands("coord", coord)
        .operands("offsets", offsets)
        .operands("barrier", barrier)
        .operands("result", result)
        .operands("pred", pred)
        .build())
}

op_view! {
    AsyncTmaCopyLocalToGlobal = "ttng.async_tma_copy_local_to_global";
    operands {
        desc, set_desc: Value = "desc";
        coord, set_coord: &[Value] = "coord";
        src, set_src: Value = "src";
    }
    attrs { cache_policy, set_cache_policy: Option<&Attr> = "cachePolicy"; }
}

/// Builds `ttng.async_tma_copy_local_to_global`.
#[inline]
pub fn async_tma_copy_local_to_global(rewriter: &mut Rewriter, desc: Value, coord: &[Value], src: Value) -> AsyncTmaCopyLocalToGlobal {
    AsyncTmaCopyLocalToGlobal(OpBuilder::new(rewriter, AsyncTmaCopyLocalToGlobal::NAME)
        .operands("desc", desc)
        .operands("coord", coord)
        .operands("src", src)
        .build())
}

op_view! {
    AsyncTmaGather = "ttng.async_tma_gather";
    operands {
        desc, set_desc: Value = "desc";
        x_offsets, set_x_offsets: Value = "x_offsets";
        y_offset, set_y_offset: Value = "y_offset";
        barrier, set_barrier: Value = "barrier";
        result, set_result: Value = "result";
        pred, set_pred: Value = "pred";
    }
    attrs {
        multicast, set_multicast: bool = "multicast";
        cache_policy, set_cache_policy: Option<&Attr> = "cachePolicy";
    }
}

/// Builds `ttng.async_tma_gather`.
#[inline]
pub fn async_tma_gather(rewriter: &mut Rewriter, desc: Value, x_offsets: Value, y_offset: Value, barrier: Value, result: Value, pred: Value) -> AsyncTmaGather {
    AsyncTmaGather(OpBuilder::new(rewriter, AsyncTmaGather::NAME)
        .operands("desc", desc)
        .operands("x_offsets", x_offsets)
        .operands("y_offset", y_offset)
        .operands("barrier", barrier)
        .operands("result", result)
        .operands("pred", pred)
        .build())
}

op_view! {
    AsyncTmaReduce = "ttng.async_tma_reduce";
    operands {
        desc, set_desc: Value = "desc";
        coord, set_coord: &[Value] = "coord";
        src, set_src: Value = "src";
    }
    attrs { kind, set_kind: crate::tt::ReduceKind = "kind"; }
}

/// Builds `ttng.async_tma_reduce`.
#[inline]
pub fn async_tma_reduce(rewriter: &mut Rewriter, desc: Value, coord: &[Value], src: Value, kind: crate::tt::ReduceKind) -> AsyncTmaReduce {
    AsyncTmaReduce(OpBuilder::new(rewriter, AsyncTmaReduce::NAME)
        .operands("desc", desc)
        .operands("coord", coord)
        .operands("src", src)
        .attr("kind", kind)
        .build())
}

op_view! {
    AsyncTmaScatter = "ttng.async_tma_scatter";
    operands {
        desc, set_desc: Value = "desc";
        x_offsets, set_x_offsets: Value = "x_offsets";
        y_offset, set_y_offset: Value = "y_offset";
        src, set_src: Value = "src";
    }
    attrs { cache_policy, set_cache_policy: Option<&Attr> = "cachePolicy"; }
}

/// Builds `ttng.async_tma_scatter`.
#[inline]
pub fn async_tma_scatter(rewriter: &mut Rewriter, desc: Value, x_offsets: Value, y_offset: Value, src: Value) -> AsyncTmaScatter {
    AsyncTmaScatter(OpBuilder::new(rewriter, AsyncTmaScatter::NAME)
        .operands("desc", desc)
        .operands("x_offsets", x_offsets)
        .operands("y_offset", y_offset)
        .operands("src", src)
        .build())
}

op_view! {
    AsyncTmaStoreWait = "ttng.async_tma_store_wait";
    attrs {
        pendings, set_pendings: i64 = "pendings";
        read_only, set_read_only: bool = "read_only";
    }
}

/// Builds `ttng.async_tma_store_wait`.
#[inline]
pub fn async_tma_store_wait(rewriter: &mut Rewriter, pendings: i64) -> AsyncTmaStoreWait {
    AsyncTmaStoreWait(OpBuilder::new(rewriter, AsyncTmaStoreWait::NAME)
        .attr("pendings", pendings)
        .build())
}

op_view! {
    BarrierExpect = "ttng.barrier_expect";
    operands {
        alloc, set_alloc: Value = "alloc";
        pred, set_pred: Value = "pred";
    }
    attrs {
        size, set_size: i64 = "size";
        from_cta, set_from_cta: Option<i64> = "fromCTA";
    }
}

/// Builds `ttng.barrier_expect`.
#[inline]
pub fn barrier_expect(rewriter: &mut Rewriter, alloc: Value, pred: Value, size: i64) -> BarrierExpect {
    BarrierExpect(OpBuilder::new(rewriter, BarrierExpect::NAME)
        .operands("alloc", alloc)
        .operands("pred", pred)
        .attr("size", size)
        .build())
}

op_view! {
    ClcGetProgramId = "ttng.clc_get_program_id";
    operands { clc_result, set_clc_result: Value = "clcResult"; }
    results { result: Value = "result"; }
    attrs { dim, set_dim: crate::tt::ProgramDim = "dim"; }
}

/// Builds `ttng.clc_get_program_id`.
#[inline]
pub fn clc_get_program_id(rewriter: &mut Rewriter, clc_result: Value, dim: crate::tt::ProgramDim) -> Value {
    OpBuilder::new(rewriter, ClcGetProgramId::NAME)
        .operands("clcResult", clc_result)
        .attr("dim", dim)
        .build_value()
}

op_view! {
    ClcIsCanceled = "ttng.clc_is_canceled";
    operands { clc_result, set_clc_result: Value = "clcResult"; }
    results { is_canceled: Value = "is_canceled"; }
}

/// Builds `ttng.clc_is_canceled`.
#[inline]
pub fn clc_is_canceled(rewriter: &mut Rewriter, clc_result: Value) -> Value {
    OpBuilder::new(rewriter, ClcIsCanceled::NAME)
        .operands("clcResult", clc_result)
        .build_value()
}

op_view! {
    ClcLoadResult = "ttng.clc_load_result";
    operands { src, set_src: Value = "src"; }
    results { clc_result: Value = "clcResult"; }
}

/// Builds `ttng.clc_load_result`.
#[inline]
pub fn clc_load_result(rewriter: &mut Rewriter, src: Value) -> Value {
    OpBuilder::new(rewriter, ClcLoadResult::NAME)
        .operands("src", src)
        .build_value()
}

op_view! {
    ClcTryCancel = "ttng.clc_try_cancel";
    operands {
        result, set_result: Value = "result";
        mbarrier, set_mbarrier: Value = "mbarrier";
    }
}

/// Builds `ttng.clc_try_cancel`.
#[inline]
pub fn clc_try_cancel(rewriter: &mut Rewriter, result: Value, mbarrier: Value) -> ClcTryCancel {
    ClcTryCancel(OpBuilder::new(rewriter, ClcTryCancel::NAME)
        .operands("result", result)
        .operands("mbarrier", mbarrier)
        .build())
}

op_view! {
    ClcTryCancelSync = "ttng.clc_try_cancel_sync";
    results { response: Value = "response"; }
}

/// Builds `ttng.clc_try_cancel_sync`.
#[inline]
pub fn clc_try_cancel_sync(rewriter: &mut Rewriter, response_type: Type) -> Value {
    OpBuilder::new(rewriter, ClcTryCancelSync::NAME)
        .results("response", [response_type])
        .build_value()
}

op_view! {
    ClusterArrive = "ttng.cluster_arrive";
    attrs { relaxed, set_relaxed: bool = "relaxed"; }
}

/// Builds `ttng.cluster_arrive`.
#[inline]
pub fn cluster_arrive(rewriter: &mut Rewriter) -> ClusterArrive {
    ClusterArrive(OpBuilder::new(rewriter, ClusterArrive::NAME)
        .build())
}

op_view! {
    ClusterBarrier = "ttng.cluster_barrier";
    attrs { relaxed, set_relaxed: bool = "relaxed"; }
}

/// Builds `ttng.cluster_barrier`.
#[inline]
pub fn cluster_barrier(rewriter: &mut Rewriter) -> ClusterBarrier {
    ClusterBarrier(OpBuilder::new(rewriter, ClusterBarrier::NAME)
        .build())
}

op_view! {
    ClusterWait = "ttng.cluster_wait";
}

/// Builds `ttng.cluster_wait`.
#[inline]
pub fn cluster_wait(rewriter: &mut Rewriter) -> ClusterWait {
    ClusterWait(OpBuilder::new(rewriter, ClusterWait::NAME)
        .build())
}

op_view! {
    FenceAsyncShared = "ttng.fence_async_shared";
    attrs { b_cluster, set_b_cluster: bool = "bCluster"; }
}

/// Builds `ttng.fence_async_shared`.
#[inline]
pub fn fence_async_shared(rewriter: &mut Rewriter, b_cluster: bool) -> FenceAsyncShared {
    FenceAsyncShared(OpBuilder::new(rewriter, FenceAsyncShared::NAME)
        .attr("bCluster", b_cluster)
        .build())
}

op_view! {
    FenceMbarrierInitReleaseCluster = "ttng.fence_mbarrier_init_release_cluster";
}

/// Builds `ttng.fence_mbarrier_init_release_cluster`.
#[inline]
pub fn fence_mbarrier_init_release_cluster(rewriter: &mut Rewriter) -> FenceMbarrierInitReleaseCluster {
    FenceMbarrierInitReleaseCluster(OpBuilder::new(rewriter, FenceMbarrierInitReleaseCluster::NAME)
        .build())
}

op_view! {
    InitBarrier = "ttng.init_barrier";
    operands { alloc, set_alloc: Value = "alloc"; }
    attrs { count, set_count: i64 = "count"; }
}

/// Builds `ttng.init_barrier`.
#[inline]
pub fn init_barrier(rewriter: &mut Rewriter, alloc: Value, count: i64) -> InitBarrier {
    InitBarrier(OpBuilder::new(rewriter, InitBarrier::NAME)
        .operands("alloc", alloc)
        .attr("count", count)
        .build())
}

op_view! {
    InvalBarrier = "ttng.inval_barrier";
    operands { alloc, set_alloc: Value = "alloc"; }
}

/// Builds `ttng.inval_barrier`.
#[inline]
pub fn inval_barrier(rewriter: &mut Rewriter, alloc: Value) -> InvalBarrier {
    InvalBarrier(OpBuilder::new(rewriter, InvalBarrier::NAME)
        .operands("alloc", alloc)
        .build())
}

op_view! {
    PackedArith = "ttng.packed_arith";
    operands { operands, set_operands: &[Value] = "operands"; }
    results { result: Value = "result"; }
    attrs { op_kind, set_op_kind: crate::ttng::PackedOp = "op_kind"; }
}

/// Builds `ttng.packed_arith`.
#[inline]
pub fn packed_arith(rewriter: &mut Rewriter, result_type: Type, operands: &[Value], op_kind: crate::ttng::PackedOp) -> Value {
    OpBuilder::new(rewriter, PackedArith::NAME)
        .results("result", [result_type])
        .operands("operands", operands)
        .attr("op_kind", op_kind)
        .build_value()
}

op_view! {
    ReinterpretTensorDescriptor = "ttng.reinterpret_tensor_descriptor";
    operands { raw_desc, set_raw_desc: Value = "rawDesc"; }
    results { result: Value = "result"; }
}

/// Builds `ttng.reinterpret_tensor_descriptor`.
#[inline]
pub fn reinterpret_tensor_descriptor(rewriter: &mut Rewriter, result_type: Type, raw_desc: Value) -> Value {
    OpBuilder::new(rewriter, ReinterpretTensorDescriptor::NAME)
        .results("result", [result_type])
        .operands("rawDesc", raw_desc)
        .build_value()
}

op_view! {
    TcGen5Commit = "ttng.tc_gen5_commit";
    operands {
        barrier, set_barrier: Value = "barrier";
        pred, set_pred: Option<Value> = "pred";
        descs, set_descs: &[Value] = "descs";
    }
    attrs { two_ctas, set_two_ctas: bool = "two_ctas"; }
}

/// Builds `ttng.tc_gen5_commit`.
#[inline]
pub fn tc_gen5_commit(rewriter: &mut Rewriter, barrier: Value, pred: Option<Value>, descs: &[Value]) -> TcGen5Commit {
    TcGen5Commit(OpBuilder::new(rewriter, TcGen5Commit::NAME)
        .operands("barrier", barrier)
        .operands("pred", pred)
        .operands("descs", descs)
        .build())
}

op_view! {
    TcGen5Mma = "ttng.tc_gen5_mma";
    operands {
        a, set_a: Value = "a";
        b, set_b: Value = "b";
        d, set_d: Value = "d";
        acc_dep, set_acc_dep: Option<Value> = "acc_dep";
        use_d, set_use_d: Value = "useD";
        pred, set_pred: Value = "pred";
        barriers, set_barriers: &[Value] = "barriers";
        barrier_preds, set_barrier_preds: &[Value] = "barrier_preds";
    }
    results { token: Option<Value> = "token"; }
    attrs {
        is_async, set_is_async: bool = "is_async";
        two_ctas, set_two_ctas: bool = "two_ctas";
        multicast, set_multicast: bool = "multicast";
        is_unsigned, set_is_unsigned: bool = "is_unsigned";
    }
}

/// Builds `ttng.tc_gen5_mma`.
#[inline]
pub fn tc_gen5_mma(rewriter: &mut Rewriter, token_type: Option<Type>, a: Value, b: Value, d: Value, acc_dep: Option<Value>, use_d: Value, pred: Value, barriers: &[Value], barrier_preds: &[Value]) -> TcGen5Mma {
    TcGen5Mma(OpBuilder::new(rewriter, TcGen5Mma::NAME)
        .results("token", token_type)
        .operands("a", a)
        .operands("b", b)
        .operands("d", d)
        .operands("acc_dep", acc_dep)
        .operands("useD", use_d)
        .operands("pred", pred)
        .operands("barriers", barriers)
        .operands("barrier_preds", barrier_preds)
        .build())
}

op_view! {
    TcGen5MmaScaled = "ttng.tc_gen5_mma_scaled";
    operands {
        a, set_a: Value = "a";
        b, set_b: Value = "b";
        d, set_d: Value = "d";
        acc_dep, set_acc_dep: Option<Value> = "acc_dep";
        a_scale, set_a_scale: Value = "a_scale";
        b_scale, set_b_scale: Value = "b_scale";
        use_d, set_use_d: Value = "useD";
        pred, set_pred: Value = "pred";
        barriers, set_barriers: &[Value] = "barriers";
        barrier_preds, set_barrier_preds: &[Value] = "barrier_preds";
    }
    results { token: Option<Value> = "token"; }
    attrs {
        a_type, set_a_type: crate::tt::ScaledFormat = "a_type";
        b_type, set_b_type: crate::tt::ScaledFormat = "b_type";
        is_async, set_is_async: bool = "is_async";
        two_ctas, set_two_ctas: bool = "two_ctas";
        multicast, set_multicast: bool = "multicast";
    }
}

/// Builds `ttng.tc_gen5_mma_scaled`.
#[inline]
pub fn tc_gen5_mma_scaled(rewriter: &mut Rewriter, token_type: Option<Type>, a: Value, b: Value, d: Value, acc_dep: Option<Value>, a_scale: Value, b_scale: Value, use_d: Value, pred: Value, barriers: &[Value], barrier_preds: &[Value], a_type: crate::tt::ScaledFormat, b_type: crate::tt::ScaledFormat) -> TcGen5MmaScaled {
    TcGen5MmaScaled(OpBuilder::new(rewriter, TcGen5MmaScaled::NAME)
        .results("token", token_type)
        .operands("a", a)
        .operands("b", b)
        .operands("d", d)
        .operands("acc_dep", acc_dep)
        .operands("a_scale", a_scale)
        .operands("b_scale", b_scale)
        .operands("useD", use_d)
        .operands("pred", pred)
        .operands("barriers", barriers)
        .operands("barrier_preds", barrier_preds)
        .attr("a_type", a_type)
        .attr("b_type", b_type)
        .build())
}

op_view! {
    TensormapCreate = "ttng.tensormap_create";
    operands {
        desc_ptr, set_desc_ptr: Value = "desc_ptr";
        global_address, set_global_address: Value = "global_address";
        box_dim, set_box_dim: &[Value] = "box_dim";
        global_dim, set_global_dim: &[Value] = "global_dim";
        global_stride, set_global_stride: &[Value] = "global_stride";
        element_stride, set_element_stride: &[Value] = "element_stride";
    }
    attrs {
        elem_type, set_elem_type: i64 = "elem_type";
        interleave_layout, set_interleave_layout: i64 = "interleave_layout";
        swizzle_mode, set_swizzle_mode: i64 = "swizzle_mode";
        fill_mode, set_fill_mode: i64 = "fill_mode";
    }
}

/// Builds `ttng.tensormap_create`.
#[inline]
pub fn tensormap_create(rewriter: &mut Rewriter, desc_ptr: Value, global_address: Value, box_dim: &[Value], global_dim: &[Value], global_stride: &[Value], element_stride: &[Value], elem_type: i64, interleave_layout: i64, swizzle_mode: i64, fill_mode: i64) -> TensormapCreate {
    TensormapCreate(OpBuilder::new(rewriter, TensormapCreate::NAME)
        .operands("desc_ptr", desc_ptr)
        .operands("global_address", global_address)
        .operands("box_dim", box_dim)
        .operands("global_dim", global_dim)
        .operands("global_stride", global_stride)
        .operands("element_stride", element_stride)
        .attr("elem_type", elem_type)
        .attr("interleave_layout", interleave_layout)
        .attr("swizzle_mode", swizzle_mode)
        .attr("fill_mode", fill_mode)
        .build())
}

op_view! {
    TensormapFenceproxyAcquire = "ttng.tensormap_fenceproxy_acquire";
    operands { desc_ptr, set_desc_ptr: Value = "desc_ptr"; }
}

/// Builds `ttng.tensormap_fenceproxy_acquire`.
#[inline]
pub fn tensormap_fenceproxy_acquire(rewriter: &mut Rewriter, desc_ptr: Value) -> TensormapFenceproxyAcquire {
    TensormapFenceproxyAcquire(OpBuilder::new(rewriter, TensormapFenceproxyAcquire::NAME)
        .operands("desc_ptr", desc_ptr)
        .build())
}

op_view! {
    TmemAlloc = "ttng.tmem_alloc";
    operands { src, set_src: Option<Value> = "src"; }
    results {
        result: Value = "result";
        token: Option<Value> = "token";
    }
}

/// Builds `ttng.tmem_alloc`.
#[inline]
pub fn tmem_alloc(rewriter: &mut Rewriter, result_type: Type, token_type: Option<Type>, src: Option<Value>) -> TmemAlloc {
    TmemAlloc(OpBuilder::new(rewriter, TmemAlloc::NAME)
        .results("result", [result_type])
        .results("token", token_type)
        .operands("src", src)
        .build())
}

op_view! {
    TmemCopy = "ttng.tmem_copy";
    operands {
        src, set_src: Value = "src";
        dst, set_dst: Value = "dst";
        barrier, set_barrier: Option<Value> = "barrier";
    }
}

/// Builds `ttng.tmem_copy`.
#[inline]
pub fn tmem_copy(rewriter: &mut Rewriter, src: Value, dst: Value) -> TmemCopy {
    TmemCopy(OpBuilder::new(rewriter, TmemCopy::NAME)
        .operands("src", src)
        .operands("dst", dst)
        .build())
}

op_view! {
    TmemLoad = "ttng.tmem_load";
    operands {
        src, set_src: Value = "src";
        dep, set_dep: Option<Value> = "dep";
    }
    results {
        result: Value = "result";
        token: Option<Value> = "token";
        red: Option<Value> = "red";
    }
    attrs {
        red_op, set_red_op: Option<&Attr> = "redOp";
        abs, set_abs: bool = "abs";
        nan, set_nan: bool = "NaN";
    }
}

/// Builds `ttng.tmem_load`.
#[inline]
pub fn tmem_load(rewriter: &mut Rewriter, result_type: Type, token_type: Option<Type>, red_type: Option<Type>, src: Value, dep: Option<Value>) -> TmemLoad {
    TmemLoad(OpBuilder::new(rewriter, TmemLoad::NAME)
        .results("result", [result_type])
        .results("token", token_type)
        .results("red", red_type)
        .operands("src", src)
        .operands("dep", dep)
        .build())
}

op_view! {
    TmemStore = "ttng.tmem_store";
    operands {
        dst, set_dst: Value = "dst";
        dep, set_dep: Option<Value> = "dep";
        src, set_src: Value = "src";
        pred, set_pred: Value = "pred";
    }
    results { token: Option<Value> = "token"; }
}

/// Builds `ttng.tmem_store`.
#[inline]
pub fn tmem_store(rewriter: &mut Rewriter, token_type: Option<Type>, dst: Value, dep: Option<Value>, src: Value, pred: Value) -> TmemStore {
    TmemStore(OpBuilder::new(rewriter, TmemStore::NAME)
        .results("token", token_type)
        .operands("dst", dst)
        .operands("dep", dep)
        .operands("src", src)
        .operands("pred", pred)
        .build())
}

op_view! {
    TmemSubslice = "ttng.tmem_subslice";
    operands { src, set_src: Value = "src"; }
    results { result: Value = "result"; }
    attrs {
        offset, set_offset: Option<i64> = "offset";
        dim, set_dim: Option<i64> = "dim";
        n, set_n: Option<i64> = "N";
    }
}

/// Builds `ttng.tmem_subslice`.
#[inline]
pub fn tmem_subslice(rewriter: &mut Rewriter, result_type: Type, src: Value, offset: i64) -> Value {
    OpBuilder::new(rewriter, TmemSubslice::NAME)
        .results("result", [result_type])
        .operands("src", src)
        .attr("offset", offset)
        .build_value()
}

op_view! {
    TmemWait = "ttng.tmem_wait";
    attrs { kind, set_kind: crate::ttng::TmemAccess = "kind"; }
}

/// Builds `ttng.tmem_wait`.
#[inline]
pub fn tmem_wait(rewriter: &mut Rewriter, kind: crate::ttng::TmemAccess) -> TmemWait {
    TmemWait(OpBuilder::new(rewriter, TmemWait::NAME)
        .attr("kind", kind)
        .build())
}

op_view! {
    WaitBarrier = "ttng.wait_barrier";
    operands {
        alloc, set_alloc: Value = "alloc";
        phase, set_phase: Value = "phase";
        pred, set_pred: Option<Value> = "pred";
        deps, set_deps: &[Value] = "deps";
    }
}

/// Builds `ttng.wait_barrier`.
#[inline]
pub fn wait_barrier(rewriter: &mut Rewriter, alloc: Value, phase: Value, pred: Option<Value>, deps: &[Value]) -> WaitBarrier {
    WaitBarrier(OpBuilder::new(rewriter, WaitBarrier::NAME)
        .operands("alloc", alloc)
        .operands("phase", phase)
        .operands("pred", pred)
        .operands("deps", deps)
        .build())
}

op_view! {
    WarpGroupDot = "ttng.warp_group_dot";
    operands {
        a, set_a: Value = "a";
        b, set_b: Value = "b";
        c, set_c: Value = "c";
        use_c, set_use_c: Option<Value> = "useC";
    }
    results { d: Value = "d"; }
    attrs {
        input_precision, set_input_precision: crate::tt::InputPrecision = "inputPrecision";
        max_num_imprecise_acc, set_max_num_imprecise_acc: i64 = "maxNumImpreciseAcc";
        is_async, set_is_async: bool = "isAsync";
    }
}

/// Builds `ttng.warp_group_dot`.
#[inline]
pub fn warp_group_dot(rewriter: &mut Rewriter, a: Value, b: Value, c: Value, use_c: Option<Value>) -> Value {
    OpBuilder::new(rewriter, WarpGroupDot::NAME)
        .operands("a", a)
        .operands("b", b)
        .operands("c", c)
        .operands("useC", use_c)
        .build_value()
}

op_view! {
    WarpGroupDotWait = "ttng.warp_group_dot_wait";
    operands { inputs, set_inputs: &[Value] = "inputs"; }
    results { outputs: Values = "outputs"; }
    attrs {
        pendings, set_pendings: i64 = "pendings";
        warp_group_local, set_warp_group_local: bool = "warpGroupLocal";
    }
}

/// Builds `ttng.warp_group_dot_wait`.
#[inline]
pub fn warp_group_dot_wait(rewriter: &mut Rewriter, inputs: &[Value], pendings: i64) -> WarpGroupDotWait {
    WarpGroupDotWait(OpBuilder::new(rewriter, WarpGroupDotWait::NAME)
        .operands("inputs", inputs)
        .attr("pendings", pendings)
        .build())
}

op_view! {
    MmaV5 = "ttng.tc_gen5_mma" | "ttng.tc_gen5_mma_scaled";
    operands {
        a, set_a: Value = "a";
        b, set_b: Value = "b";
        d, set_d: Value = "d";
        acc_dep, set_acc_dep: Option<Value> = "acc_dep";
        a_scale, set_a_scale: Option<Value> = "a_scale";
        b_scale, set_b_scale: Option<Value> = "b_scale";
        use_d, set_use_d: Value = "useD";
        pred, set_pred: Value = "pred";
        barriers, set_barriers: &[Value] = "barriers";
        barrier_preds, set_barrier_preds: &[Value] = "barrier_preds";
    }
    results { token: Option<Value> = "token"; }
    attrs {
        a_type, set_a_type: Option<crate::tt::ScaledFormat> = "a_type";
        b_type, set_b_type: Option<crate::tt::ScaledFormat> = "b_type";
        is_async, set_is_async: bool = "is_async";
        two_ctas, set_two_ctas: bool = "two_ctas";
        multicast, set_multicast: bool = "multicast";
        is_unsigned, set_is_unsigned: bool = "is_unsigned";
    }
}

op_view! {
    TmaLoad = "ttng.async_tma_copy_global_to_local" | "ttng.async_tma_gather";
    operands {
        desc, set_desc: Value = "desc";
        x_offsets, set_x_offsets: Option<Value> = "x_offsets";
        y_offset, set_y_offset: Option<Value> = "y_offset";
        barrier, set_barrier: Value = "barrier";
        result, set_result: Value = "result";
        pred, set_pred: Value = "pred";
        coord, set_coord: &[Value] = "coord";
        offsets, set_offsets: &[Value] = "offsets";
    }
    attrs {
        multicast, set_multicast: bool = "multicast";
        cache_policy, set_cache_policy: Option<&Attr> = "cachePolicy";
        is_volatile, set_is_volatile: bool = "isVolatile";
        cache, set_cache: Option<i64> = "cache";
        evict, set_evict: Option<i64> = "evict";
    }
}

op_view! {
    TmaStore = "ttng.async_tma_copy_local_to_global" | "ttng.async_tma_reduce" | "ttng.async_tma_scatter";
    operands {
        desc, set_desc: Value = "desc";
        x_offsets, set_x_offsets: Option<Value> = "x_offsets";
        y_offset, set_y_offset: Option<Value> = "y_offset";
        src, set_src: Value = "src";
        coord, set_coord: &[Value] = "coord";
    }
    attrs {
        cache_policy, set_cache_policy: Option<&Attr> = "cachePolicy";
        kind, set_kind: Option<crate::tt::ReduceKind> = "kind";
    }
}
