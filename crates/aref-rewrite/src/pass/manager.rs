//! Runs pipelines. It stops at the first error, and lets no pass of a pipeline hand on IR that does not verify.

use aref_ir::decl::{Traits, Version};
use aref_ir::{Diagnostic, Module, Op, Result, Severity, Value, verify_op};

use super::pipeline::Step;
use super::registry::did_you_mean;
use super::{Pass, Pipeline, closest};

/// Watches passes run, to print IR, to time or to trace. Calls nest where one pass runs another.
pub trait Instrumentation {
    /// `pass` is about to run on `root`.
    fn before_pass(&mut self, pass: &dyn Pass, module: &Module, root: Op) {
        let _ = (pass, module, root);
    }

    /// `pass` has run on `root`, and its result has been verified, or it has failed with `error`.
    fn after_pass(
        &mut self,
        pass: &dyn Pass,
        module: &Module,
        root: Op,
        error: Option<&Diagnostic>,
    ) {
        let _ = (pass, module, root, error);
    }
}

/// A count that a pass reported, summed over its runs.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Statistic {
    /// The name of the pass.
    pub pass: &'static str,
    /// What it counts.
    pub name: &'static str,
    /// How many.
    pub count: usize,
}

/// Runs passes, and keeps their warnings and statistics.
pub struct PassManager<'i> {
    verifies: bool,
    instruments: Vec<&'i mut dyn Instrumentation>,
    /// The innermost pass that is running.
    running: Option<&'static str>,
    warnings: Vec<Diagnostic>,
    statistics: Vec<Statistic>,
    version_differences: Vec<(Version, Diagnostic)>,
    output: Option<String>,
}

impl Default for PassManager<'_> {
    fn default() -> Self {
        Self {
            verifies: true,
            instruments: Vec::new(),
            running: None,
            warnings: Vec::new(),
            statistics: Vec::new(),
            version_differences: Vec::new(),
            output: None,
        }
    }
}

impl<'i> PassManager<'i> {
    /// Whether to verify after each pass, as it does by default. What a pass runs inside itself is never verified
    /// apart from that pass.
    #[must_use]
    pub fn verifying(self, verifies: bool) -> Self {
        Self { verifies, ..self }
    }

    /// Adds a watcher. The first that is added is the first to hear of a start, and the last to hear of an end.
    #[must_use]
    pub fn instrumented(mut self, instrument: &'i mut dyn Instrumentation) -> Self {
        self.instruments.push(instrument);
        self
    }

    /// Runs `pipeline` on the whole module.
    ///
    /// # Errors
    /// That of the first pass that fails or leaves invalid IR. The module may then be half changed.
    pub fn run(&mut self, pipeline: &Pipeline, module: &mut Module) -> Result {
        self.run_on(pipeline, module, module.root())
    }

    /// [`PassManager::run`] on what is inside `root`. A pass may call it too.
    pub fn run_on(&mut self, pipeline: &Pipeline, module: &mut Module, root: Op) -> Result {
        pipeline.steps.iter().try_for_each(|step| match step {
            Step::Pass(pass) => self.run_pass(&**pass, module, root),
            Step::Nested { anchor, pipeline } => anchored_ops(module, root, anchor)?
                .into_iter()
                .try_for_each(|op| self.run_on(pipeline, module, op)),
        })
    }

    /// [`PassManager::run_on`] for one pass.
    pub fn run_pass(&mut self, pass: &dyn Pass, module: &mut Module, root: Op) -> Result {
        self.instruments
            .iter_mut()
            .for_each(|instrument| instrument.before_pass(pass, module, root));
        let outer = self.running.replace(pass.name());
        let mut outcome = if self.try_in_parallel(pass, module, root) {
            Ok(())
        } else {
            pass.run(module, root, self)
        };
        self.running = outer;
        if outcome.is_ok() && self.verifies && outer.is_none() {
            let blame = |error: Diagnostic| {
                error.with_hint(format_args!("in the output of pass '{}'", pass.name()))
            };
            outcome = verify_op(module, root).map_err(blame);
        }
        let error = outcome.as_ref().err();
        self.instruments
            .iter_mut()
            .rev()
            .for_each(|instrument| instrument.after_pass(pass, module, root, error));
        outcome
    }

    /// Runs a function-local pass on several threads, if that pays. Returns false with the module untouched if it does
    /// not, or if the pass fails: the run on one thread then reports the error that comes first.
    fn try_in_parallel(&mut self, pass: &dyn Pass, module: &mut Module, root: Op) -> bool {
        // Watchers are told of nested passes too, in order.
        if !pass.is_function_local() || !self.instruments.is_empty() {
            return false;
        }
        let reports = module.change_in_parallel(root, |part| {
            let mut manager = PassManager {
                running: Some(pass.name()),
                ..PassManager::default()
            };
            pass.run(part, part.root(), &mut manager).ok().map(|()| {
                (
                    manager.warnings,
                    manager.statistics,
                    manager.version_differences,
                )
            })
        });
        let Some(reports) = reports else { return false };
        for (warnings, statistics, differences) in reports {
            differences
                .into_iter()
                .for_each(|(version, note)| self.note_version_difference(version, || note));
            self.warnings.extend(warnings);
            statistics
                .into_iter()
                .for_each(|statistic| self.add(statistic));
        }
        true
    }

    /// Keeps `diagnostic` as a warning.
    pub fn warn(&mut self, diagnostic: Diagnostic) {
        self.warnings
            .push(diagnostic.with_severity(Severity::Warning));
    }

    /// Keeps `diagnostic` as a remark, which is handed over among the warnings.
    pub fn remark(&mut self, diagnostic: Diagnostic) {
        self.warnings
            .push(diagnostic.with_severity(Severity::Remark));
    }

    /// Adds `count` to the running pass's statistic called `name`.
    pub fn count(&mut self, name: &'static str, count: usize) {
        self.add(Statistic {
            pass: self.running.unwrap_or_default(),
            name,
            count,
        });
    }

    fn add(&mut self, statistic: Statistic) {
        match self
            .statistics
            .iter_mut()
            .find(|known| (known.pass, known.name) == (statistic.pass, statistic.name))
        {
            Some(known) => known.count += statistic.count,
            None => self.statistics.push(statistic),
        }
    }

    /// Notes that under `version` of the dialects, the running pass would have made something else of this input.
    /// Only the first note for each version is kept.
    pub fn note_version_difference(&mut self, version: Version, note: impl FnOnce() -> Diagnostic) {
        if self
            .version_differences
            .iter()
            .all(|(known, _)| *known != version)
        {
            self.version_differences.push((version, note()));
        }
    }

    /// What [`PassManager::note_version_difference`] has kept. It matters where the input's version was guessed.
    pub fn version_differences(&self) -> &[(Version, Diagnostic)] {
        &self.version_differences
    }

    /// Appends `text` to what the run puts out in place of the module, for a pass that shows something else.
    pub fn write_output(&mut self, text: &str) {
        self.output.get_or_insert_default().push_str(text);
    }

    /// Hands over what passes have [written](PassManager::write_output), if any did.
    pub fn take_output(&mut self) -> Option<String> {
        self.output.take()
    }

    /// Hands over the warnings and remarks so far, in order.
    pub fn take_warnings(&mut self) -> Vec<Diagnostic> {
        std::mem::take(&mut self.warnings)
    }

    /// The statistics so far, in the order in which they were first reported.
    pub fn statistics(&self) -> &[Statistic] {
        &self.statistics
    }
}

/// The ops directly in `root` that a pipeline nested under `anchor` runs on.
fn anchored_ops(module: &Module, root: Op, anchor: &str) -> Result<Vec<Op>> {
    let registry = module.context().registry();
    let refusal = match registry.op(anchor) {
        _ if anchor == "any" => {
            return Ok(module
                .children(root)
                .filter(|&op| module.has(op, Traits::ISOLATED))
                .collect());
        }
        Some(decl) if decl.traits.contains(Traits::ISOLATED) => {
            return Ok(module
                .children(root)
                .filter(|&op| module.name(op) == anchor)
                .collect());
        }
        Some(_) => "it is not isolated from above".to_owned(),
        None if module.context().allows_unregistered()
            && anchor.contains('.')
            && !registry.covers(anchor) =>
        {
            let named: Vec<Op> = module
                .children(root)
                .filter(|&op| module.name(op) == anchor)
                .collect();
            if named
                .iter()
                .all(|&op| uses_nothing_from_outside(module, op))
            {
                return Ok(named);
            }
            "it is not isolated from above".to_owned()
        }
        None => {
            let isolated = registry
                .ops()
                .filter(|decl| decl.traits.contains(Traits::ISOLATED));
            format!(
                "there is no such op{}",
                did_you_mean(closest(anchor, isolated.map(|decl| decl.name)))
            )
        }
    };
    Err(module.error(
        root,
        format_args!("cannot run a nested pipeline on '{anchor}': {refusal}"),
    ))
}

/// No declaration says whether an unregistered op is isolated, so its regions are asked.
fn uses_nothing_from_outside(module: &Module, op: Op) -> bool {
    let is_inside = |&value: &Value| {
        let owner = module
            .defining_block(value)
            .and_then(|block| module.block_owner(block));
        owner.is_some_and(|owner| owner == op || module.encloses(op, owner))
    };
    module
        .pre_order(op)
        .filter(|&inner| inner != op)
        .all(|inner| module.operands(inner).iter().all(is_inside))
}
