//! Which registers a partition may still read, at each place where it can stand between two steps of a proof.
//!
//! A register that is wrongly left out is read as unknown, which ends the proof.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::program::{Event, Inst, Program, Reg};
use crate::structure::Structure;

pub(super) struct Liveness(FxHashMap<usize, Vec<Reg>>);

impl Liveness {
    /// Only registers that are `tracked` are listed.
    pub(super) fn new(structure: &Structure, tracked: &[bool]) -> Self {
        let program = structure.program;
        let predecessors = predecessors(program);
        let mut live: FxHashMap<usize, Vec<Reg>> =
            stops(program).map(|place| (place, Vec::new())).collect();
        let mut visited_for = vec![None; program.code.len()];
        for (reg, mut unvisited) in (0..).map(Reg::new).zip(uses(structure, tracked)) {
            while let Some(place) = unvisited.pop() {
                if visited_for[place].replace(reg) == Some(reg) {
                    continue;
                }
                if let Some(live) = live.get_mut(&place) {
                    live.push(reg);
                }
                let keeps_it = |before: &&usize| !matches!(program.code[**before], Inst::Set(set, _) | Inst::Load { result: set, .. } if set == reg);
                unvisited.extend(predecessors[place].iter().filter(keeps_it));
            }
        }
        Self(live)
    }

    pub(super) fn at(&self, place: usize) -> &[Reg] {
        self.0.get(&place).map_or(&[], Vec::as_slice)
    }
}

/// Whether an instruction has to wait until its partition's earlier events have happened.
pub(super) fn awaits_earlier_events(inst: &Inst) -> bool {
    matches!(
        inst,
        Inst::Load { .. }
            | Inst::Store { .. }
            | Inst::Act {
                action: Event::Spawn(_),
                ..
            }
    )
}

fn stops(program: &Program) -> impl Iterator<Item = usize> {
    let in_code = program
        .code
        .iter()
        .enumerate()
        .filter_map(|(place, inst)| match inst {
            Inst::Act {
                action: Event::Join(_),
                ..
            } => Some(place + 1),
            Inst::Assume(_) => Some(place),
            _ => awaits_earlier_events(inst).then_some(place),
        });
    program
        .loops
        .iter()
        .map(|looping| looping.head)
        .chain(in_code)
}

fn uses(structure: &Structure, tracked: &[bool]) -> Vec<Vec<usize>> {
    let program = structure.program;
    let mut uses = vec![Vec::new(); program.registers];
    let mut add = |reg: Reg, place: usize| {
        if tracked[reg.index()] {
            uses[reg.index()].push(place);
        }
    };
    for (place, inst) in program.code.iter().enumerate() {
        inst.for_each_operand(|reg| add(reg, place));
    }
    // A counter with a constant step is widened as a distance from its start.
    for looping in &program.loops {
        if let Some(bounds) = looping.bounds
            && structure.constant(bounds.step).is_some()
        {
            add(bounds.lower, looping.head);
        }
    }
    uses
}

fn predecessors(program: &Program) -> Vec<SmallVec<[usize; 2]>> {
    let mut predecessors = vec![SmallVec::new(); program.code.len() + 1];
    for (place, inst) in program.code.iter().enumerate() {
        let next = Some(place + 1);
        let successors = match *inst {
            Inst::Jump(target) => [Some(target), None],
            Inst::Branch { otherwise, .. } => [next, Some(otherwise)],
            Inst::Trip { of, .. } => [next, Some(program.loops[of.index()].exit)],
            Inst::Act {
                action: Event::Exit,
                ..
            } => [None, None],
            Inst::Act {
                action: Event::Spawn(child),
                ..
            } => [next, Some(program.partitions[child.index()].entry)],
            _ => [next, None],
        };
        for successor in successors.into_iter().flatten() {
            predecessors[successor].push(place);
        }
    }
    predecessors
}
