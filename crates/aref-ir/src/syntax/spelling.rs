//! How types and attributes are spelled, for the printer and for `Display` alike.

use std::fmt;

use super::number::{write_attr_element, write_element, write_elements, write_float, write_wide};
use super::{Writer, WriterExt};
use crate::decl::ParamSyntax;
use crate::{
    Attr, AttrKind, DYNAMIC, FloatKind, Location, MemRefType, Param, Parametric, Signedness, Type,
    TypeKind,
};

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
    /// Without its dialect and name, if it has parameters. A location goes without its `loc( )`.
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
        TypeKind::MemRef { .. }
        | TypeKind::MemRefWithLayout { .. }
        | TypeKind::UnrankedMemRef { .. } => {
            if let Some(memref) = MemRefType::of(ty) {
                spell_memref(w, memref);
            }
        }
        TypeKind::ScalableVector {
            shape,
            scalable,
            element,
        } => {
            w.text("vector<");
            for (size, &is_scalable) in shape.iter().zip(scalable) {
                if is_scalable {
                    write!(w, "[{size}]x");
                } else {
                    write!(w, "{size}x");
                }
            }
            w.ty(element);
            w.text(">");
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
        TypeKind::WideFloat(kind) => write!(w, "f{}", kind.width()),
        TypeKind::None => w.text("none"),
        TypeKind::Tuple(elements) => {
            w.text("tuple<");
            w.types(elements);
            w.text(">");
        }
        TypeKind::Function { inputs, results } => w.function_type(inputs, results),
        TypeKind::Dialect(parametric) => spell_parametric(w, "!", parametric, style),
        TypeKind::Opaque(text) => write!(w, "!{text}"),
        TypeKind::OpaqueParts(parts) => spell_opaque(w, "!", parts),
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
        AttrKind::WideNumber { bytes, ty } => write_wide(w, bytes, ty),
        AttrKind::String(bytes) | AttrKind::TypedString { bytes, .. } => w.string(bytes),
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
        AttrKind::WideArray { element, values } => {
            w.text("array<");
            w.ty(element);
            for (index, value) in values.iter().enumerate() {
                w.text(if index > 0 { ", " } else { ": " });
                write_attr_element(w, value);
            }
            w.text(">");
        }
        AttrKind::Dense { .. } | AttrKind::DenseAttrs { .. } => {
            w.text("dense<");
            write_elements(w, attr, true);
            w.text(">");
        }
        AttrKind::Sparse {
            indices, values, ..
        } => {
            w.text("sparse<");
            if !indices
                .ty()
                .and_then(Type::shape)
                .is_some_and(|shape| shape.contains(&0))
            {
                write_elements(w, indices, false);
                w.text(", ");
                write_elements(w, values, true);
            }
            w.text(">");
        }
        AttrKind::DenseResource { key, .. } => {
            w.text("dense_resource<");
            w.name(key);
            w.text(">");
        }
        AttrKind::AffineMap(map) => write!(w, "affine_map<{map}>"),
        AttrKind::IntegerSet(set) => write!(w, "affine_set<{set}>"),
        AttrKind::Strided { strides, offset } => spell_strided(w, strides, *offset),
        AttrKind::Distinct { id, referenced } => {
            write!(w, "distinct[{id}]<");
            if *referenced.kind() != AttrKind::Unit {
                w.attr(referenced);
            }
            w.text(">");
        }
        AttrKind::Location(location) => {
            let is_stripped = style == Style::Stripped;
            w.text(if is_stripped { "" } else { "loc(" });
            spell_location(
                w,
                location,
                |part| matches!(part.kind(), AttrKind::Location(inner) if **inner == Location::Unknown),
                |w, part| w.item(Item::Attr(part), Style::Stripped),
            );
            w.text(if is_stripped { "" } else { ")" });
        }
        AttrKind::Dictionary(dictionary) => w.dictionary(dictionary.entries()),
        AttrKind::Dialect(parametric) => spell_parametric(w, "#", parametric, style),
        AttrKind::Opaque { text, .. } => write!(w, "#{text}"),
        AttrKind::OpaqueParts { parts, .. } => spell_opaque(w, "#", parts),
    }
    if let Some(ty) = attr.ty().filter(|_| !implies_type) {
        w.text(" : ");
        w.ty(ty);
    }
}

fn spell_memref(w: &mut dyn Writer, memref: MemRefType<'_>) {
    w.text("memref<");
    match memref.shape {
        Some(shape) => w.dimensions(shape),
        None => w.text("*x"),
    }
    w.ty(memref.element);
    for attr in memref.layout.into_iter().chain(memref.memory_space) {
        w.text(", ");
        w.item(Item::Attr(attr), Style::Element);
    }
    w.text(">");
}

fn spell_strided(w: &mut dyn Writer, strides: &[i64], offset: i64) {
    let number = |w: &mut dyn Writer, value: i64| match value {
        DYNAMIC => w.text("?"),
        _ => w.int(value),
    };
    w.text("strided<[");
    w.separated(strides, |w, &stride| number(w, stride));
    w.text("]");
    if offset != 0 {
        w.text(", offset: ");
        number(w, offset);
    }
    w.text(">");
}

fn spell_opaque(w: &mut dyn Writer, sigil: &str, parts: &[Param]) {
    w.text(sigil);
    for part in parts {
        match part {
            Param::Type(ty) => w.ty(ty),
            Param::Attr(attr) => w.attr(attr),
            _ => w.text(part.as_text().unwrap_or_default()),
        }
    }
}

/// Writes what stands inside `loc(...)`, and leaves its parts to `write_part`.
pub fn spell_location<W: Writer + ?Sized, Part>(
    w: &mut W,
    location: &Location<Part>,
    is_unknown: impl Fn(&Part) -> bool,
    write_part: impl Fn(&mut W, &Part),
) {
    match location {
        Location::Unknown => w.text("unknown"),
        Location::File { start, end } => {
            w.string(start.file.as_bytes());
            w.text(":");
            w.int(start.line.into());
            w.text(":");
            w.int(start.column.into());
            match *end {
                Some((line, column)) if line == start.line => write!(w, " to :{column}"),
                Some((line, column)) => write!(w, " to {line}:{column}"),
                None => {}
            }
        }
        Location::Name { name, child } => {
            w.string(name.as_bytes());
            if !is_unknown(child) {
                w.text("(");
                write_part(w, child);
                w.text(")");
            }
        }
        Location::CallSite { callee, caller } => {
            w.text("callsite(");
            write_part(w, callee);
            w.text(" at ");
            write_part(w, caller);
            w.text(")");
        }
        Location::Fused { parts, metadata } => {
            w.text("fused");
            if let Some(metadata) = metadata {
                w.text("<");
                w.attr(metadata);
                w.text(">");
            }
            w.text("[");
            w.separated(parts, write_part);
            w.text("]");
        }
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
