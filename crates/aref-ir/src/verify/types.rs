//! Checks the number and the types of an op's operands and results against its declaration.

use std::cell::LazyCell;

use crate::decl::{Arity, OpDecl, Traits, TypeRule, ValueDecl};
use crate::{Module, Op, Result, Role, Type, Value};

#[inline]
pub(super) fn check(module: &Module, op: Op, decl: &OpDecl) -> Result {
    let operands = module
        .operand_groups(op)
        .zip(module.operands(op).iter().copied());
    check_roles(module, op, "operand", decl.operands, operands)?;
    check_roles(
        module,
        op,
        "result",
        decl.results,
        module.result_groups(op).zip(module.results(op)),
    )?;
    check_traits(module, op, decl.traits)?;
    decl.rules
        .iter()
        .try_for_each(|rule| check_rule(module, op, decl, rule))
}

#[inline]
fn check_roles(
    module: &Module,
    op: Op,
    what: &str,
    roles: &[ValueDecl],
    values: impl ExactSizeIterator<Item = (u8, Value)>,
) -> Result {
    let none_required = |skipped: &[ValueDecl]| match skipped
        .iter()
        .find(|role| role.arity == Arity::One)
    {
        Some(role) => Err(module.op_error(op, format_args!("lacks the {what} '{}'", role.name))),
        None => Ok(()),
    };
    let (total, mut unfilled) = (values.len(), 0);
    for (index, (group, value)) in values.enumerate() {
        let group = usize::from(group);
        let Some(role) = roles.get(group) else {
            return Err(module.op_error(
                op,
                format_args!("expected {} {what}s, but found {total}", roles.len()),
            ));
        };
        if group >= unfilled {
            none_required(&roles[unfilled..group])?;
            unfilled = group + 1;
        } else if role.arity != Arity::Many {
            return Err(
                module.op_error(op, format_args!("has too many {what}s for '{}'", role.name))
            );
        }
        let (ty, wanted) = (module.ty(value), role.constraint.description);
        if !(role.constraint.accepts)(ty) {
            return Err(module.op_error(
                op,
                format_args!("{what} #{index} must be {wanted}, but got '{ty}'"),
            ));
        }
    }
    none_required(&roles[unfilled..])
}

#[inline]
fn check_traits(module: &Module, op: Op, traits: Traits) -> Result {
    let operands = || module.operands(op).iter().map(|&value| module.ty(value));
    let all = || operands().chain(module.results(op).map(|value| module.ty(value)));
    let requirement = if traits.contains(Traits::SAME_TYPE) {
        // One type implies all that follows.
        if all_equal(all()) {
            return Ok(());
        }
        "the same type for all operands and results"
    } else if traits.contains(Traits::SAME_OPERAND_TYPE) && !all_equal(operands()) {
        "all operands to have the same type"
    } else if traits.contains(Traits::SAME_SHAPE) && !all_equal(all().map(Type::shape)) {
        "the same shape for all operands and results"
    } else if traits.contains(Traits::SAME_ELEMENT) && !all_equal(all().map(Type::element)) {
        "the same element type for all operands and results"
    } else if traits.contains(Traits::ELEMENTWISE) && !all_equal(all().filter_map(Type::shape)) {
        "all non-scalar operands and results to have the same shape"
    } else {
        return Ok(());
    };
    Err(module.op_error(op, format_args!("requires {requirement}")))
}

fn check_rule(module: &Module, op: Op, decl: &OpDecl, rule: &TypeRule) -> Result {
    match *rule {
        TypeRule::Same(roles) => {
            let mut common = None;
            let mut differs = |role| {
                find_type(module, op, decl, role, |ty| *common.get_or_insert(ty) != ty).is_some()
            };
            if !roles.iter().any(|&role| differs(role)) {
                return Ok(());
            }
            let roles = roles.join(", ");
            Err(module.op_error(
                op,
                format_args!("failed to verify that all of {{{roles}}} have same type"),
            ))
        }
        TypeRule::Derived(target, source, map) => {
            let Some(from) = find_type(module, op, decl, source, |_| true) else {
                return Ok(());
            };
            let wanted = LazyCell::new(|| map(module.context(), from));
            let Some(found) = find_type(module, op, decl, target, |found| {
                wanted.as_ref() != Some(found)
            }) else {
                return Ok(());
            };
            let wanted = wanted.as_ref().map_or(String::new(), |wanted| {
                format!(": expected '{wanted}', found '{found}'")
            });
            Err(module.op_error(
                op,
                format_args!("failed to verify that {target} type matches {source} type{wanted}"),
            ))
        }
        TypeRule::Assumed(..) => Ok(()),
    }
}

/// The first type that `is_wanted` accepts among those of the operands, the results or the attribute called `role`.
#[inline]
fn find_type<'a>(
    module: &'a Module,
    op: Op,
    decl: &OpDecl,
    role: &'static str,
    mut is_wanted: impl FnMut(&'a Type) -> bool,
) -> Option<&'a Type> {
    if let Some(group) = Role::Named(role).group(decl.operands) {
        module
            .operands_in(op, Role::Group(group))
            .iter()
            .map(|&value| module.ty(value))
            .find(|ty| is_wanted(ty))
    } else if let Some(group) = Role::Named(role).group(decl.results) {
        module
            .results_in(op, Role::Group(group))
            .map(|value| module.ty(value))
            .find(|ty| is_wanted(ty))
    } else {
        module.attr(op, role)?.ty().filter(|ty| is_wanted(ty))
    }
}

#[inline]
fn all_equal<T: PartialEq>(mut items: impl Iterator<Item = T>) -> bool {
    items
        .next()
        .is_none_or(|first| items.all(|item| item == first))
}
