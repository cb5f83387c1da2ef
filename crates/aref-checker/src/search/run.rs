//! One run of a protocol, on plain numbers.

use std::hash::{BuildHasher, Hash};

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::point::Point;
use crate::budget::{Budget, work_per_event};
use crate::inputs::Inputs;
use crate::program::{
    BinaryOp, Datum, Domain, Halt, InputId, Interpreter, LoopId, PartitionId, Reg, SiteId, Views,
    mix, wrap,
};
use crate::report::History;
use crate::schedule::{Analysis, Stop};

/// How often a run looks at its budgets, in instructions.
const FUEL_PER_SLICE: u64 = 5_000;

pub(super) struct Numbers<'a> {
    inputs: &'a Inputs<'a>,
    point: &'a Point,
    chosen: FxHashMap<i64, i64>,
    fresh: i64,
    /// The values that each input has given.
    pub read: Vec<Vec<i64>>,
    /// For each loop, the trips that it has made since it was last entered.
    pub trips: Vec<i64>,
    /// The lengths that loops had when they ended.
    pub lengths: FxHashSet<(LoopId, i64)>,
    pub reached: Vec<bool>,
    /// Only a run that is to be reported keeps one.
    pub history: Option<History>,
    events: u64,
}

impl Domain for Numbers<'_> {
    type Int = i64;

    fn constant(value: i64) -> i64 {
        value
    }

    fn known(int: i64) -> Option<i64> {
        Some(int)
    }

    #[inline]
    fn binary(&mut self, op: BinaryOp, bits: u8, lhs: i64, rhs: i64) -> Datum<i64> {
        op.apply(bits.into(), lhs, rhs)
            .map_or(Datum::Undefined, Datum::Int)
    }

    fn mix(&mut self, a: i64, b: i64) -> i64 {
        mix(a as u64, b as u64) as i64
    }

    fn fresh(&mut self) -> i64 {
        self.fresh += 1;
        self.mix(-2, self.fresh)
    }

    fn choose(&mut self, input: InputId, identity: i64) -> Datum<i64> {
        let (input, bits) = (
            input.index(),
            self.inputs.program.inputs[input.index()].bits,
        );
        let value = *self.chosen.entry(identity).or_insert_with(|| {
            let value =
                self.inputs.allowed[input].nearest(self.point[input].nth(self.read[input].len()));
            self.read[input].push(value);
            value
        });
        Datum::Int(wrap(value, bits))
    }

    fn note_trip(&mut self, of: LoopId, is_taken: bool) {
        if is_taken {
            self.trips[of.index()] += 1;
        } else {
            self.lengths
                .insert((of, std::mem::take(&mut self.trips[of.index()])));
        }
    }

    fn note_event(&mut self, partition: PartitionId, place: usize, site: SiteId) {
        if let Some(history) = &mut self.history {
            history.note(self.inputs.program, partition, place, &self.trips);
        }
        self.reached[site.index()] = true;
        self.events += 1;
    }
}

pub(super) type Run<'a, 'p> = Interpreter<'a, 'p, Numbers<'a>>;

/// How a run came to its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum End {
    /// The kernel ended, or can go no further for a fault.
    Complete,
    Halted(Halt),
    OutOfMemory,
}

/// Computes the invariants of a run, and no more.
pub(super) fn start<'a, 'p>(
    inputs: &'a Inputs<'p>,
    views: &'a mut Views<'p>,
    point: &'a Point,
) -> Run<'a, 'p> {
    let program = inputs.program;
    let numbers = Numbers {
        inputs,
        point,
        chosen: FxHashMap::default(),
        fresh: 0,
        read: vec![Vec::new(); program.inputs.len()],
        trips: vec![0; program.loops.len()],
        lengths: FxHashSet::default(),
        reached: vec![false; program.sites.len()],
        history: None,
        events: 0,
    };
    Interpreter::new(program, views, numbers, 0)
}

/// The work that [`start`] does.
pub(super) fn work_to_start(inputs: &Inputs) -> u64 {
    let program = inputs.program;
    (40 + program.invariants.len() + 10 * program.inputs.len() + program.registers / 16) as u64
}

/// Goes on for at most `fuel` instructions, and for as long as the budget lasts.
pub(super) fn finish(
    run: &mut Run,
    analysis: &mut Analysis,
    mut fuel: u64,
    budget: &mut Budget,
) -> End {
    let per_event = work_per_event(run.domain.inputs.program);
    loop {
        let slice = fuel.min(FUEL_PER_SLICE);
        (run.fuel, fuel) = (slice, fuel - slice);
        let stop = analysis.finish(run);
        budget.spend(slice - run.fuel + per_event * std::mem::take(&mut run.domain.events));
        let bytes = analysis.bytes() + run.domain.chosen.capacity() * 4 * size_of::<i64>();
        match stop {
            Ok(()) | Err(Stop::Failed) => return End::Complete,
            Err(Stop::Halt(Halt::OutOfFuel)) if bytes > budget.most_bytes => {
                return End::OutOfMemory;
            }
            Err(Stop::Halt(Halt::OutOfFuel)) if fuel > 0 && !budget.is_spent() => {}
            Err(Stop::Halt(halt)) => return End::Halted(halt),
        }
    }
}

/// Equal for points that lead to the same run.
pub(super) fn signature(run: &Run, steering: &[Reg]) -> u64 {
    fn add(signature: u64, part: impl Hash) -> u64 {
        mix(signature, FxBuildHasher.hash_one(part))
    }
    let of_invariants = steering
        .iter()
        .map(|reg| run.registers[reg.index()])
        .fold(0, add);
    let inputs = run
        .domain
        .inputs
        .program
        .inputs
        .iter()
        .zip(run.domain.point);
    inputs
        .filter(|(input, _)| input.varies)
        .map(|(_, series)| series)
        .fold(of_invariants, add)
}
