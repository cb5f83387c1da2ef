//! The attributes by which Triton assigns an op to partitions, and to a stage of a pipelined loop.

use aref_ir::{Attr, Context, Dictionary, Module, NamedAttr, Op};
use smallvec::SmallVec;

pub(crate) use aref_dialects::ttg::{PARTITION, PARTITION_OUTPUTS as OUTPUTS};

/// On a loop that will be split into partitions.
pub(crate) const WARP_SPECIALIZE: &str = "tt.warp_specialize";
/// Names such a loop, on the loop and on the ops outside it that belong to its partitions.
pub(crate) const TAG: &str = "ttg.warp_specialize.tag";
const SCHEDULE: [&str; 2] = ["loop.stage", "loop.cluster"];

/// A set of partitions, in rising order.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Partitions(SmallVec<[i32; 4]>);

impl Partitions {
    /// The partition that also runs all code outside the specialised loop.
    pub(crate) const DEFAULT: i32 = 0;

    pub(crate) fn only(id: i32) -> Self {
        Self(SmallVec::from_slice(&[id]))
    }

    /// Those that `op` is assigned to, if any.
    pub(crate) fn of(m: &Module, op: Op) -> Option<Self> {
        m.attr(op, PARTITION)
            .map(Self::read)
            .filter(|ids| !ids.is_empty())
    }

    pub(crate) fn read(attr: &Attr) -> Self {
        let mut set = Self::default();
        set.extend(
            attr.as_ints()
                .unwrap_or_default()
                .iter()
                .map(|&id| id as i32),
        );
        set
    }

    pub(crate) fn to_attr(&self, context: &Context) -> Attr {
        context.i32_array_attr(self.ids().map(i64::from))
    }

    pub(crate) fn ids(&self) -> impl Iterator<Item = i32> {
        self.0.iter().copied()
    }

    pub(crate) fn first(&self) -> Option<i32> {
        self.0.first().copied()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn contains(&self, id: i32) -> bool {
        self.0.binary_search(&id).is_ok()
    }

    pub(crate) fn includes(&self, other: &Self) -> bool {
        other.ids().all(|id| self.contains(id))
    }

    pub(crate) fn extend(&mut self, ids: impl IntoIterator<Item = i32>) {
        for id in ids {
            if let Err(place) = self.0.binary_search(&id) {
                self.0.insert(place, id);
            }
        }
    }

    /// Assigns `op` to them, and with it the terminators of its regions.
    pub(crate) fn assign(&self, m: &mut Module, op: Op) {
        let attr = self.to_attr(m.context());
        let blocks = m.regions(op).flat_map(|region| m.blocks(region));
        let terminators: SmallVec<[Op; 2]> = blocks.filter_map(|block| m.last_op(block)).collect();
        terminators
            .into_iter()
            .chain([op])
            .for_each(|op| m.set_attr(op, PARTITION, attr.clone()));
    }
}

/// The partitions of each result of `op`, if it names them all.
pub(crate) fn outputs(m: &Module, op: Op) -> Option<&[Attr]> {
    let listed = m
        .attr(op, OUTPUTS)
        .and_then(Attr::as_array)
        .unwrap_or_default();
    (listed.len() == m.results(op).len()).then_some(listed)
}

pub(crate) fn is_specialized_loop(m: &Module, op: Op) -> bool {
    m.attr(op, WARP_SPECIALIZE).is_some()
}

/// The attributes that ops built in the place of `op` inherit: none unless it is assigned to partitions.
pub(crate) fn placement(m: &Module, op: Op) -> Dictionary {
    let attrs = m.attrs(op);
    if attrs.get(PARTITION).is_none() {
        return Dictionary::default();
    }
    let is_scheduled = SCHEDULE.iter().all(|name| attrs.get(name).is_some());
    let is_inherited =
        |name: &str| name == PARTITION || name == TAG || (is_scheduled && SCHEDULE.contains(&name));
    let inherited = attrs.filtered(m.context(), |entry| is_inherited(entry.name()));
    let is_other_width = |entry: &&NamedAttr| entry.value().ty().is_some_and(|ty| !ty.is_int(32));
    let as_i32 = |entry: &NamedAttr| {
        Some(NamedAttr::new(
            entry.name(),
            m.context().i32_attr(entry.value().as_int()?),
        ))
    };
    let mut narrowed = inherited
        .entries()
        .iter()
        .filter(is_other_width)
        .filter_map(as_i32)
        .peekable();
    if narrowed.peek().is_some() {
        inherited.with(m.context(), narrowed)
    } else {
        inherited.clone()
    }
}
