//! The aref use-graph, which drives every step of both lowerings.
//!
//! ```text
//! buffer -> aref -> access        enter -> token web -> exit or aref.buffer
//! ```
//!
//! An access is any op that names an aref. A token web joins enters to the ops that their tokens reach, through
//! any loops and branches. Building the graph fails only where an op's aref cannot be told; all else is for the checks.

mod build;
mod dot;
mod token_webs;

use std::ops::Index;

use aref_dialects::nvws::{self, ArefCreate};
use aref_dialects::ttg::partition::Partitions;
use aref_ir::flow::Junction;
use aref_ir::{Module, Op, Value};
use petgraph::Direction;
use petgraph::graph::{DiGraph, NodeIndex};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub use dot::aref_graph_dot;

/// Whether any aref is created under `root`.
pub fn has_arefs(module: &Module, root: Op) -> bool {
    module
        .pre_order(root)
        .any(|op| ArefCreate::of(module, op).is_some())
}

/// The arefs under one op.
#[derive(Default)]
pub(crate) struct ArefGraph {
    graph: DiGraph<Node, ()>,
    arefs: Vec<Aref>,
    /// The node of each create and each access.
    nodes: FxHashMap<Op, NodeIndex>,
    /// As which of its values a junction takes a token in.
    token_entries: FxHashMap<(Junction, Value), usize>,
}

enum Node {
    Buffer(Value),
    Aref(Aref),
    Access(Access),
    TokenWeb(TokenWeb),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Aref {
    pub(crate) create: Op,
    node: NodeIndex,
}

#[derive(Debug)]
pub(crate) struct Access {
    pub(crate) op: Op,
    pub(crate) kind: AccessKind,
    pub(crate) aref: Aref,
    pub(crate) agent: Agent,
    /// Whether an op that may finish after it was issued uses one of its views, wherever that flows.
    pub(crate) has_async_user: bool,
    has_token_result: bool,
    node: NodeIndex,
    web: Option<NodeIndex>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum AccessKind {
    Enter(Side),
    Exit(Side),
    /// `nvws.aref.buffer`: the views of a slot that is already held.
    Buffer,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Side {
    Put,
    Get,
}

/// Who runs an access.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Agent {
    /// It stands outside all warp specialisation.
    Unassigned,
    /// It is annotated with these.
    Partitions(Partitions),
    /// It stands in this region of a warp group op that does not hold the create too.
    WarpGroup { op: Op, region: usize },
}

/// Tokens that flow into one another.
#[derive(Debug)]
pub(crate) struct TokenWeb {
    /// Each junction that they pass, with their number there.
    pub(crate) crossings: SmallVec<[(Junction, usize); 2]>,
    node: NodeIndex,
}

impl Side {
    pub(crate) const BOTH: [Self; 2] = [Self::Put, Self::Get];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Put => "put",
            Self::Get => "get",
        }
    }

    pub(crate) fn other(self) -> Self {
        match self {
            Self::Put => Self::Get,
            Self::Get => Self::Put,
        }
    }
}

impl AccessKind {
    pub(crate) fn of(m: &Module, op: Op) -> Option<Self> {
        Some(match nvws::AnyOp::of(m, op)? {
            nvws::AnyOp::ArefPutEnter(_) => Self::Enter(Side::Put),
            nvws::AnyOp::ArefPutExit(_) => Self::Exit(Side::Put),
            nvws::AnyOp::ArefGetEnter(_) => Self::Enter(Side::Get),
            nvws::AnyOp::ArefGetExit(_) => Self::Exit(Side::Get),
            nvws::AnyOp::ArefBuffer(_) => Self::Buffer,
            _ => return None,
        })
    }
}

/// The aref that an enter, an exit or an `aref.buffer` names.
pub(crate) fn named_aref(m: &Module, access: Op) -> Option<Value> {
    m.operand_in(access, "aref")
}

impl Aref {
    pub(crate) fn buffers(self, m: &Module) -> &[Value] {
        m.operands(self.create)
    }

    pub(crate) fn value(self, m: &Module) -> Value {
        m.result(self.create, 0)
    }
}

impl Access {
    pub(crate) fn is_enter(&self) -> bool {
        matches!(self.kind, AccessKind::Enter(_))
    }

    /// The slot that it names: by a stage, or by an index in the form that has no tokens.
    pub(crate) fn stage(&self, m: &Module) -> Option<Value> {
        m.operand_in(self.op, "stage")
            .or_else(|| m.operand_in(self.op, "index"))
    }

    pub(crate) fn is_staged(&self, m: &Module) -> bool {
        self.stage(m).is_some()
    }

    /// The phase that an enter names.
    pub(crate) fn phase(&self, m: &Module) -> Option<Value> {
        nvws::Enter::of(m, self.op)?.phase(m)
    }

    /// Gives it a stage, and an enter a phase too.
    pub(crate) fn set_position(&self, m: &mut Module, [stage, phase]: [Value; 2]) {
        m.set_operands_in(self.op, "stage", &[stage]);
        if let Some(enter) = nvws::Enter::of(m, self.op) {
            enter.set_phase(m, Some(phase));
        }
    }

    /// Its results but the token: one for each buffer, or none for an exit.
    pub(crate) fn views(&self, m: &Module) -> impl Iterator<Item = Value> + use<> {
        m.results(self.op)
            .take(m.results(self.op).len() - usize::from(self.has_token_result))
    }

    /// The token that an enter makes or that another access takes, in the form that has tokens.
    pub(crate) fn token(&self, m: &Module) -> Option<Value> {
        match self.kind {
            AccessKind::Enter(_) => m
                .results(self.op)
                .next_back()
                .filter(|_| self.has_token_result),
            _ => m.operand_in(self.op, "token"),
        }
    }
}

impl Agent {
    pub(crate) fn partitions(&self) -> Option<&Partitions> {
        match self {
            Self::Partitions(ids) => Some(ids),
            _ => None,
        }
    }

    pub(crate) fn warp_group(&self) -> Option<Op> {
        match self {
            Self::WarpGroup { op, .. } => Some(*op),
            _ => None,
        }
    }
}

impl ArefGraph {
    /// In the order of the text.
    pub(crate) fn arefs(&self) -> &[Aref] {
        &self.arefs
    }

    /// In the order of the text.
    pub(crate) fn accesses(&self, aref: Aref) -> impl Iterator<Item = &Access> + Clone {
        self.neighbours(aref.node, Direction::Outgoing)
    }

    /// Those of all arefs, in the order of the text.
    pub(crate) fn all_accesses(&self) -> impl Iterator<Item = &Access> {
        self.graph
            .node_indices()
            .filter_map(|node| self.access_at(node))
    }

    pub(crate) fn accesses_of(
        &self,
        aref: Aref,
        kind: AccessKind,
    ) -> impl Iterator<Item = &Access> + Clone {
        self.accesses(aref)
            .filter(move |access| access.kind == kind)
    }

    /// Whether an author placed its accesses in warp groups, rather than Triton in partitions.
    pub(crate) fn is_handwritten(&self, aref: Aref) -> bool {
        self.accesses(aref)
            .any(|access| access.agent.warp_group().is_some())
    }

    /// The aref that `create` makes.
    pub(crate) fn aref(&self, create: Op) -> Option<Aref> {
        match self.graph[*self.nodes.get(&create)?] {
            Node::Aref(aref) => Some(aref),
            _ => None,
        }
    }

    pub(crate) fn access(&self, op: Op) -> Option<&Access> {
        self.access_at(*self.nodes.get(&op)?)
    }

    /// `None` for an access that the token of no enter reaches.
    pub(crate) fn web(&self, access: &Access) -> Option<&TokenWeb> {
        match &self.graph[access.web?] {
            Node::TokenWeb(web) => Some(web),
            _ => None,
        }
    }

    /// Whether the slot of `access` may be one that `side` has entered.
    pub(crate) fn may_hold(&self, access: &Access, side: Side) -> bool {
        match (access.kind, self.web(access)) {
            (AccessKind::Enter(own) | AccessKind::Exit(own), _) => own == side,
            (AccessKind::Buffer, Some(web)) => self
                .enters(web)
                .any(|enter| enter.kind == AccessKind::Enter(side)),
            (AccessKind::Buffer, None) => true,
        }
    }

    /// The webs of the enters of `aref`, each once.
    pub(crate) fn webs(&self, aref: Aref) -> impl Iterator<Item = &TokenWeb> {
        self.accesses(aref).filter_map(|access| {
            let web = self.web(access)?;
            (self.enters(web).next()?.op == access.op).then_some(web)
        })
    }

    /// The enters whose tokens make up `web`. There is at least one.
    pub(crate) fn enters(&self, web: &TokenWeb) -> impl Iterator<Item = &Access> + Clone {
        self.neighbours(web.node, Direction::Incoming)
    }

    /// The exits and `aref.buffer`s that take a token of `web`.
    pub(crate) fn holders(&self, web: &TokenWeb) -> impl Iterator<Item = &Access> + Clone {
        self.neighbours(web.node, Direction::Outgoing)
    }

    /// The number under which `token` goes into `junction`, if it does.
    pub(crate) fn entry_of(&self, token: Value, junction: Junction) -> Option<usize> {
        self.token_entries.get(&(junction, token)).copied()
    }

    fn neighbours(
        &self,
        node: NodeIndex,
        direction: Direction,
    ) -> impl Iterator<Item = &Access> + Clone {
        self.graph
            .neighbors_directed(node, direction)
            .filter_map(|node| self.access_at(node))
    }

    fn access_at(&self, node: NodeIndex) -> Option<&Access> {
        match &self.graph[node] {
            Node::Access(access) => Some(access),
            _ => None,
        }
    }
}

impl Index<Op> for ArefGraph {
    type Output = Access;

    fn index(&self, op: Op) -> &Access {
        self.access(op).expect("the op is an access of this graph")
    }
}
