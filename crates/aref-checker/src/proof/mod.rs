//! Proves a protocol for every value of its inputs, where they all steer it through one integer, its size.
//!
//! The size's range is cut into families: each small value, all very negative values, and the large values by their
//! remainder modulo a period. Each family is executed symbolically and checked. A guess of the period only decides
//! whether the proof succeeds, never whether it is right.

mod affine;
mod laps;
mod size;
mod unroll;

use std::time::Instant;

use affine::{Affine, Family};
use size::Size;
use unroll::{Folded, Unfoldable, Unroller};

use crate::program::{
    BinaryOp, Expr, Inst, Interpreter, Loop, PartitionId, Program, Views, lcm, signed_range, wrap,
};

/// The most trips in a period.
const LONGEST_PERIOD: i64 = 256;
/// The most instructions that one attempt executes.
const FUEL: u64 = 4_000_000;

/// How the size's range is cut up.
#[derive(Clone, Copy, Debug)]
struct Plan {
    /// The size grows by this much for one more trip.
    step: i64,
    /// The trips after which all repeats.
    period: i64,
    /// How many trips at each end of a loop may be special.
    settling_trips: i64,
}

/// Sizes from `size.base` on, and how far their variables reach.
struct Sizes {
    size: Affine,
    most_laps: i64,
    most_slack: i64,
}

/// Whether the protocol is sound for all inputs in `ranges`. False says nothing either way.
pub(crate) fn prove<'p>(
    program: &'p Program,
    views: &mut Views<'p>,
    ranges: &[(i64, i64)],
    deadline: Instant,
) -> bool {
    if program.inputs.iter().any(|input| input.varies)
        || program
            .code
            .iter()
            .any(|inst| matches!(inst, Inst::Load { .. }))
    {
        return false;
    }
    let stored = program
        .inputs
        .iter()
        .zip(ranges)
        .map(|(input, &(least, greatest))| match input.bits {
            bits if least == greatest => (wrap(least, bits), wrap(least, bits)),
            1 => signed_range(1),
            _ => (least, greatest),
        });
    let ranges: Vec<(i64, i64)> = stored.collect();
    let Some(size) = size::find_size(program, &ranges) else {
        return false;
    };
    let mut loop_heads = vec![None; program.code.len()];
    for looping in &program.loops {
        loop_heads[looping.head] = Some(looping);
    }
    let pinned = ranges
        .iter()
        .map(|&(least, greatest)| (least == greatest).then_some(least))
        .collect();
    let mut prover = Prover {
        program,
        views,
        size,
        loop_heads,
        pinned,
        deadline,
    };
    plans(program).into_iter().any(|plan| prover.attempt(plan))
}

/// First the plan that the rings' depths suggest, then one that allows for the small constants in the code too.
fn plans(program: &Program) -> Vec<Plan> {
    let constants = program.constants();
    let steps = program
        .loops
        .iter()
        .filter_map(|looping| looping.bounds)
        .filter(|b| constants[b.upper.index()].is_none());
    let step = steps
        .filter_map(|bounds| constants[bounds.step.index()])
        .fold(1, lcm);
    let depths = program.ring_depths();
    let deepest = depths.last().copied().unwrap_or(1);
    let of_rings = Plan {
        step,
        period: depths.into_iter().fold(1, lcm).saturating_mul(2),
        settling_trips: deepest + 1,
    };
    let mut of_constants = Plan {
        settling_trips: 2 * deepest + 10,
        ..of_rings
    };
    for (_, expr) in program.definitions() {
        let Expr::Binary { op, rhs, .. } = expr else {
            continue;
        };
        let Some(constant) = constants[rhs.index()].filter(|constant| (2..=16).contains(constant))
        else {
            continue;
        };
        let cycle = match op {
            BinaryOp::And => constant + 1,
            BinaryOp::Rem | BinaryOp::RemUnsigned | BinaryOp::Equal => 2 * constant,
            _ => 2 * op.divisor(constant).unwrap_or(1),
        };
        of_constants.period = Some(lcm(of_constants.period, cycle))
            .filter(|&p| p <= LONGEST_PERIOD)
            .unwrap_or(of_constants.period);
    }
    // Loops with different steps or starts split a block of sizes, so each size then needs a family of its own.
    let unblocked = (step > 1).then(|| Plan {
        step: 1,
        period: of_rings.period.saturating_mul(step),
        settling_trips: of_rings.settling_trips.saturating_mul(step),
    });
    [of_rings, of_constants]
        .into_iter()
        .chain(unblocked)
        .filter(|plan| plan.period <= LONGEST_PERIOD && plan.step < 1 << 31)
        .collect()
}

impl Plan {
    /// Families that together hold every size from `least` to `greatest`.
    fn families(self, least: i64, greatest: i64) -> impl Iterator<Item = Sizes> {
        let Self {
            step,
            period,
            settling_trips,
        } = self;
        // Block `b` is the sizes that a loop from zero covers in `b` trips.
        let block_of = |size: i64| (size + step - 1).div_euclid(step);
        let (first, last) = (block_of(least).max(-settling_trips), block_of(greatest));
        let first_large = (2 * settling_trips + period).max(first);
        let blocks = (first..(first_large + period).min(last + 1)).map(move |block| {
            let most_laps = if block < first_large {
                0
            } else {
                (last - block) / period
            };
            let (mut low, mut high) = ((block - 1) * step + 1, block * step);
            if most_laps == 0 {
                (low, high) = (low.max(least), high.min(greatest));
            }
            let per_lap = if most_laps == 0 { 0 } else { period * step };
            let size = Affine {
                base: high,
                per_lap,
                per_index: 0,
                per_slack: -i64::from(high > low),
            };
            Sizes {
                size,
                most_laps,
                most_slack: high - low,
            }
        });
        let below = ((first - 1) * step).min(greatest);
        let negative = Affine {
            base: below,
            per_slack: -1,
            ..Affine::default()
        };
        blocks.chain((least <= below).then(|| Sizes {
            size: negative,
            most_laps: 0,
            most_slack: below - least,
        }))
    }
}

struct Prover<'a, 'p> {
    program: &'p Program,
    views: &'a mut Views<'p>,
    size: Size,
    loop_heads: Vec<Option<&'p Loop>>,
    pinned: Vec<Option<i64>>,
    deadline: Instant,
}

impl Prover<'_, '_> {
    fn attempt(&mut self, plan: Plan) -> bool {
        let (mut fuel, mut has_any_run) = (FUEL, false);
        for Sizes {
            size,
            most_laps,
            most_slack,
        } in plan.families(self.size.least, self.size.greatest)
        {
            let family = Family {
                most_laps,
                most_slack,
                is_in_lap: false,
                given: Some((self.size.register, size)),
                pinned: &self.pinned,
            };
            let mut unroller = Unroller {
                interpreter: Interpreter::new(self.program, self.views, family, fuel),
                loop_heads: &self.loop_heads,
                settling_trips: plan.settling_trips,
                folded: vec![Folded::default(); self.program.partitions.len()],
            };
            let outcome = unroller.unroll(PartitionId::MAIN);
            let Unroller {
                folded,
                interpreter,
                ..
            } = unroller;
            fuel = interpreter.fuel;
            match outcome {
                Err(Unfoldable::Excluded) => {}
                Ok(())
                    if Instant::now() < self.deadline
                        && laps::hold_for_all_laps(self.program, self.views, &folded) =>
                {
                    has_any_run = true;
                }
                _ => return false,
            }
        }
        has_any_run
    }
}

#[cfg(test)]
mod tests {
    use super::Plan;

    #[test]
    fn the_families_hold_every_size() {
        for (step, least, greatest) in [
            (1, -50, 200),
            (8, -300, 1001),
            (8, 3, 5),
            (3, 170, 400),
            (4, -90, -70),
            (5, -2, 60),
        ] {
            let mut missing: std::collections::BTreeSet<i64> = (least..=greatest).collect();
            for family in (Plan {
                step,
                period: 6,
                settling_trips: 4,
            })
            .families(least, greatest)
            {
                for (laps, slack) in (0..=family.most_laps)
                    .flat_map(|l| (0..=family.most_slack).map(move |s| (l, s)))
                {
                    missing.remove(
                        &(family.size.base
                            + family.size.per_lap * laps
                            + family.size.per_slack * slack),
                    );
                }
            }
            assert!(missing.is_empty(), "step {step}: {missing:?}");
        }
    }
}
