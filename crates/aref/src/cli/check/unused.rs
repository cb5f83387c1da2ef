//! Finds the settings that apply to nothing, which are most often misspelt.

use std::collections::BTreeSet;

use super::baseline::Identity;
use super::config::{Accepted, Config};
use super::gate::{Judged, settled};
use crate::rewrite::closest;

/// A warning for each. Unless `kernels` are a whole project's, a name may be meant for another kernel, and so only a
/// near miss counts.
pub(super) fn settings(config: &Config, kernels: &[&Judged], is_project: bool) -> Vec<String> {
    let reports = kernels.iter().map(|kernel| &kernel.report);
    let functions: BTreeSet<&str> = reports.clone().map(|report| &*report.name).collect();
    let inputs = reports.flat_map(|report| &report.input_names);
    let inputs: BTreeSet<&str> = inputs.map(String::as_str).collect();
    let configured: BTreeSet<&str> = config.kernels.keys().map(String::as_str).collect();
    let assumed: BTreeSet<&str> = config.assume.iter().flat_map(|it| it.0.names()).collect();

    let mut warnings = Vec::new();
    for (noun, named, found) in [
        ("kernel", configured, functions),
        ("input", assumed, inputs),
    ] {
        for name in named.difference(&found) {
            let warning = format!("the settings name the {noun} '{name}', which was not found");
            // Any one letter is a near miss of any other.
            match closest(name, found.difference(&named).copied()).filter(|_| name.len() > 1) {
                Some(meant) => warnings.push(format!("{warning}; did you mean '{meant}'?")),
                None if is_project => warnings.push(warning),
                None => {}
            }
        }
    }
    for function in settled(kernels) {
        let rules = config
            .kernels
            .get(function)
            .into_iter()
            .flat_map(|own| &own.accept);
        warnings.extend(rules.filter_map(|rule| acceptance(rule, function, kernels)));
    }
    warnings
}

/// A warning if `rule` covers no finding of `function`.
fn acceptance(rule: &Accepted, function: &str, kernels: &[&Judged]) -> Option<String> {
    let mut names = BTreeSet::new();
    for Judged { report, .. } in kernels.iter().filter(|it| it.report.name == function) {
        for finding in report
            .findings
            .iter()
            .filter(|it| it.fault.kind == rule.kind)
        {
            let identity = Identity::of(report, finding);
            if rule.covers(finding, &identity) {
                return None;
            }
            names.extend(identity.names);
        }
    }
    let on = rule
        .name
        .as_ref()
        .map_or(String::new(), |name| format!(" on '{name}'"));
    let mut warning = format!(
        "the settings accept {}{on} in @{function}, which was not found",
        rule.kind
    );
    if !names.is_empty() {
        warning += &format!("; there is one on {}", Vec::from_iter(names).join(", "));
    }
    Some(warning)
}
