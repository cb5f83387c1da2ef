//! The ops that dominate the one at hand, by hash. Leaving a block undoes what it added.

use aref_ir::Op;
use hashbrown::HashTable;

/// Half a hash is kept with each op, so that the table grows without visiting any.
#[derive(Clone, Copy)]
struct Entry {
    hash: u32,
    op: Op,
}

#[derive(Default)]
pub(super) struct Known {
    table: HashTable<Entry>,
    added: Vec<Entry>,
}

impl Known {
    #[inline]
    pub(super) fn find(&self, hash: u32, mut is_equal: impl FnMut(Op) -> bool) -> Option<Op> {
        self.table
            .find(widen(hash), |entry| {
                entry.hash == hash && is_equal(entry.op)
            })
            .map(|entry| entry.op)
    }

    #[inline]
    pub(super) fn insert(&mut self, hash: u32, op: Op) {
        self.table
            .insert_unique(widen(hash), Entry { hash, op }, |entry| widen(entry.hash));
        self.added.push(Entry { hash, op });
    }

    pub(super) fn remove(&mut self, hash: u32, op: Op) {
        if let Ok(found) = self.table.find_entry(widen(hash), |entry| entry.op == op) {
            found.remove();
        }
    }

    pub(super) fn mark(&self) -> usize {
        self.added.len()
    }

    pub(super) fn forget_since(&mut self, mark: usize) {
        while self.added.len() > mark {
            let Some(Entry { hash, op }) = self.added.pop() else {
                break;
            };
            self.remove(hash, op);
        }
    }
}

/// The table looks at both the lowest and the highest bits.
#[inline]
fn widen(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}
