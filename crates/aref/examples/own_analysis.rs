//! An analysis on the dataflow solver: the largest power of two that each integer is known to be a multiple of.
//!
//!     cargo run --example own_analysis
//!
//! It speaks only of three kinds of op. The solver takes its facts through the loop, the branch and the call.

use aref::dialects::arith::AnyOp;
use aref::dialects::tt;
use aref::ir::{Module, Value};
use aref::passes::dataflow::{Lattice, Solver};
use aref::{Result, Session};

/// How many of an integer's lowest bits are known to be zero.
#[derive(Clone, Copy, PartialEq)]
struct ZeroBits(u32);

impl Lattice for ZeroBits {
    fn unknown() -> Self {
        Self(0)
    }

    fn join(&self, other: &Self) -> Self {
        Self(self.0.min(other.0))
    }
}

fn analyse(m: &Module) -> Solver<ZeroBits> {
    let mut solver = Solver::<ZeroBits>::new(m, m.root());
    while let Some(op) = solver.next(m) {
        let operands: Vec<u32> = solver.operand_facts(m, op).map(|fact| fact.0).collect();
        let (result, bits) = match AnyOp::of(m, op) {
            Some(AnyOp::Constant(it)) => {
                (it.result(m), it.value(m).as_int().map(i64::trailing_zeros))
            }
            Some(AnyOp::Addi(it)) => (it.result(m), operands.into_iter().min()),
            Some(AnyOp::Muli(it)) => (it.result(m), Some(operands.iter().sum())),
            // A result that is not set is unknown.
            _ => continue,
        };
        if let Some(bits) = bits {
            solver.set(m, result, ZeroBits(bits.min(31)));
        }
    }
    solver
}

const PROGRAM: &str = "
    tt.func private @tile_start(%tile: i32, %size: i32) -> i32 {
      %start = arith.muli %tile, %size : i32
      tt.return %start : i32
    }

    tt.func @kernel(%tile: i32, %trips: i32, %is_wide: i1) -> (i32, i32) {
      %c1 = arith.constant 1 : i32
      %c16 = arith.constant 16 : i32
      %c48 = arith.constant 48 : i32
      %c128 = arith.constant 128 : i32
      %start = tt.call @tile_start(%tile, %c128) : (i32, i32) -> i32
      %end = scf.for %i = %c1 to %trips step %c1 iter_args(%offset = %start) -> i32 : i32 {
        %stride = scf.if %is_wide -> i32 { scf.yield %c48 : i32 } else { scf.yield %c16 : i32 }
        %next = arith.addi %offset, %stride : i32
        scf.yield %next : i32
      }
      tt.return %start, %end : i32, i32
    }
";

/// What each value that the last function returns is a multiple of.
fn multiples(text: &str) -> Result<Vec<u64>> {
    let m = Session::new().parse_text("kernel.mlir", text)?;
    let solver = analyse(&m);
    let last_return = m
        .pre_order(m.root())
        .filter_map(|op| tt::Return::of(&m, op))
        .last();
    let multiple = |&value: &Value| solver.fact(value).map(|fact| 1 << fact.0);
    Ok(last_return
        .iter()
        .flat_map(|exit| exit.srcs(&m))
        .filter_map(multiple)
        .collect())
}

fn main() -> Result<()> {
    println!("the results are multiples of {:?}", multiples(PROGRAM)?);
    Ok(())
}

#[test]
fn facts_pass_through_a_call_a_branch_and_a_loop() {
    assert_eq!(multiples(PROGRAM).unwrap(), [128, 16]);
}
