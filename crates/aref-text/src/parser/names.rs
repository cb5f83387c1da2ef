//! The names of values and blocks. Either may be used before it is defined.

use aref_ir::syntax::OperandRef;
use aref_ir::{Block, Diagnostic, Handle, Loc, Result, Type, Value};
use rustc_hash::FxHashMap;

use super::Parser;
use super::name_table::NameTable;
use crate::limits;

#[derive(Default)]
pub(super) struct Names<'a> {
    values: NameTable<'a, Binding>,
    /// The stand-in for each value that is used and not yet defined, and the offset of its first use.
    awaited: FxHashMap<(&'a str, u32), (Value, u32)>,
    regions: Vec<RegionNames<'a>>,
}

/// Consecutive values under one name.
#[derive(Clone, Copy)]
struct Binding {
    first: Value,
    count: u32,
}

struct RegionNames<'a> {
    outer_values: usize,
    blocks: FxHashMap<&'a str, Label>,
}

struct Label {
    block: Block,
    /// Where it was first used, until it is defined.
    awaited_at: Option<usize>,
}

impl Names<'_> {
    pub(super) fn open_region(&mut self) {
        self.regions.push(RegionNames {
            outer_values: self.values.len(),
            blocks: FxHashMap::default(),
        });
    }
}

impl<'a> Parser<'a> {
    pub(super) fn open_region(&mut self) -> Result {
        if self.names.regions.len() > limits::REGION_DEPTH {
            return Err(self.error(format_args!(
                "regions nest deeper than the limit of {}",
                limits::REGION_DEPTH
            )));
        }
        self.names.open_region();
        Ok(())
    }

    pub(super) fn close_region(&mut self) -> Result {
        let Some(region) = self.names.regions.pop() else {
            return Ok(());
        };
        self.names.values.truncate(region.outer_values);
        match region
            .blocks
            .values()
            .filter_map(|label| label.awaited_at)
            .min()
        {
            Some(offset) => Err(self.error_at(offset, "reference to an undefined block")),
            None => Ok(()),
        }
    }

    pub(super) fn check_all_values_defined(&self) -> Result {
        match self
            .names
            .awaited
            .iter()
            .min_by_key(|(_, (_, offset))| *offset)
        {
            Some(((name, _), (_, offset))) => Err(self.error_at(
                *offset as usize,
                format_args!("use of undeclared SSA value name '{name}'"),
            )),
            None => Ok(()),
        }
    }

    /// `%name`, as it is written where it is defined.
    #[inline(always)]
    pub(super) fn value_name(&mut self) -> Result<OperandRef> {
        if self.byte() != b'%' {
            return Err(self.expected("an SSA value"));
        }
        let (start, end) = (self.offset, self.offset + self.peek_prefixed()?.len());
        self.advance_to(end);
        Ok(OperandRef {
            start: start as u32,
            end: end as u32,
            index: 0,
        })
    }

    /// `%name` or `%name#1`
    #[inline(always)]
    pub(super) fn operand(&mut self) -> Result<OperandRef> {
        let mut operand = self.value_name()?;
        if self.byte() == b'#' && self.byte_at(self.offset + 1).is_ascii_digit() {
            operand.index = self.result_number()?;
        }
        Ok(operand)
    }

    /// `#1`
    fn result_number(&mut self) -> Result<u32> {
        let number = self.peek_prefixed()?;
        let index = number[1..]
            .parse()
            .map_err(|_| self.error("invalid SSA value result number"))?;
        self.advance(number.len());
        Ok(index)
    }

    #[inline]
    fn text_of(&self, name: OperandRef) -> &'a str {
        &self.text[name.start as usize..name.end as usize]
    }

    /// The value that `operand` names, which must have type `ty`.
    #[inline]
    pub(super) fn resolve(&mut self, operand: OperandRef, ty: &Type) -> Result<Value> {
        let name = self.text_of(operand);
        let value = match self.names.values.get(name) {
            Some(binding) if operand.index < binding.count => binding.get(operand.index),
            Some(_) => {
                return Err(
                    self.error_at(operand.start as usize, "reference to invalid result number")
                );
            }
            None => self.stand_in(operand, ty),
        };
        if self.module.ty(value) == ty {
            Ok(value)
        } else {
            Err(self.type_mismatch(operand, ty, value))
        }
    }

    #[cold]
    fn stand_in(&mut self, operand: OperandRef, ty: &Type) -> Value {
        let entry = self
            .names
            .awaited
            .entry((self.text_of(operand), operand.index))
            .or_insert_with(|| {
                let (nowhere, loc) = (
                    self.module.create_block(),
                    Loc::at_offset(operand.start as usize),
                );
                (
                    self.module.add_argument(nowhere, ty.clone(), loc),
                    operand.start,
                )
            });
        entry.0
    }

    #[cold]
    fn type_mismatch(&self, name: OperandRef, ty: &Type, earlier: Value) -> Diagnostic {
        let (text, other) = (self.text_of(name), self.module.ty(earlier));
        let message = format!(
            "use of value '{text}' expects different type than prior uses: '{ty}' vs '{other}'"
        );
        let note = self
            .module
            .error_at(self.module.value_loc(earlier), "prior use here");
        self.error_at(name.start as usize, message).with_note(note)
    }

    /// Gives `name` to `count` consecutive values.
    #[inline]
    pub(super) fn define(&mut self, name: OperandRef, first: Value, count: u32) -> Result {
        let (text, binding) = (self.text_of(name), Binding { first, count });
        if let Err(earlier) = self.names.values.add(text, binding) {
            let note = self.module.error_at(
                self.module.value_loc(earlier.first),
                "previously defined here",
            );
            let error = self.error_at(
                name.start as usize,
                format_args!("redefinition of SSA value '{text}'"),
            );
            return Err(error.with_note(note));
        }
        if self.names.awaited.is_empty() {
            return Ok(());
        }
        for index in 0..count {
            let Some((stand_in, _)) = self.names.awaited.remove(&(text, index)) else {
                continue;
            };
            let value = binding.get(index);
            if self.module.ty(value) != self.module.ty(stand_in) {
                return Err(self.type_mismatch(name, self.module.ty(value), stand_in));
            }
            self.module.replace_uses(stand_in, value);
        }
        Ok(())
    }

    /// `^name`, where it is branched to.
    pub(super) fn successor(&mut self) -> Result<Block> {
        self.label().map(|label| label.block)
    }

    /// `^name`, where it starts a block.
    pub(super) fn define_block(&mut self) -> Result<Block> {
        let start = self.offset;
        let label = self.label()?;
        let block = label.awaited_at.take().map(|_| label.block);
        block.ok_or_else(|| self.error_at(start, "redefinition of block"))
    }

    fn label(&mut self) -> Result<&mut Label> {
        if self.byte() != b'^' {
            return Err(self.expected("a block name"));
        }
        let (start, name) = (self.offset, self.peek_prefixed()?);
        self.advance(name.len());
        let region = self
            .names
            .regions
            .last_mut()
            .expect("ops are read inside a region");
        Ok(region.blocks.entry(name).or_insert_with(|| Label {
            block: self.module.create_block(),
            awaited_at: Some(start),
        }))
    }
}

impl Binding {
    #[inline]
    fn get(self, index: u32) -> Value {
        Value::from_index(self.first.index() + index as usize)
    }
}
