//! What the machine's steps do to shared and tensor memory.

use super::{Failure, Transition, insert_sorted};
use crate::program::{AllocationId, Engine, Event, Memory, PartitionId};
use crate::schedule::{Access, EventId, Hazard, Traces};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Open {
    pub id: EventId,
    /// How many groups its engine has closed since it started.
    pub commits: u32,
}

impl Open {
    fn is_given_to(&self, traces: &Traces, partition: PartitionId, engine: Engine) -> bool {
        self.id.partition == partition && access_of(traces, self.id).engine == engine
    }
}

fn access_of(traces: &Traces, id: EventId) -> Access {
    Access::of(traces[id].event, id.partition).expect("only accesses are open or unfenced")
}

impl Transition<'_> {
    /// Meets each open access that `hazard_of` has something against.
    fn meet_open(&mut self, hazard_of: impl Fn(&Access) -> Option<Hazard>) -> Result<(), Failure> {
        for position in 0..self.machine.open.len() {
            let earlier = self.machine.open[position].id;
            if let Some(hazard) = hazard_of(&access_of(self.traces, earlier)) {
                self.meet_earlier(hazard, earlier)?;
            }
        }
        Ok(())
    }

    /// Freeing twice is allowed: it emits no code, and Triton's pipeliner does it.
    pub(super) fn check_allocated(&mut self, event: Event) -> Result<(), Failure> {
        let views = self.views;
        let Some(access) = Access::claiming(event, self.id.partition, views) else {
            return Ok(());
        };
        let (allocation, ctas) = (views.allocation(access.view), views.ctas(access.view));
        let mut freed = self.machine.freed.iter();
        match freed.find(|&&(other, cta, _)| other == allocation && ctas.contains(cta)) {
            Some(&(_, _, free)) => self.meet_earlier(Hazard::UseAfterFree, free),
            None => Ok(()),
        }
    }

    /// Meets what still uses the allocations that may have had the bytes that the event touches.
    pub(super) fn claim_bytes(&mut self, event: Event) -> Result<(), Failure> {
        let views = self.views;
        let Some(new) = Access::claiming(event, self.id.partition, views) else {
            return Ok(());
        };
        let ctas = new.claimed_ctas(views);
        for &dead in &views.program().allocations[views.allocation(new.view).index()].shares_with {
            self.meet_open(|open| {
                let is_in_dead =
                    views.allocation(open.view) == dead && views.ctas(open.view).meets(ctas);
                if is_in_dead {
                    open.reuse_by(&new, views)
                } else {
                    None
                }
            })?;
            ctas.ranks()
                .try_for_each(|cta| self.claim_barriers(dead, cta, &new))?;
        }
        Ok(())
    }

    pub(super) fn start_access(&mut self, event: Event) -> Result<(), Failure> {
        let (traces, views, id) = (self.traces, self.views, self.id);
        let Some(new) = Access::of(event, id.partition) else {
            return Ok(());
        };
        if new.is_misaligned(views) {
            self.meet(Failure::Misaligned)?;
        }
        self.meet_open(|open| open.race_with(&new, views))?;
        for position in 0..self.machine.unfenced.len() {
            let earlier = self.machine.unfenced[position];
            if let Some(hazard) = access_of(traces, earlier).unfenced_before(&new, views) {
                self.meet_earlier(hazard, earlier)?;
            }
        }
        // The same access again ends no sooner than its twin, so the twin need not be kept.
        let machine = &mut *self.machine;
        machine
            .open
            .retain(|open| access_of(traces, open.id) != new);
        insert_sorted(&mut machine.open, Open { id, commits: 0 });
        if new.awaits_fence(views) {
            machine
                .unfenced
                .retain(|&earlier| access_of(traces, earlier) != new);
            insert_sorted(&mut machine.unfenced, id);
        }
        Ok(())
    }

    pub(super) fn close_group(&mut self, engine: Engine) {
        for open in &mut self.machine.open {
            if open.is_given_to(self.traces, self.id.partition, engine) {
                open.commits += 1;
            }
        }
    }

    pub(super) fn finish_accesses(&mut self, engine: Engine, is_done: impl Fn(&Open) -> bool) {
        let (traces, partition) = (self.traces, self.id.partition);
        self.machine
            .open
            .retain(|open| !(open.is_given_to(traces, partition, engine) && is_done(open)));
    }

    pub(super) fn allocate(&mut self, allocation: AllocationId, is_new: bool) {
        let (traces, views, cta) = (self.traces, self.views, self.cta());
        self.machine
            .freed
            .retain(|&(other, its_cta, _)| (other, its_cta) != (allocation, cta));
        if is_new {
            let is_elsewhere = |id: EventId| {
                let view = access_of(traces, id).view;
                views.allocation(view) != allocation || !views.ctas(view).contains(cta)
            };
            self.machine.open.retain(|open| is_elsewhere(open.id));
            self.machine.unfenced.retain(|&id| is_elsewhere(id));
        }
        self.end_barriers(allocation);
    }

    pub(super) fn free(&mut self, allocation: AllocationId) {
        let cta = self.cta();
        if self
            .machine
            .freed
            .iter()
            .all(|&(other, its_cta, _)| (other, its_cta) != (allocation, cta))
        {
            insert_sorted(&mut self.machine.freed, (allocation, cta, self.id));
        }
        self.end_barriers(allocation);
    }

    pub(super) fn end_cta(&mut self) -> Result<(), Failure> {
        let (views, cta, partition) = (self.views, self.cta(), self.id.partition);
        self.meet_open(|open| {
            open.outlives(cta, partition, views)
                .then_some(Hazard::OutlivesCta)
        })?;
        for (index, allocation) in views.program().allocations.iter().enumerate() {
            if allocation.memory != Memory::Cluster {
                self.free(AllocationId::new(index));
            }
        }
        Ok(())
    }
}
