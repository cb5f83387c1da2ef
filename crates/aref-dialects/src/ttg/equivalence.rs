//! Whether two layouts of shared memory, however they are written, put every element at the same offset.

use aref_ir::Attr;

use super::Layout;

/// One TMA copy moves at most this many elements along any dimension.
const MAX_BOX: i64 = 256;

/// Whether `a` and `b` lay out a buffer of this shape alike. Layouts with padding are alike only if they are equal.
pub fn are_shared_layouts_equivalent(shape: &[i64], a: &Attr, b: &Attr) -> bool {
    if a == b {
        return true;
    }
    let (Some(a), Some(b)) = (Layout::of(a), Layout::of(b)) else {
        return false;
    };
    let [splits_a, splits_b] = [a, b].map(|layout| splits(layout, shape.len()));
    let part: Vec<i64> = shape
        .iter()
        .zip(&splits_a)
        .map(|(size, split)| size / split.max(&1))
        .collect();
    let bases = offset_bases(a, &part);
    splits_a == splits_b && bases.is_some() && bases == offset_bases(b, &part)
}

/// Into how many parts the CTAs split each of the last `rank` dimensions.
fn splits(layout: Layout<'_>, rank: usize) -> Vec<i64> {
    let dropped = layout.rank().saturating_sub(rank);
    (dropped..dropped + rank)
        .map(|dimension| layout.cta_split(dimension))
        .collect()
}

/// For each bit of an offset, the coordinates of the element at the offset that has only this bit.
fn offset_bases(layout: Layout<'_>, shape: &[i64]) -> Option<Vec<Vec<i64>>> {
    match layout.name() {
        "ttg.shared_linear" => Some(layout.bases("offset").map(<[i64]>::to_vec).collect()),
        "ttg.swizzled_shared" => swizzled_bases(layout, shape),
        "ttg.nvmma_shared" if !layout.flag("fp4Padded") => nvmma_bases(layout, shape),
        _ => None,
    }
}

/// The bases of the offsets at which `dimension` goes from index `from` up to `to`.
fn steps(rank: usize, dimension: usize, from: i64, to: i64) -> impl Iterator<Item = Vec<i64>> {
    let indices = std::iter::successors(Some(from.max(1)), |index| index.checked_mul(2));
    indices
        .take_while(move |&index| index < to)
        .map(move |index| {
            let mut basis = vec![0; rank];
            basis[dimension] = index;
            basis
        })
}

fn swizzled_bases(layout: Layout<'_>, shape: &[i64]) -> Option<Vec<Vec<i64>>> {
    let rank = shape.len();
    let order = layout
        .sizes("order")
        .iter()
        .map(|&dimension| dimension as usize);
    let order: Vec<usize> = order.filter(|&dimension| dimension < rank).collect();
    let [vec, per_phase, max_phase] =
        ["vec", "perPhase", "maxPhase"].map(|name| layout.number(name));
    let mut bases = Vec::new();
    for (place, &dimension) in order.iter().enumerate() {
        for mut basis in steps(rank, dimension, 1, shape[dimension]) {
            if place == 1 {
                let phase = basis[dimension]
                    .checked_div(per_phase?)?
                    .checked_rem(max_phase?)?;
                basis[order[0]] = vec?.checked_mul(phase)?.checked_rem(shape[order[0]])?;
            }
            bases.push(basis);
        }
    }
    Some(bases)
}

/// The buffer is a grid of TMA boxes. In a box, each of eight rows shifts its 16-byte chunks by the swizzle.
fn nvmma_bases(layout: Layout<'_>, shape: &[i64]) -> Option<Vec<Vec<i64>>> {
    let rank = shape.len();
    let (swizzle, bits) = (
        layout.number("swizzlingByteWidth")?,
        layout.number("elementBitWidth")?,
    );
    let mut order: Vec<usize> = (0..rank).rev().collect();
    if layout.flag("transposed") && rank > 0 {
        order.rotate_right(1);
    }
    let contiguous = *order.first()?;
    let mut tile: Vec<i64> = shape.iter().map(|&size| size.min(MAX_BOX)).collect();
    if swizzle != 0 {
        tile[contiguous] = swizzle.checked_mul(8)?.checked_div(bits)?;
    }

    let mut bases: Vec<Vec<i64>> = steps(rank, contiguous, 1, tile[contiguous]).collect();
    let rows = order[1..]
        .iter()
        .flat_map(|&dimension| steps(rank, dimension, 1, tile[dimension]));
    for (bit, mut basis) in rows.enumerate() {
        if swizzle != 0 && bit < 3 {
            basis[contiguous] = (128 / bits) * ((swizzle << bit) / 128);
        }
        bases.push(basis);
    }
    if swizzle != 0 {
        order.sort_unstable();
    }
    for dimension in order {
        bases.extend(steps(rank, dimension, tile[dimension], shape[dimension]));
    }
    Some(bases)
}
