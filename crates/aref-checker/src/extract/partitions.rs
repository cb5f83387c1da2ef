//! Translates the three ways in which Triton's IR runs partitions side by side.
//!
//! In each, the first partition goes on in the thread that was running, which starts the others and waits for them.

use aref_dialects::ttg::partition::{STAGES, TAG};
use aref_dialects::ttg::{PARTITION, PARTITION_OUTPUTS};
use aref_dialects::{nvws, ttg};
use aref_ir::{Block, Module, Op, Value};

use super::builder::Namespace;
use super::hidden::SHARED_OFFSET;
use super::late::{Branch, Mark, Touch};
use super::{Emitted, Emitter, Held, Strand, types};
use crate::program::{Event, Expr, Partition, PartitionBody, PartitionId};

/// For one CTA. That is far more than it has warps.
const MOST_PARTITIONS: usize = 256;

/// Whether an op has a `ttg.partition` that does not name this partition.
pub(super) fn is_for_others(m: &Module, op: Op, partition: usize) -> bool {
    m.attr(op, PARTITION)
        .is_some_and(|attr| members(attr).all(|member| member != partition as i64))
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
    let tag = |op: Op| m.attr(op, TAG);
    let loops = m
        .ops(block)
        .filter(|&op| !m.regions(op).is_empty())
        .filter_map(|op| {
            let partitions = m.attr(op, STAGES)?.as_array()?.len();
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
        if self.builder.program.partitions.len() + count > MOST_PARTITIONS * self.cluster.size {
            return Err(self.refuse(
                op,
                format_args!("brings the kernel to more than {MOST_PARTITIONS} partitions"),
            ));
        }
        if first_number == 1 && self.builder.fork_ends.is_empty() {
            let name = self
                .builder
                .unique_name(Namespace::Partitions, "partition0".into());
            self.builder.program.partitions[self.strand.partition.index()].name = name;
        }
        let fork = self.builder.fork_ends.len();
        self.builder.fork_ends.push(usize::MAX);
        self.mark(op, Mark::Sync);
        let was_refused = self
            .strand
            .is_refused
            .map(|it| self.builder.define(Expr::Copy(it)));
        let over = self.builder.jump();
        let mut children = Vec::new();
        for partition in 1..count {
            let child = self.new_partition(format!("partition{}", partition - 1 + first_number));
            children.push(child);
            let parent = std::mem::replace(&mut self.strand, Strand::new(child));
            self.follow_refusals(op, was_refused);
            self.branch_of(op, Branch { fork, partition }, &mut body)?;
            self.act(op, Event::Exit, None);
            self.strand = parent;
        }
        self.builder.aim(over, self.builder.here());
        children
            .iter()
            .for_each(|&child| self.act(op, Event::Spawn(child), None));
        self.branch_of(op, Branch { fork, partition: 0 }, &mut body)?;
        children
            .iter()
            .for_each(|&child| self.act(op, Event::Join(child), None));
        self.builder.fork_ends[fork] = self.builder.here();
        self.mark(op, Mark::Sync);
        Ok(())
    }

    /// A partition whose code starts here.
    fn new_partition(&mut self, name: String) -> PartitionId {
        let builder = &mut self.builder;
        let (name, entry, cta) = (
            builder.unique_name(Namespace::Partitions, name),
            builder.here(),
            builder.cta,
        );
        builder.program.partitions.push(Partition {
            name,
            entry,
            cta,
            engines: Vec::new(),
        });
        PartitionId::new(builder.program.partitions.len() - 1)
    }

    fn branch_of(
        &mut self,
        op: Op,
        branch: Branch,
        body: &mut impl FnMut(&mut Self, usize) -> Emitted,
    ) -> Emitted {
        self.builder.branches.push(branch);
        let first_site = self.builder.program.sites.len();
        body(self, branch.partition)?;
        self.note_body(op, first_site);
        self.builder.branches.pop();
        self.drain(op);
        Ok(())
    }

    /// Notes that the sites from `first_site` on are the present partition's. Other CTAs add none.
    fn note_body(&mut self, fork: Op, first_site: usize) {
        let program = &mut self.builder.program;
        let sites = first_site..program.sites.len();
        if !sites.is_empty() {
            let around = [self.function, fork]
                .into_iter()
                .flat_map(|op| super::origin(self.m, op).source);
            program.naming.bodies.push(PartitionBody {
                partition: program.partitions[self.strand.partition.index()]
                    .name
                    .clone(),
                around: around.collect(),
                sites,
            });
        }
    }

    fn drain(&mut self, op: Op) {
        if self.options.join_awaits_commits {
            self.act(op, Event::Drain, None);
        }
    }

    pub(super) fn warp_specialize(&mut self, specialize: ttg::WarpSpecialize) -> Emitted {
        let (m, op) = (self.m, specialize.op());
        let (workers, captures) = (
            specialize.holder(m).partition_regions(m),
            specialize.captures(m),
        );
        let captured = self.registers(captures);
        // The captures reach the workers through scratch memory.
        if !captures.is_empty() && self.may_have_scratch(op) {
            self.scratch(op, m.int_attr(op, SHARED_OFFSET));
        }
        self.fork(op, 1 + workers.len(), 0, |emitter, index| {
            let Some(region) = index.checked_sub(1).and_then(|worker| workers.get(worker)) else {
                return emitter.region_of(op, specialize.default_region(m));
            };
            emitter.bind(
                m.entry(region)
                    .into_iter()
                    .flat_map(|block| m.arguments(block))
                    .copied(),
                &captured,
            );
            emitter.region(Some(region)).map(drop)
        })?;
        let views = captures
            .iter()
            .zip(captured)
            .filter(|(capture, _)| types::is_view(m.ty(**capture)));
        let touches = views
            .filter_map(|(_, held)| Some((held.value?, Touch::Keep)))
            .collect();
        self.mark(
            op,
            Mark::Touches {
                touches,
                reaches_peers: false,
            },
        );
        Ok(())
    }

    pub(super) fn warp_group(&mut self, group: nvws::WarpGroup) -> Emitted {
        let (op, regions) = (group.op(), group.partition_regions(self.m));
        // The first partition is emitted last, so its results are the ones that stay.
        self.fork(op, regions.len(), 1, |emitter, index| {
            regions
                .get(index)
                .map_or(Ok(()), |region| emitter.region_of(op, region))
        })
    }

    /// Emits the loop once for each partition, with only the ops that are assigned to it.
    pub(super) fn annotated_loop(&mut self, looping: &AnnotatedLoop) -> Emitted {
        let m = self.m;
        let mut results: Vec<(Value, Held)> = Vec::new();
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
        for (result, held) in results {
            self.values[result] = held;
        }
        Ok(())
    }
}
