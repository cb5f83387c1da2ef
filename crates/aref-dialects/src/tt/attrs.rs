//! The enums of `tt` ops, and cache hints.

use aref_ir::decl::{AttrDecl, AttrShape, EnumAttr, EnumDecl, ParamDecl, attr};
use aref_ir::enum_attr;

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
pub(crate) const PROGRAM_DIM: AttrShape = AttrShape::Enum(&ProgramDim::DECL);
pub(super) const PADDING: AttrShape = AttrShape::Enum(&Padding::DECL);
pub(crate) const SEMANTIC: AttrDecl = attr("sem", AttrShape::Enum(&MemSemantic::DECL));
pub(crate) const SCOPE: AttrDecl = attr("scope", AttrShape::Enum(&MemScope::DECL));
pub(crate) const RMW_OP: AttrDecl = attr("atomic_rmw_op", AttrShape::Enum(&RmwOp::DECL));
pub(crate) const REDUCE_KIND: AttrDecl = attr("kind", AttrShape::Enum(&ReduceKind::DECL));
pub(crate) const INPUT_PRECISION: AttrDecl =
    attr("inputPrecision", AttrShape::Enum(&InputPrecision::DECL))
        .default(InputPrecision::Ieee as i64);
pub(crate) const MAX_IMPRECISE: AttrDecl =
    attr("maxNumImpreciseAcc", AttrShape::Int(32)).default(0);
pub(crate) const SCALED_FORMAT: AttrShape = AttrShape::Enum(&ScaledFormat::DECL);

/// The 4-bit format of a scaled operand. Two of its values share a byte.
pub(super) const E2M1: i64 = ScaledFormat::E2m1 as i64;

enum_attr! {
    /// An axis of the launch grid.
    pub enum ProgramDim: 32 { X = 0 "x", Y = 1 "y", Z = 2 "z" }
}

enum_attr! {
    /// What a load gives outside its array.
    #[non_exhaustive]
    pub enum Padding: 32 { Zero = 1 "zero", Nan = 2 "nan" }
}

enum_attr! {
    /// How an atomic access is ordered with others.
    #[non_exhaustive]
    pub enum MemSemantic: 32 {
        Relaxed = 1 "relaxed", Acquire = 2 "acquire", Release = 3 "release", AcquireRelease = 4 "acq_rel",
    }
}

enum_attr! {
    /// Whom an atomic access synchronises with.
    #[non_exhaustive]
    pub enum MemScope: 32 { Gpu = 1 "gpu", Cta = 2 "cta", System = 3 "sys" }
}

enum_attr! {
    /// How an atomic read-modify-write combines two values.
    #[non_exhaustive]
    pub enum RmwOp: 32 {
        And = 1 "and", Or = 2 "or", Xor = 3 "xor", Add = 4 "add", Fadd = 5 "fadd",
        Max = 6 "max", Min = 7 "min", Umax = 8 "umax", Umin = 9 "umin", Exch = 10 "exch",
    }
}

enum_attr! {
    /// How a TMA reduction combines two values.
    #[non_exhaustive]
    pub enum ReduceKind: 32 {
        Add = 1 "add", Min = 2 "min", Max = 3 "max", Inc = 4 "inc", Dec = 5 "dec",
        And = 6 "and", Or = 7 "or", Xor = 8 "xor",
    }
}

enum_attr! {
    /// How a matrix product treats `f32` factors.
    #[non_exhaustive]
    pub enum InputPrecision: 32 {
        Tf32 = 0 "tf32", Tf32x3 = 1 "tf32x3", Ieee = 2 "ieee", Bf16x3 = 3 "bf16x3", Bf16x6 = 4 "bf16x6",
    }
}

enum_attr! {
    /// The format of a factor of a scaled matrix product.
    #[non_exhaustive]
    pub enum ScaledFormat: 32 {
        E4m3 = 0 "e4m3", E5m2 = 1 "e5m2", E2m3 = 2 "e2m3", E3m2 = 3 "e3m2", E2m1 = 4 "e2m1",
        Bf16 = 5 "bf16", Fp16 = 6 "fp16",
    }
}

enum_attr! {
    /// How `tt.fp_to_fp` rounds.
    #[non_exhaustive]
    pub enum Rounding: 32 { TowardZero = 0 "rtz", NearestEven = 1 "rtne" }
}

enum_attr! {
    /// Whether `tt.clampf` lets a NaN through.
    #[non_exhaustive]
    pub enum PropagateNan: 32 { None = 0 "none", All = 0xFFFF "all" }
}
