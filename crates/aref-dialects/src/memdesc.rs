//! The parts of a memory descriptor. `ttg` declares the type, and the checks of all of Triton's dialects read it.

use aref_ir::{Attr, Context, Param, Type};

pub(crate) const MEMDESC_NAME: &str = "ttg.memdesc";

/// Where a buffer lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum MemorySpace {
    /// `#ttg.shared_memory`
    Shared,
    /// `#ttng.tensor_memory`
    Tensor,
}

impl MemorySpace {
    pub(crate) const fn name(self) -> &'static str {
        match self {
            Self::Shared => "ttg.shared_memory",
            Self::Tensor => "ttng.tensor_memory",
        }
    }

    /// The space that `attr` names.
    pub fn of(attr: &Attr) -> Option<Self> {
        [Self::Shared, Self::Tensor]
            .into_iter()
            .find(|space| attr.params(space.name()).is_some())
    }

    /// The attribute that names it.
    pub fn attr(self, context: &Context) -> Attr {
        context.dialect_attr(self.name(), [])
    }
}

/// `!ttg.memdesc<2x64xf16, #shared, #smem, mutable, 3x2x64>`: a buffer in shared or tensor memory, or a view of one.
///
/// To make a similar type, change some fields and [`build`](MemDesc::build) it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MemDesc<'a> {
    /// The shape of the view.
    pub shape: &'a [i64],
    /// The type of its elements.
    pub element: &'a Type,
    /// How the elements lie in memory; see [`Layout`](crate::ttg::Layout).
    pub encoding: &'a Attr,
    /// Which memory; see [`MemDesc::space`].
    pub memory_space: &'a Attr,
    /// Whether it may be written after it is allocated.
    pub is_mutable: bool,
    /// The shape of the allocation that it is a view of. It is printed only where it differs from `shape`.
    pub alloc_shape: &'a [i64],
}

impl<'a> MemDesc<'a> {
    /// The parts of `ty`, if it is a memory descriptor.
    #[inline]
    pub fn of(ty: &'a Type) -> Option<Self> {
        Self::from_params(ty.params(MEMDESC_NAME)?)
    }

    /// The type with these parts.
    pub fn build(self, context: &Context) -> Type {
        context.dialect_type(MEMDESC_NAME, self.params())
    }

    /// Which memory it lies in.
    pub fn space(self) -> Option<MemorySpace> {
        MemorySpace::of(self.memory_space)
    }

    #[inline]
    pub(crate) fn from_params(params: &'a [Param]) -> Option<Self> {
        let [
            shape,
            element,
            encoding,
            memory_space,
            is_mutable,
            alloc_shape,
        ] = params
        else {
            return None;
        };
        let shape = shape.as_ints()?;
        Some(Self {
            shape,
            element: element.as_type()?,
            encoding: encoding.as_attr()?,
            memory_space: memory_space.as_attr()?,
            is_mutable: is_mutable.as_int()? != 0,
            alloc_shape: alloc_shape.as_ints().unwrap_or(shape),
        })
    }

    pub(crate) fn params(self) -> Vec<Param> {
        vec![
            Param::Ints(self.shape.into()),
            Param::Type(self.element.clone()),
            Param::Attr(self.encoding.clone()),
            Param::Attr(self.memory_space.clone()),
            Param::Int(self.is_mutable.into()),
            if self.alloc_shape == self.shape {
                Param::Absent
            } else {
                Param::Ints(self.alloc_shape.into())
            },
        ]
    }
}
