//! The canonicalisation patterns of `arith`. Where two fit one op, they are listed in the order that MLIR tries them.
//!
//! What a pattern builds stands for all the ops that it matched, so its location fuses theirs. As in MLIR, a pattern that
//! matches constants takes the location of the first of them in place of the inner op's.

mod cast;
mod compare;
mod float;
mod int;
mod offsets;
mod select;

use aref_ir::{Loc, Module, Op, Type, Value};
use aref_rewrite::{Canonicalizations, Rewriter, patterns};
use smallvec::SmallVec;

use super::{
    Addf, Addi, AdduiExtended, Bitcast, Cmpf, Cmpi, Extsi, IndexCast, IndexCastui, Muli,
    MulsiExtended, MuluiExtended, Select, Sitofp, Subf, Subi, SubuiExtended, Truncf, Trunci,
    Uitofp,
};
use float::Scaling;
use int::Bitwise;

type Patterns = &'static Canonicalizations;

pub(super) const ADDI: Patterns = patterns![Addi: offsets::add_to_offset, int::add_negated];
pub(super) const SUBI: Patterns =
    patterns![Subi: offsets::subtract_with_offset, int::subtract_own_minuend];
pub(super) const MULI: Patterns = patterns![Muli: offsets::combine_factors];
pub(super) const BITWISE: Patterns =
    patterns![Bitwise: int::combine_masks, compare::negate_comparison, int::narrow_bitwise];
pub(super) const ADDUI_EXTENDED: Patterns = patterns![AdduiExtended: int::drop_carry];
pub(super) const SUBUI_EXTENDED: Patterns = patterns![SubuiExtended: int::drop_borrow];
pub(super) const MULSI_EXTENDED: Patterns =
    patterns![MulsiExtended: int::multiply_by_one, int::drop_signed_high];
pub(super) const MULUI_EXTENDED: Patterns = patterns![MuluiExtended: int::drop_unsigned_high];

pub(super) const ADDF: Patterns = patterns![Addf: float::add_negated];
pub(super) const SUBF: Patterns = patterns![Subf: float::subtract_from_zero];
pub(super) const SCALING: Patterns = patterns![Scaling: float::cancel_signs];

pub(super) const EXTSI: Patterns = patterns![Extsi: cast::extend_zero_extension];
pub(super) const TRUNCI: Patterns =
    patterns![Trunci: cast::truncate_shift, cast::truncate_extension];
pub(super) const TRUNCF: Patterns = patterns![Truncf: cast::truncate_conversion];
pub(super) const SITOFP: Patterns = patterns![Sitofp: cast::convert_extension];
pub(super) const UITOFP: Patterns = patterns![Uitofp: cast::convert_zero_extension];
pub(super) const INDEX_CAST: Patterns = patterns![IndexCast: cast::shorten_signed_index_cast];
pub(super) const INDEX_CASTUI: Patterns = patterns![IndexCastui: cast::shorten_unsigned_index_cast];
pub(super) const BITCAST: Patterns = patterns![Bitcast: cast::join_bitcasts];

pub(super) const CMPI: Patterns = patterns![Cmpi: compare::narrow_equality];
pub(super) const CMPF: Patterns = patterns![Cmpf: compare::compare_as_integers];
pub(super) const SELECT: Patterns = patterns![Select:
    select::swap_on_negation,
    select::to_negation,
    select::skip_inner_select,
    select::to_extremum,
    select::to_extension,
];

aref_rewrite::op_view! {
    Extension = "arith.extsi" | "arith.extui";
    operands { narrow, set_narrow: Value = "in"; }
}

/// The extensions that make `lhs` and `rhs`, if they are of one kind and from one type.
fn alike_extensions(m: &Module, lhs: Value, rhs: Value) -> Option<[Extension; 2]> {
    let (lhs, rhs) = (Extension::defining(m, lhs)?, Extension::defining(m, rhs)?);
    let is_alike =
        m.name(lhs.op()) == m.name(rhs.op()) && m.ty(lhs.narrow(m)) == m.ty(rhs.narrow(m));
    is_alike.then_some([lhs, rhs])
}

/// Makes the builders give a location that fuses those of `matched`.
fn locate_at_all(r: &mut Rewriter, matched: &[Op]) {
    let parts: SmallVec<[Loc; 3]> = matched.iter().map(|&op| r.loc(op)).collect();
    let fused = r.module_mut().fuse_locations(&parts);
    r.at(r.point(), fused);
}

/// Builds an op of the same kind as `model`, with those of its attributes that it declares.
fn build_like(r: &mut Rewriter, model: Op, operands: &[Value], ty: Type) -> Value {
    let is_declared = |name: &str| r.decl(model).is_some_and(|decl| decl.attr(name).is_some());
    let attrs = r
        .attrs(model)
        .filtered(r.context(), |entry| is_declared(entry.name()));
    let spec = r.spec(r.op_name(model).clone()).attrs(attrs);
    r.build_value(spec.operands(operands.iter().copied()).result(ty))
}

/// Builds an integer constant of type `ty`, to whose width `value` is wrapped.
fn build_int(r: &mut Rewriter, value: i128, ty: Type) -> Value {
    let value = r.context().int_attr(value, ty);
    super::constant(r, &value)
}

/// The op that has just been built for `value`.
fn built(m: &Module, value: Value) -> Op {
    m.defining_op(value).expect("a builder returns a result")
}

fn result_type(m: &Module, op: Op) -> Type {
    m.ty(m.result(op, 0)).clone()
}
