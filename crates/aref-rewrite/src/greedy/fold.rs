//! Folds one op: by its own folder, then by its traits. A constant result is built just before the op.

use aref_ir::decl::{Fold, Folded, OpDecl, Traits};
use aref_ir::{Attr, Module, Op, OpSpec, Value};
use smallvec::SmallVec;

use crate::Rewriter;

const FOLDING_TRAITS: Traits = Traits::COMMUTATIVE
    .union(Traits::IDEMPOTENT)
    .union(Traits::INVOLUTION);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Folding {
    Unchanged,
    InPlace,
    Replaced,
}

#[inline]
pub(super) fn fold(rewriter: &mut Rewriter<'_>, op: Op) -> Folding {
    let Some(decl) = rewriter.decl(op).filter(|decl| may_fold(decl)) else {
        return Folding::Unchanged;
    };
    let constants: SmallVec<[Option<Attr>; 4]> = rewriter
        .operands(op)
        .iter()
        .map(|&operand| rewriter.constant(operand).cloned())
        .collect();
    match run_folders(rewriter.module_mut(), op, decl, &constants) {
        Fold::Unchanged => Folding::Unchanged,
        Fold::InPlace => rewriter.modify(op, |_| Folding::InPlace),
        Fold::Replace(folded) => {
            replace(rewriter, op, &folded).map_or(Folding::Unchanged, |()| Folding::Replaced)
        }
    }
}

/// What each result of `op` would fold to, if its operands were `constants`. The op is as it was afterwards.
///
/// An op with regions gives `None`, because a change to them could not be undone.
pub fn simulate_fold(
    module: &mut Module,
    op: Op,
    constants: &[Option<Attr>],
) -> Option<SmallVec<[Folded; 1]>> {
    let decl = module.decl(op)?;
    if decl.traits.contains(Traits::CONSTANT) {
        let constant = module.constant(module.results(op).first()?)?;
        return Some([Folded::Constant(constant.clone())].into());
    }
    if !may_fold(decl) || !module.regions(op).is_empty() {
        return None;
    }
    let operands: SmallVec<[Value; 4]> = module.operands(op).into();
    let attrs = module.attrs(op).clone();
    match run_folders(module, op, decl, constants) {
        Fold::Replace(folded) => Some(folded),
        Fold::Unchanged => None,
        Fold::InPlace => {
            module.set_operands(op, &operands);
            module.set_attrs(op, attrs);
            None
        }
    }
}

fn may_fold(decl: &OpDecl) -> bool {
    !decl.traits.contains(Traits::CONSTANT)
        && (decl.fold.is_some() || decl.traits.intersects(FOLDING_TRAITS))
}

#[inline]
fn run_folders(module: &mut Module, op: Op, decl: &OpDecl, constants: &[Option<Attr>]) -> Fold {
    let outcome = decl
        .fold
        .map_or(Fold::Unchanged, |fold| fold(module, op, constants));
    if !decl.traits.intersects(FOLDING_TRAITS) || matches!(outcome, Fold::Replace(_)) {
        return outcome;
    }
    if let Some(value) = repeated_application(module, op) {
        return value.into();
    }
    // A fold in place may have changed the operands that `constants` describes.
    if outcome == Fold::Unchanged
        && decl.traits.contains(Traits::COMMUTATIVE)
        && move_constants_last(module, op, constants)
    {
        return Fold::InPlace;
    }
    outcome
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

fn move_constants_last(module: &mut Module, op: Op, constants: &[Option<Attr>]) -> bool {
    if constants.is_sorted_by_key(Option::is_some) {
        return false;
    }
    let mut operands: SmallVec<[_; 4]> = module.operands(op).iter().zip(constants).collect();
    operands.sort_by_key(|(_, constant)| constant.is_some());
    let operands: SmallVec<[Value; 4]> = operands.into_iter().map(|(&value, _)| value).collect();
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
