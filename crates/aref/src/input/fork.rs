//! Recognises IR of Triton's dialects that has something which no supported release has.

use aref_dialects::Release;
use aref_ir::Diagnostic;

/// Triton's dialects, and `tlx`, which only a fork has.
const DIALECTS: [&str; 6] = ["tt.", "ttg.", "ttng.", "nvws.", "gluon.", "tlx."];

/// What the parser and the verifier say of an op, a property, a result, an operand or a field too many.
const SYMPTOMS: [&str; 13] = [
    "' is unknown",
    "is not covered",
    "unregistered dialect",
    "unknown type",
    "unknown attribute",
    "has no property",
    "results but was provided",
    "results, but found",
    "has too many results",
    "operands, but found",
    "has too many operands",
    "SegmentSizes' as an array",
    "unexpected key",
];

/// Adds a hint to `error` if a fork would explain it. `asked` is the release that was asked for, if one was.
pub(crate) fn suspect_fork(error: Diagnostic, asked: Option<Release>) -> Diagnostic {
    let is_symptom = SYMPTOMS
        .iter()
        .any(|symptom| error.message().contains(symptom));
    let is_explained = error.notes().iter().any(|note| {
        note.message().starts_with("did you mean") || note.message().contains("is known to Triton")
    });
    if !is_symptom || is_explained || !is_at_triton_name(&error) {
        return error;
    }
    error.with_hint(match asked {
        Some(release) => format!(
            "Triton {release} does not have this; \
             the file may come from another release, or from a fork of Triton"
        ),
        None => format!(
            "no release of Triton from {} to {} has this; \
             the file may come from a fork of Triton, or from a build between releases",
            Release::ALL[0],
            Release::LATEST
        ),
    })
}

/// Whether the name that `error` points at, or else the first name with a dialect on its line, is Triton's.
fn is_at_triton_name(error: &Diagnostic) -> bool {
    let Some(position) = error.position() else {
        return false;
    };
    let is_separator = |c: char| !c.is_ascii_alphanumeric() && !"_.%".contains(c);
    let has_dialect = |word: &&str| word.contains('.') && !word.starts_with('%');
    let line = position.line_text();
    let here = line
        .get(position.column() - 1..)
        .unwrap_or_default()
        .trim_start_matches(['"', '#', '!']);
    let mut words = here
        .split(is_separator)
        .take(1)
        .chain(line.split(is_separator));
    words
        .find(has_dialect)
        .is_some_and(|name| DIALECTS.iter().any(|dialect| name.starts_with(dialect)))
}
