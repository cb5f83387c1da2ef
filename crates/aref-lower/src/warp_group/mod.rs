//! `nvws.warp_group` to `ttg.warp_specialize`.
//!
//! A first group with as many warps as the module becomes the default region, which still sees the values around it.
//! The others become partitions, which see nothing: [`captures`] gives them what they used from outside. The greedy
//! driver runs over all of it, so constants are folded and hoisted, and dead ops go.

mod captures;

use aref_dialects::nvws::WarpGroup;
use aref_dialects::ttg;
use aref_dialects::ttg::partition::STAGES;
use aref_ir::decl::Traits;
use aref_ir::{Attr, InsertPoint, Module, Op, Region, Result, builtin};
use aref_rewrite::{Greedy, Pass, PassManager, Pattern, Rewriter};
use rustc_hash::FxHashSet;

use crate::control;
use crate::rules::{Grouping, Policy};
use captures::Captures;

/// The pass `nvws-lower-warp-group`: replaces each `nvws.warp_group` with a `ttg.warp_specialize`.
#[derive(Clone, Copy, Debug, Default)]
pub struct LowerWarpGroup;

impl Pass for LowerWarpGroup {
    fn name(&self) -> &'static str {
        "nvws-lower-warp-group"
    }

    fn summary(&self) -> &'static str {
        "Lower nvws.warp_group to ttg.warp_specialize, with its captures"
    }

    fn is_function_local(&self) -> bool {
        true
    }

    fn run(&self, module: &mut Module, root: Op, manager: &mut PassManager<'_>) -> Result {
        warn_of_unsplit_loops(module, root, manager);
        let mut pattern = LowerGroup {
            policy: Policy::of(module)?,
            manager,
            left: FxHashSet::default(),
        };
        let counts = Greedy::default().apply(module, root, &mut [&mut pattern])?;
        pattern.policy.report(module, manager);
        manager.count("warp groups lowered", counts.rewritten);
        Ok(())
    }
}

/// Such a loop would run all its partitions on the same warps, and wait there for itself.
fn warn_of_unsplit_loops(m: &Module, root: Op, manager: &mut PassManager<'_>) {
    for op in m.pre_order(root).filter(|&op| m.has(op, Traits::LOOP)) {
        if let Some([_, _, ..]) = m.attr(op, STAGES).and_then(Attr::as_array) {
            let warning = m.op_error(op, "has partitions but is not split, so it gets no warp groups and Triton cannot compile it");
            manager.warn(
                warning.with_hint("run --tritongpu-partition-loops before --nvws-lower-warp-group"),
            );
        }
    }
}

struct LowerGroup<'p, 'i> {
    policy: Policy<Grouping>,
    manager: &'p mut PassManager<'i>,
    /// The groups that stay, and have been warned of.
    left: FxHashSet<Op>,
}

impl Pattern for LowerGroup<'_, '_> {
    fn op_name(&self) -> Option<&str> {
        Some(WarpGroup::NAME)
    }

    fn rewrite(&mut self, rewriter: &mut Rewriter<'_>, group: Op) -> Result<bool> {
        check(rewriter, group)?;
        let warps =
            WarpGroup::of(rewriter, group).map_or(Vec::new(), |it| it.num_warps(rewriter).to_vec());
        let module_warps = module_warps(rewriter, group)?;
        let has_default = warps.first() == Some(&module_warps);
        if !has_default && !rewriter.results(group).is_empty() {
            if self.left.insert(group) {
                let warning = rewriter.op_error(
                    group,
                    "is not lowered: it has results but no default partition",
                );
                let hint = format!("give partition0 the module's {module_warps} warps");
                self.manager.warn(warning.with_hint(hint));
            }
            return Ok(false);
        }
        let mut partitions = warps.iter().enumerate().skip(has_default.into());
        if let Some((index, count)) =
            partitions.find(|&(_, &count)| count < 1 || count.count_ones() != 1)
        {
            let problem =
                format!("gives partition{index} {count} warps, and that must be a power of 2");
            return Err(rewriter.op_error(group, problem));
        }
        specialize(rewriter, group, &warps, has_default, &mut self.policy)?;
        Ok(true)
    }
}

fn module_warps(m: &Module, group: Op) -> Result<i64> {
    let module = m.ancestors(group).find(|&op| m.name(op) == builtin::MODULE);
    module
        .and_then(|module| m.int_attr(module, "ttg.num-warps"))
        .ok_or_else(|| {
            let error = m.op_error(
                group,
                "is in a module that does not say how many warps it has",
            );
            error.with_hint("write it as: module attributes {\"ttg.num-warps\" = 4 : i32}")
        })
}

fn check(m: &Module, group: Op) -> Result {
    if m.regions(group).is_empty() {
        return Err(m.op_error(group, "has no partition"));
    }
    if let Some(outer) = m.ancestors(group).find(|&op| control::is_warp_group(m, op)) {
        let error = m.op_error(
            group,
            "is inside another, and warps can be specialised only once",
        );
        return Err(error.with_note(m.error(outer, "the outer one is here")));
    }
    for (index, region) in m.regions(group).enumerate() {
        if m.entry(region)
            .is_some_and(|entry| !m.arguments(entry).is_empty())
        {
            return Err(m.op_error(
                group,
                format_args!("has arguments in partition{index}, which nothing supplies"),
            ));
        }
        if let Some(last) = m
            .exits(region)
            .find(|&last| !m.has(last, Traits::TERMINATOR))
        {
            return Err(m
                .op_error(last, format_args!("ends partition{index}"))
                .with_hint("add 'nvws.warp_group.return'"));
        }
    }
    Ok(())
}

fn specialize(
    rewriter: &mut Rewriter<'_>,
    group: Op,
    warps: &[i64],
    has_default: bool,
    policy: &mut Policy<Grouping>,
) -> Result {
    let loc = rewriter.loc(group);
    let regions: Vec<Region> = rewriter.regions(group).collect();
    let first_partition = usize::from(has_default);
    let partitions = &regions[first_partition..];
    let captures =
        Captures::plan(rewriter, group, partitions, policy)?.hand_over(rewriter.before(group));

    for (index, &region) in regions.iter().enumerate() {
        for exit in rewriter.exits(region).collect::<Vec<_>>() {
            rewriter.at(InsertPoint::Before(exit), loc);
            if index < first_partition {
                let values = rewriter.operands(exit).to_vec();
                ttg::warp_yield(rewriter, &values);
            } else {
                ttg::warp_return(rewriter);
            }
            rewriter.erase(exit);
        }
    }
    let default = if has_default {
        regions[0]
    } else {
        region_with(rewriter, |rewriter| ttg::warp_yield(rewriter, &[])).0
    };
    let (holder_region, holder) = region_with(rewriter, |rewriter| {
        ttg::warp_specialize_partitions(rewriter, &[], partitions)
    });

    let types: Vec<_> = rewriter
        .results(group)
        .map(|result| rewriter.ty(result).clone())
        .collect();
    rewriter.before(group);
    let outer = ttg::warp_specialize(
        rewriter,
        types,
        &warps[first_partition..],
        &[default, holder_region],
    );
    let about = "number these warps otherwise";
    let numbers_warps = policy.decide(
        (rewriter, group),
        about,
        |it| it.numbers_warps,
        |numbers| numbers,
    );

    let m = rewriter.module_mut();
    if m.decl(outer.op())
        .is_some_and(|decl| decl.operands.is_empty())
    {
        holder.set_explicit_captures(m, &captures);
    } else {
        outer.set_explicit_captures(m, &captures);
    }
    if numbers_warps {
        let starts: Vec<i64> = (first_partition..warps.len())
            .map(|index| warps[..index].iter().sum())
            .collect();
        outer.set_warp_group_start_ids(m, Some(&starts));
    }
    rewriter.replace(group, rewriter.results(outer.op()));
    Ok(())
}

/// A new region of one block, which holds what `build` makes.
fn region_with<T>(
    rewriter: &mut Rewriter<'_>,
    build: impl FnOnce(&mut Rewriter<'_>) -> T,
) -> (Region, T) {
    let m = rewriter.module_mut();
    let region = m.create_region();
    let block = m.add_block(region);
    rewriter.set_point(InsertPoint::End(block));
    (region, build(rewriter))
}
