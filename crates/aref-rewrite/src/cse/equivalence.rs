//! When two ops compute the same: one name, attributes, result types and operands, and regions that match op by op.
//! Locations do not count. Equal ops have equal hashes.

use std::hash::{BuildHasher, Hash, Hasher};

use aref_ir::decl::Traits;
use aref_ir::{Block, Module, Op, SideTable, Value};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHasher};
use smallvec::SmallVec;

/// `within` keeps apart ops of different blocks. `is_open` tells the values from outside `op` from those inside it.
#[inline]
pub(super) fn hash(
    module: &Module,
    op: Op,
    within: Option<Block>,
    is_open: &SideTable<Block, bool>,
) -> u32 {
    let mut hasher = FxHasher::default();
    within.hash(&mut hasher);
    hash_head(module, op, |_| true, &mut hasher);
    if !module.regions(op).is_empty() {
        let is_outer = |value: Value| {
            module
                .defining_block(value)
                .is_some_and(|block| is_open[block])
        };
        module
            .pre_order(op)
            .skip(1)
            .for_each(|inner| hash_head(module, inner, is_outer, &mut hasher));
    }
    let hash = hasher.finish();
    (hash ^ hash >> 32) as u32
}

#[inline]
fn hash_head(module: &Module, op: Op, counts: impl Fn(Value) -> bool, hasher: &mut FxHasher) {
    module.decl(op).map(std::ptr::from_ref).hash(hasher);
    module.attrs(op).hash(hasher);
    module
        .results(op)
        .for_each(|result| module.ty(result).hash(hasher));
    let operands = module
        .operands(op)
        .iter()
        .filter(|&&operand| counts(operand));
    if module.has(op, Traits::COMMUTATIVE) {
        // The hash of an integer is nearly linear, so a plain sum would confuse 1 + 4 with 2 + 3.
        let scrambled = operands
            .map(|operand| FxBuildHasher.hash_one(operand))
            .map(|hash| hash.wrapping_mul(hash | 1));
        scrambled.fold(0, u64::wrapping_add).hash(hasher);
    } else {
        operands.for_each(|operand| operand.hash(hasher));
    }
}

/// `commutes_in_regions` lets the operands of nested commutative ops be in any order too.
#[inline]
pub(super) fn are_equal(module: &Module, left: Op, right: Op, commutes_in_regions: bool) -> bool {
    heads_match(module, left, right, |value| value, true)
        && (module.regions(left).is_empty()
            || Pairing::default().regions_match(module, left, right, commutes_in_regions))
}

#[inline]
fn heads_match(
    module: &Module,
    left: Op,
    right: Op,
    counterpart: impl Fn(Value) -> Value,
    commutes: bool,
) -> bool {
    let result_types = |op| module.results(op).map(|result| module.ty(result));
    let operands = || {
        module
            .operands(left)
            .iter()
            .map(|&operand| counterpart(operand))
    };
    let are_permuted = || {
        let mut lists: [SmallVec<[Value; 4]>; 2] =
            [operands().collect(), module.operands(right).into()];
        lists.iter_mut().for_each(|list| list.sort_unstable());
        lists[0] == lists[1]
    };
    module.name(left) == module.name(right)
        && module.attrs(left) == module.attrs(right)
        && module.regions(left).len() == module.regions(right).len()
        && result_types(left).eq(result_types(right))
        && module.operand_groups(left).eq(module.operand_groups(right))
        && module.result_groups(left).eq(module.result_groups(right))
        && (operands().eq(module.operands(right).iter().copied())
            || (commutes && module.has(left, Traits::COMMUTATIVE) && are_permuted()))
}

/// What inside the right op stands for what inside the left one.
#[derive(Default)]
struct Pairing {
    values: FxHashMap<Value, Value>,
    blocks: FxHashMap<Block, Block>,
}

impl Pairing {
    fn regions_match(mut self, module: &Module, left: Op, right: Op, commutes: bool) -> bool {
        let mut right_ops = module.pre_order(right).skip(1);
        self.pair_blocks(module, left, right)
            && module.pre_order(left).skip(1).all(|left| {
                right_ops
                    .next()
                    .is_some_and(|right| self.pair_ops(module, left, right, commutes))
            })
            && right_ops.next().is_none()
    }

    fn pair_ops(&mut self, module: &Module, left: Op, right: Op, commutes: bool) -> bool {
        self.values
            .extend(module.results(left).zip(module.results(right)));
        let counterpart = |value| self.values.get(&value).copied().unwrap_or(value);
        let targets = module
            .successors(left)
            .iter()
            .map(|target| self.blocks.get(target));
        module
            .block(left)
            .and_then(|block| self.blocks.get(&block).copied())
            == module.block(right)
            && targets.eq(module.successors(right).iter().map(Some))
            && heads_match(module, left, right, counterpart, commutes)
            && self.pair_blocks(module, left, right)
    }

    fn pair_blocks(&mut self, module: &Module, left: Op, right: Op) -> bool {
        let argument_types = |block| {
            module
                .arguments(block)
                .iter()
                .map(|&argument| module.ty(argument))
        };
        module
            .regions(left)
            .zip(module.regions(right))
            .all(|(left, right)| {
                module.blocks(left).count() == module.blocks(right).count()
                    && module
                        .blocks(left)
                        .zip(module.blocks(right))
                        .all(|(left, right)| {
                            self.blocks.insert(left, right);
                            self.values.extend(
                                module
                                    .arguments(left)
                                    .iter()
                                    .copied()
                                    .zip(module.arguments(right).iter().copied()),
                            );
                            argument_types(left).eq(argument_types(right))
                        })
            })
    }
}
