//! For each register, the modulus by which its value picks a slot, a parity or a branch.

use num_integer::Integer;

use super::arithmetic::commutes;
use crate::program::{BinaryOp, Expr, Inst, Landmarks, Reg, lcm};
use crate::structure::Structure;

const LARGEST_MODULUS: i64 = 1 << 16;
/// The most cases into which a number is split by its remainder.
pub(super) const MOST_CASES: i64 = 32;

/// The moduli that indices and parities need, and if `with_conditions`, branches and predicates too. One stands for
/// none.
pub(super) fn moduli(structure: &Structure, with_conditions: bool) -> Vec<i64> {
    let program = structure.program;
    let mut unvisited: Vec<(Reg, i64)> = Vec::new();
    for (_, expr) in program.definitions() {
        if let Expr::Slice {
            slicing, offset, ..
        } = expr
        {
            let choices = program.slicings[slicing.index()].choices();
            unvisited.push((
                offset,
                choices
                    .filter(|&choices| choices <= MOST_CASES)
                    .unwrap_or(1),
            ));
        }
    }
    for inst in &program.code {
        let condition = match *inst {
            Inst::Act {
                action, predicate, ..
            } => {
                unvisited.extend(action.parity().map(|parity| (parity, 2)));
                predicate
            }
            Inst::Branch { condition, .. } => Some(condition),
            _ => None,
        };
        unvisited.extend(
            condition
                .filter(|_| with_conditions)
                .map(|condition| (condition, 1)),
        );
    }
    let mut moduli = vec![0; program.registers];
    while let Some((reg, needed)) = unvisited.pop() {
        let modulus = lcm(moduli[reg.index()], needed);
        if modulus > LARGEST_MODULUS || modulus == moduli[reg.index()] {
            continue;
        }
        moduli[reg.index()] = modulus;
        for definition in structure.definitions(reg) {
            match definition.expr {
                Some(Expr::Copy(source)) => unvisited.push((source, modulus)),
                Some(Expr::Select {
                    condition,
                    then,
                    otherwise,
                }) => {
                    unvisited.extend([(condition, 1), (then, modulus), (otherwise, modulus)]);
                }
                Some(Expr::Binary { op, bits, lhs, rhs }) => {
                    let constant = structure
                        .constant(rhs)
                        .or(structure.constant(lhs).filter(|_| commutes(op)));
                    if let Some(needed) = of_operands(op, bits, constant, modulus) {
                        unvisited.extend([(lhs, needed), (rhs, needed)]);
                    }
                }
                _ => {}
            }
        }
    }
    moduli.into_iter().map(|modulus| modulus.max(1)).collect()
}

/// The modulus by which an op's operands decide the remainder of its result.
fn of_operands(op: BinaryOp, bits: u8, constant: Option<i64>, of_result: i64) -> Option<i64> {
    use BinaryOp::*;
    let small = constant.filter(|constant| (0..=LARGEST_MODULUS).contains(constant));
    let span = small.map(|mask| (mask as u64 + 1).next_power_of_two() as i64);
    Some(match op {
        _ if op.is_comparison() => 1,
        Add | Sub | Mul if bits <= 8 => lcm(of_result, 1 << bits),
        Mul => of_result / of_result.gcd(&small.unwrap_or(1)),
        Add | Sub | ShiftLeft | Min | MinUnsigned | Max | MaxUnsigned => of_result,
        Rem | RemUnsigned => small?,
        And => span.unwrap_or(of_result),
        Or | Xor => lcm(of_result, span.unwrap_or(1)),
        _ if of_result == 1 => op.divisor(small?).map(|_| 1)?,
        _ => op.divisor(small?)?.saturating_mul(of_result),
    })
}
