//! The greedy driver: applies folds and patterns until nothing changes, or says that it gave up.
//!
//! One iteration merges and hoists constants, visits the ops from last to first while revisiting what each edit
//! touches, and then tidies the regions. That order decides where constants end up, so it is MLIR's.

mod branches;
mod constants;
mod fold;
mod liveness;
mod merge;

use aref_ir::decl::Traits;
use aref_ir::{Diagnostic, InsertPoint, Module, Op, Region, Result, Walk};

use crate::Rewriter;
use crate::worklist::Worklist;
use constants::Constants;
use fold::Folding;

/// Patterns that undo each other would never empty the worklist, so an iteration has a budget of rewrites.
const REWRITES_PER_OP: usize = 1000;

/// A local rewrite. A closure of the shape of [`Pattern::rewrite`] is a pattern for ops of any name.
pub trait Pattern {
    /// The name of the ops that it is tried on, or `None` for all.
    fn op_name(&self) -> Option<&str> {
        None
    }

    /// Rewrites `op` and returns `true`, or changes nothing and returns `false`. An error stops the driver.
    ///
    /// The rewriter starts out building just before `op`.
    fn rewrite(&mut self, rewriter: &mut Rewriter<'_>, op: Op) -> Result<bool>;
}

impl<F: FnMut(&mut Rewriter<'_>, Op) -> Result<bool>> Pattern for F {
    fn rewrite(&mut self, rewriter: &mut Rewriter<'_>, op: Op) -> Result<bool> {
        self(rewriter, op)
    }
}

/// The settings of the greedy driver. By default everything is on, with a limit of ten iterations.
///
/// Dead ops and unreachable blocks go under any settings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Greedy {
    folds: bool,
    merges_constants: bool,
    simplifies_regions: bool,
    pub(crate) max_iterations: usize,
}

/// What a run of the driver did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct GreedyCounts {
    /// Sweeps over the IR, the last of which changed nothing.
    pub iterations: usize,
    /// Patterns that applied.
    pub rewritten: usize,
    /// Folds that applied.
    pub folded: usize,
    /// Dead ops that were visited and erased.
    pub erased: usize,
}

impl Default for Greedy {
    fn default() -> Self {
        Self {
            folds: true,
            merges_constants: true,
            simplifies_regions: true,
            max_iterations: 10,
        }
    }
}

impl Greedy {
    /// Whether to fold ops.
    pub fn folding(self, folds: bool) -> Self {
        Self { folds, ..self }
    }

    /// Whether to merge equal constants and hoist them to the start of their isolated region.
    pub fn merging_constants(self, merges_constants: bool) -> Self {
        Self {
            merges_constants,
            ..self
        }
    }

    /// Whether to remove dead cycles and needless block arguments, and to merge blocks that are alike.
    pub fn simplifying_regions(self, simplifies_regions: bool) -> Self {
        Self {
            simplifies_regions,
            ..self
        }
    }

    /// How many sweeps it may take, counting the one that finds nothing left to do.
    pub fn max_iterations(self, max_iterations: usize) -> Self {
        Self {
            max_iterations,
            ..self
        }
    }

    /// Rewrites the ops inside `root`, which should be isolated from above. On each op the first of `patterns` that
    /// applies wins.
    ///
    /// # Errors
    /// The first error of a pattern, or an error at `root` if the IR has not settled within the limits.
    pub fn apply(
        self,
        module: &mut Module,
        root: Op,
        patterns: &mut [&mut dyn Pattern],
    ) -> Result<GreedyCounts> {
        let mut driver = Driver {
            settings: self,
            root,
            worklist: Worklist::new(root),
            counts: GreedyCounts::default(),
        };
        while driver.counts.iterations < self.max_iterations {
            driver.counts.iterations += 1;
            if !driver.iterate(module, patterns)? {
                return Ok(driver.counts);
            }
        }
        Err(unsettled(module, root, self.max_iterations, "iterations"))
    }
}

struct Driver {
    settings: Greedy,
    root: Op,
    worklist: Worklist,
    counts: GreedyCounts,
}

impl Driver {
    /// One sweep. Returns whether it changed anything but constants.
    fn iterate(&mut self, module: &mut Module, patterns: &mut [&mut dyn Pattern]) -> Result<bool> {
        let mut tangled = self.seed(module);
        // In unreachable code an op may use its own result, on which folds and patterns would spin.
        let mut changed = branches::erase_unreachable(module, &tangled);
        changed |= self.drain(module, patterns)?;
        if self.settings.simplifies_regions && (changed || !tangled.is_empty()) {
            tangled = module
                .pre_order(self.root)
                .flat_map(|op| tangled_regions(module, op))
                .collect();
            changed |= branches::erase_unreachable(module, &tangled);
            changed |= liveness::erase_dead(module, self.root, &tangled);
            for &region in &tangled {
                changed |= merge::merge_blocks(module, region);
                changed |= branches::drop_redundant_arguments(module, region);
            }
        }
        Ok(changed)
    }

    /// Fills the worklist, and returns the [tangled regions](tangled_regions).
    fn seed(&mut self, module: &mut Module) -> Vec<Region> {
        let mut constants = Constants::new(module, self.root);
        let (mut walk, mut tangled) = (Walk::new(self.root), Vec::new());
        while let Some(op) = walk.next_exited(module) {
            tangled.extend(tangled_regions(module, op));
            let is_mergeable = self.settings.merges_constants
                && op != self.root
                && module.has(op, Traits::CONSTANT);
            if is_mergeable && let Some(first) = constants.hoist_or_find(module, op) {
                let values = module.results(first);
                Rewriter::recording(module, op, &mut self.worklist).replace(op, values);
            } else {
                self.worklist.seed(module, op);
            }
        }
        tangled
    }

    fn drain(&mut self, module: &mut Module, patterns: &mut [&mut dyn Pattern]) -> Result<bool> {
        let before = self.counts;
        let budget = REWRITES_PER_OP * self.worklist.len();
        let mut spent = 0;
        while let Some(op) = self.worklist.pop(module) {
            let mut rewriter = Rewriter::recording(module, op, &mut self.worklist);
            if rewriter.is_trivially_dead(op) {
                rewriter.erase(op);
                self.counts.erased += 1;
                continue;
            }
            match if self.settings.folds {
                fold::fold(&mut rewriter, op)
            } else {
                Folding::Unchanged
            } {
                Folding::Replaced => self.counts.folded += 1,
                Folding::InPlace => {
                    (self.counts.folded, spent) = (self.counts.folded + 1, spent + 1)
                }
                Folding::Unchanged if rewrite(&mut rewriter, op, patterns)? => {
                    (self.counts.rewritten, spent) = (self.counts.rewritten + 1, spent + 1);
                }
                Folding::Unchanged => {}
            }
            if spent > budget {
                return Err(unsettled(module, self.root, budget, "rewrites"));
            }
        }
        Ok(self.counts != before)
    }
}

fn rewrite(rewriter: &mut Rewriter<'_>, op: Op, patterns: &mut [&mut dyn Pattern]) -> Result<bool> {
    for pattern in patterns {
        if pattern
            .op_name()
            .is_none_or(|name| name == rewriter.name(op))
        {
            rewriter.set_point(InsertPoint::Before(op));
            if pattern.rewrite(rewriter, op)? {
                return Ok(true);
            }
        }
    }
    Ok(false)
}

/// The regions of `op` in which dead code can keep itself alive: those of several blocks, and graph regions that
/// define values. Elsewhere, visiting every op finds all that is dead.
#[inline]
fn tangled_regions(module: &Module, op: Op) -> impl Iterator<Item = Region> {
    module.regions(op).filter(move |&region| {
        module.entry(region).is_some_and(|entry| {
            let defines_values = || {
                module
                    .ops(entry)
                    .any(|inner| !module.results(inner).is_empty())
            };
            module.next_block(entry).is_some()
                || (module.may_have(op, Traits::GRAPH_REGIONS) && defines_values())
        })
    })
}

#[cold]
fn unsettled(module: &Module, root: Op, limit: usize, what: &str) -> Diagnostic {
    let error = module.error(
        root,
        format_args!("the greedy rewrite did not converge within {limit} {what}"),
    );
    error.with_hint(
        "two patterns may undo each other, or one may report a change that it did not make",
    )
}
