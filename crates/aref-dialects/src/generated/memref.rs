// Generated from the declarations by `cargo test --package aref-dialects --test generated`. Do not edit.
#![cfg_attr(rustfmt, rustfmt_skip)]
#![allow(unused_imports, clippy::too_many_arguments)]

use aref_ir::{Attr, Block, Region, Regions, Type, Value, Values};
use aref_rewrite::view::OpBuilder;
use aref_rewrite::{Rewriter, op_enum, op_view};

op_enum! {
    /// An op of `memref`.
    AnyOp {
        Alloc,
        Alloca,
        AllocaScope,
        AllocaScopeReturn,
        AssumeAlignment,
        AtomicRmw,
        Cast,
        CollapseShape,
        Copy,
        Dealloc,
        Dim,
        ExpandShape,
        ExtractAlignedPointerAsIndex,
        ExtractStridedMetadata,
        GetGlobal,
        Global,
        Load,
        MemorySpaceCast,
        Rank,
        Realloc,
        ReinterpretCast,
        Reshape,
        Store,
        Subview,
        Transpose,
        View,
    }
}

op_view! {
    Alloc = "memref.alloc";
    operands {
        dynamic_sizes, set_dynamic_sizes: &[Value] = "dynamicSizes";
        symbol_operands, set_symbol_operands: &[Value] = "symbolOperands";
    }
    results { memref: Value = "memref"; }
    attrs { alignment, set_alignment: Option<&Attr> = "alignment"; }
}

/// Builds `memref.alloc`.
#[inline]
pub fn alloc(rewriter: &mut Rewriter, memref_type: Type, dynamic_sizes: &[Value], symbol_operands: &[Value]) -> Value {
    OpBuilder::new(rewriter, Alloc::NAME)
        .results("memref", [memref_type])
        .operands("dynamicSizes", dynamic_sizes)
        .operands("symbolOperands", symbol_operands)
        .build_value()
}

op_view! {
    Alloca = "memref.alloca";
    operands {
        dynamic_sizes, set_dynamic_sizes: &[Value] = "dynamicSizes";
        symbol_operands, set_symbol_operands: &[Value] = "symbolOperands";
    }
    results { memref: Value = "memref"; }
    attrs { alignment, set_alignment: Option<&Attr> = "alignment"; }
}

/// Builds `memref.alloca`.
#[inline]
pub fn alloca(rewriter: &mut Rewriter, memref_type: Type, dynamic_sizes: &[Value], symbol_operands: &[Value]) -> Value {
    OpBuilder::new(rewriter, Alloca::NAME)
        .results("memref", [memref_type])
        .operands("dynamicSizes", dynamic_sizes)
        .operands("symbolOperands", symbol_operands)
        .build_value()
}

op_view! {
    AllocaScope = "memref.alloca_scope";
    results { results: Values = "results"; }
    regions { body_region: Region = 0; }
}

/// Builds `memref.alloca_scope`.
#[inline]
pub fn alloca_scope(rewriter: &mut Rewriter, results_types: impl IntoIterator<Item = Type>, regions: &[Region]) -> AllocaScope {
    AllocaScope(OpBuilder::new(rewriter, AllocaScope::NAME)
        .results("results", results_types)
        .regions(regions)
        .build())
}

op_view! {
    AllocaScopeReturn = "memref.alloca_scope.return";
    operands { values, set_values: &[Value] = "values"; }
}

/// Builds `memref.alloca_scope.return`.
#[inline]
pub fn alloca_scope_return(rewriter: &mut Rewriter, values: &[Value]) -> AllocaScopeReturn {
    AllocaScopeReturn(OpBuilder::new(rewriter, AllocaScopeReturn::NAME)
        .operands("values", values)
        .build())
}

op_view! {
    AssumeAlignment = "memref.assume_alignment";
    operands { memref, set_memref: Value = "memref"; }
    results { result: Value = "result"; }
    attrs { alignment, set_alignment: i64 = "alignment"; }
}

/// Builds `memref.assume_alignment`.
#[inline]
pub fn assume_alignment(rewriter: &mut Rewriter, memref: Value, alignment: i64) -> Value {
    OpBuilder::new(rewriter, AssumeAlignment::NAME)
        .operands("memref", memref)
        .attr("alignment", alignment)
        .build_value()
}

op_view! {
    AtomicRmw = "memref.atomic_rmw";
    operands {
        value, set_value: Value = "value";
        memref, set_memref: Value = "memref";
        indices, set_indices: &[Value] = "indices";
    }
    results { result: Value = "result"; }
    attrs { kind, set_kind: i64 = "kind"; }
}

/// Builds `memref.atomic_rmw`.
#[inline]
pub fn atomic_rmw(rewriter: &mut Rewriter, value: Value, memref: Value, indices: &[Value], kind: i64) -> Value {
    OpBuilder::new(rewriter, AtomicRmw::NAME)
        .operands("value", value)
        .operands("memref", memref)
        .operands("indices", indices)
        .attr("kind", kind)
        .build_value()
}

op_view! {
    Cast = "memref.cast";
    operands { source, set_source: Value = "source"; }
    results { dest: Value = "dest"; }
}

/// Builds `memref.cast`.
#[inline]
pub fn cast(rewriter: &mut Rewriter, dest_type: Type, source: Value) -> Value {
    OpBuilder::new(rewriter, Cast::NAME)
        .results("dest", [dest_type])
        .operands("source", source)
        .build_value()
}

op_view! {
    CollapseShape = "memref.collapse_shape";
    operands { src, set_src: Value = "src"; }
    results { result: Value = "result"; }
    attrs { reassociation, set_reassociation: &[Attr] = "reassociation"; }
}

/// Builds `memref.collapse_shape`.
#[inline]
pub fn collapse_shape(rewriter: &mut Rewriter, result_type: Type, src: Value, reassociation: &[Attr]) -> Value {
    OpBuilder::new(rewriter, CollapseShape::NAME)
        .results("result", [result_type])
        .operands("src", src)
        .attr("reassociation", reassociation)
        .build_value()
}

op_view! {
    Copy = "memref.copy";
    operands {
        source, set_source: Value = "source";
        target, set_target: Value = "target";
    }
}

/// Builds `memref.copy`.
#[inline]
pub fn copy(rewriter: &mut Rewriter, source: Value, target: Value) -> Copy {
    Copy(OpBuilder::new(rewriter, Copy::NAME)
        .operands("source", source)
        .operands("target", target)
        .build())
}

op_view! {
    Dealloc = "memref.dealloc";
    operands { memref, set_memref: Value = "memref"; }
}

/// Builds `memref.dealloc`.
#[inline]
pub fn dealloc(rewriter: &mut Rewriter, memref: Value) -> Dealloc {
    Dealloc(OpBuilder::new(rewriter, Dealloc::NAME)
        .operands("memref", memref)
        .build())
}

op_view! {
    Dim = "memref.dim";
    operands {
        source, set_source: Value = "source";
        index, set_index: Value = "index";
    }
    results { result: Value = "result"; }
}

/// Builds `memref.dim`.
#[inline]
pub fn dim(rewriter: &mut Rewriter, source: Value, index: Value) -> Value {
    OpBuilder::new(rewriter, Dim::NAME)
        .operands("source", source)
        .operands("index", index)
        .build_value()
}

op_view! {
    ExpandShape = "memref.expand_shape";
    operands {
        src, set_src: Value = "src";
        output_shape, set_output_shape: &[Value] = "output_shape";
    }
    results { result: Value = "result"; }
    attrs {
        reassociation, set_reassociation: &[Attr] = "reassociation";
        static_output_shape, set_static_output_shape: &[i64] = "static_output_shape";
    }
}

/// Builds `memref.expand_shape`.
#[inline]
pub fn expand_shape(rewriter: &mut Rewriter, result_type: Type, src: Value, output_shape: &[Value], reassociation: &[Attr], static_output_shape: &[i64]) -> Value {
    OpBuilder::new(rewriter, ExpandShape::NAME)
        .results("result", [result_type])
        .operands("src", src)
        .operands("output_shape", output_shape)
        .attr("reassociation", reassociation)
        .attr("static_output_shape", static_output_shape)
        .build_value()
}

op_view! {
    ExtractAlignedPointerAsIndex = "memref.extract_aligned_pointer_as_index";
    operands { source, set_source: Value = "source"; }
    results { aligned_pointer: Value = "aligned_pointer"; }
}

/// Builds `memref.extract_aligned_pointer_as_index`.
#[inline]
pub fn extract_aligned_pointer_as_index(rewriter: &mut Rewriter, source: Value) -> Value {
    OpBuilder::new(rewriter, ExtractAlignedPointerAsIndex::NAME)
        .operands("source", source)
        .build_value()
}

op_view! {
    ExtractStridedMetadata = "memref.extract_strided_metadata";
    operands { source, set_source: Value = "source"; }
    results {
        base_buffer: Value = "base_buffer";
        offset: Value = "offset";
        sizes: Values = "sizes";
        strides: Values = "strides";
    }
}

/// Builds `memref.extract_strided_metadata`.
#[inline]
pub fn extract_strided_metadata(rewriter: &mut Rewriter, base_buffer_type: Type, sizes_types: impl IntoIterator<Item = Type>, strides_types: impl IntoIterator<Item = Type>, source: Value) -> ExtractStridedMetadata {
    ExtractStridedMetadata(OpBuilder::new(rewriter, ExtractStridedMetadata::NAME)
        .results("base_buffer", [base_buffer_type])
        .results("sizes", sizes_types)
        .results("strides", strides_types)
        .operands("source", source)
        .build())
}

op_view! {
    GetGlobal = "memref.get_global";
    results { result: Value = "result"; }
    attrs { name, set_name: &str = "name"; }
}

/// Builds `memref.get_global`.
#[inline]
pub fn get_global(rewriter: &mut Rewriter, result_type: Type, name: &str) -> Value {
    OpBuilder::new(rewriter, GetGlobal::NAME)
        .results("result", [result_type])
        .attr("name", name)
        .build_value()
}

op_view! {
    Global = "memref.global";
    attrs {
        sym_name, set_sym_name: &str = "sym_name";
        sym_visibility, set_sym_visibility: Option<&str> = "sym_visibility";
        type_, set_type: &Type = "type";
        initial_value, set_initial_value: Option<&Attr> = "initial_value";
        constant, set_constant: bool = "constant";
        alignment, set_alignment: Option<&Attr> = "alignment";
    }
}

/// Builds `memref.global`.
#[inline]
pub fn global(rewriter: &mut Rewriter, sym_name: &str, type_: &Type) -> Global {
    Global(OpBuilder::new(rewriter, Global::NAME)
        .attr("sym_name", sym_name)
        .attr("type", type_)
        .build())
}

op_view! {
    Load = "memref.load";
    operands {
        memref, set_memref: Value = "memref";
        indices, set_indices: &[Value] = "indices";
    }
    results { result: Value = "result"; }
    attrs {
        nontemporal, set_nontemporal: bool = "nontemporal";
        alignment, set_alignment: Option<&Attr> = "alignment";
    }
}

/// Builds `memref.load`.
#[inline]
pub fn load(rewriter: &mut Rewriter, memref: Value, indices: &[Value]) -> Value {
    OpBuilder::new(rewriter, Load::NAME)
        .operands("memref", memref)
        .operands("indices", indices)
        .build_value()
}

op_view! {
    MemorySpaceCast = "memref.memory_space_cast";
    operands { source, set_source: Value = "source"; }
    results { dest: Value = "dest"; }
}

/// Builds `memref.memory_space_cast`.
#[inline]
pub fn memory_space_cast(rewriter: &mut Rewriter, dest_type: Type, source: Value) -> Value {
    OpBuilder::new(rewriter, MemorySpaceCast::NAME)
        .results("dest", [dest_type])
        .operands("source", source)
        .build_value()
}

op_view! {
    Rank = "memref.rank";
    operands { memref, set_memref: Value = "memref"; }
    results { result: Value = "result"; }
}

/// Builds `memref.rank`.
#[inline]
pub fn rank(rewriter: &mut Rewriter, memref: Value) -> Value {
    OpBuilder::new(rewriter, Rank::NAME)
        .operands("memref", memref)
        .build_value()
}

op_view! {
    Realloc = "memref.realloc";
    operands {
        source, set_source: Value = "source";
        dynamic_result_size, set_dynamic_result_size: Option<Value> = "dynamicResultSize";
    }
    results { result: Value = "result"; }
    attrs { alignment, set_alignment: Option<&Attr> = "alignment"; }
}

/// Builds `memref.realloc`.
#[inline]
pub fn realloc(rewriter: &mut Rewriter, result_type: Type, source: Value, dynamic_result_size: Option<Value>) -> Value {
    OpBuilder::new(rewriter, Realloc::NAME)
        .results("result", [result_type])
        .operands("source", source)
        .operands("dynamicResultSize", dynamic_result_size)
        .build_value()
}

op_view! {
    ReinterpretCast = "memref.reinterpret_cast";
    operands {
        source, set_source: Value = "source";
        offsets, set_offsets: &[Value] = "offsets";
        sizes, set_sizes: &[Value] = "sizes";
        strides, set_strides: &[Value] = "strides";
    }
    results { result: Value = "result"; }
    attrs {
        static_offsets, set_static_offsets: &[i64] = "static_offsets";
        static_sizes, set_static_sizes: &[i64] = "static_sizes";
        static_strides, set_static_strides: &[i64] = "static_strides";
    }
}

/// Builds `memref.reinterpret_cast`.
#[inline]
pub fn reinterpret_cast(rewriter: &mut Rewriter, result_type: Type, source: Value, offsets: &[Value], sizes: &[Value], strides: &[Value], static_offsets: &[i64], static_sizes: &[i64], static_strides: &[i64]) -> Value {
    OpBuilder::new(rewriter, ReinterpretCast::NAME)
        .results("result", [result_type])
        .operands("source", source)
        .operands("offsets", offsets)
        .operands("sizes", sizes)
        .operands("strides", strides)
        .attr("static_offsets", static_offsets)
        .attr("static_sizes", static_sizes)
        .attr("static_strides", static_strides)
        .build_value()
}

op_view! {
    Reshape = "memref.reshape";
    operands {
        source, set_source: Value = "source";
        shape, set_shape: Value = "shape";
    }
    results { result: Value = "result"; }
}

/// Builds `memref.reshape`.
#[inline]
pub fn reshape(rewriter: &mut Rewriter, result_type: Type, source: Value, shape: Value) -> Value {
    OpBuilder::new(rewriter, Reshape::NAME)
        .results("result", [result_type])
        .operands("source", source)
        .operands("shape", shape)
        .build_value()
}

op_view! {
    Store = "memref.store";
    operands {
        value, set_value: Value = "value";
        memref, set_memref: Value = "memref";
        indices, set_indices: &[Value] = "indices";
    }
    attrs {
        nontemporal, set_nontemporal: bool = "nontemporal";
        alignment, set_alignment: Option<&Attr> = "alignment";
    }
}

/// Builds `memref.store`.
#[inline]
pub fn store(rewriter: &mut Rewriter, value: Value, memref: Value, indices: &[Value]) -> Store {
    Store(OpBuilder::new(rewriter, Store::NAME)
        .operands("value", value)
        .operands("memref", memref)
        .operands("indices", indices)
        .build())
}

op_view! {
    Subview = "memref.subview";
    operands {
        source, set_source: Value = "source";
        offsets, set_offsets: &[Value] = "offsets";
        sizes, set_sizes: &[Value] = "sizes";
        strides, set_strides: &[Value] = "strides";
    }
    results { result: Value = "result"; }
    attrs {
        static_offsets, set_static_offsets: &[i64] = "static_offsets";
        static_sizes, set_static_sizes: &[i64] = "static_sizes";
        static_strides, set_static_strides: &[i64] = "static_strides";
    }
}

/// Builds `memref.subview`.
#[inline]
pub fn subview(rewriter: &mut Rewriter, result_type: Type, source: Value, offsets: &[Value], sizes: &[Value], strides: &[Value], static_offsets: &[i64], static_sizes: &[i64], static_strides: &[i64]) -> Value {
    OpBuilder::new(rewriter, Subview::NAME)
        .results("result", [result_type])
        .operands("source", source)
        .operands("offsets", offsets)
        .operands("sizes", sizes)
        .operands("strides", strides)
        .attr("static_offsets", static_offsets)
        .attr("static_sizes", static_sizes)
        .attr("static_strides", static_strides)
        .build_value()
}

op_view! {
    Transpose = "memref.transpose";
    operands { source, set_source: Value = "source"; }
    results { result: Value = "result"; }
    attrs { permutation, set_permutation: &Attr = "permutation"; }
}

/// Builds `memref.transpose`.
#[inline]
pub fn transpose(rewriter: &mut Rewriter, result_type: Type, source: Value, permutation: &Attr) -> Value {
    OpBuilder::new(rewriter, Transpose::NAME)
        .results("result", [result_type])
        .operands("source", source)
        .attr("permutation", permutation)
        .build_value()
}

op_view! {
    View = "memref.view";
    operands {
        source, set_source: Value = "source";
        byte_shift, set_byte_shift: Value = "byte_shift";
        sizes, set_sizes: &[Value] = "sizes";
    }
    results { result: Value = "result"; }
}

/// Builds `memref.view`.
#[inline]
pub fn view(rewriter: &mut Rewriter, result_type: Type, source: Value, byte_shift: Value, sizes: &[Value]) -> Value {
    OpBuilder::new(rewriter, View::NAME)
        .results("result", [result_type])
        .operands("source", source)
        .operands("byte_shift", byte_shift)
        .operands("sizes", sizes)
        .build_value()
}
