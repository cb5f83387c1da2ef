//! Visiting nested ops. A walk follows the layout's own links, so it needs neither recursion nor a stack.

use crate::{Block, Handle, Module, Op, Region};

/// One step of a [`Walk`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Visit {
    /// Before the ops nested in this one.
    Enter(Op),
    /// After them.
    Exit(Op),
}

/// A cursor over an op and all that is nested in it, in the order of the text.
///
/// It borrows nothing, so the module may change between steps. An op may be erased or moved once it has been exited.
#[derive(Clone, Debug)]
pub struct Walk {
    root: Op,
    state: State,
}

#[derive(Clone, Copy, Debug)]
enum State {
    /// This op was just entered, and the step after that is not yet chosen.
    Entered(Op),
    Before(Visit),
    Done,
}

impl Walk {
    /// A walk that starts by entering `root` and ends by exiting it.
    pub fn new(root: Op) -> Self {
        Self {
            root,
            state: State::Before(Visit::Enter(root)),
        }
    }

    /// The next step.
    #[inline]
    pub fn next(&mut self, module: &Module) -> Option<Visit> {
        let visit = match self.state {
            State::Entered(op) => module.enter_from(op, module.regions(op).first(), None),
            State::Before(visit) => visit,
            State::Done => return None,
        };
        self.state = match visit {
            Visit::Enter(op) => State::Entered(op),
            Visit::Exit(op) if op == self.root => State::Done,
            Visit::Exit(op) => module.step_after(op).map_or(State::Done, State::Before),
        };
        Some(visit)
    }

    /// The next op in pre-order.
    #[inline]
    pub fn next_entered(&mut self, module: &Module) -> Option<Op> {
        loop {
            if let Visit::Enter(op) = self.next(module)? {
                return Some(op);
            }
        }
    }

    /// The next op in post-order.
    #[inline]
    pub fn next_exited(&mut self, module: &Module) -> Option<Op> {
        loop {
            if let Visit::Exit(op) = self.next(module)? {
                return Some(op);
            }
        }
    }

    /// Makes the next step exit the op that was just entered.
    #[inline]
    pub fn skip_nested(&mut self) {
        if let State::Entered(op) = self.state {
            self.state = State::Before(Visit::Exit(op));
        }
    }
}

/// Walking.
impl Module {
    /// `root` and the ops nested in it, each before those that it holds.
    #[inline]
    pub fn pre_order(&self, root: Op) -> impl Iterator<Item = Op> {
        let mut walk = Walk::new(root);
        std::iter::from_fn(move || walk.next_entered(self))
    }

    /// `root` and the ops nested in it, each after those that it holds.
    #[inline]
    pub fn post_order(&self, root: Op) -> impl Iterator<Item = Op> {
        let mut walk = Walk::new(root);
        std::iter::from_fn(move || walk.next_exited(self))
    }

    /// The ops directly in the regions of `op`.
    pub fn children(&self, op: Op) -> impl Iterator<Item = Op> {
        self.regions(op)
            .flat_map(|region| self.blocks(region))
            .flat_map(|block| self.ops(block))
    }

    #[inline]
    fn step_after(&self, op: Op) -> Option<Visit> {
        if let Some(next) = self.next_op(op) {
            return Some(Visit::Enter(next));
        }
        let block = self.block(op)?;
        let region = self.block_region(block)?;
        Some(self.enter_from(self.region_owner(region)?, Some(region), Some(block)))
    }

    /// Enters the first op of `owner` in or after `region` that is past the block `after`, or else exits `owner`.
    #[inline]
    fn enter_from(&self, owner: Op, region: Option<Region>, mut after: Option<Block>) -> Visit {
        let Some(region) = region else {
            return Visit::Exit(owner);
        };
        for region in (region.index()..self.regions(owner).range().end).map(Region::from_index) {
            let first = after
                .take()
                .map_or(self.entry(region), |block| self.next_block(block));
            let mut blocks = std::iter::successors(first, |&block| self.next_block(block));
            if let Some(op) = blocks.find_map(|block| self.first_op(block)) {
                return Visit::Enter(op);
            }
        }
        Visit::Exit(owner)
    }
}
