//! The printer, as hand-written syntax sees it. Nothing adds a space unless it says so.

use std::fmt;

use super::spelling::{Item, Style, is_bare_identifier};
use crate::decl::EnumDecl;
use crate::{
    Attr, AttrKind, Block, DYNAMIC, Dictionary, Loc, NamedAttr, Op, Region, Type, TypeKind, Value,
};

/// Writes the pieces of types and attributes. `write!` works on it, and returns nothing.
pub trait Writer {
    /// Text, as it is.
    fn text(&mut self, text: &str);
    /// A type or an attribute, or its alias. Never write one through `Display`, which knows no aliases.
    fn item(&mut self, item: Item<'_>, style: Style);

    /// What `write!` calls.
    fn write_fmt(&mut self, arguments: fmt::Arguments<'_>) {
        struct Adapter<'a, W: ?Sized>(&'a mut W);

        impl<W: Writer + ?Sized> fmt::Write for Adapter<'_, W> {
            fn write_str(&mut self, text: &str) -> fmt::Result {
                self.0.text(text);
                Ok(())
            }
        }

        fmt::write(&mut Adapter(self), arguments).expect("the adapter never fails");
    }
}

bitflags::bitflags! {
    /// What to show of a region, beside its ops.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct RegionStyle: u8 {
        /// The entry block's label and arguments, if it has arguments. Otherwise the op has spelled them.
        const ENTRY_ARGUMENTS = 1;
        /// The entry block's terminator.
        const TERMINATOR = 1 << 1;
        /// The entry block's label, if it has no ops.
        const EMPTY_BLOCK = 1 << 2;
    }
}

/// Also writes the pieces of ops.
pub trait OpWriter: Writer {
    /// `%name`
    fn value(&mut self, value: Value);
    /// `%name: type`, then `attrs` if there are any, then its location if locations are being printed.
    fn argument(&mut self, value: Value, attrs: &Dictionary);
    /// ` loc(...)`, if locations are being printed.
    fn optional_location(&mut self, loc: Loc);
    /// `^name`
    fn successor(&mut self, block: Block);
    /// `{ ... }`
    fn region(&mut self, region: Region, style: RegionStyle);
    /// A line break, and the op's indentation with this many more levels.
    fn newline(&mut self, extra_levels: usize);
    /// `prefix` and `{...}` with the attributes of `op` but for `elided`; nothing if none is left.
    fn attr_dict_after(&mut self, prefix: &str, op: Op, elided: &[&str]);
}

/// Conveniences for any [`Writer`].
pub trait WriterExt: Writer {
    /// A type.
    #[inline]
    fn ty(&mut self, ty: &Type) {
        self.item(Item::Type(ty), Style::Full);
    }

    /// An attribute.
    #[inline]
    fn attr(&mut self, attr: &Attr) {
        self.item(Item::Attr(attr), Style::Full);
    }

    /// An integer.
    fn int(&mut self, value: i64) {
        self.text(itoa::Buffer::new().format(value));
    }

    /// Items with `, ` between them.
    #[inline]
    fn separated<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut write: impl FnMut(&mut Self, T),
    ) {
        for (index, item) in items.into_iter().enumerate() {
            if index > 0 {
                self.text(", ");
            }
            write(self, item);
        }
    }

    /// Types with `, ` between them.
    fn types<'a>(&mut self, types: impl IntoIterator<Item = &'a Type>) {
        self.separated(types, Self::ty);
    }

    /// `[1, 2]`
    fn ints(&mut self, values: &[i64]) {
        self.text("[");
        self.separated(values, |writer, &value| writer.int(value));
        self.text("]");
    }

    /// The `4x?x` before an element type.
    fn dimensions(&mut self, shape: &[i64]) {
        self.shape(shape);
        self.text(if shape.is_empty() { "" } else { "x" });
    }

    /// `4x8`
    fn shape(&mut self, shape: &[i64]) {
        for (index, &size) in shape.iter().enumerate() {
            self.text(if index > 0 { "x" } else { "" });
            if size == DYNAMIC {
                self.text("?")
            } else {
                self.int(size)
            }
        }
    }

    /// What follows the `->` of a function type: one type, or any number in parentheses.
    fn result_types<'a>(&mut self, types: impl IntoIterator<Item = &'a Type>) {
        let mut types = types.into_iter().peekable();
        match (types.next(), types.peek()) {
            (Some(only), None) if !matches!(only.kind(), TypeKind::Function { .. }) => {
                self.ty(only)
            }
            (first, _) => {
                self.text("(");
                self.types(first.into_iter().chain(types));
                self.text(")");
            }
        }
    }

    /// `(inputs) -> results`
    fn function_type<'a>(
        &mut self,
        inputs: impl IntoIterator<Item = &'a Type>,
        results: impl IntoIterator<Item = &'a Type>,
    ) {
        self.text("(");
        self.types(inputs);
        self.text(") -> ");
        self.result_types(results);
    }

    /// A string in quotes. Whatever is not printable ASCII is escaped.
    fn string(&mut self, bytes: &[u8]) {
        let is_plain = |byte: &u8| matches!(byte, b' '..=b'~') && !matches!(byte, b'"' | b'\\');
        self.text("\"");
        for run in bytes.split_inclusive(|byte| !is_plain(byte)) {
            let escaped = run.last().filter(|byte| !is_plain(byte));
            self.text(&String::from_utf8_lossy(
                &run[..run.len() - usize::from(escaped.is_some())],
            ));
            match escaped {
                Some(b'\\') => self.text("\\\\"),
                Some(byte) => write!(self, "\\{byte:02X}"),
                None => {}
            }
        }
        self.text("\"");
    }

    /// A name, in quotes if it is not a bare identifier.
    fn name(&mut self, name: &str) {
        if is_bare_identifier(name) {
            self.text(name)
        } else {
            self.string(name.as_bytes())
        }
    }

    /// `@name`
    fn symbol(&mut self, name: &str) {
        self.text("@");
        self.name(name);
    }

    /// The name of a case, or of several if they are bits.
    fn case(&mut self, decl: &EnumDecl, value: i64) {
        let Some(separator) = decl.separator.filter(|_| value != 0) else {
            return self.name(decl.name(value).unwrap_or(""));
        };
        let groups = decl
            .cases
            .iter()
            .rev()
            .filter(|case| case.1.count_ones() > 1);
        let mut left = value;
        for &(name, bits) in groups.chain(decl.cases.iter().filter(|case| case.1.count_ones() == 1))
        {
            if left & bits == bits {
                self.text(if left == value { "" } else { separator });
                self.text(name);
                left &= !bits;
            }
        }
    }

    /// `{name = attribute, ...}`
    fn dictionary<'a>(&mut self, entries: impl IntoIterator<Item = &'a NamedAttr>) {
        self.text("{");
        self.separated(entries, |writer, entry| {
            writer.name(entry.name());
            if !matches!(entry.value().kind(), AttrKind::Unit) {
                writer.text(" = ");
                writer.attr(entry.value());
            }
        });
        self.text("}");
    }

    /// Values with `, ` between them.
    fn values(&mut self, values: &[Value])
    where
        Self: OpWriter,
    {
        self.separated(values, |writer, &value| writer.value(value));
    }

    /// ` {...}` with the attributes of `op` but for `elided`; nothing if none is left.
    fn attr_dict(&mut self, op: Op, elided: &[&str])
    where
        Self: OpWriter,
    {
        self.attr_dict_after(" ", op, elided);
    }

    /// ` attributes {...}` with the attributes of `op` but for `elided`; nothing if none is left.
    fn attr_dict_with_keyword(&mut self, op: Op, elided: &[&str])
    where
        Self: OpWriter,
    {
        self.attr_dict_after(" attributes ", op, elided);
    }
}

impl<W: Writer + ?Sized> WriterExt for W {}

/// Writes everything in place, with no aliases.
impl Writer for String {
    fn text(&mut self, text: &str) {
        self.push_str(text);
    }

    fn item(&mut self, item: Item<'_>, style: Style) {
        item.spell(self, style);
    }
}
