//! Plans the stage of each exit and `aref.buffer`: that of the enter whose token it takes.
//!
//! Where a token always travels beside the counter that it came from, the counter's lanes serve. Where it does not,
//! as when the next slot is entered before this one is released, the token gets lanes of its own.

use aref_dialects::ttg::partition::Partitions;
use aref_ir::{Module, Value};
use rustc_hash::FxHashMap;

use super::counters::{Counter, Counters};
use super::{Lane, Plan, Position};
use crate::flow::Gate;
use crate::graph::{Access, AccessKind, ArefGraph, Lease, Side};

pub(super) fn plan(
    m: &Module,
    graph: &ArefGraph,
    lease: &Lease,
    counters: &Counters,
    plan: &mut Plan,
) {
    let is_counted = |enter: &Access| counters.all.iter().any(|counter| counter.leads(enter));
    let is_by_hand = !graph.enters(lease).all(is_counted);
    let is_open = |holder: &&Access| !is_by_hand || !holder.is_staged(m);
    let Some(reason) = graph.holders(lease).find(is_open) else {
        return;
    };

    let leaders = counters
        .all
        .iter()
        .rev()
        .filter(|counter| graph.enters(lease).all(|enter| counter.leads(enter)));
    let route = leaders
        .filter_map(|counter| Route::beside(m, graph, lease, counter))
        .find(|route| route.is_in_step(lease, plan))
        .unwrap_or_else(|| Route::apart(m, graph, lease, counters, reason, plan));
    let stages = graph.holders(lease).filter(is_open).filter_map(|holder| {
        let position = route.position(holder.token(m)?)?;
        Some((holder.op, position))
    });
    plan.given.extend(stages);
}

/// Where the stage of each token of a lease can be found.
struct Route<'a> {
    m: &'a Module,
    graph: &'a ArefGraph,
    /// The counters that may have stepped at its enters.
    counters: &'a [Counter],
    lanes: FxHashMap<(Gate, usize), usize>,
}

impl<'a> Route<'a> {
    /// The route along the lanes of `counter`, if it passes every gate that the tokens do.
    fn beside(
        m: &'a Module,
        graph: &'a ArefGraph,
        lease: &Lease,
        counter: &'a Counter,
    ) -> Option<Self> {
        let lanes = lease
            .crossings
            .iter()
            .map(|&crossing| Some((crossing, *counter.lanes.get(&crossing.0)?)));
        Some(Self {
            m,
            graph,
            counters: std::slice::from_ref(counter),
            lanes: lanes.collect::<Option<_>>()?,
        })
    }

    /// A route along new lanes.
    fn apart(
        m: &'a Module,
        graph: &'a ArefGraph,
        lease: &Lease,
        counters: &'a Counters,
        reason: &Access,
        plan: &mut Plan,
    ) -> Self {
        let lanes = lease
            .crossings
            .iter()
            .copied()
            .zip(plan.lanes.len()..)
            .collect();
        let route = Self {
            m,
            graph,
            counters: &counters.all,
            lanes,
        };
        // A value that is no enter's token holds no slot, so any stage will do for it.
        let any = counters.start(if reason.kind == AccessKind::Exit(Side::Put) {
            Side::Put
        } else {
            Side::Get
        });
        plan.lanes
            .extend(lease.crossings.iter().map(|&(gate, index)| {
                Lane {
                    gate,
                    inputs: gate
                        .inputs(m, index)
                        .map(|token| route.position(token).unwrap_or(any))
                        .collect(),
                    equal_to: None,
                    reason: reason.op,
                    owners: Partitions::default(),
                }
            }));
        route
    }

    /// Whether each token goes into each gate together with its own stage.
    fn is_in_step(&self, lease: &Lease, plan: &Plan) -> bool {
        lease.crossings.iter().all(|crossing @ &(gate, index)| {
            let mut pairs = gate
                .inputs(self.m, index)
                .zip(&plan.lanes[self.lanes[crossing]].inputs);
            pairs.all(|(token, &carried)| {
                self.position(token)
                    .is_none_or(|own| plan.origin(own) == plan.origin(carried))
            })
        })
    }

    fn position(&self, token: Value) -> Option<Position> {
        if let Some((gate, index, port)) = Gate::defining(self.m, token) {
            return Some(Position::Carried(*self.lanes.get(&(gate, index))?, port));
        }
        let enter = self.graph.access(self.m.defining_op(token)?)?;
        let leader = self
            .counters
            .iter()
            .rev()
            .find(|counter| counter.leads(enter));
        Some(leader.map_or(Position::Written(enter.op), |counter| {
            counter.steps[&enter.op]
        }))
    }
}
