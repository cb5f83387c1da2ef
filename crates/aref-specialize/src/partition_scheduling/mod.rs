//! Decides in which partitions each op of a loop with `tt.warp_specialize` runs.
//!
//! The loop becomes a [`graph`]. The nodes that work on tiles are grouped by [`merge`], following its [`heuristics`].
//! The others go with their users ([`propagate`]), a few are computed twice ([`recompute`]), and [`annotate`] writes
//! the outcome down.

mod annotate;
mod assignment;
mod dot;
mod graph;
mod heuristics;
mod kinds;
mod merge;
mod propagate;
mod recompute;
mod warps;

use aref_dialects::scf;
use aref_dialects::ttg::partition::{STAGES, TAG, WARP_SPECIALIZE, is_specialized_loop};
use aref_ir::{Module, Op, Result, Walk};
use aref_rewrite::{Pass, PassManager};

use crate::rules::WHILE_LOOPS;
use crate::step::Job;
use assignment::Assignment;
pub(crate) use dot::PrintPartitionGraph;
use graph::{Graph, Subject};
use kinds::Kinds;
use propagate::{Propagation, is_atomic};
pub(crate) use warps::kernel_warps;

/// The pass `tritongpu-partition-scheduling`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PartitionScheduling {
    pub(crate) repeat_atomics: bool,
    pub(crate) remarks: bool,
}

impl Default for PartitionScheduling {
    fn default() -> Self {
        Self {
            repeat_atomics: true,
            remarks: false,
        }
    }
}

impl Pass for PartitionScheduling {
    aref_rewrite::pass_options! {
        /// Run an atomic in every partition that needs its result, as Triton does, though that changes what the kernel does
        "repeat-atomics" => repeat_atomics;
        /// Say why a loop that asks to be specialised is not
        "remarks" => remarks;
    }

    fn name(&self) -> &'static str {
        "tritongpu-partition-scheduling"
    }

    fn summary(&self) -> &'static str {
        "Give each op of a loop with tt.warp_specialize its partitions"
    }

    fn run(&self, m: &mut Module, root: Op, manager: &mut PassManager<'_>) -> Result {
        let mut job = Job::new(m, root, manager)?;
        for (tag, op) in (0..).zip(marked_loops(m, root, &mut job)) {
            self.schedule(m, op, tag, &mut job)?;
        }
        Ok(())
    }
}

impl PartitionScheduling {
    fn schedule(self, m: &mut Module, op: Op, tag: i64, job: &mut Job<'_, '_>) -> Result {
        let graph = Graph::build(m, op)?;
        if !graph
            .nodes
            .iter()
            .any(|node| node.kinds.intersects(Kinds::LOAD | Kinds::STORE))
        {
            self.remark(
                m,
                op,
                "it neither loads nor stores through a tensor descriptor",
                job,
            );
            return Ok(());
        }
        let assignment = assign(m, &graph, op, self.repeat_atomics);
        warn_of_repeated_atomics(m, &graph, &assignment, job);
        let stages = annotate::stages(&assignment);
        if stages.len() == 1 {
            self.remark(
                m,
                op,
                "it has no MMA to overlap with its loads, so all its ops went to one partition",
                job,
            );
        }
        // A loop inside is split with this one, and cannot be split again.
        for node in &graph.nodes[1..] {
            if let Subject::Control(inner) = node.subject {
                m.remove_attr(inner, WARP_SPECIALIZE);
            }
        }
        annotate::annotate(m, &graph, &assignment, job);
        let context = m.context().clone();
        m.set_attr(
            op,
            STAGES,
            context.array_attr(stages.into_iter().map(|stage| context.i32_attr(stage))),
        );
        m.set_attr(op, TAG, context.i32_attr(tag));
        Ok(())
    }

    fn remark(self, m: &Module, op: Op, reason: &str, job: &mut Job<'_, '_>) {
        if self.remarks {
            job.manager
                .remark(m.error(op, format_args!("this loop is not specialised: {reason}")));
        }
    }
}

fn warn_of_repeated_atomics(
    m: &Module,
    graph: &Graph,
    assignment: &Assignment,
    job: &mut Job<'_, '_>,
) {
    for (node, partitions) in graph.nodes.iter().zip(&assignment.of) {
        if let Some(op) = node.op()
            && partitions.len() > 1
            && is_atomic(m, op)
        {
            let problem = format_args!(
                "runs once in each of {} partitions, as in Triton, and so changes memory too often",
                partitions.len()
            );
            job.manager.warn(
                m.op_error(op, problem)
                    .with_hint("give the pass the option repeat-atomics=false"),
            );
        }
    }
}

/// The outermost loops that ask to be specialised.
fn marked_loops(m: &Module, root: Op, job: &mut Job<'_, '_>) -> Vec<Op> {
    let mut loops = Vec::new();
    let mut walk = Walk::new(root);
    while let Some(op) = walk.next_entered(m) {
        if is_specialized_loop(m, op)
            && (scf::For::of(m, op).is_some()
                || (scf::While::of(m, op).is_some() && job.follows(m, op, WHILE_LOOPS)))
        {
            loops.push(op);
            walk.skip_nested();
        }
    }
    loops
}

fn assign(m: &Module, graph: &Graph, op: Op, repeats_atomics: bool) -> Assignment {
    let kernel_warps =
        kernel_warps(m, op).map_or(4, |warps| warps.clamp(1, 1 << 10).unsigned_abs());
    let mut assignment = merge::group_data(m, graph, kernel_warps);
    Propagation::new(m, graph, &mut assignment).spread();
    assignment.number();

    let mut propagation = Propagation::new(m, graph, &mut assignment);
    propagation.place_isolated();
    propagation.spread();

    recompute::shorten_round_trips(graph, &mut assignment);
    if let Some(while_loop) = scf::While::of(m, op) {
        recompute::share_loop_control(m, graph, &mut assignment, while_loop);
    }
    let mut propagation = Propagation::new(m, graph, &mut assignment);
    propagation.enclose();
    propagation.confine_effects(repeats_atomics);
    assignment
}
