//! Memory descriptors and async tokens.

use aref_ir::decl::{ParamDecl, ParamSyntax, TypeConstraint, Version};
use aref_ir::syntax::{Reader, Writer, WriterExt};
use aref_ir::{Context, Param, Result, Type};

use super::Layout;
use crate::check::is_power_of_two;
use crate::memdesc::{MEMDESC_NAME, MemDesc};
use crate::release::{V3_5, V3_6};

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

impl MemDesc<'_> {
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
