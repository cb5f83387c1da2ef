//! Which thread, warp and CTA holds which elements of a tensor, and which CTA holds which of a buffer.
//!
//! As in Triton's linear layouts, each bit of a thread's, warp's or CTA's number has a basis: how far it moves along
//! each dimension. A bit whose basis is zero tells copies of the same elements apart.

use aref_dialects::ttg::{Layout, MemDesc};
use aref_ir::Type;
use smallvec::{SmallVec, smallvec};

pub(super) type Basis = SmallVec<[i64; 4]>;

pub(super) fn is_zero(basis: &Basis) -> bool {
    basis.iter().all(|&step| step == 0)
}

/// The bases of a tensor in registers.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Distribution {
    pub threads: Vec<Basis>,
    pub warps: Vec<Basis>,
}

impl Distribution {
    /// `None` for a layout whose bases are not known.
    pub(super) fn of(tensor: &Type) -> Option<Self> {
        Self::of_layout(Layout::of(tensor.encoding()?)?, tensor.shape()?)
    }

    fn of_layout(layout: Layout, shape: &[i64]) -> Option<Self> {
        if layout.rank() != shape.len() {
            return None;
        }
        let mut distribution = match layout.name() {
            "ttg.slice" => {
                let (dimension, whole) = unsliced(layout, shape)?;
                let mut parent = Self::of_layout(layout.parent()?, &whole)?;
                parent.bases().for_each(|basis| _ = basis.remove(dimension));
                return Some(parent);
            }
            "ttg.linear" => Self {
                threads: layout.bases("lane").map(Basis::from).collect(),
                warps: layout.bases("warp").map(Basis::from).collect(),
            },
            "ttg.blocked" => Self::blocked(layout),
            "ttg.nvidia_mma" => Self::accumulator(layout)?,
            "ttg.dot_op" => Self::operand(layout)?,
            _ => return None,
        };
        let ctas = cta_bases(layout, shape);
        for basis in distribution.bases() {
            for (dimension, step) in basis.iter_mut().enumerate() {
                let ends_here = |of_cta: &Basis| {
                    layout.name() != "ttg.linear" && (1..=*step).contains(&of_cta[dimension])
                };
                if *step >= shape[dimension] || ctas.iter().any(ends_here) {
                    *step = 0;
                }
            }
        }
        Some(distribution)
    }

    pub(super) fn has_warps_along(&self, axis: usize) -> bool {
        self.warps.iter().any(|basis| basis.get(axis) != Some(&0))
    }

    /// The bases with no regard to one axis.
    pub(super) fn across(mut self, axis: usize) -> Self {
        let steps = self.bases().filter_map(|basis| basis.get_mut(axis));
        steps.for_each(|step| *step = 0);
        self
    }

    fn bases(&mut self) -> impl Iterator<Item = &mut Basis> {
        self.threads.iter_mut().chain(&mut self.warps)
    }

    fn blocked(layout: Layout) -> Self {
        let [elements, threads, warps] =
            ["sizePerThread", "threadsPerWarp", "warpsPerCTA"].map(|name| layout.sizes(name));
        let mut distribution = Self::default();
        for dimension in layout
            .sizes("order")
            .iter()
            .map(|&dimension| dimension as usize)
        {
            let along = |step, count| doubling(elements.len(), dimension, step, count);
            distribution
                .threads
                .extend(along(elements[dimension], threads[dimension]));
            distribution.warps.extend(along(
                elements[dimension].saturating_mul(threads[dimension]),
                warps[dimension],
            ));
        }
        distribution
    }

    /// A warp holds 16 rows. Four threads lie along a row, and eight along a column.
    fn accumulator(layout: Layout) -> Option<Self> {
        let &[down, across] = layout.sizes("warpsPerCTA") else {
            return None;
        };
        let rows = doubling(2, 0, 16, down);
        let warps = match layout.number("versionMajor")? {
            2 => doubling(2, 1, 8, across).chain(rows).collect(),
            3 => rows
                .chain(doubling(2, 1, *layout.sizes("instrShape").get(1)?, across))
                .collect(),
            _ => return None,
        };
        Some(Self {
            threads: doubling(2, 1, 2, 4).chain(doubling(2, 0, 1, 8)).collect(),
            warps,
        })
    }

    /// Each warp holds all of the dimension that is summed over.
    fn operand(layout: Layout) -> Option<Self> {
        let summed = summed_dimension(layout)?;
        let mut warps = Self::accumulator(layout.parent()?)?.warps;
        warps.iter_mut().for_each(|basis| basis[summed] = 0);
        let threads =
            doubling(2, summed, layout.number("kWidth")?, 4).chain(doubling(2, 1 - summed, 1, 8));
        Some(Self {
            threads: threads.collect(),
            warps,
        })
    }
}

/// The bases of `count` things that lie `step` apart along one dimension.
fn doubling(rank: usize, dimension: usize, step: i64, count: i64) -> impl Iterator<Item = Basis> {
    (0..count.max(1).ilog2()).map(move |bit| {
        let mut basis = smallvec![0; rank];
        basis[dimension] = step.saturating_mul(1 << bit);
        basis
    })
}

/// The dimension that a slice layout lacks, and the shape with that put back.
fn unsliced(slice: Layout, shape: &[i64]) -> Option<(usize, Basis)> {
    let dimension = usize::try_from(slice.number("dim")?)
        .ok()
        .filter(|&dimension| dimension <= shape.len())?;
    let mut whole = Basis::from(shape);
    whole.insert(dimension, 1);
    Some((dimension, whole))
}

fn summed_dimension(operand: Layout) -> Option<usize> {
    operand
        .rank()
        .checked_sub(if operand.number("opIdx")? == 0 { 1 } else { 2 })
}

/// The basis of each bit of a CTA's rank. A shape may have more dimensions than its layout, in front.
fn cta_bases(layout: Layout, shape: &[i64]) -> Vec<Basis> {
    if let (Some(parent), Some((dimension, whole))) = (layout.parent(), unsliced(layout, shape)) {
        let mut bases = cta_bases(parent, &whole);
        bases
            .iter_mut()
            .for_each(|basis| _ = basis.remove(dimension));
        return bases;
    }
    if let Some(parent) = layout.parent() {
        let mut bases = cta_bases(parent, shape);
        if let Some(summed) = summed_dimension(layout).filter(|&summed| summed < shape.len()) {
            bases.iter_mut().for_each(|basis| basis[summed] = 0);
        }
        return bases;
    }
    let aligned = |row: &[i64]| {
        let mut basis: Basis = smallvec![0; shape.len()];
        basis
            .iter_mut()
            .rev()
            .zip(row.iter().rev())
            .for_each(|(step, &given)| *step = given);
        basis
    };
    // `CGALayout` counts in the parts that the CTAs hold, and `block` in elements.
    let in_parts: Vec<Basis> = layout.bases("CGALayout").map(aligned).collect();
    let mut bases: Vec<Basis> = in_parts
        .iter()
        .cloned()
        .chain(layout.bases("block").map(aligned))
        .collect();
    for (dimension, &size) in shape.iter().enumerate() {
        let halvings = in_parts
            .iter()
            .filter(|basis| basis[dimension] != 0)
            .count();
        let part = if in_parts.is_empty() {
            1
        } else {
            (size >> halvings.min(62)).max(1)
        };
        for basis in &mut bases {
            let step = basis[dimension].saturating_mul(part);
            basis[dimension] = if step < size { step } else { 0 };
        }
    }
    bases
}

/// How the CTAs of a cluster share a tensor or a view.
#[derive(Clone, Debug, Default)]
pub(super) struct Split {
    /// By the bit of a CTA's rank. Those that are missing are zero.
    pub bases: Vec<Basis>,
}

impl Split {
    pub(super) fn of(ty: &Type) -> Self {
        let (encoding, shape) = match MemDesc::of(ty) {
            Some(view) => (
                Some(view.encoding),
                &view.alloc_shape[view.alloc_shape.len().saturating_sub(view.shape.len())..],
            ),
            None => (ty.encoding(), ty.shape().unwrap_or_default()),
        };
        Self {
            bases: encoding
                .and_then(Layout::of)
                .map(|layout| cta_bases(layout, shape))
                .unwrap_or_default(),
        }
    }

    /// The basis of one bit of the rank, unless that is zero.
    pub(super) fn basis(&self, bit: usize) -> Option<&Basis> {
        self.bases.get(bit).filter(|basis| !is_zero(basis))
    }

    /// The bits in which the ranks of CTAs that have the same elements differ.
    pub(super) fn mask(&self, ctas: usize) -> usize {
        (0..ctas.ilog2() as usize)
            .filter(|&bit| self.basis(bit).is_none())
            .map(|bit| 1 << bit)
            .sum()
    }

    pub(super) fn parts(&self) -> i64 {
        1 << self
            .bases
            .iter()
            .filter(|basis| !is_zero(basis))
            .count()
            .min(62)
    }

    pub(super) fn splits(&self, dimension: usize) -> bool {
        self.bases
            .iter()
            .any(|basis| basis.get(dimension).is_some_and(|&step| step != 0))
    }
}
