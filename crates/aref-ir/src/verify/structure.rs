//! Checks where an op stands, its attributes, its regions and its branches.

use crate::decl::{Arity, OpDecl, Presence, Traits};
use crate::{Module, Op, Region, Result};

#[inline]
pub(super) fn check(module: &Module, op: Op) -> Result {
    match module.decl(op) {
        Some(decl) => check_declared(module, op, decl)?,
        None => check_unregistered(module, op)?,
    }
    if !module.successors(op).is_empty() {
        check_branches(module, op)?;
    }
    module
        .regions(op)
        .try_for_each(|region| check_terminators(module, op, region))
}

fn check_unregistered(module: &Module, op: Op) -> Result {
    if module.context().registry().covers(module.name(op)) {
        Err(module.op_error(op, "is not an op of its dialect"))
    } else if !module.context().allows_unregistered() {
        Err(module.op_error(op, "belongs to an unregistered dialect"))
    } else {
        Ok(())
    }
}

#[inline]
fn check_declared(module: &Module, op: Op, decl: &OpDecl) -> Result {
    let fail = |message: std::fmt::Arguments<'_>| Err(module.op_error(op, message));
    for declared in decl.attrs {
        let name = declared.name;
        match module.attr(op, name) {
            None if declared.presence == Presence::Required => {
                return fail(format_args!("requires attribute '{name}'"));
            }
            Some(attr) if !declared.shape.accepts(attr) => {
                let wanted = declared.shape.description();
                return fail(format_args!(
                    "attribute '{name}' failed to satisfy constraint: {wanted}"
                ));
            }
            _ => {}
        }
    }
    if decl.traits.contains(Traits::TERMINATOR) && module.next_op(op).is_some() {
        return fail(format_args!(
            "must be the last operation in the parent block"
        ));
    }
    if !decl.parents.is_empty()
        && !module
            .parent(op)
            .is_some_and(|parent| decl.parents.contains(&module.name(parent)))
    {
        let one_of = if decl.parents.len() > 1 {
            "to be one of "
        } else {
            ""
        };
        return fail(format_args!(
            "expects parent op {one_of}'{}'",
            decl.parents.join(", ")
        ));
    }
    let ((least, most), found) = (decl.successors, module.successors(op).len());
    if !(least as usize..=most as usize).contains(&found) {
        let at_least = if most > least { "at least " } else { "" };
        return fail(format_args!(
            "requires {at_least}{least} successors but found {found}"
        ));
    }
    if decl.regions.is_empty() && module.regions(op).is_empty() {
        Ok(())
    } else {
        check_regions(module, op, decl)
    }
}

fn check_regions(module: &Module, op: Op, decl: &OpDecl) -> Result {
    let fail = |message: std::fmt::Arguments<'_>| Err(module.op_error(op, message));
    let (required, found) = (
        decl.regions
            .iter()
            .filter(|role| role.arity == Arity::One)
            .count(),
        module.regions(op).len(),
    );
    if found < required || (found > required && required == decl.regions.len()) {
        return fail(format_args!(
            "requires {required} regions but found {found}"
        ));
    }
    for (index, region) in module.regions(op).enumerate() {
        let role = &decl.regions[index.min(decl.regions.len() - 1)];
        let blocks = module.blocks(region).take(2).count();
        let name = role.name;
        if role.blocks == Arity::One && blocks != 1 {
            return fail(format_args!(
                "region #{index} ('{name}') failed to verify constraint: region with 1 blocks"
            ));
        }
        if blocks > 1
            && (role.blocks == Arity::Optional || decl.traits.contains(Traits::SINGLE_BLOCK))
        {
            return fail(format_args!(
                "expects region #{index} to have 0 or 1 blocks"
            ));
        }
        let last = module
            .entry(region)
            .and_then(|block| module.last_op(block))
            .map(|last| module.name(last));
        if let Some((wanted, found)) = decl
            .implicit_terminator
            .zip(last)
            .filter(|(wanted, found)| wanted != found)
        {
            return fail(format_args!(
                "expects regions to end with '{wanted}', found '{found}'"
            ));
        }
    }
    Ok(())
}

fn check_terminators(module: &Module, op: Op, region: Region) -> Result {
    if module.may_have(op, Traits::NO_TERMINATOR) && module.blocks(region).nth(1).is_none() {
        return Ok(());
    }
    module
        .blocks(region)
        .try_for_each(|block| match module.last_op(block) {
            None => Err(module.error(op, "empty block: expect at least a terminator")),
            Some(last) if module.may_have(last, Traits::TERMINATOR) => Ok(()),
            Some(last) => Err(module.error(
                last,
                format_args!("block with no terminator, has '{}'", module.name(last)),
            )),
        })
}

fn check_branches(module: &Module, op: Op) -> Result {
    if module.next_op(op).is_some() {
        return Err(module.error(
            op,
            "operation with block successors must terminate its parent block",
        ));
    }
    let region = module.parent_region(op);
    let ranges = module
        .decl(op)
        .and_then(|decl| decl.successor_operands)
        .map(|ranges| ranges(module, op));
    for (index, &target) in module.successors(op).iter().enumerate() {
        if module.block_region(target) != region {
            return Err(module.op_error(op, "branching to block of a different region"));
        }
        if region.and_then(|region| module.entry(region)) == Some(target) {
            return Err(module.error(op, "entry block of region may not have predecessors"));
        }
        let Some(ranges) = &ranges else { continue };
        let passed = ranges
            .get(index)
            .and_then(|range| module.operands(op).get(range.clone()))
            .unwrap_or(&[]);
        let wanted = module.arguments(target);
        if passed.len() != wanted.len() {
            let (passed, wanted) = (passed.len(), wanted.len());
            let message = format!(
                "branch has {passed} operands for successor #{index}, but target block has {wanted}"
            );
            return Err(module.error(op, message));
        }
        if let Some(at) = passed
            .iter()
            .zip(wanted)
            .position(|(&a, &b)| module.ty(a) != module.ty(b))
        {
            return Err(module.error(
                op,
                format_args!("type mismatch for bb argument #{at} of successor #{index}"),
            ));
        }
    }
    Ok(())
}
