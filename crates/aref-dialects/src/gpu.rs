//! The part of `gpu` that can stand in a Triton kernel: the barrier, and the ids and sizes of threads and blocks.

use aref_ir::decl::{
    AttrDecl, AttrShape, Dialect, EnumDecl, INDEX, OpDecl, ParamDecl, ParamSyntax, attr, one,
};
use aref_ir::syntax::{Directive, OpDraft, OpReader, OpWriter};
use aref_ir::{Attr, Module, Op, Param, Result};

use crate::release::{V3_6, V3_7, V3_8};

pub use crate::generated::gpu::*;

pub(crate) static DIALECT: Dialect = Dialect::new("gpu")
    .inlinable(true)
    .partial(true)
    .ops(&[OPS])
    .attrs(&[
        ParamDecl::new(DIM, ParamSyntax::BareEnum(&AXES)),
        ParamDecl::new("gpu.address_space", ParamSyntax::Enum(&ADDRESS_SPACES)),
        ParamDecl::new("gpu.barrier_scope", ParamSyntax::Enum(&SCOPES)).since(V3_8),
    ]);

const DIM: &str = "gpu.dim";
const AXES: EnumDecl = EnumDecl::new(&[("x", 0), ("y", 1), ("z", 2)]);
const ADDRESS_SPACES: EnumDecl = EnumDecl::new(&[("global", 1), ("workgroup", 2), ("private", 3)]);
const SCOPES: EnumDecl = EnumDecl::new(&[("subgroup", 0), ("workgroup", 1), ("cluster", 2)]);

const FENCED: AttrDecl = attr("address_spaces", AttrShape::Array).optional();
const UPPER_BOUND: AttrDecl = attr(
    "upper_bound",
    AttrShape::Where("index attribute", |bound| {
        bound.ty().is_some_and(|ty| ty.is_index())
    }),
)
.optional();

const BARRIER: OpDecl = OpDecl::new("gpu.barrier");

const QUERY: OpDecl = OpDecl::new("")
    .results(&[one("result", &INDEX)])
    .attrs(&[UPPER_BOUND])
    .pure()
    .format("`` custom<Bound>($upper_bound) attr-dict `:` type($result)")
    .directives(&[
        Directive::new("Axis", read_axis, write_axis),
        Directive::new("Bound", read_bound, write_bound),
    ]);

const AXIS_QUERY: OpDecl = QUERY
    .attrs(&[attr("dimension", AttrShape::Dialect(DIM)), UPPER_BOUND])
    .format("custom<Axis>($dimension) `` custom<Bound>($upper_bound) attr-dict")
    .name_result(name_after_axis);

const OPS: &[OpDecl] = &[
    BARRIER.until(V3_6).format("attr-dict"),
    BARRIER
        .since(V3_7)
        .until(V3_7)
        .attrs(&[FENCED])
        .format("(`memfence` $address_spaces^)? attr-dict"),
    BARRIER
        .since(V3_8)
        .attrs(&[
            FENCED,
            attr("scope", AttrShape::Dialect("gpu.barrier_scope")).default(1),
        ])
        .format("oilist(`memfence` $address_spaces | `scope` $scope) attr-dict"),
    AXIS_QUERY.named("gpu.thread_id"),
    AXIS_QUERY.named("gpu.block_id"),
    AXIS_QUERY.named("gpu.block_dim"),
    AXIS_QUERY.named("gpu.grid_dim"),
    AXIS_QUERY.named("gpu.global_id"),
    AXIS_QUERY.named("gpu.cluster_id"),
    AXIS_QUERY.named("gpu.cluster_dim"),
    AXIS_QUERY.named("gpu.cluster_block_id"),
    AXIS_QUERY.named("gpu.cluster_dim_blocks"),
    QUERY
        .named("gpu.lane_id")
        .format("`` custom<Bound>($upper_bound) attr-dict"),
    QUERY.named("gpu.subgroup_id"),
    QUERY.named("gpu.num_subgroups"),
    QUERY.named("gpu.subgroup_size"),
];

fn axis(module: &Module, op: Op) -> &'static str {
    module
        .int_attr(op, "dimension")
        .and_then(|axis| AXES.name(axis))
        .unwrap_or_default()
}

/// `%thread_id_x`
fn name_after_axis(module: &Module, op: Op, name: &mut String) {
    name.extend([&module.name(op)["gpu.".len()..], "_", axis(module, op)]);
}

fn read_axis(reader: &mut dyn OpReader, draft: &mut OpDraft) -> Result {
    let axis = reader.case(&AXES)?;
    draft.set_attr(
        "dimension",
        reader.context().dialect_attr(DIM, [Param::Int(axis)]),
    );
    Ok(())
}

fn write_axis(writer: &mut dyn OpWriter, module: &Module, op: Op) {
    writer.text(if module.context().version() < V3_8 {
        " "
    } else {
        ""
    });
    writer.text(axis(module, op));
}

fn read_bound(reader: &mut dyn OpReader, draft: &mut OpDraft) -> Result {
    if reader.eat(UPPER_BOUND.name) {
        let index = reader.context().index();
        draft.set_attr(UPPER_BOUND.name, reader.attr_of_type(&index)?);
    }
    Ok(())
}

fn write_bound(writer: &mut dyn OpWriter, module: &Module, op: Op) {
    if let Some(bound) = module.attr(op, UPPER_BOUND.name).and_then(Attr::as_int) {
        write!(writer, " upper_bound {bound}");
    }
}
