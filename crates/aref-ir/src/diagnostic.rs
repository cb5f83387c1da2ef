//! Errors and warnings as values.

use std::fmt;

use crate::{FilePoint, Position};

/// A result whose error is a [`Diagnostic`].
pub type Result<T = (), E = Diagnostic> = std::result::Result<T, E>;

/// How much a [`Diagnostic`] matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Severity {
    /// The work cannot go on.
    Error,
    /// The work goes on, but may not be what was meant.
    Warning,
    /// More about another diagnostic.
    Note,
    /// Nothing is wrong: a pass says what it did or found.
    Remark,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Note => "note",
            Self::Remark => "remark",
        })
    }
}

/// A message about a place in the input. It displays as `file:line:col: error: message`, then its notes.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct Diagnostic(Box<Contents>);

#[derive(Clone, Debug)]
struct Contents {
    severity: Severity,
    message: String,
    position: Option<Position>,
    origin: Option<FilePoint>,
    notes: Vec<Diagnostic>,
}

impl Diagnostic {
    /// An error that has no place yet.
    #[cold]
    pub fn error(message: impl fmt::Display) -> Self {
        let message = message.to_string();
        Self(Box::new(Contents {
            severity: Severity::Error,
            message,
            position: None,
            origin: None,
            notes: Vec::new(),
        }))
    }

    /// The same message with another severity.
    #[must_use]
    pub fn with_severity(mut self, severity: Severity) -> Self {
        self.0.severity = severity;
        self
    }

    /// The same diagnostic with another message.
    #[must_use]
    pub fn with_message(mut self, message: impl fmt::Display) -> Self {
        self.0.message = message.to_string();
        self
    }

    /// Points it at a place in the IR text.
    #[must_use]
    pub fn at(mut self, position: impl Into<Option<Position>>) -> Self {
        self.0.position = position.into();
        self
    }

    /// Records the place that the IR's own `loc(...)` names.
    #[must_use]
    pub fn with_origin(mut self, origin: impl Into<Option<FilePoint>>) -> Self {
        self.0.origin = origin.into();
        self
    }

    /// Attaches `note`, which may have a place of its own.
    #[must_use]
    pub fn with_note(mut self, note: Diagnostic) -> Self {
        self.0.notes.push(note.with_severity(Severity::Note));
        self
    }

    /// Attaches a note with no place: usually what to do about it.
    #[must_use]
    pub fn with_hint(self, hint: impl fmt::Display) -> Self {
        self.with_note(Self::error(hint))
    }

    /// How much it matters.
    pub fn severity(&self) -> Severity {
        self.0.severity
    }

    /// What is wrong, without the place.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// Where in the IR text, unless the IR was built without text.
    pub fn position(&self) -> Option<&Position> {
        self.0.position.as_ref()
    }

    /// Where in the program that the IR was compiled from, if the IR says.
    pub fn origin(&self) -> Option<&FilePoint> {
        self.0.origin.as_ref()
    }

    /// Its notes, in order.
    pub fn notes(&self) -> &[Diagnostic] {
        &self.0.notes
    }
}

impl fmt::Display for Contents {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.position, &self.origin) {
            (Some(position), _) => write!(f, "{position}: ")?,
            (None, Some(origin)) => write!(f, "{origin}: ")?,
            (None, None) => {}
        }
        write!(f, "{}: {}", self.severity, self.message)?;
        self.notes.iter().try_for_each(|note| write!(f, "\n{note}"))
    }
}
