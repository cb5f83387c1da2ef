//! The checker as a pass. It changes nothing, and fails unless every kernel is ok.

use std::borrow::Cow;
use std::fmt;
use std::time::Duration;

use aref_checker::{Assumption, Fault, KernelReport, Options, Origin, Report, Verdict};
use aref_ir::decl::Traits;
use aref_ir::{Diagnostic, FilePoint, Module, Op, Position, Result};
use aref_rewrite::{OptionValue, Pass, PassManager};

/// `check-barriers`: guards a pipeline against hangs, races and barrier misuse.
#[derive(Clone, Debug, Default)]
pub struct CheckBarriersPass {
    options: Options,
    assumptions: Assumptions,
    timeout: Seconds,
    allows_undecided: bool,
}

#[derive(Clone, Debug, Default)]
struct Assumptions(Vec<Assumption>);

impl OptionValue for Assumptions {
    fn parse(text: &str) -> Result<Self, &'static str> {
        let conditions = text.split(',').filter(|text| !text.is_empty());
        conditions
            .map(str::parse)
            .collect::<Result<_, _>>()
            .map(Self)
            .or(Err("comparisons such as k>=1,n=4"))
    }
}

impl fmt::Display for Assumptions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let conditions: Vec<String> = self.0.iter().map(ToString::to_string).collect();
        f.write_str(&conditions.join(","))
    }
}

#[derive(Clone, Debug)]
struct Seconds(Duration);

impl Default for Seconds {
    fn default() -> Self {
        Self(Options::default().time_limit)
    }
}

impl OptionValue for Seconds {
    fn parse(text: &str) -> Result<Self, &'static str> {
        let seconds = text
            .parse()
            .ok()
            .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
        seconds.map(Self).ok_or("a number of seconds")
    }
}

impl fmt::Display for Seconds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.as_secs_f64().fmt(f)
    }
}

fn positive(text: &str) -> Result<u32, &'static str> {
    text.parse()
        .ok()
        .filter(|&number| number > 0)
        .ok_or("a positive number")
}

impl Pass for CheckBarriersPass {
    fn name(&self) -> &'static str {
        "check-barriers"
    }

    fn summary(&self) -> &'static str {
        "Fail if a kernel can hang, race or misuse a barrier, as aref-check does"
    }

    aref_rewrite::pass_options! {
        /// Conditions on the inputs, such as k>=1,n=4
        "assume" => assumptions;
        /// Make a warning a fault
        "strict" => options.strict;
        /// Only warn of a kernel that cannot be checked
        "allow-undecided" => allows_undecided;
        /// Assume that commits land before a partition ends
        "join-awaits-commits" => options.join_awaits_commits;
        /// Assume that MMAs finish in order
        "tcgen05-in-order" => options.tcgen05_in_order;
        /// Try this many times the usual number of inputs
        "effort" => options.effort, by positive;
        /// The seconds that one kernel may take
        "timeout" => timeout;
    }

    fn run(&self, module: &mut Module, root: Op, manager: &mut PassManager<'_>) -> Result {
        let mut options = self.options.clone();
        (options.assumptions, options.time_limit) = (self.assumptions.0.clone(), self.timeout.0);
        let report =
            aref_checker::check_in(&*without_arefs(module, root, manager)?, root, &options);
        self.check_names(module, root, &report)?;
        for kernel in &report.kernels {
            if !matches!(kernel.verdict, Verdict::Fault(_)) {
                for finding in &kernel.findings {
                    let Fault { kind, message, .. } = &finding.fault;
                    manager.warn(at_culprits(
                        module,
                        &finding.fault,
                        format!("{kind}: @{}: {message}", kernel.name),
                    ));
                }
            }
            match &kernel.verdict {
                Verdict::Proved => manager.count("kernels proved", 1),
                Verdict::Bounded(_) => manager.count("kernels checked within bounds", 1),
                Verdict::Fault(fault) => return Err(fault_error(module, kernel, fault)),
                Verdict::Undecided(undecided) if self.allows_undecided => {
                    manager.warn(located(
                        module,
                        undecided.origin.as_ref(),
                        kernel.headline(),
                    ));
                }
                Verdict::Undecided(undecided) => {
                    return Err(located(
                        module,
                        undecided.origin.as_ref(),
                        kernel.headline(),
                    ));
                }
                _ => return Err(Diagnostic::error(kernel.headline())),
            }
        }
        Ok(())
    }
}

impl CheckBarriersPass {
    /// An assumption need only name an input of some kernel in the module. Of the runs on each function, the first
    /// looks for that.
    fn check_names(&self, module: &Module, root: Op, report: &Report) -> Result {
        let names = self.assumptions.0.iter().flat_map(Assumption::names);
        let mut unknown: Vec<&str> = names
            .filter(|name| !report.kernels.iter().any(|kernel| kernel.has_input(name)))
            .collect();
        if root != module.root() && !unknown.is_empty() {
            let first = module
                .pre_order(module.root())
                .find(|&op| op != module.root() && module.name(op) == module.name(root));
            if first != Some(root) {
                return Ok(());
            }
            let known = aref_checker::input_names(&*without_arefs(
                module,
                module.root(),
                &mut PassManager::default(),
            )?);
            unknown.retain(|name| !known.iter().any(|known| known == name));
        }
        match unknown.first() {
            Some(name) => {
                Err(module.error(root, format_args!("no kernel has an input called '{name}'")))
            }
            None => Ok(()),
        }
    }
}

/// The module, or a copy in which the arefs of `root`, and of all that it may call, are lowered.
fn without_arefs<'m>(
    module: &'m Module,
    root: Op,
    manager: &mut PassManager<'_>,
) -> Result<Cow<'m, Module>> {
    let has_calls = module
        .pre_order(root)
        .any(|op| module.has(op, Traits::CALL));
    let scope = if has_calls { module.root() } else { root };
    if !aref_lower::has_arefs(module, scope) {
        return Ok(Cow::Borrowed(module));
    }
    // A manager of its own keeps the copy out of what the pipeline prints and counts.
    let (mut lowered, mut own) = (module.clone(), PassManager::default().verifying(false));
    own.run_pass(&aref_lower::LowerAref::default(), &mut lowered, scope)?;
    for (version, note) in own.version_differences() {
        manager.note_version_difference(*version, || note.clone());
    }
    own.take_warnings()
        .into_iter()
        .for_each(|warning| manager.warn(warning));
    Ok(Cow::Owned(lowered))
}

fn fault_error(module: &Module, kernel: &KernelReport, fault: &Fault) -> Diagnostic {
    let mut error = at_culprits(module, fault, kernel.headline());
    if let Some(next) = &fault.behind {
        let message = format!(
            "with the count in range, fault ({}): {}",
            next.kind, next.message
        );
        error = error.with_note(at_first_culprit(module, next, message));
    }
    for other in kernel.other_findings() {
        error = error.with_note(at_first_culprit(module, &other.fault, other.headline()));
    }
    error
}

/// A message at a fault's first culprit, with the rest of the counterexample as its notes.
fn at_culprits(module: &Module, fault: &Fault, message: String) -> Diagnostic {
    let mut diagnostic = at_first_culprit(module, fault, message)
        .with_hint(format_args!("arguments: {}", fault.trigger()));
    for other in fault.culprits.iter().skip(1) {
        diagnostic =
            diagnostic.with_note(located(module, other.origin.as_ref(), other.to_string()));
    }
    for barrier in &fault.barriers {
        diagnostic = diagnostic.with_hint(format_args!("barrier {barrier}"));
    }
    fault
        .hint
        .into_iter()
        .fold(diagnostic, Diagnostic::with_hint)
}

fn at_first_culprit(module: &Module, fault: &Fault, message: String) -> Diagnostic {
    let origin = fault
        .culprits
        .first()
        .and_then(|culprit| culprit.origin.as_ref());
    located(module, origin, message)
}

fn located(module: &Module, origin: Option<&Origin>, message: String) -> Diagnostic {
    let position = module
        .source()
        .zip(origin.and_then(|origin| origin.ir_offset))
        .map(|(text, at)| Position::new(text, at));
    let place = origin.and_then(|origin| origin.source.first());
    let place = place.map(|place| FilePoint {
        file: place.file.as_str().into(),
        line: place.line,
        column: place.column,
    });
    Diagnostic::error(message).at(position).with_origin(place)
}
