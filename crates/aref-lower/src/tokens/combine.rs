//! Combines arefs that go from one producer to one consumer into one aref, which needs one wait for them all.
//!
//! Only a plain channel is combined: one buffer, one put and one get. Any other aref keeps its own barriers.

use std::hash::Hash;

use aref_dialects::ttg::partition::{self, LOOP_CLUSTER, LOOP_STAGE, Partitions};
use aref_dialects::{nvws, ttg, ttng};
use aref_ir::{Attr, Block, InsertPoint, Module, Op, Value};
use aref_rewrite::Rewriter;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::{kinds, multibuffer};
use crate::graph::{Access, AccessKind, Aref, ArefGraph, Side};
use crate::rules::{Combining, Policy};
use crate::{barriers, control, views};

/// An aref with one buffer and these four accesses alone.
#[derive(Clone, Copy, PartialEq)]
struct Channel {
    aref: Aref,
    put: Span,
    get: Span,
}

#[derive(Clone, Copy, PartialEq)]
struct Span {
    enter: Op,
    exit: Op,
}

type Group = SmallVec<[Channel; 2]>;

#[derive(Default)]
pub(super) struct Combined {
    /// The creates that were made. If there are any, the graph is out of date.
    pub(super) creates: FxHashSet<Op>,
    /// Gets that Triton would combine although their aref has another, and so abort on.
    pub(super) shared: Vec<Op>,
}

pub(super) fn combine(m: &mut Module, graph: &ArefGraph, policy: &mut Policy) -> Combined {
    let Some(first) = graph.arefs().first() else {
        return Combined::default();
    };
    let gets = graph
        .arefs()
        .iter()
        .flat_map(|&aref| graph.accesses_of(aref, AccessKind::Enter(Side::Get)));
    let gets: Vec<&Access> = gets
        .filter(|get| get.agent.partitions().is_some())
        .collect();
    let about = "combine other arefs of this function";
    let (groups, shared) = policy.decide(
        (m, first.create),
        about,
        |rules| rules.combining,
        |how| groups(m, graph, &gets, how),
    );
    let rewriter = &mut Rewriter::new(m, InsertPoint::End(m.body()));
    Combined {
        creates: groups.iter().map(|group| merge(rewriter, group)).collect(),
        shared,
    }
}

/// The groups to combine, and the [shared](Combined::shared) gets.
fn groups(
    m: &Module,
    graph: &ArefGraph,
    gets: &[&Access],
    combining: Combining,
) -> (Vec<Group>, Vec<Op>) {
    let consumer =
        |get: &Access| scope(m, get.op, combining).and_then(|body| first_consumer(m, get, body));
    let by_consumer = gather(
        gets.iter()
            .filter_map(|&get| Some(((consumer(get)?, &get.agent), get))),
    );
    let candidates: Vec<_> = by_consumer
        .into_iter()
        .filter(|gets| have_one_producer(graph, gets))
        .collect();
    let is_shared = |get: &&&Access| graph.accesses_of(get.aref, get.kind).nth(1).is_some();
    let shared = candidates
        .iter()
        .flatten()
        .filter(is_shared)
        .map(|get| get.op)
        .collect();
    let by_block = candidates
        .into_iter()
        .flat_map(|gets| gather(gets.into_iter().map(|get| (m.block(get.op), get))));
    (
        by_block.filter_map(|gets| group(m, graph, gets)).collect(),
        shared,
    )
}

/// Each set of two or more gets that share a key, in the order of their first.
fn gather<'g, K: Hash + Eq>(
    keyed: impl Iterator<Item = (K, &'g Access)>,
) -> Vec<SmallVec<[&'g Access; 2]>> {
    let (mut sets, mut places) = (Vec::<SmallVec<_>>::new(), FxHashMap::default());
    for (key, get) in keyed {
        let place = *places.entry(key).or_insert(sets.len());
        sets.resize_with(sets.len().max(place + 1), SmallVec::new);
        sets[place].push(get);
    }
    sets.retain(|gets| gets.len() > 1);
    sets
}

fn have_one_producer(graph: &ArefGraph, gets: &[&Access]) -> bool {
    let mut puts = gets
        .iter()
        .flat_map(|get| graph.accesses_of(get.aref, AccessKind::Enter(Side::Put)));
    puts.next().is_some_and(|first| {
        first.agent.partitions().is_some() && puts.all(|put| put.agent == first.agent)
    })
}

/// The loop body in which `get` may be combined with the others that feed the same op.
fn scope(m: &Module, get: Op, combining: Combining) -> Option<Block> {
    let is_for = |op| control::is_for(m, op);
    let is_in_reach = |op| is_for(op) || combining == Combining::WithinForOrWhile;
    let specialized = m
        .ancestors(get)
        .find(|&op| partition::is_specialized_loop(m, op) && is_in_reach(op))?;
    let owner = if combining == Combining::AcrossNest {
        specialized
    } else {
        m.parent(get).filter(|&op| is_for(op))?
    };
    m.entry_of(owner, 0)
}

/// The first op of `body` that reads the view of `get`, itself or in its regions.
fn first_consumer(m: &Module, get: &Access, body: Block) -> Option<Op> {
    let is_reader =
        |&op: &Op| ttg::LocalLoad::of(m, op).is_some() || ttng::MmaV5::of(m, op).is_some();
    let readers = views::consumers(m, m.result(get.op, 0)).filter(is_reader);
    earliest(m, readers.filter_map(|reader| m.ancestor_in(body, reader)))
}

/// The channels of `gets`, if two or more of them can be combined.
fn group(m: &Module, graph: &ArefGraph, mut gets: SmallVec<[&Access; 2]>) -> Option<Group> {
    gets.sort_by(|a, b| m.is_before(b.op, a.op).cmp(&m.is_before(a.op, b.op)));
    let mut group: Group = gets
        .iter()
        .filter_map(|get| channel(m, graph, get.aref))
        .collect();
    let first = *group.first()?;
    let is_deepened = group
        .iter()
        .any(|channel| multibuffer::applies(m, graph, channel.aref))
        && group
            .iter()
            .all(|channel| multibuffer::owns_buffers(m, channel.aref));
    let depth = |channel: &Channel| Some(barriers::depth(m, channel.aref)).filter(|_| !is_deepened);
    let setting = |channel: &Channel| {
        let places = [channel.aref.create, channel.get.exit].map(|op| m.block(op));
        (
            places,
            depth(channel),
            Partitions::of(m, channel.put.exit),
            Partitions::of(m, channel.get.exit),
        )
    };
    let common = setting(&first);
    group.retain(|channel| setting(channel) == common);
    while let Some(misfit) = out_of_schedule(m, &group) {
        group.remove(misfit);
    }
    (group.len() > 1 && can_wait_for_all_puts(m, &group)).then_some(group)
}

/// A channel whose slot would be taken too late or released too soon, once the loop is pipelined.
///
/// A merged enter gets the schedule of the first enter in the text, and a merged exit that of the last exit. The pipeliner
/// orders ops by their schedule and not by the text, so Triton can release a slot that a later stage still reads.
fn out_of_schedule(m: &Module, group: &[Channel]) -> Option<usize> {
    let time = |op| m.int_attr(op, LOOP_STAGE).zip(m.int_attr(op, LOOP_CLUSTER));
    let is_sooner = |a, b| matches!((time(a), time(b)), (Some(a), Some(b)) if a < b);
    let sides: [fn(&Channel) -> Span; 2] = [|channel| channel.put, |channel| channel.get];
    sides.into_iter().find_map(|side| {
        let first = earliest(m, group.iter().map(|channel| side(channel).enter))?;
        let last = latest(m, group.iter().map(|channel| side(channel).exit));
        let is_misfit = |span: Span| is_sooner(span.enter, first) || is_sooner(last, span.exit);
        group.iter().map(side).position(is_misfit)
    })
}

fn channel(m: &Module, graph: &ArefGraph, aref: Aref) -> Option<Channel> {
    let span = |side| {
        let [enter, exit] = [AccessKind::Enter(side), AccessKind::Exit(side)]
            .map(|kind| graph.accesses_of(aref, kind).next());
        let (token, exit) = (enter?.token(m)?, exit?);
        (m.has_one_use(token) && exit.token(m) == Some(token)).then_some(Span {
            enter: enter?.op,
            exit: exit.op,
        })
    };
    let (put, get) = (span(Side::Put)?, span(Side::Get)?);
    let is_together = [put.enter, put.exit]
        .iter()
        .all(|&op| m.block(op) == m.block(get.enter));
    (is_together && aref.buffers(m).len() == 1 && graph.accesses(aref).count() == 4)
        .then_some(Channel { aref, put, get })
}

/// Whether all that depends on the gets can stand after the last put, and before the last exit of a get.
fn can_wait_for_all_puts(m: &Module, group: &[Channel]) -> bool {
    let last_put = latest(m, group.iter().map(|channel| channel.put.exit));
    let last_get = latest(m, group.iter().map(|channel| channel.get.exit));
    let Some(block) = m.block(last_put) else {
        return false;
    };
    let is_early = |op: &Op| m.is_before(*op, last_put);
    let users = |value| {
        m.users(value)
            .filter_map(|user| m.ancestor_in(block, user))
            .filter(is_early)
    };
    let writers: FxHashSet<Op> = group
        .iter()
        .flat_map(|channel| users(m.result(channel.put.enter, 0)))
        .collect();
    let mut pending: Vec<Op> = group
        .iter()
        .flat_map(|channel| users(m.result(channel.get.enter, 0)))
        .collect();
    let mut seen = FxHashSet::default();
    while let Some(op) = pending.pop() {
        if writers.contains(&op) {
            return false;
        }
        if seen.insert(op) {
            pending.extend(m.results(op).flat_map(users));
        }
    }
    m.ancestor_in(block, last_get)
        .is_some_and(|op| !is_early(&op))
}

/// Replaces the arefs of `group` with one, and returns its create.
fn merge(rewriter: &mut Rewriter, group: &[Channel]) -> Op {
    let last = latest(rewriter, group.iter().map(|channel| channel.aref.create));
    let buffers: SmallVec<[Value; 4]> = group
        .iter()
        .map(|channel| channel.aref.buffers(rewriter)[0])
        .collect();
    let ty = nvws::Aref::type_of(
        rewriter.context(),
        buffers.iter().map(|&buffer| rewriter.ty(buffer).clone()),
    );
    let aref = nvws::aref_create(rewriter.before(last), ty, &buffers);
    let names = group
        .iter()
        .map(|channel| rewriter.value_name(channel.aref.value(rewriter)));
    if let Some(names) = names.collect::<Option<Vec<_>>>() {
        let name = names.join("+");
        rewriter.module_mut().set_result_name(aref, &name);
    }

    let spans = |of: fn(&Channel) -> Span| group.iter().map(of).collect::<SmallVec<[Span; 2]>>();
    let put_exit = merge_side(
        rewriter,
        aref,
        Side::Put,
        &spans(|channel| channel.put),
        None,
    );
    merge_side(
        rewriter,
        aref,
        Side::Get,
        &spans(|channel| channel.get),
        Some(put_exit),
    );
    group
        .iter()
        .for_each(|channel| rewriter.erase(channel.aref.create));
    rewriter.defining_op(aref).expect("it was just built")
}

/// Replaces `spans` with one that covers them, and returns its exit. Its enter goes just `after` that op, if given.
fn merge_side(
    rewriter: &mut Rewriter,
    aref: Value,
    side: Side,
    spans: &[Span],
    after: Option<Op>,
) -> Op {
    let first =
        earliest(rewriter, spans.iter().map(|span| span.enter)).expect("a group is not empty");
    let last = latest(rewriter, spans.iter().map(|span| span.exit));
    let views: SmallVec<[_; 4]> = spans
        .iter()
        .map(|span| rewriter.ty(rewriter.result(span.enter, 0)).clone())
        .collect();
    let mut named: SmallVec<[Attr; 2]> = SmallVec::new();
    for kind in spans
        .iter()
        .flat_map(|span| kinds::attrs(rewriter, span.exit))
    {
        if !named.contains(kind) {
            named.push(kind.clone());
        }
    }
    let (named, loc) = (rewriter.context().array_attr(named), rewriter.loc(first));

    partition::in_place_of(rewriter, first);
    let enter = match side {
        Side::Put => nvws::aref_put_enter(rewriter, views, aref, None, None).op(),
        Side::Get => nvws::aref_get_enter(rewriter, views, aref, None, None).op(),
    };
    let token = rewriter.result(enter, spans.len());
    let exit = partition::in_place_of(rewriter, last).located(loc, |rewriter| match side {
        Side::Put => nvws::aref_put_exit(rewriter, aref, token, None, &named).op(),
        Side::Get => nvws::aref_get_exit(rewriter, aref, token, None, &named).op(),
    });

    let m = rewriter.module_mut();
    if let Some(after) = after {
        m.insert(enter, InsertPoint::After(after));
    }
    spans.iter().for_each(|span| m.erase(span.exit));
    for (span, view) in spans.iter().zip(m.results(enter)) {
        sink_users(m, span.enter, enter);
        m.replace_uses(m.result(span.enter, 0), view);
        m.erase(span.enter);
    }
    exit
}

/// Moves whatever depends on `source` and stands before `target` to after it.
fn sink_users(m: &mut Module, source: Op, target: Op) {
    let Some(block) = m.block(target) else { return };
    let mut pending: Vec<(Op, Op)> = Vec::new();
    let queue = |m: &Module, pending: &mut Vec<(Op, Op)>, source: Op, target: Op| {
        let start = pending.len();
        let users = m.results(source).flat_map(|result| m.users(result));
        pending.extend(users.filter_map(|user| Some((m.ancestor_in(block, user)?, target))));
        pending[start..].reverse();
    };
    queue(m, &mut pending, source, target);
    while let Some((user, target)) = pending.pop() {
        if m.is_before(user, target) {
            m.insert(user, InsertPoint::After(target));
            queue(m, &mut pending, user, user);
        }
    }
}

fn earliest(m: &Module, ops: impl Iterator<Item = Op>) -> Option<Op> {
    ops.reduce(|a, b| if m.is_before(b, a) { b } else { a })
}

fn latest(m: &Module, ops: impl Iterator<Item = Op>) -> Op {
    ops.reduce(|a, b| if m.is_before(a, b) { b } else { a })
        .expect("a group is not empty")
}
