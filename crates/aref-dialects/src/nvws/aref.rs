//! Making arefs, entering and leaving their slots, and filling them.
//!
//! In 3.4 an enter and an exit each name their slot by an index. From 3.5 an enter gives a token that its exit takes,
//! and from 3.6 the stage and the phase may be left to the lowering.

use aref_ir::decl::{
    ANY, AttrDecl, AttrShape, I32, OpDecl, Traits, ValueDecl, attr, many, one, optional,
};
use aref_ir::syntax::{Directive, Item, OpDraft, OpReader, OpWriter, Style};
use aref_ir::{Module, Op, Result, Type};

use super::Aref;
use super::types::{AREF, AREF_NAME, ASYNC_OP_LIST};
use crate::check::{Subject, Tile, checks, ensure};
use crate::release::{V3_5, V3_6, V3_9};
use crate::tt::attrs::{CACHE, CACHE_POLICY, EVICT, with_cache_clauses};
use crate::tt::descriptor::{DESC, READ_DESC, X_OFFSETS, Y_OFFSET};
use crate::ttg::memory::writes;
use crate::ttg::types::{MEMDESC, TOKEN};
use crate::ttg::{Layout, MemDesc, PARTITION};

const PUT_ENTER: &str = "nvws.aref.put.enter";
const GET_ENTER: &str = "nvws.aref.get.enter";
const PUT_EXIT: &str = "nvws.aref.put.exit";
const GET_EXIT: &str = "nvws.aref.get.exit";

const RING: ValueDecl = one("aref", &AREF);
const BUFFERS: ValueDecl = many("buffers", &MEMDESC);
const SLOT: ValueDecl = one("token", &TOKEN);
const TX_COUNT: AttrDecl = attr("txCount", AttrShape::Int(32));

const CREATE: OpDecl = OpDecl::new("nvws.aref.create")
    .results(&[one("result", &AREF)])
    .pure()
    .directives(&[Directive::new("Ring", read_ring_type, write_ring_type)])
    .verify(checks!(check_create));

const INDEXED_ENTER: OpDecl = OpDecl::new("")
    .operands(&[RING, one("index", &I32), one("phase", &I32)])
    .results(&[many("results", &ANY)])
    .format("$aref `[` $index `,` $phase `]` attr-dict `:` type($aref) `->` type($results)")
    .verify(checks!(|op| check_views(op, "results")));

const STAGED_ENTER: OpDecl = OpDecl::new("")
    .since(V3_5)
    .operands(&[RING, one("stage", &I32), one("phase", &I32)])
    .results(&[BUFFERS, SLOT])
    .format("$aref `[` $stage `,` $phase `]` attr-dict `:` type($aref) `->` type(results)")
    .verify(checks!(|op| check_views(op, "buffers")));

const ENTER: OpDecl = STAGED_ENTER
    .since(V3_6)
    .operands(&[RING, optional("stage", &I32), optional("phase", &I32)])
    .traits(Traits::OPERAND_SEGMENTS)
    .format("$aref (`[` $stage^ `,` $phase `]`)? attr-dict `:` type($aref) `->` type(results)");

const INDEXED_EXIT: OpDecl = OpDecl::new("")
    .operands(&[RING, one("index", &I32)])
    .format("$aref `[` $index `]` attr-dict `:` type($aref)");

const STAGED_EXIT: OpDecl = OpDecl::new("")
    .since(V3_5)
    .operands(&[RING, SLOT, one("stage", &I32)])
    .attrs(&[attr("async_ops", ASYNC_OP_LIST)])
    .format(
        "$aref `[` $stage `]` `,` $token $async_ops attr-dict `:` type($aref) `,` type($token)",
    );

const EXIT: OpDecl = STAGED_EXIT
    .since(V3_6)
    .operands(&[RING, SLOT, optional("stage", &I32)])
    .format(
        "$aref (`[` $stage^ `]`)? `,` $token $async_ops attr-dict `:` type($aref) `,` type($token)",
    );

const LOAD: OpDecl = OpDecl::new("nvws.descriptor_load")
    .since(V3_5)
    .operands(&[DESC, many("indices", &I32), one("result", &MEMDESC)])
    .attrs(&[TX_COUNT, CACHE, EVICT])
    .traits(Traits::ASYNC)
    .effects(&[READ_DESC, writes("result")])
    .format(with_cache_clauses!(
        "$desc `[` $indices `]` $txCount $result",
        "attr-dict `:` type(operands)"
    ));

pub(super) static OPS: &[OpDecl] = &[
    CREATE
        .operands(&[many("operands", &ANY)])
        .format("$operands attr-dict `:` custom<Ring>(type($result), type($operands))"),
    CREATE
        .since(V3_5)
        .operands(&[BUFFERS])
        .format("$buffers attr-dict `:` custom<Ring>(type($result), type($buffers))"),
    INDEXED_ENTER.named(PUT_ENTER),
    INDEXED_ENTER.named(GET_ENTER),
    INDEXED_EXIT.named(PUT_EXIT),
    INDEXED_EXIT.named(GET_EXIT),
    STAGED_ENTER.named(PUT_ENTER),
    STAGED_ENTER.named(GET_ENTER),
    STAGED_EXIT.named(PUT_EXIT),
    STAGED_EXIT.named(GET_EXIT),
    ENTER.named(PUT_ENTER),
    ENTER.named(GET_ENTER),
    EXIT.named(PUT_EXIT),
    EXIT.named(GET_EXIT),
    OpDecl::new("nvws.aref.buffer")
        .since(V3_6)
        .operands(&[RING, SLOT, optional("stage", &I32)])
        .results(&[BUFFERS])
        .format("$aref (`[` $stage^ `]`)? `,` $token attr-dict `:` type($aref) `,` type($token) `->` type(results)"),
    OpDecl::new("nvws.aref.phi")
        .since(V3_9)
        .operands(&[one("local", &ANY), one("remote", &ANY)])
        .results(&[one("result", &ANY)])
        .traits(Traits::SAME_TYPE)
        .pure()
        .format("$local `,` $remote attr-dict `:` type($result)")
        .verify(checks!(check_phi)),
    LOAD,
    LOAD.since(V3_9)
        .attrs(&[TX_COUNT, CACHE_POLICY])
        .format("$desc `[` $indices `]` $txCount $result attr-dict `:` type(operands)"),
    LOAD.named("nvws.descriptor_gather")
        .operands(&[DESC, X_OFFSETS, Y_OFFSET, one("result", &MEMDESC)])
        .attrs(&[TX_COUNT])
        .format("$desc `[` $x_offsets `,` $y_offset `]` $txCount $result attr-dict `:` type(operands)"),
    OpDecl::new("nvws.clc_try_cancel")
        .since(V3_9)
        .operands(&[one("result", &MEMDESC)])
        .traits(Traits::ASYNC)
        .effects(&[writes("result")])
        .format("$result attr-dict `:` qualified(type($result))"),
];

/// The aref's type, which also gives the types of the buffers.
fn read_ring_type(reader: &mut dyn OpReader, draft: &mut OpDraft) -> Result {
    let ty = reader.dialect_type(AREF_NAME)?;
    draft.add_types(draft.decl.operands[0].name, buffer_types(&ty).cloned());
    draft.add_types("result", [ty]);
    Ok(())
}

fn write_ring_type(writer: &mut dyn OpWriter, module: &Module, op: Op) {
    writer.item(Item::Type(module.ty(module.result(op, 0))), Style::Stripped);
}

fn buffer_types(aref: &Type) -> impl ExactSizeIterator<Item = &Type> {
    Aref::of(aref)
        .expect("the role is declared as an aref")
        .buffers()
}

fn check_create(op: Subject<'_>) -> Result {
    let module = op.module;
    op.matching(
        "buffer",
        op.operand_types(),
        "the aref's type",
        buffer_types(op.ty("result")),
    )?;
    let fail = |message| Err(module.error(op.op, message));
    let is_private = |&buffer: &_| match op.is_since(V3_5) {
        true => module
            .users(buffer)
            .all(|user| matches!(module.name(user), "nvws.aref.create" | "ttg.local_dealloc")),
        false => module.has_one_use(buffer),
    };
    let mut depths = op
        .operand_types()
        .map(|buffer| Tile::of(buffer).shape.first());
    if !module.operands(op.op).iter().all(is_private) {
        fail("Aref buffer is used elsewhere, Aref cannot guarantee async safety")
    } else if depths.clone().any(|depth| depth.is_none()) {
        fail("Aref is sliced, but input type isn't supported.")
    } else if depths
        .next()
        .is_some_and(|first| depths.any(|depth| depth != first))
    {
        fail("Leading dims of sliced aref inputs don't match.")
    } else {
        Ok(())
    }
}

/// The results in `role` are one slot of each buffer.
fn check_views(op: Subject<'_>, role: &'static str) -> Result {
    let buffers = buffer_types(op.ty("aref"));
    let problem = if buffers.len() == op.types(role).count() {
        buffers
            .zip(op.types(role))
            .find_map(|(buffer, view)| view_problem(buffer, view, op.is_since(V3_6)))
    } else {
        Some("Aref has different number of arguments than enter")
    };
    let hint = "give each buffer one view, of the same type but without the first axis";
    problem.map_or(Ok(()), |problem| {
        Err(op.module.error(op.op, problem).with_hint(hint))
    })
}

fn view_problem(buffer: &Type, view: &Type, knows_scales: bool) -> Option<&'static str> {
    let memdesc = MemDesc::of(buffer);
    if memdesc.is_none() && !buffer.is_tensor() {
        return Some("Slicing not Implemented for this type");
    }
    if memdesc.is_some() != MemDesc::of(view).is_some() || buffer.is_tensor() != view.is_tensor() {
        return Some("MLIR Types don't match");
    }
    let is_whole = knows_scales
        && memdesc
            .and_then(|memdesc| Layout::of(memdesc.encoding))
            .is_some_and(Layout::is_scales);
    let (buffer, view) = (Tile::of(buffer), Tile::of(view));
    match buffer.shape.get(usize::from(!is_whole)..) {
        Some(slot) if slot.len() == view.rank() && buffer.element == view.element => {
            (slot != view.shape).then_some("Dimensions don't match")
        }
        _ => Some("Ranks don't match"),
    }
}

fn check_phi(op: Subject<'_>) -> Result {
    ensure!(
        op,
        !op.ints(PARTITION).is_empty(),
        "requires a non-empty {PARTITION} annotation"
    );
    Ok(())
}
