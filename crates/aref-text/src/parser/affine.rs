//! `affine_map<...>`, `affine_set<...>` and `strided<...>`.

use std::cell::Cell;

use aref_ir::syntax::ReaderExt;
use aref_ir::{
    AffineConstraint, AffineExpr, AffineExprKind, AffineMap, AffineOp, AttrKind, DYNAMIC,
    IntegerSet, Result,
};
use rustc_hash::FxHashMap;

use super::Parser;
use crate::limits;

/// The dimensions and symbols that a map or a set declares.
#[derive(Default)]
struct Scope<'a> {
    names: FxHashMap<&'a str, AffineExpr>,
    dimensions: usize,
    symbols: usize,
    /// How many parentheses the cursor is inside.
    nesting: Cell<usize>,
}

const PRODUCTS: [AffineOp; 4] = [
    AffineOp::Mul,
    AffineOp::FloorDiv,
    AffineOp::CeilDiv,
    AffineOp::Mod,
];

impl<'a> Parser<'a> {
    /// What follows `affine_map`.
    pub(super) fn affine_map_attr(&mut self) -> Result<AttrKind> {
        self.expect("<")?;
        let map = self.affine_map()?;
        self.expect(">").map(|()| AttrKind::AffineMap(map))
    }

    /// `(d0)[s0] -> (d0 + s0)`
    pub(super) fn affine_map(&mut self) -> Result<AffineMap> {
        let scope = self.affine_scope()?;
        self.expect("->")?;
        let results = self.delimited("(", ")", |parser| parser.affine_sum(&scope))?;
        Ok(AffineMap {
            dimensions: scope.dimensions,
            symbols: scope.symbols,
            results: results.into(),
        })
    }

    /// What follows `affine_set`.
    pub(super) fn integer_set(&mut self) -> Result<AttrKind> {
        self.expect("<")?;
        let scope = self.affine_scope()?;
        self.expect(":")?;
        let mut constraints =
            self.delimited("(", ")", |parser| parser.affine_constraint(&scope))?;
        if constraints.is_empty() {
            constraints.push(AffineConstraint::Zero(AffineExpr::constant(0)));
        }
        self.expect(">")?;
        Ok(AttrKind::IntegerSet(IntegerSet {
            dimensions: scope.dimensions,
            symbols: scope.symbols,
            constraints: constraints.into(),
        }))
    }

    /// What follows `strided`.
    pub(super) fn strided(&mut self) -> Result<AttrKind> {
        let number = |parser: &mut Self| {
            if parser.eat("?") {
                Ok(DYNAMIC)
            } else {
                parser.integer()
            }
        };
        self.expect("<")?;
        let strides = self.delimited("[", "]", number)?.into();
        let mut offset = 0;
        if self.eat(",") {
            self.expect("offset")?;
            self.expect(":")?;
            offset = number(self)?;
        }
        self.expect(">")
            .map(|()| AttrKind::Strided { strides, offset })
    }

    fn affine_scope(&mut self) -> Result<Scope<'a>> {
        let mut scope = Scope::default();
        scope.dimensions = self.affine_names("(", ")", &mut scope, AffineExprKind::Dimension)?;
        if self.peek("[") {
            scope.symbols = self.affine_names("[", "]", &mut scope, AffineExprKind::Symbol)?;
        }
        Ok(scope)
    }

    /// Declares a list of names, and says how many there are.
    fn affine_names(
        &mut self,
        open: &str,
        close: &str,
        scope: &mut Scope<'a>,
        kind: fn(usize) -> AffineExprKind,
    ) -> Result<usize> {
        let mut count = 0;
        self.each_delimited(open, close, |parser| {
            let (start, name) = (parser.offset, parser.keyword("a name")?);
            if scope
                .names
                .insert(name, AffineExpr::new(kind(count)))
                .is_some()
            {
                return Err(
                    parser.error_at(start, format_args!("redefinition of identifier '{name}'"))
                );
            }
            count += 1;
            Ok(())
        })?;
        Ok(count)
    }

    fn affine_constraint(&mut self, scope: &Scope<'a>) -> Result<AffineConstraint> {
        let lhs = self.affine_sum(scope)?;
        let Some(relation) = [">=", "<=", "=="]
            .into_iter()
            .find(|relation| self.eat(relation))
        else {
            return Err(self.expected("'>=', '<=' or '=='"));
        };
        let rhs = self.affine_sum(scope)?;
        Ok(match relation {
            ">=" => AffineConstraint::NonNegative(self.affine_difference(lhs, rhs)?),
            "<=" => AffineConstraint::NonNegative(self.affine_difference(rhs, lhs)?),
            _ => AffineConstraint::Zero(self.affine_difference(lhs, rhs)?),
        })
    }

    fn affine_sum(&mut self, scope: &Scope<'a>) -> Result<AffineExpr> {
        let mut sum = self.affine_product(scope)?;
        loop {
            if self.eat("+") {
                let term = self.affine_product(scope)?;
                sum = self.affine_binary(AffineOp::Add, sum, term)?;
            } else if self.eat("-") {
                let term = self.affine_product(scope)?;
                sum = self.affine_difference(sum, term)?;
            } else {
                return Ok(sum);
            }
        }
    }

    fn affine_product(&mut self, scope: &Scope<'a>) -> Result<AffineExpr> {
        let mut product = self.affine_operand(scope)?;
        loop {
            let start = self.offset;
            let Some(op) = PRODUCTS.into_iter().find(|op| self.eat(op.name())) else {
                return Ok(product);
            };
            let factor = self.affine_operand(scope)?;
            if factor.has_dimension() && (op != AffineOp::Mul || product.has_dimension()) {
                let operand = if op == AffineOp::Mul {
                    "at least one operand"
                } else {
                    "the right operand"
                };
                return Err(self.error_at(
                    start,
                    format_args!(
                        "non-affine expression: {operand} of '{}' has to be either \
                         a constant or symbolic",
                        op.name()
                    ),
                ));
            }
            product = self.affine_binary(op, product, factor)?;
        }
    }

    fn affine_operand(&mut self, scope: &Scope<'a>) -> Result<AffineExpr> {
        let mut negations = 0;
        // A sign before digits is the number's own, so that the least integer can be written.
        while !self.byte_at(self.offset + 1).is_ascii_digit() && self.eat("-") {
            negations += 1;
        }
        let mut operand = self.affine_atom(scope)?;
        for _ in 0..negations {
            operand = self.affine_binary(AffineOp::Mul, operand, AffineExpr::constant(-1))?;
        }
        Ok(operand)
    }

    fn affine_atom(&mut self, scope: &Scope<'a>) -> Result<AffineExpr> {
        if self.peek_number() {
            return self.integer().map(AffineExpr::constant);
        }
        if self.eat("(") {
            let outer = scope.nesting.replace(scope.nesting.get() + 1);
            self.check_affine_depth(outer + 1)?;
            let inner = self.affine_sum(scope)?;
            scope.nesting.set(outer);
            return self.expect(")").map(|()| inner);
        }
        let (start, name) = (self.offset, self.keyword("an affine expression")?);
        let named = scope.names.get(name).cloned();
        named.ok_or_else(|| {
            self.error_at(start, format_args!("use of undeclared identifier '{name}'"))
        })
    }

    fn affine_difference(&self, lhs: AffineExpr, rhs: AffineExpr) -> Result<AffineExpr> {
        let negated = self.affine_binary(AffineOp::Mul, rhs, AffineExpr::constant(-1))?;
        self.affine_binary(AffineOp::Add, lhs, negated)
    }

    fn affine_binary(&self, op: AffineOp, lhs: AffineExpr, rhs: AffineExpr) -> Result<AffineExpr> {
        let expression = AffineExpr::new(AffineExprKind::Binary(op, lhs, rhs));
        self.check_affine_depth(expression.depth())
            .map(|()| expression)
    }

    fn check_affine_depth(&self, depth: usize) -> Result {
        let most = limits::AFFINE_DEPTH;
        if depth > most {
            return Err(self.error(format_args!(
                "this affine expression is deeper than the limit of {most}"
            )));
        }
        Ok(())
    }
}
