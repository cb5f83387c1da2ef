//! What `arith.cmpi` and `arith.cmpf` test.

use std::cmp::Ordering;

use aref_ir::decl::EnumDecl;
use aref_ir::{Attr, Context, Module, Op};

macro_rules! int_predicates {
    ($($(#[$doc:meta])* $variant:ident = $name:literal,)*) => {
        /// What an `arith.cmpi` tests.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum IntPredicate {
            $($(#[$doc])* $variant,)*
        }

        const ALL: &[IntPredicate] = &[$(IntPredicate::$variant),*];
        pub(super) const INT_PREDICATES: EnumDecl = EnumDecl::new(&[$(($name, IntPredicate::$variant as i64)),*]).width(64);
    };
}

int_predicates! {
    /// `==`
    Eq = "eq",
    /// `!=`
    Ne = "ne",
    /// Signed `<`
    Slt = "slt",
    /// Signed `<=`
    Sle = "sle",
    /// Signed `>`
    Sgt = "sgt",
    /// Signed `>=`
    Sge = "sge",
    /// Unsigned `<`
    Ult = "ult",
    /// Unsigned `<=`
    Ule = "ule",
    /// Unsigned `>`
    Ugt = "ugt",
    /// Unsigned `>=`
    Uge = "uge",
}

impl IntPredicate {
    /// The predicate of `op`, if it is an `arith.cmpi`.
    pub fn of(module: &Module, op: Op) -> Option<Self> {
        let case = module
            .int_attr(op, "predicate")
            .filter(|_| module.name(op) == "arith.cmpi")?;
        ALL.get(usize::try_from(case).ok()?).copied()
    }

    /// Whether it holds for two integers, both sign-extended from one width.
    pub fn holds(self, lhs: i128, rhs: i128) -> bool {
        // Sign extension keeps the unsigned order too.
        let (signed, unsigned) = (lhs.cmp(&rhs), (lhs as u128).cmp(&(rhs as u128)));
        match self {
            Self::Eq => signed.is_eq(),
            Self::Ne => signed.is_ne(),
            Self::Slt => signed.is_lt(),
            Self::Sle => signed.is_le(),
            Self::Sgt => signed.is_gt(),
            Self::Sge => signed.is_ge(),
            Self::Ult => unsigned.is_lt(),
            Self::Ule => unsigned.is_le(),
            Self::Ugt => unsigned.is_gt(),
            Self::Uge => unsigned.is_ge(),
        }
    }

    /// The predicate that gives the same answer with the operands exchanged.
    #[must_use]
    pub fn swapped(self) -> Self {
        match self {
            Self::Eq | Self::Ne => self,
            Self::Slt => Self::Sgt,
            Self::Sle => Self::Sge,
            Self::Sgt => Self::Slt,
            Self::Sge => Self::Sle,
            Self::Ult => Self::Ugt,
            Self::Ule => Self::Uge,
            Self::Ugt => Self::Ult,
            Self::Uge => Self::Ule,
        }
    }

    pub(super) fn attr(self, context: &Context) -> Attr {
        context.int_attr(self as i64, context.i64())
    }
}

pub(super) const FLOAT_PREDICATES: EnumDecl = EnumDecl::new(&[
    ("false", 0),
    ("oeq", 1),
    ("ogt", 2),
    ("oge", 3),
    ("olt", 4),
    ("ole", 5),
    ("one", 6),
    ("ord", 7),
    ("ueq", 8),
    ("ugt", 9),
    ("uge", 10),
    ("ult", 11),
    ("ule", 12),
    ("une", 13),
    ("uno", 14),
    ("true", 15),
])
.width(64);

/// Whether the float predicate with this number holds for operands in this order; `None` if one is NaN.
pub(super) fn float_predicate_holds(predicate: i64, order: Option<Ordering>) -> bool {
    let name = FLOAT_PREDICATES.name(predicate).unwrap_or("false");
    let Some(order) = order else {
        return name == "true" || name.starts_with('u');
    };
    match name {
        "oeq" | "ueq" => order.is_eq(),
        "one" | "une" => order.is_ne(),
        "ogt" | "ugt" => order.is_gt(),
        "oge" | "uge" => order.is_ge(),
        "olt" | "ult" => order.is_lt(),
        "ole" | "ule" => order.is_le(),
        _ => matches!(name, "ord" | "true"),
    }
}
