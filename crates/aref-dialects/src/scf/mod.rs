//! `scf`: structured control flow.
//!
//! The initial values, iter args, yielded values and results of a [`For`] correspond one to one.

mod canonicalize;
mod check;
mod flow;
mod parallel;
mod syntax;
mod trip_count;
mod views;
mod widen;

use aref_ir::decl::{
    ANY, Arity, AttrShape, Dialect, Fold, I1, INDEX, OpDecl, RegionFlow, Traits, TypeConstraint,
    TypeRule, attr, many, one, region, regions,
};
use aref_ir::syntax::Directive;
use aref_ir::{Attr, Module, Op};

use crate::folding::{Int, uniform};
use crate::release::{V3_4, V3_5};
pub use widen::{add_results, feed};

pub use crate::generated::scf::*;

const YIELD: &str = "scf.yield";

pub(crate) static DIALECT: Dialect = Dialect::new("scf")
    .inlinable(true)
    .ops(&[OPS, parallel::OPS]);

const COUNTER: TypeConstraint = TypeConstraint::new("signless integer or index", |ty| {
    ty.is_signless_int() || ty.is_index()
});

const STRUCTURED: OpDecl = OpDecl::new("")
    .results(&[many("results", &ANY)])
    .recursive_effects()
    .format("custom<All>");

const FOR: OpDecl = STRUCTURED
    .named("scf.for")
    .operands(&[
        one("lowerBound", &COUNTER),
        one("upperBound", &COUNTER),
        one("step", &COUNTER),
        many("initArgs", &ANY),
    ])
    .regions(&[region("region", Arity::One)])
    .rules(&[TypeRule::Same(&["lowerBound", "upperBound", "step"])])
    .traits(Traits::LOOP)
    .flow(&flow::FOR)
    .canonicalize(canonicalize::FOR)
    .forwards("initArgs")
    .speculatable_if(flow::always_ends)
    .implicit_terminator(YIELD)
    .directives(&[Directive::new("All", syntax::read_for, syntax::write_for)])
    .verify(check::for_loop);

const EXECUTE_REGION: OpDecl = STRUCTURED
    .named("scf.execute_region")
    .format("`` custom<All>")
    .regions(&[region("region", Arity::Many)])
    .flow(&RegionFlow::BRANCH)
    .canonicalize(canonicalize::EXECUTE_REGION)
    .directives(&[Directive::new(
        "All",
        syntax::read_execute_region,
        syntax::write_execute_region,
    )])
    .verify(check::execute_region);

const OPS: &[OpDecl] = &[
    FOR.until(V3_4),
    FOR.since(V3_5)
        .attrs(&[attr("unsignedCmp", AttrShape::Unit)]),
    STRUCTURED
        .named("scf.if")
        .operands(&[one("condition", &I1)])
        .regions(&[
            region("thenRegion", Arity::One),
            region("elseRegion", Arity::Optional),
        ])
        .traits(Traits::SPECULATABLE)
        .flow(&flow::IF)
        .canonicalize(canonicalize::IF)
        .implicit_terminator(YIELD)
        .directives(&[Directive::new("All", syntax::read_if, syntax::write_if)])
        .verify(check::branch)
        .fold(fold_if),
    STRUCTURED
        .named("scf.while")
        .operands(&[many("inits", &ANY)])
        .regions(&[region("before", Arity::One), region("after", Arity::One)])
        .traits(Traits::LOOP)
        .flow(&flow::WHILE)
        .canonicalize(canonicalize::WHILE)
        .forwards("inits")
        .directives(&[Directive::new(
            "All",
            syntax::read_while,
            syntax::write_while,
        )])
        .verify(check::while_loop),
    STRUCTURED
        .named("scf.index_switch")
        .operands(&[one("arg", &INDEX)])
        .attrs(&[attr("cases", AttrShape::Ints(64))])
        .regions(&[
            region("defaultRegion", Arity::One),
            regions("caseRegions", Arity::One),
        ])
        .flow(&flow::SWITCH)
        .canonicalize(canonicalize::INDEX_SWITCH)
        .implicit_terminator(YIELD)
        .directives(&[Directive::new(
            "All",
            syntax::read_switch,
            syntax::write_switch,
        )])
        .verify(check::switch),
    EXECUTE_REGION.until(V3_4),
    EXECUTE_REGION
        .since(V3_5)
        .attrs(&[attr("no_inline", AttrShape::Unit)]),
    OpDecl::new("scf.condition")
        .operands(&[one("condition", &I1), many("args", &ANY)])
        .traits(Traits::TERMINATOR)
        .pure()
        .forwards("args")
        .parents(&["scf.while"])
        .format("`(` $condition `)` attr-dict ($args^ `:` type($args))?"),
    OpDecl::new(YIELD)
        .operands(&[many("values", &ANY)])
        .traits(Traits::TERMINATOR.union(Traits::RETURN_LIKE))
        .pure()
        .parents(&[
            "scf.execute_region",
            "scf.for",
            "scf.if",
            "scf.index_switch",
            "scf.while",
        ])
        .format("attr-dict ($values^ `:` type($values))?"),
];

/// An `scf.if` with two branches takes a negated condition as it was, and exchanges the branches.
fn fold_if(module: &mut Module, op: Op, _: &[Option<Attr>]) -> Fold {
    let negation = module
        .defining_op(module.operands(op)[0])
        .filter(|&def| module.name(def) == "arith.xori");
    let (Some(&[condition, mask]), Some(then), Some(otherwise)) = (
        negation.map(|def| module.operands(def)),
        module.entry_of(op, 0),
        module.entry_of(op, 1),
    ) else {
        return Fold::Unchanged;
    };
    if !module
        .constant(mask)
        .and_then(uniform)
        .is_some_and(Int::is_one)
    {
        return Fold::Unchanged;
    }
    module.set_operand(op, 0, condition);
    for (region, block) in module.regions(op).zip([otherwise, then]) {
        module.append_block(region, block);
    }
    Fold::InPlace
}
