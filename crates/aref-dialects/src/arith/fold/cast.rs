//! Folding of casts.

use aref_ir::decl::Fold;
use aref_ir::{FloatKind, TypeKind, Value};

use crate::arith::flags::{CONTRACT, FASTMATH};
use crate::folding::{Float, Site};
use crate::release::V3_8;

/// What the operand was made from, if by the cast called `name`.
fn source(site: &Site, name: &str) -> Option<Value> {
    let [operand] = site.operands();
    site.inputs_of(operand, name).map(|[source]| source)
}

fn width(site: &Site, value: Value) -> Option<u32> {
    site.module.ty(value).element().bit_width()
}

pub(crate) fn extui(site: &mut Site) -> Option<Fold> {
    match source(site, "arith.extui") {
        Some(narrow) => site.rewire(0, narrow),
        None => site.evaluate_declared(),
    }
}

pub(crate) fn extsi(site: &mut Site) -> Option<Fold> {
    match source(site, "arith.extsi") {
        Some(narrow) => site.rewire(0, narrow),
        None => site.evaluate_declared(),
    }
}

/// Truncates `source` directly, in place of something that holds all of it.
fn truncate_directly(site: &mut Site, source: Value) -> Option<Fold> {
    if site.module.ty(source) == site.ty() {
        Some(source.into())
    } else if width(site, source) > site.ty().element().bit_width() {
        site.rewire(0, source)
    } else {
        None
    }
}

pub(crate) fn trunci(site: &mut Site) -> Option<Fold> {
    let casts = ["arith.extui", "arith.extsi", "arith.trunci"];
    let source = casts.into_iter().find_map(|name| source(site, name));
    let direct = source.and_then(|source| truncate_directly(site, source));
    direct.or_else(|| site.evaluate_declared())
}

pub(crate) fn truncf(site: &mut Site) -> Option<Fold> {
    let [operand] = site.operands();
    let kind = |value| site.module.ty(value).element().float_kind();
    let is_lossless = |&source: &Value| {
        kind(source)
            .zip(kind(operand))
            .is_some_and(|(from, to)| holds_all(from, to))
    };
    let source = source(site, "arith.extf").filter(is_lossless);
    let direct = source.and_then(|source| truncate_directly(site, source));
    direct.or_else(|| convertf(site))
}

/// Whether `wide` has the precision and the range of `narrow`.
fn holds_all(narrow: FloatKind, wide: FloatKind) -> bool {
    let exponent_width = |kind: FloatKind| kind.width() - kind.precision();
    narrow.precision() <= wide.precision() && exponent_width(narrow) <= exponent_width(wide)
}

pub(crate) fn extf(site: &mut Site) -> Option<Fold> {
    let [operand] = site.operands();
    let may_contract = |op| site.has_flags(op, FASTMATH.name, CONTRACT);
    let may_cancel = site
        .producer(operand, "arith.truncf")
        .is_some_and(may_contract)
        && may_contract(site.op);
    let original = source(site, "arith.truncf")
        .filter(|&source| may_cancel && site.module.ty(source) == site.ty());
    if let Some(original) = original {
        return Some(original.into());
    }
    match site.ty().kind() {
        TypeKind::WideFloat(kind) => {
            let value = site.constants[0]
                .as_ref()?
                .as_float()
                .filter(|value| !value.is_nan())?;
            let bytes = kind.encode(value).to_le_bytes();
            Some(
                site.module
                    .context()
                    .number_from_bytes(&bytes, site.ty().clone())
                    .into(),
            )
        }
        _ => convertf(site),
    }
}

/// Only a constant that the new format holds exactly is converted.
pub(crate) fn convertf(site: &mut Site) -> Option<Fold> {
    let kind = site.ty().element().float_kind()?;
    site.evaluate(|[x]: [Float; 1]| x.exactly_as(kind).map(Float::raw))
}

pub(crate) fn index_cast(site: &mut Site) -> Option<Fold> {
    site.evaluate_declared().or_else(|| cast_back(site))
}

/// The value that was cast to a type at least as wide, and is now cast back by the same kind of op.
fn cast_back(site: &Site) -> Option<Fold> {
    let [operand] = site.operands();
    let original = source(site, site.module.name(site.op)).filter(|_| site.since(V3_8))?;
    (site.module.ty(original) == site.ty() && width(site, operand) >= width(site, original))
        .then(|| original.into())
}

pub(crate) fn bitcast(site: &mut Site) -> Option<Fold> {
    let [operand] = site.operands();
    if site.module.ty(operand) == site.ty() && site.constants[0].is_none() {
        return Some(operand.into());
    }
    if site.is_poison(0) && site.ty().shape().is_some() {
        return (site.module.ty(operand) == site.ty()).then(|| operand.into());
    }
    site.evaluate_declared()
}
