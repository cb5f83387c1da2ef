//! `-o`.

use crate::sandbox::{KERNEL, Sandbox};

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
