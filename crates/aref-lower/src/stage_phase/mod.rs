//! Gives each enter a stage and a phase, and each exit and `aref.buffer` the stage of its enter.
//!
//! Whoever enters one side of an aref keeps a counter: a stage that steps round the ring at each enter, and a phase
//! that flips at each lap. The work is first planned on the unchanged IR, so each loop and branch is rebuilt once,
//! however many counters it carries.

mod apply;
mod carrying_partitions;
mod check;
mod counters;
mod default_partition;
mod token_stages;

use aref_dialects::ttg::partition::Partitions;
use aref_ir::flow::Junction;
use aref_ir::{Module, Op, Result};
use smallvec::SmallVec;

use crate::control::Port;
use crate::graph::{Aref, ArefGraph, Side};
use crate::rules::Policy;

pub(crate) use check::check;

/// A stage and a phase that the IR will have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Position {
    /// Before any enter: an index of [`Plan::starts`].
    Start(usize),
    /// After an enter: an index of [`Plan::steps`].
    Step(usize),
    /// Out of a junction: an index of [`Plan::carried`].
    Carried(usize, Port),
    /// What the author wrote on this enter.
    Written(Op),
}

/// One move of a counter to the next slot.
struct Step {
    enter: Op,
    from: Position,
}

/// A stage and a phase that are added to what a junction carries.
struct CarriedCounter {
    junction: Junction,
    /// One for each of the junction's feeders.
    inputs: SmallVec<[Position; 2]>,
    /// What it always holds, if no enter moves the counter on the way.
    equal_to: Option<Position>,
    /// An access that needs it.
    reason: Op,
    /// The partitions of its counter.
    owners: Partitions,
}

#[derive(Default)]
struct Plan {
    starts: Vec<(Aref, Side)>,
    steps: Vec<Step>,
    /// Each comes before those that are nested in it.
    carried: Vec<CarriedCounter>,
    /// What each access is given. Of two entries for one access, the later counts.
    given: Vec<(Op, Position)>,
}

impl Plan {
    /// The earliest position that is always the same slot as `position`.
    fn origin(&self, position: Position) -> Position {
        match position {
            Position::Carried(index, _) => self.carried[index].equal_to.unwrap_or(position),
            _ => position,
        }
    }
}

/// Assigns stages and phases under `root`, whose arefs have passed [`check()`]. The accesses of `graph` stay valid,
/// but not the junctions of its webs.
pub(crate) fn assign(m: &mut Module, root: Op, graph: &ArefGraph, policy: &mut Policy) -> Result {
    let mut plan = Plan::default();
    for &aref in graph.arefs() {
        let counters = counters::plan(m, graph, aref, policy, &mut plan);
        graph
            .webs(aref)
            .for_each(|web| token_stages::plan(m, graph, web, &counters, &mut plan));
    }
    let partitions = carrying_partitions::choose(m, root, graph, &plan, policy)?;
    apply::apply(m, graph, &plan, &partitions);
    default_partition::extend(m, root)
}
