//! The command lines of the tools, and the pieces that any tool over a [`Session`](crate::Session) needs.
//!
//! This is the only part of the library that prints or exits. It is behind the feature `cli`.

mod arguments;
mod check;
mod inputs;
mod opt;
mod output;
mod parallel;
mod run;
mod terminal;
mod watch;

pub use arguments::{ParseFlags, parse_arguments};
pub use check::check_main;
pub use inputs::Input;
pub use opt::opt_main;
pub use output::write_file;
pub use parallel::for_each_in_order;
pub use run::run_main;
pub use terminal::{log, print, report};
pub use watch::watch;
