//! Why a run stopped.

use std::fmt::Display;

use aref_ir::{Diagnostic, Module, Op};

/// Whose fault a failed run is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FailureKind {
    /// The kernel's: it hangs, leaves an array, stores undefined values, fails an assertion or exceeds a budget.
    Fault,
    /// The caller's: the launch does not fit the kernel.
    Launch,
    /// The executor's: it does not model an op.
    Unsupported,
    /// Nobody's: programs on different threads touched the same data, and their writes
    /// [cannot be undone](crate::Options::undoes_writes). Launch it afresh on one thread.
    Order,
}

/// A run that did not reach its end.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{diagnostic}")]
#[non_exhaustive]
pub struct Failure {
    /// Whose fault it is.
    pub kind: FailureKind,
    /// What happened, and where.
    pub diagnostic: Diagnostic,
}

impl From<Failure> for Diagnostic {
    fn from(failure: Failure) -> Self {
        failure.diagnostic
    }
}

pub(crate) type Result<T = ()> = std::result::Result<T, Trap>;

/// A [`Failure`] in the making. Code that knows no op raises it, and the interpreter adds the place.
#[derive(Clone, Debug)]
pub struct Trap(Box<Contents>);

#[derive(Clone, Debug)]
struct Contents {
    kind: FailureKind,
    message: String,
    op: Option<Op>,
    notes: Vec<(Option<Op>, String)>,
}

impl Trap {
    #[cold]
    fn new(kind: FailureKind, message: String) -> Self {
        Self(Box::new(Contents {
            kind,
            message,
            op: None,
            notes: Vec::new(),
        }))
    }

    pub fn fault(message: impl Display) -> Self {
        Self::new(FailureKind::Fault, message.to_string())
    }

    pub fn launch(message: impl Display) -> Self {
        Self::new(FailureKind::Launch, message.to_string())
    }

    pub fn order() -> Self {
        Self::new(
            FailureKind::Order,
            "the result depends on the order of programs".into(),
        )
    }

    /// `what` is the subject of "is not supported".
    pub fn unsupported(what: impl Display) -> Self {
        Self::new(FailureKind::Unsupported, format!("{what} is not supported"))
    }

    /// Places it at `op`, unless it has a place.
    pub fn at(mut self, op: Op) -> Self {
        self.0.op.get_or_insert(op);
        self
    }

    pub fn with_note(mut self, op: impl Into<Option<Op>>, message: impl Display) -> Self {
        self.0.notes.push((op.into(), message.to_string()));
        self
    }

    pub fn into_failure(self, m: &Module) -> Failure {
        let placed = |op: Option<Op>, message: String| match op {
            Some(op) => m.error(op, message),
            None => Diagnostic::error(message),
        };
        let mut diagnostic = placed(self.0.op, self.0.message);
        for (op, message) in self.0.notes {
            diagnostic = diagnostic.with_note(placed(op, message));
        }
        Failure {
            kind: self.0.kind,
            diagnostic,
        }
    }
}
