//! The protocol program: what is left of a kernel once all that cannot affect its barriers and buffers is gone.
//!
//! It knows nothing of the IR. All partitions share one register file, and each register is written by one
//! partition only, so a partition's own state is just its place in the code.

mod ctas;
mod event;
mod geometry;
mod integer;
mod interpret;
mod memory;
mod naming;
mod view;

pub(crate) use ctas::Ctas;
pub(crate) use event::{Engine, Event, Misuse, Placed, Publishes, Use};
pub(crate) use geometry::{Shape, Slicing, TMA_ALIGNMENT};
pub(crate) use integer::{BinaryOp, Landmarks, lcm, mix, signed_range, wrap};
pub(crate) use interpret::{Datum, Domain, Halt, Interpreter};
pub(crate) use memory::Contents;
pub(crate) use naming::{Naming, PartitionBody};
pub(crate) use view::{Overlap, Views};

use crate::{Mbarrier, Origin};

/// Declares 32-bit handles, each the position of something in one table.
macro_rules! handles {
    ($($(#[$doc:meta])* $name:ident),* $(,)?) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub(crate) struct $name(u32);

        impl $name {
            pub(crate) const fn new(index: usize) -> Self {
                Self(index as u32)
            }

            pub(crate) const fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}

handles! {
    /// A register.
    Reg,
    /// A partition, taken as one thread.
    PartitionId,
    /// An op that allocates shared or tensor memory.
    AllocationId,
    /// One way of deriving a view from another.
    SlicingId,
    /// A part of an allocation.
    ViewId,
    /// The eight bytes of one mbarrier, in one CTA or in each of several.
    BarrierId,
    /// An integer that the checker chooses.
    InputId,
    /// A loop that steers the protocol.
    LoopId,
    /// The op that an instruction stands for.
    SiteId,
}

impl PartitionId {
    /// The partition that runs the kernel's body in the first CTA, and starts all others.
    pub(crate) const MAIN: Self = Self(0);
}

/// One kernel's protocol.
#[derive(Debug, Default)]
pub(crate) struct Program {
    /// Definitions that hold for a whole run. Each uses only earlier ones, and no two are the same expression.
    pub invariants: Vec<(Reg, Expr)>,
    pub code: Vec<Inst>,
    pub registers: usize,
    pub partitions: Vec<Partition>,
    pub inputs: Vec<Input>,
    pub loops: Vec<Loop>,
    pub allocations: Vec<Allocation>,
    pub slicings: Vec<Slicing>,
    pub sites: Vec<Origin>,
    pub naming: Naming,
    /// Whether an async write after an ordinary read needs a proxy fence.
    pub fences_reads: bool,
    /// Whether Triton adds a cluster barrier where an async op reaches bytes that a dead allocation had in a peer.
    pub guards_reuse_in_peers: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Memory {
    Shared,
    Tensor,
    /// The shared memory that an op such as a layout conversion takes while it runs.
    Scratch,
    /// What the hardware keeps for a whole cluster. It outlives each CTA.
    Cluster,
}

/// Memory that each CTA has.
#[derive(Debug)]
pub(crate) struct Allocation {
    pub name: String,
    pub shape: Shape,
    pub memory: Memory,
    /// Where the IR says that it starts, in bits. Tensor memory is counted column by column.
    pub address: Option<i64>,
    /// The allocations that are never alive together with it, and so may have some of its bytes.
    pub shares_with: Vec<AllocationId>,
}

#[derive(Debug)]
pub(crate) struct Partition {
    pub name: String,
    pub entry: usize,
    /// The rank of its CTA.
    pub cta: usize,
    /// The engines that its events name.
    pub engines: Vec<Engine>,
}

#[derive(Debug)]
pub(crate) struct Input {
    pub name: String,
    /// Another name that options may use: `arg3` for the fourth argument.
    pub alias: Option<String>,
    pub kind: InputKind,
    pub bits: u8,
    pub divisibility: i64,
    /// Whether a run may read many values from it, as from a load in a loop.
    pub varies: bool,
}

impl Input {
    pub(crate) fn is_named(&self, name: &str) -> bool {
        self.name == name || self.alias.as_deref() == Some(name)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum InputKind {
    Argument,
    /// A pointer argument whose address the kernel tests.
    Pointer,
    /// An argument that gives one dimension of a tensor descriptor's shape.
    Extent,
    ProgramId {
        axis: u8,
    },
    ProgramCount {
        axis: u8,
    },
    /// Read from memory, or computed from data.
    Data,
    /// The result of an atomic, which tends to count up.
    Ticket,
    /// Whether another program's work was taken over: true some number of times, then false.
    Stolen,
}

#[derive(Debug)]
pub(crate) struct Loop {
    pub site: SiteId,
    /// Where each trip starts, before its condition is computed.
    pub head: usize,
    pub exit: usize,
    /// The registers that live from one trip to the next, the counter included.
    pub carried: Vec<Reg>,
    /// Present for a counted loop.
    pub bounds: Option<Bounds>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Bounds {
    pub lower: Reg,
    pub upper: Reg,
    pub step: Reg,
}

/// A computation with no effect on barriers or memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Expr {
    Const(i64),
    /// A value that is not tracked, known only by its identity.
    Token(u64),
    /// An identity that no other execution gives.
    Fresh,
    Poison,
    Copy(Reg),
    Binary {
        op: BinaryOp,
        bits: u8,
        lhs: Reg,
        rhs: Reg,
    },
    Select {
        condition: Reg,
        then: Reg,
        otherwise: Reg,
    },
    /// The identity of some unknown function of two values.
    Mix(Reg, Reg),
    /// Like `Mix`, for a function that leaves a tensor as it is if that is the same everywhere.
    Rearrange(Reg, Reg),
    /// The integer behind an identity. Equal identities give equal integers, and an integer stands for itself.
    Choose {
        input: InputId,
        identity: Reg,
    },
    Whole(AllocationId),
    Slice {
        slicing: SlicingId,
        view: Reg,
        offset: Reg,
    },
}

impl Expr {
    pub(crate) fn operands(self) -> impl Iterator<Item = Reg> {
        let operands = match self {
            Self::Const(_) | Self::Token(_) | Self::Fresh | Self::Poison | Self::Whole(_) => {
                [None; 3]
            }
            Self::Copy(a) | Self::Choose { identity: a, .. } => [Some(a), None, None],
            Self::Binary { lhs: a, rhs: b, .. }
            | Self::Mix(a, b)
            | Self::Rearrange(a, b)
            | Self::Slice {
                view: a, offset: b, ..
            } => [Some(a), Some(b), None],
            Self::Select {
                condition,
                then,
                otherwise,
            } => [Some(condition), Some(then), Some(otherwise)],
        };
        operands.into_iter().flatten()
    }
}

/// An event whose barrier, view and parity are still in registers.
pub(crate) type Action = Event<Reg, Reg, Reg>;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Inst {
    Set(Reg, Expr),
    Jump(usize),
    /// Goes on if the condition holds, and jumps otherwise.
    Branch {
        condition: Reg,
        otherwise: usize,
        site: SiteId,
    },
    /// Starts a trip if the condition holds, and leaves the loop otherwise.
    Trip {
        of: LoopId,
        condition: Reg,
    },
    /// Rules out the inputs for which the condition is false.
    Assume(Reg),
    Act {
        action: Action,
        predicate: Option<Reg>,
        site: SiteId,
    },
    /// Notes what a view holds, for a later `Load`. The access itself is an `Act`.
    Store {
        view: Reg,
        value: Reg,
        predicate: Option<Reg>,
    },
    Load {
        result: Reg,
        view: Reg,
    },
}

impl Inst {
    pub(crate) fn for_each_operand(&self, mut visit: impl FnMut(Reg)) {
        match *self {
            Self::Set(_, expr) => expr.operands().for_each(visit),
            Self::Jump(_) => {}
            Self::Branch { condition, .. }
            | Self::Trip { condition, .. }
            | Self::Assume(condition) => visit(condition),
            Self::Act {
                action, predicate, ..
            } => action.operands().chain(predicate).for_each(visit),
            Self::Store {
                view,
                value,
                predicate,
            } => [view, value].into_iter().chain(predicate).for_each(visit),
            Self::Load { view, .. } => visit(view),
        }
    }
}

impl Program {
    /// How many CTAs run it.
    pub(crate) fn ctas(&self) -> usize {
        let ranks = self.partitions.iter().map(|partition| partition.cta);
        ranks.max().unwrap_or(0) + 1
    }

    /// Whether it has a barrier or an async op.
    pub(crate) fn has_protocol(&self) -> bool {
        self.code.iter().any(|inst| match inst {
            Inst::Act { action, .. } => {
                action.barrier().is_some()
                    || action
                        .engine()
                        .is_some_and(|engine| engine != Engine::Thread)
            }
            _ => false,
        })
    }

    /// Every definition, invariant or not.
    pub(crate) fn definitions(&self) -> impl Iterator<Item = (Reg, Expr)> {
        let varying = self.code.iter().filter_map(|inst| match *inst {
            Inst::Set(reg, expr) => Some((reg, expr)),
            _ => None,
        });
        self.invariants.iter().copied().chain(varying)
    }

    /// For each register, its value if that is a constant.
    fn constants(&self) -> Vec<Option<i64>> {
        let mut constants = vec![None; self.registers];
        for &(reg, expr) in &self.invariants {
            if let Expr::Const(value) = expr {
                constants[reg.index()] = Some(value);
            }
        }
        constants
    }

    /// The invariant registers through which the inputs reach the code. Runs that agree on them are the same run.
    pub(crate) fn steering_registers(&self, depends: &[bool]) -> Vec<Reg> {
        let mut steering = Vec::new();
        for inst in &self.code {
            inst.for_each_operand(|reg| steering.extend(depends[reg.index()].then_some(reg)));
        }
        steering.sort_unstable();
        steering.dedup();
        steering
    }

    /// For each register, whether it is an invariant that depends on a free input.
    pub(crate) fn input_dependence(&self, is_free: impl Fn(InputId) -> bool) -> Vec<bool> {
        let mut depends = vec![false; self.registers];
        for &(reg, expr) in &self.invariants {
            let is_input = matches!(expr, Expr::Choose { input, .. } if is_free(input));
            depends[reg.index()] =
                is_input || expr.operands().any(|operand| depends[operand.index()]);
        }
        depends
    }

    /// Puts the count of every init in range, and says whether any was not.
    pub(crate) fn clamp_counts(&mut self) -> bool {
        let mut has_changed = false;
        for inst in &mut self.code {
            if let Inst::Act {
                action: Event::Init { count, .. },
                ..
            } = inst
            {
                has_changed |=
                    std::mem::replace(count, (*count).clamp(1, Mbarrier::MAX_COUNT)) != *count;
            }
        }
        has_changed
    }

    /// The depths of the rings: the dimensions that are indexed by something other than a constant.
    pub(crate) fn ring_depths(&self) -> Vec<i64> {
        let constants = self.constants();
        let mut depths: Vec<i64> = self
            .definitions()
            .filter_map(|(_, expr)| match expr {
                Expr::Slice {
                    slicing, offset, ..
                } if constants[offset.index()].is_none() => {
                    self.slicings[slicing.index()].choices()
                }
                _ => None,
            })
            .collect();
        depths.sort_unstable();
        depths.dedup();
        depths
    }
}
