//! The places of a loop's key ops, which all others follow from.

use aref_dialects::ttg::partition::{LOOP_CLUSTER, LOOP_STAGE, MAX_STAGE, is_specialized_loop};
use aref_dialects::{scf, tt, ttg, ttng};
use aref_ir::{Module, Op};
use rustc_hash::FxHashMap;

use super::body::Body;
use super::schedule::{Place, Schedule};

/// Starts each op that has a latency, and all that it feeds, as late as the longest chain of latencies allows.
///
/// Later stages get earlier clusters, so that a buffer is read before the next trip fills it.
pub(super) fn from_latencies(
    m: &Module,
    body: &Body,
    latencies: &FxHashMap<Op, i64>,
) -> Option<Schedule> {
    let count = body.ops.len();
    // For each such op, how many stages pass from it to the end of the trip.
    let mut distances: Vec<Option<i64>> = Vec::with_capacity(count);
    for (index, op) in body.ops.iter().enumerate() {
        let is_delayed = body
            .producers(index)
            .any(|producer| distances[producer].is_some());
        distances.push((is_delayed || latencies.contains_key(op)).then_some(0));
    }
    for index in (0..count).rev() {
        let Some(after) = distances[index] else {
            continue;
        };
        let distance = after + latencies.get(&body.ops[index]).unwrap_or(&0);
        distances[index] = Some(distance);
        for producer in body.producers(index) {
            distances[producer] = distances[producer].map(|known| known.max(distance));
        }
    }
    let place = |distance: &Option<i64>| distance.map(|distance| Place::new(-distance, distance));
    let mut schedule = Schedule::new(distances.iter().map(place).collect())?;

    let epilogue = schedule.add_last_cluster();
    for (&op, place) in body.ops.iter().zip(&mut schedule.places) {
        let mut users = m.results(op).flat_map(|result| m.users(result));
        if let Some(place) = place
            && scf::If::of(m, op).is_some()
            && !latencies.contains_key(&op)
            && !users.any(|user| body.index_of(user).is_some())
        {
            place.cluster = epilogue;
        }
    }
    Some(schedule)
}

/// What is left, in the loop of one partition, of the schedule that the loop had before it was split.
///
/// If everything that waits or reaches memory is in one stage, there is nothing to overlap, and all goes there.
pub(super) fn inherited(m: &Module, for_loop: Op, body: &Body) -> Option<Schedule> {
    if !is_specialized_loop(m, for_loop) || m.attr(for_loop, MAX_STAGE).is_none() {
        return None;
    }
    let number = |op, name| i32::try_from(m.int_attr(op, name)?).ok().map(i64::from);
    let place = |&op: &Op| {
        Some(Place::new(
            number(op, LOOP_STAGE)?,
            number(op, LOOP_CLUSTER)?,
        ))
    };
    let places: Vec<Option<Place>> = body.ops.iter().map(place).collect();

    let slow = body
        .ops
        .iter()
        .zip(&places)
        .filter(|&(&op, _)| takes_time(m, op));
    let mut stages = slow.filter_map(|(_, place)| place.map(|place| place.stage));
    let first = stages.next();
    if stages.all(|stage| Some(stage) == first) {
        return Schedule::new(vec![Some(Place::new(0, 0)); body.ops.len()]);
    }
    Schedule::new(places)
}

fn takes_time(m: &Module, op: Op) -> bool {
    use {ttg::AnyOp as Ttg, ttng::AnyOp as Ttng};
    tt::Load::of(m, op).is_some()
        || tt::DescriptorLoadLike::of(m, op).is_some()
        || ttng::TmaLoad::of(m, op).is_some()
        || ttng::TmaStore::of(m, op).is_some()
        || ttng::MmaV5::of(m, op).is_some()
        || matches!(
            Ttg::of(m, op),
            Some(Ttg::LocalLoad(_) | Ttg::LocalStore(_) | Ttg::AsyncCopyGlobalToLocal(_))
        )
        || matches!(
            Ttng::of(m, op),
            Some(
                Ttng::TmemLoad(_)
                    | Ttng::TmemStore(_)
                    | Ttng::WaitBarrier(_)
                    | Ttng::ArriveBarrier(_)
            )
        )
}
