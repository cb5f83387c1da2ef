//! Shows a diagnostic as a compiler does: place, message, the source line and a caret.

use std::fmt::{self, Display, Formatter};
use std::path::Path;

use anstyle::{AnsiColor, Style};
use aref_ir::{Diagnostic, Severity};

use crate::FilePool;

/// How many bytes of a long line are shown on each side of the caret.
const CONTEXT_BYTES: usize = 500;

/// A diagnostic with its source lines, from [`Session::render`](crate::Session::render). Each line ends in `\n`.
#[derive(Clone, Copy, Debug)]
pub struct Rendered<'a> {
    pub(crate) diagnostic: &'a Diagnostic,
    pub(crate) files: &'a FilePool,
    pub(crate) is_coloured: bool,
}

impl Rendered<'_> {
    /// Adds ANSI colours.
    #[must_use]
    pub fn coloured(self) -> Self {
        Self {
            is_coloured: true,
            ..self
        }
    }

    fn bold(&self, colour: Option<AnsiColor>) -> Style {
        if self.is_coloured {
            Style::new().bold().fg_color(colour.map(Into::into))
        } else {
            Style::new()
        }
    }

    fn headline(
        &self,
        f: &mut Formatter,
        place: Option<impl Display>,
        severity: Severity,
        text: &str,
    ) -> fmt::Result {
        let bold = self.bold(None);
        let tint = self.bold(Some(match severity {
            Severity::Error => AnsiColor::Red,
            Severity::Warning => AnsiColor::Magenta,
            _ => AnsiColor::Cyan,
        }));
        if let Some(place) = place {
            write!(f, "{bold}{}:{bold:#} ", printable(&place.to_string()))?;
        }
        let lines: Vec<String> = text.lines().map(printable).collect();
        writeln!(
            f,
            "{tint}{severity}:{tint:#} {bold}{}{bold:#}",
            lines.join("\n")
        )
    }

    /// Shows `line` with a caret under the byte `column`, from 1.
    fn snippet(&self, f: &mut Formatter, line: &str, column: usize) -> fmt::Result {
        if line.trim().is_empty() {
            return Ok(());
        }
        let boundary = |at: usize| {
            (0..=at.min(line.len()))
                .rfind(|&at| line.is_char_boundary(at))
                .unwrap_or(0)
        };
        let caret = boundary(column.saturating_sub(1));
        let (start, end) = (
            boundary(caret.saturating_sub(CONTEXT_BYTES)),
            boundary(caret + CONTEXT_BYTES),
        );
        let ellipsis = |is_cut: bool| if is_cut { "..." } else { "" };
        let before = format!("{}{}", ellipsis(start > 0), printable(&line[start..caret]));
        let indent: String = before
            .chars()
            .map(|character| if character == '\t' { '\t' } else { ' ' })
            .collect();
        let green = self.bold(Some(AnsiColor::Green));
        writeln!(
            f,
            "{before}{}{}\n{indent}{green}^{green:#}",
            printable(&line[caret..end]),
            ellipsis(end < line.len())
        )
    }
}

impl Display for Rendered<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let (mut severity, mut message) = (self.diagnostic.severity(), self.diagnostic.message());
        let (position, origin) = (self.diagnostic.position(), self.diagnostic.origin());
        if position.is_some() || origin.is_none() {
            self.headline(f, position, severity, message)?;
            position.map_or(Ok(()), |position| {
                self.snippet(f, position.line_text(), position.column())
            })?;
            (severity, message) = (Severity::Note, "compiled from here");
        }
        if let Some(origin) = origin {
            self.headline(f, Some(origin), severity, message)?;
            let beside_the_ir = || {
                let folder = Path::new(position?.source().name()).parent()?;
                self.files
                    .line(folder.join(&*origin.file), origin.line as usize)
            };
            let line = self
                .files
                .line(&*origin.file, origin.line as usize)
                .or_else(beside_the_ir);
            self.snippet(f, &line.unwrap_or_default(), origin.column as usize)?;
        }
        self.diagnostic.notes().iter().try_for_each(|diagnostic| {
            Self {
                diagnostic,
                ..*self
            }
            .fmt(f)
        })
    }
}

/// Keeps control characters in a file from reaching the terminal.
pub(crate) fn printable(text: &str) -> String {
    text.replace(
        |character: char| character.is_control() && character != '\t',
        "\u{fffd}",
    )
}
