//! Maps from the elements of a tile, in row-major order, to places in a flat list.

use smallvec::SmallVec;

/// The sizes of a tile's axes.
pub type Shape = SmallVec<[usize; 5]>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Axis {
    pub size: usize,
    pub stride: usize,
}

/// Element `[i, j, ...]` lies at `offset + i * axes[0].stride + j * axes[1].stride + ...`.
#[derive(Clone, Debug)]
pub struct Strided {
    pub offset: usize,
    pub axes: SmallVec<[Axis; 5]>,
}

impl Strided {
    /// Each of `axes` is a size and a stride.
    pub fn new(offset: usize, axes: impl IntoIterator<Item = (usize, usize)>) -> Self {
        let axes = axes.into_iter().map(|(size, stride)| Axis { size, stride });
        Self {
            offset,
            axes: axes.collect(),
        }
    }

    /// Row-major order, with no gaps.
    pub fn dense(shape: &[usize]) -> Self {
        let stride = |axis: usize| shape[axis + 1..].iter().product();
        Self::new(0, (0..shape.len()).map(|axis| (shape[axis], stride(axis))))
    }

    pub fn shape(&self) -> Shape {
        self.axes.iter().map(|axis| axis.size).collect()
    }

    pub fn len(&self) -> usize {
        self.axes.iter().map(|axis| axis.size).product()
    }

    /// Axis `i` of the result is axis `order[i]` of this.
    pub fn permuted(&self, order: &[i64]) -> Self {
        Self {
            offset: self.offset,
            axes: order.iter().map(|&axis| self.axes[axis as usize]).collect(),
        }
    }

    /// Whether the elements follow each other with no gaps.
    pub fn is_dense(&self) -> bool {
        matches!(self.merged_axes()[..], [] | [Axis { stride: 1, .. }])
    }

    /// Calls `visit` with the start and the axis of each row, in order. Rows are as long as they can be.
    pub fn for_each_row(&self, mut visit: impl FnMut(usize, Axis)) {
        if self.len() == 0 {
            return;
        }
        let mut outer = self.merged_axes();
        let row = outer.pop().unwrap_or(Axis { size: 1, stride: 1 });
        let mut index: Shape = outer.iter().map(|_| 0).collect();
        let mut start = self.offset;
        'rows: loop {
            visit(start, row);
            for (index, axis) in index.iter_mut().zip(&outer).rev() {
                if *index + 1 < axis.size {
                    *index += 1;
                    start += axis.stride;
                    continue 'rows;
                }
                start -= *index * axis.stride;
                *index = 0;
            }
            return;
        }
    }

    /// The place of each element.
    pub fn places(&self) -> Vec<usize> {
        let mut places = Vec::with_capacity(self.len());
        self.for_each_row(|start, row| {
            places.extend((0..row.size).map(|i| start + i * row.stride))
        });
        places
    }

    /// The elements that it picks from `source`.
    pub fn gather<T: Copy>(&self, source: &[T]) -> Vec<T> {
        let mut picked = Vec::with_capacity(self.len());
        self.for_each_row(|start, Axis { size, stride }| match stride {
            0 => picked.resize(picked.len() + size, source[start]),
            1 => picked.extend_from_slice(&source[start..start + size]),
            _ => picked.extend((0..size).map(|i| source[start + i * stride])),
        });
        picked
    }

    /// The same map with as few axes as possible.
    fn merged_axes(&self) -> SmallVec<[Axis; 5]> {
        let mut merged = SmallVec::<[Axis; 5]>::new();
        for &axis in self.axes.iter().filter(|axis| axis.size != 1) {
            match merged.last_mut() {
                Some(outer) if outer.stride == axis.size * axis.stride => {
                    outer.size *= axis.size;
                    outer.stride = axis.stride;
                }
                _ => merged.push(axis),
            }
        }
        merged
    }
}

/// The coordinates of the element of `shape` that comes at `index` in row-major order.
pub fn coordinates(mut index: usize, shape: &[usize]) -> Shape {
    let mut coordinates = Shape::from_slice(shape);
    for coordinate in coordinates.iter_mut().rev() {
        (index, *coordinate) = (index / *coordinate, index % *coordinate);
    }
    coordinates
}

/// The number of elements before, along and after `axis`.
pub fn split_at_axis(shape: &[usize], axis: usize) -> [usize; 3] {
    let count = |sizes: &[usize]| sizes.iter().product();
    [
        count(&shape[..axis]),
        shape[axis],
        count(&shape[axis + 1..]),
    ]
}
