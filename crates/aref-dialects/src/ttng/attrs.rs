//! The layouts of tensor memory, and other attributes of `ttng`.

use aref_ir::decl::{EnumDecl, ParamDecl, ParamSyntax};

use crate::record::Kind::{self, Case, Flag, Size};
use crate::record::{Field, Record, declare, field};
use crate::release::{V3_5, V3_6, V3_7, V3_8, V3_9};
use crate::tt::attrs::CACHE_MODIFIERS;
use crate::ttg::MemorySpace;
use crate::ttg::layout::{CGA_LAYOUT, finish_cluster};

pub(super) const RED_OP: &str = "ttng.redOp";

pub(super) static ATTRS: &[ParamDecl] = &[
    ParamDecl::new(MemorySpace::Tensor.name(), ParamSyntax::Unit),
    declare!(TENSOR_MEMORY).alias("tmem"),
    declare!(TENSOR_MEMORY_SCALES).alias("tmem_scales"),
    ParamDecl::new(
        RED_OP,
        ParamSyntax::Enum(&EnumDecl::new(&[("min", 1), ("max", 2)])),
    )
    .since(V3_7),
    ParamDecl::new("ttng.blockRepOrder", ParamSyntax::Enum(&BLOCK_ORDERS)).since(V3_8),
    declare!(CACHE_POLICY).since(V3_9),
];

const SPLIT_M: Field = field("CTASplitM", Size).implying(1).until(V3_7);
const SPLIT_N: Field = field("CTASplitN", Size).implying(1).until(V3_7);
const BLOCK_ORDERS: EnumDecl = EnumDecl::new(&[("mnThenK", 0), ("kThenMn", 1)]);

pub(crate) static TENSOR_MEMORY: Record = Record {
    finish: |draft| finish_cluster(draft, 2),
    ..Record::bare(
        "ttng.tensor_memory_encoding",
        &[
            field("blockM", Size),
            field("blockN", Size),
            field("unpacked", Flag).until(V3_5),
            field("colStride", Size).since(V3_6),
            SPLIT_M,
            SPLIT_N,
            CGA_LAYOUT.since(V3_8),
            field("twoCTAs", Flag).optional().since(V3_6),
            field("fp4Padded", Flag).optional().since(V3_8),
        ],
    )
};

pub(crate) static TENSOR_MEMORY_SCALES: Record = Record {
    finish: |draft| finish_cluster(draft, 2),
    ..Record::bare(
        "ttng.tensor_memory_scales_encoding",
        &[
            SPLIT_M,
            SPLIT_N,
            CGA_LAYOUT.since(V3_8),
            field("blockRepOrder", Case(&BLOCK_ORDERS))
                .optional()
                .since(V3_8),
        ],
    )
};

#[rustfmt::skip]
const PRIORITY: Kind = Case(&EnumDecl::new(&[
    ("none", 0), ("evict_normal", 1), ("evict_unchanged", 2), ("evict_first", 3), ("evict_last", 4), ("no_allocate", 5),
]));

static CACHE_POLICY: Record = Record::bare(
    "ttng.cache_policy",
    &[
        field("cache_modifier", Case(&CACHE_MODIFIERS)).implying(1),
        field("l1", PRIORITY).optional(),
        field("l2_primary", PRIORITY).optional(),
        field("l2_secondary", PRIORITY).optional(),
        field("l2_fraction", Kind::Attr).optional(),
        field("l2_prefetch_size", Kind::Attr).optional(),
    ],
);
