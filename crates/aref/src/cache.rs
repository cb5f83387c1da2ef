//! Finished pipeline results, by everything that decides them.
//!
//! Keys are compared in full, text included, so a hash collision cannot return another input's result. The lock is
//! held only to look up and to store.

use std::fmt;
use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::{Arc, Mutex};

use aref_ir::Source;
use aref_text::PrintOptions;
use lru::LruCache;
use rustc_hash::FxBuildHasher;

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
    results: LruCache<Key, Entry, FxBuildHasher>,
    /// The sum of the sizes of `results`.
    bytes: usize,
    hits: u64,
    misses: u64,
}

struct Entry {
    output: Arc<Output>,
    bytes: usize,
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
    run_reproducer: bool,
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
                results: LruCache::unbounded_with_hasher(FxBuildHasher),
                bytes: 0,
                hits: 0,
                misses: 0,
            }),
        }
    }

    /// Forgets every result.
    pub fn clear(&self) {
        let mut state = lock(&self.state);
        state.results = LruCache::unbounded_with_hasher(FxBuildHasher);
        state.bytes = 0;
    }

    /// How full it is, and how well it has served.
    pub fn usage(&self) -> CacheUsage {
        let state = lock(&self.state);
        CacheUsage {
            entries: state.results.len(),
            bytes: state.bytes,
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
            run_reproducer: job.run_reproducer,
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

    /// A result that is over the limit by itself is not kept, and displaces nothing.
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
        let bytes = texts + ENTRY_OVERHEAD_BYTES;
        if bytes > self.limit {
            return;
        }
        let mut state = lock(&self.state);
        state.bytes += bytes;
        if let Some(replaced) = state.results.put(
            key,
            Entry {
                output,
                bytes,
                only_for,
            },
        ) {
            state.bytes -= replaced.bytes;
        }
        while state.bytes > self.limit
            && let Some((_, oldest)) = state.results.pop_lru()
        {
            state.bytes -= oldest.bytes;
        }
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
    fn what_was_used_longest_ago_goes_first() {
        let session = Session::new().with_cache_limit(3 * ENTRY_OVERHEAD_BYTES - 1);
        let is_hit = |name: &str| {
            let hits = session.cache().usage().hits;
            let source = Source::new("k.mlir", format!("module @{name} {{}}"));
            session.compile(&source, &Job::default()).unwrap();
            session.cache().usage().hits > hits
        };
        let too_large = "x".repeat(3 * ENTRY_OVERHEAD_BYTES);
        let hits = ["a", "b", "a", "c", &too_large, "a", "c", "b"].map(is_hit);
        assert_eq!(hits, [false, false, true, false, false, true, true, false]);
    }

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
