//! Triton's own kernels, through the binaries: each prints back, lowers and checks as its snapshots say.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use aref::cli::Input;
use libtest_mimic::{Arguments, Trial};

fn main() {
    let trial = |file: Input| {
        Trial::test(file.relative.display().to_string(), move || {
            Kernel(file.relative).test();
            Ok(())
        })
    };
    let files = Input::find(&[corpus()], &["mlir", "ttir", "ttgir"]);
    assert!(!files.is_empty());
    let trials = files.into_iter().map(trial).collect();
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

fn corpus() -> PathBuf {
    PathBuf::from_iter([env!("CARGO_MANIFEST_DIR"), "..", "tests", "corpus"])
}

/// The lines of `text` without the names of values. Triton names some after locations that it does not print.
fn unnamed(text: &str) -> Vec<String> {
    let is_in_name = |c: char| c.is_ascii_alphanumeric() || "_-.".contains(c);
    let without_names = |line: &str| {
        let pieces = line.split('%');
        pieces.map(|it| it.trim_start_matches(is_in_name)).collect()
    };
    text.trim().lines().map(without_names).collect()
}

/// A file, by its path in the corpus.
struct Kernel(PathBuf);

impl Kernel {
    fn test(&self) {
        let mut text = fs::read(corpus().join(&self.0)).unwrap();
        let printed = self.opt(&["--mlir-print-debuginfo"], &text);
        assert_eq!(unnamed(&printed), unnamed(str::from_utf8(&text).unwrap()));

        if let Some(pass) = self.pass() {
            self.assert_snapshot("lowered", &self.opt(&[&pass], &text));
            text = self.opt(&[&pass, "--mlir-print-debuginfo"], &text).into();
        }
        let checked = self.run(env!("CARGO_BIN_EXE_aref-check"), &[], &text);
        let status = checked.status.code().expect("no signal");
        let report = String::from_utf8(checked.stdout).unwrap();
        self.assert_snapshot("report", &format!("exit {status}\n{report}"));
    }

    fn folder(&self) -> &Path {
        self.0.parent().unwrap()
    }

    /// Its name, and the endings that tell its stage.
    fn name_and_stage(&self) -> (&str, &str) {
        let name = self.0.file_name().unwrap().to_str().unwrap();
        name.split_once('.').unwrap()
    }

    /// The flag of the pass that Triton runs next.
    fn pass(&self) -> Option<String> {
        let staged = |pass| Some(format!("--{pass}=num-stages={}", self.stage_count()));
        match self.name_and_stage().1 {
            "pre.mlir" => staged("tritongpu-automatic-warp-specialization"),
            "in.mlir" => staged("nvws-lower-aref"),
            "wg.mlir" => Some("--nvws-lower-warp-group".into()),
            _ => None,
        }
    }

    fn stage_count(&self) -> String {
        let table = corpus().join(self.folder()).join("num-stages.tsv");
        let table = fs::read_to_string(table).unwrap();
        let mut rows = table.lines().filter_map(|line| line.split_once('\t'));
        let row = rows.find(|row| row.0 == self.name_and_stage().0);
        row.expect("the kernel has a stage count").1.into()
    }

    fn opt(&self, flags: &[&str], text: &[u8]) -> String {
        let output = self.run(env!("CARGO_BIN_EXE_aref-opt"), flags, text);
        let messages = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success(), "{messages}");
        String::from_utf8(output.stdout).unwrap()
    }

    fn run(&self, program: &str, flags: &[&str], text: &[u8]) -> Output {
        let mut command = Command::new(program);
        command.arg("-").args(flags).current_dir(corpus());
        if self.folder() != Path::new("protocols") {
            command.arg("--triton-version").arg(self.folder());
        }
        command.env("NO_COLOR", "1").stdin(Stdio::piped());
        command.stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        child.stdin.take().unwrap().write_all(text).unwrap();
        child.wait_with_output().unwrap()
    }

    fn assert_snapshot(&self, kind: &str, text: &str) {
        let (name, stage) = self.name_and_stage();
        let mut settings = insta::Settings::clone_current();
        settings.set_snapshot_path(corpus().join("snapshots").join(self.folder()));
        settings.set_prepend_module_to_snapshot(false);
        settings.set_omit_expression(true);
        let name = format!("{name}.{}.{kind}", stage.trim_end_matches(".mlir"));
        settings.bind(|| insta::assert_snapshot!(name, text));
    }
}
