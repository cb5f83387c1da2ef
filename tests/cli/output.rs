//! `-o`.

use crate::sandbox::{KERNEL, Run, Sandbox};

#[test]
fn the_target_is_replaced_only_on_success() {
    let sandbox = Sandbox::new();
    sandbox.write("half.mlir", format!("{KERNEL}// -----\nbroken"));
    sandbox.write("out.mlir", "precious");
    sandbox
        .opt("half.mlir --split-input-file -o out.mlir")
        .assert_fails(1, "half.mlir:10:1: error");
    sandbox
        .opt("half.mlir -o new.mlir")
        .assert_fails(1, "error");
    assert_eq!(sandbox.read("out.mlir"), "precious");
    assert_eq!(sandbox.opt("k.mlir -o out.mlir").success(), "");
    assert_eq!(sandbox.read("out.mlir"), format!("{KERNEL}\n"));
    assert_eq!(
        sandbox.path("").read_dir().unwrap().count(),
        3,
        "no draft is left"
    );
}

#[test]
fn a_file_can_be_rewritten_in_place() {
    let sandbox = Sandbox::new();
    let expected = sandbox.opt("k.mlir --cse").success();
    sandbox.opt("k.mlir --cse -o k.mlir").success();
    assert_eq!(sandbox.read("k.mlir"), expected);
}

#[test]
fn an_input_is_not_replaced_by_a_part_of_it_or_by_something_else() {
    let sandbox = Sandbox::new();
    let crash = include_str!("../../docs/examples/crash.log");
    let reproducer = &crash[crash.find("module {").unwrap()..crash.find("#-}").unwrap() + 4];
    let dumps = format!("// -----// IR Dump Before CSE (cse) //----- //\n{KERNEL}").repeat(2);
    for (text, flags) in [
        (crash, ""),
        (reproducer, ""),
        (&dumps, "--dump=2"),
        (&dumps, "--list-dumps"),
        (KERNEL, "--print-aref-graph"),
        ("broken // expected-error {{}}", "--verify-diagnostics"),
    ] {
        sandbox.write("in", text);
        sandbox
            .opt(&format!("in {flags} -o ./in"))
            .assert_fails(1, "-o would overwrite the input './in'");
        assert_eq!(sandbox.read("in"), text);
        sandbox.opt(&format!("in {flags} -o out")).success();
    }
    sandbox.write("in", format!("// a remark\n{KERNEL}// -----\n{KERNEL}"));
    sandbox.opt("in --split-input-file -o in").success();
    assert_eq!(sandbox.read("in").matches("@double").count(), 2);
}

#[test]
fn the_checkers_outputs_replace_neither_each_other_nor_what_it_reads() {
    let sandbox = Sandbox::new();
    let files = [
        ("cache/racy.ttgir", crate::check::RACY),
        ("cache/racy.json", r#"{"name": "squares", "num_warps": 4}"#),
        ("cache/early_release.py", "# beside the IR"),
        ("early_release.py", "# in the working directory"),
        ("aref.toml", "baseline = 'known.json'"),
        ("known.json", r#"{"version": 1, "findings": []}"#),
    ];
    files
        .iter()
        .for_each(|(name, text)| sandbox.write(name, text));
    let check = |flags: &str| Run::of(&mut sandbox.check_command(&format!("cache {flags}")));
    for (name, text) in files {
        for flag in ["--html", "--trace"] {
            let run = check(&format!("{flag} {name}"));
            assert!(
                run.status == 2 && run.stderr.contains("would overwrite the input"),
                "{run:#?}"
            );
            assert_eq!(sandbox.read(name), text);
        }
    }
    for other in ["--trace", "--write-baseline"] {
        check(&format!("--html new {other} cache/../new")).assert_fails(2, "would both write");
    }
    assert!(!sandbox.path("new").exists());
    assert_eq!(check("--html new --write-baseline known.json").status, 0);
}

#[test]
fn a_target_that_cannot_be_written_is_an_error() {
    Sandbox::new()
        .opt("k.mlir -o no/such/folder")
        .assert_fails(1, "cannot write 'no/such/folder'");
}

#[cfg(unix)]
#[test]
fn links_permissions_and_devices_survive() {
    use std::fs;
    use std::os::unix::fs::{PermissionsExt, symlink};

    let sandbox = Sandbox::new();
    sandbox.write("real.mlir", "old");
    fs::set_permissions(sandbox.path("real.mlir"), fs::Permissions::from_mode(0o640)).unwrap();
    symlink("real.mlir", sandbox.path("link.mlir")).unwrap();
    sandbox.opt("k.mlir -o link.mlir").success();
    assert!(sandbox.path("link.mlir").is_symlink());
    assert_eq!(sandbox.read("real.mlir"), format!("{KERNEL}\n"));
    assert_eq!(
        sandbox
            .path("real.mlir")
            .metadata()
            .unwrap()
            .permissions()
            .mode()
            & 0o777,
        0o640
    );
    assert_eq!(
        sandbox.opt("k.mlir -o /dev/stdout").success(),
        format!("{KERNEL}\n")
    );
}
