//! Seeded random programs: CSE and folding keep what they print, and a second run finds nothing to do.

use std::collections::HashMap;
use std::fmt::Write;

use aref_ir::{Module, Value};
use aref_rewrite::{Greedy, cse};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::{function, print};

/// A function body from a list of choices. With `observes_all`, every value is printed, so that none is dead.
fn program(choices: &[(u8, usize, usize)], observes_all: bool) -> String {
    let mut text = String::new();
    let mut visible = vec!["%arg0".to_owned(), "%arg1".to_owned()];
    // For each open scope, how many values were visible before it, and the name of its result.
    let mut scopes: Vec<(usize, String)> = Vec::new();
    let closers = std::iter::repeat_n(&(9, 0, 0), choices.len());
    for (number, &(kind, left, right)) in choices.iter().chain(closers).enumerate() {
        let [a, b] =
            [left, right].map(|back| visible[visible.len() - 1 - back % visible.len()].clone());
        let mut name = format!("%{number}");
        match kind {
            0 => writeln!(text, "{name} = toy.const {}", left as i64 - 2),
            1..=2 => writeln!(
                text,
                "{name} = toy.{} {a}, {b}",
                ["add", "sub"][kind as usize - 1]
            ),
            3..=5 => writeln!(
                text,
                "{name} = toy.{} {a}",
                ["neg", "abs", "load"][kind as usize - 3]
            ),
            6..=7 => {
                writeln!(text, "toy.{}({a})", ["store", "print"][kind as usize - 6]).unwrap();
                continue;
            }
            8 => {
                writeln!(text, "{name} = toy.scope {{").unwrap();
                scopes.push((visible.len(), name));
                continue;
            }
            _ => {
                let Some((outer, result)) = scopes.pop() else {
                    continue;
                };
                visible.truncate(outer);
                name = result;
                writeln!(text, "toy.yield({a}) }}")
            }
        }
        .unwrap();
        if observes_all {
            writeln!(text, "toy.print({name})").unwrap();
        }
        visible.push(name);
    }
    text + "toy.yield()"
}

/// What the function prints. The heap is one cell, which a load adds to its operand.
fn interpret(module: &Module) -> Vec<i32> {
    let entry = module
        .entry_of(module.first_op(module.body()).unwrap(), 0)
        .unwrap();
    let mut values: HashMap<Value, i32> = module
        .arguments(entry)
        .iter()
        .copied()
        .zip([17, -5])
        .collect();
    let (mut heap, mut yielded, mut printed) = (0, 0, Vec::new());
    for op in module.post_order(module.root()) {
        let operands: Vec<i32> = module
            .operands(op)
            .iter()
            .map(|operand| values[operand])
            .collect();
        let result = match (module.name(op), operands.as_slice()) {
            ("toy.const", _) => module.int_attr(op, "value").unwrap() as i32,
            ("toy.add", [a, b]) => a.wrapping_add(*b),
            ("toy.sub", [a, b]) => a.wrapping_sub(*b),
            ("toy.neg", [a]) => a.wrapping_neg(),
            ("toy.abs", [a]) => a.wrapping_abs(),
            ("toy.load", [a]) => a.wrapping_add(heap),
            ("toy.scope", _) => yielded,
            (name, operands) => {
                match (name, operands) {
                    ("toy.store", &[a]) => heap = a,
                    ("toy.yield", &[a]) => yielded = a,
                    _ => printed.extend(operands),
                }
                continue;
            }
        };
        values.insert(module.result(op, 0), result);
    }
    printed
}

fn choices() -> impl Strategy<Value = Vec<(u8, usize, usize)>> {
    prop::collection::vec((0..10u8, 0..5usize, 0..5usize), 0..60)
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn cse_and_folding_keep_the_meaning(choices in choices(), mlir in 21..25u16) {
        let mut module = function(mlir, &program(&choices, false));
        let (root, printed) = (module.root(), interpret(&module));
        cse(&mut module, root);
        prop_assert_eq!(interpret(&module), &*printed);
        Greedy::default().apply(&mut module, root, &mut []).unwrap();
        prop_assert_eq!(interpret(&module), &*printed);
        aref_ir::verify(&module).unwrap();
    }

    /// Dead code is left out because CSE, like MLIR's, peels one layer of it in each run.
    #[test]
    fn cse_is_idempotent(choices in choices(), mlir in 21..25u16) {
        let mut module = function(mlir, &program(&choices, true));
        let root = module.root();
        cse(&mut module, root);
        let once = print(&module);
        cse(&mut module, root);
        prop_assert_eq!(print(&module), once);
    }

    #[test]
    fn folding_is_idempotent(choices in choices()) {
        let mut module = function(22, &program(&choices, false));
        let root = module.root();
        Greedy::default().apply(&mut module, root, &mut []).unwrap();
        let once = print(&module);
        prop_assert_eq!(Greedy::default().apply(&mut module, root, &mut []).unwrap().iterations, 1);
        prop_assert_eq!(print(&module), once);
    }
}
