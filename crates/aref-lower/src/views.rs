//! Views of one slot of a ring: making them, following them, and keeping the types of derived views right.

use aref_dialects::ttg::{Layout, MemDesc};
use aref_dialects::{arith, ttg};
use aref_ir::decl::Traits;
use aref_ir::flow::Junction;
use aref_ir::{Module, Op, Result, Type, Use, Value};
use aref_rewrite::Rewriter;
use rustc_hash::FxHashSet;
use smallvec::{SmallVec, smallvec};

use crate::graph::Access;

/// The op that takes one slot out of a ring.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Slicing {
    /// With an offset for each axis.
    Subview,
    /// With the slot alone.
    Index,
}

impl Slicing {
    /// `offsets` are those within the slot, for the op that has them.
    pub(crate) fn slice(
        self,
        rewriter: &mut Rewriter,
        ring: Value,
        stage: Value,
        offsets: &[Value],
        ty: Type,
    ) -> Value {
        match self {
            Self::Subview => {
                ttg::memdesc_subview(rewriter, ty, ring, &[&[stage], offsets].concat())
            }
            Self::Index => ttg::memdesc_index(rewriter, ty, ring, stage),
        }
    }
}

/// Whether its first axis counts slots. Scales in tensor memory have no such axis, and so make a ring of one.
pub(crate) fn has_slots(memory: &MemDesc) -> bool {
    !Layout::of(memory.encoding).is_some_and(Layout::is_scales)
}

/// The type of a mutable allocation like `memory`, with another shape.
pub(crate) fn reshaped(m: &Module, memory: MemDesc, shape: &[i64]) -> Type {
    MemDesc {
        shape,
        alloc_shape: shape,
        is_mutable: true,
        ..memory
    }
    .build(m.context())
}

/// The type of one slot of `buffer`, unless the whole buffer is its only slot.
pub(crate) fn slot_type(m: &Module, buffer: Value) -> Option<Type> {
    let memory = MemDesc::of(m.ty(buffer)).filter(has_slots)?;
    Some(reshaped(m, memory, memory.shape.get(1..)?))
}

/// Refuses an access whose views are not one slot of each buffer.
pub(crate) fn check_views(m: &Module, access: &Access) -> Result {
    let buffers = access.aref.buffers(m);
    let count = access.views(m).count();
    let fits = |(view, &buffer): (Value, &Value)| match (
        MemDesc::of(m.ty(view)),
        MemDesc::of(m.ty(buffer)),
    ) {
        (Some(view), Some(ring)) => {
            ring.shape.get(usize::from(has_slots(&ring))..) == Some(view.shape)
                && (view.element, view.encoding, view.memory_space)
                    == (ring.element, ring.encoding, ring.memory_space)
        }
        _ => false,
    };
    let problem = match access.views(m).zip(buffers).position(|pair| !fits(pair)) {
        _ if count != buffers.len() => format!(
            "has {count} views of an aref with {} buffers",
            buffers.len()
        ),
        Some(index) => format!("view {index} does not match its buffer"),
        None => return Ok(()),
    };
    Err(m
        .op_error(access.op, problem)
        .with_hint("give each buffer one view, with its element type, layout and memory, and without its first axis"))
}

/// Whether `op` is a view of part of its source. The type of any other view follows from its source's.
fn is_slice(m: &Module, op: Op) -> bool {
    use ttg::AnyOp::{MemdescReinterpret, MemdescReshape, MemdescTrans};
    let keeps_all = matches!(
        ttg::AnyOp::of(m, op),
        Some(MemdescTrans(_) | MemdescReshape(_) | MemdescReinterpret(_))
    );
    m.has(op, Traits::VIEW) && !keeps_all
}

/// The values that refer to the same memory as `operand` because of that use, if it is one that only passes it on.
fn aliases(m: &Module, operand: Use) -> Option<SmallVec<[Value; 2]>> {
    let Use { op, index } = operand;
    if m.has(op, Traits::VIEW) || arith::Select::of(m, op).is_some() {
        Some(m.results(op).collect())
    } else if m.has(op, Traits::PASS_THROUGH) {
        Some(m.results(op).get(index).into_iter().collect())
    } else {
        Junction::fed_by(m, operand).map(|(junction, index)| junction.outputs(m, index))
    }
}

/// The ops that do something with the memory of `view`, however it reaches them.
pub(crate) fn users_of_aliases(m: &Module, view: Value) -> SmallVec<[Op; 4]> {
    let (mut users, mut seen) = (SmallVec::new(), FxHashSet::default());
    let mut pending: SmallVec<[Value; 4]> = smallvec![view];
    while let Some(value) = pending.pop() {
        for operand in m.uses(value) {
            match aliases(m, operand) {
                Some(next) => pending.extend(next.into_iter().filter(|&it| seen.insert(it))),
                None => users.push(operand.op),
            }
        }
    }
    users
}

/// The ops that use `view` or a view of it, other than those that only make such views. Triton looks no further.
pub(crate) fn consumers(m: &Module, view: Value) -> impl Iterator<Item = Op> {
    let mut pending: SmallVec<[Op; 8]> = m.users(view).collect();
    std::iter::from_fn(move || {
        loop {
            let user = pending.pop()?;
            if !m.has(user, Traits::VIEW) {
                return Some(user);
            }
            pending.extend(m.users(m.result(user, 0)));
        }
    })
}

/// Puts `slot` in the place of `view`.
///
/// A slot is mutable and forgets the ring around it. What derives from `view` must then do so too: rearranged views
/// and carried values always, and slices where `retypes_slices` says so.
pub(crate) fn replace(
    m: &mut Module,
    view: Value,
    slot: Value,
    retypes_slices: impl FnOnce(&Module) -> bool,
) {
    if m.ty(view) != m.ty(slot) {
        let mut derived = derived_values(m, view, false);
        if derived.meets_slice && retypes_slices(m) {
            derived = derived_values(m, view, true);
        }
        for value in derived.values {
            let Some(memory) = MemDesc::of(m.ty(value)) else {
                continue;
            };
            let alloc_shape =
                &memory.alloc_shape[memory.alloc_shape.len().saturating_sub(memory.shape.len())..];
            m.set_type(
                value,
                MemDesc {
                    alloc_shape,
                    is_mutable: true,
                    ..memory
                }
                .build(m.context()),
            );
        }
    }
    m.replace_uses(view, slot);
}

#[derive(Default)]
struct Derived {
    values: SmallVec<[Value; 4]>,
    meets_slice: bool,
}

fn derived_values(m: &Module, view: Value, follows_slices: bool) -> Derived {
    let (mut derived, mut seen) = (Derived::default(), FxHashSet::default());
    let mut pending: SmallVec<[Value; 4]> = smallvec![view];
    while let Some(value) = pending.pop() {
        for operand in m.uses(value) {
            if !follows_slices && is_slice(m, operand.op) {
                derived.meets_slice = true;
                continue;
            }
            let next = aliases(m, operand).unwrap_or_default();
            for value in next.into_iter().filter(|&value| seen.insert(value)) {
                derived.values.push(value);
                pending.push(value);
            }
        }
    }
    derived
}
