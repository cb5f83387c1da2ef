//! Marks the ops and values that can affect a barrier or a memory access. All else is left out of the program.
//!
//! A loop with nothing marked in it is left out too, and so is taken to end.

use std::cell::OnceCell;

use aref_dialects::{cf, llvm, scf, tt};
use aref_ir::decl::Traits;
use aref_ir::flow::FlowGraph;
use aref_ir::{Module, Op, SideTable, Value, ValueDef};
use rustc_hash::{FxHashMap, FxHashSet};

use super::conventions::Conventions;
use super::effects::{Meeting, Written, effects, written};
use super::global::Stores;
use super::scalars::{on_chip_source, steering_operands};
use super::wgmma::Running;
use super::{origins, types};

/// How many values behind an assumption are looked at to see whether it is about the slice.
const ASSUMPTION_REACH: usize = 32;

pub(super) struct Slice {
    /// The op that holds all that was looked at.
    pub scope: Op,
    pub ops: SideTable<Op, bool>,
    pub values: SideTable<Value, bool>,
    /// The writes whose value a marked load may read.
    pub read_back: FxHashSet<Op>,
    /// The pointers whose address is turned into a marked integer.
    pub tested_pointers: FxHashSet<Value>,
    pub running: Running,
    /// Looked for once a load from global memory asks.
    pub stores: OnceCell<Stores>,
    /// Whether there is a `cluster_arrive` or a `cluster_wait`.
    pub has_split_meeting: bool,
}

struct Slicer<'a> {
    m: &'a Module,
    flow: &'a FlowGraph,
    slice: Slice,
    unvisited_ops: Vec<Op>,
    unvisited_values: Vec<Value>,
    writes: Vec<(Op, Value)>,
    /// The writes by allocation, once a load has asked.
    writes_to: Option<FxHashMap<Value, Vec<Op>>>,
}

/// The condition of an assert or an assumption.
pub(super) fn assumed_condition(m: &Module, op: Op) -> Option<Value> {
    if let Some(assume) = llvm::IntrAssume::of(m, op) {
        Some(assume.cond(m))
    } else if let Some(assert) = tt::Assert::of(m, op) {
        Some(assert.condition(m))
    } else {
        Some(cf::Assert::of(m, op)?.arg(m))
    }
}

pub(super) fn slice(m: &Module, flow: &FlowGraph, scope: Op) -> Slice {
    let running = Running::new(m, flow, scope);
    let unvisited_ops = running
        .values
        .keys()
        .filter_map(|&value| owner(m, value))
        .chain(running.readers.keys().copied())
        .collect();
    let slice = Slice {
        scope,
        ops: SideTable::default(),
        values: SideTable::default(),
        read_back: FxHashSet::default(),
        tested_pointers: FxHashSet::default(),
        running,
        stores: OnceCell::new(),
        has_split_meeting: false,
    };
    let mut slicer = Slicer {
        m,
        flow,
        slice,
        unvisited_ops,
        unvisited_values: Vec::new(),
        writes: Vec::new(),
        writes_to: None,
    };
    let (mut assumptions, mut conventions) = (Vec::new(), Conventions::of_module(m, scope));
    for op in m.pre_order(scope) {
        if m.has(op, Traits::CALLABLE) {
            conventions = Conventions::of(m, op);
        }
        match assumed_condition(m, op) {
            Some(condition) => assumptions.push((op, condition)),
            None => slicer.seed(op, conventions),
        }
    }
    slicer.propagate();
    for (op, condition) in assumptions {
        if slicer.slice.ops[op] || slicer.restricts_slice(condition) {
            slicer.unvisited_ops.push(op);
            slicer.unvisited_values.push(condition);
        }
    }
    slicer.propagate();
    slicer.slice
}

/// The op whose result or whose region's argument a value is.
fn owner(m: &Module, value: Value) -> Option<Op> {
    match m.def(value) {
        ValueDef::Result(op, _) => Some(op),
        ValueDef::Argument(block, _) => m.block_owner(block),
    }
}

impl Slicer<'_> {
    /// Marks an op that touches barriers or on-chip memory, or may, and what it needs for that.
    fn seed(&mut self, op: Op, conventions: Conventions) {
        let m = self.m;
        let passes_view_out = m.has(op, Traits::CALL)
            && self.flow.callee(op).is_none()
            && m.operands(op)
                .iter()
                .any(|&operand| types::is_view(m.ty(operand)));
        let effects = match effects(m, op, conventions) {
            Ok(effects) if !passes_view_out => effects,
            _ => return self.unvisited_ops.push(op),
        };
        self.slice.has_split_meeting |=
            matches!(effects.meeting, Some(Meeting::Arrive(_) | Meeting::Wait));
        if !effects.list.is_empty() || effects.meeting.is_some() {
            self.unvisited_ops.push(op);
        }
        self.unvisited_values.extend(effects.kept);
        for effect in effects.list {
            self.unvisited_values.extend(
                effect
                    .event
                    .operands()
                    .chain(effect.predicates.into_iter().flatten()),
            );
            self.writes
                .extend(effect.written_view().map(|view| (op, view)));
        }
    }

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
        match scf::AnyOp::of(m, op) {
            Some(scf::AnyOp::For(looping)) => {
                self.unvisited_values
                    .extend([looping.lower(m), looping.upper(m), looping.step(m)])
            }
            Some(scf::AnyOp::If(branch)) => self.unvisited_values.push(branch.condition(m)),
            Some(scf::AnyOp::IndexSwitch(switch)) => self.unvisited_values.push(switch.arg(m)),
            Some(scf::AnyOp::While(looping)) => self.unvisited_values.push(looping.condition(m)),
            _ => {}
        }
        let blocks = m.regions(op).flat_map(|region| m.blocks(region));
        let branches = blocks.filter_map(|block| cf::CondBr::of(m, m.last_op(block)?));
        self.unvisited_values
            .extend(branches.map(|branch| branch.condition(m)));
    }

    fn visit_value(&mut self, value: Value) {
        let m = self.m;
        let op = owner(m, value);
        self.unvisited_ops
            .extend(op.into_iter().chain(op.and_then(|op| self.flow.callee(op))));
        if let Some(sources) = self.flow.sources(m, value) {
            return self.unvisited_values.extend(sources);
        }
        let Some(op) = m.defining_op(value) else {
            return;
        };
        self.unvisited_values.extend(steering_operands(m, op));
        if let Some(view) = on_chip_source(m, op) {
            self.visit_load(view);
        } else if let Some(cast) = tt::PtrToInt::of(m, op) {
            self.slice
                .tested_pointers
                .extend(origins::buffers(m, self.flow, cast.src(m)));
        }
    }

    fn visit_load(&mut self, view: Value) {
        let (m, flow) = (self.m, self.flow);
        let writes_to = self.writes_to.get_or_insert_with(|| {
            let mut writes_to = FxHashMap::<Value, Vec<Op>>::default();
            for &(op, view) in &self.writes {
                for allocation in origins::allocations(m, flow, view) {
                    writes_to.entry(allocation).or_default().push(op);
                }
            }
            writes_to
        });
        for allocation in origins::allocations(m, flow, view) {
            for write in writes_to.remove(&allocation).unwrap_or_default() {
                self.slice.read_back.insert(write);
                match written(m, write) {
                    Written::Value(value) => self.unvisited_values.push(value),
                    Written::Loaded(read) => self.unvisited_values.extend(read.operands()),
                    Written::Anything => {}
                }
            }
        }
    }

    fn restricts_slice(&self, condition: Value) -> bool {
        let m = self.m;
        if types::scalar_bits(m.ty(condition)).is_none() {
            return false;
        }
        let (mut behind, mut next) = (vec![condition], 0);
        while let Some(&value) = behind.get(next).filter(|_| next < ASSUMPTION_REACH) {
            if self.slice.values[value] && m.constant(value).is_none() {
                return true;
            }
            if let Some(op) = m
                .defining_op(value)
                .filter(|&op| m.scalar_op(op, 0).is_some())
            {
                behind.extend(m.operands(op));
            }
            next += 1;
        }
        false
    }
}
