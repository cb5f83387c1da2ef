//! Rust enums for the attributes that name one of a few cases.

use super::EnumDecl;

/// A Rust enum with a variant for each case of an attribute. [`enum_attr!`](crate::enum_attr) defines one.
pub trait EnumAttr: Copy {
    /// Its cases, for [`AttrShape::Enum`](super::AttrShape::Enum).
    const DECL: EnumDecl;

    /// The variant that has this number.
    fn from_case(case: i64) -> Option<Self>;

    /// Its number.
    fn case(self) -> i64;
}

/// Defines an enum and its [`EnumAttr`]: the width of the integer that holds it, then each case's number and spelling.
///
/// ```
/// use aref_ir::decl::EnumAttr;
///
/// aref_ir::enum_attr! {
///     /// Which way to round.
///     pub enum Rounding: 32 { Down = 0 "down", Up = 1 "up" }
/// }
/// assert_eq!(Rounding::DECL.name(Rounding::Up.case()), Some("up"));
/// ```
#[macro_export]
macro_rules! enum_attr {
    (
        $(#[$meta:meta])*
        $vis:vis enum $name:ident: $width:literal { $($variant:ident = $case:literal $spelling:literal),* $(,)? }
    ) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        $vis enum $name {
            $(#[doc = concat!("`", $spelling, "`")] $variant = $case,)*
        }

        impl $crate::decl::EnumAttr for $name {
            const DECL: $crate::decl::EnumDecl = $crate::decl::EnumDecl::new(&[$(($spelling, $case)),*])
                .width($width)
                .rust_type(concat!(module_path!(), "::", stringify!($name)));

            fn from_case(case: i64) -> Option<Self> {
                match case {
                    $($case => Some(Self::$variant),)*
                    _ => None,
                }
            }

            fn case(self) -> i64 {
                self as i64
            }
        }
    };
}
