//! Gives each op of an innermost loop the stage and the cluster that Triton's pipeliner reads.
//!
//! A few key ops get their places first, from `tt.latency` or from the schedule of the loop that was split
//! ([`initial`]). Each other op then goes to the earliest place that needs it.

mod body;
mod initial;
mod repair;
mod schedule;

use aref_dialects::{scf, tt, ttg};
use aref_ir::{Module, Op, Result, Walk};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::loops::Loop;
use crate::step::{Job, Step};
use body::{Body, Source, nested_operands};
use schedule::{Cluster, Place, Schedule};

pub(crate) const STEP: Step = Step {
    name: "tritongpu-schedule-loops",
    summary: "Give each op of a loop its stage and cluster for the pipeliner",
    run,
};

/// How many stages pass between an op and the users of its results.
const LATENCY: &str = "tt.latency";

fn run(m: &mut Module, root: Op, _: &mut Job<'_, '_>) -> Result {
    let latencies = take_latencies(m, root)?;
    let loops: Vec<scf::For> = m
        .post_order(root)
        .filter_map(|op| scf::For::of(m, op))
        .collect();
    for for_loop in loops {
        if can_be_pipelined(m, for_loop) {
            schedule(m, for_loop, &latencies);
        }
        if m.ancestors(for_loop.op())
            .any(|outer| ttg::WarpSpecialize::of(m, outer).is_some())
        {
            repair::repair(m, for_loop);
        }
    }
    Ok(())
}

fn schedule(m: &mut Module, for_loop: scf::For, latencies: &FxHashMap<Op, i64>) {
    let body = Body::of(m, for_loop);
    let initial = initial::from_latencies(m, &body, latencies)
        .or_else(|| initial::inherited(m, for_loop.op(), &body));
    let Some(mut schedule) = initial else {
        return;
    };
    let after_prologue = schedule.first_cluster();
    place_branches(m, &body, &mut schedule);
    place_producers(&body, &mut schedule);
    place_carried(m, &body, &mut schedule);
    place_remaining(&body, &mut schedule, after_prologue);
    schedule.write(m, for_loop.op(), &body);
}

fn take_latencies(m: &mut Module, root: Op) -> Result<FxHashMap<Op, i64>> {
    let mut latencies = FxHashMap::default();
    let mut walk = Walk::new(root);
    while let Some(op) = walk.next_entered(m) {
        if let Some(latency) = m.int_attr(op, LATENCY) {
            if u16::try_from(latency).is_err() {
                let problem = format_args!(
                    "has a {LATENCY} of {latency}, and that must be from 0 to {}",
                    u16::MAX
                );
                return Err(m.op_error(op, problem));
            }
            latencies.insert(op, latency);
            m.remove_attr(op, LATENCY);
        }
    }
    Ok(latencies)
}

/// The pipeliner takes only innermost loops that compute every carried value afresh, and it cannot move ops that
/// all threads meet at or that the user sees.
fn can_be_pipelined(m: &Module, for_loop: scf::For) -> bool {
    let is_loop = |op| Loop::of(m, op).is_some();
    let is_fixed = |op| {
        ttg::Barrier::of(m, op).is_some()
            || tt::Assert::of(m, op).is_some()
            || tt::Print::of(m, op).is_some()
    };
    for_loop
        .yielded(m)
        .iter()
        .all(|&value| m.defining_op(value).is_some())
        && !m.ops(for_loop.body(m)).any(is_loop)
        && !m.pre_order(for_loop.op()).any(is_fixed)
}

/// A branch that a placed op depends on goes to the start of that op's stage, and any other to the end of the trip.
fn place_branches(m: &Module, body: &Body, schedule: &mut Schedule) {
    let count = body.ops.len();
    let mut needed_in: Vec<Option<i64>> = vec![None; count];
    let mut outside = Vec::new();
    for index in (0..count).rev() {
        let own = schedule.places[index].map(|place| place.stage);
        let Some(stage) = own.into_iter().chain(needed_in[index]).min() else {
            continue;
        };
        for source in body.sources(index) {
            match source {
                Source::SameTrip(producer) => {
                    needed_in[producer] =
                        Some(needed_in[producer].map_or(stage, |known| known.min(stage)));
                }
                Source::Outside(op) => outside.push(op),
                Source::PreviousTrip(_) => {}
            }
        }
    }
    let branches = (0..count).filter(|&index| scf::If::of(m, body.ops[index]).is_some());
    // One before the loop gets no place, but Triton's numbers leave a cluster free for it.
    let has_prologue =
        branches.clone().any(|index| needed_in[index].is_some()) || depend_on_branch(m, outside);
    let prologue = if has_prologue {
        schedule.add_first_cluster()
    } else {
        schedule.first_cluster()
    };
    let epilogue = schedule.add_last_cluster();
    for index in branches {
        schedule.places[index].get_or_insert(match needed_in[index] {
            Some(stage) => Place {
                stage,
                cluster: prologue,
            },
            None => Place {
                stage: schedule.last_stage,
                cluster: epilogue,
            },
        });
    }
}

/// Whether any of `ops` is a branch, or is computed from the results of one.
fn depend_on_branch(m: &Module, mut ops: Vec<Op>) -> bool {
    let mut seen = FxHashSet::default();
    while let Some(op) = ops.pop() {
        if scf::If::of(m, op).is_some() {
            return true;
        }
        if seen.insert(op) {
            let definitions = nested_operands(m, op).filter_map(|value| m.defining_op(value));
            ops.extend(definitions.filter(|&definition| !m.encloses(op, definition)));
        }
    }
    false
}

/// Nothing runs later than an op that uses it on the same trip.
fn place_producers(body: &Body, schedule: &mut Schedule) {
    for index in (0..body.ops.len()).rev() {
        if let Some(place) = schedule.places[index] {
            for producer in body.producers(index) {
                schedule.advance(producer, place);
            }
        }
    }
}

/// What an op takes from the previous trip is computed just before it, which is one stage later in that trip.
/// A load has to start earlier, and so gets the op's own place.
fn place_carried(m: &Module, body: &Body, schedule: &mut Schedule) {
    let mut outside = FxHashSet::default();
    for index in 0..body.ops.len() {
        let Some(user) = schedule.places[index].filter(|place| place.stage != schedule.last_stage)
        else {
            continue;
        };
        for source in body.sources(index) {
            let Source::PreviousTrip(op) = source else {
                continue;
            };
            let producer = body.index_of(op);
            let is_placed = match producer {
                Some(producer) => schedule.places[producer].is_some(),
                None => !outside.insert(op),
            };
            if is_placed {
                continue;
            }
            let place = match tt::Load::of(m, op) {
                Some(_) => user,
                None => Place {
                    stage: user.stage + 1,
                    cluster: schedule.cluster_before(user.cluster),
                },
            };
            advance_with_sources(body, schedule, producer, place);
        }
    }
}

/// Moves an op, and all that it depends on in this trip or an earlier one, to `place` at the latest.
fn advance_with_sources(body: &Body, schedule: &mut Schedule, start: Option<usize>, place: Place) {
    let mut pending = Vec::from_iter(start);
    while let Some(index) = pending.pop() {
        if schedule.advance(index, place) {
            pending.extend(body.sources(index).filter_map(|source| match source {
                Source::SameTrip(producer) => Some(producer),
                Source::PreviousTrip(op) => body.index_of(op),
                Source::Outside(_) => None,
            }));
        }
    }
}

/// What nothing placed needs goes to the last stage, as early as its operands allow.
fn place_remaining(body: &Body, schedule: &mut Schedule, earliest: Cluster) {
    let earliest = Place {
        stage: schedule.last_stage,
        cluster: earliest,
    };
    for index in 0..body.ops.len() {
        if schedule.places[index].is_none() {
            let producers = body
                .producers(index)
                .filter_map(|producer| schedule.places[producer]);
            schedule.places[index] = Some(producers.fold(earliest, Place::max));
        }
    }
}
