//! How control and values travel through regions, branches and calls, from what the ops declare.
//!
//! A [`Junction`] answers for one op with regions, and needs no set-up. A [`FlowGraph`] also follows branches between
//! blocks, and calls.

mod graph;
mod junction;

use std::ops::Range;

use smallvec::SmallVec;

pub use graph::{FlowGraph, callee_name};
pub use junction::Junction;

use crate::decl::{RegionSuccessor, Traits};
use crate::{Attr, Module, Op, Region, Value};

/// Flow.
impl Module {
    /// The indices of the operands that `op` hands on unchanged: into its regions, or to the op around it.
    pub fn forwarded_range(&self, op: Op) -> Range<usize> {
        match self.decl(op) {
            Some(decl) if decl.traits.contains(Traits::RETURN_LIKE) => 0..self.operands(op).len(),
            Some(decl) => decl
                .forwards
                .map_or(0..0, |role| self.operand_range(op, role)),
            None => 0..0,
        }
    }

    /// The operands in its [forwarded range](Module::forwarded_range).
    pub fn forwarded(&self, op: Op) -> &[Value] {
        &self.operands(op)[self.forwarded_range(op)]
    }

    /// The values that `branch` passes to its successor with this index, if it declares them.
    pub fn successor_operands(&self, branch: Op, successor: usize) -> Option<&[Value]> {
        let ranges = self.decl(branch)?.successor_operands?(self, branch);
        self.operands(branch).get(ranges.get(successor)?.clone())
    }

    /// The terminators that leave `region`, as opposed to those that branch within it.
    pub fn exits(&self, region: Region) -> impl Iterator<Item = Op> {
        self.blocks(region)
            .filter_map(|block| self.last_op(block))
            .filter(|&op| self.successors(op).is_empty())
    }

    /// Where control may go when `op` starts, given the constants behind its operands. `None` if it declares no flow.
    pub fn entry_successors(
        &self,
        op: Op,
        constants: &[Option<Attr>],
    ) -> Option<SmallVec<[RegionSuccessor; 2]>> {
        Some(Junction::of_entry(self, op)?.successors(self, op, constants))
    }

    /// Where control may go when `terminator` leaves its region, given the constants behind its operands. `None` if the
    /// op around it declares no route from there.
    pub fn exit_successors(
        &self,
        terminator: Op,
        constants: &[Option<Attr>],
    ) -> Option<SmallVec<[RegionSuccessor; 2]>> {
        Some(Junction::after(self, terminator)?.successors(self, terminator, constants))
    }
}
