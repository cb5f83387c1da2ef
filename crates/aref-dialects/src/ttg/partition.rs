//! The attributes by which Triton assigns an op to partitions, and to a stage of a pipelined loop.

use aref_ir::{Attr, Context, Dictionary, Module, NamedAttr, Op};
use aref_rewrite::Rewriter;
use smallvec::SmallVec;

use super::{PARTITION, PARTITION_OUTPUTS};

/// The attribute that asks for a loop to be split into partitions.
pub const WARP_SPECIALIZE: &str = "tt.warp_specialize";
/// The attribute that names such a loop, on the loop and on the ops outside it that belong to its partitions.
pub const TAG: &str = "ttg.warp_specialize.tag";
/// The attribute of such a loop that gives the stage of each partition.
pub const STAGES: &str = "ttg.partition.stages";
/// The attribute that gives the stage of a pipelined loop in which an op runs.
pub const LOOP_STAGE: &str = "loop.stage";
/// The attribute that orders the ops within a trip of a pipelined loop.
pub const LOOP_CLUSTER: &str = "loop.cluster";
/// The attribute that gives the last stage of a pipelined loop.
pub const MAX_STAGE: &str = "tt.scheduled_max_stage";

const SCHEDULE: [&str; 2] = [LOOP_STAGE, LOOP_CLUSTER];

/// A set of partitions, in rising order.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Partitions(SmallVec<[i32; 4]>);

impl Partitions {
    /// The partition that also runs all code outside the specialised loop.
    pub const DEFAULT: i32 = 0;

    /// The set of one.
    pub fn only(id: i32) -> Self {
        Self(SmallVec::from_slice(&[id]))
    }

    /// Those that `op` is assigned to, if any.
    pub fn of(m: &Module, op: Op) -> Option<Self> {
        m.attr(op, PARTITION)
            .map(Self::read)
            .filter(|ids| !ids.is_empty())
    }

    /// Those that an `array<i32: ...>` lists.
    pub fn read(attr: &Attr) -> Self {
        let ids = attr.as_ints().unwrap_or_default();
        ids.iter().map(|&id| id as i32).collect()
    }

    /// As an `array<i32: ...>`.
    pub fn to_attr(&self, context: &Context) -> Attr {
        context.i32_array_attr(self.ids().map(i64::from))
    }

    /// Their numbers.
    pub fn ids(&self) -> impl Iterator<Item = i32> {
        self.0.iter().copied()
    }

    /// The lowest number.
    pub fn first(&self) -> Option<i32> {
        self.0.first().copied()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether `id` is one of them.
    pub fn contains(&self, id: i32) -> bool {
        self.0.binary_search(&id).is_ok()
    }

    /// Whether all of `other` are among them.
    pub fn includes(&self, other: &Self) -> bool {
        other.ids().all(|id| self.contains(id))
    }

    /// Adds `ids`.
    pub fn extend(&mut self, ids: impl IntoIterator<Item = i32>) {
        for id in ids {
            if let Err(place) = self.0.binary_search(&id) {
                self.0.insert(place, id);
            }
        }
    }

    /// Assigns `op` to them, and with it the terminators of its regions.
    pub fn assign(&self, m: &mut Module, op: Op) {
        let attr = self.to_attr(m.context());
        let blocks = m.regions(op).flat_map(|region| m.blocks(region));
        let terminators: SmallVec<[Op; 2]> = blocks.filter_map(|block| m.last_op(block)).collect();
        terminators
            .into_iter()
            .chain([op])
            .for_each(|op| m.set_attr(op, PARTITION, attr.clone()));
    }
}

impl FromIterator<i32> for Partitions {
    fn from_iter<I: IntoIterator<Item = i32>>(ids: I) -> Self {
        let mut set = Self::default();
        set.extend(ids);
        set
    }
}

/// The partitions of each result of `op`, if it names them all.
pub fn outputs(m: &Module, op: Op) -> Option<&[Attr]> {
    let listed = m
        .attr(op, PARTITION_OUTPUTS)
        .and_then(Attr::as_array)
        .unwrap_or_default();
    (listed.len() == m.results(op).len()).then_some(listed)
}

/// Says which partitions have each result of `op`. An op with no results is left as it is.
pub fn set_outputs(m: &mut Module, op: Op, outputs: &[Partitions]) {
    if !outputs.is_empty() {
        let sets = outputs.iter().map(|set| set.to_attr(m.context()));
        m.set_attr(op, PARTITION_OUTPUTS, m.context().array_attr(sets));
    }
}

/// Whether `op` is a loop that is to be split into partitions.
pub fn is_specialized_loop(m: &Module, op: Op) -> bool {
    m.attr(op, WARP_SPECIALIZE).is_some()
}

/// The attributes that ops built in the place of `op` inherit: none unless it is assigned to partitions.
pub fn placement(m: &Module, op: Op) -> Dictionary {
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

/// Makes typed builders work just before `op`, with its location and [placement].
pub fn in_place_of<'r, 'm>(rewriter: &'r mut Rewriter<'m>, op: Op) -> &'r mut Rewriter<'m> {
    let inherited = placement(rewriter, op);
    rewriter.before(op).inheriting(inherited)
}
