//! `--verify-diagnostics`: compares what was reported with the input's `expected-error @below {{text}}` comments.
//!
//! Every expectation must be met, and every error and warning must be expected. Notes must be expected only where the
//! input expects any, and a note with no place of its own never has to be.

use std::ops::Range;
use std::sync::Arc;

use aref_ir::{Diagnostic, Position, Severity, Source};

struct Expectation<'a> {
    written_at: Position,
    severity: Severity,
    target: Target,
    text: &'a str,
    is_met: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Target {
    Line(usize),
    /// The next line that has no expectation on it.
    Below,
    /// A diagnostic that has no place.
    Unknown,
}

/// The errors that remain once `reported` is set against the expectations in `source[range]`.
pub(super) fn verify(
    source: &Arc<Source>,
    range: Range<usize>,
    reported: &[Diagnostic],
) -> Vec<Diagnostic> {
    let mut problems = Vec::new();
    let mut expectations = collect(source, range, &mut problems);
    let expects_notes = expectations
        .iter()
        .any(|expectation| expectation.severity == Severity::Note);
    for parent in reported {
        for diagnostic in std::iter::once(parent).chain(parent.notes()) {
            let (severity, message) = (diagnostic.severity(), diagnostic.message());
            let position = diagnostic.position().or(parent.position());
            let target = position.map_or(Target::Unknown, |position| Target::Line(position.line()));
            let fits = |e: &&mut Expectation| {
                e.severity == severity && e.target == target && message.contains(e.text)
            };
            match expectations
                .iter_mut()
                .filter(fits)
                .min_by_key(|expectation| expectation.is_met)
            {
                Some(expectation) => expectation.is_met = true,
                None if severity == Severity::Note
                    && !(expects_notes && diagnostic.position().is_some()) => {}
                None => problems.push(
                    Diagnostic::error(format!("unexpected {severity}: {message}"))
                        .at(position.cloned()),
                ),
            }
        }
    }
    for Expectation {
        written_at,
        severity,
        text,
        ..
    } in expectations.into_iter().filter(|e| !e.is_met)
    {
        problems.push(
            Diagnostic::error(format!("expected {severity} \"{text}\" was not produced"))
                .at(written_at),
        );
    }
    problems
}

fn collect<'a>(
    source: &'a Arc<Source>,
    range: Range<usize>,
    problems: &mut Vec<Diagnostic>,
) -> Vec<Expectation<'a>> {
    let mut expectations: Vec<Expectation> = Vec::new();
    let (mut offset, mut above, mut placed) = (range.start, 0, 0);
    let first_line = source.line_and_column(range.start).0;
    for (text, line) in source.text()[range].split_inclusive('\n').zip(first_line..) {
        match parse(text, |at| Position::new(source, offset + at), line, above) {
            Some(Ok(expectation)) => expectations.push(expectation),
            Some(Err(problem)) => problems.push(problem),
            None => {
                let waiting = expectations[placed..]
                    .iter_mut()
                    .filter(|e| e.target == Target::Below);
                waiting.for_each(|expectation| expectation.target = Target::Line(line));
                (above, placed) = (line, expectations.len());
            }
        }
        offset += text.len();
    }
    expectations
}

/// The expectation in `text`, which is the line with the number `line`, if it has one.
fn parse(
    text: &str,
    position: impl Fn(usize) -> Position,
    line: usize,
    above: usize,
) -> Option<Result<Expectation<'_>, Diagnostic>> {
    let (code, comment) = text.split_at(text.find("//")?);
    let (head, text) = comment.split_once("{{")?;
    let (before, head) = head.rsplit_once("expected-")?;
    let written_at = position(code.len() + before.len());
    let (kind, place) = head
        .split_once('@')
        .map_or((head, None), |(kind, place)| (kind, Some(place.trim())));
    let refuse = |message: &str| Some(Err(Diagnostic::error(message).at(written_at.clone())));
    let severity = match kind.trim_end() {
        "error" => Severity::Error,
        "warning" => Severity::Warning,
        "note" => Severity::Note,
        "remark" | "remark-re" | "error-re" | "warning-re" | "note-re" => {
            return refuse("only expected-error, expected-warning and expected-note are supported");
        }
        _ => return None,
    };
    let target = match place {
        None => Target::Line(line),
        Some("above") => Target::Line(above),
        Some("below") => Target::Below,
        Some("unknown") => Target::Unknown,
        Some(offset) => match offset
            .parse()
            .ok()
            .filter(|_| offset.starts_with(['+', '-']))
        {
            Some(offset) => Target::Line(line.saturating_add_signed(offset)),
            None => return refuse("expected @+N, @-N, @above, @below or @unknown"),
        },
    };
    let Some((text, _)) = text.rsplit_once("}}") else {
        return refuse("expected '}}' at the end of the line");
    };
    Some(Ok(Expectation {
        written_at,
        severity,
        target,
        text,
        is_met: false,
    }))
}
