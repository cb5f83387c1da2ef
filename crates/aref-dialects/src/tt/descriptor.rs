//! Tensor descriptors, and the synchronous block copies that go through them.

use aref_ir::decl::{Effect, I32, I64, OpDecl, ValueDecl, attr, many, one};
use aref_ir::{Result, Type};

use super::attrs::{CACHE, CACHE_POLICY, EVICT, PADDING, REDUCE_KIND, with_cache_clauses};
use super::memory::check_equal_counts;
use super::types::{DESCRIPTOR, INT_TENSOR, POINTER, TENSOR};
use super::{GLOBAL_MEMORY, TensorDesc};
use crate::check::{Subject, Tile, checks, ensure};
use crate::release::{V3_5, V3_7, V3_9};

pub(crate) const DESC: ValueDecl = one("desc", &DESCRIPTOR);
pub(crate) const X_OFFSETS: ValueDecl = one("x_offsets", &INT_TENSOR);
pub(crate) const Y_OFFSET: ValueDecl = one("y_offset", &I32);
pub(crate) const READ_DESC: Effect = Effect::read(GLOBAL_MEMORY).on("desc");
pub(crate) const WRITE_DESC: Effect = Effect::write(GLOBAL_MEMORY).on("desc");

const MAKE: OpDecl = OpDecl::new("tt.make_tensor_descriptor")
    .operands(&[
        one("base", &POINTER),
        many("shape", &I32),
        many("strides", &I64),
    ])
    .results(&[one("result", &DESCRIPTOR)])
    .pure()
    .format(
        "$base `,` `[` $shape `]` `,` `[` $strides `]` attr-dict `:` type($base) `,` type($result)",
    )
    .verify(checks!(|op| check_equal_counts(op, &["shape", "strides"])));

const LOAD: OpDecl = OpDecl::new("tt.descriptor_load")
    .operands(&[DESC, many("indices", &I32)])
    .results(&[one("result", &TENSOR)])
    .attrs(&[CACHE, EVICT])
    .effects(&[READ_DESC])
    .format(with_cache_clauses!(
        "$desc `[` $indices `]`",
        "attr-dict `:` qualified(type($desc)) `->` type($result)"
    ))
    .verify(checks!(|op| check_block(op, "result")));

const STORE: OpDecl = OpDecl::new("")
    .operands(&[DESC, one("src", &TENSOR), many("indices", &I32)])
    .effects(&[READ_DESC, WRITE_DESC]);

const REDUCE: OpDecl = STORE
    .named("tt.descriptor_reduce")
    .attrs(&[REDUCE_KIND])
    .format("$kind `,` $desc `[` $indices `]` `,` $src attr-dict `:` qualified(type($desc)) `,` type($src)");

pub(super) static OPS: &[OpDecl] = &[
    MAKE,
    MAKE.since(V3_5).attrs(&[attr("padding", PADDING).default(1)]),
    LOAD,
    LOAD.since(V3_9)
        .attrs(&[CACHE_POLICY])
        .format("$desc `[` $indices `]` attr-dict `:` qualified(type($desc)) `->` type($result)"),
    STORE
        .named("tt.descriptor_store")
        .format("$desc `[` $indices `]` `,` $src attr-dict `:` qualified(type($desc)) `,` type($src)")
        .verify(checks!(|op| check_block(op, "src"))),
    REDUCE,
    REDUCE.since(V3_7).verify(checks!(|op| check_block(op, "src"))),
    OpDecl::new("tt.descriptor_gather")
        .operands(&[DESC, X_OFFSETS, Y_OFFSET])
        .results(&[one("result", &TENSOR)])
        .effects(&[READ_DESC])
        .format("$desc `[` $x_offsets `,` $y_offset `]` attr-dict `:` functional-type(operands, results)")
        .verify(checks!(|op| check_rows(op, "result"), |op| check_row_block(op, "result"))),
    STORE
        .named("tt.descriptor_scatter")
        .operands(&[DESC, X_OFFSETS, Y_OFFSET, one("src", &TENSOR)])
        .format("$desc `[` $x_offsets `,` $y_offset `]` `,` $src attr-dict `:` type(operands)")
        .verify(checks!(|op| check_rows(op, "src"), |op| check_row_block(op, "src"))),
];

/// The block of the operand `desc`, which must hold the same elements as `tile`.
fn block_of<'a>(op: Subject<'a>, tile: Tile<'_>) -> Result<Tile<'a>> {
    let Some(TensorDesc { shape, element, .. }) = TensorDesc::of(op.ty("desc")) else {
        return op.fail("needs a tensor descriptor");
    };
    let differs_in_sign =
        |a: &Type, b: &Type| a.int_width().is_some() && a.int_width() == b.int_width();
    let found = tile.element;
    let is_same = element == found || differs_in_sign(element, found);
    ensure!(
        op,
        is_same,
        "descriptor block and tensor element types must match, but got '{element}' and '{found}'"
    );
    Ok(Tile { shape, element })
}

/// The tile in `role` is one block of the descriptor.
pub(crate) fn check_block(op: Subject<'_>, role: &'static str) -> Result {
    let tile = op.tile(role);
    let (block, found) = (block_of(op, tile)?.size(), tile.size());
    ensure!(
        op,
        block == found,
        "descriptor block has {block} elements, but '{role}' has {found}"
    );
    Ok(())
}

/// The tile in `role` has a row for each of `x_offsets`, and is large enough for a TMA gather or scatter.
pub(crate) fn check_rows(op: Subject<'_>, role: &'static str) -> Result {
    let tile = op.tile(role);
    let &[offsets] = op.tile("x_offsets").shape else {
        return op.fail("x offsets must be a 1D tensor");
    };
    let &[rows, columns] = tile.shape else {
        return op.fail(format_args!("'{role}' must be a 2D tensor"));
    };
    ensure!(op, rows >= 8, "must have at least 8 rows, but got {rows}");
    ensure!(
        op,
        rows == offsets,
        "'{role}' must have as many rows as indices ({offsets}), but got {rows}"
    );
    let bits = tile.element.bit_width().unwrap_or(64).max(1);
    ensure!(op, bits <= 32, "TMA dtype cannot be greater than 32 bits");
    let least = i64::from(32 / bits * 8);
    ensure!(
        op,
        columns >= least,
        "must have at least {least} columns for '{}', but got {columns}",
        tile.element
    );
    Ok(())
}

/// The block of the descriptor is one row of the tile in `role`.
fn check_row_block(op: Subject<'_>, role: &'static str) -> Result {
    let tile = op.tile(role);
    let (block, columns) = (block_of(op, tile)?.shape, tile.shape[1]);
    ensure!(
        op,
        block == [1, columns],
        "descriptor block must be 1 row of {columns} columns, but got {block:?}"
    );
    Ok(())
}
