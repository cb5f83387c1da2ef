//! Plans the counters of one aref: a step at each enter, and a way through each loop and branch.
//!
//! A counter also goes through control flow that merely holds an `aref.buffer` of its latest token, as Triton's does.
//! Only the ops around an aref's own accesses are visited.

use aref_dialects::ttg::partition::Partitions;
use aref_ir::flow::Junction;
use aref_ir::{Module, Op, Value};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{CarriedCounter, Plan, Position, Step};
use crate::control::{self, Control, Port};
use crate::graph::{Access, AccessKind, Agent, Aref, ArefGraph, Side};
use crate::rules::{Counting, Policy};

/// The counters of one aref, and what was planned for each.
pub(super) struct Counters {
    pub(super) all: SmallVec<[Counter; 2]>,
    /// The position of each side before any enter, for puts and for gets.
    starts: [Position; 2],
}

pub(super) struct Counter {
    side: Side,
    agent: Agent,
    /// Whether exits take their stage from it even where it is not the first partition of their enter.
    leads_all: bool,
    pub(super) steps: FxHashMap<Op, Position>,
    pub(super) carried: FxHashMap<Junction, usize>,
}

impl Counters {
    pub(super) fn start(&self, side: Side) -> Position {
        self.starts[side as usize]
    }
}

impl Counter {
    /// Whether `access` moves it.
    fn counts(&self, access: &Access) -> bool {
        access.kind == AccessKind::Enter(self.side)
            && match (&access.agent, &self.agent) {
                (Agent::Unassigned, _) => true,
                (Agent::Partitions(theirs), Agent::Partitions(ours)) => theirs.includes(ours),
                (theirs, ours) => theirs == ours,
            }
    }

    /// Whether the holders of the token of `enter` may take their stage from it.
    pub(super) fn leads(&self, enter: &Access) -> bool {
        let first = |agent: &Agent| agent.partitions().and_then(Partitions::first);
        self.counts(enter)
            && (self.leads_all
                || first(&enter.agent).is_none_or(|id| Some(id) == first(&self.agent)))
    }
}

/// An enter or `aref.buffer`, and the way to it from the block of the create.
struct Site<'g> {
    access: &'g Access,
    /// Each op around it, outermost first, with the index of the region that leads on.
    path: SmallVec<[(Op, usize); 4]>,
}

pub(super) fn plan(
    m: &Module,
    graph: &ArefGraph,
    aref: Aref,
    policy: &mut Policy,
    plan: &mut Plan,
) -> Counters {
    let is_site = |access: &&Access| !matches!(access.kind, AccessKind::Exit(_));
    let sites: SmallVec<[Site; 4]> = graph
        .accesses(aref)
        .filter(is_site)
        .map(|access| Site::of(m, access))
        .collect();
    let starts = Side::BOTH.map(|side| {
        plan.starts.push((aref, side));
        Position::Start(plan.starts.len() - 1)
    });
    let mut counters = Counters {
        all: SmallVec::new(),
        starts,
    };
    for side in Side::BOTH {
        let enters = graph.accesses_of(aref, AccessKind::Enter(side));
        let is_staged = |enter: &Access| enter.is_staged(m);
        if enters
            .clone()
            .any(|enter| enter.agent.warp_group().is_some())
            && enters.clone().all(is_staged)
        {
            continue;
        }
        let about = "count the slots of an enter that is in several partitions differently";
        let agents = policy.decide(
            (m, aref.create),
            about,
            |rules| rules.counting,
            |how| agents(enters.clone(), how),
        );
        for (agent, leads_all) in agents {
            let mut counter = Counter {
                side,
                agent,
                leads_all,
                steps: FxHashMap::default(),
                carried: FxHashMap::default(),
            };
            let is_relevant = |site: &&Site| {
                site.access.kind == AccessKind::Buffer || counter.counts(site.access)
            };
            let relevant: SmallVec<[&Site; 4]> = sites.iter().filter(is_relevant).collect();
            let start = State {
                at: counters.start(side),
                token: None,
            };
            Walker {
                m,
                graph,
                plan,
                counter: &mut counter,
            }
            .block(&relevant, 0, start);
            counters.all.push(counter);
        }
    }
    counters
}

/// Who keeps a counter, in order, and whether it [leads all](Counter::leads_all) its enters.
fn agents<'g>(
    enters: impl Iterator<Item = &'g Access>,
    counting: Counting,
) -> SmallVec<[(Agent, bool); 2]> {
    let mut agents: SmallVec<[(Agent, bool); 2]> = SmallVec::new();
    for enter in enters {
        match &enter.agent {
            Agent::Unassigned => {}
            Agent::Partitions(ids) if counting == Counting::PerPartition => {
                agents.extend(
                    ids.ids()
                        .map(|id| (Agent::Partitions(Partitions::only(id)), false)),
                );
            }
            Agent::Partitions(ids) => {
                agents.push((enter.agent.clone(), ids.ids().nth(1).is_some()))
            }
            Agent::WarpGroup { .. } => agents.push((enter.agent.clone(), false)),
        }
    }
    agents.sort_unstable();
    agents.dedup();
    if agents.is_empty() {
        agents.push((
            Agent::Partitions(Partitions::only(Partitions::DEFAULT)),
            false,
        ));
    }
    agents
}

impl<'g> Site<'g> {
    fn of(m: &Module, access: &'g Access) -> Self {
        let (mut path, mut inner) = (SmallVec::new(), access.op);
        while let Some(outer) = m
            .parent(inner)
            .filter(|_| m.block(inner) != m.block(access.aref.create))
        {
            path.push((
                outer,
                m.regions(outer)
                    .position(|region| Some(region) == m.parent_region(inner))
                    .unwrap_or(0),
            ));
            inner = outer;
        }
        path.reverse();
        Self { access, path }
    }

    /// For an `aref.buffer`: the token that it takes, as it is called outside the op at `level`.
    fn token_outside(&self, m: &Module, level: usize) -> Option<Value> {
        self.path[level..]
            .iter()
            .rev()
            .try_fold(self.access.token(m)?, |mut token, &(op, _)| {
                if !matches!(
                    Control::of(m, op),
                    Some(Control::For(_) | Control::While(_))
                ) {
                    return Some(token);
                }
                loop {
                    let (junction, index) =
                        control::defining(m, token).filter(|it| it.0.op() == op)?;
                    token = junction.inputs(m, index).next()?;
                    if Some(junction) == Junction::of_entry(m, op) {
                        return Some(token);
                    }
                }
            })
    }
}

/// A counter at one point of the program.
#[derive(Clone, Copy)]
struct State {
    at: Position,
    /// The token of its latest enter.
    token: Option<Value>,
}

struct Walker<'a> {
    m: &'a Module,
    graph: &'a ArefGraph,
    plan: &'a mut Plan,
    counter: &'a mut Counter,
}

impl Walker<'_> {
    /// Takes the counter past `sites`, whose paths agree before `level`. The parser bounds how deep this recurses.
    fn block(&mut self, sites: &[&Site], level: usize, mut state: State) -> State {
        let holder = |site: &Site| site.path.get(level).map(|&(op, _)| op);
        for run in sites.chunk_by(|a, b| holder(a).is_some() && holder(a) == holder(b)) {
            state = match holder(run[0]) {
                Some(op) => self.nested(op, run, level, state),
                None if run[0].access.is_enter() => self.step(run[0].access, state),
                None => state,
            };
        }
        state
    }

    fn step(&mut self, enter: &Access, state: State) -> State {
        let at = Position::Step(self.plan.steps.len());
        self.plan.steps.push(Step {
            enter: enter.op,
            from: state.at,
        });
        self.plan.given.push((enter.op, at));
        self.counter.steps.insert(enter.op, at);
        State {
            at,
            token: enter.token(self.m),
        }
    }

    fn region(&mut self, sites: &[&Site], level: usize, region: usize, state: State) -> State {
        let from = sites.partition_point(|site| site.path[level].1 < region);
        let to = sites.partition_point(|site| site.path[level].1 <= region);
        self.block(&sites[from..to], level + 1, state)
    }

    /// Takes the counter through `op`, which holds all of `sites`.
    fn nested(&mut self, op: Op, sites: &[&Site], level: usize, state: State) -> State {
        let m = self.m;
        let enter = sites.iter().find(|site| site.access.is_enter());
        let holder = || {
            sites
                .iter()
                .find(|site| state.token.is_some() && site.token_outside(m, level) == state.token)
        };
        let Some(reason) = enter.or_else(holder).map(|site| site.access.op) else {
            return state;
        };
        let regions = 0..m.regions(op).len();
        let junctions = Junction::of_entry(m, op).zip(Junction::of_results(m, op));
        let Some((control, (head, tail))) = Control::of(m, op).zip(junctions) else {
            // A warp group op. The check has seen to it that no enter follows one that moves the counter.
            for region in regions {
                self.region(sites, level, region, state);
            }
            return state;
        };
        let equal_to = enter.is_none().then(|| self.plan.origin(state.at));
        if control == Control::Branch {
            let out = self.open(tail, reason, equal_to);
            let ends = regions.map(|region| self.region(sites, level, region, state).at);
            self.plan.carried[out].inputs = ends.collect();
            return self.cross(out, Port::Result, state);
        }
        let around = self.open(head, reason, equal_to);
        let inside = self.cross(around, Port::Argument, state);
        if head == tail {
            let end = self.region(sites, level, 0, inside);
            self.plan.carried[around].inputs.extend([state.at, end.at]);
            return self.cross(around, Port::Result, state);
        }
        let out = self.open(tail, reason, equal_to);
        let tested = self.region(sites, level, 0, inside);
        let end = self.region(sites, level, 1, self.cross(out, Port::Argument, tested));
        self.plan.carried[around].inputs.extend([state.at, end.at]);
        self.plan.carried[out].inputs.push(tested.at);
        self.cross(out, Port::Result, tested)
    }

    /// Plans to carry the counter through `junction`, and returns an index of [`Plan::carried`].
    fn open(&mut self, junction: Junction, reason: Op, equal_to: Option<Position>) -> usize {
        let (index, owners) = (
            self.plan.carried.len(),
            self.counter.agent.partitions().cloned().unwrap_or_default(),
        );
        self.plan.carried.push(CarriedCounter {
            junction,
            inputs: SmallVec::new(),
            equal_to,
            reason,
            owners,
        });
        self.counter.carried.insert(junction, index);
        index
    }

    /// What `state` is at `port`, when it went into the junction that `carried` goes through.
    fn cross(&self, carried: usize, port: Port, state: State) -> State {
        let junction = self.plan.carried[carried].junction;
        let entry = state
            .token
            .and_then(|token| self.graph.entry_of(token, junction));
        let token = entry.and_then(|index| port.value(self.m, junction, index));
        State {
            at: Position::Carried(carried, port),
            token: token.or(state.token),
        }
    }
}
