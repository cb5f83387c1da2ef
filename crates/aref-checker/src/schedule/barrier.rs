//! One barrier in the clocked run, and the conditions under which every other order treats it alike.
//!
//! If they all hold, each arrival, copy and wait meets the same phase in every order. Each condition that fails
//! names what to hold back so that the [`Machine`](super::Machine) fails.

use smallvec::SmallVec;

use super::Hazard;
use super::clock::{Clock, ClockAxis, Epoch, Epochs, note_latest};
use super::suspicion::Suspicions;
use crate::program::{Engine, SiteId};
use crate::{Mbarrier, MbarrierError};

/// The clocked order itself fails at the current event, and cannot go on.
#[derive(Debug)]
pub(super) struct Failed;

impl From<MbarrierError> for Failed {
    fn from(_: MbarrierError) -> Self {
        Self
    }
}

/// The event that is being executed.
pub(super) struct Current<'a> {
    /// What its partition knows.
    pub clock: &'a mut Clock,
    pub now: Epoch,
    /// For each axis of groups, signals or phases, how many have been closed, sent or ended.
    pub started: &'a mut Clock,
    pub suspicions: &'a mut Suspicions,
}

/// A copy or a signal on its way to the barrier.
#[derive(Clone, Copy, Debug)]
pub(super) struct Landing {
    pub at: Epoch,
    pub site: SiteId,
    pub engine: Engine,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Arrival {
    /// When it reaches the barrier, which for a signal is later than its issue.
    pub at: Epoch,
    pub count: i32,
    pub bytes: i32,
    pub is_multicast: bool,
}

#[derive(Clone, Debug, Default)]
pub(super) struct ClockedBarrier {
    /// `None` while it is not valid.
    pub state: Option<Mbarrier>,
    /// The last init or invalidation.
    pub changed_at: Option<Epoch>,
    /// Its init, until an `inval_barrier` answers that.
    pub initialised_by: Option<SiteId>,
    /// Counts its ended phases, once a copy has signalled it: only a wait shows that a copy has landed.
    pub copy_axis: Option<ClockAxis>,
    /// The latest on each axis. They outlive its invalidation.
    pub landings: SmallVec<[Landing; 2]>,
    pub phases: Phases,
}

/// What has happened to a barrier since its init.
#[derive(Clone, Debug, Default)]
pub(super) struct Phases {
    /// The arrivals and landings of the current phase, of the last one, and of the one before that.
    pub members: [Epochs; 3],
    /// Each partition's first wait that saw the last phase end.
    pub observers: Epochs,
    /// Waits and reservations that nothing keeps ahead of the current phase's end so far.
    pub stragglers: Epochs,
    /// Each partition's latest wait, and its latest op of any kind.
    pub waits: Epochs,
    pub uses: Epochs,
    /// Whether it has had bytes, a reservation, or an arrival with a count other than one.
    pub is_weighted: bool,
    /// Whether timing decides which phase some arrival falls into. That is harmless only while nothing can tell.
    pub is_unordered: bool,
    /// What will be known when the current phase ends.
    pub gathered: Clock,
    /// What was known when the last phase ended.
    pub published: Clock,
}

impl ClockedBarrier {
    pub(super) fn blocks(&self, parity: bool) -> bool {
        self.state.is_some_and(|state| state.blocks(parity))
    }

    /// Notes an op on the barrier, which has to follow its init.
    fn touch(&mut self, current: &mut Current) -> Result<&mut Mbarrier, Failed> {
        let state = self.state.as_mut().ok_or(Failed)?;
        current
            .suspicions
            .require_after(current.clock, &self.changed_at);
        note_latest(&mut self.phases.uses, current.now);
        Ok(state)
    }

    pub(super) fn init(&mut self, current: &mut Current, count: i32) -> Result<(), Failed> {
        let state = Mbarrier::new(count)?;
        if self.state.is_some() {
            return Err(Failed);
        }
        let Current {
            clock, suspicions, ..
        } = current;
        let landings = self.landings.iter().map(|landing| &landing.at);
        suspicions.require_after(clock, self.changed_at.iter().chain(landings));
        if let Some(init) = self.initialised_by {
            suspicions.raise_on(Hazard::NotInvalidated, init, &[]);
        }
        *self = Self {
            state: Some(state),
            changed_at: Some(current.now),
            initialised_by: Some(suspicions.site),
            copy_axis: self.copy_axis,
            ..Self::default()
        };
        Ok(())
    }

    pub(super) fn invalidate(&mut self, current: &mut Current) -> Result<(), Failed> {
        self.state.ok_or(Failed)?;
        self.initialised_by = None;
        self.end(current);
        Ok(())
    }

    /// Ends its life, which needs every use to be over.
    pub(super) fn end(&mut self, current: &mut Current) {
        let was_freed = self.state.is_none() && self.initialised_by.is_some();
        if was_freed {
            return;
        }
        let Current {
            clock, suspicions, ..
        } = current;
        suspicions.require_after(clock, self.changed_at.iter().chain(&self.phases.uses));
        if self.state.take().is_none() {
            return;
        }
        self.landings.retain(|landing| !clock.knows(landing.at));
        for landing in &self.landings {
            if landing.engine == Engine::TensorCore {
                suspicions.raise_on(Hazard::LateCommit, landing.site, &[landing.at]);
            } else {
                suspicions.raise(Hazard::Protocol, None, &[landing.at]);
            }
        }
        self.changed_at = Some(current.now);
        self.phases = Phases::default();
    }

    pub(super) fn wait(&mut self, current: &mut Current) -> Result<(), Failed> {
        self.touch(current)?;
        let (phases, now) = (&mut self.phases, current.now);
        if phases.is_unordered {
            current.suspicions.raise(Hazard::Protocol, None, &[]);
        } else if let Some(early) = current.clock.first_unknown(&phases.members[2]) {
            // Until the phase before the awaited one has ended, the parity looks right too.
            current.suspicions.raise_early_wait(early);
        }
        current.clock.join(&phases.published);
        if phases
            .observers
            .iter()
            .all(|observer| observer.axis != now.axis)
        {
            note_latest(&mut phases.observers, now);
        }
        note_latest(&mut phases.stragglers, now);
        note_latest(&mut phases.waits, now);
        Ok(())
    }

    pub(super) fn arrive(&mut self, current: &mut Current, arrival: Arrival) -> Result<(), Failed> {
        let ends_phase = self.touch(current)?.arrive(arrival.count, arrival.bytes)?;
        let phases = &mut self.phases;
        phases.is_weighted |= arrival.count != 1 || arrival.bytes != 0;
        // A signal lands after the earlier ones of its engine.
        let mut last_phase = phases.members[1].iter();
        let follows_last_phase =
            last_phase.all(|&member| current.clock.knows(member) || arrival.at.implies(member));
        if !follows_last_phase || phases.is_unordered {
            phases.arrive_unordered(current);
        } else if !arrival.is_multicast {
            phases.require_observer(current.clock, current.suspicions);
        }
        phases.gather(current.clock, arrival.at);
        if ends_phase && arrival.is_multicast {
            // It may come before the wait for the last phase, but may not end this one before that.
            phases.require_observer(&phases.gathered, current.suspicions);
        }
        self.settle(current, ends_phase);
        Ok(())
    }

    /// Counts a signal that raises the pending count now, and lowers it again at `at`.
    pub(super) fn reserve(&mut self, current: &mut Current, at: Epoch) -> Result<(), Failed> {
        self.touch(current)?;
        let phases = &mut self.phases;
        phases.is_weighted = true;
        if phases.is_unordered || current.clock.first_unknown(&phases.members[1]).is_some() {
            phases.arrive_unordered(current);
        } else {
            phases.require_observer(current.clock, current.suspicions);
        }
        phases.gather(current.clock, at);
        note_latest(&mut phases.stragglers, current.now);
        Ok(())
    }

    /// Counts the bytes of a copy that is known to have landed at `at`.
    pub(super) fn deliver(
        &mut self,
        current: &mut Current,
        at: Epoch,
        bytes: i32,
    ) -> Result<(), Failed> {
        let ends_phase = self.touch(current)?.deliver(bytes)?;
        let phases = &mut self.phases;
        phases.is_weighted = true;
        if phases.is_unordered {
            current.suspicions.raise(Hazard::Protocol, None, &[]);
        }
        if let Some(member) = current.clock.first_unknown(&phases.members[1]) {
            current
                .suspicions
                .raise(Hazard::Protocol, None, &[member, at]);
        }
        phases.gather(current.clock, at);
        self.settle(current, ends_phase);
        Ok(())
    }

    pub(super) fn note_landing(&mut self, landing: Landing) {
        match self
            .landings
            .binary_search_by_key(&landing.at.axis, |other| other.at.axis)
        {
            Ok(position) => self.landings[position] = landing,
            Err(position) => self.landings.insert(position, landing),
        }
    }

    fn settle(&mut self, current: &mut Current, ends_phase: bool) {
        if !ends_phase {
            return;
        }
        let phases = &mut self.phases;
        if let Some(&straggler) = phases.stragglers.first() {
            current
                .suspicions
                .raise(Hazard::Protocol, None, &[straggler]);
        }
        if let Some(axis) = self.copy_axis {
            current.started.tick(axis);
        }
        phases.published.join(&phases.gathered);
        phases.members.rotate_right(1);
        phases.members[0].clear();
        phases.observers.clear();
        phases.stragglers.clear();
    }
}

impl Phases {
    fn require_observer(&self, clock: &Clock, suspicions: &mut Suspicions) {
        if !self.members[1].is_empty() && !clock.knows_any(&self.observers) {
            suspicions.raise(Hazard::UnobservedPhase, None, &self.observers);
        }
    }

    /// Arrivals of one each may change places if every wait is over before them. Otherwise timing decides what a
    /// wait sees, or whether a count fits.
    fn arrive_unordered(&mut self, current: &mut Current) {
        let can_be_told = self.is_weighted || current.clock.first_unknown(&self.waits).is_some();
        let hazard = if can_be_told {
            Hazard::Protocol
        } else {
            Hazard::UnobservedPhase
        };
        current.suspicions.raise(hazard, None, &self.observers);
        self.is_unordered |= !can_be_told;
    }

    fn gather(&mut self, clock: &Clock, at: Epoch) {
        self.stragglers.retain(|straggler| !clock.knows(*straggler));
        self.gathered.join(clock);
        self.gathered.learn(at);
        note_latest(&mut self.members[0], at);
    }
}
