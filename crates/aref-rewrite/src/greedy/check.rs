//! The checking mode: holds each pattern and folder to what it reports, by comparing the IR before and after.

use aref_ir::{
    Block, Diagnostic, Dictionary, Loc, Module, Op, Region, Result, Type, Value, verify_op,
};

/// All that is in one op, to tell whether any of it has changed.
#[derive(PartialEq)]
pub(super) struct Snapshot(Vec<Part>);

#[derive(PartialEq)]
enum Part {
    Op(Op, Option<Block>, Dictionary, Loc),
    Operand(Value),
    Successor(Block),
    Block(Region, Block),
    Definition(Value, Type, Loc),
}

impl Snapshot {
    pub(super) fn of(module: &Module, root: Op) -> Self {
        let definition =
            |value| Part::Definition(value, module.ty(value).clone(), module.value_loc(value));
        let mut parts = Vec::new();
        for op in module.pre_order(root) {
            let attrs = module.attrs(op).clone();
            parts.push(Part::Op(op, module.block(op), attrs, module.loc(op)));
            parts.extend(module.operands(op).iter().copied().map(Part::Operand));
            parts.extend(module.successors(op).iter().copied().map(Part::Successor));
            parts.extend(module.results(op).map(definition));
            for region in module.regions(op) {
                for block in module.blocks(region) {
                    parts.push(Part::Block(region, block));
                    parts.extend(module.arguments(block).iter().copied().map(definition));
                }
            }
        }
        Self(parts)
    }
}

/// The IR that the next pattern starts from.
pub(super) struct Baseline {
    root: Op,
    snapshot: Snapshot,
    /// A pass may run the driver on IR that does not verify yet, which is no pattern's fault.
    is_valid: bool,
}

impl Baseline {
    pub(super) fn of(module: &Module, root: Op) -> Self {
        Self {
            root,
            snapshot: Snapshot::of(module, root),
            is_valid: verify_op(module, root).is_ok(),
        }
    }

    /// Checks what the pattern called `name` has done to `op`.
    pub(super) fn check(&self, module: &Module, op: Op, name: &str, reported: bool) -> Result {
        let pattern = format!("pattern '{name}'");
        let changed = Snapshot::of(module, self.root) != self.snapshot;
        check_report(module, op, &pattern, reported, changed)?;
        if changed && self.is_valid {
            let blame = |error: Diagnostic| {
                let on = module.name(op);
                let message = format_args!("on '{on}', {pattern} left IR that does not verify");
                module.error(op, message).with_note(error)
            };
            verify_op(module, self.root).map_err(blame)?;
        }
        Ok(())
    }
}

/// Refuses a report of a change that was not made, and a change that was not reported.
pub(super) fn check_report(
    module: &Module,
    op: Op,
    culprit: &str,
    reported: bool,
    changed: bool,
) -> Result {
    let fault = match (reported, changed) {
        (true, false) => "reported a change, but made none",
        (false, true) => "changed the IR, but reported no change",
        _ => return Ok(()),
    };
    let name = module.name(op);
    Err(module.error(op, format_args!("on '{name}', {culprit} {fault}")))
}
