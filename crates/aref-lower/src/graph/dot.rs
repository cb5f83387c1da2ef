//! The use-graph as Graphviz dot.

use std::fmt::Write;

use aref_dialects::ttg::MemDesc;
use aref_ir::{Module, Op, Result};
use petgraph::visit::EdgeRef;

use super::{Access, Agent, ArefGraph, Node};
use crate::dot::{label, place};

/// The use-graph of the arefs under `root`, as Graphviz dot.
///
/// It shows each aref with its buffers, each enter and exit with the warp group or partitions that run it, which
/// views an asynchronous op uses, and, dashed, where tokens go.
///
/// # Errors
/// If an enter or exit names an aref that does not come straight from a create.
pub fn aref_graph_dot(module: &Module, root: Op) -> Result<String> {
    let graph = ArefGraph::build(module, root)?.graph;
    let mut dot =
        String::from("digraph arefs {\n  rankdir=LR;\n  node [fontname=\"monospace\"];\n");
    for index in graph.node_indices() {
        let (lines, style) = describe(module, &graph[index]);
        let label = label(&lines);
        let _ = writeln!(dot, "  n{} [label=\"{label}\", {style}];", index.index());
    }
    let mut edges: Vec<_> = graph
        .edge_references()
        .map(|edge| (edge.source(), edge.target()))
        .collect();
    edges.sort_unstable();
    for (from, to) in edges {
        let is_token = [from, to]
            .iter()
            .any(|&end| matches!(graph[end], Node::TokenWeb(_)));
        let style = if is_token { " [style=dashed]" } else { "" };
        let _ = writeln!(dot, "  n{} -> n{}{style};", from.index(), to.index());
    }
    Ok(dot + "}\n")
}

/// The lines of a node's label, and its other attributes.
fn describe(m: &Module, node: &Node) -> (Vec<String>, &'static str) {
    let (lines, style): (Vec<Option<String>>, _) = match node {
        Node::Buffer(buffer) => {
            let ty = m.ty(*buffer);
            let shape = MemDesc::of(ty)
                .map(|memory| memory.shape)
                .or(ty.shape())
                .unwrap_or_default();
            let shape = shape
                .iter()
                .map(i64::to_string)
                .collect::<Vec<_>>()
                .join("x");
            (
                vec![
                    Some(format!("buffer {shape}")),
                    place(m, m.value_loc(*buffer)),
                ],
                "shape=cylinder",
            )
        }
        Node::Aref(aref) => {
            let function = m
                .ancestors(aref.create)
                .find_map(|op| m.symbol_name(op))
                .map(|name| format!("in @{name}"));
            (
                vec![
                    Some(m.name(aref.create).into()),
                    function,
                    place(m, m.loc(aref.create)),
                ],
                "shape=box, style=bold",
            )
        }
        Node::Access(access) => {
            let async_use = access.has_async_user.then(|| "used by an async op".into());
            (
                vec![
                    Some(m.name(access.op).into()),
                    agent(access),
                    async_use,
                    place(m, m.loc(access.op)),
                ],
                "shape=box",
            )
        }
        Node::TokenWeb(_) => (Vec::new(), "shape=point"),
    };
    (lines.into_iter().flatten().collect(), style)
}

fn agent(access: &Access) -> Option<String> {
    match &access.agent {
        Agent::Unassigned => None,
        Agent::WarpGroup { region, .. } => Some(format!("warp group {region}")),
        Agent::Partitions(ids) => Some(format!(
            "partition {}",
            ids.ids()
                .map(|id| id.to_string())
                .collect::<Vec<_>>()
                .join(", ")
        )),
    }
}
