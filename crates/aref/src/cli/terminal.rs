//! The standard streams. Colour is for terminals, and a reader that goes away is no error.

use std::fmt::Display;
use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};

use aref_ir::Diagnostic;

use crate::Session;

static IS_CLOSED: AtomicBool = AtomicBool::new(false);

/// Writes to standard output. Once a pipe is closed, the rest is dropped quietly.
pub fn print(bytes: &[u8]) -> io::Result<()> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(bytes).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => {
            IS_CLOSED.store(true, Ordering::Relaxed);
            Ok(())
        }
        outcome => outcome,
    }
}

/// Whether the reader of standard output has gone.
pub(super) fn is_closed() -> bool {
    IS_CLOSED.load(Ordering::Relaxed)
}

/// Writes to standard error, without its colours unless that is a terminal. `NO_COLOR` and `CLICOLOR_FORCE` decide
/// otherwise.
pub fn log(text: impl Display) {
    let text = text.to_string();
    if !text.is_empty() {
        // There is nowhere left to report a failure to.
        let _ = anstream::stderr().lock().write_all(text.as_bytes());
    }
}

/// Shows an error or a warning on standard error, with its source lines.
pub fn report(session: &Session, diagnostic: impl Into<Diagnostic>) {
    log(session.render(&diagnostic.into()).coloured());
}
