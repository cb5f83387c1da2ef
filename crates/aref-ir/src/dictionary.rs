//! Attributes by name, as ops carry them.

use std::fmt;

use smallvec::SmallVec;
use smol_str::SmolStr;

use crate::intern::Interned;
use crate::{Attr, Context};

/// One entry of a [`Dictionary`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct NamedAttr {
    name: SmolStr,
    value: Attr,
}

impl NamedAttr {
    /// An entry.
    #[inline]
    pub fn new(name: &str, value: Attr) -> Self {
        Self {
            name: SmolStr::new(name),
            value,
        }
    }

    /// Its key.
    #[inline]
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its value.
    #[inline]
    pub fn value(&self) -> &Attr {
        &self.value
    }
}

/// Inline, so that looking up a dictionary that is already interned allocates nothing.
pub(crate) type Entries = SmallVec<[NamedAttr; 4]>;

/// An interned set of attributes, sorted by name. Cloning, comparing and hashing take constant time.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Dictionary(Option<Interned<Entries>>);

impl Dictionary {
    /// The dictionary of these entries. Of two with one name, the later stays.
    pub fn new(context: &Context, entries: impl IntoIterator<Item = NamedAttr>) -> Self {
        let mut entries: Entries = entries.into_iter().collect();
        if !entries.is_sorted_by(|a, b| a.name() < b.name()) {
            entries.reverse();
            entries.sort_by(|a, b| a.name().cmp(b.name()));
            entries.dedup_by(|a, b| a.name == b.name);
        }
        Self((!entries.is_empty()).then(|| context.interner().dictionaries.intern(entries)))
    }

    /// The entries, sorted by name.
    #[inline]
    pub fn entries(&self) -> &[NamedAttr] {
        self.0.as_ref().map_or(&[], |entries| entries)
    }

    /// Whether it has no entry.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    /// The value under `name`.
    #[inline]
    pub fn get(&self, name: &str) -> Option<&Attr> {
        self.entries()
            .iter()
            .find(|entry| entry.name() == name)
            .map(NamedAttr::value)
    }

    /// A copy with these entries added or replaced.
    #[must_use]
    pub fn with(&self, context: &Context, added: impl IntoIterator<Item = NamedAttr>) -> Self {
        Self::new(context, self.entries().iter().cloned().chain(added))
    }

    /// A copy with only the entries that `keep` accepts.
    #[must_use]
    pub fn filtered(&self, context: &Context, keep: impl Fn(&NamedAttr) -> bool) -> Self {
        if self.entries().iter().all(&keep) {
            return self.clone();
        }
        Self::new(
            context,
            self.entries().iter().filter(|entry| keep(entry)).cloned(),
        )
    }
}

impl fmt::Debug for Dictionary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map()
            .entries(
                self.entries()
                    .iter()
                    .map(|entry| (entry.name(), entry.value())),
            )
            .finish()
    }
}
