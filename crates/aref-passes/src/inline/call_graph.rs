//! The order in which the inliner visits functions, and how often each is referred to.

use aref_ir::decl::Traits;
use aref_ir::{Module, Op, Walk};
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::DfsPostOrder;
use rustc_hash::FxHashMap;

use crate::symbols::{SymbolTables, references};

/// The functions that have a body, and who called whom at the start.
pub(super) struct CallGraph {
    tables: SymbolTables,
    graph: DiGraph<Op, ()>,
    nodes: FxHashMap<Op, NodeIndex>,
    /// It has an edge to every function.
    outside: NodeIndex,
    /// For each function that may go once it is unused, the references to it that are left.
    uses: FxHashMap<Op, isize>,
}

impl CallGraph {
    pub(super) fn new(module: &Module, root: Op) -> Self {
        let tables = SymbolTables::new(module, root);
        let mut graph = DiGraph::new();
        let outside = graph.add_node(root);
        let (mut nodes, mut uses) = (FxHashMap::default(), FxHashMap::default());
        for op in module.pre_order(root) {
            if module.has(op, Traits::CALLABLE) && module.entry_of(op, 0).is_some() {
                let node = graph.add_node(op);
                graph.add_edge(outside, node, ());
                nodes.insert(op, node);
                if tables.sees_all_uses(module, op) {
                    uses.insert(op, 0);
                }
            }
        }
        let mut this = Self {
            tables,
            graph,
            nodes,
            outside,
            uses,
        };
        for caller in this.graph.node_indices().filter(|&node| node != outside) {
            for call in calls_in(module, this.graph[caller]) {
                if let Some(callee) = this.callee(module, call) {
                    this.graph.add_edge(caller, this.nodes[&callee], ());
                }
            }
        }
        this.count_uses(module, root, 1);
        this
    }

    /// The groups of functions that call each other, each after the groups that it calls.
    pub(super) fn bottom_up(&self) -> Vec<Vec<Op>> {
        let mut finished = vec![0; self.graph.node_count()];
        let mut search = DfsPostOrder::new(&self.graph, self.outside);
        for time in 0..finished.len() {
            if let Some(node) = search.next(&self.graph) {
                finished[node.index()] = time;
            }
        }
        let mut groups = kosaraju_scc(&self.graph);
        groups.retain(|group| group != &[self.outside]);
        for group in &mut groups {
            group.sort_by_key(|node| finished[node.index()]);
        }
        groups.sort_by_key(|group| group.last().map(|node| finished[node.index()]));
        let functions =
            |group: &Vec<NodeIndex>| group.iter().map(|&node| self.graph[node]).collect();
        groups.iter().map(functions).collect()
    }

    /// The function with a body that `call` calls.
    pub(super) fn callee(&self, module: &Module, call: Op) -> Option<Op> {
        let name = aref_ir::flow::callee_name(module, call)?;
        let callee = self.tables.resolve(module, call, &[name.into()])?;
        (self.nodes.contains_key(&callee) && !module.is_erased(callee)).then_some(callee)
    }

    /// Whether `callee` calls itself or `caller` directly.
    pub(super) fn calls_back(&self, callee: Op, caller: Op) -> bool {
        let mut called = self.graph.neighbors(self.nodes[&callee]);
        called.any(|node| [callee, caller].contains(&self.graph[node]))
    }

    /// How often `function` is referred to. `None` if there may be references that cannot be seen.
    pub(super) fn uses(&self, function: Op) -> Option<isize> {
        self.uses.get(&function).copied()
    }

    /// Adds `change` to the uses of a function, for each reference to it in or on `op`.
    pub(super) fn count_uses(&mut self, module: &Module, op: Op, change: isize) {
        if self.uses.is_empty() {
            return;
        }
        for user in module.pre_order(op) {
            for path in references(module, user) {
                if let Some(named) = self.tables.resolve(module, user, path)
                    && let Some(uses) = self.uses.get_mut(&named)
                {
                    *uses += change;
                }
            }
        }
    }
}

/// The calls in `function`, without those of the functions nested in it.
pub(super) fn calls_in(module: &Module, function: Op) -> Vec<Op> {
    let (mut calls, mut walk) = (Vec::new(), Walk::new(function));
    while let Some(op) = walk.next_entered(module) {
        if module.has(op, Traits::CALL) {
            calls.push(op);
        } else if op != function && module.has(op, Traits::CALLABLE) {
            walk.skip_nested();
        }
    }
    calls
}
