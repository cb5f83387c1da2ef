//! A tile that one trip puts in shared memory, and that later trips go on reading.
//!
//! Flattening a loop nest makes these of the outer loop's tiles: a branch allocates a new one on some trips, and the loop
//! carries it through the others. The readers then carry the token of their slot instead, and change slots in the branch.

use aref_dialects::nvws::AsyncOp;
use aref_dialects::ttg::partition::{self, Partitions};
use aref_dialects::{scf, ttg, ub};
use aref_ir::{Block, InsertPoint, Mapping, Module, Op, Result, Value};
use aref_rewrite::Rewriter;

use super::groups::{Group, Reader};
use super::payload::Payload;
use super::views;
use crate::channel::Side;
use crate::loops::{Loop, set_forwarded};
use crate::placement::{drop_schedule, output_partitions, placed, use_partitions};

/// One way in which a tile outlives its trip.
#[derive(Clone, Copy)]
struct Route {
    /// Which result of the branch it is.
    result: usize,
    /// Which of the loop's carried values it is.
    carried: usize,
}

pub(super) struct KeptTile {
    alloc: ttg::LocalAlloc,
    around: Loop,
    branch: scf::If,
    /// The block of the branch that allocates it.
    arm: Block,
    routes: Vec<Route>,
}

impl KeptTile {
    /// `alloc`, if a branch of `specialized` gives it or views of it, and the loop carries those to the same branch.
    pub(super) fn of(m: &Module, specialized: Op, alloc: ttg::LocalAlloc) -> Option<Self> {
        let (around, arm) = (
            Loop::For(scf::For::of(m, specialized)?),
            m.block(alloc.op())?,
        );
        let branch = scf::If::of(m, m.block_owner(arm)?)
            .filter(|branch| m.parent(branch.op()) == Some(specialized))?;
        let (taken, skipped) = (
            m.last_op(arm)?,
            [branch.then_yield(m), branch.else_yield(m)?],
        );
        let skipped = skipped
            .into_iter()
            .find(|&terminator| terminator != taken)?;
        alloc.src(m)?;

        let mut routes = Vec::new();
        for reader in readers_of(m, alloc.result(m))
            .iter()
            .filter(|reader| reader.operand.op == taken)
        {
            let result = reader.operand.index;
            let old = m.forwarded(skipped)[result];
            let (_, carried) = Loop::carrying(m, old).filter(|(owner, _)| *owner == around)?;
            let is_only_kept = m.has_one_use(old)
                && around.yielded(m)[carried] == m.result(branch.op(), result)
                && !m.is_used(m.result(specialized, carried))
                && ub::Poison::defining(m, around.inits(m)[carried]).is_some();
            routes.push(is_only_kept.then_some(Route { result, carried })?);
        }
        (!routes.is_empty()).then_some(Self {
            alloc,
            around,
            branch,
            arm,
            routes,
        })
    }

    /// Whether an op outside the partition that allocates it reads it, or carries it.
    pub(super) fn crosses(&self, m: &Module) -> bool {
        let results = self
            .routes
            .iter()
            .map(|route| m.result(self.branch.op(), route.result));
        let mut readers = results
            .chain([self.alloc.result(m)])
            .flat_map(|value| readers_of(m, value));
        readers
            .any(|reader| use_partitions(m, reader.operand) != Partitions::of(m, self.alloc.op()))
    }

    pub(super) fn connect(&self, m: &mut Module) -> Result {
        let (specialized, branch) = (self.around.op(), self.branch.op());
        let Some(producer) = Partitions::of(m, self.alloc.op()).and_then(|ids| ids.first()) else {
            return Ok(());
        };
        // The pipeliner would change slots some trips ahead of the reads.
        drop_schedule(m, specialized);
        self.bypass_routes(m);

        let payload = Payload::of(m, self.alloc.result(m));
        let readers = payload.readers(m);
        let needs = readers
            .iter()
            .filter_map(|reader| use_partitions(m, reader.operand));
        let consumers: Partitions = needs
            .flat_map(|ids| ids.ids().collect::<Vec<_>>())
            .collect();
        let group = |readers| Group {
            partitions: consumers.clone(),
            users: consumers.clone(),
            readers,
        };
        let all = group(readers);
        views::check(m, std::slice::from_ref(&all))?;
        let (kinds, point) = (all.async_kinds(m), payload.earliest_put_point(m));
        let (inside, later): (Vec<Reader>, _) = all
            .readers
            .into_iter()
            .partition(|reader| m.encloses(branch, reader.operand.op));

        let (loc, getting) = (m.loc(self.alloc.op()), placed(m, &consumers, None));
        let mut rewriter = Rewriter::new(m, point);
        let point = rewriter.point();
        let channel = payload.create(rewriter.at(InsertPoint::Before(specialized), loc))?;
        // The first change of slots needs one to leave.
        channel.pass(&mut rewriter, Side::Put, &[AsyncOp::None]);
        let first = channel.enter(&mut rewriter, Side::Get).token;
        payload.put(rewriter.at(point, loc), &channel, producer)?;
        let slot = channel.enter(rewriter.inheriting(getting.clone()), Side::Get);
        let inside = group(inside);
        super::deliver(&mut rewriter, &inside, slot.view, None)?;

        let (old, current) =
            self.carry_token(rewriter.module_mut(), [first, slot.token], &consumers);
        let leaving = rewriter
            .at(InsertPoint::Start(self.arm), loc)
            .inheriting(getting.clone());
        channel.exit(leaving, Side::Get, old, &kinds);
        let view = channel.view(
            rewriter
                .at(InsertPoint::After(branch), loc)
                .inheriting(getting),
            current,
        );
        views::redirect(m, &group(later), view);
        payload.erase_replaced(m);
        Ok(())
    }

    /// Makes the readers of the branch's results read the allocation itself, through copies of the views on the way, and
    /// has the routes carry nothing.
    fn bypass_routes(&self, m: &mut Module) {
        let (branch, taken) = (
            self.branch.op(),
            m.last_op(self.arm).expect("it has a terminator"),
        );
        for route in &self.routes {
            let mut value = m.forwarded(taken)[route.result];
            let mut copies = Vec::new();
            while let Some(view) = m.defining_op(value).filter(|&op| op != self.alloc.op()) {
                value = m.operands(view)[0];
                copies.push(m.clone_op(view, &mut Mapping::default()));
            }
            let mut last = branch;
            for copy in copies.into_iter().rev() {
                m.set_operand(copy, 0, value);
                m.insert(copy, InsertPoint::After(last));
                (last, value) = (copy, m.result(copy, 0));
            }
            let carries_it = self.around.yield_op(m);
            m.replace_uses_if(m.result(branch, route.result), value, |_, operand| {
                operand.op != carries_it
            });
            set_forwarded(m, taken, route.result, self.around.inits(m)[route.carried]);
        }
    }

    /// Has the first route carry a token in `consumers`: `first` into the loop, and `renewed` out of the branch. Returns
    /// the token before the branch and after it.
    fn carry_token(
        &self,
        m: &mut Module,
        [first, renewed]: [Value; 2],
        consumers: &Partitions,
    ) -> (Value, Value) {
        let (Route { result, carried }, specialized, branch) =
            (self.routes[0], self.around.op(), self.branch.op());
        let (old, current) = (self.around.carried(m)[carried], m.result(branch, result));
        for value in [old, current, m.result(specialized, carried)] {
            m.set_type(value, m.ty(first).clone());
        }
        set_forwarded(m, specialized, carried, first);
        set_forwarded(
            m,
            m.last_op(self.arm).expect("it has a terminator"),
            result,
            renewed,
        );

        for (op, changed) in [(branch, result), (specialized, carried)] {
            let outputs = (0..m.results(op).len())
                .map(|index| output_partitions(m, op, index).unwrap_or_default());
            let mut outputs: Vec<Partitions> = outputs.collect();
            outputs[changed] = consumers.clone();
            partition::set_outputs(m, op, &outputs);
            let mut partitions = Partitions::of(m, op).unwrap_or_default();
            partitions.extend(consumers.ids());
            partitions.assign(m, op);
        }
        (old, current)
    }
}

fn readers_of(m: &Module, value: Value) -> Vec<Reader> {
    let mut readers = Vec::new();
    views::add_readers(m, value, &mut readers);
    readers
}
