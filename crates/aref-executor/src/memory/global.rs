//! The arrays of a launch, as all programs share them.
//!
//! A pointer is a plain integer. Arrays lie so far apart that an access outside one still shows which was meant.

use std::ops::Range;
use std::sync::{PoisonError, RwLock};

use super::footprint::Footprint;
use crate::Array;
use crate::error::{Result, Trap};

/// The base-2 logarithm of the distance between arrays.
const SPACING: u32 = 40;

/// An array of this many bytes would be nearer to the next one's address than to its own.
pub const MAX_ARRAY_SIZE: u64 = 1 << (SPACING - 1);

/// Where `ttg.global_scratch_alloc` gives out addresses. They only name tensor maps, and hold no bytes.
pub const SCRATCH: i64 = 1 << 62;

/// The bytes that are saved together before the first write to any of them.
const PAGE: usize = 4096;

/// The address of the first byte of the launch's array with this index.
pub fn address_of(array: usize) -> i64 {
    (array as i64 + 1) << SPACING
}

/// The index of the array that `address` is nearest to. It wraps for a null pointer.
fn nearest_array(address: i64) -> usize {
    ((address.wrapping_add(1 << (SPACING - 1)) >> SPACING) - 1) as usize
}

/// Bytes that lie side by side both in global memory and in a tile. There is at least one.
#[derive(Clone, Debug)]
pub struct Run {
    pub address: i64,
    pub in_tile: Range<usize>,
}

/// The runs of the elements of `size` bytes that `pointers` point to, without those that `mask` leaves out.
pub fn runs_of(pointers: &[i64], mask: Option<&[i64]>, size: usize) -> Vec<Run> {
    let is_active = |index: usize| mask.is_none_or(|mask| mask[index] != 0);
    let (mut runs, mut end) = (Vec::new(), 0);
    while end < pointers.len() {
        let start = end;
        end += 1;
        if !is_active(start) {
            continue;
        }
        while end < pointers.len()
            && pointers[end] == pointers[end - 1].wrapping_add(size as i64)
            && is_active(end)
        {
            end += 1;
        }
        runs.push(Run {
            address: pointers[start],
            in_tile: start * size..end * size,
        });
    }
    runs
}

/// What a page held before the run.
#[derive(Clone)]
enum Saved {
    Unchanged,
    Zeros,
    Bytes(Box<[u8]>),
}

/// An array, with what it takes to undo the writes to it.
struct Journaled {
    array: Array,
    /// None if writes are not to be undone.
    pages: Vec<Saved>,
}

impl Journaled {
    fn bytes_mut(&mut self, range: Range<usize>) -> &mut [u8] {
        let bytes = self.array.bytes_mut();
        for page in range.start / PAGE..range.end.div_ceil(PAGE) {
            if let Some(Saved::Unchanged) = self.pages.get(page) {
                let old = &bytes[page * PAGE..bytes.len().min((page + 1) * PAGE)];
                self.pages[page] = if old == &[0; PAGE][..old.len()] {
                    Saved::Zeros
                } else {
                    Saved::Bytes(old.into())
                };
            }
        }
        &mut bytes[range]
    }

    fn undo(&mut self) {
        for (page, saved) in self.array.bytes_mut().chunks_mut(PAGE).zip(&self.pages) {
            match saved {
                Saved::Unchanged => {}
                Saved::Zeros => page.fill(0),
                Saved::Bytes(old) => page.copy_from_slice(old),
            }
        }
    }
}

struct SharedArray {
    name: String,
    size: usize,
    element_size: usize,
    contents: RwLock<Journaled>,
}

impl SharedArray {
    /// Where `run` lies in the array.
    #[inline]
    fn locate(&self, index: usize, run: &Run, verb: &str) -> Result<Range<usize>> {
        let start = run.address - address_of(index);
        if start >= 0 && start as usize + run.in_tile.len() <= self.size {
            return Ok(start as usize..start as usize + run.in_tile.len());
        }
        let first_outside = if start < 0 {
            start
        } else {
            start.max(self.size as i64)
        };
        Err(Trap::fault(format_args!(
            "access outside its array: {verb} element {} of {}, which has {}",
            first_outside.div_euclid(self.element_size as i64),
            self.name,
            self.size / self.element_size,
        )))
    }
}

pub struct GlobalMemory {
    arrays: Vec<SharedArray>,
}

impl GlobalMemory {
    /// Messages call each array by its entry in `names`.
    pub fn new(arrays: Vec<Array>, names: Vec<String>, undoes_writes: bool) -> Self {
        let share = |(array, name): (Array, String)| SharedArray {
            name,
            size: array.bytes().len(),
            element_size: array.data_type().size(),
            contents: RwLock::new(Journaled {
                pages: if undoes_writes {
                    vec![Saved::Unchanged; array.bytes().len().div_ceil(PAGE)]
                } else {
                    Vec::new()
                },
                array,
            }),
        };
        Self {
            arrays: arrays.into_iter().zip(names).map(share).collect(),
        }
    }

    pub fn into_arrays(self) -> Vec<Array> {
        let contents = self
            .arrays
            .into_iter()
            .map(|shared| shared.contents.into_inner());
        contents
            .map(|contents| contents.unwrap_or_else(PoisonError::into_inner).array)
            .collect()
    }

    /// Access for the only thread.
    pub fn port(&self) -> Port<'_> {
        Port {
            memory: self,
            footprints: Vec::new(),
        }
    }

    /// Access for one of several threads, which records what it touches.
    pub fn recording_port(&self) -> Port<'_> {
        let footprint = |array: &SharedArray| Footprint::new(array.size, array.element_size);
        Port {
            memory: self,
            footprints: self.arrays.iter().map(footprint).collect(),
        }
    }

    /// Gives each array the contents that it started with.
    pub fn undo(&self) {
        for array in &self.arrays {
            array
                .contents
                .write()
                .unwrap_or_else(PoisonError::into_inner)
                .undo();
        }
    }

    /// The array that `run` was meant for, and its index.
    fn find(&self, run: &Run, verb: &str) -> Result<(usize, &SharedArray)> {
        let (index, address) = (nearest_array(run.address), run.address);
        match self.arrays.get(index) {
            Some(array) => Ok((index, array)),
            None if index == nearest_array(SCRATCH) => Err(Trap::unsupported(
                "global scratch memory that holds no tensor map",
            )),
            None => Err(Trap::fault(format_args!(
                "access outside every array: {verb} address {address:#x}"
            ))),
        }
    }
}

/// One thread's access to [`GlobalMemory`].
pub struct Port<'a> {
    memory: &'a GlobalMemory,
    /// One for each array, or none.
    footprints: Vec<Footprint>,
}

impl Port<'_> {
    /// Copies `runs` into `tile`.
    pub fn read(&mut self, runs: &[Run], tile: &mut [u8]) -> Result {
        for runs in by_array(runs) {
            let (index, array) = self.memory.find(&runs[0], "reads")?;
            let contents = array
                .contents
                .read()
                .unwrap_or_else(PoisonError::into_inner);
            for run in runs {
                let range = array.locate(index, run, "reads")?;
                if let Some(footprint) = self.footprints.get_mut(index) {
                    footprint.read(&range);
                }
                tile[run.in_tile.clone()].copy_from_slice(&contents.array.bytes()[range]);
            }
        }
        Ok(())
    }

    /// Copies `runs` out of `tile`.
    pub fn write(&mut self, runs: &[Run], tile: &[u8]) -> Result {
        self.modify(runs, |bytes, in_tile| bytes.copy_from_slice(&tile[in_tile]))
    }

    /// Calls `change` with the bytes of each run in turn, and with their place in the tile.
    pub fn modify(
        &mut self,
        runs: &[Run],
        mut change: impl FnMut(&mut [u8], Range<usize>),
    ) -> Result {
        for runs in by_array(runs) {
            let (index, array) = self.memory.find(&runs[0], "writes")?;
            let mut contents = array
                .contents
                .write()
                .unwrap_or_else(PoisonError::into_inner);
            for run in runs {
                let range = array.locate(index, run, "writes")?;
                if let Some(footprint) = self.footprints.get_mut(index) {
                    footprint.write(&range);
                }
                change(contents.bytes_mut(range), run.in_tile.clone());
            }
        }
        Ok(())
    }

    /// Whether what went through `other` may have depended on when this one's writes came.
    pub fn disturbs(&self, other: &Self) -> bool {
        let mut pairs = self.footprints.iter().zip(&other.footprints);
        pairs.any(|(own, other)| own.disturbs(other))
    }
}

/// Groups neighbours that share an array, so that it is locked once for them.
fn by_array(runs: &[Run]) -> impl Iterator<Item = &[Run]> {
    runs.chunk_by(|a, b| nearest_array(a.address) == nearest_array(b.address))
}
