//! Folds one op: by its own folder, then by its traits. A constant result is built just before the op.

use aref_ir::decl::{Fold, Folded, Traits};
use aref_ir::{Attr, Module, Op, OpSpec, Value};
use smallvec::SmallVec;

use crate::Rewriter;

const FOLDING_TRAITS: Traits = Traits::COMMUTATIVE
    .union(Traits::IDEMPOTENT)
    .union(Traits::INVOLUTION);

pub(super) enum Folding {
    Unchanged,
    InPlace,
    Replaced,
}

#[inline]
pub(super) fn fold(rewriter: &mut Rewriter<'_>, op: Op) -> Folding {
    let Some(decl) = rewriter
        .decl(op)
        .filter(|decl| !decl.traits.contains(Traits::CONSTANT))
    else {
        return Folding::Unchanged;
    };
    let mut outcome = decl.fold.map_or(Fold::Unchanged, |fold| {
        let constants: SmallVec<[Option<Attr>; 4]> = rewriter
            .operands(op)
            .iter()
            .map(|&operand| rewriter.constant(operand).cloned())
            .collect();
        fold(rewriter.module_mut(), op, &constants)
    });
    if decl.traits.intersects(FOLDING_TRAITS) && !matches!(outcome, Fold::Replace(_)) {
        if let Some(value) = repeated_application(rewriter, op) {
            outcome = value.into();
        } else if decl.traits.contains(Traits::COMMUTATIVE)
            && move_constants_last(rewriter.module_mut(), op)
        {
            outcome = Fold::InPlace;
        }
    }
    match outcome {
        Fold::Unchanged => Folding::Unchanged,
        Fold::InPlace => rewriter.modify(op, |_| Folding::InPlace),
        Fold::Replace(folded) => {
            replace(rewriter, op, &folded).map_or(Folding::Unchanged, |()| Folding::Replaced)
        }
    }
}

/// What an idempotent op or an involution comes to when it is applied twice.
fn repeated_application(module: &Module, op: Op) -> Option<Value> {
    let is_idempotent = module.has(op, Traits::IDEMPOTENT);
    match *module.operands(op) {
        [left, right] => (is_idempotent && left == right).then_some(left),
        [operand] => {
            let inner = module
                .defining_op(operand)
                .filter(|&inner| module.name(inner) == module.name(op))?;
            let undone = module
                .operands(inner)
                .first()
                .copied()
                .filter(|_| module.has(op, Traits::INVOLUTION));
            is_idempotent.then_some(operand).or(undone)
        }
        _ => None,
    }
}

fn move_constants_last(module: &mut Module, op: Op) -> bool {
    let is_constant = |&value: &Value| {
        module
            .defining_op(value)
            .is_some_and(|op| module.has(op, Traits::CONSTANT))
    };
    if module.operands(op).is_sorted_by_key(is_constant) {
        return false;
    }
    let mut operands: SmallVec<[Value; 4]> = module.operands(op).into();
    operands.sort_by_key(is_constant);
    module.set_operands(op, &operands);
    true
}

/// Changes nothing unless every result has a replacement.
fn replace(rewriter: &mut Rewriter<'_>, op: Op, folded: &[Folded]) -> Option<()> {
    let mut constants: SmallVec<[OpSpec; 1]> = SmallVec::new();
    for (folded, result) in folded.iter().zip(rewriter.results(op)) {
        match folded {
            // In a graph region, an op can fold to itself.
            Folded::Value(value) if rewriter.defining_op(*value) == Some(op) => return None,
            Folded::Value(_) => {}
            Folded::Constant(value) => {
                let context = rewriter.context();
                let materialize = context.registry().dialect(rewriter.name(op))?.materialize?;
                constants.push(materialize(
                    context,
                    value,
                    rewriter.ty(result),
                    rewriter.loc(op),
                )?);
            }
        }
    }
    let mut constants = constants.into_iter();
    let values = folded.iter().map(|folded| match folded {
        Folded::Value(value) => Some(*value),
        Folded::Constant(_) => constants.next().map(|spec| rewriter.build_value(spec)),
    });
    let values: SmallVec<[Value; 2]> = values.collect::<Option<_>>()?;
    rewriter.replace(op, values);
    Some(())
}
