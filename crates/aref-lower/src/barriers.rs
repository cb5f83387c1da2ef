//! The mbarrier protocol of an aref, for both of its forms.
//!
//! Each slot of the ring has an *empty* and a *full* barrier. A put waits on empty and arrives on full; a get waits
//! on full and arrives on empty.

use aref_dialects::ttg::{MemDesc, MemorySpace};
use aref_ir::{Attr, Context, Module, Result, Type, Value};

use crate::emit::{Emitter, Number};
use crate::graph::{Aref, Side};
use crate::views::{self, Slicing};

/// Two barriers for each of more slots would not fit in any GPU's shared memory.
pub(crate) const MAX_DEPTH: i64 = 1 << 14;

/// How many slots the ring of `aref` has.
pub(crate) fn depth(m: &Module, aref: Aref) -> i64 {
    let first = aref
        .buffers(m)
        .first()
        .and_then(|&buffer| MemDesc::of(m.ty(buffer)));
    first
        .filter(views::has_slots)
        .and_then(|memory| memory.shape.first().copied())
        .unwrap_or(1)
}

/// Refuses an aref whose buffers do not make a ring in memory.
pub(crate) fn check_ring(m: &Module, aref: Aref) -> Result {
    let refuse = |what: &str, hint: &str| Err(m.op_error(aref.create, what).with_hint(hint));
    for &buffer in aref.buffers(m) {
        match MemDesc::of(m.ty(buffer)) {
            None => {
                let hint = "put the data in shared memory with 'ttg.local_alloc', and make the aref from that";
                return refuse(
                    "takes a tensor in registers, which warp groups cannot share",
                    hint,
                );
            }
            Some(memory) if views::has_slots(&memory) && memory.shape.len() < 2 => {
                return refuse(
                    "takes a buffer with one axis",
                    "put the number of slots first, as in 2x128xf32",
                );
            }
            Some(_) => {}
        }
    }
    match depth(m, aref) {
        _ if aref.buffers(m).is_empty() => refuse("takes no buffer", "give it a 'ttg.local_alloc'"),
        1..=MAX_DEPTH => Ok(()),
        depth => refuse(
            &format!("makes a ring of {depth} slots, and a ring has 1 to {MAX_DEPTH}"),
            "the first axis of each buffer counts the slots",
        ),
    }
}

/// One barrier for each slot.
#[derive(Clone)]
pub(crate) struct BarrierArray {
    pub(crate) memory: Value,
    element: Type,
    slicing: Slicing,
}

/// The types of a [`BarrierArray`] and of one barrier in it.
pub(crate) struct BarrierTypes {
    array: Type,
    element: Type,
    slicing: Slicing,
}

impl BarrierTypes {
    pub(crate) fn new(
        context: &Context,
        layout: &Attr,
        array: &[i64],
        element: &[i64],
        slicing: Slicing,
    ) -> Self {
        let (word, memory_space) = (&context.i64(), &MemorySpace::Shared.attr(context));
        let [array, element] = [array, element].map(|shape| {
            MemDesc {
                shape,
                element: word,
                encoding: layout,
                memory_space,
                is_mutable: true,
                alloc_shape: shape,
            }
            .build(context)
        });
        Self {
            array,
            element,
            slicing,
        }
    }
}

impl BarrierArray {
    pub(crate) fn allocate(emit: &mut Emitter, types: &BarrierTypes) -> Self {
        let memory = emit.value("ttg.local_alloc", [], types.array.clone());
        Self {
            memory,
            element: types.element.clone(),
            slicing: types.slicing,
        }
    }

    /// The barrier of the slot `stage`.
    pub(crate) fn at(&self, emit: &mut Emitter, stage: Value) -> Value {
        let slice = |emit: &mut Emitter| {
            self.slicing
                .slice(emit, self.memory, [stage], self.element.clone())
        };
        match self.slicing {
            Slicing::Subview => slice(emit),
            Slicing::Index => emit.located(emit.value_loc(self.memory), slice),
        }
    }

    /// Makes each phase of the barrier of `stage` end after `count` arrivals.
    pub(crate) fn init(&self, emit: &mut Emitter, stage: Value, count: usize) {
        let barrier = self.at(emit, stage);
        emit.numbered_op("ttng.init_barrier", (Number::Count, count as i64), |spec| {
            spec.operands([barrier])
        });
    }

    pub(crate) fn invalidate(&self, emit: &mut Emitter, stage: Value) {
        let barrier = self.at(emit, stage);
        emit.op("ttng.inval_barrier", |spec| spec.operands([barrier]));
    }

    pub(crate) fn free(&self, emit: &mut Emitter) {
        emit.op("ttg.local_dealloc", |spec| spec.operands([self.memory]));
    }
}

/// The barriers of one aref.
#[derive(Clone)]
pub(crate) struct Barriers {
    pub(crate) empty: BarrierArray,
    pub(crate) full: BarrierArray,
}

impl Barriers {
    /// Those that the exits of `side` arrive on, and that the enters of the other side wait on.
    pub(crate) fn signalled_by(&self, side: Side) -> &BarrierArray {
        match side {
            Side::Put => &self.full,
            Side::Get => &self.empty,
        }
    }

    /// Blocks until `side` may have the slot `stage`.
    pub(crate) fn wait(&self, emit: &mut Emitter, side: Side, stage: Value, phase: Value) {
        let barrier = self.signalled_by(side.other()).at(emit, stage);
        wait(emit, barrier, phase);
    }
}

/// Blocks until the parity of the barrier's phase is not `phase`.
pub(crate) fn wait(emit: &mut Emitter, barrier: Value, phase: Value) {
    emit.op("ttng.wait_barrier", |spec| {
        spec.operand_in("alloc", barrier).operand_in("phase", phase)
    });
}

/// Arrives `count` times at once.
pub(crate) fn arrive(emit: &mut Emitter, barrier: Value, count: usize) {
    const ARRIVE: &str = "ttng.arrive_barrier";
    let context = emit.context();
    // Triton spells out that the arrival reaches no other CTA, under whichever name its release has for that.
    let declared = context.registry().op(ARRIVE);
    let mask = ["ctaMask", "multicastCTA"]
        .into_iter()
        .find(|name| declared.is_some_and(|op| op.attr(name).is_some()));
    let mask = mask.map(|name| (name, context.i32_attr(0)));
    emit.numbered_op(ARRIVE, (Number::Count, count as i64), |spec| {
        mask.into_iter()
            .fold(spec.operand_in("alloc", barrier), |spec, (name, none)| {
                spec.attr(name, none)
            })
    });
}

/// Arrives once the tensor-core work that was issued so far is done.
pub(crate) fn commit(emit: &mut Emitter, barrier: Value) {
    emit.op("ttng.tc_gen5_commit", |spec| {
        spec.operand_in("barrier", barrier)
    });
}

/// Arrives, and keeps the phase open until `bytes` have been copied. Returns the predicate for the copies.
pub(crate) fn expect(emit: &mut Emitter, barrier: Value, bytes: i64) -> Value {
    let always = emit.truth();
    emit.numbered_op("ttng.barrier_expect", (Number::Size, bytes), |spec| {
        spec.operands([barrier, always])
    });
    always
}
