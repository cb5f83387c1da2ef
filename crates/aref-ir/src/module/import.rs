//! Exact copies of ops from another module.
//!
//! Unlike a [clone](Module::clone_op), an import keeps the order of use lists, which a later pass may depend on.

use rustc_hash::FxHashMap;

use super::uses::Link;
use super::{BlockData, OpData, RegionData, ValueData};
use crate::handles::{Slot, Span};
use crate::{Block, Handle, InsertPoint, Module, Op, Region, SideTable, Value, ValueDef};

/// The objects of one kind to copy, and the handle that each will get.
struct Renumbering<H> {
    originals: Vec<H>,
    copies: SideTable<H, Option<H>>,
    first_copy: usize,
}

impl<H: Handle> Renumbering<H> {
    fn starting_at(first_copy: usize) -> Self {
        Self {
            originals: Vec::new(),
            copies: SideTable::default(),
            first_copy,
        }
    }

    #[inline]
    fn add(&mut self, original: H) {
        self.copies[original] = Some(H::from_index(self.first_copy + self.originals.len()));
        self.originals.push(original);
    }

    /// `None` also for what is outside the copied ops.
    #[inline]
    fn optional(&self, original: Option<H>) -> Option<H> {
        self.copies[original?]
    }

    #[inline]
    fn get(&self, original: H) -> H {
        self.copies[original].expect("imported ops refer to nothing outside them")
    }

    #[inline]
    fn span(&self, originals: Span<H>) -> Span<H> {
        let start = self.optional(originals.first()).map_or(0, H::index);
        Span::new(start..start + originals.len())
    }
}

impl Module {
    /// Copies `roots` from another module of the same source, and inserts each at `point`.
    pub(super) fn import(&mut self, from: &Module, roots: &[Op], point: InsertPoint) {
        let mut ops = Renumbering::<Op>::starting_at(self.ops.len());
        let mut regions = Renumbering::<Region>::starting_at(self.regions.len());
        let mut blocks = Renumbering::<Block>::starting_at(self.blocks.len());
        let mut values = Renumbering::<Value>::starting_at(self.values.len());
        let mut slots = Renumbering::<Slot>::starting_at(self.operands.len());
        for op in roots.iter().flat_map(|&root| from.pre_order(root)) {
            ops.add(op);
            from.ops[op].operands.for_each(|slot| slots.add(slot));
            from.results(op).for_each(|result| values.add(result));
            from.regions(op).for_each(|region| regions.add(region));
            for block in from.regions(op).flat_map(|region| from.blocks(region)) {
                blocks.add(block);
                from.arguments(block)
                    .iter()
                    .for_each(|&argument| values.add(argument));
            }
        }

        // A use list may also run through ops that are in no block, which are not copied.
        let copied_use = |start: Option<Slot>, next: fn(&Link) -> Option<Slot>| {
            std::iter::successors(start, |&slot| next(&from.links[slot]))
                .find_map(|slot| slots.optional(Some(slot)))
        };
        let mut locations = FxHashMap::default();
        self.reserve(ops.originals.len());
        self.blocks.items.extend(
            blocks
                .originals
                .iter()
                .map(|&block| &from.blocks[block])
                .map(|data| BlockData {
                    arguments: data
                        .arguments
                        .iter()
                        .map(|&argument| values.get(argument))
                        .collect(),
                    first: ops.optional(data.first),
                    last: ops.optional(data.last),
                    region: regions.optional(data.region),
                    previous: blocks.optional(data.previous),
                    next: blocks.optional(data.next),
                    newest_branch: None,
                }),
        );
        for &op in &ops.originals {
            let data = &from.ops[op];
            let successors = from.successors(op).iter().map(|&block| blocks.get(block));
            let block = blocks.optional(data.block);
            let copy = OpData {
                loc: self.import_location(from, data.loc, &mut locations),
                operands: slots.span(data.operands),
                results: values.span(data.results),
                regions: regions.span(data.regions),
                successors: self.add_successors(ops.get(op), successors),
                block,
                previous: block.and(ops.optional(data.previous)),
                next: block.and(ops.optional(data.next)),
                ..data.clone()
            };
            self.ops.push(copy);
        }
        for data in values.originals.iter().map(|&value| &from.values[value]) {
            let def = match data.def {
                ValueDef::Result(op, index) => ValueDef::Result(ops.get(op), index),
                ValueDef::Argument(block, index) => ValueDef::Argument(blocks.get(block), index),
            };
            let loc = self.import_location(from, data.loc, &mut locations);
            self.values.push(ValueData {
                def,
                loc,
                newest_use: copied_use(data.newest_use, |link| link.older),
                ..data.clone()
            });
        }
        for &slot in &slots.originals {
            let Link {
                owner,
                newer,
                older,
                group,
            } = from.links[slot];
            let (newer, older) = (
                copied_use(newer, |link| link.newer),
                copied_use(older, |link| link.older),
            );
            self.operands.push(values.get(from.operands[slot]));
            self.links.push(Link {
                owner: ops.get(owner),
                newer,
                older,
                group,
            });
        }
        self.regions.items.extend(
            regions
                .originals
                .iter()
                .map(|&region| &from.regions[region])
                .map(|data| RegionData {
                    first: blocks.optional(data.first),
                    last: blocks.optional(data.last),
                    owner: ops.optional(data.owner),
                }),
        );
        roots
            .iter()
            .for_each(|&root| self.insert(ops.get(root), point));
    }
}
