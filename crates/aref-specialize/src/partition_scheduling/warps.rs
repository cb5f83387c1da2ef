//! Foresees how many warps the partitions will get, to tell when they are too many for one CTA.
//!
//! Each starts with the kernel's number. A later pass of Triton halves that of each but partition 0, for as long as
//! its largest tensor would still fit into an even share of the registers.

use aref_ir::{Module, Op};

use super::assignment::{Assignment, Partition};
use super::graph::Graph;
use super::kinds::Kinds;

const MOST_WARPS: u64 = 32;
/// How many warps share the register file if each thread is to have 128 registers.
const COMFORTABLE_WARPS: u64 = 16;
const REGISTERS: u64 = 1 << 16;
const THREADS_PER_WARP: u64 = 32;

/// How many warps run `op` before it is specialised.
pub(crate) fn kernel_warps(m: &Module, op: Op) -> Option<i64> {
    m.ancestors(op)
        .find_map(|outer| m.int_attr(outer, "ttg.num-warps"))
}

/// How many partitions may work on tensors, if `assignment` has too many to be launched.
pub(super) fn limit(
    m: &Module,
    graph: &Graph,
    assignment: &Assignment,
    kernel_warps: u64,
) -> Option<usize> {
    let others = assignment
        .partitions
        .iter()
        .filter(|partition| partition.id != 0);
    let mut groups: Vec<WarpGroup> = others
        .map(|partition| WarpGroup::of(m, graph, partition, kernel_warps))
        .collect();
    let mut total = kernel_warps * (groups.len() as u64 + 1);
    loop {
        let before = total;
        for group in &mut groups {
            let half = group.warps / 2;
            if half >= group.fewest_warps
                && group.registers / THREADS_PER_WARP / half
                    <= REGISTERS / THREADS_PER_WARP / (total - half)
            {
                group.warps -= half;
                total -= half;
            }
        }
        if total <= MOST_WARPS {
            return None;
        }
        if total == before {
            return Some((COMFORTABLE_WARPS / kernel_warps).max(1) as usize);
        }
    }
}

struct WarpGroup {
    warps: u64,
    fewest_warps: u64,
    /// For all its threads together: twice what its largest tensor takes.
    registers: u64,
}

impl WarpGroup {
    fn of(m: &Module, graph: &Graph, partition: &Partition, warps: u64) -> Self {
        let nodes = partition.nodes.iter().map(|&node| &graph.nodes[node]);
        let edges = nodes
            .flat_map(|node| node.inputs.iter().chain(&node.outputs))
            .map(|&edge| &graph.edges[edge]);
        let tensors = edges.filter(|edge| m.ty(edge.value).is_tensor() && !partition.only_issues());
        let bits = tensors.map(|edge| {
            let element = m.ty(edge.value).element().bit_width().unwrap_or(64);
            edge.size(m).saturating_mul(element.into())
        });
        let fewest_warps = match partition.kinds {
            kinds if kinds.contains(Kinds::TMEM) => 4,
            Kinds::LOAD => 2,
            _ => 1,
        };
        Self {
            warps,
            fewest_warps,
            registers: bits.max().unwrap_or(0) / 32 * 2,
        }
    }
}
