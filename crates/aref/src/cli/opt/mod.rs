//! An opt tool in the manner of `mlir-opt`. What it prints and writes is the same for any number of threads.

mod expectations;
mod flags;
mod ir_printer;
mod one_input;
mod tables;
mod targets;

use std::fs;
use std::io::{self, IsTerminal};
use std::num::NonZeroUsize;
use std::path::Path;
use std::process::ExitCode;

use aref_ir::Diagnostic;
use clap::FromArgMatches;

use self::flags::Flags;
use super::output::overwrites;
use super::{Input, for_each_in_order, log, parse_arguments, report, watch, write_file};
use crate::{Job, Release, Session};

const WRONG_USAGE: u8 = 2;

/// The whole of `aref-opt`, under this `name` and with the passes and dialects of `session`.
///
/// ```no_run
/// fn main() -> std::process::ExitCode {
///     aref::cli::opt_main("my-opt", aref::Session::new())
/// }
/// ```
pub fn opt_main(name: &'static str, session: Session) -> ExitCode {
    let matches = parse_arguments(flags::command(name, session.passes()));
    let mut flags = Flags::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    if flags.mlir_disable_threading {
        flags.jobs = Some(NonZeroUsize::MIN);
    }
    let session = if flags.check_patterns {
        session.with_pattern_checks(true)
    } else {
        session
    };
    let session = &if flags.jobs == Some(NonZeroUsize::MIN) {
        session.with_threading(false)
    } else {
        session
    };
    match Tool::new(session, flags, &matches).and_then(|tool| tool.run()) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(wrong_usage) => {
            report(session, wrong_usage);
            WRONG_USAGE.into()
        }
    }
}

struct Tool<'a> {
    session: &'a Session,
    flags: Flags,
    job: Job,
}

impl<'a> Tool<'a> {
    fn new(
        session: &'a Session,
        flags: Flags,
        matches: &clap::ArgMatches,
    ) -> Result<Self, Diagnostic> {
        for name in flags.ir_printing.named_passes() {
            session
                .passes()
                .single(name, "")
                .map_err(Diagnostic::error)?;
        }
        let job = Job {
            parse: flags.parse.clone().into(),
            pipeline: flags::pipeline(matches, session.passes()).map_err(Diagnostic::error)?,
            run_reproducer: flags.run_reproducer,
            verify_each: flags.verify_each,
            print: flags.print.options(),
        };
        Ok(Self {
            session,
            flags,
            job,
        })
    }

    /// Whether all went well. An error is wrong usage.
    fn run(&self) -> Result<bool, Diagnostic> {
        let flags = &self.flags;
        if flags.list_passes {
            return Ok(self.write(
                Path::new("-"),
                tables::passes(self.session.passes()).as_bytes(),
            ));
        }
        if flags.show_dialects {
            let registry = self
                .session
                .context(self.job.parse.release.unwrap_or(Release::LATEST))
                .registry();
            return Ok(self.write(Path::new("-"), tables::dialects(registry).as_bytes()));
        }
        let inputs = flags.find_inputs();
        flags.check_targets(&inputs).map_err(Diagnostic::error)?;
        if flags.dump_pass_pipeline && !flags.run_reproducer {
            log(tables::pipeline(&self.job.pipeline));
        }
        if flags.mlir_timing || flags.trace.is_some() {
            self.session.trace().start();
        }
        if flags.watch {
            watch(
                self.session,
                &flags.inputs,
                || flags.find_inputs(),
                |changed| self.rerun(changed),
            );
            return Ok(true);
        }
        match inputs.as_slice() {
            [] => {
                return Err(Diagnostic::error(
                    "found no .mlir, .ttir or .ttgir file to work on",
                ));
            }
            [input] if input.is_stdin() && io::stdin().is_terminal() => {
                log("reading standard input; end it with Ctrl-D, or see --help\n");
            }
            _ => {}
        }
        Ok(self.run_on(&inputs))
    }

    /// A file that has appeared in a watched folder may clash with another, so the targets are checked again.
    fn rerun(&self, changed: &[Input]) {
        match self.flags.check_targets(&self.flags.find_inputs()) {
            Ok(()) => drop(self.run_on(changed)),
            Err(clash) => report(self.session, Diagnostic::error(clash)),
        }
    }

    fn run_on(&self, inputs: &[Input]) -> bool {
        let (flags, trace) = (&self.flags, self.session.trace());
        let earlier_events = trace.snapshot().events().len();
        let (mut failures, mut statistics) = (0, Vec::new());
        for_each_in_order(
            inputs,
            flags.jobs,
            |input| self.process(input),
            |input, outcome| {
                log(&outcome.log);
                let target = flags.target(input);
                if outcome.is_ok && outcome.is_excerpt && overwrites(&target, &input.path) {
                    let refusal = format!("-o would overwrite the input '{}'", target.display());
                    let why = "the result lacks some of what that file holds; write it to another";
                    report(self.session, Diagnostic::error(refusal).with_hint(why));
                    failures += 1;
                    return;
                }
                // As with `mlir-opt`, the parts of a split file that did succeed still reach standard output.
                let is_written = (outcome.is_ok || target == Path::new("-"))
                    && self.write(&target, outcome.text.as_bytes());
                failures += usize::from(!(outcome.is_ok && is_written));
                statistics.extend(outcome.statistics);
            },
        );
        if inputs.len() > 1 && failures > 0 {
            log(format_args!(
                "{failures} of {} inputs failed\n",
                inputs.len()
            ));
        }
        if flags.mlir_pass_statistics {
            log(tables::statistics(&statistics));
        }
        let timeline = trace.snapshot();
        if flags.mlir_timing {
            log(tables::timing(&timeline.events()[earlier_events..]));
        }
        flags
            .trace
            .as_ref()
            .is_none_or(|path| self.write(path, timeline.to_json().as_bytes()))
            && failures == 0
    }

    /// Whether it was written. Folders are made only under `--output-dir`.
    fn write(&self, path: &Path, bytes: &[u8]) -> bool {
        let folder = path.parent().filter(|_| {
            self.flags
                .output_dir
                .as_ref()
                .is_some_and(|root| path.starts_with(root))
        });
        let written = folder
            .map_or(Ok(()), fs::create_dir_all)
            .and_then(|()| write_file(path, bytes));
        if let Err(error) = &written {
            report(
                self.session,
                Diagnostic::error(format_args!("cannot write '{}': {error}", path.display())),
            );
        }
        written.is_ok()
    }
}
