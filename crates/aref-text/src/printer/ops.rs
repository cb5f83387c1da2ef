//! What custom and generic form share: results, regions, blocks, arguments and trailing locations.

use aref_ir::decl::{OpDecl, Traits};
use aref_ir::syntax::{Item, OpWriter, RegionStyle, Style, Writer, WriterExt};
use aref_ir::{Block, Dictionary, Loc, Module, NamedAttr, Op, Region, Value};
use rustc_hash::FxHashMap;

use super::PrintOptions;
use super::buffer::{Filler, KeyRef, PrintBuffer};
use super::names::{Names, push_number};
use crate::format::{Format, format_of};

const INDENT: usize = 2;

pub(super) struct Printer<'a> {
    pub module: &'a Module,
    names: &'a Names,
    options: &'a PrintOptions,
    pub buffer: PrintBuffer,
    /// By the address of the declaration.
    formats: FxHashMap<usize, Option<&'static Format>>,
    indent: usize,
    default_dialect: &'static str,
}

impl<'a> Printer<'a> {
    pub(super) fn new(module: &'a Module, names: &'a Names, options: &'a PrintOptions) -> Self {
        let formats = FxHashMap::default();
        Self {
            module,
            names,
            options,
            buffer: PrintBuffer::default(),
            formats,
            indent: 0,
            default_dialect: "builtin",
        }
    }

    pub(super) fn finish(mut self, op: Op) -> PrintBuffer {
        self.op(op);
        self.buffer
    }

    #[inline]
    pub(super) fn out(&mut self) -> &mut String {
        &mut self.buffer.stencil.text
    }

    #[inline]
    pub(super) fn hole(&mut self, key: KeyRef<'_>) {
        let id = self.buffer.keys.id(key);
        self.buffer.stencil.hole(id);
    }

    #[inline]
    fn pad(&mut self, mut width: usize) {
        const SPACES: &str = "                                ";
        while width > 0 {
            let step = width.min(SPACES.len());
            self.text(&SPACES[..step]);
            width -= step;
        }
    }

    /// One op, on its own lines.
    fn op(&mut self, op: Op) {
        let module = self.module;
        // The location is printed last, and numbered first.
        let location = self.options.debug_info.then(|| {
            self.buffer
                .keys
                .id(Filler::Location(module.location_identity(module.loc(op))))
        });
        self.pad(self.indent);
        if !module.results(op).is_empty() {
            self.names
                .write_results(&mut self.buffer.stencil.text, module.results(op));
            self.text(" = ");
        }
        match module
            .decl(op)
            .filter(|_| !self.options.generic)
            .and_then(|decl| Some((decl, self.format(decl)?)))
        {
            Some((decl, format)) => {
                self.text(self.short_name(decl.name));
                self.elements(op, decl, format, &format.elements);
            }
            None => self.generic_op(op),
        }
        if let Some(location) = location {
            self.text(" loc(");
            self.buffer.stencil.hole(location);
            self.text(")");
        }
        self.out().push('\n');
    }

    #[inline]
    fn format(&mut self, decl: &'static OpDecl) -> Option<&'static Format> {
        *self
            .formats
            .entry(std::ptr::from_ref(decl).addr())
            .or_insert_with(|| format_of(decl))
    }

    #[inline]
    fn short_name(&self, name: &'static str) -> &'static str {
        if self.default_dialect.is_empty() {
            return name;
        }
        let rest = name
            .strip_prefix(self.default_dialect)
            .and_then(|rest| rest.strip_prefix('.'));
        rest.filter(|rest| !rest.contains('.')).unwrap_or(name)
    }

    fn block(&mut self, block: Block, shows_terminator: bool) {
        let module = self.module;
        let hidden = module
            .last_op(block)
            .filter(|&last| !shows_terminator && module.has(last, Traits::TERMINATOR));
        self.indent += INDENT;
        let owner = module.block_owner(block);
        match owner.and_then(|owner| module.read_in_parallel(owner, |ops| self.buffer_of(ops))) {
            Some(buffers) => self.buffer.set_in(buffers),
            None => module
                .ops(block)
                .filter(|&op| Some(op) != hidden)
                .for_each(|op| self.op(op)),
        }
        self.indent -= INDENT;
    }

    /// `ops` as they would be printed next, in a buffer of their own.
    fn buffer_of(&self, ops: &[Op]) -> PrintBuffer {
        let mut printer = Self {
            buffer: PrintBuffer::default(),
            formats: FxHashMap::default(),

            ..*self
        };
        ops.iter().for_each(|&op| printer.op(op));
        printer.buffer
    }

    /// `^bb1(%0: i32):`, without the line's end.
    fn block_header(&mut self, block: Block) {
        self.pad(self.indent);
        self.successor(block);
        let arguments = self.module.arguments(block);
        if !arguments.is_empty() {
            self.text("(");
            self.separated(arguments, |printer, &argument| {
                printer.argument(argument, &Dictionary::default())
            });
            self.text(")");
        }
        self.text(":");
    }

    /// The blocks after the entry, each with a comment that names those that branch to it.
    fn later_blocks(&mut self, region: Region) {
        let module = self.module;
        let mut predecessors: FxHashMap<Block, Vec<Block>> = FxHashMap::default();
        for block in module.blocks(region) {
            module
                .block_successors(block)
                .iter()
                .for_each(|&to| predecessors.entry(to).or_default().push(block));
        }
        for block in module.blocks(region).skip(1) {
            self.block_header(block);
            let sources = predecessors.remove(&block).unwrap_or_default();
            match sources.len() {
                0 => self.text("  // no predecessors"),
                1 => self.text("  // pred: "),
                count => write!(self, "  // {count} preds: "),
            }
            self.separated(sources, Self::successor);
            self.text("\n");
            self.block(block, true);
        }
    }

    /// `prefix` and the entries of `dictionary` that `is_shown` accepts; nothing if there are none.
    #[inline]
    pub(super) fn some_entries(
        &mut self,
        prefix: &str,
        dictionary: &Dictionary,
        is_shown: impl Fn(&NamedAttr) -> bool,
    ) {
        let entries = dictionary.entries();
        if entries.len() > 64 {
            let shown = dictionary.filtered(self.module.context(), is_shown);
            if !shown.is_empty() {
                self.text(prefix);
                self.hole(Filler::Dictionary(&shown, u64::MAX));
            }
            return;
        }
        let shown = entries
            .iter()
            .rev()
            .fold(0, |bits, entry| bits << 1 | u64::from(is_shown(entry)));
        if shown != 0 {
            self.text(prefix);
            self.hole(Filler::Dictionary(dictionary, shown));
        }
    }
}

impl Writer for Printer<'_> {
    #[inline]
    fn text(&mut self, text: &str) {
        self.out().push_str(text);
    }

    #[inline]
    fn item(&mut self, item: Item<'_>, style: Style) {
        self.hole(KeyRef::of(item, style));
    }
}

impl OpWriter for Printer<'_> {
    #[inline]
    fn value(&mut self, value: Value) {
        self.names.write_use(&mut self.buffer.stencil.text, value);
    }

    fn argument(&mut self, value: Value, attrs: &Dictionary) {
        self.value(value);
        self.text(": ");
        self.ty(self.module.ty(value));
        self.some_entries(" ", attrs, |_| true);
        if self.options.debug_info {
            self.text(" loc(");
            self.hole(Filler::InlineLocation(
                self.module.location_identity(self.module.value_loc(value)),
            ));
            self.text(")");
        }
    }

    fn optional_location(&mut self, loc: Loc) {
        if self.options.debug_info {
            self.text(" loc(");
            self.hole(Filler::Location(self.module.location_identity(loc)));
            self.text(")");
        }
    }

    fn successor(&mut self, block: Block) {
        self.text("^bb");
        let number = self.names.block_number(block);
        push_number(self.out(), number);
    }

    fn region(&mut self, region: Region, style: RegionStyle) {
        let module = self.module;
        self.text("{\n");
        if let Some(entry) = module.entry(region) {
            let owner = module
                .region_owner(region)
                .and_then(|owner| module.decl(owner));
            let outer = std::mem::replace(
                &mut self.default_dialect,
                owner.and_then(|decl| decl.default_dialect).unwrap_or(""),
            );
            if style.contains(RegionStyle::ENTRY_ARGUMENTS) && !module.arguments(entry).is_empty()
                || style.contains(RegionStyle::EMPTY_BLOCK) && module.first_op(entry).is_none()
            {
                self.block_header(entry);
                self.text("\n");
            }
            self.block(
                entry,
                style.contains(RegionStyle::TERMINATOR) || self.options.implicit_terminators,
            );
            if module.next_block(entry).is_some() {
                self.later_blocks(region);
            }
            self.default_dialect = outer;
        }
        self.pad(self.indent);
        self.text("}");
    }

    fn newline(&mut self, extra_levels: usize) {
        self.text("\n");
        self.pad(self.indent + extra_levels * INDENT);
    }

    fn attr_dict_after(&mut self, prefix: &str, op: Op, elided: &[&str]) {
        self.some_entries(prefix, self.module.attrs(op), |entry| {
            !elided.contains(&entry.name())
        });
    }
}
