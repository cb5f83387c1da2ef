//! What one thread has touched of one array. If no two threads' footprints conflict, their order did not matter.

use std::ops::Range;

use fixedbitset::FixedBitSet;

/// Reads are recorded in sectors of this many bytes, since all threads may read all of an array.
const SECTOR: usize = 32;

pub struct Footprint {
    array_size: usize,
    /// The base-2 logarithm of the bytes in an element.
    element_shift: u32,
    read_sectors: FixedBitSet,
    written_sectors: FixedBitSet,
    written_elements: FixedBitSet,
}

impl Footprint {
    pub fn new(array_size: usize, element_size: usize) -> Self {
        Self {
            array_size,
            element_shift: element_size.ilog2(),
            read_sectors: FixedBitSet::new(),
            written_sectors: FixedBitSet::new(),
            written_elements: FixedBitSet::new(),
        }
    }

    pub fn read(&mut self, bytes: &Range<usize>) {
        insert(
            &mut self.read_sectors,
            bytes,
            self.array_size,
            SECTOR.ilog2(),
        );
    }

    pub fn write(&mut self, bytes: &Range<usize>) {
        insert(
            &mut self.written_sectors,
            bytes,
            self.array_size,
            SECTOR.ilog2(),
        );
        insert(
            &mut self.written_elements,
            bytes,
            self.array_size,
            self.element_shift,
        );
    }

    /// Whether this one wrote something that `other` wrote too, or may have read.
    pub fn disturbs(&self, other: &Self) -> bool {
        !self.written_elements.is_disjoint(&other.written_elements)
            || !self.written_sectors.is_disjoint(&other.read_sectors)
    }
}

/// Adds each unit of `1 << shift` bytes that `bytes` touches.
#[inline]
fn insert(units: &mut FixedBitSet, bytes: &Range<usize>, array_size: usize, shift: u32) {
    units.grow((array_size >> shift) + 1);
    let (first, last) = (bytes.start >> shift, (bytes.end - 1) >> shift);
    if first == last {
        units.insert(first);
    } else {
        units.insert_range(first..last + 1);
    }
}
