//! `aref-opt`: reads Triton's MLIR, runs passes on it, and prints the result.

fn main() -> std::process::ExitCode {
    aref::cli::opt_main("aref-opt", aref::Session::new())
}
