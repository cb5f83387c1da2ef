//! A pattern, a pass around it, and an opt tool that has that pass beside all of `aref-opt`'s passes and flags.
//!
//!     cargo run --features cli --example own_opt -- kernel.mlir --strength-reduce --cse

use aref::dialects::arith;
use aref::ir::{Op, Result};
use aref::rewrite::{Greedy, Pass, PassManager, Pattern, Rewriter};
use aref::{Module, Session};

/// `x * 8` becomes `x << 3`.
#[derive(Default)]
struct MultiplyToShift {
    rewrites: usize,
}

impl Pattern for MultiplyToShift {
    fn op_name(&self) -> Option<&str> {
        Some(arith::Muli::NAME)
    }

    fn rewrite(&mut self, rewriter: &mut Rewriter<'_>, op: Op) -> Result<bool> {
        let Some(product) = arith::Muli::of(rewriter, op) else {
            return Ok(false);
        };
        // Folding has already moved a constant to the right.
        let (value, factor) = (product.lhs(rewriter), product.rhs(rewriter));
        let factor = arith::int_value(rewriter, factor).unwrap_or(0);
        if factor < 2 || factor.count_ones() != 1 {
            return Ok(false);
        }

        let bits = rewriter
            .context()
            .int_attr(factor.ilog2(), rewriter.ty(value).clone());
        let bits = arith::constant(rewriter, &bits);
        let shifted = arith::shli(rewriter, value, bits);
        rewriter.replace(op, [shifted]);
        self.rewrites += 1;
        Ok(true)
    }
}

struct StrengthReduce;

impl Pass for StrengthReduce {
    fn name(&self) -> &'static str {
        "strength-reduce"
    }

    fn summary(&self) -> &'static str {
        "Turn multiplications by powers of two into shifts"
    }

    fn run(&self, module: &mut Module, root: Op, manager: &mut PassManager<'_>) -> Result {
        let mut pattern = MultiplyToShift::default();
        Greedy::default().apply(module, root, &mut [&mut pattern])?;
        manager.count("multiplications replaced", pattern.rewrites);
        Ok(())
    }
}

fn session() -> Session {
    Session::new().with_pass(|| StrengthReduce)
}

fn main() -> std::process::ExitCode {
    aref::cli::opt_main("own-opt", session())
}

#[test]
fn only_a_power_of_two_becomes_a_shift() -> aref::Result {
    let text = "tt.func @f(%x: i32) -> i32 {
        %c6 = arith.constant 6 : i32
        %c8 = arith.constant 8 : i32
        %0 = arith.muli %c8, %x : i32
        %1 = arith.muli %0, %c6 : i32
        tt.return %1 : i32
    }";
    let session = session();
    let mut module = session.parse_text("f.mlir", text)?;
    session.run(&session.pipeline("strength-reduce")?, &mut module)?;
    let printed = session.print(&module);
    assert!(
        printed.contains("arith.shli %arg0, %c3_i32") && printed.contains("arith.muli %0, %c6_i32"),
        "{printed}"
    );
    Ok(())
}
