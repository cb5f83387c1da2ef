//! The accesses of the clocked run that a later one might still conflict with.

use super::barrier::Current;
use super::clock::{Clock, Epoch, Epochs};
use super::{Access, Hazard};
use crate::program::{AllocationId, Engine, PartitionId, Program, SiteId, Use, Views};

#[derive(Clone, Debug)]
pub(super) struct Record {
    pub access: Access,
    pub site: SiteId,
    /// Any of these shows that it has finished.
    pub finished_at: Epochs,
    /// For an access that awaits a proxy fence: its event, and what shows that a fence has come after that.
    pub fence: Option<(Epoch, Epoch)>,
}

impl Record {
    fn has_finished(&self, clock: &Clock) -> bool {
        clock.knows_any(&self.finished_at)
    }

    /// Raises a suspicion if the access `new`, in the same allocation, conflicts with it.
    fn check(&self, new: &Access, views: &Views, current: &mut Current) {
        if !self.has_finished(current.clock)
            && let Some(hazard) = self.access.race_with(new, views)
        {
            current
                .suspicions
                .raise(hazard, Some(self.site), &self.finished_at);
        } else if let Some((event, fenced)) = self.fence
            && !current.clock.knows(fenced)
            && let Some(hazard) = self.access.unfenced_before(new, views)
        {
            current.suspicions.raise(hazard, Some(self.site), &[event]);
        }
    }
}

/// One allocation in one CTA.
#[derive(Clone, Debug, Default)]
pub(super) struct Buffer {
    pub records: Vec<Record>,
    pub is_freed: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Buffers {
    pub all: Vec<Buffer>,
    pub ctas: usize,
}

impl Buffers {
    pub(super) fn new(program: &Program) -> Self {
        let ctas = program.ctas();
        Self {
            all: vec![Buffer::default(); program.allocations.len() * ctas],
            ctas,
        }
    }

    pub(super) fn get(&mut self, allocation: AllocationId, cta: usize) -> &mut Buffer {
        &mut self.all[allocation.index() * self.ctas + cta]
    }

    pub(super) fn start(&mut self, new: &Record, views: &Views, current: &mut Current) {
        let access = &new.access;
        if access.is_misaligned(views) {
            current.suspicions.raise(Hazard::Misaligned, None, &[]);
        }
        let excludes_all = !matches!(access.usage, Use::Read | Use::Atomic | Use::Free);
        for cta in views.ctas(access.view).ranks() {
            let buffer = self.get(views.allocation(access.view), cta);
            // Freeing twice is allowed: it emits no code, and Triton's pipeliner does it.
            if buffer.is_freed && access.usage != Use::Free {
                current.suspicions.raise(Hazard::UseAfterFree, None, &[]);
            }
            buffer.records.retain(|record| {
                record.check(access, views, current);
                // Whatever would conflict with a dropped record conflicts with the new one too.
                let is_hidden = excludes_all
                    && record.has_finished(current.clock)
                    && views.covers(access.view, record.access.view);
                record.access != *access && !is_hidden
            });
            buffer.records.push(new.clone());
        }
    }

    /// Requires that nothing uses `dead` any more where the access `new` may take its bytes.
    pub(super) fn reuse(
        &mut self,
        dead: AllocationId,
        cta: usize,
        new: &Access,
        views: &Views,
        current: &mut Current,
    ) {
        for record in &self.get(dead, cta).records {
            if !record.has_finished(current.clock)
                && let Some(hazard) = record.access.reuse_by(new, views)
            {
                current
                    .suspicions
                    .raise_on(hazard, record.site, &record.finished_at);
            }
        }
    }

    /// Requires that nothing uses an allocation any more when its CTA ends. Returns whether a copy does.
    pub(super) fn end(
        &mut self,
        allocation: AllocationId,
        by: PartitionId,
        views: &Views,
        current: &mut Current,
    ) -> bool {
        let cta = views.program().partitions[by.index()].cta;
        let buffer = self.get(allocation, cta);
        buffer.is_freed = true;
        let mut has_copy = false;
        for record in &buffer.records {
            if !record.has_finished(current.clock) && record.access.outlives(cta, by, views) {
                current
                    .suspicions
                    .raise_on(Hazard::OutlivesCta, record.site, &record.finished_at);
                has_copy |= !matches!(record.access.engine, Engine::Thread | Engine::TensorCore);
            }
        }
        has_copy
    }
}
