//! Common subexpression elimination, in one walk of the dominator trees with an explicit stack.
//!
//! An op without effects gives way to an equal one that dominates it. An op that only reads gives way to an equal one
//! earlier in its block, if nothing between them may write what it reads. Ops that are already dead go too. Nothing
//! crosses into a region that may be isolated from above.

mod equivalence;
mod known;
mod writes;

use std::rc::Rc;

use aref_ir::decl::{EffectKinds, Traits};
use aref_ir::{Block, DominatorTree, Module, Op, Region, SideTable};

use crate::conventions::Conventions;
use known::Known;
use writes::Writes;

/// What [`cse`] removed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct CseCounts {
    /// Ops that gave way to an equal one.
    pub merged: usize,
    /// Ops that were dead already.
    pub dead: usize,
}

/// Removes repeated and dead ops inside `root`. Ops that die only by this stay, as they do in MLIR.
pub fn cse(module: &mut Module, root: Op) -> CseCounts {
    let (steps, known, is_open, doomed, counts) = Default::default();
    let mut walk = Cse {
        conventions: Conventions::of(module),
        module,
        steps,
        known,
        is_open,
        doomed,
        counts,
    };
    walk.schedule_regions(root);
    while let Some(step) = walk.steps.pop() {
        walk.take(step);
    }
    walk.doomed.iter().for_each(|&op| walk.module.erase(op));
    walk.counts
}

enum Step {
    /// Start on a region; `true` if it cannot see what is known outside.
    Region(Region, bool),
    /// Start on a block, whose dominators are all open.
    Open(Block, Rc<DominatorTree>),
    /// Go on with this op, whose regions are done.
    Resume(Op, Writes),
    /// Forget what was learnt in a block, which is all that came after this mark.
    Close(Block, usize),
    /// Go back to what was known outside an isolated region.
    Restore(Known),
}

struct Cse<'m> {
    module: &'m mut Module,
    conventions: Conventions,
    steps: Vec<Step>,
    known: Known,
    /// Whether the block dominates, or holds, the op at hand.
    is_open: SideTable<Block, bool>,
    doomed: Vec<Op>,
    counts: CseCounts,
}

impl Cse<'_> {
    fn take(&mut self, step: Step) {
        match step {
            Step::Region(region, is_isolated) => self.start_region(region, is_isolated),
            Step::Open(block, tree) => self.open(block, Some(tree)),
            Step::Resume(op, mut writes) => {
                let next = self.module.next_op(op);
                if !self.remove_if_dead(op) {
                    self.merge(op, &mut writes);
                }
                self.visit_from(next, writes);
            }
            Step::Close(block, mark) => {
                self.is_open[block] = false;
                if !matches!(self.steps.last(), None | Some(Step::Restore(_))) {
                    self.known.forget_since(mark);
                }
            }
            Step::Restore(outer) => self.known = outer,
        }
    }

    fn schedule_regions(&mut self, op: Op) {
        let is_isolated = self.module.may_have(op, Traits::ISOLATED);
        self.steps.extend(
            self.module
                .regions(op)
                .rev()
                .map(|region| Step::Region(region, is_isolated)),
        );
    }

    fn start_region(&mut self, region: Region, is_isolated: bool) {
        let Some(entry) = self.module.entry(region) else {
            return;
        };
        if is_isolated {
            self.steps
                .push(Step::Restore(std::mem::take(&mut self.known)));
        }
        let tree = self
            .module
            .next_block(entry)
            .map(|_| Rc::new(DominatorTree::new(self.module, region)));
        self.open(entry, tree);
    }

    fn open(&mut self, block: Block, tree: Option<Rc<DominatorTree>>) {
        self.is_open[block] = true;
        self.steps.push(Step::Close(block, self.known.mark()));
        if let Some(tree) = tree {
            self.steps.extend(
                tree.children(block)
                    .iter()
                    .rev()
                    .map(|&child| Step::Open(child, Rc::clone(&tree))),
            );
        }
        self.visit_from(self.module.first_op(block), Writes::default());
    }

    /// Goes through a block until it ends or an op has regions, which come first.
    fn visit_from(&mut self, mut next: Option<Op>, mut writes: Writes) {
        while let Some(op) = next {
            next = self.module.next_op(op);
            let has_regions = !self.module.regions(op).is_empty();
            if (!has_regions || self.conventions.skips_dead_regions) && self.remove_if_dead(op) {
                continue;
            }
            if has_regions {
                self.steps.push(Step::Resume(op, writes));
                return self.schedule_regions(op);
            }
            self.merge(op, &mut writes);
        }
    }

    #[inline]
    fn remove_if_dead(&mut self, op: Op) -> bool {
        let is_dead = self.module.is_trivially_dead(op);
        if is_dead {
            self.counts.dead += 1;
            self.remove(op);
        }
        is_dead
    }

    /// Replaces `op` with a known equal, or makes it known.
    #[inline]
    fn merge(&mut self, op: Op, writes: &mut Writes) {
        let module = &*self.module;
        // An op without results that could give way is dead, and is gone by now.
        if module.results(op).is_empty() || module.has(op, Traits::TERMINATOR) {
            return;
        }
        let effects = module.effect_kinds(op);
        let reads = effects == EffectKinds::READ && !module.has(op, Traits::RECURSIVE_EFFECTS);
        let has_branches = module
            .regions(op)
            .any(|region| module.blocks(region).nth(1).is_some());
        if !(effects.is_empty() || reads) || has_branches {
            return;
        }

        let own_block = module.block(op).filter(|_| reads);
        let hash = equivalence::hash(module, op, own_block, &self.is_open);
        let commutes = self.conventions.commutes_in_regions;
        let is_equal = |other: Op| {
            (!reads || module.block(other) == own_block)
                && equivalence::are_equal(module, other, op, commutes)
        };
        match self.known.find(hash, is_equal) {
            Some(first) if reads && writes.come_between(module, first, op, self.conventions) => {
                self.known.remove(hash, first);
                self.known.insert(hash, op);
            }
            Some(first) => self.replace(op, first),
            None => self.known.insert(hash, op),
        }
    }

    fn replace(&mut self, op: Op, first: Op) {
        for (old, new) in self.module.results(op).zip(self.module.results(first)) {
            self.module.replace_uses(old, new);
        }
        if self.module.loc(first).is_unknown() && !self.module.loc(op).is_unknown() {
            self.module.set_loc(first, self.module.loc(op));
        }
        self.counts.merged += 1;
        self.remove(op);
    }

    fn remove(&mut self, op: Op) {
        if self.conventions.erases_at_once {
            self.module.erase(op);
        } else {
            self.doomed.push(op);
        }
    }
}
