//! `ub`: poison values and unreachable code.

use aref_ir::decl::{ANY, AttrShape, Dialect, OpDecl, ParamDecl, ParamSyntax, Traits, attr, one};
use aref_ir::syntax::{Directive, OpDraft, OpReader};
use aref_ir::{Attr, Context, InsertPoint, Loc, Module, OpSpec, Result, Type, Value};

use crate::release::V3_7;

pub use crate::generated::ub::*;

/// The name of both the op and its value.
const POISON: &str = "ub.poison";

pub(crate) static DIALECT: Dialect = Dialect::new("ub")
    .inlinable(true)
    .attrs(&[ParamDecl::new(POISON, ParamSyntax::Unit)])
    .materialize(materialize)
    .ops(&[&[
        OpDecl::new(POISON)
            .results(&[one("result", &ANY)])
            .attrs(&[attr("value", AttrShape::Dialect(POISON))])
            .traits(Traits::CONSTANT)
            .pure()
            .format("attr-dict `` custom<Value>($value) `:` type($result)")
            .directives(&[Directive::new("Value", read_value, |_, _, _| {})]),
        OpDecl::new("ub.unreachable")
            .since(V3_7)
            .traits(Traits::TERMINATOR)
            .format("attr-dict"),
    ]]);

/// Builds a `ub.poison` of type `ty`.
pub fn build_poison(module: &mut Module, point: InsertPoint, loc: Loc, ty: Type) -> Value {
    let op = module.build(point, poison_spec(module.context(), ty, loc));
    module.result(op, 0)
}

/// Whether `constant` is `#ub.poison`.
pub fn is_poison(constant: &Attr) -> bool {
    constant.params(POISON).is_some()
}

pub(crate) fn materialize(context: &Context, value: &Attr, ty: &Type, loc: Loc) -> Option<OpSpec> {
    is_poison(value).then(|| poison_spec(context, ty.clone(), loc))
}

fn poison_spec(context: &Context, ty: Type, loc: Loc) -> OpSpec {
    OpSpec::new(POISON, loc)
        .attr("value", context.dialect_attr(POISON, []))
        .result(ty)
}

/// There is only one value, so `<#ub.poison>` may be left out, and is never written.
fn read_value(reader: &mut dyn OpReader, draft: &mut OpDraft) -> Result {
    if reader.eat("<") {
        draft.set_attr("value", reader.attr()?);
        return reader.expect(">");
    }
    draft.set_attr("value", reader.context().dialect_attr(POISON, []));
    Ok(())
}
