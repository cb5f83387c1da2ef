//! The scheduler's graph as Graphviz dot, to show why each op went where it did.

use std::fmt::Write;

use aref_dialects::ttg::is_token;
use aref_ir::{Module, Op, Result};
use aref_lower::dot::{label, place};
use aref_rewrite::{Pass, PassManager};

use super::PartitionScheduling;
use super::assignment::{Assignment, Partition};
use super::graph::{Graph, NodeId, Subject};
use super::kinds::Kinds;
use crate::step::Job;

/// The pass `print-partition-graph`.
pub(crate) struct PrintPartitionGraph;

impl Pass for PrintPartitionGraph {
    fn name(&self) -> &'static str {
        "print-partition-graph"
    }

    fn summary(&self) -> &'static str {
        "Write the partition scheduler's graph as Graphviz dot, in place of the module"
    }

    fn run(&self, m: &mut Module, root: Op, manager: &mut PassManager<'_>) -> Result {
        // The graph needs loops in their normal form, and the module is to stay as it is.
        let m = &mut m.clone();
        manager.run_pass(&crate::normalize::STEP, m, root)?;
        let mut dot =
            String::from("digraph partitions {\n  node [fontname=\"monospace\", shape=box];\n");
        for (number, op) in super::marked_loops(m, root, &mut Job::new(m, root, manager)?)
            .into_iter()
            .enumerate()
        {
            let graph = Graph::build(m, op)?;
            let assignment =
                super::assign(m, &graph, op, PartitionScheduling::default().repeat_atomics);
            let drawing = Drawing {
                m,
                graph: &graph,
                assignment: &assignment,
                number,
            };
            drawing.write(&mut dot, op);
        }
        manager.write_output(&(dot + "}\n"));
        Ok(())
    }
}

/// One loop. A node of one partition is drawn inside it, and one of several outside all.
struct Drawing<'a> {
    m: &'a Module,
    graph: &'a Graph,
    assignment: &'a Assignment,
    /// Keeps the names of its nodes apart from those of other loops.
    number: usize,
}

impl Drawing<'_> {
    fn write(&self, dot: &mut String, op: Op) {
        let (m, number) = (self.m, self.number);
        let function = m.ancestors(op).find_map(|outer| m.symbol_name(outer));
        let title = [
            Some(m.name(op).to_owned()),
            function.map(|name| format!("in @{name}")),
            place(m, m.loc(op)),
        ];
        let _ = writeln!(
            dot,
            "  subgraph cluster_{number} {{\n    label=\"{}\";",
            label(&Vec::from_iter(title.into_iter().flatten()))
        );

        let mut own = vec![Vec::new(); self.assignment.partitions.len()];
        for &node in &self.graph.order[1..] {
            match self.assignment.only(node) {
                Some(partition) => own[partition].push(node),
                None => self.write_node(dot, node, "    "),
            }
        }
        let mut partitions: Vec<_> = self.assignment.partitions.iter().zip(own).collect();
        partitions.sort_by_key(|(partition, _)| partition.id);
        for (partition, nodes) in partitions {
            let (id, colour) = (partition.id, partition.id % 9 + 1);
            let _ = writeln!(
                dot,
                "    subgraph cluster_{number}_{id} {{\n      label=\"{}\";",
                label(&describe(self.graph, partition))
            );
            let _ = writeln!(
                dot,
                "      style=filled;\n      fillcolor=\"/pastel19/{colour}\";"
            );
            for node in nodes {
                self.write_node(dot, node, "      ");
            }
            dot.push_str("    }\n");
        }
        self.write_edges(dot);
        dot.push_str("  }\n");
    }

    fn write_node(&self, dot: &mut String, id: NodeId, indent: &str) {
        let (m, node) = (self.m, &self.graph.nodes[id]);
        let (name, loc) = match node.subject {
            Subject::Op(op) | Subject::Control(op) => (m.name(op), m.loc(op)),
            Subject::Induction(value) => ("induction variable", m.value_loc(value)),
            Subject::Carried(value) => ("carried value", m.value_loc(value)),
            Subject::Chosen(value) => ("result of a branch", m.value_loc(value)),
        };
        let mut lines = vec![name.to_owned()];
        lines.extend(place(m, loc));
        if self.assignment.only(id).is_none() {
            let ids = self.assignment.ids(&self.assignment.of[id]);
            let ids: Vec<String> = ids.ids().map(|id| id.to_string()).collect();
            lines.push(format!("partitions {}", ids.join(", ")));
        }
        let style = if node.is_data { "bold" } else { "dashed" };
        let _ = writeln!(
            dot,
            "{indent}n{}_{id} [label=\"{}\", style={style}];",
            self.number,
            label(&lines)
        );
    }

    fn write_edges(&self, dot: &mut String) {
        let number = self.number;
        for (edge, heuristic) in self.graph.edges.iter().zip(&self.assignment.merged_by) {
            let producers = &self.assignment.of[edge.from];
            let crosses = self.assignment.of[edge.to]
                .iter()
                .any(|partition| !producers.contains(partition));
            let style = match heuristic {
                _ if crosses && is_token(self.m.ty(edge.value)) => {
                    " [color=red, label=\"token\"]".to_owned()
                }
                _ if crosses => format!(" [color=red, label=\"{} elements\"]", edge.size(self.m)),
                Some(heuristic) => format!(" [label=\"{heuristic}\"]"),
                None if self.graph.nodes[edge.from].makes_data => String::new(),
                None => " [style=dashed]".to_owned(),
            };
            let _ = writeln!(
                dot,
                "    n{number}_{} -> n{number}_{}{style};",
                edge.from, edge.to
            );
        }
    }
}

fn describe(graph: &Graph, partition: &Partition) -> Vec<String> {
    const NAMES: [(Kinds, &str); 7] = [
        (Kinds::MANUAL, "placed by hand"),
        (Kinds::LOAD, "loads"),
        (Kinds::STORE, "stores"),
        (Kinds::MMA, "MMAs"),
        (Kinds::TMEM, "tensor memory"),
        (Kinds::SFU, "special functions"),
        (Kinds::CLC, "cluster launch control"),
    ];
    // Ops that are not data add their kinds to each partition that they pass through, and so would mislead.
    let kinds: Kinds = partition
        .nodes
        .iter()
        .map(|&node| graph.nodes[node].kinds)
        .collect();
    let kinds = kinds | (partition.kinds & Kinds::MANUAL);
    let held = NAMES.iter().filter(|&&(kind, _)| kinds.contains(kind));
    let mut names: Vec<&str> = held.map(|&(_, name)| name).collect();
    if names.is_empty() {
        names.push("arithmetic");
    }
    let mut lines = vec![format!("partition {}: {}", partition.id, names.join(", "))];
    lines.extend(partition.reasons.iter().map(|&reason| reason.to_owned()));
    lines
}
