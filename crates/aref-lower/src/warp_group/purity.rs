//! Which ops may run again, in other warps, with no harm: those that touch no memory, cannot trap and always end.

use aref_ir::decl::Traits;
use aref_ir::{AttrKind, Module, Op, Value, Walk};

use crate::rules::Grouping;

pub(super) fn is_pure(m: &Module, op: Op, grouping: Grouping) -> bool {
    let mut walk = Walk::new(op);
    while let Some(inner) = walk.next_entered(m) {
        if !is_speculatable(m, inner, grouping) {
            return false;
        }
        if !m.has(inner, Traits::RECURSIVE_EFFECTS) {
            walk.skip_nested();
        }
    }
    m.effect_kinds(op).is_empty()
}

fn is_speculatable(m: &Module, op: Op, grouping: Grouping) -> bool {
    let operand = |index: usize| {
        m.operands(op)
            .get(index)
            .and_then(|&value| uniform_constant(m, value))
    };
    match m.name(op) {
        "arith.remui" | "arith.remsi" if !grouping.remainder_traps => true,
        "arith.divui" | "arith.ceildivui" | "arith.remui" | "arith.remsi" => {
            operand(1).is_some_and(|divisor| divisor != 0)
        }
        "arith.divsi" | "arith.ceildivsi" => {
            operand(1).is_some_and(|divisor| !matches!(divisor, 0 | -1))
        }
        "arith.floordivsi" | "scf.if" | "scf.index_switch" => true,
        "scf.for" => operand(2) == Some(1),
        "tt.extern_elementwise" | "tt.elementwise_inline_asm" | "ttg.inline_asm" => {
            m.flag(op, "pure")
        }
        _ => m.has(op, Traits::SPECULATABLE),
    }
}

/// The integer that `value`, or each of its elements, is known to be.
fn uniform_constant(m: &Module, value: Value) -> Option<i64> {
    let constant = m.constant(value)?;
    match constant.kind() {
        AttrKind::Dense { values, .. } if values.len() == 1 => Some(values[0]),
        _ => constant.as_int(),
    }
}
