//! Every pass on a dialect that the crate has never heard of, and on inputs that would overwhelm a careless one.

use std::fmt::Write;
use std::sync::Arc;

use aref_ir::decl::FlowPoint::{Parent, Region};
use aref_ir::decl::{
    Arity, AttrShape, Dialect, Fold, I32, OpDecl, RegionFlow, Registry, Traits, Version, attr,
    many, one, region, route,
};
use aref_ir::{Attr, Context, Diagnostic, Interner, Module, Op, OpSpec, Source};
use aref_passes::dataflow::{Lattice, Solver};
use aref_rewrite::region_patterns::{drop_unused, forward_sole_sources, merge_duplicates};
use aref_rewrite::{PassManager, PassRegistry, Rewriter, patterns};
use aref_text::PrintOptions;

const BINARY: OpDecl = OpDecl::new("")
    .operands(&[one("lhs", &I32), one("rhs", &I32)])
    .results(&[one("result", &I32)])
    .pure()
    .format("$lhs `,` $rhs attr-dict");
const VARIADIC: OpDecl = OpDecl::new("")
    .operands(&[many("values", &I32)])
    .format("attr-dict `(` $values `)`");

static TOY: Dialect = Dialect::new("toy")
    .inlinable(true)
    .materialize(|_, value, ty, loc| {
        Some(
            OpSpec::new("toy.const", loc)
                .attr("value", value.clone())
                .result(ty.clone()),
        )
    })
    .ops(&[&[
        OpDecl::new("toy.func")
            .attrs(&[attr("sym_name", AttrShape::SymbolName)])
            .regions(&[region("body", Arity::Many)])
            .traits(
                Traits::ISOLATED
                    .union(Traits::SYMBOL)
                    .union(Traits::CALLABLE),
            )
            .format("$sym_name attr-dict-with-keyword $body"),
        VARIADIC
            .named("toy.call")
            .attrs(&[attr("callee", AttrShape::Symbol)])
            .results(&[one("result", &I32)])
            .traits(Traits::CALL)
            .format("$callee `(` $values `)` attr-dict"),
        VARIADIC
            .named("toy.yield")
            .traits(Traits::TERMINATOR.union(Traits::RETURN_LIKE))
            .pure(),
        VARIADIC.named("toy.print"),
        VARIADIC
            .named("toy.repeat")
            .results(&[many("results", &I32)])
            .regions(&[region("body", Arity::One)])
            .traits(Traits::LOOP)
            .recursive_effects()
            .flow(&RegionFlow::new(&[route(
                &[Parent, Region(0)],
                &[Region(0), Parent],
            )]))
            .forwards("values")
            .canonicalize(patterns![
                forward_sole_sources,
                merge_duplicates,
                drop_unused
            ])
            .format("`(` $values `)` $body attr-dict `:` type($results)"),
        OpDecl::new("toy.const")
            .attrs(&[attr("value", AttrShape::Int(32))])
            .results(&[one("result", &I32)])
            .traits(Traits::CONSTANT)
            .pure()
            .format("$value attr-dict"),
        BINARY.named("toy.mul").fold(fold_mul),
        BINARY
            .named("toy.max")
            .canonicalize(patterns![max_of_one_value]),
    ]]);

fn fold_mul(module: &mut Module, _: Op, constants: &[Option<Attr>]) -> Fold {
    let factors = constants.iter().map(|constant| constant.as_ref()?.as_int());
    let product: Option<i64> = factors.product();
    product
        .map(|product| module.context().i32_attr(product))
        .into()
}

fn max_of_one_value(rewriter: &mut Rewriter, op: Op) -> Option<()> {
    let lhs = rewriter.operand_in(op, "lhs")?;
    if rewriter.operand_in(op, "rhs")? != lhs {
        return None;
    }
    rewriter.replace(op, [lhs]);
    Some(())
}

const PRIVATE: &str = r#"attributes {sym_visibility = "private"}"#;

fn parse(text: &str) -> Module {
    let registry = Arc::new(Registry::new(&[&TOY], Version::default()));
    let context = Context::new(&Interner::default(), registry).checking_patterns(true);
    aref_text::parse(&context, &Source::new("toy.mlir", text), ..)
        .unwrap_or_else(|error| panic!("{error}"))
}

fn run(pipeline: &str, text: &str) -> (Module, Vec<Diagnostic>) {
    let (mut registry, mut manager, mut module) =
        (PassRegistry::default(), PassManager::default(), parse(text));
    aref_passes::register_passes(&mut registry);
    let outcome = manager.run(&registry.parse(pipeline).unwrap(), &mut module);
    outcome.unwrap_or_else(|error| panic!("{error}"));
    (module, manager.take_warnings())
}

#[track_caller]
fn check(pipeline: &str, before: &str, after: &str) {
    let print = |module| aref_text::print(&module, &PrintOptions::default());
    assert_eq!(print(run(pipeline, before).0), print(parse(after)));
}

fn function(body: &str) -> String {
    format!("toy.func @f {{ ^entry(%x: i32): {body} }}")
}

#[test]
fn sccp_follows_the_declared_flow() {
    check(
        "sccp",
        &function(
            "%one = toy.const 1
             %r = toy.repeat(%one) { ^trip(%a: i32): toy.print()  %b = toy.mul %a, %a  toy.yield(%b) } : i32
             toy.yield(%r)",
        ),
        &function(
            "%one = toy.const 1
             %r = toy.repeat(%one) { ^trip(%a: i32): toy.print()  toy.yield(%one) } : i32
             toy.yield(%one)",
        ),
    );
}

#[test]
fn invariant_ops_leave_a_declared_loop() {
    check(
        "loop-invariant-code-motion",
        &function(
            "%r = toy.repeat(%x) { ^trip(%a: i32): %b = toy.mul %x, %x  toy.yield(%b) } : i32  toy.yield(%r)",
        ),
        &function(
            "%b = toy.mul %x, %x  %r = toy.repeat(%x) { ^trip(%a: i32): toy.yield(%b) } : i32  toy.yield(%r)",
        ),
    );
}

#[test]
fn only_canonicalize_applies_the_declared_patterns() {
    let before = function(
        "%r:2 = toy.repeat(%x, %x) {
           ^trip(%a: i32, %fixed: i32): %b = toy.mul %a, %fixed  %same = toy.max %fixed, %fixed  toy.yield(%b, %same)
         } : i32, i32
         toy.yield(%r#0, %r#1)",
    );
    let after = function(
        "%r = toy.repeat(%x) { ^trip(%a: i32): %b = toy.mul %a, %x  toy.yield(%b) } : i32  toy.yield(%r, %x)",
    );
    check("canonicalize", &before, &after);
    check("fold", &before, &before);
}

#[test]
fn a_declared_call_is_inlined_unless_its_signature_is_wrong() {
    let square = format!(
        "toy.func @square {PRIVATE} {{ ^entry(%x: i32): %y = toy.mul %x, %x  toy.yield(%y) }}"
    );
    let right = square.clone() + &function("%y = toy.call @square(%x)  toy.yield(%y)");
    check(
        "inline",
        &right,
        &function("%y = toy.mul %x, %x  toy.yield(%y)"),
    );
    let wrong = square + &function("%y = toy.call @square(%x, %x)  toy.yield(%y)");
    check("inline", &wrong, &wrong);
}

#[test]
fn the_solver_tells_which_blocks_can_run() {
    #[derive(Clone, PartialEq)]
    struct Nothing;

    impl Lattice for Nothing {
        fn unknown() -> Self {
            Self
        }

        fn join(&self, _: &Self) -> Self {
            Self
        }
    }

    let uncalled = format!("toy.func @uncalled {PRIVATE} {{ ^entry(%x: i32): toy.yield(%x) }}");
    let module = parse(&(uncalled + &function("toy.yield(%x)")));
    let mut solver = Solver::<Nothing>::new(&module, module.root());
    while solver.next(&module).is_some() {}
    let entries = module
        .children(module.root())
        .filter_map(|function| module.entry_of(function, 0));
    let state = |entry| {
        (
            solver.is_reachable(entry),
            solver.fact(module.arguments(entry)[0]).is_some(),
        )
    };
    assert_eq!(
        entries.map(state).collect::<Vec<_>>(),
        [(false, false), (true, true)]
    );
}

/// Private functions `@f0` to `@f<length>`, of which each runs `body` with `NEXT` for the one after it, and a public one.
fn chain(length: usize, body: &str) -> String {
    let mut text = function("%y = toy.call @f0(%x)  toy.yield(%y)");
    for index in 0..length {
        let body = body.replace("NEXT", &format!("@f{}", index + 1));
        writeln!(
            text,
            "toy.func @f{index} {PRIVATE} {{ ^entry(%x: i32): {body} }}"
        )
        .unwrap();
    }
    text + &format!(
        "toy.func @f{length} {PRIVATE} {{ ^entry(%x: i32): toy.print(%x)  toy.yield(%x) }}"
    )
}

fn assert_reads_back(module: &Module) {
    let mut options = PrintOptions::default();
    options.debug_info = true;
    parse(&aref_text::print(module, &options));
}

#[test]
fn a_long_chain_of_calls_needs_no_deep_stack_and_no_deep_location() {
    let text = chain(5000, "%y = toy.call NEXT(%x)  toy.yield(%y)");
    let (module, _) = run("sccp, symbol-dce, inline", &text);
    assert_eq!(module.pre_order(module.root()).count(), 4);
    assert_reads_back(&module);
}

#[test]
fn inlining_stops_before_regions_nest_too_deep_to_read() {
    let body = "%r = toy.repeat(%x) { ^trip(%a: i32): %y = toy.call NEXT(%a)  toy.yield(%y) } : i32  toy.yield(%r)";
    let (module, _) = run("inline{default-pipeline=}", &chain(300, body));
    assert_eq!(module.children(module.root()).count(), 2);
    assert_reads_back(&module);
}

#[test]
fn inlining_that_would_double_the_module_for_ever_stops_with_a_warning() {
    let body =
        "%y = toy.call NEXT(%x) loc(unknown)  %z = toy.call NEXT(%y) loc(unknown)  toy.yield(%z)";
    let (_, warnings) = run("inline{default-pipeline=}", &chain(64, body));
    let messages: Vec<_> = warnings.iter().map(Diagnostic::message).collect();
    assert_eq!(
        messages,
        ["'toy.call' op was not inlined, since inlining has made the module too large"]
    );
}
