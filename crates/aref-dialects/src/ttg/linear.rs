//! Layouts that are given by their bases: where each bit of a register, lane, warp, CTA or offset number moves to.

use aref_ir::decl::ParamSyntax;
use aref_ir::syntax::{Reader, ReaderExt, Writer, WriterExt};
use aref_ir::{Param, Result};

use super::layout::{CTA_ORDER, CTA_SPLIT, CTAS_PER_CGA, finish_ordered};
use crate::check::{is_permutation, is_power_of_two};
use crate::record::Kind::{Bases, Sizes};
use crate::record::{Draft, Record, field, read_size};
use crate::release::V3_6;

/// Far more than any tensor has. It keeps the bases that a shape stands for small.
const MAX_RANK: usize = 64;

const fn distributed(name: &'static str) -> Record {
    let fields = const {
        &[
            field("register", Bases),
            field("lane", Bases),
            field("warp", Bases),
            field("block", Bases),
        ]
    };
    let finish = |draft: &mut Draft<'_>| {
        common_rank(draft, &["register", "lane", "warp", "block"]).map(drop)
    };
    Record {
        drops_unknown: true,
        finish,
        ..Record::braced(name, fields)
    }
}

pub(super) static DISTRIBUTED: Record = distributed("ttg.linear");
pub(super) static GENERIC: Record = distributed("ttg.generic_linear");

pub(super) static SHARED: Record = Record {
    finish: |draft| common_rank(draft, &["offset", "block"]).map(drop),
    ..Record::braced(
        "ttg.shared_linear",
        &[field("offset", Bases), field("block", Bases).optional()],
    )
};

/// From 3.6 it has either `order` and `shape`, or the bases that they are short for.
pub(super) static PADDED: Record = Record {
    finish: finish_padded,
    ..Record::braced(
        "ttg.padded_shared",
        &[
            field("order", Sizes).optional(),
            field("shape", Sizes).optional().since(V3_6),
            field("offset", Bases).optional().since(V3_6),
            field("block", Bases).optional().since(V3_6),
            CTAS_PER_CGA,
            CTA_SPLIT,
            CTA_ORDER,
        ],
    )
};

/// `<{fields}, alignment = 16>`. The alignment is the last parameter.
pub(super) const SHARED_SYNTAX: ParamSyntax = ParamSyntax::Custom(read_shared, write_shared);

/// `<[32:+4, 256:+8] {fields}>`. The intervals, each followed by its padding, are the last parameter.
pub(super) const PADDED_SYNTAX: ParamSyntax = ParamSyntax::Custom(read_padded, write_padded);

/// The length that all bases of these fields have.
fn common_rank(draft: &Draft<'_>, names: &[&str]) -> Result<usize, String> {
    let mut ranks = names
        .iter()
        .flat_map(|name| draft.fields().bases(name))
        .map(<[i64]>::len);
    let rank = ranks
        .next()
        .filter(|&rank| rank > 0)
        .ok_or("an empty layout is not supported")?;
    if ranks.all(|other| other == rank) {
        Ok(rank)
    } else {
        Err("all bases must have the same rank".into())
    }
}

fn read_shared(reader: &mut dyn Reader) -> Result<Vec<Param>> {
    reader.expect("<")?;
    let mut params = SHARED.read_fields(reader)?;
    [",", "alignment", "="]
        .into_iter()
        .try_for_each(|token| reader.expect(token))?;
    params.push(Param::Int(read_size(reader)?));
    reader.expect(">")?;
    Ok(params)
}

fn write_shared(writer: &mut dyn Writer, params: &[Param]) {
    writer.text("<");
    SHARED.write_fields(writer, params);
    writer.text(", alignment = ");
    writer.int(params.last().and_then(Param::as_int).unwrap_or(0));
    writer.text(">");
}

fn read_padded(reader: &mut dyn Reader) -> Result<Vec<Param>> {
    reader.expect("<")?;
    let gaps = reader.delimited("[", "]", |reader| {
        let (start, interval) = (reader.offset(), reader.integer()?);
        reader.expect(":")?;
        reader.expect("+")?;
        match [interval, reader.integer()?] {
            gap if gap.into_iter().all(is_power_of_two) => Ok(gap),
            _ => Err(reader.error_at(start, "an interval and its padding must be powers of two")),
        }
    })?;
    let mut params = PADDED.read_fields(reader)?;
    params.push(Param::Ints(gaps.into_flattened().into()));
    reader.expect(">")?;
    Ok(params)
}

fn write_padded(writer: &mut dyn Writer, params: &[Param]) {
    writer.text("<[");
    let gaps = params.last().and_then(Param::as_ints).unwrap_or_default();
    writer.separated(gaps.chunks_exact(2), |writer, gap| {
        write!(writer, "{}:+{}", gap[0], gap[1])
    });
    writer.text("] ");
    PADDED.write_fields(writer, params);
    writer.text(">");
}

/// Uses the short form wherever it can say the same.
fn finish_padded(draft: &mut Draft<'_>) -> Result<(), String> {
    if draft.version < V3_6 {
        return finish_ordered(draft);
    }
    let fields = draft.fields();
    let (order, shape) = (fields.sizes("order"), fields.sizes("shape"));
    let (rank, bases) = if fields.has("offset") || fields.has("block") {
        (
            common_rank(draft, &["offset", "block"])?,
            fields.bases("offset").map(<[i64]>::to_vec).collect(),
        )
    } else if order.len() == shape.len()
        && is_permutation(order)
        && shape.iter().copied().all(is_power_of_two)
    {
        (shape.len(), dense_bases(order, shape)?)
    } else {
        return Err("expected an order and a shape of powers of two, with one rank".into());
    };
    let (order, shape) = order_and_shape(rank, &bases);
    if !fields.has("block") && dense_bases(&order, &shape)? == bases {
        draft.set("order", Param::Ints(order.into()));
        draft.set("shape", Param::Ints(shape.into()));
        draft.set("offset", Param::Absent);
    } else {
        let lists = ["offset", "block"].map(|name| {
            (
                name,
                Param::List(fields.get(name).as_list().unwrap_or_default().into()),
            )
        });
        lists
            .into_iter()
            .for_each(|(name, bases)| draft.set(name, bases));
        ["order", "shape"]
            .into_iter()
            .for_each(|name| draft.set(name, Param::Absent));
    }
    Ok(())
}

/// The bases that fill `shape` one dimension after the other, in `order`.
fn dense_bases(order: &[i64], shape: &[i64]) -> Result<Vec<Vec<i64>>, String> {
    if shape.len() > MAX_RANK {
        return Err(format!("the rank must be at most {MAX_RANK}"));
    }
    let steps = order
        .iter()
        .flat_map(|&along| (0..shape[along as usize].ilog2()).map(move |bit| (along, 1 << bit)));
    let basis = |(along, step)| {
        (0..shape.len() as i64)
            .map(|dimension| if dimension == along { step } else { 0 })
            .collect()
    };
    Ok(steps.map(basis).collect())
}

/// The dimensions in the order in which `bases` first move along them, and how far they reach in each.
fn order_and_shape(rank: usize, bases: &[Vec<i64>]) -> (Vec<i64>, Vec<i64>) {
    let first_move = |dimension: i64| {
        bases
            .iter()
            .position(|basis| basis[dimension as usize] != 0)
            .unwrap_or(usize::MAX)
    };
    let mut order: Vec<i64> = (0..rank as i64).rev().collect();
    order.sort_by_cached_key(|&dimension| first_move(dimension));
    let reach = |dimension: usize| {
        bases
            .iter()
            .map(|basis| basis[dimension] as u64 + 1)
            .max()
            .unwrap_or(1)
    };
    (
        order,
        (0..rank)
            .map(|dimension| reach(dimension).next_power_of_two() as i64)
            .collect(),
    )
}
