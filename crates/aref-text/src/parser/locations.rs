//! `loc(...)`.

use std::borrow::Cow;
use std::sync::Arc;

use aref_ir::syntax::ReaderExt;
use aref_ir::{FilePoint, Loc, Location, Result};

use super::Parser;
use super::aliases::Aliased;

impl Parser<'_> {
    #[inline]
    pub(super) fn optional_location(&mut self) -> Result<Option<Loc>> {
        if !self.eat("loc") {
            return Ok(None);
        }
        self.expect("(")?;
        let loc = self.location()?;
        self.expect(")").map(|()| Some(loc))
    }

    /// The `loc(...)` that comes next, at the place of `written_at`; or else `written_at` itself.
    #[inline]
    pub(super) fn trailing_location(&mut self, written_at: Loc) -> Result<Loc> {
        Ok(self
            .optional_location()?
            .map_or(written_at, |loc| loc.placed_like(written_at)))
    }

    fn location(&mut self) -> Result<Loc> {
        let start = self.offset;
        if self.byte() == b'#' {
            return match self.alias_use()? {
                Some(Aliased::Loc(loc)) => Ok(loc),
                _ => Err(self.error_at(start, "expected a location, found an attribute")),
            };
        }
        let location = self.nested(Self::location_contents)?;
        Ok(self.module.add_location(location))
    }

    fn location_contents(&mut self) -> Result<Location> {
        if self.byte() == b'"' {
            self.file_or_name()
        } else if self.eat("unknown") {
            Ok(Location::Unknown)
        } else if self.eat("callsite") {
            self.expect("(")?;
            let callee = self.location()?;
            self.expect("at")?;
            let caller = self.location()?;
            self.expect(")")
                .map(|()| Location::CallSite { callee, caller })
        } else if self.eat("fused") {
            let mut metadata = None;
            if self.eat("<") {
                metadata = Some(self.attr()?);
                self.expect(">")?;
            }
            Ok(Location::Fused {
                parts: self.delimited("[", "]", Self::location)?.into(),
                metadata,
            })
        } else {
            Err(self.expected("a location"))
        }
    }

    fn file_or_name(&mut self) -> Result<Location> {
        let name = self.string()?;
        if !self.eat(":") {
            let mut child = Loc::UNKNOWN;
            if self.eat("(") {
                child = self.location()?;
                self.expect(")")?;
            }
            return Ok(Location::Name {
                name: name.into(),
                child,
            });
        }
        let file = match name {
            Cow::Borrowed(name) => {
                Arc::clone(self.files.entry(name).or_insert_with(|| name.into()))
            }
            Cow::Owned(name) => name.into(),
        };
        let line = self.coordinate()?;
        let column = if self.eat(":") { self.coordinate()? } else { 0 };
        let mut end = None;
        if self.eat("to") {
            let end_line = if self.peek(":") {
                line
            } else {
                self.coordinate()?
            };
            self.expect(":")?;
            end = Some((end_line, self.coordinate()?));
        }
        Ok(Location::File {
            start: FilePoint { file, line, column },
            end,
        })
    }

    fn coordinate(&mut self) -> Result<u32> {
        let end = self.end_of_run(self.offset, |byte| byte.is_ascii_digit());
        let number = self.text[self.offset..end]
            .parse()
            .map_err(|_| self.expected("a line or column number"))?;
        self.advance_to(end);
        Ok(number)
    }
}
