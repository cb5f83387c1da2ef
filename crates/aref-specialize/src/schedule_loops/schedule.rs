//! A loop's schedule: for each op a stage, which says how many trips behind it runs, and a cluster, which orders the
//! ops of all stages within one trip of the pipelined loop.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use aref_dialects::ttg::partition::{LOOP_CLUSTER, LOOP_STAGE, MAX_STAGE};
use aref_ir::{Module, NamedAttr, Op};

use super::body::Body;

/// Clusters compare in the order in which they run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Cluster {
    base: i64,
    /// Below zero for one that was put in just before another.
    offset: i64,
}

impl Cluster {
    pub(super) fn numbered(base: i64) -> Self {
        Self { base, offset: 0 }
    }
}

/// Of two places for the ops of one trip, the lesser runs first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Place {
    pub(super) stage: i64,
    pub(super) cluster: Cluster,
}

impl Place {
    pub(super) fn new(stage: i64, cluster: i64) -> Self {
        Self {
            stage,
            cluster: Cluster::numbered(cluster),
        }
    }
}

pub(super) struct Schedule {
    /// By op of the body.
    pub(super) places: Vec<Option<Place>>,
    pub(super) last_stage: i64,
    /// Every number in the range is a cluster, though it may be empty.
    numbered: RangeInclusive<i64>,
    inserted: BTreeSet<Cluster>,
}

impl Schedule {
    /// `None` if no op has a place. The stages are shifted to start at 0.
    pub(super) fn new(mut places: Vec<Option<Place>>) -> Option<Self> {
        let placed = || places.iter().flatten();
        let first_stage = placed().map(|place| place.stage).min()?;
        let last_stage = placed().map(|place| place.stage).max()?;
        let first_cluster = placed().map(|place| place.cluster.base).min()?;
        let last_cluster = placed().map(|place| place.cluster.base).max()?;
        for place in places.iter_mut().flatten() {
            place.stage -= first_stage;
        }
        Some(Self {
            places,
            last_stage: last_stage - first_stage,
            numbered: first_cluster..=last_cluster,
            inserted: BTreeSet::new(),
        })
    }

    pub(super) fn first_cluster(&self) -> Cluster {
        Cluster::numbered(*self.numbered.start())
    }

    pub(super) fn add_first_cluster(&mut self) -> Cluster {
        self.numbered = self.numbered.start() - 1..=*self.numbered.end();
        self.first_cluster()
    }

    pub(super) fn add_last_cluster(&mut self) -> Cluster {
        self.numbered = *self.numbered.start()..=self.numbered.end() + 1;
        Cluster::numbered(*self.numbered.end())
    }

    /// A cluster just before `cluster`: the same one each time.
    pub(super) fn cluster_before(&mut self, cluster: Cluster) -> Cluster {
        let before = Cluster {
            offset: cluster.offset - 1,
            ..cluster
        };
        self.inserted.insert(before);
        before
    }

    /// Moves an op to `place` if it has none or a later one, and says whether it did.
    pub(super) fn advance(&mut self, index: usize, place: Place) -> bool {
        let is_earlier = self.places[index].is_none_or(|old| place < old);
        if is_earlier {
            self.places[index] = Some(place);
        }
        is_earlier
    }

    pub(super) fn write(&self, m: &mut Module, for_loop: Op, body: &Body) {
        let context = m.context().clone();
        let inserted: Vec<Cluster> = self.inserted.iter().copied().collect();
        for (&op, place) in body.ops.iter().zip(&self.places) {
            let Some(Place { stage, cluster }) = *place else {
                continue;
            };
            let number = cluster.base - self.numbered.start()
                + inserted.partition_point(|&other| other < cluster) as i64;
            if m.int_attr(op, LOOP_STAGE) != Some(stage)
                || m.int_attr(op, LOOP_CLUSTER) != Some(number)
            {
                let entries = [(LOOP_CLUSTER, number), (LOOP_STAGE, stage)];
                let entries =
                    entries.map(|(name, value)| NamedAttr::new(name, context.i32_attr(value)));
                m.set_attrs(op, m.attrs(op).with(&context, entries));
            }
        }
        // The loops of all partitions keep the depth of the loop that they came from.
        let last_stage = self
            .last_stage
            .max(m.int_attr(for_loop, MAX_STAGE).unwrap_or(0));
        m.set_attr(for_loop, MAX_STAGE, context.i32_attr(last_stage));
    }
}
