//! Puts a channel in shared memory wherever a value is made in one partition and needed in another.
//!
//! One partition puts the [`payload`] into a slot. Its users are sorted into [`groups`], and each group gets the slot
//! once. Tiles are then read in place, through [`views`], and all else is loaded into registers.

mod groups;
mod kept;
mod layouts;
mod payload;
mod stages;
mod views;

use aref_dialects::ttg::partition::{Partitions, is_specialized_loop};
use aref_dialects::{nvws, ttg};
use aref_ir::{Block, InsertPoint, Module, Op, Result, Value};
use aref_rewrite::Rewriter;

use crate::channel::{Channel, Side};
use crate::loops::{self, Loop};
use crate::placement::{Stage, placed, use_partitions, value_partitions};
use crate::step::{Job, Step};
use groups::Group;
use kept::KeptTile;
pub(crate) use layouts::shape_per_cta;
use payload::Payload;
pub(crate) use payload::{from_stored, to_stored};
use stages::Schedule;

pub(crate) const STEP: Step = Step {
    name: "nvws-insert-aref",
    summary: "Put an aref wherever a value crosses from one partition to another",
    run,
};

fn run(m: &mut Module, root: Op, job: &mut Job<'_, '_>) -> Result {
    let is_partitioned = |&op: &Op| is_specialized_loop(m, op) && Partitions::of(m, op).is_some();
    let specialized: Vec<Op> = m.post_order(root).filter(is_partitioned).collect();
    for op in specialized {
        let schedule = Schedule::within(m, op);
        Inserter {
            specialized: op,
            schedule,
            job,
        }
        .connect_all(m)?;
    }
    Ok(())
}

struct Inserter<'j, 'a, 'i> {
    specialized: Op,
    schedule: Schedule,
    job: &'j mut Job<'a, 'i>,
}

impl Inserter<'_, '_, '_> {
    /// Allocations go before other ops, so that a loaded tile has one channel for its users in memory and in registers.
    fn connect_all(&mut self, m: &mut Module) -> Result {
        let ops: Vec<Op> = m.post_order(self.specialized).collect();
        for &op in &ops {
            let alloc = ttg::LocalAlloc::of(m, op).filter(|_| !m.is_erased(op));
            let kept = alloc.and_then(|alloc| KeptTile::of(m, self.specialized, alloc));
            if let Some(kept) = kept.filter(|kept| kept.crosses(m)) {
                kept.connect(m)?;
                self.job.manager.count("arefs inserted", 1);
            }
        }
        let ops: Vec<Op> = m.post_order(self.specialized).collect();
        views::move_to_users(m, &ops);
        for &op in &ops {
            if Loop::of(m, op).is_some() {
                let blocks = m.regions(op).filter_map(|region| m.entry(region));
                for argument in blocks
                    .flat_map(|block| m.arguments(block))
                    .copied()
                    .collect::<Vec<_>>()
                {
                    self.connect(m, argument)?;
                }
            }
        }
        for &op in &ops {
            if let Some(alloc) = ttg::LocalAlloc::of(m, op).filter(|_| !m.is_erased(op)) {
                self.connect(m, alloc.result(m))?;
            }
        }
        for op in m.post_order(self.specialized).collect::<Vec<_>>() {
            if op != self.specialized {
                for result in m.results(op) {
                    self.connect(m, result)?;
                }
            }
        }
        Ok(())
    }

    /// Gives `value` a channel, if a partition needs it that does not have it.
    fn connect(&mut self, m: &mut Module, value: Value) -> Result {
        if !m.is_used(value) || payload::needs_no_channel(m, value) {
            return Ok(());
        }
        let Some(producers) = value_partitions(m, value) else {
            return Ok(());
        };
        let payload = Payload::of(m, value);
        let mut readers = payload.readers(m);
        readers.retain(|reader| use_partitions(m, reader.operand).is_some());
        let groups = groups::of(m, &payload, readers, &producers, self.job);
        let Some(producer) = producers.first().filter(|_| !groups.is_empty()) else {
            return Ok(());
        };
        views::check(m, &groups)?;

        let point = payload.put_point(m, &groups, producer);
        let block = match point {
            InsertPoint::Before(op) | InsertPoint::After(op) => m.block(op),
            InsertPoint::Start(block) | InsertPoint::End(block) => Some(block),
        };
        let block = block.expect("the value is made in a loop");
        let loc = m.value_loc(value);
        let mut rewriter = Rewriter::new(m, point);
        let point = rewriter.point();
        let channel = payload.create(rewriter.at(InsertPoint::Before(self.specialized), loc))?;
        payload.put(rewriter.at(point, loc), &channel, producer)?;
        for group in &groups {
            self.get(&mut rewriter, &channel, group, block)?;
        }
        payload.erase_replaced(m);
        self.job.manager.count("arefs inserted", 1);
        Ok(())
    }

    /// Has `group` hold a slot from its first use in `block` until it is done with it.
    fn get(
        &mut self,
        rewriter: &mut Rewriter,
        channel: &Channel,
        group: &Group,
        block: Block,
    ) -> Result {
        let m: &Module = rewriter;
        let in_block = |op| m.ancestor_in(block, op);
        let starts = group.readers.iter().map(|reader| reader.direct_user);
        let first = loops::earliest(m, starts.filter_map(in_block));
        let ends = group.readers.iter().map(|reader| reader.operand.op);
        let Some((first, last)) = first.zip(loops::latest(m, ends.filter_map(in_block))) else {
            return Ok(());
        };
        let (enter_stage, exit_stage) = self.schedule.span(m, group, self.job);
        let entering = placed(m, &group.partitions, enter_stage);
        let leaving = placed(m, &group.partitions, exit_stage);
        let kinds = group.async_kinds(m);
        let loc = m.value_loc(group.readers[0].source);

        rewriter
            .at(InsertPoint::Before(first), loc)
            .inheriting(entering);
        let slot = channel.enter(rewriter, Side::Get);
        let load = deliver(rewriter, group, slot.view, enter_stage)?;
        let done = load
            .filter(|_| !group.reads_in_place(rewriter))
            .unwrap_or(last);

        rewriter
            .at(InsertPoint::After(done), loc)
            .inheriting(leaving);
        channel.exit(rewriter, Side::Get, slot.token, &kinds);
        Ok(())
    }
}

/// Has the readers of `group` read the slot `view`. Returns the op that loads it into registers, if any need that.
fn deliver(
    rewriter: &mut Rewriter,
    group: &Group,
    view: Value,
    stage: Option<Stage>,
) -> Result<Option<Op>> {
    views::redirect(rewriter.module_mut(), group, view);
    let Some(source) = group.value_in_registers(rewriter) else {
        return Ok(None);
    };
    let (load, mut value) = payload::load(rewriter, source, view)?;
    if group.users != group.partitions {
        let everywhere = placed(rewriter, &group.users, stage);
        value = nvws::aref_phi(rewriter.inheriting(everywhere), source, value);
    }
    for reader in group
        .readers
        .iter()
        .filter(|reader| reader.source == source)
    {
        rewriter.set_use(reader.operand, value);
    }
    Ok(Some(load))
}
