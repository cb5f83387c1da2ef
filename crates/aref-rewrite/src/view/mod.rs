//! Typed views of ops, and what builders are made of.
//!
//! A view is an op that is known to be of one kind, with a method for each of its parts. It expects a verified op.
//!
//! ```
//! use aref_ir::{Module, Op, Value};
//!
//! aref_rewrite::op_view! {
//!     Shift = "demo.shift";
//!     operands {
//!         input, set_input: Value = "input";
//!         mask, set_mask: Option<Value> = "mask";
//!     }
//!     results { result: Value = "result"; }
//!     attrs { amount, set_amount: i64 = "amount"; }
//! }
//!
//! fn does_nothing(m: &Module, op: Op) -> bool {
//!     Shift::of(m, op).is_some_and(|shift| shift.amount(m) == 0)
//! }
//! ```

mod builder;

#[doc(hidden)]
pub use aref_ir as ir;
pub use builder::OpBuilder;

/// Defines a typed view of one kind of op, or of several that have parts in common; see [`view`](crate::view).
#[macro_export]
macro_rules! op_view {
    (
        $(#[$meta:meta])*
        $view:ident = $name:literal $(| $other:literal)*;
        $(operands { $($operand:ident, $set_operand:ident: $operand_ty:ty = $operand_role:literal;)* })?
        $(results { $($result:ident: $result_ty:ty = $result_role:literal;)* })?
        $(attrs { $($attr:ident, $set_attr:ident: $attr_ty:ty = $attr_name:literal;)* })?
        $(regions { $($region:ident: $region_ty:ty = $region_index:literal;)* })?
    ) => {
        #[doc = concat!("A view of `", $name, $("` or `", $other,)* "`.")]
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub struct $view(pub(crate) $crate::view::ir::Op);

        #[allow(dead_code)]
        impl $view {
            $crate::op_view!(@name $name $($other)*);

            /// `op`, if it is of this kind.
            #[inline]
            pub fn of(m: &$crate::view::ir::Module, op: $crate::view::ir::Op) -> Option<Self> {
                matches!(m.name(op), $name $(| $other)*).then_some(Self(op))
            }

            /// The op that `value` is a result of, if it is of this kind.
            #[inline]
            pub fn defining(m: &$crate::view::ir::Module, value: $crate::view::ir::Value) -> Option<Self> {
                Self::of(m, m.defining_op(value)?)
            }

            /// The op itself.
            #[inline]
            pub fn op(self) -> $crate::view::ir::Op {
                self.0
            }

            $($(
                #[doc = concat!("Its operand `", $operand_role, "`.")]
                #[inline]
                pub fn $operand(self, m: &$crate::view::ir::Module) -> $operand_ty {
                    $crate::view::ir::parts::OperandPart::get(m, self.0, $operand_role)
                }

                #[doc = concat!("Replaces its operand `", $operand_role, "`.")]
                #[inline]
                pub fn $set_operand(self, m: &mut $crate::view::ir::Module, value: $operand_ty) {
                    m.set_operands_in(self.0, $operand_role, $crate::view::ir::parts::OperandPart::values(&value));
                }
            )*)?

            $($(
                #[doc = concat!("Its result `", $result_role, "`.")]
                #[inline]
                pub fn $result(self, m: &$crate::view::ir::Module) -> $result_ty {
                    $crate::view::ir::parts::ResultPart::get(m, self.0, $result_role)
                }
            )*)?

            $($(
                #[doc = concat!("Its attribute `", $attr_name, "`.")]
                #[inline]
                pub fn $attr(self, m: &$crate::view::ir::Module) -> $attr_ty {
                    $crate::view::ir::parts::AttrPart::get(m, self.0, $attr_name)
                }

                #[doc = concat!("Replaces its attribute `", $attr_name, "`.")]
                #[inline]
                pub fn $set_attr(self, m: &mut $crate::view::ir::Module, value: $attr_ty) {
                    $crate::view::ir::parts::AttrPart::set(value, m, self.0, $attr_name);
                }
            )*)?

            $($(
                #[doc = concat!("Its region `", stringify!($region), "`.")]
                #[inline]
                pub fn $region(self, m: &$crate::view::ir::Module) -> $region_ty {
                    $crate::view::ir::parts::RegionPart::get(m, self.0, $region_index)
                }
            )*)?
        }
    };
    (@name $name:literal) => {
        /// The name of the op.
        pub const NAME: &'static str = $name;
    };
    (@name $($name:literal)*) => {};
}

/// Defines an enum of [views](crate::op_view), for a `match` on the kind of an op.
#[macro_export]
macro_rules! op_enum {
    ($(#[$meta:meta])* $name:ident { $($view:ident),* $(,)? }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        #[allow(missing_docs)]
        pub enum $name {
            $($view($view),)*
        }

        impl $name {
            /// `op`, if it is one of these.
            pub fn of(m: &$crate::view::ir::Module, op: $crate::view::ir::Op) -> Option<Self> {
                match m.name(op) {
                    $($view::NAME => Some(Self::$view($view(op))),)*
                    _ => None,
                }
            }
        }
    };
}
