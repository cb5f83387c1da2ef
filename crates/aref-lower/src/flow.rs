//! How values pass through structured control flow, described once for every step that follows or adds one.

use aref_ir::{Block, Module, Op, Use, Value, ValueDef};
use smallvec::{SmallVec, smallvec};

/// The operands of `scf.for` that come before its initial values.
pub(crate) const LOOP_BOUNDS: usize = 3;

/// A place where lists of values meet and go on as one list. Its values are numbered from zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Gate {
    pub(crate) op: Op,
    pub(crate) kind: GateKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum GateKind {
    /// From the initial values and the yield, to the body's arguments and the results.
    For,
    /// From the yield of each region to the results.
    Branch,
    /// From the initial values and the yield, to the arguments of the region that holds the condition.
    WhileHead,
    /// From the condition to the body's arguments and the results.
    WhileBody,
}

/// One of the two ways out of a gate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Port {
    Argument,
    Result,
}

impl Gate {
    /// The gate that makes the results of `op`, if it is structured control flow.
    pub(crate) fn of(m: &Module, op: Op) -> Option<Self> {
        let kind = match m.name(op) {
            "scf.for" => GateKind::For,
            "scf.while" => GateKind::WhileBody,
            "scf.if" | "scf.index_switch" | "scf.execute_region" => GateKind::Branch,
            _ => return None,
        };
        m.regions(op)
            .all(|region| m.blocks(region).nth(1).is_none())
            .then_some(Self { op, kind })
    }

    /// The gate through which the operands of the op come in: for all but `scf.while`, this one.
    pub(crate) fn head(self) -> Self {
        if self.kind == GateKind::WhileBody {
            Self {
                kind: GateKind::WhileHead,
                ..self
            }
        } else {
            self
        }
    }

    /// The gate that `operand` feeds, and the number of the value there.
    pub(crate) fn fed_by(m: &Module, operand: Use) -> Option<(Self, usize)> {
        let gate = match m.name(operand.op) {
            "scf.for" | "scf.while" => Self::of(m, operand.op)?.head(),
            "scf.yield" => Self::of(m, m.parent(operand.op)?)?.head(),
            "scf.condition" => Self::of(m, m.parent(operand.op)?)?,
            _ => return None,
        };
        Some((
            gate,
            operand.index.checked_sub(first_carried(m, operand.op))?,
        ))
    }

    /// The gate that `value` comes out of, its number there, and by which port.
    pub(crate) fn defining(m: &Module, value: Value) -> Option<(Self, usize, Port)> {
        match m.def(value) {
            ValueDef::Result(op, index) => Some((Self::of(m, op)?, index as usize, Port::Result)),
            ValueDef::Argument(block, index) => {
                let gate = Self::of(m, m.block_owner(block)?)?;
                let gate = if gate.block(m) == Some(block) {
                    gate
                } else {
                    gate.head()
                };
                Some((
                    gate,
                    (index as usize).checked_sub(gate.first_argument())?,
                    Port::Argument,
                ))
            }
        }
    }

    /// The ops whose last operands feed it. Initial values come first, and branches in the order of their regions.
    pub(crate) fn feeders(self, m: &Module) -> SmallVec<[Op; 2]> {
        let terminator = |region| {
            m.entry_of(self.op, region)
                .and_then(|block| m.last_op(block))
        };
        let all: SmallVec<[Option<Op>; 2]> = match self.kind {
            GateKind::For => smallvec![Some(self.op), terminator(0)],
            GateKind::Branch => (0..m.regions(self.op).len()).map(terminator).collect(),
            GateKind::WhileHead => smallvec![Some(self.op), terminator(1)],
            GateKind::WhileBody => smallvec![terminator(0)],
        };
        all.into_iter().flatten().collect()
    }

    /// What each of its [feeders](Gate::feeders) gives as value number `index`.
    pub(crate) fn inputs(self, m: &Module, index: usize) -> impl Iterator<Item = Value> {
        self.feeders(m)
            .into_iter()
            .map(move |feeder| m.operands(feeder)[first_carried(m, feeder) + index])
    }

    /// The block whose arguments it makes.
    pub(crate) fn block(self, m: &Module) -> Option<Block> {
        match self.kind {
            GateKind::For | GateKind::WhileHead => m.entry_of(self.op, 0),
            GateKind::WhileBody => m.entry_of(self.op, 1),
            GateKind::Branch => None,
        }
    }

    pub(crate) fn has_results(self) -> bool {
        self.kind != GateKind::WhileHead
    }

    /// Value number `index` at `port`, if the gate has that port.
    pub(crate) fn output(self, m: &Module, port: Port, index: usize) -> Option<Value> {
        match port {
            Port::Argument => m
                .arguments(self.block(m)?)
                .get(self.first_argument() + index)
                .copied(),
            Port::Result => m.results(self.op).get(index).filter(|_| self.has_results()),
        }
    }

    /// Value number `index` at every port.
    pub(crate) fn outputs(self, m: &Module, index: usize) -> impl Iterator<Item = Value> + use<> {
        [Port::Argument, Port::Result]
            .map(|port| self.output(m, port, index))
            .into_iter()
            .flatten()
    }

    fn first_argument(self) -> usize {
        usize::from(self.kind == GateKind::For)
    }
}

/// How many operands of a feeder steer it instead of passing through.
fn first_carried(m: &Module, feeder: Op) -> usize {
    match m.name(feeder) {
        "scf.for" => LOOP_BOUNDS,
        "scf.condition" => 1,
        _ => 0,
    }
}

/// Whether the regions of `op` run side by side, each in warps of its own.
pub(crate) fn is_warp_group(m: &Module, op: Op) -> bool {
    matches!(m.name(op), "nvws.warp_group" | "ttg.warp_specialize")
}

/// The innermost `scf.for` around `op`.
pub(crate) fn enclosing_for(m: &Module, op: Op) -> Option<Op> {
    m.ancestors(op).find(|&outer| m.name(outer) == "scf.for")
}

/// Whether a loop that does not hold `outer` holds `op`, so that `op` may run many times for one run of `outer`.
pub(crate) fn repeats_after(m: &Module, op: Op, outer: Op) -> bool {
    let mut between = m
        .ancestors(op)
        .take_while(|&around| Some(around) != m.parent(outer));
    between.any(|around| Gate::of(m, around).is_some_and(|gate| gate.kind != GateKind::Branch))
}

/// Whether `value` is made inside `op`.
pub(crate) fn is_defined_in(m: &Module, value: Value, op: Op) -> bool {
    m.defining_block(value)
        .and_then(|block| m.block_owner(block))
        .is_some_and(|owner| m.encloses(op, owner))
}
