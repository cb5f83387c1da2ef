//! Affine expressions, and the maps and sets made of them.

mod simplify;
mod spelling;

use std::sync::Arc;

/// An expression over dimensions and symbols. It is simplified as it is built, to the form that MLIR gives it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct AffineExpr(Arc<Node>);

/// The facts beside the kind are kept so that building an expression never walks its operands.
#[derive(Debug, PartialEq, Eq, Hash)]
struct Node {
    kind: AffineExprKind,
    depth: usize,
    has_dimension: bool,
    /// A number that is known to divide it. Zero is divided by all.
    divisor: i64,
}

/// What an [`AffineExpr`] is made of.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum AffineExprKind {
    /// `d0`
    Dimension(usize),
    /// `s0`
    Symbol(usize),
    /// `4`
    Constant(i64),
    /// `d0 + 4`
    Binary(AffineOp, AffineExpr, AffineExpr),
}

/// An operator of an [`AffineExpr`]. A difference is a sum with a product by -1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum AffineOp {
    Add,
    Mul,
    FloorDiv,
    CeilDiv,
    Mod,
}

impl AffineOp {
    /// As written in IR text.
    pub fn name(self) -> &'static str {
        match self {
            Self::Add => "+",
            Self::Mul => "*",
            Self::FloorDiv => "floordiv",
            Self::CeilDiv => "ceildiv",
            Self::Mod => "mod",
        }
    }
}

impl AffineExpr {
    /// The expression that `kind` simplifies to.
    pub fn new(kind: AffineExprKind) -> Self {
        match kind {
            AffineExprKind::Binary(op, lhs, rhs) => simplify::binary(op, &lhs, &rhs),
            leaf => Self::verbatim(leaf),
        }
    }

    /// A number.
    pub fn constant(value: i64) -> Self {
        Self::verbatim(AffineExprKind::Constant(value))
    }

    fn verbatim(kind: AffineExprKind) -> Self {
        let (depth, has_dimension, divisor) = match &kind {
            AffineExprKind::Dimension(_) => (1, true, 1),
            AffineExprKind::Symbol(_) => (1, false, 1),
            AffineExprKind::Constant(value) => (1, false, value.checked_abs().unwrap_or(1)),
            AffineExprKind::Binary(op, lhs, rhs) => (
                lhs.depth().max(rhs.depth()) + 1,
                lhs.has_dimension() || rhs.has_dimension(),
                simplify::known_divisor(*op, lhs, rhs),
            ),
        };
        Self(Arc::new(Node {
            kind,
            depth,
            has_dimension,
            divisor,
        }))
    }

    /// Its parts.
    pub fn kind(&self) -> &AffineExprKind {
        &self.0.kind
    }

    /// How many levels it has: 1 for a name or a number.
    pub fn depth(&self) -> usize {
        self.0.depth
    }

    /// Whether it has anything but symbols and numbers in it.
    pub fn has_dimension(&self) -> bool {
        self.0.has_dimension
    }

    /// The number that it is.
    pub fn as_constant(&self) -> Option<i64> {
        match self.kind() {
            AffineExprKind::Constant(value) => Some(*value),
            _ => None,
        }
    }

    /// Its operands, if its operator is `op`.
    fn operands_of(&self, op: AffineOp) -> Option<(&Self, &Self)> {
        match self.kind() {
            AffineExprKind::Binary(own, lhs, rhs) if *own == op => Some((lhs, rhs)),
            _ => None,
        }
    }

    /// Its operands, if its operator is `op` and the second is a number.
    fn by_constant(&self, op: AffineOp) -> Option<(&Self, i64)> {
        let (lhs, rhs) = self.operands_of(op)?;
        Some((lhs, rhs.as_constant()?))
    }
}

/// `(d0, d1)[s0] -> (d0 + s0, d1)`
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct AffineMap {
    /// How many dimensions it takes.
    pub dimensions: usize,
    /// How many symbols it takes.
    pub symbols: usize,
    /// What it gives.
    pub results: Box<[AffineExpr]>,
}

impl AffineMap {
    /// The dimension that each result is, if all are bare dimensions.
    pub fn result_dimensions(&self) -> Option<Vec<usize>> {
        let dimension = |result: &AffineExpr| match result.kind() {
            AffineExprKind::Dimension(index) => Some(*index),
            _ => None,
        };
        self.results.iter().map(dimension).collect()
    }

    /// Whether it gives its dimensions back in order.
    pub fn is_identity(&self) -> bool {
        self.result_dimensions()
            .is_some_and(|order| order.into_iter().eq(0..self.dimensions))
    }
}

/// `(d0)[s0] : (d0 - s0 >= 0, s0 == 0)`
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct IntegerSet {
    /// How many dimensions it has.
    pub dimensions: usize,
    /// How many symbols it takes.
    pub symbols: usize,
    /// What holds for each of its points.
    pub constraints: Box<[AffineConstraint]>,
}

/// One condition of an [`IntegerSet`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum AffineConstraint {
    /// `expression == 0`
    Zero(AffineExpr),
    /// `expression >= 0`
    NonNegative(AffineExpr),
}
