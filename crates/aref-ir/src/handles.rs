//! 32-bit handles to the objects of a [`Module`](crate::Module), and dense tables keyed by them.
//!
//! A module never reuses a handle, so one that outlives its object cannot reach another.

use std::fmt;
use std::marker::PhantomData;
use std::num::NonZeroU32;
use std::ops::{Index, IndexMut, Range};

/// A dense index into one of a module's arenas.
pub trait Handle: Copy {
    /// The handle with this index.
    fn from_index(index: usize) -> Self;
    /// Counts from zero, in order of creation.
    fn index(self) -> usize;
}

macro_rules! handle {
    ($(#[$doc:meta])* $vis:vis $name:ident, $prefix:literal) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        $vis struct $name(NonZeroU32);

        impl Handle for $name {
            #[inline]
            fn from_index(index: usize) -> Self {
                Self(NonZeroU32::new((index as u32).wrapping_add(1)).expect("fewer than 2^32 objects"))
            }

            #[inline]
            fn index(self) -> usize {
                self.0.get() as usize - 1
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, concat!($prefix, "{}"), self.index())
            }
        }
    };
}

handle!(/** An operation. */ pub Op, "op");
handle!(/** A list of ops, with arguments. */ pub Block, "block");
handle!(/** A list of blocks inside an op. */ pub Region, "region");
handle!(/** An op's result or a block's argument. */ pub Value, "value");
handle!(/** One operand of one op. */ pub(crate) Slot, "slot");

/// Consecutive handles. It borrows nothing, so the module can change while it is iterated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span<H> {
    start: u32,
    end: u32,
    handle: PhantomData<H>,
}

/// The results of an op.
pub type Values = Span<Value>;
/// The regions of an op.
pub type Regions = Span<Region>;

impl<H: Handle> Span<H> {
    pub(crate) fn new(range: Range<usize>) -> Self {
        Self {
            start: range.start as u32,
            end: range.end as u32,
            handle: PhantomData,
        }
    }

    #[inline]
    pub(crate) fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// The handle at `index`, if there are that many.
    #[inline]
    pub fn get(self, index: usize) -> Option<H> {
        self.range().nth(index).map(H::from_index)
    }

    /// The first handle, if any.
    #[inline]
    pub fn first(self) -> Option<H> {
        self.get(0)
    }

    /// Whether there are none.
    #[inline]
    pub fn is_empty(self) -> bool {
        self.start == self.end
    }
}

impl<H: Handle> Iterator for Span<H> {
    type Item = H;

    #[inline]
    fn next(&mut self) -> Option<H> {
        let first = self.first()?;
        self.start += 1;
        Some(first)
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.range().size_hint()
    }
}

impl<H: Handle> DoubleEndedIterator for Span<H> {
    fn next_back(&mut self) -> Option<H> {
        let last = self.range().next_back()?;
        self.end -= 1;
        Some(H::from_index(last))
    }
}

impl<H: Handle> ExactSizeIterator for Span<H> {}

/// Facts about objects, kept beside the IR. Every key starts at the default value, and the table grows on writing.
#[derive(Clone, Debug)]
pub struct SideTable<H, T> {
    entries: Vec<T>,
    default: T,
    handle: PhantomData<H>,
}

impl<H, T: Default> Default for SideTable<H, T> {
    fn default() -> Self {
        Self {
            entries: Vec::new(),
            default: T::default(),
            handle: PhantomData,
        }
    }
}

impl<H: Handle, T> Index<H> for SideTable<H, T> {
    type Output = T;

    #[inline]
    fn index(&self, key: H) -> &T {
        self.entries.get(key.index()).unwrap_or(&self.default)
    }
}

impl<H: Handle, T: Clone> IndexMut<H> for SideTable<H, T> {
    #[inline]
    fn index_mut(&mut self, key: H) -> &mut T {
        if key.index() >= self.entries.len() {
            self.entries.resize(
                (key.index() + 1).next_multiple_of(256),
                self.default.clone(),
            );
        }
        &mut self.entries[key.index()]
    }
}

/// The owner of one kind of object.
#[derive(Clone)]
pub(crate) struct Arena<H, T> {
    pub(crate) items: Vec<T>,
    handle: PhantomData<H>,
}

impl<H: Handle, T> Arena<H, T> {
    pub(crate) fn new() -> Self {
        Self {
            items: Vec::new(),
            handle: PhantomData,
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.items.len()
    }

    #[inline]
    pub(crate) fn push(&mut self, item: T) -> H {
        self.items.push(item);
        H::from_index(self.items.len() - 1)
    }
}

impl<H: Handle, T> Index<H> for Arena<H, T> {
    type Output = T;

    #[inline]
    fn index(&self, key: H) -> &T {
        &self.items[key.index()]
    }
}

impl<H: Handle, T> IndexMut<H> for Arena<H, T> {
    #[inline]
    fn index_mut(&mut self, key: H) -> &mut T {
        &mut self.items[key.index()]
    }
}
