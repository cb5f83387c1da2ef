//! Passes by name, and pipelines from text. Every refusal says what was wrong and, where it can, what was meant.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use aref_ir::builtin;

use super::pipeline::Step;
use super::syntax::{self, Element};
use super::{CsePass, FoldPass, Pass, Pipeline};

/// Why text is not a pipeline.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum PipelineError {
    /// It is malformed where `rest` starts.
    #[error("malformed pass pipeline: expected {expected} {}", place(.rest))]
    Syntax {
        expected: &'static str,
        rest: String,
    },
    /// No pass has this name.
    #[error("unknown pass '{name}'{}", did_you_mean(*.suggestion))]
    UnknownPass {
        name: String,
        suggestion: Option<&'static str>,
    },
    /// The pass has only the options in `known`.
    #[error("pass '{pass}' has no option '{name}'{}", alternatives(.name, .known))]
    UnknownOption {
        pass: &'static str,
        name: String,
        known: Vec<&'static str>,
    },
    /// The option cannot take this value.
    #[error("option '{name}' of pass '{pass}' must be {expected}, not '{value}'")]
    InvalidValue {
        pass: &'static str,
        name: String,
        value: String,
        expected: &'static str,
    },
}

fn place(rest: &str) -> String {
    if rest.is_empty() {
        "at the end".to_owned()
    } else {
        format!("before '{rest}'")
    }
}

pub(super) fn did_you_mean(suggestion: Option<&str>) -> String {
    suggestion
        .map(|name| format!("; did you mean '{name}'?"))
        .unwrap_or_default()
}

fn alternatives(name: &str, known: &[&str]) -> String {
    match closest(name, known.iter().copied()) {
        None if known.is_empty() => "; it takes none".to_owned(),
        None => format!("; it takes {}", known.join(", ")),
        suggestion => did_you_mean(suggestion),
    }
}

/// The candidate that `word` is most likely a slip for, or the end of, if any is near enough.
pub fn closest<'c>(word: &str, candidates: impl IntoIterator<Item = &'c str>) -> Option<&'c str> {
    let tolerance = (word.len() / 3).max(1);
    let distance = |candidate: &str| match candidate.strip_suffix(word) {
        Some(prefix) if prefix.ends_with(['-', '.']) => tolerance,
        _ if candidate.len().abs_diff(word.len()) > tolerance => usize::MAX,
        _ => strsim::osa_distance(word, candidate),
    };
    let scored = candidates
        .into_iter()
        .map(|candidate| (distance(candidate), candidate));
    scored
        .min()
        .filter(|&(distance, _)| distance <= tolerance)
        .map(|(_, candidate)| candidate)
}

type Maker = Arc<dyn Fn() -> Box<dyn Pass> + Send + Sync>;

/// The passes that text can name. The default one has `cse` and `fold`.
#[derive(Clone)]
pub struct PassRegistry {
    makers: BTreeMap<&'static str, Maker>,
}

impl Default for PassRegistry {
    fn default() -> Self {
        let mut registry = Self {
            makers: BTreeMap::new(),
        };
        registry.register(|| CsePass).register(FoldPass::default);
        registry
    }
}

impl PassRegistry {
    /// Adds the pass that `make` returns with its default options. It replaces one of the same name.
    pub fn register<P: Pass + 'static>(
        &mut self,
        make: impl Fn() -> P + Send + Sync + 'static,
    ) -> &mut Self {
        self.makers
            .insert(make().name(), Arc::new(move || Box::new(make())));
        self
    }

    /// The names of its passes, in alphabetical order.
    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        self.makers.keys().copied()
    }

    /// Each of its passes with its default options, in alphabetical order.
    pub fn passes(&self) -> impl Iterator<Item = Box<dyn Pass>> {
        self.makers.values().map(|make| make())
    }

    /// The pipeline of the one pass `name`, with `options` such as `"x=1 y=false"`, as a command-line flag gives it.
    pub fn single(&self, name: &str, options: &str) -> Result<Pipeline, PipelineError> {
        let unknown = || PipelineError::UnknownPass {
            name: name.to_owned(),
            suggestion: closest(name, self.names()),
        };
        let mut pass = self.makers.get(name).ok_or_else(unknown)?();
        for (option, value) in syntax::options(options)? {
            let known: Vec<_> = pass.options().iter().map(|known| known.name).collect();
            let (pass_name, name) = (pass.name(), option.to_owned());
            if !known.contains(&option) {
                return Err(PipelineError::UnknownOption {
                    pass: pass_name,
                    name,
                    known,
                });
            }
            if let Err(expected) = pass.set_option(option, value) {
                return Err(PipelineError::InvalidValue {
                    pass: pass_name,
                    name,
                    value: value.to_owned(),
                    expected,
                });
            }
        }
        Ok(Pipeline {
            steps: vec![Step::Pass(pass.into())],
        })
    }

    /// Reads `builtin.module(a{x=1 y=false}, tt.func(cse))`. The outer `builtin.module( )` may be left out.
    pub fn parse(&self, text: &str) -> Result<Pipeline, PipelineError> {
        match syntax::parse(text)?.as_slice() {
            [
                Element::Nested {
                    anchor: builtin::MODULE | "any",
                    elements,
                },
            ] => self.resolve(elements),
            elements => self.resolve(elements),
        }
    }

    fn resolve(&self, elements: &[Element<'_>]) -> Result<Pipeline, PipelineError> {
        elements
            .iter()
            .try_fold(Pipeline::default(), |pipeline, element| match element {
                Element::Pass { name, options } => Ok(pipeline.then(self.single(name, options)?)),
                Element::Nested { anchor, elements } => {
                    Ok(pipeline.with_nested(anchor, self.resolve(elements)?))
                }
            })
    }
}

impl fmt::Debug for PassRegistry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.names()).finish()
    }
}
