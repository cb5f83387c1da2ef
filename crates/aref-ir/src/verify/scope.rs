//! Checks that each operand is defined where its op can see it.

use crate::decl::Traits;
use crate::{Block, Diagnostic, Dominance, Module, Op, Region, Result, Value};

/// The ops that a walk is inside, outermost first.
pub(super) struct Scopes<'a> {
    module: &'a Module,
    root: Op,
    around: Vec<Op>,
    dominance: Dominance,
}

impl<'a> Scopes<'a> {
    pub(super) fn new(module: &'a Module, root: Op) -> Self {
        Self {
            module,
            root,
            around: Vec::new(),
            dominance: Dominance::default(),
        }
    }

    #[inline]
    pub(super) fn enter(&mut self, op: Op) -> Result {
        let module = self.module;
        for (index, &value) in module.operands(op).iter().enumerate() {
            let is_earlier_in_block = module.defining_op(value).is_some_and(|def| {
                module.block(def).is_some()
                    && module.block(def) == module.block(op)
                    && module.is_before(def, op)
            });
            if !is_earlier_in_block {
                self.check_operand(op, index, value)?;
            }
        }
        if !module.regions(op).is_empty() {
            self.around.push(op);
        }
        Ok(())
    }

    #[inline]
    pub(super) fn exit(&mut self, op: Op) {
        self.around.pop_if(|innermost| *innermost == op);
    }

    fn check_operand(&mut self, op: Op, index: usize, value: Value) -> Result {
        let module = self.module;
        let home = module
            .defining_block(value)
            .and_then(|block| Some((block, module.block_region(block)?)));
        let Some((block, region)) = home.filter(|_| {
            !module
                .defining_op(value)
                .is_some_and(|def| module.is_erased(def))
        }) else {
            return Err(module.op_error(op, format_args!("operand #{index} is no longer defined")));
        };
        let is_outside = |outer| {
            module
                .region_owner(region)
                .is_some_and(|owner| !module.encloses(outer, owner))
        };
        // Climbs to the op that stands in the value's own region.
        let mut user = op;
        let mut outer_ops = self.around.iter().rev();
        while module.parent_region(user) != Some(region) {
            match outer_ops.next() {
                Some(&outer) if module.has(outer, Traits::ISOLATED) && is_outside(outer) => {
                    let error = module.op_error(op, "using value defined outside the region");
                    return Err(error.with_note(
                        module.error(outer, "required by region isolation constraints"),
                    ));
                }
                Some(&outer) => user = outer,
                None if is_outside(self.root) => return Ok(()),
                None => return Err(self.not_dominated(op, index, value)),
            }
        }
        if self.dominates(value, block, region, user) {
            Ok(())
        } else {
            Err(self.not_dominated(op, index, value))
        }
    }

    /// Whether `value`, of `block`, is defined before `user` runs. Both are in `region`.
    fn dominates(&mut self, value: Value, block: Block, region: Region, user: Op) -> bool {
        let module = self.module;
        let Some(user_block) = module.block(user) else {
            return false;
        };
        if user_block == block
            && module
                .defining_op(value)
                .is_none_or(|def| module.is_before(def, user))
        {
            return true;
        }
        if module.blocks(region).nth(1).is_none() {
            return module
                .region_owner(region)
                .is_some_and(|owner| module.may_have(owner, Traits::GRAPH_REGIONS));
        }
        let tree = self.dominance.tree(module, region);
        if user_block == block {
            !tree.is_reachable(block)
        } else {
            tree.dominates(block, user_block)
        }
    }

    fn not_dominated(&self, op: Op, index: usize, value: Value) -> Diagnostic {
        let error = self.module.error(
            op,
            format_args!("operand #{index} does not dominate this use"),
        );
        error.with_note(
            self.module
                .error_at(self.module.value_loc(value), "operand defined here"),
        )
    }
}
