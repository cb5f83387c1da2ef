//! Translates the three ways in which Triton's IR runs partitions side by side.
//!
//! In each, the first partition goes on in the thread that was running, which starts the others and waits for them.

use aref_dialects::ttg::{PARTITION, PARTITION_OUTPUTS};
use aref_ir::{Block, Module, Op, Value};

use super::builder::Namespace;
use super::flow::captures;
use super::{Emitted, Emitter};
use crate::program::{Event, Partition, PartitionId, Reg};

/// Far more than a CTA has warps.
const MOST_PARTITIONS: usize = 256;

/// Whether an op's `ttg.partition` names a partition. `None` if it has no such attribute.
pub(super) fn is_assigned_to(m: &Module, op: Op, partition: usize) -> Option<bool> {
    m.attr(op, PARTITION)
        .map(|attr| members(attr).any(|member| member == partition as i64))
}

fn members(attr: &aref_ir::Attr) -> impl Iterator<Item = i64> {
    attr.as_ints()
        .unwrap_or(&[])
        .iter()
        .copied()
        .chain(attr.as_int())
}

/// The partition whose copy of a result is used after the partitions have ended.
fn owner(m: &Module, op: Op, result: usize) -> usize {
    let of_result = m
        .attr(op, PARTITION_OUTPUTS)
        .and_then(|outputs| outputs.as_array()?.get(result));
    of_result
        .or(m.attr(op, PARTITION))
        .and_then(|attr| members(attr).min())
        .unwrap_or(0) as usize
}

/// A loop whose ops are annotated with partitions, with the ops around it that carry its tag.
pub(super) struct AnnotatedLoop {
    pub op: Op,
    pub members: Vec<Op>,
    partitions: usize,
}

pub(super) fn annotated_loops(m: &Module, block: Block) -> Vec<AnnotatedLoop> {
    let tag = |op: Op| m.attr(op, "ttg.warp_specialize.tag");
    let loops = m
        .ops(block)
        .filter(|&op| !m.regions(op).is_empty())
        .filter_map(|op| {
            let partitions = m.attr(op, "ttg.partition.stages")?.as_array()?.len();
            let is_member = |&other: &Op| {
                other == op
                    || (tag(op).is_some()
                        && tag(other) == tag(op)
                        && m.attr(other, PARTITION).is_some())
            };
            Some(AnnotatedLoop {
                op,
                members: m.ops(block).filter(is_member).collect(),
                partitions,
            })
        });
    loops.collect()
}

impl Emitter<'_> {
    /// Emits `body` for partitions 0 to `count - 1`. `first_number` is what partition 1 is called in the IR.
    fn fork(
        &mut self,
        op: Op,
        count: usize,
        first_number: usize,
        mut body: impl FnMut(&mut Self, usize) -> Emitted,
    ) -> Emitted {
        if self.builder.program.partitions.len() + count > MOST_PARTITIONS {
            return Err(self.refuse(
                op,
                format_args!("brings the kernel to more than {MOST_PARTITIONS} partitions"),
            ));
        }
        if first_number == 1 && self.builder.program.partitions.len() == 1 {
            self.builder.program.partitions[0].name = self
                .builder
                .unique_name(Namespace::Partitions, "partition0".into());
        }
        let (over, was_forked) = (
            self.builder.jump(),
            std::mem::replace(&mut self.is_forked, true),
        );
        let mut children = Vec::new();
        for index in 1..count {
            let name = self.builder.unique_name(
                Namespace::Partitions,
                format!("partition{}", index - 1 + first_number),
            );
            let entry = self.builder.here();
            children.push(PartitionId::new(self.builder.program.partitions.len()));
            self.builder.program.partitions.push(Partition {
                name,
                entry,
                cta: 0,
                engines: super::ALL.into(),
            });
            body(self, index)?;
            self.drain(op);
            self.act(op, Event::Exit, None);
        }
        self.builder.aim(over, self.builder.here());
        children
            .iter()
            .for_each(|&child| self.act(op, Event::Spawn(child), None));
        body(self, 0)?;
        self.drain(op);
        children
            .iter()
            .for_each(|&child| self.act(op, Event::Join(child), None));
        self.is_forked = was_forked;
        Ok(())
    }

    fn drain(&mut self, op: Op) {
        if self.options.join_awaits_commits {
            self.act(op, Event::Drain, None);
        }
    }

    pub(super) fn warp_specialize(&mut self, op: Op) -> Emitted {
        let m = self.m;
        let holder = m.entry_of(op, 1).and_then(|block| m.first_op(block));
        let holder = holder.ok_or_else(|| self.refuse(op, "has no partitions"))?;
        let captured = self.registers(captures(m, holder));
        self.fork(op, 1 + m.regions(holder).len(), 0, |emitter, index| {
            let Some(worker) = index.checked_sub(1) else {
                return emitter
                    .region(m.regions(op).get(0))
                    .map(|yielded| emitter.bind(m.results(op), &yielded));
            };
            emitter.bind(
                m.entry_of(holder, worker)
                    .map_or(&[][..], |block| m.arguments(block))
                    .iter()
                    .copied(),
                &captured,
            );
            emitter.region(m.regions(holder).get(worker)).map(drop)
        })
    }

    pub(super) fn warp_group(&mut self, op: Op) -> Emitted {
        let m = self.m;
        // The first partition is emitted last, so its results are the ones that stay.
        self.fork(op, m.regions(op).len(), 1, |emitter, index| {
            emitter
                .region(m.regions(op).get(index))
                .map(|yielded| emitter.bind(m.results(op), &yielded))
        })
    }

    /// Emits the loop once for each partition, with only the ops that are assigned to it.
    pub(super) fn annotated_loop(&mut self, looping: &AnnotatedLoop) -> Emitted {
        let m = self.m;
        let mut results: Vec<(Value, Option<Reg>)> = Vec::new();
        self.fork(looping.op, looping.partitions, 1, |emitter, partition| {
            emitter.annotated_partition = Some(partition);
            for &op in &looping.members {
                emitter.op(op)?;
                let owned = m
                    .results(op)
                    .enumerate()
                    .filter(|&(index, _)| owner(m, op, index) == partition);
                results.extend(owned.map(|(_, result)| (result, emitter.values[result])));
            }
            emitter.annotated_partition = None;
            Ok(())
        })?;
        for (result, reg) in results {
            self.values[result] = reg;
        }
        Ok(())
    }
}
