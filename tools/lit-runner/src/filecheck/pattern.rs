//! One directive's pattern: fixed text, POSIX regular expressions and variables.

use std::collections::HashMap;
use std::ops::Range;

use fancy_regex::{Regex, escape};

use crate::Failure;

pub(super) type Variables = HashMap<String, String>;

#[derive(Clone)]
enum Piece {
    Text(String),
    Regex(String),
    Define { name: String, regex: String },
    Use(String),
}

#[derive(Clone)]
pub(super) struct Pattern(Vec<Piece>);

impl Pattern {
    pub fn literal(text: &str) -> Self {
        Self(vec![Piece::Text(text.into())])
    }

    /// A pattern in the regex crate's own syntax.
    pub fn regex(regex: &str) -> Self {
        Self(vec![Piece::Regex(regex.into())])
    }

    pub fn parse(mut text: &str, line: usize) -> Result<Self, Failure> {
        let mut pieces = Vec::new();
        while let Some(first) = text.chars().next() {
            if let Some(rest) = text.strip_prefix("{{") {
                let (regex, rest) = rest.split_once("}}").ok_or("`{{` is not closed")?;
                pieces.push(Piece::Regex(translate(regex)?));
                text = rest;
            } else if let Some(rest) = text
                .strip_prefix("[[")
                .filter(|rest| !rest.starts_with('['))
            {
                let end = variable_end(rest).ok_or("`[[` is not closed")?;
                pieces.push(parse_variable(&rest[..end], line)?);
                text = &rest[end + 2..];
            } else {
                match pieces.last_mut() {
                    Some(Piece::Text(fixed)) => fixed.push(first),
                    _ => pieces.push(Piece::Text(first.into())),
                }
                text = &text[first.len_utf8()..];
            }
        }
        Ok(Self(pieces))
    }

    pub fn on_full_line(mut self, padding: &str) -> Self {
        self.0.insert(0, Piece::Regex(format!("^{padding}")));
        self.0.push(Piece::Regex(format!("{padding}$")));
        self
    }

    pub fn has_variables(&self) -> bool {
        self.0
            .iter()
            .any(|piece| matches!(piece, Piece::Define { .. } | Piece::Use(_)))
    }

    /// The first match in `input[within]`. It sets the variables that the pattern defines.
    pub fn find(
        &self,
        input: &str,
        within: Range<usize>,
        variables: &mut Variables,
    ) -> Result<Option<Range<usize>>, Failure> {
        let (start, input) = (within.start, &input[within]);
        if let [Piece::Text(text)] = self.0.as_slice() {
            return Ok(input
                .find(text)
                .map(|at| start + at..start + at + text.len()));
        }
        let (regex, defined) = self.compile(variables)?;
        let Some(captures) = regex.captures(input).map_err(|error| error.to_string())? else {
            return Ok(None);
        };
        variables.extend(
            defined
                .into_iter()
                .zip(1..)
                .map(|(name, group)| (name.into(), captures[group].into())),
        );
        Ok(captures
            .get(0)
            .map(|found| start + found.start()..start + found.end()))
    }

    /// The whole regex, and the variable that each of its groups defines.
    fn compile(&self, variables: &Variables) -> Result<(Regex, Vec<&str>), Failure> {
        let (mut whole, mut defined) = (String::from("(?m)"), Vec::new());
        for piece in &self.0 {
            match piece {
                Piece::Text(text) => whole += &escape(text),
                Piece::Regex(regex) => whole += &format!("(?:{regex})"),
                Piece::Define { name, regex } => {
                    defined.push(name.as_str());
                    whole += &format!("({regex})");
                }
                Piece::Use(name) => match defined.iter().rposition(|other| other == name) {
                    Some(index) => whole += &format!(r"(?:\{})", index + 1),
                    None => {
                        whole += &escape(
                            variables
                                .get(name)
                                .ok_or(format!("{name} is not defined"))?,
                        )
                    }
                },
            }
        }
        Ok((
            Regex::new(&whole).map_err(|error| error.to_string())?,
            defined,
        ))
    }
}

/// Where the `]]` stands that closes a variable, past any brackets in its regex.
fn variable_end(text: &str) -> Option<usize> {
    let mut depth = 0_usize;
    let mut bytes = text.bytes().enumerate();
    while let Some((at, byte)) = bytes.next() {
        match byte {
            b']' if depth == 0 => return text[at..].starts_with("]]").then_some(at),
            b']' => depth -= 1,
            b'[' => depth += 1,
            b'\\' => drop(bytes.next()),
            _ => {}
        }
    }
    None
}

fn parse_variable(text: &str, line: usize) -> Result<Piece, Failure> {
    let unsupported = || format!("[[{text}]] is not supported");
    if let Some(offset) = text.strip_prefix("@LINE").or(text.strip_prefix("#@LINE")) {
        let offset = if offset.is_empty() {
            0
        } else {
            offset.parse().map_err(|_| unsupported())?
        };
        return Ok(Piece::Text(line.saturating_add_signed(offset).to_string()));
    }
    let (name, regex) = text
        .split_once(':')
        .map_or((text, None), |(name, regex)| (name, Some(regex)));
    let plain = name.strip_prefix('$').unwrap_or(name);
    let is_identifier = plain.starts_with(|first: char| !first.is_ascii_digit())
        && plain
            .chars()
            .all(|character| character.is_ascii_alphanumeric() || character == '_');
    match regex {
        _ if !is_identifier => Err(unsupported()),
        Some(regex) => Ok(Piece::Define {
            name: name.into(),
            regex: translate(regex)?,
        }),
        None => Ok(Piece::Use(name.into())),
    }
}

/// Rewrites a POSIX extended regex in the regex crate's syntax, with no capturing groups.
fn translate(posix: &str) -> Result<String, Failure> {
    let mut result = String::new();
    let mut rest = posix;
    while let Some(character) = take_character(&mut rest) {
        match character {
            '\\' => match take_character(&mut rest).filter(|escaped| !escaped.is_alphanumeric()) {
                Some(escaped) => result += &escape(&escaped.to_string()),
                None => {
                    return Err(format!(
                        "{posix}: POSIX has no such escape; use a class such as [0-9]"
                    ));
                }
            },
            '(' | '*' | '+' | '?' if rest.starts_with('?') => {
                return Err(format!("{posix}: POSIX has no `{character}?`"));
            }
            '(' => result += "(?:",
            '{' if !rest.starts_with(|next: char| next.is_ascii_digit()) => result += r"\{",
            '[' => {
                result +=
                    &translate_class(&mut rest).ok_or(format!("{posix}: `[` is not closed"))?
            }
            _ => result.push(character),
        }
    }
    Ok(result)
}

/// Translates what follows a `[`. In POSIX a backslash is plain there, and a negated class stays on its line.
fn translate_class(rest: &mut &str) -> Option<String> {
    let is_negated = rest.starts_with('^');
    *rest = &rest[is_negated.into()..];
    let mut members = String::new();
    loop {
        match take_character(rest)? {
            ']' if !members.is_empty() => break,
            '[' if rest.starts_with(':') => {
                let (name, after) = rest.split_once(']')?;
                members += &format!("[{name}]");
                *rest = after;
            }
            '-' if members.is_empty() || rest.starts_with(']') => members += r"\-",
            special @ ('\\' | '[' | ']' | '&' | '~' | '^') => members.extend(['\\', special]),
            plain => members.push(plain),
        }
    }
    Some(if is_negated {
        format!(r"[^\n{members}]")
    } else {
        format!("[{members}]")
    })
}

fn take_character(rest: &mut &str) -> Option<char> {
    let first = rest.chars().next()?;
    *rest = &rest[first.len_utf8()..];
    Some(first)
}
