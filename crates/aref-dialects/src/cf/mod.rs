//! `cf`: branches between blocks, which Triton uses for an early `return`.

mod canonicalize;

use std::ops::Range;

use aref_ir::decl::{
    ANY, AttrShape, Dialect, Effect, I1, OpDecl, Traits, TypeConstraint, attr, many, one,
};
use aref_ir::syntax::{Directive, OpDraft, OpReader, OpWriter, ReaderExt};
use aref_ir::{Attr, AttrKind, Block, Context, Module, Op, OpSpec, Result, Type, TypeKind, Value};

use crate::release::{V3_4, V3_5};
use crate::value_lists::{check_runs, read_typed_values, runs, write_typed_values};

pub use crate::generated::cf::*;

const CASE_VALUES: &str = "case_values";
const CASE_SIZES: &str = "case_operand_segments";
const CASE_OPERANDS: &str = "caseOperands";

const INTEGER: TypeConstraint = TypeConstraint::new("integer", |ty| ty.int_width().is_some());

const BRANCH: OpDecl = OpDecl::new("").traits(Traits::TERMINATOR).pure();

const COND_BR: OpDecl = BRANCH
    .named("cf.cond_br")
    .operands(&[
        one("condition", &I1),
        many("trueDestOperands", &ANY),
        many("falseDestOperands", &ANY),
    ])
    .successors(2)
    .canonicalize(canonicalize::COND_BR)
    .choose_successor(|_, _, constants| Some(usize::from(!constants[0].as_ref()?.as_bool()?)))
    .successor_operands(|module, op| {
        ["trueDestOperands", "falseDestOperands"]
            .map(|role| module.operand_range(op, role))
            .into()
    })
    .traits(Traits::OPERAND_SEGMENTS)
    .directives(&[Directive::new(
        "Targets",
        read_both_targets,
        write_both_targets,
    )]);

pub(crate) static DIALECT: Dialect = Dialect::new("cf").inlinable(true).ops(&[&[
    OpDecl::new("cf.assert")
        .operands(&[one("arg", &I1)])
        .attrs(&[attr("msg", AttrShape::String)])
        .effects(&[Effect::write("")])
        .canonicalize(canonicalize::ASSERT)
        .format("$arg `,` $msg attr-dict"),
    BRANCH
        .named("cf.br")
        .operands(&[many("destOperands", &ANY)])
        .successors(1)
        .canonicalize(canonicalize::BR)
        .successor_operands(|module, op| vec![module.operand_range(op, "destOperands")])
        .format("successors (`(` $destOperands^ `:` type($destOperands) `)`)? attr-dict"),
    COND_BR.until(V3_4).format("$condition `,` custom<Targets> attr-dict"),
    COND_BR
        .since(V3_5)
        .attrs(&[attr("branch_weights", AttrShape::Ints(32)).optional()])
        .format("$condition (`weights` `(` $branch_weights^ `)`)? `,` custom<Targets> attr-dict")
        .verify(verify_weights),
    BRANCH
        .named("cf.switch")
        .operands(&[one("flag", &INTEGER), many("defaultOperands", &ANY), many(CASE_OPERANDS, &ANY)])
        .attrs(&[
            attr(CASE_VALUES, AttrShape::Where("integer elements attribute", |values| dense_ints(values).is_some()))
                .optional(),
            attr(CASE_SIZES, AttrShape::Ints(32)),
        ])
        .successors_from(1)
        .canonicalize(canonicalize::SWITCH)
        .successor_operands(switch_operands)
        .set_successor_operands(set_switch_operands)
        .choose_successor(|module, op, constants| Switch(op).successor_for(module, constants[0].as_ref()?))
        .traits(Traits::OPERAND_SEGMENTS)
        .format(
            "$flag `:` type($flag) `,` custom<Cases>($case_values, $case_operand_segments, \
             $defaultOperands, type($defaultOperands), $caseOperands, type($caseOperands)) attr-dict",
        )
        .directives(&[Directive::new("Cases", read_cases, write_cases)])
        .verify(verify_switch),
]]);

/// A `cf.br` to `target` with the operands and the location of `terminator`.
pub(crate) fn in_place_of(module: &Module, terminator: Op, target: Block) -> OpSpec {
    OpSpec::new(Br::NAME, module.loc(terminator))
        .operands(module.operands(terminator).iter().copied())
        .successor(target)
}

impl Switch {
    /// The number of each case. They belong to the successors after the first, which is the default.
    pub(crate) fn case_numbers(self, module: &Module) -> impl Iterator<Item = i64> {
        let (length, values) = self
            .case_values(module)
            .and_then(dense_ints)
            .unwrap_or_default();
        values.iter().copied().cycle().take(length)
    }

    /// The index of the successor that it takes if its flag is `constant`.
    fn successor_for(self, module: &Module, constant: &Attr) -> Option<usize> {
        let number = constant.as_int()?;
        let case = self.case_numbers(module).position(|case| case == number);
        Some(case.map_or(0, |case| case + 1))
    }
}

/// `^block(%a : i32)`. Says how many operands it has.
fn read_target(
    reader: &mut dyn OpReader,
    draft: &mut OpDraft,
    role: &'static str,
) -> Result<usize> {
    draft.successors.push(reader.successor()?);
    read_typed_values(reader, draft, role)
}

fn write_target(
    writer: &mut dyn OpWriter,
    module: &Module,
    op: Op,
    index: usize,
    role: &'static str,
) {
    writer.successor(module.successors(op)[index]);
    write_typed_values(writer, module, module.operands_in(op, role));
}

fn read_both_targets(reader: &mut dyn OpReader, draft: &mut OpDraft) -> Result {
    read_target(reader, draft, "trueDestOperands")?;
    reader.expect(",")?;
    read_target(reader, draft, "falseDestOperands").map(drop)
}

fn write_both_targets(writer: &mut dyn OpWriter, module: &Module, op: Op) {
    write_target(writer, module, op, 0, "trueDestOperands");
    writer.text(", ");
    write_target(writer, module, op, 1, "falseDestOperands");
}

fn verify_weights(module: &Module, op: Op) -> Result {
    match module.attr(op, "branch_weights").and_then(Attr::as_ints) {
        None | Some([] | [_, _]) => Ok(()),
        Some(weights) => Err(module.op_error(
            op,
            format_args!("expects 2 branch weights, but has {}", weights.len()),
        )),
    }
}

/// The length and the stored values of a one-dimensional `dense` of integers.
fn dense_ints(attr: &Attr) -> Option<(usize, &[i64])> {
    let AttrKind::Dense { ty, values } = attr.kind() else {
        return None;
    };
    let &[length] = ty.shape()? else { return None };
    ty.element()
        .int_width()
        .map(|_| (length as usize, &**values))
}

fn case_values_attr(context: &Context, element: Type, values: Box<[i64]>) -> Attr {
    let shape = [values.len() as i64].into();
    let ty = context.ty(TypeKind::Vector { shape, element });
    context.attr(AttrKind::Dense { ty, values })
}

fn case_sizes(module: &Module, op: Op) -> &[i64] {
    module
        .attr(op, CASE_SIZES)
        .and_then(Attr::as_ints)
        .unwrap_or_default()
}

fn switch_operands(module: &Module, op: Op) -> Vec<Range<usize>> {
    let mut ranges = vec![module.operand_range(op, "defaultOperands")];
    let mut start = module.operand_range(op, CASE_OPERANDS).start;
    for &size in case_sizes(module, op) {
        let end = start.saturating_add(size.max(0) as usize);
        ranges.push(start..end);
        start = end;
    }
    ranges
}

fn set_switch_operands(module: &mut Module, op: Op, successor: usize, values: &[Value]) {
    let switch = Switch(op);
    let Some(case) = successor.checked_sub(1) else {
        return switch.set_default_operands(module, values);
    };
    let (mut all, mut sizes) = (
        switch.case_operands(module).to_vec(),
        case_sizes(module, op).to_vec(),
    );
    let start = sizes[..case].iter().sum::<i64>() as usize;
    all.splice(start..start + sizes[case] as usize, values.iter().copied());
    sizes[case] = values.len() as i64;
    switch.set_case_operands(module, &all);
    switch.set_case_operand_segments(module, &sizes);
}

fn read_cases(reader: &mut dyn OpReader, draft: &mut OpDraft) -> Result {
    ["[", "default", ":"]
        .into_iter()
        .try_for_each(|token| reader.expect(token))?;
    read_target(reader, draft, "defaultOperands")?;
    let (mut values, mut sizes) = (Vec::new(), Vec::new());
    while reader.eat(",") {
        values.push(reader.integer()?);
        reader.expect(":")?;
        sizes.push(read_target(reader, draft, CASE_OPERANDS)? as i64);
    }
    if !values.is_empty() {
        let flag = draft
            .operand_types
            .first()
            .map(|(_, ty)| ty.clone())
            .filter(INTEGER.accepts);
        let element = flag.ok_or_else(|| reader.error("expected the flag to be an integer"))?;
        draft.set_attr(
            CASE_VALUES,
            case_values_attr(reader.context(), element, values.into()),
        );
    }
    draft.set_attr(CASE_SIZES, reader.context().i32_array_attr(sizes));
    reader.expect("]")
}

fn write_cases(writer: &mut dyn OpWriter, module: &Module, op: Op) {
    writer.text("[");
    writer.newline(1);
    writer.text("default: ");
    write_target(writer, module, op, 0, "defaultOperands");
    if let Some((_, values)) = module.attr(op, CASE_VALUES).and_then(dense_ints) {
        let width = module.ty(module.operands(op)[0]).int_width().unwrap_or(64);
        let operands = runs(
            module.operands_in(op, CASE_OPERANDS),
            case_sizes(module, op),
        );
        for ((&value, &block), passed) in values
            .iter()
            .cycle()
            .zip(&module.successors(op)[1..])
            .zip(operands)
        {
            writer.text(",");
            writer.newline(1);
            write!(
                writer,
                "{}: ",
                value as u64 & u64::MAX >> (64 - width.clamp(1, 64))
            );
            writer.successor(block);
            write_typed_values(writer, module, passed);
        }
        writer.newline(0);
    }
    writer.text("]");
}

fn verify_switch(module: &Module, op: Op) -> Result {
    let (flag, values) = (
        module.ty(module.operands(op)[0]),
        module.attr(op, CASE_VALUES),
    );
    if let Some(found) = values
        .and_then(Attr::ty)
        .map(|ty| ty.element())
        .filter(|&found| found != flag)
    {
        return Err(module.op_error(
            op,
            format_args!("'flag' type ({flag}) should match case value type ({found})"),
        ));
    }
    let (cases, targets) = (
        values.and_then(dense_ints).map_or(0, |(length, _)| length),
        module.successors(op).len() - 1,
    );
    if cases != targets || case_sizes(module, op).len() != targets {
        let message = format_args!(
            "number of case values ({cases}) should match number of case destinations ({targets})"
        );
        return Err(module.op_error(op, message));
    }
    check_runs(module, op, CASE_OPERANDS, CASE_SIZES)
}
