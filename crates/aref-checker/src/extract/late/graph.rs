//! A program as Triton's analyses see it: every branch can be taken, and a view may be of any allocation that can
//! flow to it.

use petgraph::graph::{DiGraph, NodeIndex};
use rustc_hash::FxHashSet;
use smallvec::{SmallVec, smallvec};

use super::{Mark, Note, Touch};
use crate::program::{AllocationId, Event, Expr, Inst, Program, Reg, Slicing};

/// What an edge stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Edge {
    Control,
    /// From the end of a worker to its join.
    Join,
}

/// An allocation that a mark may use, and how.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Touched {
    pub allocation: AllocationId,
    pub touch: Touch,
    /// The view, if it was just cut from a tile.
    pub subslice: Option<Reg>,
}

pub(super) struct Graph<'a> {
    /// A node for each instruction, with its note if it stands for one.
    pub flow: DiGraph<Option<&'a Note>, Edge>,
    pub notes: &'a [Note],
    /// For each register, the allocations that it may be a view of.
    allocations: Vec<SmallVec<[AllocationId; 2]>>,
    subslices: FxHashSet<Reg>,
}

impl<'a> Graph<'a> {
    pub(super) fn new(program: &Program, notes: &'a [Note]) -> Self {
        let mut flow =
            DiGraph::with_capacity(program.code.len(), program.code.len() + program.loops.len());
        program.code.iter().for_each(|_| _ = flow.add_node(None));
        for note in notes {
            flow[NodeIndex::new(note.place)] = Some(note);
        }
        // A partition's code ends with its exit, after that of any partition that it starts.
        let (mut open, mut exits) = (Vec::new(), vec![0; program.partitions.len()]);
        let mut entries: Vec<(usize, usize)> = program
            .partitions
            .iter()
            .map(|it| it.entry)
            .zip(0..)
            .collect();
        entries.sort_unstable_by(|a, b| b.cmp(a));
        for (place, inst) in program.code.iter().enumerate() {
            open.extend(
                entries
                    .pop_if(|&mut (entry, _)| entry == place)
                    .map(|(_, partition)| partition),
            );
            let successors: SmallVec<[usize; 2]> = match *inst {
                Inst::Jump(target) => smallvec![target],
                Inst::Branch { otherwise, .. } => smallvec![place + 1, otherwise],
                Inst::Trip { of, .. } => smallvec![place + 1, program.loops[of.index()].exit],
                Inst::Act {
                    action: Event::Spawn(child),
                    ..
                } => smallvec![place + 1, program.partitions[child.index()].entry],
                Inst::Act {
                    action: Event::Exit,
                    ..
                } => {
                    open.pop()
                        .into_iter()
                        .for_each(|partition| exits[partition] = place);
                    SmallVec::new()
                }
                Inst::Act {
                    action: Event::Join(child),
                    ..
                } => {
                    flow.add_edge(
                        NodeIndex::new(exits[child.index()]),
                        NodeIndex::new(place),
                        Edge::Join,
                    );
                    smallvec![place + 1]
                }
                _ => smallvec![place + 1],
            };
            for successor in successors {
                flow.add_edge(
                    NodeIndex::new(place),
                    NodeIndex::new(successor),
                    Edge::Control,
                );
            }
        }
        Self {
            flow,
            notes,
            allocations: allocations_of_registers(program),
            subslices: subslices(program),
        }
    }

    /// Triton takes the use of scratch memory for a read.
    pub(super) fn touches(&self, mark: &Mark) -> SmallVec<[Touched; 6]> {
        match mark {
            &Mark::Scratch { allocation, .. } => smallvec![Touched {
                allocation,
                touch: Touch::Read,
                subslice: None
            }],
            Mark::Touches { touches, .. } => {
                let of_view = |&(view, touch): &(Reg, Touch)| {
                    let subslice = self.subslices.get(&view).copied();
                    self.allocations[view.index()]
                        .iter()
                        .map(move |&allocation| Touched {
                            allocation,
                            touch,
                            subslice,
                        })
                };
                touches.iter().flat_map(of_view).collect()
            }
            _ => SmallVec::new(),
        }
    }
}

fn subslices(program: &Program) -> FxHashSet<Reg> {
    let is_subslice = |expr: &Expr| {
        matches!(expr, Expr::Slice { slicing, .. }
            if matches!(program.slicings[slicing.index()], Slicing::Narrow { drops: false, .. }))
    };
    let found = program.definitions().filter(|(_, expr)| is_subslice(expr));
    found.map(|(reg, _)| reg).collect()
}

fn allocations_of_registers(program: &Program) -> Vec<SmallVec<[AllocationId; 2]>> {
    let mut all = vec![SmallVec::<[AllocationId; 2]>::new(); program.registers];
    let mut has_grown = true;
    while std::mem::take(&mut has_grown) {
        for (reg, expr) in program.definitions() {
            let sources = match expr {
                Expr::Whole(allocation) => smallvec![allocation],
                Expr::Copy(view) | Expr::Slice { view, .. } => all[view.index()].clone(),
                Expr::Select {
                    then, otherwise, ..
                } => all[then.index()]
                    .iter()
                    .chain(&all[otherwise.index()])
                    .copied()
                    .collect(),
                _ => continue,
            };
            for allocation in sources {
                if !all[reg.index()].contains(&allocation) {
                    all[reg.index()].push(allocation);
                    has_grown = true;
                }
            }
        }
    }
    all
}
