//! An op's format string as a tree, which the parser and the printer both interpret.
//!
//! A format is compiled when its op is first met, and kept for the life of the process.

mod compile;
mod inference;

use std::sync::{LazyLock, Mutex, PoisonError};

use aref_ir::decl::{AttrDecl, OpDecl};
use aref_ir::syntax::Directive;
use rustc_hash::FxHashMap;

pub(crate) use inference::TypeSource;

#[derive(Debug)]
pub(crate) struct Format {
    pub elements: Vec<Element>,
    /// The attributes that `attr-dict` leaves to other elements.
    pub spelled_attrs: Vec<&'static str>,
    /// For each operand role and then each result role, where an unwritten type may come from.
    pub type_sources: Vec<Vec<TypeSource>>,
}

#[derive(Debug)]
pub(crate) struct Element {
    /// Whether a space is printed before it.
    pub spaced: bool,
    pub kind: Kind,
}

#[derive(Debug)]
pub(crate) enum Kind {
    Literal(&'static str),
    /// Nothing but its space, if it has one.
    Blank,
    Newline,
    Operands(Option<u8>),
    Attr {
        decl: &'static AttrDecl,
        qualified: bool,
    },
    /// The regions of the role with this index, or all of them.
    Regions(Option<usize>),
    Successors,
    AttrDict {
        keyword: bool,
    },
    Types {
        of: Values,
        qualified: bool,
    },
    FunctionType {
        inputs: Values,
        results: Values,
    },
    Optional {
        anchor: Anchor,
        then: Vec<Element>,
        otherwise: Vec<Element>,
    },
    /// Each clause starts with a keyword.
    Clauses(Vec<(Anchor, Vec<Element>)>),
    Custom(&'static Directive),
}

/// The values of the role with this index, or all of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Values {
    Operands(Option<u8>),
    Results(Option<u8>),
}

/// What must be there for an optional group to be printed.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Anchor {
    Values(Values),
    Attr(&'static AttrDecl),
    Regions(Option<usize>),
}

/// The compiled format of `decl`, if it has one.
///
/// # Panics
/// If the format is faulty, which is the dialect's fault and not the input's; see [`check_format`].
pub(crate) fn format_of(decl: &'static OpDecl) -> Option<&'static Format> {
    static COMPILED: LazyLock<Mutex<FxHashMap<usize, &'static Format>>> =
        LazyLock::new(Mutex::default);

    let text = decl.format?;
    let mut compiled = COMPILED.lock().unwrap_or_else(PoisonError::into_inner);
    Some(
        compiled
            .entry(std::ptr::from_ref(decl).addr())
            .or_insert_with(|| match compile::compile(decl, text) {
                Ok(format) => Box::leak(Box::new(format)),
                Err(fault) => panic!("the format of '{}' is faulty: {fault}", decl.name),
            }),
    )
}

/// Says what is wrong with the format or the type rules of `decl`. A dialect's tests should call it for every op.
pub fn check_format(decl: &'static OpDecl) -> Result<(), String> {
    let checked = match decl.format {
        Some(text) => compile::compile(decl, text).map(drop),
        None => inference::type_sources(decl).map(drop),
    };
    checked.map_err(|fault| format!("'{}': {fault}", decl.name))
}
