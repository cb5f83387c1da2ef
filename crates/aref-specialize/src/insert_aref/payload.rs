//! What a channel carries, and how that gets into a slot and out of it.

use aref_dialects::nvws::{self, AsyncOp};
use aref_dialects::tt::{self, Pointer};
use aref_dialects::ttg::partition::Partitions;
use aref_dialects::ttg::{self, Layout, MemDesc, MemorySpace};
use aref_dialects::{arith, ttng};
use aref_ir::decl::Traits;
use aref_ir::{Attr, Diagnostic, InsertPoint, Module, Op, Result, Type, Value, ValueDef};
use aref_rewrite::Rewriter;
use smallvec::{SmallVec, smallvec};

use super::groups::{Group, Reader};
use super::{layouts, stages, views};
use crate::channel::{Channel, Side};
use crate::placement::{Stage, placed};

/// The next tile is asked for while the answer about this one is still read.
const CLC_DEPTH: i64 = 2;
const CLC_ALIGNMENT: i64 = 16;

pub(super) enum Payload {
    /// A tile that TMA writes straight into the slot. The `allocs` that held it are all replaced by that slot.
    Loaded {
        load: tt::DescriptorLoadLike,
        allocs: SmallVec<[ttg::LocalAlloc; 1]>,
    },
    /// The answer of cluster launch control.
    Answer {
        request: ttng::ClcTryCancelSync,
        alloc: ttg::LocalAlloc,
    },
    /// A tile that was going to shared memory anyway.
    Stored {
        source: Value,
        alloc: ttg::LocalAlloc,
    },
    /// A tensor or a scalar that stays in the registers of its own partitions too.
    Copied(Value),
}

/// Tokens are not data, tensor memory has a step of its own, and a view goes with what it is a view of.
pub(super) fn needs_no_channel(m: &Module, value: Value) -> bool {
    let ty = m.ty(value);
    let Some(memory) = MemDesc::of(ty) else {
        return ttg::is_token(ty);
    };
    let is_view = |op| m.has(op, Traits::VIEW) || nvws::Enter::of(m, op).is_some();
    memory.space() == Some(MemorySpace::Tensor) || m.defining_op(value).is_some_and(is_view)
}

impl Payload {
    pub(super) fn of(m: &Module, value: Value) -> Self {
        let filled =
            ttg::LocalAlloc::defining(m, value).and_then(|alloc| Some((alloc, alloc.src(m)?)));
        let Some((alloc, source)) = filled else {
            return match tt::DescriptorLoadLike::defining(m, value) {
                Some(load) => Self::Loaded {
                    load,
                    allocs: SmallVec::new(),
                },
                None => Self::Copied(value),
            };
        };
        if let Some(request) = ttng::ClcTryCancelSync::defining(m, source) {
            return Self::Answer { request, alloc };
        }
        match tt::DescriptorLoadLike::defining(m, source) {
            Some(load) if can_load_into(m, load, alloc) => {
                let users = m
                    .users(source)
                    .filter_map(|user| ttg::LocalAlloc::of(m, user));
                let others = users.filter(|&other| other != alloc && can_load_into(m, load, other));
                Self::Loaded {
                    load,
                    allocs: [alloc].into_iter().chain(others).collect(),
                }
            }
            _ => Self::Stored { source, alloc },
        }
    }

    /// The values that a slot stands for. The first names the channel.
    fn values(&self, m: &Module) -> SmallVec<[Value; 2]> {
        match self {
            Self::Loaded { load, allocs } => {
                let held = allocs.iter().map(|alloc| alloc.result(m));
                held.chain([load.result(m)]).collect()
            }
            Self::Answer { alloc, .. } | Self::Stored { alloc, .. } => smallvec![alloc.result(m)],
            Self::Copied(value) => smallvec![*value],
        }
    }

    /// Whether the partitions that make it still have it without a get.
    pub(super) fn is_kept(&self) -> bool {
        matches!(self, Self::Copied(_))
    }

    pub(super) fn readers(&self, m: &Module) -> Vec<Reader> {
        let mut readers = Vec::new();
        for value in self.values(m) {
            views::add_readers(m, value, &mut readers);
        }
        if let Self::Loaded { allocs, .. } = self {
            readers.retain(|reader| allocs.iter().all(|alloc| alloc.op() != reader.operand.op));
        }
        readers
    }

    /// Where the put goes. A load waits for its allocation, as in Triton, unless something needs it sooner.
    pub(super) fn put_point(&self, m: &Module, groups: &[Group], producer: i32) -> InsertPoint {
        if let Self::Loaded { allocs, .. } = self
            && let [alloc] = allocs[..]
            && let Some(block) = m.block(alloc.op())
        {
            let is_there = |reader: &Reader| m.ancestor_in(block, reader.direct_user).is_some();
            let can_wait = |group: &Group| {
                !group.partitions.contains(producer) && group.readers.iter().all(is_there)
            };
            if groups.iter().all(can_wait) {
                return InsertPoint::Before(alloc.op());
            }
        }
        self.earliest_put_point(m)
    }

    pub(super) fn earliest_put_point(&self, m: &Module) -> InsertPoint {
        match self {
            Self::Loaded { load, .. } => InsertPoint::After(load.op()),
            Self::Answer { alloc, .. } | Self::Stored { alloc, .. } => {
                InsertPoint::Before(alloc.op())
            }
            Self::Copied(value) => match m.def(*value) {
                ValueDef::Result(op, _) => InsertPoint::After(op),
                ValueDef::Argument(block, _) => InsertPoint::Start(block),
            },
        }
    }

    /// Builds the channel.
    pub(super) fn create(&self, rewriter: &mut Rewriter) -> Result<Channel> {
        let m: &Module = rewriter;
        let (tile, encoding) = match self {
            Self::Loaded { load, .. } => (m.ty(load.result(m)).clone(), loaded_layout(m, *load)?),
            Self::Answer { alloc, .. } | Self::Stored { alloc, .. } => {
                let memory = MemDesc::of(m.ty(alloc.result(m))).expect("it allocates memory");
                let tile = m
                    .context()
                    .tensor_type(memory.shape, memory.element.clone(), None);
                (tile, memory.encoding.clone())
            }
            Self::Copied(value) => {
                let tile = stored_type(m, *value)?;
                let layout = layouts::for_registers(m, *value, &tile);
                (
                    tile,
                    layout.ok_or_else(|| refusal(m, *value, "it has no layout"))?,
                )
            }
        };
        let shape = tile.shape().unwrap_or_default();
        let memory_space = MemorySpace::Shared.attr(m.context());
        let slot = MemDesc {
            shape,
            element: tile.element(),
            encoding: &encoding,
            memory_space: &memory_space,
            is_mutable: true,
            alloc_shape: shape,
        };
        let is_answer = matches!(self, Self::Answer { .. });
        let channel = Channel::create(rewriter, slot, if is_answer { CLC_DEPTH } else { 1 });
        if is_answer && let Some(ring) = channel.shared_allocation(rewriter) {
            ring.set_alignment(rewriter.module_mut(), Some(CLC_ALIGNMENT));
        }
        Ok(channel)
    }

    /// Builds the put, in the partition `producer`.
    pub(super) fn put(&self, rewriter: &mut Rewriter, channel: &Channel, producer: i32) -> Result {
        let m: &Module = rewriter;
        let stage = match self {
            Self::Loaded { load, .. } => Stage::of(m, load.op()),
            Self::Answer { alloc, .. } | Self::Stored { alloc, .. } => Stage::of(m, alloc.op()),
            Self::Copied(value) => stages::of_definition(m, *value),
        };
        let producer = Partitions::only(producer);
        let attrs = placed(m, &producer, stage);
        let slot = channel.enter(rewriter.inheriting(attrs.clone()), Side::Put);
        let kind = match self {
            Self::Loaded { load, .. } => {
                let own = rewriter.attrs(load.op()).clone();
                let issued = issue(rewriter.inheriting(own), *load, slot.view);
                producer.assign(rewriter.inheriting(attrs).module_mut(), issued);
                AsyncOp::TmaLoad
            }
            Self::Answer { request, .. } => {
                let loc = rewriter.loc(request.op());
                rewriter.located(loc, |rewriter| nvws::clc_try_cancel(rewriter, slot.view));
                AsyncOp::Clc
            }
            Self::Stored { source, .. } => {
                ttg::local_store(rewriter, *source, slot.view);
                AsyncOp::None
            }
            Self::Copied(value) => {
                store(rewriter, *value, slot.view)?;
                AsyncOp::None
            }
        };
        channel.exit(rewriter, Side::Put, slot.token, &[kind]);
        Ok(())
    }

    /// Erases the ops whose work the put has taken over.
    pub(super) fn erase_replaced(&self, m: &mut Module) {
        if self.is_kept() {
            return;
        }
        for value in self.values(m) {
            views::erase_unused(m, value);
        }
        if let Self::Answer { request, .. } = self {
            views::erase_unused(m, request.response(m));
        }
    }
}

/// Whether the users of `alloc` can read the tile just as TMA writes it.
fn can_load_into(m: &Module, load: tt::DescriptorLoadLike, alloc: ttg::LocalAlloc) -> bool {
    let layout = layouts::of_load(m, load);
    Partitions::of(m, load.op()) == Partitions::of(m, alloc.op())
        && layout.is_some_and(|layout| views::can_take_layout(m, alloc.result(m), &layout))
}

fn loaded_layout(m: &Module, load: tt::DescriptorLoadLike) -> Result<Attr> {
    let problem =
        "cannot feed another partition, since its descriptor has no layout that fits the tile";
    layouts::of_load(m, load).ok_or_else(|| m.op_error(load.op(), problem))
}

/// Builds the op that has TMA do `load` into `view`.
fn issue(rewriter: &mut Rewriter, load: tt::DescriptorLoadLike, view: Value) -> Op {
    let m: &Module = rewriter;
    let (descriptor, bytes) = (load.desc(m), bytes_per_cta(m.ty(view)));
    let indices = load.indices(m).to_vec();
    match load.x_offsets(m).zip(load.y_offset(m)) {
        Some((rows, column)) => {
            nvws::descriptor_gather(rewriter, descriptor, rows, column, view, bytes).op()
        }
        None => nvws::descriptor_load(rewriter, descriptor, &indices, view, bytes).op(),
    }
}

fn bytes_per_cta(view: &Type) -> i64 {
    let memory = MemDesc::of(view).expect("a slot is memory");
    let shape = match Layout::of(memory.encoding) {
        Some(layout) => layouts::shape_per_cta(layout, memory.shape),
        None => memory.shape.to_vec(),
    };
    let bits = i64::from(memory.element.bit_width().unwrap_or(64));
    shape.into_iter().fold(bits, i64::saturating_mul) / 8
}

/// The tensor that `value` passes through shared memory as. That holds whole bytes, and no bare scalars.
fn stored_type(m: &Module, value: Value) -> Result<Type> {
    let (context, ty) = (m.context(), m.ty(value));
    let element = match ty.element().int_width() {
        Some(width) if width < 8 && ty.is_tensor() => context.int_type(8),
        // Triton later takes a tensor of less than a register for none, and does not fit it to the partition's warps.
        Some(width) if width < 8 => context.i32(),
        _ => ty.element().clone(),
    };
    if ty.is_tensor() {
        return Ok(context.with_element(ty, element));
    }
    let element = match element.bit_width() {
        Some(_) => element,
        None if Pointer::of(ty).is_some() => context.i64(),
        None => {
            return Err(refusal(
                m,
                value,
                "only tensors, numbers, pointers and filled allocations can",
            ));
        }
    };
    let layout = layouts::for_scalar(m, definition(m, value));
    let layout =
        layout.ok_or_else(|| refusal(m, value, "the module does not say how many warps it has"))?;
    Ok(context.tensor_type(&[1], element, Some(layout)))
}

fn store(rewriter: &mut Rewriter, value: Value, view: Value) -> Result {
    let stored = to_stored(rewriter, value)?;
    ttg::local_store(rewriter, stored, view);
    Ok(())
}

/// `value` as a tensor that shared memory can hold.
pub(crate) fn to_stored(rewriter: &mut Rewriter, mut value: Value) -> Result<Value> {
    let (ty, stored) = (rewriter.ty(value).clone(), stored_type(rewriter, value)?);
    if ty.element() != stored.element() {
        let wide = rewriter
            .context()
            .with_element(&ty, stored.element().clone());
        value = match Pointer::of(&ty) {
            Some(_) => tt::ptr_to_int(rewriter, wide, value),
            None => arith::extui(rewriter, wide, value),
        };
    }
    if !ty.is_tensor() {
        value = tt::splat(rewriter, stored, value);
    }
    Ok(value)
}

/// Reads a copy of `original` from `view`. Returns the op that reads, and the copy.
pub(super) fn load(rewriter: &mut Rewriter, original: Value, view: Value) -> Result<(Op, Value)> {
    let (ty, stored) = (
        rewriter.ty(original).clone(),
        stored_type(rewriter, original)?,
    );
    let value = ttg::local_load(rewriter, stored, view, None);
    let load = rewriter.defining_op(value).expect("it was just built");
    Ok((load, from_stored(rewriter, value, ty)))
}

/// Undoes [`to_stored`] for a value of type `ty`.
pub(crate) fn from_stored(rewriter: &mut Rewriter, mut value: Value, ty: Type) -> Value {
    let stored = rewriter.ty(value).clone();
    if !ty.is_tensor() {
        value = tt::unsplat(rewriter, value);
    }
    if ty.element() != stored.element() {
        value = match Pointer::of(&ty) {
            Some(_) => tt::int_to_ptr(rewriter, ty, value),
            None => arith::trunci(rewriter, ty, value),
        };
    }
    value
}

/// The op that gives `value`, as a result or as an argument of its region.
pub(super) fn definition(m: &Module, value: Value) -> Op {
    match m.def(value) {
        ValueDef::Result(op, _) => op,
        ValueDef::Argument(block, _) => m.block_owner(block).expect("it is in a loop"),
    }
}

fn refusal(m: &Module, value: Value, reason: &str) -> Diagnostic {
    let problem = format_args!(
        "gives a value of type {} that another partition needs, and that cannot be sent there: {reason}",
        m.ty(value)
    );
    m.op_error(definition(m, value), problem)
}
