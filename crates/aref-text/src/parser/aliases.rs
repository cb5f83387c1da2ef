//! `#name = ...` and `!name = ...`, and the limits on nesting and expansion that aliases could otherwise evade.
//!
//! An alias that is used before its definition is read on demand, from wherever it stands.

use aref_ir::{Attr, Loc, Result, Type};

use super::Parser;
use super::cursor::is_suffix_byte;
use super::name_table::NameTable;
use crate::limits;

#[derive(Clone)]
pub(super) enum Aliased {
    Type(Type),
    Attr(Attr),
    Loc(Loc),
}

/// Something that was read, and what each further use of it counts for.
pub(super) struct Measured<T> {
    pub value: T,
    pub cost: Cost,
}

#[derive(Clone, Copy)]
pub(super) struct Cost {
    depth: usize,
    /// The bytes that it gains when its aliases are written out.
    expansion: usize,
}

enum Definition {
    /// Seen by looking ahead, at this offset.
    Unread(usize),
    BeingRead,
    Read {
        alias: Measured<Aliased>,
        start: usize,
        end: usize,
    },
}

pub(super) struct Aliases<'a> {
    /// By name, the sigil included.
    definitions: NameTable<'a, Definition>,
    has_looked_ahead: bool,
    /// How many types, attributes and locations the cursor is inside.
    depth: usize,
    deepest: usize,
    /// How deep the parser has recursed for them, definitions read on demand included.
    recursion: usize,
    expansion: usize,
    most_expansion: usize,
}

impl<'a> Aliases<'a> {
    pub(super) fn new(most_expansion: usize) -> Self {
        Self {
            definitions: NameTable::default(),
            has_looked_ahead: false,
            depth: 0,
            deepest: 0,
            recursion: 0,
            expansion: 0,
            most_expansion,
        }
    }

    pub(super) fn is_outermost(&self) -> bool {
        self.depth == 0
    }
}

impl<'a> Parser<'a> {
    /// Reads one level further in.
    #[inline]
    pub(super) fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.charge(Cost {
            depth: 1,
            expansion: 0,
        })?;
        self.aliases.depth += 1;
        let result = self.recurse(read);
        self.aliases.depth -= 1;
        result
    }

    #[inline]
    fn recurse<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        // A chain of aliases read on demand takes two steps for each level.
        if self.aliases.recursion > 2 * limits::ITEM_DEPTH {
            return Err(self.too_deep());
        }
        self.aliases.recursion += 1;
        let result = read(self);
        self.aliases.recursion -= 1;
        result
    }

    /// Reads something, and records what it costs.
    pub(super) fn measured<T>(
        &mut self,
        read: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<Measured<T>> {
        let (depth, expansion) = (self.aliases.depth, self.aliases.expansion);
        let deepest = std::mem::replace(&mut self.aliases.deepest, depth);
        let value = read(self)?;
        let cost = Cost {
            depth: self.aliases.deepest - depth,
            expansion: self.aliases.expansion - expansion,
        };
        self.aliases.deepest = self.aliases.deepest.max(deepest);
        Ok(Measured { value, cost })
    }

    /// Counts one use, at the cursor, of something that was read before.
    #[inline]
    pub(super) fn charge(&mut self, cost: Cost) -> Result {
        let aliases = &mut self.aliases;
        aliases.deepest = aliases.deepest.max(aliases.depth + cost.depth);
        aliases.expansion += cost.expansion;
        if aliases.depth + cost.depth > limits::ITEM_DEPTH {
            return Err(self.too_deep());
        }
        if aliases.expansion > aliases.most_expansion {
            let most = aliases.most_expansion;
            return Err(self.error(format_args!(
                "aliases expand the input by more than the limit of {most} bytes"
            )));
        }
        Ok(())
    }

    #[cold]
    fn too_deep(&self) -> aref_ir::Diagnostic {
        let most = limits::ITEM_DEPTH;
        self.error(format_args!(
            "types, attributes and locations nest deeper than the limit of {most}"
        ))
    }

    /// The alias whose name comes next, if it is one and not a dialect's type or attribute.
    #[inline]
    pub(super) fn alias_use(&mut self) -> Result<Option<Aliased>> {
        let name = self.peek_prefixed()?;
        if name.as_bytes().contains(&b'.') || self.byte_at(self.offset + name.len()) == b'<' {
            return Ok(None);
        }
        let (value, cost) = loop {
            match self.aliases.definitions.get(name) {
                Some(Definition::Read { alias, .. }) => break (alias.value.clone(), alias.cost),
                _ => self.read_ahead(name)?,
            }
        };
        self.charge(cost)?;
        self.advance(name.len());
        Ok(Some(value))
    }

    /// Whether the name that comes next is that of an alias, which may be defined further on.
    pub(super) fn is_at_defined_alias(&mut self) -> bool {
        let Ok(name) = self.peek_prefixed() else {
            return false;
        };
        if !name.contains('.') && self.aliases.definitions.get(name).is_none() {
            self.find_definitions();
        }
        self.aliases.definitions.get(name).is_some()
    }

    fn read_ahead(&mut self, name: &'a str) -> Result {
        self.find_definitions();
        let start = match self.aliases.definitions.get(name) {
            Some(Definition::Unread(start)) => *start,
            Some(_) => {
                return Err(self.error(format_args!(
                    "the alias '{name}' is defined in terms of itself"
                )));
            }
            None => {
                return Err(self.error(format_args!("undefined symbol alias id '{}'", &name[1..])));
            }
        };
        let resume = (
            std::mem::replace(&mut self.offset, start),
            self.previous_end,
        );
        self.recurse(Self::alias_definition)?;
        (self.offset, self.previous_end) = resume;
        Ok(())
    }

    /// Notes every `#name =` and `!name =` from the cursor on, once. Nothing else in the grammar looks like that.
    fn find_definitions(&mut self) {
        if std::mem::replace(&mut self.aliases.has_looked_ahead, true) {
            return;
        }
        let bytes = self.text.as_bytes();
        let mut offset = self.offset;
        while let Some(found) =
            memchr::memchr3(b'=', b'"', b'/', &bytes[offset..]).map(|skipped| offset + skipped)
        {
            offset = match bytes[found..] {
                [b'"', ..] => self
                    .end_of_string(found)
                    .unwrap_or_else(|_| self.end_of_run(found, |byte| byte != b'\n')),
                [b'/', b'/', ..] => self.end_of_run(found, |byte| !matches!(byte, b'\n' | b'\r')),
                [b'=', ..] => {
                    let before = bytes[..found].trim_ascii_end();
                    let sigil = before.iter().rposition(|&byte| !is_suffix_byte(byte));
                    if let Some(start) = sigil.filter(|&start| matches!(bytes[start], b'#' | b'!'))
                    {
                        let name = &self.text[start..before.len()];
                        _ = self
                            .aliases
                            .definitions
                            .add(name, Definition::Unread(start));
                    }
                    found + 1
                }
                _ => found + 1,
            };
        }
    }

    pub(super) fn alias_definition(&mut self) -> Result {
        let (name, start) = (self.peek_prefixed()?, self.offset);
        match self.aliases.definitions.get(name) {
            Some(&Definition::Read {
                start: read_at,
                end,
                ..
            }) if read_at == start => {
                self.advance_to(end);
                return Ok(());
            }
            Some(Definition::Read { .. }) => {
                return Err(self.error(format_args!("redefinition of alias '{name}'")));
            }
            _ if name.contains('.') => {
                return Err(self.error("names with a '.' are reserved for dialects"));
            }
            _ => self.aliases.definitions.set(name, Definition::BeingRead),
        };
        self.advance(name.len());
        self.expect("=")?;

        // A definition costs nothing until it is used.
        let counters = |aliases: &mut Aliases<'_>, (depth, deepest, expansion)| {
            let old = (aliases.depth, aliases.deepest, aliases.expansion);
            (aliases.depth, aliases.deepest, aliases.expansion) = (depth, deepest, expansion);
            old
        };
        let outer = counters(&mut self.aliases, (0, 0, 0));
        let alias = self.measured(|parser| match name.as_bytes()[0] {
            b'!' => parser.ty().map(Aliased::Type),
            _ => parser.attr_or_location(),
        });
        counters(&mut self.aliases, outer);

        let mut alias = alias?;
        if alias.cost.expansion > limits::ALIAS_EXPANSION {
            let most = limits::ALIAS_EXPANSION;
            return Err(self.error_at(
                start,
                format_args!("'{name}' expands by more than the limit of {most} bytes"),
            ));
        }
        let end = self.previous_end;
        alias.cost.expansion += end - start;
        self.aliases
            .definitions
            .set(name, Definition::Read { alias, start, end });
        Ok(())
    }

    fn attr_or_location(&mut self) -> Result<Aliased> {
        if let Some(loc) = self.optional_location()? {
            return Ok(Aliased::Loc(loc));
        }
        if self.byte() == b'#'
            && let Some(aliased) = self.alias_use()?
        {
            return Ok(aliased);
        }
        self.attr().map(Aliased::Attr)
    }
}
