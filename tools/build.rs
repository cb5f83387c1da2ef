//! Links the binaries so that they start sooner on Linux.

use std::env;
use std::path::Path;
use std::process::Command;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let is_static =
        env::var("CARGO_CFG_TARGET_FEATURE").is_ok_and(|features| features.contains("crt-static"));
    if is_static || !env::var("TARGET").is_ok_and(|target| target == "x86_64-unknown-linux-gnu") {
        return;
    }
    // The dialects' tables hold thousands of pointers, which a position-independent binary must relocate, copying their
    // pages, each time that it starts.
    println!("cargo::rustc-link-arg-bins=-no-pie");
    // With the unwinder inside, there is one shared library less to load.
    if let Some(unwinder) = static_unwinder() {
        for argument in ["-Wl,--whole-archive", &unwinder, "-Wl,--no-whole-archive"] {
            println!("cargo::rustc-link-arg-bins={argument}");
        }
    }
}

/// GCC's unwinder as an archive, if the linker has one.
fn static_unwinder() -> Option<String> {
    let linker = env::var_os("RUSTC_LINKER").unwrap_or_else(|| "cc".into());
    let found = Command::new(linker)
        .arg("-print-file-name=libgcc_eh.a")
        .output()
        .ok()?;
    let is_native = env::var_os("HOST") == env::var_os("TARGET");
    let path = str::from_utf8(&found.stdout).ok()?.trim();
    (is_native && Path::new(path).is_file()).then(|| path.into())
}
