//! The values that the inputs have in one run.

use smallvec::{SmallVec, smallvec};

use crate::inputs::Inputs;
use crate::program::InputKind;

/// The most times that stolen work is listed.
const MOST_STOLEN: i64 = 1024;

/// The values that an input gives, in the order in which they are first read.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Series {
    pub listed: SmallVec<[i64; 2]>,
    /// After the list, each value is the last plus this.
    pub stride: i64,
}

impl Series {
    pub(super) fn nth(&self, index: usize) -> i64 {
        let last = index.min(self.listed.len() - 1);
        self.listed[last].saturating_add(self.stride.saturating_mul((index - last) as i64))
    }
}

/// A series for each input.
pub(super) type Point = Vec<Series>;

/// The plainest point for one number for each input: a ticket counts up from it, and work is stolen that often.
pub(super) fn plain(inputs: &Inputs, values: &[i64]) -> Point {
    let all = inputs
        .program
        .inputs
        .iter()
        .zip(&inputs.allowed)
        .zip(values);
    let series = all.map(|((input, allowed), &value)| match input.kind {
        _ if allowed.is_pinned() => Series {
            listed: smallvec![allowed.least],
            stride: 0,
        },
        InputKind::Stolen => {
            let times = value.clamp(0, MOST_STOLEN);
            Series {
                listed: (0..=times).map(|turn| i64::from(turn < times)).collect(),
                stride: 0,
            }
        }
        InputKind::Ticket => Series {
            listed: smallvec![value],
            stride: allowed.divisibility,
        },
        _ => Series {
            listed: smallvec![value],
            stride: 0,
        },
    });
    series.collect()
}

/// Whether a point satisfies the assumptions that are more than a range.
pub(super) fn is_allowed(inputs: &Inputs, point: &Point) -> bool {
    let longest = point
        .iter()
        .map(|series| series.listed.len())
        .max()
        .unwrap_or(1);
    inputs.relations.iter().all(|relation| {
        (0..longest).all(|index| {
            relation.holds(|name| {
                inputs
                    .named(name)
                    .map_or(0, |input| point[input.index()].nth(index))
            })
        })
    })
}
