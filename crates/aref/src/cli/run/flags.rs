//! The command line.

use std::ffi::OsString;
use std::num::{NonZeroU64, NonZeroUsize};
use std::path::PathBuf;

use clap::{Parser, ValueEnum, ValueHint};

use crate::cli::ParseFlags;
use crate::execute::{Options, Schedule};

const AFTER_HELP: &str = "\
Arguments come in the kernel's order:
  432, -0.5, true             a scalar
  a.npy                       an array, for a pointer or a tensor descriptor with its shape and strides
  random:f16[256,448]         a seeded array; random:f16[256,448]:7 names the seed
  zeros:f32[256]              an array of zeros
  a.npy@64                    a pointer 64 elements into an array
  a.npy@0[30:128,100:1]       a descriptor with these sizes and strides; end it with nan to pad with NaN

Exit status: 0 for success, 1 for a fault in the kernel, 2 for bad input or usage, 3 for an op that is not supported.";

/// Runs a Triton kernel on the CPU, at any stage of compilation
#[derive(Parser)]
#[command(name = "aref-run", version, after_help = AFTER_HELP)]
pub(super) struct Flags {
    /// An IR file, a dump log, or - for standard input
    #[arg(value_name = "INPUT", value_hint = ValueHint::FilePath)]
    pub input: PathBuf,
    /// The kernel's arguments
    #[arg(value_name = "ARGUMENT", allow_negative_numbers = true, value_hint = ValueHint::FilePath)]
    pub arguments: Vec<OsString>,
    /// How many programs to run along each axis
    #[arg(long, value_name = "X[,Y[,Z]]", default_value = "1", value_parser = grid)]
    pub grid: [u32; 3],
    /// Write each array to this folder, under its own name
    #[arg(short, long, value_name = "FOLDER", value_hint = ValueHint::DirPath)]
    pub output_dir: Option<PathBuf>,
    /// Put this array in memory too, for a kernel that finds it by address. The nth lies at n << 40
    #[arg(long = "array", value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub arrays: Vec<PathBuf>,
    /// When async work lands, and how partitions take turns
    #[arg(long, value_enum, default_value = "late")]
    schedule: Order,
    /// The seed of --schedule=random
    #[arg(long, value_name = "N", default_value = "0")]
    seed: u64,
    /// How many programs to run at once [default: one for each core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,

    /// Run this file too, on the same arguments, and report the largest difference
    #[arg(long, value_name = "INPUT", value_hint = ValueHint::FilePath, help_heading = "Comparing")]
    pub compare: Option<PathBuf>,
    /// Read this dump of that file
    #[arg(
        long,
        value_name = "NUMBER|PASS",
        requires = "compare",
        help_heading = "Comparing"
    )]
    pub compare_dump: Option<String>,
    /// Exit with status 1 if a difference is larger than this
    #[arg(long, value_name = "DIFFERENCE", requires = "compare", value_parser = tolerance, help_heading = "Comparing")]
    pub tolerance: Option<f64>,

    /// The steps that one program may take. An op is one, and one more for each 256 elements
    #[arg(
        long,
        value_name = "N",
        default_value = "100000000",
        help_heading = "Budgets"
    )]
    step_limit: NonZeroU64,
    /// The memory that one program's tiles and buffers may take
    #[arg(
        long,
        value_name = "MB",
        default_value = "1024",
        help_heading = "Budgets"
    )]
    memory_limit: NonZeroUsize,

    #[command(flatten, next_help_heading = "Input")]
    pub parse: ParseFlags,
    /// The function to launch [default: the only public one]
    #[arg(long, value_name = "NAME", help_heading = "Input")]
    kernel: Option<String>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Order {
    /// Async work lands only when a wait needs it
    Late,
    /// Async work lands as it is issued
    Eager,
    /// An order that --seed decides
    Random,
}

fn grid(text: &str) -> Result<[u32; 3], &'static str> {
    const EXPECTED: &str = "expected up to three counts, such as 4 or 2,2";
    let mut grid = [1; 3];
    for (axis, count) in text.split(',').enumerate() {
        *grid.get_mut(axis).ok_or(EXPECTED)? = count.trim().parse().map_err(|_| EXPECTED)?;
    }
    Ok(grid)
}

fn tolerance(text: &str) -> Result<f64, &'static str> {
    let number = text.parse().ok();
    number
        .filter(|&number| number >= 0.0)
        .ok_or("expected a number that is not negative")
}

impl Flags {
    pub fn options(&self) -> Options {
        let mut options = Options::default();
        options.kernel.clone_from(&self.kernel);
        options.schedule = match self.schedule {
            Order::Late => Schedule::Late,
            Order::Eager => Schedule::Eager,
            Order::Random => Schedule::Random { seed: self.seed },
        };
        options.step_limit = self.step_limit.get();
        options.memory_limit = self.memory_limit.get().saturating_mul(1 << 20);
        options.threads = self.jobs;
        options
    }
}
