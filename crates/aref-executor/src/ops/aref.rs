//! Making arefs, and entering and leaving their slots.

use std::rc::Rc;

use aref_dialects::Release;
use aref_dialects::nvws::{self, AsyncOp};
use aref_ir::{Attr, Value};

use super::{Flow, Interpreter, Pause, unusable};
use crate::error::Result;
use crate::memory::{Port, View};
use crate::partition::Role;
use crate::sync::{Channel, Exit, Queue, Side, Signal, Slot, Task};
use crate::value::Contents;

impl Interpreter<'_, '_> {
    pub(super) fn create_aref(&mut self) -> Result {
        let buffers = self.m.operands(self.op());
        let views = buffers
            .iter()
            .map(|&buffer| self.view(buffer).map(Rc::unwrap_or_clone));
        let views = views.collect::<Result<Vec<_>>>()?;
        // Scales in tensor memory have no axis for slots.
        let depth = match buffers.first() {
            Some(&buffer) if !self.is_scales(buffer) => self.shape(buffer)[0],
            _ => 1,
        };
        self.cta.channels += 1;
        self.give(Contents::Channel(Rc::new(Channel::new(
            (self.op(), self.cta.channels),
            views,
            depth,
        ))))
    }

    pub(super) fn enter_slot(&mut self, side: Side) -> Result<Flow> {
        let m = self.m;
        let enter = self.current(nvws::Enter::of)?;
        let channel = self.channel(enter.aref(m))?;
        // As in the lowering, what an enter says of its slot counts only in 3.4 and in explicit warp groups.
        let names_slot =
            Release::of(m.context()) == Some(Release::V3_4) || self.partition.role == Role::Region;
        let (index, wait) = match (enter.stage(m).or(enter.index(m)), enter.phase(m)) {
            (Some(stage), Some(phase)) if names_slot => {
                let index = channel.named_slot(self.int(stage)?)?;
                (
                    index,
                    channel.phase_wait(side, index, self.int(phase)? & 1 == 1),
                )
            }
            _ => channel.next_slot(side, *self.partition.cursors.entries(&channel, side)),
        };
        if !wait.is_over() {
            return Ok(Flow::Pause(Pause::Wait(wait)));
        }
        *self.partition.cursors.entries(&channel, side) += 1;
        self.give_slot_views(&Slot { channel, index })?;
        Ok(Flow::Next)
    }

    /// The results are a view of `slot` in each buffer, and then any token.
    pub(super) fn give_slot_views(&mut self, slot: &Slot) -> Result {
        let results = self.m.results(self.op());
        let view = |(buffer, result): (&View, Value)| {
            if self.is_scales(result) {
                Ok(buffer.clone().into())
            } else {
                buffer.index(slot.index as i64).map(Contents::from)
            }
        };
        let views = slot
            .channel
            .buffers
            .iter()
            .zip(results)
            .map(view)
            .collect::<Result<Vec<_>>>()?;
        self.give_all(views.into_iter().chain([Contents::Slot(slot.clone())]))
    }

    /// The slot passes on once the kinds of async work that the exit names have landed.
    pub(super) fn exit_slot(&mut self, side: Side) -> Result {
        let m = self.m;
        let op = self.current(nvws::Exit::of)?;
        let channel = self.channel(op.aref(m))?;
        let index = match (op.token(m), op.index(m)) {
            (Some(token), _) => channel.named_slot(self.slot(token)?.index as i64)?,
            (None, Some(stage)) => channel.named_slot(self.int(stage)?)?,
            (None, None) => return Err(self.unsupported()),
        };
        // Whoever drops the last handle completes the exit.
        let exit = Rc::new(channel.exit(side, index));
        let release = |exit| Rc::into_inner(exit).map_or((), Exit::complete);
        let kinds = op.async_ops(m).and_then(Attr::as_array).unwrap_or_default();
        for kind in kinds.iter().filter_map(AsyncOp::of) {
            let queue = match kind {
                AsyncOp::TmaLoad | AsyncOp::Clc => Queue::SlotLoads,
                AsyncOp::Tc5Mma | AsyncOp::TmemCopy => Queue::Tcgen05,
                AsyncOp::CpAsync => Queue::CpAsync,
                // A `warp_group_dot` has to be waited for before the exit.
                _ => continue,
            };
            let (share, signal) = (Rc::clone(&exit), Signal::Slot(exit.exits.clone()));
            let work = move |_: &mut Port| {
                release(share);
                Ok(())
            };
            self.issue(Task::new(queue, work).signalling(signal))?;
        }
        release(exit);
        Ok(())
    }

    /// A partition that has computed a value itself need not get it through an aref.
    pub(super) fn local_or_remote(&mut self, op: nvws::ArefPhi) -> Result {
        match self.contents(op.local(self.m)) {
            Contents::Absent => self.pass_on(op.remote(self.m)),
            local => self.give(local),
        }
    }

    pub(super) fn slot(&self, token: Value) -> Result<Slot> {
        match self.partition.get(token) {
            Contents::Slot(slot) => Ok(slot.clone()),
            other => Err(unusable(other)),
        }
    }

    fn channel(&self, aref: Value) -> Result<Rc<Channel>> {
        match self.partition.get(aref) {
            Contents::Channel(channel) => Ok(Rc::clone(channel)),
            other => Err(unusable(other)),
        }
    }
}
