//! Runs a protocol on chosen values of its inputs, and shrinks those that show a finding.
//!
//! Every choice is fixed or seeded, and every limit is one of work, so a search goes the same way each time.

mod aim;
mod coverage;
mod endless;
mod model;
mod phases;
mod point;
mod run;
mod shrink;
mod solve;

use std::collections::BTreeSet;

use aim::Aims;
use coverage::Covered;
use endless::Endless;
pub(crate) use model::Model;
use point::{Point, is_allowed, plain};
use run::End;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::Options;
use crate::budget::Budget;
use crate::inputs::Inputs;
use crate::program::{Halt, Reg, Views};
use crate::report::{Diagnosis, History, Schedule, Undecided, Verdict, diagnose, draw};
use crate::schedule::{Analysis, Hazard, Key};
use crate::structure::Structure;

/// The instructions after which an ordinary run is given up, so that no one run uses up a phase.
const FUEL_PER_RUN: u64 = 100_000;
/// How many findings get inputs of their own that are as small as can be.
const MOST_SHRUNK: usize = 8;

/// What a run showed.
#[derive(Clone, Debug)]
struct Outcome {
    keys: SmallVec<[Key; 2]>,
    end: End,
    /// The most instructions that it could take.
    fuel: u64,
}

impl Outcome {
    fn is_cut_off(&self) -> bool {
        matches!(self.end, End::Halted(Halt::OutOfFuel) | End::OutOfMemory)
    }
}

pub(crate) struct Search<'a, 'p> {
    structure: &'a Structure<'p>,
    inputs: &'a Inputs<'p>,
    options: &'a Options,
    pub views: Views<'p>,
    pub budget: Budget,
    aims: Aims<'a>,
    /// Small inputs with which the loops make a few trips. One thing at a time is varied against them.
    backgrounds: Vec<Vec<i64>>,
    steering: Vec<Reg>,
    outcomes: FxHashMap<u64, Outcome>,
    covered: Covered,
    /// Each finding, with the first point that showed it.
    witnesses: Vec<(Key, Point)>,
    /// If these are known to be all the findings there can be, the search ends once it has them.
    sought: Option<BTreeSet<Key>>,
    /// Why there can be no `ok`, although nothing has failed.
    doubt: Option<Undecided>,
    /// Whether a run was dropped because a negative size kept a loop going.
    has_met_negative_size: bool,
    /// The most instructions that the next run may take.
    fuel: u64,
    /// The work of the longest among the smallest runs, by which the others' fuel is sized.
    longest_small_run: u64,
}

impl<'a, 'p> Search<'a, 'p> {
    pub(crate) fn new(
        structure: &'a Structure<'p>,
        inputs: &'a Inputs<'p>,
        model: &'a Model,
        options: &'a Options,
    ) -> Self {
        let program = structure.program;
        let mut aims = Aims::new(structure, inputs, model);
        let mut backgrounds = [1, 2, 3, aims.two_laps]
            .map(|trips| aims.with_trips(trips))
            .to_vec();
        backgrounds.dedup();
        Self {
            structure,
            inputs,
            options,
            views: Views::new(program),
            budget: Budget::new(options),
            aims,
            backgrounds,
            steering: program.steering_registers(&program.input_dependence(|_| true)),
            outcomes: FxHashMap::default(),
            covered: Covered::nothing(program),
            witnesses: Vec::new(),
            sought: None,
            doubt: None,
            has_met_negative_size: false,
            fuel: 8 * FUEL_PER_RUN,
            longest_small_run: 0,
        }
    }

    /// A few short runs, which most faults do not survive.
    pub(crate) fn try_smallest(&mut self) {
        let origin = self.aims.origin();
        for (index, values) in [origin].iter().chain(&self.backgrounds.clone()).enumerate() {
            let (spent, runs) = (self.budget.spent, self.covered.runs);
            if !self.is_done() {
                self.try_values(values);
            }
            if index <= 1 && self.covered.runs > runs {
                self.longest_small_run = self.longest_small_run.max(self.budget.spent - spent);
            }
        }
    }

    /// Looks for runs that show some findings, which are the only ones there can be. Says whether it has them all.
    pub(crate) fn find(&mut self, keys: BTreeSet<Key>) -> bool {
        self.sought = Some(keys);
        self.try_near();
        let has_all = self.has_all_sought();
        self.sought = None;
        has_all
    }

    /// Tries all that there is to try.
    pub(crate) fn explore(&mut self) {
        if self.covered.runs == 0 && self.covered.too_long > 0 && !self.is_done() {
            self.try_longer();
        }
        if !self.inputs.are_all_pinned() {
            self.try_near();
            self.try_far();
        }
    }

    /// Gives the smallest inputs the whole budget, unless they could keep a loop going for ever.
    fn try_longer(&mut self) {
        let is_counted = self
            .structure
            .loops()
            .all(|(_, looping)| looping.bounds.is_some());
        if (is_counted && !self.structure.has_loop_of_branches()) || self.inputs.are_all_pinned() {
            let (origin, spent) = (self.aims.origin(), self.budget.spent);
            self.fuel = u64::MAX;
            if self.try_point(&plain(self.inputs, &origin)) == Some(End::OutOfMemory) {
                self.doubt = Some(self.budget.out_of_memory());
            }
            self.longest_small_run = self.budget.spent - spent;
        }
    }

    /// Whether there is an error, or a reason why no more runs could give an `ok`.
    pub(crate) fn has_failed(&self) -> bool {
        self.doubt.is_some() || self.witnesses.iter().any(|(key, _)| key.is_error())
    }

    /// Whether the only inputs there are have been run.
    pub(crate) fn has_covered_all(&self) -> bool {
        self.inputs.are_all_pinned() && self.covered.runs > 0
    }

    fn has_all_sought(&self) -> bool {
        let is_found = |sought: &Key| self.witnesses.iter().any(|(key, _)| key == sought);
        self.sought
            .as_ref()
            .is_some_and(|sought| sought.iter().all(is_found))
    }

    fn is_done(&self) -> bool {
        self.has_failed() || self.has_all_sought() || self.budget.is_spent()
    }

    /// Runs some values, and if an assert rules them out, the nearest that pass.
    fn try_values(&mut self, values: &[i64]) {
        if self.try_point(&plain(self.inputs, values)) == Some(End::Halted(Halt::Excluded))
            && let Some(passing) = self.aims.passing_asserts(values)
        {
            self.try_point(&plain(self.inputs, &passing));
        }
    }

    /// Runs a point and notes what it shows. `None` if the assumptions do not allow it.
    fn try_point(&mut self, point: &Point) -> Option<End> {
        if !is_allowed(self.inputs, point) {
            return None;
        }
        let Outcome { keys, end, .. } = self.outcome(point);
        for key in keys {
            if self.witnesses.iter().all(|(known, _)| *known != key) {
                self.witnesses.push((key, point.clone()));
            }
        }
        Some(end)
    }

    /// Runs a point, unless one like it has been run.
    fn outcome(&mut self, point: &Point) -> Outcome {
        let program = self.structure.program;
        let mut run = run::start(self.inputs, &mut self.views, point);
        self.budget.spend(run::work_to_start(self.inputs));
        let signature = run::signature(&run, &self.steering);
        match self.outcomes.get(&signature) {
            Some(known) if known.end == End::Halted(Halt::OutOfFuel) && known.fuel < self.fuel => {
                self.covered.too_long -= 1
            }
            Some(known) => {
                if known.end == End::Complete {
                    self.covered.add_values(&run.domain);
                }
                return known.clone();
            }
            None => {}
        }
        let mut analysis = Analysis::new(program);
        let end = run::finish(&mut run, &mut analysis, self.fuel, &mut self.budget);
        let mut keys: SmallVec<_> = analysis
            .suspicions()
            .iter()
            .map(|suspicion| suspicion.key)
            .collect();
        let mut doubt = None;
        match end {
            End::Complete => self.covered.add(program, &run.domain),
            End::Halted(Halt::Excluded) => keys.clear(),
            End::Halted(Halt::Undefined(_)) => self.covered.undefined += 1,
            End::Halted(Halt::Unknown(site)) => {
                doubt = Some(Undecided::unknown_value(&program.sites[site.index()]))
            }
            End::Halted(Halt::OutOfFuel) | End::OutOfMemory => {
                self.covered.too_long += 1;
                match endless::find(self.structure, self.inputs, &run) {
                    Some(Endless::Doubt(why)) => doubt = Some(why),
                    Some(Endless::NegativeSize) => self.has_met_negative_size = true,
                    None => {}
                }
            }
        }
        self.doubt = self.doubt.take().or(doubt);
        let outcome = Outcome {
            keys,
            end,
            fuel: self.fuel,
        };
        self.outcomes.insert(signature, outcome.clone());
        outcome
    }

    /// The verdict that the runs support, findings aside.
    pub(crate) fn verdict(&self) -> Verdict {
        let Covered { runs, too_long, .. } = self.covered;
        Verdict::Undecided(match &self.doubt {
            Some(doubt) => doubt.clone(),
            None if self.has_covered_all() => return Verdict::Proved,
            // Work that was cut off by the clock might have found a fault on another machine.
            None if runs > 0 && !self.budget.is_overdue => {
                return Verdict::Bounded(
                    self.covered
                        .report(self.structure.program, self.budget.is_spent()),
                );
            }
            None if self.budget.is_spent() => self.budget.out_of_time(),
            None if too_long > 0 => Undecided::new("no run came to an end within its budget"),
            None => Undecided::no_inputs(),
        })
    }

    /// What a bounded verdict takes for granted, each to follow "given".
    pub(crate) fn assumptions(&self) -> Vec<&'static str> {
        Vec::from_iter(
            self.has_met_negative_size
                .then_some("that sizes are not negative"),
        )
    }

    /// The findings, each replayed with the smallest inputs that show it.
    pub(crate) fn diagnoses(&mut self) -> Vec<Diagnosis> {
        self.fuel = self.fuel.max(8 * FUEL_PER_RUN.max(self.longest_small_run));
        let mut witnesses = std::mem::take(&mut self.witnesses);
        let mut shown: Vec<(Point, SmallVec<[Key; 2]>)> = Vec::new();
        if let Some((_, point)) = witnesses.iter().find(|(key, _)| key.is_error()) {
            let smallest = self.shrink(point.clone(), &Key::is_error);
            let mut errors = self.outcome(&smallest).keys;
            errors.retain(|key| key.is_error());
            shown.push((smallest, errors));
            // What a run can survive may take more trips to show. A hang with other inputs is mostly the same hang.
            for values in self.backgrounds.clone() {
                self.try_values(&values);
            }
            witnesses.append(&mut self.witnesses);
            witnesses.retain(|(key, _)| key.hazard != Hazard::Protocol);
        }
        for (index, (key, mut point)) in witnesses.into_iter().enumerate() {
            if shown.iter().any(|(_, keys)| keys.contains(&key)) {
                continue;
            } else if index < MOST_SHRUNK {
                point = self.shrink(point, &|other| other == key);
            }
            match shown.iter_mut().find(|(known, _)| *known == point) {
                Some((_, keys)) => keys.push(key),
                None => shown.push((point, SmallVec::from_slice(&[key]))),
            }
        }
        shown
            .iter()
            .flat_map(|(point, keys)| self.replay(point, keys))
            .collect()
    }

    /// Runs a point again, and replays some of its suspicions on the machine.
    fn replay(&mut self, point: &Point, keys: &[Key]) -> Vec<Diagnosis> {
        let program = self.structure.program;
        let mut run = run::start(self.inputs, &mut self.views, point);
        run.domain.history = Some(History::default());
        let mut analysis = Analysis::new(program);
        // It has got this far before, so it may do so again whatever time is left.
        run::finish(
            &mut run,
            &mut analysis,
            self.fuel.min(self.budget.spent),
            &mut self.budget.without_time_limit(),
        );
        let mut history = run.domain.history.take().unwrap_or_default();
        history.read = run.domain.read.clone();
        let wanted = analysis
            .suspicions()
            .iter()
            .filter(|suspicion| keys.contains(&suspicion.key));
        let diagnoses = wanted.filter_map(|suspicion| {
            run.fuel = FUEL_PER_RUN;
            diagnose(
                program,
                &analysis,
                suspicion,
                &history,
                &mut run,
                self.options,
            )
        });
        diagnoses.collect()
    }

    /// A sound run that goes round the rings.
    pub(crate) fn typical_schedule(&mut self) -> Option<Schedule> {
        let program = self.structure.program;
        (0..self.aims.two_laps).rev().find_map(|trips| {
            let values = self.aims.with_trips(trips);
            let point = plain(
                self.inputs,
                &self.aims.passing_asserts(&values).unwrap_or(values),
            );
            let mut run = run::start(self.inputs, &mut self.views, &point);
            let mut analysis = Analysis::new(program);
            run::finish(
                &mut run,
                &mut analysis,
                8 * FUEL_PER_RUN,
                &mut self.budget.without_time_limit(),
            );
            let history = analysis
                .history()
                .filter(|_| analysis.has_ended() && is_allowed(self.inputs, &point))?;
            Some(draw(program, run.views, &history.traces, &history.order))
        })
    }
}
