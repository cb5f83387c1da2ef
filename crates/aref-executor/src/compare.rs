//! How the arrays that two kernels leave differ.

use std::fmt;

use crate::Array;
use crate::array::BATCH;
use crate::value::{Data, Element, coordinates, zero_extend};

/// How one array differs after two runs, and where it differs most.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Difference {
    /// The array's index in the launch.
    pub array: usize,
    /// How many of its elements differ. A NaN equals any other NaN, and 0 equals -0.
    pub count: usize,
    /// The largest absolute difference. That of a NaN from a number is infinite.
    pub largest: f64,
    /// The coordinates of the first element that differs by so much.
    pub position: Vec<usize>,
    /// That element after the first run and after the second.
    pub values: [f64; 2],
}

impl Difference {
    /// Compares two arrays of one shape and type, whose elements the kernels see as `element`s.
    pub(crate) fn between(
        array: usize,
        first: &Array,
        second: &Array,
        element: Element,
    ) -> Option<Self> {
        let is_unsigned = first.data_type().is_unsigned();
        let batch_size = BATCH * element.size();
        let batches = first
            .bytes()
            .chunks(batch_size)
            .zip(second.bytes().chunks(batch_size));
        let (mut count, mut largest, mut index, mut values) = (0, 0.0, 0, [0.0; 2]);
        for (batch, (first, second)) in batches.enumerate().filter(|(_, (a, b))| a != b) {
            let gaps = gaps(
                element,
                is_unsigned,
                element.decode(first),
                element.decode(second),
            );
            for (offset, (gap, pair)) in gaps.into_iter().enumerate() {
                count += usize::from(gap > 0.0);
                if gap > largest {
                    (largest, index, values) = (gap, batch * BATCH + offset, pair);
                }
            }
        }
        (count > 0).then(|| Self {
            array,
            count,
            largest,
            position: coordinates(index, first.shape()).into_vec(),
            values,
        })
    }
}

/// For each pair of elements, how far apart they are and their values.
fn gaps(element: Element, is_unsigned: bool, first: Data, second: Data) -> Vec<(f64, [f64; 2])> {
    if let (Data::Int(first), Data::Int(second)) = (&first, &second) {
        let exact = |value: i64| {
            if is_unsigned {
                i128::from(zero_extend(value, element.width()))
            } else {
                i128::from(value)
            }
        };
        let gap = |(&a, &b)| {
            (
                exact(a).abs_diff(exact(b)) as f64,
                [exact(a) as f64, exact(b) as f64],
            )
        };
        return first.iter().zip(second).map(gap).collect();
    }
    let gap = |(a, b): (f64, f64)| match (a - b).abs() {
        _ if a == b || (a.is_nan() && b.is_nan()) => (0.0, [a, b]),
        gap if gap.is_nan() => (f64::INFINITY, [a, b]),
        gap => (gap, [a, b]),
    };
    first
        .to_f64()
        .into_iter()
        .zip(second.to_f64())
        .map(gap)
        .collect()
}

/// Such as `largest difference 0.5 at [3, 7] (1.0 against 1.5); 12 elements differ`.
impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            count,
            largest,
            position,
            values: [first, second],
            ..
        } = self;
        let differ = if *count == 1 {
            "element differs"
        } else {
            "elements differ"
        };
        write!(
            f,
            "largest difference {largest:?} at {position:?} ({first:?} against {second:?}); {count} {differ}"
        )
    }
}
