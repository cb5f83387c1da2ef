//! What reports call values and where they say ops are.

use aref_ir::{Loc, Location, Module, Op, Value};

use crate::{Origin, SourceLine};

/// The most calls that are listed for one op.
const MOST_CALLS: usize = 16;

pub(super) fn origin(m: &Module, op: Op) -> Origin {
    let (mut source, mut unvisited) = (Vec::new(), vec![m.loc(op)]);
    for _ in 0..4 * MOST_CALLS {
        let Some(loc) = unvisited.pop().filter(|_| source.len() < MOST_CALLS) else {
            break;
        };
        match *m.location(loc) {
            Location::CallSite { callee, caller } => unvisited.extend([caller, callee]),
            Location::Name { child, .. } => unvisited.push(child),
            _ => source.extend(m.origin(loc).map(|at| SourceLine {
                file: at.file.to_string(),
                line: at.line,
                column: at.column,
                text: None,
            })),
        }
    }
    source.dedup();
    let position = m.position(m.loc(op));
    let (ir_line, ir_offset) = position
        .map(|position| (position.line(), position.offset()))
        .unzip();
    Origin {
        op: m.name(op).into(),
        ir_line,
        source,
        ir_offset,
    }
}

/// The name in a `loc("name"(...))`.
fn written_name(m: &Module, loc: Loc) -> Option<String> {
    if let Location::Name { name, .. } = &*m.location(loc) {
        Some(name.to_string())
    } else {
        None
    }
}

/// The name, without its `%`, that a text starts with.
fn leading_name(text: &str) -> Option<&str> {
    let mut words = text
        .trim_start()
        .strip_prefix('%')?
        .split(|c: char| !c.is_alphanumeric() && !"_.$-".contains(c));
    words.next().filter(|name| !name.is_empty())
}

/// The Python name of a kernel's argument, or else the name that it has in the IR text.
pub(super) fn argument_name(m: &Module, argument: Value, index: usize) -> String {
    let loc = m.value_loc(argument);
    let in_text = || {
        m.position(loc)
            .and_then(|at| Some(leading_name(at.source().text().get(at.offset()..)?)?.to_owned()))
    };
    let name = written_name(m, loc)
        .or_else(in_text)
        .filter(|name| !name.starts_with(|c: char| c.is_ascii_digit()));
    name.unwrap_or_else(|| format!("arg{index}"))
}

/// An allocation's name in the IR text. The barriers that a lowering adds are named after their aref.
pub(super) fn allocation_name(m: &Module, op: Op) -> String {
    let in_text = m.position(m.loc(op)).and_then(|position| {
        let line = position.line_text();
        let suffix = if line.contains("aref.create") {
            side_of_barriers(m, op)
        } else {
            ""
        };
        Some(format!("{}{suffix}", leading_name(line)?))
    });
    format!(
        "%{}",
        in_text
            .or_else(|| written_name(m, m.loc(op)))
            .as_deref()
            .unwrap_or("buffer")
    )
}

/// A lowering allocates an aref's empty barriers and then its full ones, both at the location of the create.
fn side_of_barriers(m: &Module, allocation: Op) -> &'static str {
    let earlier = std::iter::successors(m.previous_op(allocation), |&op| m.previous_op(op));
    let mut of_same_aref = earlier.take_while(|&op| m.loc(op) == m.loc(allocation));
    if of_same_aref.any(|op| m.name(op) == m.name(allocation)) {
        ".full"
    } else {
        ".empty"
    }
}

/// A name for an integer that an op makes out of data.
pub(super) fn result_name(m: &Module, op: Op) -> String {
    let kind = || m.name(op).rsplit('.').next().unwrap_or_default().to_owned();
    written_name(m, m.loc(op)).unwrap_or_else(kind)
}
