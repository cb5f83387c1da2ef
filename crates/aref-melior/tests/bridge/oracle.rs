//! MLIR as an independent oracle: on random programs, our CSE and our greedy folding give what MLIR's give, down to
//! the order of the ops and their locations.
//!
//! `AREF_SEEDS=5000 cargo test oracle` tries more programs.

use aref::ir::decl::{ANY, Arity, AttrShape, Dialect, OpDecl, Traits, attr, many, region};
use aref::{Release, Session};
use aref_melior::{from_mlir, to_mlir};
use melior::ir::Module;
use melior::pass::{PassManager, transform};
use melior::{
    Context, GreedyRewriteDriverConfig, RewritePatternSet, apply_patterns_and_fold_greedily,
};

use crate::programs::{Flavour, program};
use crate::{everything, mlir_context, parse};

const DEFAULT_SEEDS: u64 = 300;
/// It was built on the MLIR that is closest to 22.
const RELEASE: Release = Release::V3_7;

/// MLIR optimises inside an unregistered op with more caution, so the programs stand in functions that both sides know.
static FUNC: Dialect = Dialect::new("func").ops(&[&[
    OpDecl::new("func.func")
        .attrs(&[
            attr("function_type", AttrShape::Type),
            attr("sym_name", AttrShape::SymbolName),
        ])
        .regions(&[region("body", Arity::Many)])
        .traits(Traits::ISOLATED.union(Traits::SYMBOL)),
    OpDecl::new("func.return")
        .operands(&[many("values", &ANY)])
        .traits(Traits::TERMINATOR.union(Traits::RETURN_LIKE))
        .pure(),
]]);

fn assert_agreement(pipeline: &str, transform_in_mlir: fn(&Context, &mut Module<'_>)) {
    let seeds = std::env::var("AREF_SEEDS").map_or(DEFAULT_SEEDS, |count| {
        count.parse().expect("a number of seeds")
    });
    let (context, session) = (mlir_context(), Session::new().with_dialect(&FUNC));
    let pipeline = session.pipeline(pipeline).unwrap();
    let mut changed = 0;
    for seed in 0..seeds {
        let text = program(seed, Flavour::Mlir);
        // Both sides start from one text, since the order of a value's uses follows from how it was read.
        let mut theirs = to_mlir(&context, &parse(&session, RELEASE, &text)).unwrap();
        let mut ours = from_mlir(&session, &theirs, RELEASE).unwrap();
        let before = everything(&ours);
        session.run(&pipeline, &mut ours).unwrap();
        transform_in_mlir(&context, &mut theirs);

        let (ours, theirs) = (
            everything(&ours),
            everything(&from_mlir(&session, &theirs, RELEASE).unwrap()),
        );
        assert!(
            ours == theirs,
            "seed {seed}:\n{text}\nours:\n{ours}\nMLIR's:\n{theirs}"
        );
        changed += u64::from(ours != before);
    }
    assert!(
        changed > seeds / 2,
        "only {changed} of {seeds} programs gave the pass something to do"
    );
}

fn cse(context: &Context, module: &mut Module<'_>) {
    let manager = PassManager::new(context);
    manager.add_pass(transform::create_cse());
    manager.run(module).unwrap();
}

fn fold(context: &Context, module: &mut Module<'_>) {
    let no_patterns = RewritePatternSet::new(context).freeze();
    apply_patterns_and_fold_greedily(module, no_patterns, &GreedyRewriteDriverConfig::new())
        .unwrap();
}

#[test]
fn cse_agrees_with_mlir() {
    assert_agreement("cse", cse);
}

#[test]
fn greedy_folding_agrees_with_mlir() {
    assert_agreement("fold", fold);
}

#[test]
fn both_in_turn_agree_with_mlir() {
    assert_agreement("fold, cse, fold", |context, module| {
        fold(context, module);
        cse(context, module);
        fold(context, module);
    });
}
