//! Keeps one of each constant, at the start of the nearest isolated region.
//!
//! A constant that now stands for several, or has left its block, loses its location: no one place would be true.

use std::collections::hash_map::Entry;

use aref_ir::decl::Traits;
use aref_ir::{Attr, Block, InsertPoint, Loc, Module, Op, SideTable, Type};
use rustc_hash::FxHashMap;

use crate::conventions::Conventions;

pub(super) struct Constants {
    root: Op,
    conventions: Conventions,
    /// By the block that it was hoisted to, its dialect, its value and its type.
    kept: FxHashMap<(Block, &'static str, Option<Attr>, Type), Op>,
    is_kept: SideTable<Op, bool>,
    /// Where the constants of a block go, once known.
    homes: SideTable<Block, Option<Block>>,
}

impl Constants {
    pub(super) fn new(module: &Module, root: Op) -> Self {
        let (kept, is_kept, homes) = Default::default();
        Self {
            root,
            conventions: Conventions::of(module),
            kept,
            is_kept,
            homes,
        }
    }

    /// The earlier constant that should replace `op`. If there is none, `op` is hoisted.
    pub(super) fn hoist_or_find(&mut self, module: &mut Module, op: Op) -> Option<Op> {
        let (block, value) = (module.block(op)?, module.results(op).first()?);
        let home = self.home_of(module, block)?;
        let key = (
            home,
            module.decl(op)?.dialect(),
            module.constant(value).cloned(),
            module.ty(value).clone(),
        );
        match self.kept.entry(key) {
            Entry::Occupied(first) => {
                forget_location(module, *first.get());
                return Some(*first.get());
            }
            Entry::Vacant(place) => place.insert(op),
        };
        self.is_kept[op] = true;
        if block != home
            || module
                .previous_op(op)
                .is_some_and(|previous| !self.is_kept[previous])
        {
            module.insert(op, InsertPoint::Start(home));
            if block != home || !self.conventions.hoisting_keeps_location {
                forget_location(module, op);
            }
        }
        None
    }

    fn home_of(&mut self, module: &Module, block: Block) -> Option<Block> {
        let mut outer = block;
        while self.homes[outer].is_none() {
            let owner = module.block_owner(outer)?;
            if owner == self.root || module.may_have(owner, Traits::ISOLATED) {
                self.homes[outer] = Some(module.entry(module.block_region(outer)?)?);
            } else {
                outer = module.block(owner)?;
            }
        }
        self.homes[block] = self.homes[outer];
        self.homes[block]
    }
}

fn forget_location(module: &mut Module, op: Op) {
    module.set_loc(op, Loc::UNKNOWN.placed_like(module.loc(op)));
}
