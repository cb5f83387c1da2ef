//! Modules among other things: the output of a crash, logs of several kernels, traces, and Triton's cache.

use serde_json::{Value, json};

use crate::check::RACY;
use crate::sandbox::{KERNEL, Run, Sandbox};

const ASSERTION: &str = "python3: SmallVector.h:310: T &back(): Assertion `!empty()' failed.\n";
const TRACEBACK: &str =
    "k.py:9:0: error: Failures have been detected while processing an MLIR pass pipeline
Traceback (most recent call last):
  File \"k.py\", line 47, in <module>
RuntimeError: PassManager::run failed
";

fn check(sandbox: &Sandbox, arguments: &str) -> Run {
    Run::of(&mut sandbox.check_command(arguments))
}

fn reproducer(module: &str, pipeline: &str) -> String {
    format!(
        "{module}\n{{-#\n  external_resources: {{\n    mlir_reproducer: {{\n      pipeline: \"builtin.module({pipeline})\",\n      \
         disable_threading: false,\n      verify_each: true\n    }}\n  }}\n#-}}\n"
    )
}

fn crash(module: &str, pipeline: &str) -> String {
    [ASSERTION, &reproducer(module, pipeline), TRACEBACK].concat()
}

fn dump(class: &str, pass: &str, module: &str) -> String {
    format!(
        "// -----// IR Dump Before {class} ({pass}) ('builtin.module' operation) //----- //\n{module}\n\n"
    )
}

/// A compilation of `module` that reaches the end of TTGIR, or one that stops before.
fn compilation(module: &str, finishes: bool) -> String {
    let mut log = dump("Inliner", "inline", module) + &dump("CSE", "cse", module);
    if finishes {
        log += &dump("SCFToControlFlowPass", "convert-scf-to-cf", module);
        log += &dump("GluonInline", "gluon-inline", module);
        log += &dump("CSE", "cse", "module {\n  llvm.func @lowered()\n}");
    }
    log
}

fn metadata(name: &str, stages: u32) -> Value {
    json!({
        "hash": format!("{name}{stages}"), "name": name, "arch": "sm90", "num_warps": 4, "num_ctas": 1,
        "num_stages": stages, "shared": 64, "triton_version": "3.6.0",
    })
}

fn compiled(name: &str, stages: u32, ttgir: &str) -> String {
    let files = json!({ format!("{name}.ptx"): ".version 8.7", format!("{name}.ttgir"): ttgir });
    let payload = json!({ "metadata": metadata(name, stages), "file_content": files });
    format!(
        "{}\n",
        json!({ "event_type": "compilation", "payload": payload })
    )
}

#[test]
fn the_output_of_a_crash_stands_for_its_module() {
    let sandbox = Sandbox::new();
    let clean = sandbox.opt("k.mlir").success();
    let with_locations = format!(
        "#loc = loc(\"k.py\":1:0)\n{} loc(#loc1)\n#loc1 = loc(\"a\"(#loc))\n",
        KERNEL.trim_end()
    );
    for log in [
        crash(KERNEL, "cse"),
        crash(&with_locations, "cse"),
        crash(KERNEL, "cse").replace('\n', "\r\n"),
        reproducer(KERNEL, "cse") + TRACEBACK,
        reproducer(KERNEL, "cse"),
        compilation(&with_locations.replace("double", "early"), false)
            + &reproducer(&with_locations, "cse"),
    ] {
        sandbox.write("log", &log);
        assert_eq!(sandbox.opt("log").success(), clean, "{log}");
    }
}

#[test]
fn an_error_in_the_module_of_a_crash_has_the_line_of_the_log() {
    let sandbox = Sandbox::new();
    sandbox.write("log", crash(&KERNEL.replace("muli", "mully"), "cse"));
    sandbox
        .opt("log")
        .assert_fails(1, "log:6:10: error: custom op 'arith.mully'");
    sandbox.write("log", [ASSERTION, TRACEBACK].concat());
    sandbox
        .opt("log")
        .assert_fails(1, "the output of a crash, but it has no module");
}

#[test]
fn each_crash_of_a_log_is_checked() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "log",
        crash(RACY, "convert-scf-to-cf") + &crash(KERNEL, "cse"),
    );
    let run = check(&sandbox, "log");
    assert!(
        run.stdout.starts_with("log (dump 1): fault (race)"),
        "{run:#?}"
    );
    assert!(run.stdout.contains("log (dump 2): ok"), "{run:#?}");
    assert_eq!(
        run.stderr
            .matches("the failed pipeline started from")
            .count(),
        1
    );
    sandbox.opt("log").assert_fails(1, "a log of 2 IR dumps");
    assert!(sandbox.opt("log --dump=2").success().contains("@double"));
}

#[test]
fn a_crash_that_is_cut_off_is_not_passed_over() {
    let sandbox = Sandbox::new();
    let (whole, second) = (crash(KERNEL, "cse"), crash(RACY, "cse"));
    for (mark, may_come_first) in [
        ("#", false),
        ("tt.func", true),
        ("{-#", false),
        ("mlir_repro", true),
    ] {
        let cut = &second[..second.find(mark).unwrap()];
        let mut logs = vec![
            [&whole, cut].concat(),
            whole.clone() + &cut[ASSERTION.len()..],
        ];
        logs.retain(|log| *log != whole);
        logs.extend(may_come_first.then(|| [cut, "\n", &whole].concat()));
        for log in logs {
            sandbox.write("log", &log);
            let run = check(&sandbox, "log");
            assert!(
                run.status == 2
                    && run.stderr.contains("this crash is cut off")
                    && run.stdout.contains("2 checked: 1 ok"),
                "{mark}: {run:#?}"
            );
            sandbox.opt("log").assert_fails(1, "a log of 2 IR dumps");
        }
    }
    sandbox.write("log", [KERNEL, &whole, KERNEL, "done\n"].concat());
    assert_eq!(
        check(&sandbox, "log").status,
        0,
        "a printed module is no crash"
    );
}

#[test]
fn a_reproducer_runs_or_names_the_first_pass_that_is_missing() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "log",
        crash(KERNEL, "tt.func(cse), fold{  max-iterations=3}"),
    );
    let run = sandbox.opt("log --run-reproducer --cse --dump-pass-pipeline");
    assert_eq!(run.stdout, sandbox.opt("k.mlir --cse").success());
    assert_eq!(
        run.stderr,
        "Pass Manager with 3 passes:\nbuiltin.module(\n  tt.func(\n    cse\n  ),\n  fold{max-iterations=3},\n  cse\n)\n"
    );

    sandbox.write(
        "log",
        crash(KERNEL, "cse, any(first-missing{x=1}), second-missing"),
    );
    sandbox.opt("log --run-reproducer").assert_fails(
        1,
        "log:14:42: error: cannot run the reproducer: there is no pass 'first-missing'",
    );
    sandbox
        .opt("k.mlir --run-reproducer")
        .assert_fails(1, "has no 'mlir_reproducer' block");
}

#[test]
fn a_kernel_that_did_not_finish_is_checked_and_named() {
    let sandbox = Sandbox::new();
    for (log, unfinished) in [
        (
            compilation(KERNEL, true) + &compilation(RACY, false),
            "(dump 7): fault",
        ),
        (
            compilation(RACY, false) + &compilation(KERNEL, true),
            "(dump 2): fault",
        ),
        (
            compilation(RACY, true) + &compilation(RACY, false),
            "(dump 7): fault",
        ),
        (
            compilation(KERNEL, true) + &dump("CSE", "cse", RACY),
            "(dump 6): fault",
        ),
    ] {
        sandbox.write("log", log);
        let run = check(&sandbox, "log");
        assert!(
            run.status == 1 && run.stdout.contains(unfinished) && run.stdout.contains("2 checked"),
            "{run:#?}"
        );
        assert_eq!(
            run.stderr
                .matches("dumps end before its final TTGIR")
                .count(),
            1
        );
    }
    sandbox.write("log", compilation(KERNEL, true).repeat(2));
    assert!(check(&sandbox, "log").success().contains("2 checked: 2 ok"));
}

#[test]
fn a_trace_of_tritonparse_stands_for_its_kernels() {
    let sandbox = Sandbox::new();
    let launch = "{\"event_type\": \"launch\", \"scale\": NaN}\n";
    let trace = [
        &compiled("double", 2, KERNEL),
        launch,
        &compiled("double", 2, KERNEL),
        &compiled("racy", 3, RACY).replace("\"arch\"", "\"NaN\\\"\": -Infinity, \"arch\""),
    ]
    .concat();
    sandbox.write("logs/trace.ndjson", &trace);

    let run = check(&sandbox, "logs");
    assert!(
        run.stdout.starts_with(
            "double[sm90, num_warps=4, num_ctas=1, num_stages=2, shared=64] (dump 1): ok"
        ),
        "{run:#?}"
    );
    assert!(
        run.stdout
            .contains("num_stages=3, shared=64] (dump 2): fault (race)")
            && run.stdout.contains("2 checked"),
        "{run:#?}"
    );
    assert!(
        sandbox
            .opt("logs/trace.ndjson --list-dumps")
            .success()
            .contains("   2  line 4       Kernel racy (sm90, ")
    );
    let run = sandbox.opt("logs/trace.ndjson --dump=double -v");
    assert_eq!(run.stdout, sandbox.opt("k.mlir").success());
    assert!(
        run.stderr.contains("read as Triton 3.6, as the trace says"),
        "{run:#?}"
    );
}

#[test]
fn what_a_trace_lacks_is_named() {
    let sandbox = Sandbox::new();
    let whole = compiled("double", 2, KERNEL);
    for (trace, message) in [
        (
            &whole[..whole.len() / 2],
            "t.ndjson:1:1: error: this event of the trace is not JSON",
        ),
        (
            &compiled("k", 2, "<file too large: 99 bytes>"),
            "only <file too large",
        ),
        (&whole.replace(".ttgir", ".ttir"), "has no TTGIR"),
        (
            &compiled("k", 2, "module {\n  ?\n}"),
            "t.ndjson:1/k.ttgir:2:3: error",
        ),
        (&format!("[{whole}]"), "as one JSON array"),
        ("{\"event_type\": \"launch\"}\n", "has no compilation"),
    ] {
        sandbox.write("t.ndjson", trace);
        check(&sandbox, "t.ndjson").assert_fails(2, message);
        sandbox.opt("t.ndjson").assert_fails(1, message);
    }
}

#[test]
fn a_kernel_in_the_cache_goes_by_its_function_and_configuration() {
    let sandbox = Sandbox::new();
    for (hash, json) in [
        ("A7", metadata("double", 2).to_string()),
        ("B7", "{\"name\": 1".into()),
    ] {
        sandbox.write(&format!("cache/{hash}/double.ttgir"), KERNEL);
        sandbox.write(&format!("cache/{hash}/double.json"), json);
    }
    let name = "double[sm90, num_warps=4, num_ctas=1, num_stages=2, shared=64]";
    let text = check(&sandbox, "cache").success();
    assert!(
        text.starts_with(&format!("{name}: ok")) && text.contains("\ncache/B7/double.ttgir: ok"),
        "{text}"
    );
    let report: Value =
        serde_json::from_str(&check(&sandbox, "cache --format=json").success()).unwrap();
    let first = &report["files"][0];
    assert_eq!(
        [&first["file"], &first["name"], &first["release"]],
        ["cache/A7/double.ttgir", name, "3.6"]
    );
}

#[test]
fn a_file_from_a_fork_gets_a_hint() {
    let sandbox = Sandbox::new();
    for (op, is_fork) in [
        (
            r#"%0 = "tt.get_program_id"() <{axis = 0 : i32, cluster = true}> : () -> i32"#,
            true,
        ),
        (
            r#"%0:2 = "tt.get_program_id"() <{axis = 0 : i32}> : () -> (i32, i32)"#,
            true,
        ),
        ("%id, %token = tt.get_program_id x : i32", true),
        ("ttng.wait_for_something_else", true),
        ("%0 = ub.poison : !ttg.channel<4>", true),
        ("%0 = tt.get_program_ib x : i32", false),
        ("%0, %1 = arith.constant 1 : i32", false),
    ] {
        sandbox.write(
            "k.mlir",
            format!("tt.func @f() {{\n  {op}\n  tt.return\n}}"),
        );
        for flags in ["", "--triton-version=3.6"] {
            let run = sandbox.opt(&format!("k.mlir {flags}"));
            assert_eq!(
                (run.status, run.stderr.contains("a fork of Triton")),
                (1, is_fork),
                "{run:#?}"
            );
        }
    }
}

#[test]
fn a_trace_overwrites_neither_an_input_nor_a_result() {
    let sandbox = Sandbox::new();
    sandbox.write("in/k.ttgir", KERNEL);
    for arguments in [
        "in/k.ttgir --trace=in/k.ttgir",
        "in --trace=./in/../in/k.ttgir",
    ] {
        check(&sandbox, arguments).assert_fails(2, "--trace would overwrite the input");
        sandbox
            .opt(&format!("{arguments} --output-dir=out"))
            .assert_fails(2, "--trace would overwrite the input");
    }
    sandbox
        .opt("k.mlir --trace=k.mlir")
        .assert_fails(2, "--trace would overwrite the input");
    sandbox
        .opt("k.mlir -o out.mlir --trace=out.mlir")
        .assert_fails(2, "--trace would overwrite the result");
    assert_eq!(
        [sandbox.read("in/k.ttgir"), sandbox.read("k.mlir")],
        [KERNEL; 2]
    );
}

#[cfg(unix)]
#[test]
fn a_name_cannot_send_control_codes_to_the_terminal() {
    let sandbox = Sandbox::new();
    let name = "\x1b]0;title\x07.ttgir";
    sandbox.write(name, KERNEL);
    for mut command in [sandbox.opt_command("-v"), sandbox.check_command("-v")] {
        let run = Run::of(command.arg(name).env("CLICOLOR_FORCE", "1"));
        assert!(
            run.stderr.starts_with("\u{fffd}]0;title\u{fffd}.ttgir:"),
            "{run:#?}"
        );
    }
}
