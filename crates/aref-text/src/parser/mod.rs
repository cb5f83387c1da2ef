//! A recursive-descent parser that works on bytes, with no token stream. It stops at the first error.

mod affine;
mod aliases;
mod attrs;
mod cursor;
mod custom;
mod dialect_items;
mod elements;
mod generic;
mod locations;
mod name_table;
mod names;
mod numbers;
mod opaque;
mod ops;
mod reader;
mod resolve;
mod resources;
mod types;

use std::ops::{Bound, RangeBounds};
use std::sync::Arc;

use aref_ir::{Attr, Context, Diagnostic, Dictionary, Module, Result, Source, Type, builtin};
use rustc_hash::FxHashMap;

use crate::limits;

/// Reads the bytes `range` of `source` as a module, and verifies it. Ops outside a `module` are put into one.
///
/// Locations count lines from the start of `source`, whatever the range.
pub fn parse(
    context: &Context,
    source: &Arc<Source>,
    range: impl RangeBounds<usize>,
) -> Result<Module> {
    let module = parse_unverified(context, source, range)?;
    aref_ir::verify(&module)?;
    Ok(module)
}

/// [`parse`] without the verifier. Passes and the custom form of the printer need a module that verifies.
pub fn parse_unverified(
    context: &Context,
    source: &Arc<Source>,
    range: impl RangeBounds<usize>,
) -> Result<Module> {
    Parser::new(
        context,
        source,
        (range.start_bound().cloned(), range.end_bound().cloned()),
    )?
    .file()
}

/// Reads one type.
pub fn parse_type(context: &Context, text: &str) -> Result<Type> {
    parse_whole(context, text, |parser| parser.ty())
}

/// Reads one attribute.
pub fn parse_attr(context: &Context, text: &str) -> Result<Attr> {
    parse_whole(context, text, |parser| parser.attr())
}

fn parse_whole<T>(
    context: &Context,
    text: &str,
    item: fn(&mut Parser<'_>) -> Result<T>,
) -> Result<T> {
    let source = Source::new("<text>", text);
    let mut parser = Parser::new(context, &source, (Bound::Unbounded, Bound::Unbounded))?;
    let parsed = item(&mut parser)?;
    if parser.at_end() {
        Ok(parsed)
    } else {
        Err(parser.expected("the end of the text"))
    }
}

/// About how many bytes of text an op takes, at the least.
const BYTES_PER_OP: usize = 64;

struct Parser<'a> {
    source: &'a Arc<Source>,
    /// The source up to the end of what is being read, so that offsets count from its start.
    text: &'a str,
    /// Always at the start of a token, or at the end.
    offset: usize,
    /// Where the token before ended.
    previous_end: usize,
    module: Module,
    names: names::Names<'a>,
    aliases: aliases::Aliases<'a>,
    custom_ops: FxHashMap<&'a str, custom::CustomOp>,
    /// What texts that were read before turned out to be. A module repeats few types many times.
    known_types: FxHashMap<&'a str, aliases::Measured<Type>>,
    known_dictionaries: FxHashMap<&'a str, aliases::Measured<Dictionary>>,
    files: FxHashMap<&'a str, Arc<str>>,
    /// What each `distinct[N]` refers to.
    distinct: FxHashMap<u64, Attr>,
    default_dialect: &'static str,
}

impl<'a> Parser<'a> {
    fn new(
        context: &Context,
        source: &'a Arc<Source>,
        range: (Bound<usize>, Bound<usize>),
    ) -> Result<Self> {
        let whole = source.text();
        if whole.len() > limits::SOURCE_BYTES {
            let (name, most) = (source.name(), limits::SOURCE_BYTES);
            return Err(Diagnostic::error(format_args!(
                "'{name}' is longer than the limit of {most} bytes"
            )));
        }
        let part = whole
            .get(range)
            .ok_or_else(|| Diagnostic::error("the range to read is not in the source"))?;
        let start = part.as_ptr().addr() - whole.as_ptr().addr();
        let mut parser = Self {
            source,
            text: &whole[..start + part.len()],
            offset: start,
            previous_end: start,
            module: Module::with_source(context, source, start..start + part.len()),
            names: names::Names::default(),
            aliases: aliases::Aliases::new(limits::total_expansion(part.len())),
            custom_ops: FxHashMap::default(),
            known_types: FxHashMap::default(),
            known_dictionaries: FxHashMap::default(),
            files: FxHashMap::default(),
            distinct: FxHashMap::default(),
            default_dialect: "builtin",
        };
        parser.module.reserve(part.len() / BYTES_PER_OP);
        parser.advance(if part.starts_with('\u{feff}') {
            '\u{feff}'.len_utf8()
        } else {
            0
        });
        Ok(parser)
    }

    fn context(&self) -> &Context {
        self.module.context()
    }

    fn file(mut self) -> Result<Module> {
        let body = self.module.body();
        self.names.open_region();
        while !self.at_end() {
            match self.byte() {
                b'#' | b'!' => self.alias_definition()?,
                b'{' if self.rest().starts_with("{-#") => self.resources()?,
                _ => self.operation(body)?,
            }
        }
        self.close_region()?;
        self.check_all_values_defined()?;
        let mut module = self.module;
        match module.first_op(body) {
            Some(only)
                if module.next_op(only).is_none() && module.name(only) == builtin::MODULE =>
            {
                module.set_root(only)
            }
            _ => {
                let start = aref_ir::FilePoint {
                    file: self.source.name().into(),
                    line: 0,
                    column: 0,
                };
                let loc = module.add_location(aref_ir::Location::File { start, end: None });
                module.set_loc(module.root(), loc);
            }
        }
        Ok(module)
    }
}
