//! When two accesses get in each other's way. The machine and the clocked run both go by these rules.

use super::Hazard;
use crate::program::{Ctas, Engine, Event, Memory, Overlap, PartitionId, Use, ViewId, Views};

/// The memory access that an event starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Access {
    pub partition: PartitionId,
    pub view: ViewId,
    pub engine: Engine,
    pub usage: Use,
}

impl Access {
    pub(crate) fn of(event: Event, partition: PartitionId) -> Option<Self> {
        let (view, engine, usage) = match event {
            Event::Access {
                view,
                engine,
                usage,
            } => (view, engine, usage),
            Event::Copy { view, engine, .. } => (view, engine, Use::Write),
            Event::Free { view } => (view, Engine::Thread, Use::Free),
            _ => return None,
        };
        Some(Self {
            partition,
            view,
            engine,
            usage,
        })
    }

    /// What an event does to bytes that a dead allocation may have had. An init writes them too.
    pub(super) fn claiming(event: Event, partition: PartitionId, views: &Views) -> Option<Self> {
        match event {
            Event::Init { barrier, .. } => Some(Self {
                partition,
                view: views.barrier_view(barrier),
                engine: Engine::Thread,
                usage: Use::Write,
            }),
            Event::Free { .. } => None,
            _ => Self::of(event, partition),
        }
    }

    /// The CTAs in which it has to follow all uses of the allocations that had its bytes.
    pub(super) fn claimed_ctas(&self, views: &Views) -> Ctas {
        let program = views.program();
        if program.guards_reuse_in_peers && self.engine.is_async_proxy() {
            Ctas::only(program.partitions[self.partition.index()].cta)
        } else {
            views.ctas(self.view)
        }
    }

    pub(super) fn is_misaligned(&self, views: &Views) -> bool {
        matches!(self.engine, Engine::TmaLoad | Engine::TmaStore)
            && views.misalignment(self.view).is_some()
    }

    /// Whether it is still under way when `cta` ends, given that it is not finished and that `by` ends the CTA.
    pub(super) fn outlives(&self, cta: usize, by: PartitionId, views: &Views) -> bool {
        let is_over = self.engine == Engine::Thread && self.partition == by;
        !is_over && views.ctas(self.view).contains(cta)
    }

    fn share_tensor_core(&self, next: &Self) -> bool {
        self.partition == next.partition
            && self.engine == Engine::TensorCore
            && next.engine == Engine::TensorCore
    }

    /// Whether `self` has to be finished before `next` starts, if they overlap.
    fn must_finish_before(&self, next: &Self) -> bool {
        let is_in_order = if self.share_tensor_core(next) {
            self.usage
                .is_pipelined_before(next.usage, self.view == next.view)
        } else {
            self.partition == next.partition && self.engine == Engine::Thread
        };
        self.usage.conflicts_with(next.usage) && !is_in_order
    }

    /// What is wrong if `next`, in the same allocation, starts before `self` is finished.
    pub(super) fn race_with(&self, next: &Self, views: &Views) -> Option<Hazard> {
        if !self.must_finish_before(next) {
            return None;
        }
        match views.overlap(self.view, next.view) {
            Overlap::No => None,
            _ if self.share_tensor_core(next) => Some(Hazard::TensorCoreOrder),
            Overlap::Yes => Some(Hazard::Race),
            Overlap::Unknown => Some(Hazard::PossibleRace),
        }
    }

    /// What is wrong if `next`, in an allocation that shares bytes with this one's, starts before `self` is finished.
    pub(super) fn reuse_by(&self, next: &Self, views: &Views) -> Option<Hazard> {
        if self.usage == Use::Free
            || !self.must_finish_before(next)
            || !views.may_coincide(self.view, next.view)
        {
            None
        } else if self.share_tensor_core(next) {
            Some(Hazard::TensorCoreOrder)
        } else {
            Some(Hazard::Reuse)
        }
    }

    /// Whether a later async-proxy access may need a fence after it.
    pub(super) fn awaits_fence(&self, views: &Views) -> bool {
        !self.engine.is_async_proxy()
            && self.usage != Use::Free
            && views.memory(self.view) == Memory::Shared
    }

    /// What is wrong if `next` follows `self` with no proxy fence between them.
    pub(super) fn unfenced_before(&self, next: &Self, views: &Views) -> Option<Hazard> {
        let needs_fence = next.engine.is_async_proxy()
            && self.awaits_fence(views)
            && self.usage.conflicts_with(next.usage)
            && (self.usage != Use::Read || views.program().fences_reads);
        if !needs_fence {
            return None;
        }
        match views.overlap(self.view, next.view) {
            Overlap::No => None,
            Overlap::Yes => Some(Hazard::MissingFence),
            Overlap::Unknown => Some(Hazard::PossiblyMissingFence),
        }
    }
}
