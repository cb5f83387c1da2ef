//! What can go wrong, and whose fault it is.

use std::io;
use std::path::PathBuf;

use aref_ir::Diagnostic;
use aref_rewrite::PipelineError;

/// A result whose error is an [`Error`].
pub type Result<T = (), E = Error> = std::result::Result<T, E>;

/// Why a [`Session`](crate::Session) could not do what was asked.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file could not be read.
    #[error("cannot read '{}': {source}", path.display())]
    Read {
        /// The file, as it was named.
        path: PathBuf,
        /// What the system said.
        source: io::Error,
    },
    /// The input is at fault: it is not valid IR, or a pass refused it.
    #[error(transparent)]
    Input(#[from] Diagnostic),
    /// The text of a pipeline is at fault.
    #[error(transparent)]
    Pipeline(#[from] PipelineError),
}

impl From<Error> for Diagnostic {
    fn from(error: Error) -> Self {
        match error {
            Error::Input(diagnostic) => diagnostic,
            other => Self::error(other),
        }
    }
}
