//! The loops and branches that a stage can be carried through.

use aref_dialects::scf;
use aref_ir::decl::Traits;
use aref_ir::flow::Junction;
use aref_ir::{Module, Op, Use, Value};

/// A kind of op whose regions have one block each, and run one after another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Control {
    For(scf::For),
    While(scf::While),
    /// One of its regions runs, once.
    Branch,
}

impl Control {
    pub(crate) fn of(m: &Module, op: Op) -> Option<Self> {
        Junction::of_results(m, op)?;
        if is_warp_group(m, op) || m.regions(op).any(|it| m.blocks(it).nth(1).is_some()) {
            return None;
        }
        match scf::AnyOp::of(m, op) {
            Some(scf::AnyOp::For(counted)) => Some(Self::For(counted)),
            Some(scf::AnyOp::While(conditional)) => Some(Self::While(conditional)),
            _ if m.has(op, Traits::LOOP) => None,
            _ => Some(Self::Branch),
        }
    }
}

/// One of the two ways out of a junction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Port {
    Argument,
    Result,
}

impl Port {
    pub(crate) fn of(m: &Module, value: Value) -> Self {
        match m.defining_op(value) {
            Some(_) => Self::Result,
            None => Self::Argument,
        }
    }

    /// Value number `index` of `junction` at this port.
    pub(crate) fn value(self, m: &Module, junction: Junction, index: usize) -> Option<Value> {
        match self {
            Self::Argument => junction.argument(m, index),
            Self::Result => junction.result(m, index),
        }
    }
}

/// [`Junction::fed_by`], for a [`Control`] only.
pub(crate) fn fed_by(m: &Module, operand: Use) -> Option<(Junction, usize)> {
    Junction::fed_by(m, operand).filter(|(junction, _)| Control::of(m, junction.op()).is_some())
}

/// [`Junction::defining`], for a [`Control`] only.
pub(crate) fn defining(m: &Module, value: Value) -> Option<(Junction, usize)> {
    Junction::defining(m, value).filter(|(junction, _)| Control::of(m, junction.op()).is_some())
}

pub(crate) fn is_for(m: &Module, op: Op) -> bool {
    scf::For::of(m, op).is_some()
}

/// Whether the regions of `op` run side by side, each in warps of its own. The op that only holds the partitions of a
/// `ttg.warp_specialize` is part of that one.
pub(crate) fn is_warp_group(m: &Module, op: Op) -> bool {
    m.has(op, Traits::CONCURRENT) && !m.has(op, Traits::TERMINATOR)
}

/// The innermost `scf.for` around `op`.
pub(crate) fn enclosing_for(m: &Module, op: Op) -> Option<Op> {
    m.ancestors(op).find(|&outer| is_for(m, outer))
}

/// Whether a loop that does not hold `outer` holds `op`, so that `op` may run many times for one run of `outer`.
pub(crate) fn repeats_after(m: &Module, op: Op, outer: Op) -> bool {
    let mut between = m
        .ancestors(op)
        .take_while(|&around| Some(around) != m.parent(outer));
    between.any(|around| m.has(around, Traits::LOOP))
}
