//! Runs lit tests with no LLVM installed.
//!
//! It implements a subset of lit and FileCheck, and refuses whatever lies outside it, so a check is never skipped in
//! silence. A test that passes here is meant to pass under the real tools, and CI runs both.
//!
//! Any crate can use it as a dev-dependency, to test a tool of its own:
//!
//! ```no_run
//! use std::path::Path;
//!
//! // In a test of a package with binaries, `env!("CARGO_BIN_EXE_my-opt")` is in this folder.
//! let tools = Path::new("target/debug");
//! lit_runner::run(Path::new("lit/shift.mlir"), tools).unwrap();
//! ```

pub mod filecheck;
mod script;
mod shell;

use std::fs;
use std::path::Path;

/// Why a test failed or was refused, ready to show.
pub type Failure = String;

/// Runs the `RUN:` lines of the file `test`. Programs are looked for in the folder `tools`, then on `PATH`.
pub fn run(test: &Path, tools: &Path) -> Result<(), Failure> {
    let bytes = fs::read(test).map_err(|error| format!("{}: {error}", test.display()))?;
    // The commands run in a scratch folder, where a relative path would name something else.
    let absolute = |path| std::path::absolute(path).map_err(|error| error.to_string());
    let (test, tools) = (&absolute(test)?, &absolute(tools)?);
    let scratch = tempfile::tempdir().map_err(|error| error.to_string())?;
    let paths = script::Paths {
        test,
        temporary: &scratch.path().join("t"),
    };
    let shell = shell::Shell {
        tools,
        folder: scratch.path(),
    };
    for line in script::run_lines(&String::from_utf8_lossy(&bytes))? {
        script::parse(&line, &paths)
            .and_then(|pipelines| {
                pipelines
                    .iter()
                    .try_for_each(|pipeline| shell.run(pipeline))
            })
            .map_err(|failure| format!("RUN: {line}\n{failure}"))?;
    }
    Ok(())
}
