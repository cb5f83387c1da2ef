//! Integers, two memories, a scope and branches. A version of it is the number of the MLIR to match.

use aref_ir::decl::{
    Arity, AttrShape, Dialect, Effect, Fold, I32, OpDecl, Traits, Version, attr, many, one, region,
};
use aref_ir::{Attr, Module, Op, OpSpec};

const UNARY: OpDecl = OpDecl::new("")
    .operands(&[one("input", &I32)])
    .results(&[one("result", &I32)])
    .pure()
    .format("$input attr-dict");
const BINARY: OpDecl = UNARY
    .operands(&[one("lhs", &I32), one("rhs", &I32)])
    .format("$lhs `,` $rhs attr-dict");
const SINK: OpDecl = OpDecl::new("")
    .operands(&[many("values", &I32)])
    .format("attr-dict `(` $values `)`");

pub static TOY: Dialect = Dialect::new("toy")
    .mlir_version(|Version(major)| major as u8)
    .materialize(|_, value, ty, loc| {
        Some(
            OpSpec::new("toy.const", loc)
                .attr("value", value.clone())
                .result(ty.clone()),
        )
    })
    .ops(&[&[
        OpDecl::new("toy.func")
            .regions(&[region("body", Arity::Many)])
            .traits(Traits::ISOLATED),
        OpDecl::new("toy.scope")
            .regions(&[region("body", Arity::One)])
            .results(&[one("result", &I32)])
            .recursive_effects()
            .format("$body attr-dict"),
        OpDecl::new("toy.const")
            .attrs(&[attr("value", AttrShape::Int(32))])
            .results(&[one("result", &I32)])
            .traits(Traits::CONSTANT)
            .pure()
            .format("$value attr-dict"),
        BINARY
            .named("toy.add")
            .traits(Traits::COMMUTATIVE)
            .fold(fold_add),
        BINARY.named("toy.sub"),
        UNARY.named("toy.neg").traits(Traits::INVOLUTION),
        UNARY.named("toy.restless").fold(|_, _, _| Fold::InPlace),
        UNARY.named("toy.abs").traits(Traits::IDEMPOTENT),
        UNARY.named("toy.load").effects(&[Effect::read("heap")]),
        UNARY.named("toy.box").effects(&[
            Effect::allocate("heap").on("result"),
            Effect::write("heap").on("result"),
        ]),
        SINK.named("toy.store").effects(&[Effect::write("heap")]),
        SINK.named("toy.print").effects(&[Effect::write("console")]),
        SINK.named("toy.yield").traits(Traits::TERMINATOR).pure(),
        OpDecl::new("toy.branch")
            .operands(&[
                one("condition", &I32),
                many("left", &I32),
                many("right", &I32),
            ])
            .successors(2)
            .successor_operands(|module, op| {
                ["left", "right"]
                    .map(|role| module.operand_range(op, role))
                    .into()
            })
            .traits(Traits::TERMINATOR.union(Traits::OPERAND_SEGMENTS))
            .pure()
            .format("$condition `(` $left `)` `(` $right `)` successors attr-dict"),
    ]]);

fn fold_add(module: &mut Module, op: Op, constants: &[Option<Attr>]) -> Fold {
    match [0, 1].map(|index| constants[index].as_ref().and_then(Attr::as_int)) {
        [Some(left), Some(right)] => module.context().i32_attr(left + right).into(),
        [None, Some(0)] => module.operands(op)[0].into(),
        _ => Fold::Unchanged,
    }
}
