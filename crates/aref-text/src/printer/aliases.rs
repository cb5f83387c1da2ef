//! Spells what fills the holes of a buffer, and chooses aliases as MLIR does.
//!
//! Definitions are sorted by how deeply aliases nest in them, then types before attributes, then by name, then by
//! first use. A location that only ops refer to is defined after the module; all else, before it.

use aref_ir::syntax::{Item, Style, Writer, WriterExt, spell_location};
use aref_ir::{Loc, Module, Resource};
use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::buffer::{Filler, KeyRef, Keys, PrintBuffer, Stencil};
use super::{resources, stems};

#[derive(Default)]
struct Node {
    /// Its own spelling, with holes for what is nested in it.
    stencil: Stencil,
    alias: Option<SmolStr>,
    /// Zero if neither it nor anything in it has an alias.
    depth: usize,
    is_defined_first: bool,
    /// Its spelling with the holes filled, and its alias with sigil and number.
    spelled: String,
    name: Option<String>,
}

impl Node {
    fn reference(&self) -> &str {
        self.name.as_deref().unwrap_or(&self.spelled)
    }
}

struct Speller<'a> {
    module: &'a Module,
    uses_aliases: bool,
    makes_aliases: bool,
    keys: Keys,
    nodes: Vec<Option<Node>>,
    /// Each key after those nested in it.
    order: Vec<u32>,
    current: Stencil,
}

/// The whole text: definitions, the ops, the remaining definitions, and `resources`.
pub(super) fn fill(
    module: &Module,
    mut buffer: PrintBuffer,
    uses_aliases: bool,
    resources: &[Resource],
) -> String {
    let keys = std::mem::take(&mut buffer.keys);
    let mut speller = Speller {
        module,
        uses_aliases,
        makes_aliases: uses_aliases,
        keys,
        nodes: Vec::new(),
        order: Vec::new(),
        current: Stencil::default(),
    };
    let used = speller.keys.list.len();
    let (unaliased, others): (Vec<u32>, Vec<u32>) = (0..used as u32)
        .partition(|&id| matches!(speller.keys.list[id as usize], Filler::Unaliased(_)));
    others.into_iter().for_each(|id| speller.spell(id));
    speller.makes_aliases = false;
    unaliased.into_iter().for_each(|id| speller.spell(id));

    let Speller {
        keys, nodes, order, ..
    } = speller;
    let mut nodes: Vec<Node> = nodes.into_iter().map(Option::unwrap_or_default).collect();
    for (node, key) in nodes.iter_mut().zip(&keys.list[..used]) {
        node.is_defined_first = !matches!(key, Filler::Location(_));
    }
    mark_nested_as_first(&mut nodes, &order);
    let defined = name_aliases(&mut nodes, &keys, &order);
    for &id in &order {
        let is_inline = matches!(keys.list[id as usize], Filler::InlineLocation(_));
        let own = std::mem::take(&mut nodes[id as usize].stencil);
        let filling = |key: u32| match &nodes[key as usize] {
            nested if is_inline => &nested.spelled,
            nested => nested.reference(),
        };
        nodes[id as usize].spelled = own.fill("", filling, "");
    }

    let definitions = |first: bool| {
        let lines = defined
            .iter()
            .filter(|&&id| nodes[id].is_defined_first == first)
            .flat_map(|&id| {
                let is_location = matches!(keys.list[id], Filler::Location(_));
                let (open, close) = if is_location {
                    (" = loc(", ")\n")
                } else {
                    (" = ", "\n")
                };
                [nodes[id].reference(), open, &nodes[id].spelled, close]
            });
        lines.collect::<String>()
    };
    buffer.fill(
        &definitions(true),
        |key| nodes[key as usize].reference(),
        &(definitions(false) + &resources::section(resources, &keys.list)),
    )
}

fn mark_nested_as_first(nodes: &mut [Node], order: &[u32]) {
    for id in order.iter().rev().map(|&id| id as usize) {
        for index in 0..nodes[id].stencil.holes.len() {
            let nested = nodes[id].stencil.holes[index].key as usize;
            nodes[nested].is_defined_first |= nodes[id].is_defined_first;
        }
    }
}

/// Names the nodes that get an alias, and returns them in the order of their definitions.
fn name_aliases(nodes: &mut [Node], keys: &Keys, order: &[u32]) -> Vec<usize> {
    let is_type = |id: usize| matches!(keys.list[id], Filler::Type(..));
    let mut defined: Vec<usize> = order
        .iter()
        .map(|&id| id as usize)
        .filter(|&id| nodes[id].alias.is_some())
        .collect();
    defined.sort_by_key(|&id| (nodes[id].depth, !is_type(id), nodes[id].alias.clone()));
    let mut counts: FxHashMap<SmolStr, usize> = FxHashMap::default();
    for &id in &defined {
        let stem = nodes[id].alias.clone().unwrap_or_default();
        let count = counts.entry(stem.clone()).or_default();
        let mut name = [if is_type(id) { "!" } else { "#" }, &stem].concat();
        if *count > 0 {
            name.push_str(if stem.ends_with(|c: char| c.is_ascii_digit()) {
                "_"
            } else {
                ""
            });
            name.int(*count as i64);
        }
        *count += 1;
        nodes[id].name = Some(name);
    }
    defined
}

impl Speller<'_> {
    fn spell(&mut self, id: u32) {
        self.nodes.resize_with(self.keys.list.len(), || None);
        if self.nodes[id as usize].is_some() {
            return;
        }
        let outer = std::mem::take(&mut self.current);
        let key = self.keys.list[id as usize].clone();
        let alias = self.write(key.borrowed()).filter(|_| self.makes_aliases);
        let stencil = std::mem::replace(&mut self.current, outer);
        let nested = stencil
            .holes
            .iter()
            .filter_map(|hole| self.nodes[hole.key as usize].as_ref());
        let depth = match nested.map(|node| node.depth).max().unwrap_or(0) {
            0 => usize::from(alias.is_some()),
            deepest => deepest + 1,
        };
        self.nodes[id as usize] = Some(Node {
            stencil,
            alias,
            depth,
            ..Node::default()
        });
        self.order.push(id);
    }

    /// Writes the key's own spelling, and returns the stem of its alias.
    fn write(&mut self, key: KeyRef<'_>) -> Option<SmolStr> {
        match key {
            Filler::Location(loc) => {
                let location = self.module.location(loc);
                spell_location(
                    self,
                    &location,
                    |part| part.is_unknown(),
                    |speller, &part| speller.location(part),
                );
                return Some(SmolStr::new_static("loc"));
            }
            Filler::Unaliased(attr) => self.attr(attr),
            Filler::InlineLocation(loc) => self.location(loc),
            Filler::Dictionary(dictionary, shown) => {
                let entries = dictionary.entries().iter().enumerate();
                self.dictionary(
                    entries
                        .filter(|(index, _)| *index >= 64 || shown >> index & 1 == 1)
                        .map(|(_, entry)| entry),
                );
            }
            Filler::Type(..) | Filler::Attr(..) => {
                let (item, style) = key.item()?;
                let alias = stems::of(item);
                match alias.as_ref().filter(|_| self.uses_aliases) {
                    // An alias stands for the item in every style.
                    Some(_) if style != Style::Full => self.item(item, Style::Full),
                    _ => item.spell(self, style),
                }
                return alias.filter(|_| style == Style::Full);
            }
        }
        None
    }

    fn location(&mut self, loc: Loc) {
        self.nest(Filler::Location(loc));
    }

    fn nest(&mut self, key: KeyRef<'_>) {
        let id = self.keys.id(key);
        self.spell(id);
        self.current.hole(id);
    }
}

impl Writer for Speller<'_> {
    fn text(&mut self, text: &str) {
        self.current.text.push_str(text);
    }

    fn item(&mut self, item: Item<'_>, style: Style) {
        self.nest(KeyRef::of(item, style));
    }
}
