//! Views of one slot of a ring: making them, following them, and keeping the types of derived views right.

use aref_dialects::ttg::{Layout, MemDesc};
use aref_ir::{Module, Op, Result, Type, Value};
use rustc_hash::FxHashSet;
use smallvec::{SmallVec, smallvec};

use crate::emit::Emitter;
use crate::flow::Gate;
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
    pub(crate) fn slice(
        self,
        emit: &mut Emitter,
        ring: Value,
        offsets: impl IntoIterator<Item = Value>,
        ty: Type,
    ) -> Value {
        let name = match self {
            Self::Subview => "ttg.memdesc_subview",
            Self::Index => "ttg.memdesc_index",
        };
        emit.value(name, [ring].into_iter().chain(offsets), ty)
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

/// What a view op keeps of its source.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Derivation {
    /// All of it, arranged otherwise. Its type follows from the source's.
    Whole,
    /// Part of it.
    Slice,
}

fn derivation(m: &Module, op: Op) -> Option<Derivation> {
    match m.name(op) {
        "ttg.memdesc_trans" | "ttg.memdesc_reshape" | "ttg.memdesc_reinterpret" => {
            Some(Derivation::Whole)
        }
        "ttg.memdesc_index"
        | "ttg.memdesc_subslice"
        | "ttg.memdesc_subview"
        | "ttng.tmem_subslice" => Some(Derivation::Slice),
        _ => None,
    }
}

pub(crate) fn is_view_op(m: &Module, op: Op) -> bool {
    derivation(m, op).is_some()
}

/// The ops that use `view` or a view of it, other than those that only make such views.
pub(crate) fn consumers(m: &Module, view: Value) -> impl Iterator<Item = Op> {
    let mut pending: SmallVec<[Op; 8]> = m.users(view).collect();
    std::iter::from_fn(move || {
        loop {
            let user = pending.pop()?;
            if !is_view_op(m, user) {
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
            let next: SmallVec<[Value; 2]> = match derivation(m, operand.op) {
                Some(Derivation::Slice) if !follows_slices => {
                    derived.meets_slice = true;
                    continue;
                }
                Some(_) => m.results(operand.op).collect(),
                None if m.name(operand.op) == "arith.select" => m.results(operand.op).collect(),
                None if m.name(operand.op) == "ttng.warp_group_dot_wait" => m
                    .results(operand.op)
                    .get(operand.index)
                    .into_iter()
                    .collect(),
                None => Gate::fed_by(m, operand)
                    .into_iter()
                    .flat_map(|(gate, at)| gate.outputs(m, at))
                    .collect(),
            };
            for value in next.into_iter().filter(|&value| seen.insert(value)) {
                derived.values.push(value);
                pending.push(value);
            }
        }
    }
    derived
}
