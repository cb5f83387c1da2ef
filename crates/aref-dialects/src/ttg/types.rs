//! Memory descriptors and async tokens.

use aref_ir::decl::{ParamDecl, ParamSyntax, TypeConstraint, Version};
use aref_ir::syntax::{Reader, Writer, WriterExt};
use aref_ir::{Attr, Context, Param, Result, Type};

use super::Layout;
use crate::check::is_power_of_two;
use crate::release::{V3_5, V3_6};

const MEMDESC_NAME: &str = "ttg.memdesc";
const TOKEN_NAME: &str = "ttg.async.token";

pub(super) static TYPES: &[ParamDecl] = &[
    ParamDecl::new(
        MEMDESC_NAME,
        ParamSyntax::Custom(read_memdesc, write_memdesc),
    ),
    ParamDecl::new(TOKEN_NAME, ParamSyntax::Unit),
];

pub(crate) const MEMDESC: TypeConstraint =
    TypeConstraint::new("memory descriptor", |ty| ty.params(MEMDESC_NAME).is_some())
        .dialect_type(MEMDESC_NAME);
pub(crate) const TENSOR_OR_MEMDESC: TypeConstraint =
    TypeConstraint::new("ranked tensor or memory descriptor", |ty| {
        ty.is_tensor() || (MEMDESC.accepts)(ty)
    });
pub(crate) const TOKEN: TypeConstraint =
    TypeConstraint::new("async token", is_token).fixed(token_type);

/// `!ttg.async.token`
pub fn token_type(context: &Context) -> Type {
    context.dialect_type(TOKEN_NAME, [])
}

/// Whether `ty` is `!ttg.async.token`.
pub fn is_token(ty: &Type) -> bool {
    ty.params(TOKEN_NAME).is_some()
}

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
    /// How the elements lie in memory; see [`Layout`].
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
    fn from_params(params: &'a [Param]) -> Option<Self> {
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

    fn params(self) -> Vec<Param> {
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

    /// What Triton would have against it.
    fn problem(self, version: Version) -> Option<&'static str> {
        let layout = Layout::of(self.encoding);
        let fits =
            |layout: Layout<'_>| matches!(self.shape.len().checked_sub(layout.rank()), Some(0 | 1));
        if self
            .shape
            .iter()
            .chain(self.alloc_shape)
            .any(|&size| size < 0)
        {
            Some("a memdesc must have a static shape")
        } else if version < V3_5 {
            None
        } else if self.shape.is_empty() {
            Some("rank 0 memdesc is not allowed")
        } else if version >= V3_6 && !self.shape[1..].iter().copied().all(is_power_of_two) {
            Some("each dimension of a memdesc but the first must be a power of two")
        } else if version >= V3_6 && !layout.is_none_or(fits) {
            Some("a memdesc must have the rank of its layout, or one more")
        } else if self.alloc_shape.len() < self.shape.len() {
            Some("alloc shape must have at least as many dimensions as shape")
        } else if self
            .shape
            .iter()
            .rev()
            .zip(self.alloc_shape.iter().rev())
            .any(|(view, whole)| view > whole)
        {
            Some("shape must be less than or equal to alloc shape")
        } else if self.space().is_none() || self.space() != layout.and_then(Layout::space) {
            Some(
                "a memdesc needs a shared layout in #ttg.shared_memory, or a tensor memory one in #ttng.tensor_memory",
            )
        } else {
            None
        }
    }
}

fn read_memdesc(reader: &mut dyn Reader) -> Result<Vec<Param>> {
    let start = reader.offset();
    reader.expect("<")?;
    let (shape, element) = (reader.dimensions()?, reader.ty()?);
    let mut next_attr = || reader.expect(",").and_then(|()| reader.attr());
    let (encoding, memory_space) = (next_attr()?, next_attr()?);
    let has_more = reader.eat(",");
    let is_mutable = has_more && reader.eat("mutable");
    let alloc_shape = if has_more && (!is_mutable || reader.eat(",")) {
        Some(reader.shape()?)
    } else {
        None
    };
    reader.expect(">")?;

    let alloc_shape = alloc_shape.as_ref().unwrap_or(&shape);
    let memdesc = MemDesc {
        shape: &shape,
        element: &element,
        encoding: &encoding,
        memory_space: &memory_space,
        is_mutable,
        alloc_shape,
    };
    match memdesc.problem(reader.context().version()) {
        Some(problem) => Err(reader.error_at(start, problem)),
        None => Ok(memdesc.params()),
    }
}

fn write_memdesc(writer: &mut dyn Writer, params: &[Param]) {
    let Some(memdesc) = MemDesc::from_params(params) else {
        return;
    };
    writer.text("<");
    writer.dimensions(memdesc.shape);
    writer.ty(memdesc.element);
    for attr in [memdesc.encoding, memdesc.memory_space] {
        writer.text(", ");
        writer.attr(attr);
    }
    if memdesc.is_mutable {
        writer.text(", mutable");
    }
    if memdesc.alloc_shape != memdesc.shape {
        writer.text(", ");
        writer.shape(memdesc.alloc_shape);
    }
    writer.text(">");
}
