//! What an SSA value holds while a program runs.

mod element;
mod strided;
mod tensor;

use std::cell::OnceCell;
use std::rc::Rc;

use aref_dialects::ttg::MemDesc;
use aref_ir::{Op, Type};

pub use element::{Element, read_bits, sign_extend, zero_extend};
pub use strided::{Shape, Strided, coordinates, split_at_axis};
pub use tensor::{Cause, Data, Number, Tensor};

use crate::error::Trap;
use crate::memory::{Descriptor, View};
use crate::sync::{Channel, Slot};

#[derive(Clone, Default)]
pub enum Contents {
    /// Its op has not run in this partition, its last use has, or it is a token that only orders ops.
    #[default]
    Absent,
    /// A tensor or a scalar.
    Tensor(Tensor),
    /// The result of this async `warp_group_dot`, which is there once that has landed.
    InFlight(Op, Rc<OnceCell<Tensor>>),
    /// A `!ttg.memdesc`.
    View(Rc<View>),
    /// A tensor descriptor, or a block pointer.
    Descriptor(Rc<Descriptor>),
    /// An `!nvws.aref`.
    Channel(Rc<Channel>),
    /// The token of an aref's enter.
    Slot(Slot),
    /// A value that may be made and passed on, but not used, such as a view past the end of a ring.
    Invalid(Trap),
}

impl Contents {
    /// The bytes of the tensor that it holds.
    pub fn footprint(&self) -> usize {
        match self {
            Self::Tensor(tensor) => tensor.footprint(),
            _ => 0,
        }
    }
}

impl From<Tensor> for Contents {
    fn from(tensor: Tensor) -> Self {
        Self::Tensor(tensor)
    }
}

impl From<View> for Contents {
    fn from(view: View) -> Self {
        Self::View(Rc::new(view))
    }
}

impl From<Descriptor> for Contents {
    fn from(descriptor: Descriptor) -> Self {
        Self::Descriptor(Rc::new(descriptor))
    }
}

/// The shape of a tensor or a memory descriptor. A scalar has no axes.
pub fn shape_of(ty: &Type) -> Shape {
    let sizes = ty
        .shape()
        .or_else(|| MemDesc::of(ty).map(|buffer| buffer.shape));
    to_shape(sizes.unwrap_or_default())
}

pub fn to_shape(sizes: &[i64]) -> Shape {
    sizes.iter().map(|&size| size as usize).collect()
}

/// The number of elements of a tensor or a memory descriptor, or else 1.
pub fn len_of(ty: &Type) -> usize {
    shape_of(ty).into_iter().fold(1, usize::saturating_mul)
}
