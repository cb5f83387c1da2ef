// Generated from the declarations by `cargo test --package aref-dialects --test generated`. Do not edit.
#![cfg_attr(rustfmt, rustfmt_skip)]
#![allow(unused_imports, clippy::too_many_arguments)]

use aref_ir::{Attr, Block, Region, Regions, Type, Value, Values};
use aref_rewrite::view::OpBuilder;
use aref_rewrite::{Rewriter, op_enum, op_view};

op_enum! {
    /// An op of `gpu`.
    AnyOp {
        Barrier,
        BlockDim,
        BlockId,
        ClusterBlockId,
        ClusterDim,
        ClusterDimBlocks,
        ClusterId,
        GlobalId,
        GridDim,
        LaneId,
        NumSubgroups,
        SubgroupId,
        SubgroupSize,
        ThreadId,
    }
}

op_view! {
    Barrier = "gpu.barrier";
    attrs {
        address_spaces, set_address_spaces: Option<&[Attr]> = "address_spaces";
        scope, set_scope: Option<i64> = "scope";
    }
}

/// Builds `gpu.barrier`.
#[inline]
pub fn barrier(rewriter: &mut Rewriter) -> Barrier {
    Barrier(OpBuilder::new(rewriter, Barrier::NAME)
        .build())
}

op_view! {
    BlockDim = "gpu.block_dim";
    results { result: Value = "result"; }
    attrs {
        dimension, set_dimension: &Attr = "dimension";
        upper_bound, set_upper_bound: Option<&Attr> = "upper_bound";
    }
}

/// Builds `gpu.block_dim`.
#[inline]
pub fn block_dim(rewriter: &mut Rewriter, dimension: &Attr) -> Value {
    OpBuilder::new(rewriter, BlockDim::NAME)
        .attr("dimension", dimension)
        .build_value()
}

op_view! {
    BlockId = "gpu.block_id";
    results { result: Value = "result"; }
    attrs {
        dimension, set_dimension: &Attr = "dimension";
        upper_bound, set_upper_bound: Option<&Attr> = "upper_bound";
    }
}

/// Builds `gpu.block_id`.
#[inline]
pub fn block_id(rewriter: &mut Rewriter, dimension: &Attr) -> Value {
    OpBuilder::new(rewriter, BlockId::NAME)
        .attr("dimension", dimension)
        .build_value()
}

op_view! {
    ClusterBlockId = "gpu.cluster_block_id";
    results { result: Value = "result"; }
    attrs {
        dimension, set_dimension: &Attr = "dimension";
        upper_bound, set_upper_bound: Option<&Attr> = "upper_bound";
    }
}

/// Builds `gpu.cluster_block_id`.
#[inline]
pub fn cluster_block_id(rewriter: &mut Rewriter, dimension: &Attr) -> Value {
    OpBuilder::new(rewriter, ClusterBlockId::NAME)
        .attr("dimension", dimension)
        .build_value()
}

op_view! {
    ClusterDim = "gpu.cluster_dim";
    results { result: Value = "result"; }
    attrs {
        dimension, set_dimension: &Attr = "dimension";
        upper_bound, set_upper_bound: Option<&Attr> = "upper_bound";
    }
}

/// Builds `gpu.cluster_dim`.
#[inline]
pub fn cluster_dim(rewriter: &mut Rewriter, dimension: &Attr) -> Value {
    OpBuilder::new(rewriter, ClusterDim::NAME)
        .attr("dimension", dimension)
        .build_value()
}

op_view! {
    ClusterDimBlocks = "gpu.cluster_dim_blocks";
    results { result: Value = "result"; }
    attrs {
        dimension, set_dimension: &Attr = "dimension";
        upper_bound, set_upper_bound: Option<&Attr> = "upper_bound";
    }
}

/// Builds `gpu.cluster_dim_blocks`.
#[inline]
pub fn cluster_dim_blocks(rewriter: &mut Rewriter, dimension: &Attr) -> Value {
    OpBuilder::new(rewriter, ClusterDimBlocks::NAME)
        .attr("dimension", dimension)
        .build_value()
}

op_view! {
    ClusterId = "gpu.cluster_id";
    results { result: Value = "result"; }
    attrs {
        dimension, set_dimension: &Attr = "dimension";
        upper_bound, set_upper_bound: Option<&Attr> = "upper_bound";
    }
}

/// Builds `gpu.cluster_id`.
#[inline]
pub fn cluster_id(rewriter: &mut Rewriter, dimension: &Attr) -> Value {
    OpBuilder::new(rewriter, ClusterId::NAME)
        .attr("dimension", dimension)
        .build_value()
}

op_view! {
    GlobalId = "gpu.global_id";
    results { result: Value = "result"; }
    attrs {
        dimension, set_dimension: &Attr = "dimension";
        upper_bound, set_upper_bound: Option<&Attr> = "upper_bound";
    }
}

/// Builds `gpu.global_id`.
#[inline]
pub fn global_id(rewriter: &mut Rewriter, dimension: &Attr) -> Value {
    OpBuilder::new(rewriter, GlobalId::NAME)
        .attr("dimension", dimension)
        .build_value()
}

op_view! {
    GridDim = "gpu.grid_dim";
    results { result: Value = "result"; }
    attrs {
        dimension, set_dimension: &Attr = "dimension";
        upper_bound, set_upper_bound: Option<&Attr> = "upper_bound";
    }
}

/// Builds `gpu.grid_dim`.
#[inline]
pub fn grid_dim(rewriter: &mut Rewriter, dimension: &Attr) -> Value {
    OpBuilder::new(rewriter, GridDim::NAME)
        .attr("dimension", dimension)
        .build_value()
}

op_view! {
    LaneId = "gpu.lane_id";
    results { result: Value = "result"; }
    attrs { upper_bound, set_upper_bound: Option<&Attr> = "upper_bound"; }
}

/// Builds `gpu.lane_id`.
#[inline]
pub fn lane_id(rewriter: &mut Rewriter) -> Value {
    OpBuilder::new(rewriter, LaneId::NAME)
        .build_value()
}

op_view! {
    NumSubgroups = "gpu.num_subgroups";
    results { result: Value = "result"; }
    attrs { upper_bound, set_upper_bound: Option<&Attr> = "upper_bound"; }
}

/// Builds `gpu.num_subgroups`.
#[inline]
pub fn num_subgroups(rewriter: &mut Rewriter) -> Value {
    OpBuilder::new(rewriter, NumSubgroups::NAME)
        .build_value()
}

op_view! {
    SubgroupId = "gpu.subgroup_id";
    results { result: Value = "result"; }
    attrs { upper_bound, set_upper_bound: Option<&Attr> = "upper_bound"; }
}

/// Builds `gpu.subgroup_id`.
#[inline]
pub fn subgroup_id(rewriter: &mut Rewriter) -> Value {
    OpBuilder::new(rewriter, SubgroupId::NAME)
        .build_value()
}

op_view! {
    SubgroupSize = "gpu.subgroup_size";
    results { result: Value = "result"; }
    attrs { upper_bound, set_upper_bound: Option<&Attr> = "upper_bound"; }
}

/// Builds `gpu.subgroup_size`.
#[inline]
pub fn subgroup_size(rewriter: &mut Rewriter) -> Value {
    OpBuilder::new(rewriter, SubgroupSize::NAME)
        .build_value()
}

op_view! {
    ThreadId = "gpu.thread_id";
    results { result: Value = "result"; }
    attrs {
        dimension, set_dimension: &Attr = "dimension";
        upper_bound, set_upper_bound: Option<&Attr> = "upper_bound";
    }
}

/// Builds `gpu.thread_id`.
#[inline]
pub fn thread_id(rewriter: &mut Rewriter, dimension: &Attr) -> Value {
    OpBuilder::new(rewriter, ThreadId::NAME)
        .attr("dimension", dimension)
        .build_value()
}
