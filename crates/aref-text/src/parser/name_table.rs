//! A map from names in the source that stays fast when there are very many.
//!
//! Names are mostly used soon after they are defined, or in the same order. So the entries stand in a list, oldest
//! first, and the index that is reached at random has only eight bytes for each.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

pub(super) struct NameTable<'a, T> {
    entries: Vec<(&'a str, T)>,
    index: HashTable<Bucket>,
    /// The entry that [`Self::get_in_order`] found last.
    recent: usize,
}

#[derive(Clone, Copy)]
struct Bucket {
    /// Half of the name's hash, so that the index grows without reading any name.
    hash: u32,
    entry: u32,
}

impl<T> Default for NameTable<'_, T> {
    fn default() -> Self {
        Self {
            entries: Vec::new(),
            index: HashTable::new(),
            recent: 0,
        }
    }
}

impl<'a, T> NameTable<'a, T> {
    pub(super) fn len(&self) -> usize {
        self.entries.len()
    }

    #[inline]
    pub(super) fn get(&self, name: &str) -> Option<&T> {
        self.position(name, hash_of(name))
            .map(|entry| &self.entries[entry].1)
    }

    /// Adds `name`, or returns what it already stands for.
    #[inline]
    pub(super) fn add(&mut self, name: &'a str, value: T) -> Result<(), &T> {
        let hash = hash_of(name);
        if let Some(entry) = self.position(name, hash) {
            return Err(&self.entries[entry].1);
        }
        let bucket = Bucket {
            hash,
            entry: self.entries.len() as u32,
        };
        self.index
            .insert_unique(widen(hash), bucket, |bucket| widen(bucket.hash));
        self.entries.push((name, value));
        Ok(())
    }

    /// Like [`Self::get`], for names that mostly come again in the order that they were added. Those skip the index.
    #[inline]
    pub(super) fn get_in_order(&mut self, name: &str) -> Option<&mut T> {
        let is_named =
            |&entry: &usize| self.entries.get(entry).is_some_and(|(own, _)| *own == name);
        let nearby = [self.recent, self.recent + 1].into_iter().find(is_named);
        self.recent = nearby.or_else(|| self.position(name, hash_of(name)))?;
        Some(&mut self.entries[self.recent].1)
    }

    /// Adds `name`, or changes what it stands for.
    pub(super) fn set(&mut self, name: &'a str, value: T) {
        match self.get_in_order(name) {
            Some(old) => *old = value,
            None => _ = self.add(name, value),
        }
    }

    /// Forgets all but the oldest `kept` names.
    pub(super) fn truncate(&mut self, kept: usize) {
        // Clearing costs as much as the index is large, however few names are in it.
        if kept == 0 && self.entries.len() * 8 > self.index.capacity() {
            self.index.clear();
            self.entries.clear();
        }
        for (entry, (name, _)) in (kept as u32..).zip(self.entries.drain(kept..)) {
            if let Ok(bucket) = self
                .index
                .find_entry(widen(hash_of(name)), |bucket| bucket.entry == entry)
            {
                bucket.remove();
            }
        }
    }

    #[inline]
    fn position(&self, name: &str, hash: u32) -> Option<usize> {
        let is_named =
            |bucket: &Bucket| bucket.hash == hash && self.entries[bucket.entry as usize].0 == name;
        self.index
            .find(widen(hash), is_named)
            .map(|bucket| bucket.entry as usize)
    }
}

#[inline]
fn hash_of(name: &str) -> u32 {
    FxBuildHasher.hash_one(name) as u32
}

/// The index looks at both the lowest and the highest bits.
#[inline]
fn widen(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}
