//! Warp-specialised loops that have not been split yet, in which each op lists its partitions.
//!
//! Each partition runs the loop by itself and skips the ops of the others. Ops beside the loop that have its tag go
//! with it, as they do when it is split.

use std::iter;

use aref_dialects::nvws;
use aref_dialects::ttg::{self, partition};
use aref_ir::decl::Traits;
use aref_ir::{Attr, Module, Op};

use super::Plan;
use crate::error::{Result, Trap};

/// The set of all partitions.
pub const EVERYWHERE: u64 = u64::MAX;

pub struct Section {
    /// Where the partitions start, and where the rest of the function waits for them.
    pub specialized_loop: Op,
    /// The loop and the ops beside it that go with it, in order.
    pub members: Vec<Op>,
    /// One bit for each partition.
    pub partitions: u64,
}

impl Plan<'_> {
    /// Makes `op` a section if it is a loop whose partitions can run side by side.
    ///
    /// Until channels connect them, they only have a meaning in program order.
    pub(super) fn add_section(&mut self, op: Op) -> Result {
        let m = self.m;
        if !is_specialized_loop(m, op)
            || m.ancestors(op)
                .any(|outer| self.ops[outer].section.is_some())
        {
            return Ok(());
        }
        let members = self.members(op);
        let all_ops = || members.iter().flat_map(|&member| m.pre_order(member));
        if !all_ops().any(|op| self.ops[op].kind.may_block())
            || all_ops().any(|op| reads_other_partition(m, op))
        {
            return Ok(());
        }

        let (first, last) = (members[0], members[members.len() - 1]);
        for between in
            iter::successors(Some(first), |&op| m.next_op(op)).take_while(|&op| op != last)
        {
            if !m.has(between, Traits::CONSTANT) {
                self.ops[between].partitions = 0;
            }
        }
        let mut partitions = 0;
        for op in all_ops() {
            let listed = partitions_of(m, op);
            if listed.iter().any(|id| !(0..64).contains(id)) {
                return Err(Trap::unsupported("a partition number outside 0 to 63").at(op));
            }
            let set = listed.iter().fold(0, |set, id| set | 1 << id);
            partitions |= set;
            self.ops[op].partitions = if set == 0 || m.has(op, Traits::TERMINATOR) {
                EVERYWHERE
            } else {
                set
            };
        }
        for &member in &members {
            self.ops[member].section = Some(self.sections.len());
        }
        self.sections.push(Section {
            specialized_loop: op,
            members,
            partitions,
        });
        Ok(())
    }

    fn members(&self, specialized_loop: Op) -> Vec<Op> {
        let m = self.m;
        let tag = |op: Op| m.attr(op, partition::TAG);
        let is_member = |&op: &Op| {
            tag(op).is_some()
                && tag(op) == tag(specialized_loop)
                && !partitions_of(m, op).is_empty()
                && self.ops[op].section.is_none()
        };
        let beside = |step: fn(&Module, Op) -> Option<Op>| {
            let siblings = iter::successors(step(m, specialized_loop), move |&op| step(m, op));
            siblings
                .take_while(|&op| !is_specialized_loop(m, op))
                .filter(is_member)
        };
        let mut members: Vec<_> = beside(Module::previous_op).collect();
        members.reverse();
        members.push(specialized_loop);
        members.extend(beside(Module::next_op));
        members
    }
}

fn partitions_of(m: &Module, op: Op) -> &[i64] {
    m.attr(op, ttg::PARTITION)
        .and_then(Attr::as_ints)
        .unwrap_or_default()
}

fn is_specialized_loop(m: &Module, op: Op) -> bool {
    partition::is_specialized_loop(m, op) && !partitions_of(m, op).is_empty()
}

/// Whether `op` takes a value straight from a partition that is not its own.
fn reads_other_partition(m: &Module, op: Op) -> bool {
    // What these hand on need not be in all of their partitions.
    if m.has(op, Traits::TERMINATOR)
        || m.has(op, Traits::LOOP)
        || nvws::ArefPhi::of(m, op).is_some()
    {
        return false;
    }
    let sources = m
        .operands(op)
        .iter()
        .filter_map(|&operand| m.defining_op(operand));
    let mut owners = sources.map(|source| partitions_of(m, source));
    owners.any(|owners| {
        !owners.is_empty() && partitions_of(m, op).iter().any(|id| !owners.contains(id))
    })
}
