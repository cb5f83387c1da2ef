//! The data-flow graph of one loop.
//!
//! A node is an op, a value that a loop carries, or a result of a branch. An edge is one use of a value. *Data* is
//! whatever is computed from a tile: each data node runs in one partition, and the rest, such as offsets and
//! conditions, is computed again in every partition that needs it.

use aref_dialects::scf;
use aref_dialects::ttg::MemDesc;
use aref_ir::flow::Junction;
use aref_ir::{Module, Op, Result, Use, Value, Visit, Walk};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::kinds::{self, Kinds};
use crate::loops::is_control;
use crate::normalize::require_normal;

pub(super) type NodeId = usize;
pub(super) type EdgeId = usize;

/// What a node stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Subject {
    /// An op, with all that is in its regions, such as the combiner of a reduction.
    Op(Op),
    /// A loop or a branch. Its inputs are its bounds or its condition, and what it holds are its children.
    Control(Op),
    /// The induction variable of a loop.
    Induction(Value),
    /// A value that a loop carries: its block arguments, and this result.
    Carried(Value),
    /// A result of a branch.
    Chosen(Value),
}

#[derive(Clone, Debug)]
pub(super) struct Node {
    pub(super) subject: Subject,
    pub(super) kinds: Kinds,
    pub(super) parent: Option<NodeId>,
    pub(super) children: Vec<NodeId>,
    /// In the order of the operands.
    pub(super) inputs: SmallVec<[EdgeId; 4]>,
    /// In the order of the results, and of each one's use list.
    pub(super) outputs: SmallVec<[EdgeId; 2]>,
    pub(super) has_regions: bool,
    /// Whether it makes or uses data.
    pub(super) is_data: bool,
    pub(super) makes_data: bool,
    /// The node that it is a copy of.
    pub(super) original: Option<NodeId>,
}

impl Node {
    pub(super) fn op(&self) -> Option<Op> {
        match self.subject {
            Subject::Op(op) | Subject::Control(op) => Some(op),
            Subject::Induction(_) | Subject::Carried(_) | Subject::Chosen(_) => None,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Edge {
    pub(super) from: NodeId,
    pub(super) to: NodeId,
    pub(super) value: Value,
    /// Sorts the inputs of `to`.
    port: usize,
}

impl Edge {
    /// How many elements it carries.
    pub(super) fn size(&self, m: &Module) -> u64 {
        let ty = m.ty(self.value);
        let shape = MemDesc::of(ty).map(|memory| memory.shape).or(ty.shape());
        kinds::element_count(shape.unwrap_or_default())
    }
}

pub(super) struct Graph {
    pub(super) nodes: Vec<Node>,
    pub(super) edges: Vec<Edge>,
    /// Every node, each before its children.
    pub(super) order: Vec<NodeId>,
}

impl Graph {
    /// The node of the loop itself.
    pub(super) const ROOT: NodeId = 0;

    pub(super) fn build(m: &Module, root: Op) -> Result<Self> {
        let mut builder = Builder {
            m,
            graph: Self {
                nodes: Vec::new(),
                edges: Vec::new(),
                order: Vec::new(),
            },
            node_of: FxHashMap::default(),
            values: Vec::new(),
        };
        builder.add_nodes(root)?;
        let mut graph = builder.add_edges();
        graph.find_data(m);
        graph.copy_shared_views();
        graph.order = graph.pre_order();
        Ok(graph)
    }

    /// The nodes whose results `node` uses.
    pub(super) fn producers(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        let inputs = self.nodes[node].inputs.iter();
        inputs.map(|&edge| self.edges[edge].from)
    }

    /// The nodes that use the results of `node`.
    pub(super) fn consumers(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        let outputs = self.nodes[node].outputs.iter();
        outputs.map(|&edge| self.edges[edge].to)
    }

    pub(super) fn ancestors(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(self.nodes[node].parent, |&outer| self.nodes[outer].parent)
    }

    fn add_node(&mut self, node: Node) -> NodeId {
        let id = self.nodes.len();
        if let Some(parent) = node.parent {
            self.nodes[parent].children.push(id);
        }
        self.nodes.push(node);
        id
    }

    fn add_edge(&mut self, edge: Edge) {
        self.nodes[edge.from].outputs.push(self.edges.len());
        self.nodes[edge.to].inputs.push(self.edges.len());
        self.edges.push(edge);
    }

    fn find_data(&mut self, m: &Module) {
        let is_source = |node: &Node| node.op().is_some_and(|op| kinds::is_data_source(m, op));
        let mut pending: Vec<NodeId> = (0..self.nodes.len())
            .filter(|&node| is_source(&self.nodes[node]))
            .collect();
        while let Some(node) = pending.pop() {
            if !std::mem::replace(&mut self.nodes[node].makes_data, true) {
                pending.extend(self.consumers(node));
            }
        }
        for node in &mut self.nodes {
            // One partition asks for the next tile. The answer is not data, since all of them read it.
            node.makes_data |= node.kinds == Kinds::CLC;
            node.is_data = node.makes_data;
        }
        for edge in &self.edges {
            self.nodes[edge.to].is_data |= self.nodes[edge.from].makes_data;
        }
    }

    /// Gives each use of a view of data a node of its own, so that the view can follow that use to its partition.
    fn copy_shared_views(&mut self) {
        for view in (0..self.nodes.len()).rev() {
            let node = &mut self.nodes[view];
            if !node.is_data || node.kinds != Kinds::VIEW || node.outputs.len() < 2 {
                continue;
            }
            let later_uses: SmallVec<[EdgeId; 2]> = node.outputs.drain(1..).collect();
            for output in later_uses {
                let copy = self.add_node(Node {
                    inputs: SmallVec::new(),
                    outputs: SmallVec::from_slice(&[output]),
                    original: Some(view),
                    ..self.nodes[view].clone()
                });
                self.edges[output].from = copy;
                for input in self.nodes[view].inputs.clone() {
                    self.add_edge(Edge {
                        to: copy,
                        ..self.edges[input]
                    });
                }
            }
        }
    }

    fn pre_order(&self) -> Vec<NodeId> {
        let mut order = Vec::with_capacity(self.nodes.len());
        let mut pending = vec![Self::ROOT];
        while let Some(node) = pending.pop() {
            order.push(node);
            pending.extend(self.nodes[node].children.iter().rev());
        }
        order
    }
}

struct Builder<'m> {
    m: &'m Module,
    graph: Graph,
    /// For a terminator, or an op in a combiner, the node of the op around it.
    node_of: FxHashMap<Op, NodeId>,
    /// Each value of the loop, and the node that defines it.
    values: Vec<(Value, NodeId)>,
}

impl Builder<'_> {
    fn add_nodes(&mut self, root: Op) -> Result {
        let m = self.m;
        let mut around: Vec<NodeId> = Vec::new();
        let mut walk = Walk::new(root);
        while let Some(visit) = walk.next(m) {
            let parent = around.last().copied();
            match (visit, parent) {
                (Visit::Enter(op), _) if is_control(m, op) => {
                    around.push(self.add_control(op, parent)?);
                }
                (Visit::Enter(op), Some(parent)) if m.next_op(op).is_none() => {
                    self.node_of.insert(op, parent);
                }
                (Visit::Enter(op), _) => {
                    let node = self.add(Subject::Op(op), parent, m.results(op));
                    self.node_of
                        .extend(m.pre_order(op).map(|inner| (inner, node)));
                    walk.skip_nested();
                }
                (Visit::Exit(op), _) if is_control(m, op) => drop(around.pop()),
                (Visit::Exit(_), _) => {}
            }
        }
        Ok(())
    }

    /// The first children of the node are those of the op's results, in order, but for an induction variable.
    fn add_control(&mut self, op: Op, parent: Option<NodeId>) -> Result<NodeId> {
        let m = self.m;
        let node = self.add(Subject::Control(op), parent, []);
        self.node_of.insert(op, node);
        if let Some(for_loop) = scf::For::of(m, op) {
            let induction = for_loop.induction(m);
            self.add(Subject::Induction(induction), Some(node), [induction]);
            for (&argument, result) in for_loop.iter_args(m).iter().zip(m.results(op)) {
                self.add(Subject::Carried(result), Some(node), [argument, result]);
            }
        } else if let Some(while_loop) = scf::While::of(m, op) {
            require_normal(m, while_loop)?;
            let before = m.arguments(while_loop.before(m));
            let after = m.arguments(while_loop.after(m));
            for ((&before, &after), result) in before.iter().zip(after).zip(m.results(op)) {
                self.add(
                    Subject::Carried(result),
                    Some(node),
                    [before, after, result],
                );
            }
        } else {
            for result in m.results(op) {
                self.add(Subject::Chosen(result), Some(node), [result]);
            }
        }
        Ok(node)
    }

    fn add(
        &mut self,
        subject: Subject,
        parent: Option<NodeId>,
        defined: impl IntoIterator<Item = Value>,
    ) -> NodeId {
        let (kinds, has_regions) = match subject {
            Subject::Op(op) | Subject::Control(op) => {
                (Kinds::of(self.m, op), !self.m.regions(op).is_empty())
            }
            _ => (Kinds::empty(), false),
        };
        let node = self.graph.add_node(Node {
            subject,
            kinds,
            parent,
            children: Vec::new(),
            inputs: SmallVec::new(),
            outputs: SmallVec::new(),
            has_regions,
            is_data: false,
            makes_data: false,
            original: None,
        });
        self.values
            .extend(defined.into_iter().map(|value| (value, node)));
        node
    }

    fn add_edges(mut self) -> Graph {
        for &(value, from) in &self.values {
            for used in self.m.uses(value) {
                if let Some((to, port)) = self.consumer(used) {
                    self.graph.add_edge(Edge {
                        from,
                        to,
                        value,
                        port,
                    });
                }
            }
        }
        let Graph { nodes, edges, .. } = &mut self.graph;
        for node in nodes {
            node.inputs.sort_by_key(|&edge| edges[edge].port);
        }
        self.graph
    }

    /// The node that a use feeds, and the place of the use among that node's inputs.
    fn consumer(&self, used: Use) -> Option<(NodeId, usize)> {
        let m = self.m;
        let node = *self.node_of.get(&used.op)?;
        let Subject::Control(control) = self.graph.nodes[node].subject else {
            return Some((node, used.index));
        };
        let is_condition = scf::Condition::of(m, used.op).is_some();
        match Junction::fed_by(m, used) {
            // What the specialised loop itself tests is put into every partition afterwards.
            None if is_condition && node == Graph::ROOT => None,
            None => Some((node, used.index)),
            // It passes on the loop's arguments, which have the nodes of the results.
            Some(_) if is_condition => None,
            Some((junction, position)) => {
                let first = usize::from(scf::For::of(m, control).is_some());
                let port = junction
                    .feeders(m)
                    .iter()
                    .position(|&feeder| feeder == used.op)?;
                Some((self.graph.nodes[node].children[first + position], port))
            }
        }
    }
}
