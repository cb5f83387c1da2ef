//! Patterns of `arith.select`.

use aref_rewrite::Rewriter;

use super::{locate_at_all, result_type};
use crate::arith::{self, Cmpi, IntPredicate, Select, Xori};
use crate::matching::{
    build_not, known_bool, negated, replace, require, require_release, scalar_int,
};
use crate::release::V3_9;

/// `!c ? a : b` is `c ? b : a`.
pub(super) fn swap_on_negation(r: &mut Rewriter, select: Select) -> Option<()> {
    let condition = negated(r, select.condition(r))?;
    let one = Xori::defining(r, select.condition(r))?.rhs(r);
    locate_at_all(r, &[select.op(), r.defining_op(one)?]);
    let value = arith::select(r, condition, select.false_value(r), select.true_value(r));
    replace(r, select.op(), value)
}

/// `c ? false : true` is `!c`.
pub(super) fn to_negation(r: &mut Rewriter, select: Select) -> Option<()> {
    require(!known_bool(r, select.true_value(r))? && known_bool(r, select.false_value(r))?)?;
    let value = build_not(r, select.condition(r));
    replace(r, select.op(), value)
}

/// `c ? a : (c ? b : d)` is `c ? a : d`, and likewise on the other side.
pub(super) fn skip_inner_select(r: &mut Rewriter, outer: Select) -> Option<()> {
    let condition = outer.condition(r);
    let (mut if_true, mut if_false) = (outer.true_value(r), outer.false_value(r));
    let same_choice =
        |value| Select::defining(r, value).filter(|inner| inner.condition(r) == condition);
    let inner = if let Some(inner) = same_choice(if_false) {
        if_false = inner.false_value(r);
        inner
    } else {
        let inner = same_choice(if_true)?;
        if_true = inner.true_value(r);
        inner
    };
    locate_at_all(r, &[outer.op(), inner.op()]);
    let value = arith::select(r, condition, if_true, if_false);
    replace(r, outer.op(), value)
}

/// `a < b ? a : b` is the minimum, and so on.
pub(super) fn to_extremum(r: &mut Rewriter, select: Select) -> Option<()> {
    require_release(r, V3_9)?;
    let test = Cmpi::defining(r, select.condition(r))?;
    let (lhs, rhs) = (test.lhs(r), test.rhs(r));
    let choices = (select.true_value(r), select.false_value(r));
    let predicate = if choices == (lhs, rhs) {
        test.predicate(r)
    } else {
        require(choices == (rhs, lhs))?;
        test.predicate(r).swapped()
    };
    let build = match predicate {
        IntPredicate::Slt | IntPredicate::Sle => arith::minsi,
        IntPredicate::Sgt | IntPredicate::Sge => arith::maxsi,
        IntPredicate::Ult | IntPredicate::Ule => arith::minui,
        IntPredicate::Ugt | IntPredicate::Uge => arith::maxui,
        IntPredicate::Eq | IntPredicate::Ne => return None,
    };
    locate_at_all(r, &[select.op(), test.op()]);
    let value = build(r, lhs, rhs);
    replace(r, select.op(), value)
}

/// `c ? 1 : 0` is `c`, extended.
pub(super) fn to_extension(r: &mut Rewriter, select: Select) -> Option<()> {
    let (if_true, if_false) = (
        scalar_int(r, select.true_value(r))?,
        scalar_int(r, select.false_value(r))?,
    );
    let ty = result_type(r, select.op());
    require(ty.is_signless_int() && !ty.is_int(1))?;
    let flag = match (if_true.signed, if_false.signed) {
        (1, 0) => select.condition(r),
        (0, 1) => build_not(r, select.condition(r)),
        _ => return None,
    };
    let value = arith::extui(r, ty, flag);
    replace(r, select.op(), value)
}
