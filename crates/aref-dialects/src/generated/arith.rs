// Generated from the declarations by `cargo test --package aref-dialects --test generated`. Do not edit.
#![cfg_attr(rustfmt, rustfmt_skip)]
#![allow(unused_imports, clippy::too_many_arguments)]

use aref_ir::{Attr, Block, Region, Regions, Type, Value, Values};
use aref_rewrite::view::OpBuilder;
use aref_rewrite::{Rewriter, op_enum, op_view};

op_enum! {
    /// An op of `arith`.
    AnyOp {
        Addf,
        Addi,
        AdduiExtended,
        Andi,
        Bitcast,
        Ceildivsi,
        Ceildivui,
        Cmpf,
        Cmpi,
        Constant,
        Convertf,
        Divf,
        Divsi,
        Divui,
        Extf,
        Extsi,
        Extui,
        Floordivsi,
        FlushDenormals,
        Fptosi,
        Fptoui,
        IndexCast,
        IndexCastui,
        Maximumf,
        Maxnumf,
        Maxsi,
        Maxui,
        Minimumf,
        Minnumf,
        Minsi,
        Minui,
        Mulf,
        Muli,
        MulsiExtended,
        MuluiExtended,
        Negf,
        Ori,
        Remf,
        Remsi,
        Remui,
        ScalingExtf,
        ScalingTruncf,
        Select,
        Shli,
        Shrsi,
        Shrui,
        Sitofp,
        Subf,
        Subi,
        SubuiExtended,
        Truncf,
        Trunci,
        Uitofp,
        Xori,
    }
}

op_view! {
    Addf = "arith.addf";
    operands {
        lhs, set_lhs: Value = "lhs";
        rhs, set_rhs: Value = "rhs";
    }
    results { result: Value = "result"; }
    attrs {
        fastmath, set_fastmath: i64 = "fastmath";
        roundingmode, set_roundingmode: Option<crate::arith::RoundingMode> = "roundingmode";
    }
}

/// Builds `arith.addf`.
#[inline]
pub fn addf(rewriter: &mut Rewriter, lhs: Value, rhs: Value) -> Value {
    OpBuilder::new(rewriter, Addf::NAME)
        .operands("lhs", lhs)
        .operands("rhs", rhs)
        .build_value()
}

op_view! {
    Addi = "arith.addi";
    operands {
        lhs, set_lhs: Value = "lhs";
        rhs, set_rhs: Value = "rhs";
    }
    results { result: Value = "result"; }
    attrs { overflow_flags, set_overflow_flags: i64 = "overflowFlags"; }
}

/// Builds `arith.addi`.
#[inline]
pub fn addi(rewriter: &mut Rewriter, lhs: Value, rhs: Value) -> Value {
    OpBuilder::new(rewriter, Addi::NAME)
        .operands("lhs", lhs)
        .operands("rhs", rhs)
        .build_value()
}

op_view! {
    AdduiExtended = "arith.addui_extended";
    operands {
        lhs, set_lhs: Value = "lhs";
        rhs, set_rhs: Value = "rhs";
    }
    results {
        sum: Value = "sum";
        overflow: Value = "overflow";
    }
}

/// Builds `arith.addui_extended`.
#[inline]
pub fn addui_extended(rewriter: &mut Rewriter, overflow_type: Type, lhs: Value, rhs: Value) -> AdduiExtended {
    AdduiExtended(OpBuilder::new(rewriter, AdduiExtended::NAME)
        .results("overflow", [overflow_type])
        .operands("lhs", lhs)
        .operands("rhs", rhs)
        .build())
}

op_view! {
    Andi = "arith.andi";
    operands {
        lhs, set_lhs: Value = "lhs";
        rhs, set_rhs: Value = "rhs";
    }
    results { result: Value = "result"; }
}

/// Builds `arith.andi`.
#[inline]
pub fn andi(rewriter: &mut Rewriter, lhs: Value, rhs: Value) -> Value {
    OpBuilder::new(rewriter, Andi::NAME)
        .operands("lhs", lhs)
        .operands("rhs", rhs)
        .build_value()
}

op_view! {
    Bitcast = "arith.bitcast";
    operands { in_, set_in: Value = "in"; }
    results { out: Value = "out"; }
}

/// Builds `arith.bitcast`.
#[inline]
pub fn bitcast(rewriter: &mut Rewriter, out_type: Type, in_: Value) -> Value {
    OpBuilder::new(rewriter, Bitcast::NAME)
        .results("out", [out_type])
        .operands("in", in_)
        .build_value()
}

op_view! {
    Ceildivsi = "arith.ceildivsi";
    operands {
        lhs, set_lhs: Value = "lhs";
        rhs, set_rhs: Value = "rhs";
    }
    results { result: Value = "result"; }
}

/// Builds `arith.ceildivsi`.
#[inline]
pub fn ceildivsi(rewriter: &mut Rewriter, lhs: Value, rhs: Value) -> Value {
    OpBuilder::new(rewriter, Ceildivsi::NAME)
        .operands("lhs", lhs)
        .operands("rhs", rhs)
        .build_value()
}

op_view! {
    Ceildivui = "arith.ceildivui";
    operands {
        lhs, set_lhs: Value = "lhs";
        rhs, set_rhs: Value = "rhs";
    }
    results { result: Value = "result"; }
}

/// Builds `arith.ceildivui`.
#[inline]
pub fn ceildivui(rewriter: &mut Rewriter, lhs: Value, rhs: Value) -> Value {
    OpBuilder::new(rewriter, Ceildivui::NAME)
        .operands("lhs", lhs)
        .operands("rhs", rhs)
        .build_value()
}

op_view! {
    Cmpf = "arith.cmpf";
    operands {
        lhs, set_lhs: Value = "lhs";
        rhs, set_rhs: Value = "rhs";
    }
    results { result: Value = "result"; }
    attrs {
        predicate, set_predicate: aref_ir::scalar::FloatPredicate = "predicate";
        fastmath, set_fastmath: i64 = "fastmath";
    }
}

/// Builds `arith.cmpf`.
#[inline]
pub fn cmpf(rewriter: &mut Rewriter, lhs: Value, rhs: Value, predicate: aref_ir::scalar::FloatPredicate) -> Value {
    OpBuilder::new(rewriter, Cmpf::NAME)
        .operands("lhs", lhs)
        .operands("rhs", rhs)
        .attr("predicate", predicate)
        .build_value()
}

op_view! {
    Cmpi = "arith.cmpi";
    operands {
        lhs, set_lhs: Value = "lhs";
        rhs, set_rhs: Value = "rhs";
    }
    results { result: Value = "result"; }
    attrs { predicate, set_predicate: crate::arith::IntPredicate = "predicate"; }
}

/// Builds `arith.cmpi`.
#[inline]
pub fn cmpi(rewriter: &mut Rewriter, lhs: Value, rhs: Value, predicate: crate::arith::IntPredicate) -> Value {
    OpBuilder::new(rewriter, Cmpi::NAME)
        .operands("lhs", lhs)
        .operands("rhs", rhs)
        .attr("predicate", predicate)
        .build_value()
}

op_view! {
    Constant = "arith.constant";
    results { result: Value = "result"; }
    attrs { value, set_value: &Attr = "value"; }
}

/// Builds `arith.constant`.
#[inline]
pub fn constant(rewriter: &mut Rewriter, value: &Attr) -> Value {
    OpBuilder::new(rewriter, Constant::NAME)
        .attr("value", value)
        .build_value()
}

op_view! {
    Convertf = "arith.convertf";
    operands { in_, set_in: Value = "in"; }
    results { out: Value = "out"; }
    attrs {
        roundingmode, set_roundingmode: Option<crate::arith::RoundingMode> = "roundingmode";
        fastmath, set_fastmath: Option<&Attr> = "fastmath";
    }
}

/// Builds `arith.convertf`.
#[inline]
pub fn convertf(rewriter: &mut Rewriter, out_type: Type, in_: Value) -> Value {
    OpBuilder::new(rewriter, Convertf::NAME)
        .results("out", [out_type])
        .operands("in", in_)
        .build_value()
}

op_view! {
    Divf = "arith.divf";
    operands {
        lhs, set_lhs: Value = "lhs";
        rhs, set_rhs: Value = "rhs";
    }
    results { result: Value = "result"; }
    attrs {
        fastmath, set_fastmath: i64 = "fastmath";
        roundingmode, set_roundingmode: Option<crate::arith::RoundingMode> = "roundingmode";
    }
}

/// Builds `arith.divf`.
#[inline]
pub fn divf(rewriter: &mut Rewriter, lhs: Value, rhs: Value) -> Value {
    OpBuilder::new(rewriter, Divf::NAME)
        .operands("lhs", lhs)
        .operands("rhs", rhs)
        .build_value()
}

op_view! {
    Divsi = "arith.divsi";
    operands {
        lhs, set_lhs: Value = "lhs";
        rhs, set_rhs: Value = "rhs";
    }
    results { result: Value = "result"; }
    attrs { is_exact, set_is_exact: bool = "isExact"; }
}

/// Builds `arith.divsi`.
#[inline]
pub fn divsi(rewriter: &mut Rewriter, lhs: Value, rhs: Value) -> Value {
    OpBuilder::new(rewriter, Divsi::NAME)
        .operands("lhs", lhs)
        .operands("rhs", rhs)
        .build_value()
}

op_view! {
    Divui = "arith.divui";
    operands {
        lhs, set_lhs: Value = "lhs";
        rhs, set_rhs: Value = "rhs";
    }
    results { result: Value = "result"; }
    attrs { is_exact, set_is_exact: bool = "isExact"; }
}

/// Builds `arith.divui`.
#[inline]
pub fn divui(rewriter: &mut Rewriter, lhs: Value, rhs: Value) -> Value {
    OpBuilder::new(rewriter, Divui::NAME)
        .operands("lhs", lhs)
        .operands("rhs", rhs)
        .build_value()
}

op_view! {
    Extf = "arith.extf";
    operands { in_, set_in: Value = "in"; }
    results { out: Value = "out"; }
    attrs { fastmath, set_fastmath: Option<&Attr> = "fastmath"; }
}

/// Builds `arith.extf`.
#[inline]
pub fn extf(rewriter: &mut Rewriter, out_type: Type, in_: Value) -> Value {
    OpBuilder::new(rewriter, Extf::NAME)
        .results("out", [out_type])
        .operands("in", in_)
        .build_value()
}

op_view! {
    Extsi = "arith.extsi";
    operands { in_, set_in: Value = "in"; }
    results { out: Value = "out"; }
}

/// Builds `arith.extsi`.
#[inline]
pub fn extsi(rewriter: &mut Rewriter, out_type: Type, in_: Value) -> Value {
    OpBuilder::new(rewriter, Extsi::NAME)
        .results("out", [out_type])
        .operands("in", in_)
        .build_value()
}

op_view! {
    Extui = "arith.extui";
    operands { in_, set_in: Value = "in"; }
    results { out: Value = "out"; }
    attrs { non_neg, set_non_neg: bool = "nonNeg"; }
}

/// Builds `arith.extui`.
#[inline]
pub fn extui(rewriter: &mut Rewriter, out_type: Type, in_: Value) -> Value {
    OpBuilder::new(rewriter, Extui::NAME)
        .results("out", [out_type])
        .operands("in", in_)
        .build_value()
}

op_view! {
    Floordivsi = "arith.floordivsi";
    operands {
        lhs, set_lhs: Value = "lhs";
        rhs, set_rhs: Value = "rhs";
    }
    results { result: Value = "result"; }
}

/// Builds `arith.floordivsi`.
#[inline]
pub fn floordivsi(rewriter: &mut Rewriter, lhs: Value, rhs: Value) -> Value {
    OpBuilder::new(rewriter, Floordivsi::NAME)
        .operands("lhs", lhs)
        .operands("rhs", rhs)
        .build_value()
}

op_view! {
    FlushDenormals = "arith.flush_denormals";
    operands { operand, set_operand: Value = "operand"; }
    results { result: Value = "result"; }
    attrs { fastmath, set_fastmath: i64 = "fastmath"; }
}

/// Builds `arith.flush_denormals`.
#[inline]
pub fn flush_denormals(rewriter: &mut Rewriter, operand: Value) -> Value {
    OpBuilder::new(rewriter, FlushDenormals::NAME)
        .operands("operand", operand)
        .build_value()
}

op_view! {
    Fptosi = "arith.fptosi";
    operands { in_, set_in: Value = "in"; }
    results { out: Value = "out"; }
}

/// Builds `arith.fptosi`.
#[inline]
pub fn fptosi(rewriter: &mut Rewriter, out_type: Type, in_: Value) -> Value {
    OpBuilder::new(rewriter, Fptosi::NAME)
        .results("out", [out_type])
        .operands("in", in_)
        .build_value()
}

op_view! {
    Fptoui = "arith.fptoui";
    operands { in_, set_in: Value = "in"; }
    results { out: Value = "out"; }
}

/// Builds `arith.fptoui`.
#[inline]
pub fn fptoui(rewriter: &mut Rewriter, out_type: Type, in_: Value) -> Value {
    OpBuilder::new(rewriter, Fptoui::NAME)
        .results("out", [out_type])
        .operands("in", in_)
        .build_value()
}

op_view! {
    IndexCast = "arith.index_cast";
    operands { in_, set_in: Value = "in"; }
    results { out: Value = "out"; }
}

/// Builds `arith.index_cast`.
#[inline]
pub fn index_cast(rewriter: &mut Rewriter, out_type: Type, in_: Value) -> Value {
    OpBuilder::new(rewriter, IndexCast::NAME)
        .results("out", [out_type])
        .operands("in", in_)
        .build_value()
}

op_view! {
    IndexCastui = "arith.index_castui";
    operands { in_, set_in: Value = "in"; }
    results { out: Value = "out"; }
    attrs { non_neg, set_non_neg: bool = "nonNeg"; }
}

/// Builds `arith.index_castui`.
#[inline]
pub fn index_castui(rewriter: &mut Rewriter, out_type: Type, in_: Value) -> Value {
    OpBuilder::new(rewriter, IndexCastui::NAME)
        .results("out", [out_type])
        .operands("in", in_)
        .build_value()
}

op_view! {
    Maximumf = "arith.maximumf";
    operands {
        lhs, set_lhs: Value = "lhs";
        rhs, set_rhs: Value = "rhs";
    }
    results { result: Value = "result"; }
    attrs { fastmath, set_fastmath: i64 = "fastmath"; }
}

/// Builds `arith.maximumf`.
#[inline]
pub fn maximumf(rewriter: &mut Rewriter, lhs: Value, rhs: Value) -> Value {
    OpBuilder::new(rewriter, Maximumf::NAME)
        .operands("lhs", lhs)
        .operands("rhs", rhs)
        .build_value()
}

op_view! {
    Maxnumf = "arith.maxnumf";
    operands {
        lhs, set_lhs: Value = "lhs";
        rhs, set_rhs: Value = "rhs";
    }
    results { result: Value = "result"; }
    attrs { fastmath, set_fastmath: i64 = "fastmath"; }
}

/// Builds `arith.maxnumf`.
#[inline]
pub fn maxnumf(rewriter: &mut Rewriter, lhs: Value, rhs: Value) -> Value {
    OpBuilder::new(rewriter, Maxnumf::NAME)
        .operands("lhs", lhs)
        .operands("rhs", rhs)
        .build_value()
}

op_view! {
    Maxsi = "arith.maxsi";
    operands {
        lhs, set_lhs: Value = "lhs";
        rhs, set_rhs: Value = "rhs";
    }
    results { result: Value = "result"; }
}

/// Builds `arith.maxsi`.
#[inline]
pub fn maxsi(rewriter: &mut Rewriter, lhs: Value, rhs: Value) -> Value {
    OpBuilder::new(rewriter, Maxsi::NAME)
        .operands("lhs", lhs)
        .operands("rhs", rhs)
        .build_value()
}

op_view! {
    Maxui = "arith.maxui";
    operands {
        lhs, set_lhs: Value = "lhs";
        rhs, set_rhs: Value = "rhs";
    }
    results { result: Value = "result"; }
}

/// Builds `arith.maxui`.
#[inline]
pub fn maxui(rewriter: &mut Rewriter, lhs: Value, rhs: Value) -> Value {
    OpBuilder::new(rewriter, Maxui::NAME)
        .operands("lhs", lhs)
        .operands("rhs", rhs)
        .build_value()
}

op_view! {
    Minimumf = "arith.minimumf";
    operands {
        lhs, set_lhs: Value = "lhs";
        rhs, set_rhs: Value = "rhs";
    }
    results { result: Value = "result"; }
    attrs { fastmath, set_fastmath: i64 = "fastmath"; }
}

/// Builds `arith.minimumf`.
#[inline]
pub fn minimumf(rewriter: &mut Rewriter, lhs: Value, rhs: Value) -> Value {
    OpBuilder::new(rewriter, Minimumf::NAME)
        .operands("lhs", lhs)
        .operands("rhs", rhs)
        .build_value()
}

op_view! {
    Minnumf = "arith.minnumf";
    operands {
        lhs, set_lhs: Value = "lhs";
        rhs, set_rhs: Value = "rhs";
    }
    results { result: Value = "result"; }
    attrs { fastmath, set_fastmath: i64 = "fastmath"; }
}

/// Builds `arith.minnumf`.
#[inline]
pub fn minnumf(rewriter: &mut Rewriter, lhs: Value, rhs: Value) -> Value {
    OpBuilder::new(rewriter, Minnumf::NAME)
        .operands("lhs", lhs)
        .operands("rhs", rhs)
        .build_value()
}

op_view! {
    Minsi = "arith.minsi";
    operands {
        lhs, set_lhs: Value = "lhs";
        rhs, set_rhs: Value = "rhs";
    }
    results { result: Value = "result"; }
}

/// Builds `arith.minsi`.
#[inline]
pub fn minsi(rewriter: &mut Rewriter, lhs: Value, rhs: Value) -> Value {
    OpBuilder::new(rewriter, Minsi::NAME)
        .operands("lhs", lhs)
        .operands("rhs", rhs)
        .build_value()
}

op_view! {
    Minui = "arith.minui";
    operands {
        lhs, set_lhs: Value = "lhs";
        rhs, set_rhs: Value = "rhs";
    }
    results { result: Value = "result"; }
}

/// Builds `arith.minui`.
#[inline]
pub fn minui(rewriter: &mut Rewriter, lhs: Value, rhs: Value) -> Value {
    OpBuilder::new(rewriter, Minui::NAME)
        .operands("lhs", lhs)
        .operands("rhs", rhs)
        .build_value()
}

op_view! {
    Mulf = "arith.mulf";
    operands {
        lhs, set_lhs: Value = "lhs";
        rhs, set_rhs: Value = "rhs";
    }
    results { result: Value = "result"; }
    attrs {
        fastmath, set_fastmath: i64 = "fastmath";
        roundingmode, set_roundingmode: Option<crate::arith::RoundingMode> = "roundingmode";
    }
}

/// Builds `arith.mulf`.
#[inline]
pub fn mulf(rewriter: &mut Rewriter, lhs: Value, rhs: Value) -> Value {
    OpBuilder::new(rewriter, Mulf::NAME)
        .operands("lhs", lhs)
        .operands("rhs", rhs)
        .build_value()
}

op_view! {
    Muli = "arith.muli";
    operands {
        lhs, set_lhs: Value = "lhs";
        rhs, set_rhs: Value = "rhs";
    }
    results { result: Value = "result"; }
    attrs { overflow_flags, set_overflow_flags: i64 = "overflowFlags"; }
}

/// Builds `arith.muli`.
#[inline]
pub fn muli(rewriter: &mut Rewriter, lhs: Value, rhs: Value) -> Value {
    OpBuilder::new(rewriter, Muli::NAME)
        .operands("lhs", lhs)
        .operands("rhs", rhs)
        .build_value()
}

op_view! {
    MulsiExtended = "arith.mulsi_extended";
    operands {
        lhs, set_lhs: Value = "lhs";
        rhs, set_rhs: Value = "rhs";
    }
    results {
        low: Value = "low";
        high: Value = "high";
    }
}

/// Builds `arith.mulsi_extended`.
#[inline]
pub fn mulsi_extended(rewriter: &mut Rewriter, lhs: Value, rhs: Value) -> MulsiExtended {
    MulsiExtended(OpBuilder::new(rewriter, MulsiExtended::NAME)
        .operands("lhs", lhs)
        .operands("rhs", rhs)
        .build())
}

op_view! {
    MuluiExtended = "arith.mului_extended";
    operands {
        lhs, set_lhs: Value = "lhs";
        rhs, set_rhs: Value = "rhs";
    }
    results {
        low: Value = "low";
        high: Value = "high";
    }
}

/// Builds `arith.mului_extended`.
#[inline]
pub fn mului_extended(rewriter: &mut Rewriter, lhs: Value, rhs: Value) -> MuluiExtended {
    MuluiExtended(OpBuilder::new(rewriter, MuluiExtended::NAME)
        .operands("lhs", lhs)
        .operands("rhs", rhs)
        .build())
}

op_view! {
    Negf = "arith.negf";
    operands { operand, set_operand: Value = "operand"; }
    results { result: Value = "result"; }
    attrs { fastmath, set_fastmath: i64 = "fastmath"; }
}

/// Builds `arith.negf`.
#[inline]
pub fn negf(rewriter: &mut Rewriter, operand: Value) -> Value {
    OpBuilder::new(rewriter, Negf::NAME)
        .operands("operand", operand)
        .build_value()
}

op_view! {
    Ori = "arith.ori";
    operands {
        lhs, set_lhs: Value = "lhs";
        rhs, set_rhs: Value = "rhs";
    }
    results { result: Value = "result"; }
}

/// Builds `arith.ori`.
#[inline]
pub fn ori(rewriter: &mut Rewriter, lhs: Value, rhs: Value) -> Value {
    OpBuilder::new(rewriter, Ori::NAME)
        .operands("lhs", lhs)
        .operands("rhs", rhs)
        .build_value()
}

op_view! {
    Remf = "arith.remf";
    operands {
        lhs, set_lhs: Value = "lhs";
        rhs, set_rhs: Value = "rhs";
    }
    results { result: Value = "result"; }
    attrs { fastmath, set_fastmath: i64 = "fastmath"; }
}

/// Builds `arith.remf`.
#[inline]
pub fn remf(rewriter: &mut Rewriter, lhs: Value, rhs: Value) -> Value {
    OpBuilder::new(rewriter, Remf::NAME)
        .operands("lhs", lhs)
        .operands("rhs", rhs)
        .build_value()
}

op_view! {
    Remsi = "arith.remsi";
    operands {
        lhs, set_lhs: Value = "lhs";
        rhs, set_rhs: Value = "rhs";
    }
    results { result: Value = "result"; }
}

/// Builds `arith.remsi`.
#[inline]
pub fn remsi(rewriter: &mut Rewriter, lhs: Value, rhs: Value) -> Value {
    OpBuilder::new(rewriter, Remsi::NAME)
        .operands("lhs", lhs)
        .operands("rhs", rhs)
        .build_value()
}

op_view! {
    Remui = "arith.remui";
    operands {
        lhs, set_lhs: Value = "lhs";
        rhs, set_rhs: Value = "rhs";
    }
    results { result: Value = "result"; }
}

/// Builds `arith.remui`.
#[inline]
pub fn remui(rewriter: &mut Rewriter, lhs: Value, rhs: Value) -> Value {
    OpBuilder::new(rewriter, Remui::NAME)
        .operands("lhs", lhs)
        .operands("rhs", rhs)
        .build_value()
}

op_view! {
    ScalingExtf = "arith.scaling_extf";
    operands {
        in_, set_in: Value = "in";
        scale, set_scale: Value = "scale";
    }
    results { out: Value = "out"; }
    attrs { fastmath, set_fastmath: Option<&Attr> = "fastmath"; }
}

/// Builds `arith.scaling_extf`.
#[inline]
pub fn scaling_extf(rewriter: &mut Rewriter, out_type: Type, in_: Value, scale: Value) -> Value {
    OpBuilder::new(rewriter, ScalingExtf::NAME)
        .results("out", [out_type])
        .operands("in", in_)
        .operands("scale", scale)
        .build_value()
}

op_view! {
    ScalingTruncf = "arith.scaling_truncf";
    operands {
        in_, set_in: Value = "in";
        scale, set_scale: Value = "scale";
    }
    results { out: Value = "out"; }
    attrs {
        roundingmode, set_roundingmode: Option<crate::arith::RoundingMode> = "roundingmode";
        fastmath, set_fastmath: Option<&Attr> = "fastmath";
    }
}

/// Builds `arith.scaling_truncf`.
#[inline]
pub fn scaling_truncf(rewriter: &mut Rewriter, out_type: Type, in_: Value, scale: Value) -> Value {
    OpBuilder::new(rewriter, ScalingTruncf::NAME)
        .results("out", [out_type])
        .operands("in", in_)
        .operands("scale", scale)
        .build_value()
}

op_view! {
    Select = "arith.select";
    operands {
        condition, set_condition: Value = "condition";
        true_value, set_true_value: Value = "true_value";
        false_value, set_false_value: Value = "false_value";
    }
    results { result: Value = "result"; }
}

/// Builds `arith.select`.
#[inline]
pub fn select(rewriter: &mut Rewriter, condition: Value, true_value: Value, false_value: Value) -> Value {
    OpBuilder::new(rewriter, Select::NAME)
        .operands("condition", condition)
        .operands("true_value", true_value)
        .operands("false_value", false_value)
        .build_value()
}

op_view! {
    Shli = "arith.shli";
    operands {
        lhs, set_lhs: Value = "lhs";
        rhs, set_rhs: Value = "rhs";
    }
    results { result: Value = "result"; }
    attrs { overflow_flags, set_overflow_flags: i64 = "overflowFlags"; }
}

/// Builds `arith.shli`.
#[inline]
pub fn shli(rewriter: &mut Rewriter, lhs: Value, rhs: Value) -> Value {
    OpBuilder::new(rewriter, Shli::NAME)
        .operands("lhs", lhs)
        .operands("rhs", rhs)
        .build_value()
}

op_view! {
    Shrsi = "arith.shrsi";
    operands {
        lhs, set_lhs: Value = "lhs";
        rhs, set_rhs: Value = "rhs";
    }
    results { result: Value = "result"; }
    attrs { is_exact, set_is_exact: bool = "isExact"; }
}

/// Builds `arith.shrsi`.
#[inline]
pub fn shrsi(rewriter: &mut Rewriter, lhs: Value, rhs: Value) -> Value {
    OpBuilder::new(rewriter, Shrsi::NAME)
        .operands("lhs", lhs)
        .operands("rhs", rhs)
        .build_value()
}

op_view! {
    Shrui = "arith.shrui";
    operands {
        lhs, set_lhs: Value = "lhs";
        rhs, set_rhs: Value = "rhs";
    }
    results { result: Value = "result"; }
    attrs { is_exact, set_is_exact: bool = "isExact"; }
}

/// Builds `arith.shrui`.
#[inline]
pub fn shrui(rewriter: &mut Rewriter, lhs: Value, rhs: Value) -> Value {
    OpBuilder::new(rewriter, Shrui::NAME)
        .operands("lhs", lhs)
        .operands("rhs", rhs)
        .build_value()
}

op_view! {
    Sitofp = "arith.sitofp";
    operands { in_, set_in: Value = "in"; }
    results { out: Value = "out"; }
}

/// Builds `arith.sitofp`.
#[inline]
pub fn sitofp(rewriter: &mut Rewriter, out_type: Type, in_: Value) -> Value {
    OpBuilder::new(rewriter, Sitofp::NAME)
        .results("out", [out_type])
        .operands("in", in_)
        .build_value()
}

op_view! {
    Subf = "arith.subf";
    operands {
        lhs, set_lhs: Value = "lhs";
        rhs, set_rhs: Value = "rhs";
    }
    results { result: Value = "result"; }
    attrs {
        fastmath, set_fastmath: i64 = "fastmath";
        roundingmode, set_roundingmode: Option<crate::arith::RoundingMode> = "roundingmode";
    }
}

/// Builds `arith.subf`.
#[inline]
pub fn subf(rewriter: &mut Rewriter, lhs: Value, rhs: Value) -> Value {
    OpBuilder::new(rewriter, Subf::NAME)
        .operands("lhs", lhs)
        .operands("rhs", rhs)
        .build_value()
}

op_view! {
    Subi = "arith.subi";
    operands {
        lhs, set_lhs: Value = "lhs";
        rhs, set_rhs: Value = "rhs";
    }
    results { result: Value = "result"; }
    attrs { overflow_flags, set_overflow_flags: i64 = "overflowFlags"; }
}

/// Builds `arith.subi`.
#[inline]
pub fn subi(rewriter: &mut Rewriter, lhs: Value, rhs: Value) -> Value {
    OpBuilder::new(rewriter, Subi::NAME)
        .operands("lhs", lhs)
        .operands("rhs", rhs)
        .build_value()
}

op_view! {
    SubuiExtended = "arith.subui_extended";
    operands {
        lhs, set_lhs: Value = "lhs";
        rhs, set_rhs: Value = "rhs";
    }
    results {
        diff: Value = "diff";
        borrow: Value = "borrow";
    }
}

/// Builds `arith.subui_extended`.
#[inline]
pub fn subui_extended(rewriter: &mut Rewriter, borrow_type: Type, lhs: Value, rhs: Value) -> SubuiExtended {
    SubuiExtended(OpBuilder::new(rewriter, SubuiExtended::NAME)
        .results("borrow", [borrow_type])
        .operands("lhs", lhs)
        .operands("rhs", rhs)
        .build())
}

op_view! {
    Truncf = "arith.truncf";
    operands { in_, set_in: Value = "in"; }
    results { out: Value = "out"; }
    attrs {
        roundingmode, set_roundingmode: Option<crate::arith::RoundingMode> = "roundingmode";
        fastmath, set_fastmath: Option<&Attr> = "fastmath";
    }
}

/// Builds `arith.truncf`.
#[inline]
pub fn truncf(rewriter: &mut Rewriter, out_type: Type, in_: Value) -> Value {
    OpBuilder::new(rewriter, Truncf::NAME)
        .results("out", [out_type])
        .operands("in", in_)
        .build_value()
}

op_view! {
    Trunci = "arith.trunci";
    operands { in_, set_in: Value = "in"; }
    results { out: Value = "out"; }
    attrs { overflow_flags, set_overflow_flags: Option<i64> = "overflowFlags"; }
}

/// Builds `arith.trunci`.
#[inline]
pub fn trunci(rewriter: &mut Rewriter, out_type: Type, in_: Value) -> Value {
    OpBuilder::new(rewriter, Trunci::NAME)
        .results("out", [out_type])
        .operands("in", in_)
        .build_value()
}

op_view! {
    Uitofp = "arith.uitofp";
    operands { in_, set_in: Value = "in"; }
    results { out: Value = "out"; }
    attrs { non_neg, set_non_neg: bool = "nonNeg"; }
}

/// Builds `arith.uitofp`.
#[inline]
pub fn uitofp(rewriter: &mut Rewriter, out_type: Type, in_: Value) -> Value {
    OpBuilder::new(rewriter, Uitofp::NAME)
        .results("out", [out_type])
        .operands("in", in_)
        .build_value()
}

op_view! {
    Xori = "arith.xori";
    operands {
        lhs, set_lhs: Value = "lhs";
        rhs, set_rhs: Value = "rhs";
    }
    results { result: Value = "result"; }
}

/// Builds `arith.xori`.
#[inline]
pub fn xori(rewriter: &mut Rewriter, lhs: Value, rhs: Value) -> Value {
    OpBuilder::new(rewriter, Xori::NAME)
        .operands("lhs", lhs)
        .operands("rhs", rhs)
        .build_value()
}
