//! Finds the arefs under an op, and who accesses each.

use aref_dialects::nvws::ArefCreate;
use aref_dialects::ttg::partition::Partitions;
use aref_ir::decl::Traits;
use aref_ir::{Module, Op, Result, Value};
use petgraph::graph::NodeIndex;

use super::{Access, AccessKind, Agent, Aref, ArefGraph, Node, named_aref};
use crate::{control, views};

impl ArefGraph {
    pub(crate) fn build(m: &Module, root: Op) -> Result<Self> {
        let mut graph = Self::default();
        let mut accesses = Vec::new();
        for op in m.pre_order(root) {
            if ArefCreate::of(m, op).is_some() {
                graph.add_aref(m, op);
            } else if let Some(kind) = AccessKind::of(m, op) {
                accesses.push((op, kind));
            }
        }
        let nodes = accesses
            .iter()
            .map(|&(op, kind)| graph.add_access(m, op, kind))
            .collect::<Result<Vec<_>>>()?;
        // petgraph lists the newest edge first.
        for &(aref, access) in nodes.iter().rev() {
            graph.graph.add_edge(aref.node, access, ());
        }
        for &(op, _) in &accesses {
            graph.trace_web(m, op);
        }
        Ok(graph)
    }

    /// Refuses an aref that goes anywhere but to its accesses, since it would outlive the lowering.
    pub(crate) fn check_contained(&self, m: &Module) -> Result {
        for aref in self.arefs() {
            if let Some(user) = m
                .users(aref.value(m))
                .find(|&user| self.access(user).is_none())
            {
                let error = m.op_error(
                    user,
                    "takes an aref, which only an enter, an exit or 'nvws.aref.buffer' may",
                );
                return Err(error.with_hint("pass it a view from an enter instead"));
            }
        }
        Ok(())
    }

    fn add_aref(&mut self, m: &Module, create: Op) {
        let aref = Aref {
            create,
            node: self.next_node(),
        };
        self.nodes
            .insert(create, self.graph.add_node(Node::Aref(aref)));
        self.arefs.push(aref);
        for &buffer in aref.buffers(m) {
            let node = self.graph.add_node(Node::Buffer(buffer));
            self.graph.add_edge(node, aref.node, ());
        }
    }

    fn add_access(&mut self, m: &Module, op: Op, kind: AccessKind) -> Result<(Aref, NodeIndex)> {
        let create = named_aref(m, op).and_then(|aref| m.defining_op(aref));
        let Some(aref) = create.and_then(|create| self.aref(create)) else {
            let error = m.op_error(
                op,
                "takes an aref that does not come straight from an 'nvws.aref.create'",
            );
            return Err(error.with_hint(
                "name the create's result here, not an argument, a capture or a value carried by control flow",
            ));
        };
        let (agent, node) = (agent(m, op, aref), self.next_node());
        let has_token_result = m.result_in(op, "token").is_some();
        let mut access = Access {
            op,
            kind,
            aref,
            agent,
            has_async_user: false,
            has_token_result,
            node,
            web: None,
        };
        access.has_async_user = access.views(m).any(|view| has_async_user(m, view));
        self.nodes
            .insert(op, self.graph.add_node(Node::Access(access)));
        Ok((aref, node))
    }

    pub(super) fn next_node(&self) -> NodeIndex {
        NodeIndex::new(self.graph.node_count())
    }
}

fn agent(m: &Module, access: Op, aref: Aref) -> Agent {
    let home = m.parent_region(aref.create);
    let regions = std::iter::successors(m.parent_region(access), |&region| {
        m.parent_region(m.region_owner(region)?)
    });
    let warp_group = regions
        .take_while(|&region| Some(region) != home)
        .find_map(|region| {
            let op = m
                .region_owner(region)
                .filter(|&op| control::is_warp_group(m, op))?;
            let region = m.regions(op).position(|each| each == region)?;
            Some(Agent::WarpGroup { op, region })
        });
    warp_group
        .or_else(|| Partitions::of(m, access).map(Agent::Partitions))
        .unwrap_or(Agent::Unassigned)
}

/// What a call or a branch between blocks does with a view is not followed, and so may be anything.
fn has_async_user(m: &Module, view: Value) -> bool {
    let may_be_async = |user| {
        m.has(user, Traits::ASYNC) || m.has(user, Traits::CALL) || !m.successors(user).is_empty()
    };
    views::users_of_aliases(m, view)
        .into_iter()
        .any(may_be_async)
}
