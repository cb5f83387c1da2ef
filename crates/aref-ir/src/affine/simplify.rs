//! The local rules by which an affine expression is simplified as it is built.
//!
//! They decide which maps are equal and how each prints, so they are MLIR's: numbers move outwards and to the right,
//! and a division goes where it is known to be exact. Arithmetic that would overflow is left undone.

use super::AffineOp::{Add, CeilDiv, FloorDiv, Mod, Mul};
use super::{AffineExpr, AffineExprKind, AffineOp};

pub(super) fn binary(op: AffineOp, lhs: &AffineExpr, rhs: &AffineExpr) -> AffineExpr {
    let simpler = match op {
        Add => sum(lhs, rhs),
        Mul => product(lhs, rhs),
        FloorDiv | CeilDiv => quotient(op, lhs, rhs),
        Mod => remainder(lhs, rhs),
    };
    simpler.unwrap_or_else(|| {
        let (mut lhs, mut rhs) = (lhs.clone(), rhs.clone());
        if matches!(op, Add | Mul) && is_out_of_order(&lhs, &rhs) {
            std::mem::swap(&mut lhs, &mut rhs);
        }
        AffineExpr::verbatim(AffineExprKind::Binary(op, lhs, rhs))
    })
}

fn with_constant(op: AffineOp, lhs: &AffineExpr, rhs: i64) -> AffineExpr {
    binary(op, lhs, &AffineExpr::constant(rhs))
}

/// Two names stand in the order that they are declared in.
fn is_out_of_order(lhs: &AffineExpr, rhs: &AffineExpr) -> bool {
    use AffineExprKind::{Dimension, Symbol};
    match (lhs.kind(), rhs.kind()) {
        (Dimension(first), Dimension(second)) | (Symbol(first), Symbol(second)) => first > second,
        (Symbol(_), Dimension(_)) => true,
        _ => false,
    }
}

/// Whether `lhs` is more nearly a constant than `rhs`.
fn belongs_on_the_right(lhs: &AffineExpr, rhs: &AffineExpr) -> bool {
    lhs.as_constant().is_some() || (!lhs.has_dimension() && rhs.has_dimension())
}

fn sum(lhs: &AffineExpr, rhs: &AffineExpr) -> Option<AffineExpr> {
    if let (Some(a), Some(b)) = (lhs.as_constant(), rhs.as_constant()) {
        return a.checked_add(b).map(AffineExpr::constant);
    }
    if belongs_on_the_right(lhs, rhs) {
        return Some(binary(Add, rhs, lhs));
    }
    if rhs.as_constant() == Some(0) {
        return Some(lhs.clone());
    }
    if let (Some((base, a)), Some(b)) = (lhs.by_constant(Add), rhs.as_constant()) {
        return Some(with_constant(Add, base, a.checked_add(b)?));
    }
    let (left, a) = lhs.by_constant(Mul).unwrap_or((lhs, 1));
    let (right, b) = rhs.by_constant(Mul).unwrap_or((rhs, 1));
    if left == right {
        return Some(with_constant(Mul, left, a.checked_add(b)?));
    }
    if let Some((base, offset)) = lhs.by_constant(Add) {
        return Some(with_constant(Add, &binary(Add, base, rhs), offset));
    }
    hidden_remainder(lhs, rhs)
}

/// `x - (x floordiv q) * q` is `x mod q`, also where `x` is the last term of `lhs`.
fn hidden_remainder(lhs: &AffineExpr, rhs: &AffineExpr) -> Option<AffineExpr> {
    let (scaled, factor) = rhs.operands_of(Mul)?;
    if factor.as_constant() == Some(-1)
        && let Some((rounded, multiplier)) = scaled.operands_of(Mul)
    {
        let is_remainder = rounded.operands_of(FloorDiv) == Some((lhs, multiplier));
        return is_remainder.then(|| binary(Mod, lhs, multiplier));
    }
    let (dividend, divisor) = scaled.operands_of(FloorDiv)?;
    if let Some(modulus @ 1..) = divisor.as_constant()
        && dividend == lhs
        && factor.as_constant() == Some(-modulus)
    {
        return Some(binary(Mod, lhs, divisor));
    }
    let (rest, last) = lhs.operands_of(Add)?;
    Some(binary(Add, rest, &sum(last, rhs)?))
}

fn product(lhs: &AffineExpr, rhs: &AffineExpr) -> Option<AffineExpr> {
    if let (Some(a), Some(b)) = (lhs.as_constant(), rhs.as_constant()) {
        return a.checked_mul(b).map(AffineExpr::constant);
    }
    if belongs_on_the_right(lhs, rhs) {
        return Some(binary(Mul, rhs, lhs));
    }
    match (lhs.by_constant(Mul), rhs.as_constant()) {
        (_, Some(0)) => Some(rhs.clone()),
        (_, Some(1)) => Some(lhs.clone()),
        (Some((base, a)), Some(b)) => Some(with_constant(Mul, base, a.checked_mul(b)?)),
        (Some((base, a)), None) => Some(with_constant(Mul, &binary(Mul, base, rhs), a)),
        (None, _) => None,
    }
}

fn quotient(op: AffineOp, lhs: &AffineExpr, rhs: &AffineExpr) -> Option<AffineExpr> {
    let divisor = rhs.as_constant()?;
    if let Some(dividend) = lhs.as_constant() {
        let truncated = dividend.checked_div(divisor)?;
        let is_negative = (dividend < 0) != (divisor < 0);
        let correction = match op {
            _ if dividend % divisor == 0 => 0,
            FloorDiv => -i64::from(is_negative),
            _ => i64::from(!is_negative),
        };
        return Some(AffineExpr::constant(truncated + correction));
    }
    if divisor == 1 {
        return Some(lhs.clone());
    }
    if let Some((base, factor)) = lhs.by_constant(Mul)
        && factor.checked_rem(divisor) == Some(0)
    {
        return Some(with_constant(Mul, base, factor / divisor));
    }
    let (a, b) = lhs.operands_of(Add)?;
    // Every sum is a multiple of -1 as often as one likes, and each time would walk all of it.
    if op == FloorDiv && divisor != -1 && (is_multiple(a, divisor) || is_multiple(b, divisor)) {
        return Some(binary(Add, &binary(op, a, rhs), &binary(op, b, rhs)));
    }
    None
}

fn remainder(lhs: &AffineExpr, rhs: &AffineExpr) -> Option<AffineExpr> {
    let modulus = rhs.as_constant().filter(|&modulus| modulus > 0)?;
    if let Some(value) = lhs.as_constant() {
        return Some(AffineExpr::constant(value.rem_euclid(modulus)));
    }
    if is_multiple(lhs, modulus) {
        return Some(AffineExpr::constant(0));
    }
    match (lhs.operands_of(Add), lhs.by_constant(Mod)) {
        (Some((a, b)), _) if is_multiple(a, modulus) => Some(binary(Mod, b, rhs)),
        (Some((a, b)), _) if is_multiple(b, modulus) => Some(binary(Mod, a, rhs)),
        (_, Some((base, outer))) if outer > 0 && outer % modulus == 0 => {
            Some(binary(Mod, base, rhs))
        }
        _ => None,
    }
}

fn is_multiple(expression: &AffineExpr, of: i64) -> bool {
    expression.0.divisor.checked_rem(of) == Some(0)
}

/// A number that divides `lhs op rhs`.
pub(super) fn known_divisor(op: AffineOp, lhs: &AffineExpr, rhs: &AffineExpr) -> i64 {
    let (mut a, mut b) = (lhs.0.divisor, rhs.0.divisor);
    match op {
        Mul => a.checked_mul(b).unwrap_or(1),
        Add | Mod => {
            while b != 0 {
                (a, b) = (b, a % b);
            }
            a
        }
        FloorDiv | CeilDiv => match rhs.as_constant() {
            Some(divisor) if is_multiple(lhs, divisor) => (a / divisor).abs(),
            _ => 1,
        },
    }
}
