//! Dominance: among the blocks of one region, and between ops anywhere.

use petgraph::algo::dominators::simple_fast;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::{Dfs, Walker};
use rustc_hash::FxHashMap;

use crate::{Block, Module, Op, Region, Value, ValueDef};

/// Dominance between ops. It keeps the tree of each region with several blocks, so make a new one after changing branches.
#[derive(Clone, Debug, Default)]
pub struct Dominance {
    trees: FxHashMap<Region, DominatorTree>,
}

impl Dominance {
    /// Whether every way to `op` goes through `dominator`: it is `op`, holds it, or comes before it.
    pub fn dominates(&mut self, module: &Module, dominator: Op, op: Op) -> bool {
        module.encloses(dominator, op) || self.precedes(module, dominator, op)
    }

    /// Whether `dominator` has ended before every run of `op`.
    pub fn precedes(&mut self, module: &Module, dominator: Op, op: Op) -> bool {
        let Some(block) = module.block(dominator) else {
            return false;
        };
        match module.ancestor_in(block, op) {
            Some(peer) => module.is_before(dominator, peer),
            None => self.block_dominates(module, block, op),
        }
    }

    /// Whether `value` is defined before every run of `op`.
    pub fn value_dominates(&mut self, module: &Module, value: Value, op: Op) -> bool {
        match module.def(value) {
            ValueDef::Result(definition, _) => self.precedes(module, definition, op),
            ValueDef::Argument(block, _) => self.block_dominates(module, block, op),
        }
    }

    /// The tree of `region`.
    pub fn tree(&mut self, module: &Module, region: Region) -> &DominatorTree {
        self.trees
            .entry(region)
            .or_insert_with(|| DominatorTree::new(module, region))
    }

    fn block_dominates(&mut self, module: &Module, dominator: Block, op: Op) -> bool {
        let Some(region) = module.block_region(dominator) else {
            return false;
        };
        let around = std::iter::once(op).chain(module.ancestors(op));
        let mut blocks = around.filter_map(|outer| module.block(outer));
        match blocks.find(|&block| module.block_region(block) == Some(region)) {
            Some(block) if block == dominator => true,
            Some(block) => self.tree(module, region).dominates(dominator, block),
            None => false,
        }
    }
}

/// The dominator tree of a region. Blocks that the entry does not reach are not in it.
#[derive(Clone, Debug, Default)]
pub struct DominatorTree {
    nodes: FxHashMap<Block, Node>,
}

#[derive(Clone, Debug, Default)]
struct Node {
    children: Vec<Block>,
    /// When a depth-first walk of the tree enters and leaves it.
    entered: usize,
    left: usize,
}

impl DominatorTree {
    /// The tree of `region` as it is now.
    pub fn new(module: &Module, region: Region) -> Self {
        let mut tree = Self::default();
        let Some(entry) = module.entry(region) else {
            return tree;
        };
        let mut graph = DiGraph::<Block, ()>::new();
        let indices: FxHashMap<Block, NodeIndex> = module
            .blocks(region)
            .map(|block| (block, graph.add_node(block)))
            .collect();
        for block in module.blocks(region) {
            for &target in module
                .block_successors(block)
                .iter()
                .filter_map(|target| indices.get(target))
            {
                graph.add_edge(indices[&block], target, ());
            }
        }
        let dominators = simple_fast(&graph, indices[&entry]);
        for index in Dfs::new(&graph, indices[&entry]).iter(&graph) {
            if let Some(parent) = dominators.immediate_dominator(index) {
                tree.nodes
                    .entry(graph[parent])
                    .or_default()
                    .children
                    .push(graph[index]);
            }
        }
        tree.number_from(entry);
        tree
    }

    fn number_from(&mut self, entry: Block) {
        let mut pending = vec![(entry, true)];
        for time in 0.. {
            let Some((block, is_entering)) = pending.pop() else {
                break;
            };
            let node = self.nodes.entry(block).or_default();
            if is_entering {
                node.entered = time;
                pending.push((block, false));
                pending.extend(node.children.iter().map(|&child| (child, true)));
            } else {
                node.left = time;
            }
        }
    }

    /// Whether control can get from the entry to `block`.
    pub fn is_reachable(&self, block: Block) -> bool {
        self.nodes.contains_key(&block)
    }

    /// The blocks that `block` immediately dominates, in depth-first order of the branches, as in MLIR.
    pub fn children(&self, block: Block) -> &[Block] {
        self.nodes.get(&block).map_or(&[], |node| &node.children)
    }

    /// Whether every path from the entry to `block` goes through `dominator`: true if there is no such path.
    pub fn dominates(&self, dominator: Block, block: Block) -> bool {
        let Some(inner) = self.nodes.get(&block) else {
            return true;
        };
        self.nodes
            .get(&dominator)
            .is_some_and(|outer| outer.entered <= inner.entered && inner.left <= outer.left)
    }
}
