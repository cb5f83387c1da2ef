//! Edits of whole blocks and regions.

use aref_ir::{Block, InsertPoint, Op, Region, Value};

use super::{Rewriter, settle};

/// Blocks.
impl Rewriter<'_> {
    /// Moves the ops of `block` to `point`, with `arguments` in the place of its own, and erases it.
    pub fn inline_block(&mut self, block: Block, point: InsertPoint, arguments: &[Value]) {
        for (old, &new) in self.arguments(block).to_vec().into_iter().zip(arguments) {
            self.replace_uses(old, new);
        }
        let point = settle(self, point);
        while let Some(op) = self.first_op(block) {
            self.move_op(op, point);
        }
        self.erase_block(block);
    }

    /// Puts the ops of `block`, one of the blocks of `op`, in the place of `op`. The operands of the block's terminator
    /// replace the results.
    pub fn replace_with_block(&mut self, op: Op, block: Block, arguments: &[Value]) {
        let terminator = self.last_op(block).expect("the block has a terminator");
        self.inline_block(block, InsertPoint::Before(op), arguments);
        self.replace(op, self.forwarded(terminator).to_vec());
        self.erase(terminator);
    }

    /// Splits the block of `op` in two, puts the blocks of `region` between the halves, and erases `op`.
    ///
    /// Returns the first half, which has no terminator yet, and the second, whose arguments replace the results of `op`.
    pub fn splice_region(&mut self, op: Op, region: Region) -> (Block, Block) {
        let head = self.block(op).expect("the op is in a block");
        let m = self.module_mut();
        let tail = m.create_block();
        m.insert_block_after(tail, head);
        for block in m.blocks(region).collect::<Vec<_>>().into_iter().rev() {
            m.insert_block_after(block, head);
        }
        for result in m.results(op) {
            m.add_argument(tail, m.ty(result).clone(), m.loc(op));
        }
        while let Some(later) = self.next_op(op) {
            self.move_op(later, InsertPoint::End(tail));
        }
        self.replace(op, self.arguments(tail).to_vec());
        (head, tail)
    }

    /// Erases `block` and all that is in it.
    pub fn erase_block(&mut self, block: Block) {
        while let Some(op) = self.last_op(block) {
            self.erase(op);
        }
        self.module_mut().erase_block(block);
    }
}
