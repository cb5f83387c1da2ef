//! Vector clocks. A lane counts one kind of progress, and a clock says how much of each is sure to have happened.

use smallvec::SmallVec;

use crate::program::{Engine, PartitionId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Lane(pub u32);

impl Lane {
    pub(super) const PER_PARTITION: u32 = 8;

    fn of(partition: PartitionId, offset: u32) -> Self {
        Self(partition.index() as u32 * Self::PER_PARTITION + offset)
    }

    /// Counts the events that a partition has executed.
    pub(super) fn events(partition: PartitionId) -> Self {
        Self::of(partition, 0)
    }

    /// Counts an engine's finished groups. For the partition itself, a group ends at each release.
    pub(super) fn groups(partition: PartitionId, engine: Engine) -> Self {
        Self::of(partition, 1 + engine as u32)
    }

    /// Counts an engine's signals that have landed, if it can send any.
    pub(super) fn signals(partition: PartitionId, engine: Engine) -> Option<Self> {
        match engine {
            Engine::CpAsync => Some(Self::of(partition, 6)),
            Engine::TensorCore => Some(Self::of(partition, 7)),
            Engine::Thread | Engine::TmaStore | Engine::Wgmma => None,
        }
    }
}

/// The moment at which a lane reaches a count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Epoch {
    pub lane: Lane,
    pub count: u32,
}

impl Epoch {
    /// Whether this is `other` or comes after it on the same lane.
    pub(super) fn implies(self, other: Self) -> bool {
        self.lane == other.lane && self.count >= other.count
    }
}

/// A few epochs, each on a lane of its own.
pub(super) type Epochs = SmallVec<[Epoch; 3]>;

/// Adds an epoch, in place of an earlier one on its lane.
pub(super) fn note_latest(epochs: &mut Epochs, epoch: Epoch) {
    match epochs.iter_mut().find(|other| other.lane == epoch.lane) {
        Some(other) => *other = epoch,
        None => epochs.push(epoch),
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Clock(Vec<u32>);

impl Clock {
    pub(super) fn get(&self, lane: Lane) -> u32 {
        self.0.get(lane.0 as usize).copied().unwrap_or(0)
    }

    pub(super) fn knows(&self, epoch: Epoch) -> bool {
        self.get(epoch.lane) >= epoch.count
    }

    /// The epoch that follows this clock's on a lane.
    pub(super) fn next(&self, lane: Lane) -> Epoch {
        Epoch {
            lane,
            count: self.get(lane) + 1,
        }
    }

    pub(super) fn tick(&mut self, lane: Lane) -> Epoch {
        let epoch = self.next(lane);
        self.learn(epoch);
        epoch
    }

    pub(super) fn learn(&mut self, epoch: Epoch) {
        self.widen(epoch.lane.0 as usize + 1);
        let count = &mut self.0[epoch.lane.0 as usize];
        *count = epoch.count.max(*count);
    }

    pub(super) fn join(&mut self, other: &Self) {
        self.widen(other.0.len());
        for (mine, theirs) in self.0.iter_mut().zip(&other.0) {
            *mine = (*mine).max(*theirs);
        }
    }

    fn widen(&mut self, lanes: usize) {
        if self.0.len() < lanes {
            self.0
                .resize(lanes.next_multiple_of(Lane::PER_PARTITION as usize), 0);
        }
    }
}
