//! The parser, as hand-written syntax sees it. Every method skips spaces and comments first.

use super::{Argument, OpDraft, OperandRef};
use crate::decl::EnumDecl;
use crate::{
    Attr, Block, Context, Diagnostic, Dictionary, Loc, Module, Region, Result, Type, Value,
};

/// Reads the pieces of types and attributes.
pub trait Reader {
    /// What the text is read against.
    fn context(&self) -> &Context;
    /// Where the next token starts.
    fn offset(&mut self) -> usize;
    /// An error at `offset`.
    fn error_at(&self, offset: usize, message: &str) -> Diagnostic;

    /// Whether `token` comes next: punctuation, a whole keyword, or a sigil such as `%`.
    fn peek(&mut self, token: &str) -> bool;
    /// Skips `token` if it comes next, and says whether it did.
    fn eat(&mut self, token: &str) -> bool;
    /// Skips `token`, which must come next.
    fn expect(&mut self, token: &str) -> Result;
    /// The bare identifier that comes next, if one does, without skipping it.
    fn peek_keyword(&mut self) -> Option<&str>;
    /// A bare identifier.
    fn keyword(&mut self) -> Result<&str>;
    /// Whether a number comes next.
    fn peek_number(&mut self) -> bool;
    /// A decimal or hexadecimal integer.
    fn integer(&mut self) -> Result<i64>;
    /// A string in quotes, unescaped.
    fn string(&mut self) -> Result<String>;
    /// `@name`, without the `@`.
    fn symbol(&mut self) -> Result<String>;
    /// The `4x?x` before an element type, which may be nothing.
    fn dimensions(&mut self) -> Result<Vec<i64>>;
    /// `4x8`, with no element type.
    fn shape(&mut self) -> Result<Vec<i64>>;
    /// The name of a case, or of several if they are bits.
    fn case(&mut self, decl: &EnumDecl) -> Result<i64>;

    /// Whether a type comes next.
    fn peek_type(&mut self) -> bool;
    /// A type.
    fn ty(&mut self) -> Result<Type>;
    /// The dialect type called `name`, in full or as its parameters alone.
    fn dialect_type(&mut self, name: &str) -> Result<Type>;
    /// An attribute.
    fn attr(&mut self) -> Result<Attr>;
    /// An attribute that has type `ty`, which is not written.
    fn attr_of_type(&mut self, ty: &Type) -> Result<Attr>;
    /// The dialect attribute called `name`, in full or as its parameters alone.
    fn dialect_attr(&mut self, name: &str) -> Result<Attr>;
    /// `{name = attribute, ...}`
    fn dictionary(&mut self) -> Result<Dictionary>;
}

/// Also reads the pieces of ops.
pub trait OpReader: Reader {
    /// The module so far. An operand that is defined later is still a stand-in.
    fn module(&mut self) -> &mut Module;
    /// `%name` or `%name#1`
    fn operand(&mut self) -> Result<OperandRef>;
    /// The value that `operand` names, which must have type `ty`. Only an op that is built by hand needs this.
    fn resolve(&mut self, operand: OperandRef, ty: &Type) -> Result<Value>;
    /// `%name: type`, then `{...}` if `with_attrs`, then `loc(...)`; the last two are optional.
    fn argument(&mut self, with_attrs: bool) -> Result<Argument>;
    /// `loc(...)`, if it comes next.
    fn optional_location(&mut self) -> Result<Option<Loc>>;
    /// `^name`
    fn successor(&mut self) -> Result<Block>;
    /// `{ ... }`, whose entry block has `arguments`. With none, `{}` has no block. It is added to the draft.
    ///
    /// If the op declares an implicit terminator, the region gets a block, and that op where it lacks a terminator.
    fn region(&mut self, draft: &mut OpDraft, arguments: &[Argument]) -> Result<Region>;
}

/// Conveniences for any [`Reader`].
pub trait ReaderExt: Reader {
    /// An error at the next token.
    fn error(&mut self, message: &str) -> Diagnostic {
        let offset = self.offset();
        self.error_at(offset, message)
    }

    /// One or more items, with commas between them.
    fn separated<T>(&mut self, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.eat(",") {
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// Any number of items, with commas between them, inside `open` and `close`.
    fn delimited<T>(
        &mut self,
        open: &str,
        close: &str,
        item: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        self.expect(open)?;
        let items = if self.peek(close) {
            Vec::new()
        } else {
            self.separated(item)?
        };
        self.expect(close)?;
        Ok(items)
    }

    /// `true` or `false`
    fn boolean(&mut self) -> Result<bool> {
        match self.eat("true") {
            false if !self.eat("false") => Err(self.error("expected 'true' or 'false'")),
            value => Ok(value),
        }
    }

    /// What follows the `->` of a function type: one type, or any number in parentheses.
    fn result_types(&mut self) -> Result<Vec<Type>> {
        if self.peek("(") {
            self.delimited("(", ")", Self::ty)
        } else {
            Ok(vec![self.ty()?])
        }
    }

    /// `-> types`, or nothing.
    fn optional_arrow_types(&mut self) -> Result<Vec<Type>> {
        if self.eat("->") {
            self.result_types()
        } else {
            Ok(Vec::new())
        }
    }

    /// `{...}`, if it comes next, into the draft.
    fn attr_dict(&mut self, draft: &mut OpDraft) -> Result {
        if self.peek("{") {
            let dictionary = self.dictionary()?;
            draft.dictionary = if draft.dictionary.is_empty() {
                dictionary
            } else {
                draft
                    .dictionary
                    .with(self.context(), dictionary.entries().iter().cloned())
            };
        }
        Ok(())
    }

    /// `attributes {...}`, if it comes next, into the draft.
    fn attr_dict_with_keyword(&mut self, draft: &mut OpDraft) -> Result {
        match self.eat("attributes") {
            true if !self.peek("{") => self.expect("{"),
            true => self.attr_dict(draft),
            false => Ok(()),
        }
    }

    /// Any number of operands, with commas between them.
    fn operands(&mut self) -> Result<Vec<OperandRef>>
    where
        Self: OpReader,
    {
        if self.peek("%") {
            self.separated(Self::operand)
        } else {
            Ok(Vec::new())
        }
    }
}

impl<R: Reader + ?Sized> ReaderExt for R {}
