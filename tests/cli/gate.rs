//! `aref-check` as a gate: baselines, settings, and the formats for editors, review tools and browsers.

use serde_json::{Value, json};

use crate::check::RACY;
use crate::sandbox::{KERNEL, Run, Sandbox};

const HANGING: &str = include_str!("../corpus/protocols/wrong_initial_phase_fault.ttgir");
/// Its one finding is a warning.
const LATE: &str = include_str!("../corpus/3.6/mm_tma_s3.in.mlir");

fn project() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("racy.ttgir", RACY);
    sandbox.write("hanging.ttgir", HANGING);
    sandbox.write("late.mlir", LATE);
    let source = include_str!("../../docs/examples/early_release.py");
    sandbox.write("early_release.py", source);
    sandbox
}

fn check(sandbox: &Sandbox, arguments: &str) -> Run {
    Run::of(&mut sandbox.check_command(arguments))
}

fn parsed(run: &Run) -> Value {
    serde_json::from_str(&run.stdout).unwrap()
}

#[test]
fn known_findings_pass_new_ones_fail_and_stale_ones_are_named() {
    let sandbox = project();
    assert_eq!(
        check(&sandbox, "racy.ttgir --write-baseline known.json").status,
        0
    );

    let known = check(&sandbox, "racy.ttgir --baseline known.json").success();
    assert_eq!(
        known,
        "racy.ttgir: known: @squares has 1 known finding, and no new fault\n"
    );

    let new = check(&sandbox, "racy.ttgir hanging.ttgir --baseline known.json");
    assert!(
        new.status == 1 && new.stdout.contains("fault (deadlock)"),
        "{new:#?}"
    );
    assert!(
        new.stdout
            .ends_with("1 with a fault, 0 undecided, 0 unreadable, 1 with only known faults\n")
    );

    let mended = check(&sandbox, "racy.ttgir --assume n<=2 --baseline known.json");
    assert_eq!(mended.status, 0);
    assert!(
        mended
            .stderr
            .contains("stale entry: race in @squares on full, tiles"),
        "{mended:#?}"
    );
}

#[test]
fn a_finding_keeps_its_identity_when_lines_names_and_files_move() {
    let sandbox = project();
    check(&sandbox, "racy.ttgir --write-baseline known.json");
    let moved = RACY
        .replace("early_release.py\":", "src/moved.py\":1")
        .replace("%tiles", "%tiles_7");
    sandbox.write("cache/OTHERHASH/squares.ttgir", format!("\n\n{moved}"));
    check(&sandbox, "cache --baseline known.json").success();

    sandbox.write("renamed.ttgir", RACY.replace("@squares", "@cubes"));
    assert_eq!(
        check(&sandbox, "renamed.ttgir --baseline known.json").status,
        1
    );
}

#[test]
fn a_baseline_of_format_version_1_opens() {
    let sandbox = project();
    let entry = json!({
        "kernel": "squares", "kind": "race", "names": ["full", "tiles"], "count": 1,
        "ops": ["ttng.async_tma_copy_global_to_local", "ttng.warp_group_dot"],
    });
    let text = json!({ "version": 1, "findings": [entry] }).to_string();
    sandbox.write("known.json", format!("\u{feff}{text}\r\n"));
    let report = parsed(&check(
        &sandbox,
        "racy.ttgir --baseline known.json --format=json",
    ));
    let file = &report["files"][0];
    assert_eq!(
        (&file["verdict"], &file["fails"]),
        (&json!("fault"), &json!(false))
    );
    assert_eq!(file["kernels"][0]["findings"][0]["known"], true);
    assert!(
        file["report"]
            .as_str()
            .unwrap()
            .starts_with("known: @squares")
    );
    assert_eq!(
        (&report["known"], &report["stale"]),
        (&json!(1), &json!([]))
    );
}

#[test]
fn a_baseline_that_cannot_be_used_or_written_is_an_error() {
    let sandbox = project();
    for (text, problem) in [
        (
            "{\"version\": 2, \"findings\": {}}",
            "it has format version 2, and this aref reads 1",
        ),
        ("{\"findings\": []}", "missing field `version`"),
        ("{\n  oops", "at line 2 column 3"),
    ] {
        sandbox.write("known.json", text);
        check(&sandbox, "racy.ttgir --baseline known.json").assert_fails(2, problem);
    }
    check(&sandbox, "racy.ttgir --baseline missing.json")
        .assert_fails(2, "cannot read 'missing.json'");
    check(&sandbox, "racy.ttgir --html racy.ttgir").assert_fails(2, "would overwrite the input");
    for other in ["racy.ttgir", "early_release.py", "known.json"] {
        check(&sandbox, &format!("racy.ttgir --write-baseline {other}"))
            .assert_fails(2, "--write-baseline replaces only a baseline");
    }
    assert_eq!(sandbox.read("known.json"), "{\n  oops");
}

/// A project whose baseline has the race of `racy.ttgir`, with that kernel also mended and undecided.
fn project_with_baseline() -> Sandbox {
    let sandbox = project();
    check(&sandbox, "racy.ttgir --write-baseline known.json");
    let mended = KERNEL.replace("@double", "@squares");
    sandbox.write("mended.ttgir", &mended);
    let three_ctas = "module attributes {\"ttg.num-ctas\" = 3 : i32} {";
    sandbox.write("undecided.ttgir", mended.replace("module {", three_ctas));
    sandbox
}

#[test]
fn only_a_kernel_that_was_checked_to_the_end_loses_its_entries() {
    let sandbox = project_with_baseline();
    let before = sandbox.read("known.json");
    for (inputs, status, is_stale) in [
        ("undecided.ttgir", 3, false),
        ("mended.ttgir undecided.ttgir", 3, false),
        ("mended.ttgir missing.ttgir", 2, false),
        ("k.mlir", 0, false),
        ("mended.ttgir", 0, true),
    ] {
        let run = check(&sandbox, &format!("{inputs} --baseline known.json"));
        assert_eq!(run.stderr.contains("stale"), is_stale, "{run:#?}");
        let run = check(&sandbox, &format!("{inputs} --write-baseline known.json"));
        assert_eq!(run.status, status, "{run:#?}");
        assert_eq!(sandbox.read("known.json") != before, is_stale, "{inputs}");
    }
}

#[test]
fn wrong_usage_leaves_the_baseline_as_it_was() {
    let sandbox = project_with_baseline();
    let before = sandbox.read("known.json");
    let run = check(
        &sandbox,
        "mended.ttgir --assume typo>1 --write-baseline known.json",
    );
    assert_eq!((run.status, sandbox.read("known.json")), (2, before));
}

#[test]
fn the_settings_assume_and_accept_for_one_kernel() {
    let sandbox = project();
    let settings = "[project]\nname = 'k'\n[tool.aref.kernels.squares]\nassume = ['n <= 2']\n";
    sandbox.write("pyproject.toml", settings);
    assert!(check(&sandbox, "racy.ttgir").success().contains("given n"));
    assert_eq!(check(&sandbox, "hanging.ttgir").status, 1);
    assert_eq!(check(&sandbox, "racy.ttgir --no-config").status, 1);

    for (rule, status) in [
        ("kind = 'race', name = 'tiles', reason = 'tracked'", 0),
        ("kind = 'race'", 0),
        ("kind = 'race', name = '%tiles'", 0),
        ("kind = 'race', name = '%tiles[0]'", 0),
        ("kind = 'race', name = '%18'", 2),
        ("kind = 'race', name = 'sums'", 1),
        ("kind = 'deadlock'", 1),
    ] {
        sandbox.write(
            "aref.toml",
            format!("[kernels.squares]\naccept = [{{ {rule} }}]"),
        );
        assert_eq!(check(&sandbox, "racy.ttgir").status, status, "{rule}");
    }
}

#[test]
fn a_setting_that_applies_to_nothing_is_named() {
    let sandbox = project();
    sandbox.write("cache/racy.ttgir", RACY);
    for (settings, warning, is_said_of_one_file) in [
        (
            "[kernels.sqaures]",
            "kernel 'sqaures', which was not found; did you mean 'squares'?",
            true,
        ),
        (
            "[kernels.matmul]",
            "kernel 'matmul', which was not found",
            false,
        ),
        (
            "assume = ['nn <= 2']",
            "input 'nn', which was not found; did you mean 'n'?",
            true,
        ),
        (
            "assume = ['k >= 1']",
            "input 'k', which was not found",
            false,
        ),
        (
            "kernels.squares.accept = [{ kind = 'race', name = 'tile' }]",
            "accept race on 'tile' in @squares, which was not found; there is one on full, tiles",
            true,
        ),
    ] {
        sandbox.write("aref.toml", settings);
        let says = |arguments| check(&sandbox, arguments).stderr.contains(warning);
        assert!(says("cache") && says("cache --format=json"), "{settings}");
        assert_eq!(says("racy.ttgir"), is_said_of_one_file, "{settings}");
    }
    sandbox.write(
        "aref.toml",
        "assume = ['n >= 1']\nkernels.squares.accept = [{ kind = 'race' }]",
    );
    check(&sandbox, "cache").success();
}

#[test]
fn the_settings_are_found_above_the_working_directory() {
    let sandbox = project();
    check(&sandbox, "racy.ttgir --write-baseline known.json");
    sandbox.write("aref.toml", "strict = true\nbaseline = 'known.json'");
    sandbox.write("below/pyproject.toml", "[tool.ruff]");
    let status = |file| {
        Run::of(
            sandbox
                .check_command(file)
                .current_dir(sandbox.path("below")),
        )
        .status
    };
    assert_eq!([status("../racy.ttgir"), status("../late.mlir")], [0, 1]);
}

#[test]
fn a_mistake_in_the_settings_is_a_located_error() {
    let sandbox = project();
    for (settings, problem) in [
        (
            "\nstrickt = true",
            "aref.toml:2:1: error: unknown field `strickt`",
        ),
        (
            "[kernels.squares]\nasume = []",
            "aref.toml:2:1: error: unknown field `asume`",
        ),
        (
            "[kernels.k]\naccept = [{ kind = 'rase' }]",
            "unknown variant `rase`",
        ),
        ("assume = ['n >']", "aref.toml:1:"),
    ] {
        sandbox.write("aref.toml", settings);
        check(&sandbox, "racy.ttgir").assert_fails(2, problem);
    }
    sandbox.write("aref.toml", "[kernels.squares]\nassume = ['count <= 2']");
    let run = check(&sandbox, "racy.ttgir");
    assert!(
        run.status == 2 && run.stderr.contains("has no input called 'count'"),
        "{run:#?}"
    );
}

#[test]
fn short_gives_one_line_for_each_finding_and_quiet_only_what_fails() {
    let sandbox = project();
    let run = check(&sandbox, "racy.ttgir late.mlir k.mlir --format=short");
    let lines: Vec<&str> = run.stdout.lines().collect();
    assert_eq!((run.status, lines.len()), (1, 2), "{run:#?}");
    assert!(lines[0].starts_with("early_release.py:26:9: error: race in @squares: "));
    assert!(lines[1].contains(": warning: late commit in @mm_tma: "));

    assert_eq!(
        check(&sandbox, "racy.ttgir late.mlir --format=short --quiet")
            .stdout
            .lines()
            .count(),
        1
    );
    assert_eq!(check(&sandbox, "k.mlir late.mlir --quiet").success(), "");
    assert!(
        check(&sandbox, "k.mlir racy.ttgir --quiet")
            .stdout
            .starts_with("racy.ttgir: fault (race)")
    );
}

#[test]
fn sarif_points_at_python_lines_and_marks_what_is_known() {
    let sandbox = project();
    check(&sandbox, "hanging.ttgir --write-baseline known.json");
    let source = sandbox
        .path("my kernels/#1.py")
        .display()
        .to_string()
        .replace('\\', "/");
    sandbox.write("racy.ttgir", RACY.replace("early_release.py", &source));
    let run = check(
        &sandbox,
        "racy.ttgir hanging.ttgir missing --baseline known.json --format=sarif",
    );
    let log = parsed(&run);
    assert_eq!((run.status, &log["version"]), (1, &json!("2.1.0")));

    let results = &log["runs"][0]["results"];
    let place = &results[0]["locations"][0]["physicalLocation"];
    assert!(
        place["artifactLocation"]["uri"]
            .as_str()
            .unwrap()
            .ends_with("my%20kernels/%231.py")
    );
    assert_eq!(
        place["region"],
        json!({ "startLine": 26, "startColumn": 9 })
    );
    assert_eq!(
        (&results[0]["ruleId"], &results[0]["suppressions"]),
        (&json!("race"), &json!([]))
    );
    assert_eq!(results[1]["suppressions"], json!([{ "kind": "external" }]));
    assert_eq!(
        log["runs"][0]["invocations"][0]["executionSuccessful"],
        false
    );
}

#[test]
fn the_page_marks_the_cycle_and_keeps_text_as_text() {
    let sandbox = project();
    sandbox.write("racy.ttgir", RACY.replace("@squares", "@\"<script>\""));
    let source = sandbox
        .read("early_release.py")
        .replace('\n', " # <img src=x>\n");
    sandbox.write("early_release.py", source);
    assert_eq!(
        check(&sandbox, "racy.ttgir hanging.ttgir --html report.html").status,
        1
    );

    let page = sandbox.read("report.html");
    assert!(page.contains("@&lt;script&gt;") && page.contains("# &lt;img src=x&gt;"));
    assert!(!page.contains("<script") && !page.contains("<img") && !page.contains("href="));
    assert!(
        page.contains("<i>1</i> waits for <i>2</i>")
            && page.contains("<i>2</i> waits for <i>1</i>")
    );
    assert_eq!(page.matches("class=\"culprit\"").count(), 4);
}

#[test]
fn a_name_can_neither_start_a_line_nor_send_a_control_code() {
    let sandbox = project();
    let odd = |text: &str| {
        text.replace("@squares", r#"@"k\0AFORGED\1B""#)
            .replace("\"tiles\"", r#""t\0AFORGED\1B""#)
            .replace("early_release.py", r"e\0AFORGED\1B")
    };
    sandbox.write("racy.ttgir", odd(RACY));
    check(&sandbox, "racy.ttgir --write-baseline known.json");
    for flags in [
        "",
        "--baseline known.json",
        "--baseline known.json --assume n<=2",
    ] {
        let run = check(&sandbox, &format!("racy.ttgir --html page {flags}"));
        for text in [run.stdout + &run.stderr, sandbox.read("page")] {
            assert!(text.contains("k\u{fffd}FORGED\u{fffd}"), "{text}");
            assert!(
                !text.contains("\nFORGED") && !text.contains('\x1b'),
                "{text}"
            );
        }
    }
}

#[test]
fn a_report_speaks_in_the_authors_words() {
    let sandbox = project();
    let report = parsed(&check(&sandbox, "racy.ttgir --format=json"));
    let fault = &report["files"][0]["kernels"][0];
    let copy = &fault["culprits"][0];
    assert_eq!(
        (&copy["partition"], &copy["name"]),
        (&json!("partition0"), &json!("load"))
    );
    assert_eq!(copy["trips"][0]["number"], 3);
    assert_eq!(fault["allocations"][0]["name"], "%tiles");
    assert!(fault["hint"].is_string());

    // Without the source there are only the IR's names for partitions.
    std::fs::remove_file(sandbox.path("early_release.py")).unwrap();
    assert!(
        check(&sandbox, "racy.ttgir")
            .stdout
            .contains("@squares: partition0 copies")
    );
}

#[test]
fn a_fix_is_offered_only_if_the_kernel_then_passes() {
    let sandbox = project();
    let has_fix = |arguments| {
        check(&sandbox, arguments)
            .stdout
            .contains("fix: flip the phase of this wait")
    };
    assert!(has_fix("hanging.ttgir"));
    assert!(!has_fix("hanging.ttgir --no-fixes"));

    // With a second slip, flipping the phase is no longer enough.
    sandbox.write("hanging.ttgir", HANGING.replace(", 8192", ", 4096"));
    let run = check(&sandbox, "hanging.ttgir");
    assert!(run.status == 1 && !run.stdout.contains("fix:"), "{run:#?}");
}
