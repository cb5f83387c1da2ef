//! Finds the kernels in a trace of tritonparse's, which has one JSON object on each line.
//!
//! An event whose `event_type` is `compilation` has the kernel's metadata in `payload.metadata`, and the text of each
//! of its files, by name, in `payload.file_content`. The raw and the parsed traces agree in this.

use std::sync::Arc;

use aref_ir::{Diagnostic, Position, Result, Source};
use rustc_hash::FxHashSet;
use serde_json::Value;

use super::KernelMetadata;

/// One kernel of a trace.
pub(super) struct Compilation {
    /// From 1.
    pub line: usize,
    pub metadata: Option<KernelMetadata>,
    pub ttgir: Result<Arc<Source>>,
}

pub(super) fn is_trace(text: &str) -> bool {
    let text = text.trim_ascii_start();
    text.starts_with("{\"")
        && text
            .lines()
            .next()
            .is_some_and(|line| line.contains("\"event_type\""))
}

/// Each kernel once, though every process that loads it logs it again. A line that is cut short counts as one.
pub(super) fn compilations(trace: &Arc<Source>) -> Vec<Compilation> {
    let (mut found, mut seen, mut end) = (Vec::new(), FxHashSet::default(), 0);
    for (text, line) in trace.text().split_inclusive('\n').zip(1..) {
        let start = end;
        end += text.len();
        // Most lines are launches, which need not be parsed.
        if !text.contains("\"compilation\"") {
            continue;
        }
        let error = |message: &str| Diagnostic::error(message).at(Position::new(trace, start));
        let event = match serde_json::from_str::<Value>(&without_special_floats(text)) {
            Ok(event) if event["event_type"] == "compilation" => event,
            Ok(_) => continue,
            Err(fault) => {
                let ttgir = Err(error(&format!(
                    "this event of the trace is not JSON: {fault}"
                )));
                found.push(Compilation {
                    line,
                    metadata: None,
                    ttgir,
                });
                continue;
            }
        };
        let payload = &event["payload"];
        let mut files = payload["file_content"].as_object().into_iter().flatten();
        let file = files.find_map(|(name, text)| {
            Some((name, text.as_str().filter(|_| name.ends_with(".ttgir"))?))
        });
        let ttgir = match file {
            None => Err(error("this compilation has no TTGIR in the trace")),
            // In place of a file that is too large or unreadable, tritonparse says so.
            Some((_, excuse)) if excuse.starts_with('<') => Err(error(&format!(
                "the trace holds no TTGIR here, only {excuse}"
            ))),
            Some((_, text))
                if !seen.insert((payload["metadata"]["hash"].to_string(), text.to_owned())) =>
            {
                continue;
            }
            Some((name, text)) => Ok(Source::new(format!("{}:{line}/{name}", trace.name()), text)),
        };
        found.push(Compilation {
            line,
            metadata: KernelMetadata::of(&payload["metadata"]),
            ttgir,
        });
    }
    found
}

/// Python writes a constant such as `float("-inf")` as a bare word, which JSON does not have.
fn without_special_floats(event: &str) -> String {
    let (mut json, mut is_in_string) = (String::with_capacity(event.len()), false);
    for piece in event.split_inclusive('"') {
        if is_in_string {
            json += piece;
        } else {
            json += &piece.replace("Infinity", "0").replace("NaN", "0");
        }
        let backslashes = piece
            .bytes()
            .rev()
            .skip(1)
            .take_while(|&byte| byte == b'\\')
            .count();
        is_in_string ^= backslashes % 2 == 0;
    }
    json
}
