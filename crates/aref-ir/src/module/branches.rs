//! Successors, and the list of branches into it that each block keeps.
//!
//! Like a use list, it runs from the newest to the oldest, and adding or removing an entry takes constant time.

use crate::{Block, Module, Op};

/// Threads the list of one block through the slots of `Module::successors`.
#[derive(Clone, Copy)]
pub(super) struct BranchLink {
    owner: Op,
    newer: Option<u32>,
    older: Option<u32>,
}

/// Branches.
impl Module {
    /// The blocks that it may branch to.
    #[inline]
    pub fn successors(&self, op: Op) -> &[Block] {
        let (start, end) = self.ops[op].successors;
        &self.successors[start as usize..end as usize]
    }

    /// Redirects one of its branches.
    ///
    /// # Panics
    /// If it has too few.
    pub fn set_successor(&mut self, op: Op, index: usize, block: Block) {
        let (start, end) = self.ops[op].successors;
        let slot = (start..end)
            .nth(index)
            .expect("the op has that many successors");
        self.unlink_branch(slot);
        self.successors[slot as usize] = block;
        self.link_branch(slot);
    }

    /// Each op that may branch to `block`, with the index of that successor.
    pub fn branches_into(&self, block: Block) -> impl Iterator<Item = (Op, usize)> {
        let older = |&slot: &u32| self.branch_links[slot as usize].older;
        std::iter::successors(self.blocks[block].newest_branch, older).map(|slot| {
            let owner = self.branch_links[slot as usize].owner;
            (owner, (slot - self.ops[owner].successors.0) as usize)
        })
    }

    /// Returns the slots that `blocks` are given.
    #[inline]
    pub(super) fn add_successors(
        &mut self,
        owner: Op,
        blocks: impl Iterator<Item = Block>,
    ) -> (u32, u32) {
        let start = self.successors.len() as u32;
        for (slot, block) in (start..).zip(blocks) {
            self.successors.push(block);
            self.branch_links.push(BranchLink {
                owner,
                newer: None,
                older: None,
            });
            self.link_branch(slot);
        }
        (start, self.successors.len() as u32)
    }

    #[inline]
    pub(super) fn drop_successors(&mut self, op: Op) {
        let (start, end) = std::mem::take(&mut self.ops[op].successors);
        (start..end).for_each(|slot| self.unlink_branch(slot));
    }

    fn link_branch(&mut self, slot: u32) {
        let block = self.successors[slot as usize];
        let older = self.blocks[block].newest_branch.replace(slot);
        let link = &mut self.branch_links[slot as usize];
        (link.newer, link.older) = (None, older);
        if let Some(older) = older {
            self.branch_links[older as usize].newer = Some(slot);
        }
    }

    fn unlink_branch(&mut self, slot: u32) {
        let BranchLink { newer, older, .. } = self.branch_links[slot as usize];
        match newer {
            Some(newer) => self.branch_links[newer as usize].older = older,
            None => self.blocks[self.successors[slot as usize]].newest_branch = older,
        }
        if let Some(older) = older {
            self.branch_links[older as usize].newer = newer;
        }
    }
}
