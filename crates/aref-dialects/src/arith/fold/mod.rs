//! How the ops of `arith` fold.
//!
//! Identities are looked for with the constant on the right only: folding a commutative op moves it there. Where
//! several rules apply, their order decides which existing value survives, and so is part of the output.

pub(super) mod cast;
pub(super) mod compare;
pub(super) mod division;
pub(super) mod float;
pub(super) mod int;

use aref_ir::Value;

/// The other one of `pair`, if `value` is in it.
fn other([first, second]: [Value; 2], value: Value) -> Option<Value> {
    if second == value {
        Some(first)
    } else {
        (first == value).then_some(second)
    }
}
