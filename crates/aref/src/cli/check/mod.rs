//! `aref-check`: finds hangs, races and barrier misuse in Triton's TTGIR. Its output is the same for any `-j`.

mod flags;
mod input;
mod kernels;
mod output;

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use crate::cli::{self, Input};
use crate::render::printable;
use crate::{Diagnostic, Session};
use clap::{CommandFactory, FromArgMatches};
use flags::{Flags, Format};
use indicatif::ProgressBar;
use input::{Checked, Checker};
use output::Status;

/// The whole of `aref-check`, with the dialects of `session`.
pub fn check_main(session: Session) -> ExitCode {
    let flags = &Flags::from_arg_matches(&cli::parse_arguments(Flags::command()))
        .unwrap_or_else(|error| error.exit());
    let session = &session.with_threading(false);
    let checker = Checker {
        session,
        flags,
        options: flags.options(),
    };
    let find = || find_inputs(&flags.inputs);
    let status = match (flags.watch, &find()[..]) {
        (true, inputs) if inputs.iter().any(Input::is_stdin) => fail(
            session,
            "--watch needs files or folders, not standard input",
        ),
        (true, _) => {
            cli::watch(session, &flags.inputs, find, |changed| {
                _ = run(&checker, changed)
            });
            Status::Proved
        }
        (false, []) => fail(session, "found no .ttgir file to check"),
        (false, inputs) => run(&checker, inputs),
    };
    status.exit_code().into()
}

/// A folder stands for its TTGIR files, or if it has none, for its traces.
fn find_inputs(paths: &[PathBuf]) -> Vec<Input> {
    let mut inputs = Vec::new();
    for path in paths.chunks(1) {
        match Input::find(path, &["ttgir"]) {
            none if none.is_empty() => inputs.extend(Input::find(path, &["ndjson"])),
            found => inputs.extend(found),
        }
    }
    inputs
}

fn fail(session: &Session, message: impl std::fmt::Display) -> Status {
    cli::report(session, Diagnostic::error(message));
    Status::Unreadable
}

fn run(checker: &Checker, inputs: &[Input]) -> Status {
    let Checker { session, flags, .. } = *checker;
    if let Some(trace) = &flags.trace
        && let Err(clash) =
            cli::output::check_not_an_input("--trace", trace, &find_inputs(&flags.inputs))
    {
        return fail(session, clash);
    }
    let is_batch = inputs.len() > 1;
    if inputs.iter().any(Input::is_stdin) && io::stdin().is_terminal() {
        cli::log("reading standard input; end it with Ctrl-D, or see --help\n");
    }
    let mut status = Status::Proved;
    let mut write = |path: &Path, text: &str| {
        if let Err(error) = cli::write_file(path, text.as_bytes()) {
            status = fail(
                session,
                format_args!("cannot write '{}': {error}", path.display()),
            );
        }
    };
    let progress = if is_batch {
        ProgressBar::new(inputs.len() as u64)
    } else {
        ProgressBar::hidden()
    };
    let mut all = Vec::new();
    let check = |input: &Input| {
        let results = checker.check(input);
        progress.inc(1);
        results
    };
    cli::for_each_in_order(inputs, flags.jobs, check, |_, results| {
        for checked in results {
            progress.suspend(|| {
                log_remarks(checker, &checked);
                if flags.format == Format::Text {
                    write(
                        Path::new("-"),
                        &output::text(&checked, is_batch && !flags.verbose),
                    );
                }
            });
            all.push(checked);
        }
    });
    progress.finish_and_clear();
    match flags.format {
        Format::Json => write(Path::new("-"), &output::json(&all)),
        Format::Text if all.len() > 1 => write(Path::new("-"), &output::summary(&all)),
        Format::Text => {}
    }
    if let Some(path) = &flags.trace {
        write(path, &output::trace(&all));
    }
    match unknown_name(checker, &all) {
        Some(complaint) => fail(session, complaint),
        None => all.iter().map(Status::of).fold(status, Status::max),
    }
}

fn log_remarks(checker: &Checker, checked: &Checked) {
    if let (true, Some(release)) = (checker.flags.verbose, checked.release) {
        let from = match checked.name {
            Some(_) => format!(" from {}", printable(&checked.file)),
            None => String::new(),
        };
        cli::log(format_args!("{checked}: read as Triton {release}{from}\n"));
    }
    for diagnostic in checked
        .warnings
        .iter()
        .chain(checked.outcome.as_ref().err())
    {
        cli::report(checker.session, diagnostic.clone());
    }
}

/// Among many kernels a name need only fit some, but one that fits none is a mistake.
fn unknown_name(checker: &Checker, all: &[Checked]) -> Option<String> {
    let kernels = || {
        all.iter()
            .flat_map(|checked| &checked.outcome)
            .flat_map(|report| &report.kernels)
    };
    kernels().next()?;
    let mut names = checker
        .options
        .assumptions
        .iter()
        .flat_map(|assumption| assumption.names());
    let unknown = names.find(|name| !kernels().any(|kernel| kernel.has_input(name)))?;
    let meant = crate::rewrite::closest(
        unknown,
        kernels()
            .flat_map(|kernel| &kernel.input_names)
            .map(String::as_str),
    );
    let hint = meant
        .map(|name| format!("; did you mean '{name}'?"))
        .unwrap_or_default();
    Some(format!("no kernel has an input called '{unknown}'{hint}"))
}
