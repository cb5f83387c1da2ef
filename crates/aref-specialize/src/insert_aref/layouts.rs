//! How a payload lies in the slots of its channel.

use aref_dialects::tt::{self, TensorDesc};
use aref_dialects::ttg::{self, Layout, MemDesc, staging_layout};
use aref_ir::{Attr, Module, Op, Param, Type, Value};

/// Shared memory has 32 banks of 32 bits.
const BANK_BITS: i64 = 1024;

/// The layout in which TMA writes the tile of `load`: that of its descriptor, for the rank of the tile.
pub(super) fn of_load(m: &Module, load: tt::DescriptorLoadLike) -> Option<Attr> {
    let attr = TensorDesc::of(m.ty(load.desc(m)))?.layout?;
    let (layout, rank) = (Layout::of(attr)?, m.ty(load.result(m)).shape()?.len());
    if TensorDesc::of(m.ty(load.desc(m)))?.shape.len() == rank {
        return Some(attr.clone());
    }
    // The axes that a load adds or drops come first.
    let resized = |basis: &[i64]| {
        let padded = basis.iter().rev().copied().chain(std::iter::repeat(0));
        let mut basis: Vec<i64> = padded.take(rank).collect();
        basis.reverse();
        Param::Ints(basis.into())
    };
    let old_order = layout.sizes("order").iter().copied();
    let added = (old_order.len()..rank).rev().map(|axis| axis as i64);
    let order = added.chain(old_order.filter(|&axis| axis < rank as i64));
    let changes = [
        (
            "CGALayout",
            Param::List(layout.bases("CGALayout").map(resized).collect()),
        ),
        ("rank", Param::Int(rank as i64)),
        ("order", Param::Ints(order.collect())),
    ];
    layout.with(m.context(), changes)
}

/// `layout` for a matrix whose axes are permuted by `order`.
pub(super) fn transposed(m: &Module, layout: &Attr, order: &[i64]) -> Option<Attr> {
    let layout = Layout::of(layout).filter(|_| order == [1, 0])?;
    let reversed = |list: &[i64]| Param::Ints(list.iter().rev().copied().collect());
    let changes = [
        (
            "CGALayout",
            Param::List(layout.bases("CGALayout").map(reversed).collect()),
        ),
        (
            "transposed",
            Param::Int((!layout.flag("transposed")).into()),
        ),
        ("order", reversed(layout.sizes("order"))),
    ];
    layout.with(m.context(), changes)
}

/// The part of `shape` that one CTA of a cluster holds.
pub(crate) fn shape_per_cta(layout: Layout, shape: &[i64]) -> Vec<i64> {
    let part = |(axis, &size): (usize, &i64)| match (axis + layout.rank()).checked_sub(shape.len())
    {
        Some(axis) => (size / layout.cta_split(axis).max(1)).max(1),
        None => size,
    };
    shape.iter().enumerate().map(part).collect()
}

/// The layout of a tensor of one element, where `op` runs.
pub(super) fn for_scalar(m: &Module, op: Op) -> Option<Attr> {
    let setting = |name| {
        m.ancestors(op)
            .filter_map(|outer| m.int_attr(outer, name))
            .last()
    };
    let list = |count: i64| Param::Ints([count].into());
    let cta_bits = ttg::num_ctas(m, op).max(1).ilog2();
    let fields = [
        ("sizePerThread", list(1)),
        (
            "threadsPerWarp",
            list(setting("ttg.threads-per-warp").unwrap_or(32)),
        ),
        ("warpsPerCTA", list(setting("ttg.num-warps")?)),
        ("order", list(0)),
        (
            "CGALayout",
            Param::List((0..cta_bits).map(|_| list(0)).collect()),
        ),
    ];
    Layout::build(m.context(), "ttg.blocked", fields)
}

/// The layout for `value`, which is in registers and is stored as a `tile`. It suits the users, if they agree on one.
pub(super) fn for_registers(m: &Module, value: Value, tile: &Type) -> Option<Attr> {
    let plain = staging_layout(m.context(), tile)?;
    if m.defining_op(value).is_none() || m.ty(value) != tile {
        return Some(plain);
    }
    if let Some(alloc) = m.users(value).find_map(|user| ttg::LocalAlloc::of(m, user)) {
        return Some(MemDesc::of(m.ty(alloc.result(m)))?.encoding.clone());
    }
    let mut wishes = m.users(value).map(|user| {
        let converted = m.ty(ttg::ConvertLayout::of(m, user)?.result(m));
        for_fragments(m, converted, Layout::of(&plain)?)
    });
    match wishes.next().flatten() {
        Some(first) if wishes.all(|wish| wish.as_ref() == Some(&first)) => Some(first),
        _ => Some(plain.clone()),
    }
}

/// `plain`, swizzled so that loading it as `converted` has no bank conflicts, if that is made of MMA fragments.
fn for_fragments(m: &Module, converted: &Type, plain: Layout) -> Option<Attr> {
    let (layout, shape) = (Layout::of(converted.encoding()?)?, converted.shape()?);
    let (rows, columns) = (shape.len().checked_sub(2)?, shape.len() - 1);
    let (depth_axis, run, order) = if layout.name() == "ttg.dot_op" {
        let Some(run) = layout.number("kWidth") else {
            return plain.with(m.context(), []);
        };
        let is_left = layout.number("opIdx") == Some(0);
        (
            if is_left { columns } else { rows },
            run,
            plain.sizes("order").to_vec(),
        )
    } else {
        let (across, run) = fragment(layout, shape)?;
        let order = [across, rows + columns - across]
            .into_iter()
            .chain((0..rows).rev());
        (across, run, order.map(|axis| axis as i64).collect())
    };

    let bits = i64::from(converted.element().bit_width()?);
    let contiguous = usize::try_from(*order.first()?).ok()?;
    let row_bits = bits.checked_mul(*shape_per_cta(plain, shape).get(contiguous)?)?;
    let per_phase = BANK_BITS.checked_div(row_bits)?.max(1);
    let (mut vector, mut stride) = (4 * run, if bits == 64 { 4 } else { 8 });
    if contiguous != depth_axis {
        (vector, stride) = (stride, vector);
    }
    let phases = stride.min(BANK_BITS.checked_div(vector * bits)?).max(1);
    let changes = [
        ("vec", Param::Int(vector)),
        ("perPhase", Param::Int(per_phase)),
        ("maxPhase", Param::Int((phases / per_phase).max(1))),
        ("order", Param::Ints(order.into())),
    ];
    plain.with(m.context(), changes)
}

/// If a warp's threads stand 4 across and 8 down in the last two axes: the axis across, and the run that each holds.
fn fragment(layout: Layout, shape: &[i64]) -> Option<(usize, i64)> {
    let (rows, columns) = (shape.len() - 2, shape.len() - 1);
    let fits = |across: usize| {
        let down = rows + columns - across;
        let run = match layout.name() {
            "ttg.nvidia_mma" if across == columns => 2,
            "ttg.blocked" => {
                let (sizes, threads) = (
                    layout.sizes("sizePerThread"),
                    layout.sizes("threadsPerWarp"),
                );
                let is_fragment = layout.sizes("order").first() == Some(&(across as i64))
                    && (threads.get(across), threads.get(down), sizes.get(down))
                        == (Some(&4), Some(&8), Some(&1));
                *sizes.get(across).filter(|_| is_fragment)?
            }
            _ => {
                let run = *layout.bases("lane").next()?.get(across)?;
                let steps = [
                    (across, run),
                    (across, 2 * run),
                    (down, 1),
                    (down, 2),
                    (down, 4),
                ];
                let is_step = |basis: &[i64], (axis, step): (usize, i64)| {
                    basis.get(axis) == Some(&step) && basis.iter().sum::<i64>() == step
                };
                let mut registers = layout.bases("register").zip(0..run.checked_ilog2()?);
                let is_fragment = layout
                    .bases("lane")
                    .zip(steps)
                    .all(|(basis, step)| is_step(basis, step))
                    && registers.all(|(basis, bit)| is_step(basis, (across, 1 << bit)));
                is_fragment.then_some(run)?
            }
        };
        (shape[across] >= 4 * run && shape[down] >= 8).then_some((across, run))
    };
    fits(columns).or_else(|| fits(rows))
}
