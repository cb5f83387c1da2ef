//! `aref-check`: finds hangs, races and barrier misuse in Triton's TTGIR. Its output is the same for any `-j`.

mod baseline;
mod config;
mod flags;
mod gate;
mod input;
mod kernels;
mod output;
mod status;
mod unused;

use std::collections::BTreeSet;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use crate::check::KernelReport;
use crate::cli::output::{check_not_an_input, collide};
use crate::cli::watch::watch_with_settings;
use crate::cli::{self, Input};
use crate::render::printable;
use crate::{Diagnostic, Session, ir};
use clap::{CommandFactory, FromArgMatches};
use flags::{Flags, Format};
use gate::{Gate, Judged};
use indicatif::ProgressBar;
use input::{Checked, Checker};
use output::{html, json, sarif, text};
use status::Status;

/// The whole of `aref-check`, with the dialects of `session`.
pub fn check_main(session: Session) -> ExitCode {
    let flags = &Flags::from_arg_matches(&cli::parse_arguments(Flags::command()))
        .unwrap_or_else(|error| error.exit());
    let session = &session.with_threading(false);
    let checker = match Checker::new(session, flags) {
        Ok(checker) => checker,
        Err(error) => {
            cli::report(session, error);
            return Status::Unreadable.exit_code().into();
        }
    };
    let find = || find_inputs(&flags.inputs);
    let status = match (flags.watch, &find()[..]) {
        (true, inputs) if inputs.iter().any(Input::is_stdin) => fail(
            session,
            "--watch needs files or folders, not standard input",
        ),
        (true, _) => {
            let settings = || Gate::files(session, flags);
            // Settings from a pipe cannot be read again.
            let is_piped = flags
                .config
                .iter()
                .chain(&flags.baseline)
                .any(|path| !path.is_file());
            let rerun = |changed: &[Input]| {
                if is_piped {
                    run(&checker, changed);
                    return;
                }
                match Checker::new(session, flags) {
                    Ok(checker) => _ = run(&checker, changed),
                    Err(error) => cli::report(session, error),
                }
            };
            watch_with_settings(session, &flags.inputs, find, settings, rerun);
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
    cli::report(session, Diagnostic::error(printable(&message.to_string())));
    Status::Unreadable
}

fn warn(session: &Session, message: &str) {
    let warning = Diagnostic::error(printable(message));
    cli::report(session, warning.with_severity(ir::Severity::Warning));
}

fn run(checker: &Checker, inputs: &[Input]) -> Status {
    let flags = checker.flags;
    let is_partial = flags.watch && inputs != find_inputs(&flags.inputs);
    let mut read = BTreeSet::new();
    if !flags.targets().is_empty() {
        read.extend(Gate::files(checker.session, flags));
        read.extend(find_inputs(&flags.inputs).into_iter().map(|it| it.path));
    }
    let outcome = check_targets(flags, &read).and_then(|()| {
        let all = check_all(checker, inputs)?;
        // Only now is it known which other files the inputs lead to.
        let companions = all.iter().flat_map(|it| it.companions.iter().cloned());
        check_targets(flags, &companions.collect())?;
        write_documents(checker, &all, is_partial)?;
        check_assumed_names(checker, &all)?;
        if let Some(path) = &flags.write_baseline {
            write_baseline(checker, &all, path)?;
        }
        Ok(all.iter().map(Status::of).max().unwrap_or(Status::Proved))
    });
    outcome.unwrap_or_else(|problem| fail(checker.session, problem))
}

/// Refuses outputs that would replace each other, or one of the files that are `read`.
fn check_targets(flags: &Flags, read: &BTreeSet<PathBuf>) -> Result<(), String> {
    let targets = flags.targets();
    for (index, &(flag, path)) in targets.iter().enumerate() {
        check_not_an_input(flag, path, read)?;
        if let Some((other, _)) = targets[..index].iter().find(|it| collide(it.1, path)) {
            return Err(format!(
                "{other} and {flag} would both write '{}'",
                path.display()
            ));
        }
    }
    Ok(())
}

fn write(path: impl AsRef<Path>, text: &str) -> Result<(), String> {
    let path = path.as_ref();
    cli::write_file(path, text.as_bytes())
        .map_err(|error| format!("cannot write '{}': {error}", path.display()))
}

/// Checks every input, and writes the formats that have lines as the results come.
fn check_all(checker: &Checker, inputs: &[Input]) -> Result<Vec<Checked>, String> {
    let (flags, is_batch) = (checker.flags, inputs.len() > 1);
    if inputs.iter().any(Input::is_stdin) && io::stdin().is_terminal() {
        cli::log("reading standard input; end it with Ctrl-D, or see --help\n");
    }
    let progress = if is_batch && !flags.quiet {
        ProgressBar::new(inputs.len() as u64)
    } else {
        ProgressBar::hidden()
    };
    let check = |input: &Input| {
        let results = checker.check(input);
        progress.inc(1);
        results
    };
    let (mut all, mut written) = (Vec::new(), Ok(()));
    cli::for_each_in_order(inputs, flags.jobs, check, |_, results| {
        for checked in results {
            let lines = match flags.format {
                Format::Text => text::full(&checked, flags, is_batch),
                Format::Short => text::short(&checked, flags),
                Format::Json | Format::Sarif => String::new(),
            };
            progress.suspend(|| {
                log_remarks(checker, &checked);
                if written.is_ok() {
                    written = write("-", &lines);
                }
            });
            all.push(checked);
        }
    });
    progress.finish_and_clear();
    written.map(|()| all)
}

/// Writes what needs every result. A round of `--watch` `is_partial` if it leaves out inputs that did not change.
fn write_documents(checker: &Checker, all: &[Checked], is_partial: bool) -> Result<(), String> {
    let flags = checker.flags;
    let kernels: Vec<&Judged> = all.iter().flat_map(Checked::kernels).collect();
    // What was left out, or could not be read, may be any kernel.
    let is_complete = !is_partial && all.iter().all(|checked| checked.outcome.is_ok());
    let stale = if is_complete {
        checker.gate.stale(&kernels)
    } else {
        Vec::new()
    };
    let is_silent = flags.quiet || flags.format == Format::Json; // JSON has a list of them.
    for entry in stale.iter().filter(|_| !is_silent) {
        warn(
            checker.session,
            &format!("the baseline has a stale entry: {entry}"),
        );
    }
    // A misspelt setting may be why the run fails.
    if is_complete && (!is_silent || all.iter().any(|it| Status::of(it) == Status::Fault)) {
        let is_project = flags.inputs.iter().any(|path| path.is_dir());
        for warning in unused::settings(&checker.gate.config, &kernels, is_project) {
            warn(checker.session, &warning);
        }
    }
    match flags.format {
        Format::Json => write("-", &json::document(all, &stale))?,
        Format::Sarif => write("-", &sarif::document(all))?,
        Format::Text if all.len() > 1 && !flags.quiet => write("-", &text::summary(all))?,
        Format::Text | Format::Short => {}
    }
    if let Some(path) = &flags.trace {
        write(path, &output::trace(all))?;
    }
    if let Some(path) = &flags.html {
        write(path, &html::page(all, &stale))?;
    }
    Ok(())
}

fn write_baseline(checker: &Checker, all: &[Checked], path: &Path) -> Result<(), String> {
    if all.iter().any(|checked| checked.outcome.is_err()) {
        return Err("the baseline was not written, since it would lack the findings of what could not be read".into());
    }
    let kernels: Vec<&Judged> = all.iter().flat_map(Checked::kernels).collect();
    let (baseline, kept) = checker.gate.new_baseline(&kernels);
    write(path, &baseline.to_json())?;
    if !checker.flags.quiet {
        let findings = text::counted(baseline.len(), "finding");
        let path = printable(&path.to_string_lossy());
        let kept = match kept {
            0 => String::new(),
            _ => {
                format!(", keeping {kept} for kernels that were undecided or not among the inputs")
            }
        };
        cli::log(format_args!("wrote {findings} to '{path}'{kept}\n"));
    }
    Ok(())
}

fn log_remarks(checker: &Checker, checked: &Checked) {
    if let (true, Some(release)) = (checker.flags.verbose, checked.release) {
        let from = match checked.name {
            Some(_) => format!(" from {}", printable(&checked.file)),
            None => String::new(),
        };
        cli::log(format_args!("{checked}: read as Triton {release}{from}\n"));
    }
    let warnings = checked.warnings.iter().filter(|_| !checker.flags.quiet);
    for diagnostic in warnings.chain(checked.outcome.as_ref().err()) {
        cli::report(checker.session, diagnostic.clone());
    }
}

/// Among many kernels a name need only fit some, but one that fits none of those that it is meant for is a mistake.
fn check_assumed_names(checker: &Checker, all: &[Checked]) -> Result<(), String> {
    let kernels: Vec<&KernelReport> = all
        .iter()
        .flat_map(Checked::kernels)
        .map(|it| &it.report)
        .collect();
    let assumptions = checker.flags.options().assumptions;
    for name in assumptions.iter().flat_map(|assumption| assumption.names()) {
        check_input_name(name, &kernels, "no kernel has an input")?;
    }
    let functions: BTreeSet<&str> = kernels.iter().map(|kernel| &*kernel.name).collect();
    for function in functions {
        for name in checker.gate.assumed_inputs(function) {
            let own: Vec<_> = kernels
                .iter()
                .copied()
                .filter(|it| it.name == function)
                .collect();
            check_input_name(
                name,
                &own,
                &format!("the settings assume something of @{function}, which has no input"),
            )?;
        }
    }
    Ok(())
}

fn check_input_name(name: &str, kernels: &[&KernelReport], complaint: &str) -> Result<(), String> {
    if kernels.is_empty() || kernels.iter().any(|kernel| kernel.has_input(name)) {
        return Ok(());
    }
    let inputs = kernels.iter().flat_map(|kernel| &kernel.input_names);
    Err(
        match crate::rewrite::closest(name, inputs.map(String::as_str)) {
            Some(meant) => format!("{complaint} called '{name}'; did you mean '{meant}'?"),
            None => format!("{complaint} called '{name}'"),
        },
    )
}
