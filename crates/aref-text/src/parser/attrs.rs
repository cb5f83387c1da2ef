//! Attributes and dictionaries.

use aref_ir::syntax::ReaderExt;
use aref_ir::{Attr, AttrKind, Dictionary, NamedAttr, Result, Type, TypeKind};
use smallvec::SmallVec;

use super::Parser;
use super::aliases::Aliased;
use super::types::LONGEST_REMEMBERED;

impl Parser<'_> {
    pub(super) fn peek_attr(&self) -> bool {
        match self.peek_keyword() {
            Some("true" | "false" | "unit" | "dense" | "array" | "sparse" | "dense_resource") => {
                true
            }
            Some("affine_map" | "affine_set" | "strided" | "distinct") => true,
            _ => {
                matches!(self.byte(), b'#' | b'"' | b'@' | b'[' | b'{')
                    || self.peek_number()
                    || self.peek_type()
            }
        }
    }

    pub(super) fn attr(&mut self) -> Result<Attr> {
        self.attr_of_type(None)
    }

    /// With `ty`, the attribute's type is not written.
    pub(super) fn attr_of_type(&mut self, ty: Option<&Type>) -> Result<Attr> {
        if self.byte() == b'#' {
            match self.alias_use()? {
                Some(Aliased::Attr(attr)) => return Ok(attr),
                Some(Aliased::Loc(loc)) => return Ok(self.module.location_attr(loc)),
                _ => {}
            }
        }
        if let Some(loc) = self.optional_location()? {
            return Ok(self.module.location_attr(loc));
        }
        let kind = self.nested(|parser| parser.attr_kind(ty))?;
        Ok(self.context().attr(kind))
    }

    fn attr_kind(&mut self, ty: Option<&Type>) -> Result<AttrKind> {
        match self.byte() {
            b'#' => self.dialect_attr_kind(ty),
            b'"' => self.string_attr(),
            b'[' => Ok(AttrKind::Array(
                self.delimited("[", "]", Self::attr)?.into(),
            )),
            b'{' => self.dictionary().map(AttrKind::Dictionary),
            b'@' => self.symbol_path(),
            b'0'..=b'9' | b'-' => self.number(ty),
            _ if self.eat("true") => Ok(AttrKind::Int {
                value: 1,
                ty: self.context().i1(),
            }),
            _ if self.eat("false") => Ok(AttrKind::Int {
                value: 0,
                ty: self.context().i1(),
            }),
            _ if self.eat("unit") => Ok(AttrKind::Unit),
            _ if self.eat("dense") => self.dense(ty),
            _ if self.eat("array") => self.dense_array(),
            _ if self.eat("sparse") => self.sparse(ty),
            _ if self.eat("dense_resource") => self.dense_resource(ty),
            _ if self.eat("affine_map") => self.affine_map_attr(),
            _ if self.eat("affine_set") => self.integer_set(),
            _ if self.eat("strided") => self.strided(),
            _ if self.eat("distinct") => self.distinct(),
            _ if self.peek_type() => self.ty().map(AttrKind::Type),
            _ => Err(self.expected("an attribute value")),
        }
    }

    fn string_attr(&mut self) -> Result<AttrKind> {
        let bytes = self.bytes()?.into();
        if !self.eat(":") {
            return Ok(AttrKind::String(bytes));
        }
        let ty = self.ty()?;
        Ok(match ty.kind() {
            TypeKind::None => AttrKind::String(bytes),
            _ => AttrKind::TypedString { bytes, ty },
        })
    }

    /// What follows `distinct`.
    fn distinct(&mut self) -> Result<AttrKind> {
        self.expect("[")?;
        let start = self.offset;
        let id = u64::try_from(self.integer()?)
            .map_err(|_| self.error_at(start, "expected a number that is not negative"))?;
        self.expect("]")?;
        self.expect("<")?;
        let referenced = if self.peek(">") {
            self.context().unit_attr()
        } else {
            self.attr()?
        };
        self.expect(">")?;
        let earlier = self
            .distinct
            .entry(id)
            .or_insert_with(|| referenced.clone());
        if *earlier != referenced {
            let message =
                format!("referenced attribute does not match previous definition: {earlier}");
            return Err(self.error_at(start, message));
        }
        Ok(AttrKind::Distinct { id, referenced })
    }

    /// `known`, or else the type after a `:`, if one comes next.
    pub(super) fn optional_type_suffix(&mut self, known: Option<&Type>) -> Result<Option<Type>> {
        if known.is_none() && self.eat(":") {
            self.ty().map(Some)
        } else {
            Ok(known.cloned())
        }
    }

    pub(super) fn symbol(&mut self) -> Result<String> {
        self.expect("@")?;
        Ok(self.name("the name of a symbol")?.into_owned())
    }

    fn symbol_path(&mut self) -> Result<AttrKind> {
        let mut path = vec![self.symbol()?.into()];
        while self.eat("::") {
            path.push(self.symbol()?.into());
        }
        Ok(AttrKind::Symbol(path.into()))
    }

    /// Looks the dictionary at the cursor up by its text, and reads it only if that is new.
    pub(super) fn dictionary(&mut self) -> Result<Dictionary> {
        let window = &self.rest_bytes()[..self.rest_bytes().len().min(LONGEST_REMEMBERED)];
        let Some(close) = memchr::memchr(b'}', window) else {
            return self.fresh_dictionary();
        };
        let text = &self.rest()[..=close];
        if let Some(known) = self.known_dictionaries.get(text) {
            let dictionary = known.value.clone();
            self.charge(known.cost)?;
            self.advance(text.len());
            return Ok(dictionary);
        }
        let end = self.offset + text.len();
        let measured = self.measured(Self::fresh_dictionary)?;
        let dictionary = measured.value.clone();
        // The first `}` may have been that of a nested dictionary.
        if self.previous_end == end {
            self.known_dictionaries.insert(text, measured);
        }
        Ok(dictionary)
    }

    fn fresh_dictionary(&mut self) -> Result<Dictionary> {
        let mut entries: SmallVec<[(NamedAttr, usize); 4]> = SmallVec::new();
        self.each_delimited("{", "}", |parser| {
            let start = parser.offset;
            let name = parser.name("an attribute name")?;
            if name.is_empty() {
                return Err(parser.error_at(start, "an attribute name cannot be empty"));
            }
            let value = if parser.eat("=") {
                parser.attr()?
            } else {
                parser.context().unit_attr()
            };
            entries.push((NamedAttr::new(&name, value), start));
            Ok(())
        })?;
        entries.sort_by(|a, b| a.0.name().cmp(b.0.name()));
        if let Some([_, (entry, start)]) = entries
            .windows(2)
            .find(|pair| pair[0].0.name() == pair[1].0.name())
        {
            return Err(self.error_at(
                *start,
                format_args!("duplicate key '{}' in dictionary attribute", entry.name()),
            ));
        }
        Ok(Dictionary::new(
            self.context(),
            entries.into_iter().map(|(entry, _)| entry),
        ))
    }
}
