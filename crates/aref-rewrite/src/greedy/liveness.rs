//! Erases what nothing with an effect depends on, dead cycles through block arguments included.
//!
//! Everything is dead until it is shown to be live, and each op and argument is shown to be so at most once.

use aref_ir::decl::{EffectKinds, Traits};
use aref_ir::{Block, Module, Op, Region, SideTable, Value, ValueDef};
use rustc_hash::{FxHashMap, FxHashSet};

use super::branches::{Edge, has_editable_edges, retain_arguments};

/// Tells which ops are trivially dead.
///
/// The driver asks about a loop again after each edit inside it, so it pays to remember an op that keeps the loop alive.
#[derive(Default)]
pub(super) struct DeadOps {
    witnesses: FxHashMap<Op, Op>,
}

impl DeadOps {
    #[inline]
    pub(super) fn is_dead(&mut self, module: &Module, op: Op) -> bool {
        if module.regions(op).is_empty() || module.has_used_result(op) {
            return module.is_trivially_dead(op);
        }
        if self
            .witnesses
            .get(&op)
            .is_some_and(|&witness| !module.is_erased(witness) && module.encloses(op, witness))
        {
            return false;
        }
        if module.is_removable(op) {
            return true;
        }
        let writes = |&inner: &Op| {
            !module.has(inner, Traits::RECURSIVE_EFFECTS)
                && module.effect_kinds(inner).contains(EffectKinds::WRITE)
        };
        self.witnesses.extend(
            module
                .pre_order(op)
                .find(writes)
                .map(|witness| (op, witness)),
        );
        false
    }
}

/// `branching` must hold every region of several blocks inside `root`.
pub(super) fn erase_dead(module: &mut Module, root: Op, branching: &[Region]) -> bool {
    let blocks = branching.iter().flat_map(|&region| module.blocks(region));
    let can_lose_arguments =
        |&block: &Block| !module.arguments(block).is_empty() && has_editable_edges(module, block);
    let candidates: Vec<Block> = blocks.filter(can_lose_arguments).collect();
    let editable = candidates.iter().copied().collect();
    let (ops, arguments, pending) = Default::default();
    let mut liveness = Liveness {
        module,
        editable: &editable,
        ops,
        arguments,
        pending,
    };
    let mut removable = Vec::new();
    for op in module.pre_order(root) {
        if op != root && module.is_removable(op) {
            removable.push(op);
        } else {
            liveness.keep_op(op);
            liveness.propagate();
        }
    }

    let Liveness { ops, arguments, .. } = liveness;
    removable.retain(|&op| !ops[op]);
    removable.iter().rev().for_each(|&op| module.erase(op));
    let mut changed = !removable.is_empty();
    for block in candidates {
        let keep: Vec<bool> = module
            .arguments(block)
            .iter()
            .map(|&argument| arguments[argument])
            .collect();
        changed |= retain_arguments(module, block, &keep);
    }
    changed
}

struct Liveness<'m> {
    module: &'m Module,
    /// The blocks that have arguments, and can lose them.
    editable: &'m FxHashSet<Block>,
    ops: SideTable<Op, bool>,
    arguments: SideTable<Value, bool>,
    /// Live values whose sources are not yet marked.
    pending: Vec<Value>,
}

impl Liveness<'_> {
    fn keep_op(&mut self, op: Op) {
        let module = self.module;
        if std::mem::replace(&mut self.ops[op], true) {
            return;
        }
        let Some(handed_over) = module.decl(op).and_then(|decl| decl.successor_operands) else {
            return self.pending.extend(module.operands(op));
        };
        // What a branch hands over lives only if the argument that receives it does.
        let mut is_needed = vec![true; module.operands(op).len()];
        for (range, target) in handed_over(module, op)
            .into_iter()
            .zip(module.successors(op))
        {
            is_needed[range].fill(!self.editable.contains(target));
        }
        self.pending.extend(
            module
                .operands(op)
                .iter()
                .zip(is_needed)
                .filter_map(|(value, is)| is.then_some(value)),
        );
    }

    fn propagate(&mut self) {
        let module = self.module;
        while let Some(value) = self.pending.pop() {
            match module.def(value) {
                ValueDef::Result(op, _) => self.keep_op(op),
                ValueDef::Argument(..) if std::mem::replace(&mut self.arguments[value], true) => {}
                ValueDef::Argument(block, index) => {
                    let edges = Edge::all_into(module, block);
                    self.pending
                        .extend(edges.filter_map(|edge| edge.values(module).get(index as usize)));
                }
            }
        }
    }
}
