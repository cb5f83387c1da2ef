//! The types and attributes of dialects: `!dialect.name<...>` and `#dialect.name<...>`.

use aref_ir::decl::{EnumDecl, ParamDecl, ParamSyntax, Registry};
use aref_ir::{Attr, AttrKind, Param, Parametric, Result, Type, TypeKind};

use super::Parser;
use super::opaque::Opaque;

type Lookup = fn(&Registry, &str) -> Option<&'static ParamDecl>;

enum DialectItem {
    Declared(Parametric),
    Opaque(Opaque),
}

impl Parser<'_> {
    pub(super) fn dialect_type_kind(&mut self) -> Result<TypeKind> {
        Ok(match self.dialect_item("type", Registry::ty)? {
            DialectItem::Declared(parametric) => TypeKind::Dialect(parametric),
            DialectItem::Opaque(Opaque::Text(text)) => TypeKind::Opaque(text),
            DialectItem::Opaque(Opaque::Parts(parts)) => TypeKind::OpaqueParts(parts),
        })
    }

    /// An opaque attribute has type `ty`, or else the one written after it, if any.
    pub(super) fn dialect_attr_kind(&mut self, ty: Option<&Type>) -> Result<AttrKind> {
        Ok(match self.dialect_item("attribute", Registry::attr)? {
            DialectItem::Declared(parametric) => AttrKind::Dialect(parametric),
            DialectItem::Opaque(Opaque::Parts(parts)) => AttrKind::OpaqueParts {
                parts,
                ty: self.optional_type_suffix(ty)?,
            },
            DialectItem::Opaque(Opaque::Text(text)) => AttrKind::Opaque {
                text,
                ty: self.optional_type_suffix(ty)?,
            },
        })
    }

    /// The dialect type called `name`, in full or stripped.
    pub(super) fn dialect_type(&mut self, name: &str) -> Result<Type> {
        let start = self.offset;
        let ty = match self
            .context()
            .registry()
            .ty(name)
            .filter(|_| self.byte() == b'<')
        {
            Some(decl) => {
                let read = |parser: &mut Self| {
                    let parametric = parser.nested(|parser| parser.parameters(decl))?;
                    Ok(parser.context().ty(TypeKind::Dialect(parametric)))
                };
                let remembered = self.remembering_type(read)?;
                if remembered.params(name).is_some() {
                    return Ok(remembered);
                }
                // Two kinds of type are stripped to the same text.
                self.offset = start;
                read(self)?
            }
            None => self.ty()?,
        };
        match ty.params(name) {
            Some(_) => Ok(ty),
            None => Err(self.error_at(
                start,
                format_args!("expected a '!{name}' type, found '{ty}'"),
            )),
        }
    }

    /// The dialect attribute called `name`, in full or stripped.
    pub(super) fn dialect_attr(&mut self, name: &str) -> Result<Attr> {
        let start = self.offset;
        let attr = match self
            .context()
            .registry()
            .attr(name)
            .filter(|_| self.byte() != b'#')
        {
            Some(decl) => {
                let parametric = self.nested(|parser| parser.parameters(decl))?;
                self.context().attr(AttrKind::Dialect(parametric))
            }
            None => self.attr()?,
        };
        match attr.params(name) {
            Some(_) => Ok(attr),
            None => Err(self.error_at(
                start,
                format_args!("expected a '#{name}' attribute, found '{attr}'"),
            )),
        }
    }

    fn dialect_item(&mut self, what: &str, lookup: Lookup) -> Result<DialectItem> {
        let (start, written) = (self.offset, &self.peek_prefixed()?[1..]);
        let body = start + 1 + written.len();
        if !self.context().registry().covers(written) && !self.is_declared(written, body, lookup) {
            return self
                .opaque_item(what, written, body)
                .map(DialectItem::Opaque);
        }
        self.advance_to(body);
        // `#dialect<name ...>` is the long way to write `#dialect.name...`.
        let is_long_form = !written.contains('.');
        let joined;
        let name = if is_long_form {
            self.expect("<")?;
            joined = format!("{written}.{}", self.keyword("a name")?);
            &joined
        } else {
            written
        };
        let Some(decl) = lookup(self.context().registry(), name) else {
            let (dialect, name) = name.split_once('.').unwrap_or_default();
            return Err(self.error_at(
                start,
                format_args!("unknown {what} `{name}` in dialect `{dialect}`"),
            ));
        };
        let parametric = self.parameters(decl)?;
        if is_long_form {
            self.expect(">")?;
        }
        Ok(DialectItem::Declared(parametric))
    }

    /// Whether a dialect that is covered in part declares what is `written`, in the short or the long form.
    fn is_declared(&self, written: &str, body: usize, lookup: Lookup) -> bool {
        let registry = self.context().registry();
        if written.contains('.') || self.byte_at(body) != b'<' {
            return lookup(registry, written).is_some();
        }
        let end = self.end_of_run(body + 1, |byte| {
            byte.is_ascii_alphanumeric() || byte == b'_'
        });
        lookup(
            registry,
            &format!("{written}.{}", &self.text[body + 1..end]),
        )
        .is_some()
    }

    fn parameters(&mut self, decl: &'static ParamDecl) -> Result<Parametric> {
        let params = match decl.syntax {
            ParamSyntax::Enum(cases) => {
                self.expect("<")?;
                let case = self.case(cases)?;
                self.expect(">").map(|()| vec![Param::Int(case)])?
            }
            ParamSyntax::BareEnum(cases) => vec![Param::Int(self.case(cases)?)],
            ParamSyntax::Custom(read, _) => read(self)?,
            _ => Vec::new(),
        };
        Ok(Parametric::new(decl, params))
    }

    pub(super) fn case(&mut self, decl: &EnumDecl) -> Result<i64> {
        let mut value = 0;
        loop {
            let start = self.offset;
            let case = self.name("a name").ok().and_then(|name| decl.value(&name));
            value |= case.ok_or_else(|| {
                let names: Vec<_> = decl.cases.iter().map(|case| case.0).collect();
                self.error_at(start, format_args!("expected one of: {}", names.join(", ")))
            })?;
            if !decl
                .separator
                .is_some_and(|separator| self.eat(separator.trim()))
            {
                return Ok(value);
            }
        }
    }
}
