//! Allocating, reading and writing tensor memory.

use aref_ir::decl::{
    AttrShape, Effect, EnumAttr, I1, OpDecl, Traits, ValueDecl, attr, one, optional,
};
use aref_ir::syntax::{Directive, OpDraft, OpReader, OpWriter};
use aref_ir::{Module, Op, Result};

use super::TENSOR_MEMORY;
use super::attrs::RED_OP;
use crate::check::{Subject, checks, ensure};
use crate::release::{V3_5, V3_7, V3_8, V3_9};
use crate::tt::types::TENSOR;
use crate::ttg::memory::{check_alloc, check_store, effects_of_allocation, reads};
use crate::ttg::types::{MEMDESC, TOKEN};
use crate::ttg::view::VIEW;
use crate::ttg::{MemorySpace, token_type};

/// Orders the accesses to one buffer, while the compiler still moves them around.
pub(super) const TOKEN_RESULT: ValueDecl = optional("token", &TOKEN);
const DEP: ValueDecl = optional("dep", &TOKEN);
const SRC: ValueDecl = one("src", &MEMDESC);
const DST: ValueDecl = one("dst", &MEMDESC);
const WRITE_DST: Effect = Effect::write(TENSOR_MEMORY).on("dst");

const TOKEN_SYNTAX: Directive = Directive::new(
    "Token",
    |reader, draft| read_token(reader, draft, DEP.name),
    |writer, module, op| {
        write_token(writer, module, op, DEP.name);
    },
);

const LOAD: OpDecl = OpDecl::new("ttng.tmem_load")
    .operands(&[SRC, DEP])
    .results(&[one("result", &TENSOR), TOKEN_RESULT])
    .effects(&[Effect::read(TENSOR_MEMORY).on("src")])
    .format("$src `` custom<Token>($dep, type($token)) attr-dict `:` qualified(type($src)) `->` type($result)")
    .directives(&[TOKEN_SYNTAX])
    .verify(checks!(check_load));

const COPY: OpDecl = OpDecl::new("ttng.tmem_copy")
    .operands(&[SRC, DST, optional("barrier", &MEMDESC)])
    .traits(Traits::ASYNC)
    .effects(&[reads("src"), WRITE_DST])
    .verify(checks!(check_copy));

const SUBSLICE: OpDecl = VIEW
    .named("ttng.tmem_subslice")
    .verify(checks!(check_subslice));

aref_ir::enum_attr! {
    /// What `ttng.tmem_wait` waits for.
    #[non_exhaustive]
    pub enum TmemAccess: 32 { Load = 0 "load", Store = 1 "store" }
}

pub(super) static OPS: &[OpDecl] = &[
    OpDecl::new("ttng.tmem_alloc")
        .operands(&[optional("src", &TENSOR)])
        .results(&[one("result", &MEMDESC), TOKEN_RESULT])
        .effects_by(alloc_effects)
        .format("($src^)? attr-dict `:` functional-type(operands, results)")
        .verify(checks!(|op| check_alloc(op, MemorySpace::Tensor))),
    LOAD,
    LOAD.since(V3_7)
        .results(&[
            one("result", &TENSOR),
            TOKEN_RESULT,
            optional("red", &TENSOR),
        ])
        .attrs(&[
            attr("redOp", AttrShape::Dialect(RED_OP)).optional(),
            attr("abs", AttrShape::Bool).optional(),
            attr("NaN", AttrShape::Bool).optional(),
        ])
        .traits(Traits::RESULT_SEGMENTS)
        .format(
            "$src `` custom<Token>($dep, type($token)) attr-dict \
             `:` qualified(type($src)) `->` type($result) (`,` type($red)^)?",
        )
        .verify(checks!(check_load, check_reduction)),
    OpDecl::new("ttng.tmem_store")
        .operands(&[DST, DEP, one("src", &TENSOR), one("pred", &I1)])
        .results(&[TOKEN_RESULT])
        .effects(&[WRITE_DST])
        .format(
            "$src `,` $dst `` custom<Token>($dep, type($token)) `,` $pred attr-dict \
             `:` type($src) `->` qualified(type($dst))",
        )
        .directives(&[TOKEN_SYNTAX])
        .verify(checks!(|op| check_in_tensor_memory(op, "dst"), check_store)),
    COPY.format("$src `,` $dst `,` $barrier attr-dict `:` functional-type(operands, results)"),
    COPY.since(V3_5)
        .format("$src `,` $dst (`,` $barrier^)? attr-dict `:` qualified(type(operands))"),
    COPY.since(V3_8)
        .operands(&[SRC, DST])
        .format("$src `,` $dst attr-dict `:` qualified(type(operands))"),
    SUBSLICE.attrs(&[attr("N", AttrShape::Int(32))]),
    SUBSLICE.since(V3_9).attrs(&[
        attr("offset", AttrShape::Int(32)),
        attr("dim", AttrShape::Int(32)).default(1),
    ]),
    OpDecl::new("ttng.tmem_wait")
        .since(V3_9)
        .attrs(&[attr("kind", AttrShape::Enum(&TmemAccess::DECL))])
        .format("$kind attr-dict"),
];

/// `[%dep]` or `[]` if the op gives a token, and else nothing.
pub(super) fn read_token(
    reader: &mut dyn OpReader,
    draft: &mut OpDraft,
    role: &'static str,
) -> Result {
    if !reader.eat("[") {
        return Ok(());
    }
    draft.add_types(TOKEN_RESULT.name, [token_type(reader.context())]);
    if !reader.peek("]") {
        draft.add_operands(role, [reader.operand()?]);
    }
    reader.expect("]")
}

pub(super) fn write_token(writer: &mut dyn OpWriter, module: &Module, op: Op, role: &'static str) {
    if module.result_in(op, TOKEN_RESULT.name).is_some() {
        writer.text("[");
        if let Some(dependency) = module.operand_in(op, role) {
            writer.value(dependency);
        }
        writer.text("]");
    }
}

fn alloc_effects(module: &Module, op: Op) -> &'static [Effect] {
    let effects = const {
        &[
            Effect::allocate(TENSOR_MEMORY).on("result"),
            Effect::write(TENSOR_MEMORY).on("result"),
        ]
    };
    effects_of_allocation(module, op, "tensor_memory_col_offset", effects)
}

fn check_in_tensor_memory(op: Subject<'_>, role: &'static str) -> Result {
    ensure!(
        op,
        op.memdesc(role).space() == Some(MemorySpace::Tensor),
        "'{role}' must be a tensor memory buffer"
    );
    Ok(())
}

fn check_load(op: Subject<'_>) -> Result {
    check_in_tensor_memory(op, "src")?;
    // 3.7 stopped comparing the two.
    if op.is_since(V3_7) {
        Ok(())
    } else {
        op.same_tile("src", "result")
    }
}

fn check_reduction(op: Subject<'_>) -> Result {
    let reduces = op.module.attr(op.op, "redOp").is_some();
    ensure!(
        op,
        reduces == op.optional("red").is_some(),
        "must have both 'redOp' and a result for it, or neither"
    );
    ensure!(
        op,
        reduces || !(op.flag("abs") || op.flag("NaN")),
        "'abs' and 'NaN' require 'redOp' to be set"
    );
    Ok(())
}

fn check_copy(op: Subject<'_>) -> Result {
    ensure!(
        op,
        op.memdesc("src").space() == Some(MemorySpace::Shared),
        "'src' must be a shared memory buffer"
    );
    op.writable("dst")
}

fn check_subslice(op: Subject<'_>) -> Result {
    check_in_tensor_memory(op, "src")?;
    check_in_tensor_memory(op, "result")
}
