//! Vector clocks. An axis counts one kind of progress, and a clock says how much of each is sure to have happened.

use smallvec::SmallVec;

use crate::program::{Engine, PartitionId, Program};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct ClockAxis(u32);

impl ClockAxis {
    pub(super) fn index(self) -> usize {
        self.0 as usize
    }
}

/// The axes that count what one partition does.
#[derive(Clone, Debug)]
pub(super) struct PartitionAxes {
    /// The events that it has executed.
    pub events: ClockAxis,
    /// Those of its events that a proxy fence, in any partition, has come after.
    pub fenced: ClockAxis,
    groups: [Option<ClockAxis>; Engine::COUNT],
    signals: [Option<ClockAxis>; Engine::COUNT],
}

impl PartitionAxes {
    /// Counts an engine's finished groups, if it works in groups.
    pub(super) fn groups(&self, engine: Engine) -> Option<ClockAxis> {
        self.groups[engine as usize]
    }

    /// Counts an engine's signals that have landed, if it can send any.
    pub(super) fn signals(&self, engine: Engine) -> Option<ClockAxis> {
        self.signals[engine as usize]
    }
}

/// Hands out axes. An engine that a partition never uses gets none, which keeps clocks short.
#[derive(Clone, Debug)]
pub(super) struct Axes {
    partitions: std::rc::Rc<[PartitionAxes]>,
    count: u32,
}

impl Axes {
    pub(super) fn new(program: &Program) -> Self {
        let mut count = 0;
        let mut next = || {
            count += 1;
            ClockAxis(count - 1)
        };
        let mut partitions = Vec::new();
        for partition in &program.partitions {
            let mut axes = PartitionAxes {
                events: next(),
                fenced: next(),
                groups: [None; Engine::COUNT],
                signals: [None; Engine::COUNT],
            };
            for &engine in partition.engines.iter().chain([&Engine::Thread]) {
                let (has_groups, has_signals) = match engine {
                    Engine::Thread | Engine::TmaStore | Engine::Wgmma => (true, false),
                    Engine::CpAsync | Engine::TensorCore => (true, true),
                    Engine::TmaLoad | Engine::Clc | Engine::AsyncStore => (false, false),
                };
                if has_groups {
                    axes.groups[engine as usize].get_or_insert_with(&mut next);
                }
                if has_signals {
                    axes.signals[engine as usize].get_or_insert_with(&mut next);
                }
            }
            partitions.push(axes);
        }
        Self {
            partitions: partitions.into(),
            count,
        }
    }

    pub(super) fn of(&self, partition: PartitionId) -> &PartitionAxes {
        &self.partitions[partition.index()]
    }

    pub(super) fn partitions(&self) -> &[PartitionAxes] {
        &self.partitions
    }

    /// One more axis, for the phases of a barrier.
    pub(super) fn add(&mut self) -> ClockAxis {
        self.count += 1;
        ClockAxis(self.count - 1)
    }

    pub(super) fn all(&self) -> impl ExactSizeIterator<Item = ClockAxis> + use<> {
        (0..self.count).map(ClockAxis)
    }
}

/// The moment at which an axis reaches a count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Epoch {
    pub axis: ClockAxis,
    pub count: u32,
}

impl Epoch {
    /// Whether this is `other` or comes after it on the same axis.
    pub(super) fn implies(self, other: Self) -> bool {
        self.axis == other.axis && self.count >= other.count
    }
}

/// A few epochs, each on an axis of its own, in the order of their axes.
pub(super) type Epochs = SmallVec<[Epoch; 3]>;

/// Adds an epoch, in place of an earlier one on its axis.
pub(super) fn note_latest(epochs: &mut Epochs, epoch: Epoch) {
    match epochs.binary_search_by_key(&epoch.axis, |other| other.axis) {
        Ok(position) => epochs[position] = epoch,
        Err(position) => epochs.insert(position, epoch),
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Clock(Vec<u32>);

impl Clock {
    pub(super) fn get(&self, axis: ClockAxis) -> u32 {
        self.0.get(axis.index()).copied().unwrap_or(0)
    }

    pub(super) fn knows(&self, epoch: Epoch) -> bool {
        self.get(epoch.axis) >= epoch.count
    }

    pub(super) fn knows_any(&self, epochs: &[Epoch]) -> bool {
        epochs.iter().any(|&epoch| self.knows(epoch))
    }

    pub(super) fn first_unknown<'a>(
        &self,
        epochs: impl IntoIterator<Item = &'a Epoch>,
    ) -> Option<Epoch> {
        epochs
            .into_iter()
            .copied()
            .find(|&epoch| !self.knows(epoch))
    }

    /// The epoch that follows this clock's on an axis.
    pub(super) fn next(&self, axis: ClockAxis) -> Epoch {
        Epoch {
            axis,
            count: self.get(axis) + 1,
        }
    }

    pub(super) fn tick(&mut self, axis: ClockAxis) -> Epoch {
        let epoch = self.next(axis);
        self.learn(epoch);
        epoch
    }

    pub(super) fn learn(&mut self, epoch: Epoch) {
        self.widen(epoch.axis.index() + 1);
        let count = &mut self.0[epoch.axis.index()];
        *count = epoch.count.max(*count);
    }

    pub(super) fn join(&mut self, other: &Self) {
        self.widen(other.0.len());
        for (mine, theirs) in self.0.iter_mut().zip(&other.0) {
            *mine = (*mine).max(*theirs);
        }
    }

    /// Keeps what both know.
    pub(super) fn meet(&mut self, other: &Self) {
        self.0.truncate(other.0.len());
        for (mine, theirs) in self.0.iter_mut().zip(&other.0) {
            *mine = (*mine).min(*theirs);
        }
    }

    fn widen(&mut self, axes: usize) {
        if self.0.len() < axes {
            self.0.resize(axes, 0);
        }
    }
}
