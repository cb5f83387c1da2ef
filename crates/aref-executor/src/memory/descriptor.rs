//! Tensor descriptors, and the blocks of global memory that are copied through them.

use smallvec::SmallVec;

use super::{Port, Run, Update};
use crate::error::{Result, Trap};
use crate::value::{Data, Element, Tensor};

type Numbers = SmallVec<[i64; 5]>;

/// A tensor in global memory.
#[derive(Clone, Debug)]
pub struct Descriptor {
    pub base: i64,
    pub shape: Numbers,
    /// In bytes.
    pub strides: Numbers,
    /// Whether floats outside the shape read as NaN, not as 0.
    pub pads_with_nan: bool,
    /// For a block pointer, where its block starts.
    pub offsets: Numbers,
}

impl Descriptor {
    /// The block of shape `sizes` that starts at `origin`, clipped along the axes that `is_clipped` accepts.
    pub fn block(
        &self,
        element: Element,
        origin: &[i64],
        sizes: &[i64],
        is_clipped: impl Fn(usize) -> bool,
    ) -> Result<Block> {
        let rank = self.shape.len();
        if rank == 0 || origin.len() != rank || sizes.len() != rank {
            return Err(Trap::fault(format_args!(
                "a block of rank {} at {} coordinates does not fit a descriptor of rank {rank}",
                sizes.len(),
                origin.len(),
            )));
        }
        let size = element.size();
        let inside = |axis: usize| {
            if !is_clipped(axis) {
                return 0..sizes[axis];
            }
            let end = self.shape[axis].saturating_sub(origin[axis]);
            origin[axis].saturating_neg().max(0)..sizes[axis].min(end)
        };
        // Where the last axis has no gaps, all of it that is inside makes one run.
        let last = rank - 1;
        let is_dense = self.strides[last] == size as i64;
        let run_len = if is_dense { inside(last).count() } else { 1 };
        // The address of each run's first element, and its index in the block.
        let mut starts = vec![(self.base, 0)];
        for axis in 0..rank {
            let count = if is_dense && axis == last {
                1
            } else {
                usize::MAX
            };
            let step = |&(address, index): &(i64, i64)| {
                inside(axis).take(count).map(move |i| {
                    let offset = origin[axis]
                        .wrapping_add(i)
                        .wrapping_mul(self.strides[axis]);
                    (address.wrapping_add(offset), index * sizes[axis] + i)
                })
            };
            starts = starts.iter().flat_map(step).collect();
        }
        let run = |(address, index): (i64, i64)| Run {
            address,
            in_tile: index as usize * size..(index as usize + run_len) * size,
        };
        Ok(Block {
            element,
            len: sizes.iter().product::<i64>() as usize,
            runs: starts.into_iter().map(run).collect(),
            pads_with_nan: self.pads_with_nan,
        })
    }

    /// `width` elements from `column` on, in each of `rows`.
    pub fn rows(&self, element: Element, rows: &[i64], column: i64, width: i64) -> Result<Block> {
        let mut all = self.block(element, &[0, 0], &[0, width], |_| true)?;
        for &row in rows {
            let start = all.len * element.size();
            let one = self.block(element, &[row, column], &[1, width], |_| true)?;
            all.len += one.len;
            all.runs.extend(one.runs.into_iter().map(|run| Run {
                in_tile: start + run.in_tile.start..start + run.in_tile.end,
                ..run
            }));
        }
        Ok(all)
    }
}

/// A tile of `len` elements, of which `runs` lie inside a descriptor's tensor.
pub struct Block {
    pub element: Element,
    pub len: usize,
    runs: Vec<Run>,
    pads_with_nan: bool,
}

impl Block {
    pub fn size(&self) -> usize {
        self.len * self.element.size()
    }

    /// Its bytes, padded where it is outside.
    pub fn read(&self, port: &mut Port) -> Result<Vec<u8>> {
        let mut bytes = match self.element {
            Element::Float(_) if self.pads_with_nan => self
                .element
                .encode(&Data::F64(vec![f64::NAN]))
                .repeat(self.len),
            _ => vec![0; self.size()],
        };
        port.read(&self.runs, &mut bytes)?;
        Ok(bytes)
    }

    /// Stores the elements of `tile` that are inside, or combines them with what is there.
    pub fn write(&self, port: &mut Port, tile: &Tensor, update: Option<Update>) -> Result {
        let size = self.element.size();
        if tile.cause().is_some() {
            let mut inside = vec![0; self.len];
            for run in &self.runs {
                inside[run.in_tile.start / size..run.in_tile.end / size].fill(-1);
            }
            tile.check_defined(Some(&inside), "a store")?;
        }
        let bytes = self.element.encode(tile.expanded(self.len).data());
        match update {
            Some(update) => port.modify(&self.runs, |old, in_tile| {
                update.apply(self.element, old, &bytes[in_tile]);
            }),
            None => port.write(&self.runs, &bytes),
        }
    }
}
