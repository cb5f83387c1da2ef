//! Command lines in LLVM's style, where a long flag takes one dash or two.

use std::ffi::OsString;
use std::{env, process};

use clap::error::{ContextKind, ErrorKind};
use clap::{Arg, ArgMatches, Args, Command, value_parser};
use clap_complete::Shell;

use super::terminal;
use crate::{ParseOptions, Release};

const COMPLETIONS: &str = "completions";

/// The flags that say how to read an input, for `#[command(flatten)]`.
#[derive(Args, Clone, Debug)]
#[command(about = None, long_about = None, next_help_heading = "Input")]
pub struct ParseFlags {
    /// The Triton release that wrote the input, 3.4 to 3.9 [default: the newest that fits]
    #[arg(long, value_name = "RELEASE")]
    triton_version: Option<Release>,
    /// Keep ops of unknown dialects, if they are in generic form
    #[arg(long)]
    allow_unregistered_dialect: bool,
    /// Read this dump of an MLIR_ENABLE_DUMP=1 log, or this kernel of a trace of tritonparse's
    #[arg(long, value_name = "NUMBER|PASS")]
    dump: Option<String>,
}

impl From<ParseFlags> for ParseOptions {
    fn from(flags: ParseFlags) -> Self {
        Self {
            release: flags.triton_version,
            allow_unregistered: flags.allow_unregistered_dialect,
            dump: flags.dump,
        }
    }
}

/// Parses this process's arguments for `command`, which gains `--completions=SHELL`.
///
/// It ends the process with status 0 after `--help`, `--version` or `--completions`, and with 2 on wrong usage.
pub fn parse_arguments(command: Command) -> ArgMatches {
    let completions = Arg::new(COMPLETIONS)
        .long(COMPLETIONS)
        .value_name("SHELL")
        .value_parser(value_parser!(Shell))
        .exclusive(true)
        .help_heading(None)
        .help("Print a completion script for this shell");
    let mut command = command.arg(completions).args_override_self(true);
    let matches = command
        .try_get_matches_from_mut(with_usual_dashes(env::args_os()))
        .unwrap_or_else(|mut error| {
            // clap would offer to take an unknown flag as the name of a file.
            if error.kind() == ErrorKind::UnknownArgument {
                error.remove(ContextKind::Suggested);
            }
            error.exit()
        });
    if let Some(&shell) = matches.get_one::<Shell>(COMPLETIONS) {
        let (name, mut script) = (command.get_name().to_owned(), Vec::new());
        clap_complete::generate(shell, &mut command, name, &mut script);
        process::exit(terminal::print(&script).is_err().into());
    }
    matches
}

/// Gives each long flag two dashes and each short flag one, up to a bare `--`.
fn with_usual_dashes(arguments: impl Iterator<Item = OsString>) -> impl Iterator<Item = OsString> {
    let mut are_flags = true;
    arguments.map(move |argument| {
        are_flags &= argument != "--";
        let Some(flag) = argument
            .to_str()
            .filter(|_| are_flags)
            .and_then(|text| text.strip_prefix('-'))
        else {
            return argument;
        };
        let flag = flag.strip_prefix('-').unwrap_or(flag);
        let name = flag.split('=').next().unwrap_or_default();
        match name.strip_prefix(|first: char| first.is_ascii_alphabetic()) {
            Some(rest) if rest.bytes().all(|byte| byte.is_ascii_digit()) => {
                format!("-{flag}").into()
            }
            Some(_) => format!("--{flag}").into(),
            None => argument,
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dashes_are_normalised() {
        let given = "tool -cse --cse -op-typo --o x -o=y -j4 - -1 -lower=a=b -- -file";
        let usual: Vec<_> = with_usual_dashes(given.split(' ').map(OsString::from)).collect();
        assert_eq!(
            usual.join(" ".as_ref()),
            "tool --cse --cse --op-typo -o x -o=y -j4 - -1 --lower=a=b -- -file"
        );
    }
}
