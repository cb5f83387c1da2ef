//! `RUN:` lines, tried with the programs that every Unix has.
#![cfg(unix)]

use std::fs;

fn run(test: &str) -> Result<(), String> {
    let folder = tempfile::Builder::new()
        .prefix("with space")
        .tempdir()
        .unwrap();
    let file = folder.path().join("test.mlir");
    fs::write(&file, test).unwrap();
    lit_runner::run(&file, folder.path())
}

#[test]
fn supported_lines_pass() {
    for test in [
        "RUN: echo 'a  |' \"b\" 1%% | cat | FileCheck %s\nCHECK: a | b 1%",
        "RUN: echo a \\\nRUN: b > %t && FileCheck %s < %t\nCHECK: a b",
        "RUN: not sh -c 'echo a; echo b >&2; echo c; exit 1' 2>&1 | FileCheck %s\nCHECK: a\nCHECK: b\nCHECK: c",
        "RUN: sh -c 'echo a >&2' 2> %t.err\nRUN: FileCheck %s --input-file=%t.err\nCHECK: a",
        "RUN: cmp %s %S/test.mlir",
        "RUN: echo b | not FileCheck %s\nCHECK: a",
    ] {
        assert_eq!(run(test), Ok(()), "{test}");
    }
}

#[test]
fn failures_and_refusals_say_why() {
    for (test, reason) in [
        ("RUN: false | true", "false failed"),
        ("RUN: true\nRUN: true && false", "false failed"),
        ("RUN: not true", "succeeded under `not`"),
        ("RUN: not sh -c 'exit 101'", "crashed"),
        ("RUN: not no-such-program", "no-such-program: "),
        (
            "RUN: echo b | FileCheck %s\nCHECK: a",
            "test.mlir:2: no match",
        ),
        (
            "RUN: echo b | not FileCheck %s\nCHECK-NXET: a",
            "unknown directive",
        ),
        ("RUN: true | FileCheck %s\nCHECK-NOT: a", "input is empty"),
        ("RUN: true || true", "a command is empty"),
        ("RUN: true; false", "only in quotes"),
        ("RUN: true &", "expected a word"),
        ("RUN: echo %p", "only %s"),
        ("RUN: true \\", "ends in a backslash"),
        ("RUN: false\nXFAIL: *", "not supported"),
        ("CHECK: a", "no RUN: line"),
    ] {
        let failure = run(test).unwrap_err();
        assert!(failure.contains(reason), "{test}: {failure}");
    }
}

#[test]
fn a_relative_path_is_taken_from_the_callers_folder() {
    let folder = tempfile::tempdir_in(".").unwrap();
    let relative = std::path::Path::new(folder.path().file_name().unwrap());
    let file = relative.join("test.mlir");
    fs::write(&file, "RUN: FileCheck %s < %s\nCHECK: RUN").unwrap();
    assert_eq!(lit_runner::run(&file, relative), Ok(()));
}
