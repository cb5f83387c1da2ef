//! An op while it is being read.

use smallvec::SmallVec;

use crate::decl::OpDecl;
use crate::{Attr, Block, Dictionary, Loc, NamedAttr, Region, Role, Type};

/// A value's name where it is used, such as `%sum#1`, before it is looked up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OperandRef {
    /// Where its `%` is in the source.
    pub start: u32,
    /// Where its name ends, before any `#`.
    pub end: u32,
    /// The number after the `#`, or zero.
    pub index: u32,
}

/// An argument of a region's entry block that the op's own syntax names.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Argument {
    /// Its name.
    pub name: OperandRef,
    /// Its type.
    pub ty: Type,
    /// The `{...}` after its type, for the op to keep.
    pub attrs: Dictionary,
    /// The `loc(...)` after that, or else the place of its name.
    pub loc: Loc,
}

impl Argument {
    /// An argument that was written as a name alone.
    pub fn new(name: OperandRef, ty: Type) -> Self {
        Self {
            name,
            ty,
            attrs: Dictionary::default(),
            loc: Loc::at_offset(name.start as usize),
        }
    }
}

/// The parts of an op that have been read so far. Each operand and type comes with the index of its role.
///
/// The parts may arrive in any order. The parser then matches operands with types, and infers those left out.
#[derive(Debug)]
#[non_exhaustive]
#[allow(missing_docs)]
pub struct OpDraft {
    pub decl: &'static OpDecl,
    /// The place of its name.
    pub loc: Loc,
    /// How many results the text binds before the `=`.
    pub bound_results: usize,
    pub operands: SmallVec<[(u8, OperandRef); 8]>,
    pub operand_types: SmallVec<[(u8, Type); 8]>,
    pub result_types: SmallVec<[(u8, Type); 2]>,
    /// The attributes from `{...}`.
    pub dictionary: Dictionary,
    /// The attributes that were spelled one by one.
    pub attrs: SmallVec<[NamedAttr; 2]>,
    pub regions: SmallVec<[Region; 4]>,
    pub successors: SmallVec<[Block; 4]>,
}

impl OpDraft {
    /// A draft with nothing in it.
    #[inline]
    pub fn new(decl: &'static OpDecl, loc: Loc, bound_results: usize) -> Self {
        Self {
            decl,
            loc,
            bound_results,
            operands: SmallVec::new(),
            operand_types: SmallVec::new(),
            result_types: SmallVec::new(),
            dictionary: Dictionary::default(),
            attrs: SmallVec::new(),
            regions: SmallVec::new(),
            successors: SmallVec::new(),
        }
    }

    /// Appends operands to `role`.
    ///
    /// # Panics
    /// If the op declares no such operand.
    pub fn add_operands(
        &mut self,
        role: &'static str,
        operands: impl IntoIterator<Item = OperandRef>,
    ) {
        let group = Role::Named(role)
            .group(self.decl.operands)
            .unwrap_or_else(|| self.no_such(role));
        self.operands
            .extend(operands.into_iter().map(|operand| (group, operand)));
    }

    /// Appends the types of operands in `role`, or results of these types.
    ///
    /// # Panics
    /// If the op declares no such operand or result.
    pub fn add_types(&mut self, role: &'static str, types: impl IntoIterator<Item = Type>) {
        if let Some(group) = Role::Named(role).group(self.decl.operands) {
            return self
                .operand_types
                .extend(types.into_iter().map(|ty| (group, ty)));
        }
        let group = Role::Named(role)
            .group(self.decl.results)
            .unwrap_or_else(|| self.no_such(role));
        self.result_types
            .extend(types.into_iter().map(|ty| (group, ty)));
    }

    /// Adds an attribute. It wins over one of the same name in `{...}`.
    #[inline]
    pub fn set_attr(&mut self, name: &str, value: Attr) {
        self.attrs.push(NamedAttr::new(name, value));
    }

    /// The attribute called `name`, if it has been read.
    pub fn attr(&self, name: &str) -> Option<&Attr> {
        let spelled = self
            .attrs
            .iter()
            .rfind(|attr| attr.name() == name)
            .map(NamedAttr::value);
        spelled.or_else(|| self.dictionary.get(name))
    }

    fn no_such(&self, role: &str) -> ! {
        panic!("'{}' has no role '{role}'", self.decl.name)
    }
}
