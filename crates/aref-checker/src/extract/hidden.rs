//! What ops do that their text does not show: they take scratch memory, and meet other warps and CTAs.

use aref_dialects::{Release, tt, ttg, ttng};
use aref_ir::decl::Traits;
use aref_ir::{Module, Op, Type, Value};
use rustc_hash::FxHashSet;

use super::effects::{Refusal, effects};
use super::late::Mark;
use super::layout::{Basis, Distribution, Split, is_zero};
use super::{Emitter, types};
use crate::program::{Memory, Shape};

/// The attribute with which Triton's allocator says where an op's shared memory starts.
pub(super) const SHARED_OFFSET: &str = "allocation.offset";

/// What is known of an op's scratch memory. Taking bytes can do harm and a meeting of the warps can excuse it, so
/// the first is presumed where it is possible, and the second only where it is certain.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Scratch {
    None,
    Possible,
    /// All the warps meet between writing and reading it.
    Synchronised,
}

fn scratch(m: &Module, op: Op, release: Release) -> Scratch {
    if let Some(convert) = ttg::ConvertLayout::of(m, op) {
        return conversion(m.ty(convert.src(m)), m.ty(convert.result(m)), release);
    }
    if let Some(result) = used_atomic_result(m, op) {
        return match m.ty(result) {
            ty if ty.shape().is_none() => Scratch::Synchronised,
            ty if has_copies(ty) => Scratch::Possible,
            _ => Scratch::None,
        };
    }
    match tt::AnyOp::of(m, op) {
        Some(tt::AnyOp::Reduce(reduce)) => along(m, reduce.srcs(m), reduce.axis(m)),
        Some(tt::AnyOp::Scan(scan)) => along(m, scan.srcs(m), scan.axis(m)),
        Some(tt::AnyOp::Gather(gather)) => gathering(m, gather),
        Some(tt::AnyOp::Histogram(_)) => Scratch::Synchronised,
        _ if m.has(op, Traits::CALL)
            || ttg::WarpSpecialize::of(m, op).is_some_and(|fork| !fork.captures(m).is_empty())
            || ttng::TensormapCreate::of(m, op).is_some() =>
        {
            Scratch::Possible
        }
        _ => Scratch::None,
    }
}

/// For an op that combines the elements along an axis of tensors with one layout.
fn along(m: &Module, tensors: &[Value], axis: i64) -> Scratch {
    match tensors.first().and_then(|&it| Distribution::of(m.ty(it))) {
        Some(tensor) if tensor.has_warps_along(axis as usize) => Scratch::Synchronised,
        Some(_) => Scratch::None,
        None => Scratch::Possible,
    }
}

/// Shuffles will do if the same threads of one warp hold a column of the source and of the indices.
fn gathering(m: &Module, gather: tt::Gather) -> Scratch {
    let axis = gather.axis(m) as usize;
    match [gather.src(m), gather.indices(m)].map(|it| Distribution::of(m.ty(it))) {
        [Some(source), Some(indices)] => {
            let is_local = !source.has_warps_along(axis)
                && !indices.has_warps_along(axis)
                && source.across(axis) == indices.across(axis);
            if is_local {
                Scratch::None
            } else {
                Scratch::Synchronised
            }
        }
        _ => Scratch::Possible,
    }
}

/// Shuffles will do if each warp keeps its elements, and at most one bit of a thread's number changes its meaning.
fn conversion(from: &Type, to: &Type, release: Release) -> Scratch {
    if from == to {
        return Scratch::None;
    }
    let (Some(source), Some(target)) = (Distribution::of(from), Distribution::of(to)) else {
        return Scratch::Possible;
    };
    let mut warps = source.warps.iter().zip(&target.warps);
    if warps.any(|(old, new)| old != new && !is_zero(old)) || moves_across_ctas(from, to) {
        return Scratch::Synchronised;
    }
    let only_in = |these: &[Basis], those: &[Basis]| {
        let is_missing = |basis: &&Basis| !is_zero(basis) && !those.contains(basis);
        these.iter().filter(is_missing).count()
    };
    let changed =
        only_in(&source.threads, &target.threads).max(only_in(&target.threads, &source.threads));
    // 3.4 gives up on shuffles for reasons that also depend on the registers.
    let can_shuffle = changed <= 1 && (release > Release::V3_4 || source.threads == target.threads);
    if source.warps == target.warps && can_shuffle {
        Scratch::None
    } else {
        Scratch::Possible
    }
}

/// Whether Triton's last clean-up keeps an op: it has an effect, or its results lead to one or out of their block.
fn is_live(m: &Module, op: Op) -> bool {
    let (mut seen, mut unvisited) = (FxHashSet::default(), vec![op]);
    while let Some(op) = unvisited.pop() {
        if !m.is_removable(op) {
            return true;
        }
        let users = m.results(op).flat_map(|result| m.users(result));
        unvisited.extend(users.filter(|&user| seen.insert(user)));
    }
    false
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
    let exchanges = match (ttg::ConvertLayout::of(m, op), tt::Reduce::of(m, op)) {
        (Some(convert), _) => moves_across_ctas(m.ty(convert.src(m)), m.ty(convert.result(m))),
        (_, Some(reduce)) => reduce
            .srcs(m)
            .first()
            .is_some_and(|&src| Split::of(m.ty(src)).splits(reduce.axis(m) as usize)),
        _ => false,
    };
    exchanges && is_live(m, op)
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
    /// A loop that is not in the slice keeps its bounds out of the inputs. So it counts as running for the scratch
    /// memory in it, and as not running for the meetings.
    pub(super) fn hidden_work(&mut self, op: Op) {
        let (m, release) = (self.m, self.release());
        let may_take_scratch =
            |&user: &Op| scratch(m, user, release) != Scratch::None && self.may_have_scratch(user);
        let users = m.pre_order(op).filter(may_take_scratch);
        let lowest = users.min_by_key(|&user| m.int_attr(user, SHARED_OFFSET));
        if let Some(user) = lowest {
            self.scratch(user, m.int_attr(user, SHARED_OFFSET));
        }
        let exchanges =
            lowest.is_some() && scratch(m, op, release) == Scratch::Synchronised && is_live(m, op);
        let is_barrier = || {
            !self.slice.ops[op]
                && effects(m, op, self.conventions).is_ok_and(|it| it.synchronises_before)
        };
        if exchanges || (m.results(op).is_empty() && is_barrier()) {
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
