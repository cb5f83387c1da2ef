//! `arith`: integer and floating-point arithmetic, on scalars and element by element on tensors.
//!
//! Each op folds exactly as it does in the MLIR that the release was built on.

mod canonicalize;
mod check;
pub(crate) mod flags;
mod fold;
mod ops;
pub(crate) mod predicate;

use aref_ir::decl::Dialect;
use aref_ir::{Attr, AttrKind, Context, InsertPoint, Loc, Module, Op, OpSpec, Type, Value};
use aref_rewrite::Rewriter;

pub use aref_ir::scalar::FloatPredicate;
pub use flags::RoundingMode;
pub(crate) use flags::{FASTMATH, ROUNDING};
pub use ops::divisor;
pub(crate) use ops::{
    BOOL_LIKE, FLOAT_BINARY, FLOAT_LIKE, FLOAT_UNARY, INT_BINARY, INT_LIKE, PURE, bools_like,
    to_nearest,
};
pub use predicate::IntPredicate;

pub use crate::generated::arith::*;

const CONSTANT: &str = "arith.constant";

pub(crate) static DIALECT: Dialect = Dialect::new("arith")
    .inlinable(true)
    .ops(&[ops::INTEGERS, ops::FLOATS, ops::CASTS, ops::OTHERS])
    .attrs(flags::ATTRS)
    .materialize(materialize);

/// The constant op for a number, a `dense` or poison, if `value` can have type `ty`.
pub(crate) fn materialize(context: &Context, value: &Attr, ty: &Type, loc: Loc) -> Option<OpSpec> {
    crate::ub::materialize(context, value, ty, loc).or_else(|| {
        let is_buildable = value.ty() == Some(ty) && check::constant_fault(value).is_none();
        is_buildable.then(|| {
            OpSpec::new(CONSTANT, loc)
                .attr("value", value.clone())
                .result(ty.clone())
        })
    })
}

/// Builds an `arith.constant` of type `i32`.
pub fn constant_i32(rewriter: &mut Rewriter, value: i64) -> Value {
    constant(rewriter, &rewriter.context().i32_attr(value))
}

/// Builds an `arith.constant` of type `i1`.
pub fn constant_bool(rewriter: &mut Rewriter, value: bool) -> Value {
    constant(rewriter, &rewriter.context().bool_attr(value))
}

/// Builds an `arith.constant` of the integer type `ty`.
pub fn build_int(module: &mut Module, point: InsertPoint, loc: Loc, value: i64, ty: Type) -> Value {
    let value = module.context().int_attr(value, ty.clone());
    build_value(
        module,
        point,
        OpSpec::new(CONSTANT, loc).attr("value", value).result(ty),
    )
}

/// Builds an op whose result has the type of its two operands, such as `"arith.addi"`.
pub fn build_binary(
    module: &mut Module,
    point: InsertPoint,
    loc: Loc,
    name: &'static str,
    [lhs, rhs]: [Value; 2],
) -> Value {
    let ty = module.ty(lhs).clone();
    build_value(
        module,
        point,
        OpSpec::new(name, loc).operands([lhs, rhs]).result(ty),
    )
}

/// Builds an `arith.cmpi`.
pub fn build_cmpi(
    module: &mut Module,
    point: InsertPoint,
    loc: Loc,
    predicate: IntPredicate,
    [lhs, rhs]: [Value; 2],
) -> Value {
    let context = module.context();
    let ty = context.with_element(module.ty(lhs), context.i1());
    let spec = OpSpec::new("arith.cmpi", loc).attr("predicate", predicate.attr(context));
    build_value(module, point, spec.operands([lhs, rhs]).result(ty))
}

/// Builds an `arith.select` of a condition, the value if it holds, and the value if it does not.
pub fn build_select(
    module: &mut Module,
    point: InsertPoint,
    loc: Loc,
    operands: [Value; 3],
) -> Value {
    let ty = module.ty(operands[1]).clone();
    build_value(
        module,
        point,
        OpSpec::new("arith.select", loc)
            .operands(operands)
            .result(ty),
    )
}

fn build_value(module: &mut Module, point: InsertPoint, spec: OpSpec) -> Value {
    let op = module.build(point, spec);
    module.result(op, 0)
}

/// The integer that `value` is, if it is a scalar constant. It is sign-extended: `true` is -1.
pub fn int_value(module: &Module, value: Value) -> Option<i64> {
    module.constant(value)?.as_int()
}

/// `%true`, `%c4_i32`, `%c4` for an index, and `%cst` for all else.
fn name_constant(module: &Module, op: Op, name: &mut String) {
    match module.attr(op, "value").map(Attr::kind) {
        Some(AttrKind::Int { value, ty }) if ty.is_int(1) => {
            name.push_str(if *value == 0 { "false" } else { "true" })
        }
        Some(AttrKind::Int { value, ty }) => {
            name.push('c');
            name.push_str(itoa::Buffer::new().format(*value));
            if let Some(width) = ty.int_width() {
                name.push_str("_i");
                name.push_str(itoa::Buffer::new().format(width));
            }
        }
        Some(AttrKind::WideNumber { ty, .. }) if ty.int_width().is_some() => {
            let spelled = module
                .attr(op, "value")
                .map(Attr::to_string)
                .unwrap_or_default();
            name.extend(["c", &spelled.replace(" : ", "_")]);
        }
        _ => name.push_str("cst"),
    }
}
