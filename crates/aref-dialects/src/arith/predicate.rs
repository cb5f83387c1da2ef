//! What `arith.cmpi` tests.

use aref_ir::scalar::IntOp;
use aref_ir::{Attr, Context, Module, Op};

aref_ir::enum_attr! {
    /// What an `arith.cmpi` tests. Those that start with `s` read their operands as signed, and with `u` as unsigned.
    pub enum IntPredicate: 64 {
        Eq = 0 "eq", Ne = 1 "ne", Slt = 2 "slt", Sle = 3 "sle", Sgt = 4 "sgt", Sge = 5 "sge",
        Ult = 6 "ult", Ule = 7 "ule", Ugt = 8 "ugt", Uge = 9 "uge",
    }
}

impl IntPredicate {
    /// The predicate of `op`, if it is an `arith.cmpi`.
    pub fn of(module: &Module, op: Op) -> Option<Self> {
        Some(super::Cmpi::of(module, op)?.predicate(module))
    }

    /// Whether it holds for two integers, both sign-extended from one width.
    pub fn holds(self, lhs: i128, rhs: i128) -> bool {
        // Sign extension keeps the unsigned order too.
        self.comparison().apply_wide(i128::BITS, lhs, rhs) != Some(0)
    }

    /// Its evaluation.
    pub fn comparison(self) -> IntOp {
        match self {
            Self::Eq => IntOp::Equal,
            Self::Ne => IntOp::NotEqual,
            Self::Slt => IntOp::Less,
            Self::Sle => IntOp::LessOrEqual,
            Self::Sgt => IntOp::Greater,
            Self::Sge => IntOp::GreaterOrEqual,
            Self::Ult => IntOp::LessUnsigned,
            Self::Ule => IntOp::LessOrEqualUnsigned,
            Self::Ugt => IntOp::GreaterUnsigned,
            Self::Uge => IntOp::GreaterOrEqualUnsigned,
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

    /// The predicate that gives the opposite answer.
    #[must_use]
    pub fn inverted(self) -> Self {
        match self {
            Self::Eq => Self::Ne,
            Self::Ne => Self::Eq,
            Self::Slt => Self::Sge,
            Self::Sle => Self::Sgt,
            Self::Sgt => Self::Sle,
            Self::Sge => Self::Slt,
            Self::Ult => Self::Uge,
            Self::Ule => Self::Ugt,
            Self::Ugt => Self::Ule,
            Self::Uge => Self::Ult,
        }
    }

    pub(super) fn attr(self, context: &Context) -> Attr {
        context.int_attr(self as i64, context.i64())
    }
}
