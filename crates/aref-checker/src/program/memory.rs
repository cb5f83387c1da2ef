//! What shared and tensor memory hold, for kernels that pass a steering value from one partition to another.
//!
//! In a run without races, every schedule gives a load the same value, so one order of stores is enough.

use super::{Datum, Overlap, ViewId, Views, mix};

pub(super) struct Contents<Int> {
    /// The views that were stored to and are not wholly overwritten, oldest first.
    cells: Vec<(ViewId, Datum<Int>)>,
}

impl<Int: Copy> Contents<Int> {
    pub(super) fn new() -> Self {
        Self { cells: Vec::new() }
    }

    pub(super) fn store(&mut self, views: &Views, view: ViewId, value: Datum<Int>) {
        self.cells
            .retain(|&(old, _)| old != view && !views.covers(view, old));
        self.cells.push((view, value));
    }

    pub(super) fn load(
        &self,
        views: &Views,
        view: ViewId,
        identity: impl Fn(Datum<Int>) -> u64,
    ) -> Datum<Int> {
        let sources = || {
            self.cells
                .iter()
                .filter(|&&(cell, _)| views.overlap(cell, view) != Overlap::No)
        };
        match sources().next_back() {
            Some(&(cell, value)) if cell == view => value,
            // An integer stands for a tensor that is the same everywhere.
            Some(&(cell, value @ Datum::Int(_))) if views.covers(cell, view) => value,
            _ => Datum::Data(sources().fold(view.index() as u64, |all, &(_, value)| {
                mix(all, identity(value))
            })),
        }
    }
}
