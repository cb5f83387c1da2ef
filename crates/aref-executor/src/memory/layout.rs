//! Where the hardware puts the elements of a buffer. It matters only to a kernel that reinterprets the bytes.

use std::rc::Rc;

use aref_dialects::ttg::{Layout, MemDesc};

use crate::value::{Element, Shape, coordinates, to_shape};

/// The rows of tensor memory. A cell of it is 4 bytes, and the cells are numbered column by column.
const TENSOR_MEMORY_ROWS: usize = 128;

/// The longest side of the box that one TMA message moves. Larger tiles are laid out box by box.
const MAX_BOX_SIDE: usize = 256;

/// Where each element of a buffer lies.
#[derive(Clone)]
pub struct Placement {
    /// In bytes, for the elements in row-major order.
    pub offsets: Rc<[u32]>,
    /// The bytes that the buffer takes.
    pub size: usize,
}

impl Placement {
    /// `None` for a layout that is padded, partitioned or for scales, or that does not fit the shape.
    pub fn of(buffer: MemDesc) -> Option<Self> {
        let (layout, shape) = (Layout::of(buffer.encoding)?, to_shape(buffer.shape));
        let element_size = Element::of(buffer.element).ok()?.size();
        let (stages, tile) = shape.split_at(shape.len().checked_sub(layout.rank())?);
        let is_regular = tile.len() == 1 || tile.iter().all(|size| size.is_power_of_two());
        if tile.is_empty() || !is_regular || layout.flag("fp4Padded") {
            return None;
        }
        let in_bytes = |places: Vec<usize>| {
            places
                .into_iter()
                .map(|place| place * element_size)
                .collect()
        };
        let (offsets, granule): (Vec<usize>, usize) = match layout.name() {
            "ttg.swizzled_shared" => (in_bytes(swizzled(layout, tile)?), element_size),
            "ttg.nvmma_shared" => (in_bytes(nvmma(layout, tile, element_size)?), element_size),
            "ttg.shared_linear" => (in_bytes(linear(layout, tile)?), element_size),
            "ttng.tensor_memory_encoding" => (
                tensor_memory(layout, tile, element_size)?,
                4 * TENSOR_MEMORY_ROWS,
            ),
            _ => return None,
        };
        let stage_size = (offsets.iter().max()? + element_size).next_multiple_of(granule);
        let stages: usize = stages.iter().product();
        let size = u32::try_from(stages.checked_mul(stage_size)?).ok()? as usize;
        let stage = |stage: usize| {
            offsets
                .iter()
                .map(move |offset| (stage * stage_size + offset) as u32)
        };
        Some(Self {
            offsets: (0..stages).flat_map(stage).collect(),
            size,
        })
    }
}

fn positive(layout: Layout, field: &str) -> Option<usize> {
    let number = u16::try_from(layout.number(field)?).ok();
    number.filter(|&number| number > 0).map(usize::from)
}

/// `place` of the coordinates of each element.
fn tabulate(shape: &[usize], place: impl Fn(&[usize]) -> usize) -> Vec<usize> {
    let indices = 0..shape.iter().product();
    indices
        .map(|index| place(&coordinates(index, shape)))
        .collect()
}

/// The number with these digits, each with its base, the most significant first.
fn number(digits: impl Iterator<Item = (usize, usize)>) -> usize {
    digits.fold(0, |number, (digit, base)| number * base + digit)
}

fn swizzled(layout: Layout, shape: &[usize]) -> Option<Vec<usize>> {
    let order = to_shape(layout.sizes("order"));
    let &[columns, rows, ..] = &order[..] else {
        return Some((0..shape[0]).collect());
    };
    let [vec, per_phase, max_phase] =
        ["vec", "perPhase", "maxPhase"].map(|field| positive(layout, field));
    let (vec, per_phase, max_phase) = (vec?, per_phase?, max_phase?);
    Some(tabulate(shape, |at| {
        let swizzle = vec * (at[rows] / per_phase % max_phase) % shape[columns];
        number(order.iter().rev().map(|&axis| (at[axis], shape[axis]))) ^ swizzle
    }))
}

fn nvmma(layout: Layout, shape: &[usize], element_size: usize) -> Option<Vec<usize>> {
    let swizzle_bytes = usize::try_from(layout.number("swizzlingByteWidth")?).ok()?;
    // The axes from the slowest to the fastest.
    let mut axes: Shape = (0..shape.len()).collect();
    axes.rotate_left(usize::from(layout.flag("transposed")));
    let fastest = *axes.last()?;
    let mut sides: Shape = shape.iter().map(|&size| size.min(MAX_BOX_SIDE)).collect();
    // Without a swizzle the boxes follow each other by rows, and with one by columns.
    let mut box_axes: Shape = (0..shape.len()).collect();
    if swizzle_bytes != 0 {
        box_axes.reverse();
    }
    let is_irregular = shape.len() > 2 || (swizzle_bytes == 0 && sides[..] != *shape);
    match swizzle_bytes {
        _ if layout.flag("transposed") && is_irregular => return None,
        0 => {}
        32 | 64 | 128 if shape[fastest] * element_size >= swizzle_bytes => {
            sides[fastest] = swizzle_bytes / element_size
        }
        _ => return None,
    }
    let box_len: usize = sides.iter().product();
    Some(tabulate(shape, |at| {
        let boxes = box_axes
            .iter()
            .map(|&axis| (at[axis] / sides[axis], shape[axis] / sides[axis]));
        let in_box = number(
            axes.iter()
                .map(|&axis| (at[axis] % sides[axis], sides[axis])),
        );
        // The index of each line of 128 bytes flips the index of the chunks of 16 bytes in it.
        let byte = in_box * element_size;
        let swizzle = (byte / 128 * 16).checked_rem(swizzle_bytes).unwrap_or(0);
        number(boxes) * box_len + (byte ^ swizzle) / element_size
    }))
}

fn linear(layout: Layout, shape: &[usize]) -> Option<Vec<usize>> {
    let len: usize = shape.iter().product();
    // The row-major index of the element at each place. Each bit of a place flips bits of the index.
    let mut indices = vec![0];
    for basis in layout.bases("offset") {
        let basis = to_shape(basis);
        if indices.len() >= len || basis.iter().zip(shape).any(|(step, size)| step >= size) {
            return None;
        }
        let flip = number(basis.into_iter().zip(shape.iter().copied()));
        indices.extend(indices.clone().into_iter().map(|index| index ^ flip));
    }
    let mut places = vec![None; len];
    for (place, index) in indices.into_iter().enumerate() {
        *places.get_mut(index)? = Some(place);
    }
    places.into_iter().collect()
}

/// Offsets in bytes.
fn tensor_memory(layout: Layout, shape: &[usize], element_size: usize) -> Option<Vec<usize>> {
    let &[rows, columns] = shape else { return None };
    let (block_m, block_n) = (
        positive(layout, "blockM")?,
        positive(layout, "blockN")?.min(columns),
    );
    if !matches!(block_m, 64 | 128) || rows < block_m {
        return None;
    }
    let stride = match positive(layout, "colStride") {
        Some(stride) => stride * element_size,
        None if layout.flag("unpacked") => element_size.max(4),
        None => element_size,
    };
    Some(tabulate(shape, |at| {
        let (row, column) = (at[0] % block_m, at[1] % block_n);
        let block = at[1] / block_n * (rows / block_m) + at[0] / block_m;
        // Two blocks of 64 rows share their columns, in alternate bands of 16 rows.
        let (row, block) = match block_m {
            64 => (row / 16 * 32 + block % 2 * 16 + row % 16, block / 2),
            _ => (row, block),
        };
        let byte = (block * block_n + column) * stride;
        (byte / 4 * TENSOR_MEMORY_ROWS + row) * 4 + byte % 4
    }))
}
