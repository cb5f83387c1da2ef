//! `aref-run`: runs a Triton kernel on the CPU, at any stage of compilation.

fn main() -> std::process::ExitCode {
    aref::cli::run_main(aref::Session::new())
}
