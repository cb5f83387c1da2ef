//! Attributes: the builtin ones, and those that dialects declare.

use crate::intern::Interned;
use crate::{Dictionary, Param, Parametric, Signedness, Type, TypeKind};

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
    /// `dense<[1, 2]> : tensor<2xi32>`, in row-major order. A float is held as its bits, and a splat as one value.
    Dense { ty: Type, values: Box<[i64]> },
    /// `{name = 1}`
    Dictionary(Dictionary),
    /// An attribute that a dialect declares.
    Dialect(Parametric),
    /// An attribute of an unregistered dialect, as written after the `#`.
    Opaque { text: Box<str>, ty: Option<Type> },
}

impl Attr {
    /// Its parts.
    #[inline]
    pub fn kind(&self) -> &AttrKind {
        &self.0
    }

    /// The type of a number or a `dense` constant.
    pub fn ty(&self) -> Option<&Type> {
        match self.kind() {
            AttrKind::Int { ty, .. } | AttrKind::Float { ty, .. } | AttrKind::Dense { ty, .. } => {
                Some(ty)
            }
            AttrKind::Opaque { ty, .. } => ty.as_ref(),
            _ => None,
        }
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

    /// A float of any format.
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
