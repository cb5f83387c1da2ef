//! Which modules of an input are checked: the file itself, or one for each kernel in a log.

use std::sync::Arc;

use crate::input::{Entry, EntryKind, KernelMetadata, Log};
use crate::ir::Severity;
use crate::{Diagnostic, ParseOptions, Parsed, Session, Source};

/// The first pass after which a log no longer holds TTGIR with its loops.
const END_OF_TTGIR: &str = "convert-scf-to-cf";

/// A module of an input.
pub(super) struct Picked {
    /// Its number in a log, if it was picked without being asked for.
    pub dump: Option<usize>,
    pub metadata: Option<KernelMetadata>,
    pub parsed: Result<Parsed, Diagnostic>,
}

pub(super) struct Picker<'a> {
    pub session: &'a Session,
    pub options: ParseOptions,
}

impl Picker<'_> {
    /// `metadata` is what is known of `source` if it is one kernel.
    pub fn modules(&self, source: &Arc<Source>, metadata: Option<KernelMetadata>) -> Vec<Picked> {
        if self.options.dump.is_none() {
            let log = Log::of(source);
            let dumps = log.of_kind(EntryKind::Dump);
            if dumps.len() > 1 {
                return self.one_for_each_compilation(&dumps);
            }
            let crashes = log.of_kind(EntryKind::Reproducer);
            let kernels = [log.of_kind(EntryKind::Compiled), crashes].concat();
            if !kernels.is_empty() {
                return self.whole_kernels(source, &kernels);
            }
        }
        let parsed = self
            .session
            .parse_compiled(source, metadata.as_ref(), &self.options);
        vec![Picked {
            dump: None,
            metadata,
            parsed,
        }]
    }

    fn read(&self, entry: &Entry) -> Picked {
        Picked {
            dump: Some(entry.dump.number),
            metadata: entry.metadata.clone(),
            parsed: self.session.parse_entry(entry, &self.options),
        }
    }

    fn whole_kernels(&self, source: &Arc<Source>, entries: &[&Entry]) -> Vec<Picked> {
        let mut picked = match entries {
            // It may be a file of IR with a reproducer's block, and no log.
            [only] if only.kind == EntryKind::Reproducer => {
                let parsed = self.session.parse_compiled(source, None, &self.options);
                vec![Picked {
                    dump: None,
                    metadata: None,
                    parsed,
                }]
            }
            _ => entries.iter().map(|entry| self.read(entry)).collect(),
        };
        for (picked, entry) in picked.iter_mut().zip(entries) {
            if entry.kind == EntryKind::Reproducer && !entry.text().contains(END_OF_TTGIR) {
                picked.warn(entry.warning(format!(
                    "checking the IR that the failed pipeline started from; {MAY_MISS}"
                )));
            }
        }
        picked
    }

    /// The final TTGIR of each kernel, or else its last readable dump.
    fn one_for_each_compilation(&self, dumps: &[&Entry]) -> Vec<Picked> {
        let compilations = compilations(dumps);
        let mut picked = Vec::new();
        for &dumps in &compilations {
            if let Some(last) = dumps.iter().find(|entry| is_final(entry)) {
                picked.push(self.read(last));
                continue;
            }
            let mut early = self.last_readable(dumps);
            if let (Some(last), true) = (dumps.last(), compilations.len() > 1) {
                early.warn(last.warning(format!(
                    "this kernel's dumps end before its final TTGIR; {MAY_MISS}"
                )));
            }
            picked.push(early);
        }
        picked
    }

    /// The last of `dumps` that can be read, with a warning about the next one; or else the first.
    fn last_readable(&self, dumps: &[&Entry]) -> Picked {
        let mut unreadable: Option<Picked> = None;
        for entry in dumps.iter().rev() {
            let mut picked = self.read(entry);
            if picked.parsed.is_err() {
                unreadable = Some(picked);
                continue;
            }
            if let Some(Picked {
                parsed: Err(error), ..
            }) = unreadable
            {
                let message = format!(
                    "checking an earlier dump, since this one cannot be read: {}",
                    error.message()
                );
                picked.warn(error.with_message(message).with_severity(Severity::Warning));
            }
            return picked;
        }
        unreadable.expect("a compilation has a dump")
    }
}

const MAY_MISS: &str = "the verdict does not cover the barriers that later passes add";

impl Picked {
    fn warn(&mut self, warning: Diagnostic) {
        if let Ok(parsed) = &mut self.parsed {
            parsed.warnings.push(warning);
        }
    }
}

fn is_final(entry: &Entry) -> bool {
    entry.dump.moment == "Before" && entry.dump.matches(END_OF_TTGIR)
}

/// Cuts `dumps` where one compilation ends and the next starts.
fn compilations<'a, 'e>(mut dumps: &'a [&'e Entry]) -> Vec<&'a [&'e Entry]> {
    let mut found = Vec::new();
    while !dumps.is_empty() {
        let first;
        (first, dumps) = dumps.split_at(length_of_first_compilation(dumps));
        found.push(first);
    }
    found
}

/// A compilation starts with the inliner, and is about one function.
fn length_of_first_compilation(dumps: &[&Entry]) -> usize {
    let (mut kernel, mut is_finished) = (None, false);
    for (index, entry) in dumps.iter().enumerate() {
        let dump = &entry.dump;
        // Gluon's inliner also runs straight after the end of TTGIR.
        let follows_ttgir = index > 0 && dumps[index - 1].dump.matches(END_OF_TTGIR);
        let is_inliner =
            dump.class.starts_with("Inliner") || dump.matches("gluon-inline") && !follows_ttgir;
        // Before the end, a pass may dump a scratch module, whose function is not marked as public.
        let function = first_function(entry.text())
            .filter(|&(_, is_public)| is_public || is_finished || is_final(entry));
        let function = function.map(|(name, _)| name);
        let is_other = kernel
            .zip(function)
            .is_some_and(|(kernel, function)| kernel != function);
        if index > 0
            && (is_inliner && dump.moment == "Before" || is_other || is_finished && is_final(entry))
        {
            return index;
        }
        kernel = kernel.or(function);
        is_finished |= is_final(entry);
    }
    dumps.len()
}

/// The name of the first function in `ir` that is not private, and whether it is marked as public.
fn first_function(ir: &str) -> Option<(&str, bool)> {
    ir.lines().find_map(|line| {
        let (visibility, rest) = line
            .trim_start()
            .strip_prefix("tt.func ")?
            .split_once('@')?;
        let name = rest.split('(').next()?;
        (visibility != "private ").then_some((name, visibility == "public "))
    })
}
