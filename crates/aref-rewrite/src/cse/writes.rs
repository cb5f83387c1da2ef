//! Whether something may write between two reads of one block. Each op of the block is looked at once at most.

use aref_ir::decl::{EffectKinds, Traits};
use aref_ir::{Module, Op, Walk};

use crate::conventions::Conventions;

/// The resource of an effect on memory in general.
const ANY_RESOURCE: &str = "";

#[derive(Default)]
pub(super) struct Writes {
    /// The last op of the block that was looked at.
    scanned: Option<Op>,
    /// For each resource, the last op up to there that writes to it.
    latest: Vec<(&'static str, Op)>,
}

impl Writes {
    /// `read` must not come before that of an earlier call.
    pub(super) fn come_between(
        &mut self,
        module: &Module,
        first: Op,
        read: Op,
        conventions: Conventions,
    ) -> bool {
        let block_start = || module.block(read).and_then(|block| module.first_op(block));
        let mut next = self
            .scanned
            .map_or_else(block_start, |op| module.next_op(op));
        while let Some(op) = next.filter(|&op| op != read) {
            self.record(module, op);
            (self.scanned, next) = (Some(op), module.next_op(op));
        }
        let is_read = |written: &str| {
            let mut resources = module
                .own_effects(read)
                .into_iter()
                .flatten()
                .map(|effect| effect.resource);
            written == ANY_RESOURCE
                || resources.any(|resource| resource == written || resource == ANY_RESOURCE)
        };
        let mut later = self
            .latest
            .iter()
            .filter(|&&(_, writer)| module.is_before(first, writer));
        later.any(|(resource, _)| !conventions.separates_resources || is_read(resource))
    }

    fn record(&mut self, module: &Module, op: Op) {
        let mut walk = Walk::new(op);
        while let Some(inner) = walk.next_entered(module) {
            let Some(effects) = module.own_effects(inner) else {
                return self.note(ANY_RESOURCE, op);
            };
            effects
                .filter(|effect| effect.kind == EffectKinds::WRITE)
                .for_each(|write| self.note(write.resource, op));
            if !module.has(inner, Traits::RECURSIVE_EFFECTS) {
                walk.skip_nested();
            }
        }
    }

    fn note(&mut self, resource: &'static str, writer: Op) {
        self.latest.retain(|&(known, _)| known != resource);
        self.latest.push((resource, writer));
    }
}
