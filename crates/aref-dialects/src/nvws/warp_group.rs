//! `nvws.warp_group`: regions that groups of warps run side by side, and that may use any value from outside.

use aref_ir::decl::{ANY, Arity, AttrDecl, AttrShape, OpDecl, Traits, attr, many, regions};
use aref_ir::syntax::{Directive, OpDraft, OpReader, OpWriter, ReaderExt, WriterExt};
use aref_ir::{Module, Op, Region, Result};

use crate::check::{Subject, checks, ensure};
use crate::release::{V3_5, V3_9};
use crate::ttg::warp_specialize::{
    FORK, YIELD, eat_partition, read_num_warps, write_partition_body,
};

const GROUP_YIELD: &str = "nvws.warp_group.yield";
const NUM_WARPS: AttrDecl = attr("numWarps", AttrShape::Ints(32));

const GROUP: OpDecl = OpDecl::new("nvws.warp_group")
    .attrs(&[NUM_WARPS])
    .regions(&[regions("partitionRegions", Arity::Many)])
    .traits(Traits::SPECULATABLE.union(Traits::CONCURRENT))
    .flow(&FORK.hides_constants(true))
    .recursive_effects()
    .format("`` custom<Partitions>")
    .directives(&[Directive::new("Partitions", read, write)])
    .verify(checks!(check));

pub(super) static OPS: &[OpDecl] = &[
    GROUP,
    GROUP.since(V3_5).results(&[many("results", &ANY)]),
    YIELD.named(GROUP_YIELD).since(V3_5).parents(&[GROUP.name]),
    OpDecl::new("nvws.warp_group.return")
        .traits(Traits::TERMINATOR)
        .pure()
        .parents(&[GROUP.name])
        .format("attr-dict"),
];

/// The op with which the first partition gives the results.
fn yield_of(module: &Module, first: Option<Region>) -> Option<Op> {
    module
        .last_op(module.entry(first?)?)
        .filter(|&last| module.name(last) == GROUP_YIELD)
}

/// `attributes {...} partition0 num_warps(4) { ... } -> types`
fn read(reader: &mut dyn OpReader, draft: &mut OpDraft) -> Result {
    reader.attr_dict_with_keyword(draft)?;
    let mut warps = Vec::new();
    while eat_partition(reader, warps.len()) {
        warps.push(read_num_warps(reader)?);
        reader.region(draft, &[])?;
    }
    draft.set_attr(NUM_WARPS.name, reader.context().i32_array_attr(warps));

    if reader.context().version() >= V3_9 {
        draft.add_types("results", reader.optional_arrow_types()?);
        return Ok(());
    }
    // Earlier releases print no result types, and so cannot read such an op back. They are those of the yield.
    let module = &*reader.module();
    if let Some(op) =
        yield_of(module, draft.regions.first().copied()).filter(|_| draft.bound_results > 0)
    {
        draft.add_types("results", Subject { module, op }.operand_types().cloned());
    }
    Ok(())
}

fn write(writer: &mut dyn OpWriter, module: &Module, op: Op) {
    writer.attr_dict_with_keyword(op, &[NUM_WARPS.name]);
    for (index, (partition, &warps)) in module
        .regions(op)
        .zip(Subject { module, op }.ints(NUM_WARPS.name))
        .enumerate()
    {
        writer.newline(0);
        write!(writer, "partition{index}");
        write_partition_body(writer, warps, partition);
    }
    if module.context().version() >= V3_9 && !module.results(op).is_empty() {
        writer.text(" -> ");
        writer.result_types(Subject { module, op }.result_types());
    }
}

fn check(op: Subject<'_>) -> Result {
    let (module, partitions) = (op.module, op.module.regions(op.op));
    ensure!(
        op,
        op.ints(NUM_WARPS.name).len() == partitions.len(),
        "must supply numWarps for each warp group"
    );
    ensure!(
        op,
        partitions
            .clone()
            .all(|partition| module.entry(partition).is_some()),
        "needs a block in each region"
    );
    if module.results(op.op).is_empty() {
        return Ok(());
    }
    let Some(terminator) = yield_of(module, partitions.first()) else {
        return op.fail(format_args!(
            "has results, so its first region must end with '{GROUP_YIELD}'"
        ));
    };
    let (results, yielded) = (
        module.results(op.op).len(),
        module.operands(terminator).len(),
    );
    ensure!(
        op,
        results == yielded,
        "has {results} results, but its first region yields {yielded} values"
    );
    Ok(())
}
