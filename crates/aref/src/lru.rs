//! A map that stays within a number of bytes by forgetting what was used longest ago.

use std::collections::BTreeMap;
use std::hash::Hash;
use std::sync::Arc;

use rustc_hash::FxHashMap;

pub(crate) struct Lru<K, V> {
    entries: FxHashMap<Arc<K>, Entry<V>>,
    by_last_use: BTreeMap<u64, Arc<K>>,
    clock: u64,
    bytes: usize,
    limit: usize,
}

struct Entry<V> {
    value: V,
    bytes: usize,
    last_use: u64,
}

impl<K: Hash + Eq, V> Lru<K, V> {
    pub fn new(limit: usize) -> Self {
        Self {
            entries: FxHashMap::default(),
            by_last_use: BTreeMap::new(),
            clock: 0,
            bytes: 0,
            limit,
        }
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    pub fn get(&mut self, key: &K) -> Option<&V> {
        let entry = self.entries.get_mut(key)?;
        let key = self.by_last_use.remove(&entry.last_use)?;
        self.clock += 1;
        entry.last_use = self.clock;
        self.by_last_use.insert(self.clock, key);
        Some(&entry.value)
    }

    /// An entry that is over the limit by itself is not kept, and displaces nothing.
    pub fn insert(&mut self, key: K, value: V, bytes: usize) {
        if bytes > self.limit {
            return;
        }
        self.remove(&key);
        while self.bytes + bytes > self.limit
            && let Some((_, oldest)) = self.by_last_use.pop_first()
        {
            self.remove(&oldest);
        }
        let key = Arc::new(key);
        self.clock += 1;
        self.bytes += bytes;
        self.by_last_use.insert(self.clock, Arc::clone(&key));
        self.entries.insert(
            key,
            Entry {
                value,
                bytes,
                last_use: self.clock,
            },
        );
    }

    fn remove(&mut self, key: &K) {
        if let Some(entry) = self.entries.remove(key) {
            self.by_last_use.remove(&entry.last_use);
            self.bytes -= entry.bytes;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_was_used_longest_ago_goes_first() {
        let mut lru = Lru::new(10);
        lru.insert("a", 1, 4);
        lru.insert("b", 2, 4);
        lru.get(&"a");
        lru.insert("c", 3, 4);
        lru.insert("too large", 4, 11);
        lru.insert("c", 5, 6);
        assert_eq!(
            ["a", "b", "c", "too large"].map(|key| lru.get(&key).copied()),
            [Some(1), None, Some(5), None]
        );
        assert_eq!((lru.len(), lru.bytes()), (2, 10));
    }
}
