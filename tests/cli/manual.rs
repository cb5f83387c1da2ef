//! Runs the commands that the README and the page on the command line show.
//!
//! A command must succeed, unless it ends in a comment such as `# exit 1`. In an `sh` block each line is one. In a
//! `console` block a command follows `$ `, and must print the lines below it; `...` stands for any text.
#![cfg(unix)]

use std::path::{Path, PathBuf};
use std::{env, fs};

use aref::cli::Input;

use crate::sandbox::{Run, Sandbox};

/// Commands that are too slow for `cargo test`, each with the script in which CI runs it.
const RUN_BY_SCRIPTS: [(&str, &str); 6] = [
    ("cargo test", ".ci/run"),
    ("cargo build", ".ci/run"),
    ("cargo install", ".ci/installs"),
    ("cargo add", ".ci/installs"),
    ("maturin build", ".ci/installs"),
    ("pip install", ".ci/installs"),
];

struct Example<'a> {
    command: &'a str,
    printed: Vec<&'a str>,
}

fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..")
}

fn examples(page: &str) -> Vec<Example<'_>> {
    let mut examples: Vec<Example> = Vec::new();
    let mut language = "";
    for line in page.lines().filter(|line| !line.trim().is_empty()) {
        match (line.strip_prefix("```"), language, line.strip_prefix("$ ")) {
            (Some(opened), ..) => language = opened,
            (None, "sh" | "bash", _) if line.starts_with('#') => {}
            (None, "sh" | "bash", _) => examples.push(Example {
                command: line,
                printed: Vec::new(),
            }),
            (None, "console", Some(command)) => examples.push(Example {
                command,
                printed: Vec::new(),
            }),
            (None, "console", None) => examples.last_mut().unwrap().printed.push(line),
            _ => {}
        }
    }
    examples
}

/// A home folder with the manual's example files, and one kernel in Triton's cache.
fn home() -> Sandbox {
    let sandbox = Sandbox::new();
    for file in Input::find(
        &[repository().join("docs/examples")],
        &["mlir", "ttir", "ttgir", "py", "log"],
    ) {
        sandbox.write(
            &format!("docs/examples/{}", file.relative.display()),
            fs::read(file.path).unwrap(),
        );
    }
    sandbox.write(".triton/cache/KEY/k.ttgir", sandbox.read("k.mlir"));
    sandbox
}

fn run_page(page: &str) {
    let (text, home) = (fs::read_to_string(repository().join(page)).unwrap(), home());
    let binaries = Path::new(env!("CARGO_BIN_EXE_aref-opt")).parent().unwrap();
    let path = format!("{}:{}", binaries.display(), env::var("PATH").unwrap());
    let examples = examples(&text);
    assert!(
        !examples.is_empty(),
        "{page} has no `sh` or `console` block"
    );
    for Example { command, printed } in examples {
        if let Some((start, script)) = RUN_BY_SCRIPTS
            .iter()
            .find(|(start, _)| command.starts_with(start))
        {
            assert!(
                fs::read_to_string(repository().join(script))
                    .unwrap()
                    .contains(start),
                "{script} lacks `{start}`"
            );
            continue;
        }
        let built = command
            .strip_prefix("cargo run --bin ")
            .map(|rest| rest.replacen(" -- ", " ", 1));
        let line = built.as_deref().unwrap_or(command);
        assert!(
            line.starts_with("aref-"),
            "{page}: nothing exercises `{command}`"
        );
        let run = Run::of(
            home.command("sh", "-c")
                .arg(line)
                .env("PATH", &path)
                .env("HOME", home.path("")),
        );
        let status = command
            .split_once("# exit ")
            .map_or(0, |(_, rest)| rest[..1].parse().unwrap());
        assert_eq!(run.status, status, "{page}: {command}\n{}", run.stderr);
        let output = run.stdout + &run.stderr;
        for piece in printed
            .iter()
            .flat_map(|line| line.split("..."))
            .map(str::trim)
        {
            assert!(
                output.contains(piece),
                "{page}: `{command}` does not print `{piece}`:\n{output}"
            );
        }
    }
}

#[test]
fn the_readme_is_true() {
    run_page("README.md");
}

#[test]
fn the_page_on_the_command_line_is_true() {
    run_page("docs/command-line.md");
}

#[test]
fn the_page_on_running_is_true() {
    run_page("docs/run.md");
}

#[test]
fn the_page_on_the_gate_is_true() {
    run_page("docs/gate.md");
}

#[test]
fn the_tutorial_is_true() {
    run_page("docs/tutorial.md");
}

#[test]
fn the_page_on_the_command_line_names_every_flag() {
    let page = fs::read_to_string(repository().join("docs/command-line.md")).unwrap();
    let sandbox = Sandbox::new();
    let (help, passes) = (
        sandbox.opt("--help").success(),
        sandbox.opt("--list-passes").success(),
    );
    let flags = help
        .split(|c: char| !c.is_ascii_lowercase() && c != '-')
        .filter(|word| word.starts_with("--"));
    let missing: Vec<_> = flags
        .filter(|flag| !page.contains(flag) && !passes.contains(flag))
        .collect();
    assert_eq!(missing, [""; 0]);
}
