//! Which elements and addresses of an allocation a view covers.
//!
//! Views that were cut from the same shape and layout are compared element by element. Across a reinterpretation
//! only addresses count, and those are known for whole tiles alone.

use smallvec::SmallVec;

use super::{AllocationId, Ctas, Misuse, mix};

/// The TMA reads and writes shared memory only at multiples of this many bytes.
pub(crate) const TMA_ALIGNMENT: i64 = 128;
/// A view is compared by its bounds once it has more separate runs than this.
const MAX_RUNS: i64 = 4096;
/// The rows of tensor memory. A tile that fills them lies column by column.
const TENSOR_MEMORY_ROWS: i64 = 128;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Shape {
    pub sizes: SmallVec<[i64; 4]>,
    pub element_bits: i64,
    /// Whether the layout takes more room than the elements, or another order than its memory's usual one.
    pub irregular: bool,
    /// Equal only for equal layouts.
    pub layout: usize,
    /// Into how many parts the CTAs of a cluster split it.
    pub parts: i64,
    /// The bytes to which the TMA needs it aligned.
    pub alignment: i64,
}

impl Shape {
    /// A row of 64-bit words.
    pub(crate) fn words(count: i64) -> Self {
        Self {
            sizes: smallvec::smallvec![count],
            element_bits: 64,
            irregular: false,
            layout: 0,
            parts: 1,
            alignment: TMA_ALIGNMENT,
        }
    }

    pub(crate) fn bits(&self) -> i64 {
        self.sizes
            .iter()
            .fold(self.element_bits, |bits, &size| bits.saturating_mul(size))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Slicing {
    /// Keeps `size` of the `of` elements along one dimension, from the offset on; `drops` then removes the dimension.
    Narrow {
        dimension: usize,
        size: i64,
        of: i64,
        drops: bool,
    },
    Transpose(SmallVec<[usize; 4]>),
    Reshape(SmallVec<[i64; 4]>),
    Reinterpret(Shape),
    /// Some elements, chosen by data.
    Scattered,
    /// The same elements in the memory of these CTAs.
    In(Ctas),
}

impl Slicing {
    /// How many offsets are in range.
    pub(crate) fn choices(&self) -> Option<i64> {
        match *self {
            Self::Narrow { size, of, .. } => Some(of - size + 1),
            _ => None,
        }
    }
}

/// A half-open range of bits.
pub(super) type Span = (i64, i64);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Dimension {
    size: i64,
    stride: i64,
    /// Whether the stride is also the distance in memory.
    addressed: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Geometry {
    pub allocation: AllocationId,
    pub ctas: Ctas,
    pub alignment: i64,
    /// Tells apart the shapes under which the allocation is seen.
    pub frame: u64,
    pub start: i64,
    /// Whether the shape under which it is seen starts at a known address, in a regular layout.
    pub is_placed: bool,
    pub element_bits: i64,
    pub dimensions: SmallVec<[Dimension; 4]>,
    /// Addresses that surely hold the whole view.
    pub hull: Span,
    /// Whether the view is all of its hull.
    pub fills_hull: bool,
    /// Set once the dimensions no longer say which elements are meant: the runs that hold them, and whether it is all.
    pub blurred: Option<(Vec<Span>, bool)>,
    pub misuse: Option<Misuse>,
}

impl Geometry {
    pub(super) fn of_shape(
        allocation: AllocationId,
        in_tensor_memory: bool,
        shape: &Shape,
        start: i64,
    ) -> Self {
        let rank = shape.sizes.len();
        let by_column = in_tensor_memory && rank >= 2;
        let mut order: SmallVec<[usize; 4]> = (0..rank).rev().collect();
        if by_column {
            order.swap(0, 1);
        }
        let mut dimensions: SmallVec<_> = shape
            .sizes
            .iter()
            .map(|&size| Dimension {
                size,
                stride: 0,
                addressed: false,
            })
            .collect();
        let mut stride = shape.element_bits;
        for axis in order {
            let is_column =
                by_column && axis == rank - 1 && shape.sizes[rank - 2] == TENSOR_MEMORY_ROWS;
            let addressed = !shape.irregular && (rank == 1 || is_column);
            dimensions[axis] = Dimension {
                size: shape.sizes[axis],
                stride,
                addressed,
            };
            stride = stride.saturating_mul(shape.sizes[axis]);
        }
        let (element_bits, hull) = (shape.element_bits, (start, start.saturating_add(stride)));
        Self {
            allocation,
            ctas: Ctas::only(0),
            alignment: shape.alignment,
            frame: 0,
            start,
            is_placed: true,
            element_bits,
            dimensions,
            hull,
            fills_hull: true,
            blurred: None,
            misuse: None,
        }
    }

    /// The covered bits in ascending order, and whether the view is all of them.
    pub(super) fn runs(&self) -> (Vec<Span>, bool) {
        if let Some(blurred) = &self.blurred {
            return blurred.clone();
        }
        let mut dimensions = self.dimensions.clone();
        dimensions.retain(|dimension| dimension.size > 1);
        dimensions.sort_by_key(|dimension| dimension.stride);
        let mut runs = vec![(self.start, self.start + self.element_bits)];
        let mut exact = true;
        for Dimension { size, stride, .. } in dimensions {
            let (first, last) = (runs[0].0, runs[runs.len() - 1].1);
            let adjoins = runs.len() == 1 && last - first == stride;
            if adjoins || size.saturating_mul(runs.len() as i64) > MAX_RUNS {
                exact &= adjoins;
                runs = vec![(
                    first,
                    last.saturating_add((size - 1).saturating_mul(stride)),
                )];
            } else {
                runs = (0..size)
                    .flat_map(|i| {
                        runs.iter()
                            .map(move |&(a, b)| (a + i * stride, b + i * stride))
                    })
                    .collect();
            }
        }
        (runs, exact)
    }

    pub(super) fn blur(&mut self, is_whole: bool) {
        let (runs, exact) = self.runs();
        self.blurred = Some((runs, exact && is_whole));
        self.fills_hull &= is_whole;
    }

    pub(super) fn narrow(&mut self, axis: usize, size: i64, offset: i64, is_slot: bool) {
        let Some(&dimension) = self.dimensions.get(axis).filter(|_| self.blurred.is_none()) else {
            return self.blur(false);
        };
        if size == dimension.size {
            return;
        }
        self.start += offset * dimension.stride;
        self.dimensions[axis].size = size;
        let is_addressed = is_slot || dimension.addressed;
        if self.fills_hull
            && is_addressed
            && self.hull.1 - self.hull.0 == dimension.size * dimension.stride
        {
            self.hull = (self.start, self.start + size * dimension.stride);
        } else {
            self.fills_hull = false;
        }
    }

    pub(super) fn reshape(&mut self, sizes: &[i64]) {
        let mut stride = self.element_bits;
        let mut is_row_major = true;
        for dimension in self
            .dimensions
            .iter()
            .rev()
            .filter(|dimension| dimension.size > 1)
        {
            is_row_major &= dimension.stride == stride;
            stride *= dimension.size;
        }
        if !is_row_major {
            return self.blur(true);
        }
        self.dimensions.clear();
        for &size in sizes {
            stride /= size.max(1);
            self.dimensions.push(Dimension {
                size,
                stride,
                addressed: false,
            });
        }
    }

    pub(super) fn reinterpret(&self, shape: &Shape, in_tensor_memory: bool) -> Self {
        let mut seen = Self::of_shape(self.allocation, in_tensor_memory, shape, self.start);
        let identity = [self.start, shape.element_bits, shape.layout as i64]
            .into_iter()
            .chain(shape.sizes.iter().copied());
        seen.frame = identity.fold(self.frame, |frame, part| mix(frame, part as u64));
        (seen.ctas, seen.misuse) = (self.ctas, self.misuse);
        if !self.fills_hull || shape.irregular {
            (seen.hull, seen.fills_hull, seen.is_placed) = (self.hull, false, false);
        }
        seen
    }
}

pub(super) fn runs_meet(mut a: &[Span], mut b: &[Span]) -> bool {
    while let (Some(x), Some(y)) = (a.first(), b.first()) {
        if x.1 <= y.0 {
            a = &a[1..];
        } else if y.1 <= x.0 {
            b = &b[1..];
        } else {
            return true;
        }
    }
    false
}
