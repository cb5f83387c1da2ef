//! The custom forms of the sequential ops.

use aref_ir::syntax::{
    Argument, OpDraft, OpReader, OpWriter, OperandRef, ReaderExt, RegionStyle, WriterExt,
};
use aref_ir::{Attr, AttrKind, Module, Op, Result, Type, Value};

use super::{For, If, While};
use crate::release::V3_5;

/// The names that a loop gives to values that it carries, each with its initial value.
#[derive(Default)]
pub(super) struct Assignments(Vec<(OperandRef, OperandRef)>);

impl Assignments {
    /// `(%name = %init, ...)`
    pub(super) fn read(reader: &mut dyn OpReader) -> Result<Self> {
        let assignment = |reader: &mut dyn OpReader| {
            let name = reader.operand()?;
            reader.expect("=")?;
            Ok((name, reader.operand()?))
        };
        reader
            .delimited("(", ")", |reader| assignment(reader))
            .map(Self)
    }

    /// Adds the initial values to `role`, and the names to `arguments`. `types` has just been read.
    pub(super) fn bind(
        self,
        reader: &mut dyn OpReader,
        (draft, role): (&mut OpDraft, &'static str),
        types: &[Type],
        arguments: &mut Vec<Argument>,
    ) -> Result {
        if self.0.len() != types.len() {
            let (values, types) = (self.0.len(), types.len());
            let message = format!(
                "mismatch in number of loop-carried values ({values}) and their types ({types})"
            );
            return Err(reader.module().error_at(draft.loc, message));
        }
        draft.add_operands(role, self.0.iter().map(|&(_, init)| init));
        draft.add_types(role, types.iter().cloned());
        arguments.extend(
            self.0
                .iter()
                .zip(types)
                .map(|(&(name, _), ty)| Argument::new(name, ty.clone())),
        );
        Ok(())
    }

    /// `prefix(%name = %init, ...)`, unless there are none.
    pub(super) fn write(writer: &mut dyn OpWriter, prefix: &str, names: &[Value], inits: &[Value]) {
        if inits.is_empty() {
            return;
        }
        writer.text(prefix);
        writer.text("(");
        writer.separated(names.iter().zip(inits), |writer, (&name, &init)| {
            writer.value(name);
            writer.text(" = ");
            writer.value(init);
        });
        writer.text(")");
    }
}

/// ` -> (types)`, unless there are no results.
pub(super) fn write_result_list(writer: &mut dyn OpWriter, module: &Module, op: Op) {
    if !module.results(op).is_empty() {
        writer.text(" -> (");
        writer.types(module.results(op).map(|result| module.ty(result)));
        writer.text(")");
    }
}

/// Like [`write_result_list`], but one result goes without parentheses.
pub(super) fn write_arrow(writer: &mut dyn OpWriter, module: &Module, op: Op) {
    if !module.results(op).is_empty() {
        writer.text(" -> ");
        writer.result_types(module.results(op).map(|result| module.ty(result)));
    }
}

/// A space and the region at `index`.
pub(super) fn write_region(
    writer: &mut dyn OpWriter,
    module: &Module,
    op: Op,
    index: usize,
    style: RegionStyle,
) {
    if let Some(region) = module.regions(op).get(index) {
        writer.text(" ");
        writer.region(region, style);
    }
}

/// The terminator of an op without results is left out, attributes and all.
pub(super) fn terminator_if_results(module: &Module, op: Op) -> RegionStyle {
    if module.results(op).is_empty() {
        RegionStyle::empty()
    } else {
        RegionStyle::TERMINATOR
    }
}

/// Reads `keyword` as the unit attribute `name`, in the releases that declare it.
fn read_flag(reader: &mut dyn OpReader, draft: &mut OpDraft, keyword: &str, name: &str) {
    if draft.decl.attr(name).is_some() && reader.eat(keyword) {
        draft.set_attr(name, reader.context().unit_attr());
    }
}

pub(super) fn read_for(reader: &mut dyn OpReader, draft: &mut OpDraft) -> Result {
    read_flag(reader, draft, "unsigned", "unsignedCmp");
    let induction = reader.operand()?;
    for (token, role) in [("=", "lowerBound"), ("to", "upperBound"), ("step", "step")] {
        reader.expect(token)?;
        draft.add_operands(role, [reader.operand()?]);
    }
    let (mut carried, mut types) = (Assignments::default(), Vec::new());
    if reader.eat("iter_args") {
        carried = Assignments::read(reader)?;
        reader.expect("->")?;
        types = reader.result_types()?;
    }
    let counter = if reader.eat(":") {
        reader.ty()?
    } else {
        reader.context().index()
    };
    ["lowerBound", "upperBound", "step"]
        .into_iter()
        .for_each(|role| draft.add_types(role, [counter.clone()]));
    let mut arguments = vec![Argument::new(induction, counter)];
    carried.bind(reader, (draft, "initArgs"), &types, &mut arguments)?;
    draft.add_types("results", types);
    reader.region(draft, &arguments)?;
    reader.attr_dict(draft)
}

pub(super) fn write_for(writer: &mut dyn OpWriter, module: &Module, op: Op) {
    let this = For(op);
    let is_unsigned = this.is_unsigned(module);
    writer.text(if is_unsigned { "unsigned " } else { "" });
    writer.value(this.induction(module));
    for (token, &bound) in [" = ", " to ", " step "]
        .into_iter()
        .zip(module.operands(op))
    {
        writer.text(token);
        writer.value(bound);
    }
    Assignments::write(
        writer,
        " iter_args",
        this.iter_args(module),
        this.inits(module),
    );
    write_result_list(writer, module, op);
    let counter = module.ty(this.induction(module));
    if !counter.is_index() {
        writer.text("  : ");
        writer.ty(counter);
    }
    write_region(writer, module, op, 0, terminator_if_results(module, op));
    writer.attr_dict(op, if is_unsigned { &["unsignedCmp"] } else { &[] });
}

pub(super) fn read_if(reader: &mut dyn OpReader, draft: &mut OpDraft) -> Result {
    draft.add_operands("condition", [reader.operand()?]);
    draft.add_types("results", reader.optional_arrow_types()?);
    reader.region(draft, &[])?;
    if reader.eat("else") {
        reader.region(draft, &[])?;
    } else {
        draft.regions.push(reader.module().create_region());
    }
    reader.attr_dict(draft)
}

pub(super) fn write_if(writer: &mut dyn OpWriter, module: &Module, op: Op) {
    let style = terminator_if_results(module, op);
    writer.value(If(op).condition(module));
    write_result_list(writer, module, op);
    write_region(writer, module, op, 0, style);
    if If(op).else_block(module).is_some() {
        writer.text(" else");
        write_region(writer, module, op, 1, style);
    }
    writer.attr_dict(op, &[]);
}

pub(super) fn read_while(reader: &mut dyn OpReader, draft: &mut OpDraft) -> Result {
    let carried = if reader.peek("(") {
        Assignments::read(reader)?
    } else {
        Assignments::default()
    };
    reader.expect(":")?;
    let start = reader.offset();
    let ty = reader.ty()?;
    let (inputs, results) = ty
        .signature()
        .ok_or_else(|| reader.error_at(start, "expected a function type"))?;
    let mut arguments = Vec::new();
    carried.bind(reader, (draft, "inits"), inputs, &mut arguments)?;
    draft.add_types("results", results.iter().cloned());
    reader.region(draft, &arguments)?;
    reader.expect("do")?;
    reader.region(draft, &[])?;
    reader.attr_dict_with_keyword(draft)
}

pub(super) fn write_while(writer: &mut dyn OpWriter, module: &Module, op: Op) {
    let inits = While(op).inits(module);
    Assignments::write(
        writer,
        "",
        module.arguments(While(op).before(module)),
        inits,
    );
    writer.text(if inits.is_empty() { ": " } else { " : " });
    writer.function_type(
        inits.iter().map(|&init| module.ty(init)),
        module.results(op).map(|result| module.ty(result)),
    );
    write_region(writer, module, op, 0, RegionStyle::TERMINATOR);
    writer.text(" do");
    write_region(
        writer,
        module,
        op,
        1,
        RegionStyle::TERMINATOR | RegionStyle::ENTRY_ARGUMENTS,
    );
    writer.attr_dict_with_keyword(op, &[]);
}

pub(super) fn read_switch(reader: &mut dyn OpReader, draft: &mut OpDraft) -> Result {
    draft.add_operands("arg", [reader.operand()?]);
    reader.attr_dict(draft)?;
    if reader.eat("->") {
        draft.add_types("results", reader.separated(|reader| reader.ty())?);
    }
    let mut values = Vec::new();
    while reader.eat("case") {
        values.push(reader.integer()?);
        reader.region(draft, &[])?;
    }
    let cases = AttrKind::DenseArray {
        element: reader.context().i64(),
        values: values.into(),
    };
    draft.set_attr("cases", reader.context().attr(cases));
    reader.expect("default")?;
    reader.region(draft, &[])?;
    // The default is written last and stored first.
    draft.regions.rotate_right(1);
    Ok(())
}

pub(super) fn write_switch(writer: &mut dyn OpWriter, module: &Module, op: Op) {
    writer.value(module.operands(op)[0]);
    writer.attr_dict(op, &["cases"]);
    writer.text(if module.results(op).is_empty() {
        ""
    } else {
        " -> "
    });
    writer.types(module.results(op).map(|result| module.ty(result)));
    writer.text(" ");
    for (index, case) in module
        .attr(op, "cases")
        .and_then(Attr::as_ints)
        .unwrap_or_default()
        .iter()
        .enumerate()
    {
        writer.newline(0);
        write!(writer, "case {case}");
        write_region(writer, module, op, index + 1, RegionStyle::TERMINATOR);
    }
    writer.newline(0);
    writer.text("default");
    let end = module
        .entry_of(op, 0)
        .and_then(|block| module.last_op(block));
    let has_attrs = end.is_some_and(|end| !module.attrs(end).is_empty());
    write_region(
        writer,
        module,
        op,
        0,
        if has_attrs {
            RegionStyle::TERMINATOR
        } else {
            terminator_if_results(module, op)
        },
    );
}

pub(super) fn read_execute_region(reader: &mut dyn OpReader, draft: &mut OpDraft) -> Result {
    draft.add_types("results", reader.optional_arrow_types()?);
    read_flag(reader, draft, "no_inline", "no_inline");
    reader.region(draft, &[])?;
    reader.attr_dict(draft)
}

pub(super) fn write_execute_region(writer: &mut dyn OpWriter, module: &Module, op: Op) {
    let version = module.context().version();
    write_arrow(writer, module, op);
    writer.text(if version >= V3_5 && module.flag(op, "no_inline") {
        " no_inline"
    } else {
        ""
    });
    write_region(writer, module, op, 0, RegionStyle::TERMINATOR);
    // 3.5 spells the flag twice.
    writer.attr_dict(op, if version > V3_5 { &["no_inline"] } else { &[] });
}
