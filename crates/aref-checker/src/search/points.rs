//! The orders in which inputs are tried. All are fixed, so a check gives the same answer every time.

use super::space::{Point, Series, Space};
use crate::program::{InputKind, Program, mix};

/// How far one input is swept, in trips.
const LONGEST_SWEEP: i64 = 130;

pub(super) struct Points<'a> {
    pub program: &'a Program,
    pub space: &'a Space<'a>,
}

impl Points<'_> {
    fn inputs(&self) -> std::ops::Range<usize> {
        0..self.program.inputs.len()
    }

    fn is_of_grid(&self, input: usize) -> bool {
        matches!(
            self.program.inputs[input].kind,
            InputKind::ProgramId { .. } | InputKind::ProgramCount { .. }
        )
    }

    /// Every size at one rank, on a grid of one program.
    pub(super) fn preset(&self, rank: i64) -> Point {
        self.inputs()
            .map(|input| {
                self.space
                    .ranked(input, if self.is_of_grid(input) { 0 } else { rank })
            })
            .collect()
    }

    /// Every combination of ranks, those whose highest rank is lowest first.
    pub(super) fn combinations(&self) -> impl Iterator<Item = Point> {
        let free: Vec<usize> = self
            .inputs()
            .filter(|&input| !self.space.axes[input].is_pinned())
            .collect();
        (0..=2 * LONGEST_SWEEP).flat_map(move |highest| {
            // `first` is the first input that has the highest rank, so each combination comes once.
            let free = free.clone();
            (0..free.len()).rev().flat_map(move |first| {
                let free = free.clone();
                let choices = move |position: usize| {
                    [highest, 1, highest + 1][(position.cmp(&first) as i8 + 1) as usize]
                };
                let count = (0..free.len()).map(choices).fold(1, i64::saturating_mul);
                (0..count).map(move |mut number| {
                    let mut point = self.preset(0);
                    for (position, &input) in free.iter().enumerate().rev() {
                        let rank = if position == first {
                            highest
                        } else {
                            number % choices(position)
                        };
                        point[input] = self.space.ranked(input, rank);
                        number /= choices(position);
                    }
                    point
                })
            })
        })
    }

    /// The small settings of the other inputs against which one input is varied.
    pub(super) fn backgrounds(&self) -> impl Iterator<Item = Point> {
        [1, 2, 3, 0, self.space.two_laps + 2]
            .into_iter()
            .map(|rank| self.preset(rank))
    }

    /// Each background with each input set to each of some series.
    fn vary<Values: IntoIterator<Item = Series>>(
        &self,
        values: impl Fn(usize) -> Values,
    ) -> Vec<Point> {
        let mut points = Vec::new();
        for input in self
            .inputs()
            .filter(|&input| !self.space.axes[input].is_pinned())
        {
            for series in values(input) {
                points.extend(self.backgrounds().map(|mut point| {
                    point[input] = series.clone();
                    point
                }));
            }
        }
        points
    }

    /// One input at a time from no trips upwards, at each of its scales, and on both sides of its first few steps.
    pub(super) fn sweeps(&self) -> impl Iterator<Item = Point> {
        (0..=LONGEST_SWEEP).flat_map(move |trips| {
            self.vary(move |input| {
                let axis = &self.space.axes[input];
                let beside = if trips <= self.space.two_laps {
                    vec![0, 1, -axis.divisibility]
                } else {
                    vec![0]
                };
                let values = axis.scales.iter().flat_map(|&scale| {
                    beside
                        .iter()
                        .map(move |d| axis.at(trips, scale).saturating_add(*d))
                });
                let mut values: Vec<i64> = values.collect();
                if trips <= 3 {
                    values.extend(axis.scales.iter().map(|scale| scale.saturating_mul(-trips)));
                }
                let constants = values
                    .into_iter()
                    .map(|value| Series::constant(axis.nearest(value)));
                constants
                    .chain([self.space.ranked(input, trips)])
                    .collect::<Vec<_>>()
            })
        })
    }

    /// Trip counts at and after each constant in the code; with one input varied, and with all alike.
    pub(super) fn landmarks(&self) -> impl Iterator<Item = Point> {
        [1, 0, -1, self.space.two_laps, 2]
            .into_iter()
            .flat_map(move |beyond| {
                self.space.landmarks.iter().flat_map(move |&landmark| {
                    let trips = landmark.saturating_add(beyond);
                    let values = |input: usize| {
                        let axis = &self.space.axes[input];
                        axis.scales.iter().map(move |scale| {
                            Series::constant(axis.nearest(scale.saturating_mul(trips)))
                        })
                    };
                    let mut points = self.vary(values);
                    points.extend((trips <= 2 * LONGEST_SWEEP).then(|| self.preset(trips)));
                    points
                })
            })
    }

    /// Seeded random points, in which an input that is read many times gives many values.
    /// Each point keeps its trip counts below one of the `reaches`.
    pub(super) fn random(&self, reaches: Vec<i64>) -> impl Iterator<Item = Point> {
        let mut state = 0;
        let mut below = move |limit: i64| {
            state += 1;
            (mix(state, 0) % limit.max(1) as u64) as i64
        };
        let inputs = self.inputs();
        std::iter::repeat_with(move || {
            let reach = reaches[below(reaches.len() as i64) as usize];
            let series = inputs.clone().map(|index| {
                let (input, axis) = (&self.program.inputs[index], &self.space.axes[index]);
                if input.kind == InputKind::Stolen {
                    return self.space.ranked(index, below(reach));
                }
                let length = if input.varies {
                    1 + below((4 * reach).min(64))
                } else {
                    1
                };
                let reach = if input.bits == 1 || (input.varies && below(2) == 0) {
                    2
                } else {
                    reach
                };
                let reach = if self.is_of_grid(index) {
                    1 + below(reach)
                } else {
                    reach
                };
                let listed = (0..length).map(|_| {
                    let scale = axis.scales[if below(4) == 0 {
                        below(axis.scales.len() as i64) as usize
                    } else {
                        0
                    }];
                    let landmark = self
                        .space
                        .landmarks
                        .get(below(8 * self.space.landmarks.len() as i64) as usize);
                    let value = landmark.map_or(axis.at(below(reach), scale), |near| {
                        near.saturating_add(below(3) - 1)
                    });
                    axis.nearest(if value > 0 && below(4) == 0 {
                        value - below(scale.min(value))
                    } else {
                        value
                    })
                });
                Series {
                    listed: listed.collect(),
                    ..self.space.ranked(index, 0)
                }
            });
            series.collect()
        })
    }
}
