//! A text that holds modules among other things: a dump log, the output of a crash, or a trace of tritonparse's.

use std::sync::Arc;

use aref_ir::{Diagnostic, Position, Result, Severity, Source};

use super::dumps::dumps_until;
use super::{Dump, KernelMetadata, crash, tritonparse};

/// The modules of a text, in order. Plain IR has none.
pub(crate) struct Log {
    source: Arc<Source>,
    pub entries: Vec<Entry>,
}

/// One module of a [`Log`].
pub(crate) struct Entry {
    /// How it is listed and picked. Its range is in the text that it stands in.
    pub dump: Dump,
    pub kind: EntryKind,
    pub metadata: Option<KernelMetadata>,
    /// The text that it stands in, or why the log does not have it.
    pub source: Result<Arc<Source>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum EntryKind {
    /// The IR before or after a pass.
    Dump,
    /// The IR that a pipeline started from, before it crashed.
    Reproducer,
    /// The final TTGIR of a kernel.
    Compiled,
}

impl Log {
    pub fn of(source: &Arc<Source>) -> Self {
        let entries = if tritonparse::is_trace(source.text()) {
            compiled_entries(source)
        } else {
            printed_entries(source)
        };
        Self {
            source: Arc::clone(source),
            entries,
        }
    }

    pub fn of_kind(&self, kind: EntryKind) -> Vec<&Entry> {
        self.entries
            .iter()
            .filter(|entry| entry.kind == kind)
            .collect()
    }

    /// The entry that stands for the whole log: its only one, or its only crash. `None` if it has none.
    pub fn sole_entry(&self) -> Result<Option<&Entry>> {
        match (&self.entries[..], &self.of_kind(EntryKind::Reproducer)[..]) {
            ([], _) => Ok(None),
            ([only], _) | (_, &[only]) => Ok(Some(only)),
            (all, _) => Err(self
                .error(format!("this is a log of {} IR dumps", all.len()))
                .with_hint(
                    "list them with --list-dumps, and pick one with --dump=<number or pass name>",
                )),
        }
    }

    /// A lone banner or a reproducer's block may stand in a file that was cut from a log and then edited.
    pub fn may_be_plain_ir(&self) -> bool {
        let start = |entry: &Entry| entry.dump.range.start;
        let is_one_module = self
            .entries
            .windows(2)
            .all(|pair| start(&pair[0]) == start(&pair[1]));
        is_one_module && self.of_kind(EntryKind::Compiled).is_empty()
    }

    /// The entry that `selector` names, and a warning if it names several.
    pub fn select(&self, selector: &str) -> Result<(&Entry, Option<Diagnostic>)> {
        self.check_not_empty()?;
        let named: Vec<_> = self
            .entries
            .iter()
            .filter(|entry| entry.dump.matches(selector))
            .collect();
        match named[..] {
            [] => Err(self
                .error(format!(
                    "none of this log's {} dumps is '{selector}'",
                    self.entries.len()
                ))
                .with_hint("list them with --list-dumps")),
            [only] => Ok((only, None)),
            [first, ..] => {
                let numbers: Vec<_> = named
                    .iter()
                    .map(|entry| entry.dump.number.to_string())
                    .collect();
                let warning = first.warning(format!(
                    "'{selector}' names dumps {}; taking the first",
                    numbers.join(", ")
                ));
                Ok((
                    first,
                    Some(warning.with_hint("pick another with --dump=<number>")),
                ))
            }
        }
    }

    pub fn check_not_empty(&self) -> Result {
        if self.entries.is_empty() {
            return Err(self.error("this is not a dump log: it has no 'IR Dump' banner".into()));
        }
        Ok(())
    }

    fn error(&self, message: String) -> Diagnostic {
        Diagnostic::error(message).at(Position::new(&self.source, 0))
    }
}

impl Entry {
    /// Its IR; nothing if the log does not have it.
    pub fn text(&self) -> &str {
        self.source
            .as_ref()
            .map_or("", |source| &source.text()[self.dump.range.clone()])
    }

    /// A warning at its start.
    pub fn warning(&self, message: String) -> Diagnostic {
        let start = self
            .source
            .as_ref()
            .ok()
            .map(|source| Position::new(source, self.dump.range.start));
        Diagnostic::error(message)
            .at(start)
            .with_severity(Severity::Warning)
    }

    /// Adds to an error in it that the IR may well have been invalid when it was printed.
    pub fn explain(&self, error: Diagnostic) -> Diagnostic {
        let is_generic = self
            .text()
            .lines()
            .any(|line| line.starts_with("\"builtin.module\""));
        if self.kind != EntryKind::Dump || !is_generic {
            return error;
        }
        error.with_hint(
            "this dump is in generic form, which is how Triton prints IR that a pass has left invalid for a moment; \
             pick an earlier or a later dump",
        )
    }
}

/// Reproducers are numbered after the dumps, so that those keep the numbers that [`dumps`](super::dumps) gives them.
fn printed_entries(log: &Arc<Source>) -> Vec<Entry> {
    let entry = |kind, dump| Entry {
        dump,
        kind,
        metadata: None,
        source: Ok(Arc::clone(log)),
    };
    let reproducers = crash::reproducers(log.text());
    let dumps = dumps_until(log.text(), &reproducers).into_iter();
    let mut entries: Vec<_> = dumps.map(|dump| entry(EntryKind::Dump, dump)).collect();
    if reproducers.is_empty() {
        return entries;
    }
    let mut known = Vec::from_iter(entries.iter().map(|entry| entry.dump.range.clone()));
    known.extend(reproducers.iter().cloned());
    known.sort_by_key(|range| range.start);
    let mut crashes = reproducers;
    crashes.extend(
        crash::cut_off(log.text(), &known)
            .into_iter()
            .map(|at| at..at),
    );
    crashes.sort_by_key(|range| range.start);
    for range in crashes {
        let source = if range.is_empty() {
            let cut = Diagnostic::error("this crash is cut off before its 'mlir_reproducer' block");
            Err(cut.at(Position::new(log, range.start)))
        } else {
            Ok(Arc::clone(log))
        };
        let dump = Dump {
            number: entries.len() + 1,
            line: log.line_and_column(range.start).0,
            moment: "Before".into(),
            pass: "reproducer".into(),
            class: "Crash".into(),
            range,
        };
        entries.push(Entry {
            source,
            ..entry(EntryKind::Reproducer, dump)
        });
    }
    entries
}

fn compiled_entries(trace: &Arc<Source>) -> Vec<Entry> {
    let mut entries = Vec::new();
    for tritonparse::Compilation {
        line,
        metadata,
        ttgir,
    } in tritonparse::compilations(trace)
    {
        let dump = Dump {
            number: entries.len() + 1,
            line,
            moment: "Kernel".into(),
            pass: metadata
                .as_ref()
                .map_or(String::new(), |metadata| metadata.function.clone()),
            class: metadata
                .as_ref()
                .map_or(String::new(), |metadata| metadata.configuration.clone()),
            range: 0..ttgir.as_ref().map_or(0, |ttgir| ttgir.text().len()),
        };
        entries.push(Entry {
            dump,
            kind: EntryKind::Compiled,
            metadata,
            source: ttgir,
        });
    }
    entries
}
