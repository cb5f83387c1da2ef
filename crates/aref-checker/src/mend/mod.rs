//! Looks for one small edit after which a faulty kernel passes. An edit is offered only once it has been checked.

mod candidates;
mod edit;

use std::time::Instant;

use aref_ir::{Module, Op};

use crate::{Fault, Fix, Options, check_in, extract};

/// How many edits are tried for one kernel, the likeliest first.
const MOST_TRIES: usize = 64;

/// `fault` is the verdict on `function`.
pub(crate) fn find(m: &Module, function: Op, fault: &Fault, options: &Options) -> Option<Fix> {
    let trial = Options {
        suggests_fixes: false,
        records_schedule: false,
        ..options.clone()
    };
    let start = Instant::now();
    for (edit, ops) in candidates::of(m, function, fault)
        .into_iter()
        .take(MOST_TRIES)
    {
        if start.elapsed() > options.time_limit {
            break;
        }
        let mut edited = m.clone();
        let is_made = ops.iter().all(|&op| edit.apply(&mut edited, op).is_some());
        if is_made
            && aref_ir::verify_op(&edited, function).is_ok()
            && check_in(&edited, function, &trial).is_ok()
        {
            return Some(Fix {
                edit: edit.describe(m, ops[0]),
                origin: extract::origin(m, ops[0]),
            });
        }
    }
    None
}
