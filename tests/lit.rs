//! Runs each `.mlir` file under `lit/` as a test of its own: `cargo test --test lit cse` runs those with that name.

use std::path::{Path, PathBuf};

use aref::cli::Input;
use libtest_mimic::{Arguments, Trial};

fn main() {
    let root = PathBuf::from_iter([env!("CARGO_MANIFEST_DIR"), "..", "lit"]);
    let tools = Path::new(env!("CARGO_BIN_EXE_aref-opt"))
        .parent()
        .expect("a binary is in a folder");
    let is_test = |file: &Input| file.relative.iter().all(|part| part != "Inputs");
    let trial = |test: Input| {
        Trial::test(test.relative.display().to_string(), move || {
            Ok(lit_runner::run(&test.path, tools)?)
        })
    };
    let trials = Input::find(&[root], &["mlir"])
        .into_iter()
        .filter(is_test)
        .map(trial)
        .collect();
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}
