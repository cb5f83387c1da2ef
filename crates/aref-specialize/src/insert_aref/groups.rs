//! Sorts the users of a value by who gets it from its channel.
//!
//! A slot is free once every partition that gets it has left it, so each partition must get each slot exactly once.

use aref_dialects::nvws::{self, AsyncOp};
use aref_dialects::ttg::MemDesc;
use aref_dialects::ttg::partition::Partitions;
use aref_dialects::ttng;
use aref_ir::{Module, Op, Use, Value};
use smallvec::SmallVec;

use super::payload::{Payload, definition};
use crate::loops::Loop;
use crate::placement::use_partitions;
use crate::rules::SHARED_GETS;
use crate::step::Job;

/// A use of a payload, itself or through views.
#[derive(Clone, Copy)]
pub(super) struct Reader {
    /// Which of the payload's values it reads.
    pub(super) source: Value,
    /// The op that takes `source`: that of `operand`, or the first view on the way there.
    pub(super) direct_user: Op,
    pub(super) operand: Use,
}

/// The users that one get serves.
pub(super) struct Group {
    /// The partitions that get.
    pub(super) partitions: Partitions,
    /// The partitions of the users. Those that do not get have the value already, and `nvws.aref.phi` picks it for them.
    pub(super) users: Partitions,
    pub(super) readers: Vec<Reader>,
}

/// The groups that need a get; none if every reader has the payload in its own partitions.
pub(super) fn of(
    m: &Module,
    payload: &Payload,
    readers: Vec<Reader>,
    producers: &Partitions,
    job: &mut Job<'_, '_>,
) -> Vec<Group> {
    let mut groups = by_partitions(m, readers);
    let is_remote = |group: &Group| !producers.includes(&group.users);
    if !groups.iter().any(is_remote) {
        return Vec::new();
    }
    if payload.is_kept() {
        groups.retain(is_remote);
    }
    let is_plain = matches!(&groups[..], [group] if group.users.ids().count() == 1);
    if !is_plain {
        let op = definition(m, groups[0].readers[0].source);
        if !job.follows(m, op, SHARED_GETS) {
            groups.sort_by_key(|group| group.users.first().map(hash_order));
        } else if payload.is_kept() {
            for group in groups
                .iter_mut()
                .filter(|group| group.users.includes(producers))
            {
                group.partitions = group
                    .users
                    .ids()
                    .filter(|&id| !producers.contains(id))
                    .collect();
            }
        }
    }
    merge_overlapping(groups)
}

fn by_partitions(m: &Module, readers: Vec<Reader>) -> Vec<Group> {
    let mut groups: Vec<Group> = Vec::new();
    for reader in readers {
        let is_phi = nvws::ArefPhi::of(m, reader.operand.op).is_some();
        let Some(users) = use_partitions(m, reader.operand).filter(|_| !is_phi) else {
            continue;
        };
        match groups.iter_mut().find(|group| group.users == users) {
            Some(group) => group.readers.push(reader),
            None => groups.push(Group {
                partitions: users.clone(),
                users,
                readers: vec![reader],
            }),
        }
    }
    groups
}

/// Where Triton 3.8 has a partition in its hash table, and so in which order it builds their gets.
fn hash_order(partition: i32) -> i32 {
    partition.wrapping_mul(37).rem_euclid(64)
}

/// Makes one group of any two that a partition would get in both. All of its users then get.
fn merge_overlapping(groups: Vec<Group>) -> Vec<Group> {
    let mut merged: Vec<Group> = Vec::new();
    for mut group in groups {
        while let Some(index) = merged.iter().position(|other| other.overlaps(&group)) {
            let mut earlier = merged.remove(index);
            earlier.users.extend(group.users.ids());
            earlier.partitions = earlier.users.clone();
            earlier.readers.append(&mut group.readers);
            group = earlier;
        }
        merged.push(group);
    }
    merged
}

impl Reader {
    pub(super) fn reads_in_place(&self, m: &Module) -> bool {
        MemDesc::of(m.ty(self.source)).is_some()
    }
}

impl Group {
    fn overlaps(&self, other: &Self) -> bool {
        self.partitions
            .ids()
            .any(|id| other.partitions.contains(id))
    }

    /// Whether some of it reads the slot itself, and so holds it until then.
    pub(super) fn reads_in_place(&self, m: &Module) -> bool {
        self.readers.iter().any(|reader| reader.reads_in_place(m))
    }

    /// The value that it needs a copy of, if any.
    pub(super) fn value_in_registers(&self, m: &Module) -> Option<Value> {
        let reader = self.readers.iter().find(|reader| !reader.reads_in_place(m));
        reader.map(|reader| reader.source)
    }

    /// What its exit must name: the kinds of work that its readers do.
    ///
    /// Like Triton, it also counts a branch around a reader, and the readers of any allocation that a copy fills. The
    /// arrivals that those add are needless but harmless.
    pub(super) fn async_kinds(&self, m: &Module) -> SmallVec<[AsyncOp; 2]> {
        let mut kinds = SmallVec::new();
        let mut pending: Vec<Use> = self
            .readers
            .iter()
            .rev()
            .map(|reader| reader.operand)
            .collect();
        while let Some(operand) = pending.pop() {
            let (user, is_memory) = (operand.op, |result| MemDesc::of(m.ty(result)).is_some());
            if m.regions(user).is_empty() && m.results(user).any(is_memory) {
                let start = pending.len();
                pending.extend(m.results(user).flat_map(|result| m.uses(result)));
                pending[start..].reverse();
            } else if use_partitions(m, operand).is_some_and(|ids| self.users.includes(&ids)) {
                let home = m.defining_block(m.operands(user)[operand.index]);
                let around = home.and_then(|block| m.ancestor_in(block, user));
                for kind in [user]
                    .into_iter()
                    .chain(around)
                    .filter_map(|op| kind_of(m, op))
                {
                    if !kinds.contains(&kind) {
                        kinds.push(kind);
                    }
                }
            }
        }
        if kinds.is_empty() {
            kinds.push(AsyncOp::None);
        }
        kinds
    }
}

/// A loop does only what the readers in it do.
fn kind_of(m: &Module, op: Op) -> Option<AsyncOp> {
    if Loop::of(m, op).is_some() {
        None
    } else if ttng::MmaV5::of(m, op).is_some() {
        Some(AsyncOp::Tc5Mma)
    } else if ttng::WarpGroupDot::of(m, op).is_some() {
        Some(AsyncOp::Wgmma)
    } else {
        Some(AsyncOp::None)
    }
}
