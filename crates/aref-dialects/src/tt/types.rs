//! Pointers and tensor descriptors, and the sets of types that Triton's ops accept.

use aref_ir::decl::{EnumDecl, ParamDecl, ParamSyntax, TypeConstraint};
use aref_ir::syntax::{Reader, Writer, WriterExt};
use aref_ir::{Attr, Context, Param, Result, Type};

use crate::release::{V3_7, V3_8, V3_9};

const PTR: &str = "tt.ptr";
const TENSORDESC: &str = "tt.tensordesc";
pub(crate) const IM2COL: &str = "ttng.tensordesc_im2col";

pub(super) static TYPES: &[ParamDecl] = &[
    ParamDecl::new(
        PTR,
        ParamSyntax::Custom(read_pointer, write_numbered_pointer),
    ),
    ParamDecl::new(PTR, ParamSyntax::Custom(read_pointer, write_named_pointer)).since(V3_9),
    ParamDecl::new(TENSORDESC, DESCRIPTOR_OF_TENSOR).until(V3_7),
    ParamDecl::new(TENSORDESC, DESCRIPTOR_OF_SHAPE).since(V3_8),
];

/// `!tt.ptr<f32>`
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Pointer<'a> {
    /// What it points to. Up to 3.7 that may be a tensor.
    pub pointee: &'a Type,
    /// As LLVM numbers them for NVIDIA: 1 is global memory.
    pub address_space: i64,
}

impl<'a> Pointer<'a> {
    const GLOBAL: i64 = 1;

    /// The parts of `ty`, if it is a pointer.
    pub fn of(ty: &'a Type) -> Option<Self> {
        match ty.params(PTR)? {
            [Param::Type(pointee), Param::Int(address_space)] => Some(Self {
                pointee,
                address_space: *address_space,
            }),
            _ => None,
        }
    }

    /// The type with these parts.
    pub fn build(self, context: &Context) -> Type {
        context.dialect_type(
            PTR,
            [
                Param::Type(self.pointee.clone()),
                Param::Int(self.address_space),
            ],
        )
    }
}

const ADDRESS_SPACES: EnumDecl = EnumDecl::new(&[
    ("descriptor", 0),
    ("global", Pointer::GLOBAL),
    ("constant", 4),
]);

fn read_pointer(reader: &mut dyn Reader) -> Result<Vec<Param>> {
    let (version, start) = (reader.context().version(), reader.offset());
    reader.expect("<")?;
    let pointee = reader.ty()?;
    if version >= V3_8 && pointee.is_tensor() {
        return Err(reader.error_at(start, "pointer types cannot point to ranked tensor types"));
    }
    let address_space = if !reader.eat(",") {
        Pointer::GLOBAL
    } else if version < V3_9 {
        reader.integer()?
    } else {
        let start = reader.offset();
        let space = ADDRESS_SPACES.value(&reader.string()?);
        space.ok_or_else(|| {
            reader.error_at(start, r#"expected "global", "constant" or "descriptor""#)
        })?
    };
    reader.expect(">")?;
    Ok(vec![Param::Type(pointee), Param::Int(address_space)])
}

fn write_pointer(writer: &mut dyn Writer, params: &[Param], write_space: fn(&mut dyn Writer, i64)) {
    let [Param::Type(pointee), Param::Int(address_space)] = params else {
        return;
    };
    writer.text("<");
    writer.ty(pointee);
    if *address_space != Pointer::GLOBAL {
        writer.text(", ");
        write_space(writer, *address_space);
    }
    writer.text(">");
}

fn write_numbered_pointer(writer: &mut dyn Writer, params: &[Param]) {
    write_pointer(writer, params, |writer, space| writer.int(space));
}

fn write_named_pointer(writer: &mut dyn Writer, params: &[Param]) {
    write_pointer(writer, params, |writer, space| {
        writer.string(ADDRESS_SPACES.name(space).unwrap_or("").as_bytes())
    });
}

/// `!tt.tensordesc<...>` or `!ttng.tensordesc_im2col<...>`: a TMA descriptor, and the block that one copy moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TensorDesc<'a> {
    /// The shape of a block.
    pub shape: &'a [i64],
    /// The type of its elements. An integer may be signed or unsigned here.
    pub element: &'a Type,
    /// How a block lies in shared memory, once that is chosen.
    pub layout: Option<&'a Attr>,
}

impl<'a> TensorDesc<'a> {
    /// The parts of `ty`, if it is a tensor descriptor of either kind.
    pub fn of(ty: &'a Type) -> Option<Self> {
        Self::from_params(ty.params(TENSORDESC).or_else(|| ty.params(IM2COL))?)
    }

    fn from_params(params: &'a [Param]) -> Option<Self> {
        let [Param::Ints(shape), Param::Type(element), layout] = params else {
            return None;
        };
        Some(Self {
            shape,
            element,
            layout: layout.as_attr(),
        })
    }
}

/// `<tensor<64x64xf16, #layout>>`
pub(crate) const DESCRIPTOR_OF_TENSOR: ParamSyntax =
    ParamSyntax::Custom(read_tensor_block, |writer, params| {
        writer.text("<tensor");
        write_block(writer, params);
        writer.text(">");
    });

/// `<64x64xf16, #layout>`
pub(crate) const DESCRIPTOR_OF_SHAPE: ParamSyntax = ParamSyntax::Custom(read_block, write_block);

fn block_params(shape: &[i64], element: Type, layout: Option<Attr>) -> Vec<Param> {
    vec![
        Param::Ints(shape.into()),
        Param::Type(element),
        layout.map_or(Param::Absent, Param::Attr),
    ]
}

fn read_tensor_block(reader: &mut dyn Reader) -> Result<Vec<Param>> {
    reader.expect("<")?;
    let start = reader.offset();
    let block = if reader.peek_type() {
        Some(reader.ty()?)
    } else {
        None
    };
    let Some(block) = block.filter(Type::is_tensor) else {
        return Err(reader.error_at(
            start,
            "expected the block of a tensor descriptor as 'tensor<...>'",
        ));
    };
    reader.expect(">")?;
    Ok(block_params(
        block.shape().unwrap_or_default(),
        block.element().clone(),
        block.encoding().cloned(),
    ))
}

fn read_block(reader: &mut dyn Reader) -> Result<Vec<Param>> {
    reader.expect("<")?;
    let start = reader.offset();
    let (shape, element) = (reader.dimensions()?, reader.ty()?);
    if element.is_tensor() {
        return Err(reader.error_at(
            start,
            "tensor descriptors must not wrap tensor types; write <64x64xf16, #layout>",
        ));
    }
    let layout = if reader.eat(",") {
        Some(reader.attr()?)
    } else {
        None
    };
    reader.expect(">")?;
    Ok(block_params(&shape, element, layout))
}

fn write_block(writer: &mut dyn Writer, params: &[Param]) {
    let Some(TensorDesc {
        shape,
        element,
        layout,
    }) = TensorDesc::from_params(params)
    else {
        return;
    };
    writer.text("<");
    writer.dimensions(shape);
    writer.ty(element);
    if let Some(layout) = layout {
        writer.text(", ");
        writer.attr(layout);
    }
    writer.text(">");
}

fn is_pointer(ty: &Type) -> bool {
    ty.params(PTR).is_some()
}

fn is_float(ty: &Type) -> bool {
    ty.float_kind().is_some()
}

fn is_number(ty: &Type) -> bool {
    ty.is_signless_int() || is_float(ty)
}

fn is_scalar(ty: &Type) -> bool {
    is_number(ty) || is_pointer(ty)
}

/// Declares constraints that accept a tensor of some element, or also that element alone.
macro_rules! constraints {
    ($($name:ident: $form:ident $element:literal, $accepts:expr;)*) => {
        $(pub(crate) const $name: TypeConstraint = constraints!(@$form $element, $accepts);)*
    };
    (@tensor $element:literal, $accepts:expr) => {
        TypeConstraint::new(concat!("ranked tensor of ", $element, " values"), |ty| {
            ty.is_tensor() && $accepts(ty.element())
        })
    };
    (@like $element:literal, $accepts:expr) => {
        TypeConstraint::new(concat!($element, " or ranked tensor of such values"), |ty| {
            $accepts(if ty.is_tensor() { ty.element() } else { ty })
        })
    };
}

constraints! {
    VALUE: like "floating-point, integer or ptr", is_scalar;
    BOOL_LIKE: like "1-bit signless integer", |ty: &Type| ty.is_int(1);
    I64_LIKE: like "64-bit signless integer", |ty: &Type| ty.is_int(64);
    INT_LIKE: like "integer", Type::is_signless_int;
    FLOAT_LIKE: like "floating-point", is_float;
    PTR_LIKE: like "ptr", is_pointer;
    TENSOR: tensor "floating-point, integer or ptr", is_scalar;
    BOOL_TENSOR: tensor "1-bit signless integer", |ty: &Type| ty.is_int(1);
    INT_TENSOR: tensor "integer", Type::is_signless_int;
    FLOAT_TENSOR: tensor "floating-point", is_float;
    NUMBER_TENSOR: tensor "floating-point or integer", is_number;
    PTR_TENSOR: tensor "ptr", is_pointer;
}

pub(crate) const POINTER: TypeConstraint = TypeConstraint::new("ptr", is_pointer).dialect_type(PTR);
pub(super) const BLOCK_POINTER: TypeConstraint = TypeConstraint::new("ptr to a tensor", |ty| {
    Pointer::of(ty).is_some_and(|pointer| pointer.pointee.is_tensor())
})
.dialect_type(PTR);
pub(crate) const DESCRIPTOR: TypeConstraint =
    TypeConstraint::new("tensor descriptor", |ty| ty.params(TENSORDESC).is_some())
        .dialect_type(TENSORDESC);
pub(crate) const ANY_DESCRIPTOR: TypeConstraint =
    TypeConstraint::new("tiled or im2col tensor descriptor", |ty| {
        TensorDesc::of(ty).is_some()
    });

/// What a load through `pointers`, a pointer or a tensor of them, gives.
pub(crate) fn loaded_type(context: &Context, pointers: &Type) -> Option<Type> {
    Some(context.with_element(pointers, Pointer::of(pointers.element())?.pointee.clone()))
}

/// The mask of a load through `pointers`.
pub(crate) fn load_mask_type(context: &Context, pointers: &Type) -> Option<Type> {
    let block = Pointer::of(pointers).map_or(pointers, |pointer| pointer.pointee);
    mask_type(context, block)
}

/// One `i1` for each element of `values`.
pub(crate) fn mask_type(context: &Context, values: &Type) -> Option<Type> {
    Some(context.with_element(values, context.i1()))
}
