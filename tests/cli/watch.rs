//! `--watch`. The tests wait for what the tool says, never for a length of time.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;
use std::{fs, thread};

use crate::sandbox::{KERNEL, Run, Sandbox};

/// Only so that a broken watcher fails its test instead of hanging it.
const PATIENCE: Duration = Duration::from_secs(120);

struct Watcher {
    child: Child,
    lines: Receiver<String>,
}

impl Watcher {
    fn start(mut command: Command) -> Self {
        let (printed, writer) = std::io::pipe().unwrap();
        let child = command
            .stdout(Stdio::from(writer.try_clone().unwrap()))
            .stderr(writer)
            .spawn()
            .unwrap();
        let (sender, lines) = channel();
        thread::spawn(move || {
            BufReader::new(printed)
                .lines()
                .map_while(Result::ok)
                .try_for_each(|line| sender.send(line))
        });
        Self { child, lines }
    }

    /// What is printed up to the end of the next round.
    fn round(&self) -> String {
        let mut printed = String::new();
        while !printed.contains("watching for changes") {
            printed += &(self.lines.recv_timeout(PATIENCE).unwrap() + "\n");
        }
        printed
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }
}

fn save_by_rename(sandbox: &Sandbox, name: &str, text: &str) {
    sandbox.write("draft", text);
    fs::rename(sandbox.path("draft"), sandbox.path(name)).unwrap();
}

#[test]
fn a_file_is_followed_through_renames_a_broken_edit_and_a_deletion() {
    let sandbox = Sandbox::new();
    let watcher = Watcher::start(sandbox.opt_command("k.mlir --watch -o out.mlir"));
    watcher.round();
    save_by_rename(&sandbox, "k.mlir", "broken");
    assert!(watcher.round().contains("k.mlir:1:1: error"));
    assert!(sandbox.read("out.mlir").contains("@double"));
    fs::remove_file(sandbox.path("k.mlir")).unwrap();
    assert!(watcher.round().contains("cannot read"));
    for name in ["@triple", "@thrice"] {
        save_by_rename(&sandbox, "k.mlir", &KERNEL.replace("@double", name));
        watcher.round();
        assert!(sandbox.read("out.mlir").contains(name));
    }
}

#[test]
fn a_verdict_follows_the_file() {
    let sandbox = Sandbox::new();
    let watcher = Watcher::start(sandbox.check_command("k.mlir --watch"));
    assert!(watcher.round().contains("k.mlir: ok (proved)"));
    save_by_rename(&sandbox, "k.mlir", "broken");
    assert!(watcher.round().contains("k.mlir:1:1: error"));
    save_by_rename(&sandbox, "k.mlir", crate::check::RACY);
    assert!(watcher.round().contains("k.mlir: fault (race)"));
}

#[test]
fn only_what_changed_in_a_folder_is_rerun() {
    let sandbox = Sandbox::new();
    sandbox.write("other.mlir", KERNEL);
    let watcher = Watcher::start(sandbox.opt_command(". --watch -v --output-dir=out"));
    assert!(watcher.round().contains("ran 2 of 2"));
    save_by_rename(&sandbox, "k.mlir", KERNEL);
    save_by_rename(&sandbox, "new.mlir", KERNEL);
    let printed = watcher.round();
    assert!(
        printed.contains("new.mlir") && printed.contains("ran 1 of 3"),
        "{printed}"
    );
    assert_eq!(sandbox.read("out/new.mlir"), sandbox.read("out/k.mlir"));
}

#[test]
fn the_checker_survives_a_broken_edit_too() {
    let sandbox = Sandbox::new();
    let watcher =
        Watcher::start(sandbox.command(env!("CARGO_BIN_EXE_aref-check"), "k.mlir --watch"));
    assert!(watcher.round().contains("@double"));
    save_by_rename(&sandbox, "k.mlir", "broken");
    assert!(watcher.round().contains("k.mlir:1:1: error"));
    save_by_rename(&sandbox, "k.mlir", &KERNEL.replace("@double", "@triple"));
    assert!(watcher.round().contains("@triple"));
}

#[test]
fn the_settings_and_the_baseline_are_followed_too() {
    let sandbox = Sandbox::new();
    sandbox.write("k.mlir", crate::check::RACY);
    Run::of(&mut sandbox.check_command("k.mlir --write-baseline full.json"));
    let watcher = Watcher::start(sandbox.check_command("k.mlir --watch"));
    assert!(watcher.round().contains("k.mlir: fault (race)"));
    for (file, text, expected) in [
        ("aref.toml", "baseline = 'known.json'", "cannot read"),
        ("known.json", &sandbox.read("full.json"), "k.mlir: known"),
        ("known.json", "{", "cannot use the baseline"),
        (
            "known.json",
            r#"{"version": 1, "findings": []}"#,
            "k.mlir: fault (race)",
        ),
    ] {
        save_by_rename(&sandbox, file, text);
        let printed = watcher.round();
        assert!(printed.contains(expected), "{printed}");
    }
}

#[test]
fn an_entry_is_not_stale_because_its_file_did_not_change() {
    let sandbox = Sandbox::new();
    sandbox.write("racy.ttgir", crate::check::RACY);
    Run::of(&mut sandbox.check_command("racy.ttgir --write-baseline known.json"));
    let watcher =
        Watcher::start(sandbox.check_command("k.mlir racy.ttgir --watch --baseline known.json"));
    watcher.round();
    save_by_rename(&sandbox, "k.mlir", &KERNEL.replace("@double", "@squares"));
    let printed = watcher.round();
    assert!(
        printed.contains("ran 1 of 2") && !printed.contains("stale"),
        "{printed}"
    );
}
