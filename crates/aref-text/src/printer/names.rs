//! The names of values and blocks, chosen as MLIR chooses them.
//!
//! All of a region is named before the regions nested in it, which go on from its counters. In custom form sibling
//! regions start from the same counters; in generic form no number is used twice, and later regions come first.

use std::fmt::Write;

use aref_ir::decl::Traits;
use aref_ir::{Block, Module, Op, Region, SideTable, Value};
use rustc_hash::FxHashSet;
use smol_str::SmolStr;

use super::PrintOptions;

#[derive(Clone, Copy, Default)]
enum Stem {
    #[default]
    Unnamed,
    Number(u32),
    Argument(u32),
    /// An index into `Names::hints`.
    Hint(u32),
}

/// Consecutive results share a stem, and are told apart as `%stem#index`.
#[derive(Clone, Copy, Default)]
struct Name {
    stem: Stem,
    index: u32,
    sharing: u32,
}

#[derive(Default)]
pub(super) struct Names {
    values: SideTable<Value, Name>,
    blocks: SideTable<Block, u32>,
    hints: Vec<SmolStr>,
}

#[derive(Clone, Copy, Default)]
struct Counters {
    number: u32,
    argument: u32,
    conflict: u32,
}

struct Namer<'a> {
    module: &'a Module,
    options: &'a PrintOptions,
    names: Names,
    next: Counters,
    /// The hints that the current region can see, and the same in the order that they were taken.
    taken: FxHashSet<SmolStr>,
    taken_in_order: Vec<SmolStr>,
    scratch: String,
}

impl Names {
    pub(super) fn new(module: &Module, root: Op, options: &PrintOptions) -> Self {
        let mut namer = Namer {
            module,
            options,
            names: Self::default(),
            next: Counters::default(),
            taken: FxHashSet::default(),
            taken_in_order: Vec::new(),
            scratch: String::new(),
        };
        namer.name_results(root);
        let mut nested: Vec<Region> = module.regions(root).collect();
        let mut pending = Vec::new();
        loop {
            pending.extend(
                nested
                    .drain(..)
                    .map(|region| (region, namer.next, namer.taken_in_order.len())),
            );
            let Some((region, counters, visible)) = pending.pop() else {
                return namer.names;
            };
            if !options.generic {
                namer.next = counters;
            }
            for hint in namer.taken_in_order.drain(visible..) {
                namer.taken.remove(&hint);
            }
            namer.name_region(region, &mut nested);
        }
    }

    /// `%name` or `%name#1`
    #[inline]
    pub(super) fn write_use(&self, out: &mut String, value: Value) {
        let name = self.values[value];
        self.write_stem(out, name.stem);
        if name.sharing > 1 {
            out.push('#');
            push_number(out, name.index);
        }
    }

    /// `%a, %b:2`
    #[inline]
    pub(super) fn write_results(&self, out: &mut String, results: impl Iterator<Item = Value>) {
        for (position, name) in results
            .map(|result| self.values[result])
            .filter(|name| name.index == 0)
            .enumerate()
        {
            if position > 0 {
                out.push_str(", ");
            }
            self.write_stem(out, name.stem);
            if name.sharing > 1 {
                out.push(':');
                push_number(out, name.sharing);
            }
        }
    }

    pub(super) fn block_number(&self, block: Block) -> u32 {
        self.blocks[block]
    }

    #[inline]
    fn write_stem(&self, out: &mut String, stem: Stem) {
        out.push('%');
        match stem {
            Stem::Number(number) => push_number(out, number),
            Stem::Argument(number) => {
                out.push_str("arg");
                push_number(out, number);
            }
            Stem::Hint(index) => out.push_str(&self.hints[index as usize]),
            Stem::Unnamed => out.push_str("<<UNKNOWN SSA VALUE>>"),
        }
    }
}

#[inline]
pub(super) fn push_number(out: &mut String, number: u32) {
    out.push_str(itoa::Buffer::new().format(number));
}

fn take_next(counter: &mut u32) -> u32 {
    *counter += 1;
    *counter - 1
}

impl Namer<'_> {
    fn name_region(&mut self, region: Region, nested: &mut Vec<Region>) {
        let module = self.module;
        for (number, block) in (0..).zip(module.blocks(region)) {
            self.names.blocks[block] = number;
            for &argument in module.arguments(block) {
                let stem = self.argument_stem(argument, number == 0);
                self.names.values[argument] = Name {
                    stem,
                    index: 0,
                    sharing: 1,
                };
            }
            for op in module.ops(block) {
                self.name_results(op);
                nested.extend(module.regions(op));
            }
        }
    }

    fn argument_stem(&mut self, argument: Value, is_in_entry: bool) -> Stem {
        let position = is_in_entry.then(|| take_next(&mut self.next.argument));
        self.scratch.clear();
        match position {
            Some(position) if !self.options.names_from_locations => {
                return Stem::Argument(position);
            }
            // It is taken as a hint, since a location may have the same name.
            Some(position) => _ = write!(self.scratch, "arg{position}"),
            None => {}
        }
        self.next_stem(argument)
    }

    #[inline]
    fn name_results(&mut self, op: Op) {
        let module = self.module;
        if module.results(op).is_empty() {
            return;
        }
        let decl = module.decl(op).filter(|_| !self.options.generic);
        self.scratch.clear();
        if let Some(suggest) = decl.and_then(|decl| decl.name_result) {
            suggest(module, op, &mut self.scratch);
        } else if let Some(decl) = decl.filter(|decl| {
            decl.results.len() > 1 && !decl.traits.contains(Traits::NUMBERED_RESULTS)
        }) {
            for (group, role) in (0..).zip(decl.results) {
                self.scratch.replace_range(.., role.name);
                self.share_stem(module.results_in(op, aref_ir::Role::Group(group)));
            }
            return;
        }
        self.share_stem(module.results(op));
    }

    #[inline]
    fn share_stem(&mut self, results: aref_ir::Values) {
        let Some(stem) = results.clone().next().map(|first| self.next_stem(first)) else {
            return;
        };
        let sharing = results.len() as u32;
        for (index, result) in (0..).zip(results) {
            self.names.values[result] = Name {
                stem,
                index,
                sharing,
            };
        }
    }

    /// The name in the location of `value` if those are used, or else the hint in `scratch`, or else the next number.
    #[inline]
    fn next_stem(&mut self, value: Value) -> Stem {
        if self.options.names_from_locations
            && let Some(name) = self.module.name_in(self.module.value_loc(value))
        {
            self.scratch.replace_range(.., name);
        }
        if self.scratch.is_empty() {
            Stem::Number(take_next(&mut self.next.number))
        } else {
            self.take_hint()
        }
    }

    fn take_hint(&mut self) -> Stem {
        sanitize(&mut self.scratch);
        let length = self.scratch.len();
        while self.taken.contains(self.scratch.as_str()) {
            self.scratch.truncate(length);
            self.scratch.push('_');
            push_number(&mut self.scratch, take_next(&mut self.next.conflict));
        }
        let hint = SmolStr::new(&self.scratch);
        self.taken.insert(hint.clone());
        self.taken_in_order.push(hint.clone());
        self.names.hints.push(hint);
        Stem::Hint(self.names.hints.len() as u32 - 1)
    }
}

/// Makes `hint` a name that can follow a `%` and cannot be taken for a number.
fn sanitize(hint: &mut String) {
    let is_allowed =
        |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'$' | b'.' | b'_' | b'-');
    if !hint.bytes().all(is_allowed) {
        for byte in std::mem::take(hint).bytes() {
            match byte {
                b' ' => hint.push('_'),
                _ if is_allowed(byte) => hint.push(byte.into()),
                _ => _ = write!(hint, "{byte:X}"),
            }
        }
    }
    if hint.starts_with(|c: char| c.is_ascii_digit()) {
        hint.insert(0, '_');
    }
}
