//! One run of a protocol, on plain numbers.

use std::collections::BTreeSet;
use std::hash::{Hash, Hasher};

use rustc_hash::{FxHashMap, FxHasher};

use super::space::{Point, Space};
use crate::program::{
    BinaryOp, Datum, Domain, InputId, Interpreter, LoopId, Program, Reg, SiteId, Views, mix, wrap,
};

pub(super) struct Numbers<'a> {
    program: &'a Program,
    space: &'a Space<'a>,
    point: &'a Point,
    chosen: FxHashMap<i64, i64>,
    fresh: i64,
    /// The values that each input has given.
    pub read: Vec<Vec<i64>>,
    trips: Vec<i64>,
    /// The length of each execution of a loop that has ended.
    lengths: Vec<(LoopId, i64)>,
    reached: Vec<bool>,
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
        op.apply(bits, lhs, rhs)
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
        let (input, bits) = (input.index(), self.program.inputs[input.index()].bits);
        let value = *self.chosen.entry(identity).or_insert_with(|| {
            let value =
                self.space.axes[input].nearest(self.point[input].nth(self.read[input].len()));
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
                .push((of, std::mem::take(&mut self.trips[of.index()])));
        }
    }

    fn note_event(&mut self, site: SiteId) {
        self.reached[site.index()] = true;
    }
}

pub(super) type Run<'a, 'p> = Interpreter<'a, 'p, Numbers<'a>>;

/// Computes the invariants of a run, and no more.
pub(super) fn start<'a, 'p>(
    program: &'p Program,
    views: &'a mut Views<'p>,
    space: &'a Space<'a>,
    point: &'a Point,
    fuel: u64,
) -> Run<'a, 'p> {
    let numbers = Numbers {
        program,
        space,
        point,
        chosen: FxHashMap::default(),
        fresh: 0,
        read: vec![Vec::new(); program.inputs.len()],
        trips: vec![0; program.loops.len()],
        lengths: Vec::new(),
        reached: vec![false; program.sites.len()],
    };
    Interpreter::new(program, views, numbers, fuel)
}

/// Equal for points that lead to the same run.
pub(super) fn signature(run: &Run, steering: &[Reg]) -> u64 {
    let hash = |value: &dyn Fn(&mut FxHasher)| {
        let mut hasher = FxHasher::default();
        value(&mut hasher);
        hasher.finish()
    };
    let invariants = steering
        .iter()
        .map(|reg| hash(&|hasher| run.registers[reg.index()].hash(hasher)));
    let varying = run
        .domain
        .program
        .inputs
        .iter()
        .zip(run.domain.point)
        .filter(|(input, _)| input.varies);
    invariants
        .chain(varying.map(|(_, series)| hash(&|hasher| series.hash(hasher))))
        .fold(0, mix)
}

/// What the sound runs have covered.
#[derive(Debug)]
pub(super) struct Covered {
    pub runs: u64,
    pub values: Vec<BTreeSet<i64>>,
    pub trips: Vec<BTreeSet<i64>>,
    pub reached: Vec<bool>,
}

impl Covered {
    pub(super) fn nothing(program: &Program) -> Self {
        Self {
            runs: 0,
            values: vec![BTreeSet::new(); program.inputs.len()],
            trips: vec![BTreeSet::new(); program.loops.len()],
            reached: vec![false; program.sites.len()],
        }
    }

    pub(super) fn add_values(&mut self, run: &Numbers) {
        for (all, read) in self.values.iter_mut().zip(&run.read) {
            all.extend(read);
        }
    }

    pub(super) fn add(&mut self, run: &Numbers) {
        self.runs += 1;
        self.add_values(run);
        for &(of, length) in &run.lengths {
            self.trips[of.index()].insert(length);
        }
        for (ever, now) in self.reached.iter_mut().zip(&run.reached) {
            *ever |= now;
        }
    }
}
