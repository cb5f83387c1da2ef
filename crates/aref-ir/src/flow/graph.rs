//! Copies of values across a whole module: through regions, branches and calls.

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::Junction;
use crate::decl::{AttrShape, Traits};
use crate::{Module, Op, Use, Value, ValueDef};

/// Who calls whom, as it is when the graph is made.
#[derive(Clone, Debug, Default)]
pub struct FlowGraph {
    callees: FxHashMap<Op, Op>,
    callers: FxHashMap<Op, Vec<Op>>,
}

impl FlowGraph {
    /// The graph of all that is in `root`.
    pub fn new(m: &Module, root: Op) -> Self {
        let mut graph = Self::default();
        let (mut functions, mut calls) = (FxHashMap::default(), Vec::new());
        for op in m.pre_order(root) {
            if m.has(op, Traits::CALLABLE) && m.entry_of(op, 0).is_some() {
                functions.insert((m.parent(op), m.symbol_name(op)), op);
            } else if m.has(op, Traits::CALL) {
                calls.push(op);
            }
        }
        for call in calls {
            let mut around = m.ancestors(call);
            let table = around.find(|&outer| m.has(outer, Traits::SYMBOL_TABLE));
            if let Some(&callee) = functions.get(&(table, callee_name(m, call))) {
                graph.callees.insert(call, callee);
                graph.callers.entry(callee).or_default().push(call);
            }
        }
        graph
    }

    /// The function that `call` calls, if it is a call and that function has a body.
    pub fn callee(&self, call: Op) -> Option<Op> {
        self.callees.get(&call).copied()
    }

    /// The calls of `function`.
    pub fn callers(&self, function: Op) -> &[Op] {
        self.callers.get(&function).map_or(&[], Vec::as_slice)
    }

    /// The values that `value` may be a copy of.
    ///
    /// `None` if an op makes it, as a loop does its induction variable, or if it comes by a way that is not declared.
    /// The argument of a function that nothing here calls has no sources.
    pub fn sources(&self, m: &Module, value: Value) -> Option<SmallVec<[Value; 2]>> {
        if let Some((junction, index)) = Junction::defining(m, value) {
            return Some(junction.inputs(m, index).collect());
        }
        let operand = |op: Op, index: u32| m.operands(op).get(index as usize).copied();
        match m.def(value) {
            ValueDef::Result(op, index) if m.has(op, Traits::PASS_THROUGH) => {
                Some(smallvec![operand(op, index)?])
            }
            ValueDef::Result(op, index) => {
                let body = m.regions(self.callee(op)?).first()?;
                let returns = m.exits(body);
                Some(returns.filter_map(|exit| operand(exit, index)).collect())
            }
            ValueDef::Argument(block, index) if m.entry(m.block_region(block)?) != Some(block) => {
                let passed = |(branch, successor)| {
                    let operands = m.successor_operands(branch, successor)?;
                    operands.get(index as usize).copied()
                };
                // In the order in which the branches were made.
                let mut sources: SmallVec<_> =
                    m.branches_into(block).map(passed).collect::<Option<_>>()?;
                sources.reverse();
                Some(sources)
            }
            ValueDef::Argument(block, index) => {
                let function = m.block_owner(block)?;
                if !m.has(function, Traits::CALLABLE) {
                    return None;
                }
                let calls = self.callers(function).iter();
                calls.map(|&call| operand(call, index)).collect()
            }
        }
    }

    /// The values that `operand` is copied to. `None` if its op does something else with it, or is not declared.
    pub fn targets(&self, m: &Module, operand: Use) -> Option<SmallVec<[Value; 2]>> {
        if let Some((junction, index)) = Junction::fed_by(m, operand) {
            return Some(junction.outputs(m, index));
        }
        let Use { op, index } = operand;
        if m.has(op, Traits::PASS_THROUGH) {
            return Some(smallvec![m.results(op).get(index)?]);
        }
        if let Some(callee) = self.callee(op) {
            return Some(smallvec![*m.arguments(m.entry_of(callee, 0)?).get(index)?]);
        }
        if let Some(ranges) = m.decl(op)?.successor_operands {
            let mut edges = ranges(m, op).into_iter().zip(m.successors(op));
            let (range, &block) = edges.find(|(range, _)| range.contains(&index))?;
            return Some(smallvec![*m.arguments(block).get(index - range.start)?]);
        }
        let function = m.parent(op)?;
        if !m.has(op, Traits::RETURN_LIKE) || !m.has(function, Traits::CALLABLE) {
            return None;
        }
        let calls = self.callers(function).iter();
        calls.map(|&call| m.results(call).get(index)).collect()
    }
}

/// The symbol that `call` calls, unless it is a nested one.
pub fn callee_name(m: &Module, call: Op) -> Option<&str> {
    let mut attrs = m.decl(call)?.attrs.iter();
    let callee = attrs.find(|attr| matches!(attr.shape, AttrShape::Symbol))?;
    m.attr(call, callee.name)?.as_symbol()
}
