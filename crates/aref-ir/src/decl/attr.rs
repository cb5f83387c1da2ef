//! Declaring the attributes of an op.

use super::setters;
use crate::{Attr, AttrKind, Context, Param};

/// Names for numbers.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct EnumDecl {
    /// Each name with its number.
    pub cases: &'static [(&'static str, i64)],
    /// The width of the integer that holds it: 32 unless set.
    pub width: u32,
    /// Set if the cases are bits that combine: what stands between their names.
    pub separator: Option<&'static str>,
    /// The path of the [Rust enum](super::EnumAttr) that has the same cases, if there is one.
    pub rust_type: Option<&'static str>,
}

impl EnumDecl {
    /// An enum of these cases.
    pub const fn new(cases: &'static [(&'static str, i64)]) -> Self {
        Self {
            cases,
            width: 32,
            separator: None,
            rust_type: None,
        }
    }

    setters! {
        /// Sets the width of the integer that holds it.
        width(bits: u32) => width = bits;
        /// Makes the cases bits that combine. A case that covers several bits is printed in their place.
        bits(separator: &'static str) => separator = Some(separator);
        /// Sets [`EnumDecl::rust_type`](#structfield.rust_type).
        rust_type(path: &'static str) => rust_type = Some(path);
    }

    /// The number of the case called `name`.
    pub fn value(&self, name: &str) -> Option<i64> {
        self.cases
            .iter()
            .find(|case| case.0 == name)
            .map(|case| case.1)
    }

    /// The name of the case with this number.
    pub fn name(&self, value: i64) -> Option<&'static str> {
        self.cases
            .iter()
            .find(|case| case.1 == value)
            .map(|case| case.0)
    }
}

/// What an attribute of an op must be. It also decides how a format's `$name` is spelled.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum AttrShape {
    /// Anything, spelled in full.
    Any,
    /// Present or not. In a format it anchors an optional group and spells nothing.
    Unit,
    /// `true` or `false`.
    Bool,
    /// A signless integer of this width, spelled without its type.
    Int(u32),
    /// A string.
    String,
    /// A string whose default is this one, and not the empty one.
    StringOr(&'static str),
    /// A string, spelled `@name`.
    SymbolName,
    /// A reference to a symbol.
    Symbol,
    /// A type.
    Type,
    /// `[...]` of any attributes.
    Array,
    /// `array<...>` of integers of this width, spelled `[1, 2]`.
    Ints(u32),
    /// An integer that is spelled as the name of its case.
    Enum(&'static EnumDecl),
    /// The dialect attribute with this name, spelled without the name unless `qualified`.
    Dialect(&'static str),
    /// What the function accepts, spelled in full. The text completes "failed to satisfy constraint: ...".
    Where(&'static str, fn(&Attr) -> bool),
}

impl AttrShape {
    /// Whether `attr` has this shape.
    pub fn accepts(&self, attr: &Attr) -> bool {
        match (self, attr.kind()) {
            (Self::Int(width), AttrKind::Int { ty, .. }) => ty.is_int(*width),
            (Self::Bool, _) => attr.as_bool().is_some(),
            (Self::Ints(width), AttrKind::DenseArray { element, .. }) => element.is_int(*width),
            (Self::Enum(decl), AttrKind::Int { value, ty }) => {
                ty.is_int(decl.width)
                    && (decl.separator.is_some() || decl.name(*value as i64).is_some())
            }
            (Self::Dialect(name), _) => attr.params(name).is_some(),
            (Self::Where(_, accepts), _) => accepts(attr),
            (Self::Any, _)
            | (Self::Unit, AttrKind::Unit)
            | (Self::String | Self::StringOr(_) | Self::SymbolName, AttrKind::String(_))
            | (Self::Symbol, AttrKind::Symbol(_))
            | (Self::Type, AttrKind::Type(_))
            | (Self::Array, AttrKind::Array(_)) => true,
            _ => false,
        }
    }

    /// In words, for messages.
    pub fn description(&self) -> String {
        match self {
            Self::Any => "any attribute".into(),
            Self::Unit => "unit attribute".into(),
            Self::Bool => "bool attribute".into(),
            Self::Int(width) => format!("{width}-bit signless integer attribute"),
            Self::String | Self::StringOr(_) | Self::SymbolName => "string attribute".into(),
            Self::Symbol => "symbol reference attribute".into(),
            Self::Type => "type attribute".into(),
            Self::Array => "array attribute".into(),
            Self::Ints(width) => format!("i{width} dense array attribute"),
            Self::Enum(decl) => {
                let cases: Vec<_> = decl
                    .cases
                    .iter()
                    .map(|(name, value)| format!("{value} ({name})"))
                    .collect();
                format!(
                    "allowed {}-bit signless integer cases: {}",
                    decl.width,
                    cases.join(", ")
                )
            }
            Self::Dialect(name) => format!("#{name} attribute"),
            Self::Where(description, _) => (*description).into(),
        }
    }

    /// The attribute of this shape that `value` stands for. For a list, that is the empty one.
    pub fn materialize(&self, context: &Context, value: i64) -> Option<Attr> {
        Some(match *self {
            Self::Bool => context.bool_attr(value != 0),
            Self::Int(width) | Self::Enum(&EnumDecl { width, .. }) => {
                context.int_attr(value, context.int_type(width))
            }
            Self::Ints(width) => context.attr(AttrKind::DenseArray {
                element: context.int_type(width),
                values: Box::new([]),
            }),
            Self::Array => context.array_attr([]),
            Self::StringOr(text) => context.string_attr(text),
            Self::String => context.string_attr(""),
            Self::Dialect(name) => context.dialect_attr(name, [Param::Int(value)]),
            _ => return None,
        })
    }
}

/// Whether an op must have an attribute.
///
/// A default is a number: that of an integer, a bool or an enum case. For a list or a string it means the empty one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Presence {
    /// It must.
    Required,
    /// It need not.
    Optional,
    /// It always has one. The default is not stored; generic form shows it, and custom form does not.
    Default(i64),
    /// It need not. The default is stored if it was written; custom form does not show it.
    OptionalDefault(i64),
}

/// One attribute that belongs to an op. Generic form shows these as properties, in `<{...}>`.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct AttrDecl {
    /// Its key.
    pub name: &'static str,
    /// What it must be.
    pub shape: AttrShape,
    /// Whether it must be there.
    pub presence: Presence,
}

/// An attribute that is required, unless it is a unit attribute.
pub const fn attr(name: &'static str, shape: AttrShape) -> AttrDecl {
    let presence = if matches!(shape, AttrShape::Unit) {
        Presence::Optional
    } else {
        Presence::Required
    };
    AttrDecl {
        name,
        shape,
        presence,
    }
}

impl AttrDecl {
    /// Makes it [`Presence::Optional`].
    #[must_use]
    pub const fn optional(mut self) -> Self {
        self.presence = Presence::Optional;
        self
    }

    setters! {
        /// Makes it [`Presence::Default`].
        default(value: i64) => presence = Presence::Default(value);
        /// Makes it [`Presence::OptionalDefault`].
        optional_default(value: i64) => presence = Presence::OptionalDefault(value);
    }

    /// Its default, if it has one.
    pub fn default_value(&self) -> Option<i64> {
        match self.presence {
            Presence::Default(value) | Presence::OptionalDefault(value) => Some(value),
            Presence::Required | Presence::Optional => None,
        }
    }

    /// Whether `attr` is its default.
    pub fn is_default(&self, attr: &Attr) -> bool {
        self.default_value()
            .is_some_and(|default| match attr.kind() {
                _ if !self.shape.accepts(attr) => false,
                AttrKind::DenseArray { values, .. } => values.is_empty(),
                AttrKind::Array(elements) => elements.is_empty(),
                AttrKind::String(text) => match self.shape {
                    AttrShape::StringOr(default) => **text == *default.as_bytes(),
                    _ => text.is_empty(),
                },
                _ => attr.as_case() == Some(default),
            })
    }

    /// Whether `attr` goes without saying, and so is not stored.
    pub(crate) fn implies(&self, attr: &Attr) -> bool {
        matches!(self.presence, Presence::Default(_)) && self.is_default(attr)
    }
}
