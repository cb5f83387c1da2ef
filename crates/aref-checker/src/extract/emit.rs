//! Translates blocks and ops, and turns the effects of an op into instructions.

use aref_dialects::{arith, nvws, scf, ttg};
use aref_ir::decl::Traits;
use aref_ir::{Attr, Block, Op, Value};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::cluster::Instance;
use super::effects::{self, Effect, Effects, Written};
use super::late::Mark;
use super::{Emitted, Emitter, Held, partitions, slice, types};
use crate::program::{Action, BinaryOp, Expr, Inst, Reg, Slicing};

/// How deep regions and inlined calls may nest together.
const MOST_NESTING: usize = 300;
/// How many ops a kernel may come to once its calls are inlined.
const MOST_OPS: usize = 2_000_000;

impl Emitter<'_> {
    /// A value that another partition computes is poison here. A constant is anyone's, wherever it stands.
    pub(super) fn register(&mut self, value: Value) -> Reg {
        let known = match arith::Constant::defining(self.m, value) {
            Some(constant) => self.compute(constant.op(), value, 0).ok(),
            None => self.values[value].value,
        };
        known.unwrap_or_else(|| self.builder.define(Expr::Poison))
    }

    pub(super) fn act(&mut self, op: Op, action: Action, predicate: Option<Reg>) {
        let site = self.site(op);
        let engines = &mut self.builder.program.partitions[self.strand.partition.index()].engines;
        engines.extend(action.engine().filter(|engine| !engines.contains(engine)));
        self.builder.push(Inst::Act {
            action,
            predicate,
            site,
        });
    }

    pub(super) fn mark(&mut self, op: Op, mark: Mark) {
        let site = self.site(op);
        self.builder.mark(site, mark);
    }

    pub(super) fn block(&mut self, block: Block) -> Emitted {
        let m = self.m;
        let may_fork = self.splits_loops && !self.builder.is_forked();
        let loops = if may_fork {
            partitions::annotated_loops(m, block)
        } else {
            Vec::new()
        };
        let in_loops: FxHashSet<Op> = loops
            .iter()
            .flat_map(|looping| &looping.members)
            .copied()
            .collect();
        let mut loops = loops.iter().peekable();
        for op in m.ops(block) {
            self.publish_inits_before(op);
            if let Some(looping) = loops.next_if(|looping| looping.op == op) {
                self.annotated_loop(looping)?;
            } else if !in_loops.contains(&op) {
                self.op(op)?;
            }
        }
        Ok(())
    }

    pub(super) fn op(&mut self, op: Op) -> Emitted {
        let m = self.m;
        self.ops += 1;
        if self
            .annotated_partition
            .is_some_and(|partition| partitions::is_for_others(m, op, partition))
        {
            m.results(op)
                .for_each(|result| self.values[result] = Held::default());
            return Ok(());
        }
        if !self.slice.ops[op] {
            self.hidden_work(op);
            return Ok(());
        }
        if self.nesting == MOST_NESTING || self.ops > MOST_OPS {
            return Err(self.refuse(
                op,
                "makes the kernel too large or too deep once its calls are inlined",
            ));
        }
        self.nesting += 1;
        self.sliced_op(op)?;
        self.nesting -= 1;
        Ok(())
    }

    fn sliced_op(&mut self, op: Op) -> Emitted {
        let m = self.m;
        match scf::AnyOp::of(m, op) {
            Some(scf::AnyOp::For(looping)) => return self.counted_loop(looping),
            Some(scf::AnyOp::While(looping)) => return self.while_loop(looping),
            Some(scf::AnyOp::If(branch)) => return self.conditional(branch),
            Some(scf::AnyOp::IndexSwitch(switch)) => return self.switch(switch),
            Some(scf::AnyOp::ExecuteRegion(once)) => return self.region_of(op, once.region(m)),
            _ => {}
        }
        if let Some(callee) = self.flow.callee(op) {
            self.call(op, callee)
        } else if let Some(specialize) = ttg::WarpSpecialize::of(m, op) {
            self.warp_specialize(specialize)
        } else if let Some(group) = nvws::WarpGroup::of(m, op) {
            self.warp_group(group)
        } else if let Some(condition) = slice::assumed_condition(m, op) {
            self.require_results_ready(op);
            let condition = self.register(condition);
            self.builder.push(Inst::Assume(condition));
            Ok(())
        } else {
            self.plain_op(op)
        }
    }

    fn plain_op(&mut self, op: Op) -> Emitted {
        let m = self.m;
        let effects =
            effects::effects(m, op, self.conventions).map_err(|why| self.refuse(op, why))?;
        if m.children(op).any(|child| self.slice.ops[child]) {
            return Err(self.refuse(op, "is control flow that is not modelled"));
        }
        if m.has(op, Traits::CALL)
            && m.operands(op)
                .iter()
                .any(|&operand| types::is_view(m.ty(operand)))
        {
            return Err(self.refuse(
                op,
                "passes shared or tensor memory to a function that has no body",
            ));
        }
        self.require_results_ready(op);
        self.hidden_work(op);
        self.define_results(op)?;
        self.follow_requests(op);
        self.mark_touches(op, &effects);
        for effect in &effects.list {
            self.effect(op, effect)?;
        }
        self.age_results(op)?;
        if effects.synchronises_after {
            self.mark(op, Mark::Sync);
        }
        if let Some(meeting) = effects.meeting {
            self.meet(op, meeting);
        }
        Ok(())
    }

    fn define_results(&mut self, op: Op) -> Emitted {
        let m = self.m;
        for (index, result) in m.results(op).enumerate() {
            if m.has(op, Traits::PASS_THROUGH) {
                self.values[result] = self.held(m.operands(op)[index]);
            } else if self.slice.values[result] {
                self.values[result].value = Some(self.compute(op, result, index)?);
            }
        }
        Ok(())
    }

    /// Notes what the op does for Triton's later passes, which see the same in every CTA.
    fn mark_touches(&mut self, op: Op, effects: &Effects) {
        if let Some(is_for_cluster) = effects.fence {
            self.mark(op, Mark::Fence { is_for_cluster });
        }
        if effects.synchronises_before {
            self.mark(op, Mark::Sync);
        }
        let mut touches = SmallVec::new();
        for (value, touch) in effects.touches() {
            touches.push((self.register(value), touch));
        }
        if !touches.is_empty() {
            let reaches_peers = effects
                .list
                .iter()
                .any(|effect| self.cluster.reaches_peers(effect));
            self.mark(
                op,
                Mark::Touches {
                    touches,
                    reaches_peers,
                },
            );
        }
    }

    fn effect(&mut self, op: Op, effect: &Effect) -> Emitted {
        let predicate = self.all_of(effect.predicates.into_iter().flatten());
        let operands = [
            effect.event.barrier(),
            effect.event.view(),
            effect.event.parity(),
        ];
        let [barrier, view, parity] =
            operands.map(|operand| operand.map(|value| self.register(value)));
        let is_read_back = effect.written_view().is_some() && self.slice.read_back.contains(&op);
        let written = is_read_back.then(|| self.written_value(op));
        let instances = self
            .cluster
            .instances(self.m, effect)
            .map_err(|why| self.refuse(op, why))?;
        for Instance {
            mut event,
            memory,
            barriers,
            part,
        } in instances
        {
            let barrier = barrier.map(|barrier| self.in_ctas(barrier, barriers));
            let whole = view.map(|view| self.in_ctas(view, memory));
            let mut touched = whole;
            for (slicing, offset) in part
                .into_iter()
                .chain(effect.is_scattered.then_some((Slicing::Scattered, 0)))
            {
                let offset = self.builder.constant(offset);
                touched =
                    touched.map(|view| self.builder.slice(view, slicing.clone(), Some(offset)));
            }
            if self.options.tcgen05_in_order {
                event = event.in_tensor_core_order();
            }
            let [barrier, operand, parity] =
                [barrier, touched, parity].map(|reg| reg.unwrap_or(Reg::new(0)));
            self.act(op, event.with_operands(barrier, operand, parity), predicate);
            if let (Some(view), Some(value)) =
                (if effect.is_scattered { touched } else { whole }, written)
            {
                self.builder.push(Inst::Store {
                    view,
                    value,
                    predicate,
                });
            }
        }
        Ok(())
    }

    /// `None` if they always hold.
    fn all_of(&mut self, conditions: impl Iterator<Item = Value>) -> Option<Reg> {
        let mut all = None;
        for condition in conditions {
            if self.m.constant(condition).and_then(Attr::as_bool) != Some(true) {
                let next = self.register(condition);
                all =
                    Some(all.map_or(next, |all| self.builder.binary(BinaryOp::And, 1, all, next)));
            }
        }
        all
    }

    fn written_value(&mut self, op: Op) -> Reg {
        match effects::written(self.m, op) {
            Written::Value(value) => self.register(value),
            Written::Loaded(read) => {
                let plain = self.global_memory(&read);
                self.masked(&read, plain)
            }
            Written::Anything => self.builder.define(Expr::Fresh),
        }
    }
}
