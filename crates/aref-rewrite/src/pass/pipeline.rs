//! A list of passes and of nested lists, and its canonical text.

use std::fmt;
use std::sync::Arc;

use aref_ir::builtin;

use super::{Pass, syntax};

/// Passes in order. Cloning shares them.
///
/// It displays as `builtin.module(a{x=1},tt.func(cse))` with every option spelled out, which
/// [`PassRegistry::parse`](super::PassRegistry::parse) reads back. Pipelines that display alike do the same, so the
/// text can key a cache. `{:#}` gives each pass a line.
#[derive(Clone, Default)]
pub struct Pipeline {
    pub(super) steps: Vec<Step>,
}

#[derive(Clone)]
pub(super) enum Step {
    Pass(Arc<dyn Pass>),
    Nested { anchor: String, pipeline: Pipeline },
}

impl Pipeline {
    /// Adds a pass at the end.
    #[must_use]
    pub fn with(mut self, pass: impl Pass + 'static) -> Self {
        self.steps.push(Step::Pass(Arc::new(pass)));
        self
    }

    /// Adds `pipeline` at the end, to run on each op called `anchor` that stands directly in the root. The anchor
    /// `"any"` stands for every op that is isolated from above.
    #[must_use]
    pub fn with_nested(mut self, anchor: &str, pipeline: Pipeline) -> Self {
        self.steps.push(Step::Nested {
            anchor: anchor.to_owned(),
            pipeline,
        });
        self
    }

    /// Adds all of `other` at the end.
    #[must_use]
    pub fn then(mut self, other: Pipeline) -> Self {
        self.steps.extend(other.steps);
        self
    }

    /// How many steps it has. A nested pipeline is one.
    pub fn len(&self) -> usize {
        self.steps.len()
    }

    /// Whether it has no step.
    pub fn is_empty(&self) -> bool {
        self.steps.is_empty()
    }

    /// Its passes in order, those of nested pipelines included.
    pub fn passes(&self) -> Vec<&dyn Pass> {
        let mut passes: Vec<&dyn Pass> = Vec::new();
        for step in &self.steps {
            match step {
                Step::Pass(pass) => passes.push(&**pass),
                Step::Nested { pipeline, .. } => passes.extend(pipeline.passes()),
            }
        }
        passes
    }

    /// With `{:#}`, each step has a line of its own, `depth` levels in.
    fn write(&self, anchor: &str, depth: usize, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let new_line = |f: &mut fmt::Formatter<'_>, depth: usize| {
            if f.alternate() {
                write!(f, "\n{}", "  ".repeat(depth))
            } else {
                Ok(())
            }
        };
        write!(f, "{anchor}(")?;
        for (index, step) in self.steps.iter().enumerate() {
            f.write_str(if index == 0 { "" } else { "," })?;
            new_line(f, depth + 1)?;
            match step {
                Step::Pass(pass) => write_pass(&**pass, f)?,
                Step::Nested { anchor, pipeline } => pipeline.write(anchor, depth + 1, f)?,
            }
        }
        new_line(f, depth)?;
        f.write_str(")")
    }
}

fn write_pass(pass: &dyn Pass, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    let options: Vec<String> = pass
        .options()
        .iter()
        .map(|option| format!("{}={}", option.name, syntax::quote(&option.value)))
        .collect();
    if options.is_empty() {
        f.write_str(pass.name())
    } else {
        write!(f, "{}{{{}}}", pass.name(), options.join(" "))
    }
}

impl fmt::Display for Pipeline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write(builtin::MODULE, 0, f)
    }
}

impl fmt::Debug for Pipeline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
