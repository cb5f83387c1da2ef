//! A scratch folder in which to run the binaries.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Stdio};

/// A function in which `--cse` finds one op to merge.
pub const KERNEL: &str = "\
module {
  tt.func @double(%arg0: i32) -> i32 {
    %0 = arith.addi %arg0, %arg0 : i32
    %1 = arith.addi %arg0, %arg0 : i32
    %2 = arith.muli %0, %1 : i32
    tt.return %2 : i32
  }
}
";

pub struct Sandbox(tempfile::TempDir);

#[derive(Debug, PartialEq)]
pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Sandbox {
    /// A folder that holds [`KERNEL`] as `k.mlir`.
    pub fn new() -> Self {
        let sandbox = Self(tempfile::tempdir().unwrap());
        sandbox.write("k.mlir", KERNEL);
        sandbox
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// `program` with `arguments`, which spaces separate.
    pub fn command(&self, program: &str, arguments: &str) -> Command {
        let mut command = Command::new(program);
        command
            .args(arguments.split_whitespace())
            .current_dir(&self.0)
            .stdin(Stdio::null());
        command.env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE");
        command
    }

    pub fn opt_command(&self, arguments: &str) -> Command {
        self.command(env!("CARGO_BIN_EXE_aref-opt"), arguments)
    }

    pub fn check_command(&self, arguments: &str) -> Command {
        self.command(env!("CARGO_BIN_EXE_aref-check"), arguments)
    }

    pub fn opt(&self, arguments: &str) -> Run {
        Run::of(&mut self.opt_command(arguments))
    }
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            status: output.status.code().expect("no signal"),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    /// The output of a run that succeeded and had nothing to say.
    #[track_caller]
    pub fn success(self) -> String {
        assert_eq!((self.status, &*self.stderr), (0, ""));
        self.stdout
    }

    #[track_caller]
    pub fn assert_fails(&self, status: i32, message: &str) {
        assert!(
            self.status == status && self.stdout.is_empty() && self.stderr.contains(message),
            "{self:#?}"
        );
    }
}
