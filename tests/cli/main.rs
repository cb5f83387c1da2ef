//! The binaries, run as users run them. What FileCheck can say is under `lit/` instead.

mod batch;
mod check;
mod files;
mod gate;
mod logs;
mod manual;
mod output;
mod run;
mod sandbox;
mod usage;
mod watch;
