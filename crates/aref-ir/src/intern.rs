//! A sharded interner that holds its values weakly.
//!
//! Equal values are one object, whichever threads intern them. An entry is evicted by its value's own destructor,
//! so racing drops cannot each leave the job to the other. Nothing is built or dropped under a shard's lock: a
//! destructor takes such a lock itself.

use std::fmt;
use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::Deref;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use crate::dictionary::Entries;
use crate::{AttrKind, TypeKind};

const SHARDS: usize = 16;
/// A shard this small is not worth shrinking.
const MIN_CAPACITY: usize = 64;

/// The home of types and attributes. Clones share it.
///
/// Values compare by identity, so those of different interners are never equal.
#[derive(Clone, Default)]
pub struct Interner {
    pub(crate) types: Arc<Table<TypeKind>>,
    pub(crate) attrs: Arc<Table<AttrKind>>,
    pub(crate) dictionaries: Arc<Table<Entries>>,
}

impl Interner {
    /// How many distinct types, attributes and dictionaries are alive.
    pub fn len(&self) -> usize {
        self.types.len() + self.attrs.len() + self.dictionaries.len()
    }

    /// Whether nothing interned here is alive.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }
}

impl fmt::Debug for Interner {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Interner")
            .field("len", &self.len())
            .finish()
    }
}

struct Entry<T> {
    hash: u64,
    node: Weak<Node<T>>,
}

struct Node<T> {
    value: T,
    hash: u64,
    table: Arc<Table<T>>,
}

pub(crate) struct Table<T> {
    shards: [Mutex<HashTable<Entry<T>>>; SHARDS],
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self {
            shards: std::array::from_fn(|_| Mutex::default()),
        }
    }
}

impl<T> Table<T> {
    fn shard(&self, hash: u64) -> MutexGuard<'_, HashTable<Entry<T>>> {
        // The table inside uses the hash's lowest and highest bits; the shard takes others.
        lock(&self.shards[(hash >> 32) as usize % SHARDS])
    }

    fn len(&self) -> usize {
        self.shards.iter().map(|shard| lock(shard).len()).sum()
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<T: Hash + Eq> Table<T> {
    pub(crate) fn intern(self: &Arc<Self>, value: T) -> Interned<T> {
        let hash = FxBuildHasher.hash_one(&value);
        // Declared before any guard, so that these handles are dropped after it.
        let mut collisions = Vec::new();
        let known = find(&self.shard(hash), hash, &value, &mut collisions);
        if let Some(node) = known {
            return Interned(node);
        }
        let fresh = Arc::new(Node {
            value,
            hash,
            table: Arc::clone(self),
        });
        let mut shard = self.shard(hash);
        let winner = find(&shard, hash, &fresh.value, &mut collisions);
        if winner.is_none() {
            shard.insert_unique(
                hash,
                Entry {
                    hash,
                    node: Arc::downgrade(&fresh),
                },
                |entry| entry.hash,
            );
        }
        drop(shard);
        Interned(winner.unwrap_or(fresh))
    }
}

/// The live node that holds `value`. Other nodes that had to be looked at are parked in `collisions`.
fn find<T: Eq>(
    shard: &HashTable<Entry<T>>,
    hash: u64,
    value: &T,
    collisions: &mut Vec<Arc<Node<T>>>,
) -> Option<Arc<Node<T>>> {
    for node in shard
        .iter_hash(hash)
        .filter(|entry| entry.hash == hash)
        .filter_map(|entry| entry.node.upgrade())
    {
        if node.value == *value {
            return Some(node);
        }
        collisions.push(node);
    }
    None
}

impl<T> Drop for Node<T> {
    fn drop(&mut self) {
        let mut shard = self.table.shard(self.hash);
        if let Ok(entry) =
            shard.find_entry(self.hash, |entry| std::ptr::eq(entry.node.as_ptr(), self))
        {
            entry.remove();
        }
        if shard.capacity() > MIN_CAPACITY.max(shard.len() * 4) {
            let keep = shard.len() * 2;
            shard.shrink_to(keep, |entry| entry.hash);
        }
    }
}

/// A handle to an interned value: compared by identity, hashed by its cached hash.
pub(crate) struct Interned<T>(Arc<Node<T>>);

impl<T> Clone for Interned<T> {
    #[inline]
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}

impl<T> Deref for Interned<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        &self.0.value
    }
}

impl<T> PartialEq for Interned<T> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl<T> Eq for Interned<T> {}

impl<T> Hash for Interned<T> {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.0.hash);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(PartialEq, Eq)]
    struct Colliding(u32);

    impl Hash for Colliding {
        fn hash<H: Hasher>(&self, _: &mut H) {}
    }

    #[test]
    fn an_entry_goes_with_its_last_handle() {
        let table = Arc::new(Table::default());
        let (first, second) = (table.intern("a"), table.intern("a"));
        assert!(first == second);
        drop(first);
        assert_eq!(table.len(), 1);
        drop(second);
        assert_eq!(table.len(), 0);
    }

    #[test]
    fn colliding_values_stay_apart_and_none_leaks_under_racing_drops() {
        let table = Arc::new(Table::default());
        std::thread::scope(|scope| {
            for _ in 0..4 {
                scope.spawn(|| {
                    for round in 0..20_000 {
                        let held = table.intern(Colliding(round % 5));
                        assert!(held == table.intern(Colliding(round % 5)));
                        assert!(*held == Colliding(round % 5));
                    }
                });
            }
        });
        assert_eq!(table.len(), 0);
    }
}
