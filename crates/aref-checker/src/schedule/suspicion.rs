//! What the clocked run has against a kernel, before the machine has confirmed it.

use super::EventId;
use super::clock::{Clock, Epoch, Epochs};
use crate::program::{BarrierId, SiteId};

/// The ways in which a schedule can go wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Hazard {
    /// A hang, or a use of a barrier after which the machine cannot go on.
    Protocol,
    Race,
    MissingFence,
    /// An allocation takes the bytes of a dead one that is still in use.
    Reuse,
    UseAfterFree,
    /// A CTA ends while its memory is in use.
    OutlivesCta,
    Misaligned,
    /// An op that is wrong in every schedule.
    Misuse,
    /// A race, if two views overlap, which is not known.
    PossibleRace,
    PossiblyMissingFence,
    /// A commit lands on a barrier that is no longer valid.
    LateCommit,
    UnobservedPhase,
    /// Two ops of one partition conflict unless the tensor core takes them in order.
    TensorCoreOrder,
    /// An allocation takes the bytes of a barrier that was never invalidated.
    NotInvalidated,
}

impl Hazard {
    pub(crate) fn is_warning(self) -> bool {
        matches!(
            self,
            Self::LateCommit | Self::UnobservedPhase | Self::TensorCoreOrder | Self::NotInvalidated
        )
    }
}

/// Tells findings apart. It is the same in every run that has the finding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Key {
    pub hazard: Hazard,
    /// The op at fault, and the earlier op that it meets if each such pair is a finding of its own.
    pub(super) site: SiteId,
    pub(super) other: Option<SiteId>,
}

impl Key {
    /// Whether it rules out an `ok`.
    pub(crate) fn is_error(self) -> bool {
        !self.hazard.is_warning()
    }
}

/// A reason to believe that some order fails.
#[derive(Clone, Debug)]
pub(crate) struct Suspicion {
    pub key: Key,
    /// The event that raised it, and how many steps the run had taken once that was executed.
    pub(super) at: EventId,
    pub(super) steps: usize,
    /// The barrier whose phases are in doubt.
    pub(super) barrier: Option<BarrierId>,
    /// What the event need not wait for. Empty if this very order fails.
    pub(super) hold_back: Epochs,
    /// Whether the event itself, a wait, has to be held back as well.
    pub(super) holds_itself: bool,
}

/// The first suspicion with each key, and the event that is being executed.
#[derive(Clone, Debug)]
pub(super) struct Suspicions {
    pub all: Vec<Suspicion>,
    pub at: EventId,
    pub site: SiteId,
    pub steps: usize,
    pub barrier: Option<BarrierId>,
}

impl Suspicions {
    /// Suspects the current event, perhaps together with an earlier op.
    pub(super) fn raise(&mut self, hazard: Hazard, other: Option<SiteId>, hold_back: &[Epoch]) {
        self.add(
            Key {
                hazard,
                site: self.site,
                other,
            },
            hold_back,
            false,
        );
    }

    /// Suspects an earlier op, whatever the current event is.
    pub(super) fn raise_on(&mut self, hazard: Hazard, site: SiteId, hold_back: &[Epoch]) {
        self.add(
            Key {
                hazard,
                site,
                other: None,
            },
            hold_back,
            false,
        );
    }

    /// Suspects the current event unless it follows all of `epochs`.
    pub(super) fn require_after<'a>(
        &mut self,
        clock: &Clock,
        epochs: impl IntoIterator<Item = &'a Epoch>,
    ) {
        if let Some(unknown) = clock.first_unknown(epochs) {
            self.raise(Hazard::Protocol, None, &[unknown]);
        }
    }

    /// Suspects the current event, a wait, of being free to pass before `epoch`.
    pub(super) fn raise_early_wait(&mut self, epoch: Epoch) {
        self.add(
            Key {
                hazard: Hazard::Protocol,
                site: self.site,
                other: None,
            },
            &[epoch],
            true,
        );
    }

    fn add(&mut self, key: Key, hold_back: &[Epoch], holds_itself: bool) {
        if self.all.iter().all(|known| known.key != key) {
            self.all.push(Suspicion {
                key,
                at: self.at,
                steps: self.steps,
                barrier: self.barrier,
                hold_back: hold_back.into(),
                holds_itself,
            });
        }
    }
}
