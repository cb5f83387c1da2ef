//! Carries facts where control goes: along branches, into and out of regions, and through calls.

use aref_ir::decl::{RegionSuccessor, Traits};
use aref_ir::flow::Junction;
use aref_ir::{Attr, Block, Module, Op, Value};
use smallvec::SmallVec;

use super::{Lattice, Solver};

impl<F: Lattice> Solver<F> {
    /// Marks what can run after `op`, and hands it the facts of the values that `op` passes on.
    pub(super) fn follow_control(&mut self, module: &Module, op: Op) {
        if let Some(callee) = self.calls.graph.callee(op) {
            self.call(module, op, callee);
        }
        if !module.regions(op).is_empty() {
            self.enter_regions(module, op);
        }
        if !module.successors(op).is_empty() {
            self.branch(module, op);
        } else if module.next_op(op).is_none() {
            self.leave_region(module, op);
        }
    }

    /// Assumes that every region of `op` runs, with any arguments.
    pub(super) fn enter_blindly(&mut self, module: &Module, op: Op) {
        for entry in module.regions(op).filter_map(|region| module.entry(region)) {
            self.enter(module, entry, &[]);
        }
    }

    fn enter_regions(&mut self, module: &Module, op: Op) {
        if Junction::of_results(module, op).is_none() {
            self.hand_over(module, &[], module.results(op));
        }
        if Junction::of_entry(module, op).is_some() {
            self.cross_junction(module, op, op, Module::entry_successors);
        } else if !self.calls.are_all_known(op) {
            self.enter_blindly(module, op);
        }
    }

    fn leave_region(&mut self, module: &Module, terminator: Op) {
        let Some(parent) = module.parent(terminator) else {
            return;
        };
        if module.has(parent, Traits::CALLABLE) {
            for call in self.calls.graph.callers(parent).to_vec() {
                self.give_back(module, terminator, call);
            }
        } else {
            self.cross_junction(module, terminator, parent, Module::exit_successors);
        }
    }

    /// Goes from `feeder` to the regions or the results of `owner`.
    fn cross_junction<S: IntoIterator<Item = RegionSuccessor>>(
        &mut self,
        module: &Module,
        feeder: Op,
        owner: Op,
        successors: fn(&Module, Op, &[Option<Attr>]) -> Option<S>,
    ) {
        let Some(constants) = self.operand_constants(module, feeder) else {
            return;
        };
        let values = module.forwarded(feeder);
        for successor in successors(module, feeder, &constants).into_iter().flatten() {
            let RegionSuccessor::Region(region) = successor else {
                self.hand_over(module, values, module.results(owner));
                continue;
            };
            if let Some(entry) = module.entry(region)
                && let Some(junction) = Junction::into_region(module, region)
            {
                let (all, received) = (module.arguments(entry), junction.arguments(module, entry));
                let own = &all[..all.len() - received.len()];
                self.hand_over(module, &[], own.iter().copied());
                self.hand_over(module, values, received.iter().copied());
                self.reach(module, entry);
            }
        }
    }

    fn branch(&mut self, module: &Module, branch: Op) {
        let mut chosen = None;
        if let Some(decl) = module.decl(branch) {
            let Some(constants) = self.operand_constants(module, branch) else {
                return;
            };
            // As in MLIR, all edges to the chosen block count.
            let index = decl
                .choose_successor
                .and_then(|choose| choose(module, branch, &constants));
            chosen = index.and_then(|index| module.successors(branch).get(index).copied());
        }
        for (index, &successor) in module.successors(branch).iter().enumerate() {
            if chosen.is_none_or(|chosen| chosen == successor) {
                let values = module.successor_operands(branch, index);
                self.enter(module, successor, values.unwrap_or_default());
            }
        }
    }

    fn call(&mut self, module: &Module, call: Op, callee: Op) {
        let Some(body) = module.regions(callee).first() else {
            return;
        };
        if let Some(entry) = module.entry(body) {
            self.enter(module, entry, module.operands(call));
        }
        for exit in module.exits(body) {
            self.give_back(module, exit, call);
        }
    }

    fn give_back(&mut self, module: &Module, exit: Op, call: Op) {
        if self.can_run(module, exit) && self.can_run(module, call) {
            self.hand_over(module, module.forwarded(exit), module.results(call));
        }
    }

    fn enter(&mut self, module: &Module, block: Block, values: &[Value]) {
        self.hand_over(module, values, module.arguments(block).iter().copied());
        self.reach(module, block);
    }

    fn reach(&mut self, module: &Module, block: Block) {
        if !std::mem::replace(&mut self.is_reachable[block], true) {
            module.ops(block).for_each(|op| self.enqueue(op));
        }
    }

    /// Copies each of `values` to its target. A target that gets none comes from somewhere that is not declared.
    fn hand_over(
        &mut self,
        module: &Module,
        values: &[Value],
        targets: impl Iterator<Item = Value>,
    ) {
        for (index, target) in targets.enumerate() {
            match values.get(index) {
                Some(&value) => self.copy(module, value, target),
                None => self.join(module, target, F::unknown()),
            }
        }
    }

    /// `None` while an operand has no fact: a way that was taken too early could not be taken back.
    fn operand_constants(&self, module: &Module, op: Op) -> Option<SmallVec<[Option<Attr>; 4]>> {
        let operands = module.operands(op).iter();
        operands
            .map(|&operand| Some(self.fact(operand)?.constant().cloned()))
            .collect()
    }
}
