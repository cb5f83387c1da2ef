//! The text that a module was read from, and places in it.

use std::fmt;
use std::sync::{Arc, OnceLock};

/// A named text. Lines are indexed only once somebody asks for one.
pub struct Source {
    name: Box<str>,
    text: String,
    line_starts: OnceLock<Vec<usize>>,
}

impl Source {
    /// `name` is what messages and default locations call it, usually its path.
    pub fn new(name: impl Into<Box<str>>, text: impl Into<String>) -> Arc<Self> {
        Arc::new(Self {
            name: name.into(),
            text: text.into(),
            line_starts: OnceLock::new(),
        })
    }

    /// What messages call it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// All of it.
    pub fn text(&self) -> &str {
        &self.text
    }

    fn line_starts(&self) -> &[usize] {
        self.line_starts.get_or_init(|| {
            std::iter::once(0)
                .chain(memchr::memchr_iter(b'\n', self.text.as_bytes()).map(|end| end + 1))
                .collect()
        })
    }

    /// The line and the column in bytes of `offset`, both from 1.
    pub fn line_and_column(&self, offset: usize) -> (usize, usize) {
        let line = self.line_starts().partition_point(|&start| start <= offset);
        (line, offset - self.line_starts()[line - 1] + 1)
    }

    /// The line with this number, from 1, without its ending.
    pub fn line(&self, number: usize) -> Option<&str> {
        let start = *self.line_starts().get(number.checked_sub(1)?)?;
        Some(self.text[start..].lines().next().unwrap_or(""))
    }
}

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Source")
            .field("name", &self.name)
            .finish_non_exhaustive()
    }
}

/// A place in a [`Source`]. It displays as `name:line:column`.
#[derive(Clone, Debug)]
pub struct Position {
    source: Arc<Source>,
    offset: usize,
}

impl Position {
    /// The place `offset` bytes into `source`, or its end.
    pub fn new(source: &Arc<Source>, offset: usize) -> Self {
        Self {
            source: Arc::clone(source),
            offset: offset.min(source.text.len()),
        }
    }

    /// The text that it points into.
    pub fn source(&self) -> &Arc<Source> {
        &self.source
    }

    /// In bytes from the start.
    pub fn offset(&self) -> usize {
        self.offset
    }

    /// From 1.
    pub fn line(&self) -> usize {
        self.source.line_and_column(self.offset).0
    }

    /// In bytes, from 1.
    pub fn column(&self) -> usize {
        self.source.line_and_column(self.offset).1
    }

    /// The line that it is on.
    pub fn line_text(&self) -> &str {
        self.source.line(self.line()).unwrap_or("")
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.source.name, self.line(), self.column())
    }
}
