//! Attributes: the builtin ones, and those that dialects declare.

use crate::intern::Interned;
use crate::{
    AffineMap, Dictionary, IntegerSet, Location, Param, Parametric, Signedness, Type, TypeKind,
};

/// An interned constant. Cloning, comparing and hashing take constant time. A [`Context`](crate::Context) makes them.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Attr(pub(crate) Interned<AttrKind>);

/// What an [`Attr`] is made of.
///
/// An integer is sign-extended from its type's width, unless the type is unsigned: so `true` is -1.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum AttrKind {
    /// `unit`, or a name alone in a dictionary
    Unit,
    /// `7 : i32`, `true`
    Int { value: i128, ty: Type },
    /// `1.0 : f32`
    Float { bits: u64, ty: Type },
    /// `"text"`, which need not be UTF-8
    String(Box<[u8]>),
    /// `@outer::@inner`
    Symbol(Box<[Box<str>]>),
    /// A type used as a constant.
    Type(Type),
    /// `[1, "two"]`
    Array(Box<[Attr]>),
    /// `array<i32: 1, 2>`. A float is held as its bits.
    DenseArray { element: Type, values: Box<[i64]> },
    /// `dense<[1, 2]> : tensor<2xi32>` of numbers of up to 64 bits, in row-major order.
    /// A float is held as its bits, and a splat as one value.
    Dense { ty: Type, values: Box<[i64]> },
    /// `{name = 1}`
    Dictionary(Dictionary),
    /// An attribute that a dialect declares.
    Dialect(Parametric),
    /// An attribute of an unregistered dialect, as written after the `#`.
    Opaque { text: Box<str>, ty: Option<Type> },
    /// Like [`AttrKind::Opaque`], with aliases in it: text, and the types and attributes that those stood for.
    OpaqueParts {
        parts: Box<[Param]>,
        ty: Option<Type>,
    },
    /// An `f80`, an `f128`, or an integer beyond `i128`, as [`Context::number_from_bytes`](crate::Context::number_from_bytes)
    /// makes it: in two's complement, the lowest byte first.
    WideNumber { bytes: Box<[u8]>, ty: Type },
    /// `"text" : i32`
    TypedString { bytes: Box<[u8]>, ty: Type },
    /// `array<i128: 1, 2>`, of numbers wider than 64 bits
    WideArray { element: Type, values: Box<[Attr]> },
    /// Any `dense<...>` that [`AttrKind::Dense`] cannot hold. Each element is a number, a string, or an array of the two
    /// parts of a complex number.
    DenseAttrs { ty: Type, elements: Box<[Attr]> },
    /// `sparse<[[0, 1]], [7]> : tensor<2x2xi32>`. Both parts are `dense` constants.
    Sparse {
        ty: Type,
        indices: Attr,
        values: Attr,
    },
    /// `dense_resource<key> : tensor<2xi32>`, whose bytes are a [`Resource`](crate::Resource)
    DenseResource { key: Box<str>, ty: Type },
    /// `affine_map<(d0) -> (d0 + 1)>`
    AffineMap(AffineMap),
    /// `affine_set<(d0) : (d0 >= 0)>`
    IntegerSet(IntegerSet),
    /// `strided<[4, 1], offset: ?>`
    Strided { strides: Box<[i64]>, offset: i64 },
    /// `distinct[0]<"text">`, which differs from all with another number
    Distinct { id: u64, referenced: Attr },
    /// `loc("file":1:2)`, whose parts are locations too
    Location(Box<Location<Attr>>),
}

impl Attr {
    /// Its parts.
    #[inline]
    pub fn kind(&self) -> &AttrKind {
        &self.0
    }

    /// The type of a number, of a constant with elements, or of anything else that is written with `: type`.
    pub fn ty(&self) -> Option<&Type> {
        match self.kind() {
            AttrKind::Int { ty, .. }
            | AttrKind::Float { ty, .. }
            | AttrKind::Dense { ty, .. }
            | AttrKind::WideNumber { ty, .. }
            | AttrKind::TypedString { ty, .. }
            | AttrKind::DenseAttrs { ty, .. }
            | AttrKind::Sparse { ty, .. }
            | AttrKind::DenseResource { ty, .. } => Some(ty),
            AttrKind::Opaque { ty, .. } | AttrKind::OpaqueParts { ty, .. } => ty.as_ref(),
            _ => None,
        }
    }

    /// Whether it gives the elements of a shaped type: `dense`, `sparse` or `dense_resource`.
    pub fn is_elements(&self) -> bool {
        matches!(
            self.kind(),
            AttrKind::Dense { .. }
                | AttrKind::DenseAttrs { .. }
                | AttrKind::Sparse { .. }
                | AttrKind::DenseResource { .. }
        )
    }

    /// An integer that fits 64 bits. It is sign-extended: `true` is -1.
    #[inline]
    pub fn as_int(&self) -> Option<i64> {
        match self.kind() {
            AttrKind::Int { value, .. } => i64::try_from(*value).ok(),
            _ => None,
        }
    }

    /// An `i1`.
    #[inline]
    pub fn as_bool(&self) -> Option<bool> {
        match self.kind() {
            AttrKind::Int { value, ty } if ty.is_int(1) => Some(*value != 0),
            _ => None,
        }
    }

    /// A float of up to 64 bits.
    pub fn as_float(&self) -> Option<f64> {
        match self.kind() {
            AttrKind::Float { bits, ty } => Some(ty.float_kind()?.decode(*bits)),
            _ => None,
        }
    }

    /// A string that is UTF-8.
    pub fn as_str(&self) -> Option<&str> {
        match self.kind() {
            AttrKind::String(bytes) => std::str::from_utf8(bytes).ok(),
            _ => None,
        }
    }

    /// The name in a symbol reference that is not nested.
    pub fn as_symbol(&self) -> Option<&str> {
        match self.kind() {
            AttrKind::Symbol(path) if path.len() == 1 => Some(&path[0]),
            _ => None,
        }
    }

    /// A type used as a constant.
    pub fn as_type(&self) -> Option<&Type> {
        match self.kind() {
            AttrKind::Type(ty) => Some(ty),
            _ => None,
        }
    }

    /// The elements of `[...]`.
    #[inline]
    pub fn as_array(&self) -> Option<&[Attr]> {
        match self.kind() {
            AttrKind::Array(elements) => Some(elements),
            _ => None,
        }
    }

    /// The elements of an `array<...>` of integers.
    #[inline]
    pub fn as_ints(&self) -> Option<&[i64]> {
        match self.kind() {
            AttrKind::DenseArray { element, values } if element.int_width().is_some() => {
                Some(values)
            }
            _ => None,
        }
    }

    /// The entries of `{...}`.
    pub fn as_dictionary(&self) -> Option<&Dictionary> {
        match self.kind() {
            AttrKind::Dictionary(dictionary) => Some(dictionary),
            _ => None,
        }
    }

    /// The parameters, if it is the dialect attribute called `name`, such as `"demo.layout"`.
    #[inline]
    pub fn params(&self, name: &str) -> Option<&[Param]> {
        match self.kind() {
            AttrKind::Dialect(parametric) if parametric.name() == name => Some(parametric.params()),
            _ => None,
        }
    }

    /// The number behind an integer, a bool (0 or 1) or a dialect's enum attribute.
    pub fn as_case(&self) -> Option<i64> {
        match self.kind() {
            AttrKind::Dialect(parametric) => parametric
                .decl()
                .cases()
                .and(parametric.params().first()?.as_int()),
            _ => self.as_bool().map(i64::from).or_else(|| self.as_int()),
        }
    }
}

/// `value` wrapped to the width of `ty`, in the form that attributes hold.
pub(crate) fn wrap(value: i128, ty: &Type) -> i128 {
    let unused = 128 - ty.bit_width().unwrap_or(128).min(128);
    match ty.kind() {
        _ if unused == 128 => 0,
        TypeKind::Int {
            signedness: Signedness::Unsigned,
            ..
        }
        | TypeKind::Float(_) => ((value as u128) << unused >> unused) as i128,
        _ => value << unused >> unused,
    }
}
