//! Whether an inner loop can have no trips on some trips of an outer one, and some on others.

use aref_dialects::arith::{self, IntPredicate};
use aref_dialects::{llvm, scf};
use aref_ir::decl::EffectKinds;
use aref_ir::{Module, Value};
use rustc_hash::FxHashSet;

use crate::loops::Loop;

/// Whether `inner`, once it has had a trip, has one on every later trip of `outer`.
pub(super) fn is_emptiness_uniform(m: &Module, inner: Loop, outer: Loop) -> bool {
    let Loop::For(inner) = inner else {
        return false;
    };
    let (lower, upper) = (inner.lower(m), inner.upper(m));
    if range_of(m, lower).1 < range_of(m, upper).0 {
        return true;
    }
    let Loop::For(outer) = outer else {
        return !m.is_defined_in(lower, outer.op()) && !m.is_defined_in(upper, outer.op());
    };
    let induction = outer.induction(m);
    if lower == induction {
        return upper == outer.upper(m);
    }
    !varies(m, lower, outer) && (upper == induction || !varies(m, upper, outer))
}

/// Whether `value` may differ between the trips of `outer`.
fn varies(m: &Module, value: Value, outer: scf::For) -> bool {
    let (mut pending, mut seen) = (vec![value], FxHashSet::default());
    while let Some(value) = pending.pop() {
        if !seen.insert(value) || !m.is_defined_in(value, outer.op()) {
            continue;
        }
        let Some(op) = m.defining_op(value) else {
            return true;
        };
        if !m.regions(op).is_empty() || m.effect_kinds(op).contains(EffectKinds::WRITE) {
            return true;
        }
        pending.extend(m.operands(op));
    }
    false
}

/// The least and the greatest that `value` can be as a signed number, by what the kernel assumes of it.
fn range_of(m: &Module, value: Value) -> (i64, i64) {
    if let Some(constant) = arith::int_value(m, value) {
        return (constant, constant);
    }
    let (mut least, mut greatest) = (i64::MIN, i64::MAX);
    for comparison in m.users(value).filter_map(|user| arith::Cmpi::of(m, user)) {
        let mut users = m.users(comparison.result(m));
        if !users.any(|user| llvm::IntrAssume::of(m, user).is_some()) {
            continue;
        }
        let (predicate, other) = if comparison.lhs(m) == value {
            (comparison.predicate(m), comparison.rhs(m))
        } else {
            (comparison.predicate(m).swapped(), comparison.lhs(m))
        };
        let Some(bound) = arith::int_value(m, other) else {
            continue;
        };
        match predicate {
            IntPredicate::Eq => (least, greatest) = (bound, bound),
            IntPredicate::Sge => least = least.max(bound),
            IntPredicate::Sgt => least = least.max(bound.saturating_add(1)),
            IntPredicate::Sle => greatest = greatest.min(bound),
            IntPredicate::Slt => greatest = greatest.min(bound.saturating_sub(1)),
            _ => {}
        }
    }
    (least, greatest)
}
