//! How often a counted loop runs, where its bounds alone tell.

use aref_ir::{AttrKind, Module, Op, Value};

use super::For;
use crate::arith::Addi;
use crate::arith::flags::{NO_SIGNED_WRAP, NO_UNSIGNED_WRAP};
use crate::folding::{Int, uniform};
use crate::release::{V3_6, V3_7, V3_8};
use crate::tt;

pub(super) fn of_for(m: &Module, repeat: For) -> Option<u128> {
    let bounds = [repeat.lower(m), repeat.upper(m), repeat.step(m)];
    of_bounds(
        m,
        repeat.op(),
        bounds,
        !m.attrs(repeat.op()).is_empty() && repeat.is_unsigned(m),
    )
}

/// That of one dimension of the loop `op`.
pub(super) fn of_bounds(
    m: &Module,
    op: Op,
    [lower, upper, step]: [Value; 3],
    is_unsigned: bool,
) -> Option<u128> {
    if lower == upper {
        return Some(0);
    }
    let step = number(m, step, is_unsigned);
    // A step that is not positive is undefined behaviour. Each MLIR makes something else of it.
    match step {
        Some(0) if is_after_mlir_22(m, op) => return None,
        Some(..=0) if m.context().version() >= V3_6 && !is_after_mlir_22(m, op) => return Some(0),
        _ => {}
    }
    let distance = distance(m, lower, upper, is_unsigned)?;
    if distance <= 0 {
        return Some(0);
    }
    let step = step.filter(|&step| step > 0)?;
    Some(distance.unsigned_abs().div_ceil(step.unsigned_abs()))
}

fn distance(m: &Module, lower: Value, upper: Value, is_unsigned: bool) -> Option<i128> {
    if let Some(lower) = number(m, lower, is_unsigned) {
        return number(m, upper, is_unsigned)?.checked_sub(lower);
    }
    let sum = Addi::defining(m, upper)?;
    let no_wrap = if is_unsigned {
        NO_UNSIGNED_WRAP
    } else {
        NO_SIGNED_WRAP
    };
    if sum.lhs(m) != lower || sum.overflow_flags(m) & no_wrap == 0 {
        return None;
    }
    number(m, sum.rhs(m), is_unsigned)
}

fn number(m: &Module, value: Value, is_unsigned: bool) -> Option<i128> {
    let constant = m.constant(value)?;
    match constant.kind() {
        AttrKind::Int { value, .. } if !is_unsigned => Some(*value),
        _ => uniform::<Int>(constant)?.unsigned().try_into().ok(),
    }
}

/// Whether the MLIR to match for `op` is later than 22, and so lets a trip count decide where control goes.
///
/// Release 3.7 stands for two: MLIR 22 itself, and in Triton's functions the slightly later one that Triton is built on.
pub(super) fn is_after_mlir_22(m: &Module, op: Op) -> bool {
    let version = m.context().version();
    version >= V3_8
        || (version == V3_7
            && m.ancestors(op)
                .any(|outer| tt::Func::of(m, outer).is_some()))
}
