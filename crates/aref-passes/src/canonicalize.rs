//! The greedy driver with the patterns that declarations carry, set up as MLIR's canonicaliser is.

use std::fmt;

use aref_ir::{Module, Op, Result};
use aref_rewrite::{Greedy, OptionValue, Pass, PassManager};

/// The pass `canonicalize`: folds ops, and applies the [patterns](aref_rewrite::patterns) of their declarations.
#[derive(Clone, Copy, Debug)]
pub struct CanonicalizePass {
    is_top_down: bool,
    region_simplify: RegionSimplify,
    max_iterations: i64,
    max_rewrites: i64,
    must_converge: bool,
}

impl Default for CanonicalizePass {
    fn default() -> Self {
        Self {
            is_top_down: true,
            region_simplify: RegionSimplify::Normal,
            max_iterations: 10,
            max_rewrites: -1,
            must_converge: false,
        }
    }
}

impl Pass for CanonicalizePass {
    fn name(&self) -> &'static str {
        "canonicalize"
    }

    fn summary(&self) -> &'static str {
        "Fold ops, apply their canonicalisation patterns, and remove dead code"
    }

    aref_rewrite::pass_options! {
        /// Sweeps over the IR before it stops; -1 for no limit
        "max-iterations" => max_iterations, by parse_limit;
        /// Patterns that may apply in one sweep; -1 for no limit
        "max-num-rewrites" => max_rewrites, by parse_limit;
        /// disabled; normal, which drops dead blocks and arguments; or aggressive, which merges blocks too
        "region-simplify" => region_simplify;
        /// Fail if the last sweep still changes something
        "test-convergence" => must_converge;
        /// Visit the ops in the order of the text
        "top-down" => is_top_down;
    }

    fn is_function_local(&self) -> bool {
        true
    }

    fn run(&self, module: &mut Module, root: Op, manager: &mut PassManager<'_>) -> Result {
        let counts = Greedy::default()
            .canonicalizing(true)
            .top_down(self.is_top_down)
            .simplifying_regions(self.region_simplify != RegionSimplify::Disabled)
            .merging_blocks(self.region_simplify == RegionSimplify::Aggressive)
            .max_iterations(self.max_iterations.try_into().unwrap_or(usize::MAX))
            .max_rewrites(self.max_rewrites.try_into().unwrap_or(usize::MAX))
            .requiring_convergence(self.must_converge)
            .apply(module, root, &mut [])?;
        manager.count("iterations", counts.iterations);
        manager.count("patterns applied", counts.rewritten);
        manager.count("ops folded", counts.folded);
        manager.count("dead ops erased", counts.erased);
        Ok(())
    }
}

fn parse_limit(text: &str) -> Result<i64, &'static str> {
    match text.parse() {
        Ok(limit @ (-1 | 1..)) => Ok(limit),
        _ => Err("a positive integer or -1"),
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum RegionSimplify {
    Disabled,
    Normal,
    Aggressive,
}

impl OptionValue for RegionSimplify {
    fn parse(text: &str) -> Result<Self, &'static str> {
        let mut levels = [Self::Disabled, Self::Normal, Self::Aggressive].into_iter();
        let level = levels.find(|level| level.to_string() == text);
        level.ok_or("disabled, normal or aggressive")
    }
}

impl fmt::Display for RegionSimplify {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Disabled => "disabled",
            Self::Normal => "normal",
            Self::Aggressive => "aggressive",
        })
    }
}
