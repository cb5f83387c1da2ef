//! Deep copies of ops.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::{Block, InsertPoint, Module, Op, Value};

/// What stands for what in a copy. Anything not mapped stands for itself.
#[derive(Clone, Debug, Default)]
pub struct Mapping {
    values: FxHashMap<Value, Value>,
    blocks: FxHashMap<Block, Block>,
}

impl Mapping {
    /// Makes copies use `new` where the original uses `old`.
    pub fn insert(&mut self, old: Value, new: Value) {
        self.values.insert(old, new);
    }

    /// What stands for `value`.
    pub fn value(&self, value: Value) -> Value {
        self.values.get(&value).copied().unwrap_or(value)
    }

    fn block(&self, block: Block) -> Block {
        self.blocks.get(&block).copied().unwrap_or(block)
    }
}

/// Copying.
impl Module {
    /// A copy of `root` and all that is in it, in no block yet. `mapping` learns the copy of each value.
    pub fn clone_op(&mut self, root: Op, mapping: &mut Mapping) -> Op {
        let originals: SmallVec<[Op; 4]> = self.pre_order(root).collect();
        let copies: SmallVec<[Op; 4]> = originals
            .iter()
            .map(|&op| self.clone_shell(op, mapping))
            .collect();
        // Operands and branches come last, since they may refer to what stands later.
        for (&original, &copy) in originals.iter().zip(&copies) {
            let operands = self.grouped_operands(original);
            self.replace_slots(
                copy,
                operands
                    .into_iter()
                    .map(|(group, value)| (group, mapping.value(value))),
            );
            for index in 0..self.successors(copy).len() {
                self.set_successor(copy, index, mapping.block(self.successors(original)[index]));
            }
            if let Some(block) = self.block(original).filter(|_| original != root) {
                self.insert(copy, InsertPoint::End(mapping.block(block)));
            }
        }
        copies[0]
    }

    /// A copy of `op` with no operands, whose blocks have their arguments but no ops.
    fn clone_shell(&mut self, op: Op, mapping: &mut Mapping) -> Op {
        let results: SmallVec<[_; 2]> = self
            .result_groups(op)
            .zip(self.results(op).map(|result| self.ty(result).clone()))
            .collect();
        let regions: SmallVec<[_; 2]> = self.regions(op).map(|_| self.create_region()).collect();
        for (original, &region) in self.regions(op).zip(&regions) {
            for block in self.blocks(original).collect::<SmallVec<[_; 2]>>() {
                let copy = self.add_block(region);
                mapping.blocks.insert(block, copy);
                for argument in self.blocks[block].arguments.clone() {
                    let (ty, loc) = (self.ty(argument).clone(), self.value_loc(argument));
                    mapping.insert(argument, self.add_argument(copy, ty, loc));
                }
            }
        }
        let (name, attrs, successors) = (
            self.op_name(op).clone(),
            self.attrs(op).clone(),
            self.successors(op).to_vec(),
        );
        let copy = self.assemble(
            name,
            self.loc(op),
            attrs,
            std::iter::empty(),
            results.into_iter(),
            &regions,
            &successors,
        );
        for (original, result) in self.results(op).zip(self.results(copy)) {
            self.values[result].loc = self.values[original].loc;
            mapping.insert(original, result);
        }
        copy
    }
}
