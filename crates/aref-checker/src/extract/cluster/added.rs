//! The cluster barriers that each release adds after the final TTGIR.

use aref_dialects::{Release, ttg, ttng};
use aref_ir::decl::Traits;
use aref_ir::flow::FlowGraph;
use aref_ir::{Module, Op, Value};
use rustc_hash::FxHashSet;

use super::Cluster;
use crate::extract::conventions::Conventions;
use crate::extract::effects::{Effect, Reach, effects};
use crate::extract::layout::Split;
use crate::extract::{hidden, origins, types};
use crate::program::{Engine, Event};

/// Whether Triton sees from an effect that other CTAs reach its barrier.
fn shows_remote_use(m: &Module, effect: &Effect, cluster: &Cluster) -> bool {
    let is_latest = cluster.release >= Release::V3_9;
    let is_copied = |view: Value| Split::of(m.ty(view)).mask(cluster.size) != 0;
    match (&effect.event, &effect.reach) {
        (&Event::Init { barrier, .. }, _) => is_copied(barrier),
        (
            Event::Copy {
                engine: Engine::AsyncStore,
                ..
            },
            _,
        ) => is_latest,
        (_, Reach::Multicast) => true,
        (
            _,
            &Reach::Arrival {
                from, multicast, ..
            },
        ) => from.is_some() || multicast != 0,
        (_, Reach::Commit(shared)) => {
            cluster.is_paired || (is_latest && shared.iter().copied().any(is_copied))
        }
        _ => false,
    }
}

/// From 3.8, the CTAs meet before the first op of the function's body that uses a barrier which others reach, unless
/// they have met since the last init of one. In 3.7 the author has to write that meeting, and a fence before it.
pub(super) fn meeting_after_inits(
    m: &Module,
    flow: &FlowGraph,
    function: Op,
    conventions: Conventions,
    cluster: &Cluster,
) -> Result<Option<Op>, (Op, String)> {
    let effects_of = |op: Op| effects(m, op, conventions).unwrap_or_default().list;
    let remote_uses = m
        .pre_order(function)
        .flat_map(effects_of)
        .filter(|effect| shows_remote_use(m, effect, cluster));
    let barriers = remote_uses.filter_map(|effect| effect.event.barrier());
    let reached: FxHashSet<Value> = barriers
        .flat_map(|barrier| origins::allocations(m, flow, barrier))
        .collect();
    if reached.is_empty() {
        return Ok(None);
    }
    if cluster.release < Release::V3_8 {
        return require_init_fence(m, function).map(|()| None);
    }
    let is_reached = |&view: &Value| {
        types::is_view(m.ty(view))
            && origins::allocations(m, flow, view)
                .iter()
                .any(|root| reached.contains(root))
    };
    let mut has_met = false;
    for top in m.children(function) {
        let users = m
            .pre_order(top)
            .filter(|&op| m.has(op, Traits::CALL) || !effects_of(op).is_empty());
        for user in users.filter(|&op| m.operands(op).iter().any(is_reached)) {
            if ttng::InitBarrier::of(m, user).is_none() {
                return Ok((!has_met).then_some(top));
            }
            has_met = false;
        }
        has_met |= ttng::ClusterBarrier::of(m, top).is_some();
    }
    Ok(None)
}

/// A relaxed meeting publishes inits only after a `fence_mbarrier_init_release_cluster`.
fn require_init_fence(m: &Module, function: Op) -> Result<(), (Op, String)> {
    let mut has_unfenced_init = false;
    for op in m.pre_order(function) {
        match ttng::AnyOp::of(m, op) {
            Some(ttng::AnyOp::InitBarrier(_)) => has_unfenced_init = true,
            Some(ttng::AnyOp::FenceMbarrierInitReleaseCluster(_)) => has_unfenced_init = false,
            Some(ttng::AnyOp::ClusterArrive(arrive)) if !arrive.relaxed(m) => {
                has_unfenced_init = false
            }
            Some(ttng::AnyOp::ClusterArrive(_)) if has_unfenced_init => {
                return Err((op, "is relaxed and follows an init with no fence, so other CTAs may not see that init".into()));
            }
            _ => {}
        }
    }
    Ok(())
}

/// 3.8 sees only those ops reach other CTAs that are outside the workers, and that name a whole allocation.
pub(super) fn meets_at_end(m: &Module, function: Op, cluster: &Cluster) -> bool {
    if cluster.is_paired || cluster.release != Release::V3_8 {
        return cluster.is_paired || cluster.release >= Release::V3_9;
    }
    let is_whole = |view: Value| ttg::LocalAlloc::defining(m, view).is_some();
    let mut is_reached = false;
    for op in m.pre_order(function) {
        let is_multicast = match (ttng::TmaLoad::of(m, op), ttng::ArriveBarrier::of(m, op)) {
            (Some(load), _) => {
                load.multicast(m) && (is_whole(load.result(m)) || is_whole(load.barrier(m)))
            }
            (_, Some(arrive)) => {
                arrive.cta_mask(m).is_some_and(|mask| mask != 0) && is_whole(arrive.alloc(m))
            }
            _ => false,
        };
        if is_multicast || hidden::exchanges_across_ctas(m, op) {
            is_reached |= m
                .ancestors(op)
                .all(|outer| ttg::WarpSpecializePartitions::of(m, outer).is_none());
        } else if ttng::ClusterBarrier::of(m, op).is_some()
            || ttng::ClusterWait::of(m, op).is_some()
        {
            is_reached &= m.parent(op) != Some(function);
        }
    }
    is_reached
}
