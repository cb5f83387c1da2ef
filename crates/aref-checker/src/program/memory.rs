//! What shared and tensor memory hold, for kernels that pass a steering value from one partition to another.
//!
//! In a run without races, every schedule gives a load the same value, so one order of stores is enough.

use super::{Datum, Overlap, ViewId, Views};

#[derive(Clone, Debug, Hash)]
pub(crate) struct Contents<Int> {
    /// The views that were stored to and are not wholly overwritten, oldest first.
    cells: Vec<(ViewId, Datum<Int>)>,
}

impl<Int: Copy> Contents<Int> {
    pub(crate) fn new() -> Self {
        Self { cells: Vec::new() }
    }

    pub(crate) fn values_mut(&mut self) -> impl Iterator<Item = &mut Datum<Int>> {
        self.cells.iter_mut().map(|(_, value)| value)
    }

    pub(super) fn store(&mut self, views: &Views, view: ViewId, value: Datum<Int>) {
        self.cells
            .retain(|&(old, _)| old != view && !views.covers(view, old));
        self.cells.push((view, value));
    }

    /// What the view holds, if one store wrote all of it.
    pub(super) fn whole_value(&self, views: &Views, view: ViewId) -> Option<Datum<Int>> {
        let mut cells = self.cells.iter();
        match *cells.rfind(|&&(cell, _)| views.overlap(cell, view) != Overlap::No)? {
            (cell, value) if cell == view => Some(value),
            // An integer stands for a tensor that is the same everywhere.
            (cell, value @ Datum::Int(_))
                if views.covers(cell, view) && views.have_same_elements(cell, view) =>
            {
                Some(value)
            }
            _ => None,
        }
    }

    /// The stores of which the view may hold a part, oldest first.
    pub(super) fn parts(
        &self,
        views: &Views,
        view: ViewId,
    ) -> impl Iterator<Item = (ViewId, Datum<Int>)> {
        let cells = self.cells.iter();
        cells
            .filter(move |&&(cell, _)| views.overlap(cell, view) != Overlap::No)
            .copied()
    }
}
