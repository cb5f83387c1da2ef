//! At which stage of a pipelined loop a put runs, and over which stages a get holds its slot.

use aref_dialects::scf;
use aref_dialects::ttg::partition::{MAX_STAGE, Partitions};
use aref_ir::decl::Traits;
use aref_ir::{Module, Op, Value};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::groups::Group;
use super::payload::definition;
use crate::loops::Loop;
use crate::placement::Stage;
use crate::rules::STAGES_OF_OWN_USERS;
use crate::step::Job;

/// The stage of the op that makes `value`, on the trip before if a loop carries it.
pub(super) fn of_definition(m: &Module, mut value: Value) -> Option<Stage> {
    let mut seen = FxHashSet::default();
    while let Some((owner, index)) = Loop::carrying(m, value)
        && seen.insert(value)
    {
        value = *owner.yielded(m).get(index)?;
    }
    Stage::of(m, m.defining_op(value)?)
}

/// The loop in which gets are given stages. As in Triton, that is the last pipelined loop of a specialised nest; any
/// other gets are placed when their partition's loop is scheduled.
pub(super) struct Schedule(Option<scf::For>);

impl Schedule {
    pub(super) fn within(m: &Module, specialized: Op) -> Self {
        let loops = m
            .post_order(specialized)
            .filter_map(|op| scf::For::of(m, op));
        Self(
            loops
                .filter(|found| m.attr(found.op(), MAX_STAGE).is_some())
                .last(),
        )
    }

    /// The stages of the enter and of the exit of `group`.
    pub(super) fn span(
        &self,
        m: &Module,
        group: &Group,
        job: &mut Job<'_, '_>,
    ) -> (Option<Stage>, Option<Stage>) {
        let Some(pipelined) = self.0 else {
            return (None, None);
        };
        let mut sources: SmallVec<[Op; 2]> = SmallVec::new();
        for op in group
            .readers
            .iter()
            .filter_map(|reader| m.defining_op(reader.source))
        {
            if !sources.contains(&op) && m.encloses(pipelined.op(), op) {
                sources.push(op);
            }
        }
        if sources.is_empty() {
            return (None, None);
        }
        let stage_of = |user| Stage::of(m, m.ancestor_in(pipelined.body(m), user)?);

        let mut stages: Vec<Stage> = Vec::new();
        for user in eventual_users(m, pipelined, &sources) {
            let Some((partitions, stage)) = Partitions::of(m, user).zip(stage_of(user)) else {
                continue;
            };
            let op = definition(m, group.readers[0].source);
            if partitions == group.users
                || (partitions.includes(&group.users) && !job.follows(m, op, STAGES_OF_OWN_USERS))
            {
                stages.push(stage);
            }
        }
        // Those can miss a reader, or be the stages of an outer loop. Each reader must still come after the enter, and
        // before the exit if it reads in place.
        let (mut enter, mut exit) = (stages.iter().min().copied(), stages.iter().max().copied());
        for reader in &group.readers {
            let user = reader.operand.op;
            let beside = m
                .defining_block(reader.source)
                .and_then(|block| m.ancestor_in(block, user));
            if let Some(stage) = beside
                .and_then(|op| Stage::of(m, op))
                .or_else(|| stage_of(user))
            {
                enter = Some(enter.map_or(stage, |enter| enter.min(stage)));
                if reader.reads_in_place(m) {
                    exit = exit.max(Some(stage));
                }
            }
        }
        (enter, exit.or(enter))
    }
}

/// The users of the results of `sources`, looking through views and into the next trip of `pipelined`.
fn eventual_users(m: &Module, pipelined: scf::For, sources: &[Op]) -> Vec<Op> {
    let (mut users, mut seen) = (Vec::new(), FxHashSet::default());
    let mut pending: Vec<Value> = sources.iter().flat_map(|&op| m.results(op)).collect();
    while let Some(value) = pending.pop() {
        for operand in m.uses(value) {
            if operand.op == pipelined.yield_op(m) {
                if seen.insert(operand.index) {
                    pending.push(pipelined.iter_args(m)[operand.index]);
                }
            } else if m.has(operand.op, Traits::VIEW) {
                pending.extend(m.results(operand.op));
            } else {
                users.push(operand.op);
            }
        }
    }
    users
}
