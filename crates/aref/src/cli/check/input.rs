//! Checks one input.

use std::sync::Arc;

use crate::check::{Options, Report};
use crate::cli::Input;
use crate::ir::Severity;
use crate::{Diagnostic, ParseOptions, Parsed, Release, Session, Source};

use super::flags::Flags;

/// The first pass after which a log no longer holds TTGIR with its loops.
const END_OF_TTGIR: &str = "convert-scf-to-cf";

/// What became of one module.
pub(super) struct Checked {
    pub file: String,
    /// Its number in a dump log, if it was picked without being asked for.
    pub dump: Option<usize>,
    pub release: Option<Release>,
    pub warnings: Vec<Diagnostic>,
    pub outcome: Result<Report, Diagnostic>,
}

/// A module of an input, with its number if it was picked from a dump log.
type Picked = (Option<usize>, crate::Result<Parsed>);

pub(super) struct Checker<'a> {
    pub session: &'a Session,
    pub flags: &'a Flags,
    pub options: Options,
}

impl Checker<'_> {
    /// One result, or one for each kernel that a dump log compiles.
    pub fn check(&self, input: &Input) -> Vec<Checked> {
        let file = if input.is_stdin() {
            "<stdin>".into()
        } else {
            input.path.display().to_string()
        };
        let modules = match input.load(self.session) {
            Ok(source) => self.modules(&source),
            Err(error) => vec![(None, Err(error))],
        };
        let checked = modules.into_iter().map(|(dump, parsed)| {
            let (release, mut warnings) = (
                parsed.as_ref().ok().map(|parsed| parsed.release),
                Vec::new(),
            );
            let outcome = parsed
                .and_then(|parsed| self.check_module(parsed, &mut warnings))
                .map_err(Diagnostic::from);
            Checked {
                file: file.clone(),
                dump,
                release,
                warnings,
                outcome,
            }
        });
        checked.collect()
    }

    /// With no `--dump`, a log stands for the final TTGIR of each kernel, or else for its last readable dump.
    fn modules(&self, source: &Arc<Source>) -> Vec<Picked> {
        let options = ParseOptions::from(self.flags.parse.clone());
        let dumps = if options.dump.is_none() {
            crate::dumps(source.text())
        } else {
            Vec::new()
        };
        if dumps.len() < 2 {
            return vec![(None, self.session.parse(source, &options))];
        }
        let read = |dump: &crate::Dump| {
            let mut options = options.clone();
            options.dump = Some(dump.number.to_string());
            (Some(dump.number), self.session.parse(source, &options))
        };
        let is_final = |dump: &&crate::Dump| dump.moment == "Before" && dump.matches(END_OF_TTGIR);
        let finals: Vec<_> = dumps.iter().filter(is_final).map(read).collect();
        if finals.is_empty() {
            last_readable(dumps.iter().map(read)).into_iter().collect()
        } else {
            finals
        }
    }

    fn check_module(
        &self,
        mut parsed: Parsed,
        warnings: &mut Vec<Diagnostic>,
    ) -> crate::Result<Report> {
        warnings.append(&mut parsed.warnings);
        if let Some(stages) = self.flags.num_stages {
            let lowering = self
                .session
                .pipeline(&format!("nvws-lower-aref{{num-stages={stages}}}"))?;
            warnings.extend(self.session.run(&lowering, &mut parsed.module)?);
        }
        self.session.check(&parsed.module, &self.options)
    }
}

/// The last of `dumps` that can be read, or else the first. A verdict on an early dump may miss barriers that later
/// passes add, so it comes with a warning about the next one.
fn last_readable(dumps: impl DoubleEndedIterator<Item = Picked>) -> Option<Picked> {
    let mut next: Option<Picked> = None;
    for (number, mut parsed) in dumps.rev() {
        if let Ok(readable) = &mut parsed {
            readable
                .warnings
                .extend(
                    next.and_then(|(_, unreadable)| unreadable.err())
                        .map(|error| {
                            let error = Diagnostic::from(error);
                            let message = format!(
                                "checking an earlier dump, since this one cannot be read: {}",
                                error.message()
                            );
                            error.with_message(message).with_severity(Severity::Warning)
                        }),
                );
            return Some((number, parsed));
        }
        next = Some((number, parsed));
    }
    next
}
