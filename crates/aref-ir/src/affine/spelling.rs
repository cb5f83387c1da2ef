//! The text of affine expressions, maps and sets.

use std::fmt::{self, Display, Formatter};

use super::AffineOp::{Add, Mul};
use super::{AffineConstraint, AffineExpr, AffineExprKind, AffineMap, IntegerSet};

/// An operand of anything but `+`, which needs parentheses unless it is a name or a number.
struct Tight<'a>(&'a AffineExpr);

impl Display for Tight<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.0.kind() {
            AffineExprKind::Binary(..) => write!(f, "({})", self.0),
            _ => self.0.fmt(f),
        }
    }
}

impl Display for AffineExpr {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.kind() {
            AffineExprKind::Dimension(index) => write!(f, "d{index}"),
            AffineExprKind::Symbol(index) => write!(f, "s{index}"),
            AffineExprKind::Constant(value) => write!(f, "{value}"),
            AffineExprKind::Binary(Add, lhs, rhs) => {
                lhs.fmt(f)?;
                write_term(f, rhs)
            }
            AffineExprKind::Binary(Mul, lhs, rhs) if rhs.as_constant() == Some(-1) => {
                write!(f, "-{}", Tight(lhs))
            }
            AffineExprKind::Binary(op, lhs, rhs) => {
                write!(f, "{} {} {}", Tight(lhs), op.name(), Tight(rhs))
            }
        }
    }
}

/// ` + term`, or a subtraction if it is negative.
fn write_term(f: &mut Formatter<'_>, term: &AffineExpr) -> fmt::Result {
    // The least integer has no opposite.
    const NEGATIVE: std::ops::Range<i64> = -i64::MAX..0;
    match (term.by_constant(Mul), term.as_constant()) {
        (Some((base, -1)), _) if base.operands_of(Add).is_some() => write!(f, " - ({base})"),
        (Some((base, -1)), _) => write!(f, " - {base}"),
        (Some((base, factor)), _) if NEGATIVE.contains(&factor) => {
            write!(f, " - {} * {}", Tight(base), -factor)
        }
        (_, Some(value)) if NEGATIVE.contains(&value) => write!(f, " - {}", -value),
        _ => write!(f, " + {term}"),
    }
}

impl Display for AffineConstraint {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Zero(expression) => write!(f, "{expression} == 0"),
            Self::NonNegative(expression) => write!(f, "{expression} >= 0"),
        }
    }
}

impl Display for AffineMap {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write_names(f, self.dimensions, self.symbols)?;
        write_list(f, " -> (", &self.results, ")")
    }
}

impl Display for IntegerSet {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write_names(f, self.dimensions, self.symbols)?;
        write_list(f, " : (", &self.constraints, ")")
    }
}

fn write_names(f: &mut Formatter<'_>, dimensions: usize, symbols: usize) -> fmt::Result {
    let names = |prefix: char, count| (0..count).map(move |index| format!("{prefix}{index}"));
    write_list(f, "(", names('d', dimensions), ")")?;
    if symbols > 0 {
        write_list(f, "[", names('s', symbols), "]")?;
    }
    Ok(())
}

fn write_list(
    f: &mut Formatter<'_>,
    open: &str,
    items: impl IntoIterator<Item: Display>,
    close: &str,
) -> fmt::Result {
    f.write_str(open)?;
    for (index, item) in items.into_iter().enumerate() {
        write!(f, "{}{item}", if index > 0 { ", " } else { "" })?;
    }
    f.write_str(close)
}
