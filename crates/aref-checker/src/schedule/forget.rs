//! Drops from a clocked run what every partition knows already, since no question about that can fail.
//!
//! A ring that has gone round a few times then looks like one that has gone round for ever.

use super::analysis::{Analysis, PartitionState};
use super::barrier::{ClockedBarrier, Phases};
use super::clock::Clock;
use crate::program::Event;

impl Analysis {
    /// What any partition knows whenever it executes an event from here on.
    ///
    /// One that is not running learns all that its parent knows before it starts. One that waits for a running child
    /// learns all that the child knows before it goes on.
    pub(super) fn common_knowledge(&self) -> Clock {
        let awaits_child = |state: &PartitionState| match state.pending.map(|placed| placed.event) {
            Some(Event::Join(child)) => self.partitions[child.index()].is_running,
            _ => false,
        };
        let mut active = self
            .partitions
            .iter()
            .filter(|state| state.is_running && !awaits_child(state));
        let mut common = active
            .next()
            .map(|state| state.clock.clone())
            .unwrap_or_default();
        active.for_each(|state| common.meet(&state.clock));
        common
    }

    /// Leaves the keys of all further suspicions as they would have been.
    pub(crate) fn forget_common_knowledge(&mut self) {
        let common = self.common_knowledge();
        for barrier in &mut self.barriers {
            barrier.forget(&common);
        }
        for buffer in &mut self.buffers.all {
            buffer.records.retain(|record| {
                !common.knows_any(&record.finished_at)
                    || record
                        .fence
                        .is_some_and(|(_, fenced)| !common.knows(fenced))
            });
            // Each record is checked by itself, so their order does not matter.
            buffer.records.sort_unstable_by_key(|record| {
                (record.access.partition, record.access.view, record.site)
            });
        }
    }
}

impl ClockedBarrier {
    fn forget(&mut self, common: &Clock) {
        self.changed_at.take_if(|at| common.knows(*at));
        self.landings.retain(|landing| !common.knows(landing.at));
        let Phases {
            members: [current, last, before_last],
            observers,
            stragglers,
            waits,
            uses,
            ..
        } = &mut self.phases;
        for epochs in [current, before_last, stragglers, waits, uses] {
            epochs.retain(|epoch| !common.knows(*epoch));
        }
        // The last phase's members also show that there is a phase to observe.
        if common.knows_any(observers) && common.first_unknown(&*last).is_none() {
            last.clear();
        }
        if last.is_empty() {
            observers.clear();
        }
    }
}
