//! An aref as a ring of slots. It counts entries and exits, and shares nothing with the lowering to barriers.
//!
//! Each partition goes round the ring by itself, so every consumer sees every slot. A slot passes to the other side
//! once all partitions of one side have left it.

use std::cell::Cell;
use std::fmt;
use std::rc::Rc;

use aref_ir::Op;
use rustc_hash::FxHashMap;

use super::Wait;
use crate::error::{Result, Trap};
use crate::memory::View;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    Put,
    Get,
}

impl Side {
    fn other(self) -> Self {
        match self {
            Self::Put => Self::Get,
            Self::Get => Self::Put,
        }
    }
}

/// How often one side has left one slot. Handles compare by identity.
#[derive(Clone)]
pub struct Exits(Rc<ExitCounts>);

struct ExitCounts {
    side: Side,
    slot: usize,
    /// How often all of the side's partitions have left.
    laps: Cell<u64>,
    /// How many of them have left since.
    partitions: Cell<u32>,
}

impl Exits {
    pub fn laps(&self) -> u64 {
        self.0.laps.get()
    }
}

impl PartialEq for Exits {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

/// Says what the other side is waiting for.
impl fmt::Display for Exits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let exit = match self.0.side {
            Side::Put => "a put to fill",
            Side::Get => "a get to release",
        };
        write!(f, "{exit} slot {} of an aref", self.0.slot)
    }
}

/// One partition's exit from a slot, which takes effect when its async work has landed.
pub struct Exit {
    pub exits: Exits,
    /// How many partitions have to leave the slot.
    partitions: u32,
}

impl Exit {
    pub fn complete(self) {
        let counts = &self.exits.0;
        counts.partitions.update(|count| count + 1);
        if counts.partitions.get() >= self.partitions {
            counts.partitions.set(0);
            counts.laps.update(|laps| laps + 1);
        }
    }
}

pub struct Channel {
    /// The op that made it, and how many channels its program had made before.
    origin: (Op, u64),
    pub buffers: Vec<View>,
    /// For each slot, by side.
    slots: Vec<[Exits; 2]>,
    /// By side, how many of the partitions that are running enter it.
    partitions: [Cell<u32>; 2],
}

impl Channel {
    pub fn new(origin: (Op, u64), buffers: Vec<View>, depth: usize) -> Self {
        let exits = |side, slot| {
            Exits(Rc::new(ExitCounts {
                side,
                slot,
                laps: Cell::new(0),
                partitions: Cell::new(0),
            }))
        };
        Self {
            origin,
            buffers,
            slots: (0..depth)
                .map(|slot| [exits(Side::Put, slot), exits(Side::Get, slot)])
                .collect(),
            partitions: Default::default(),
        }
    }

    /// Counts one more partition that enters `side`.
    pub fn attach(&self, side: Side) {
        self.partitions[side as usize].update(|count| count + 1);
    }

    pub fn detach(&self, side: Side) {
        self.partitions[side as usize].update(|count| count - 1);
    }

    /// The slot for the entry with this number, and what has to happen before it is free.
    pub fn next_slot(&self, side: Side, entry: u64) -> (usize, Wait) {
        let depth = self.slots.len() as u64;
        let slot = (entry % depth) as usize;
        let laps = entry / depth + u64::from(side == Side::Get);
        (slot, Wait::Laps(self.exits(slot, side.other()), laps))
    }

    /// The slot of an enter or exit that names its own.
    pub fn named_slot(&self, stage: i64) -> Result<usize> {
        let depth = self.slots.len();
        usize::try_from(stage)
            .ok()
            .filter(|&slot| slot < depth)
            .ok_or_else(|| {
                Trap::fault(format_args!(
                    "access outside its buffer: slot {stage} of an aref that has {depth}"
                ))
            })
    }

    /// The wait of an enter that names its own phase.
    pub fn phase_wait(&self, side: Side, slot: usize, parity: bool) -> Wait {
        Wait::Parity(self.exits(slot, side.other()), parity)
    }

    /// Code outside all partitions leaves the slot for all of them.
    pub fn exit(&self, side: Side, slot: usize) -> Exit {
        Exit {
            exits: self.exits(slot, side),
            partitions: self.partitions[side as usize].get(),
        }
    }

    fn exits(&self, slot: usize, side: Side) -> Exits {
        self.slots[slot][side as usize].clone()
    }
}

/// The slot that an enter's token stands for.
#[derive(Clone)]
pub struct Slot {
    pub channel: Rc<Channel>,
    pub index: usize,
}

/// How often one partition has entered each side of each aref.
///
/// They are kept by the op that made the aref, with the aref's serial number, so that a loop does not add to them.
#[derive(Clone, Default)]
pub struct Cursors(FxHashMap<(Op, Side), (u64, u64)>);

impl Cursors {
    pub fn entries(&mut self, channel: &Channel, side: Side) -> &mut u64 {
        let (op, serial) = channel.origin;
        let cursor = self.0.entry((op, side)).or_default();
        if cursor.0 != serial {
            *cursor = (serial, 0);
        }
        &mut cursor.1
    }

    /// Goes on from where a partition that has ended got to.
    pub fn catch_up(&mut self, ended: &Self) {
        for (&key, &cursor) in &ended.0 {
            let own = self.0.entry(key).or_default();
            *own = cursor.max(*own);
        }
    }
}
