//! The pipeline that a module's `mlir_reproducer` block names.

use aref_ir::{Diagnostic, Module, Position, Result};
use aref_rewrite::PipelineError;

use crate::{Job, Session};

impl Session {
    /// `job`, with the settings of the reproducer in `module`, and with its passes first.
    pub(super) fn with_reproducer(&self, job: &Job, module: &Module) -> Result<Job> {
        let setting = |key: &str| {
            let mut resources = module.resources().iter();
            resources
                .find(|resource| resource.is_of_reproducer() && &*resource.key == key)
                .map(|resource| &resource.value)
        };
        let Some(text) = setting("pipeline").and_then(|pipeline| pipeline.as_str()) else {
            return Err(Diagnostic::error(
                "this input has no 'mlir_reproducer' block with a pipeline to run",
            )
            .at(place_of(module, "")));
        };
        let pipeline = self
            .passes
            .parse(text)
            .map_err(|error| refusal(module, error))?;
        Ok(Job {
            pipeline: pipeline.then(job.pipeline.clone()),
            verify_each: job.verify_each
                && setting("verify_each").and_then(|value| value.as_bool()) != Some(false),
            ..job.clone()
        })
    }
}

fn refusal(module: &Module, error: PipelineError) -> Diagnostic {
    let PipelineError::UnknownPass { name, .. } = error else {
        let message = format!("cannot run the reproducer: {error}");
        return Diagnostic::error(message).at(place_of(module, ""));
    };
    let message = format!("cannot run the reproducer: there is no pass '{name}' in this tool");
    Diagnostic::error(message)
        .at(place_of(module, &name))
        .with_hint(
            "--list-passes shows those that there are; \
         --pass-pipeline runs some of them on this module",
        )
}

/// Where `word` first stands in the module's reproducer, or else the start of the module.
fn place_of(module: &Module, word: &str) -> Option<Position> {
    let (source, range) = (module.source()?, module.source_range());
    let text = &source.text()[range.clone()];
    let block = text.rfind("mlir_reproducer").unwrap_or(0);
    Some(Position::new(
        source,
        range.start + block + text[block..].find(word).unwrap_or(0),
    ))
}
