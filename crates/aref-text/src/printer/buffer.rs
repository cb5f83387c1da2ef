//! Text with holes for types, attributes and locations.

use std::hash::BuildHasher;

use aref_ir::syntax::{Item, Style};
use aref_ir::{Attr, Dictionary, Loc, Type};
use hashbrown::HashTable;
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;

/// What fills a hole. A table owns its keys; looking one up borrows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Filler<T, A, D> {
    Type(T, Style),
    Attr(A, Style),
    /// An attribute that may use the aliases of others, and causes none.
    Unaliased(A),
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
            Filler::Unaliased($part) => Filler::Unaliased($mapped),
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
        if let Some(&id) = self
            .index
            .find(hash, |&id| self.list[id as usize].borrowed() == key)
        {
            return id;
        }
        let id = self.list.len() as u32;
        self.list.push(map_key!(&key, |part| (*part).clone()));
        self.index.insert_unique(hash, id, |&id| {
            FxBuildHasher.hash_one(self.list[id as usize].borrowed())
        });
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
        self.holes.push(Hole {
            offset: self.text.len(),
            key,
        });
    }

    fn filled_len<'a>(&self, filling: &impl Fn(u32) -> &'a str) -> usize {
        self.text.len()
            + self
                .holes
                .iter()
                .map(|hole| filling(hole.key).len())
                .sum::<usize>()
    }

    /// `head`, its text with each hole filled, and `tail`. The text grows where it is, since it may be most of the
    /// memory in use.
    pub(super) fn fill<'a>(
        self,
        head: &str,
        filling: impl Fn(u32) -> &'a str,
        tail: &str,
    ) -> String {
        let (written, filled) = (self.text.len(), head.len() + self.filled_len(&filling));
        let mut bytes = self.text.into_bytes();
        bytes.reserve_exact(filled - written + tail.len() + SPARE);
        bytes.resize(filled, 0);
        spread(&mut bytes, written, head, &self.holes, filling);
        bytes.extend_from_slice(tail.as_bytes());
        into_text(bytes)
    }

    /// Takes away what stands after the hole with this index, and drops that hole.
    fn split_at_hole(&mut self, index: usize) -> Self {
        let offset = self.holes[index].offset;
        let holes = self.holes.drain(index..).skip(1).map(|hole| Hole {
            offset: hole.offset - offset,
            ..hole
        });
        Self {
            holes: holes.collect(),
            text: self.text.split_off(offset),
        }
    }
}

/// Room for a caller to add a newline without moving the whole text.
const SPARE: usize = 1;

/// Moves the first `written` of `bytes` apart, from the back, to fit `head` before them and a filling into each hole.
fn spread<'a>(
    bytes: &mut [u8],
    written: usize,
    head: &str,
    holes: &[Hole],
    filling: impl Fn(u32) -> &'a str,
) {
    let (mut unmoved, mut end) = (written, bytes.len());
    for (offset, piece) in holes
        .iter()
        .rev()
        .map(|hole| (hole.offset, filling(hole.key)))
        .chain([(0, head)])
    {
        end -= unmoved - offset;
        bytes.copy_within(offset..unmoved, end);
        end -= piece.len();
        bytes[end..][..piece.len()].copy_from_slice(piece.as_bytes());
        unmoved = offset;
    }
}

fn into_text(bytes: Vec<u8>) -> String {
    String::from_utf8(bytes).expect("holes stand between characters")
}

/// Printed ops, and the keys that their holes refer to.
#[derive(Default)]
pub(super) struct PrintBuffer {
    pub(super) stencil: Stencil,
    pub(super) keys: Keys,
    /// What other threads printed, and the index of the hole where it goes.
    inset: Option<(usize, Vec<Stencil>)>,
}

impl PrintBuffer {
    /// Puts `others` at the end of the text, without copying theirs. It can be done once.
    pub(super) fn set_in(&mut self, others: Vec<PrintBuffer>) {
        let stencils = others.into_iter().map(|mut other| {
            let ids: Vec<u32> = other
                .keys
                .list
                .iter()
                .map(|key| self.keys.id(key.borrowed()))
                .collect();
            other
                .stencil
                .holes
                .iter_mut()
                .for_each(|hole| hole.key = ids[hole.key as usize]);
            other.stencil
        });
        self.inset = Some((self.stencil.holes.len(), stencils.collect()));
        self.stencil.hole(0);
    }

    /// Like [`Stencil::fill`]. What several threads printed is filled by several too.
    pub(super) fn fill<'a>(
        mut self,
        head: &str,
        filling: impl Fn(u32) -> &'a str + Sync,
        tail: &str,
    ) -> String {
        let Some((hole, inset)) = self.inset else {
            return self.stencil.fill(head, filling, tail);
        };
        let plain = |text: &str| Stencil {
            text: text.into(),
            holes: Vec::new(),
        };
        let after = self.stencil.split_at_hole(hole);
        let pieces: Vec<_> = [plain(head), self.stencil]
            .into_iter()
            .chain(inset)
            .chain([after, plain(tail)])
            .collect();
        let lengths: Vec<usize> = pieces
            .par_iter()
            .map(|piece| piece.filled_len(&filling))
            .collect();
        let mut bytes = vec![0; lengths.iter().sum::<usize>() + SPARE];
        bytes.truncate(bytes.len() - SPARE);
        let mut rest = bytes.as_mut_slice();
        let places: Vec<_> = lengths
            .iter()
            .filter_map(|&length| rest.split_off_mut(..length))
            .collect();
        pieces
            .into_par_iter()
            .zip(places)
            .for_each(|(piece, place)| {
                place[..piece.text.len()].copy_from_slice(piece.text.as_bytes());
                spread(place, piece.text.len(), "", &piece.holes, &filling);
            });
        into_text(bytes)
    }
}
