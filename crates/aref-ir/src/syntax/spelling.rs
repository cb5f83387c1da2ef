//! How types and attributes are spelled, for the printer and for `Display` alike.

use std::fmt;

use super::number::{write_dense, write_element, write_float};
use super::{Writer, WriterExt};
use crate::decl::ParamSyntax;
use crate::{Attr, AttrKind, FloatKind, Parametric, Signedness, Type, TypeKind};

/// A type or an attribute.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Item<'a> {
    /// A type.
    Type(&'a Type),
    /// An attribute.
    Attr(&'a Attr),
}

/// How much of an [`Item`] to spell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Style {
    /// All of it.
    Full,
    /// As an element of an array, where `: i64` and `: f64` go without saying.
    Element,
    /// Without its `: type`.
    Untyped,
    /// Without its dialect and name, if it has parameters.
    Stripped,
}

/// Whether `name` can be written without quotes.
pub fn is_bare_identifier(name: &str) -> bool {
    let mut bytes = name.bytes();
    bytes
        .next()
        .is_some_and(|first| first.is_ascii_alphabetic() || first == b'_')
        && bytes.all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | b'.'))
}

impl<'a> Item<'a> {
    /// Writes its own text. What is nested in it goes through [`Writer::item`].
    pub fn spell(self, writer: &mut dyn Writer, style: Style) {
        match self {
            Self::Type(ty) => spell_type(writer, ty, style),
            Self::Attr(attr) => spell_attr(writer, attr, style),
        }
    }

    /// Its declaration and parameters, if a dialect declares it.
    pub fn parametric(self) -> Option<&'a Parametric> {
        match self {
            Self::Type(ty) => match ty.kind() {
                TypeKind::Dialect(parametric) => Some(parametric),
                _ => None,
            },
            Self::Attr(attr) => match attr.kind() {
                AttrKind::Dialect(parametric) => Some(parametric),
                _ => None,
            },
        }
    }
}

fn spell_type(w: &mut dyn Writer, ty: &Type, style: Style) {
    let mut container =
        |open: &str, shape: &[i64], element: &Type, extra: Option<(&Attr, Style)>| {
            w.text(open);
            w.dimensions(shape);
            w.ty(element);
            if let Some((extra, style)) = extra {
                w.text(", ");
                w.item(Item::Attr(extra), style);
            }
            w.text(">");
        };
    match ty.kind() {
        TypeKind::Tensor {
            shape,
            element,
            encoding,
        } => {
            container(
                "tensor<",
                shape,
                element,
                encoding.as_ref().map(|encoding| (encoding, Style::Full)),
            );
        }
        TypeKind::MemRef {
            shape,
            element,
            memory_space,
        } => {
            container(
                "memref<",
                shape,
                element,
                memory_space.as_ref().map(|space| (space, Style::Element)),
            );
        }
        TypeKind::UnrankedTensor(element) => container("tensor<*x", &[], element, None),
        TypeKind::Vector { shape, element } => container("vector<", shape, element, None),
        TypeKind::Complex(element) => container("complex<", &[], element, None),
        TypeKind::Int { width, signedness } => {
            w.text(match signedness {
                Signedness::Signless => "i",
                Signedness::Signed => "si",
                Signedness::Unsigned => "ui",
            });
            w.int(i64::from(*width));
        }
        TypeKind::Index => w.text("index"),
        TypeKind::Float(kind) => w.text(kind.name()),
        TypeKind::None => w.text("none"),
        TypeKind::Tuple(elements) => {
            w.text("tuple<");
            w.types(elements);
            w.text(">");
        }
        TypeKind::Function { inputs, results } => w.function_type(inputs, results),
        TypeKind::Dialect(parametric) => spell_parametric(w, "!", parametric, style),
        TypeKind::Opaque(text) => write!(w, "!{text}"),
    }
}

fn spell_attr(w: &mut dyn Writer, attr: &Attr, style: Style) {
    let mut implies_type = style == Style::Untyped;
    match attr.kind() {
        AttrKind::Unit => w.text("unit"),
        AttrKind::Int { value, ty } if ty.is_int(1) => {
            return w.text(if *value == 0 { "false" } else { "true" });
        }
        AttrKind::Int { value, ty } => {
            w.text(itoa::Buffer::new().format(*value));
            implies_type |= style == Style::Element && ty.is_int(64);
        }
        AttrKind::Float { bits, ty } => {
            let kind = ty.float_kind().unwrap_or(FloatKind::F64);
            let is_decimal = write_float(w, *bits, kind);
            implies_type |= style == Style::Element && kind == FloatKind::F64 && is_decimal;
        }
        AttrKind::String(bytes) => w.string(bytes),
        AttrKind::Symbol(path) => {
            for (index, name) in path.iter().enumerate() {
                w.text(if index > 0 { "::" } else { "" });
                w.symbol(name);
            }
        }
        AttrKind::Type(ty) => w.ty(ty),
        AttrKind::Array(elements) => {
            w.text("[");
            w.separated(elements, |w, element| {
                w.item(Item::Attr(element), Style::Element)
            });
            w.text("]");
        }
        AttrKind::DenseArray { element, values } => {
            let is_stripped = style == Style::Stripped;
            if is_stripped {
                w.text("[");
            } else {
                w.text("array<");
                w.ty(element);
                w.text(if values.is_empty() { "" } else { ": " });
            }
            w.separated(values, |w, &value| write_element(w, value, element));
            w.text(if is_stripped { "]" } else { ">" });
        }
        AttrKind::Dense { ty, values } => write_dense(w, ty, values),
        AttrKind::Dictionary(dictionary) => w.dictionary(dictionary.entries()),
        AttrKind::Dialect(parametric) => spell_parametric(w, "#", parametric, style),
        AttrKind::Opaque { text, .. } => write!(w, "#{text}"),
    }
    if let Some(ty) = attr.ty().filter(|_| !implies_type) {
        w.text(" : ");
        w.ty(ty);
    }
}

fn spell_parametric(w: &mut dyn Writer, sigil: &str, parametric: &Parametric, style: Style) {
    let (name, syntax) = (parametric.name(), parametric.decl().syntax);
    let is_named = style != Style::Stripped || matches!(syntax, ParamSyntax::Unit);
    match syntax {
        ParamSyntax::BareEnum(_) if is_named => write!(w, "{sigil}{}", name.replacen('.', "<", 1)),
        _ if is_named => write!(w, "{sigil}{name}"),
        _ => {}
    }
    let mut case = |open, cases, close| {
        w.text(open);
        w.case(
            cases,
            parametric
                .params()
                .first()
                .and_then(|case| case.as_int())
                .unwrap_or(0),
        );
        w.text(close);
    };
    match syntax {
        ParamSyntax::Unit => {}
        ParamSyntax::Enum(cases) => case("<", cases, ">"),
        ParamSyntax::BareEnum(cases) => case(" ", cases, if is_named { ">" } else { "" }),
        ParamSyntax::Custom(_, write) => write(w, parametric.params()),
    }
}

macro_rules! display_as_spelled {
    ($($name:ident),*) => {$(
        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                let mut text = String::new();
                Item::$name(self).spell(&mut text, Style::Full);
                f.write_str(&text)
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::Display::fmt(self, f)
            }
        }
    )*};
}

display_as_spelled!(Type, Attr);
