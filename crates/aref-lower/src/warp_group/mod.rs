//! `nvws.warp_group` to `ttg.warp_specialize`.
//!
//! A first group with as many warps as the module becomes the default region, which still sees the values around it.
//! The others become partitions, which see nothing: [`captures`] gives them what they used from outside. The greedy
//! driver runs over all of it, so constants are folded and hoisted, and dead ops go.

mod captures;
mod purity;

use aref_dialects::Release;
use aref_ir::decl::Traits;
use aref_ir::{InsertPoint, Module, Op, OpSpec, Region, Result, builtin};
use aref_rewrite::{Greedy, Pass, PassManager, Pattern, Rewriter};
use rustc_hash::FxHashSet;

use crate::rules::{Grouping, release_of};
use captures::Captures;

const GROUP: &str = "nvws.warp_group";
const SPECIALIZE: &str = "ttg.warp_specialize";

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
        let grouping = Grouping::of_release(release_of(module)?);
        let mut pattern = LowerGroup {
            grouping,
            manager,
            left: FxHashSet::default(),
        };
        let counts = Greedy::default().apply(module, root, &mut [&mut pattern])?;
        manager.count("warp groups lowered", counts.rewritten);
        Ok(())
    }
}

struct LowerGroup<'p, 'i> {
    grouping: Grouping,
    manager: &'p mut PassManager<'i>,
    /// The groups that stay, and have been warned of.
    left: FxHashSet<Op>,
}

impl Pattern for LowerGroup<'_, '_> {
    fn op_name(&self) -> Option<&str> {
        Some(GROUP)
    }

    fn rewrite(&mut self, rewriter: &mut Rewriter<'_>, group: Op) -> Result<bool> {
        check(rewriter, group)?;
        let warps = rewriter
            .attr(group, "numWarps")
            .and_then(|warps| warps.as_ints())
            .unwrap_or_default()
            .to_vec();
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
        for &release in Release::ALL {
            if Grouping::of_release(release).numbers_warps != self.grouping.numbers_warps {
                let note = || {
                    rewriter.error(
                        group,
                        format_args!("Triton {release} would number these warps otherwise"),
                    )
                };
                self.manager
                    .note_version_difference(release.version(), note);
            }
        }
        specialize(rewriter, group, &warps, has_default, self.grouping)?;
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
    if let Some(outer) = m
        .ancestors(group)
        .find(|&op| matches!(m.name(op), GROUP | SPECIALIZE))
    {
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
        if let Some(last) = exits(m, region)
            .into_iter()
            .find(|&last| !m.has(last, Traits::TERMINATOR))
        {
            return Err(m
                .op_error(last, format_args!("ends partition{index}"))
                .with_hint("add 'nvws.warp_group.return'"));
        }
    }
    Ok(())
}

/// The ops with which control leaves `region`.
fn exits(m: &Module, region: Region) -> Vec<Op> {
    m.blocks(region)
        .filter_map(|block| m.last_op(block))
        .filter(|&last| m.successors(last).is_empty())
        .collect()
}

fn specialize(
    rewriter: &mut Rewriter<'_>,
    group: Op,
    warps: &[i64],
    has_default: bool,
    grouping: Grouping,
) -> Result {
    let (loc, context) = (rewriter.loc(group), rewriter.context().clone());
    let regions: Vec<Region> = rewriter.regions(group).collect();
    let first_partition = usize::from(has_default);
    let partitions = &regions[first_partition..];
    let captures = Captures::plan(rewriter, partitions, grouping)?.hand_over(rewriter, loc);

    let [own_default, holder] = [(); 2].map(|()| rewriter.module_mut().create_region());
    let default = if has_default { regions[0] } else { own_default };
    if !has_default {
        let block = rewriter.module_mut().add_block(default);
        rewriter
            .module_mut()
            .build(InsertPoint::End(block), OpSpec::new("ttg.warp_yield", loc));
    }
    for (index, &region) in regions.iter().enumerate() {
        for exit in exits(rewriter, region) {
            let spec = if index < first_partition {
                OpSpec::new("ttg.warp_yield", loc).operands(rewriter.operands(exit).iter().copied())
            } else {
                OpSpec::new("ttg.warp_return", loc)
            };
            rewriter.set_point(InsertPoint::Before(exit));
            rewriter.replace_with_new(exit, spec);
        }
    }

    let mut outer = OpSpec::new(SPECIALIZE, loc)
        .results(
            rewriter
                .results(group)
                .map(|result| rewriter.ty(result).clone()),
        )
        .attr(
            "partitionNumWarps",
            context.i32_array_attr(warps[first_partition..].iter().copied()),
        );
    if grouping.numbers_warps {
        let starts = warps.iter().scan(0, |next, count| {
            Some(std::mem::replace(next, *next + count))
        });
        outer = outer.attr(
            "warpGroupStartIds",
            context.i32_array_attr(starts.skip(first_partition)),
        );
    }
    let mut inner = partitions.iter().copied().fold(
        OpSpec::new("ttg.warp_specialize.partitions", loc),
        OpSpec::region,
    );
    if context
        .registry()
        .op(SPECIALIZE)
        .is_some_and(|decl| decl.operands.is_empty())
    {
        inner = inner.operands(captures);
    } else {
        outer = outer.operands(captures);
    }
    let block = rewriter.module_mut().add_block(holder);
    rewriter.module_mut().build(InsertPoint::End(block), inner);
    rewriter.set_point(InsertPoint::Before(group));
    rewriter.replace_with_new(group, outer.region(default).region(holder));
    Ok(())
}
