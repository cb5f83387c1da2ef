//! Which functions run only when one of the calls in sight does.

use aref_ir::decl::Traits;
use aref_ir::flow::FlowGraph;
use aref_ir::{Module, Op};
use rustc_hash::FxHashSet;

use crate::symbols::{SymbolTables, references};

pub(super) struct Calls {
    pub(super) graph: FlowGraph,
    only_called: FxHashSet<Op>,
}

impl Calls {
    pub(super) fn new(module: &Module, root: Op) -> Self {
        let graph = FlowGraph::new(module, root);
        let only_called = only_called(module, root, &graph);
        Self { graph, only_called }
    }

    /// Whether `op` is a function that has no callers but those in the graph.
    pub(super) fn are_all_known(&self, op: Op) -> bool {
        self.only_called.contains(&op)
    }
}

fn only_called(module: &Module, root: Op, graph: &FlowGraph) -> FxHashSet<Op> {
    let tables = SymbolTables::new(module, root);
    let mut functions: FxHashSet<Op> = tables
        .symbols()
        .filter(|&op| module.has(op, Traits::CALLABLE) && tables.sees_all_uses(module, op))
        .collect();
    for op in module.pre_order(root) {
        if functions.is_empty() {
            break;
        }
        // It may be a symbol table, and then there is no telling what the references inside it mean.
        if module.decl(op).is_none() && module.regions(op).len() == 1 {
            functions.clear();
        }
        for path in references(module, op) {
            if let Some(named) = tables.resolve(module, op, path)
                && graph.callee(op) != Some(named)
            {
                functions.remove(&named);
            }
        }
    }
    functions
}
