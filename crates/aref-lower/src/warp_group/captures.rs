//! Cuts partitions off from the values around them.
//!
//! Every partition gets every captured value, in the order of first use: as an argument, as a copy of the op that
//! computes it, or, for a tensor that cannot be recomputed, through shared memory.

use std::collections::VecDeque;

use aref_dialects::ttg::{MemDesc, MemorySpace, staging_layout};
use aref_ir::decl::Traits;
use aref_ir::{
    Block, DominatorTree, InsertPoint, Loc, Mapping, Module, Op, OpSpec, Region, Result, Type, Use,
    Value,
};
use aref_rewrite::Rewriter;
use rustc_hash::{FxHashMap, FxHashSet};

use super::purity::is_pure;
use crate::rules::Grouping;

/// Triton passes a value once for each path that leads to it through recomputed ops, and there may be exponentially
/// many. Past this many repeats, each value is passed once more at most.
const MAX_REPEATS: usize = 1 << 12;

pub(super) struct Captures {
    /// The entry block of each partition, and its uses of values from outside.
    partitions: Vec<(Block, Vec<Use>)>,
    /// Each value that is passed, and the type of the buffer that it goes through, if any.
    passed: Vec<(Value, Option<Type>)>,
    /// Each op after those whose results it uses.
    recomputed: Vec<Op>,
    grouping: Grouping,
}

impl Captures {
    pub(super) fn plan(m: &Module, regions: &[Region], grouping: Grouping) -> Result<Self> {
        let partitions = regions
            .iter()
            .filter_map(|&region| Some((m.entry(region)?, outer_uses(m, region))))
            .collect();
        let mut captures = Self {
            partitions,
            passed: Vec::new(),
            recomputed: Vec::new(),
            grouping,
        };
        let mut seen = FxHashSet::default();
        let used = captures
            .partitions
            .iter()
            .flat_map(|(_, uses)| uses)
            .map(|&used| value_of(m, used));
        let mut queue: VecDeque<Value> = used.filter(|&value| seen.insert(value)).collect();

        let (mut recomputed, mut repeats) = (FxHashSet::default(), 0);
        // What the regions of recomputed ops use. It comes last, and only if nothing else brings it.
        let mut nested: Vec<Value> = Vec::new();
        while let Some(value) = queue
            .pop_front()
            .or_else(|| std::iter::from_fn(|| nested.pop()).find(|&v| seen.insert(v)))
        {
            let Some(op) = m
                .defining_op(value)
                .filter(|op| recomputed.contains(op) || captures.recomputes(m, *op, value))
            else {
                let buffer = (grouping.recomputes_tensors && m.ty(value).is_tensor())
                    .then(|| buffer_type(m, value));
                captures.passed.push((value, buffer.transpose()?));
                continue;
            };
            if recomputed.insert(op) {
                captures.recomputed.push(op);
                nested.extend(
                    m.regions(op)
                        .flat_map(|region| outer_uses(m, region))
                        .map(|used| value_of(m, used)),
                );
            }
            for &operand in m.operands(op) {
                let is_new = seen.insert(operand);
                repeats += usize::from(!is_new);
                queue.extend((is_new || repeats <= MAX_REPEATS).then_some(operand));
            }
        }
        if grouping.recomputes_tensors {
            sort_by_dominance(m, &mut captures.recomputed);
        }
        Ok(captures)
    }

    fn recomputes(&self, m: &Module, op: Op, value: Value) -> bool {
        if self.grouping.recomputes_tensors {
            (m.has(op, Traits::CONSTANT) || m.ty(value).is_tensor())
                && is_pure(m, op, self.grouping)
        } else {
            m.name(op) == "arith.constant"
        }
    }

    /// Rewrites the partitions, and returns the values for their arguments. Buffers are built at the insertion point.
    pub(super) fn hand_over(self, rewriter: &mut Rewriter<'_>, loc: Loc) -> Vec<Value> {
        let store = |(value, buffer): &(Value, Option<Type>)| match buffer {
            Some(ty) => rewriter.build_value(
                OpSpec::new("ttg.local_alloc", loc)
                    .operands([*value])
                    .result(ty.clone()),
            ),
            None => *value,
        };
        let operands: Vec<Value> = self.passed.iter().map(store).collect();
        for (entry, uses) in &self.partitions {
            self.receive(rewriter.module_mut(), *entry, uses, &operands);
        }
        operands
    }

    fn receive(&self, m: &mut Module, entry: Block, uses: &[Use], operands: &[Value]) {
        let start = m
            .first_op(entry)
            .map_or(InsertPoint::End(entry), InsertPoint::Before);
        // Of a value that comes twice, all use the last, but the partition's own ops the first load.
        let (mut mapping, mut first_loads) = (Mapping::default(), FxHashMap::default());
        for (&(value, _), &operand) in self.passed.iter().zip(operands) {
            let mut received = m.add_argument(entry, m.ty(operand).clone(), m.value_loc(operand));
            if operand != value {
                let load = OpSpec::new("ttg.local_load", m.value_loc(value)).operands([received]);
                let load = m.build(start, load.result(m.ty(value).clone()));
                received = m.result(load, 0);
                first_loads.entry(value).or_insert(received);
            }
            mapping.insert(value, received);
        }
        for &op in &self.recomputed {
            let copy = m.clone_op(op, &mut mapping);
            m.insert(copy, start);
            if !self.grouping.recomputes_tensors {
                m.set_attrs(
                    copy,
                    m.attrs(copy)
                        .filtered(m.context(), |entry| entry.name() == "value"),
                );
            }
        }
        for &used in uses {
            let value = value_of(m, used);
            m.set_operand(
                used.op,
                used.index,
                first_loads
                    .get(&value)
                    .copied()
                    .unwrap_or(mapping.value(value)),
            );
        }
    }
}

fn value_of(m: &Module, used: Use) -> Value {
    m.operands(used.op)[used.index]
}

/// The operands in `region` that come from outside it, with those of an op after those of the ops inside it.
fn outer_uses(m: &Module, region: Region) -> Vec<Use> {
    let ops = || {
        m.blocks(region)
            .flat_map(|block| m.ops(block))
            .flat_map(|op| m.post_order(op))
    };
    let mut inside: FxHashSet<Block> = m.blocks(region).collect();
    inside.extend(
        ops()
            .flat_map(|op| m.regions(op))
            .flat_map(|nested| m.blocks(nested)),
    );
    let uses = ops().flat_map(|op| (0..m.operands(op).len()).map(move |index| Use { op, index }));
    uses.filter(|&used| {
        m.defining_block(value_of(m, used))
            .is_none_or(|block| !inside.contains(&block))
    })
    .collect()
}

fn buffer_type(m: &Module, tensor: Value) -> Result<Type> {
    let (context, ty) = (m.context(), m.ty(tensor));
    let (Some(shape), Some(encoding)) = (ty.shape(), &staging_layout(context, ty)) else {
        let message = format!(
            "a partition uses this {ty}, which has no layout to put it in shared memory by"
        );
        return Err(m
            .error_at(m.value_loc(tensor), message)
            .with_hint("give it a layout, or make it in the partition"));
    };
    let (element, memory_space) = (ty.element(), &MemorySpace::Shared.attr(context));
    Ok(MemDesc {
        shape,
        element,
        encoding,
        memory_space,
        is_mutable: false,
        alloc_shape: shape,
    }
    .build(context))
}

/// Orders ops that all dominate one place.
fn sort_by_dominance(m: &Module, ops: &mut [Op]) {
    let mut trees = FxHashMap::default();
    let mut depths = FxHashMap::default();
    ops.sort_by(|&first, &second| {
        let (Some(left), Some(right)) = (m.block(first), m.block(second)) else {
            return std::cmp::Ordering::Equal;
        };
        let mut depth = |block, op| {
            *depths
                .entry(block)
                .or_insert_with(|| m.ancestors(op).count())
        };
        let mut comes_before =
            |(a, a_block): (Op, Block), (b, b_block): (Op, Block)| match m.block_region(a_block) {
                _ if a_block == b_block => m.is_before(a, b),
                Some(region) if m.block_region(b_block) == Some(region) => trees
                    .entry(region)
                    .or_insert_with(|| DominatorTree::new(m, region))
                    .dominates(a_block, b_block),
                _ => depth(a_block, a) < depth(b_block, b),
            };
        comes_before((second, right), (first, left))
            .cmp(&comes_before((first, left), (second, right)))
    });
}
