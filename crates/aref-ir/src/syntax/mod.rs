//! What a dialect needs in order to spell its ops, types and attributes. The `aref-text` crate does the reading and
//! writing.
//!
//! # Formats
//!
//! An op's [format](crate::decl::OpDecl::format) is a sequence of these, in the notation and with the spacing of
//! MLIR's assembly formats:
//!
//! | Element | Stands for |
//! |---|---|
//! | `` `to` ``, `` `,` `` | A keyword or punctuation. ``` `` ``` suppresses a space, `` ` ` `` forces one, `` `\n` `` starts a line. |
//! | `$name` | The operands, attribute or regions of that role. |
//! | `operands`, `regions`, `successors` | All of them. `operands` stands only where roles follow from positions. |
//! | `attr-dict`, `attr-dict-with-keyword` | The attributes that nothing else spells and that are not at their default. |
//! | `type($name)`, `type(operands)`, `type(results)` | Their types. |
//! | `functional-type(a, b)` | `(types of a) -> types of b` |
//! | `qualified(...)` | A type or attribute with its dialect's name, even where the declaration implies it. |
//! | `( ... $name^ ... )?`, `( ... ) : ( ... )?` | A group that is there if the anchor `^` is, and else the second one. |
//! | ``oilist(`a` $x \| `b` $y)`` | Optional clauses, in any order. |
//! | `custom<Name>($a, type($b))` | A [`Directive`] that spells the listed parts. With no list, it may spell any. |
//!
//! Types that a format leaves out come from fixed constraints, [traits](crate::decl::Traits),
//! [rules](crate::decl::TypeRule) and the op's [inference](crate::decl::OpDecl::infer).

mod draft;
mod number;
mod reader;
mod spelling;
mod writer;

pub use draft::{Argument, OpDraft, OperandRef};
pub use reader::{OpReader, Reader, ReaderExt};
pub use spelling::{Item, Style, is_bare_identifier, spell_location};
pub use writer::{OpWriter, RegionStyle, Writer, WriterExt};

use crate::{Module, Op, Result};

/// A hand-written piece of an op's custom form, which its format calls as `custom<Name>`.
///
/// A space is written before it as before an operand; put ``` `` ``` in front if it writes its own.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Directive {
    /// What formats call it.
    pub name: &'static str,
    /// Reads its text into the draft.
    pub read: fn(&mut dyn OpReader, &mut OpDraft) -> Result,
    /// Writes its text. The op has been verified.
    pub write: fn(&mut dyn OpWriter, &Module, Op),
}

impl Directive {
    /// A directive.
    pub const fn new(
        name: &'static str,
        read: fn(&mut dyn OpReader, &mut OpDraft) -> Result,
        write: fn(&mut dyn OpWriter, &Module, Op),
    ) -> Self {
        Self { name, read, write }
    }
}
