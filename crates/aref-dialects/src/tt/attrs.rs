//! The enums of `tt` ops, and cache hints.

use aref_ir::decl::{AttrDecl, AttrShape, EnumDecl, ParamDecl, attr};

use crate::record::{Kind, Record, declare, field};
use crate::release::V3_9;

pub(crate) const CACHE_MODIFIERS: EnumDecl = EnumDecl::new(&[
    ("none", 1),
    ("ca", 2),
    ("cg", 3),
    ("wb", 4),
    ("cs", 5),
    ("wt", 6),
    ("cv", 7),
]);
const EVICTION_POLICIES: EnumDecl =
    EnumDecl::new(&[("evict_normal", 1), ("evict_first", 2), ("evict_last", 3)]);

static CACHE_POLICY_FIELDS: Record = Record::bare(
    "tt.cache_policy",
    &[
        field("cache_modifier", Kind::Case(&CACHE_MODIFIERS)),
        field("eviction_policy", Kind::Case(&EVICTION_POLICIES)),
    ],
);

pub(super) static ATTRS: &[ParamDecl] = &[declare!(CACHE_POLICY_FIELDS).since(V3_9)];

// Up to 3.8 an access has `cache` and `evict`; from 3.9 it has `cachePolicy`.
pub(crate) const CACHE: AttrDecl = attr("cache", AttrShape::Enum(&CACHE_MODIFIERS)).default(1);
pub(crate) const EVICT: AttrDecl = attr("evict", AttrShape::Enum(&EVICTION_POLICIES)).default(1);
pub(crate) const CACHE_POLICY: AttrDecl = attr("cachePolicy", AttrShape::Any).optional();
pub(crate) const IS_VOLATILE: AttrDecl = attr("isVolatile", AttrShape::Bool).default(0);

/// A format with the optional clauses for [`CACHE`] and [`EVICT`] between its two halves.
macro_rules! with_cache_clauses {
    ($before:literal, $after:literal) => {
        concat!(
            $before,
            " oilist(`cacheModifier` `=` $cache | `evictionPolicy` `=` $evict) ",
            $after
        )
    };
}
pub(crate) use with_cache_clauses;

pub(crate) const AXIS: AttrDecl = attr("axis", AttrShape::Int(32));
pub(crate) const ORDER: AttrDecl = attr("order", AttrShape::Ints(32));
pub(crate) const PROGRAM_DIM: AttrShape =
    AttrShape::Enum(&EnumDecl::new(&[("x", 0), ("y", 1), ("z", 2)]));
pub(super) const PADDING: AttrShape = AttrShape::Enum(&EnumDecl::new(&[("zero", 1), ("nan", 2)]));

pub(crate) const SEMANTIC: AttrDecl = attr(
    "sem",
    AttrShape::Enum(&EnumDecl::new(&[
        ("relaxed", 1),
        ("acquire", 2),
        ("release", 3),
        ("acq_rel", 4),
    ])),
);
pub(crate) const SCOPE: AttrDecl = attr(
    "scope",
    AttrShape::Enum(&EnumDecl::new(&[("gpu", 1), ("cta", 2), ("sys", 3)])),
);

#[rustfmt::skip]
pub(crate) const RMW_OP: AttrDecl = attr("atomic_rmw_op", AttrShape::Enum(&EnumDecl::new(&[
    ("and", 1), ("or", 2), ("xor", 3), ("add", 4), ("fadd", 5),
    ("max", 6), ("min", 7), ("umax", 8), ("umin", 9), ("exch", 10),
])));

#[rustfmt::skip]
pub(crate) const REDUCE_KIND: AttrDecl = attr("kind", AttrShape::Enum(&EnumDecl::new(&[
    ("add", 1), ("min", 2), ("max", 3), ("inc", 4), ("dec", 5), ("and", 6), ("or", 7), ("xor", 8),
])));

const PRECISIONS: EnumDecl = EnumDecl::new(&[
    ("tf32", 0),
    ("tf32x3", 1),
    ("ieee", 2),
    ("bf16x3", 3),
    ("bf16x6", 4),
]);
pub(crate) const INPUT_PRECISION: AttrDecl =
    attr("inputPrecision", AttrShape::Enum(&PRECISIONS)).default(2);
pub(crate) const MAX_IMPRECISE: AttrDecl =
    attr("maxNumImpreciseAcc", AttrShape::Int(32)).default(0);

/// The 4-bit format of a scaled operand. Two of its values share a byte.
pub(super) const E2M1: i64 = 4;

#[rustfmt::skip]
pub(crate) const SCALED_FORMAT: AttrShape = AttrShape::Enum(&EnumDecl::new(&[
    ("e4m3", 0), ("e5m2", 1), ("e2m3", 2), ("e3m2", 3), ("e2m1", E2M1), ("bf16", 5), ("fp16", 6),
]));
