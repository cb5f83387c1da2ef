//! Executes a family of runs at once, giving each partition's events as `head, lap x laps, tail`.
//!
//! A loop whose length grows with `laps` is folded by induction: the values that it carries are assumed to move by
//! a fixed amount in each lap, and one lap, executed for every index at once, has to bear that out.

use super::affine::{Affine, Family};
use crate::program::{Datum, Domain, Event, Halt, Interpreter, Loop, PartitionId, Placed};

#[derive(Clone, Debug, Default)]
pub(super) struct Folded {
    pub head: Vec<Placed>,
    pub lap: Vec<Placed>,
    pub tail: Vec<Placed>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Unfoldable {
    /// No run of the family is allowed.
    Excluded,
    Irregular,
}

impl From<Halt> for Unfoldable {
    fn from(halt: Halt) -> Self {
        if matches!(halt, Halt::Excluded | Halt::Undefined(_)) {
            Self::Excluded
        } else {
            Self::Irregular
        }
    }
}

pub(super) struct Unroller<'a, 'p> {
    pub interpreter: Interpreter<'a, 'p, Family<'a>>,
    /// For each instruction, the loop that starts there.
    pub loop_heads: &'a [Option<&'p Loop>],
    /// How many trips of a loop may be special before its laps begin.
    pub settling_trips: i64,
    pub folded: Vec<Folded>,
}

impl Unroller<'_, '_> {
    /// Executes a partition to its exit, and each that it starts.
    pub(super) fn unroll(&mut self, partition: PartitionId) -> Result<(), Unfoldable> {
        loop {
            if let Some(looping) = self.loop_heads[self.interpreter.place(partition)]
                && let Some(trips_per_lap) = self.growth(looping)
            {
                self.fold(partition, looping, trips_per_lap)?;
            }
            let Some(placed) = self.interpreter.step(partition)? else {
                continue;
            };
            self.unfolded(partition).push(placed);
            match placed.event {
                Event::Spawn(child) => self.unroll(child)?,
                Event::Exit => return Ok(()),
                _ => {}
            }
        }
    }

    fn unfolded(&mut self, partition: PartitionId) -> &mut Vec<Placed> {
        let folded = &mut self.folded[partition.index()];
        if folded.lap.is_empty() {
            &mut folded.head
        } else {
            &mut folded.tail
        }
    }

    /// How many more trips a counted loop has yet to make for each lap, if that is a positive whole number.
    fn growth(&self, looping: &Loop) -> Option<i64> {
        let bounds = looping.bounds?;
        let [Datum::Int(counter), Datum::Int(upper)] =
            [looping.carried[0], bounds.upper].map(|reg| self.interpreter.registers[reg.index()])
        else {
            return None;
        };
        let (distance, step) = (
            upper.minus(counter)?.per_lap,
            self.interpreter.known(bounds.step)?,
        );
        (distance > 0 && step > 0 && distance % step == 0).then(|| distance / step)
    }

    fn fold(
        &mut self,
        partition: PartitionId,
        looping: &Loop,
        trips_per_lap: i64,
    ) -> Result<(), Unfoldable> {
        let mut head = self.trips(partition, looping, self.settling_trips)?;
        let earlier = self.carried(looping);
        head.extend(self.trips(partition, looping, trips_per_lap)?);
        self.unfolded(partition).extend(head);
        let start = self.carried(looping);

        // The carried values after some number of laps, itself a formula.
        let after = |laps: Affine| -> Vec<Datum<Affine>> {
            let advance = |from: Affine, to: Affine| {
                let stride = Family::known(to.minus(from)?)?;
                let scaled = [laps.base, laps.per_lap, laps.per_index].map(|part| part * stride);
                to.plus(Affine {
                    base: scaled[0],
                    per_lap: scaled[1],
                    per_index: scaled[2],
                    per_slack: 0,
                })
            };
            let guess = |pair| match pair {
                (&Datum::Int(from), &Datum::Int(to)) => {
                    advance(from, to).map_or(Datum::Unknown, Datum::Int)
                }
                (_, &view @ Datum::View(_)) => view,
                _ => Datum::Unknown,
            };
            earlier.iter().zip(&start).map(guess).collect()
        };
        self.set_carried(
            looping,
            after(Affine {
                per_index: 1,
                ..Affine::default()
            }),
        );
        self.interpreter.domain.is_in_lap = true;
        // Runs of no laps do not come here, so they cannot be ruled out here.
        let lap = self
            .trips(partition, looping, trips_per_lap)
            .map_err(|_| Unfoldable::Irregular)?;
        self.interpreter.domain.is_in_lap = false;
        let expected = after(Affine {
            base: 1,
            per_index: 1,
            ..Affine::default()
        });
        let is_borne_out = expected
            .iter()
            .zip(self.carried(looping))
            .all(|(&e, found)| e == Datum::Unknown || e == found);
        let folded = &mut self.folded[partition.index()];
        if !is_borne_out || !(lap.is_empty() || folded.lap.is_empty()) {
            return Err(Unfoldable::Irregular);
        }
        folded.lap.extend(lap);
        self.set_carried(
            looping,
            after(Affine {
                per_lap: 1,
                ..Affine::default()
            }),
        );
        Ok(())
    }

    /// Makes `count` whole trips from the loop's head, and returns their events.
    fn trips(
        &mut self,
        partition: PartitionId,
        looping: &Loop,
        count: i64,
    ) -> Result<Vec<Placed>, Unfoldable> {
        let (mut events, mut made) = (Vec::new(), 0);
        while made < count {
            events.extend(self.interpreter.step(partition)?);
            let place = self.interpreter.place(partition);
            if place == looping.exit
                || events.last().is_some_and(|last: &Placed| {
                    matches!(last.event, Event::Spawn(_) | Event::Exit)
                })
            {
                return Err(Unfoldable::Irregular);
            }
            made += i64::from(place == looping.head);
        }
        Ok(events)
    }

    fn carried(&self, looping: &Loop) -> Vec<Datum<Affine>> {
        looping
            .carried
            .iter()
            .map(|reg| self.interpreter.registers[reg.index()])
            .collect()
    }

    fn set_carried(&mut self, looping: &Loop, values: Vec<Datum<Affine>>) {
        for (reg, value) in looping.carried.iter().zip(values) {
            self.interpreter.registers[reg.index()] = value;
        }
    }
}
