//! Merges blocks that do the same to different values, which become new arguments of the block that stays.

use aref_ir::{Block, Dictionary, Module, Op, Region, Type, Value};
use rustc_hash::FxHashMap;

use super::branches::{Edge, has_editable_edges};

/// All that two blocks must share to be merged.
#[derive(PartialEq, Eq, Hash)]
struct Shape<'m> {
    arguments: Vec<&'m Type>,
    ops: Vec<OpShape<'m>>,
}

#[derive(PartialEq, Eq, Hash)]
struct OpShape<'m> {
    name: &'m str,
    attrs: &'m Dictionary,
    /// Each operand's role and type, and which of the block's own values it is, if any.
    operands: Vec<(u8, &'m Type, Option<usize>)>,
    results: Vec<&'m Type>,
    successors: &'m [Block],
}

pub(super) fn merge_blocks(module: &mut Module, region: Region) -> bool {
    // A block that has gained arguments may have become like one that had them all along.
    std::iter::repeat_with(|| merge_upwards(module, region))
        .take_while(|&merged| merged)
        .count()
        > 0
}

fn merge_upwards(module: &mut Module, region: Region) -> bool {
    let mut candidates: Vec<Block> = module.blocks(region).skip(1).collect();
    let positions: FxHashMap<Block, usize> = candidates.iter().copied().zip(0..).collect();
    let mut changed = false;
    while !candidates.is_empty() {
        let mut groups = alike_blocks(module, &candidates);
        groups.retain(|blocks| merge(module, blocks));
        changed |= !groups.is_empty();
        // Merging blocks can make those that branch to them alike.
        let edges = groups
            .iter()
            .flat_map(|blocks| Edge::all_into(module, blocks[0]));
        candidates = edges
            .filter_map(|edge| module.block(edge.branch))
            .filter(|b| positions.contains_key(b))
            .collect();
        candidates.sort_unstable_by_key(|block| positions[block]);
        candidates.dedup();
    }
    changed
}

fn alike_blocks(module: &Module, blocks: &[Block]) -> Vec<Vec<Block>> {
    let (mut groups, mut indices) = (Vec::<Vec<Block>>::new(), FxHashMap::default());
    for (block, shape) in blocks
        .iter()
        .filter_map(|&block| Some((block, shape(module, block)?)))
    {
        let index = *indices.entry(shape).or_insert(groups.len());
        groups.resize_with(groups.len().max(index + 1), Vec::new);
        groups[index].push(block);
    }
    groups.retain(|group| group.len() > 1);
    groups
}

/// `None` for a block that cannot be merged: it holds regions, or other blocks use its values.
fn shape(module: &Module, block: Block) -> Option<Shape<'_>> {
    if module
        .ops(block)
        .flat_map(|op| module.regions(op))
        .any(|region| module.entry(region).is_some())
    {
        return None;
    }
    let results = module.ops(block).flat_map(|op| module.results(op));
    let mut own = FxHashMap::default();
    for (position, value) in module
        .arguments(block)
        .iter()
        .copied()
        .chain(results)
        .enumerate()
    {
        if module
            .users(value)
            .any(|user| module.block(user) != Some(block))
        {
            return None;
        }
        own.insert(value, position);
    }
    let op_shape = |op: Op| OpShape {
        name: module.name(op),
        attrs: module.attrs(op),
        operands: (module.operand_groups(op).zip(module.operands(op)))
            .map(|(group, value)| (group, module.ty(*value), own.get(value).copied()))
            .collect(),
        results: module.results(op).map(|result| module.ty(result)).collect(),
        successors: module.successors(op),
    };
    let arguments = module
        .arguments(block)
        .iter()
        .map(|&argument| module.ty(argument))
        .collect();
    Some(Shape {
        arguments,
        ops: module.ops(block).map(op_shape).collect(),
    })
}

/// Merges `blocks` into the first of them.
fn merge(module: &mut Module, blocks: &[Block]) -> bool {
    let leader = blocks[0];
    // An earlier merge may have added operands to their terminators.
    if !blocks[1..]
        .iter()
        .all(|&block| shape(module, block) == shape(module, leader))
    {
        return false;
    }
    let differences = differences(module, blocks);
    let is_from_terminator = |&value: &Value| {
        module
            .defining_op(value)
            .is_some_and(|op| module.next_op(op).is_none())
    };
    let can_hand_over = blocks
        .iter()
        .all(|&block| has_editable_edges(module, block))
        && !differences
            .iter()
            .flat_map(|difference| &difference.values)
            .any(is_from_terminator);
    if !differences.is_empty() && !can_hand_over {
        return false;
    }

    let mut arguments: FxHashMap<&[Value], Value> = FxHashMap::default();
    let mut handed: Vec<&[Value]> = Vec::new();
    for Difference { op, index, values } in &differences {
        let argument = *arguments.entry(values).or_insert_with(|| {
            handed.push(values);
            module.add_argument(
                leader,
                module.ty(values[0]).clone(),
                module.value_loc(values[0]),
            )
        });
        module.set_operand(*op, *index, argument);
    }
    for (position, &block) in blocks.iter().enumerate() {
        for edge in Edge::all_into(module, block).collect::<Vec<_>>() {
            let added = handed.iter().map(|values| values[position]);
            edge.set_values(
                module,
                &edge
                    .values(module)
                    .iter()
                    .copied()
                    .chain(added)
                    .collect::<Vec<_>>(),
            );
            if block != leader {
                module.set_successor(edge.branch, edge.index, leader);
            }
        }
    }
    blocks[1..]
        .iter()
        .for_each(|&block| module.erase_block(block));
    true
}

/// An operand of the first block's `op` that comes from outside, with what each block has in its place.
struct Difference {
    op: Op,
    index: usize,
    values: Vec<Value>,
}

fn differences(module: &Module, blocks: &[Block]) -> Vec<Difference> {
    let ops: Vec<Vec<Op>> = blocks
        .iter()
        .map(|&block| module.ops(block).collect())
        .collect();
    let mut differences = Vec::new();
    for (position, &op) in ops[0].iter().enumerate() {
        for (index, &value) in module.operands(op).iter().enumerate() {
            let values = ops.iter().map(|ops| module.operands(ops[position])[index]);
            if module.defining_block(value) != Some(blocks[0])
                && values.clone().any(|other| other != value)
            {
                differences.push(Difference {
                    op,
                    index,
                    values: values.collect(),
                });
            }
        }
    }
    differences
}
