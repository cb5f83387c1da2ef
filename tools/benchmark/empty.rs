//! The least that a Rust program costs to start: what `aref-opt`'s start-up is measured against.

fn main() {}
