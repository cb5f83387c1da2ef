//! Checks that values keep their number and their types along every edge of structured control flow.

use aref_ir::{Attr, Module, Op, Result, Value};

use super::{For, If, While, YIELD};

/// Checks that `passed`, which `at` hands over, fits `received`. Each list comes with its name for messages.
pub(super) fn edge(
    module: &Module,
    at: Op,
    (source, passed): (&str, &[Value]),
    (target, received): (&str, impl ExactSizeIterator<Item = Value>),
) -> Result {
    if passed.len() != received.len() {
        let (passed, received) = (passed.len(), received.len());
        return Err(module.op_error(
            at,
            format_args!(
                "is unbalanced: its {source} number {passed}, but the {target} number {received}"
            ),
        ));
    }
    let pairs = passed
        .iter()
        .zip(received)
        .map(|(&from, to)| (module.ty(from), module.ty(to)));
    match pairs.enumerate().find(|(_, (from, to))| from != to) {
        Some((index, (from, to))) => {
            let message = format_args!(
                "has type '{from}' for #{index} of its {source}, but the {target} have '{to}' there"
            );
            Err(module.op_error(at, message))
        }
        None => Ok(()),
    }
}

/// Checks that no region of `op` has arguments, and that each `scf.yield` in them fits its results.
fn yields_results(module: &Module, op: Op) -> Result {
    for (index, region) in module.regions(op).enumerate() {
        if module
            .entry(region)
            .is_some_and(|entry| !module.arguments(entry).is_empty())
        {
            return Err(
                module.op_error(op, format_args!("region #{index} should have no arguments"))
            );
        }
        for end in module
            .blocks(region)
            .filter_map(|block| module.last_op(block))
            .filter(|&end| module.name(end) == YIELD)
        {
            edge(
                module,
                end,
                ("operands", module.operands(end)),
                ("results of its parent", module.results(op)),
            )?;
        }
    }
    Ok(())
}

pub(super) fn for_loop(module: &Module, op: Op) -> Result {
    let this = For(op);
    let induction = module
        .arguments(this.body(module))
        .first()
        .map(|&value| module.ty(value));
    if induction != Some(module.ty(this.lower(module))) {
        return Err(module.op_error(
            op,
            "expected induction variable to be same type as bounds and step",
        ));
    }
    let inits = ("initial values", this.inits(module));
    edge(module, op, inits, ("results", module.results(op)))?;
    edge(
        module,
        op,
        inits,
        ("iter args", this.iter_args(module).iter().copied()),
    )?;
    edge(
        module,
        this.yield_op(module),
        ("operands", this.yielded(module)),
        ("results of its loop", module.results(op)),
    )
}

pub(super) fn branch(module: &Module, op: Op) -> Result {
    if If(op).else_block(module).is_none() && !module.results(op).is_empty() {
        return Err(module.op_error(op, "must have an else block if defining values"));
    }
    yields_results(module, op)
}

pub(super) fn while_loop(module: &Module, op: Op) -> Result {
    let this = While(op);
    let (condition, end) = (this.condition_op(module), this.yield_op(module));
    for (region, found, wanted) in [
        ("before", condition, "scf.condition"),
        ("after", end, YIELD),
    ] {
        if module.name(found) != wanted {
            return Err(module.op_error(
                op,
                format_args!("expects the '{region}' region to terminate with '{wanted}'"),
            ));
        }
    }
    let before = || {
        (
            "arguments of the 'before' region",
            module.arguments(this.before(module)).iter().copied(),
        )
    };
    let after = (
        "arguments of the 'after' region",
        module.arguments(this.after(module)).iter().copied(),
    );
    let forwarded = ("forwarded values", this.forwarded(module));
    edge(module, op, ("initial values", this.inits(module)), before())?;
    edge(module, condition, forwarded, after)?;
    edge(
        module,
        condition,
        forwarded,
        ("results of its loop", module.results(op)),
    )?;
    edge(module, end, ("operands", this.yielded(module)), before())
}

pub(super) fn switch(module: &Module, op: Op) -> Result {
    let mut cases = module
        .attr(op, "cases")
        .and_then(Attr::as_ints)
        .unwrap_or_default()
        .to_vec();
    let regions = module.regions(op).len() - 1;
    if cases.len() != regions {
        return Err(module.op_error(
            op,
            format_args!("has {regions} case regions but {} case values", cases.len()),
        ));
    }
    cases.sort_unstable();
    if let Some(pair) = cases.windows(2).find(|pair| pair[0] == pair[1]) {
        return Err(module.op_error(op, format_args!("has duplicate case value: {}", pair[0])));
    }
    yields_results(module, op)
}

pub(super) fn execute_region(module: &Module, op: Op) -> Result {
    if module.entry_of(op, 0).is_none() {
        return Err(module.op_error(op, "region needs to have at least one block"));
    }
    yields_results(module, op)
}
