//! The edges between blocks: who branches where, with which values, and which blocks and arguments are needless.

use aref_ir::decl::Arity;
use aref_ir::{Block, Module, Op, Region, Role, Value};
use rustc_hash::{FxHashMap, FxHashSet};

/// One successor of one terminator.
#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub(super) branch: Op,
    pub(super) index: usize,
}

impl Edge {
    pub(super) fn all_of(module: &Module, branch: Op) -> impl Iterator<Item = Self> + use<> {
        (0..module.successors(branch).len()).map(move |index| Self { branch, index })
    }

    /// The operands that the edge hands over, if they can be changed: the op must have one variadic role for each
    /// successor.
    pub(super) fn role(self, module: &Module) -> Option<Role> {
        let decl = module
            .decl(self.branch)
            .filter(|decl| decl.successor_operands.is_some())?;
        let variadic = || {
            (0..)
                .zip(decl.operands)
                .filter(|(_, operand)| operand.arity == Arity::Many)
        };
        let count = variadic().count() as u32;
        variadic()
            .nth(self.index)
            .filter(|_| decl.successors == (count, count))
            .map(|(group, _)| Role::Group(group))
    }

    /// The values that it hands over: none unless it has a [role](Edge::role).
    pub(super) fn values(self, module: &Module) -> &[Value] {
        self.role(module)
            .map_or(&[], |role| module.operands_in(self.branch, role))
    }

    pub(super) fn set_values(self, module: &mut Module, values: &[Value]) {
        if let Some(role) = self.role(module) {
            module.set_operands_in(self.branch, role, values);
        }
    }
}

/// The edges into each block.
#[derive(Default)]
pub(super) struct Predecessors(FxHashMap<Block, Vec<Edge>>);

impl Predecessors {
    pub(super) fn new(module: &Module, regions: &[Region]) -> Self {
        let mut predecessors = Self::default();
        let branches = regions
            .iter()
            .flat_map(|&region| module.blocks(region))
            .filter_map(|block| module.last_op(block));
        branches
            .flat_map(|branch| Edge::all_of(module, branch))
            .for_each(|edge| predecessors.add(module, edge));
        predecessors
    }

    pub(super) fn add(&mut self, module: &Module, edge: Edge) {
        self.0
            .entry(module.successors(edge.branch)[edge.index])
            .or_default()
            .push(edge);
    }

    pub(super) fn of(&self, module: &Module, block: Block) -> impl Iterator<Item = Edge> {
        self.0
            .get(&block)
            .into_iter()
            .flatten()
            .copied()
            .filter(|edge| !module.is_erased(edge.branch))
    }

    /// Whether `block` is entered by branches alone, and what each hands over can be changed.
    pub(super) fn are_editable(&self, module: &Module, block: Block) -> bool {
        self.0.contains_key(&block)
            && self
                .of(module, block)
                .all(|edge| edge.role(module).is_some())
    }

    /// Removes the arguments of `block` that `keep` refuses, and what the edges hand to them.
    pub(super) fn retain_arguments(
        &self,
        module: &mut Module,
        block: Block,
        keep: &[bool],
    ) -> bool {
        if !keep.contains(&false) {
            return false;
        }
        for edge in self.of(module, block).collect::<Vec<_>>() {
            let kept = edge
                .values(module)
                .iter()
                .zip(keep)
                .filter_map(|(&value, &keep)| keep.then_some(value));
            edge.set_values(module, &kept.collect::<Vec<_>>());
        }
        module.retain_arguments(block, |index| keep[index]);
        true
    }
}

pub(super) fn erase_unreachable(module: &mut Module, regions: &[Region]) -> bool {
    let mut reached = FxHashSet::default();
    let mut pending: Vec<Block> = regions
        .iter()
        .filter_map(|&region| module.entry(region))
        .collect();
    while let Some(block) = pending.pop() {
        if reached.insert(block) {
            pending.extend(module.block_successors(block));
        }
    }
    let blocks = regions.iter().flat_map(|&region| module.blocks(region));
    let unreachable: Vec<Block> = blocks.filter(|block| !reached.contains(block)).collect();
    unreachable
        .iter()
        .for_each(|&block| module.erase_block(block));
    !unreachable.is_empty()
}

/// Replaces each block argument that gets one value along every edge with that value.
pub(super) fn drop_redundant_arguments(module: &mut Module, region: Region) -> bool {
    let predecessors = Predecessors::new(module, &[region]);
    let editable: Vec<Block> = module
        .blocks(region)
        .filter(|&block| predecessors.are_editable(module, block))
        .collect();
    let mut changed = false;
    for block in editable {
        let mut keep = vec![true; module.arguments(block).len()];
        for (index, keep) in keep.iter_mut().enumerate() {
            let incoming = predecessors
                .of(module, block)
                .map(|edge| edge.values(module).get(index).copied());
            if let Some(Some(value)) =
                incoming.reduce(|first, other| first.filter(|_| first == other))
            {
                module.replace_uses(module.arguments(block)[index], value);
                *keep = false;
            }
        }
        changed |= predecessors.retain_arguments(module, block, &keep);
    }
    changed
}
