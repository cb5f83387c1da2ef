//! Lists of values as branches and operand bundles have them: spelled `(%a, %b : i32, f32)`, and stored end to end.

use aref_ir::syntax::{OpDraft, OpReader, OpWriter, ReaderExt, WriterExt};
use aref_ir::{Attr, Module, Op, Result, Value};

/// Reads such a list into `role`, if one comes next, and says how long it is.
pub(crate) fn read_typed_values(
    reader: &mut dyn OpReader,
    draft: &mut OpDraft,
    role: &'static str,
) -> Result<usize> {
    if !reader.eat("(") || reader.eat(")") {
        return Ok(0);
    }
    let values = reader.separated(|reader| reader.operand())?;
    reader.expect(":")?;
    let start = reader.offset();
    let types = reader.separated(|reader| reader.ty())?;
    let count = values.len();
    if types.len() != count {
        return Err(reader.error_at(
            start,
            &format!("{count} operands present, but expected {}", types.len()),
        ));
    }
    draft.add_operands(role, values);
    draft.add_types(role, types);
    reader.expect(")").map(|()| count)
}

/// Writes such a list, unless it is empty.
pub(crate) fn write_typed_values(writer: &mut dyn OpWriter, module: &Module, values: &[Value]) {
    if !values.is_empty() {
        writer.text("(");
        writer.values(values);
        writer.text(" : ");
        writer.types(values.iter().map(|&value| module.ty(value)));
        writer.text(")");
    }
}

/// `values` cut into lists of these sizes, which [`check_runs`] has accepted.
pub(crate) fn runs<'a>(
    mut values: &'a [Value],
    sizes: &'a [i64],
) -> impl Iterator<Item = &'a [Value]> {
    sizes
        .iter()
        .map(move |&size| values.split_off(..size as usize).unwrap_or_default())
}

/// Checks that the attribute `sizes` cuts up exactly the operands in `role`.
pub(crate) fn check_runs(module: &Module, op: Op, role: &'static str, sizes: &str) -> Result {
    let lengths = module
        .attr(op, sizes)
        .and_then(Attr::as_ints)
        .unwrap_or_default();
    let count = module.operands_in(op, role).len();
    if lengths.iter().all(|&length| length >= 0) && lengths.iter().sum::<i64>() == count as i64 {
        return Ok(());
    }
    Err(module.op_error(
        op,
        format_args!("attribute '{sizes}' must hold sizes that add up to {count}"),
    ))
}
