//! Sparse conditional constant propagation.

use aref_ir::decl::{Dialect, FlowPoint, Folded, RegionFlow, Traits};
use aref_ir::{Attr, Block, InsertPoint, Loc, Module, Op, Result, Type, Value};
use aref_rewrite::{Pass, PassManager, simulate_fold};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::dataflow::{Lattice, Solver};

/// The pass `sccp`: replaces each value that is one constant on every path that can run.
///
/// It looks through branches, loops and calls, and changes none of them.
#[derive(Clone, Copy, Debug, Default)]
pub struct SccpPass;

impl Pass for SccpPass {
    fn name(&self) -> &'static str {
        "sccp"
    }

    fn summary(&self) -> &'static str {
        "Propagate constants through branches, loops and calls"
    }

    fn run(&self, module: &mut Module, root: Op, manager: &mut PassManager<'_>) -> Result {
        let mut replacer = Replacer {
            solver: find_constants(module, root),
            root,
            built: FxHashMap::default(),
            replaced: 0,
        };
        replacer.replace_all(module);
        manager.count("values replaced", replacer.replaced);
        Ok(())
    }
}

#[derive(Clone)]
enum Fact {
    /// With the dialect that can build it: that of the op which was folded.
    Constant(Attr, &'static Dialect),
    Unknown,
}

impl PartialEq for Fact {
    fn eq(&self, other: &Self) -> bool {
        self.constant() == other.constant()
    }
}

impl Lattice for Fact {
    fn unknown() -> Self {
        Self::Unknown
    }

    fn join(&self, other: &Self) -> Self {
        if self == other {
            self.clone()
        } else {
            Self::Unknown
        }
    }

    fn constant(&self) -> Option<&Attr> {
        match self {
            Self::Constant(value, _) => Some(value),
            Self::Unknown => None,
        }
    }
}

fn find_constants(module: &mut Module, root: Op) -> Solver<Fact> {
    let mut solver = Solver::<Fact>::new(module, root);
    for op in module.pre_order(root) {
        if flow_of(module, op).is_some_and(|flow| flow.hides_constants) {
            for result in module.results(op) {
                solver.set(module, result, Fact::Unknown);
            }
        }
    }
    while let Some(op) = solver.next(module) {
        let constants: SmallVec<[_; 4]> = solver
            .operand_facts(module, op)
            .map(|fact| fact.constant().cloned())
            .collect();
        let folded = simulate_fold(module, op, &constants).unwrap_or_default();
        for (result, folded) in module.results(op).zip(folded) {
            match folded {
                Folded::Value(source) => solver.set_equal(module, result, source),
                Folded::Constant(value) => {
                    if let Some(dialect) = module.context().registry().dialect(module.name(op)) {
                        solver.set(module, result, Fact::Constant(value, dialect));
                    }
                }
            }
        }
    }
    solver
}

fn flow_of(module: &Module, op: Op) -> Option<&'static RegionFlow> {
    module.decl(op)?.flow
}

/// MLIR cannot declare such a route. It takes the regions of such an op for unreachable, and leaves them as they are.
fn takes_values_from_parent(module: &Module, op: Op) -> bool {
    let routes = flow_of(module, op).map_or(&[][..], |flow| flow.routes);
    routes
        .iter()
        .any(|route| route.from.contains(&FlowPoint::Enclosing))
}

/// Builds each constant once, at the start of the nearest isolated region. Old constants are replaced like any value.
struct Replacer {
    solver: Solver<Fact>,
    root: Op,
    /// By the block that it stands in, its dialect, its value and its type.
    built: FxHashMap<(Block, &'static str, Attr, Type), Value>,
    replaced: usize,
}

impl Replacer {
    /// The order of the visits decides that of the constants, so it is MLIR's.
    fn replace_all(&mut self, module: &mut Module) {
        let mut pending = Vec::new();
        push_blocks(module, self.root, None, &mut pending);
        while let Some((block, home)) = pending.pop() {
            let mut next = module.first_op(block);
            while let Some(op) = next {
                next = module.next_op(op);
                let mut is_replaced = !module.results(op).is_empty();
                for result in module.results(op) {
                    is_replaced &= self.replace(module, result, home);
                }
                if is_replaced && module.is_removable(op) {
                    module.erase(op);
                } else if !takes_values_from_parent(module, op) {
                    push_blocks(module, op, Some(home), &mut pending);
                }
            }
            for argument in module.arguments(block).to_vec() {
                self.replace(module, argument, home);
            }
        }
    }

    fn replace(&mut self, module: &mut Module, value: Value, home: Block) -> bool {
        let Some(constant) = self.constant_for(module, value, home) else {
            return false;
        };
        self.replaced += usize::from(module.constant(value).is_none());
        module.replace_uses(value, constant);
        true
    }

    fn constant_for(&mut self, module: &mut Module, value: Value, home: Block) -> Option<Value> {
        let Fact::Constant(attr, dialect) = self.solver.fact(value)? else {
            return None;
        };
        let ty = module.ty(value).clone();
        let key = |dialect| (home, dialect, attr.clone(), ty.clone());
        if let Some(&built) = self.built.get(&key(dialect.name)) {
            return Some(built);
        }
        let loc = Loc::UNKNOWN.placed_like(module.value_loc(value));
        let op = module.create(dialect.materialize?(module.context(), attr, &ty, loc)?);
        // One dialect may build its constants in another, which may have this one already.
        let builder = module.decl(op).map_or(dialect.name, |decl| decl.dialect());
        let built = *self.built.entry(key(builder)).or_insert_with(|| {
            module.insert(op, InsertPoint::Start(home));
            module.result(op, 0)
        });
        self.built.insert(key(dialect.name), built);
        Some(built)
    }
}

/// Adds each block of `op`, with the block that its constants go to.
fn push_blocks(
    module: &Module,
    op: Op,
    outer_home: Option<Block>,
    pending: &mut Vec<(Block, Block)>,
) {
    for region in module.regions(op) {
        let home = match outer_home {
            Some(home) if !module.may_have(op, Traits::ISOLATED) => Some(home),
            _ => module.entry(region),
        };
        let start = pending.len();
        pending.extend(
            module
                .blocks(region)
                .filter_map(|block| Some((block, home?))),
        );
        pending[start..].reverse();
    }
}
