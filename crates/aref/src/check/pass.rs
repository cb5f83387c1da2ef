//! The checker as a pass. It changes nothing, and fails unless every kernel is ok.

use std::time::Duration;

use aref_checker::{Fault, KernelReport, Options, Origin, Verdict};
use aref_ir::{Diagnostic, FilePoint, Module, Op, Position, Result};
use aref_rewrite::{Pass, PassManager, PassOption};

/// `check-barriers`: guards a pipeline against hangs, races and barrier misuse.
#[derive(Clone, Debug, Default)]
pub struct CheckBarriersPass {
    options: Options,
    allows_undecided: bool,
}

impl Pass for CheckBarriersPass {
    fn name(&self) -> &'static str {
        "check-barriers"
    }

    fn summary(&self) -> &'static str {
        "Fail if a kernel can hang, race or misuse a barrier, as aref-check does"
    }

    fn options(&self) -> Vec<PassOption> {
        let assumptions: Vec<String> = self
            .options
            .assumptions
            .iter()
            .map(ToString::to_string)
            .collect();
        vec![
            PassOption::new(
                "assume",
                assumptions.join(","),
                "Conditions on the inputs, such as k>=1,n=4",
            ),
            PassOption::new("strict", self.options.strict, "Make a warning a fault"),
            PassOption::new(
                "allow-undecided",
                self.allows_undecided,
                "Only warn of a kernel that cannot be checked",
            ),
            PassOption::new(
                "join-awaits-commits",
                self.options.join_awaits_commits,
                "Assume that commits land before a partition ends",
            ),
            PassOption::new(
                "tcgen05-in-order",
                self.options.tcgen05_in_order,
                "Assume that MMAs finish in order",
            ),
            PassOption::new(
                "effort",
                self.options.effort,
                "Try this many times the usual number of inputs",
            ),
            PassOption::new(
                "timeout",
                self.options.time_limit.as_secs_f64(),
                "The seconds that one kernel may take",
            ),
        ]
    }

    fn set_option(&mut self, name: &str, value: &str) -> Result<(), &'static str> {
        match name {
            "assume" => {
                let assumptions = value
                    .split(',')
                    .filter(|text| !text.is_empty())
                    .map(str::parse);
                self.options.assumptions = assumptions
                    .collect::<Result<_, _>>()
                    .or(Err("comparisons such as k>=1,n=4"))?;
            }
            "effort" => {
                self.options.effort = value
                    .parse()
                    .ok()
                    .filter(|&effort| effort > 0)
                    .ok_or("a positive number")?
            }
            "strict" => self.options.strict = PassOption::parse_bool(value)?,
            "join-awaits-commits" => {
                self.options.join_awaits_commits = PassOption::parse_bool(value)?
            }
            "tcgen05-in-order" => self.options.tcgen05_in_order = PassOption::parse_bool(value)?,
            "timeout" => {
                let seconds = value
                    .parse()
                    .ok()
                    .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
                self.options.time_limit = seconds.ok_or("a number of seconds")?;
            }
            _ => self.allows_undecided = PassOption::parse_bool(value)?,
        }
        Ok(())
    }

    fn run(&self, module: &mut Module, root: Op, manager: &mut PassManager<'_>) -> Result {
        let mut report = aref_checker::check(&*super::without_arefs(module)?, &self.options);
        let mut names = self
            .options
            .assumptions
            .iter()
            .flat_map(|assumption| assumption.names());
        if let Some(name) =
            names.find(|name| !report.kernels.iter().any(|kernel| kernel.has_input(name)))
        {
            return Err(module.error(root, format_args!("no kernel has an input called '{name}'")));
        }
        if module.name(root) == "tt.func" {
            report
                .kernels
                .retain(|kernel| Some(kernel.name.as_str()) == module.symbol_name(root));
        }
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
