//! Runs a pipeline one command at a time. Any command that fails, fails the pipeline, as with `pipefail`.

use std::io::{self, Read, Write};
use std::path::Path;
use std::{env, fs, process, thread};

use crate::script::Command;
use crate::{Failure, filecheck};

/// The exit status of a Rust program that panicked. `not` takes it for a crash.
const PANIC_STATUS: i32 = 101;

pub(crate) struct Shell<'a> {
    pub tools: &'a Path,
    /// The working directory.
    pub folder: &'a Path,
}

#[derive(Default)]
struct Outcome {
    /// `None` after a signal.
    status: Option<i32>,
    stdout: Vec<u8>,
    stderr: Vec<u8>,
}

impl Shell<'_> {
    pub fn run(&self, pipeline: &[Command]) -> Result<(), Failure> {
        pipeline
            .iter()
            .try_fold(Vec::new(), |piped, command| {
                self.run_command(command, piped)
            })
            .map(drop)
    }

    /// Returns what the command sends down the pipe.
    fn run_command(&self, command: &Command, piped: Vec<u8>) -> Result<Vec<u8>, Failure> {
        let must_fail = command.words.first().is_some_and(|word| word == "not");
        let (program, arguments) = command.words[must_fail.into()..]
            .split_first()
            .ok_or("a command is empty")?;
        let describe = |error: io::Error| format!("{program}: {error}");
        let stdin = match &command.stdin_file {
            Some(file) => fs::read(self.folder.join(file)).map_err(describe)?,
            None => piped,
        };
        let mut outcome = match program.as_str() {
            "FileCheck" => match filecheck::run(arguments, &String::from_utf8_lossy(&stdin))? {
                Ok(()) => Outcome {
                    status: Some(0),
                    ..Outcome::default()
                },
                Err(mismatch) => Outcome {
                    status: Some(1),
                    stderr: mismatch.into_bytes(),
                    ..Outcome::default()
                },
            },
            _ => self
                .spawn(program, arguments, &stdin, command.stderr_to_stdout)
                .map_err(describe)?,
        };
        let problem = match outcome.status {
            None | Some(PANIC_STATUS) => "crashed",
            Some(0) if must_fail => "succeeded under `not`",
            Some(status) if status != 0 && !must_fail => "failed",
            Some(_) => {
                for (file, bytes) in [
                    (&command.stdout_file, &mut outcome.stdout),
                    (&command.stderr_file, &mut outcome.stderr),
                ] {
                    if let Some(file) = file {
                        fs::write(self.folder.join(file), std::mem::take(bytes))
                            .map_err(describe)?;
                    }
                }
                return Ok(outcome.stdout);
            }
        };
        Err(format!(
            "{program} {problem}\n{}",
            String::from_utf8_lossy(&[outcome.stderr, outcome.stdout].concat())
        ))
    }

    fn spawn(
        &self,
        program: &str,
        arguments: &[String],
        stdin: &[u8],
        merge_streams: bool,
    ) -> io::Result<Outcome> {
        let tool = self
            .tools
            .join(format!("{program}{}", env::consts::EXE_SUFFIX));
        let (mut stdout, stdout_end) = io::pipe()?;
        let stderr_end = if merge_streams {
            stdout_end.try_clone()?.into()
        } else {
            process::Stdio::piped()
        };
        let mut child = process::Command::new(if tool.is_file() {
            &tool
        } else {
            Path::new(program)
        })
        .args(arguments)
        .current_dir(self.folder)
        .env("NO_COLOR", "1")
        .stdin(process::Stdio::piped())
        .stdout(stdout_end)
        .stderr(stderr_end)
        .spawn()?;
        let mut stdin_end = child.stdin.take().expect("stdin is piped");
        thread::scope(|scope| {
            // A program is free to leave its input unread, so a failed write is no error.
            scope.spawn(move || stdin_end.write_all(stdin));
            let exit = scope.spawn(|| child.wait_with_output());
            let mut printed = Vec::new();
            stdout.read_to_end(&mut printed)?;
            let exit = exit.join().expect("waiting does not panic")?;
            Ok(Outcome {
                status: exit.status.code(),
                stdout: printed,
                stderr: exit.stderr,
            })
        })
    }
}
