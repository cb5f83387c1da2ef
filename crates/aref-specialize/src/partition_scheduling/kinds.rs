//! What the scheduler knows of an op by itself: which hardware it keeps busy, and for how long.

use aref_dialects::{math, tt, ttg, ttng};
use aref_ir::decl::Traits;
use aref_ir::{Module, Op};

bitflags::bitflags! {
    /// The kinds of work in an op, or in all the ops of a partition. Plain arithmetic is of none.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(super) struct Kinds: u8 {
        /// The input placed it, with a `ttg.partition`.
        const MANUAL = 1;
        /// A load through a descriptor.
        const LOAD = 1 << 1;
        /// A store through a descriptor.
        const STORE = 1 << 2;
        /// An MMA of the tensor core, into tensor memory.
        const MMA = 1 << 3;
        /// A load or store of tensor memory.
        const TMEM = 1 << 4;
        /// Work for the special function unit.
        const SFU = 1 << 5;
        /// Another shape or layout for the same elements. A partition is of this kind only if all its ops are.
        const VIEW = 1 << 6;
        /// A request to cluster launch control for the next tile.
        const CLC = 1 << 7;
    }
}

/// Attributes with which an input can give any op the part of a store, of an MMA, or of a source of tiles.
const AS_STORE: &str = "store";
const AS_MMA: &str = "mma";
const AS_DATA: &str = "data";

impl Kinds {
    pub(super) fn of(m: &Module, op: Op) -> Self {
        if m.attr(op, AS_STORE).is_some() || tt::DescriptorStoreLike::of(m, op).is_some() {
            Self::STORE
        } else if tt::DescriptorLoadLike::of(m, op).is_some() {
            Self::LOAD
        } else if ttng::MmaV5::of(m, op).is_some() || m.attr(op, AS_MMA).is_some() {
            Self::MMA
        } else if ttng::TmemLoad::of(m, op).is_some() || ttng::TmemStore::of(m, op).is_some() {
            Self::TMEM
        } else if math::Exp2::of(m, op).is_some() {
            Self::SFU
        } else if ttng::ClcTryCancelSync::of(m, op).is_some() {
            Self::CLC
        } else if is_view(m, op) {
            Self::VIEW
        } else {
            Self::empty()
        }
    }

    /// Those of a partition that holds the ops of both.
    pub(super) fn merged(self, other: Self) -> Self {
        let either = self.union(other).difference(Self::VIEW);
        either.union(self.intersection(other))
    }
}

/// Whether tiles start at `op`.
pub(super) fn is_data_source(m: &Module, op: Op) -> bool {
    tt::DescriptorLoadLike::of(m, op).is_some()
        || ttng::TmemLoad::of(m, op).is_some()
        || ttng::MmaV5::of(m, op).is_some()
        || m.attr(op, AS_DATA).is_some()
}

/// How many elements `op` computes the slow way.
pub(super) fn cost(m: &Module, op: Op) -> u64 {
    if math::Exp2::of(m, op).is_none() && tt::ElementwiseInlineAsm::of(m, op).is_none() {
        return 0;
    }
    let shapes = m.results(op).filter_map(|result| m.ty(result).shape());
    shapes.map(element_count).fold(0, u64::saturating_add)
}

pub(super) fn element_count(shape: &[i64]) -> u64 {
    let sizes = shape.iter().map(|size| size.unsigned_abs());
    sizes.fold(1, u64::saturating_mul)
}

fn is_view(m: &Module, op: Op) -> bool {
    tt::Broadcast::of(m, op).is_some()
        || tt::ExpandDims::of(m, op).is_some()
        || ttg::ConvertLayout::of(m, op).is_some()
        || m.has(op, Traits::VIEW)
}
