//! `--verify-diagnostics`: compares what was reported with the input's `expected-error @below {{text}}` comments.
//!
//! Every expectation must be met, and every error, warning and remark must be expected. Notes must be expected only
//! where the input expects any, and a note with no place of its own never has to be.

use std::ops::Range;
use std::sync::Arc;

use aref_ir::{Diagnostic, Position, Severity, Source};
use regex_lite::Regex;

struct Expectation<'a> {
    written_at: Position,
    severity: Severity,
    target: Target,
    text: &'a str,
    /// What `text` stands for in an `expected-error-re` and its like.
    pattern: Option<Regex>,
    is_met: bool,
}

impl Expectation<'_> {
    fn describes(&self, message: &str) -> bool {
        match &self.pattern {
            Some(pattern) => pattern.is_match(message),
            None => message.contains(self.text),
        }
    }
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
                e.severity == severity && e.target == target && e.describes(message)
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
    let kind = kind.trim_end();
    let severity = match kind.strip_suffix("-re").unwrap_or(kind) {
        "error" => Severity::Error,
        "warning" => Severity::Warning,
        "note" => Severity::Note,
        "remark" => Severity::Remark,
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
    let pattern = match kind.ends_with("-re").then(|| pattern_of(text)).transpose() {
        Ok(pattern) => pattern,
        Err(fault) => return refuse(&fault),
    };
    Some(Ok(Expectation {
        written_at,
        severity,
        target,
        text,
        pattern,
        is_met: false,
    }))
}

/// `text` is taken as it is, but for the regular expressions between `{{` and `}}`.
fn pattern_of(mut text: &str) -> Result<Regex, String> {
    let mut pattern = String::new();
    while let Some((plain, rest)) = text.split_once("{{") {
        let (expression, after) = rest
            .split_once("}}")
            .ok_or("found the start of a regular expression with no end '}}'")?;
        pattern += &format!("{}(?:{expression})", regex_lite::escape(plain));
        text = after;
    }
    pattern += &regex_lite::escape(text);
    Regex::new(&pattern).map_err(|fault| format!("invalid regular expression: {fault}"))
}
