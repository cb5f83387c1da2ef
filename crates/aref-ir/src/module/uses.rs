//! Operands, and the list of uses that each value keeps.
//!
//! A list runs from the newest use to the oldest, as MLIR's does: passes that must print what MLIR prints depend
//! on that order. Adding and removing a use take constant time.

use std::ops::Range;

use smallvec::SmallVec;

use super::group_range;
use crate::decl::positional_groups;
use crate::handles::{Slot, Span};
use crate::{Handle, Module, Op, Role, Value};

#[derive(Clone, Copy)]
pub(super) struct Link {
    pub owner: Op,
    pub newer: Option<Slot>,
    pub older: Option<Slot>,
    /// Which of the declaration's operands this one belongs to.
    pub group: u8,
}

/// One operand of one op.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Use {
    /// The op that has the operand.
    pub op: Op,
    /// Its index among all of that op's operands.
    pub index: usize,
}

/// Operands and uses.
impl Module {
    /// All of its operands.
    #[inline]
    pub fn operands(&self, op: Op) -> &[Value] {
        &self.operands.items[self.ops[op].operands.range()]
    }

    /// The indices of its operands in `role`: none if it has no such role.
    #[inline]
    pub fn operand_range(&self, op: Op, role: impl Into<Role>) -> Range<usize> {
        let group = role
            .into()
            .group(self.decl(op).map_or(&[], |decl| decl.operands));
        group_range(
            &self.links.items[self.ops[op].operands.range()],
            group,
            |link| link.group,
        )
    }

    /// Its operands in `role`: none if it has no such role.
    #[inline]
    pub fn operands_in(&self, op: Op, role: impl Into<Role>) -> &[Value] {
        &self.operands(op)[self.operand_range(op, role)]
    }

    /// Its first operand in `role`.
    #[inline]
    pub fn operand_in(&self, op: Op, role: impl Into<Role>) -> Option<Value> {
        self.operands_in(op, role).first().copied()
    }

    /// For each operand, the index of the declared operand that it belongs to.
    #[inline]
    pub fn operand_groups(&self, op: Op) -> impl ExactSizeIterator<Item = u8> {
        self.links.items[self.ops[op].operands.range()]
            .iter()
            .map(|link| link.group)
    }

    /// For each result, the index of the declared result that it belongs to.
    #[inline]
    pub fn result_groups(&self, op: Op) -> impl ExactSizeIterator<Item = u8> {
        self.results(op).map(|value| self.values[value].group)
    }

    /// Replaces one operand.
    ///
    /// # Panics
    /// If `op` has too few.
    pub fn set_operand(&mut self, op: Op, index: usize, value: Value) {
        let slot = self.ops[op]
            .operands
            .get(index)
            .expect("the op has that many operands");
        self.relink(slot, value);
    }

    /// Replaces all operands, by position. If their number changes, so may their roles.
    pub fn set_operands(&mut self, op: Op, values: &[Value]) {
        if values.len() == self.operands(op).len() {
            return self.ops[op]
                .operands
                .zip(values)
                .for_each(|(slot, &value)| self.relink(slot, value));
        }
        let groups = positional_groups(
            self.decl(op).map_or(&[], |decl| decl.operands),
            values.len(),
        );
        self.replace_slots(op, groups.zip(values.iter().copied()));
    }

    /// Replaces the operands in `role`, with any number of others.
    ///
    /// # Panics
    /// If `op` has no such role.
    pub fn set_operands_in(&mut self, op: Op, role: impl Into<Role>, values: &[Value]) {
        let role = role.into();
        let group = role.group(self.decl(op).map_or(&[], |decl| decl.operands));
        let group = group.unwrap_or_else(|| panic!("'{}' has no {role:?}", self.name(op)));
        let range = self.operand_range(op, role);
        if range.len() == values.len() {
            return range
                .zip(values)
                .for_each(|(index, &value)| self.set_operand(op, index, value));
        }
        let mut all = self.grouped_operands(op);
        all.drain(range.clone());
        all.insert_many(range.start, values.iter().map(|&value| (group, value)));
        self.replace_slots(op, all.into_iter());
    }

    /// Removes the operands whose index `keep` refuses. The others keep their roles.
    pub fn retain_operands(&mut self, op: Op, mut keep: impl FnMut(usize) -> bool) {
        let all = self.grouped_operands(op).into_iter().enumerate();
        self.replace_slots(
            op,
            all.filter(|(index, _)| keep(*index))
                .map(|(_, operand)| operand),
        );
    }

    /// The uses of `value`, newest first.
    pub fn uses(&self, value: Value) -> impl Iterator<Item = Use> {
        self.use_slots(value).map(|slot| self.use_in(slot))
    }

    /// The op of each use of `value`, newest first. An op that uses it twice comes twice.
    #[inline]
    pub fn users(&self, value: Value) -> impl Iterator<Item = Op> {
        self.use_slots(value).map(|slot| self.links[slot].owner)
    }

    /// Whether anything uses `value`.
    #[inline]
    pub fn is_used(&self, value: Value) -> bool {
        self.values[value].newest_use.is_some()
    }

    /// Whether exactly one operand is `value`.
    #[inline]
    pub fn has_one_use(&self, value: Value) -> bool {
        self.values[value]
            .newest_use
            .is_some_and(|slot| self.links[slot].older.is_none())
    }

    /// Whether anything uses a result of `op`.
    #[inline]
    pub fn has_used_result(&self, op: Op) -> bool {
        self.results(op).any(|result| self.is_used(result))
    }

    /// Makes every use of `old` a use of `new`.
    pub fn replace_uses(&mut self, old: Value, new: Value) {
        self.replace_uses_if(old, new, |_, _| true);
    }

    /// Makes the uses of `old` that `accept` picks uses of `new`.
    pub fn replace_uses_if(
        &mut self,
        old: Value,
        new: Value,
        mut accept: impl FnMut(&Module, Use) -> bool,
    ) {
        let mut cursor = self.values[old].newest_use.filter(|_| old != new);
        while let Some(slot) = cursor {
            cursor = self.links[slot].older;
            if accept(self, self.use_in(slot)) {
                self.relink(slot, new);
            }
        }
    }

    #[inline]
    fn use_slots(&self, value: Value) -> impl Iterator<Item = Slot> {
        std::iter::successors(self.values[value].newest_use, |&slot| {
            self.links[slot].older
        })
    }

    #[inline]
    fn use_in(&self, slot: Slot) -> Use {
        let op = self.links[slot].owner;
        Use {
            op,
            index: slot.index() - self.ops[op].operands.range().start,
        }
    }

    pub(super) fn grouped_operands(&self, op: Op) -> SmallVec<[(u8, Value); 8]> {
        self.operand_groups(op)
            .zip(self.operands(op).iter().copied())
            .collect()
    }

    #[inline]
    pub(super) fn add_slots(
        &mut self,
        owner: Op,
        operands: impl Iterator<Item = (u8, Value)>,
    ) -> Span<Slot> {
        let start = self.operands.len();
        for (group, value) in operands {
            let slot = self.operands.push(value);
            self.links.push(Link {
                owner,
                newer: None,
                older: None,
                group,
            });
            self.link(slot);
        }
        Span::new(start..self.operands.len())
    }

    pub(super) fn replace_slots(&mut self, op: Op, operands: impl Iterator<Item = (u8, Value)>) {
        self.ops[op].operands.for_each(|slot| self.unlink(slot));
        self.ops[op].operands = self.add_slots(op, operands);
    }

    #[inline]
    fn relink(&mut self, slot: Slot, value: Value) {
        self.unlink(slot);
        self.operands[slot] = value;
        self.link(slot);
    }

    #[inline]
    fn link(&mut self, slot: Slot) {
        let older = self.values[self.operands[slot]].newest_use.replace(slot);
        (self.links[slot].newer, self.links[slot].older) = (None, older);
        if let Some(older) = older {
            self.links[older].newer = Some(slot);
        }
    }

    #[inline]
    fn unlink(&mut self, slot: Slot) {
        let Link { newer, older, .. } = self.links[slot];
        match newer {
            Some(newer) => self.links[newer].older = older,
            None => self.values[self.operands[slot]].newest_use = older,
        }
        if let Some(older) = older {
            self.links[older].newer = newer;
        }
    }
}
