//! What the runs of a search have covered, and which it had to drop.

use std::collections::{BTreeMap, BTreeSet};

use super::run::Numbers;
use crate::program::{Inst, Program, SiteId};
use crate::report::{Coverage, InputCoverage, LoopCoverage, Values};

#[derive(Debug)]
pub(super) struct Covered {
    pub runs: u64,
    pub too_long: u64,
    pub undefined: u64,
    values: Vec<BTreeSet<i64>>,
    /// By op, since an op is several loops if several partitions or CTAs run it.
    trips: BTreeMap<SiteId, BTreeSet<i64>>,
    reached: Vec<bool>,
}

impl Covered {
    pub(super) fn nothing(program: &Program) -> Self {
        Self {
            runs: 0,
            too_long: 0,
            undefined: 0,
            values: vec![BTreeSet::new(); program.inputs.len()],
            trips: program
                .loops
                .iter()
                .map(|looping| (looping.site, BTreeSet::new()))
                .collect(),
            reached: vec![false; program.sites.len()],
        }
    }

    pub(super) fn add_values(&mut self, run: &Numbers) {
        for (all, read) in self.values.iter_mut().zip(&run.read) {
            all.extend(read);
        }
    }

    pub(super) fn add(&mut self, program: &Program, run: &Numbers) {
        self.runs += 1;
        self.add_values(run);
        for &(of, length) in &run.lengths {
            self.trips
                .entry(program.loops[of.index()].site)
                .or_default()
                .insert(length);
        }
        for (ever, now) in self.reached.iter_mut().zip(&run.reached) {
            *ever |= now;
        }
    }

    pub(super) fn report(&self, program: &Program, timed_out: bool) -> Coverage {
        let origin = |site: SiteId| program.sites[site.index()].clone();
        let inputs = program
            .inputs
            .iter()
            .zip(&self.values)
            .map(|(input, values)| InputCoverage {
                name: input.name.clone(),
                values: Values::new(values),
            });
        let loops = self.trips.iter().map(|(&site, trips)| LoopCoverage {
            origin: origin(site),
            trips: Values::new(trips),
        });
        let unreached = program.code.iter().filter_map(|inst| match *inst {
            Inst::Act { site, .. } if !self.reached[site.index()] => Some(site),
            _ => None,
        });
        Coverage {
            runs: self.runs,
            inputs: inputs.collect(),
            loops: loops.collect(),
            unreached: unreached
                .collect::<BTreeSet<_>>()
                .into_iter()
                .map(origin)
                .collect(),
            too_long: self.too_long,
            undefined: self.undefined,
            timed_out,
        }
    }
}
