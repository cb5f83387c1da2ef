//! The mbarrier protocol of an aref, for both of its forms.
//!
//! Each slot of the ring has an *empty* and a *full* barrier. A put waits on empty and arrives on full; a get waits
//! on full and arrives on empty.

use aref_dialects::ttg::{MemDesc, MemorySpace};
use aref_dialects::{arith, ttg, ttng};
use aref_ir::{Attr, Context, Location, Module, Result, Type, Value};
use aref_rewrite::Rewriter;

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
    /// `name` is what the checker's reports call it.
    pub(crate) fn allocate(rewriter: &mut Rewriter, types: &BarrierTypes, name: &str) -> Self {
        let memory = ttg::local_alloc(rewriter, types.array.clone(), None);
        rewriter.module_mut().set_result_name(memory, name);
        Self {
            memory,
            element: types.element.clone(),
            slicing: types.slicing,
        }
    }

    /// The barrier of the slot `stage`.
    pub(crate) fn at(&self, rewriter: &mut Rewriter, stage: Value) -> Value {
        let slice = |rewriter: &mut Rewriter| {
            self.slicing
                .slice(rewriter, self.memory, stage, &[], self.element.clone())
        };
        match self.slicing {
            Slicing::Subview => slice(rewriter),
            Slicing::Index => rewriter.located(rewriter.value_loc(self.memory), slice),
        }
    }

    /// Makes each phase of the barrier of `stage` end after `count` arrivals.
    pub(crate) fn init(&self, rewriter: &mut Rewriter, stage: Value, count: usize) {
        let barrier = self.at(rewriter, stage);
        ttng::init_barrier(rewriter, barrier, count as i64);
    }

    pub(crate) fn invalidate(&self, rewriter: &mut Rewriter, stage: Value) {
        let barrier = self.at(rewriter, stage);
        ttng::inval_barrier(rewriter, barrier);
    }

    pub(crate) fn free(&self, rewriter: &mut Rewriter) {
        ttg::local_dealloc(rewriter, self.memory);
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
    pub(crate) fn wait(&self, rewriter: &mut Rewriter, side: Side, stage: Value, phase: Value) {
        let barrier = self.signalled_by(side.other()).at(rewriter, stage);
        ttng::wait_barrier(rewriter, barrier, phase, None, &[]);
    }
}

/// What reports call the empty and the full barriers of `aref`.
pub(crate) fn names(m: &Module, aref: Aref) -> [String; 2] {
    let location = m.location(m.loc(aref.create));
    let name = match (m.value_name(aref.value(m)), &*location) {
        (Some(written), _) => written,
        (None, Location::Name { name, .. }) => name,
        (None, _) => "aref",
    };
    [format!("{name}.empty"), format!("{name}.full")]
}

/// Arrives `count` times at once.
pub(crate) fn arrive(rewriter: &mut Rewriter, barrier: Value, count: usize) {
    let arrival = ttng::arrive_barrier(rewriter, barrier, None, count as i64);
    // Triton spells out the default, that the arrival reaches no other CTA, in whichever mask its release has.
    let m = rewriter.module_mut();
    if let mask @ Some(_) = arrival.cta_mask(m) {
        arrival.set_cta_mask(m, mask);
    } else if let mask @ Some(_) = arrival.multicast_cta(m) {
        arrival.set_multicast_cta(m, mask);
    }
}

/// Arrives once the tensor-core work that was issued so far is done.
pub(crate) fn commit(rewriter: &mut Rewriter, barrier: Value) {
    ttng::tc_gen5_commit(rewriter, barrier, None, &[]);
}

/// Arrives, and keeps the phase open until `bytes` have been copied. Returns the predicate for the copies.
pub(crate) fn expect(rewriter: &mut Rewriter, barrier: Value, bytes: i64) -> Value {
    let always = arith::constant_bool(rewriter, true);
    ttng::barrier_expect(rewriter, barrier, always, bytes);
    always
}
