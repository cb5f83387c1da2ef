//! The crate on a small dialect that has nothing to do with Triton.

mod checking;
mod cse;
mod dialect;
mod greedy;
mod passes;
mod properties;

use std::sync::Arc;

use aref_ir::decl::{Registry, Version};
use aref_ir::{Context, Interner, Module, Source};
use aref_text::PrintOptions;

/// `body` as that of a function with the arguments `%arg0` and `%arg1`, under the conventions of this MLIR.
fn function(mlir: u16, body: &str) -> Module {
    parse(
        mlir,
        &format!("\"toy.func\"() ({{\n^bb0(%arg0: i32, %arg1: i32):\n{body}\n}}) : () -> ()"),
    )
}

fn parse(mlir: u16, text: &str) -> Module {
    let registry = Arc::new(Registry::new(&[&dialect::TOY], Version(mlir)));
    let context = Context::new(&Interner::default(), registry).allowing_unregistered(true);
    aref_text::parse(&context, &Source::new("toy.mlir", text), ..)
        .unwrap_or_else(|error| panic!("{error}"))
}

fn print(module: &Module) -> String {
    aref_ir::verify(module).unwrap_or_else(|error| panic!("{error}"));
    aref_text::print(module, &PrintOptions::default())
}

/// Checks that `change` turns the function body `before` into `after`, whatever the names of values.
#[track_caller]
fn check(mlir: u16, before: &str, after: &str, change: impl FnOnce(&mut Module)) {
    let mut module = function(mlir, before);
    change(&mut module);
    assert_eq!(print(&module), print(&function(mlir, after)));
}
