//! What the steps share: one way to run as a pass, and one way to ask about the release.

use aref_dialects::Release;
use aref_ir::{Module, Op, Result};
use aref_rewrite::{Pass, PassManager, PassOption};

use crate::rules::{self, Rule};

/// One run of a step.
pub(crate) struct Job<'a, 'i> {
    release: Release,
    /// Takes warnings, statistics and output, and runs other passes.
    pub(crate) manager: &'a mut PassManager<'i>,
}

impl<'a, 'i> Job<'a, 'i> {
    /// Refuses a module of a release that cannot be specialised.
    pub(crate) fn new(m: &Module, root: Op, manager: &'a mut PassManager<'i>) -> Result<Self> {
        let release = rules::supported_release(m, root)?;
        Ok(Self { release, manager })
    }

    /// Whether the module's release follows `rule`. Ask only where the answer changes what becomes of `op`: if the
    /// release was guessed, the user is warned of it.
    pub(crate) fn follows(&mut self, m: &Module, op: Op, rule: Rule) -> bool {
        for (other, behaviour) in rule.differences(self.release) {
            let note = || m.error(op, format_args!("Triton {other} would {behaviour}"));
            self.manager.note_version_difference(other.version(), note);
        }
        rule.holds_in(self.release)
    }
}

/// Runs `change`, and puts the module back as it was if that fails.
pub(crate) fn all_or_nothing<T>(
    m: &mut Module,
    change: impl FnOnce(&mut Module) -> Result<T>,
) -> Result<T> {
    let original = m.clone();
    change(m).inspect_err(|_| *m = original)
}

/// A step of the whole pass. It may leave the module half changed when it fails, so it is offered only [`Alone`].
#[derive(Clone, Copy)]
pub(crate) struct Step {
    pub(crate) name: &'static str,
    pub(crate) summary: &'static str,
    /// Works on what is inside the op.
    pub(crate) run: fn(&mut Module, Op, &mut Job<'_, '_>) -> Result,
}

impl Pass for Step {
    fn name(&self) -> &'static str {
        self.name
    }

    fn summary(&self) -> &'static str {
        self.summary
    }

    fn run(&self, m: &mut Module, root: Op, manager: &mut PassManager<'_>) -> Result {
        let mut job = Job::new(m, root, manager)?;
        (self.run)(m, root, &mut job)
    }
}

/// A step as a pass of its own, which changes nothing if it fails.
pub(crate) struct Alone<P>(pub(crate) P);

impl<P: Pass> Pass for Alone<P> {
    fn name(&self) -> &'static str {
        self.0.name()
    }

    fn summary(&self) -> &'static str {
        self.0.summary()
    }

    fn options(&self) -> Vec<PassOption> {
        self.0.options()
    }

    fn set_option(&mut self, name: &str, value: &str) -> Result<(), &'static str> {
        self.0.set_option(name, value)
    }

    fn run(&self, m: &mut Module, root: Op, manager: &mut PassManager<'_>) -> Result {
        all_or_nothing(m, |m| self.0.run(m, root, manager))
    }
}
