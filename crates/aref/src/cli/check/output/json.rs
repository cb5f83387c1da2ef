//! Verdicts for scripts.

use serde_json::{Value, json};

use super::text;
use crate::check::Report;
use crate::cli::check::baseline::Identity;
use crate::cli::check::gate::Judged;
use crate::cli::check::input::Checked;
use crate::cli::check::status::Status;

pub(crate) fn document(all: &[Checked], stale: &[Identity]) -> String {
    use Status::{Bounded, Fault, Proved, Undecided, Unreadable};

    let count = |status| {
        all.iter()
            .filter(|it| Status::verdict_of(it) == status)
            .count()
    };
    let verdicts = [Proved, Bounded, Undecided, Unreadable, Fault].into_iter();
    let summary: Value = verdicts
        .map(|status| (status.name(), count(status)))
        .collect();
    let files: Value = all.iter().map(file).collect();
    let known: usize = all
        .iter()
        .flat_map(Checked::kernels)
        .map(Judged::known_count)
        .sum();
    format!(
        "{:#}\n",
        json!({ "files": files, "summary": summary, "known": known, "stale": stale })
    )
}

fn file(checked: &Checked) -> Value {
    let report = checked.outcome.as_ref().ok().map(|kernels| {
        if kernels.is_empty() {
            return Report::default().to_string();
        }
        kernels.iter().map(|it| text::news(it, false)).collect()
    });
    json!({
        "file": checked.file,
        "dump": checked.dump,
        "name": checked.name,
        "release": checked.release.map(|release| release.name()),
        "verdict": Status::verdict_of(checked).name(),
        "fails": Status::of(checked).fails(),
        "error": checked.outcome.as_ref().err().map(ToString::to_string),
        "report": report,
        "kernels": checked.kernels().iter().map(kernel).collect::<Value>(),
    })
}

fn kernel(kernel: &Judged) -> Value {
    let mut fields = json!(kernel.report);
    fields["fails"] = Status::of_kernel(kernel).fails().into();
    for (index, (_, standing)) in kernel.findings().enumerate() {
        fields["findings"][index]["known"] = standing.is_known().into();
    }
    fields
}
