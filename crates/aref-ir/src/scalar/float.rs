//! Floating-point arithmetic on the host's `f32` and `f64`, rounded to nearest.
//!
//! A narrower format is computed in `f32` and rounded back. The elementary functions are the host's, as in MLIR, so
//! their last bit can differ between C libraries.

use std::cmp::Ordering;

/// A function of two floats.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum FloatOp {
    Add,
    Sub,
    Mul,
    Div,
    /// Has the sign of the dividend.
    Rem,
    /// A NaN wins, and negative zero is less than zero.
    Maximum,
    Minimum,
    /// A NaN loses, and negative zero is less than zero.
    MaxNumber,
    MinNumber,
    Atan2,
    CopySign,
    Pow,
}

/// A function of one float.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum FloatFunction {
    Neg,
    Abs,
    Acos,
    Acosh,
    Asin,
    Asinh,
    Atan,
    Atanh,
    Cbrt,
    Ceil,
    Cos,
    Cosh,
    Erf,
    Erfc,
    Exp,
    Exp2,
    ExpMinusOne,
    Floor,
    Log,
    Log10,
    LogOnePlus,
    Log2,
    /// Ties go away from zero.
    Round,
    RoundEven,
    Rsqrt,
    Sin,
    Sinh,
    Sqrt,
    Tan,
    Tanh,
    Trunc,
}

/// Defines the evaluation on one host type, given the functions that its standard library lacks or rounds badly.
macro_rules! evaluation {
    ($apply:ident, $float:ty) => {
        impl FloatOp {
            #[doc = concat!("The result in `", stringify!($float), "`.")]
            #[inline(always)]
            pub fn $apply(self, a: $float, b: $float) -> $float {
                match self {
                    Self::Add => a + b,
                    Self::Sub => a - b,
                    Self::Mul => a * b,
                    Self::Div => a / b,
                    Self::Rem => a % b,
                    Self::Maximum | Self::Minimum if a.is_nan() || b.is_nan() => a + b,
                    Self::MaxNumber | Self::MinNumber if a.is_nan() => b,
                    Self::MaxNumber | Self::MinNumber if b.is_nan() => a,
                    Self::Maximum | Self::MaxNumber => std::cmp::max_by(a, b, <$float>::total_cmp),
                    Self::Minimum | Self::MinNumber => std::cmp::min_by(a, b, <$float>::total_cmp),
                    Self::Atan2 => a.atan2(b),
                    Self::CopySign => a.copysign(b),
                    Self::Pow => a.powf(b),
                }
            }
        }

        impl FloatFunction {
            #[doc = concat!("The result in `", stringify!($float), "`.")]
            #[inline(always)]
            pub fn $apply(self, x: $float) -> $float {
                match self {
                    Self::Neg => -x,
                    Self::Abs => x.abs(),
                    Self::Acos => x.acos(),
                    Self::Acosh => libm::Libm::<$float>::acosh(x),
                    Self::Asin => x.asin(),
                    Self::Asinh => libm::Libm::<$float>::asinh(x),
                    Self::Atan => x.atan(),
                    Self::Atanh => libm::Libm::<$float>::atanh(x),
                    Self::Cbrt => x.cbrt(),
                    Self::Ceil => x.ceil(),
                    Self::Cos => x.cos(),
                    Self::Cosh => x.cosh(),
                    Self::Erf => libm::Libm::<$float>::erf(x),
                    Self::Erfc => libm::Libm::<$float>::erfc(x),
                    Self::Exp => x.exp(),
                    Self::Exp2 => x.exp2(),
                    Self::ExpMinusOne => x.exp_m1(),
                    Self::Floor => x.floor(),
                    Self::Log => x.ln(),
                    Self::Log10 => x.log10(),
                    Self::LogOnePlus => x.ln_1p(),
                    Self::Log2 => x.log2(),
                    Self::Round => x.round(),
                    Self::RoundEven => x.round_ties_even(),
                    Self::Rsqrt => 1.0 / x.sqrt(),
                    Self::Sin => x.sin(),
                    Self::Sinh => x.sinh(),
                    Self::Sqrt => x.sqrt(),
                    Self::Tan => x.tan(),
                    Self::Tanh => x.tanh(),
                    Self::Trunc => x.trunc(),
                }
            }
        }
    };
}

evaluation!(apply_f32, f32);
evaluation!(apply_f64, f64);

crate::enum_attr! {
    /// What a comparison of floats tests. If an operand is NaN, the ordered (`o`) ones fail and the unordered (`u`) hold.
    pub enum FloatPredicate: 64 {
        False = 0 "false", Oeq = 1 "oeq", Ogt = 2 "ogt", Oge = 3 "oge", Olt = 4 "olt", Ole = 5 "ole", One = 6 "one",
        Ord = 7 "ord", Ueq = 8 "ueq", Ugt = 9 "ugt", Uge = 10 "uge", Ult = 11 "ult", Ule = 12 "ule", Une = 13 "une",
        Uno = 14 "uno", True = 15 "true",
    }
}

impl FloatPredicate {
    /// Whether it holds for operands in this order, as `partial_cmp` gives it.
    #[inline(always)]
    pub fn holds(self, order: Option<Ordering>) -> bool {
        let Some(order) = order else {
            return self as i64 >= Self::Ueq as i64;
        };
        match self {
            Self::Oeq | Self::Ueq => order.is_eq(),
            Self::One | Self::Une => order.is_ne(),
            Self::Ogt | Self::Ugt => order.is_gt(),
            Self::Oge | Self::Uge => order.is_ge(),
            Self::Olt | Self::Ult => order.is_lt(),
            Self::Ole | Self::Ule => order.is_le(),
            Self::Ord | Self::True => true,
            Self::Uno | Self::False => false,
        }
    }
}

/// A kind of float that an op can test for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum FloatClass {
    Finite,
    Infinite,
    Nan,
    /// Finite, and neither zero nor subnormal.
    Normal,
}

impl FloatClass {
    /// Whether `x`, a number of the format `kind`, is of this class.
    #[inline]
    pub fn contains(self, x: f64, kind: crate::FloatKind) -> bool {
        match self {
            Self::Finite => x.is_finite(),
            Self::Infinite => x.is_infinite(),
            Self::Nan => x.is_nan(),
            Self::Normal => {
                let fraction_width = kind.precision() - 1;
                let has_exponent = kind.encode(x.abs()) >> fraction_width != 0;
                x.is_normal() && (has_exponent || fraction_width == 0)
            }
        }
    }
}
