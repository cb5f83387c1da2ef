//! The mbarrier protocol of an aref, for both of its forms.
//!
//! Each slot of the ring has an *empty* and a *full* barrier. A put waits on empty and arrives on full; a get waits
//! on full and arrives on empty.

use aref_dialects::ttg::{MemDesc, MemorySpace};
use aref_ir::{Attr, Context, Module, Result, Type, Value};

use crate::emit::Emitter;
use crate::graph::{Aref, Side};
use crate::views::{self, Slicing};

/// Two barriers for each of more slots would not fit in any GPU's shared memory.
pub(crate) const MAX_DEPTH: i64 = 1 << 14;

/// How many slots the ring of `aref` has.
pub(crate) fn depth(m: &Module, aref: Aref) -> i64 {
    let first = aref.buffers(m).first().and_then(|&buffer| MemDesc::of(m.ty(buffer)));
    first.filter(views::has_slots).and_then(|memory| memory.shape.first().copied()).unwrap_or(1)
}

/// Refuses an aref whose buffers do not make a ring in memory.
pub(crate) fn check_ring(m: &Module, aref: Aref) -> Result {
    let refuse = |what: &str, hint: &str| Err(m.op_error(aref.create, what).with_hint(hint));
    for &buffer in aref.buffers(m) {
        match MemDesc::of(m.ty(buffer)) {
            None => {
                let hint = "put the data in shared memory with 'ttg.local_alloc', and make the aref from that";
                return refuse("takes a tensor in registers, which warp groups cannot share", hint);
            }
            Some(memory) if views::has_slots(&memory) && memory.shape.len() < 2 => {
                return refuse("takes a buffer with one axis", "put the number of slots first, as in 2x128xf32");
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
    pub(crate) fn new(context: &Context, layout: &Attr, array: &[i64], element: &[i64], slicing: Slicing) -> Self {
        let (word, memory_space) = (&context.i64(), &MemorySpace::Shared.attr(context));
        let [array, element] = [array, element].map(|shape| {
            MemDesc { shape, element: word, encoding: layout, memory_space, is_mutable: true, alloc_shape: shape }
                .build(context)
        });
        Self { array, element, slicing }
    }
}

impl BarrierArray {
    pub(crate) fn allocate(emit: &mut Emitter, types: &BarrierTypes) -> Self {
        let memory = emit.value("ttg.local_alloc", types.array.clone(), |spec| spec);
        Self { memory, element: types.element.clone(), slicing: types.slicing }
    }

    /// The barrier of the slot `stage`.
    pub(crate) fn at(&self, emit: &mut Emitter, stage: Value) -> Value {
        let loc = match self.slicing {
            Slicing::Subview => emit.loc(),
            Slicing::Index => emit.module().value_loc(self.memory),
        };
        self.slicing.slice(&mut emit.located(loc), self.memory, [stage], self.element.clone())
    }

    /// Makes each phase of the barrier of `stage` end after `count` arrivals.
    pub(crate) fn init(&self, emit: &mut Emitter, stage: Value, count: usize) {
        let barrier = self.at(emit, stage);
        let count = emit.module().context().i32_attr(count as i64);
        emit.op("ttng.init_barrier", |spec| spec.operands([barrier]).attr("count", count));
    }

    pub(crate) fn invalidate(&self, emit: &mut Emitter, stage: Value) {
        let barrier = self.at(emit, stage);
        emit.op("ttng.inval_barrier", |spec| spec.operands([barrier]));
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
        emit.op("ttng.wait_barrier", |spec| spec.operand_in("alloc", barrier).operand_in("phase", phase));
    }
}

/// Arrives `count` times at once.
pub(crate) fn arrive(emit: &mut Emitter, barrier: Value, count: usize) {
    const ARRIVE: &str = "ttng.arrive_barrier";
    let context = emit.module().context();
    // Triton spells out that the arrival reaches no other CTA, under whichever name its release has for that.
    let declared = context.registry().op(ARRIVE);
    let mask = ["ctaMask", "multicastCTA"].into_iter().find(|name| declared.is_some_and(|op| op.attr(name).is_some()));
    let (count, mask) = (context.i32_attr(count as i64), mask.map(|name| (name, context.i32_attr(0))));
    emit.op(ARRIVE, |spec| {
        let spec = spec.operand_in("alloc", barrier).attr("count", count);
        mask.into_iter().fold(spec, |spec, (name, none)| spec.attr(name, none))
    });
}

/// Arrives once the tensor-core work that was issued so far is done.
pub(crate) fn commit(emit: &mut Emitter, barrier: Value) {
    emit.op("ttng.tc_gen5_commit", |spec| spec.operand_in("barrier", barrier));
}

/// Arrives, and keeps the phase open until `bytes` have been copied. Returns the predicate for the copies.
pub(crate) fn expect(emit: &mut Emitter, barrier: Value, bytes: i64) -> Value {
    let (always, size) = (emit.truth(), emit.module().context().i32_attr(bytes));
    emit.op("ttng.barrier_expect", |spec| spec.operands([barrier, always]).attr("size", size));
    always
}
