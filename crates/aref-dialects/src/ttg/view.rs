//! Views of a buffer. None of them touches memory.

use aref_ir::decl::{AttrShape, Fold, I32, OpDecl, Traits, attr, many, one};
use aref_ir::syntax::{Directive, OpDraft, OpReader, OpWriter, ReaderExt, WriterExt};
use aref_ir::{Attr, Module, Op, Result};

use super::types::MEMDESC;
use crate::check::{Subject, checks, ensure, transposed};
use crate::release::{V3_4, V3_5, V3_7, V3_8};
use crate::tt::attrs::ORDER;
use crate::tt::fold::{is_identity, merge_transposes, same_type};

/// `op %src : memdesc -> memdesc`
pub(crate) const VIEW: OpDecl = OpDecl::new("")
    .operands(&[one("src", &MEMDESC)])
    .results(&[one("result", &MEMDESC)])
    .traits(Traits::VIEW)
    .pure()
    .format("$src attr-dict `:` qualified(type($src)) `->` qualified(type($result))");

const SUBSLICE: OpDecl = VIEW
    .named("ttg.memdesc_subslice")
    .attrs(&[attr("offsets", AttrShape::Ints(32))])
    .format("$src `[` custom<Offsets>($offsets) `]` attr-dict `:` qualified(type($src)) `->` qualified(type($result))")
    .directives(&[Directive::new("Offsets", read_offsets, write_offsets)])
    .verify(checks!(check_subslice));

const REINTERPRET: OpDecl = VIEW.named("ttg.memdesc_reinterpret").fold(same_type);

pub(super) static OPS: &[OpDecl] = &[
    VIEW.named("ttg.memdesc_subview")
        .until(V3_4)
        .operands(&[one("src", &MEMDESC), many("offsets", &I32)])
        .format("$src `[` $offsets `]` attr-dict `:` qualified(type($src)) `->` qualified(type($result))")
        .verify(checks!(check_subview)),
    VIEW.named("ttg.memdesc_index")
        .since(V3_5)
        .operands(&[one("src", &MEMDESC), one("index", &I32)])
        .format("$src `[` $index `]` attr-dict `:` qualified(type($src)) `->` qualified(type($result))")
        .verify(checks!(check_index)),
    SUBSLICE.since(V3_5),
    SUBSLICE.since(V3_7).fold(fold_subslice),
    VIEW.named("ttg.memdesc_trans").attrs(&[ORDER]).verify(checks!(transposed)).fold(fold_transpose),
    VIEW.named("ttg.memdesc_reshape").verify(checks!(check_reshape)),
    REINTERPRET.verify(checks!(check_same_space)),
    REINTERPRET.since(V3_5),
    REINTERPRET.since(V3_8).verify(checks!(check_same_space)),
];

fn offsets(module: &Module, op: Op) -> &[i64] {
    Subject { module, op }.ints("offsets")
}

fn read_offsets(reader: &mut dyn OpReader, draft: &mut OpDraft) -> Result {
    let offsets = reader.separated(|reader| reader.integer())?;
    draft.set_attr("offsets", reader.context().i32_array_attr(offsets));
    Ok(())
}

fn write_offsets(writer: &mut dyn OpWriter, module: &Module, op: Op) {
    writer.separated(offsets(module, op), |writer, &offset| writer.int(offset));
}

/// A slice of a slice starts from the first one's operand.
fn fold_subslice(module: &mut Module, op: Op, _: &[Option<Attr>]) -> Fold {
    let inner = module.defining_op(module.operands(op)[0]);
    let Some(inner) = inner.filter(|&inner| inner != op && module.name(inner) == SUBSLICE.name)
    else {
        return Fold::Unchanged;
    };
    let sums = offsets(module, inner)
        .iter()
        .zip(offsets(module, op))
        .map(|(outer, own)| outer + own);
    module.set_attr(op, "offsets", module.context().i32_array_attr(sums));
    module.set_operand(op, 0, module.operands(inner)[0]);
    Fold::InPlace
}

fn fold_transpose(module: &mut Module, op: Op, _: &[Option<Attr>]) -> Fold {
    if is_identity(module, op) {
        module.operands(op)[0].into()
    } else {
        merge_transposes(module, op)
    }
}

fn check_subview(op: Subject<'_>) -> Result {
    let (source, view) = (op.tile("src").shape, op.tile("result").shape);
    ensure!(
        op,
        op.count("offsets") == source.len(),
        "offsets must have the same rank as input"
    );
    let fits = view.len() <= source.len()
        && view
            .iter()
            .rev()
            .zip(source.iter().rev())
            .all(|(part, whole)| part <= whole);
    ensure!(op, fits, "result shape cannot be larger than input shape");
    op.same_element("src", "result")
}

fn check_index(op: Subject<'_>) -> Result {
    let (source, view) = (op.tile("src").shape, op.tile("result").shape);
    ensure!(
        op,
        source.get(1..) == Some(view),
        "result shape must equal to srcShape[1:]"
    );
    op.same_element("src", "result")
}

fn check_subslice(op: Subject<'_>) -> Result {
    let rank = op.tile("src").rank();
    ensure!(
        op,
        op.ints("offsets").len() == rank,
        "offsets must have the same rank as input"
    );
    ensure!(
        op,
        op.tile("result").rank() == rank,
        "result rank must equal to input rank"
    );
    op.same_element("src", "result")
}

fn check_reshape(op: Subject<'_>) -> Result {
    op.same_size("src", "result")?;
    op.same_element("src", "result")
}

fn check_same_space(op: Subject<'_>) -> Result {
    let is_same = op.memdesc("src").memory_space == op.memdesc("result").memory_space;
    ensure!(
        op,
        is_same,
        "source and result must have the same memory space"
    );
    Ok(())
}
