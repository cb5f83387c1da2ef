//! Gives each tensor descriptor that a specialised loop makes a ring of copies in global memory.
//!
//! TMA reads a descriptor while its load is in flight, so the next trips must write theirs somewhere else.

use aref_dialects::arith::{self, IntPredicate};
use aref_dialects::tt::{self, Padding, Pointer, TensorDesc};
use aref_dialects::ttg::{self, Layout};
use aref_dialects::{scf, ttng};
use aref_ir::flow::Junction;
use aref_ir::{FloatKind, InsertPoint, Module, Op, Result, Signedness, Type, TypeKind, Value};
use aref_rewrite::Rewriter;
use rustc_hash::FxHashMap;

use crate::insert_aref::shape_per_cta;
use crate::loops::{Loop, set_forwarded, specialized_loop_around};

/// The size of a tensor map, and its alignment.
const MAP_BYTES: i64 = 128;
/// The most elements that TMA moves along one axis.
const MAX_BOX: i64 = 256;

/// `stages` loads can be in flight, so a ring has one copy more.
pub(crate) fn multibuffer(m: &mut Module, root: Op, stages: i64) -> Result {
    let mut loops: Vec<Vec<tt::MakeTensorDescriptor>> = Vec::new();
    let mut places: FxHashMap<Loop, usize> = FxHashMap::default();
    for make in m
        .pre_order(root)
        .filter_map(|op| tt::MakeTensorDescriptor::of(m, op))
    {
        if specialized_loop_around(m, make.op()).is_some()
            && let Some(around) = Loop::around(m, make.op())
        {
            let place = *places.entry(around).or_insert(loops.len());
            loops.resize_with(loops.len().max(place + 1), Vec::new);
            loops[place].push(make);
        }
    }
    loops
        .iter()
        .try_for_each(|makes| multibuffer_loop(m, makes, stages + 1))
}

/// For the descriptors that one loop makes.
fn multibuffer_loop(m: &mut Module, makes: &[tt::MakeTensorDescriptor], mut copies: i64) -> Result {
    let Some(mut around) = Loop::around(m, makes[0].op()) else {
        return Ok(());
    };
    // The pipeliner lets a Hopper MMA run on into the next trip.
    if m.ops(around.body(m))
        .any(|op| ttng::WarpGroupDot::of(m, op).is_some())
    {
        copies += 1;
    }
    let (byte, start) = (m.context().int_type(8), InsertPoint::Before(around.op()));
    let Some(mut pointer) = Pointer::of(m.ty(makes[0].base(m))) else {
        return Err(m.op_error(makes[0].op(), "needs a pointer for its base"));
    };
    pointer.pointee = &byte;
    let pointer = pointer.build(m.context());
    let mut rewriter = Rewriter::new(m, start);
    let mut rings = Vec::new();
    for make in makes {
        let loc = rewriter.loc(make.op());
        rings.push(ttg::global_scratch_alloc(
            rewriter.at(start, loc),
            pointer.clone(),
            copies * MAP_BYTES,
            MAP_BYTES,
        ));
    }
    rewriter.before(around.op());
    let [zero, one, copies] = [0, 1, copies].map(|value| arith::constant_i32(&mut rewriter, value));

    for (&make, ring) in makes.iter().zip(rings) {
        let index;
        (around, index) = around.carry(rewriter.module_mut(), zero);
        let counter = around.carried(&rewriter)[index];
        write_copy(rewriter.before(make.op()), make, ring, counter)?;

        let stepped = arith::addi(&mut rewriter, counter, one);
        let wraps = arith::cmpi(&mut rewriter, stepped, copies, IntPredicate::Sge);
        let next = arith::select(&mut rewriter, wraps, zero, stepped);
        let next = yield_upwards(&mut rewriter, make.op(), around, [next, counter])?;
        let m = rewriter.module_mut();
        set_forwarded(m, around.yield_op(m), index, next);
        rewriter.erase(make.op());
    }
    Ok(())
}

/// Makes a value of the body of `around` that is `taken` if `origin` ran, and `skipped` if a branch went round it.
fn yield_upwards(
    rewriter: &mut Rewriter,
    origin: Op,
    around: Loop,
    [mut taken, skipped]: [Value; 2],
) -> Result<Value> {
    let mut inner = origin;
    while rewriter.block(inner) != Some(around.body(rewriter)) {
        let branch = rewriter
            .parent(inner)
            .and_then(|parent| scf::If::of(rewriter, parent));
        let Some(junction) = branch.and_then(|branch| Junction::of_results(rewriter, branch.op()))
        else {
            return Err(rewriter.op_error(
                origin,
                "must be in the body of its loop, or in a branch there",
            ));
        };
        let ty = rewriter.ty(taken).clone();
        let junction = scf::add_results(rewriter, junction, &[ty]);
        let m = rewriter.module_mut();
        for terminator in junction.feeders(m) {
            let is_taken = m.block(terminator) == m.block(inner);
            scf::feed(m, terminator, [if is_taken { taken } else { skipped }]);
        }
        inner = junction.op();
        taken = m.results(inner).next_back().expect("a result was added");
    }
    Ok(taken)
}

/// Builds the tensor map of `make` in the copy `counter` of `ring`, and has its users read it there.
fn write_copy(
    rewriter: &mut Rewriter,
    make: tt::MakeTensorDescriptor,
    ring: Value,
    counter: Value,
) -> Result {
    let m: &Module = rewriter;
    let (descriptor, base) = (make.result(m), make.base(m));
    let ty = m.ty(descriptor).clone();
    let format = Format::of(&ty).map_err(|problem| m.op_error(make.op(), problem))?;
    let mut sizes: Vec<Value> = make.shape(m).iter().rev().copied().collect();
    let mut strides: Vec<Value> = make.strides(m).iter().rev().skip(1).copied().collect();
    let fills_with_nan = make.padding(m) == Some(Padding::Nan);

    let size = arith::constant_i32(rewriter, MAP_BYTES);
    let offset = arith::muli(rewriter, size, counter);
    let map = tt::addptr(rewriter, ring, offset);
    let tile: Vec<Value> = format
        .tile
        .iter()
        .rev()
        .map(|&size| arith::constant_i32(rewriter, size))
        .collect();
    let element_bytes = rewriter
        .context()
        .int_attr(format.element_bytes, rewriter.context().i64());
    let element_bytes = arith::constant(rewriter, &element_bytes);
    if format.is_padded_fp4
        && let Some(contiguous) = sizes.first_mut()
    {
        let per_byte = arith::constant_i32(rewriter, 2);
        *contiguous = arith::muli(rewriter, *contiguous, per_byte);
    }
    let steps = vec![arith::constant_i32(rewriter, 1); sizes.len()];
    for stride in &mut strides {
        *stride = arith::muli(rewriter, *stride, element_bytes);
    }
    let (element, swizzle, fill) = (format.element, format.swizzle, fills_with_nan.into());
    ttng::tensormap_create(
        rewriter, map, base, &tile, &sizes, &strides, &steps, element, 0, swizzle, fill,
    );
    ttng::tensormap_fenceproxy_acquire(rewriter, map);
    let written = ttng::reinterpret_tensor_descriptor(rewriter, ty, map);
    rewriter.replace_uses(descriptor, written);
    Ok(())
}

/// The fields of a tensor map that follow from the type of its descriptor, numbered as in PTX's `tensormap.replace`.
struct Format {
    /// What one copy moves.
    tile: Vec<i64>,
    element: i64,
    element_bytes: i64,
    swizzle: i64,
    is_padded_fp4: bool,
}

impl Format {
    fn of(ty: &Type) -> Result<Self, &'static str> {
        let descriptor = TensorDesc::of(ty).ok_or("does not give a tensor descriptor")?;
        let layout = descriptor
            .layout
            .and_then(Layout::of)
            .ok_or("gives a descriptor with no layout")?;
        if layout.number("maxPhase").is_some_and(|phases| phases != 1) {
            return Err("gives a descriptor with a swizzle that TMA does not have");
        }
        let swizzle_bytes = layout.number("swizzlingByteWidth").unwrap_or(0);
        let swizzle = [0, 32, 64, 128]
            .iter()
            .position(|&bytes| bytes == swizzle_bytes);
        let is_padded_fp4 = layout.flag("fp4Padded");

        let mut tile = shape_per_cta(layout, descriptor.shape);
        let contiguous = if layout.flag("transposed") {
            tile.first_mut()
        } else {
            tile.last_mut()
        };
        if let Some(contiguous) = contiguous.filter(|_| swizzle_bytes != 0) {
            *contiguous = 8 * swizzle_bytes / layout.number("elementBitWidth").unwrap_or(8).max(1);
        }
        Ok(Self {
            tile: tile.into_iter().map(|size| size.min(MAX_BOX)).collect(),
            element: if is_padded_fp4 {
                14
            } else {
                element_code(descriptor.element)?
            },
            element_bytes: i64::from(descriptor.element.bit_width().unwrap_or(0) / 8),
            swizzle: swizzle.ok_or("gives a descriptor with a swizzle that TMA does not have")?
                as i64,
            is_padded_fp4,
        })
    }
}

fn element_code(element: &Type) -> Result<i64, &'static str> {
    let is_signed = matches!(
        element.kind(),
        TypeKind::Int {
            signedness: Signedness::Signed,
            ..
        }
    );
    Ok(match (element.float_kind(), element.bit_width()) {
        (Some(FloatKind::F16), _) => 6,
        (Some(FloatKind::F32), _) => 7,
        (Some(FloatKind::F64), _) => 9,
        (Some(FloatKind::BF16), _) => 10,
        (_, Some(8)) => 0,
        (_, Some(16)) => 1,
        (_, Some(32)) => 2 + i64::from(is_signed),
        (_, Some(64)) => 4 + i64::from(is_signed),
        _ => return Err("gives a descriptor whose elements are not of 1, 2, 4 or 8 bytes"),
    })
}
