//! Where ops come from, as programs keep it and reports show it.

use std::fmt::{self, Display, Formatter};

use serde::Serialize;

/// Where an op comes from.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Origin {
    /// The op's name.
    pub op: String,
    /// Its line in the IR text. An op made by a lowering has the line of the op that it replaced.
    pub ir_line: Option<usize>,
    /// Its place in the kernel's source, then the calls that led there.
    pub source: Vec<SourceLine>,
    /// Its offset in bytes in the IR text.
    #[serde(skip)]
    pub ir_offset: Option<usize>,
}

/// A line of a kernel's source.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct SourceLine {
    /// As the IR's `loc` spells it.
    pub file: String,
    /// From 1.
    pub line: u32,
    /// As the IR has it.
    pub column: u32,
    /// The line itself, once [`Report::quote_sources`](crate::Report::quote_sources) has found it.
    pub text: Option<String>,
}

impl Display for SourceLine {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)?;
        self.text.iter().try_for_each(|text| write!(f, ": {text}"))
    }
}

/// In one line: the op, its innermost source line and its IR line.
impl Display for Origin {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(&self.op)?;
        self.source
            .iter()
            .take(1)
            .try_for_each(|place| write!(f, " at {}:{}", place.file, place.line))?;
        self.ir_line
            .iter()
            .try_for_each(|line| write!(f, " (IR line {line})"))
    }
}
