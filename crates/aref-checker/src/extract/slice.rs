//! Marks the ops and values that can affect a barrier or a memory access. All else is left out of the program.
//!
//! A loop with nothing marked in it is left out too, and so is taken to end.

use aref_ir::{Module, Op, SideTable, Value, ValueDef};
use rustc_hash::{FxHashMap, FxHashSet};

use super::effects::{Written, effects, written};
use super::flow::{Flow, exits};
use super::scalars::steering_operands;
use super::types;

/// How many values behind an assumption are looked at to see whether it is about the slice.
const ASSUMPTION_REACH: usize = 32;

pub(super) struct Slice {
    pub ops: SideTable<Op, bool>,
    pub values: SideTable<Value, bool>,
    /// The writes whose value a marked load may read.
    pub read_back: FxHashSet<Op>,
}

struct Slicer<'a> {
    m: &'a Module,
    flow: &'a Flow<'a>,
    slice: Slice,
    unvisited_ops: Vec<Op>,
    unvisited_values: Vec<Value>,
    writes: Vec<(Op, Value)>,
    /// The writes by allocation, once a load has asked.
    writes_to: Option<FxHashMap<Value, Vec<Op>>>,
}

pub(super) fn slice(flow: &Flow) -> Slice {
    let m = flow.m;
    let slice = Slice {
        ops: SideTable::default(),
        values: SideTable::default(),
        read_back: FxHashSet::default(),
    };
    let (unvisited_ops, unvisited_values, writes) = Default::default();
    let mut slicer = Slicer {
        m,
        flow,
        slice,
        unvisited_ops,
        unvisited_values,
        writes,
        writes_to: None,
    };
    let mut assumptions = Vec::new();
    for op in m.pre_order(m.root()) {
        let passes_view_out = || {
            m.operands(op)
                .iter()
                .any(|&operand| types::is_view(m.ty(operand)))
        };
        match (m.name(op), effects(m, op, false)) {
            ("llvm.intr.assume" | "tt.assert" | "cf.assert", _) => assumptions.push(op),
            ("tt.call", _) if flow.callee(op).is_none() && passes_view_out() => {
                slicer.unvisited_ops.push(op)
            }
            (_, Err(_)) => slicer.unvisited_ops.push(op),
            (_, Ok(effects)) => {
                for effect in effects {
                    slicer.unvisited_ops.push(op);
                    slicer.unvisited_values.extend(
                        effect
                            .event
                            .operands()
                            .chain(effect.predicates.into_iter().flatten()),
                    );
                    slicer
                        .writes
                        .extend(effect.written_view().map(|view| (op, view)));
                }
            }
        }
    }
    slicer.propagate();
    for op in assumptions {
        if let Some(&condition) = m
            .operands(op)
            .first()
            .filter(|&&condition| slicer.restricts_slice(condition))
        {
            slicer.unvisited_ops.push(op);
            slicer.unvisited_values.push(condition);
        }
    }
    slicer.propagate();
    slicer.slice
}

impl Slicer<'_> {
    fn propagate(&mut self) {
        loop {
            if let Some(op) = self.unvisited_ops.pop() {
                if !std::mem::replace(&mut self.slice.ops[op], true) {
                    self.visit_op(op);
                }
            } else if let Some(value) = self.unvisited_values.pop() {
                if !std::mem::replace(&mut self.slice.values[value], true) {
                    self.visit_value(value);
                }
            } else {
                return;
            }
        }
    }

    /// Marks what decides whether, and how often, the op's regions run.
    fn visit_op(&mut self, op: Op) {
        let m = self.m;
        self.unvisited_ops
            .extend(m.parent(op).iter().chain(self.flow.callers(op)));
        match m.name(op) {
            "scf.for" => self.unvisited_values.extend(&m.operands(op)[..3]),
            "scf.if" => self.unvisited_values.push(m.operands(op)[0]),
            "scf.while" => {
                let conditions = m.regions(op).take(1).flat_map(|before| exits(m, before));
                self.unvisited_values
                    .extend(conditions.filter_map(|condition| m.operands(condition).first()));
            }
            _ => {}
        }
        let terminators = m
            .regions(op)
            .flat_map(|region| m.blocks(region))
            .filter_map(|block| m.last_op(block));
        let branches = terminators.filter(|&terminator| m.name(terminator) == "cf.cond_br");
        self.unvisited_values
            .extend(branches.map(|branch| m.operands(branch)[0]));
    }

    fn visit_value(&mut self, value: Value) {
        let m = self.m;
        let op = match m.def(value) {
            ValueDef::Result(op, _) => Some(op),
            ValueDef::Argument(block, _) => m.block_owner(block),
        };
        self.unvisited_ops
            .extend(op.into_iter().chain(op.and_then(|op| self.flow.callee(op))));
        match (self.flow.sources(value), m.defining_op(value)) {
            (Some(sources), _) => self.unvisited_values.extend(sources),
            (None, Some(op)) => {
                self.unvisited_values.extend(steering_operands(m, op));
                if super::scalars::is_on_chip_load(m, op) {
                    self.visit_load(m.operands(op)[0]);
                }
            }
            (None, None) => {}
        }
    }

    fn visit_load(&mut self, view: Value) {
        let writes_to = self.writes_to.get_or_insert_with(|| {
            let mut writes_to = FxHashMap::<Value, Vec<Op>>::default();
            for &(op, view) in &self.writes {
                self.flow
                    .roots(view)
                    .into_iter()
                    .for_each(|root| writes_to.entry(root).or_default().push(op));
            }
            writes_to
        });
        for write in self
            .flow
            .roots(view)
            .iter()
            .filter_map(|root| writes_to.remove(root))
            .flatten()
        {
            self.slice.read_back.insert(write);
            if let Written::Value(value) | Written::Loaded(value) = written(self.m, write) {
                self.unvisited_values.push(value);
            }
        }
    }

    fn restricts_slice(&self, condition: Value) -> bool {
        let m = self.m;
        let mut behind = vec![condition];
        for index in 0..ASSUMPTION_REACH {
            let Some(&value) = behind
                .get(index)
                .filter(|_| types::scalar_bits(m.ty(condition)).is_some())
            else {
                break;
            };
            if self.slice.values[value] && m.constant(value).is_none() {
                return true;
            }
            behind.extend(
                m.defining_op(value)
                    .filter(|&op| m.name(op).starts_with("arith."))
                    .map_or(&[][..], |op| m.operands(op)),
            );
        }
        false
    }
}
