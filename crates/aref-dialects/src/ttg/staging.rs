//! The layout in which a tensor passes through shared memory on its way to another partition.
//!
//! It has no swizzle. Its dimensions are in the order in which one thread's registers first move along them, and it is
//! spread over CTAs as the tensor is.

use aref_ir::{Attr, Context, Param, Type};

use super::Layout;
use super::layout::plain_shared_layout;
use crate::release::V3_6;

/// The layout for a buffer that holds `tensor`; `None` if the tensor has no layout of registers that fits its shape.
pub fn staging_layout(context: &Context, tensor: &Type) -> Option<Attr> {
    let shape = tensor.shape().filter(|shape| !shape.is_empty())?;
    let layout = Layout::of(tensor.encoding()?)?;
    let spread = Spread::of(layout, shape)?;
    let mut order: Vec<i64> = Vec::new();
    for dimension in spread.registers.into_iter().chain((0..shape.len()).rev()) {
        if !order.contains(&(dimension as i64)) {
            order.push(dimension as i64);
        }
    }
    let bases = spread
        .ctas
        .into_iter()
        .map(|basis| Param::Ints(basis.into()));
    let mut fields = vec![
        ("order", Param::Ints(order.into())),
        ("CGALayout", Param::List(bases.collect())),
    ];
    if context.version() < V3_6 {
        let lists = ["CTAsPerCGA", "CTASplitNum", "CTAOrder"]
            .into_iter()
            .filter(|list| !layout.sizes(list).is_empty());
        fields.extend(lists.map(|list| (list, Param::Ints(layout.sizes(list).into()))));
    }
    plain_shared_layout(context, fields)
}

/// How a layout spreads a tensor of one shape.
struct Spread {
    /// The dimensions that successive bits of a register's number move along.
    registers: Vec<usize>,
    /// Which part of the tensor each bit of a CTA's number moves to.
    ctas: Vec<Vec<i64>>,
}

impl Spread {
    fn of(layout: Layout<'_>, shape: &[i64]) -> Option<Self> {
        if layout.space().is_some() || layout.rank() != shape.len() {
            return None;
        }
        match layout.name() {
            "ttg.slice" => Self::sliced(layout, shape),
            "ttg.blocked" => Self::blocked(layout, None, shape),
            "ttg.nvidia_mma" => Self::accumulator(layout, shape),
            "ttg.dot_op" => Self::operand(layout, shape),
            _ => Some(Self::linear(layout, shape)),
        }
    }

    fn sliced(layout: Layout<'_>, shape: &[i64]) -> Option<Self> {
        let gone = usize::try_from(layout.number("dim")?).ok()?;
        let (before, after) = shape.split_at_checked(gone)?;
        let mut spread = Self::of(layout.parent()?, &[before, &[1], after].concat())?;
        spread
            .registers
            .iter_mut()
            .for_each(|dimension| *dimension -= usize::from(*dimension > gone));
        spread
            .ctas
            .iter_mut()
            .for_each(|basis| drop(basis.drain(gone..=gone)));
        Some(spread)
    }

    /// Each thread holds all of the dimension `whole`, if there is one.
    fn blocked(layout: Layout<'_>, whole: Option<usize>, shape: &[i64]) -> Option<Self> {
        let order: Vec<usize> = layout
            .sizes("order")
            .iter()
            .map(|&dimension| dimension as usize)
            .collect();
        let mut tile = Tile::new(layout, whole, shape);
        for &dimension in &order {
            let count = if whole == Some(dimension) {
                shape[dimension]
            } else {
                layout.sizes("sizePerThread")[dimension]
            };
            tile.registers(dimension, count);
        }
        tile.threads_of(layout.sizes("threadsPerWarp"), whole);
        tile.threads_of(layout.sizes("warpsPerCTA"), whole);
        Some(tile.repeat(order))
    }

    fn accumulator(layout: Layout<'_>, shape: &[i64]) -> Option<Self> {
        let (rows, columns) = (shape.len().checked_sub(2)?, shape.len() - 1);
        let first = if layout.number("versionMajor") == Some(3) {
            0
        } else {
            rows
        };
        let &[height, width] = layout.sizes("instrShape").get(first..)?.first_chunk()?;
        let mut tile = Tile::new(layout, None, shape);
        tile.fragment((columns, width), (rows, height), 2);
        tile.threads_of(layout.sizes("warpsPerCTA"), None);
        Some(tile.repeat((0..shape.len()).rev()))
    }

    fn operand(layout: Layout<'_>, shape: &[i64]) -> Option<Self> {
        let (parent, rows, columns) = (
            layout.parent()?,
            shape.len().checked_sub(2)?,
            shape.len() - 1,
        );
        let is_left = layout.number("opIdx")? == 0;
        let (inner, outer) = if is_left {
            (columns, rows)
        } else {
            (rows, columns)
        };
        if parent.name() == "ttg.blocked" {
            return Self::blocked(parent, Some(inner), shape);
        }
        let (run, height) = (
            layout.number("kWidth")?,
            *parent.sizes("instrShape").get(rows)?,
        );
        let mut tile = Tile::new(parent, Some(inner), shape);
        tile.fragment(
            (inner, run * if height == 8 { 4 } else { 8 }),
            (outer, if is_left { height } else { 8 }),
            run,
        );
        tile.threads_of(parent.sizes("warpsPerCTA"), Some(inner));
        Some(tile.repeat([inner, outer].into_iter().chain((0..rows).rev())))
    }

    fn linear(layout: Layout<'_>, shape: &[i64]) -> Self {
        let bases = |names: &'static [&str]| names.iter().flat_map(move |name| layout.bases(name));
        let reach = |names, dimension: usize| {
            let farthest = bases(names)
                .map(|basis| basis[dimension] as u64)
                .max()
                .unwrap_or(0);
            (farthest + 1).next_power_of_two() as i64
        };
        let moves = |basis: &[i64], within: &[i64]| {
            (0..shape.len()).find(|&at| (1..within[at]).contains(&basis[at]))
        };
        let extent: Vec<i64> = (0..shape.len())
            .map(|at| reach(&["register", "lane", "warp", "block"], at))
            .collect();
        let own_order = bases(&["register"])
            .filter_map(|basis| moves(basis, &extent))
            .chain((0..shape.len()).rev());
        let repeated = own_order.filter(|&dimension| extent[dimension] < shape[dimension]);
        let part = |dimension: usize| (extent[dimension] / layout.cta_split(dimension)).max(1);
        Self {
            registers: bases(&["register"])
                .filter_map(|basis| moves(basis, shape))
                .chain(repeated)
                .collect(),
            ctas: bases(&["block"])
                .map(|basis| (0..shape.len()).map(|at| basis[at] / part(at)).collect())
                .collect(),
        }
    }
}

/// What one CTA covers, built from the fastest factor to the slowest.
struct Tile {
    /// The CTA's part of the tensor.
    part: Vec<i64>,
    covered: Vec<i64>,
    spread: Spread,
}

impl Tile {
    /// Every CTA holds all of the dimension `whole`, if there is one.
    fn new(layout: Layout<'_>, whole: Option<usize>, shape: &[i64]) -> Self {
        let is_whole = |dimension| whole == Some(dimension);
        let split = |dimension| {
            if is_whole(dimension) {
                1
            } else {
                layout.cta_split(dimension).max(1)
            }
        };
        let kept = |basis: &[i64]| {
            (0..basis.len())
                .map(|at| if is_whole(at) { 0 } else { basis[at] })
                .collect()
        };
        Self {
            part: shape
                .iter()
                .enumerate()
                .map(|(dimension, size)| size / split(dimension))
                .collect(),
            covered: vec![1; shape.len()],
            spread: Spread {
                registers: Vec::new(),
                ctas: layout.bases("CGALayout").map(kept).collect(),
            },
        }
    }

    fn registers(&mut self, dimension: usize, count: i64) {
        if count > 1 && self.covered[dimension] < self.part[dimension] {
            self.spread.registers.push(dimension);
        }
        self.threads(dimension, count);
    }

    fn threads(&mut self, dimension: usize, count: i64) {
        self.covered[dimension] = self.covered[dimension].saturating_mul(count.max(1));
    }

    fn threads_of(&mut self, counts: &[i64], except: Option<usize>) {
        let counted = counts
            .iter()
            .enumerate()
            .filter(|&(dimension, _)| Some(dimension) != except);
        counted.for_each(|(dimension, &count)| self.threads(dimension, count));
    }

    /// One warp's share of an MMA: a thread holds `run` neighbours, and the threads stand 4 across and 8 down.
    fn fragment(&mut self, (across, width): (usize, i64), (down, height): (usize, i64), run: i64) {
        self.registers(across, run);
        self.threads(across, 4);
        self.threads(down, 8);
        self.registers(down, height / 8);
        self.registers(across, width / (4 * run.max(1)));
    }

    /// Further registers repeat the tile until it covers the CTA's part.
    fn repeat(mut self, order: impl IntoIterator<Item = usize>) -> Spread {
        order
            .into_iter()
            .for_each(|dimension| self.registers(dimension, i64::MAX));
        self.spread
    }
}
