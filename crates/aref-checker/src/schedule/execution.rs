//! What one event does to the clocks, barriers and buffers of the clocked run.

use super::analysis::History;
use super::barrier::{Arrival, ClockedBarrier, Current, Failed, Landing};
use super::buffers::{Buffers, Record};
use super::clock::{Axes, Epoch, Epochs};
use super::{Access, Hazard};
use crate::program::{
    AllocationId, BarrierId, Engine, Event, Memory, PartitionId, Publishes, ViewId, Views,
};

/// The parts of an [`Analysis`](super::Analysis) that one event works on.
pub(super) struct Execution<'a> {
    pub partition: PartitionId,
    pub views: &'a Views<'a>,
    pub current: Current<'a>,
    pub axes: &'a mut Axes,
    pub barriers: &'a mut Vec<ClockedBarrier>,
    pub buffers: &'a mut Buffers,
    pub history: &'a mut Option<History>,
}

impl Execution<'_> {
    pub(super) fn run(&mut self, event: Event) -> Result<(), Failed> {
        self.claim_bytes(event);
        self.start_access(event);
        self.publish(event);
        let current = &mut self.current;
        match event {
            Event::Init { barrier, count } => self.init(barrier, count)?,
            Event::Invalidate { barrier } => self.barriers[barrier.index()].invalidate(current)?,
            Event::Wait { barrier, .. } => self.barriers[barrier.index()].wait(current)?,
            Event::Arrive {
                barrier,
                count,
                bytes,
                ..
            } => {
                let arrival = Arrival {
                    at: current.now,
                    count,
                    bytes,
                    is_multicast: false,
                };
                self.barriers[barrier.index()].arrive(current, arrival)?;
            }
            Event::Copy {
                barrier,
                bytes,
                engine,
                ..
            } => self.copy(barrier, bytes, engine)?,
            Event::Signal {
                barrier,
                engine,
                count,
                reserves,
                ..
            } => self.signal(barrier, engine, count, reserves)?,
            Event::Commit { engine } => self.commit(engine),
            Event::Retire { engine, keep } => self.retire(engine, keep, Position::Last),
            Event::Fence => self.fence(),
            Event::Drain => self.drain(),
            Event::Allocate { view, is_new } => self.allocate(view, is_new),
            Event::Free { view } => self.free(view),
            Event::End => self.end_cta(),
            Event::Misuse(misuse) if !misuse.is_survivable() => return Err(Failed),
            Event::Misuse(_) => current.suspicions.raise(Hazard::Misuse, None, &[]),
            Event::Access { .. } | Event::Spawn(_) | Event::Join(_) | Event::Exit => {}
        }
        Ok(())
    }

    fn cta(&self) -> usize {
        self.views.program().partitions[self.partition.index()].cta
    }

    fn note_advance(&mut self, epoch: Epoch, position: Position) {
        if let Some(history) = self.history {
            let steps_back = match position {
                Position::Last => 1,
                Position::BeforeLanding => 2,
            };
            history
                .advances
                .push((epoch, history.order.len() as u32 - steps_back));
        }
    }

    fn publish(&mut self, event: Event) {
        match event.publishes() {
            Publishes::Nothing => return,
            Publishes::All => self.commit(Engine::Thread),
            Publishes::Synchronised => {}
        }
        let position = if event.lands_later() {
            Position::BeforeLanding
        } else {
            Position::Last
        };
        self.retire(Engine::Thread, 0, position);
    }

    fn commit(&mut self, engine: Engine) {
        if let Some(axis) = self.axes.of(self.partition).groups(engine) {
            self.current.started.tick(axis);
        }
    }

    fn retire(&mut self, engine: Engine, keep: u32, position: Position) {
        if let Some(axis) = self.axes.of(self.partition).groups(engine) {
            let count = self.current.started.get(axis).saturating_sub(keep);
            self.current.clock.learn(Epoch { axis, count });
            self.note_advance(Epoch { axis, count }, position);
        }
    }

    fn drain(&mut self) {
        if let Some(axis) = self.axes.of(self.partition).signals(Engine::TensorCore) {
            let count = self.current.started.get(axis);
            self.current.clock.learn(Epoch { axis, count });
        }
    }

    fn fence(&mut self) {
        let clock = &mut *self.current.clock;
        for axes in self.axes.partitions() {
            clock.learn(Epoch {
                axis: axes.fenced,
                count: clock.get(axes.events),
            });
        }
    }

    fn init(&mut self, barrier: BarrierId, count: i32) -> Result<(), Failed> {
        let allocation = self.views.allocation(self.views.barrier_view(barrier));
        if self.buffers.get(allocation, self.cta()).is_freed {
            self.current
                .suspicions
                .raise(Hazard::UseAfterFree, None, &[]);
        }
        self.barriers[barrier.index()].init(&mut self.current, count)
    }

    /// The end of the barrier's current phase, as a waiter learns of it.
    fn phase_end(&mut self, barrier: BarrierId) -> Epoch {
        let axis = self.barriers[barrier.index()]
            .copy_axis
            .get_or_insert_with(|| self.axes.add());
        self.current.started.next(*axis)
    }

    fn copy(&mut self, barrier: BarrierId, bytes: i32, engine: Engine) -> Result<(), Failed> {
        let (at, site) = (self.phase_end(barrier), self.current.suspicions.site);
        self.note_advance(at, Position::Last);
        let barrier = &mut self.barriers[barrier.index()];
        barrier.note_landing(Landing { at, site, engine });
        barrier.deliver(&mut self.current, at, bytes)
    }

    fn signal(
        &mut self,
        to: BarrierId,
        engine: Engine,
        count: i32,
        reserves: bool,
    ) -> Result<(), Failed> {
        let axis = self.axes.of(self.partition).signals(engine).ok_or(Failed)?;
        let (at, site) = (
            self.current.started.tick(axis),
            self.current.suspicions.site,
        );
        self.note_advance(at, Position::Last);
        let members = self.views.members(to);
        for &member in members {
            self.current.suspicions.barrier = Some(member);
            let barrier = &mut self.barriers[member.index()];
            barrier.note_landing(Landing { at, site, engine });
            if reserves {
                barrier.reserve(&mut self.current, at)?;
            } else {
                let is_multicast = members.len() > 1;
                barrier.arrive(
                    &mut self.current,
                    Arrival {
                        at,
                        count,
                        bytes: 0,
                        is_multicast,
                    },
                )?;
            }
        }
        Ok(())
    }

    fn start_access(&mut self, event: Event) {
        let Some(access) = Access::of(event, self.partition) else {
            return;
        };
        let mut finished_at = Epochs::new();
        finished_at.extend(event.barrier().map(|barrier| self.phase_end(barrier)));
        let (axes, now) = (self.axes.of(self.partition), self.current.now);
        for axis in [axes.groups(access.engine), axes.signals(access.engine)]
            .into_iter()
            .flatten()
        {
            finished_at.push(self.current.started.next(axis));
        }
        let fenced = Epoch {
            axis: axes.fenced,
            count: now.count,
        };
        let fence = access.awaits_fence(self.views).then_some((now, fenced));
        let record = Record {
            access,
            site: self.current.suspicions.site,
            finished_at,
            fence,
        };
        self.buffers.start(&record, self.views, &mut self.current);
    }

    /// Requires that the allocations which may have had the bytes that an event touches are done with them.
    fn claim_bytes(&mut self, event: Event) {
        let views = self.views;
        let Some(new) = Access::claiming(event, self.partition, views) else {
            return;
        };
        for &dead in &views.program().allocations[views.allocation(new.view).index()].shares_with {
            for cta in new.claimed_ctas(views).ranks() {
                self.buffers
                    .reuse(dead, cta, &new, views, &mut self.current);
                for barrier in views.barriers_in(dead, cta) {
                    self.claim_barrier(barrier, &new, cta);
                }
            }
        }
    }

    fn claim_barrier(&mut self, id: BarrierId, new: &Access, cta: usize) {
        let (views, is_own_cta) = (self.views, cta == self.cta());
        let Current {
            clock, suspicions, ..
        } = &mut self.current;
        let Some(barrier) = self.barriers.get(id.index()) else {
            return;
        };
        if !views.may_coincide(views.barrier_view(id), new.view) {
            return;
        }
        for landing in barrier
            .landings
            .iter()
            .filter(|landing| !clock.knows(landing.at))
        {
            suspicions.raise_on(Hazard::Reuse, landing.site, &[landing.at]);
        }
        if let Some(init) = barrier.initialised_by
            && is_own_cta
            && views.memory(new.view) != Memory::Scratch
        {
            suspicions.raise_on(Hazard::NotInvalidated, init, &[]);
        }
    }

    fn allocate(&mut self, view: ViewId, is_new: bool) {
        let (allocation, cta) = (self.views.allocation(view), self.cta());
        let buffer = self.buffers.get(allocation, cta);
        buffer.is_freed = false;
        if is_new {
            buffer.records.clear();
        }
        self.end_barriers(allocation);
    }

    fn free(&mut self, view: ViewId) {
        let (allocation, cta) = (self.views.allocation(view), self.cta());
        self.buffers.get(allocation, cta).is_freed = true;
        self.end_barriers(allocation);
    }

    fn end_barriers(&mut self, allocation: AllocationId) {
        for barrier in self.views.barriers_in(allocation, self.cta()) {
            if let Some(barrier) = self.barriers.get_mut(barrier.index()) {
                barrier.end(&mut self.current);
            }
        }
    }

    fn end_cta(&mut self) {
        let all = self.views.program().allocations.iter().enumerate();
        let own = all.filter(|(_, allocation)| allocation.memory != Memory::Cluster);
        let own: Vec<AllocationId> = own.map(|(index, _)| AllocationId::new(index)).collect();
        let mut is_outlived = false;
        for &allocation in &own {
            is_outlived |=
                self.buffers
                    .end(allocation, self.partition, self.views, &mut self.current);
        }
        // A copy that outlives the CTA has been reported. It would only be reported again at its barrier.
        if !is_outlived {
            own.into_iter()
                .for_each(|allocation| self.end_barriers(allocation));
        }
    }
}

/// Which of the current event's steps advances an axis.
#[derive(Clone, Copy)]
enum Position {
    /// Its only step, or its landing.
    Last,
    BeforeLanding,
}
