//! Layouts: how a tensor is spread over threads, or how a buffer lies in memory.
//!
//! Up to 3.5 a layout says how it is spread over the CTAs of a cluster in three lists, and from 3.6 in the bases of
//! `CGALayout`. Neither is printed for a single CTA.

use aref_ir::decl::{ParamDecl, ParamSyntax};
use aref_ir::{Attr, AttrKind, Context, Param};

use super::{MemorySpace, linear};
use crate::check::{is_permutation, is_power_of_two};
use crate::record::Kind::{self, Bases, Flag, Size, Sizes};
use crate::record::{Draft, Field, Fields, Record, declare, field};
use crate::release::{V3_5, V3_6, V3_8};
use crate::ttng::attrs::{TENSOR_MEMORY, TENSOR_MEMORY_SCALES};

pub(super) static ATTRS: &[ParamDecl] = &[
    ParamDecl::new(MemorySpace::Shared.name(), ParamSyntax::Unit).alias("smem"),
    declare!(BLOCKED).alias("blocked"),
    declare!(NVIDIA_MMA).alias("mma"),
    declare!(SLICE),
    declare!(DOT_OPERAND),
    declare!(linear::DISTRIBUTED).alias("linear"),
    declare!(linear::GENERIC)
        .since(V3_8)
        .alias("generic_linear"),
    declare!(SWIZZLED_SHARED).alias("shared"),
    declare!(NVMMA_SHARED).alias("shared"),
    declare!(PARTITIONED_SHARED).since(V3_8).alias("shared"),
    ParamDecl::new(linear::PADDED.name, linear::PADDED_SYNTAX)
        .since(V3_5)
        .alias("shared"),
    ParamDecl::new(linear::SHARED.name, linear::SHARED_SYNTAX)
        .since(V3_6)
        .alias("shared"),
];

/// Every layout, with the memory that it is for; `None` for registers.
static LAYOUTS: &[(&Record, Option<MemorySpace>)] = &[
    (&NVMMA_SHARED, Some(MemorySpace::Shared)),
    (&SWIZZLED_SHARED, Some(MemorySpace::Shared)),
    (&TENSOR_MEMORY, Some(MemorySpace::Tensor)),
    (&TENSOR_MEMORY_SCALES, Some(MemorySpace::Tensor)),
    (&PARTITIONED_SHARED, Some(MemorySpace::Shared)),
    (&linear::PADDED, Some(MemorySpace::Shared)),
    (&linear::SHARED, Some(MemorySpace::Shared)),
    (&BLOCKED, None),
    (&NVIDIA_MMA, None),
    (&SLICE, None),
    (&DOT_OPERAND, None),
    (&linear::DISTRIBUTED, None),
    (&linear::GENERIC, None),
];

pub(super) const CTAS_PER_CGA: Field = field("CTAsPerCGA", Sizes).optional().until(V3_5);
pub(super) const CTA_SPLIT: Field = field("CTASplitNum", Sizes).optional().until(V3_5);
pub(super) const CTA_ORDER: Field = field("CTAOrder", Sizes).optional().until(V3_5);
pub(crate) const CGA_LAYOUT: Field = field("CGALayout", Bases).optional().since(V3_6);

static BLOCKED: Record = Record {
    finish: finish_blocked,
    ..Record::braced(
        "ttg.blocked",
        &[
            field("sizePerThread", Sizes).or_zero(),
            field("threadsPerWarp", Sizes).or_zero(),
            field("warpsPerCTA", Sizes).or_zero(),
            field("order", Sizes).or_zero(),
            CTAS_PER_CGA,
            CTA_SPLIT,
            CTA_ORDER,
            CGA_LAYOUT,
        ],
    )
};

static NVIDIA_MMA: Record = Record {
    drops_unknown: true,
    finish: |draft| finish_cluster(draft, draft.fields().sizes("warpsPerCTA").len()),
    ..Record::braced(
        "ttg.nvidia_mma",
        &[
            field("versionMajor", Size).or_zero(),
            field("versionMinor", Size).or_zero(),
            field("warpsPerCTA", Sizes).or_zero(),
            CTAS_PER_CGA,
            CTA_SPLIT,
            CTA_ORDER,
            CGA_LAYOUT,
            field("instrShape", Sizes).or_zero(),
        ],
    )
};

static SLICE: Record = Record {
    drops_unknown: true,
    finish: finish_slice,
    ..Record::braced(
        "ttg.slice",
        &[field("dim", Size), field("parent", Kind::Attr)],
    )
};

static DOT_OPERAND: Record = Record {
    finish: finish_dot_operand,
    ..Record::braced(
        "ttg.dot_op",
        &[
            field("opIdx", Size),
            field("parent", Kind::Attr),
            field("kWidth", Size).optional(),
        ],
    )
};

static SWIZZLED_SHARED: Record = Record {
    finish: finish_ordered,
    ..Record::braced(
        "ttg.swizzled_shared",
        &[
            field("vec", Size).or_zero(),
            field("perPhase", Size).or_zero(),
            field("maxPhase", Size).or_zero(),
            field("order", Sizes).or_zero(),
            CTAS_PER_CGA,
            CTA_SPLIT,
            CTA_ORDER,
            CGA_LAYOUT,
        ],
    )
};

static NVMMA_SHARED: Record = Record {
    finish: finish_nvmma,
    ..Record::braced(
        "ttg.nvmma_shared",
        &[
            field("swizzlingByteWidth", Size).or_zero(),
            field("transposed", Flag).or_zero(),
            field("elementBitWidth", Size).implying(-1),
            field("fp4Padded", Flag).optional(),
            field("rank", Size).implying(2).since(V3_6),
            CTAS_PER_CGA,
            CTA_SPLIT,
            CTA_ORDER,
            CGA_LAYOUT,
        ],
    )
};

static PARTITIONED_SHARED: Record = Record::braced(
    "ttg.partitioned_shared",
    &[
        field("numPartitions", Size),
        field("numGroups", Size),
        field("partitionDim", Size).or_zero(),
        field("partitionLayout", Kind::Attr),
    ],
);

fn require(condition: bool, problem: &str) -> Result<(), String> {
    if condition {
        Ok(())
    } else {
        Err(problem.into())
    }
}

/// Checks the fields about clusters, and drops lists that describe a single CTA of this rank.
pub(crate) fn finish_cluster(draft: &mut Draft<'_>, rank: usize) -> Result<(), String> {
    const LISTS: [&str; 3] = ["CTAsPerCGA", "CTASplitNum", "CTAOrder"];
    let fields = draft.fields();
    require(
        fields.bases("CGALayout").all(|basis| basis.len() == rank),
        "a 'CGALayout' entry has the wrong rank",
    )?;
    if !LISTS.iter().any(|list| fields.has(list)) {
        return Ok(());
    }
    let [ctas, split, order] = LISTS.map(|list| fields.sizes(list));
    let is_complete =
        ctas.len() == order.len() && split.len() == order.len() && is_permutation(order);
    require(
        is_complete,
        "CTAsPerCGA, CTASplitNum and CTAOrder must all be there, with one rank and a valid order",
    )?;
    let is_one = |counts: &[i64]| counts.iter().all(|&count| count == 1);
    if is_one(ctas) && is_one(split) && order.len() == rank {
        LISTS.iter().for_each(|list| draft.set(list, Param::Absent));
    } else if is_one(ctas) {
        draft.set(
            "CTAOrder",
            Param::Ints((0..order.len() as i64).rev().collect()),
        );
    }
    Ok(())
}

pub(super) fn finish_ordered(draft: &mut Draft<'_>) -> Result<(), String> {
    let order = draft.fields().sizes("order");
    require(
        is_permutation(order),
        "order must be a permutation of 0..rank",
    )?;
    finish_cluster(draft, order.len())
}

fn finish_blocked(draft: &mut Draft<'_>) -> Result<(), String> {
    let fields = draft.fields();
    for counts in ["sizePerThread", "threadsPerWarp", "warpsPerCTA"].map(|name| fields.sizes(name))
    {
        require(
            counts.len() == fields.sizes("order").len(),
            "all fields must have the same rank",
        )?;
        let is_valid = draft.version < V3_6 || counts.iter().copied().all(is_power_of_two);
        require(
            is_valid,
            "every count of elements, threads and warps must be a power of two",
        )?;
    }
    finish_ordered(draft)
}

fn finish_slice(draft: &mut Draft<'_>) -> Result<(), String> {
    let fields = draft.fields();
    let parent = fields
        .attr("parent")
        .and_then(Layout::of)
        .filter(|parent| parent.space().is_none());
    let rank = parent
        .ok_or("the parent must be a layout of registers")?
        .rank();
    let is_inside = fields.number("dim").is_some_and(|dim| dim < rank as i64);
    require(
        draft.version < V3_6 || is_inside,
        "dim must be less than the parent's rank",
    )
}

fn finish_dot_operand(draft: &mut Draft<'_>) -> Result<(), String> {
    let fields = draft.fields();
    require(
        matches!(fields.number("opIdx"), Some(0 | 1)),
        "opIdx must be 0 or 1",
    )?;
    let parent = fields.attr("parent").and_then(Layout::of);
    let needs_width = match parent.map(|parent| (parent.name(), parent.number("versionMajor"))) {
        Some(("ttg.nvidia_mma", version)) => matches!(version, Some(2 | 3)),
        Some(("ttg.blocked", _)) => false,
        _ => return Err("the parent must be a blocked or an MMA layout".into()),
    };
    require(
        fields.has("kWidth") == needs_width,
        "kWidth must be given for Ampere and Hopper MMA parents, and only those",
    )
}

fn finish_nvmma(draft: &mut Draft<'_>) -> Result<(), String> {
    // Triton leaves a missing width uninitialised. These are the numbers that its wheels then print.
    if !draft.fields().has("elementBitWidth") {
        draft.set(
            "elementBitWidth",
            Param::Int(if (V3_6..V3_8).contains(&draft.version) {
                23
            } else {
                16
            }),
        );
    }
    // Where there are bases, they show the rank.
    let rank_of_bases = draft.fields().bases("CGALayout").next().map(<[i64]>::len);
    if rank_of_bases.is_some() {
        draft.set("rank", Param::Absent);
    }
    finish_cluster(draft, rank_of_bases.unwrap_or(2))
}

/// The encoding of a tensor or a [`MemDesc`](super::MemDesc), with its fields by the names that the IR gives them.
#[derive(Clone, Copy, Debug)]
pub struct Layout<'a> {
    fields: Fields<'a>,
    space: Option<MemorySpace>,
}

impl<'a> Layout<'a> {
    /// The fields of `attr`, if it is a layout.
    pub fn of(attr: &'a Attr) -> Option<Self> {
        let AttrKind::Dialect(parametric) = attr.kind() else {
            return None;
        };
        let &(record, space) = LAYOUTS
            .iter()
            .find(|(record, _)| record.name == parametric.name())?;
        Some(Self {
            fields: Fields {
                record,
                params: parametric.params(),
            },
            space,
        })
    }

    /// The layout called `name`, such as `"ttg.blocked"`, with these fields; `None` if they make no such layout.
    ///
    /// Of two values for one field, the later counts. Padded and linear layouts of shared memory cannot be built.
    pub fn build(
        context: &Context,
        name: &str,
        fields: impl IntoIterator<Item = (&'static str, Param)>,
    ) -> Option<Attr> {
        let &(record, _) = LAYOUTS.iter().find(|(record, _)| record.name == name)?;
        if [linear::PADDED.name, linear::SHARED.name].contains(&name) {
            return None;
        }
        let params = record.params(context.version(), fields).ok()?;
        Some(context.dialect_attr(name, params))
    }

    /// This layout with some fields changed; see [`Layout::build`].
    pub fn with(
        self,
        context: &Context,
        changes: impl IntoIterator<Item = (&'static str, Param)>,
    ) -> Option<Attr> {
        let names = self.fields.record.fields.iter().map(Field::name);
        let own = names.zip(self.fields.params.iter().cloned());
        Self::build(context, self.name(), own.chain(changes))
    }

    /// Such as `"ttg.nvmma_shared"`.
    pub fn name(self) -> &'static str {
        self.fields.record.name
    }

    /// The memory that it is for; `None` for registers.
    pub fn space(self) -> Option<MemorySpace> {
        self.space
    }

    /// Whether it is that of MMA scales in tensor memory, which have no dimension for stages.
    pub fn is_scales(self) -> bool {
        self.name() == TENSOR_MEMORY_SCALES.name
    }

    /// A field that is a number, such as `elementBitWidth`, also where it is left out.
    pub fn number(self, field: &str) -> Option<i64> {
        self.fields.number(field)
    }

    /// Whether a field such as `transposed` is true.
    pub fn flag(self, field: &str) -> bool {
        self.number(field).is_some_and(|flag| flag != 0)
    }

    /// A field that is a list of numbers, such as `order`; empty if it is not there.
    pub fn sizes(self, field: &str) -> &'a [i64] {
        self.fields.sizes(field)
    }

    /// The rows of a field that is a list of bases, such as `register`.
    pub fn bases(self, field: &str) -> impl Iterator<Item = &'a [i64]> + Clone + use<'a> {
        self.fields.bases(field)
    }

    /// The layout that it is derived from.
    pub fn parent(self) -> Option<Self> {
        Self::of(
            self.fields
                .attr("parent")
                .or_else(|| self.fields.attr("partitionLayout"))?,
        )
    }

    /// How many dimensions it lays out. A buffer may have one more, in front, for its stages.
    pub fn rank(self) -> usize {
        if let Some(parent) = self.parent() {
            return parent
                .rank()
                .saturating_sub(usize::from(self.name() == SLICE.name));
        }
        let lists = ["order", "warpsPerCTA", "CTAOrder"].map(|name| self.sizes(name));
        let bases = ["CGALayout", "register", "lane", "warp", "offset", "block"]
            .map(|name| self.fields.bases(name));
        let row = lists
            .into_iter()
            .chain(bases.into_iter().flatten())
            .find(|row| !row.is_empty());
        let unspoken = if self.space == Some(MemorySpace::Tensor) {
            2
        } else {
            self.number("rank").unwrap_or(0)
        };
        row.map_or(unspoken as usize, <[i64]>::len)
    }

    /// Into how many parts the CTAs of a cluster split the buffer's dimension with this index.
    ///
    /// The index counts the dimensions that the layout has, so not one for stages.
    pub fn cta_split(self, dimension: usize) -> i64 {
        if let Some(parent) = self.parent().filter(|_| self.space.is_some()) {
            return parent.cta_split(dimension);
        }
        let bases = self
            .fields
            .bases("CGALayout")
            .chain(self.fields.bases("block"));
        let halvings = bases
            .filter(|basis| basis.get(dimension).is_some_and(|&step| step != 0))
            .count();
        let listed = self.sizes("CTASplitNum").get(dimension).copied();
        let named = ["CTASplitM", "CTASplitN"]
            .get(dimension)
            .and_then(|name| self.fields.get(name).as_int());
        listed.or(named).unwrap_or(1 << halvings.min(62))
    }
}

/// The one-dimensional `#ttg.swizzled_shared` with no swizzle, as barriers have it, for a cluster of `ctas`.
///
/// If `is_split`, each CTA holds its own part of the buffer. Otherwise each holds all of it.
pub fn flat_shared_layout(context: &Context, ctas: u32, is_split: bool) -> Attr {
    let list = |value: u32| Param::Ints([value.into()].into());
    let bases = (0..ctas.max(1).ilog2()).map(|bit| list(u32::from(is_split) << bit));
    let fields = [
        ("order", list(0)),
        ("CTAsPerCGA", list(ctas)),
        ("CTASplitNum", list(if is_split { ctas } else { 1 })),
        ("CTAOrder", list(0)),
        ("CGALayout", Param::List(bases.collect())),
    ];
    plain_shared_layout(context, fields).expect("the fields agree with each other")
}

/// The `#ttg.swizzled_shared` with no swizzle and these other fields, if they agree with each other.
pub(super) fn plain_shared_layout(
    context: &Context,
    fields: impl IntoIterator<Item = (&'static str, Param)>,
) -> Option<Attr> {
    let unswizzled = ["vec", "perPhase", "maxPhase"].map(|name| (name, Param::Int(1)));
    let fields = unswizzled.into_iter().chain(fields);
    Layout::build(context, SWIZZLED_SHARED.name, fields)
}
