//! What ops compute on scalars. A declaration names a [`ScalarOp`] for each result, and the folder, an analysis and an
//! executor all evaluate that.
//!
//! An integer is held sign-extended from its width, so `true` is -1. `None` stands for a result that the IR leaves
//! undefined. Every `apply` is small enough to inline: match on the op once, outside a loop over many elements.
//!
//! ```
//! use aref_ir::scalar::IntOp;
//!
//! assert_eq!(IntOp::Add.apply(8, 127, 1), Some(-128));
//! assert_eq!(IntOp::Div.apply(32, 1, 0), None);
//! ```

mod cast;
mod float;
mod int;

pub use cast::{Cast, ScalarType};
pub use float::{FloatClass, FloatFunction, FloatOp, FloatPredicate};
pub use int::{IntFunction, IntOp, wrap};

use crate::decl::Evaluation;
use crate::{Module, Op};

/// One result of an op, as a function of its operands in their order. On tensors it holds element by element.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ScalarOp {
    /// Of two integers of one width.
    Int(IntOp),
    /// Of one integer.
    IntFunction(IntFunction),
    /// Of two floats of one format.
    Float(FloatOp),
    /// Of one float.
    FloatFunction(FloatFunction),
    /// An `i1`, of two floats.
    CompareFloats(FloatPredicate),
    /// An `i1`, of one float.
    Classify(FloatClass),
    /// Its operand in the type of the result.
    Cast(Cast),
    /// The second operand if the first is true, and else the third.
    Select,
    /// `a * b + c` on floats, rounded once.
    Fma,
    /// The [minimum](FloatOp::Minimum) of the third operand and the [maximum](FloatOp::Maximum) of the other two.
    Clamp,
    /// A float to the power of a signed integer.
    PowInt,
}

/// Evaluation.
impl Module {
    /// What the result of `op` with this index computes, if its declaration says.
    #[inline]
    pub fn scalar_op(&self, op: Op, result: usize) -> Option<ScalarOp> {
        match self.decl(op)?.evaluation? {
            Evaluation::Listed(ops) => ops.get(result).copied(),
            Evaluation::Computed(choose) if result == 0 => choose(self, op),
            Evaluation::Computed(_) => None,
        }
    }
}
