//! What the machine's steps do to barriers.

use super::{Failure, Transition};
use crate::program::{AllocationId, BarrierId, Engine, Event, Memory};
use crate::schedule::{Access, EventId, Hazard};
use crate::{Mbarrier, MbarrierError};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct BarrierState {
    /// `None` while it is not valid.
    pub state: Option<Mbarrier>,
    /// Whether a wait has passed since the phase began, or the phase is the first.
    is_observed: bool,
    /// Its init, until an `inval_barrier` answers that.
    initialised_by: Option<EventId>,
    ended_by: Option<EventId>,
}

fn failure_of(error: MbarrierError, barrier: BarrierId) -> Failure {
    match error {
        MbarrierError::CountOutOfRange(count) => Failure::CountOutOfRange(count),
        MbarrierError::TooManyArrivals => Failure::TooManyArrivals(barrier),
        MbarrierError::TooManyBytes => Failure::TooManyBytes(barrier),
    }
}

impl Transition<'_> {
    pub(super) fn valid(&mut self, barrier: BarrierId) -> Result<&mut Mbarrier, Failure> {
        let BarrierState {
            state, ended_by, ..
        } = &mut self.machine.barriers[barrier.index()];
        state.as_mut().ok_or(Failure::InvalidBarrier {
            barrier,
            ended_by: *ended_by,
        })
    }

    /// The copies and signals that are still to land on a barrier.
    fn flying_to(&self, barrier: BarrierId) -> Vec<EventId> {
        let reaches = |id: &EventId| {
            let target = self.traces[*id].event.barrier();
            target.is_some_and(|target| self.views.members(target).contains(&barrier))
        };
        self.machine
            .flying
            .iter()
            .copied()
            .filter(reaches)
            .collect()
    }

    pub(super) fn init(&mut self, barrier: BarrierId, count: i32) -> Result<(), Failure> {
        let fresh = Mbarrier::new(count).map_err(|error| failure_of(error, barrier))?;
        let before = self.machine.barriers[barrier.index()];
        if before.state.is_some() {
            return Err(Failure::SecondInit);
        }
        if let Some(&signal) = self.flying_to(barrier).first() {
            return Err(Failure::InitUnderSignal { signal });
        }
        if let Some(init) = before.initialised_by {
            self.meet_earlier(Hazard::NotInvalidated, init)?;
        }
        self.machine.barriers[barrier.index()] = BarrierState {
            state: Some(fresh),
            is_observed: true,
            initialised_by: Some(self.id),
            ended_by: None,
        };
        Ok(())
    }

    pub(super) fn invalidate(&mut self, barrier: BarrierId) -> Result<(), Failure> {
        self.valid(barrier)?;
        self.machine.barriers[barrier.index()] = BarrierState {
            ended_by: Some(self.id),
            ..BarrierState::default()
        };
        Ok(())
    }

    /// Ends the life of an allocation's barriers, with no `inval_barrier`.
    pub(super) fn end_barriers(&mut self, allocation: AllocationId) {
        for barrier in self.views.barriers_in(allocation, self.cta()) {
            if let Some(barrier) = self.machine.barriers.get_mut(barrier.index())
                && barrier.state.take().is_some()
            {
                barrier.ended_by = Some(self.id);
            }
        }
    }

    /// Meets what is left of the barriers of a dead allocation, whose bytes the access `new` may take.
    pub(super) fn claim_barriers(
        &mut self,
        dead: AllocationId,
        cta: usize,
        new: &Access,
    ) -> Result<(), Failure> {
        let views = self.views;
        for barrier in views.barriers_in(dead, cta) {
            if !views.may_coincide(views.barrier_view(barrier), new.view) {
                continue;
            }
            for flying in self.flying_to(barrier) {
                self.meet_earlier(Hazard::Reuse, flying)?;
            }
            if let Some(init) = self
                .machine
                .barriers
                .get(barrier.index())
                .and_then(|state| state.initialised_by)
                && cta == self.cta()
                && views.memory(new.view) != Memory::Scratch
            {
                self.meet_earlier(Hazard::NotInvalidated, init)?;
            }
        }
        Ok(())
    }

    pub(super) fn observe(&mut self, barrier: BarrierId) -> Result<(), Failure> {
        self.valid(barrier)?;
        self.machine.barriers[barrier.index()].is_observed = true;
        Ok(())
    }

    fn require_observed(
        &mut self,
        barrier: BarrierId,
        failure: fn(BarrierId) -> Failure,
    ) -> Result<(), Failure> {
        if self.machine.barriers[barrier.index()].is_observed {
            return Ok(());
        }
        self.meet(failure(barrier))
    }

    /// Issues a signal, which may first add to the pending count.
    pub(super) fn send(&mut self, to: BarrierId, reserved: Option<i32>) -> Result<(), Failure> {
        for &barrier in self.views.members(to) {
            self.valid(barrier)?;
            if let Some(count) = reserved {
                self.require_observed(barrier, Failure::UnobservedPhase)?;
                self.valid(barrier)?.reserve(count);
            }
        }
        Ok(())
    }

    /// Lands a signal.
    pub(super) fn signal(
        &mut self,
        to: BarrierId,
        engine: Engine,
        count: i32,
    ) -> Result<(), Failure> {
        let members = self.views.members(to);
        for &barrier in members {
            match self.machine.barriers[barrier.index()].ended_by {
                Some(end) if engine == Engine::TensorCore => {
                    self.meet_earlier(Hazard::LateCommit, end)?
                }
                _ => self.arrive(barrier, count, 0, members.len() > 1)?,
            }
        }
        Ok(())
    }

    /// A multicast commit may come before the wait for the last phase, as long as it does not end this one.
    pub(super) fn arrive(
        &mut self,
        barrier: BarrierId,
        count: i32,
        bytes: i32,
        is_multicast: bool,
    ) -> Result<(), Failure> {
        let mut next = *self.valid(barrier)?;
        let outcome = next.arrive(count, bytes);
        match outcome {
            Ok(false) if is_multicast => self.require_observed(barrier, Failure::EarlyMulticast)?,
            Ok(_) => self.require_observed(barrier, Failure::UnobservedPhase)?,
            Err(_) => {}
        }
        self.settle(barrier, next, outcome)
    }

    pub(super) fn deliver(&mut self, barrier: BarrierId, bytes: i32) -> Result<(), Failure> {
        let mut next = *self.valid(barrier)?;
        let outcome = next.deliver(bytes);
        self.settle(barrier, next, outcome)
    }

    /// Moves a barrier to its next state. If that is in a new phase, nothing may be left over from the old one.
    fn settle(
        &mut self,
        barrier: BarrierId,
        next: Mbarrier,
        outcome: Result<bool, MbarrierError>,
    ) -> Result<(), Failure> {
        let before = *self.valid(barrier)?;
        if outcome == Ok(true) {
            self.check_phase_end(barrier, before)?;
            self.machine.barriers[barrier.index()].is_observed = false;
        }
        *self.valid(barrier)? = next;
        outcome
            .map(drop)
            .map_err(|error| failure_of(error, barrier))
    }

    fn check_phase_end(&self, barrier: BarrierId, before: Mbarrier) -> Result<(), Failure> {
        let traces = self.traces;
        let mut flying = self.flying_to(barrier).into_iter();
        if let Some(copy) = flying.find(|&id| matches!(traces[id].event, Event::Copy { .. })) {
            return Err(Failure::CopyOutlivesPhase { barrier, copy });
        }
        let could_pass = |id: &EventId| match traces.get(*id).map(|placed| placed.event) {
            Some(Event::Wait {
                barrier: awaited,
                parity,
            }) => awaited == barrier && !before.blocks(parity),
            _ => false,
        };
        let mut waiting = traces
            .partitions()
            .filter_map(|partition| self.machine.next_of(partition));
        match waiting.find(could_pass) {
            Some(wait) => Err(Failure::Lapped { barrier, wait }),
            None => Ok(()),
        }
    }
}
