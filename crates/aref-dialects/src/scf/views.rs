//! The blocks and terminators of loops and branches, by name.

use aref_ir::{Block, InsertPoint, Loc, Module, Op, OpSpec, Value};

use super::{For, If, While, YIELD};

fn block(module: &Module, op: Op, region: usize) -> Block {
    module
        .entry_of(op, region)
        .expect("a verified op has this block")
}

fn terminator(module: &Module, block: Block) -> Op {
    module
        .last_op(block)
        .expect("a verified block has a terminator")
}

impl For {
    /// Builds a loop over `[lower, upper, step]` whose body yields its iter args as they are.
    pub fn build(
        module: &mut Module,
        point: InsertPoint,
        loc: Loc,
        bounds: [Value; 3],
        inits: &[Value],
    ) -> Self {
        let region = module.create_region();
        let body = module.add_block(region);
        for &value in bounds[..1].iter().chain(inits) {
            module.add_argument(body, module.ty(value).clone(), module.value_loc(value));
        }
        let iter_args = module.arguments(body)[1..].iter().copied();
        module.build(
            InsertPoint::End(body),
            OpSpec::new(YIELD, loc).operands(iter_args),
        );
        let spec = OpSpec::new("scf.for", loc)
            .operands(bounds)
            .operands(inits.iter().copied())
            .region(region);
        Self(module.build(
            point,
            spec.results(inits.iter().map(|&init| module.ty(init).clone())),
        ))
    }

    /// The first value of the induction variable.
    pub fn lower(self, module: &Module) -> Value {
        self.lower_bound(module)
    }

    /// The value that the induction variable stays below.
    pub fn upper(self, module: &Module) -> Value {
        self.upper_bound(module)
    }

    /// Whether the bounds compare as unsigned numbers.
    pub fn is_unsigned(self, module: &Module) -> bool {
        module
            .decl(self.0)
            .is_some_and(|decl| decl.attr("unsignedCmp").is_some())
            && module.flag(self.0, "unsignedCmp")
    }

    /// What the iter args are on the first trip.
    pub fn inits(self, module: &Module) -> &[Value] {
        self.init_args(module)
    }

    /// The block that runs on each trip.
    pub fn body(self, module: &Module) -> Block {
        block(module, self.0, 0)
    }

    /// The induction variable.
    pub fn induction(self, module: &Module) -> Value {
        module.arguments(self.body(module))[0]
    }

    /// The values that one trip hands to the next, as the body sees them.
    pub fn iter_args(self, module: &Module) -> &[Value] {
        &module.arguments(self.body(module))[1..]
    }

    /// The `scf.yield` that ends the body.
    pub fn yield_op(self, module: &Module) -> Op {
        terminator(module, self.body(module))
    }

    /// What the iter args are on the next trip.
    pub fn yielded(self, module: &Module) -> &[Value] {
        module.operands(self.yield_op(module))
    }
}

impl If {
    /// The block that runs if the condition holds.
    pub fn then_block(self, module: &Module) -> Block {
        block(module, self.0, 0)
    }

    /// The block that runs if it does not.
    pub fn else_block(self, module: &Module) -> Option<Block> {
        module.entry_of(self.0, 1)
    }

    /// The `scf.yield` that ends the first block.
    pub fn then_yield(self, module: &Module) -> Op {
        terminator(module, self.then_block(module))
    }

    /// The `scf.yield` that ends the second block.
    pub fn else_yield(self, module: &Module) -> Option<Op> {
        self.else_block(module)
            .map(|block| terminator(module, block))
    }
}

impl While {
    /// The block that starts each trip.
    pub fn before(self, module: &Module) -> Block {
        block(module, self.0, 0)
    }

    /// The block that runs while the condition holds.
    pub fn after(self, module: &Module) -> Block {
        block(module, self.0, 1)
    }

    /// The `scf.condition` that ends the `before` block.
    pub fn condition_op(self, module: &Module) -> Op {
        terminator(module, self.before(module))
    }

    /// The `i1` that keeps the loop going.
    pub fn condition(self, module: &Module) -> Value {
        module.operands(self.condition_op(module))[0]
    }

    /// What becomes the arguments of the `after` block, or else the results.
    pub fn forwarded(self, module: &Module) -> &[Value] {
        &module.operands(self.condition_op(module))[1..]
    }

    /// The `scf.yield` that ends the `after` block.
    pub fn yield_op(self, module: &Module) -> Op {
        terminator(module, self.after(module))
    }

    /// The arguments of the `before` block on the next trip.
    pub fn yielded(self, module: &Module) -> &[Value] {
        module.operands(self.yield_op(module))
    }
}
