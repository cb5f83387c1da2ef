//! Findings as SARIF 2.1.0, which code review tools show beside the Python lines.

use std::collections::BTreeSet;
use std::path::Path;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::Place;
use crate::check::{Finding, Severity, Verdict};
use crate::cli::check::baseline::Identity;
use crate::cli::check::gate::{Judged, Standing};
use crate::cli::check::input::Checked;

const UNDECIDED: &str = "undecided";
/// What a path must escape to be part of a URI.
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'-')
    .remove(b'.')
    .remove(b'_');

pub(crate) fn document(all: &[Checked]) -> String {
    let (mut results, mut problems) = (Vec::new(), Vec::new());
    for checked in all {
        if let Err(error) = &checked.outcome {
            problems.push(json!({ "level": "error", "message": message(&error.to_string()) }));
        }
        for kernel in checked.kernels() {
            results.extend(undecided(checked, kernel));
            results.extend(kernel.findings().map(|it| result(checked, kernel, it)));
        }
    }
    let ids: BTreeSet<&str> = results
        .iter()
        .filter_map(|it| it["ruleId"].as_str())
        .collect();
    let rule = |id: &str| json!({ "id": id, "shortDescription": { "text": id.replace('_', " ") } });
    let rules: Value = ids.into_iter().map(rule).collect();
    let run = json!({
        "tool": { "driver": { "name": "aref-check", "version": env!("CARGO_PKG_VERSION"), "rules": rules } },
        "invocations": [{ "executionSuccessful": problems.is_empty(), "toolExecutionNotifications": problems }],
        "results": results,
    });
    let schema = "https://json.schemastore.org/sarif-2.1.0.json";
    format!(
        "{:#}\n",
        json!({ "$schema": schema, "version": "2.1.0", "runs": [run] })
    )
}

fn undecided(checked: &Checked, kernel: &Judged) -> Option<Value> {
    let Verdict::Undecided(undecided) = &kernel.report.verdict else {
        return None;
    };
    Some(json!({
        "ruleId": UNDECIDED,
        "level": "error",
        "message": message(&format!("{}: {}", checked.name_of(kernel), undecided.message)),
        "locations": [location(&Place::of(checked, undecided.origin.as_ref()))],
    }))
}

fn result(checked: &Checked, kernel: &Judged, (finding, standing): (&Finding, &Standing)) -> Value {
    let (fault, identity) = (&finding.fault, Identity::of(&kernel.report, finding));
    let mut text = format!(
        "{}: {}. Arguments: {}.",
        checked.name_of(kernel),
        fault.message,
        fault.trigger()
    );
    if let Some(hint) = &fault.hint {
        text += &format!(" Hint: {hint}");
    }
    let mut related = Vec::new();
    for (id, culprit) in fault.culprits.iter().enumerate() {
        let mut place = location(&Place::of(checked, culprit.origin.as_ref()));
        (place["id"], place["message"]) = (id.into(), message(&culprit.to_string()));
        related.push(place);
    }
    if let Some(fix) = &fault.fix {
        let mut place = location(&Place::of(checked, Some(&fix.origin)));
        (place["id"], place["message"]) =
            (related.len().into(), message(&format!("Fix: {}", fix.edit)));
        related.push(place);
    }
    let suppressions = match standing {
        Standing::Fails | Standing::Warns => json!([]),
        Standing::InBaseline | Standing::Accepted(None) => json!([{ "kind": "external" }]),
        Standing::Accepted(Some(reason)) => {
            json!([{ "kind": "external", "justification": reason }])
        }
    };
    let is_error = *standing == Standing::Fails || finding.severity == Severity::Error;
    json!({
        "ruleId": identity.kind,
        "level": if is_error { "error" } else { "warning" },
        "message": message(&text),
        "locations": [location(&Place::of_fault(checked, fault))],
        "relatedLocations": related,
        "partialFingerprints": { "identity/v1": json!(identity).to_string() },
        "suppressions": suppressions,
    })
}

/// In a SARIF message, brackets make a link and braces a placeholder.
fn message(text: &str) -> Value {
    let mut escaped = String::new();
    for character in text.chars() {
        match character {
            '\\' | '[' | ']' => escaped.extend(['\\', character]),
            '{' | '}' => escaped.extend([character; 2]),
            _ => escaped.push(character),
        }
    }
    json!({ "text": escaped })
}

fn location(place: &Place) -> Value {
    json!({ "physicalLocation": {
        "artifactLocation": { "uri": uri(&place.file) },
        "region": { "startLine": place.line, "startColumn": place.column },
    } })
}

/// Relative to the working directory where it can be, since that is how a review tool finds the file in a repository.
fn uri(path: &Path) -> String {
    let here = std::env::current_dir().unwrap_or_default();
    let path = path.strip_prefix(here).unwrap_or(path);
    let slashed = path
        .to_string_lossy()
        .replace(std::path::MAIN_SEPARATOR, "/");
    let escaped = utf8_percent_encode(slashed.trim_start_matches('/'), ESCAPED);
    if path.has_root() {
        format!("file:///{escaped}")
    } else {
        escaped.to_string()
    }
}
