//! Loop-invariant code motion.

use std::collections::VecDeque;

use aref_ir::decl::Traits;
use aref_ir::{InsertPoint, Module, Op, Region, Result, Walk};
use aref_rewrite::{Pass, PassManager};

/// The pass `loop-invariant-code-motion`: moves each pure op whose operands a loop does not change to before that loop.
#[derive(Clone, Copy, Debug, Default)]
pub struct LoopInvariantCodeMotionPass;

impl Pass for LoopInvariantCodeMotionPass {
    fn name(&self) -> &'static str {
        "loop-invariant-code-motion"
    }

    fn summary(&self) -> &'static str {
        "Hoist pure ops out of the loops that do not change their operands"
    }

    fn is_function_local(&self) -> bool {
        true
    }

    fn run(&self, module: &mut Module, root: Op, manager: &mut PassManager<'_>) -> Result {
        let mut hoisted = 0;
        // Inner loops come first, so that what leaves one may leave the next too.
        let mut walk = Walk::new(root);
        while let Some(op) = walk.next_exited(module) {
            if op != root && module.has(op, Traits::LOOP) && !module.has(op, Traits::ISOLATED) {
                for region in module.regions(op) {
                    hoisted += hoist(module, op, region);
                }
            }
        }
        manager.count("ops hoisted", hoisted);
        Ok(())
    }
}

fn hoist(module: &mut Module, loop_op: Op, region: Region) -> usize {
    let blocks = module.blocks(region);
    let mut queue: VecDeque<Op> = blocks.flat_map(|block| module.ops(block)).collect();
    let mut hoisted = 0;
    while let Some(op) = queue.pop_front() {
        if module.parent_region(op) != Some(region) || !is_invariant(module, op, region) {
            continue;
        }
        module.insert(op, InsertPoint::Before(loop_op));
        hoisted += 1;
        // In a region of several blocks, a user may have had its turn already.
        queue.extend(module.results(op).flat_map(|result| module.users(result)));
    }
    hoisted
}

fn is_invariant(module: &Module, op: Op, region: Region) -> bool {
    let is_fixed =
        |&value| module.is_defined_outside(value, region) || module.is_defined_in(value, op);
    !module.has(op, Traits::TERMINATOR)
        && module.is_pure(op)
        && module
            .pre_order(op)
            .flat_map(|inner| module.operands(inner))
            .all(is_fixed)
}
