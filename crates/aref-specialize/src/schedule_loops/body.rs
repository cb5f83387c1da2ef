//! The body of a loop as a list of ops, with what each depends on.

use aref_dialects::scf;
use aref_ir::{Module, Op, Value};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// Where an op of the body gets an operand from.
#[derive(Clone, Copy, Debug)]
pub(super) enum Source {
    /// The op of the body with this index, on the same trip.
    SameTrip(usize),
    /// What this op, which may be outside the loop, gave on the trip before.
    PreviousTrip(Op),
    /// An op outside the loop.
    Outside(Op),
}

pub(super) struct Body {
    /// Without the terminator.
    pub(super) ops: Vec<Op>,
    /// By op, those of the ops nested in it too.
    sources: Vec<SmallVec<[Source; 4]>>,
    indices: FxHashMap<Op, usize>,
}

impl Body {
    pub(super) fn of(m: &Module, for_loop: scf::For) -> Self {
        let terminator = for_loop.yield_op(m);
        let ops: Vec<Op> = m
            .ops(for_loop.body(m))
            .filter(|&op| op != terminator)
            .collect();
        let indices: FxHashMap<Op, usize> = ops.iter().copied().zip(0..).collect();
        let carried = for_loop
            .iter_args(m)
            .iter()
            .copied()
            .zip(for_loop.yielded(m).iter().copied());
        let carried: FxHashMap<Value, Value> = carried.collect();
        let source = |value: Value| {
            let Some(definition) = m.defining_op(value) else {
                return m
                    .defining_op(*carried.get(&value)?)
                    .map(Source::PreviousTrip);
            };
            match indices.get(&definition) {
                Some(&index) => Some(Source::SameTrip(index)),
                None if m.encloses(for_loop.op(), definition) => None,
                None => Some(Source::Outside(definition)),
            }
        };
        let sources = ops
            .iter()
            .map(|&op| nested_operands(m, op).filter_map(source).collect())
            .collect();
        Self {
            ops,
            sources,
            indices,
        }
    }

    pub(super) fn index_of(&self, op: Op) -> Option<usize> {
        self.indices.get(&op).copied()
    }

    pub(super) fn sources(&self, index: usize) -> impl Iterator<Item = Source> {
        self.sources[index].iter().copied()
    }

    /// The ops whose results the op at `index` uses on the same trip. All come before it.
    pub(super) fn producers(&self, index: usize) -> impl Iterator<Item = usize> {
        self.sources(index).filter_map(|source| match source {
            Source::SameTrip(producer) => Some(producer),
            Source::PreviousTrip(_) | Source::Outside(_) => None,
        })
    }
}

/// The operands of the ops in `op`, then its own.
pub(super) fn nested_operands(m: &Module, op: Op) -> impl Iterator<Item = Value> {
    m.post_order(op)
        .flat_map(|inner| m.operands(inner))
        .copied()
}
