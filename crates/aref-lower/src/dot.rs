//! Labels for Graphviz. Names from the input are always escaped, so they stay text.

use aref_ir::{Loc, Module};

/// What stands between the quotes of a label of these lines.
pub fn label(lines: &[String]) -> String {
    let escaped: Vec<_> = lines.iter().map(|line| escape(line)).collect();
    escaped.join("\\n")
}

/// The place in the kernel's own source if the IR names one, or else the line of the IR.
pub fn place(m: &Module, loc: Loc) -> Option<String> {
    match m.origin(loc) {
        Some(origin) => Some(format!("{}:{}", origin.file, origin.line)),
        None => m
            .position(loc)
            .map(|position| format!("line {}", position.line())),
    }
}

fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '"' | '\\' => escaped.extend(['\\', character]),
            // Graphviz expands HTML entities even in plain labels.
            '&' => escaped.push_str("&amp;"),
            _ if character.is_control() => escaped.push(char::REPLACEMENT_CHARACTER),
            _ => escaped.push(character),
        }
    }
    escaped
}
