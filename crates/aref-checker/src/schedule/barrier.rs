//! One barrier in the clocked run, and the conditions under which every other order treats it alike.
//!
//! If they all hold, each arrival, copy and wait meets the same phase in every order. Each condition that fails
//! names what to hold back so that the [`Machine`](super::Machine) fails.

use smallvec::smallvec;

use super::clock::{Clock, Epoch, Epochs, Lane, note_latest};
use crate::program::MAX_COUNT;

/// A reason to believe that some order fails.
#[derive(Clone, Debug, Default)]
pub(crate) struct Suspicion {
    /// What the current step need not wait for. Empty if this very order fails.
    pub(super) hold_back: Epochs,
    /// Whether the current step, a wait, has to be held back as well.
    pub(super) holds_current: bool,
}

impl Suspicion {
    pub(super) fn unordered_with(hold_back: Epochs) -> Self {
        Self {
            hold_back,
            holds_current: false,
        }
    }
}

pub(super) fn require(condition: bool) -> Result<(), Suspicion> {
    if condition {
        Ok(())
    } else {
        Err(Suspicion::default())
    }
}

fn require_known<'a>(
    clock: &Clock,
    epochs: impl IntoIterator<Item = &'a Epoch>,
) -> Result<(), Suspicion> {
    match epochs.into_iter().find(|&&epoch| !clock.knows(epoch)) {
        Some(&epoch) => Err(Suspicion::unordered_with(smallvec![epoch])),
        None => Ok(()),
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct ClockedBarrier {
    pub is_valid: bool,
    pub is_odd_phase: bool,
    pub expected: i32,
    pub pending: i32,
    pub bytes: i64,
    /// The last init or invalidation.
    pub changed_at: Option<Epoch>,
    /// Counts its ended phases, once a copy has signalled it: only a wait shows that a copy has landed.
    pub copy_lane: Option<Lane>,
    /// The arrivals and landings of the current phase, of the last one, and of the one before that.
    pub members: [Epochs; 3],
    /// Each partition's first wait that saw the last phase end.
    pub observers: Epochs,
    /// Waits and reservations that nothing keeps ahead of the current phase's end so far.
    pub stragglers: Epochs,
    /// What will be known when the current phase ends.
    pub gathered: Clock,
    /// What was known when the last phase ended.
    pub published: Clock,
}

impl ClockedBarrier {
    pub(super) fn blocks(&self, parity: bool) -> bool {
        self.is_valid && self.is_odd_phase == parity
    }

    fn require_valid(&self, clock: &Clock) -> Result<(), Suspicion> {
        require(self.is_valid)?;
        require_known(clock, &self.changed_at)
    }

    pub(super) fn init(&mut self, clock: &Clock, now: Epoch, count: i32) -> Result<(), Suspicion> {
        require(!self.is_valid && (1..=MAX_COUNT).contains(&count))?;
        require_known(clock, &self.changed_at)?;
        let copy_lane = self.copy_lane;
        *self = Self {
            is_valid: true,
            expected: count,
            pending: count,
            changed_at: Some(now),
            copy_lane,
            ..Self::default()
        };
        Ok(())
    }

    /// Ends its life, which needs every use to be over.
    pub(super) fn reclaim(&mut self, clock: &Clock, now: Epoch) -> Result<(), Suspicion> {
        require_known(clock, &self.changed_at)?;
        if self.is_valid {
            require_known(
                clock,
                self.members[1]
                    .iter()
                    .chain(&self.members[0])
                    .chain(&self.stragglers),
            )?;
            *self = Self {
                changed_at: Some(now),
                copy_lane: self.copy_lane,
                ..Self::default()
            };
        }
        Ok(())
    }

    pub(super) fn wait(&mut self, clock: &mut Clock, now: Epoch) -> Result<(), Suspicion> {
        self.require_valid(clock)?;
        // Until the phase before the awaited one has ended, the parity looks right too.
        require_known(clock, &self.members[2]).map_err(|early| Suspicion {
            holds_current: true,
            ..early
        })?;
        clock.join(&self.published);
        if self
            .observers
            .iter()
            .all(|observer| observer.lane != now.lane)
        {
            self.observers.push(now);
        }
        note_latest(&mut self.stragglers, now);
        Ok(())
    }

    fn require_observed(&self, clock: &Clock) -> Result<(), Suspicion> {
        self.require_valid(clock)?;
        if self.members[1].is_empty()
            || self.observers.iter().any(|&observer| clock.knows(observer))
        {
            Ok(())
        } else {
            Err(Suspicion::unordered_with(self.observers.clone()))
        }
    }

    /// Counts an arrival that was issued at `clock` and happens at `at`.
    pub(super) fn arrive(
        &mut self,
        clock: &Clock,
        at: Epoch,
        count: i32,
        bytes: i32,
    ) -> Result<(), Suspicion> {
        self.require_observed(clock)?;
        require((1..=self.pending).contains(&count) && (0..=MAX_COUNT).contains(&bytes))?;
        self.pending -= count;
        self.bytes += i64::from(bytes);
        self.stragglers.retain(|straggler| !clock.knows(*straggler));
        self.gather(clock, at);
        Ok(())
    }

    /// Counts a signal that raises the pending count `now` and lowers it again at `at`.
    pub(super) fn reserve(
        &mut self,
        clock: &Clock,
        now: Epoch,
        at: Epoch,
    ) -> Result<(), Suspicion> {
        self.require_observed(clock)?;
        note_latest(&mut self.stragglers, now);
        self.gather(clock, at);
        Ok(())
    }

    pub(super) fn require_ready_for_copy(&self, clock: &Clock) -> Result<(), Suspicion> {
        self.require_valid(clock)?;
        require_known(clock, &self.members[1])
    }

    /// Counts the bytes of a copy that was issued at `clock`, and is known to have landed at `at`.
    pub(super) fn deliver(&mut self, clock: &Clock, at: Epoch, bytes: i32) {
        self.bytes -= i64::from(bytes);
        self.stragglers.retain(|straggler| !clock.knows(*straggler));
        self.gather(clock, at);
    }

    fn gather(&mut self, clock: &Clock, at: Epoch) {
        self.gathered.join(clock);
        self.gathered.learn(at);
        note_latest(&mut self.members[0], at);
    }

    /// Ends the phase if nothing more is due, and counts that in `started`.
    pub(super) fn settle(&mut self, started: &mut Clock) -> Result<(), Suspicion> {
        if self.pending > 0 || self.bytes > 0 {
            return Ok(());
        }
        require(self.bytes == 0)?;
        if let Some(&straggler) = self.stragglers.first() {
            return Err(Suspicion::unordered_with(smallvec![straggler]));
        }
        if let Some(lane) = self.copy_lane {
            started.tick(lane);
        }
        self.is_odd_phase = !self.is_odd_phase;
        self.pending = self.expected;
        self.published.join(&self.gathered);
        self.members.rotate_right(1);
        self.members[0].clear();
        self.observers.clear();
        Ok(())
    }
}
