//! Flags, exit statuses and the terminal.

use std::fs::File;
use std::process::Stdio;

use crate::sandbox::{KERNEL, Run, Sandbox};

#[test]
fn every_spelling_of_a_run_gives_the_same_output() {
    let sandbox = Sandbox::new();
    let expected = sandbox.opt("k.mlir --cse").success();
    assert_eq!(expected.matches("arith.addi").count(), 1);
    for arguments in [
        "-cse k.mlir",
        "--cse --cse k.mlir -o -",
        "k.mlir -pass-pipeline=builtin.module(tt.func(cse)) --verify-each=false",
        "--pass-pipeline cse -triton-version 3.9.0 -mlir-disable-threading -- k.mlir",
        "- --cse",
        "--cse",
    ] {
        let stdin = File::open(sandbox.path("k.mlir")).unwrap();
        assert_eq!(
            Run::of(sandbox.opt_command(arguments).stdin(stdin)).success(),
            expected,
            "{arguments}"
        );
    }
}

#[test]
fn wrong_usage_is_status_2_and_says_what_was_meant() {
    let sandbox = Sandbox::new();
    for (arguments, message) in [
        ("k.mlir -csee", "'--cse'"),
        (
            "k.mlir --pass-pipeline=builtin.module(sce)",
            "did you mean 'cse'?",
        ),
        (
            "k.mlir --pass-pipeline=builtin.module(cse",
            "malformed pass pipeline",
        ),
        (
            "k.mlir --fold=max-iteration=1",
            "did you mean 'max-iterations'?",
        ),
        (
            "k.mlir --fold=max-iterations=many",
            "must be a positive integer",
        ),
        ("k.mlir --mlir-print-ir-after=sce", "did you mean 'cse'?"),
        ("k.mlir --triton-version=3.3", "3.4 to 3.9"),
        ("k.mlir k.mlir", "need --output-dir"),
        (".", "need --output-dir"),
        ("k.mlir -o a --output-dir=b", "cannot be used with"),
        ("k.mlir -j0", "invalid value"),
        ("--watch", "not standard input"),
        ("k.mlir --watch -o k.mlir", "would overwrite the input"),
    ] {
        sandbox.opt(arguments).assert_fails(2, message);
    }
}

#[test]
fn help_version_passes_and_completions_need_no_input() {
    let sandbox = Sandbox::new();
    assert_eq!(
        sandbox.opt("-version").success(),
        format!("aref-opt {}\n", env!("CARGO_PKG_VERSION"))
    );
    assert!(
        sandbox
            .opt("--list-passes")
            .success()
            .contains("max-iterations=10")
    );
    for arguments in [
        "-h",
        "--help",
        "--completions=bash",
        "--completions zsh",
        "--completions=fish",
    ] {
        assert!(
            sandbox.opt(arguments).success().contains("cse"),
            "{arguments}"
        );
    }
}

#[test]
fn errors_have_colour_only_where_it_is_wanted() {
    let sandbox = Sandbox::new();
    sandbox.write("bad.mlir", "module {\n\tbroken // \x1b[2J\n}");
    let plain = sandbox.opt("bad.mlir");
    plain.assert_fails(1, "bad.mlir:2:2: error: ");
    assert!(
        plain.stderr.contains("\n\tbroken // \u{fffd}[2J\n\t^\n"),
        "{plain:?}"
    );
    Run::of(sandbox.opt_command("bad.mlir").env("CLICOLOR_FORCE", "1"))
        .assert_fails(1, "\x1b[31merror:");
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let sandbox = Sandbox::new();
    sandbox.write("large.mlir", KERNEL.repeat(1000));
    for arguments in ["large.mlir", "large.mlir --watch"] {
        let mut child = sandbox
            .opt_command(arguments)
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        drop(child.stdout.take());
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
    }
}
