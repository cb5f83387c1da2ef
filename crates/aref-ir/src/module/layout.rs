//! Where ops and blocks stand, and moving them.

use std::iter::successors;

use crate::{Block, Module, Op, Region, Value, Walk};

/// The gap between the order numbers of ops that are appended one after another.
const STRIDE: u64 = 1 << 32;

/// A place for an op.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InsertPoint {
    /// Just before this op.
    Before(Op),
    /// Just after this op.
    After(Op),
    /// First in this block.
    Start(Block),
    /// Last in this block.
    End(Block),
}

/// Reading the layout.
impl Module {
    /// The block that `op` is in.
    #[inline]
    pub fn block(&self, op: Op) -> Option<Block> {
        self.ops[op].block
    }

    /// The region that `block` is in.
    #[inline]
    pub fn block_region(&self, block: Block) -> Option<Region> {
        self.blocks[block].region
    }

    /// The op that `region` belongs to.
    #[inline]
    pub fn region_owner(&self, region: Region) -> Option<Op> {
        self.regions[region].owner
    }

    /// The op that `block` belongs to.
    #[inline]
    pub fn block_owner(&self, block: Block) -> Option<Op> {
        self.region_owner(self.block_region(block)?)
    }

    /// The region that `op` is in.
    #[inline]
    pub fn parent_region(&self, op: Op) -> Option<Region> {
        self.block_region(self.block(op)?)
    }

    /// The op that `op` is directly in.
    #[inline]
    pub fn parent(&self, op: Op) -> Option<Op> {
        self.block_owner(self.block(op)?)
    }

    /// The ops around `op`, innermost first.
    pub fn ancestors(&self, op: Op) -> impl Iterator<Item = Op> {
        successors(self.parent(op), |&op| self.parent(op))
    }

    /// Whether `inner` is `outer` or is nested in it.
    pub fn encloses(&self, outer: Op, inner: Op) -> bool {
        outer == inner || self.ancestors(inner).any(|op| op == outer)
    }

    /// `op` if it is in `block`, or else the op of `block` that it is nested in.
    pub fn ancestor_in(&self, block: Block, op: Op) -> Option<Op> {
        successors(Some(op), |&op| self.parent(op)).find(|&op| self.block(op) == Some(block))
    }

    /// Whether `value` is made inside the regions of `op`.
    pub fn is_defined_in(&self, value: Value, op: Op) -> bool {
        let block = self.defining_block(value);
        let owner = block.and_then(|block| self.block_owner(block));
        owner.is_some_and(|owner| self.encloses(op, owner))
    }

    /// Whether `value` is made neither in `region` nor in a region nested in it.
    pub fn is_defined_outside(&self, value: Value, region: Region) -> bool {
        let block = self.defining_block(value);
        let home = block.and_then(|block| self.block_region(block));
        let mut around = successors(home, |&inner| self.parent_region(self.region_owner(inner)?));
        around.all(|outer| outer != region)
    }

    /// The first block of `region`.
    #[inline]
    pub fn entry(&self, region: Region) -> Option<Block> {
        self.regions[region].first
    }

    /// The block after `block` in its region.
    #[inline]
    pub fn next_block(&self, block: Block) -> Option<Block> {
        self.blocks[block].next
    }

    /// The blocks of `region`, in order.
    #[inline]
    pub fn blocks(&self, region: Region) -> impl Iterator<Item = Block> {
        successors(self.entry(region), |&block| self.next_block(block))
    }

    /// The first op of `block`.
    #[inline]
    pub fn first_op(&self, block: Block) -> Option<Op> {
        self.blocks[block].first
    }

    /// The last op of `block`: its terminator, if it needs one.
    #[inline]
    pub fn last_op(&self, block: Block) -> Option<Op> {
        self.blocks[block].last
    }

    /// The op after `op` in its block.
    #[inline]
    pub fn next_op(&self, op: Op) -> Option<Op> {
        self.ops[op].next
    }

    /// The op before `op` in its block.
    #[inline]
    pub fn previous_op(&self, op: Op) -> Option<Op> {
        self.ops[op].previous
    }

    /// The ops directly in `block`, in order.
    #[inline]
    pub fn ops(&self, block: Block) -> impl Iterator<Item = Op> {
        successors(self.first_op(block), |&op| self.next_op(op))
    }

    /// The blocks that `block` may branch to.
    pub fn block_successors(&self, block: Block) -> &[Block] {
        self.last_op(block).map_or(&[], |op| self.successors(op))
    }

    /// Whether `first` comes before `second`, which must be in the same block. It takes constant time.
    #[inline]
    pub fn is_before(&self, first: Op, second: Op) -> bool {
        self.ops[first].order < self.ops[second].order
    }
}

/// Changing the layout.
impl Module {
    /// Puts `op` at `point`, taking it from where it was.
    ///
    /// # Panics
    /// If `point` is beside an op that is in no block, or is inside `op`.
    pub fn insert(&mut self, op: Op, point: InsertPoint) {
        if matches!(point, InsertPoint::Before(anchor) | InsertPoint::After(anchor) if anchor == op)
        {
            return;
        }
        self.detach(op);
        let block_of = |anchor| {
            self.block(anchor)
                .expect("the insertion point is in a block")
        };
        let (block, previous, next) = match point {
            InsertPoint::Before(anchor) => {
                (block_of(anchor), self.previous_op(anchor), Some(anchor))
            }
            InsertPoint::After(anchor) => (block_of(anchor), Some(anchor), self.next_op(anchor)),
            InsertPoint::Start(block) => (block, None, self.first_op(block)),
            InsertPoint::End(block) => (block, self.last_op(block), None),
        };
        if !self.regions(op).is_empty() {
            self.refuse_cycle(op, block);
        }
        self.ops[op].block = Some(block);
        self.join(block, previous, Some(op));
        self.join(block, Some(op), next);
        self.assign_order(op);
    }

    /// Takes `op` out of its block. It keeps its operands and can be inserted again.
    #[inline]
    pub fn detach(&mut self, op: Op) {
        if let Some(block) = self.ops[op].block.take() {
            let (previous, next) = (self.ops[op].previous.take(), self.ops[op].next.take());
            self.join(block, previous, next);
        }
    }

    /// Removes `op` and all that is in it. The verifier reports any use of their results that is left.
    pub fn erase(&mut self, op: Op) {
        self.detach(op);
        let mut walk = Walk::new(op);
        while let Some(inner) = walk.next_entered(self) {
            self.replace_slots(inner, std::iter::empty());
            self.drop_successors(inner);
            self.ops[inner].is_erased = true;
        }
    }

    /// Puts `block` at the end of `region`, taking it from where it was.
    ///
    /// # Panics
    /// If `region` is inside `block`.
    pub fn append_block(&mut self, region: Region, block: Block) {
        let owner = self.region_owner(region);
        if let Some(op) = owner.and_then(|owner| self.ancestor_in(block, owner)) {
            let error = self.op_error(op, "cannot take in the block that holds it");
            panic!("{error}");
        }
        self.detach_block(block);
        self.blocks[block].region = Some(region);
        self.join_blocks(region, self.regions[region].last, Some(block));
        self.join_blocks(region, Some(block), None);
    }

    /// Puts `block` just after `anchor`, taking it from where it was.
    ///
    /// # Panics
    /// If `anchor` is in no region, or is `block` or inside it.
    pub fn insert_block_after(&mut self, block: Block, anchor: Block) {
        assert!(block != anchor, "a block cannot follow itself");
        let region = self
            .block_region(anchor)
            .expect("the anchor is in a region");
        self.append_block(region, block);
        self.join_blocks(region, self.blocks[block].previous, None);
        self.join_blocks(region, Some(block), self.next_block(anchor));
        self.join_blocks(region, Some(anchor), Some(block));
    }

    /// Moves all blocks of `from` to the end of `to`.
    pub fn move_blocks(&mut self, from: Region, to: Region) {
        while let Some(block) = self.entry(from).filter(|_| from != to) {
            self.append_block(to, block);
        }
    }

    /// Removes `block` and all that is in it.
    pub fn erase_block(&mut self, block: Block) {
        self.detach_block(block);
        while let Some(op) = self.last_op(block) {
            self.erase(op);
        }
    }

    /// An op in its own region would be reachable from nowhere, and so would silently vanish.
    fn refuse_cycle(&self, op: Op, block: Block) {
        let owner = self.block_owner(block);
        if owner.is_some_and(|owner| self.encloses(op, owner)) {
            let error = self.op_error(op, "cannot be moved into its own region");
            panic!("{error}");
        }
    }

    fn detach_block(&mut self, block: Block) {
        if let Some(region) = self.blocks[block].region.take() {
            let (previous, next) = (
                self.blocks[block].previous.take(),
                self.blocks[block].next.take(),
            );
            self.join_blocks(region, previous, next);
        }
    }

    #[inline]
    fn join(&mut self, block: Block, left: Option<Op>, right: Option<Op>) {
        match left {
            Some(left) => self.ops[left].next = right,
            None => self.blocks[block].first = right,
        }
        match right {
            Some(right) => self.ops[right].previous = left,
            None => self.blocks[block].last = left,
        }
    }

    fn join_blocks(&mut self, region: Region, left: Option<Block>, right: Option<Block>) {
        match left {
            Some(left) => self.blocks[left].next = right,
            None => self.regions[region].first = right,
        }
        match right {
            Some(right) => self.blocks[right].previous = left,
            None => self.regions[region].last = left,
        }
    }

    /// Numbers a newly inserted op. Where there is no gap, it spreads the shortest run of n following ops that has
    /// room for n² numbers, which costs a logarithmic number of steps per insertion over time.
    #[inline]
    fn assign_order(&mut self, op: Op) {
        let base = self
            .previous_op(op)
            .map_or(0, |previous| self.ops[previous].order);
        let (mut count, mut bound) = (1, self.next_op(op));
        let step = loop {
            let Some(next) = bound else { break STRIDE };
            let room = self.ops[next].order - base;
            if room > count * count {
                break room / (count + 1);
            }
            (count, bound) = (count + 1, self.next_op(next));
        };
        let run = std::iter::repeat_n(step, count as usize);
        run.fold((Some(op), base), |(current, order), step| {
            let current = current.expect("the run was counted");
            self.ops[current].order = order + step;
            (self.next_op(current), order + step)
        });
    }
}
