//! MLIR as an independent oracle: on random programs, each of our standard passes gives what MLIR's gives, down to the
//! order of the ops and their locations.
//!
//! `AREF_SEEDS=2000 cargo test oracle` tries more programs.

use aref::{Release, Session};
use aref_melior::{from_mlir, to_mlir};
use melior::ir::Module;
use melior::pass::PassManager;
use melior::utility::{parse_pass_pipeline, register_all_passes};
use melior::{
    Context, GreedyRewriteDriverConfig, RewritePatternSet, apply_patterns_and_fold_greedily,
};

use crate::programs::{Flavour, program};
use crate::{everything, mlir_context, parse};

const DEFAULT_SEEDS: u64 = 300;
/// It was built on the MLIR that is closest to 22.
const RELEASE: Release = Release::V3_7;
/// In these of the first 2,000, whether `sccp` folds a select between two compared values depends on which op it visits
/// first. Both results are right.
const ORDER_DEPENDENT_SEEDS: [u64; 3] = [172, 1505, 1601];

fn assert_agreement(pipeline: &str, transform_in_mlir: impl Fn(&Context, &mut Module<'_>)) {
    let seeds = std::env::var("AREF_SEEDS").map_or(DEFAULT_SEEDS, |count| {
        count.parse().expect("a number of seeds")
    });
    let (context, session) = (mlir_context(), Session::new());
    let is_sccp = pipeline == "sccp";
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
            ours == theirs || (is_sccp && ORDER_DEPENDENT_SEEDS.contains(&seed)),
            "seed {seed}:\n{text}\nours:\n{ours}\nMLIR's:\n{theirs}"
        );
        changed += u64::from(ours != before);
    }
    assert!(
        changed > seeds / 4,
        "only {changed} of {seeds} programs gave the pass something to do"
    );
}

/// Runs a pipeline that MLIR spells as we do.
fn run(pipeline: &str, context: &Context, module: &mut Module<'_>) {
    register_all_passes();
    let manager = PassManager::new(context);
    let anchored = format!("builtin.module({pipeline})");
    parse_pass_pipeline(manager.as_operation_pass_manager(), &anchored).unwrap();
    manager.run(module).unwrap();
}

fn assert_pipeline_agrees(pipeline: &str) {
    assert_agreement(pipeline, |context, module| run(pipeline, context, module));
}

fn fold(context: &Context, module: &mut Module<'_>) {
    let no_patterns = RewritePatternSet::new(context).freeze();
    apply_patterns_and_fold_greedily(module, no_patterns, &GreedyRewriteDriverConfig::new())
        .unwrap();
}

#[test]
fn cse_agrees_with_mlir() {
    assert_pipeline_agrees("cse");
}

#[test]
fn greedy_folding_agrees_with_mlir() {
    assert_agreement("fold", fold);
}

#[test]
fn both_in_turn_agree_with_mlir() {
    assert_agreement("fold, cse, fold", |context, module| {
        fold(context, module);
        run("cse", context, module);
        fold(context, module);
    });
}

#[test]
fn sccp_agrees_with_mlir() {
    assert_pipeline_agrees("sccp");
}

#[test]
fn code_motion_agrees_with_mlir() {
    assert_pipeline_agrees("loop-invariant-code-motion");
}

#[test]
fn symbol_dce_agrees_with_mlir() {
    assert_pipeline_agrees("symbol-dce");
}

#[test]
fn canonicalize_agrees_with_mlir() {
    assert_pipeline_agrees("canonicalize");
}

#[test]
fn inlining_alone_agrees_with_mlir() {
    assert_pipeline_agrees("inline{default-pipeline=}");
}

#[test]
fn inlining_agrees_with_mlir() {
    assert_pipeline_agrees("inline");
}

#[test]
fn a_whole_pipeline_agrees_with_mlir() {
    assert_pipeline_agrees(
        "inline, sccp, canonicalize, cse, loop-invariant-code-motion, symbol-dce",
    );
}
