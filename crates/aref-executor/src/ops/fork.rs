//! Starting partitions and joining them.

use std::rc::Rc;

use aref_dialects::{nvws, ttg};
use aref_ir::{Op, Region};

use super::{Flow, Interpreter, Pause};
use crate::error::{Result, Trap};
use crate::partition::{Partition, Role, State};
use crate::plan::{Kind, Section};
use crate::sync::{Channel, Side};
use crate::value::Contents;

/// Partitions that run side by side. There is at least one.
#[derive(Default)]
pub struct Fork {
    pub partitions: Vec<Partition>,
    /// Each side of an aref, once for each of the partitions that leaves its slots.
    attached: Vec<(Rc<Channel>, Side)>,
}

impl Interpreter<'_, '_> {
    pub(super) fn warp_specialize(&mut self, op: ttg::WarpSpecialize) -> Result<Flow> {
        let m = self.m;
        let captures = self.all_contents(op.captures(m));
        let mut fork = Fork::default();
        self.add_region(&mut fork, op.default_region(m), self.partition.warps, &[])?;
        for (region, &warps) in op
            .holder(m)
            .partition_regions(m)
            .zip(op.partition_num_warps(m))
        {
            self.add_region(&mut fork, region, warps, &captures)?;
        }
        for partition in &mut fork.partitions {
            partition.number = partition.id.checked_sub(1);
        }
        self.start(fork)
    }

    pub(super) fn warp_group(&mut self, op: nvws::WarpGroup) -> Result<Flow> {
        let mut fork = Fork::default();
        for (region, &warps) in op.partition_regions(self.m).zip(op.num_warps(self.m)) {
            self.add_region(&mut fork, region, warps, &[])?;
        }
        self.start(fork)
    }

    /// The root leaves all ops of an annotated loop to its partitions.
    pub(super) fn reach_section(&mut self, section: &Section) -> Result<Flow> {
        let m = self.m;
        if self.op() != section.specialized_loop {
            return Ok(Flow::Next);
        }
        for result in section.members.iter().flat_map(|&member| m.results(member)) {
            self.partition.set(result, Contents::Absent);
        }
        let (first, last) = (
            section.members[0],
            section.members[section.members.len() - 1],
        );
        let mut fork = Fork::default();
        for id in (0..u64::BITS as usize).filter(|id| section.partitions >> id & 1 == 1) {
            let ops = section
                .members
                .iter()
                .flat_map(|&member| m.pre_order(member));
            let own = ops.filter(|&op| self.plan.ops[op].partitions >> id & 1 == 1);
            self.add_partition(
                &mut fork,
                self.partition.fork(id, Role::Annotated { last }, first),
                own,
            );
        }
        self.start(fork)
    }

    fn add_region(
        &self,
        fork: &mut Fork,
        region: Region,
        warps: i64,
        captures: &[Contents],
    ) -> Result {
        let m = self.m;
        let start = m
            .entry(region)
            .and_then(|entry| Some((entry, m.first_op(entry)?)));
        let (entry, first) = start.ok_or_else(|| Trap::unsupported("an empty partition"))?;
        let mut partition = self
            .partition
            .fork(fork.partitions.len(), Role::Region, first);
        partition.warps = warps;
        for (&argument, capture) in m.arguments(entry).iter().zip(captures) {
            partition.set(argument, capture.clone());
        }
        let ops = m
            .blocks(region)
            .flat_map(|block| m.ops(block))
            .flat_map(|op| m.pre_order(op));
        self.add_partition(fork, partition, ops);
        Ok(())
    }

    /// Adds a partition that runs `ops`, and tells each aref whose slots it leaves to wait for it.
    fn add_partition(&self, fork: &mut Fork, partition: Partition, ops: impl Iterator<Item = Op>) {
        let others = fork.attached.len();
        for op in ops {
            let (aref, side) = match self.plan.ops[op].kind {
                Kind::Nvws(nvws::AnyOp::ArefPutExit(exit)) => (exit.aref(self.m), Side::Put),
                Kind::Nvws(nvws::AnyOp::ArefGetExit(exit)) => (exit.aref(self.m), Side::Get),
                _ => continue,
            };
            if let Contents::Channel(channel) = partition.get(aref)
                && !fork.attached[others..]
                    .iter()
                    .any(|known| Rc::ptr_eq(&known.0, channel) && known.1 == side)
            {
                channel.attach(side);
                fork.attached.push((Rc::clone(channel), side));
            }
        }
        fork.partitions.push(partition);
    }

    fn start(&self, fork: Fork) -> Result<Flow> {
        match self.partition.role {
            _ if fork.partitions.is_empty() => Ok(Flow::Next),
            Role::Root => Ok(Flow::Pause(Pause::Fork(Box::new(fork)))),
            _ => Err(Trap::unsupported("starting partitions inside a partition")),
        }
    }

    /// Lets the root go on, with the results of partitions that have all ended.
    pub fn join(&mut self, fork: Fork) -> Result {
        let (m, op) = (self.m, self.op());
        for (channel, side) in &fork.attached {
            channel.detach(*side);
        }
        for partition in &fork.partitions {
            self.partition.cursors.catch_up(&partition.cursors);
        }
        if let Some(section) = self.plan.ops[op].section {
            for result in self.plan.sections[section]
                .members
                .iter()
                .flat_map(|&member| m.results(member))
            {
                let mut copies = fork
                    .partitions
                    .iter()
                    .map(|partition| partition.get(result));
                let computed = copies.find(|contents| !matches!(contents, Contents::Absent));
                self.partition
                    .set(result, computed.cloned().unwrap_or_default());
            }
        } else if let State::Done(values) = &fork.partitions[0].state {
            self.give_all(values.iter().cloned())?;
        }
        self.follow(op, Flow::Next).map(drop)
    }
}
