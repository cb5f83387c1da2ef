//! FileCheck's behaviour as a table. Where `FILECHECK` names LLVM's program, each row is put to it too.

use std::process::Command;
use std::{env, fs};

use lit_runner::filecheck;

/// Flags, checks, an input that passes and an input that fails.
const CASES: &[(&str, &str, &str, &str)] = &[
    ("", "CHECK: a\nCHECK: b", "a\nx\nb", "b\na"),
    ("", "CHECK: a  b", "a \t b", "ab"),
    ("", "CHECK: a.b", "a.b", "axb"),
    ("", "CHECK: a\nCHECK-NEXT: b", "a\r\nb", "a\n\nb"),
    ("", "CHECK: a\nCHECK-NEXT: b", "a\nb", "a b\nb"),
    ("", "CHECK: a\nCHECK-SAME: b", "a b", "a\nb"),
    (
        "",
        "CHECK: a\nCHECK-EMPTY:\nCHECK-NEXT: b",
        "a\n\nb",
        "a\nb\n\nb",
    ),
    (
        "",
        "CHECK: a\nCHECK-EMPTY:\nCHECK-EMPTY:\n",
        "a\n\n\nb",
        "a\n\nb",
    ),
    ("", "CHECK: a\nCHECK-NOT: x\nCHECK: b", "x a b x", "a x b"),
    ("", "CHECK-NOT: x\nCHECK: a", "a x", "x a"),
    ("", "CHECK: a\nCHECK-NOT: x", "x a", "a\nx"),
    ("", "CHECK-DAG: a\nCHECK-DAG: b\nCHECK: c", "b a c", "b c a"),
    ("", "CHECK-DAG: a\nCHECK-DAG: a", "a a", "a"),
    (
        "",
        "CHECK-DAG: a\nCHECK-NOT: x\nCHECK-DAG: b\nCHECK-DAG: c",
        "a c x b",
        "a x c b",
    ),
    ("", "CHECK-DAG: a\nCHECK-NOT: x\nCHECK-DAG: b", "a b", "b a"),
    (
        "",
        "CHECK-LABEL: f\nCHECK: a\nCHECK-LABEL: g",
        "f a g",
        "f g a g",
    ),
    (
        "",
        "CHECK-LABEL: f\nCHECK-NOT: a\nCHECK-LABEL: g",
        "f g a",
        "f a g",
    ),
    ("", "CHECK-COUNT-3: a\nCHECK-NOT: a", "a a\na", "a a a a"),
    ("", "CHECK-COUNT-2: a", "a a", "a"),
    ("", "CHECK: a{{[0-9]+}}b", "a12b", "ab"),
    ("", "CHECK: a{{x|y}}b", "ayb", "ax"),
    ("", "CHECK: a{{.*}}b", "a b", "a\nb"),
    ("", "CHECK: a{{[^,]*}}b", "a b", "a\nb"),
    ("", "CHECK: a{{[[:space:]]+}}b", "a\n b", "ab"),
    ("", "CHECK: {{^}}a{{$}}", "b\na\n", "ba\nab"),
    ("", r"CHECK: {{\[\[}}a{{[]\]}}", r"[[a\", "[[a"),
    ("", "CHECK: {{[{]}}a", "{a", "a"),
    (
        "",
        "CHECK: [[X:%[a-z]+]] =\nCHECK: use [[X]]",
        "%a =\nuse %a",
        "%a =\nuse %b",
    ),
    (
        "",
        "CHECK: [[X:(a|b).]] [[Y:.]]\nCHECK: [[Y]][[X]]",
        "a. c\nca.",
        "a. c\ncab",
    ),
    (
        "",
        "CHECK: <[[X:[a-z]+]] [[X]]1>",
        "<a b1> <c c1>",
        "<a b1>",
    ),
    (
        "",
        "CHECK: [[X:[0-9]]]\nCHECK: at[[[X]]]",
        "1 at[1]",
        "1 at[2]",
    ),
    ("", "\nCHECK: :[[@LINE+1]]:[[#@LINE-1]]", ":3:1", ":2:2"),
    ("", "CHECK{LITERAL}: [[0, 1]]", "[[0, 1]]", "[0, 1]"),
    (
        "",
        "COM: CHECK: x\nRUN: CHECK: x\nMY-CHECK: x\nCHECK: a",
        "a",
        "x",
    ),
    ("--check-prefix=A", "A: a\nCHECK: b", "a", "b"),
    ("-check-prefixes A,B", "A: a\nB-NEXT: b", "a\nb", "a"),
    (
        "",
        "RUN: --check-prefix=CHECK-B\nCHECK: a\nCHECK-B-NEXT: b",
        "a",
        "b",
    ),
    (
        "--implicit-check-not=x",
        "CHECK: a\nCHECK: bx",
        "a bx",
        "a bx x",
    ),
    ("--match-full-lines", "CHECK: a", " a \n", "a b"),
    ("--strict-whitespace", "CHECK: a  b", "a  b", "a b"),
    ("--allow-empty", "CHECK-NOT: a", "", "a"),
];

/// Flags, checks, and the reason for which they are refused.
const REFUSED: &[(&str, &str, &str)] = &[
    (
        "",
        "CHECK: a\nCHECK-NXET: b",
        "2: unknown directive CHECK-NXET",
    ),
    (
        "",
        "CHECK: a\nCHECK_NEXT: b",
        "unknown directive CHECK_NEXT",
    ),
    ("", "CHECK-COUNT-0: a", "unknown directive"),
    ("", "CHECK: a\nCHECK-NEXT b", "expected a colon"),
    ("", "CHECK : a", "expected a colon"),
    ("", "CHECK-NEXT: a", "no earlier match"),
    ("", "CHECK:", "pattern is empty"),
    ("", "CHECK: [[#N:]]", "not supported"),
    ("", r"CHECK: {{\d}}", "no such escape"),
    ("", "CHECK: {{.*?}}", "POSIX has no `*?`"),
    ("", "CHECK: {{a", "not closed"),
    ("", "CHECK-LABEL: [[X:a]]", "cannot define or use"),
    ("", "nothing", "no directive has the prefix CHECK"),
    (
        "--check-prefixes=A,B",
        "A: a",
        "no directive has the prefix B",
    ),
    ("--enable-var-scope", "CHECK: a", "not supported"),
];

fn verdict(flags: &str, checks: &str, input: &str) -> Result<filecheck::Verdict, String> {
    let folder = tempfile::tempdir().unwrap();
    let (check_file, input_file) = (folder.path().join("checks"), folder.path().join("input"));
    fs::write(&check_file, checks).unwrap();
    let mut arguments: Vec<String> = flags.split_whitespace().map(String::from).collect();
    arguments.push(check_file.display().to_string());
    let ours = filecheck::run(&arguments, input)?;
    if let Some(program) = env::var_os("FILECHECK") {
        fs::write(&input_file, input).unwrap();
        let theirs = Command::new(program)
            .args(&arguments)
            .arg("--input-file")
            .arg(input_file)
            .output()
            .unwrap();
        assert_eq!(
            ours.is_ok(),
            theirs.status.success(),
            "LLVM disagrees on {checks:?} with {input:?}"
        );
    }
    Ok(ours)
}

#[test]
fn each_directive_accepts_and_rejects() {
    for (flags, checks, good, bad) in CASES {
        assert_eq!(
            verdict(flags, checks, good),
            Ok(Ok(())),
            "{checks:?} with {good:?}"
        );
        assert!(
            verdict(flags, checks, bad).unwrap().is_err(),
            "{checks:?} passed {bad:?}"
        );
    }
}

#[test]
fn what_is_unknown_is_refused() {
    for (flags, checks, reason) in REFUSED {
        let refusal = verdict(flags, checks, "a\nb").unwrap_err();
        assert!(refusal.contains(reason), "{checks:?}: {refusal}");
    }
}

#[test]
fn an_undefined_variable_fails_even_under_not() {
    assert!(
        verdict("", "CHECK-NOT: [[X]]", "a")
            .unwrap()
            .unwrap_err()
            .contains("X is not defined")
    );
}
