//! What reports call values and where they say ops are.

use aref_dialects::{ttg, ttng};
use aref_ir::{Loc, Location, Module, Op, Value};
use rustc_hash::FxHashMap;

use crate::{Origin, SourceLine};

/// The most calls that are listed for one op.
const MOST_CALLS: usize = 16;

pub(crate) fn origin(m: &Module, op: Op) -> Origin {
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

/// The Python names that a value has had on its way out of helpers, starting with the outermost function's.
fn python_names(m: &Module, loc: Loc) -> Vec<String> {
    let (mut names, mut unvisited) = (Vec::new(), vec![loc]);
    for _ in 0..4 * MOST_CALLS {
        let Some(loc) = unvisited.pop() else {
            break;
        };
        match &*m.location(loc) {
            Location::CallSite { callee, caller } => unvisited.extend([*callee, *caller]),
            Location::Name { name, child } => {
                names.push(name.to_string());
                unvisited.push(*child);
            }
            _ => {}
        }
    }
    names.dedup();
    names
}

/// What to call each allocation in `function`: by the name that the kernel's own function gave it, and where several
/// have that name, also by what its helpers called it. One with no Python name keeps its name in the IR.
pub(super) fn allocation_names(m: &Module, function: Op) -> FxHashMap<Value, String> {
    let is_allocation =
        |&op: &Op| ttg::LocalAlloc::of(m, op).is_some() || ttng::TmemAlloc::of(m, op).is_some();
    let allocations = m
        .pre_order(function)
        .filter(is_allocation)
        .map(|op| m.result(op, 0));
    let paths: Vec<_> = allocations
        .map(|it| (it, python_names(m, m.value_loc(it))))
        .collect();
    let mut sharers = FxHashMap::<&str, usize>::default();
    for outermost in paths.iter().filter_map(|(_, path)| path.first()) {
        *sharers.entry(outermost).or_default() += 1;
    }
    let mut names = FxHashMap::default();
    for (allocation, path) in &paths {
        let written = m.value_name(*allocation).unwrap_or("buffer");
        // The aref lowering ends a name with which of its barriers these are.
        let suffix = written.rfind('.').map_or("", |dot| &written[dot..]);
        names.insert(
            *allocation,
            match &path[..] {
                [] => format!("%{written}"),
                [own, ..] if sharers[&**own] == 1 => format!("%{own}{suffix}"),
                _ => format!("%{}{suffix}", path.join(".")),
            },
        );
    }
    names
}

/// A name for an integer that an op makes out of data.
pub(super) fn result_name(m: &Module, op: Op) -> String {
    let kind = || m.name(op).rsplit('.').next().unwrap_or_default().to_owned();
    written_name(m, m.loc(op)).unwrap_or_else(kind)
}
