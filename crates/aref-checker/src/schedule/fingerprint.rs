//! The state of a clocked run, with its counts made relative.
//!
//! The analysis only asks whether a clock has reached an epoch. The epochs that it can still ask about are those that
//! its state holds, and new ones. Each later clock is a join of present ones, of new epochs, and of those that a wait
//! for groups looks back to. So two states behave alike if the same of those sources have reached the same epochs.
//!
//! Every struct is taken apart field by field here, so that a field which is added and not listed does not compile.

use smallvec::{SmallVec, smallvec};

use super::Access;
use super::analysis::{Analysis, PartitionState};
use super::barrier::{ClockedBarrier, Landing, Phases};
use super::buffers::{Buffer, Buffers, Record};
use super::clock::{Axes, Clock, ClockAxis, Epoch};
use crate::program::Placed;

/// Equal for two runs only if the same further events have the same outcome in both.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Fingerprint {
    pending: Vec<Option<Placed>>,
    numbers: Vec<i32>,
    /// For each axis that is asked about, how far each clock has come on it. Then how far each epoch lies on its axis.
    levels: Vec<u16>,
}

#[derive(Default)]
struct Collected<'a> {
    pending: Vec<Option<Placed>>,
    numbers: Vec<i32>,
    asked: Vec<Epoch>,
    clocks: Vec<&'a Clock>,
    /// The axes of barriers, with the barriers' numbers, which unlike their own are the same in every run.
    copy_axes: Vec<(ClockAxis, usize)>,
}

impl<'a> Collected<'a> {
    fn add_epochs(&mut self, epochs: &[Epoch]) {
        self.numbers.push(epochs.len() as i32);
        self.asked.extend(epochs);
    }

    fn add_partition(&mut self, partition: &'a PartitionState) {
        let PartitionState {
            clock,
            is_running,
            pending,
        } = partition;
        self.clocks.push(clock);
        self.numbers.push((*is_running).into());
        self.pending.push(*pending);
    }

    fn add_barrier(&mut self, index: usize, barrier: &'a ClockedBarrier) {
        let ClockedBarrier {
            state,
            changed_at,
            initialised_by,
            copy_axis,
            landings,
            phases,
        } = barrier;
        self.add_epochs(changed_at.as_slice());
        self.copy_axes.extend(copy_axis.map(|axis| (axis, index)));
        let init = initialised_by.map_or(-1, |site| site.index() as i32);
        self.numbers.extend([init, landings.len() as i32]);
        for &Landing { at, site, engine } in landings {
            self.asked.push(at);
            self.numbers.extend([site.index() as i32, engine as i32]);
        }
        self.numbers.push(state.map_or(0, |state| state.expected()));
        // An invalid barrier has no phases.
        if let Some(state) = state {
            self.numbers.extend([
                state.blocks(true).into(),
                state.pending(),
                state.bytes() as i32,
                (state.bytes() >> 32) as i32,
            ]);
            self.add_phases(phases);
        }
    }

    fn add_phases(&mut self, phases: &'a Phases) {
        let Phases {
            members,
            observers,
            stragglers,
            waits,
            uses,
            is_weighted,
            is_unordered,
            gathered,
            published,
        } = phases;
        for epochs in members.iter().chain([observers, stragglers, waits, uses]) {
            self.add_epochs(epochs);
        }
        self.numbers
            .extend([*is_weighted, *is_unordered].map(i32::from));
        self.clocks.extend([gathered, published]);
    }

    fn add_buffer(&mut self, buffer: &Buffer) {
        let Buffer { records, is_freed } = buffer;
        self.numbers
            .extend([(*is_freed).into(), records.len() as i32]);
        for Record {
            access,
            site,
            finished_at,
            fence,
        } in records
        {
            let Access {
                partition,
                view,
                engine,
                usage,
            } = *access;
            self.numbers
                .extend([partition.index(), view.index(), site.index()].map(|index| index as i32));
            self.numbers.extend([engine as i32, usage as i32]);
            self.add_epochs(finished_at);
            // A fence copies counts from the first epoch's axis to the second's.
            self.add_epochs(
                fence
                    .map(<[Epoch; 2]>::from)
                    .as_ref()
                    .map_or(&[], |both| both),
            );
        }
    }

    fn into_fingerprint(
        mut self,
        axes: &Axes,
        started: &Clock,
        common: &Clock,
        most_kept: u32,
    ) -> Fingerprint {
        let mut names: Vec<i32> = (0..).take(axes.all().len()).collect();
        for &(axis, barrier) in &self.copy_axes {
            names[axis.index()] = -1 - barrier as i32;
        }
        // An arrival can know of the end of a phase that has not ended, and a later copy would ask about it.
        let mut marks = self.asked.clone();
        let unended = self.copy_axes.iter().map(|&(axis, _)| started.next(axis));
        marks.extend(unended.filter(|&end| self.clocks.iter().any(|clock| clock.knows(end))));
        marks.retain(|&mark| !common.knows(mark));
        let position = |epoch: &Epoch| (names[epoch.axis.index()], epoch.count);
        marks.sort_unstable_by_key(position);
        marks.dedup();

        let (mut levels, mut of_marks, mut sources) =
            (Vec::new(), Vec::with_capacity(marks.len()), Vec::new());
        for on_axis in marks.chunk_by(|a, b| a.axis == b.axis) {
            let axis = on_axis[0].axis;
            sources.clear();
            sources.extend(self.clocks.iter().map(|clock| clock.get(axis)));
            sources.extend((0..=most_kept).map(|kept| started.get(axis).saturating_sub(kept)));
            self.numbers.push(names[axis.index()]);
            add_levels(on_axis, &mut sources, &mut levels, &mut of_marks);
        }
        for epoch in &self.asked {
            self.numbers.push(names[epoch.axis.index()]);
            let mark = marks.binary_search_by_key(&position(epoch), position);
            levels.push(mark.map_or(0, |mark| of_marks[mark]));
        }
        Fingerprint {
            pending: self.pending,
            numbers: self.numbers,
            levels,
        }
    }
}

/// Gives the counts and the ascending marks of one axis the lowest levels at which each count has reached the same
/// marks as before. Marks that no count lies between get the same level.
fn add_levels(
    marks: &[Epoch],
    counts: &mut [u32],
    of_counts: &mut Vec<u16>,
    of_marks: &mut Vec<u16>,
) {
    // For each number of marks, whether some count has reached just so many. Then the level of such a count.
    let mut levels: SmallVec<[u16; 32]> = smallvec![0; marks.len() + 1];
    for count in counts.iter_mut() {
        *count = marks.iter().take_while(|mark| mark.count <= *count).count() as u32;
        levels[*count as usize] = 1;
    }
    levels[0] = 0;
    for reached in 1..levels.len() {
        of_marks.push(levels[reached - 1] + 1);
        levels[reached] += levels[reached - 1];
    }
    of_counts.extend(counts.iter().map(|&reached| levels[reached as usize]));
}

impl Analysis {
    /// `most_kept` is the most groups that any later wait leaves pending.
    pub(crate) fn fingerprint(&self, most_kept: u32) -> Fingerprint {
        // Neither the past nor what was found in it decides what happens next.
        let Self {
            axes,
            partitions,
            started,
            barriers,
            buffers,
            suspicions: _,
            history: _,
        } = self;
        let Buffers {
            all: buffers,
            ctas: _,
        } = buffers;
        let mut collected = Collected::default();
        partitions
            .iter()
            .for_each(|partition| collected.add_partition(partition));
        buffers
            .iter()
            .for_each(|buffer| collected.add_buffer(buffer));
        collected.numbers.push(barriers.len() as i32);
        for (index, barrier) in barriers.iter().enumerate() {
            collected.add_barrier(index, barrier);
        }
        collected.into_fingerprint(axes, started, &self.common_knowledge(), most_kept)
    }
}
