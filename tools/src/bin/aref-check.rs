//! `aref-check`: finds hangs, races and barrier misuse in Triton's TTGIR.

fn main() -> std::process::ExitCode {
    aref::cli::check_main(aref::Session::new())
}
