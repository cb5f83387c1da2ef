//! What the canonicalisation patterns of several dialects share.

use aref_ir::decl::Version;
use aref_ir::{Module, Op, Use, Value};
use aref_rewrite::Rewriter;
use smallvec::SmallVec;

use crate::arith::{self, Xori};
use crate::folding::{Int, uniform};

/// Lets a pattern go on with `?` only if `holds`.
pub(crate) fn require(holds: bool) -> Option<()> {
    holds.then_some(())
}

/// Lets a pattern go on only in the release `first` and later ones.
pub(crate) fn require_release(m: &Module, first: Version) -> Option<()> {
    require(m.context().version() >= first)
}

/// The integer that `value` is, or that all of its elements are.
pub(crate) fn uniform_int(m: &Module, value: Value) -> Option<Int> {
    uniform(m.constant(value)?)
}

/// The integer that `value` is, if it is a scalar.
pub(crate) fn scalar_int(m: &Module, value: Value) -> Option<Int> {
    let ty = m.ty(value);
    uniform_int(m, value).filter(|_| ty.element() == ty)
}

/// The `i1` that `value` is.
pub(crate) fn known_bool(m: &Module, value: Value) -> Option<bool> {
    m.constant(value)?.as_bool()
}

/// The `i1` that `value` is the negation of.
pub(crate) fn negated(m: &Module, value: Value) -> Option<Value> {
    let not = Xori::defining(m, value)?;
    require(known_bool(m, not.rhs(m))?)?;
    Some(not.lhs(m))
}

pub(crate) fn build_not(r: &mut Rewriter, value: Value) -> Value {
    let one = arith::constant_bool(r, true);
    arith::xori(r, value, one)
}

/// Ends a pattern by replacing the one result of `op`.
pub(crate) fn replace(r: &mut Rewriter, op: Op, value: Value) -> Option<()> {
    r.replace(op, [value]);
    Some(())
}

/// The uses of `value` by the ops that `is_inside` accepts, newest first. `inside` lists the same ops.
///
/// It goes through the shorter list, since one condition may guard thousands of small regions.
pub(crate) fn uses_among(
    m: &Module,
    value: Value,
    mut inside: impl Iterator<Item = Op>,
    is_inside: impl Fn(Op) -> bool,
) -> SmallVec<[Use; 4]> {
    const FEW_USES: usize = 64;
    let mut further_users = m.users(value).skip(FEW_USES);
    let mut uses = SmallVec::new();
    while further_users.next().is_some() {
        let Some(op) = inside.next() else {
            uses.reverse();
            return uses;
        };
        let indices = (0..m.operands(op).len()).filter(|&index| m.operands(op)[index] == value);
        uses.extend(indices.map(|index| Use { op, index }));
    }
    m.uses(value)
        .filter(|operand| is_inside(operand.op))
        .collect()
}
