//! Types: the builtin ones, and those that dialects declare.

use crate::intern::Interned;
use crate::{Attr, FloatKind, MemRefType, Param, Parametric, WideFloatKind};

/// The size of a dimension that is written `?`.
pub const DYNAMIC: i64 = i64::MIN;

/// An interned type. Cloning, comparing and hashing take constant time. A [`Context`](crate::Context) makes them.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Type(pub(crate) Interned<TypeKind>);

/// How an integer type reads its bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Signedness {
    /// `i32`
    Signless,
    /// `si32`
    Signed,
    /// `ui32`
    Unsigned,
}

/// What a [`Type`] is made of.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum TypeKind {
    /// `i32`, `si8`, `ui64`
    Int { width: u32, signedness: Signedness },
    /// `index`
    Index,
    /// `f32`, `bf16`
    Float(FloatKind),
    /// `none`
    None,
    /// `tensor<4x?xf32, #encoding>`
    Tensor {
        shape: Box<[i64]>,
        element: Type,
        encoding: Option<Attr>,
    },
    /// `tensor<*xf32>`
    UnrankedTensor(Type),
    /// `vector<4xf32>`
    Vector { shape: Box<[i64]>, element: Type },
    /// `memref<4xf32, 3>`; see [`MemRefType`]
    MemRef {
        shape: Box<[i64]>,
        element: Type,
        memory_space: Option<Attr>,
    },
    /// `complex<f32>`
    Complex(Type),
    /// `tuple<i32, f32>`
    Tuple(Box<[Type]>),
    /// `(i32) -> f32`
    Function {
        inputs: Box<[Type]>,
        results: Box<[Type]>,
    },
    /// A type that a dialect declares.
    Dialect(Parametric),
    /// A type of an unregistered dialect, as written after the `!`.
    Opaque(Box<str>),
    /// Like [`TypeKind::Opaque`], with aliases in it: text, and the types and attributes that those stood for.
    OpaqueParts(Box<[Param]>),
    /// `f80`, `f128`
    WideFloat(WideFloatKind),
    /// `vector<2x[4]xf32>`, with a flag for each dimension, at least one of which is set
    ScalableVector {
        shape: Box<[i64]>,
        scalable: Box<[bool]>,
        element: Type,
    },
    /// `memref<4xf32, strided<[2]>, 3>`; see [`MemRefType`]
    MemRefWithLayout {
        shape: Box<[i64]>,
        element: Type,
        layout: Attr,
        memory_space: Option<Attr>,
    },
    /// `memref<*xf32, 3>`; see [`MemRefType`]
    UnrankedMemRef {
        element: Type,
        memory_space: Option<Attr>,
    },
}

impl Type {
    /// Its parts.
    #[inline]
    pub fn kind(&self) -> &TypeKind {
        &self.0
    }

    /// The width of an integer type.
    #[inline]
    pub fn int_width(&self) -> Option<u32> {
        match self.kind() {
            TypeKind::Int { width, .. } => Some(*width),
            _ => None,
        }
    }

    /// Whether it is the signless integer of this width.
    #[inline]
    pub fn is_int(&self, bits: u32) -> bool {
        matches!(self.kind(), TypeKind::Int { width, signedness: Signedness::Signless } if *width == bits)
    }

    /// Whether it is a signless integer of any width.
    #[inline]
    pub fn is_signless_int(&self) -> bool {
        matches!(
            self.kind(),
            TypeKind::Int {
                signedness: Signedness::Signless,
                ..
            }
        )
    }

    /// Whether it is `index`.
    #[inline]
    pub fn is_index(&self) -> bool {
        matches!(self.kind(), TypeKind::Index)
    }

    /// Whether it is a floating-point type of any width.
    #[inline]
    pub fn is_float(&self) -> bool {
        matches!(self.kind(), TypeKind::Float(_) | TypeKind::WideFloat(_))
    }

    /// The format of a floating-point type of up to 64 bits.
    #[inline]
    pub fn float_kind(&self) -> Option<FloatKind> {
        match self.kind() {
            TypeKind::Float(kind) => Some(*kind),
            _ => None,
        }
    }

    /// The width of an integer or floating-point type; 64 for `index`.
    pub fn bit_width(&self) -> Option<u32> {
        match self.kind() {
            TypeKind::Int { width, .. } => Some(*width),
            TypeKind::Float(kind) => Some(kind.width()),
            TypeKind::WideFloat(kind) => Some(kind.width()),
            TypeKind::Index => Some(64),
            _ => None,
        }
    }

    /// Whether it is a ranked tensor.
    #[inline]
    pub fn is_tensor(&self) -> bool {
        matches!(self.kind(), TypeKind::Tensor { .. })
    }

    /// The shape of a ranked tensor or a vector.
    #[inline]
    pub fn shape(&self) -> Option<&[i64]> {
        match self.kind() {
            TypeKind::Tensor { shape, .. }
            | TypeKind::Vector { shape, .. }
            | TypeKind::ScalableVector { shape, .. } => Some(shape),
            _ => None,
        }
    }

    /// The element type of a tensor or a vector; any other type is its own element.
    #[inline]
    pub fn element(&self) -> &Type {
        match self.kind() {
            TypeKind::Tensor { element, .. }
            | TypeKind::Vector { element, .. }
            | TypeKind::ScalableVector { element, .. }
            | TypeKind::UnrankedTensor(element) => element,
            _ => self,
        }
    }

    /// The shape and the element type of a ranked tensor, a vector or a ranked `memref`.
    pub fn shape_and_element(&self) -> Option<(&[i64], &Type)> {
        match MemRefType::of(self) {
            Some(memref) => Some((memref.shape?, memref.element)),
            None => Some((self.shape()?, self.element())),
        }
    }

    /// The encoding of a ranked tensor.
    #[inline]
    pub fn encoding(&self) -> Option<&Attr> {
        match self.kind() {
            TypeKind::Tensor { encoding, .. } => encoding.as_ref(),
            _ => None,
        }
    }

    /// The inputs and results of a function type.
    pub fn signature(&self) -> Option<(&[Type], &[Type])> {
        match self.kind() {
            TypeKind::Function { inputs, results } => Some((inputs, results)),
            _ => None,
        }
    }

    /// The parameters, if it is the dialect type called `name`, such as `"demo.pointer"`.
    #[inline]
    pub fn params(&self, name: &str) -> Option<&[Param]> {
        match self.kind() {
            TypeKind::Dialect(parametric) if parametric.name() == name => Some(parametric.params()),
            _ => None,
        }
    }
}
