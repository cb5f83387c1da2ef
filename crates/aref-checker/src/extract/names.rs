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

/// The Python name of a kernel's argument, or else the name that it has in the IR text.
pub(super) fn argument_name(m: &Module, argument: Value, index: usize) -> String {
    let name =
        written_name(m, m.value_loc(argument)).or_else(|| m.value_name(argument).map(Into::into));
    name.filter(|name| !name.starts_with(|c: char| c.is_ascii_digit()))
        .unwrap_or_else(|| format!("arg{index}"))
}

/// An allocation's name in the IR text, or the one that a lowering gave it, or else its Python name.
pub(super) fn allocation_name(m: &Module, allocation: Value) -> String {
    let name = m
        .value_name(allocation)
        .map(Into::into)
        .or_else(|| written_name(m, m.value_loc(allocation)));
    format!("%{}", name.as_deref().unwrap_or("buffer"))
}

/// A name for an integer that an op makes out of data.
pub(super) fn result_name(m: &Module, op: Op) -> String {
    let kind = || m.name(op).rsplit('.').next().unwrap_or_default().to_owned();
    written_name(m, m.loc(op)).unwrap_or_else(kind)
}
