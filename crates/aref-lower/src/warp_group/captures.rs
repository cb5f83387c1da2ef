//! Cuts partitions off from the values around them.
//!
//! Every partition gets every captured value, in the order of first use: as an argument, as a copy of the op that
//! computes it, or, for a tensor that cannot be recomputed, through shared memory.

use std::collections::VecDeque;

use aref_dialects::arith;
use aref_dialects::ttg::{self, MemDesc, MemorySpace, staging_layout};
use aref_ir::decl::Traits;
use aref_ir::scalar::{IntOp, ScalarOp};
use aref_ir::{
    Block, Dominance, InsertPoint, Mapping, Module, Op, Region, Result, Type, Use, Value,
};
use aref_rewrite::Rewriter;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::rules::{Grouping, Policy};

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
    /// Whether a copy of an op keeps all its attributes, and not only a constant's value.
    keeps_attrs: bool,
}

/// How the partitions come by the values that they use.
#[derive(Default, PartialEq)]
struct Sources {
    /// Each value that is passed, and whether it goes through shared memory.
    passed: Vec<(Value, bool)>,
    recomputed: Vec<Op>,
}

impl Sources {
    fn of(m: &Module, used: &[Value], recomputes_tensors: bool, remainder_traps: bool) -> Self {
        let recomputes = |op, value| {
            if recomputes_tensors {
                (m.has(op, Traits::CONSTANT) || m.ty(value).is_tensor())
                    && is_pure(m, op, remainder_traps)
            } else {
                arith::Constant::of(m, op).is_some()
            }
        };
        let (mut sources, mut seen) = (Self::default(), FxHashSet::default());
        let mut queue: VecDeque<Value> =
            used.iter().copied().filter(|&it| seen.insert(it)).collect();

        let (mut recomputed, mut repeats) = (FxHashSet::default(), 0);
        // What the regions of recomputed ops use. It comes last, and only if nothing else brings it.
        let mut nested: Vec<Value> = Vec::new();
        while let Some(value) = queue
            .pop_front()
            .or_else(|| std::iter::from_fn(|| nested.pop()).find(|&v| seen.insert(v)))
        {
            let Some(op) = m
                .defining_op(value)
                .filter(|op| recomputed.contains(op) || recomputes(*op, value))
            else {
                sources
                    .passed
                    .push((value, recomputes_tensors && m.ty(value).is_tensor()));
                continue;
            };
            if recomputed.insert(op) {
                sources.recomputed.push(op);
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
        if recomputes_tensors {
            sort_by_dominance(m, &mut sources.recomputed);
        }
        sources
    }
}

/// Whether `op` is pure for a release that may disagree with the module's own about remainders.
fn is_pure(m: &Module, op: Op, remainder_traps: bool) -> bool {
    let Some(ScalarOp::Int(IntOp::Rem | IntOp::RemUnsigned)) = m.scalar_op(op, 0) else {
        return m.is_pure(op);
    };
    !remainder_traps || arith::divisor(m, op).is_some_and(|divisor| divisor != 0)
}

impl Captures {
    pub(super) fn plan(
        m: &Module,
        group: Op,
        regions: &[Region],
        policy: &mut Policy<Grouping>,
    ) -> Result<Self> {
        let uses_of = |&region: &Region| Some((m.entry(region)?, outer_uses(m, region)));
        let partitions: Vec<_> = regions.iter().filter_map(uses_of).collect();
        let uses = partitions.iter().flat_map(|(_, uses)| uses);
        let used: Vec<Value> = uses.map(|&used| value_of(m, used)).collect();

        let (Sources { passed, recomputed }, keeps_attrs) = policy.decide(
            (m, group),
            "hand other values to these partitions",
            |it| (it.recomputes_tensors, it.remainder_traps),
            |(tensors, traps)| (Sources::of(m, &used, tensors, traps), tensors),
        );
        let with_buffer = |(value, is_stored): (Value, bool)| {
            Ok((value, is_stored.then(|| buffer_type(m, value)).transpose()?))
        };
        Ok(Self {
            partitions,
            passed: passed.into_iter().map(with_buffer).collect::<Result<_>>()?,
            recomputed,
            keeps_attrs,
        })
    }

    /// Rewrites the partitions, and returns the values for their arguments. Buffers are built at the insertion point.
    pub(super) fn hand_over(self, rewriter: &mut Rewriter<'_>) -> Vec<Value> {
        let store = |(value, buffer): &(Value, Option<Type>)| match buffer {
            Some(ty) => ttg::local_alloc(rewriter, ty.clone(), Some(*value)),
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
                let (ty, loc) = (m.ty(value).clone(), m.value_loc(value));
                received =
                    ttg::local_load(Rewriter::new(m, start).at(start, loc), ty, received, None);
                first_loads.entry(value).or_insert(received);
            }
            mapping.insert(value, received);
        }
        for &op in &self.recomputed {
            let copy = m.clone_op(op, &mut mapping);
            m.insert(copy, start);
            if !self.keeps_attrs {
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
    let mut dominance = Dominance::default();
    ops.sort_by(|&first, &second| {
        let is_later = dominance.precedes(m, second, first);
        is_later.cmp(&dominance.precedes(m, first, second))
    });
}
