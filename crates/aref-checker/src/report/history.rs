//! What a run that is to be reported has read, and in which trips its events came.

use smallvec::SmallVec;

use crate::program::{LoopId, PartitionId, Program};
use crate::schedule::EventId;

/// Each loop around an event, with the number of its trip.
type Trips = SmallVec<[(LoopId, u32); 2]>;

#[derive(Default)]
pub(crate) struct History {
    /// The values that each input has given.
    pub read: Vec<Vec<i64>>,
    /// For each event of each partition.
    trips: Vec<Vec<Trips>>,
}

impl History {
    /// Notes the next event of `partition`, at the instruction `place`. `started` counts the trips of each loop.
    pub fn note(
        &mut self,
        program: &Program,
        partition: PartitionId,
        place: usize,
        started: &[i64],
    ) {
        let mut around = Trips::new();
        for (index, looping) in program.loops.iter().enumerate() {
            if (looping.head..looping.exit).contains(&place) && started[index] > 0 {
                around.push((LoopId::new(index), started[index] as u32));
            }
        }
        around.sort_by_key(|(looping, _)| program.loops[looping.index()].head);
        self.trips.resize(program.partitions.len(), Vec::new());
        self.trips[partition.index()].push(around);
    }

    /// Outermost first.
    pub(super) fn trips(&self, id: EventId) -> &[(LoopId, u32)] {
        let own = self.trips.get(id.partition.index());
        own.and_then(|own| own.get(id.index as usize))
            .map_or(&[], |trips| trips)
    }
}
