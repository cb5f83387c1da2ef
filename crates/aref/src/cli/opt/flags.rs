//! The flags of an opt tool. Each registered pass is a flag too.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use aref_rewrite::{PassRegistry, Pipeline, PipelineError};
use aref_text::PrintOptions;
use clap::builder::BoolishValueParser;
use clap::{Arg, ArgAction, ArgMatches, Args, Command, ValueHint};

use super::ir_printer::IrPrinting;
use crate::cli::ParseFlags;

const PIPELINE: &str = "pass-pipeline";

#[derive(Args)]
pub(super) struct Flags {
    /// MLIR files, folders of them, or - for standard input
    #[arg(value_name = "INPUT", default_value = "-", value_hint = ValueHint::AnyPath)]
    pub inputs: Vec<PathBuf>,
    /// Write to this file, which is replaced only on success
    #[arg(short, long, value_name = "FILE", conflicts_with = "output_dir")]
    pub output: Option<PathBuf>,
    /// Write each input's result into this folder, under the input's own name
    #[arg(long, value_name = "FOLDER", value_hint = ValueHint::DirPath)]
    pub output_dir: Option<PathBuf>,
    /// How many inputs to work on at once [default: one for each core]
    #[arg(short, long, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
    /// Use one thread
    #[arg(long)]
    pub mlir_disable_threading: bool,
    /// Keep running, and redo each input when it changes
    #[arg(long)]
    pub watch: bool,
    /// Say which Triton release each input is read as
    #[arg(short, long)]
    pub verbose: bool,
    /// List the passes and their options
    #[arg(long)]
    pub list_passes: bool,
    /// List the dialects that are read in custom form
    #[arg(long)]
    pub show_dialects: bool,

    #[command(flatten)]
    pub parse: ParseFlags,
    /// List the modules in a dump log, in the output of a crash, or in a trace of tritonparse's
    #[arg(long, conflicts_with = "dump")]
    pub list_dumps: bool,
    /// Treat the parts between `// -----` lines as separate inputs
    #[arg(long, conflicts_with = "dump")]
    pub split_input_file: bool,
    /// Succeed only if the diagnostics are those in the input's `expected-error` comments
    #[arg(long)]
    pub verify_diagnostics: bool,
    /// Fail if a rewrite pattern misreports whether it changed the IR, or leaves it invalid (slow)
    #[arg(long)]
    pub check_patterns: bool,

    #[command(flatten)]
    pub print: PrintFlags,

    #[command(flatten)]
    pub ir_printing: IrPrinting,
    /// Verify the IR after each pass
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, action = ArgAction::Set)]
    #[arg(default_value = "true", default_missing_value = "true", value_parser = BoolishValueParser::new())]
    #[arg(hide_possible_values = true)]
    pub verify_each: bool,
    /// Run the pipeline in the input's `mlir_reproducer` block, before any other passes
    #[arg(long, conflicts_with = "list_dumps")]
    pub run_reproducer: bool,
    /// Print the pipeline, with all of its options
    #[arg(long)]
    pub dump_pass_pipeline: bool,
    /// Report the time that each step took
    #[arg(long)]
    pub mlir_timing: bool,
    /// Report what each pass counted
    #[arg(long)]
    pub mlir_pass_statistics: bool,
    /// Write a Chrome trace of the run, with a track for each input
    #[arg(long, value_name = "FILE")]
    pub trace: Option<PathBuf>,
}

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub(super) struct PrintFlags {
    /// Print every op in generic form
    #[arg(long)]
    mlir_print_op_generic: bool,
    /// Print locations
    #[arg(long)]
    mlir_print_debuginfo: bool,
    /// Print attributes and locations in place, with no aliases
    #[arg(long)]
    mlir_print_local_scope: bool,
    /// Call values by the names in their locations, as the files in Triton's cache do
    #[arg(long)]
    mlir_use_nameloc_as_prefix: bool,
    /// Print a terminator that custom form would drop, such as an `scf.yield` with attributes
    #[arg(long)]
    print_implicit_terminators: bool,
}

impl PrintFlags {
    pub fn options(&self) -> PrintOptions {
        let mut options = PrintOptions::default();
        options.generic = self.mlir_print_op_generic;
        options.debug_info = self.mlir_print_debuginfo;
        options.local_scope = self.mlir_print_local_scope;
        options.names_from_locations = self.mlir_use_nameloc_as_prefix;
        options.implicit_terminators = self.print_implicit_terminators;
        options
    }
}

pub(super) fn command(name: &'static str, passes: &PassRegistry) -> Command {
    let pass_flags = passes.passes().map(|pass| {
        let flag = Arg::new(pass.name())
            .long(pass.name())
            .help(pass.summary())
            .action(ArgAction::Append);
        let values = if pass.options().is_empty() {
            0..=0
        } else {
            0..=1
        };
        let flag = if *values.end() > 0 {
            flag.value_name("OPTIONS").require_equals(true)
        } else {
            flag
        };
        flag.num_args(values).default_missing_value("")
    });
    let pipeline = Arg::new(PIPELINE)
        .long(PIPELINE)
        .value_name("PIPELINE")
        .action(ArgAction::Append)
        .help(
            "Passes as text, such as 'builtin.module(nvws-lower-aref{num-stages=2}, tt.func(cse))'",
        );
    Flags::augment_args(Command::new(name))
        .version(env!("CARGO_PKG_VERSION"))
        .about("Reads Triton's MLIR, runs passes on it, and prints the result")
        .after_help("A flag takes one dash or two. Exit status: 0, 1 for an error in the input, 2 for wrong usage.")
        .next_help_heading("Passes, which run in the order given")
        .args(pass_flags)
        .arg(pipeline)
}

/// The passes and pipelines on the command line, in the order given.
pub(super) fn pipeline(
    matches: &ArgMatches,
    passes: &PassRegistry,
) -> Result<Pipeline, PipelineError> {
    let mut steps = Vec::new();
    for flag in passes.names().chain([PIPELINE]) {
        if let Some((places, values)) = matches
            .indices_of(flag)
            .zip(matches.get_many::<String>(flag))
        {
            steps.extend(
                places
                    .zip(values)
                    .map(|(place, value)| (place, flag, value)),
            );
        }
    }
    steps.sort_unstable();
    steps
        .into_iter()
        .try_fold(Pipeline::default(), |pipeline, (_, flag, value)| {
            Ok(pipeline.then(if flag == PIPELINE {
                passes.parse(value)?
            } else {
                passes.single(flag, value)?
            }))
        })
}
