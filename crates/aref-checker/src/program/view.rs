//! Which memory a view covers, and whether two views share any.
//!
//! Views that were cut from the same shape are compared element by element, which no layout can change. Across a
//! reinterpretation only addresses count, and those are known for whole tiles alone; the rest is `Overlap::Unknown`.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{AllocationId, BarrierId, Misuse, Program, SlicingId, ViewId, mix};

/// A view is compared by its bounds once it has more separate runs than this.
const MAX_RUNS: i64 = 4096;
/// The rows of tensor memory. A tile that fills them lies column by column.
const TENSOR_MEMORY_LANES: i64 = 128;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Shape {
    pub sizes: SmallVec<[i64; 4]>,
    pub element_bits: i64,
    /// Whether the layout takes more room than the elements, or another order than its memory's usual one.
    pub irregular: bool,
}

impl Shape {
    pub(crate) fn bits(&self) -> i64 {
        self.sizes
            .iter()
            .fold(self.element_bits, |bits, &size| bits.saturating_mul(size))
    }
}

#[derive(Debug)]
pub(crate) struct Allocation {
    pub name: String,
    pub shape: Shape,
    pub in_tensor_memory: bool,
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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Overlap {
    No,
    Yes,
    Unknown,
}

/// A half-open range of bits.
type Span = (i64, i64);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Dimension {
    size: i64,
    stride: i64,
    /// Whether the stride is also the distance in memory.
    addressed: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Geometry {
    allocation: AllocationId,
    /// Tells apart the shapes under which the allocation is seen.
    frame: u64,
    start: i64,
    element_bits: i64,
    dimensions: SmallVec<[Dimension; 4]>,
    /// Addresses that surely hold the whole view.
    hull: Span,
    /// Whether the view is all of its hull.
    fills_hull: bool,
    /// Set once the dimensions no longer say which elements are meant: the runs that hold them, and whether it is all.
    blurred: Option<(Vec<Span>, bool)>,
    misuse: Option<Misuse>,
}

impl Geometry {
    fn of_shape(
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
                by_column && axis == rank - 1 && shape.sizes[rank - 2] == TENSOR_MEMORY_LANES;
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
            frame: 0,
            start,
            element_bits,
            dimensions,
            hull,
            fills_hull: true,
            blurred: None,
            misuse: None,
        }
    }

    /// The covered bits in ascending order, and whether the view is all of them.
    fn runs(&self) -> (Vec<Span>, bool) {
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

    fn blur(&mut self, is_whole: bool) {
        let (runs, exact) = self.runs();
        self.blurred = Some((runs, exact && is_whole));
        self.fills_hull &= is_whole;
    }

    fn narrow(&mut self, axis: usize, size: i64, offset: i64, is_slot: bool) {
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

    fn reshape(&mut self, sizes: &[i64]) {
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

    fn reinterpret(&self, shape: &Shape, in_tensor_memory: bool) -> Self {
        let mut seen = Self::of_shape(self.allocation, in_tensor_memory, shape, self.start);
        let identity = [self.start, shape.element_bits]
            .into_iter()
            .chain(shape.sizes.iter().copied());
        seen.frame = identity.fold(self.frame, |frame, part| mix(frame, part as u64));
        seen.misuse = self.misuse;
        if !self.fills_hull || shape.irregular {
            (seen.hull, seen.fills_hull) = (self.hull, false);
        }
        seen
    }
}

#[derive(Debug)]
struct View {
    geometry: Geometry,
    runs: Vec<Span>,
    exact: bool,
    label: String,
    barrier: Option<BarrierId>,
    holds_data: bool,
}

/// All the views met so far. Views that are cut the same way have the same handle.
#[derive(Debug)]
pub(crate) struct Views<'p> {
    program: &'p Program,
    views: Vec<View>,
    by_geometry: FxHashMap<Geometry, ViewId>,
    derived: FxHashMap<(ViewId, SlicingId, i64), ViewId>,
    /// For each barrier, the first view that named it.
    barriers: Vec<ViewId>,
}

impl<'p> Views<'p> {
    pub(crate) fn new(program: &'p Program) -> Self {
        let (by_geometry, derived) = Default::default();
        let mut views = Self {
            program,
            views: Vec::new(),
            by_geometry,
            derived,
            barriers: Vec::new(),
        };
        for (index, allocation) in program.allocations.iter().enumerate() {
            let whole = Geometry::of_shape(
                AllocationId::new(index),
                allocation.in_tensor_memory,
                &allocation.shape,
                0,
            );
            views.intern(whole, allocation.name.clone());
        }
        views
    }

    pub(crate) fn whole(allocation: AllocationId) -> ViewId {
        ViewId::new(allocation.index())
    }

    pub(crate) fn slice(&mut self, view: ViewId, slicing: SlicingId, offset: i64) -> ViewId {
        if let Some(&known) = self.derived.get(&(view, slicing, offset)) {
            return known;
        }
        let parent = &self.views[view.index()];
        let (mut geometry, mut label) = (parent.geometry.clone(), parent.label.clone());
        let allocation = geometry.allocation;
        match &self.program.slicings[slicing.index()] {
            &Slicing::Narrow {
                dimension,
                size,
                of,
                drops,
            } => {
                if (0..=of - size).contains(&offset) {
                    geometry.narrow(dimension, size, offset, drops);
                } else {
                    geometry.misuse.get_or_insert(Misuse::Index {
                        allocation,
                        index: offset,
                        choices: of - size + 1,
                    });
                }
                if drops && dimension < geometry.dimensions.len() {
                    geometry.dimensions.remove(dimension);
                }
                if drops || (size == 1 && of > 1) {
                    label += &format!("[{offset}]");
                } else if size < of {
                    label += &format!(
                        "[{}{offset}:{}]",
                        ":, ".repeat(dimension),
                        offset.saturating_add(size)
                    );
                }
            }
            Slicing::Transpose(order) => {
                geometry.dimensions = order
                    .iter()
                    .filter_map(|&axis| geometry.dimensions.get(axis).copied())
                    .collect();
            }
            Slicing::Reshape(sizes) => geometry.reshape(sizes),
            Slicing::Reinterpret(shape) => {
                geometry = geometry.reinterpret(
                    shape,
                    self.program.allocations[allocation.index()].in_tensor_memory,
                );
            }
            Slicing::Scattered => geometry.blur(false),
        }
        let sliced = self.intern(geometry, label);
        self.derived.insert((view, slicing, offset), sliced);
        sliced
    }

    fn intern(&mut self, geometry: Geometry, label: String) -> ViewId {
        *self
            .by_geometry
            .entry(geometry)
            .or_insert_with_key(|geometry| {
                let (runs, exact) = geometry.runs();
                self.views.push(View {
                    geometry: geometry.clone(),
                    runs,
                    exact,
                    label,
                    barrier: None,
                    holds_data: false,
                });
                ViewId::new(self.views.len() - 1)
            })
    }

    /// The barrier at the start of a view, or `None` if its address is not known.
    pub(crate) fn barrier(&mut self, view: ViewId) -> Option<BarrierId> {
        if self.views[view.index()].barrier.is_none() {
            let geometry = &self.views[view.index()].geometry;
            if geometry.blurred.is_some() || (geometry.frame != 0 && !geometry.fills_hull) {
                return None;
            }
            let address = |view: ViewId| {
                (
                    self.allocation(view),
                    self.views[view.index()].geometry.start,
                )
            };
            let known = self
                .barriers
                .iter()
                .position(|&other| address(other) == address(view));
            let index = known.unwrap_or_else(|| {
                self.barriers.push(view);
                self.barriers.len() - 1
            });
            self.views[view.index()].barrier = Some(BarrierId::new(index));
        }
        self.views[view.index()].barrier
    }

    pub(crate) fn note_data_access(&mut self, view: ViewId) {
        self.views[view.index()].holds_data = true;
    }

    /// A barrier whose bytes were also read or written as data.
    pub(crate) fn barrier_used_as_data(&self) -> Option<BarrierId> {
        let data: Vec<ViewId> = (0..self.views.len())
            .filter(|&i| self.views[i].holds_data)
            .map(ViewId::new)
            .collect();
        let is_shared = |&barrier: &ViewId| {
            data.iter()
                .any(|&view| self.overlap(barrier, view) != Overlap::No)
        };
        self.barriers.iter().position(is_shared).map(BarrierId::new)
    }

    pub(crate) fn barrier_view(&self, barrier: BarrierId) -> ViewId {
        self.barriers[barrier.index()]
    }

    pub(crate) fn allocation(&self, view: ViewId) -> AllocationId {
        self.views[view.index()].geometry.allocation
    }

    pub(crate) fn barrier_allocation(&self, barrier: BarrierId) -> AllocationId {
        self.allocation(self.barrier_view(barrier))
    }

    pub(crate) fn misuse(&self, view: ViewId) -> Option<Misuse> {
        self.views[view.index()].geometry.misuse
    }

    pub(crate) fn label(&self, view: ViewId) -> &str {
        &self.views[view.index()].label
    }

    pub(crate) fn overlap(&self, a: ViewId, b: ViewId) -> Overlap {
        let (a, b) = (&self.views[a.index()], &self.views[b.index()]);
        let (x, y) = (&a.geometry, &b.geometry);
        if x.allocation != y.allocation || x.hull.1 <= y.hull.0 || y.hull.1 <= x.hull.0 {
            return Overlap::No;
        }
        let contains = |x: &Geometry, y: &Geometry| {
            x.fills_hull && x.hull.0 <= y.hull.0 && y.hull.1 <= x.hull.1
        };
        if x.frame == y.frame && !runs_meet(&a.runs, &b.runs) {
            Overlap::No
        } else if (x.frame == y.frame && a.exact && b.exact)
            || (x.fills_hull && y.fills_hull)
            || contains(x, y)
            || contains(y, x)
        {
            Overlap::Yes
        } else {
            Overlap::Unknown
        }
    }

    /// Whether `outer` surely holds all of `inner`.
    pub(crate) fn covers(&self, outer: ViewId, inner: ViewId) -> bool {
        let (a, b) = (&self.views[outer.index()], &self.views[inner.index()]);
        let (x, y) = (&a.geometry, &b.geometry);
        (outer == inner && a.exact)
            || (x.allocation == y.allocation
                && x.fills_hull
                && x.hull.0 <= y.hull.0
                && y.hull.1 <= x.hull.1)
    }
}

fn runs_meet(mut a: &[Span], mut b: &[Span]) -> bool {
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
