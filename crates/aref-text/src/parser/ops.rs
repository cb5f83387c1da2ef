//! What custom and generic form share: result names, regions, blocks and arguments.

use aref_ir::decl::Traits;
use aref_ir::syntax::{Argument, OpDraft, OperandRef};
use aref_ir::{Block, InsertPoint, Loc, OpSpec, Region, Result};
use smallvec::SmallVec;

use super::Parser;

impl Parser<'_> {
    /// Reads one op, and appends it to `block`.
    pub(super) fn operation(&mut self, block: Block) -> Result {
        let start = self.offset;
        let names = self.result_names()?;
        let bound = names.iter().map(|&(_, count)| count as usize).sum();
        let op = if self.byte() == b'"' {
            self.generic_op()?
        } else {
            self.custom_op(bound)?
        };
        let loc = self.trailing_location(self.module.loc(op))?;
        self.module.set_loc(op, loc);
        self.module.insert(op, InsertPoint::End(block));

        let defined = self.module.results(op).len();
        if bound != defined && !names.is_empty() {
            let message =
                format!("operation defines {defined} results but was provided {bound} to bind");
            return Err(self.error_at(start, message));
        }
        let mut next = 0;
        for &(name, count) in &names {
            let first = self.module.result(op, next);
            self.module.set_name_offset(first, name.start as usize);
            self.define(name, first, count)?;
            next += count as usize;
        }
        Ok(())
    }

    /// `%a, %b:2 =`, or nothing.
    #[inline]
    fn result_names(&mut self) -> Result<SmallVec<[(OperandRef, u32); 2]>> {
        let mut names = SmallVec::new();
        if self.byte() == b'%' {
            self.each_separated(|parser| {
                let name = parser.value_name()?;
                let count = if parser.eat(":") {
                    u32::try_from(parser.integer()?).unwrap_or(0)
                } else {
                    1
                };
                if count == 0 {
                    return Err(parser.error_at(
                        name.start as usize,
                        "a name must stand for at least 1 result",
                    ));
                }
                names.push((name, count));
                Ok(())
            })?;
            self.expect("=")?;
        }
        Ok(names)
    }

    /// `{ ... }`
    pub(super) fn region(&mut self, arguments: &[Argument]) -> Result<Region> {
        let open = self.offset;
        self.expect("{")?;
        self.open_region()?;
        let region = self.module.create_region();
        let mut block = None;
        if !arguments.is_empty() || !matches!(self.byte(), b'}' | b'^') {
            if self.byte() == b'^' {
                return Err(self.error("invalid block name in region with named arguments"));
            }
            let entry = *block.insert(self.module.add_block(region));
            arguments
                .iter()
                .try_for_each(|argument| self.add_argument(entry, argument))?;
        }
        while !self.eat("}") {
            match block {
                _ if self.at_end() => {
                    return Err(self
                        .expected("'}'")
                        .with_note(self.error_at(open, "to match this '{'")));
                }
                Some(block) if self.byte() != b'^' => self.operation(block)?,
                _ => block = Some(self.block_header(region)?),
            }
        }
        self.close_region().map(|()| region)
    }

    /// A region of an op in custom form, with the terminator that the text may leave out.
    pub(super) fn draft_region(
        &mut self,
        draft: &mut OpDraft,
        arguments: &[Argument],
    ) -> Result<Region> {
        let outer = std::mem::replace(
            &mut self.default_dialect,
            draft.decl.default_dialect.unwrap_or(""),
        );
        let region = self.region(arguments)?;
        self.default_dialect = outer;
        if let Some(terminator) = draft.decl.implicit_terminator {
            let module = &mut self.module;
            let block = module
                .blocks(region)
                .last()
                .unwrap_or_else(|| module.add_block(region));
            if !module
                .last_op(block)
                .is_some_and(|last| module.has(last, Traits::TERMINATOR))
            {
                module.build(InsertPoint::End(block), OpSpec::new(terminator, draft.loc));
            }
        }
        draft.regions.push(region);
        Ok(region)
    }

    /// `^name(%argument: type):`
    fn block_header(&mut self, region: Region) -> Result<Block> {
        let block = self.define_block()?;
        self.module.append_block(region, block);
        if self.byte() == b'(' {
            self.each_delimited("(", ")", |parser| {
                let argument = parser.argument(false)?;
                parser.add_argument(block, &argument)
            })?;
        }
        self.expect(":").map(|()| block)
    }

    pub(super) fn argument(&mut self, with_attrs: bool) -> Result<Argument> {
        let name = self.value_name()?;
        self.expect(":")?;
        let mut argument = Argument::new(name, self.ty()?);
        if with_attrs && self.byte() == b'{' {
            argument.attrs = self.dictionary()?;
        }
        argument.loc = self.trailing_location(Loc::at_offset(name.start as usize))?;
        Ok(argument)
    }

    fn add_argument(&mut self, block: Block, argument: &Argument) -> Result {
        let value = self
            .module
            .add_argument(block, argument.ty.clone(), argument.loc);
        self.define(argument.name, value, 1)
    }
}
