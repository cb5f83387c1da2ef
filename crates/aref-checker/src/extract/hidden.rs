//! What ops do that their text does not show: they take scratch memory, and meet other warps and CTAs.

use aref_dialects::{tt, ttg, ttng};
use aref_ir::decl::Traits;
use aref_ir::{Module, Op, Type, Value};

use super::effects::{Refusal, effects};
use super::late::Mark;
use super::layout::{Distribution, Split, is_zero};
use super::{Emitter, types};
use crate::program::{Memory, Shape};

/// The attribute with which Triton's allocator says where an op's shared memory starts.
pub(super) const SHARED_OFFSET: &str = "allocation.offset";

/// How far an op moves values through scratch memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Exchange {
    WithinWarps,
    AcrossWarps,
}

/// Whether an op takes scratch memory. Where that is not known, it may.
fn exchange(m: &Module, op: Op) -> Option<Exchange> {
    if let Some(convert) = ttg::ConvertLayout::of(m, op) {
        return conversion(m.ty(convert.src(m)), m.ty(convert.result(m)));
    }
    let crosses_warps = |tensor: Option<&Value>, axis: i64| {
        let distribution = tensor.and_then(|&tensor| Distribution::of(m.ty(tensor)));
        distribution.is_none_or(|it| {
            it.warps
                .iter()
                .any(|basis| basis.get(axis as usize) != Some(&0))
        })
    };
    let takes_scratch = match tt::AnyOp::of(m, op) {
        Some(tt::AnyOp::Reduce(reduce)) => crosses_warps(reduce.srcs(m).first(), reduce.axis(m)),
        Some(tt::AnyOp::Scan(scan)) => crosses_warps(scan.srcs(m).first(), scan.axis(m)),
        Some(tt::AnyOp::Gather(gather)) => crosses_warps(Some(&gather.src(m)), gather.axis(m)),
        Some(tt::AnyOp::Histogram(_)) => true,
        _ => {
            m.has(op, Traits::CALL)
                || ttg::WarpSpecialize::of(m, op).is_some_and(|fork| !fork.captures(m).is_empty())
                || ttng::TensormapCreate::of(m, op).is_some()
                || used_atomic_result(m, op).is_some_and(|result| has_copies(m.ty(result)))
        }
    };
    takes_scratch.then_some(Exchange::AcrossWarps)
}

/// Shuffles will do if each warp keeps its elements, and at most one bit of a thread's number changes its meaning.
fn conversion(from: &Type, to: &Type) -> Option<Exchange> {
    let (Some(source), Some(target)) = (Distribution::of(from), Distribution::of(to)) else {
        return (from != to).then_some(Exchange::AcrossWarps);
    };
    // Along a bit that tells copies apart, each warp has all that it needs.
    let mut warps = source.warps.iter().zip(&target.warps);
    if !warps.all(|(old, new)| old == new || is_zero(old)) || moves_across_ctas(from, to) {
        return Some(Exchange::AcrossWarps);
    }
    let lost = source
        .threads
        .iter()
        .filter(|basis| !is_zero(basis) && !target.threads.contains(basis));
    (lost.count() > 1).then_some(Exchange::WithinWarps)
}

/// Whether several threads hold the same element of a value.
fn has_copies(ty: &Type) -> bool {
    Distribution::of(ty).is_none_or(|it| it.threads.iter().chain(&it.warps).any(is_zero))
}

fn moves_across_ctas(from: &Type, to: &Type) -> bool {
    let (source, target) = (Split::of(from), Split::of(to));
    (0..source.bases.len()).any(|bit| {
        source
            .basis(bit)
            .is_some_and(|basis| target.basis(bit) != Some(basis))
    })
}

/// The result of an atomic on global memory, if anything uses it.
fn used_atomic_result(m: &Module, op: Op) -> Option<Value> {
    let result = match tt::AnyOp::of(m, op)? {
        tt::AnyOp::AtomicRmw(atomic) => atomic.result(m),
        tt::AnyOp::AtomicCas(atomic) => atomic.result(m),
        _ => return None,
    };
    m.has_used_result(op).then_some(result)
}

/// Whether one CTA runs an atomic, and hands its result to others.
pub(super) fn broadcasts_result(m: &Module, op: Op) -> bool {
    let ctas = ttg::num_ctas(m, op).max(1) as usize;
    used_atomic_result(m, op).is_some_and(|result| Split::of(m.ty(result)).mask(ctas) != 0)
}

/// Whether an op moves values between the registers of several CTAs.
pub(super) fn exchanges_across_ctas(m: &Module, op: Op) -> bool {
    if let Some(convert) = ttg::ConvertLayout::of(m, op) {
        return moves_across_ctas(m.ty(convert.src(m)), m.ty(convert.result(m)));
    }
    tt::Reduce::of(m, op).is_some_and(|reduce| {
        reduce
            .srcs(m)
            .first()
            .is_some_and(|&src| Split::of(m.ty(src)).splits(reduce.axis(m) as usize))
    })
}

/// Whether an op of a cluster holds a cluster barrier.
pub(super) fn meets_cluster(m: &Module, op: Op) -> Result<bool, Refusal> {
    let is_split = |value: Value| types::is_tensor_split(m.ty(value));
    let is_unknown = match tt::AnyOp::of(m, op) {
        Some(tt::AnyOp::Scan(scan)) => scan
            .srcs(m)
            .iter()
            .any(|&src| Split::of(m.ty(src)).splits(scan.axis(m) as usize)),
        Some(tt::AnyOp::Histogram(_)) => m.operands(op).iter().copied().any(is_split),
        _ => false,
    };
    if is_unknown {
        return Err("works across the CTAs of a cluster in a way that is not modelled");
    }
    Ok(exchanges_across_ctas(m, op) || broadcasts_result(m, op))
}

impl Emitter<'_> {
    /// Notes the scratch memory that `op` may take, with all that is in it, and whether its warps meet.
    ///
    /// A loop that is not in the slice thus counts as running once, and its bounds stay out of the inputs.
    pub(super) fn hidden_work(&mut self, op: Op) {
        let m = self.m;
        let users = m
            .pre_order(op)
            .filter_map(|inner| Some((exchange(m, inner)?, inner)));
        let mut users = users
            .filter(|&(_, user)| self.may_have_scratch(user))
            .peekable();
        let first = users.peek().map(|&(_, user)| user);
        let (mut farthest, mut lowest) = (None, m.int_attr(first.unwrap_or(op), SHARED_OFFSET));
        for (exchange, user) in users {
            farthest = farthest.max(Some(exchange));
            lowest = lowest.min(m.int_attr(user, SHARED_OFFSET));
        }
        if let Some(user) = first {
            self.scratch(user, lowest);
        }
        let is_barrier = || {
            !self.slice.ops[op]
                && effects(m, op, self.conventions).is_ok_and(|it| it.synchronises_before)
        };
        if farthest == Some(Exchange::AcrossWarps) || (m.results(op).is_empty() && is_barrier()) {
            self.mark(op, Mark::Sync);
        }
    }

    /// Once the allocator has run, an op that has scratch memory says so.
    pub(super) fn may_have_scratch(&self, op: Op) -> bool {
        self.m.attr(op, SHARED_OFFSET).is_some() || !self.has_offsets
    }

    pub(super) fn scratch(&mut self, user: Op, offset: Option<i64>) {
        let name = format!("the scratch memory of {}", self.m.name(user));
        let address = offset.map(|bytes| bytes.saturating_mul(8));
        let shape = Shape {
            irregular: true,
            ..Shape::words(1)
        };
        let allocation = self
            .builder
            .allocation(name, shape, Memory::Scratch, address);
        let view = self.own(allocation);
        self.mark(user, Mark::Scratch { allocation, view });
    }
}
