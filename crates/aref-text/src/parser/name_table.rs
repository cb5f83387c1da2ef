//! A map from names in the source that stays fast when there are very many.
//!
//! Names are mostly numbered in order, and used soon after they are defined. So those that differ only in their last
//! digit are one family, and the index that is reached at random has eight bytes for each family.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

pub(super) struct NameTable<'a, T> {
    /// Oldest first, as are the families.
    entries: Vec<Entry<T>>,
    families: Vec<Family<'a>>,
    index: HashTable<Bucket>,
}

struct Entry<T> {
    value: T,
    family: u32,
    member: u8,
}

/// One for each digit, and one for the name that ends in none.
const MEMBERS: usize = 11;
const NO_ENTRY: u32 = u32::MAX;

struct Family<'a> {
    stem: &'a str,
    entries: [u32; MEMBERS],
}

#[derive(Clone, Copy)]
struct Bucket {
    /// Half of the stem's hash, so that the index grows without reading any name.
    hash: u32,
    family: u32,
}

impl<T> Default for NameTable<'_, T> {
    fn default() -> Self {
        Self {
            entries: Vec::new(),
            families: Vec::new(),
            index: HashTable::new(),
        }
    }
}

impl<'a, T> NameTable<'a, T> {
    pub(super) fn len(&self) -> usize {
        self.entries.len()
    }

    #[inline]
    pub(super) fn get(&self, name: &str) -> Option<&T> {
        let (stem, member) = split(name);
        let family = self.family(stem, hash_of(stem))?;
        let entry = self.families[family as usize].entries[member];
        self.entries.get(entry as usize).map(|entry| &entry.value)
    }

    /// Adds `name`, or returns what it already stands for.
    #[inline]
    pub(super) fn add(&mut self, name: &'a str, value: T) -> Result<(), &T> {
        self.try_add(name, value).map_err(|(old, _)| &*old)
    }

    /// Adds `name`, or changes what it stands for.
    pub(super) fn set(&mut self, name: &'a str, value: T) {
        if let Err((old, value)) = self.try_add(name, value) {
            *old = value;
        }
    }

    #[inline]
    fn try_add(&mut self, name: &'a str, value: T) -> Result<(), (&mut T, T)> {
        let (stem, member) = split(name);
        let hash = hash_of(stem);
        let family = self
            .family(stem, hash)
            .unwrap_or_else(|| self.add_family(stem, hash));
        let entry = &mut self.families[family as usize].entries[member];
        if *entry != NO_ENTRY {
            return Err((&mut self.entries[*entry as usize].value, value));
        }
        *entry = self.entries.len() as u32;
        self.entries.push(Entry {
            value,
            family,
            member: member as u8,
        });
        Ok(())
    }

    fn add_family(&mut self, stem: &'a str, hash: u32) -> u32 {
        let family = self.families.len() as u32;
        self.families.push(Family {
            stem,
            entries: [NO_ENTRY; MEMBERS],
        });
        self.index
            .insert_unique(widen(hash), Bucket { hash, family }, |bucket| {
                widen(bucket.hash)
            });
        family
    }

    /// Forgets all but the oldest `kept` names.
    pub(super) fn truncate(&mut self, kept: usize) {
        // Clearing costs as much as the index is large, however few families are in it.
        if kept == 0 && self.families.len() * 8 > self.index.capacity() {
            self.index.clear();
            self.families.clear();
            self.entries.clear();
        }
        for entry in self.entries.drain(kept..) {
            self.families[entry.family as usize].entries[usize::from(entry.member)] = NO_ENTRY;
        }
        while let Some(Family { stem, .. }) = self
            .families
            .pop_if(|last| last.entries == [NO_ENTRY; MEMBERS])
        {
            let is_popped = |bucket: &Bucket| bucket.family as usize == self.families.len();
            if let Ok(bucket) = self.index.find_entry(widen(hash_of(stem)), is_popped) {
                bucket.remove();
            }
        }
    }

    #[inline]
    fn family(&self, stem: &str, hash: u32) -> Option<u32> {
        let has_stem = |bucket: &Bucket| {
            bucket.hash == hash && are_equal(self.families[bucket.family as usize].stem, stem)
        };
        self.index
            .find(widen(hash), has_stem)
            .map(|bucket| bucket.family)
    }
}

/// The stem of the family of `name`, and which member it is.
#[inline]
fn split(name: &str) -> (&str, usize) {
    match name.as_bytes().last() {
        Some(digit @ b'0'..=b'9') => (&name[..name.len() - 1], usize::from(digit - b'0')),
        _ => (name, MEMBERS - 1),
    }
}

/// Names are so short that a call of `memcmp` costs more than this loop.
#[inline]
fn are_equal(a: &str, b: &str) -> bool {
    a.len() == b.len() && a.bytes().zip(b.bytes()).all(|(a, b)| a == b)
}

#[inline]
fn hash_of(stem: &str) -> u32 {
    FxBuildHasher.hash_one(stem) as u32
}

/// The index looks at both the lowest and the highest bits.
#[inline]
fn widen(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_of_one_family_come_and_go_one_by_one() {
        let (mut table, names) = (NameTable::default(), ["%a", "%a1", "%a10", "%a2", "%b7"]);
        for (index, name) in names.into_iter().enumerate() {
            assert_eq!(table.add(name, index), Ok(()));
        }
        assert_eq!(table.add("%a1", 9), Err(&1));
        table.truncate(2);
        table.set("%b7", 7);
        table.set("%a", 8);
        let values = names.map(|name| table.get(name).copied());
        assert_eq!(values, [Some(8), Some(1), None, None, Some(7)]);
    }
}
