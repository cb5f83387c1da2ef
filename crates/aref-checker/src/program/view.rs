//! The views and barriers that a program has named, and whether two views share any memory.

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::geometry::{Geometry, Span, TMA_ALIGNMENT, runs_meet};
use super::{AllocationId, BarrierId, Ctas, Memory, Misuse, Program, Slicing, SlicingId, ViewId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Overlap {
    No,
    Yes,
    Unknown,
}

#[derive(Debug)]
struct View {
    geometry: Geometry,
    runs: Vec<Span>,
    exact: bool,
    label: String,
    /// The same elements in the first CTA.
    in_first_cta: ViewId,
    barrier: Option<BarrierId>,
    holds_data: bool,
}

#[derive(Debug)]
struct Barrier {
    /// The first view that named it.
    view: ViewId,
    /// Itself, or if it stands for a barrier in each of several CTAs, those.
    members: SmallVec<[BarrierId; 2]>,
}

/// All the views met so far. Views that are cut the same way have the same handle.
#[derive(Debug)]
pub(crate) struct Views<'p> {
    program: &'p Program,
    views: Vec<View>,
    by_geometry: FxHashMap<Geometry, ViewId>,
    derived: FxHashMap<(ViewId, SlicingId, i64), ViewId>,
    barriers: Vec<Barrier>,
    /// For each allocation, its barriers that lie in one CTA.
    barriers_in: Vec<Vec<BarrierId>>,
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
            barriers_in: vec![Vec::new(); program.allocations.len()],
        };
        for (index, allocation) in program.allocations.iter().enumerate() {
            let whole = Geometry::of_shape(
                AllocationId::new(index),
                allocation.memory == Memory::Tensor,
                &allocation.shape,
                0,
            );
            views.intern(whole, allocation.name.clone());
        }
        views
    }

    pub(crate) fn program(&self) -> &'p Program {
        self.program
    }

    /// All of an allocation, in the first CTA.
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
                geometry = geometry.reinterpret(shape, self.memory(view) == Memory::Tensor);
            }
            Slicing::Scattered => geometry.blur(false),
            &Slicing::In(ctas) => geometry.ctas = ctas,
        }
        let sliced = self.intern(geometry, label);
        self.derived.insert((view, slicing, offset), sliced);
        sliced
    }

    fn intern(&mut self, geometry: Geometry, label: String) -> ViewId {
        if let Some(&known) = self.by_geometry.get(&geometry) {
            return known;
        }
        let in_first_cta = if geometry.ctas == Ctas::only(0) {
            ViewId::new(self.views.len())
        } else {
            let ctas = Ctas::only(0);
            self.intern(
                Geometry {
                    ctas,
                    ..geometry.clone()
                },
                label.clone(),
            )
        };
        let (view, (runs, exact)) = (ViewId::new(self.views.len()), geometry.runs());
        self.by_geometry.insert(geometry.clone(), view);
        self.views.push(View {
            geometry,
            runs,
            exact,
            label,
            in_first_cta,
            barrier: None,
            holds_data: false,
        });
        view
    }

    /// The barrier at the start of a view, or `None` if its address is not known.
    pub(crate) fn barrier(&mut self, view: ViewId) -> Option<BarrierId> {
        let View {
            geometry, barrier, ..
        } = &self.views[view.index()];
        if barrier.is_some() {
            return *barrier;
        }
        if geometry.blurred.is_some() || (geometry.frame != 0 && !geometry.fills_hull) {
            return None;
        }
        let barrier = if geometry.ctas.single().is_some() {
            self.barrier_in_one_cta(view)
        } else {
            self.barrier_in_several_ctas(view)
        };
        self.views[view.index()].barrier = Some(barrier);
        Some(barrier)
    }

    fn barrier_in_one_cta(&mut self, view: ViewId) -> BarrierId {
        let address = |view: ViewId| (self.ctas(view), self.views[view.index()].geometry.start);
        let allocation = self.allocation(view).index();
        let mut neighbours = self.barriers_in[allocation].iter();
        if let Some(&known) =
            neighbours.find(|&&other| address(self.barrier_view(other)) == address(view))
        {
            return known;
        }
        let barrier = BarrierId::new(self.barriers.len());
        self.barriers.push(Barrier {
            view,
            members: smallvec![barrier],
        });
        self.barriers_in[allocation].push(barrier);
        barrier
    }

    fn barrier_in_several_ctas(&mut self, view: ViewId) -> BarrierId {
        let mut members = SmallVec::new();
        for rank in self.ctas(view).ranks() {
            let View {
                geometry, label, ..
            } = &self.views[view.index()];
            let ctas = Ctas::only(rank);
            let member = self.intern(
                Geometry {
                    ctas,
                    ..geometry.clone()
                },
                label.clone(),
            );
            members.push(self.barrier_in_one_cta(member));
        }
        self.barriers.push(Barrier { view, members });
        BarrierId::new(self.barriers.len() - 1)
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
        let is_shared = |barrier: &Barrier| {
            data.iter()
                .any(|&view| self.overlap(barrier.view, view) != Overlap::No)
        };
        self.barriers.iter().position(is_shared).map(BarrierId::new)
    }

    pub(crate) fn barrier_view(&self, barrier: BarrierId) -> ViewId {
        self.barriers[barrier.index()].view
    }

    pub(crate) fn allocation(&self, view: ViewId) -> AllocationId {
        self.views[view.index()].geometry.allocation
    }

    pub(crate) fn memory(&self, view: ViewId) -> Memory {
        self.program.allocations[self.allocation(view).index()].memory
    }

    pub(crate) fn ctas(&self, view: ViewId) -> Ctas {
        self.views[view.index()].geometry.ctas
    }

    pub(crate) fn in_first_cta(&self, view: ViewId) -> ViewId {
        self.views[view.index()].in_first_cta
    }

    /// The barriers that an op on `barrier` acts on: itself, unless it lies in several CTAs.
    pub(crate) fn members(&self, barrier: BarrierId) -> &[BarrierId] {
        &self.barriers[barrier.index()].members
    }

    /// The barriers that an allocation holds in one CTA.
    pub(crate) fn barriers_in(
        &self,
        allocation: AllocationId,
        cta: usize,
    ) -> impl Iterator<Item = BarrierId> {
        let all = self.barriers_in[allocation.index()].iter().copied();
        all.filter(move |&barrier| self.ctas(self.barrier_view(barrier)).contains(cta))
    }

    /// The bits of its memory that hold the view, if the IR states where its allocation lies.
    fn stated_addresses(&self, view: ViewId) -> Option<Span> {
        let geometry = &self.views[view.index()].geometry;
        let allocation = &self.program.allocations[geometry.allocation.index()];
        let (base, shape) = (allocation.address?, &allocation.shape);
        if shape.irregular {
            return None;
        }
        Some((
            base + geometry.hull.0 / shape.parts,
            base + geometry.hull.1 / shape.parts,
        ))
    }

    /// Whether views of two allocations that share bytes may have some in common.
    pub(crate) fn may_coincide(&self, a: ViewId, b: ViewId) -> bool {
        match (self.stated_addresses(a), self.stated_addresses(b)) {
            (Some(a), Some(b)) => a.0 < b.1 && b.0 < a.1,
            _ => true,
        }
    }

    /// The bytes to which the TMA needs the view aligned, and by how many it certainly starts past that.
    pub(crate) fn misalignment(&self, view: ViewId) -> Option<(i64, i64)> {
        let View {
            geometry,
            runs,
            exact,
            ..
        } = &self.views[view.index()];
        let allocation = &self.program.allocations[geometry.allocation.index()];
        // Whole rows of a tile start where their first element would in any layout that the TMA takes.
        let is_whole_rows = *exact && runs.len() == 1 && geometry.is_placed;
        if !(geometry.fills_hull || is_whole_rows)
            || (allocation.shape.irregular && geometry.start != 0)
        {
            return None;
        }
        // A swizzle repeats from the start of the tile, so only that need be aligned to it.
        let (start, alignment) = if geometry.fills_hull {
            (geometry.hull.0, geometry.alignment)
        } else {
            (geometry.start, TMA_ALIGNMENT)
        };
        let past =
            (allocation.address.unwrap_or(0) + start / allocation.shape.parts) / 8 % alignment;
        (past != 0).then_some((alignment, past))
    }

    /// Whether two views cut their memory into the same elements.
    pub(crate) fn have_same_elements(&self, a: ViewId, b: ViewId) -> bool {
        self.views[a.index()].geometry.frame == self.views[b.index()].geometry.frame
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
        if x.allocation != y.allocation
            || !x.ctas.meets(y.ctas)
            || x.hull.1 <= y.hull.0
            || y.hull.1 <= x.hull.0
        {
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
                && x.ctas.includes(y.ctas)
                && x.fills_hull
                && x.hull.0 <= y.hull.0
                && y.hull.1 <= x.hull.1)
    }
}
