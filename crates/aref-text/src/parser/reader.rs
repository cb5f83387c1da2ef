//! The parser as dialects see it.

use aref_ir::decl::EnumDecl;
use aref_ir::syntax::{Argument, OpDraft, OpReader, OperandRef, Reader};
use aref_ir::{
    Attr, Block, Context, Diagnostic, Dictionary, Loc, Module, Region, Result, Type, Value,
};

use super::Parser;

/// Trait methods that call the parser's own method of the same name.
macro_rules! forward {
    ($($name:ident($($argument:ident: $ty:ty),*) -> $output:ty;)*) => {$(
        #[inline]
        fn $name(&mut self, $($argument: $ty),*) -> $output {
            Parser::$name(self, $($argument),*)
        }
    )*};
}

impl Reader for Parser<'_> {
    forward! {
        peek(token: &str) -> bool;
        eat(token: &str) -> bool;
        expect(token: &str) -> Result;
        peek_keyword() -> Option<&str>;
        peek_number() -> bool;
        integer() -> Result<i64>;
        symbol() -> Result<String>;
        dimensions() -> Result<Vec<i64>>;
        shape() -> Result<Vec<i64>>;
        case(decl: &EnumDecl) -> Result<i64>;
        peek_type() -> bool;
        ty() -> Result<Type>;
        dialect_type(name: &str) -> Result<Type>;
        attr() -> Result<Attr>;
        dialect_attr(name: &str) -> Result<Attr>;
        dictionary() -> Result<Dictionary>;
    }

    fn context(&self) -> &Context {
        Parser::context(self)
    }

    fn offset(&mut self) -> usize {
        self.offset
    }

    fn error_at(&self, offset: usize, message: &str) -> Diagnostic {
        Parser::error_at(self, offset, message)
    }

    fn keyword(&mut self) -> Result<&str> {
        Parser::keyword(self, "a keyword")
    }

    fn string(&mut self) -> Result<String> {
        Parser::string(self).map(Into::into)
    }

    fn attr_of_type(&mut self, ty: &Type) -> Result<Attr> {
        Parser::attr_of_type(self, Some(ty))
    }
}

impl OpReader for Parser<'_> {
    forward! {
        operand() -> Result<OperandRef>;
        resolve(operand: OperandRef, ty: &Type) -> Result<Value>;
        argument(with_attrs: bool) -> Result<Argument>;
        optional_location() -> Result<Option<Loc>>;
        successor() -> Result<Block>;
    }

    fn module(&mut self) -> &mut Module {
        &mut self.module
    }

    fn region(&mut self, draft: &mut OpDraft, arguments: &[Argument]) -> Result<Region> {
        self.draft_region(draft, arguments)
    }
}
