//! Tests the clocked analysis against a search of every interleaving, on random small protocols.

mod protocols;
mod world;

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::*;
use proptest::test_runner::{Config, RngAlgorithm, TestCaseResult, TestError, TestRng, TestRunner};
use rustc_hash::FxHashSet;
use world::World;

use super::{Analysis, Failure, Hazard, Machine, Source, Traces, replay};
use crate::program::{Halt, PartitionId, Placed, Views};

#[derive(Default)]
struct Warnings {
    hazards: BTreeSet<Hazard>,
    has_early_multicast: bool,
}

/// The warnings of all interleavings, or the first error of any.
fn search_all_interleavings(traces: &Traces, views: &Views) -> Result<Warnings, Hazard> {
    let (mut seen, mut warnings) = (FxHashSet::default(), Warnings::default());
    let mut unexplored = vec![Machine::new(traces)];
    while let Some(machine) = unexplored.pop() {
        if machine.is_deadlocked(traces) {
            return Err(Hazard::Protocol);
        }
        for step in machine.possible_steps(traces) {
            let mut next = machine.clone();
            let outcome = next.take(traces, views, step, &mut |failure| {
                match failure {
                    Failure::EarlyMulticast(_) => warnings.has_early_multicast = true,
                    _ => _ = warnings.hazards.insert(failure.hazard()),
                }
                !failure.hazard().is_warning()
            });
            outcome.map_err(|failure| failure.hazard())?;
            if seen.insert(next.clone()) {
                unexplored.push(next);
            }
        }
    }
    Ok(warnings)
}

struct Recorded<'a> {
    remaining: Vec<std::slice::Iter<'a, Placed>>,
    views: &'a Views<'a>,
}

impl Source for Recorded<'_> {
    fn next(&mut self, partition: PartitionId) -> Result<Option<Placed>, Halt> {
        Ok(self.remaining[partition.index()].next().copied())
    }

    fn views(&self) -> &Views<'_> {
        self.views
    }
}

/// Hands out one event at a time.
struct Rationed<'a> {
    recorded: Recorded<'a>,
    /// The partition that gets it.
    turn: Option<PartitionId>,
}

impl Source for Rationed<'_> {
    fn next(&mut self, partition: PartitionId) -> Result<Option<Placed>, Halt> {
        match self.turn.take_if(|turn| *turn == partition) {
            Some(_) => self.recorded.next(partition),
            None => Ok(None),
        }
    }

    fn views(&self) -> &Views<'_> {
        self.recorded.views
    }
}

/// What a run finds in which the partitions take turns, as it does in a proof if it `forgets` after each event.
fn keys_in_turns(traces: &Traces, views: &Views, forgets: bool) -> BTreeSet<super::Key> {
    let remaining = traces.0.iter().map(|trace| trace.iter()).collect();
    let mut source = Rationed {
        recorded: Recorded { remaining, views },
        turn: None,
    };
    let mut analysis = Analysis::new(views.program());
    for partition in traces.0.iter().flatten().flat_map(|_| traces.partitions()) {
        source.turn = Some(partition);
        if analysis.advance(&mut source).is_err() || analysis.has_ended() {
            break;
        } else if forgets {
            analysis.forget_common_knowledge();
        }
    }
    analysis
        .suspicions()
        .iter()
        .map(|suspicion| suspicion.key)
        .collect()
}

/// How many protocols have each hazard, and how many (`None`) have no error.
type Tally = BTreeMap<Option<Hazard>, u32>;

fn compare(traces: &Traces, views: &Views, tally: &mut Tally) -> TestCaseResult {
    prop_assert_eq!(
        keys_in_turns(traces, views, true),
        keys_in_turns(traces, views, false)
    );
    let remaining = traces.0.iter().map(|trace| trace.iter()).collect();
    let mut analysis = Analysis::new(views.program());
    _ = analysis.finish(&mut Recorded { remaining, views });
    let suspicions = analysis.suspicions();
    let suspected: BTreeSet<Hazard> = suspicions
        .iter()
        .map(|suspicion| suspicion.key.hazard)
        .collect();
    let has_error = suspected.iter().any(|hazard| !hazard.is_warning());

    // Up to the first broken barrier, every order has the same dependencies, so each suspicion must come true.
    let sure = suspicions
        .iter()
        .position(|suspicion| suspicion.key.hazard == Hazard::Protocol);
    for suspicion in &suspicions[..sure.map_or(suspicions.len(), |last| last + 1)] {
        let failure = replay(&analysis, suspicion, views).map(|witness| witness.failure);
        prop_assert!(failure.is_some(), "no replay of {:?}", suspicion);
    }
    match search_all_interleavings(traces, views) {
        Err(hazard) => prop_assert!(has_error, "missed {:?}", hazard),
        Ok(mut warnings) if !has_error => {
            if warnings.has_early_multicast {
                warnings
                    .hazards
                    .extend(suspected.get(&Hazard::UnobservedPhase));
            }
            prop_assert_eq!(&suspected, &warnings.hazards);
        }
        // The one error that no order need show: timing decides which arrivals a wait sees.
        Ok(warnings) => prop_assert!(
            suspected.contains(&Hazard::Protocol)
                && (warnings.has_early_multicast
                    || warnings.hazards.contains(&Hazard::UnobservedPhase)),
            "false alarm: {:?}",
            suspicions
        ),
    }
    for outcome in suspected
        .into_iter()
        .map(Some)
        .chain((!has_error).then_some(None))
    {
        *tally.entry(outcome).or_default() += 1;
    }
    Ok(())
}

fn agree_on(protocols: impl Strategy<Value = Traces>, views: &Views, least_cases: u32) {
    // `PROPTEST_CASES` asks for a longer run.
    let cases = Config::default().cases.max(least_cases);
    let config = Config {
        cases,
        failure_persistence: None,
        ..Config::default()
    };
    let mut runner =
        TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let tally = RefCell::new(Tally::new());
    let outcome = runner.run(&protocols, |traces| {
        compare(&traces, views, &mut tally.borrow_mut())
    });
    match outcome {
        Err(TestError::Fail(reason, traces)) => {
            let events = traces
                .0
                .iter()
                .flatten()
                .map(|placed| format!("{} {:?}\n", placed.site.index(), placed.event));
            panic!("{reason}\n{}", events.collect::<String>());
        }
        outcome => outcome.unwrap(),
    }
    let tally = tally.into_inner();
    println!("of {cases} protocols: {tally:?}");
    assert!(
        (cases / 10..cases * 9 / 10).contains(&tally[&None]),
        "the protocols test only one verdict"
    );
    let rules = [
        Hazard::Protocol,
        Hazard::Race,
        Hazard::MissingFence,
        Hazard::Reuse,
        Hazard::UseAfterFree,
        Hazard::OutlivesCta,
        Hazard::Misaligned,
        Hazard::LateCommit,
        Hazard::UnobservedPhase,
        Hazard::TensorCoreOrder,
        Hazard::NotInvalidated,
    ];
    for rule in rules {
        assert!(
            tally.contains_key(&Some(rule)),
            "no protocol tests {rule:?}"
        );
    }
}

#[test]
fn the_clocked_run_agrees_with_exhaustive_search() {
    let program = world::program(&[0, 0, 0]);
    let mut views = Views::new(&program);
    let world = World::new(&mut views);
    agree_on(protocols::in_one_cta(&world), &views, 3000);
}

#[test]
fn the_clocked_run_agrees_with_exhaustive_search_in_a_cluster() {
    let program = world::program(&[0, 0, 1, 1]);
    let mut views = Views::new(&program);
    let world = World::new(&mut views);
    agree_on(protocols::in_two_ctas(&world), &views, 1500);
}
