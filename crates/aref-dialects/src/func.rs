//! `func`: MLIR's own functions and calls.

use aref_ir::decl::{
    ANY, Arity, AttrShape, Dialect, OpDecl, Traits, TypeConstraint, attr, many, one, region,
};
use aref_ir::syntax::{Directive, OpDraft, OpReader, OpWriter, WriterExt};
use aref_ir::{Attr, Context, Loc, Module, Op, OpSpec, Result, Type};

use aref_rewrite::Rewriter;

use crate::check::{Subject, checks, ensure};
use crate::function::{self, ARG_ATTRS, FUNCTION_TYPE, RES_ATTRS};

pub use crate::generated::func::*;

const FUNC: &str = "func.func";
const CONSTANT: &str = "func.constant";
const FUNCTION: TypeConstraint =
    TypeConstraint::new("function type", |ty| ty.signature().is_some());

pub(crate) static DIALECT: Dialect = Dialect::new("func")
    .inlinable(true)
    .ops(&[OPS])
    .materialize(materialize);

const OPS: &[OpDecl] = &[
    OpDecl::new(FUNC)
        .attrs(&[
            attr("sym_name", AttrShape::SymbolName),
            attr("function_type", FUNCTION_TYPE),
            attr("sym_visibility", AttrShape::String).optional(),
            ARG_ATTRS,
            RES_ATTRS,
            attr("no_inline", AttrShape::Unit),
        ])
        .regions(&[region("body", Arity::Many)])
        .traits(
            Traits::ISOLATED
                .union(Traits::SYMBOL)
                .union(Traits::CALLABLE),
        )
        .no_inline("no_inline")
        .default_dialect("func")
        .format("custom<Function>")
        .directives(&[function::SYNTAX])
        .verify(checks!(function::check_function)),
    OpDecl::new("func.call")
        .operands(&[many("operands", &ANY)])
        .results(&[many("results", &ANY)])
        .attrs(&[
            attr("callee", AttrShape::Symbol),
            ARG_ATTRS,
            RES_ATTRS,
            attr("no_inline", AttrShape::Unit),
        ])
        .traits(Traits::CALL)
        .no_inline("no_inline")
        .format("$callee `(` $operands `)` attr-dict `:` functional-type($operands, results)")
        .verify_reference(|module, call, callee| function::check_call(module, call, callee, FUNC)),
    OpDecl::new("func.call_indirect")
        .operands(&[one("callee", &FUNCTION), many("callee_operands", &ANY)])
        .results(&[many("results", &ANY)])
        .attrs(&[ARG_ATTRS, RES_ATTRS])
        .format(
            "$callee `(` $callee_operands `)` attr-dict `:` \
             custom<Callee>(type($callee), type($callee_operands), type($results))",
        )
        .directives(&[Directive::new(
            "Callee",
            read_callee_type,
            write_callee_type,
        )])
        .canonicalize(aref_rewrite::patterns![CallIndirect: call_directly])
        .verify(checks!(check_indirect_call)),
    OpDecl::new(CONSTANT)
        .results(&[one("result", &ANY)])
        .attrs(&[attr("value", AttrShape::Symbol)])
        .traits(Traits::CONSTANT)
        .pure()
        .format("attr-dict $value `:` type($result)")
        .name_result(|_, _, name| name.push('f'))
        .verify_reference(check_constant),
    OpDecl::new("func.return")
        .operands(&[many("operands", &ANY)])
        .traits(Traits::TERMINATOR.union(Traits::RETURN_LIKE))
        .parents(&[FUNC])
        .as_branch(crate::cf::in_place_of)
        .pure()
        .format("attr-dict ($operands^ `:` type($operands))?")
        .verify(checks!(function::check_return)),
];

/// A call of a `func.constant` names its callee.
fn call_directly(r: &mut Rewriter, indirect: CallIndirect) -> Option<()> {
    let callee = r.constant(indirect.callee(r))?.as_symbol()?.to_owned();
    let operands = indirect.callee_operands(r).to_vec();
    let types: Vec<_> = indirect
        .results(r)
        .map(|result| r.ty(result).clone())
        .collect();
    let direct = call(r, types, &operands, &callee);
    r.replace(indirect.op(), direct.results(r));
    Some(())
}

fn materialize(_: &Context, value: &Attr, ty: &Type, loc: Loc) -> Option<OpSpec> {
    value.as_symbol().and(ty.signature())?;
    Some(
        OpSpec::new(CONSTANT, loc)
            .attr("value", value.clone())
            .result(ty.clone()),
    )
}

/// The callee's type gives those of the other operands and of the results.
fn read_callee_type(reader: &mut dyn OpReader, draft: &mut OpDraft) -> Result {
    let (start, ty) = (reader.offset(), reader.ty()?);
    let Some((inputs, results)) = ty.signature() else {
        return Err(reader.error_at(start, "expected function type"));
    };
    draft.add_types("callee", [ty.clone()]);
    draft.add_types("callee_operands", inputs.iter().cloned());
    draft.add_types("results", results.iter().cloned());
    Ok(())
}

fn write_callee_type(writer: &mut dyn OpWriter, module: &Module, op: Op) {
    writer.ty(Subject { module, op }.ty("callee"));
}

fn check_indirect_call(op: Subject<'_>) -> Result {
    let (inputs, results) = op.ty("callee").signature().unwrap_or_default();
    op.matching(
        "argument",
        op.operand_types().skip(1),
        "the callee",
        inputs.iter(),
    )?;
    op.matching("result", op.result_types(), "the callee", results.iter())
}

fn check_constant(module: &Module, op: Op, function: Op) -> Result {
    let op = Subject { module, op };
    ensure!(
        op,
        module.name(function) == FUNC,
        "does not reference a valid function"
    );
    ensure!(
        op,
        op.ty("result").signature() == Some(function::signature(module, function)),
        "reference to function with mismatched type"
    );
    Ok(())
}
