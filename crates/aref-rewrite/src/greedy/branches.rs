//! The edges between blocks: who branches where, with which values, and which blocks and arguments are needless.

use aref_ir::decl::Arity;
use aref_ir::{Block, Module, Op, Region, Role, Value};
use rustc_hash::FxHashSet;

type SetOperands = fn(&mut Module, Op, usize, &[Value]);

/// One successor of one terminator.
#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub(super) branch: Op,
    pub(super) index: usize,
}

impl Edge {
    pub(super) fn all_into(module: &Module, block: Block) -> impl Iterator<Item = Self> {
        module
            .branches_into(block)
            .map(|(branch, index)| Self { branch, index })
    }

    /// The role of the operands that it hands over, if the op has one variadic role for each successor.
    fn role(self, module: &Module) -> Option<Role> {
        let decl = module.decl(self.branch)?;
        decl.successor_operands?;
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

    fn setter(self, module: &Module) -> Option<SetOperands> {
        module.decl(self.branch)?.set_successor_operands
    }

    /// The values that it hands over, if it declares them.
    pub(super) fn values(self, module: &Module) -> &[Value] {
        module
            .successor_operands(self.branch, self.index)
            .unwrap_or_default()
    }

    pub(super) fn set_values(self, module: &mut Module, values: &[Value]) {
        if let Some(set) = self.setter(module) {
            set(module, self.branch, self.index, values);
        } else if let Some(role) = self.role(module) {
            module.set_operands_in(self.branch, role, values);
        }
    }
}

/// Whether `block` is entered by branches alone, and what each hands over can be changed.
pub(super) fn has_editable_edges(module: &Module, block: Block) -> bool {
    let mut edges = Edge::all_into(module, block).peekable();
    edges.peek().is_some()
        && edges.all(|edge| edge.setter(module).is_some() || edge.role(module).is_some())
}

/// Removes the arguments of `block` that `keep` refuses, and what the edges hand to them.
pub(super) fn retain_arguments(module: &mut Module, block: Block, keep: &[bool]) -> bool {
    if !keep.contains(&false) {
        return false;
    }
    for edge in Edge::all_into(module, block).collect::<Vec<_>>() {
        let values = edge.values(module).iter().zip(keep);
        let kept = values.filter_map(|(&value, &keep)| keep.then_some(value));
        edge.set_values(module, &kept.collect::<Vec<_>>());
    }
    module.retain_arguments(block, |index| keep[index]);
    true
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
    let editable: Vec<Block> = module
        .blocks(region)
        .filter(|&block| has_editable_edges(module, block))
        .collect();
    let mut changed = false;
    for block in editable {
        let mut keep = vec![true; module.arguments(block).len()];
        for (index, keep) in keep.iter_mut().enumerate() {
            let incoming =
                Edge::all_into(module, block).map(|edge| edge.values(module).get(index).copied());
            if let Some(Some(value)) =
                incoming.reduce(|first, other| first.filter(|_| first == other))
            {
                module.replace_uses(module.arguments(block)[index], value);
                *keep = false;
            }
        }
        changed |= retain_arguments(module, block, &keep);
    }
    changed
}
