//! `"dialect.op"(operands)[successors] <{properties}> (regions) {attributes} : (types) -> types`

use aref_ir::decl::{
    AttrShape, OpDecl, ParamSyntax, Presence, Traits, ValueDecl, positional_groups,
};
use aref_ir::syntax::ReaderExt;
use aref_ir::{Dictionary, Loc, NamedAttr, Op, OpName, Result};
use smallvec::SmallVec;

use super::Parser;
use crate::{OPERAND_SEGMENTS, PROPERTIES, RESULT_SEGMENTS};

type Groups = SmallVec<[u8; 16]>;

impl Parser<'_> {
    pub(super) fn generic_op(&mut self) -> Result<Op> {
        let start = self.offset;
        let name = self.generic_name()?;
        let operands = self.delimited("(", ")", Self::operand)?;
        let successors = if self.byte() == b'[' {
            self.delimited("[", "]", Self::successor)?
        } else {
            Vec::new()
        };
        let properties = self.properties(&name)?;
        let regions = if self.byte() == b'(' {
            self.delimited("(", ")", |parser| parser.region(&[]))?
        } else {
            Vec::new()
        };
        let attrs = if self.byte() == b'{' {
            self.dictionary()?
        } else {
            Dictionary::default()
        };
        let attrs = match (attrs.is_empty(), properties.is_empty()) {
            (_, true) => attrs,
            (true, _) => properties,
            _ => attrs.with(self.context(), properties.entries().iter().cloned()),
        };
        self.expect(":")?;
        let (type_start, ty) = (self.offset, self.ty()?);
        let (inputs, results) = ty
            .signature()
            .ok_or_else(|| self.error_at(type_start, "expected function type"))?;
        if inputs.len() != operands.len() {
            let (wanted, found) = (operands.len(), inputs.len());
            return Err(self.error_at(
                type_start,
                format_args!("expected {wanted} operand types but had {found}"),
            ));
        }

        let values: SmallVec<[_; 8]> = operands
            .iter()
            .zip(inputs)
            .map(|(&operand, ty)| self.resolve(operand, ty))
            .collect::<Result<_>>()?;
        let decl = name.decl().unwrap_or(&UNDECLARED);
        let groups = |roles, key, segmented, count| {
            groups(
                roles,
                decl.traits.contains(segmented).then_some((key, &attrs)),
                count,
            )
            .map_err(|fault| self.error_at(start, format_args!("'{}' op {fault}", decl.name)))
        };
        let operand_groups = groups(
            decl.operands,
            OPERAND_SEGMENTS,
            Traits::OPERAND_SEGMENTS,
            inputs.len(),
        )?;
        let result_groups = groups(
            decl.results,
            RESULT_SEGMENTS,
            Traits::RESULT_SEGMENTS,
            results.len(),
        )?;
        let attrs = self.with_sole_values(decl, self.without_segments(decl, attrs));
        let (operands, results) = (
            operand_groups.into_iter().zip(values),
            result_groups.into_iter().zip(results.iter().cloned()),
        );
        Ok(self.module.assemble(
            name,
            Loc::at_offset(start),
            attrs,
            operands,
            results,
            &regions,
            &successors,
        ))
    }

    fn generic_name(&mut self) -> Result<OpName> {
        let (start, name) = (self.offset, self.string()?);
        let (context, registry) = (self.context(), self.context().registry());
        match registry.op(&name) {
            Some(decl) => Ok(OpName::Declared(decl)),
            None if name.is_empty() => Err(self.error_at(start, "empty operation name is invalid")),
            None if registry.covers(&name) => Err(self.with_suggestion(
                self.error_at(start, format_args!("the op '{name}' is unknown")),
                &name,
            )),
            None if context.allows_unregistered() => Ok(OpName::Unknown(name.into())),
            None => {
                let dialect = name.split('.').next().unwrap_or_default();
                let message =
                    format!("the op '{name}' belongs to the unregistered dialect '{dialect}'");
                Err(self
                    .error_at(start, message)
                    .with_hint("pass --allow-unregistered-dialect to keep it"))
            }
        }
    }

    /// `<{...}>`, or nothing, as the attributes that the op gets from it.
    fn properties(&mut self, name: &OpName) -> Result<Dictionary> {
        let start = self.offset;
        if !self.eat("<") {
            return Ok(Dictionary::default());
        }
        let properties = match name.decl() {
            Some(decl) => {
                let properties = self.dictionary()?;
                let mut keys = properties.entries().iter().map(NamedAttr::name);
                if let Some(key) =
                    keys.find(|key| decl.attr(key).is_none() && !is_segments_of(decl, key))
                {
                    return Err(self.error_at(
                        start,
                        format_args!("'{}' op has no property '{key}'", decl.name),
                    ));
                }
                properties
            }
            None => {
                let whole = self.attr()?;
                Dictionary::new(self.context(), [NamedAttr::new(PROPERTIES, whole)])
            }
        };
        self.expect(">").map(|()| properties)
    }

    /// A required attribute that has only one possible value may be left out.
    fn with_sole_values(&self, decl: &OpDecl, attrs: Dictionary) -> Dictionary {
        let context = self.context();
        decl.attrs
            .iter()
            .fold(attrs, |attrs, attr| match (attr.shape, attr.presence) {
                (AttrShape::Dialect(name), Presence::Required)
                    if attrs.get(attr.name).is_none()
                        && context
                            .registry()
                            .attr(name)
                            .is_some_and(|sole| matches!(sole.syntax, ParamSyntax::Unit)) =>
                {
                    attrs.with(
                        context,
                        [NamedAttr::new(attr.name, context.dialect_attr(name, []))],
                    )
                }
                _ => attrs,
            })
    }

    /// Segment sizes are not stored: each operand and result knows its role.
    #[inline]
    pub(super) fn without_segments(&self, decl: &OpDecl, attrs: Dictionary) -> Dictionary {
        if !decl
            .traits
            .intersects(Traits::OPERAND_SEGMENTS | Traits::RESULT_SEGMENTS)
        {
            return attrs;
        }
        attrs.filtered(self.context(), |entry| !is_segments_of(decl, entry.name()))
    }
}

static UNDECLARED: OpDecl = OpDecl::new("");

fn is_segments_of(decl: &OpDecl, key: &str) -> bool {
    key == OPERAND_SEGMENTS && decl.traits.contains(Traits::OPERAND_SEGMENTS)
        || key == RESULT_SEGMENTS && decl.traits.contains(Traits::RESULT_SEGMENTS)
}

/// The role of each of `count` values: from the sizes under a key of the attributes, or else by position.
fn groups(
    roles: &[ValueDecl],
    segments: Option<(&str, &Dictionary)>,
    count: usize,
) -> Result<Groups, String> {
    let Some((key, attrs)) = segments else {
        return Ok(positional_groups(roles, count).collect());
    };
    let sizes = attrs
        .get(key)
        .and_then(|sizes| sizes.as_ints())
        .filter(|sizes| sizes.len() == roles.len());
    let sizes = sizes
        .ok_or_else(|| format!("requires '{key}' as an array<i32> of {} sizes", roles.len()))?;
    if sizes.iter().any(|&size| size < 0)
        || sizes.iter().map(|&size| i128::from(size)).sum::<i128>() != count as i128
    {
        return Err(format!("has {count} values where '{key}' says {sizes:?}"));
    }
    Ok((0..)
        .zip(sizes)
        .flat_map(|(group, &size)| std::iter::repeat_n(group, size as usize))
        .collect())
}
