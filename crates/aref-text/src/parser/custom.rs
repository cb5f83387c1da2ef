//! Ops in custom form: the format's elements, interpreted for reading.

use aref_ir::decl::{Arity, AttrDecl, AttrShape, OpDecl, ValueDecl};
use aref_ir::syntax::{OpDraft, ReaderExt};
use aref_ir::{Attr, AttrKind, Diagnostic, Loc, Op, Result, Type};

use super::Parser;
use super::resolve::BY_POSITION;
use crate::format::{Anchor, Element, Format, Kind, Values, format_of};

#[derive(Clone, Copy)]
pub(super) struct CustomOp {
    decl: &'static OpDecl,
    format: &'static Format,
}

impl Parser<'_> {
    pub(super) fn custom_op(&mut self, bound_results: usize) -> Result<Op> {
        let start = self.offset;
        if bound_results == 0 && !self.at_end() {
            // The line before was complete, so it is not to blame for what cannot start an op.
            self.previous_end = start;
        }
        let name = self.keyword("an op name")?;
        let CustomOp { decl, format } = match self.custom_ops.get(name) {
            Some(known) => *known,
            None => {
                let found = self.find_custom_op(name, start)?;
                // A name without a dialect means different ops in different places.
                if name.contains('.') {
                    self.custom_ops.insert(name, found);
                }
                found
            }
        };
        let mut draft = OpDraft::new(decl, Loc::at_offset(start), bound_results);
        self.elements(&format.elements, &mut draft)?;
        self.finish(&mut draft, format, start)
    }

    fn find_custom_op(&self, name: &str, start: usize) -> Result<CustomOp> {
        let registry = self.context().registry();
        let in_dialect = |dialect| registry.op(&format!("{dialect}.{name}"));
        let Some(decl) = registry
            .op(name)
            .or_else(|| in_dialect(self.default_dialect))
            .or_else(|| in_dialect("builtin"))
        else {
            return Err(self.unknown_custom_op(name, start));
        };
        let no_format = || {
            self.error_at(
                start,
                format_args!("'{name}' has no custom form; write it in generic form"),
            )
        };
        Ok(CustomOp {
            decl,
            format: format_of(decl).ok_or_else(no_format)?,
        })
    }

    fn unknown_custom_op(&self, name: &str, start: usize) -> Diagnostic {
        let extent = self
            .context()
            .registry()
            .dialect(name)
            .map_or("", |_| " in full");
        let error = match name.split_once('.').filter(|_| !self.context().registry().covers(name)) {
            Some((dialect, _)) => self
                .error_at(
                    start,
                    format_args!("custom op '{name}' cannot be read: the dialect '{dialect}' is not covered{extent}"),
                )
                .with_hint(
                    "print the module in generic form (--mlir-print-op-generic), and pass --allow-unregistered-dialect",
                ),
            None => self.error_at(start, format_args!("custom op '{name}' is unknown")),
        };
        self.with_suggestion(error, name)
    }

    /// Names the op that `name` is most likely a slip for, if any is near.
    pub(super) fn with_suggestion(&self, error: Diagnostic, name: &str) -> Diagnostic {
        const MOST_EDITS: usize = 2;
        let names = self
            .context()
            .registry()
            .ops()
            .map(|decl| decl.name.strip_prefix("builtin.").unwrap_or(decl.name));
        let near = names.filter(|known| known.len().abs_diff(name.len()) <= MOST_EDITS);
        match near
            .map(|known| (strsim::osa_distance(name, known), known))
            .min()
        {
            Some((..=MOST_EDITS, known)) => {
                error.with_hint(format_args!("did you mean '{known}'?"))
            }
            _ => error,
        }
    }

    fn elements(&mut self, elements: &[Element], draft: &mut OpDraft) -> Result {
        for element in elements {
            match &element.kind {
                Kind::Literal(literal) => self.expect(literal)?,
                Kind::Blank | Kind::Newline => {}
                Kind::Operands(group) => self.role_operands(*group, draft)?,
                Kind::Attr { decl, qualified } => self.role_attr(decl, *qualified, draft)?,
                Kind::AttrDict { keyword: false } => self.attr_dict(draft)?,
                Kind::AttrDict { keyword: true } => self.attr_dict_with_keyword(draft)?,
                Kind::Types { of, qualified } => self.role_types(*of, *qualified, draft)?,
                Kind::FunctionType { inputs, results } => {
                    self.functional_type(*inputs, *results, draft)?
                }
                Kind::Regions(role) => self.role_regions(*role, draft)?,
                Kind::Successors => self.each_separated(|parser| {
                    parser.successor().map(|to| draft.successors.push(to))
                })?,
                Kind::Optional { then, .. } if self.starts(then) => self.elements(then, draft)?,
                Kind::Optional {
                    anchor, otherwise, ..
                } => {
                    if matches!(anchor, Anchor::Regions(Some(role)) if draft.decl.regions[*role].arity == Arity::One)
                    {
                        draft.regions.push(self.module.create_region());
                    }
                    self.elements(otherwise, draft)?;
                }
                Kind::Clauses(clauses) => self.clauses(clauses, draft)?,
                Kind::Custom(directive) => (directive.read)(self, draft)?,
            }
        }
        Ok(())
    }

    /// Whether the next token could start `elements`.
    fn starts(&self, elements: &[Element]) -> bool {
        match elements
            .iter()
            .map(|element| &element.kind)
            .find(|kind| !matches!(kind, Kind::Blank | Kind::Newline))
        {
            Some(Kind::Literal(literal)) => self.peek(literal),
            Some(Kind::Operands(_)) => self.byte() == b'%',
            Some(Kind::Types { .. }) => self.peek_type() || self.byte() == b'<',
            Some(Kind::Regions(_)) => self.byte() == b'{',
            Some(Kind::Attr { decl, .. }) => match decl.shape {
                AttrShape::Enum(cases) => self
                    .peek_keyword()
                    .is_some_and(|word| cases.value(word).is_some()),
                AttrShape::Dialect(_) => matches!(self.byte(), b'<' | b'#'),
                AttrShape::Symbol | AttrShape::SymbolName => self.byte() == b'@',
                AttrShape::String => self.byte() == b'"',
                AttrShape::Int(_) => self.peek_number(),
                AttrShape::Array | AttrShape::Ints(_) => self.byte() == b'[',
                _ => self.byte() != b'{' && self.peek_attr(),
            },
            _ => false,
        }
    }

    fn clauses(&mut self, clauses: &[(Anchor, Vec<Element>)], draft: &mut OpDraft) -> Result {
        let mut seen = 0u64;
        while let Some(index) = clauses.iter().position(|(_, clause)| self.starts(clause)) {
            if seen & 1 << index != 0 {
                return Err(self.error("this clause can appear at most once"));
            }
            seen |= 1 << index;
            self.elements(&clauses[index].1, draft)?;
        }
        Ok(())
    }

    #[inline]
    fn role_operands(&mut self, group: Option<u8>, draft: &mut OpDraft) -> Result {
        let arity = group.map_or(Arity::Many, |group| {
            draft.decl.operands[usize::from(group)].arity
        });
        if arity != Arity::One && (self.byte() != b'%' || self.starts_next_op()) {
            return Ok(());
        }
        loop {
            draft
                .operands
                .push((group.unwrap_or(BY_POSITION), self.operand()?));
            if arity != Arity::Many || !self.eat(",") {
                return Ok(());
            }
        }
    }

    /// Whether the `%` that comes next starts a line such as `%a, %b:2 = ...`.
    ///
    /// An op that ends in an empty list of operands is printed with nothing to tell that from its first operand.
    fn starts_next_op(&self) -> bool {
        let is_in_names = |c: char| c.is_ascii_alphanumeric() || "%_$.-:, ".contains(c);
        self.text[self.previous_end..self.offset].contains('\n')
            && self.rest().trim_start_matches(is_in_names).starts_with('=')
    }

    #[inline]
    fn role_types(&mut self, of: Values, qualified: bool, draft: &mut OpDraft) -> Result {
        let role: Option<&ValueDecl> = match of {
            Values::Operands(group) => group.map(|group| &draft.decl.operands[usize::from(group)]),
            Values::Results(group) => group.map(|group| &draft.decl.results[usize::from(group)]),
        };
        let arity = role.map_or(Arity::Many, |role| role.arity);
        let stripped = role
            .and_then(|role| role.constraint.dialect_type)
            .filter(|_| !qualified);
        if arity != Arity::One && !self.peek_type() && !(stripped.is_some() && self.byte() == b'<')
        {
            return Ok(());
        }
        loop {
            let ty = match stripped {
                Some(name) => self.dialect_type(name)?,
                None => self.ty()?,
            };
            push_type(draft, of, ty);
            if arity != Arity::Many || !self.eat(",") {
                return Ok(());
            }
        }
    }

    fn functional_type(&mut self, inputs: Values, results: Values, draft: &mut OpDraft) -> Result {
        if self.byte() != b'(' {
            let (start, ty) = (self.offset, self.ty()?);
            let (from, to) = ty
                .signature()
                .ok_or_else(|| self.error_at(start, "expected function type"))?;
            from.iter()
                .for_each(|ty| push_type(draft, inputs, ty.clone()));
            to.iter()
                .for_each(|ty| push_type(draft, results, ty.clone()));
            return Ok(());
        }
        self.each_delimited("(", ")", |parser| {
            parser.ty().map(|ty| push_type(draft, inputs, ty))
        })?;
        self.expect("->")?;
        let mut result = |parser: &mut Self| parser.ty().map(|ty| push_type(draft, results, ty));
        if self.byte() == b'(' {
            self.each_delimited("(", ")", result)
        } else {
            result(self)
        }
    }

    fn role_regions(&mut self, role: Option<usize>, draft: &mut OpDraft) -> Result {
        if role.is_some_and(|role| draft.decl.regions[role].arity == Arity::One) {
            return self.draft_region(draft, &[]).map(drop);
        }
        if self.byte() == b'{' {
            self.each_separated(|parser| parser.draft_region(draft, &[]).map(drop))
        } else {
            Ok(())
        }
    }

    fn role_attr(&mut self, decl: &AttrDecl, qualified: bool, draft: &mut OpDraft) -> Result {
        let start = self.offset;
        let attr = self.shaped_attr(decl.shape, qualified)?;
        if !decl.shape.accepts(&attr) {
            let (name, wanted) = (decl.name, decl.shape.description());
            return Err(self.error_at(
                start,
                format_args!("invalid kind of attribute for '{name}': expected {wanted}"),
            ));
        }
        draft.set_attr(decl.name, attr);
        Ok(())
    }

    fn shaped_attr(&mut self, shape: AttrShape, qualified: bool) -> Result<Attr> {
        match shape {
            AttrShape::Unit => Ok(self.context().unit_attr()),
            AttrShape::Bool => self.attr_of_type(Some(&self.context().i1())),
            AttrShape::Int(width) => self.attr_of_type(Some(&self.context().int_type(width))),
            // A `:` after it is the op's, and does not start the string's type.
            AttrShape::String | AttrShape::StringOr(_) if self.byte() == b'"' => {
                let bytes = self.bytes()?.into();
                Ok(self.context().attr(AttrKind::String(bytes)))
            }
            AttrShape::SymbolName => self.symbol().map(|name| self.context().string_attr(&name)),
            AttrShape::Enum(cases) => self.case(cases).map(|case| {
                self.context()
                    .int_attr(case, self.context().int_type(cases.width))
            }),
            AttrShape::Ints(width) if self.byte() == b'[' => self
                .stripped_dense_array(self.context().int_type(width))
                .map(|kind| self.context().attr(kind)),
            AttrShape::Dialect(name) if !qualified => self.dialect_attr(name),
            _ => self.attr(),
        }
    }
}

#[inline]
fn push_type(draft: &mut OpDraft, of: Values, ty: Type) {
    match of {
        Values::Operands(group) => draft.operand_types.push((group.unwrap_or(BY_POSITION), ty)),
        Values::Results(group) => draft.result_types.push((group.unwrap_or(BY_POSITION), ty)),
    }
}
