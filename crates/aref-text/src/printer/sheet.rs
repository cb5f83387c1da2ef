//! Text with holes for types, attributes and locations.

use std::hash::BuildHasher;

use aref_ir::syntax::{Item, Style};
use aref_ir::{Attr, Dictionary, Loc, Type};
use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

/// What fills a hole. A table owns its keys; looking one up borrows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Filler<T, A, D> {
    Type(T, Style),
    Attr(A, Style),
    /// The entries whose bit is set; those past the 64th always.
    Dictionary(D, u64),
    Location(Loc),
    /// A location that is written in place, though it is given an alias too. That is how MLIR treats arguments.
    InlineLocation(Loc),
}

pub(super) type Key = Filler<Type, Attr, Dictionary>;
pub(super) type KeyRef<'a> = Filler<&'a Type, &'a Attr, &'a Dictionary>;

macro_rules! map_key {
    ($key:expr, |$part:ident| $mapped:expr) => {
        match $key {
            Filler::Type($part, style) => Filler::Type($mapped, *style),
            Filler::Attr($part, style) => Filler::Attr($mapped, *style),
            Filler::Dictionary($part, shown) => Filler::Dictionary($mapped, *shown),
            Filler::Location(loc) => Filler::Location(*loc),
            Filler::InlineLocation(loc) => Filler::InlineLocation(*loc),
        }
    };
}

impl Key {
    #[inline]
    pub(super) fn borrowed(&self) -> KeyRef<'_> {
        map_key!(self, |part| part)
    }
}

impl<'a> KeyRef<'a> {
    #[inline]
    pub(super) fn of(item: Item<'a>, style: Style) -> Self {
        match item {
            Item::Type(ty) => Self::Type(ty, style),
            Item::Attr(attr) => Self::Attr(attr, style),
        }
    }

    pub(super) fn item(self) -> Option<(Item<'a>, Style)> {
        match self {
            Self::Type(ty, style) => Some((Item::Type(ty), style)),
            Self::Attr(attr, style) => Some((Item::Attr(attr), style)),
            _ => None,
        }
    }
}

/// Distinct keys, numbered in the order that they were first met. Aliases are numbered in that order too.
#[derive(Default)]
pub(super) struct Keys {
    pub list: Vec<Key>,
    index: HashTable<u32>,
}

impl Keys {
    #[inline]
    pub(super) fn id(&mut self, key: KeyRef<'_>) -> u32 {
        let hash = FxBuildHasher.hash_one(key);
        if let Some(&id) = self.index.find(hash, |&id| self.list[id as usize].borrowed() == key) {
            return id;
        }
        let id = self.list.len() as u32;
        self.list.push(map_key!(&key, |part| (*part).clone()));
        self.index.insert_unique(hash, id, |&id| FxBuildHasher.hash_one(self.list[id as usize].borrowed()));
        id
    }
}

#[derive(Clone, Copy)]
pub(super) struct Hole {
    /// Where in the text it is.
    pub offset: usize,
    pub key: u32,
}

#[derive(Default)]
pub(super) struct Stencil {
    pub text: String,
    pub holes: Vec<Hole>,
}

impl Stencil {
    #[inline]
    pub(super) fn hole(&mut self, key: u32) {
        self.holes.push(Hole { offset: self.text.len(), key });
    }

    /// `head`, its text with each hole filled, and `tail`. The text grows where it is, from the back, since it may be
    /// most of the memory in use.
    pub(super) fn fill<'a>(self, head: &str, filling: impl Fn(u32) -> &'a str, tail: &str) -> String {
        let mut bytes = self.text.into_bytes();
        let mut unmoved = bytes.len();
        let mut end = head.len() + unmoved + self.holes.iter().map(|hole| filling(hole.key).len()).sum::<usize>();
        // One more byte lets a caller add a newline without moving it all.
        bytes.reserve_exact(end - unmoved + tail.len() + 1);
        bytes.resize(end, 0);
        let pieces = self.holes.iter().rev().map(|hole| (hole.offset, filling(hole.key)));
        for (offset, piece) in pieces.chain([(0, head)]) {
            end -= unmoved - offset;
            bytes.copy_within(offset..unmoved, end);
            end -= piece.len();
            bytes[end..][..piece.len()].copy_from_slice(piece.as_bytes());
            unmoved = offset;
        }
        bytes.extend_from_slice(tail.as_bytes());
        String::from_utf8(bytes).expect("holes stand between characters")
    }
}

/// Printed ops, and the keys that their holes refer to.
#[derive(Default)]
pub(super) struct Sheet {
    pub stencil: Stencil,
    pub keys: Keys,
}

impl Sheet {
    pub(super) fn append(&mut self, other: &Sheet) {
        let ids: Vec<u32> = other.keys.list.iter().map(|key| self.keys.id(key.borrowed())).collect();
        let start = self.stencil.text.len();
        let moved = |hole: &Hole| Hole { offset: start + hole.offset, key: ids[hole.key as usize] };
        self.stencil.holes.extend(other.stencil.holes.iter().map(moved));
        self.stencil.text.push_str(&other.stencil.text);
    }
}
