//! The state of a clocked run, with its counts made relative.
//!
//! The analysis only asks whether a clock has reached an epoch. The epochs that it can still ask about are those
//! that its state holds, the next on each axis, and those that a wait for groups looks back to. So two states behave
//! alike if those epochs are in the same order on each axis, and each clock has reached the same of them.
//!
//! Every struct is taken apart field by field here, so that a field which is added and not listed does not compile.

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
    numbers: Vec<i64>,
    /// The epochs that are asked about, then the clocks' counts. Each is given by its rank on its axis.
    ranks: Vec<u32>,
}

#[derive(Default)]
struct Collected<'a> {
    pending: Vec<Option<Placed>>,
    numbers: Vec<i64>,
    asked: Vec<Epoch>,
    clocks: Vec<&'a Clock>,
    /// The axes of barriers, in the barriers' order, which unlike their own is the same in every run.
    copy_axes: Vec<ClockAxis>,
}

impl<'a> Collected<'a> {
    fn add_epochs(&mut self, epochs: &[Epoch]) {
        self.numbers.push(epochs.len() as i64);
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
        let Some(changed_at) = changed_at else {
            return;
        };
        self.asked.push(*changed_at);
        self.copy_axes.extend(copy_axis);
        let init = initialised_by.map_or(-1, |site| site.index() as i64);
        self.numbers.extend([
            index as i64,
            init,
            copy_axis.is_some().into(),
            landings.len() as i64,
        ]);
        for &Landing { at, site, engine } in landings {
            self.asked.push(at);
            self.numbers.extend([site.index() as i64, engine as i64]);
        }
        self.numbers
            .push(state.map_or(0, |state| state.expected().into()));
        // An invalid barrier has no phases.
        if let Some(state) = state {
            self.numbers.extend([
                state.blocks(true).into(),
                state.pending().into(),
                state.bytes(),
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
            .extend([*is_weighted, *is_unordered].map(i64::from));
        self.clocks.extend([gathered, published]);
    }

    fn add_buffer(&mut self, buffer: &Buffer) {
        let Buffer { records, is_freed } = buffer;
        self.numbers
            .extend([(*is_freed).into(), records.len() as i64]);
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
                .extend([partition.index(), view.index(), site.index()].map(|index| index as i64));
            self.numbers.extend([engine as i64, usage as i64]);
            self.add_epochs(finished_at);
            // The access says whether it has one, and the second epoch has the count of the first.
            self.asked.extend(fence.map(|(event, _)| event));
        }
    }

    fn into_fingerprint(self, axes: &Axes, started: &Clock, most_kept: u32) -> Fingerprint {
        let Self {
            pending,
            mut numbers,
            asked,
            clocks,
            copy_axes,
        } = self;
        let mut marks = vec![Vec::new(); axes.all().len()];
        for epoch in &asked {
            marks[epoch.axis.index()].push(epoch.count);
        }
        // A fence copies counts from a partition's events, so both axes are measured by the same marks.
        let mut scales: Vec<ClockAxis> = axes.all().collect();
        for partition in axes.partitions() {
            scales[partition.fenced.index()] = partition.events;
        }
        let mut order: Vec<ClockAxis> = axes
            .all()
            .filter(|axis| !copy_axes.contains(axis))
            .collect();
        order.extend(copy_axes);
        let mut names = vec![0; order.len()];
        for (name, &axis) in order.iter().enumerate() {
            names[axis.index()] = name as i64;
            let (marks, newest) = (&mut marks[axis.index()], started.get(axis));
            marks.extend(newest.saturating_sub(most_kept)..=newest + 1);
            marks.sort_unstable();
            marks.dedup();
        }
        let rank = |axis: ClockAxis, count: u32| {
            marks[scales[axis.index()].index()].partition_point(|&mark| mark <= count) as u32
        };
        numbers.extend(asked.iter().map(|epoch| names[epoch.axis.index()]));
        let mut ranks: Vec<u32> = asked
            .iter()
            .map(|epoch| rank(epoch.axis, epoch.count))
            .collect();
        for clock in clocks.into_iter().chain([started]) {
            ranks.extend(order.iter().map(|&axis| rank(axis, clock.get(axis))));
        }
        Fingerprint {
            pending,
            numbers,
            ranks,
        }
    }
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
        for (index, barrier) in barriers.iter().enumerate() {
            collected.add_barrier(index, barrier);
        }
        collected.into_fingerprint(axes, started, most_kept)
    }
}
