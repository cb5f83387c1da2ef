//! Buffers in shared and tensor memory, and views of them.
//!
//! A buffer holds its elements in row-major order, whatever its layout, unless the kernel reinterprets bytes. Then it
//! holds them where the hardware would.

use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;

use aref_ir::Op;
use rustc_hash::FxHashMap;

use super::Placement;
use crate::error::{Result, Trap};
use crate::sync::Barrier;
use crate::value::{Cause, Element, Shape, Strided, Tensor};

struct Buffer {
    allocation: Op,
    bytes: Vec<u8>,
    /// For each byte, whether it holds a defined value.
    is_defined: Vec<bool>,
    /// How many do not. It is usually 0, and then the flags need not be looked at.
    undefined_bytes: usize,
    /// Why the undefined values that were last stored here are so.
    stored_cause: Option<Cause>,
    /// Whether the elements lie where the hardware would put them.
    is_physical: bool,
    /// By their offset.
    barriers: FxHashMap<usize, Barrier>,
}

impl Buffer {
    fn define(&mut self, bytes: Range<usize>, is_defined: bool) {
        if is_defined && self.undefined_bytes == 0 {
            return;
        }
        let flags = &mut self.is_defined[bytes];
        self.undefined_bytes -= count_unset(flags);
        self.undefined_bytes += if is_defined { 0 } else { flags.len() };
        flags.fill(is_defined);
    }
}

/// The value of a `!ttg.memdesc`.
#[derive(Clone)]
pub struct View {
    buffer: Rc<RefCell<Buffer>>,
    pub element: Element,
    /// Where each element lies in `offsets`.
    map: Strided,
    /// Bytes from `base`. Without them, the elements lie side by side.
    offsets: Option<Rc<[u32]>>,
    base: usize,
}

/// Making views.
impl View {
    /// All of a buffer that nothing has written.
    pub fn allocate(
        allocation: Op,
        element: Element,
        shape: &[usize],
        placement: Option<Placement>,
    ) -> Self {
        let map = Strided::dense(shape);
        let size = placement
            .as_ref()
            .map_or(map.len() * element.size(), |placement| placement.size);
        let buffer = Buffer {
            allocation,
            bytes: vec![0; size],
            is_defined: vec![false; size],
            undefined_bytes: size,
            stored_cause: None,
            is_physical: placement.is_some(),
            barriers: FxHashMap::default(),
        };
        Self {
            buffer: Rc::new(RefCell::new(buffer)),
            element,
            map,
            offsets: placement.map(|placement| placement.offsets),
            base: 0,
        }
    }

    pub fn shape(&self) -> Shape {
        self.map.shape()
    }

    pub fn len(&self) -> usize {
        self.map.len()
    }

    /// The part that starts at `origin`. It has `shape` along the last axes, and loses those before them.
    pub fn slice(&self, origin: &[i64], shape: &[usize]) -> Result<Self> {
        let mut map = self.map.clone();
        let dropped = map.axes.len().saturating_sub(shape.len());
        let sizes = std::iter::repeat_n(&1, dropped).chain(shape);
        for (index, ((axis, &start), &size)) in
            map.axes.iter_mut().zip(origin).zip(sizes).enumerate()
        {
            if start < 0 || start as usize + size > axis.size {
                let outside = if start < 0 {
                    start
                } else {
                    start.max(axis.size as i64)
                };
                return Err(Trap::fault(format_args!(
                    "access outside its buffer: index {outside} along axis {index}, which has size {}",
                    axis.size
                )));
            }
            map.offset += start as usize * axis.stride;
            axis.size = size;
        }
        map.axes.drain(..dropped);
        Ok(Self {
            map,
            ..self.clone()
        })
    }

    /// The element of the first axis at `index`.
    pub fn index(&self, index: i64) -> Result<Self> {
        let shape = self.shape();
        let mut origin = vec![0; shape.len().max(1)];
        origin[0] = index;
        self.slice(&origin, shape.get(1..).unwrap_or_default())
    }

    pub fn permuted(&self, order: &[i64]) -> Self {
        Self {
            map: self.map.permuted(order),
            ..self.clone()
        }
    }

    pub fn reshaped(&self, shape: &[usize]) -> Self {
        if !self.map.is_dense() {
            return self.with_places(&self.map.places(), shape);
        }
        let mut map = Strided::dense(shape);
        map.offset = self.map.offset;
        Self {
            map,
            ..self.clone()
        }
    }

    /// The elements with these row-major indices, as a view of one axis.
    pub fn picked(&self, indices: &[usize]) -> Self {
        let all = self.map.places();
        let places: Vec<_> = indices.iter().map(|&index| all[index]).collect();
        self.with_places(&places, &[indices.len()])
    }

    fn with_places(&self, places: &[usize], shape: &[usize]) -> Self {
        let offsets = places
            .iter()
            .map(|&place| (self.address(place) - self.base) as u32);
        Self {
            map: Strided::dense(shape),
            offsets: Some(offsets.collect()),
            ..self.clone()
        }
    }

    /// The bytes from its first element on, as another type that lies as `placement` says.
    pub fn reinterpreted(
        &self,
        element: Element,
        shape: &[usize],
        placement: Option<Placement>,
    ) -> Result<Self> {
        let buffer = self.buffer.borrow();
        let Some(placement) = placement.filter(|_| buffer.is_physical) else {
            return Err(Trap::unsupported("reinterpreting this layout"));
        };
        let base = self.address(self.map.offset);
        if base + placement.size > buffer.bytes.len() {
            return Err(Trap::fault(format_args!(
                "access outside its buffer: the view ends at byte {} of {}",
                base + placement.size,
                buffer.bytes.len()
            )));
        }
        Ok(Self {
            buffer: Rc::clone(&self.buffer),
            element,
            map: Strided::dense(shape),
            offsets: Some(placement.offsets),
            base,
        })
    }

    /// The same matrix with its axes swapped, if that one's elements lie side by side.
    pub fn dense_transpose(&self) -> Option<Self> {
        if self.map.axes.len() != 2 || self.offsets.is_some() {
            return None;
        }
        Some(self.permuted(&[1, 0])).filter(|transposed| transposed.map.is_dense())
    }
}

/// Accesses.
impl View {
    /// Its elements, as the op `read` finds them.
    pub fn load(&self, read: Op) -> Tensor {
        let (buffer, size) = (self.buffer.borrow(), self.element.size());
        let runs = self.runs();
        let tensor = Tensor::from(match &runs[..] {
            [all] => self.element.decode(&buffer.bytes[all.clone()]),
            _ => self.element.decode(&join(&buffer.bytes, &runs)),
        });
        let is_whole = |run: &Range<usize>| count_unset(&buffer.is_defined[run.clone()]) == 0;
        if buffer.undefined_bytes == 0 || runs.iter().all(is_whole) {
            return tensor;
        }
        let never_written = Cause::NeverWritten {
            read,
            allocation: buffer.allocation,
        };
        let is_defined = join(&buffer.is_defined, &runs);
        let mask = is_defined.chunks(size).map(|bytes| bytes.contains(&false));
        tensor.with_undefined(mask.collect(), buffer.stored_cause.unwrap_or(never_written))
    }

    pub fn store(&self, tensor: &Tensor) {
        let tensor = tensor.expanded(self.len());
        self.store_bytes(&self.element.encode(tensor.data()));
        let Some(undefined) = tensor.undefined() else {
            return;
        };
        let mut buffer = self.buffer.borrow_mut();
        buffer.stored_cause = Some(undefined.cause);
        for (place, &is_undefined) in self.map.places().into_iter().zip(&undefined.mask) {
            let start = self.address(place);
            buffer.define(start..start + self.element.size(), !is_undefined);
        }
    }

    /// Fills it with the bytes of as many elements as it has.
    pub fn store_bytes(&self, mut bytes: &[u8]) {
        let mut buffer = self.buffer.borrow_mut();
        for run in self.runs() {
            let own;
            (own, bytes) = bytes.split_at(run.len());
            buffer.bytes[run.clone()].copy_from_slice(own);
            buffer.define(run, true);
        }
    }

    /// The mbarrier that lies at its first element.
    pub fn barrier(&self) -> Barrier {
        let mut buffer = self.buffer.borrow_mut();
        buffer
            .barriers
            .entry(self.address(self.map.offset))
            .or_default()
            .clone()
    }

    fn address(&self, place: usize) -> usize {
        match &self.offsets {
            Some(offsets) => self.base + offsets[place] as usize,
            None => self.base + place * self.element.size(),
        }
    }

    /// The bytes of its elements, in order.
    fn runs(&self) -> Vec<Range<usize>> {
        let (mut runs, size) = (Vec::<Range<usize>>::new(), self.element.size());
        let mut add = |start: usize, len: usize| match runs.last_mut() {
            Some(last) if last.end == start => last.end += len,
            _ => runs.push(start..start + len),
        };
        self.map.for_each_row(|start, row| {
            if row.stride == 1 && self.offsets.is_none() {
                return add(self.address(start), row.size * size);
            }
            for i in 0..row.size {
                add(self.address(start + i * row.stride), size);
            }
        });
        runs
    }
}

fn join<T: Copy>(source: &[T], runs: &[Range<usize>]) -> Vec<T> {
    let mut joined = Vec::new();
    for run in runs {
        joined.extend_from_slice(&source[run.clone()]);
    }
    joined
}

/// It counts in bytes, a chunk at a time, so that it compiles to vector instructions.
fn count_unset(flags: &[bool]) -> usize {
    let in_chunk = |chunk: &[bool]| chunk.iter().map(|&flag| u8::from(!flag)).sum::<u8>();
    flags.chunks(128).map(in_chunk).map(usize::from).sum()
}
