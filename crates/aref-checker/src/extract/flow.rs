//! How values travel through regions, branches and calls without being changed.

use aref_ir::{Block, Module, Op, Region, Value, ValueDef};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

pub(super) struct Flow<'m> {
    pub m: &'m Module,
    callees: FxHashMap<Op, Op>,
    callers: FxHashMap<Op, Vec<Op>>,
    /// The branches into a block, each with the index of that successor.
    entries: FxHashMap<Block, Vec<(Op, usize)>>,
}

/// The values that a branch passes to one of its successors.
pub(super) fn passed_to(m: &Module, branch: Op, successor: usize) -> &[Value] {
    match m.name(branch) {
        "cf.cond_br" => m.operands_in(branch, ["trueDestOperands", "falseDestOperands"][successor]),
        _ => m.operands(branch),
    }
}

/// The terminators that leave a region.
pub(super) fn exits(m: &Module, region: Region) -> impl Iterator<Item = Op> {
    m.blocks(region)
        .filter_map(|block| m.last_op(block))
        .filter(|&op| m.successors(op).is_empty())
}

/// The values that a `ttg.warp_specialize.partitions` passes in. Older releases keep them on the op around it.
pub(super) fn captures(m: &Module, partitions: Op) -> &[Value] {
    m.operands(
        m.parent(partitions)
            .filter(|_| m.operands(partitions).is_empty())
            .unwrap_or(partitions),
    )
}

impl<'m> Flow<'m> {
    pub(super) fn new(m: &'m Module) -> Self {
        let mut flow = Self {
            m,
            callees: Default::default(),
            callers: Default::default(),
            entries: Default::default(),
        };
        let (mut functions, mut calls) = (FxHashMap::default(), Vec::new());
        for op in m.pre_order(m.root()) {
            match m.name(op) {
                "tt.func" if m.entry_of(op, 0).is_some() => {
                    _ = functions.insert((m.parent(op), m.symbol_name(op)), op)
                }
                "tt.call" => calls.push(op),
                _ => {}
            }
            for (index, &successor) in m.successors(op).iter().enumerate() {
                flow.entries.entry(successor).or_default().push((op, index));
            }
        }
        for call in calls {
            let name = m.attr(call, "callee").and_then(|callee| callee.as_symbol());
            if let Some(&callee) = m
                .ancestors(call)
                .find_map(|scope| functions.get(&(Some(scope), name)))
            {
                flow.callees.insert(call, callee);
                flow.callers.entry(callee).or_default().push(call);
            }
        }
        flow
    }

    /// The function that an op calls, if it is a call and the function has a body.
    pub(super) fn callee(&self, call: Op) -> Option<Op> {
        self.callees.get(&call).copied()
    }

    pub(super) fn callers(&self, function: Op) -> &[Op] {
        self.callers.get(&function).map_or(&[], Vec::as_slice)
    }

    /// The values that `value` may be a copy of, or `None` if an op computes it.
    pub(super) fn sources(&self, value: Value) -> Option<SmallVec<[Value; 2]>> {
        let m = self.m;
        let operand = |op: Op, index: usize| m.operands(op).get(index).copied();
        let leaving = |op: Op, region: usize, index: usize| {
            m.regions(op)
                .get(region)
                .into_iter()
                .flat_map(|region| exits(m, region))
                .filter_map(move |exit| operand(exit, index))
        };
        let carried_by_for = |op: Op, index: usize| {
            leaving(op, 0, index)
                .chain(operand(op, 3 + index))
                .collect()
        };
        Some(match m.def(value) {
            ValueDef::Result(op, index) => match (m.name(op), index as usize) {
                ("scf.for", index) => m
                    .entry_of(op, 0)
                    .and_then(|body| m.arguments(body).get(1 + index))
                    .into_iter()
                    .copied()
                    .collect(),
                ("scf.if", index) => leaving(op, 0, index).chain(leaving(op, 1, index)).collect(),
                ("scf.while", index) => leaving(op, 0, 1 + index).collect(),
                ("scf.execute_region" | "ttg.warp_specialize" | "nvws.warp_group", index) => {
                    leaving(op, 0, index).collect()
                }
                ("tt.call", index) => leaving(self.callee(op)?, 0, index).collect(),
                ("ttng.warp_group_dot_wait", index) => operand(op, index).into_iter().collect(),
                _ => return None,
            },
            ValueDef::Argument(block, index) => {
                let (owner, index) = (m.block_owner(block)?, index as usize);
                if let Some(entries) = self.entries.get(&block) {
                    return entries
                        .iter()
                        .map(|&(branch, successor)| {
                            passed_to(m, branch, successor).get(index).copied()
                        })
                        .collect();
                }
                match m.name(owner) {
                    "scf.for" if index > 0 => carried_by_for(owner, index - 1),
                    "scf.while" if m.entry_of(owner, 0) == Some(block) => leaving(owner, 1, index)
                        .chain(operand(owner, index))
                        .collect(),
                    "scf.while" => leaving(owner, 0, 1 + index).collect(),
                    "ttg.warp_specialize.partitions" => {
                        captures(m, owner).get(index).into_iter().copied().collect()
                    }
                    "tt.func" => self
                        .callers(owner)
                        .iter()
                        .filter_map(|&call| operand(call, index))
                        .collect(),
                    _ => SmallVec::new(),
                }
            }
        })
    }

    /// The allocations or arguments that a view or a pointer may be derived from.
    pub(super) fn roots(&self, value: Value) -> Vec<Value> {
        let m = self.m;
        let (mut roots, mut seen, mut unvisited) = (Vec::new(), FxHashSet::default(), vec![value]);
        while let Some(value) = unvisited.pop() {
            if !seen.insert(value) {
                continue;
            }
            let derived_from = m.defining_op(value).map_or(&[][..], |op| match m.name(op) {
                "ttg.local_alloc" | "ttng.tmem_alloc" => &[],
                "arith.select" => &m.operands(op)[1..],
                _ => m.operands(op).get(..1).unwrap_or(&[]),
            });
            let parents = self.sources(value).unwrap_or_else(|| derived_from.into());
            roots.extend(parents.is_empty().then_some(value));
            unvisited.extend(parents);
        }
        roots
    }
}
