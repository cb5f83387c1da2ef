//! Finished pipeline results, by everything that decides them.
//!
//! Keys are compared in full, text included, so a hash collision cannot return another input's result. The lock is
//! held only to look up and to store.

use std::fmt;
use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::{Arc, Mutex};

use aref_ir::Source;
use aref_text::PrintOptions;
use rustc_hash::FxBuildHasher;

use crate::lru::Lru;
use crate::{Job, Output, ParseOptions, lock};

/// What an entry costs besides its texts, roughly.
const ENTRY_OVERHEAD_BYTES: usize = 512;

/// The results of [`Session::compile`](crate::Session::compile), within a limit in bytes. Those that were used longest
/// ago go first. Failures are not kept.
pub struct ResultCache {
    limit: usize,
    state: Mutex<State>,
}

struct State {
    results: Lru<Key, Entry>,
    hits: u64,
    misses: u64,
}

struct Entry {
    output: Arc<Output>,
    /// The name of the input, if it shows in the output or in a warning.
    only_for: Option<Box<str>>,
}

/// How full a [`ResultCache`] is, and how well it has served.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CacheUsage {
    /// The results that it holds.
    pub entries: usize,
    /// Their size, inputs included.
    pub bytes: usize,
    /// Look-ups that found a result.
    pub hits: u64,
    /// Look-ups that found none.
    pub misses: u64,
}

#[derive(PartialEq, Eq, Hash)]
pub(crate) struct Key {
    content: Content,
    parse: ParseOptions,
    pipeline: String,
    verify_each: bool,
    print: PrintOptions,
}

/// A text with its hash, which is worked out before the lock is taken.
struct Content {
    source: Arc<Source>,
    hash: u64,
}

impl PartialEq for Content {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.source, &other.source) || self.source.text() == other.source.text()
    }
}

impl Eq for Content {}

impl Hash for Content {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.hash);
    }
}

impl ResultCache {
    pub(crate) fn new(limit: usize) -> Self {
        Self {
            limit,
            state: Mutex::new(State {
                results: Lru::new(limit),
                hits: 0,
                misses: 0,
            }),
        }
    }

    /// Forgets every result.
    pub fn clear(&self) {
        let forgotten = std::mem::replace(&mut lock(&self.state).results, Lru::new(self.limit));
        drop(forgotten);
    }

    /// How full it is, and how well it has served.
    pub fn usage(&self) -> CacheUsage {
        let state = lock(&self.state);
        CacheUsage {
            entries: state.results.len(),
            bytes: state.results.bytes(),
            hits: state.hits,
            misses: state.misses,
        }
    }

    /// `None` if the cache is off.
    pub(crate) fn key(&self, source: &Arc<Source>, job: &Job) -> Option<Key> {
        (self.limit > 0).then(|| Key {
            content: Content {
                source: Arc::clone(source),
                hash: FxBuildHasher.hash_one(source.text()),
            },
            parse: job.parse.clone(),
            pipeline: job.pipeline.to_string(),
            verify_each: job.verify_each,
            print: job.print,
        })
    }

    pub(crate) fn get(&self, key: &Key) -> Option<Arc<Output>> {
        let mut state = lock(&self.state);
        let suits = |entry: &&Entry| {
            entry
                .only_for
                .as_deref()
                .is_none_or(|name| name == key.content.source.name())
        };
        let output = state
            .results
            .get(key)
            .filter(suits)
            .map(|entry| Arc::clone(&entry.output));
        *if output.is_some() {
            &mut state.hits
        } else {
            &mut state.misses
        } += 1;
        output
    }

    pub(crate) fn insert(&self, key: Key, output: Arc<Output>) {
        let source = &key.content.source;
        let only_for =
            (key.print.debug_info || !output.warnings.is_empty()).then(|| source.name().into());
        let warnings: usize = output
            .warnings
            .iter()
            .map(|warning| warning.to_string().len())
            .sum();
        let texts = source.text().len() + key.pipeline.len() + output.text.capacity() + warnings;
        lock(&self.state).results.insert(
            key,
            Entry { output, only_for },
            texts + ENTRY_OVERHEAD_BYTES,
        );
    }
}

impl fmt::Debug for ResultCache {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.usage().fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Session;

    #[test]
    fn inputs_with_one_hash_keep_their_own_results() {
        let (session, cache, job) = (Session::new(), ResultCache::new(1 << 20), Job::default());
        let [first, second] =
            ["module @first {}", "module @other {}"].map(|text| Source::new("k.mlir", text));
        let colliding = |source: &Arc<Source>| Key {
            content: Content {
                source: Arc::clone(source),
                hash: 0,
            },
            ..cache.key(source, &job).unwrap()
        };
        cache.insert(colliding(&first), session.compile(&first, &job).unwrap());
        assert!(cache.get(&colliding(&second)).is_none());
        cache.insert(colliding(&second), session.compile(&second, &job).unwrap());
        assert!(
            cache
                .get(&colliding(&first))
                .unwrap()
                .text
                .contains("@first")
        );
    }
}
