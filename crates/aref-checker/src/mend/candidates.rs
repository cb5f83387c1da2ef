//! Which edits are worth trying for a fault, and where.

use aref_dialects::{arith, scf, ttg, ttng};
use aref_ir::scalar::{IntOp, ScalarOp};
use aref_ir::{Module, Op};

use super::edit::Edit;
use crate::{Fault, FaultKind, extract};

/// An edit, and the ops to make it at: all that came from one place in the source, since unrolling repeats them.
type Candidate = (Edit, Vec<Op>);

/// The likeliest come first.
pub(super) fn of(m: &Module, function: Op, fault: &Fault) -> Vec<Candidate> {
    let mut search = Search::new(m, function, fault);
    match fault.kind {
        FaultKind::MissingFence => search.fences(),
        FaultKind::ByteMismatch => search.bytes(),
        FaultKind::OutOfBounds => search.bounds(),
        FaultKind::SecondInit => search.at_each(Edit::InvalidateFirst, |m, op| {
            ttng::InitBarrier::of(m, op).is_some()
        }),
        FaultKind::UseBeforeInit => search.missing_inits(),
        FaultKind::CountOutOfRange => search.counts(),
        FaultKind::UseAfterInvalidate | FaultKind::UseAfterFree => search.late_invalidations(),
        FaultKind::Race | FaultKind::UnawaitedResult => search.missing_waits(),
        _ => {}
    }
    // A slip in a barrier's protocol can show as any kind of fault.
    search.counts();
    search.at_each(Edit::OnEveryPath, is_conditional_sync);
    search.phases();
    search.bytes();
    search.bounds();
    search.missing_waits();
    search.found
}

struct Search<'a> {
    m: &'a Module,
    fault: &'a Fault,
    /// The function's ops, grouped by their place in the source. The culprits come first.
    places: Vec<Vec<Op>>,
    /// How many of `places` hold a culprit.
    culprits: usize,
    found: Vec<Candidate>,
}

impl<'a> Search<'a> {
    fn new(m: &'a Module, function: Op, fault: &'a Fault) -> Self {
        let (mut places, mut numbers) = (Vec::<Vec<Op>>::new(), rustc_hash::FxHashMap::default());
        for op in m.pre_order(function).skip(1) {
            let own = m.loc(op).is_unknown().then_some(op);
            let key = (m.location_identity(m.loc(op)), m.name(op), own);
            let number = *numbers.entry(key).or_insert(places.len());
            places.resize(places.len().max(number + 1), Vec::new());
            places[number].push(op);
        }
        let is_culprit = |&op: &Op| {
            let mut origins = fault.culprits.iter().flat_map(|culprit| &culprit.origin);
            origins.any(|origin| {
                origin.op == m.name(op) && origin.ir_offset == extract::origin(m, op).ir_offset
            })
        };
        let (mut places, others): (Vec<_>, Vec<_>) = places
            .into_iter()
            .partition(|ops| ops.iter().any(is_culprit));
        let culprits = places.len();
        places.extend(others);
        Self {
            m,
            fault,
            places,
            culprits,
            found: Vec::new(),
        }
    }

    fn add(&mut self, edit: Edit, ops: Vec<Op>) {
        let candidate = (edit, ops);
        if !self.found.contains(&candidate) {
            self.found.push(candidate);
        }
    }

    /// Adds the edits that `choose` gives for the first op of each place.
    fn by_op<Edits: IntoIterator<Item = Edit>>(&mut self, choose: impl Fn(&Module, Op) -> Edits) {
        for ops in self.places.clone() {
            for edit in choose(self.m, ops[0]) {
                self.add(edit, ops.clone());
            }
        }
    }

    fn at_each(&mut self, edit: Edit, suits: impl Fn(&Module, Op) -> bool) {
        self.by_op(|m, op| suits(m, op).then_some(edit));
    }

    fn at_culprits(&mut self, edit: Edit) {
        for index in 0..self.culprits {
            self.add(edit, self.places[index].clone());
        }
    }

    fn has(&self, name: &str) -> bool {
        self.places.iter().any(|ops| self.m.name(ops[0]) == name)
    }

    fn counts(&mut self) {
        let barriers = self.fault.barriers.iter();
        let arrived: Vec<i64> = barriers
            .map(|it| (it.expected_arrivals - it.pending_arrivals).into())
            .collect();
        self.by_op(|m, op| {
            let Some(count) = ttng::InitBarrier::of(m, op).map(|init| init.count(m)) else {
                return Vec::new();
            };
            let others =
                arrived
                    .iter()
                    .copied()
                    .chain([count + 1, count - 1, count * 2, count / 2, 1]);
            others
                .filter(|&other| other > 0 && other != count)
                .map(Edit::Count)
                .collect()
        });
    }

    /// Flipping either side of a ring can make it pass, but only one lets the writer go first. If both sides block on
    /// their first lap, the writer's phase is wrong; otherwise the reader is likelier to have started too soon.
    fn phases(&mut self) {
        let m = self.m;
        let is_stuck_at_start = self.fault.kind == FaultKind::Deadlock
            && self.fault.barriers.iter().any(|it| it.phase == 0);
        let suspect = if is_stuck_at_start {
            Side::Writer
        } else {
            Side::Reader
        };
        let mut waits = self.places.clone();
        waits.retain(|ops| ttng::WaitBarrier::of(m, ops[0]).is_some());
        waits.sort_by_cached_key(|ops| match side_of(m, ops[0]) {
            Some(side) if side == suspect => 0,
            None => 1,
            Some(_) => 2,
        });
        for ops in waits {
            self.add(Edit::FlipPhase, ops);
        }
    }

    fn bytes(&mut self) {
        let pending: Vec<i64> = self
            .fault
            .barriers
            .iter()
            .map(|it| it.pending_bytes)
            .collect();
        self.by_op(|m, op| {
            let Some(size) = ttng::BarrierExpect::of(m, op).map(|expect| expect.size(m)) else {
                return Vec::new();
            };
            let others = pending.iter().map(|pending| size - pending).chain([
                copied_after(m, op),
                size * 2,
                size / 2,
            ]);
            others
                .filter(|&other| other > 0 && other != size)
                .map(Edit::Bytes)
                .collect()
        });
    }

    /// Constants near the depth of a ring, where an index wraps or a loop ends.
    fn bounds(&mut self) {
        let m = self.m;
        let allocations = self
            .places
            .iter()
            .filter_map(|ops| ttg::LocalAlloc::of(m, ops[0]));
        let shapes = allocations
            .filter_map(|it| ttg::MemDesc::of(m.ty(it.result(m))))
            .map(|it| it.shape);
        let depths: Vec<i64> = shapes
            .filter(|shape| shape.len() > 1)
            .map(|shape| shape[0])
            .collect();
        self.by_op(|m, op| {
            let Some(from) = bound_of(m, op).filter(|&from| from > 1) else {
                return Vec::new();
            };
            let near = depths
                .iter()
                .filter(|&&depth| (1..=2).contains(&depth.abs_diff(from)));
            near.map(|&to| Edit::Bound { from, to }).collect()
        });
    }

    fn fences(&mut self) {
        self.at_each(Edit::Fence, |m, op| {
            ttng::ArriveBarrier::of(m, op).is_some()
        });
        self.at_culprits(Edit::Fence);
    }

    fn missing_inits(&mut self) {
        for ops in self.places.clone() {
            if ttng::InitBarrier::of(self.m, ops[0]).is_some() {
                self.add(Edit::InitNext, ops[ops.len() - 1..].into());
            }
        }
    }

    fn late_invalidations(&mut self) {
        let is_invalidation = |m: &Module, op| ttng::InvalBarrier::of(m, op).is_some();
        self.at_each(Edit::AfterJoin, |m, op| {
            is_invalidation(m, op)
                && m.ancestors(op)
                    .any(|outer| ttg::WarpSpecialize::of(m, outer).is_some())
        });
        if self.is_cluster() {
            self.at_each(Edit::ClusterBarrier, is_invalidation);
        }
    }

    fn missing_waits(&mut self) {
        let is_arrival = |m: &Module, op| ttng::ArriveBarrier::of(m, op).is_some();
        self.by_op(|m, op| {
            let pendings = match ttng::AnyOp::of(m, op) {
                Some(ttng::AnyOp::WarpGroupDotWait(wait)) => wait.pendings(m),
                Some(ttng::AnyOp::AsyncTmaStoreWait(wait)) => wait.pendings(m),
                _ => 0,
            };
            [pendings - 1, 0]
                .into_iter()
                .filter(move |_| pendings > 0)
                .map(Edit::Pendings)
        });
        if self.has(ttng::WarpGroupDot::NAME) {
            self.at_each(Edit::AwaitWgmma, is_arrival);
        }
        if self
            .places
            .iter()
            .any(|ops| ttng::MmaV5::of(self.m, ops[0]).is_some())
        {
            self.at_each(Edit::CommitInstead, is_arrival);
        }
        self.at_culprits(Edit::AfterNextWait);
        if self
            .places
            .iter()
            .any(|ops| ttng::TmaStore::of(self.m, ops[0]).is_some())
        {
            self.at_culprits(Edit::AwaitStores);
            self.at_each(Edit::AwaitStores, is_arrival);
        }
        if self.is_cluster() {
            self.at_culprits(Edit::ClusterBarrier);
        }
    }

    fn is_cluster(&self) -> bool {
        self.fault
            .culprits
            .iter()
            .any(|culprit| culprit.cta.is_some())
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Writer,
    Reader,
}

/// What a wait guards, by the first access that follows it. A tcgen05 MMA is on both sides, and so gives `None`.
fn side_of(m: &Module, wait: Op) -> Option<Side> {
    let later = std::iter::successors(m.next_op(wait), |&op| m.next_op(op));
    for op in later.flat_map(|op| m.pre_order(op)) {
        match m.name(op) {
            ttg::LocalStore::NAME
            | ttg::AsyncCopyGlobalToLocal::NAME
            | ttng::BarrierExpect::NAME
            | ttng::TmemStore::NAME => return Some(Side::Writer),
            ttg::LocalLoad::NAME | ttng::TmemLoad::NAME | ttng::WarpGroupDot::NAME => {
                return Some(Side::Reader);
            }
            _ if ttng::TmaStore::of(m, op).is_some() => return Some(Side::Reader),
            _ if ttng::MmaV5::of(m, op).is_some() => return None,
            _ => {}
        }
    }
    None
}

fn is_conditional_sync(m: &Module, op: Op) -> bool {
    use ttng::AnyOp::{ArriveBarrier, TcGen5Commit, WaitBarrier};
    let is_sync = matches!(
        ttng::AnyOp::of(m, op),
        Some(WaitBarrier(_) | ArriveBarrier(_) | TcGen5Commit(_))
    );
    is_sync
        && m.parent(op)
            .is_some_and(|parent| scf::If::of(m, parent).is_some())
}

/// The constant that `op` wraps at, compares with or counts up to.
fn bound_of(m: &Module, op: Op) -> Option<i64> {
    if let Some(counted) = scf::For::of(m, op) {
        return arith::int_value(m, counted.upper_bound(m));
    }
    let ScalarOp::Int(function) = m.scalar_op(op, 0)? else {
        return None;
    };
    let wraps = matches!(
        function,
        IntOp::Rem | IntOp::RemUnsigned | IntOp::Div | IntOp::Min
    );
    if wraps || function.is_comparison() {
        arith::int_value(m, *m.operands(op).last()?)
    } else {
        None
    }
}

/// The bytes of the TMA loads that follow an expect in its block, up to the next expect.
fn copied_after(m: &Module, expect: Op) -> i64 {
    let later = std::iter::successors(m.next_op(expect), |&op| m.next_op(op));
    let own = later.take_while(|&op| ttng::BarrierExpect::of(m, op).is_none());
    let targets = own.filter_map(|op| ttg::MemDesc::of(m.ty(ttng::TmaLoad::of(m, op)?.result(m))));
    let bits = targets.map(|it| {
        it.shape.iter().fold(
            it.element.bit_width().unwrap_or(0).into(),
            |all: i64, &size| all.saturating_mul(size),
        )
    });
    bits.fold(0, i64::saturating_add) / 8
}
