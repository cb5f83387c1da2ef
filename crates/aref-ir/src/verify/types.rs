//! Checks the number and the types of an op's operands and results against its declaration.

use crate::decl::{Arity, OpDecl, Traits, TypeRule, ValueDecl};
use crate::{Module, Op, Result, Type, Value};

#[inline]
pub(super) fn check(module: &Module, op: Op, decl: &OpDecl) -> Result {
    let operands = module.operand_groups(op).zip(module.operands(op).iter().copied());
    check_roles(module, op, "operand", decl.operands, operands)?;
    check_roles(module, op, "result", decl.results, module.result_groups(op).zip(module.results(op)))?;
    check_traits(module, op, decl.traits)?;
    decl.rules.iter().try_for_each(|rule| check_rule(module, op, rule))
}

#[inline]
fn check_roles(
    module: &Module,
    op: Op,
    what: &str,
    roles: &[ValueDecl],
    values: impl ExactSizeIterator<Item = (u8, Value)>,
) -> Result {
    let total = values.len();
    let mut values = values.enumerate().peekable();
    for (group, role) in roles.iter().enumerate() {
        let mut count = 0;
        while let Some((index, (_, value))) = values.next_if(|(_, (own, _))| usize::from(*own) == group) {
            let (ty, wanted) = (module.ty(value), role.constraint.description);
            count += 1;
            if count > 1 && role.arity != Arity::Many {
                return Err(module.op_error(op, format_args!("has too many {what}s for '{}'", role.name)));
            }
            if !(role.constraint.accepts)(ty) {
                return Err(module.op_error(op, format_args!("{what} #{index} must be {wanted}, but got '{ty}'")));
            }
        }
        if count == 0 && role.arity == Arity::One {
            return Err(module.op_error(op, format_args!("lacks the {what} '{}'", role.name)));
        }
    }
    match values.next() {
        Some(_) => Err(module.op_error(op, format_args!("expected {} {what}s, but found {total}", roles.len()))),
        None => Ok(()),
    }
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

fn check_rule(module: &Module, op: Op, rule: &TypeRule) -> Result {
    match *rule {
        TypeRule::Same(roles) if !all_equal(roles.iter().flat_map(|role| types_in(module, op, role))) => {
            let roles = roles.join(", ");
            Err(module.op_error(op, format_args!("failed to verify that all of {{{roles}}} have same type")))
        }
        TypeRule::Derived(target, source, map) => {
            let mut targets = types_in(module, op, target).peekable();
            let Some(from) = targets.peek().and_then(|_| types_in(module, op, source).next()) else { return Ok(()) };
            let wanted = map(module.context(), from);
            let Some(found) = targets.find(|&found| wanted.as_ref() != Some(found)) else { return Ok(()) };
            let wanted = wanted.map_or(String::new(), |wanted| format!(": expected '{wanted}', found '{found}'"));
            Err(module.op_error(op, format_args!("failed to verify that {target} type matches {source} type{wanted}")))
        }
        _ => Ok(()),
    }
}

/// The types of the operands, the results or the attribute called `role`.
fn types_in<'a>(module: &'a Module, op: Op, role: &'static str) -> impl Iterator<Item = &'a Type> {
    let values = module.operands_in(op, role).iter().copied().chain(module.results_in(op, role));
    let attr = module.decl(op).and_then(|decl| decl.attr(role)).and_then(|_| module.attr(op, role));
    values.map(|value| module.ty(value)).chain(attr.and_then(|attr| attr.ty()))
}

#[inline]
fn all_equal<T: PartialEq>(mut items: impl Iterator<Item = T>) -> bool {
    items.next().is_none_or(|first| items.all(|item| item == first))
}
