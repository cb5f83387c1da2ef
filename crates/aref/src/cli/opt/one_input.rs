//! The work on one input. What it has to say is handed back, so that inputs can run side by side.

use std::fmt::Write;
use std::ops::Range;
use std::sync::Arc;

use aref_ir::{Diagnostic, Position, Severity, Source};
use aref_rewrite::{Instrumentation, Statistic};
use memchr::memmem;

use super::ir_printer::IrPrinter;
use super::{Tool, expectations, tables};
use crate::cli::output::overwrites;
use crate::cli::{Input, log};
use crate::input::{EntryKind, Log};
use crate::render::printable;
use crate::session::{Extent, Remarks};

const SPLIT_MARKER: &str = "// -----";

pub(super) struct Outcome {
    pub is_ok: bool,
    /// For the output file.
    pub text: String,
    /// Whether `text` is other than all of the input, transformed. It must then not replace the input.
    pub is_excerpt: bool,
    /// For standard error, in colour.
    pub log: String,
    pub statistics: Vec<Statistic>,
}

impl Tool<'_> {
    pub(super) fn process(&self, input: &Input) -> Outcome {
        let mut outcome = Outcome {
            is_ok: true,
            text: String::new(),
            is_excerpt: self.flags.list_dumps,
            log: String::new(),
            statistics: Vec::new(),
        };
        match input.load(self.session) {
            Err(error) => self.note(&error.into(), &mut outcome),
            Ok(source) if self.flags.list_dumps => {
                let log = Log::of(&source);
                match log.check_not_empty() {
                    Ok(()) => outcome.text = tables::dumps(&log),
                    Err(error) => self.note(&error, &mut outcome),
                }
            }
            Ok(source) => {
                // A reproducer's block is never printed. Looking for one takes a scan, so only where it matters.
                outcome.is_excerpt = overwrites(&self.flags.target(input), &input.path)
                    && !Log::of(&source).of_kind(EntryKind::Reproducer).is_empty();
                self.process_parts(&source, &mut outcome);
            }
        }
        outcome
    }

    fn process_parts(&self, source: &Arc<Source>, outcome: &mut Outcome) {
        if !self.flags.split_input_file {
            return self.process_module(source, Extent::Whole, outcome);
        }
        for part in split(source.text()) {
            if part.start > 0 {
                let _ = writeln!(outcome.text, "{SPLIT_MARKER}");
            }
            self.process_module(source, Extent::Part(part), outcome);
        }
    }

    fn process_module(&self, source: &Arc<Source>, extent: Extent, outcome: &mut Outcome) {
        let flags = &self.flags;
        let range = match &extent {
            Extent::Whole => 0..source.text().len(),
            Extent::Part(range) => range.clone(),
        };
        let is_last_work =
            matches!(extent, Extent::Whole) && flags.output_dir.is_none() && !flags.watch;
        let mut remarks = Remarks::default();
        let mut show = |dump: String| {
            outcome.log += &dump;
            // With no other input to wait for, a dump goes out at once, so that it outlives a pass that crashes.
            if flags.output_dir.is_none() {
                log(std::mem::take(&mut outcome.log));
            }
        };
        let mut printer = IrPrinter::new(&flags.ir_printing, self.job.print, &mut show);
        let instrument = flags
            .ir_printing
            .is_on()
            .then_some(&mut printer as &mut dyn Instrumentation);
        let result = self
            .session
            .transform(source, extent, &self.job, instrument, &mut remarks);

        if let (Some(pipeline), true) = (&remarks.reproducer, flags.dump_pass_pipeline) {
            outcome.log += &tables::pipeline(pipeline);
        }
        if let Some(release) = remarks.release.filter(|_| flags.verbose) {
            let reason = if self.job.parse.release.is_some() {
                "as asked"
            } else if remarks.is_release_guessed {
                "the newest release that fits"
            } else {
                "as the trace says"
            };
            let place = printable(&Position::new(source, range.start).to_string());
            let _ = writeln!(
                outcome.log,
                "{place}: note: read as Triton {release}, {reason}"
            );
        }
        outcome.statistics.append(&mut remarks.statistics);
        let mut diagnostics = remarks.warnings;
        match result {
            Ok((module, text)) => {
                outcome.is_excerpt |= !remarks.is_module_printed || module.source_range() != range;
                outcome.text = if outcome.text.is_empty() {
                    text
                } else {
                    std::mem::take(&mut outcome.text) + &text
                };
                outcome.text.push('\n');
                if is_last_work {
                    // The process is about to end, which frees a large module much sooner than its destructor would.
                    std::mem::forget(module);
                }
            }
            Err(error) => {
                outcome.is_excerpt = true;
                diagnostics.push(error);
            }
        }
        if flags.verify_diagnostics {
            diagnostics = expectations::verify(source, range, &diagnostics);
        }
        remarks
            .cautions
            .iter()
            .chain(&diagnostics)
            .for_each(|diagnostic| self.note(diagnostic, outcome));
    }

    fn note(&self, diagnostic: &Diagnostic, outcome: &mut Outcome) {
        outcome.is_ok &= diagnostic.severity() != Severity::Error;
        let _ = write!(
            outcome.log,
            "{}",
            self.session.render(diagnostic).coloured()
        );
    }
}

/// The parts between markers. A longer rule of dashes is only a comment.
fn split(text: &str) -> Vec<Range<usize>> {
    let is_marker = |&at: &usize| !text[at + SPLIT_MARKER.len()..].starts_with('-');
    let mut start = 0;
    let ends = memmem::find_iter(text.as_bytes(), SPLIT_MARKER)
        .filter(is_marker)
        .chain([text.len()]);
    ends.map(|end| std::mem::replace(&mut start, end + SPLIT_MARKER.len())..end)
        .collect()
}
