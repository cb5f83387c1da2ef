//! A sparse forward dataflow solver, which finds a fact for each value and the blocks that can be reached.
//!
//! An analysis is a [`Lattice`] of facts, and a loop that says what each op makes of the facts of its operands. The
//! [`Solver`] carries facts through branches, regions and calls, as their declarations say, until none changes.
//!
//! ```
//! use aref_ir::decl::Traits;
//! use aref_ir::{Module, Op};
//! use aref_passes::dataflow::{Lattice, Solver};
//!
//! /// Whether a value is computed from constants alone.
//! #[derive(Clone, PartialEq)]
//! struct IsStatic(bool);
//!
//! impl Lattice for IsStatic {
//!     fn unknown() -> Self {
//!         Self(false)
//!     }
//!
//!     fn join(&self, other: &Self) -> Self {
//!         Self(self.0 && other.0)
//!     }
//! }
//!
//! fn analyse(module: &Module, root: Op) -> Solver<IsStatic> {
//!     let mut solver = Solver::new(module, root);
//!     while let Some(op) = solver.next(module) {
//!         let is_static = module.is_pure(op) && solver.operand_facts(module, op).all(|fact: &IsStatic| fact.0);
//!         for result in module.results(op) {
//!             solver.set(module, result, IsStatic(is_static));
//!         }
//!     }
//!     solver
//! }
//! ```

mod calls;
mod control;

use std::collections::VecDeque;

use aref_ir::decl::Traits;
use aref_ir::{Attr, Block, Module, Op, SideTable, Value};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use calls::Calls;

/// What an analysis knows about one value.
///
/// The solver ends only if joining can change a fact a finite number of times. A lattice of ranges must widen.
pub trait Lattice: Clone + PartialEq {
    /// The fact that holds of any value.
    fn unknown() -> Self;

    /// The best fact that holds wherever either of the two does.
    #[must_use]
    fn join(&self, other: &Self) -> Self;

    /// The constant that a value with this fact must be. A branch on it then goes one way only.
    fn constant(&self) -> Option<&Attr> {
        None
    }
}

/// The state of one analysis. Its facts are final once [`Solver::next`] has returned `None`.
///
/// It borrows nothing, so an analysis may try an edit between steps, provided that it undoes it.
pub struct Solver<F> {
    facts: SideTable<Value, Option<F>>,
    is_reachable: SideTable<Block, bool>,
    queue: VecDeque<Op>,
    is_queued: SideTable<Op, bool>,
    /// Ops that depend on a value which is not their operand.
    watchers: FxHashMap<Value, SmallVec<[Op; 1]>>,
    /// The results of the op that was handed out last, which have not been given a fact since.
    unanswered: SmallVec<[Value; 2]>,
    calls: Calls,
}

impl<F: Lattice> Solver<F> {
    /// Starts on the ops inside `root`. Its arguments, and values from outside it, are unknown.
    pub fn new(module: &Module, root: Op) -> Self {
        let mut solver = Self {
            facts: SideTable::default(),
            is_reachable: SideTable::default(),
            queue: VecDeque::new(),
            is_queued: SideTable::default(),
            watchers: FxHashMap::default(),
            unanswered: SmallVec::new(),
            calls: Calls::new(module, root),
        };
        if !module.has(root, Traits::ISOLATED) {
            for &operand in module.pre_order(root).flat_map(|op| module.operands(op)) {
                if !module.is_defined_in(operand, root) {
                    solver.facts[operand] = Some(F::unknown());
                }
            }
        }
        solver.enter_blindly(module, root);
        solver
    }

    /// The next op that the analysis is asked about: one that can be reached, has results but no regions, and whose
    /// operands all have facts. An op comes again when one of those changes.
    ///
    /// A result that is not [set](Solver::set) before the next call becomes unknown.
    pub fn next(&mut self, module: &Module) -> Option<Op> {
        for result in std::mem::take(&mut self.unanswered) {
            self.join(module, result, F::unknown());
        }
        while let Some(op) = self.queue.pop_front() {
            self.is_queued[op] = false;
            self.follow_control(module, op);
            if self.is_for_analysis(module, op) {
                self.unanswered.extend(module.results(op));
                return Some(op);
            }
        }
        None
    }

    /// Joins `fact` into that of `result`.
    pub fn set(&mut self, module: &Module, result: Value, fact: F) {
        self.unanswered.retain(|value| *value != result);
        self.join(module, result, fact);
    }

    /// Says that `result` equals `source`, which may be any value. Its op comes again when the fact of `source` changes.
    pub fn set_equal(&mut self, module: &Module, result: Value, source: Value) {
        self.unanswered.retain(|value| *value != result);
        self.copy(module, source, result);
        if let Some(op) = module.defining_op(result)
            && !module.operands(op).contains(&source)
        {
            self.watchers.entry(source).or_default().push(op);
        }
    }

    /// What is known of `value`. `None` means that no execution computes it.
    pub fn fact(&self, value: Value) -> Option<&F> {
        self.facts[value].as_ref()
    }

    /// The fact of each operand of an op that [`Solver::next`] has returned.
    pub fn operand_facts(&self, module: &Module, op: Op) -> impl Iterator<Item = &F> {
        let operands = module.operands(op).iter();
        operands.filter_map(|&operand| self.fact(operand))
    }

    /// Whether some execution may enter `block`.
    pub fn is_reachable(&self, block: Block) -> bool {
        self.is_reachable[block]
    }

    fn is_for_analysis(&self, module: &Module, op: Op) -> bool {
        !module.results(op).is_empty()
            && module.regions(op).is_empty()
            && self.calls.graph.callee(op).is_none()
            && self.is_ready(module, op)
    }

    fn is_ready(&self, module: &Module, op: Op) -> bool {
        let mut operands = module.operands(op).iter();
        operands.all(|&operand| self.facts[operand].is_some())
    }

    fn copy(&mut self, module: &Module, from: Value, to: Value) {
        if let Some(fact) = self.facts[from].clone() {
            self.join(module, to, fact);
        }
    }

    fn join(&mut self, module: &Module, value: Value, fact: F) {
        let joined = match &self.facts[value] {
            Some(old) => Some(old.join(&fact)),
            None => Some(fact),
        };
        if joined == self.facts[value] {
            return;
        }
        self.facts[value] = joined;
        let watchers = self.watchers.remove(&value).unwrap_or_default();
        for op in module.users(value).chain(watchers) {
            if self.can_run(module, op) {
                self.enqueue(op);
            }
        }
    }

    fn can_run(&self, module: &Module, op: Op) -> bool {
        module
            .block(op)
            .is_some_and(|block| self.is_reachable[block])
    }

    fn enqueue(&mut self, op: Op) {
        if !std::mem::replace(&mut self.is_queued[op], true) {
            self.queue.push_back(op);
        }
    }
}
