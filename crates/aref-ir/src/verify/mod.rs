//! The verifier.
//!
//! It checks, for every op: that it is registered or may be unregistered; all that its declaration says of operands,
//! results, attributes, regions, successors, parents and traits; that blocks end in terminators and branches stay in
//! their region with the right arguments; that each operand is defined where the op can see it; that symbols are
//! unique and references resolve; and then the op's own checks and those of its attributes' dialects. It reports the
//! first fault.
//!
//! An op's own checks run after all declared facts hold for it, for the ops inside it and for the ops around it.

mod scope;
mod structure;
mod types;

use rustc_hash::FxHashMap;

use crate::decl::{AttrShape, OpDecl, Traits};
use crate::{Module, Op, Result, Visit, Walk};

/// Checks the whole module.
pub fn verify(module: &Module) -> Result {
    verify_op(module, module.root())
}

/// Checks `root` and all that is in it. Values and symbols from outside it are taken on trust.
pub fn verify_op(module: &Module, root: Op) -> Result {
    check_tree(module, root).map(drop)
}

/// Returns the ops that refer to symbols outside `root`.
fn check_tree(module: &Module, root: Op) -> Result<Vec<Op>> {
    let mut scopes = scope::Scopes::new(module, root);
    // The references to resolve, and where those of each symbol table that the walk is in start.
    let (mut references, mut tables) = (Vec::new(), Vec::new());
    let mut walk = Walk::new(root);
    while let Some(visit) = walk.next(module) {
        match visit {
            Visit::Enter(op) => {
                structure::check(module, op)?;
                scopes.enter(op)?;
                let Some(decl) = module.decl(op) else {
                    continue;
                };
                types::check(module, op, decl)?;
                references.extend(decl.verify_reference.map(|_| op));
                if !decl.traits.contains(Traits::SYMBOL_TABLE) {
                    continue;
                }
                tables.push(references.len());
                let check_all = |ops: &[Op]| {
                    ops.iter()
                        .map(|&op| check_tree(module, op))
                        .collect::<Result<Vec<_>>>()
                };
                for checked in module.read_in_parallel(op, check_all).into_iter().flatten() {
                    references.extend(checked?.into_iter().flatten());
                    walk.skip_nested();
                }
            }
            Visit::Exit(op) => {
                scopes.exit(op);
                if let Some(decl) = module.decl(op) {
                    decl.verify.map_or(Ok(()), |check| check(module, op))?;
                    if let Some(start) =
                        tables.pop_if(|_| decl.traits.contains(Traits::SYMBOL_TABLE))
                    {
                        check_symbols(module, op, &references.split_off(start))?;
                    }
                }
                check_dialect_attrs(module, op)?;
            }
        }
    }
    Ok(references)
}

fn check_dialect_attrs(module: &Module, op: Op) -> Result {
    for entry in module.attrs(op).entries() {
        for (dialect, check) in module.context().registry().attr_checks() {
            if entry
                .name()
                .strip_prefix(dialect)
                .is_some_and(|rest| rest.starts_with('.'))
            {
                check(module, op, entry)?;
            }
        }
    }
    Ok(())
}

fn check_symbols(module: &Module, table: Op, references: &[Op]) -> Result {
    let mut symbols = FxHashMap::default();
    for (op, name) in module
        .children(table)
        .filter_map(|op| Some((op, module.symbol_name(op)?)))
    {
        if let Some(first) = symbols.insert(name, op) {
            let error = module.error(op, format_args!("redefinition of symbol named '{name}'"));
            return Err(error.with_note(module.error(first, "see existing symbol definition here")));
        }
    }
    for &op in references {
        let Some(OpDecl {
            attrs,
            verify_reference: Some(check),
            ..
        }) = module.decl(op)
        else {
            continue;
        };
        let declared = attrs
            .iter()
            .find(|attr| matches!(attr.shape, AttrShape::Symbol));
        let Some(reference) = declared.and_then(|attr| module.attr(op, attr.name)) else {
            continue;
        };
        // An unregistered op around it may be a symbol table of its own.
        if module
            .ancestors(op)
            .take_while(|&outer| outer != table)
            .any(|outer| module.decl(outer).is_none())
        {
            continue;
        }
        match reference.as_symbol().and_then(|name| symbols.get(name)) {
            Some(&target) => check(module, op, target)?,
            None => {
                return Err(module.op_error(
                    op,
                    format_args!("'{reference}' does not reference a valid symbol"),
                ));
            }
        }
    }
    Ok(())
}
