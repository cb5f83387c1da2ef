//! Finds the modules in what Triton writes to standard error when a pass fails or aborts.
//!
//! That is an assertion or an error, the module that the pipeline started from, a `{-# ... #-}` section with the
//! pipeline in it, and a traceback.

use std::ops::Range;

use memchr::memmem;

use super::dumps::{ir_within, is_alias};

const ASSERTION: &str = ": Assertion `";

/// The bytes of each module that has an `mlir_reproducer` block, with its aliases and that block.
pub(super) fn reproducers(log: &str) -> Vec<Range<usize>> {
    let (mut found, mut searched) = (Vec::new(), 0);
    for block in memmem::find_iter(log.as_bytes(), "mlir_reproducer:") {
        if block < searched {
            continue;
        }
        let before = std::mem::replace(&mut searched, block)..block;
        let (Some(start), true) = (
            start_of_last_module(log, before.clone()),
            log[before].contains("\n{-#"),
        ) else {
            continue;
        };
        // What follows the block is never part of the module, even if it looks like IR.
        searched = log[block..]
            .find("\n#-}")
            .map_or(log.len(), |end| block + end + "\n#-}".len());
        found.push(ir_within(log, start..searched));
    }
    found
}

/// Where each crash starts that is cut off before its block. `known` has the log's other modules, in order.
pub(super) fn cut_off(log: &str, known: &[Range<usize>]) -> Vec<usize> {
    let (mut found, mut at) = (Vec::new(), 0);
    for next in known.iter().chain([&(log.len()..log.len())]) {
        if at < next.start {
            found.extend(cut_off_within(log, at..next.start));
        }
        at = at.max(next.end);
    }
    found
}

/// A whole module that other output follows is only something that the program printed.
fn cut_off_within(log: &str, gap: Range<usize>) -> Option<usize> {
    let is_last = gap.end == log.len();
    let mut at = gap.start;
    while let Some(line) = log[at..gap.end].split_inclusive('\n').next() {
        if is_last && line.contains(ASSERTION) {
            return Some(at);
        }
        if !starts_module(line) && !is_alias(line) {
            at += line.len();
            continue;
        }
        let ir = ir_within(log, at..gap.end);
        let text = &log[ir.clone()];
        let is_closed = text.contains("\n}") && text.contains("\n{-#") == text.contains("\n#-}");
        if ir.end == gap.end && (is_last || !is_closed) {
            return Some(at);
        }
        at = ir.end.max(at + line.len());
    }
    None
}

fn starts_module(line: &str) -> bool {
    line.starts_with("module ") || line.starts_with("\"builtin.module\"")
}

/// Where the last top-level module in `log[within]` starts, with the aliases above it.
fn start_of_last_module(log: &str, within: Range<usize>) -> Option<usize> {
    let (mut start, mut has_module) = (within.end, false);
    for line in log[within].split_inclusive('\n').rev() {
        if has_module && !is_alias(line) {
            break;
        }
        has_module |= starts_module(line);
        start -= line.len();
    }
    has_module.then_some(start)
}

/// Whether `text` has the marks of a crash.
pub(super) fn is_crash(text: &str) -> bool {
    const MARKS: [&str; 3] = [
        "Traceback (most recent call last):",
        ASSERTION,
        "Failures have been detected while processing an MLIR pass pipeline",
    ];
    let mut lines = text
        .lines()
        .filter(|line| !line.trim_start().starts_with("//"));
    lines.any(|line| MARKS.iter().any(|mark| line.contains(mark)))
}
