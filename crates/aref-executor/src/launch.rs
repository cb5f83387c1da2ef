//! The grid and the arguments of a launch.

use crate::Array;

/// A grid, the arguments of a kernel in order, and the arrays that they point to. A run changes the arrays.
#[derive(Clone, Debug)]
pub struct Launch {
    pub(crate) grid: [u32; 3],
    pub(crate) arguments: Vec<Argument>,
    pub(crate) arrays: Vec<Array>,
}

#[derive(Clone, Debug)]
pub(crate) enum Argument {
    Int(i128),
    Float(f64),
    Array(usize, Window),
}

/// The part of an array that an argument stands for. The default is all of it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Window {
    /// How many elements into the array it starts.
    pub offset: usize,
    /// For a tensor descriptor, the size and the stride in elements of each axis, in place of the array's own.
    pub axes: Option<Vec<(usize, usize)>>,
    /// Whether a tensor descriptor reads NaN outside its shape, not 0.
    pub pads_with_nan: bool,
}

impl Launch {
    /// A launch of `grid[0] * grid[1] * grid[2]` programs, with no arguments yet.
    pub fn new(grid: [u32; 3]) -> Self {
        Self {
            grid,
            arguments: Vec::new(),
            arrays: Vec::new(),
        }
    }

    /// Adds a scalar for a parameter of an integer or a float type.
    pub fn push_int(&mut self, value: impl Into<i128>) {
        self.arguments.push(Argument::Int(value.into()));
    }

    /// Adds a scalar for a parameter of a float type.
    pub fn push_float(&mut self, value: f64) {
        self.arguments.push(Argument::Float(value));
    }

    /// Adds an array for a pointer or a tensor descriptor, and returns its index in [`Launch::arrays`].
    ///
    /// For a descriptor it also supplies the shape and stride parameters that follow.
    pub fn push_array(&mut self, array: Array) -> usize {
        let index = self.add_array(array);
        self.push_window(index, Window::default());
        index
    }

    /// Adds an array to global memory without making it an argument, and returns its index.
    ///
    /// The array with index `i` lies at the address `(i + 1) << 40`.
    pub fn add_array(&mut self, array: Array) -> usize {
        self.arrays.push(array);
        self.arrays.len() - 1
    }

    /// Adds a part of the array with this index as an argument. Several arguments may share an array.
    ///
    /// # Panics
    /// If there is no such array.
    pub fn push_window(&mut self, array: usize, window: Window) {
        assert!(array < self.arrays.len(), "the launch has no array {array}");
        self.arguments.push(Argument::Array(array, window));
    }

    /// The arrays, in the order that they were added.
    pub fn arrays(&self) -> &[Array] {
        &self.arrays
    }
}
