//! The few things that a partition can do to barriers and memory. Every op is a short list of these.

use super::{AllocationId, BarrierId, PartitionId, SiteId, ViewId};

/// What carries out an access, which decides what finishes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Engine {
    /// The partition itself. Other partitions can rely on the access after its next release.
    Thread,
    TmaStore,
    CpAsync,
    Wgmma,
    TensorCore,
    TmaLoad,
    /// Cluster launch control, which writes its response.
    Clc,
    /// `st.async`, which writes registers to the shared memory of any CTA.
    AsyncStore,
}

impl Engine {
    pub(crate) const COUNT: usize = Self::AsyncStore as usize + 1;

    /// Whether it reaches shared memory through the async proxy, and not the ordinary one.
    pub(crate) fn is_async_proxy(self) -> bool {
        !matches!(self, Self::Thread | Self::CpAsync | Self::AsyncStore)
    }
}

/// Which of its partition's ordinary accesses an arrival publishes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Publishes {
    /// The partition's warps synchronise first.
    All,
    /// One warp arrives, so it vouches only for what came before the warps last synchronised.
    Synchronised,
    Nothing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Use {
    Read,
    Write,
    Atomic,
    /// An MMA's update of its accumulator.
    Accumulate,
    /// A tensor-core copy's write.
    Fill,
    /// A tensor-core write that follows all earlier tensor-core work of its partition: a copy into memory that was
    /// allocated for it just before, or any write if that order is assumed.
    WriteInOrder,
    /// A deallocation, which conflicts like a write and touches nothing.
    Free,
}

impl Use {
    pub(crate) fn conflicts_with(self, other: Self) -> bool {
        !matches!(
            (self, other),
            (Self::Read, Self::Read) | (Self::Atomic, Self::Atomic)
        )
    }

    /// Whether the tensor core finishes `self` before it starts `next`, when one partition issued both.
    pub(crate) fn is_pipelined_before(self, next: Self, same_view: bool) -> bool {
        match (self, next) {
            (Self::Accumulate, Self::Accumulate) => same_view,
            (Self::Fill | Self::WriteInOrder, Self::Read | Self::Accumulate)
            | (_, Self::WriteInOrder) => true,
            _ => false,
        }
    }
}

/// An op that is wrong in every schedule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Misuse {
    Index {
        allocation: AllocationId,
        index: i64,
        choices: i64,
    },
    Parity {
        barrier: BarrierId,
        parity: i64,
    },
    /// The op reads the registers of a wgmma that no wait has finished.
    Unawaited {
        wgmma: SiteId,
    },
    /// Cluster launch control is asked again after it has refused.
    RequestAfterRefusal,
    /// The IR states overlapping offsets for two allocations that are alive together.
    Overlap {
        new: AllocationId,
        live: AllocationId,
    },
}

impl Misuse {
    /// Whether the run can go on. The others stand in place of an event that has no meaning.
    pub(crate) fn is_survivable(self) -> bool {
        !matches!(self, Self::Index { .. } | Self::Parity { .. })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Event<Barrier = BarrierId, View = ViewId, Parity = bool> {
    Init {
        barrier: Barrier,
        count: i32,
    },
    Invalidate {
        barrier: Barrier,
    },
    /// Blocks while the barrier's phase has this parity.
    Wait {
        barrier: Barrier,
        parity: Parity,
    },
    /// Releases, adds to the bytes that the phase awaits, and arrives.
    Arrive {
        barrier: Barrier,
        count: i32,
        bytes: i32,
        publishes: Publishes,
    },
    /// Starts a write whose end delivers its bytes to the barrier.
    Copy {
        barrier: Barrier,
        view: View,
        bytes: i32,
        engine: Engine,
    },
    Access {
        view: View,
        engine: Engine,
        usage: Use,
    },
    /// Closes the engine's current group of accesses. The partition's own group closes when its warps synchronise.
    Commit {
        engine: Engine,
    },
    /// Finishes all but the engine's newest `keep` groups.
    Retire {
        engine: Engine,
        keep: u32,
    },
    /// Arrives once the engine has finished what it was given so far. If `reserves`, the count is added first.
    /// It alone may name a barrier in several CTAs, and then lands in all of them at once.
    Signal {
        barrier: Barrier,
        engine: Engine,
        count: i32,
        reserves: bool,
        publishes: Publishes,
    },
    /// Orders the ordinary accesses before it, of any partition, with the async-proxy accesses after it.
    Fence,
    /// Blocks until the partition's tensor-core signals have landed.
    Drain,
    /// Allocates again in a loop. Unless it `is_new`, the memory is the same as last time.
    Allocate {
        view: View,
        is_new: bool,
    },
    Free {
        view: View,
    },
    Spawn(PartitionId),
    Join(PartitionId),
    /// The partition's CTA ends, and gives up its memory.
    End,
    Exit,
    Misuse(Misuse),
}

impl<Barrier: Copy, View: Copy, Parity: Copy> Event<Barrier, View, Parity> {
    pub(crate) fn barrier(&self) -> Option<Barrier> {
        match *self {
            Self::Init { barrier, .. }
            | Self::Invalidate { barrier }
            | Self::Wait { barrier, .. }
            | Self::Arrive { barrier, .. }
            | Self::Copy { barrier, .. }
            | Self::Signal { barrier, .. } => Some(barrier),
            _ => None,
        }
    }

    pub(crate) fn view(&self) -> Option<View> {
        match *self {
            Self::Copy { view, .. }
            | Self::Access { view, .. }
            | Self::Allocate { view, .. }
            | Self::Free { view } => Some(view),
            _ => None,
        }
    }

    pub(crate) fn engine(&self) -> Option<Engine> {
        match *self {
            Self::Copy { engine, .. }
            | Self::Access { engine, .. }
            | Self::Commit { engine }
            | Self::Retire { engine, .. }
            | Self::Signal { engine, .. } => Some(engine),
            Self::Drain => Some(Engine::TensorCore),
            _ => None,
        }
    }

    pub(crate) fn parity(&self) -> Option<Parity> {
        if let Self::Wait { parity, .. } = *self {
            Some(parity)
        } else {
            None
        }
    }

    /// The same event on a tensor core that finishes each op of a partition before it starts the next.
    pub(crate) fn in_tensor_core_order(self) -> Self {
        match self {
            Self::Access {
                view,
                engine,
                usage: Use::Accumulate | Use::Fill,
            } => Self::Access {
                view,
                engine,
                usage: Use::WriteInOrder,
            },
            other => other,
        }
    }

    pub(crate) fn publishes(&self) -> Publishes {
        match *self {
            Self::Arrive { publishes, .. } | Self::Signal { publishes, .. } => publishes,
            Self::Spawn(_) | Self::Exit => Publishes::All,
            _ => Publishes::Nothing,
        }
    }

    /// Whether it has a second half, which happens at some later time.
    pub(crate) fn lands_later(&self) -> bool {
        matches!(self, Self::Copy { .. } | Self::Signal { .. })
    }
}

impl<Operand: Copy> Event<Operand, Operand, Operand> {
    pub(crate) fn operands(self) -> impl Iterator<Item = Operand> {
        [self.barrier(), self.view(), self.parity()]
            .into_iter()
            .flatten()
    }

    /// The same event with other operands. Each argument is used only if the event has such an operand.
    pub(crate) fn with_operands<B, V, P>(self, barrier: B, view: V, parity: P) -> Event<B, V, P> {
        match self {
            Self::Init { count, .. } => Event::Init { barrier, count },
            Self::Invalidate { .. } => Event::Invalidate { barrier },
            Self::Wait { .. } => Event::Wait { barrier, parity },
            Self::Arrive {
                count,
                bytes,
                publishes,
                ..
            } => Event::Arrive {
                barrier,
                count,
                bytes,
                publishes,
            },
            Self::Copy { bytes, engine, .. } => Event::Copy {
                barrier,
                view,
                bytes,
                engine,
            },
            Self::Access { engine, usage, .. } => Event::Access {
                view,
                engine,
                usage,
            },
            Self::Commit { engine } => Event::Commit { engine },
            Self::Retire { engine, keep } => Event::Retire { engine, keep },
            Self::Signal {
                engine,
                count,
                reserves,
                publishes,
                ..
            } => Event::Signal {
                barrier,
                engine,
                count,
                reserves,
                publishes,
            },
            Self::Fence => Event::Fence,
            Self::End => Event::End,
            Self::Drain => Event::Drain,
            Self::Allocate { is_new, .. } => Event::Allocate { view, is_new },
            Self::Free { .. } => Event::Free { view },
            Self::Spawn(partition) => Event::Spawn(partition),
            Self::Join(partition) => Event::Join(partition),
            Self::Exit => Event::Exit,
            Self::Misuse(misuse) => Event::Misuse(misuse),
        }
    }
}

/// An event and the op that caused it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Placed {
    pub event: Event,
    pub site: SiteId,
}
