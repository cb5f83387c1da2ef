//! Turns bytes into a [`Source`]: UTF-8 with plain line ends and no byte-order mark. Lines keep their numbers.
//!
//! Bytes that are not UTF-8 become U+FFFD, which is harmless in a comment, and which the parser points at elsewhere.

use std::io::Read;
use std::sync::Arc;

use aref_ir::{Diagnostic, Position, Source};

use super::foreign;
use crate::{Error, Result};

/// The size of the largest input that is read.
pub const MAX_INPUT_BYTES: u64 = aref_text::limits::SOURCE_BYTES as u64;

/// Reads a stream, such as standard input, as [`FilePool::load`](crate::FilePool::load) reads a file.
pub fn read_source(name: &str, stream: impl Read) -> Result<Arc<Source>> {
    read_sized(name, stream, 0)
}

/// Reads a stream that is thought to hold `size` bytes.
pub(super) fn read_sized(name: &str, stream: impl Read, size: u64) -> Result<Arc<Source>> {
    let too_large = || {
        file_error(
            name,
            &format!(
                "this input is larger than the limit of {} MiB",
                MAX_INPUT_BYTES >> 20
            ),
        )
    };
    if size > MAX_INPUT_BYTES {
        return Err(too_large());
    }
    let mut bytes = Vec::with_capacity(size as usize);
    let read = stream.take(MAX_INPUT_BYTES + 1).read_to_end(&mut bytes);
    let size = read.map_err(|source| Error::Read {
        path: name.into(),
        source,
    })?;
    if let Some(advice) = foreign::describe_binary(&bytes) {
        return Err(file_error(name, advice));
    }
    if size as u64 > MAX_INPUT_BYTES {
        return Err(too_large());
    }
    Ok(from_text(
        name,
        String::from_utf8(bytes)
            .unwrap_or_else(|invalid| String::from_utf8_lossy(invalid.as_bytes()).into()),
    ))
}

fn file_error(name: &str, message: &str) -> Error {
    Diagnostic::error(message)
        .at(Position::new(&Source::new(name, ""), 0))
        .into()
}

/// Drops a byte-order mark and makes line ends plain.
pub(crate) fn from_text(name: &str, mut text: String) -> Arc<Source> {
    if text.starts_with('\u{feff}') {
        text.remove(0);
    }
    if memchr::memchr(b'\r', text.as_bytes()).is_some() {
        text = if text.contains('\n') {
            text.replace("\r\n", "\n")
        } else {
            text.replace('\r', "\n")
        };
    }
    Source::new(name, text)
}
