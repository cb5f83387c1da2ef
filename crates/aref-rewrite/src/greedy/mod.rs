//! The greedy driver: applies folds and patterns until nothing changes, or says that it gave up.
//!
//! One iteration merges and hoists constants, visits the ops while revisiting what each edit touches, and then tidies
//! the regions. That order decides where constants end up, so it is MLIR's.

mod branches;
mod check;
mod constants;
mod fold;
mod liveness;
mod merge;
mod pattern;

use aref_ir::decl::Traits;
use aref_ir::{Diagnostic, Module, Op, Region, Result, Visit, Walk};

use crate::Rewriter;
use crate::worklist::Worklist;
use check::{Baseline, Snapshot};
use constants::Constants;
use fold::Folding;
pub use fold::simulate_fold;
use liveness::DeadOps;
pub use pattern::{Canonicalizations, CanonicalizeFn, Pattern};

/// Patterns that undo each other would never empty the worklist, so an iteration has a budget of rewrites.
const REWRITES_PER_OP: usize = 1000;

/// The settings of the greedy driver. By default it folds, merges constants and simplifies regions in full, from the last
/// op to the first, and must settle within ten iterations.
///
/// Dead ops and unreachable blocks go under any settings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Greedy {
    folds: bool,
    merges_constants: bool,
    simplifies_regions: bool,
    merges_blocks: bool,
    canonicalizes: bool,
    is_top_down: bool,
    must_converge: bool,
    checks: bool,
    max_rewrites: usize,
    pub(crate) max_iterations: usize,
}

/// What a run of the driver did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct GreedyCounts {
    /// Sweeps over the IR. If it settled, the last of them changed nothing.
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
            merges_blocks: true,
            canonicalizes: false,
            is_top_down: false,
            must_converge: true,
            checks: false,
            max_rewrites: usize::MAX,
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

    /// Whether simplifying regions goes as far as merging blocks, and dropping arguments that always get one value.
    pub fn merging_blocks(self, merges_blocks: bool) -> Self {
        Self {
            merges_blocks,
            ..self
        }
    }

    /// Whether to try the [patterns that an op's declaration carries](crate::patterns), after those handed to it.
    pub fn canonicalizing(self, canonicalizes: bool) -> Self {
        Self {
            canonicalizes,
            ..self
        }
    }

    /// Whether to visit the ops in the order of the text.
    pub fn top_down(self, is_top_down: bool) -> Self {
        Self {
            is_top_down,
            ..self
        }
    }

    /// Whether it is an error if the last sweep that it may take still changes something.
    pub fn requiring_convergence(self, must_converge: bool) -> Self {
        Self {
            must_converge,
            ..self
        }
    }

    /// Whether to catch a pattern or folder that misreports whether it changed anything, and a pattern that leaves
    /// invalid IR. Each change then costs a walk over all ops.
    ///
    /// [`Context::checking_patterns`](aref_ir::Context::checking_patterns) turns it on for every run on a module.
    pub fn checking(self, checks: bool) -> Self {
        Self { checks, ..self }
    }

    /// How many sweeps it may take, counting the one that finds nothing left to do.
    pub fn max_iterations(self, max_iterations: usize) -> Self {
        Self {
            max_iterations,
            ..self
        }
    }

    /// How many patterns may apply before a sweep is cut short. By default there is no limit.
    pub fn max_rewrites(self, max_rewrites: usize) -> Self {
        Self {
            max_rewrites,
            ..self
        }
    }

    /// Rewrites the ops inside `root`, which should be isolated from above. On each op the first of `patterns` that
    /// applies wins.
    ///
    /// # Errors
    /// The first error of a pattern, or an error at `root` if a pattern's op name is misspelt or the IR has not settled
    /// within the limits.
    pub fn apply(
        self,
        module: &mut Module,
        root: Op,
        patterns: &mut [&mut dyn Pattern],
    ) -> Result<GreedyCounts> {
        for pattern in &*patterns {
            pattern::check_op_name(module, root, &**pattern)?;
        }
        let mut driver = Driver {
            settings: self.checking(self.checks || module.context().checks_patterns()),
            root,
            worklist: Worklist::new(root),
            counts: GreedyCounts::default(),
            dead_ops: DeadOps::default(),
            baseline: None,
        };
        while driver.counts.iterations < self.max_iterations {
            driver.counts.iterations += 1;
            if !driver.iterate(module, patterns)? {
                return Ok(driver.counts);
            }
        }
        if self.must_converge {
            return Err(unsettled(module, root, self.max_iterations, "iterations"));
        }
        Ok(driver.counts)
    }
}

struct Driver {
    settings: Greedy,
    root: Op,
    worklist: Worklist,
    counts: GreedyCounts,
    dead_ops: DeadOps,
    /// In the checking mode, from the first pattern that is tried until the next change.
    baseline: Option<Baseline>,
}

impl Driver {
    /// One sweep. Returns whether it changed anything but constants.
    fn iterate(&mut self, module: &mut Module, patterns: &mut [&mut dyn Pattern]) -> Result<bool> {
        let tangled = self.seed(module);
        // In unreachable code an op may use its own result, on which folds and patterns would spin.
        let mut changed = branches::erase_unreachable(module, &tangled);
        changed |= self.drain(module, patterns)?;
        if self.settings.simplifies_regions && (changed || !tangled.is_empty()) {
            changed |= self.simplify_regions(module);
        }
        Ok(changed)
    }

    /// Fills the worklist, and returns the [tangled regions](tangled_regions).
    fn seed(&mut self, module: &mut Module) -> Vec<Region> {
        let mut constants = Constants::new(module, self.root);
        let (mut walk, mut tangled) = (Walk::new(self.root), Vec::new());
        while let Some(visit) = walk.next(module) {
            // A constant holds no ops, and may be moved only once it has been exited.
            let (Visit::Enter(op) | Visit::Exit(op)) = visit;
            let is_due_on_entry = self.settings.is_top_down && !module.has(op, Traits::CONSTANT);
            if is_due_on_entry != (visit == Visit::Enter(op)) {
                continue;
            }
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
        if self.settings.is_top_down {
            self.worklist.reverse();
        }
        tangled
    }

    fn drain(&mut self, module: &mut Module, patterns: &mut [&mut dyn Pattern]) -> Result<bool> {
        let before = self.counts;
        let budget = REWRITES_PER_OP * self.worklist.len();
        let mut spent = 0;
        self.baseline = None;
        while let Some(op) = self.worklist.pop(module) {
            if self.counts.rewritten - before.rewritten >= self.settings.max_rewrites {
                continue;
            }
            if self.dead_ops.is_dead(module, op) {
                Rewriter::recording(module, op, &mut self.worklist).erase(op);
                self.counts.erased += 1;
            } else {
                match self.fold(module, op)? {
                    Folding::Replaced => self.counts.folded += 1,
                    Folding::InPlace => {
                        self.counts.folded += 1;
                        spent += 1;
                    }
                    Folding::Unchanged if self.rewrite(module, op, patterns)? => {
                        self.counts.rewritten += 1;
                        spent += 1;
                    }
                    Folding::Unchanged => continue,
                }
            }
            self.baseline = None;
            if spent > budget {
                return Err(unsettled(module, self.root, budget, "rewrites"));
            }
        }
        Ok(self.counts != before)
    }

    fn fold(&mut self, module: &mut Module, op: Op) -> Result<Folding> {
        if !self.settings.folds {
            return Ok(Folding::Unchanged);
        }
        let before = self.settings.checks.then(|| Snapshot::of(module, op));
        let outcome = fold::fold(&mut Rewriter::recording(module, op, &mut self.worklist), op);
        if let Some(before) = before
            && outcome != Folding::Replaced
        {
            let changed = Snapshot::of(module, op) != before;
            check::check_report(
                module,
                op,
                "the folder",
                outcome == Folding::InPlace,
                changed,
            )?;
        }
        Ok(outcome)
    }

    /// Tries the patterns for `op` in turn, until one applies.
    fn rewrite(
        &mut self,
        module: &mut Module,
        op: Op,
        patterns: &mut [&mut dyn Pattern],
    ) -> Result<bool> {
        for pattern in patterns {
            if pattern.op_name().is_none_or(|name| name == module.name(op))
                && self.attempt(module, op, &mut **pattern)?
            {
                return Ok(true);
            }
        }
        if self.settings.canonicalizes
            && let Some(decl) = module.decl(op)
            && decl.canonicalize.is_some()
            && !uses_own_result(module, op)
        {
            for &(name, rewrite) in Canonicalizations::of(decl).0 {
                if self.attempt(module, op, &mut pattern::Declared { name, rewrite })? {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    #[inline]
    fn attempt(
        &mut self,
        module: &mut Module,
        op: Op,
        pattern: &mut (impl Pattern + ?Sized),
    ) -> Result<bool> {
        if self.settings.checks && self.baseline.is_none() {
            self.baseline = Some(Baseline::of(module, self.root));
        }
        let mut rewriter = Rewriter::recording(module, op, &mut self.worklist);
        let applied = pattern.rewrite(&mut rewriter, op)?;
        if let Some(baseline) = &self.baseline
            && (applied || rewriter.may_have_edited())
        {
            baseline.check(module, op, pattern.name(), applied)?;
        }
        Ok(applied)
    }

    fn simplify_regions(&self, module: &mut Module) -> bool {
        let tangled: Vec<Region> = module
            .pre_order(self.root)
            .flat_map(|op| tangled_regions(module, op))
            .collect();
        let mut changed = branches::erase_unreachable(module, &tangled);
        changed |= liveness::erase_dead(module, self.root, &tangled);
        if self.settings.merges_blocks {
            for &region in &tangled {
                changed |= merge::merge_blocks(module, region);
                changed |= branches::drop_redundant_arguments(module, region);
            }
        }
        changed
    }
}

/// It may do so in a graph region, or in a cycle of blocks that has just become unreachable. Patterns would spin on it.
fn uses_own_result(module: &Module, op: Op) -> bool {
    let mut operands = module.operands(op).iter();
    operands.any(|&operand| module.defining_op(operand) == Some(op))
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
