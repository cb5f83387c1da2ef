//! Finds the one integer through which all inputs steer a protocol, and the values that it can take.

use std::collections::BTreeSet;

use crate::program::{BinaryOp, Expr, Program, Reg, signed_range};

/// Nothing runs for this many trips, and formulas below it cannot overflow.
const FARTHEST: i64 = 1 << 60;

type Range = (i64, i64);

#[derive(Clone, Copy, Debug)]
pub(super) struct Size {
    pub register: Reg,
    pub least: i64,
    pub greatest: i64,
}

/// `inputs` holds each input's range, as its register would hold it.
pub(super) fn find_size(program: &Program, inputs: &[Range]) -> Option<Size> {
    let depends =
        program.input_dependence(|input| inputs[input.index()].0 != inputs[input.index()].1);
    let mut definitions = vec![None; program.registers];
    let mut ranges = vec![None; program.registers];
    for &(reg, expr) in &program.invariants {
        definitions[reg.index()] = Some(expr);
        ranges[reg.index()] = range_of(expr, &ranges, inputs);
    }
    // Registers are numbered in the order of their definitions, so the last is never an operand of the others.
    let mut frontier: BTreeSet<Reg> = program.steering_registers(&depends).into_iter().collect();
    loop {
        let register = frontier.pop_last()?;
        match (ranges[register.index()], definitions[register.index()]?) {
            (Some((least, greatest)), _) if frontier.is_empty() => {
                return Some(Size {
                    register,
                    least: least.max(-FARTHEST),
                    greatest: greatest.min(FARTHEST),
                });
            }
            (_, Expr::Choose { .. }) => return None,
            (_, expr) => {
                frontier.extend(expr.operands().filter(|operand| depends[operand.index()]))
            }
        }
    }
}

/// `None` for what may not be an integer.
fn range_of(expr: Expr, ranges: &[Option<Range>], inputs: &[Range]) -> Option<Range> {
    match expr {
        Expr::Const(value) => Some((value, value)),
        Expr::Choose { input, identity } => {
            ranges[identity.index()].or(Some(inputs[input.index()]))
        }
        Expr::Select {
            condition,
            then,
            otherwise,
        } => {
            let (_, a, b) = (
                ranges[condition.index()]?,
                ranges[then.index()]?,
                ranges[otherwise.index()]?,
            );
            Some((a.0.min(b.0), a.1.max(b.1)))
        }
        Expr::Binary { op, bits, lhs, rhs } => Some(
            binary_range(op, bits, ranges[lhs.index()]?, ranges[rhs.index()]?)
                .unwrap_or(signed_range(bits)),
        ),
        _ => None,
    }
}

fn binary_range(op: BinaryOp, bits: u8, a: Range, b: Range) -> Option<Range> {
    use BinaryOp::*;
    let at_corners = |apply: &dyn Fn(i64, i64) -> Option<i64>| {
        let values = [
            apply(a.0, b.0)?,
            apply(a.0, b.1)?,
            apply(a.1, b.0)?,
            apply(a.1, b.1)?,
        ];
        let ((min, max), least, greatest) = (
            signed_range(bits),
            *values.iter().min()?,
            *values.iter().max()?,
        );
        (min <= least && greatest <= max).then_some((least, greatest))
    };
    match op {
        _ if op.is_comparison() => Some((-1, 0)),
        Add => at_corners(&i64::checked_add),
        Sub => at_corners(&i64::checked_sub),
        Mul => at_corners(&i64::checked_mul),
        Min | Max => at_corners(&|a, b| op.apply(bits, a, b)),
        Div | CeilDiv | FloorDiv | ShiftRight if b.0 > 0 => {
            at_corners(&|a, b| op.apply(bits, a, b))
        }
        Rem if b.0 > 0 => Some((if a.0 < 0 { 1 - b.1 } else { 0 }, b.1 - 1)),
        And if b.0 >= 0 => Some((0, b.1)),
        _ => None,
    }
}
