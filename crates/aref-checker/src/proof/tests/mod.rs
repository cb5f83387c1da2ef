//! Tests that nothing is proved which a plain run refutes. The proof is called alone, with no run before it.

mod arithmetic;
mod mutants;
mod nested;

use aref_dialects::Release;
use aref_ir::Source;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

use crate::budget::Budget;
use crate::inputs::Inputs;
use crate::program::{Program, Views};
use crate::search::{Model, Search};
use crate::structure::Structure;
use crate::{Assumption, Options, extract};

/// `PROPTEST_CASES` asks for more than the least.
fn runner(least_cases: u32) -> TestRunner {
    let asked = std::env::var("PROPTEST_CASES")
        .ok()
        .and_then(|cases| cases.parse().ok());
    let config = Config {
        cases: asked.unwrap_or(least_cases),
        failure_persistence: None,
        ..Config::default()
    };
    TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha))
}

fn program_of(text: String) -> Option<Program> {
    let source = Source::new("kernel.mlir", text);
    let context = Release::LATEST.context(&Default::default());
    let module = aref_text::parse(&context, &source, 0..source.text().len()).unwrap();
    let options = Options::default();
    extract::kernels(&module, module.root(), &options)
        .next()?
        .program
        .ok()
}

fn is_proved(program: &Program) -> bool {
    let inputs = Inputs::new(program, &[]).unwrap();
    let mut budget = Budget::new(&Options::default());
    super::prove(
        &Structure::new(program),
        &inputs,
        &mut Views::new(program),
        &mut budget,
        1,
    )
    .is_some()
}

/// Whether the search alone finds an error, or a run that never ends. With all inputs pinned, that is one plain run.
fn search_fails(program: &Program, assumptions: &[Assumption]) -> bool {
    let (inputs, structure) = (
        Inputs::new(program, assumptions).unwrap(),
        Structure::new(program),
    );
    let (model, options) = (Model::new(&structure, &inputs), Options::default());
    let mut search = Search::new(&structure, &inputs, &model, &options);
    search.try_smallest();
    search.explore();
    search.has_failed()
}
