//! Runs a protocol on many values of its inputs, and shrinks the first that fail.

mod points;
mod run;
mod shrink;
mod space;

use std::time::Instant;

use points::Points;
use run::Covered;
use rustc_hash::FxHashMap;
use space::{Point, Series};
pub(crate) use space::{Space, input_ranges};

use crate::Options;
use crate::program::{Expr, Halt, Inst, Program, Reg, Views};
use crate::report::{
    self, Coverage, InputCoverage, LoopCoverage, Schedule, Undecided, Values, Verdict, diagnose,
    draw,
};
use crate::schedule::{Analysis, Key, Stop};

/// The instructions that each way of choosing points may execute, at an effort of one.
const WORK_PER_PHASE: u64 = 1_000_000;
/// The instructions after which an ordinary point is given up, so that no one point uses up a phase.
const FUEL_PER_RUN: u64 = 100_000;
/// How often a run looks at its budgets, in instructions.
const FUEL_PER_SLICE: u64 = 20_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Outcome {
    Sound,
    Suspect,
    Excluded,
    /// It was given up after this many instructions.
    TooLong(u64),
}

/// Why the search ended early.
enum Finding {
    Suspect(Point),
    Undecided(Undecided),
}

pub(crate) struct Search<'a, 'p> {
    program: &'p Program,
    views: &'a mut Views<'p>,
    space: &'a Space<'a>,
    options: &'a Options,
    deadline: Instant,
    steering: Vec<Reg>,
    outcomes: FxHashMap<u64, Outcome>,
    covered: Covered,
    /// Each warning, with the first point that gave it.
    warnings: Vec<(Key, Point)>,
    /// Instructions executed so far.
    work: u64,
    /// The fuel of an ordinary point.
    fuel: u64,
}

impl<'a, 'p> Search<'a, 'p> {
    pub(crate) fn new(
        program: &'p Program,
        views: &'a mut Views<'p>,
        space: &'a Space<'a>,
        options: &'a Options,
        deadline: Instant,
    ) -> Self {
        let steering = program.steering_registers(&program.input_dependence(|_| true));
        let (outcomes, covered) = (FxHashMap::default(), Covered::nothing(program));
        Self {
            program,
            views,
            space,
            options,
            deadline,
            steering,
            outcomes,
            covered,
            warnings: Vec::new(),
            work: 0,
            fuel: FUEL_PER_RUN,
        }
    }

    /// The verdict, and the schedule of a fault if one is wanted.
    pub(crate) fn decide(&mut self) -> report::Outcome {
        let verdict = match self.explore() {
            Err(Finding::Suspect(point)) => {
                let smallest = self.shrink(point);
                let mut outcome = report::Outcome::from(Verdict::Proved);
                outcome.diagnoses = self.confirm(&smallest, |_| true);
                return outcome;
            }
            Err(Finding::Undecided(undecided)) => Verdict::Undecided(undecided),
            Ok(()) if self.covered.runs == 0 => Verdict::Undecided(self.why_nothing_ran()),
            Ok(()) if self.space.is_one_point() => Verdict::Proved,
            Ok(()) => Verdict::Bounded(self.coverage()),
        };
        let mut outcome = report::Outcome::from(verdict);
        for (key, point) in std::mem::take(&mut self.warnings) {
            outcome
                .diagnoses
                .extend(self.confirm(&point, |other| other == key));
        }
        outcome
    }

    /// A sound run that goes round the rings.
    pub(crate) fn typical_schedule(&mut self) -> Option<Schedule> {
        let points = Points {
            program: self.program,
            space: self.space,
        };
        (0..self.space.two_laps)
            .rev()
            .map(|rank| points.preset(rank))
            .find_map(|mut point| {
                self.space.repair(&mut point).then_some(())?;
                let mut run =
                    run::start(self.program, self.views, self.space, &point, WORK_PER_PHASE);
                let mut analysis = Analysis::new(self.program);
                analysis.finish(&mut run).ok()?;
                let history = analysis.history()?;
                Some(draw(
                    self.program,
                    run.views,
                    &history.traces,
                    &history.order,
                ))
            })
    }

    fn explore(&mut self) -> Result<(), Finding> {
        let points = Points {
            program: self.program,
            space: self.space,
        };
        self.try_smallest(&points)?;
        if self.space.is_one_point() {
            return Ok(());
        }
        let (work, fuel) = (
            WORK_PER_PHASE
                .max(4 * self.fuel)
                .saturating_mul(self.options.effort.into()),
            self.fuel,
        );
        self.try_all(points.combinations(), work, fuel)?;
        self.try_all(points.sweeps(), work, fuel)?;
        let turning_points = self.turning_points(&points);
        self.try_all(turning_points.into_iter(), work / 2, 4 * fuel)?;
        self.try_all(points.landmarks(), 3 * work, 8 * fuel)?;
        let two_laps = self.space.two_laps;
        self.try_all(
            points.random(vec![3, two_laps + 1, 2 * two_laps + 1]),
            work,
            fuel,
        )?;
        // Far enough for two inputs to be past two constants at once.
        let near = self
            .space
            .landmarks
            .iter()
            .take_while(|&&landmark| landmark <= 256);
        self.try_all(
            points.random(
                near.chain([&two_laps])
                    .map(|landmark| 2 * landmark + two_laps)
                    .collect(),
            ),
            work,
            fuel,
        )
    }

    /// Gives the smallest inputs all the memory, and sizes the fuel of the others by what they took.
    fn try_smallest(&mut self, points: &Points) -> Result<(), Finding> {
        // Some inputs may keep a loop with no counter going for ever.
        let may_spin = self.program.has_uncounted_loop() && !self.space.is_one_point();
        let fuel = if may_spin { 8 * FUEL_PER_RUN } else { u64::MAX };
        for mut point in [points.preset(0), points.preset(1)] {
            let work = self.work;
            if self.space.repair(&mut point) {
                match self.outcome(&point, fuel).map_err(Finding::Undecided)? {
                    Outcome::Suspect => return Err(Finding::Suspect(point)),
                    Outcome::TooLong(_) if !may_spin => {
                        return Err(Finding::Undecided(self.out_of_memory()));
                    }
                    Outcome::Sound => self.fuel = self.fuel.max(4 * (self.work - work)),
                    _ => {}
                }
            }
        }
        Ok(())
    }

    fn try_all(
        &mut self,
        points: impl Iterator<Item = Point>,
        work: u64,
        fuel: u64,
    ) -> Result<(), Finding> {
        let end = self.work.saturating_add(work);
        for mut point in points {
            self.work += 100;
            if !self.space.repair(&mut point) {
                self.work += 1000;
            } else if self.outcome(&point, fuel).map_err(Finding::Undecided)? == Outcome::Suspect {
                return Err(Finding::Suspect(point));
            }
            if self.work >= end {
                break;
            }
        }
        Ok(())
    }

    /// Points at which a comparison of the inputs changes its answer, each found by extending a line along one input.
    fn turning_points(&mut self, points: &Points) -> Vec<Point> {
        let compared = self
            .program
            .invariants
            .iter()
            .filter_map(|&(_, expr)| match expr {
                Expr::Binary { op, lhs, rhs, .. } if op.orders_operands() => Some((lhs, rhs)),
                _ => None,
            });
        let compared: Vec<(Reg, Reg)> = compared.collect();
        let mut found = Vec::new();
        for background in points.backgrounds() {
            for (input, axis) in self.space.axes.iter().enumerate() {
                let with = |value: i64| {
                    let mut point = background.clone();
                    point[input] = Series::constant(axis.nearest(value));
                    point
                };
                let (from, step) = (
                    background[input].nth(0),
                    axis.scales[0].max(axis.divisibility),
                );
                let [near, far] = [from, from.saturating_add(step)].map(|value| {
                    let point = with(value);
                    let run = run::start(self.program, self.views, self.space, &point, 0);
                    compared
                        .iter()
                        .map(|&(lhs, rhs)| run.known(lhs)?.checked_sub(run.known(rhs)?))
                        .collect::<Vec<_>>()
                });
                let crossing = |(near, far): (Option<i64>, Option<i64>)| {
                    from.checked_add(
                        near?
                            .checked_mul(step)?
                            .checked_div(near?.checked_sub(far?)?)?,
                    )
                    .filter(|&x| x >= 0)
                };
                for value in near.into_iter().zip(far).filter_map(crossing) {
                    found.extend(
                        [0, 1, -1, step, -step]
                            .map(|beside| with(value.saturating_add(beside).max(0))),
                    );
                }
            }
        }
        found
    }

    /// Runs a point, unless one like it has been run.
    fn outcome(&mut self, point: &Point, fuel: u64) -> Result<Outcome, Undecided> {
        let out_of_time = || Undecided::out_of_time(self.options.time_limit);
        if Instant::now() >= self.deadline {
            return Err(out_of_time());
        }
        let mut run = run::start(self.program, self.views, self.space, point, 0);
        self.work += self.program.invariants.len() as u64;
        let signature = run::signature(&run, &self.steering);
        match self.outcomes.get(&signature) {
            Some(&Outcome::TooLong(tried)) if tried < fuel => {}
            Some(&outcome) => {
                if outcome == Outcome::Sound {
                    self.covered.add_values(&run.domain);
                }
                return Ok(outcome);
            }
            None => {}
        }
        let (mut analysis, mut given) = (Analysis::new(self.program), 0);
        let outcome = loop {
            run.fuel = FUEL_PER_SLICE.min(fuel - given);
            given += run.fuel;
            break match analysis.finish(&mut run) {
                _ if analysis
                    .suspicions()
                    .iter()
                    .any(|suspicion| suspicion.key.is_error()) =>
                {
                    Outcome::Suspect
                }
                Ok(()) => Outcome::Sound,
                Err(Stop::Failed) => Outcome::Suspect,
                Err(Stop::Halt(Halt::Excluded | Halt::Undefined(_))) => Outcome::Excluded,
                Err(Stop::Halt(Halt::Unknown(site))) => {
                    return Err(Undecided::unknown_value(&self.program.sites[site.index()]));
                }
                Err(Stop::Halt(Halt::OutOfFuel))
                    if given == fuel || analysis.bytes() > self.options.memory_limit =>
                {
                    Outcome::TooLong(fuel)
                }
                Err(Stop::Halt(Halt::OutOfFuel)) if Instant::now() >= self.deadline => {
                    return Err(out_of_time());
                }
                Err(Stop::Halt(Halt::OutOfFuel)) => continue,
            };
        };
        self.work += given - run.fuel;
        if outcome == Outcome::Sound {
            self.covered.add(&run.domain);
            for suspicion in analysis.suspicions() {
                if self.warnings.iter().all(|(key, _)| *key != suspicion.key) {
                    self.warnings.push((suspicion.key, point.clone()));
                }
            }
        }
        self.outcomes.insert(signature, outcome);
        Ok(outcome)
    }

    /// Runs a point again, and replays the wanted ones of its suspicions on the machine.
    fn confirm(
        &mut self,
        point: &Point,
        is_wanted: impl Fn(Key) -> bool,
    ) -> Vec<report::Diagnosis> {
        let mut run = run::start(self.program, self.views, self.space, point, self.work);
        let mut analysis = Analysis::new(self.program);
        _ = analysis.finish(&mut run);
        let read = run.domain.read.clone();
        run.fuel = WORK_PER_PHASE;
        let wanted = analysis
            .suspicions()
            .iter()
            .filter(|suspicion| is_wanted(suspicion.key));
        wanted
            .filter_map(|suspicion| {
                diagnose(
                    self.program,
                    &analysis,
                    suspicion,
                    &read,
                    &mut run,
                    self.options,
                )
            })
            .collect()
    }

    fn out_of_memory(&self) -> Undecided {
        Undecided::new(format!(
            "a run needs more than the memory budget of {} MB",
            self.options.memory_limit >> 20
        ))
    }

    fn why_nothing_ran(&self) -> Undecided {
        if self
            .outcomes
            .values()
            .any(|outcome| matches!(outcome, Outcome::TooLong(_)))
        {
            Undecided::new("no run came to an end within its budget")
        } else {
            Undecided::no_inputs()
        }
    }

    fn coverage(&self) -> Coverage {
        let Covered {
            runs,
            values,
            trips,
            reached,
        } = &self.covered;
        let inputs = self.program.inputs.iter().zip(values);
        let inputs = inputs.map(|(input, values)| InputCoverage {
            name: input.name.clone(),
            values: Values::new(values),
        });
        let loops = self
            .program
            .loops
            .iter()
            .zip(trips)
            .map(|(looping, trips)| LoopCoverage {
                origin: self.program.sites[looping.site.index()].clone(),
                trips: Values::new(trips),
            });
        let sites = self.program.code.iter().filter_map(|inst| {
            if let Inst::Act { site, .. } = inst {
                Some(site.index())
            } else {
                None
            }
        });
        let unreached: std::collections::BTreeSet<usize> =
            sites.filter(|&site| !reached[site]).collect();
        let unreached = unreached
            .into_iter()
            .map(|site| self.program.sites[site].clone())
            .collect();
        Coverage {
            runs: *runs,
            inputs: inputs.collect(),
            loops: loops.collect(),
            unreached,
        }
    }
}
