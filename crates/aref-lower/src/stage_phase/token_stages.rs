//! Plans the stage of each exit and `aref.buffer`: that of the enter whose token it takes.
//!
//! Where a token always travels beside the counter that it came from, that counter serves. Where it does not,
//! as when the next slot is entered before this one is released, a stage is carried for the token alone.

use aref_dialects::ttg::partition::Partitions;
use aref_ir::flow::Junction;
use aref_ir::{Module, Value};
use rustc_hash::FxHashMap;

use super::counters::{Counter, Counters};
use super::{CarriedCounter, Plan, Position};
use crate::control::{self, Port};
use crate::graph::{Access, AccessKind, ArefGraph, Side, TokenWeb};

pub(super) fn plan(
    m: &Module,
    graph: &ArefGraph,
    web: &TokenWeb,
    counters: &Counters,
    plan: &mut Plan,
) {
    let is_counted = |enter: &Access| counters.all.iter().any(|counter| counter.leads(enter));
    let is_by_hand = !graph.enters(web).all(is_counted);
    let is_open = |holder: &&Access| !is_by_hand || !holder.is_staged(m);
    let Some(reason) = graph.holders(web).find(is_open) else {
        return;
    };

    let leaders = counters
        .all
        .iter()
        .rev()
        .filter(|counter| graph.enters(web).all(|enter| counter.leads(enter)));
    let route = leaders
        .filter_map(|counter| Route::beside(m, graph, web, counter))
        .find(|route| route.is_in_step(web, plan))
        .unwrap_or_else(|| Route::apart(m, graph, web, counters, reason, plan));
    let stages = graph.holders(web).filter(is_open).filter_map(|holder| {
        let position = route.position(holder.token(m)?)?;
        Some((holder.op, position))
    });
    plan.given.extend(stages);
}

/// Where the stage of each token of a web can be found.
struct Route<'a> {
    m: &'a Module,
    graph: &'a ArefGraph,
    /// The counters that may have stepped at its enters.
    counters: &'a [Counter],
    carried: FxHashMap<(Junction, usize), usize>,
}

impl<'a> Route<'a> {
    /// The route beside `counter`, if it passes every junction that the tokens do.
    fn beside(
        m: &'a Module,
        graph: &'a ArefGraph,
        web: &TokenWeb,
        counter: &'a Counter,
    ) -> Option<Self> {
        let carried = web
            .crossings
            .iter()
            .map(|&crossing| Some((crossing, *counter.carried.get(&crossing.0)?)));
        Some(Self {
            m,
            graph,
            counters: std::slice::from_ref(counter),
            carried: carried.collect::<Option<_>>()?,
        })
    }

    /// A route that carries stages of its own.
    fn apart(
        m: &'a Module,
        graph: &'a ArefGraph,
        web: &TokenWeb,
        counters: &'a Counters,
        reason: &Access,
        plan: &mut Plan,
    ) -> Self {
        let carried = web
            .crossings
            .iter()
            .copied()
            .zip(plan.carried.len()..)
            .collect();
        let route = Self {
            m,
            graph,
            counters: &counters.all,
            carried,
        };
        // A value that is no enter's token holds no slot, so any stage will do for it.
        let any = counters.start(if reason.kind == AccessKind::Exit(Side::Put) {
            Side::Put
        } else {
            Side::Get
        });
        plan.carried
            .extend(web.crossings.iter().map(|&(junction, index)| {
                CarriedCounter {
                    junction,
                    inputs: junction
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

    /// Whether each token goes into each junction together with its own stage.
    fn is_in_step(&self, web: &TokenWeb, plan: &Plan) -> bool {
        web.crossings.iter().all(|crossing @ &(junction, index)| {
            let mut pairs = junction
                .inputs(self.m, index)
                .zip(&plan.carried[self.carried[crossing]].inputs);
            pairs.all(|(token, &carried)| {
                self.position(token)
                    .is_none_or(|own| plan.origin(own) == plan.origin(carried))
            })
        })
    }

    fn position(&self, token: Value) -> Option<Position> {
        if let Some(crossing) = control::defining(self.m, token) {
            return Some(Position::Carried(
                *self.carried.get(&crossing)?,
                Port::of(self.m, token),
            ));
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
