//! `aref-run`: runs a Triton kernel on the CPU, at any stage of compilation.

mod arguments;
mod flags;
mod output;

use std::fmt::{Display, Write};
use std::num::NonZeroUsize;
use std::path::Path;
use std::process::ExitCode;
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use arguments::{Arguments, Origin};
use clap::{CommandFactory, FromArgMatches};
use flags::Flags;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::cli::{self, Input};
use crate::execute::{Difference, Failure, FailureKind, Observer};
use crate::{Diagnostic, Module, ParseOptions, Session};

const FAULT: u8 = 1;
const BAD_INPUT: u8 = 2;
const UNSUPPORTED: u8 = 3;

/// How long a run lasts before it shows its progress.
const QUIET_TIME: Duration = Duration::from_millis(500);

/// The whole of `aref-run`, with the dialects of `session`.
pub fn run_main(session: Session) -> ExitCode {
    let flags = Flags::from_arg_matches(&cli::parse_arguments(Flags::command()))
        .unwrap_or_else(|error| error.exit());
    match run(&session, &flags) {
        Ok(()) => ExitCode::SUCCESS,
        Err(Stop(status, diagnostic)) => {
            cli::report(&session, diagnostic);
            status.into()
        }
    }
}

/// An exit status, and why.
struct Stop(u8, Diagnostic);

fn bad_input(message: impl Display) -> Stop {
    Stop(BAD_INPUT, Diagnostic::error(message))
}

fn cannot_print(error: impl Display) -> Stop {
    bad_input(format_args!("cannot write to standard output: {error}"))
}

impl From<crate::Error> for Stop {
    fn from(error: crate::Error) -> Self {
        Self(BAD_INPUT, error.into())
    }
}

impl From<Failure> for Stop {
    fn from(failure: Failure) -> Self {
        let status = match failure.kind {
            FailureKind::Fault => FAULT,
            FailureKind::Unsupported => UNSUPPORTED,
            _ => BAD_INPUT,
        };
        Self(status, failure.diagnostic)
    }
}

fn run(session: &Session, flags: &Flags) -> Result<(), Stop> {
    let mut parse_options = ParseOptions::from(flags.parse.clone());
    let module = read_module(session, &flags.input, &parse_options)?;
    parse_options.dump.clone_from(&flags.compare_dump);
    let other = flags
        .compare
        .as_ref()
        .map(|other| read_module(session, other, &parse_options))
        .transpose()?;

    let mut options = flags.options();
    let (Arguments { launch, origins }, differences) = loop {
        let mut arguments = Arguments::read(flags).map_err(bad_input)?;
        if let Some(folder) = &flags.output_dir {
            output::check_folder(folder, &arguments.origins).map_err(bad_input)?;
        }
        // Reading the arrays again takes no memory, where undoing writes does.
        options.undoes_writes = !arguments.origins.iter().all(Origin::can_be_read_again);
        let (launch, terminal) = (&mut arguments.launch, &Terminal::new());
        let outcome = match &other {
            Some(other) => session
                .compare([&module, other], launch, &options, terminal)
                .map(Some),
            None => session
                .execute(&module, launch, &options, terminal)
                .map(|()| None),
        };
        match outcome {
            Err(failure) if failure.kind == FailureKind::Order => {
                options.threads = Some(NonZeroUsize::MIN)
            }
            outcome => {
                let differences = outcome?;
                if let Some(error) = terminal.lost.get() {
                    return Err(cannot_print(error));
                }
                break (arguments, differences);
            }
        }
    };

    if let Some(differences) = differences {
        report_differences(differences, &origins, flags.tolerance)?;
    }
    let Some(folder) = &flags.output_dir else {
        return Ok(());
    };
    output::write_arrays(folder, &origins, launch.arrays()).map_err(|error| {
        bad_input(format_args!(
            "cannot write to '{}': {error}",
            folder.display()
        ))
    })
}

fn read_module(session: &Session, path: &Path, options: &ParseOptions) -> Result<Module, Stop> {
    let input = Input {
        path: path.into(),
        relative: path.into(),
    };
    let parsed = session.parse(&input.load(session)?, options)?;
    for warning in parsed.warnings {
        cli::report(session, warning);
    }
    Ok(parsed.module)
}

/// Prints a line for each array that differs, the largest difference first.
fn report_differences(
    mut differences: Vec<Difference>,
    origins: &[Origin],
    tolerance: Option<f64>,
) -> Result<(), Stop> {
    differences.sort_by(|a, b| b.largest.total_cmp(&a.largest));
    let mut text = String::new();
    for difference in &differences {
        _ = writeln!(
            text,
            "{}: {difference}",
            origins[difference.array].name.display()
        );
    }
    if differences.is_empty() {
        text += "largest difference 0: the arrays are equal\n";
    }
    cli::print(text.as_bytes()).map_err(cannot_print)?;
    match (differences.first(), tolerance) {
        (Some(worst), Some(tolerance)) if worst.largest > tolerance => Err(Stop(
            FAULT,
            Diagnostic::error(format_args!("the results differ by more than {tolerance}")),
        )),
        _ => Ok(()),
    }
}

/// Prints go to standard output. Progress shows on standard error, if that is a terminal.
struct Terminal {
    start: Instant,
    bar: ProgressBar,
    /// Why a print could not be written. The run goes on, since a fault in the kernel would matter more.
    lost: OnceLock<std::io::Error>,
}

impl Terminal {
    fn new() -> Self {
        let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} programs, {eta} left");
        Self {
            start: Instant::now(),
            lost: OnceLock::new(),
            bar: ProgressBar::no_length()
                .with_style(style.expect("the template is valid"))
                .with_finish(ProgressFinish::AndClear),
        }
    }
}

impl Observer for Terminal {
    fn print(&self, lines: &str) {
        let print = || {
            if let Err(error) = cli::print(lines.as_bytes()) {
                _ = self.lost.set(error);
            }
        };
        if self.bar.length().is_some() {
            self.bar.suspend(print);
        } else {
            print();
        }
    }

    fn progress(&self, started: u64, total: u64) {
        if self.start.elapsed() > QUIET_TIME {
            self.bar.update(|state| {
                state.set_len(total);
                state.set_pos(started - 1);
            });
        }
    }
}
