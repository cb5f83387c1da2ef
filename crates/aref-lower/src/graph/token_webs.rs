//! Follows tokens from enters, through loops and branches, to the accesses that take them.

use aref_ir::flow::Junction;
use aref_ir::{Module, Op, Value};
use petgraph::graph::NodeIndex;
use rustc_hash::FxHashSet;
use smallvec::{SmallVec, smallvec};

use super::{ArefGraph, Node, TokenWeb};
use crate::control;

impl ArefGraph {
    /// Adds the web of `op`, if it is an enter with a token that is in none yet.
    pub(super) fn trace_web(&mut self, m: &Module, op: Op) {
        let access = &self[op];
        let Some(token) = access
            .token(m)
            .filter(|_| access.is_enter() && access.web.is_none())
        else {
            return;
        };
        let mut web = TokenWeb {
            crossings: SmallVec::new(),
            node: self.next_node(),
        };
        let mut members: SmallVec<[Op; 4]> = SmallVec::new();
        let mut pending: SmallVec<[Value; 4]> = smallvec![token];
        let (mut crossed, mut queued) = (FxHashSet::default(), FxHashSet::default());
        while let Some(current) = pending.pop() {
            members.extend(self.enter_of(m, current));
            let mut touched: SmallVec<[(Junction, usize); 2]> = SmallVec::new();
            touched.extend(control::defining(m, current));
            for operand in m.uses(current) {
                if let Some((junction, index)) = control::fed_by(m, operand) {
                    self.note_entry(m, junction, operand.op, current, index);
                    touched.push((junction, index));
                } else if self.access(operand.op).is_some() {
                    members.push(operand.op);
                }
            }
            for (junction, index) in touched
                .into_iter()
                .filter(|&crossing| crossed.insert(crossing))
            {
                web.crossings.push((junction, index));
                // Anything else, such as a poison, stands for no slot and may be shared by unrelated webs.
                let is_token = |&input: &Value| {
                    self.enter_of(m, input).is_some() || control::defining(m, input).is_some()
                };
                let linked = junction
                    .inputs(m, index)
                    .filter(is_token)
                    .chain(junction.outputs(m, index));
                pending.extend(linked.filter(|&value| value != token && queued.insert(value)));
            }
        }
        let node = self.graph.add_node(Node::TokenWeb(web));
        members.sort_unstable_by_key(|member| std::cmp::Reverse(self.nodes[member]));
        members
            .into_iter()
            .for_each(|member| self.join(member, node));
    }

    fn enter_of(&self, m: &Module, token: Value) -> Option<Op> {
        m.defining_op(token)
            .filter(|&op| self.access(op).is_some_and(|access| access.is_enter()))
    }

    /// Records where `token` goes into `junction` from outside; a loop's own yield is no way in.
    fn note_entry(
        &mut self,
        m: &Module,
        junction: Junction,
        feeder: Op,
        token: Value,
        index: usize,
    ) {
        if !junction.repeats(m) || junction.feeders(m)[0] == feeder {
            self.token_entries.insert((junction, token), index);
        }
    }

    fn join(&mut self, member: Op, web: NodeIndex) {
        let Node::Access(access) = &mut self.graph[self.nodes[&member]] else {
            return;
        };
        access.web = Some(web);
        let (from, to) = if access.is_enter() {
            (access.node, web)
        } else {
            (web, access.node)
        };
        self.graph.add_edge(from, to, ());
    }
}
