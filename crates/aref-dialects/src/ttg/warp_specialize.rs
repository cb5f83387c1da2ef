//! `ttg.warp_specialize`: regions that groups of warps run side by side.
//!
//! Its second region holds one `ttg.warp_specialize.partitions`, which owns the partitions and isolates them. The
//! values that they capture are operands of the outer op up to 3.6, and of that holder from 3.7.

use aref_ir::decl::FlowPoint::{self, Enclosing, EveryRegion, Parent};
use aref_ir::decl::{
    ANY, Arity, AttrDecl, AttrShape, OpDecl, RegionFlow, Traits, ValueDecl, attr, many, region,
    regions, route,
};
use aref_ir::syntax::{Directive, OpDraft, OpReader, OpWriter, ReaderExt, RegionStyle, WriterExt};
use aref_ir::{Attr, Dictionary, InsertPoint, Loc, Module, Op, OpSpec, Region, Result, Value};

use crate::check::{Subject, checks, ensure, is_power_of_two};
use crate::release::V3_7;

const NUM_WARPS: AttrDecl = attr("partitionNumWarps", AttrShape::Ints(32));
const CAPTURES: ValueDecl = many("explicitCaptures", &ANY);

/// Every region starts, and the first gives the results.
pub(crate) const FORK: RegionFlow = RegionFlow::new(&[
    route(&[Parent], &[EveryRegion]),
    route(&[FlowPoint::Region(0)], &[Parent]),
]);

const SPECIALIZE: OpDecl = OpDecl::new("ttg.warp_specialize")
    .results(&[many("defaultPassthrough", &ANY)])
    .attrs(&[
        NUM_WARPS,
        attr("warpGroupStartIds", AttrShape::Ints(32)).optional(),
        attr("requestedRegisters", AttrShape::Ints(32)).optional(),
        attr("actualRegisters", AttrShape::Ints(32)).optional(),
    ])
    .regions(&[
        region("defaultRegion", Arity::Many),
        region("partitionOpHolder", Arity::One),
    ])
    .traits(Traits::SPECULATABLE.union(Traits::CONCURRENT))
    .flow(&FORK)
    .recursive_effects()
    .format("`` custom<Partitions>")
    .directives(&[Directive::new("Partitions", read, write)])
    .verify(checks!(check));

const HOLDER: OpDecl = OpDecl::new("ttg.warp_specialize.partitions")
    .regions(&[regions("partitionRegions", Arity::Many)])
    .traits(
        Traits::ISOLATED
            .union(Traits::TERMINATOR)
            .union(Traits::SPECULATABLE)
            .union(Traits::CONCURRENT),
    )
    .recursive_effects()
    .parents(&[SPECIALIZE.name]);

/// A terminator that hands `values` to the op around it.
pub(crate) const YIELD: OpDecl = OpDecl::new("")
    .operands(&[many("values", &ANY)])
    .traits(Traits::TERMINATOR.union(Traits::RETURN_LIKE))
    .pure()
    .format("($values^)? attr-dict (`:` type($values)^)?");

pub(super) static OPS: &[OpDecl] = &[
    SPECIALIZE.operands(&[CAPTURES]).forwards(CAPTURES.name),
    SPECIALIZE.since(V3_7),
    HOLDER.flow(&RegionFlow::new(&[route(&[Enclosing], &[EveryRegion])])),
    HOLDER
        .since(V3_7)
        .operands(&[CAPTURES])
        .forwards(CAPTURES.name)
        .flow(&RegionFlow::new(&[route(&[Parent], &[EveryRegion])])),
    YIELD
        .named("ttg.warp_yield")
        .parents(&[SPECIALIZE.name])
        .verify(checks!(check_yield)),
    YIELD
        .named("ttg.warp_return")
        .operands(&[])
        .parents(&[HOLDER.name])
        .format("attr-dict"),
];

/// Skips `partition<index>` if it comes next, and says whether it did.
pub(crate) fn eat_partition(reader: &mut dyn OpReader, index: usize) -> bool {
    let number = reader
        .peek_keyword()
        .and_then(|keyword| keyword.strip_prefix("partition"));
    number.is_some_and(|number| number.parse() == Ok(index)) && reader.keyword().is_ok()
}

/// `num_warps(4)`
pub(crate) fn read_num_warps(reader: &mut dyn OpReader) -> Result<i64> {
    reader.expect("num_warps")?;
    reader.expect("(")?;
    let warps = reader.integer()?;
    reader.expect(")").map(|()| warps)
}

/// ` num_warps(4) { ... }`
pub(crate) fn write_partition_body(writer: &mut dyn OpWriter, warps: i64, body: Region) {
    write!(writer, " num_warps({warps}) ");
    writer.region(body, RegionStyle::TERMINATOR);
}

/// `(%captures) attributes {...} default { ... } partition0(%arg: type) num_warps(4) { ... } : (types) -> types`
fn read(reader: &mut dyn OpReader, draft: &mut OpDraft) -> Result {
    let captures_start = reader.offset();
    let captures = reader.delimited("(", ")", |reader| reader.operand())?;
    reader.attr_dict_with_keyword(draft)?;
    reader.expect("default")?;
    reader.region(draft, &[])?;

    let holder_loc = Loc::at_offset(reader.offset());
    let mut warps = Vec::new();
    while eat_partition(reader, warps.len()) {
        let arguments = reader.delimited("(", ")", |reader| reader.argument(false))?;
        warps.push(read_num_warps(reader)?);
        reader.region(draft, &arguments)?;
    }
    draft.set_attr(NUM_WARPS.name, reader.context().i32_array_attr(warps));

    reader.expect(":")?;
    let types = reader.delimited("(", ")", |reader| reader.ty())?;
    reader.expect("->")?;
    draft.add_types("defaultPassthrough", reader.result_types()?);
    if types.len() != captures.len() {
        let message = format!(
            "{} operands present, but expected {}",
            captures.len(),
            types.len()
        );
        return Err(reader.error_at(captures_start, &message));
    }

    let mut holder = draft
        .regions
        .drain(1..)
        .fold(OpSpec::new(HOLDER.name, holder_loc), OpSpec::region);
    if draft.decl.operands.is_empty() {
        let values = captures
            .into_iter()
            .zip(&types)
            .map(|(capture, ty)| reader.resolve(capture, ty));
        holder = holder.operands(values.collect::<Result<Vec<_>>>()?);
    } else {
        draft.add_operands(CAPTURES.name, captures);
        draft.add_types(CAPTURES.name, types);
    }
    let module = reader.module();
    let holder_region = module.create_region();
    let block = module.add_block(holder_region);
    module.build(InsertPoint::End(block), holder);
    draft.regions.push(holder_region);
    Ok(())
}

/// The op that owns the partitions of `op`, and the values that they capture.
fn holder_and_captures(module: &Module, op: Op) -> Option<(Op, &[Value])> {
    let holder = module
        .first_op(module.entry_of(op, 1)?)
        .filter(|&first| module.name(first) == HOLDER.name)?;
    Some((
        holder,
        module.operands(if module.operands(op).is_empty() {
            holder
        } else {
            op
        }),
    ))
}

impl super::WarpSpecialize {
    /// The op that owns its partitions.
    pub fn holder(self, module: &Module) -> super::WarpSpecializePartitions {
        super::WarpSpecializePartitions(self.verified_parts(module).0)
    }

    /// The values that become the arguments of each partition, on whichever op the release keeps them.
    pub fn captures(self, module: &Module) -> &[Value] {
        self.verified_parts(module).1
    }

    fn verified_parts(self, module: &Module) -> (Op, &[Value]) {
        holder_and_captures(module, self.op()).expect("a verified op has a holder")
    }
}

fn arguments(module: &Module, partition: Region) -> &[Value] {
    module
        .entry(partition)
        .map_or(&[], |entry| module.arguments(entry))
}

fn write(writer: &mut dyn OpWriter, module: &Module, op: Op) {
    let Some(((holder, captures), default)) =
        holder_and_captures(module, op).zip(module.regions(op).first())
    else {
        return;
    };
    writer.text("(");
    writer.values(captures);
    writer.text(")");
    writer.attr_dict_with_keyword(op, &[NUM_WARPS.name]);
    writer.newline(0);
    writer.text("default ");
    writer.region(default, RegionStyle::TERMINATOR);
    for (index, (partition, &warps)) in module
        .regions(holder)
        .zip(Subject { module, op }.ints(NUM_WARPS.name))
        .enumerate()
    {
        writer.newline(0);
        write!(writer, "partition{index}(");
        writer.separated(arguments(module, partition), |writer, &value| {
            writer.argument(value, &Dictionary::default())
        });
        writer.text(")");
        write_partition_body(writer, warps, partition);
    }
    writer.text(" : ");
    writer.function_type(
        captures.iter().map(|&value| module.ty(value)),
        Subject { module, op }.result_types(),
    );
}

fn check(op: Subject<'_>) -> Result {
    let module = op.module;
    let Some((holder, captures)) = holder_and_captures(module, op.op) else {
        return op.fail(format_args!(
            "expected to find only a `{}` op inside its second region",
            HOLDER.name
        ));
    };
    let (warps, partitions) = (op.ints(NUM_WARPS.name), module.regions(holder).len());
    ensure!(
        op,
        warps.len() == partitions,
        "has {partitions} partitions but `partitionNumWarps` has {} elements",
        warps.len()
    );
    let starts = module
        .attr(op.op, "warpGroupStartIds")
        .and_then(Attr::as_ints)
        .map_or(partitions, <[i64]>::len);
    ensure!(
        op,
        starts == partitions,
        "has {starts} warp group start IDs but expected {partitions}"
    );
    let has_empty_region = module
        .regions(op.op)
        .chain(module.regions(holder))
        .any(|region| module.entry(region).is_none());
    ensure!(
        op,
        !has_empty_region,
        "needs a block in each of its regions"
    );

    for (index, (partition, &warps)) in module.regions(holder).zip(warps).enumerate() {
        ensure!(
            op,
            is_power_of_two(warps),
            "partition #{index} number of warps ({warps}) must be a power of 2"
        );
        let [found, wanted] = [arguments(module, partition), captures]
            .map(|values| values.iter().map(|&it| module.ty(it)));
        op.matching("partition argument", found, "its list of captures", wanted)?;
    }
    let is_nested = module
        .ancestors(op.op)
        .any(|outer| module.name(outer) == SPECIALIZE.name);
    ensure!(
        op,
        !is_nested,
        "cannot be nested inside another `{}` op",
        SPECIALIZE.name
    );
    Ok(())
}

fn check_yield(op: Subject<'_>) -> Result {
    let Some(parent) = op.module.parent(op.op) else {
        return Ok(());
    };
    op.matching(
        "operand",
        op.operand_types(),
        "the op around it",
        Subject { op: parent, ..op }.result_types(),
    )
}
