//! `aref-check`: its exit status, folders, logs and files. Its verdicts are tested under `lit/check-barriers`.

use std::fs::File;

use serde_json::{Value, json};

use crate::sandbox::{KERNEL, Run, Sandbox};

pub const RACY: &str = include_str!("../../docs/examples/early_release.ttgir");
const RACY_SOURCE: &str = include_str!("../../docs/examples/early_release.py");

fn check(sandbox: &Sandbox, arguments: &str) -> Run {
    Run::of(&mut sandbox.check_command(arguments))
}

/// A folder with a file for each exit status, and one that is not TTGIR.
fn cache() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("cache/a/broken.ttgir", "module {");
    sandbox.write("cache/b/racy.ttgir", RACY);
    sandbox.write("cache/c/fine.ttgir", KERNEL);
    sandbox.write("cache/c/fine.ptx", ".version 8.7");
    sandbox.write(
        "cache/d/trio.ttgir",
        KERNEL.replace(
            "module {",
            "module attributes {\"ttg.num-ctas\" = 3 : i32} {",
        ),
    );
    sandbox
}

#[test]
fn the_exit_status_is_that_of_the_gravest_verdict() {
    let sandbox = cache();
    let cases = [
        ("cache/c", 0),
        ("cache/b", 1),
        ("cache/a", 2),
        ("cache/d", 3),
        ("missing", 2),
        ("cache/c cache/d", 3),
    ];
    for (inputs, status) in
        cases
            .into_iter()
            .chain([("cache/a cache/d", 2), ("cache", 1), ("k.mlir --arg n", 2)])
    {
        assert_eq!(check(&sandbox, inputs).status, status, "{inputs}");
    }
    sandbox.write("empty/notes.txt", "");
    check(&sandbox, "empty").assert_fails(2, "found no .ttgir file");
}

#[test]
fn a_bad_file_does_not_stop_a_folder_and_threads_change_nothing() {
    let sandbox = cache();
    let run = check(&sandbox, "cache -j1");
    assert!(run.stderr.contains("broken.ttgir:1:"), "{run:#?}");
    let summary =
        "4 checked: 1 ok (1 proved, 0 bounded), 1 with a fault, 1 undecided, 1 unreadable\n";
    assert!(run.stdout.ends_with(summary), "{run:#?}");
    assert_eq!(check(&sandbox, "cache -j4"), run);
}

#[test]
fn json_has_an_entry_for_every_file() {
    let report: Value =
        serde_json::from_str(&check(&cache(), "cache --format=json").stdout).unwrap();
    let verdicts: Vec<&Value> = report["files"]
        .as_array()
        .unwrap()
        .iter()
        .map(|file| &file["verdict"])
        .collect();
    assert_eq!(verdicts, ["unreadable", "fault", "proved", "undecided"]);
    let fault = &report["files"][1]["kernels"][0];
    assert_eq!(
        (&fault["kind"], &fault["arguments"]),
        (&json!("race"), &json!([{"name": "n", "values": [3]}]))
    );
    assert_eq!(fault["culprits"][1]["origin"]["op"], "ttng.warp_group_dot");
}

#[test]
fn the_manual_shows_the_real_report() {
    let sandbox = Sandbox::new();
    sandbox.write("docs/examples/early_release.ttgir", RACY);
    sandbox.write("docs/examples/early_release.py", RACY_SOURCE);
    let report = check(&sandbox, "docs/examples/early_release.ttgir").stdout;
    assert!(
        report.contains(": running = hopper.warpgroup_mma("),
        "{report}"
    );
    assert!(
        include_str!("../../docs/checker.md").contains(&report),
        "{report}"
    );
}

#[test]
fn a_trace_has_a_track_for_each_partition_and_engine() {
    let sandbox = cache();
    for (flags, status) in [("", 1), ("--arg n=2", 0)] {
        assert_eq!(
            check(&sandbox, &format!("cache/b --trace trace.json {flags}")).status,
            status
        );
        let trace: Value = serde_json::from_str(&sandbox.read("trace.json")).unwrap();
        let of_phase = |phase| {
            trace["traceEvents"]
                .as_array()
                .unwrap()
                .iter()
                .filter(move |event| event["ph"] == phase)
        };
        let tracks: Vec<&Value> = of_phase("M").map(|event| &event["args"]["name"]).collect();
        assert_eq!(
            tracks,
            [
                "default",
                "default: wgmma",
                "partition0",
                "partition0: TMA load"
            ]
        );
        assert_eq!(of_phase("B").count(), of_phase("E").count());
    }
}

fn dump(pass: &str, text: &str) -> String {
    format!(
        "// -----// IR Dump Before Pass ({pass}) ('builtin.module' operation) //----- //\n{text}\n"
    )
}

#[test]
fn a_log_stands_for_its_final_ttgir() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "log",
        [
            dump("cse", KERNEL),
            dump("convert-scf-to-cf", RACY),
            dump("cse", "llvm.func @f()"),
        ]
        .concat(),
    );
    let run = Run::of(
        sandbox
            .check_command("-")
            .stdin(File::open(sandbox.path("log")).unwrap()),
    );
    assert!(
        run.stdout.starts_with("<stdin> (dump 2): fault (race)"),
        "{run:#?}"
    );
    assert!(
        check(&sandbox, "log --dump=1")
            .success()
            .starts_with("log: ok (proved)")
    );
}

#[test]
fn dumps_that_cannot_be_read_are_not_passed_over_in_silence() {
    let sandbox = Sandbox::new();
    let cut = dump("cse", "module {\n  %0 = arith.const");
    sandbox.write(
        "log",
        [
            dump("cse", RACY),
            dump("cse", KERNEL),
            cut.clone(),
            cut.clone(),
        ]
        .concat(),
    );
    let run = check(&sandbox, "log");
    assert!(
        run.stdout.starts_with("log (dump 2): ok (proved)"),
        "{run:#?}"
    );
    assert_eq!(
        run.stderr
            .matches("warning: checking an earlier dump")
            .count(),
        1,
        "{run:#?}"
    );

    sandbox.write("log", cut.repeat(2));
    check(&sandbox, "log").assert_fails(2, "log:3:8: error:");
}

#[test]
fn completions_name_the_flags() {
    assert!(
        check(&Sandbox::new(), "--completions=bash")
            .success()
            .contains("--assume")
    );
}
