//! From a draft to an op: each operand gets its role, its type and its value, and unwritten types are inferred.

use std::borrow::Cow;

use aref_ir::decl::{Arity, Traits, ValueDecl, positional_groups};
use aref_ir::syntax::OpDraft;
use aref_ir::{Context, Diagnostic, Op, OpName, Result, Type, Value};
use smallvec::SmallVec;

use super::Parser;
use crate::format::{Format, TypeSource};

/// In a draft, the role of something that `operands` or `results` read.
pub(super) const BY_POSITION: u8 = u8::MAX;

impl Parser<'_> {
    /// `start` is where the op's name is.
    pub(super) fn finish(
        &mut self,
        draft: &mut OpDraft,
        format: &Format,
        start: usize,
    ) -> Result<Op> {
        let decl = draft.decl;
        assign_roles(&mut draft.operands, decl.operands);
        assign_roles(&mut draft.result_types, decl.results);
        if draft
            .operand_types
            .first()
            .is_some_and(|(group, _)| *group == BY_POSITION)
        {
            if draft.operand_types.len() != draft.operands.len() {
                return Err(self.count_mismatch(
                    start,
                    draft.operands.len(),
                    draft.operand_types.len(),
                ));
            }
            draft
                .operand_types
                .iter_mut()
                .zip(&draft.operands)
                .for_each(|(ty, operand)| ty.0 = operand.0);
        } else {
            assign_roles(&mut draft.operand_types, decl.operands);
        }
        let written = std::mem::take(&mut draft.dictionary);
        draft.dictionary = if draft.attrs.is_empty() {
            written
        } else {
            written.with(self.context(), draft.attrs.drain(..))
        };

        let operands = self.resolve_operands(draft, format, start)?;
        self.infer_results(draft, format, &operands, start)?;
        let attrs = self.without_segments(decl, std::mem::take(&mut draft.dictionary));
        let (name, operands, results) = (
            OpName::Declared(decl),
            operands.iter().copied(),
            draft.result_types.drain(..),
        );
        Ok(self.module.assemble(
            name,
            draft.loc,
            attrs,
            operands,
            results,
            &draft.regions,
            &draft.successors,
        ))
    }

    #[inline]
    fn resolve_operands(
        &mut self,
        draft: &OpDraft,
        format: &Format,
        start: usize,
    ) -> Result<SmallVec<[(u8, Value); 8]>> {
        let mut resolved = SmallVec::new();
        let mut types = draft.operand_types.as_slice();
        for operands in draft.operands.chunk_by(|a, b| a.0 == b.0) {
            let group = operands[0].0;
            let written;
            (written, types) =
                types.split_at(types.iter().take_while(|(own, _)| *own <= group).count());
            if written.is_empty() {
                let ty = match draft.result_types.first() {
                    Some((_, ty)) if draft.decl.traits.contains(Traits::SAME_TYPE) => {
                        Some(Cow::Borrowed(ty))
                    }
                    _ => type_of(self.context(), draft, format, group.into(), &mut 0),
                };
                let ty = ty.ok_or_else(|| {
                    self.cannot_infer(start, draft, draft.decl.operands.get(usize::from(group)))
                })?;
                for &(_, operand) in operands {
                    resolved.push((group, self.resolve(operand, &ty)?));
                }
            } else if written.len() == operands.len() && written[0].0 == group {
                for (&(_, operand), (_, ty)) in operands.iter().zip(written) {
                    resolved.push((group, self.resolve(operand, ty)?));
                }
            } else {
                return Err(self.count_mismatch(start, operands.len(), written.len()));
            }
        }
        if types.is_empty() {
            Ok(resolved)
        } else {
            Err(self.count_mismatch(start, 0, types.len()))
        }
    }

    #[inline]
    fn infer_results(
        &self,
        draft: &mut OpDraft,
        format: &Format,
        operands: &[(u8, Value)],
        start: usize,
    ) -> Result {
        let decl = draft.decl;
        if let Some(infer) = decl.infer.filter(|_| draft.result_types.is_empty()) {
            let types: SmallVec<[Type; 4]> = operands
                .iter()
                .map(|&(_, value)| self.module.ty(value).clone())
                .collect();
            let inferred = infer(self.context(), &types, &draft.dictionary).map_err(|fault| {
                self.error_at(start, format_args!("'{}' op {fault}", decl.name))
            })?;
            draft
                .result_types
                .extend(positional_groups(decl.results, inferred.len()).zip(inferred));
            return Ok(());
        }
        for (group, role) in (0..)
            .zip(decl.results)
            .filter(|(_, role)| role.arity == Arity::One)
        {
            if let Err(place) = draft
                .result_types
                .binary_search_by_key(&group, |(own, _)| *own)
            {
                let ty = type_of(
                    self.context(),
                    draft,
                    format,
                    decl.operands.len() + usize::from(group),
                    &mut 0,
                );
                let ty = ty
                    .ok_or_else(|| self.cannot_infer(start, draft, Some(role)))?
                    .into_owned();
                draft.result_types.insert(place, (group, ty));
            }
        }
        Ok(())
    }

    #[cold]
    fn count_mismatch(&self, start: usize, operands: usize, types: usize) -> Diagnostic {
        self.error_at(
            start,
            format_args!("number of operands and types do not match: got {operands} operands and {types} types"),
        )
    }

    #[cold]
    fn cannot_infer(&self, start: usize, draft: &OpDraft, role: Option<&ValueDecl>) -> Diagnostic {
        let (op, role) = (draft.decl.name, role.map_or("operands", |role| role.name));
        self.error_at(
            start,
            format_args!("'{op}' op the type of '{role}' does not follow from the types written"),
        )
    }
}

/// Gives roles to items that were read by position, and sorts the others by role.
#[inline]
fn assign_roles<T>(items: &mut [(u8, T)], roles: &[ValueDecl]) {
    if items
        .first()
        .is_some_and(|(group, _)| *group == BY_POSITION)
    {
        let groups = positional_groups(roles, items.len());
        items
            .iter_mut()
            .zip(groups)
            .for_each(|(item, group)| item.0 = group);
    } else if !items.is_sorted_by_key(|(group, _)| *group) {
        items.sort_by_key(|(group, _)| *group);
    }
}

/// The type of the role with this index, counting operands and then results. `tried` has a bit for each role.
fn type_of<'d>(
    context: &Context,
    draft: &'d OpDraft,
    format: &Format,
    role: usize,
    tried: &mut u64,
) -> Option<Cow<'d, Type>> {
    let (written, group) = match role.checked_sub(draft.decl.operands.len()) {
        Some(result) => (draft.result_types.as_slice(), result),
        None => (draft.operand_types.as_slice(), role),
    };
    if let Some((_, ty)) = written.iter().find(|(own, _)| usize::from(*own) == group) {
        return Some(Cow::Borrowed(ty));
    }
    let sources = format
        .type_sources
        .get(role)
        .filter(|_| *tried & 1 << role == 0)?;
    *tried |= 1 << role;
    // The last are tried first: results are what formats usually spell.
    sources.iter().rev().find_map(|source| match *source {
        TypeSource::Fixed(build) => Some(Cow::Owned(build(context))),
        TypeSource::SameAs(other) => type_of(context, draft, format, other, tried),
        TypeSource::DerivedFrom(other, map) => {
            map(context, &*type_of(context, draft, format, other, tried)?).map(Cow::Owned)
        }
        TypeSource::Attr(name) => draft.dictionary.get(name)?.ty().map(Cow::Borrowed),
    })
}
