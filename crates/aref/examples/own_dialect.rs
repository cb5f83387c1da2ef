//! A small dialect with no Triton in it. One table gives it a parser, a printer, a verifier, folding and CSE.
//!
//!     cargo run --example own_dialect
//!
//! To use a dialect beside Triton's instead, hand it to `Session::with_dialect`.

use std::sync::Arc;

use aref::ir::decl::{AttrShape, Dialect, Fold, I64, OpDecl, Registry, Traits, Version, attr, one};
use aref::ir::{Attr, Context, Interner, Loc, Module, Op, OpSpec, Result, Source, Type};
use aref::rewrite::{CsePass, FoldPass, PassManager, Pipeline};

static CALC: Dialect = Dialect::new("calc").materialize(build_number).ops(&[&[
    OpDecl::new("calc.number")
        .attrs(&[attr("value", AttrShape::Int(64))])
        .results(&[one("result", &I64)])
        .traits(Traits::CONSTANT)
        .pure()
        .format("$value attr-dict"),
    OpDecl::new("calc.add")
        .operands(&[one("lhs", &I64), one("rhs", &I64)])
        .results(&[one("sum", &I64)])
        .traits(Traits::COMMUTATIVE)
        .pure()
        .format("$lhs `,` $rhs attr-dict")
        .fold(fold_add),
    // These two declare no effects, so they are taken to have all, and stay where they are.
    OpDecl::new("calc.read")
        .results(&[one("result", &I64)])
        .format("attr-dict"),
    OpDecl::new("calc.show")
        .operands(&[one("input", &I64)])
        .format("$input attr-dict"),
]]);

fn build_number(_: &Context, value: &Attr, ty: &Type, loc: Loc) -> Option<OpSpec> {
    Some(
        OpSpec::new("calc.number", loc)
            .attr("value", value.clone())
            .result(ty.clone()),
    )
}

fn fold_add(module: &mut Module, op: Op, constants: &[Option<Attr>]) -> Fold {
    let context = module.context();
    match [0, 1].map(|index| constants[index].as_ref().and_then(Attr::as_int)) {
        [Some(lhs), Some(rhs)] => context
            .int_attr(lhs.wrapping_add(rhs), context.i64())
            .into(),
        [_, Some(0)] => module.operands(op)[0].into(),
        _ => Fold::Unchanged,
    }
}

const PROGRAM: &str = "
    %x = calc.read
    %twenty = calc.number 20
    %forty = calc.add %twenty, %twenty
    %a = calc.add %x, %forty
    %b = calc.add %forty, %x
    calc.show %a
    calc.show %b
";

fn simplify(text: &str) -> Result<String> {
    let context = Context::new(
        &Interner::default(),
        Arc::new(Registry::new(&[&CALC], Version::default())),
    );
    let mut module = aref::text::parse(&context, &Source::new("program.calc", text), ..)?;
    PassManager::default().run(
        &Pipeline::default().with(FoldPass::default()).with(CsePass),
        &mut module,
    )?;
    Ok(aref::text::print(&module, &Default::default()))
}

fn main() -> Result {
    simplify(PROGRAM).map(|text| print!("{text}"))
}

#[test]
fn the_program_is_folded_and_its_two_sums_are_merged() {
    let expected = "\
module {
  %0 = calc.number 40
  %1 = calc.read
  %2 = calc.add %1, %0
  calc.show %2
  calc.show %2
}
";
    assert_eq!(simplify(PROGRAM).unwrap(), expected);
}

#[test]
fn a_session_reads_it_beside_triton() {
    let text = "%0 = arith.constant 1 : i64\ncalc.show %0";
    assert!(aref::Session::new().parse_text("mixed.mlir", text).is_err());
    assert!(
        aref::Session::new()
            .with_dialect(&CALC)
            .parse_text("mixed.mlir", text)
            .is_ok()
    );
}
