//! The passes that suit any dialect.

use aref_ir::{Module, Op, Result};

use super::{Pass, PassManager};
use crate::{Greedy, cse};

/// The pass `cse`; see [`cse()`].
#[derive(Clone, Copy, Debug, Default)]
pub struct CsePass;

impl Pass for CsePass {
    fn name(&self) -> &'static str {
        "cse"
    }

    fn summary(&self) -> &'static str {
        "Eliminate common subexpressions and dead ops"
    }

    fn is_function_local(&self) -> bool {
        true
    }

    fn run(&self, module: &mut Module, root: Op, manager: &mut PassManager<'_>) -> Result {
        let counts = cse(module, root);
        manager.count("ops merged", counts.merged);
        manager.count("dead ops erased", counts.dead);
        Ok(())
    }
}

/// The pass `fold`: the [`Greedy`] driver with no patterns.
#[derive(Clone, Copy, Debug, Default)]
pub struct FoldPass {
    driver: Greedy,
}

impl Pass for FoldPass {
    fn name(&self) -> &'static str {
        "fold"
    }

    fn summary(&self) -> &'static str {
        "Fold ops, hoist and merge constants, and remove dead code"
    }

    crate::pass_options! {
        /// Sweeps over the IR before it gives up
        "max-iterations" => driver.max_iterations, by parse_positive;
    }

    fn is_function_local(&self) -> bool {
        true
    }

    fn run(&self, module: &mut Module, root: Op, manager: &mut PassManager<'_>) -> Result {
        let counts = self.driver.apply(module, root, &mut [])?;
        manager.count("iterations", counts.iterations);
        manager.count("ops folded", counts.folded);
        manager.count("dead ops erased", counts.erased);
        Ok(())
    }
}

fn parse_positive(text: &str) -> Result<usize, &'static str> {
    match text.parse() {
        Ok(0) | Err(_) => Err("a positive integer"),
        Ok(number) => Ok(number),
    }
}
