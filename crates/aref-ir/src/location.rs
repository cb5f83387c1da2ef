//! Where ops come from.
//!
//! Locations are many and short-lived, so each module keeps its own table of them, outside the interner.

use std::borrow::Cow;
use std::fmt;
use std::hash::BuildHasher;
use std::sync::Arc;

use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::{Attr, AttrKind, Module, Position};

/// A handle to two facts: the `loc(...)` that an op prints, and the place in the IR text that it was read from.
///
/// An op built with another's `Loc` inherits both, so messages about lowered ops still point into the input.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Loc {
    entry: u32,
    offset: u32,
}

const NO_OFFSET: u32 = u32::MAX;
/// The entry of an op written without `loc(...)`: its location is its own place in the text.
const AT_OFFSET: u32 = u32::MAX;

impl Loc {
    /// `loc(unknown)`, from no text.
    pub const UNKNOWN: Self = Self {
        entry: 0,
        offset: NO_OFFSET,
    };

    /// The location of something written without `loc(...)`, this many bytes into the module's source.
    #[inline]
    pub fn at_offset(offset: usize) -> Self {
        Self {
            entry: AT_OFFSET,
            offset: offset as u32,
        }
    }

    /// Whether it prints as `loc(unknown)`.
    #[inline]
    pub fn is_unknown(self) -> bool {
        self.entry == Self::UNKNOWN.entry
    }

    /// This `loc(...)`, at the place of `other` in the text.
    #[must_use]
    #[inline]
    pub fn placed_like(self, other: Loc) -> Self {
        if self.entry == AT_OFFSET {
            self
        } else {
            Self {
                offset: other.offset,
                ..self
            }
        }
    }
}

/// A line and column of a named file.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct FilePoint {
    /// As the IR spells it.
    pub file: Arc<str>,
    /// From 1.
    pub line: u32,
    /// As the IR has it.
    pub column: u32,
}

impl fmt::Display for FilePoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file, self.line, self.column)
    }
}

/// What stands inside `loc(...)`. Its parts are [`Loc`]s, or [`Attr`]s where it is itself used as an attribute.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Location<Part = Loc> {
    /// `unknown`
    Unknown,
    /// `"file":1:2`, or `"file":1:2 to 3:4` with the line and column of its end
    File {
        start: FilePoint,
        end: Option<(u32, u32)>,
    },
    /// `"name"(child)`
    Name { name: Arc<str>, child: Part },
    /// `callsite(callee at caller)`
    CallSite { callee: Part, caller: Part },
    /// `fused<metadata>[parts]`
    Fused {
        parts: Box<[Part]>,
        metadata: Option<Attr>,
    },
}

/// Each distinct location of a module, once.
#[derive(Clone)]
pub(crate) struct LocationTable {
    entries: Vec<Location>,
    index: HashTable<u32>,
}

impl LocationTable {
    pub(crate) fn new() -> Self {
        Self {
            entries: vec![Location::Unknown],
            index: HashTable::new(),
        }
    }

    fn find(&self, location: &Location) -> Option<u32> {
        if matches!(location, Location::Unknown) {
            return Some(Loc::UNKNOWN.entry);
        }
        self.index
            .find(FxBuildHasher.hash_one(location), |&entry| {
                self.entries[entry as usize] == *location
            })
            .copied()
    }

    fn add(&mut self, location: Location) -> u32 {
        self.find(&location).unwrap_or_else(|| {
            let entry = self.entries.len() as u32;
            self.entries.push(location);
            let hash = |&entry: &u32| FxBuildHasher.hash_one(&self.entries[entry as usize]);
            self.index.insert_unique(hash(&entry), entry, hash);
            entry
        })
    }
}

/// Locations.
impl Module {
    /// What `loc` prints as.
    pub fn location(&self, loc: Loc) -> Cow<'_, Location> {
        if loc.entry != AT_OFFSET {
            return Cow::Borrowed(&self.locations.entries[loc.entry as usize]);
        }
        Cow::Owned(self.source().map_or(Location::Unknown, |source| {
            let (line, column) = source.line_and_column(loc.offset as usize);
            let start = FilePoint {
                file: source.name().into(),
                line: line as u32,
                column: column as u32,
            };
            Location::File { start, end: None }
        }))
    }

    /// `loc` as an attribute, which outlives the module.
    pub fn location_attr(&self, loc: Loc) -> Attr {
        let location = match self.location(loc).into_owned() {
            Location::Unknown => Location::Unknown,
            Location::File { start, end } => Location::File { start, end },
            Location::Name { name, child } => Location::Name {
                name,
                child: self.location_attr(child),
            },
            Location::CallSite { callee, caller } => Location::CallSite {
                callee: self.location_attr(callee),
                caller: self.location_attr(caller),
            },
            Location::Fused { parts, metadata } => Location::Fused {
                parts: parts.iter().map(|&part| self.location_attr(part)).collect(),
                metadata,
            },
        };
        self.context().attr(AttrKind::Location(Box::new(location)))
    }

    /// A handle that is equal for exactly the `Loc`s that print alike.
    pub fn location_identity(&self, loc: Loc) -> Loc {
        let entry = if loc.entry == AT_OFFSET {
            self.locations.find(&self.location(loc))
        } else {
            Some(loc.entry)
        };
        entry.map_or(loc, |entry| Loc {
            entry,
            offset: NO_OFFSET,
        })
    }

    /// The handle of `location`. Fused parts are flattened, and lose repeats and unknowns.
    pub fn add_location(&mut self, location: Location) -> Loc {
        let location = match location {
            Location::Name { name, child } => Location::Name {
                name,
                child: self.tabled(child),
            },
            Location::CallSite { callee, caller } => Location::CallSite {
                callee: self.tabled(callee),
                caller: self.tabled(caller),
            },
            Location::Fused { parts, metadata } => {
                match (self.flatten(&parts, &metadata).as_slice(), metadata) {
                    ([], None) => return Loc::UNKNOWN,
                    ([only], None) => return *only,
                    ([], metadata) => Location::Fused {
                        parts: Box::new([Loc::UNKNOWN]),
                        metadata,
                    },
                    (parts, metadata) => Location::Fused {
                        parts: parts.into(),
                        metadata,
                    },
                }
            }
            Location::File { start, end } => Location::File {
                end: end.filter(|&end| end != (start.line, start.column)),
                start,
            },
            Location::Unknown => location,
        };
        Loc {
            entry: self.locations.add(location),
            offset: NO_OFFSET,
        }
    }

    /// One location for all of `parts`, at the first one's place in the text.
    pub fn fuse_locations(&mut self, parts: &[Loc]) -> Loc {
        let fused = self.add_location(Location::Fused {
            parts: parts.into(),
            metadata: None,
        });
        fused.placed_like(parts.first().copied().unwrap_or(Loc::UNKNOWN))
    }

    /// Where in the IR text `loc` was read.
    pub fn position(&self, loc: Loc) -> Option<Position> {
        self.source()
            .filter(|_| loc.offset != NO_OFFSET)
            .map(|source| Position::new(source, loc.offset as usize))
    }

    /// The innermost file and line that a written `loc(...)` names.
    pub fn origin(&self, loc: Loc) -> Option<FilePoint> {
        self.find_written(loc, |part| {
            if let Location::File { start, .. } = part {
                Some(start.clone())
            } else {
                None
            }
        })
    }

    /// The first name in a written `loc(...)`, which is that of a variable in the kernel's source.
    pub fn name_in(&self, loc: Loc) -> Option<&str> {
        self.find_written(loc, |part| {
            if let Location::Name { name, .. } = part {
                Some(&**name)
            } else {
                None
            }
        })
    }

    /// Asks `loc` and its parts in the order that they are printed, each once, until one answers.
    fn find_written<'a, T>(
        &'a self,
        loc: Loc,
        ask: impl Fn(&'a Location) -> Option<T>,
    ) -> Option<T> {
        let mut pending = vec![loc];
        let mut seen = FxHashSet::default();
        while let Some(loc) = pending.pop() {
            let Some(part) = self
                .locations
                .entries
                .get(loc.entry as usize)
                .filter(|_| seen.insert(loc))
            else {
                continue;
            };
            if let Some(answer) = ask(part) {
                return Some(answer);
            }
            match part {
                Location::Name { child, .. } => pending.push(*child),
                Location::CallSite { callee, caller } => pending.extend([*caller, *callee]),
                Location::Fused { parts, .. } => pending.extend(parts.iter().rev()),
                Location::Unknown | Location::File { .. } => {}
            }
        }
        None
    }

    /// What `loc` of `from`, a module of the same source, is here. `known` remembers earlier answers.
    pub(crate) fn import_location(
        &mut self,
        from: &Module,
        loc: Loc,
        known: &mut FxHashMap<u32, u32>,
    ) -> Loc {
        let Some(location) = from.locations.entries.get(loc.entry as usize) else {
            return loc;
        };
        if let Some(&entry) = known.get(&loc.entry) {
            return Loc { entry, ..loc };
        }
        let mut copy = location.clone();
        let mut import = |part: &mut Loc| *part = self.import_location(from, *part, known);
        match &mut copy {
            Location::Name { child, .. } => import(child),
            Location::CallSite { callee, caller } => [callee, caller].into_iter().for_each(import),
            Location::Fused { parts, .. } => parts.iter_mut().for_each(import),
            Location::Unknown | Location::File { .. } => {}
        }
        let entry = self.locations.add(copy);
        known.insert(loc.entry, entry);
        Loc { entry, ..loc }
    }

    /// `loc` as a part of another location: in the table, and with no place in the text.
    fn tabled(&mut self, loc: Loc) -> Loc {
        let entry = match loc.entry {
            AT_OFFSET => self.locations.add(self.location(loc).into_owned()),
            entry => entry,
        };
        Loc {
            entry,
            offset: NO_OFFSET,
        }
    }

    fn flatten(&mut self, parts: &[Loc], outer: &Option<Attr>) -> Vec<Loc> {
        let mut flat = Vec::new();
        for &part in parts {
            let part = self.tabled(part);
            match &self.locations.entries[part.entry as usize] {
                Location::Fused { parts, metadata } if metadata == outer => {
                    flat.extend_from_slice(parts)
                }
                Location::Unknown => {}
                _ => flat.push(part),
            }
        }
        let mut seen = FxHashSet::default();
        flat.retain(|&part| seen.insert(part));
        flat
    }
}
