//! A FileCheck that refuses what it does not know.
//!
//! Directives: plain, `-NEXT`, `-SAME`, `-EMPTY`, `-NOT`, `-DAG`, `-LABEL` and `-COUNT-n`, each with `{LITERAL}` or
//! without. Patterns: `{{regex}}`, `[[NAME:regex]]`, `[[NAME]]` and `[[@LINE+n]]`.

mod directive;
mod matcher;
mod pattern;

use std::fs;

use crate::Failure;

/// Whether the input matched. An `Err` around it means that the checks themselves were refused.
pub type Verdict = Result<(), Failure>;

/// FileCheck's flags.
#[derive(Default)]
struct Options {
    files: Vec<String>,
    prefixes: Vec<String>,
    implicit_nots: Vec<String>,
    input_file: Option<String>,
    allow_empty: bool,
    strict_whitespace: bool,
    match_full_lines: bool,
}

impl Options {
    fn parse(arguments: &[String]) -> Result<Self, Failure> {
        let mut options = Self::default();
        let mut words = arguments.iter().map(String::as_str);
        while let Some(word) = words.next() {
            if !word.starts_with('-') {
                options.files.push(word.into());
                continue;
            }
            let flag = word.trim_start_matches('-');
            let (name, attached) = flag
                .split_once('=')
                .map_or((flag, None), |(name, value)| (name, Some(value)));
            let mut value = || {
                attached
                    .or_else(|| words.next())
                    .ok_or(format!("{word} needs a value"))
            };
            match name {
                "check-prefix" | "check-prefixes" => options
                    .prefixes
                    .extend(value()?.split(',').map(String::from)),
                "implicit-check-not" => options.implicit_nots.push(value()?.into()),
                "input-file" => options.input_file = Some(value()?.into()),
                "allow-empty" => options.allow_empty = true,
                "strict-whitespace" => options.strict_whitespace = true,
                "match-full-lines" => options.match_full_lines = true,
                _ => return Err(format!("the FileCheck flag {word} is not supported")),
            }
        }
        if options.prefixes.is_empty() {
            options.prefixes.push("CHECK".into());
        }
        Ok(options)
    }

    /// `text` with plain line ends and, unless whitespace is strict, each run of blanks made one space.
    fn canonical(&self, text: &str) -> String {
        let mut result = String::with_capacity(text.len());
        for character in text.replace("\r\n", "\n").chars() {
            if self.strict_whitespace || !matches!(character, ' ' | '\t') {
                result.push(character);
            } else if !result.ends_with(' ') {
                result.push(' ');
            }
        }
        result
    }
}

/// Runs `FileCheck` with these command-line `arguments` on `stdin`.
pub fn run(arguments: &[String], stdin: &str) -> Result<Verdict, Failure> {
    let options = Options::parse(arguments)?;
    let read = |file: &String| match fs::read(file) {
        Ok(bytes) => Ok(options.canonical(&String::from_utf8_lossy(&bytes))),
        Err(error) => Err(format!("{file}: {error}")),
    };
    let [check_file] = options.files.as_slice() else {
        return Err("FileCheck takes one file of checks".into());
    };
    let directives = directive::parse(&read(check_file)?, &options)
        .map_err(|why| format!("{check_file}:{why}"))?;
    let input = options
        .input_file
        .as_ref()
        .map_or_else(|| Ok(options.canonical(stdin)), read)?;
    if input.is_empty() && !options.allow_empty {
        return Err("FileCheck's input is empty".into());
    }
    Ok(matcher::check(&directives, &input).map_err(|why| format!("{check_file}:{why}")))
}
