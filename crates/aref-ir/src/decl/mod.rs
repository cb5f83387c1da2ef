//! Declaring dialects.
//!
//! An op is declared once, as a row of a constant table. The parser, the printer, the verifier and the rewrite
//! drivers all work from that row.
//!
//! ```
//! use aref_ir::decl::{ANY_INT, Dialect, OpDecl, Traits, one};
//!
//! static DEMO: Dialect = Dialect::new("demo").ops(&[&[OpDecl::new("demo.add")
//!     .operands(&[one("lhs", &ANY_INT), one("rhs", &ANY_INT)])
//!     .results(&[one("result", &ANY_INT)])
//!     .traits(Traits::SAME_TYPE.union(Traits::COMMUTATIVE))
//!     .pure()
//!     .format("$lhs `,` $rhs attr-dict `:` type($result)")]]);
//! ```

mod attr;
mod dialect;
mod effects;
mod enums;
mod flow;
mod inference;
mod op;
mod value;

pub use attr::{AttrDecl, AttrShape, EnumDecl, Presence, attr};
pub use dialect::{Dialect, ParamDecl, ParamSyntax, Registry, Version, Versions};
pub use effects::{Effect, EffectKinds, Effects};
pub use enums::EnumAttr;
pub use flow::{FlowPoint, NarrowFn, RegionFlow, RegionSuccessor, Route, route};
#[doc(hidden)]
pub use inference::TypeSource;
pub use op::{
    Canonicalizer, Evaluation, Fold, FoldFn, Folded, InferFn, OpDecl, RegionDecl, Traits, region,
    regions,
};
pub use value::{
    ANY, ANY_INT, Arity, I1, I32, I64, INDEX, TypeConstraint, TypeRule, ValueDecl, many, one,
    optional, positional_groups,
};

/// Defines `const` builder methods that each set one field.
macro_rules! setters {
    ($($(#[$doc:meta])* $method:ident($argument:ident: $ty:ty) => $field:ident = $value:expr;)*) => {$(
        $(#[$doc])*
        #[must_use]
        pub const fn $method(mut self, $argument: $ty) -> Self {
            self.$field = $value;
            self
        }
    )*};
}
use setters;
