//! Follows tokens from enters, through loops and branches, to the accesses that take them.

use aref_ir::{Module, Op, Value};
use petgraph::graph::NodeIndex;
use rustc_hash::FxHashSet;
use smallvec::{SmallVec, smallvec};

use super::{ArefGraph, Lease, Node};
use crate::flow::Gate;

impl ArefGraph {
    /// Adds the lease of `op`, if it is an enter with a token that is in none yet.
    pub(super) fn trace_lease(&mut self, m: &Module, op: Op) {
        let access = &self[op];
        let Some(token) = access
            .token(m)
            .filter(|_| access.is_enter() && access.lease.is_none())
        else {
            return;
        };
        let mut lease = Lease {
            crossings: SmallVec::new(),
            node: self.next_node(),
        };
        let mut members: SmallVec<[Op; 4]> = SmallVec::new();
        let mut pending: SmallVec<[Value; 4]> = smallvec![token];
        let (mut crossed, mut queued) = (FxHashSet::default(), FxHashSet::default());
        while let Some(current) = pending.pop() {
            members.extend(self.enter_of(m, current));
            let mut touched: SmallVec<[(Gate, usize); 2]> = SmallVec::new();
            touched.extend(Gate::defining(m, current).map(|(gate, index, _)| (gate, index)));
            for operand in m.uses(current) {
                if let Some((gate, index)) = Gate::fed_by(m, operand) {
                    self.note_entry(m, gate, operand.op, current, index);
                    touched.push((gate, index));
                } else if self.access(operand.op).is_some() {
                    members.push(operand.op);
                }
            }
            for (gate, index) in touched
                .into_iter()
                .filter(|&crossing| crossed.insert(crossing))
            {
                lease.crossings.push((gate, index));
                // Anything else, such as a poison, stands for no slot and may be shared by unrelated leases.
                let is_token = |&input: &Value| {
                    self.enter_of(m, input).is_some() || Gate::defining(m, input).is_some()
                };
                let linked = gate
                    .inputs(m, index)
                    .filter(is_token)
                    .chain(gate.outputs(m, index));
                pending.extend(linked.filter(|&value| value != token && queued.insert(value)));
            }
        }
        let node = self.graph.add_node(Node::Lease(lease));
        members.sort_unstable_by_key(|member| std::cmp::Reverse(self.nodes[member]));
        members
            .into_iter()
            .for_each(|member| self.join(member, node));
    }

    fn enter_of(&self, m: &Module, token: Value) -> Option<Op> {
        m.defining_op(token)
            .filter(|&op| self.access(op).is_some_and(|access| access.is_enter()))
    }

    /// Records where `token` goes into `gate` from outside; a loop's own yield is no way in.
    fn note_entry(&mut self, m: &Module, gate: Gate, feeder: Op, token: Value, index: usize) {
        if gate.block(m).is_none() || gate.feeders(m)[0] == feeder {
            self.token_entries.insert((gate, token), index);
        }
    }

    fn join(&mut self, member: Op, lease: NodeIndex) {
        let Node::Access(access) = &mut self.graph[self.nodes[&member]] else {
            return;
        };
        access.lease = Some(lease);
        let (from, to) = if access.is_enter() {
            (access.node, lease)
        } else {
            (lease, access.node)
        };
        self.graph.add_edge(from, to, ());
    }
}
