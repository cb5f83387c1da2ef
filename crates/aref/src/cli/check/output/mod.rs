//! The forms in which verdicts are written.

pub(super) mod html;
pub(super) mod json;
pub(super) mod sarif;
pub(super) mod text;
mod timeline;

use std::path::{Path, PathBuf};

use super::input::Checked;
use crate::check::{Fault, Origin, SourceLine, Verdict, draw_schedule};
use crate::trace::Timeline;

/// Where an editor should go for an op.
struct Place {
    file: PathBuf,
    line: usize,
    column: usize,
}

impl Place {
    /// The author's own Python line if the IR names one, or else the line of the IR.
    fn of(checked: &Checked, origin: Option<&Origin>) -> Self {
        let source = origin.map_or(&[][..], |origin| &origin.source);
        let Some(own) = source
            .iter()
            .find(|line| !is_in_triton(line))
            .or(source.first())
        else {
            let line = origin.and_then(|origin| origin.ir_line).unwrap_or(1);
            return Self {
                file: checked.file.as_str().into(),
                line,
                column: 1,
            };
        };
        let beside = Path::new(&checked.file).with_file_name(&own.file);
        let is_beside = !Path::new(&own.file).exists() && beside.exists();
        Self {
            file: if is_beside {
                beside
            } else {
                own.file.as_str().into()
            },
            line: own.line.max(1) as usize,
            column: own.column.max(1) as usize,
        }
    }

    /// That of the op which fails.
    fn of_fault(checked: &Checked, fault: &Fault) -> Self {
        Self::of(
            checked,
            fault.culprits.iter().find_map(|it| it.origin.as_ref()),
        )
    }
}

/// Whether a line is in one of Triton's own helper functions.
fn is_in_triton(line: &SourceLine) -> bool {
    let path = line.file.replace('\\', "/");
    path.contains("/triton/language/") || path.contains("/triton/experimental/")
}

/// The schedules of the faults, or if there is none, those of the kernels that are ok.
pub(super) fn trace(all: &[Checked]) -> String {
    let mut drawn = Vec::new();
    for checked in all {
        drawn.extend(
            checked
                .kernels()
                .iter()
                .map(|kernel| (checked, &kernel.report)),
        );
    }
    if drawn
        .iter()
        .any(|(_, kernel)| matches!(kernel.verdict, Verdict::Fault(_)))
    {
        drawn.retain(|(_, kernel)| matches!(kernel.verdict, Verdict::Fault(_)));
    }
    let mut timeline = Timeline::default();
    for (checked, kernel) in &drawn {
        let prefix = if drawn.len() > 1 {
            format!("{checked} @{} ", kernel.name)
        } else {
            String::new()
        };
        if let Some(schedule) = &kernel.schedule {
            draw_schedule(&mut timeline, &prefix, schedule);
        }
    }
    timeline.to_json()
}
