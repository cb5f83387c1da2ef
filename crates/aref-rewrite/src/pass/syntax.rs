//! The text of a pipeline: `builtin.module(a{x=1 y}, tt.func(cse))`.
//!
//! Parsing knows no pass. It yields a tree of names whose depth is bounded, or an error that says what was expected.

use super::PipelineError;

const MAX_NESTING: usize = 64;

/// One entry of a comma-separated list.
#[derive(Debug, PartialEq)]
pub(super) enum Element<'t> {
    /// A pass, with the text between its braces.
    Pass { name: &'t str, options: &'t str },
    /// A pipeline that runs on the ops named `anchor`.
    Nested {
        anchor: &'t str,
        elements: Vec<Element<'t>>,
    },
}

pub(super) fn parse(text: &str) -> Result<Vec<Element<'_>>, PipelineError> {
    let mut cursor = Cursor { rest: text };
    let elements = cursor.list(0)?;
    if cursor.rest.is_empty() {
        Ok(elements)
    } else {
        Err(cursor.expected("',' or the end"))
    }
}

/// Splits `x=1 y z="a b"` into names and values. A name alone means `true`, and commas may stand for spaces.
pub(super) fn options(mut text: &str) -> Result<Vec<(&str, &str)>, PipelineError> {
    let is_separator = |c: char| c.is_whitespace() || c == ',';
    let mut pairs = Vec::new();
    loop {
        text = text.trim_start_matches(is_separator);
        if text.is_empty() {
            return Ok(pairs);
        }
        let (name, rest) = text.split_at(
            text.find(|c| c == '=' || is_separator(c))
                .unwrap_or(text.len()),
        );
        let (value, rest) = match rest.strip_prefix('=') {
            None => ("true", rest),
            Some(rest) if rest.starts_with(['"', '\'', '{']) => enclosed(rest)?,
            Some(rest) => rest.split_at(rest.find(is_separator).unwrap_or(rest.len())),
        };
        pairs.push((name, value));
        text = rest;
    }
}

/// Writes an option's value so that [`options`] reads it back.
pub(super) fn quote(value: &str) -> String {
    if !value.is_empty() && !value.contains(|c: char| c.is_whitespace() || "\"'{},".contains(c)) {
        value.to_owned()
    } else if !value.contains('"') {
        format!("\"{value}\"")
    } else if !value.contains('\'') {
        format!("'{value}'")
    } else {
        format!("{{{value}}}")
    }
}

/// Splits text that opens with a quote or a brace into what that encloses and what follows.
fn enclosed(text: &str) -> Result<(&str, &str), PipelineError> {
    let mut quote = None;
    let mut braces = 0;
    for (index, byte) in text.bytes().enumerate() {
        match (quote, byte) {
            (Some(open), _) if open == byte => quote = None,
            (None, b'"' | b'\'') => quote = Some(byte),
            (None, b'{') => braces += 1,
            (None, b'}') => braces -= 1,
            _ => {}
        }
        if quote.is_none() && braces == 0 {
            return Ok((&text[1..index], &text[index + 1..]));
        }
    }
    Err(Cursor { rest: "" }.expected(if quote.is_some() {
        "a closing quote"
    } else {
        "'}'"
    }))
}

struct Cursor<'t> {
    rest: &'t str,
}

impl<'t> Cursor<'t> {
    fn list(&mut self, depth: usize) -> Result<Vec<Element<'t>>, PipelineError> {
        self.rest = self.rest.trim_start();
        let mut elements = Vec::new();
        if self.rest.is_empty() || self.rest.starts_with(')') {
            return Ok(elements);
        }
        loop {
            elements.push(self.element(depth)?);
            if !self.eat(',') {
                return Ok(elements);
            }
        }
    }

    fn element(&mut self, depth: usize) -> Result<Element<'t>, PipelineError> {
        self.rest = self.rest.trim_start();
        let end = self
            .rest
            .find(|c: char| c.is_whitespace() || "(){},=".contains(c))
            .unwrap_or(self.rest.len());
        if end == 0 {
            return Err(self.expected("the name of a pass or an op"));
        }
        let (name, rest) = self.rest.split_at(end);
        self.rest = rest;
        if self.eat('(') {
            if depth == MAX_NESTING {
                return Err(self.expected("less nesting"));
            }
            let elements = self.list(depth + 1)?;
            return if self.eat(')') {
                Ok(Element::Nested {
                    anchor: name,
                    elements,
                })
            } else {
                Err(self.expected("',' or ')'"))
            };
        }
        let mut options = "";
        if self.rest.starts_with('{') {
            (options, self.rest) = enclosed(self.rest)?;
        }
        Ok(Element::Pass { name, options })
    }

    fn eat(&mut self, punctuation: char) -> bool {
        self.rest = self.rest.trim_start();
        self.rest
            .strip_prefix(punctuation)
            .map(|rest| self.rest = rest)
            .is_some()
    }

    fn expected(&self, expected: &'static str) -> PipelineError {
        PipelineError::Syntax {
            expected,
            rest: self.rest.chars().take(40).collect(),
        }
    }
}
