//! Finds the modules in what Triton writes to standard error when a pass fails or aborts.
//!
//! That is an assertion or an error, the module that the pipeline started from, a `{-# ... #-}` section with the
//! pipeline in it, and a traceback.

use std::ops::Range;

use memchr::memmem;

use super::dumps::{ir_within, is_alias};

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

/// Where the last top-level module in `log[within]` starts, with the aliases above it.
fn start_of_last_module(log: &str, within: Range<usize>) -> Option<usize> {
    let (mut start, mut has_module) = (within.end, false);
    for line in log[within].split_inclusive('\n').rev() {
        if has_module && !is_alias(line) {
            break;
        }
        has_module |= line.starts_with("module ") || line.starts_with("\"builtin.module\"");
        start -= line.len();
    }
    has_module.then_some(start)
}

/// Whether `text` has the marks of a crash.
pub(super) fn is_crash(text: &str) -> bool {
    const MARKS: [&str; 3] = [
        "Traceback (most recent call last):",
        ": Assertion `",
        "Failures have been detected while processing an MLIR pass pipeline",
    ];
    let mut lines = text
        .lines()
        .filter(|line| !line.trim_start().starts_with("//"));
    lines.any(|line| MARKS.iter().any(|mark| line.contains(mark)))
}
