//! Where each input's result goes. No result overwrites another, and `--output-dir` never overwrites an input.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use super::flags::Flags;
use crate::cli::Input;
use crate::cli::output::{check_not_an_input, collide};

const EXTENSIONS: [&str; 3] = ["mlir", "ttir", "ttgir"];

impl Flags {
    /// The inputs, less the results of an earlier run that lie in one of the input folders.
    pub fn find_inputs(&self) -> Vec<Input> {
        let results = self
            .output_dir
            .as_ref()
            .and_then(|folder| fs::canonicalize(folder).ok());
        let in_results = |path: &Path| {
            results.as_ref().is_some_and(|results| {
                fs::canonicalize(path).is_ok_and(|path| path.starts_with(results))
            })
        };
        let under = |root: &PathBuf| {
            let (found, is_within_results) = (
                Input::find(std::slice::from_ref(root), &EXTENSIONS),
                in_results(root),
            );
            found
                .into_iter()
                .filter(move |input| is_within_results || !in_results(&input.path))
        };
        self.inputs.iter().flat_map(under).collect()
    }

    /// The file that the result of `input` goes to, or `-`.
    pub fn target(&self, input: &Input) -> PathBuf {
        match &self.output_dir {
            Some(folder) => folder.join(&input.relative),
            None => self.output.clone().unwrap_or_else(|| "-".into()),
        }
    }

    /// Why these inputs and the flags for output do not go together, if they do not.
    pub fn check_targets(&self, inputs: &[Input]) -> Result<(), String> {
        if let Some(trace) = &self.trace {
            check_not_an_input("--trace", trace, inputs.iter().map(|input| &input.path))?;
            if inputs
                .iter()
                .any(|input| collide(&self.target(input), trace))
            {
                return Err(format!(
                    "--trace would overwrite the result '{}'",
                    trace.display()
                ));
            }
        }
        if self.output_dir.is_none() && (self.inputs.len() > 1 || self.inputs[0].is_dir()) {
            return Err("several inputs, or a folder, need --output-dir=<FOLDER>".into());
        }
        if self.output_dir.is_none() && !self.watch {
            return Ok(());
        }
        if inputs.iter().any(Input::is_stdin) {
            return Err(
                "--output-dir and --watch need files or folders, not standard input".into(),
            );
        }
        let read: HashSet<PathBuf> = inputs
            .iter()
            .filter_map(|input| fs::canonicalize(&input.path).ok())
            .collect();
        let mut claims = HashMap::new();
        for input in inputs {
            let target = self.target(input);
            let real = fs::canonicalize(&target).unwrap_or_else(|_| target.clone());
            let (target, path) = (target.display(), input.path.display());
            if read.contains(&real) {
                return Err(format!(
                    "the result of '{path}' would overwrite the input '{target}'"
                ));
            }
            if let Some(other) = claims.insert(real, &input.path) {
                return Err(format!(
                    "'{}' and '{path}' would both be written to '{target}'",
                    other.display()
                ));
            }
        }
        Ok(())
    }
}
