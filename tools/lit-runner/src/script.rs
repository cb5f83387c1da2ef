//! Turns a test's `RUN:` lines into pipelines of commands.

use std::mem;
use std::path::Path;

use crate::Failure;

/// lit keywords that change whether or how a test runs.
const UNSUPPORTED_KEYWORDS: [&str; 5] = [
    "XFAIL:",
    "REQUIRES:",
    "UNSUPPORTED:",
    "DEFINE:",
    "ALLOW_RETRIES:",
];
const OPERATORS: [&str; 6] = ["2>&1", "2>", "&&", "|", ">", "<"];

/// What `%s`, `%S` and `%t` stand for.
pub(crate) struct Paths<'a> {
    pub test: &'a Path,
    pub temporary: &'a Path,
}

#[derive(Default)]
pub(crate) struct Command {
    pub words: Vec<String>,
    pub stdin_file: Option<String>,
    pub stdout_file: Option<String>,
    pub stderr_file: Option<String>,
    pub stderr_to_stdout: bool,
}

pub(crate) type Pipeline = Vec<Command>;

/// The text of each `RUN:` line, with lines that end in a backslash joined to the next.
pub(crate) fn run_lines(test: &str) -> Result<Vec<String>, Failure> {
    let mut lines = Vec::new();
    let mut unfinished = String::new();
    for line in test.lines() {
        if let Some((_, command)) = line.split_once("RUN:") {
            match command.trim().strip_suffix('\\') {
                Some(start) => unfinished += start,
                None => lines.push(mem::take(&mut unfinished) + command.trim()),
            }
        } else if let Some(keyword) = UNSUPPORTED_KEYWORDS
            .iter()
            .find(|keyword| line.contains(**keyword))
        {
            return Err(format!("the lit keyword {keyword} is not supported"));
        }
    }
    if !unfinished.is_empty() {
        return Err("the last RUN: line ends in a backslash".into());
    }
    if lines.is_empty() {
        return Err("the test has no RUN: line".into());
    }
    Ok(lines)
}

/// The pipelines of one line, which `&&` joins.
pub(crate) fn parse(line: &str, paths: &Paths) -> Result<Vec<Pipeline>, Failure> {
    let (mut pipelines, mut pipeline, mut command) = (Vec::new(), Vec::new(), Command::default());
    let mut rest = line.trim_start();
    while !rest.is_empty() {
        let operator = OPERATORS
            .into_iter()
            .find(|operator| rest.starts_with(operator));
        rest = rest[operator.map_or(0, str::len)..].trim_start();
        match operator {
            Some("|") => pipeline.push(mem::take(&mut command)),
            Some("&&") => {
                pipeline.push(mem::take(&mut command));
                pipelines.push(mem::take(&mut pipeline));
            }
            Some("2>&1") => command.stderr_to_stdout = true,
            Some(">") if command.stderr_to_stdout => return Err("put `2>&1` after `>`".into()),
            Some(">") => command.stdout_file = Some(take_word(&mut rest, paths)?),
            Some("2>") => command.stderr_file = Some(take_word(&mut rest, paths)?),
            Some(_) => command.stdin_file = Some(take_word(&mut rest, paths)?),
            None => command.words.push(take_word(&mut rest, paths)?),
        }
    }
    pipeline.push(command);
    pipelines.push(pipeline);
    Ok(pipelines)
}

/// Takes one word off `rest`, with its quotes removed and its substitutions made.
fn take_word(rest: &mut &str, paths: &Paths) -> Result<String, Failure> {
    let (mut word, mut quote, mut end) = (String::new(), None, rest.len());
    let mut characters = rest.char_indices();
    while let Some((at, character)) = characters.next() {
        match (character, quote) {
            ('%', _) => match characters.next().map(|(_, letter)| letter) {
                Some('s') => word += &paths.test.to_string_lossy(),
                Some('S') => word += &paths.test.parent().unwrap_or(paths.test).to_string_lossy(),
                Some('t') => word += &paths.temporary.to_string_lossy(),
                Some('%') => word.push('%'),
                _ => return Err("only %s, %S, %t and %% are substituted".into()),
            },
            ('\'' | '"', None) => quote = Some(character),
            (_, Some(open)) if character == open => quote = None,
            (' ' | '\t' | '|' | '&' | '<' | '>', None) => {
                end = at;
                break;
            }
            (';' | '*' | '`' | '$' | '\\', None) => {
                return Err(format!("`{character}` is supported only in quotes"));
            }
            _ => word.push(character),
        }
    }
    if quote.is_some() {
        return Err("a quote is not closed".into());
    }
    if end == 0 {
        return Err(format!("expected a word at `{rest}`"));
    }
    *rest = rest[end..].trim_start();
    Ok(word)
}
