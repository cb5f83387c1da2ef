//! Several inputs and folders, and traces of them.

use serde_json::Value;

use crate::sandbox::{KERNEL, Sandbox};

#[test]
fn a_folder_gives_the_same_bytes_for_any_number_of_threads() {
    let sandbox = Sandbox::new();
    let names: Vec<String> = (0..30)
        .map(|index| format!("{}/{index}.ttgir", index % 3))
        .collect();
    for (index, name) in names.iter().enumerate() {
        sandbox.write(&format!("in/{name}"), KERNEL.repeat(30 - index));
    }
    sandbox.write("in/1/broken.mlir", "broken");
    sandbox.write("in/notes.txt", "not IR");
    let run = |jobs: usize| {
        let flags =
            "--cse -v --mlir-print-debuginfo --mlir-print-ir-after-all --mlir-pass-statistics";
        let run = sandbox.opt(&format!(
            "in k.mlir {flags} -j{jobs} --output-dir=out{jobs}"
        ));
        (
            run,
            names
                .iter()
                .map(|name| sandbox.read(&format!("out{jobs}/{name}")))
                .collect::<Vec<_>>(),
        )
    };
    let (serial, parallel) = (run(1), run(8));
    assert!(serial == parallel);
    serial.0.assert_fails(1, "1 of 32 inputs failed");
    assert!(serial.0.stderr.contains("(S)    466 ops merged"));
    assert_eq!(
        sandbox.read("out8/k.mlir"),
        sandbox.opt("k.mlir --cse --mlir-print-debuginfo").success()
    );
    assert!(!sandbox.path("out8/1/broken.mlir").exists());
}

#[test]
fn no_result_overwrites_an_input_or_another_result() {
    let sandbox = Sandbox::new();
    sandbox.write("other/k.mlir", "");
    sandbox
        .opt("k.mlir other --output-dir=out")
        .assert_fails(2, "would both be written to");
    sandbox
        .opt("other --output-dir=other")
        .assert_fails(2, "would overwrite the input");
    assert!(!sandbox.path("out").exists());
}

#[test]
fn results_inside_the_input_folder_are_not_inputs() {
    let sandbox = Sandbox::new();
    for _ in 0..2 {
        sandbox.opt(". --output-dir=out").success();
    }
    assert_eq!(sandbox.path("out").read_dir().unwrap().count(), 1);
}

#[test]
fn a_folder_with_no_ir_is_not_a_success() {
    let sandbox = Sandbox::new();
    sandbox.write("in/notes.txt", "");
    sandbox
        .opt("in --output-dir=out")
        .assert_fails(2, "found no .mlir");
}

#[test]
fn a_trace_has_a_track_for_each_input() {
    let sandbox = Sandbox::new();
    sandbox.write("broken.mlir", "broken");
    sandbox
        .opt("k.mlir broken.mlir --cse --cse --output-dir=out --trace=t.json")
        .assert_fails(1, "broken.mlir:1:1");
    let trace: Value = serde_json::from_str(&sandbox.read("t.json")).unwrap();
    let events = trace["traceEvents"].as_array().unwrap();
    assert!(events.is_sorted_by_key(|event| event["ts"].as_f64()));
    let track = |input: &str| {
        let id = &events
            .iter()
            .find(|event| event["args"]["name"] == input)
            .unwrap()["tid"];
        let on_track = events
            .iter()
            .filter(|event| event["tid"] == *id && event["ph"] != "M");
        let label = |event: &Value| {
            format!(
                "{} {}",
                event["ph"].as_str().unwrap(),
                event["name"].as_str().unwrap()
            )
        };
        on_track.map(label).collect::<Vec<_>>().join(", ")
    };
    assert_eq!(
        track("k.mlir"),
        "B parse, E parse, B cse, E cse, B cse #2, E cse #2, B print, E print"
    );
    assert_eq!(track("broken.mlir"), "B parse, i error, E parse");
}
