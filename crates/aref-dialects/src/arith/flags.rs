//! The attributes that relax or refine an op: overflow and fast-math flags, and rounding modes.

use aref_ir::decl::{AttrDecl, AttrShape, EnumAttr, EnumDecl, ParamDecl, ParamSyntax, attr};

pub(crate) const NO_SIGNED_WRAP: i64 = 1;
pub(crate) const NO_UNSIGNED_WRAP: i64 = 2;

pub(super) const NO_NANS: i64 = 2;
pub(super) const NO_SIGNED_ZEROS: i64 = 8;
pub(super) const CONTRACT: i64 = 32;

const OVERFLOW_FLAGS: EnumDecl = EnumDecl::new(&[
    ("none", 0),
    ("nsw", NO_SIGNED_WRAP),
    ("nuw", NO_UNSIGNED_WRAP),
])
.bits(", ");

const FASTMATH_FLAGS: EnumDecl = EnumDecl::new(&[
    ("none", 0),
    ("reassoc", 1),
    ("nnan", NO_NANS),
    ("ninf", 4),
    ("nsz", NO_SIGNED_ZEROS),
    ("arcp", 16),
    ("contract", CONTRACT),
    ("afn", 64),
    ("fast", 127),
])
.bits(",");

aref_ir::enum_attr! {
    /// Which neighbour an inexact result becomes.
    #[non_exhaustive]
    pub enum RoundingMode: 32 {
        NearestEven = 0 "to_nearest_even", Downward = 1 "downward", Upward = 2 "upward",
        TowardZero = 3 "toward_zero", NearestAway = 4 "to_nearest_away",
    }
}

pub(super) const ATTRS: &[ParamDecl] = &[
    ParamDecl::new("arith.overflow", ParamSyntax::Enum(&OVERFLOW_FLAGS)),
    ParamDecl::new("arith.fastmath", ParamSyntax::Enum(&FASTMATH_FLAGS)),
];

pub(super) const OVERFLOW: AttrDecl =
    attr("overflowFlags", AttrShape::Dialect("arith.overflow")).default(0);
pub(crate) const FASTMATH: AttrDecl =
    attr("fastmath", AttrShape::Dialect("arith.fastmath")).default(0);
pub(crate) const ROUNDING: AttrDecl =
    attr("roundingmode", AttrShape::Enum(&RoundingMode::DECL)).optional();
