//! The token channels of Hopper's warp specialisation, which has no arefs.

use aref_ir::decl::{AttrShape, EnumDecl, I1, I32, OpDecl, attr, one};

use super::types::TOKENS;

const LOAD_TYPES: EnumDecl = EnumDecl::new(&[
    ("none", 0),
    ("asyncLoadOp", 1),
    ("tmaLoadOp", 2),
    ("localStoreOp", 3),
    ("TmemLoadOp", 4),
]);

const WAIT: OpDecl = OpDecl::new("")
    .operands(&[one("token", &TOKENS), one("idx", &I32), one("phase", &I1)])
    .format("$token `,` $idx `,` $phase attr-dict `:` type(operands)");

const SIGNAL: OpDecl = OpDecl::new("")
    .operands(&[one("token", &TOKENS), one("idx", &I32)])
    .format("$token `,` $idx attr-dict `:` type(operands)");

pub(super) static OPS: &[OpDecl] = &[
    OpDecl::new("nvws.create_token")
        .results(&[one("result", &TOKENS)])
        .attrs(&[
            attr("numBuffers", AttrShape::Int(32)),
            attr("loadType", AttrShape::Enum(&LOAD_TYPES)),
        ])
        .format("attr-dict `:` type($result)"),
    WAIT.named("nvws.producer_acquire"),
    SIGNAL.named("nvws.producer_commit"),
    WAIT.named("nvws.consumer_wait"),
    SIGNAL.named("nvws.consumer_release"),
];
