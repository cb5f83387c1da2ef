//! The edits: what each does to the IR, and what it tells the author.

use aref_dialects::{arith, scf, ttg, ttng};
use aref_ir::{InsertPoint, Mapping, Module, Op, Value};
use aref_rewrite::Rewriter;

/// An edit at one op.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Edit {
    FlipPhase,
    Count(i64),
    Bytes(i64),
    /// Of a wait for wgmmas or TMA stores.
    Pendings(i64),
    /// Of an op that compares with, or wraps at, a constant.
    Bound {
        from: i64,
        to: i64,
    },
    CommitInstead,
    Fence,
    AwaitWgmma,
    AwaitStores,
    ClusterBarrier,
    /// Moves a wait or an arrival out of its `scf.if`.
    OnEveryPath,
    /// Moves an access past the next wait.
    AfterNextWait,
    /// Moves an invalidation from a partition to where all have ended.
    AfterJoin,
    InvalidateFirst,
    /// Initialises the next slot too.
    InitNext,
}

impl Edit {
    /// `None` if it does not suit `op`, and the module is then to be dropped.
    pub fn apply(self, m: &mut Module, op: Op) -> Option<()> {
        let rewriter = &mut Rewriter::new(m, InsertPoint::Before(op));
        rewriter.before(op);
        match self {
            Self::FlipPhase => {
                let (wait, one) = (
                    ttng::WaitBarrier::of(rewriter, op)?,
                    arith::constant_i32(rewriter, 1),
                );
                let flipped = arith::xori(rewriter, wait.phase(rewriter), one);
                wait.set_phase(m, flipped);
            }
            Self::Count(count) => ttng::InitBarrier::of(m, op)?.set_count(m, count),
            Self::Bytes(bytes) => ttng::BarrierExpect::of(m, op)?.set_size(m, bytes),
            Self::Pendings(count) => match ttng::AnyOp::of(m, op)? {
                ttng::AnyOp::WarpGroupDotWait(wait) => wait.set_pendings(m, count),
                ttng::AnyOp::AsyncTmaStoreWait(wait) => wait.set_pendings(m, count),
                _ => return None,
            },
            Self::Bound { from, to } => {
                let is_bound = |&operand: &Value| arith::int_value(rewriter, operand) == Some(from);
                let index = rewriter.operands(op).iter().rposition(is_bound)?;
                let ty = rewriter.ty(rewriter.operands(op)[index]).clone();
                let bound = arith::constant(rewriter, &rewriter.context().int_attr(to, ty));
                m.set_operand(op, index, bound);
            }
            Self::CommitInstead => {
                let arrival = ttng::ArriveBarrier::of(rewriter, op)?;
                require(rewriter, ttng::TcGen5Commit::NAME)?;
                ttng::tc_gen5_commit(
                    rewriter,
                    arrival.alloc(rewriter),
                    arrival.pred(rewriter),
                    &[],
                );
                rewriter.erase(op);
            }
            Self::Fence => _ = ttng::fence_async_shared(rewriter, false),
            Self::AwaitWgmma => _ = ttng::warp_group_dot_wait(rewriter, &[], 0),
            Self::AwaitStores => _ = ttng::async_tma_store_wait(rewriter, 0),
            Self::ClusterBarrier => {
                require(rewriter, ttng::ClusterBarrier::NAME)?;
                ttng::cluster_barrier(rewriter);
            }
            Self::OnEveryPath => {
                let branch = scf::If::of(m, m.parent(op)?)?.op();
                let is_wait = ttng::WaitBarrier::of(m, op).is_some();
                let point = if is_wait {
                    InsertPoint::Before(branch)
                } else {
                    InsertPoint::After(branch)
                };
                move_out(m, op, branch, point)?;
            }
            Self::AfterNextWait => {
                let mut later = std::iter::successors(m.next_op(op), |&op| m.next_op(op));
                let wait = later.find(|&later| ttng::WaitBarrier::of(m, later).is_some())?;
                hoist_with_operands(m, wait, op)?;
            }
            Self::AfterJoin => {
                let fork = m
                    .ancestors(op)
                    .find_map(|outer| ttg::WarpSpecialize::of(m, outer))?;
                move_out(m, op, fork.op(), InsertPoint::After(fork.op()))?;
            }
            Self::InvalidateFirst => {
                let barrier = ttng::InitBarrier::of(rewriter, op)?.alloc(rewriter);
                ttng::inval_barrier(rewriter, barrier);
            }
            Self::InitNext => {
                let init = ttng::InitBarrier::of(rewriter, op)?;
                let slot = ttg::MemdescIndex::defining(rewriter, init.alloc(rewriter))?;
                let next = arith::int_value(rewriter, slot.index(rewriter))? + 1;
                let (ty, index) = (
                    rewriter.ty(slot.result(rewriter)).clone(),
                    arith::constant_i32(rewriter, next),
                );
                let barrier = ttg::memdesc_index(rewriter, ty, slot.src(rewriter), index);
                ttng::init_barrier(rewriter, barrier, init.count(rewriter));
            }
        }
        Some(())
    }

    /// An instruction, in which "this" and "here" are `op`.
    pub fn describe(self, m: &Module, op: Op) -> String {
        let is_wait = ttng::WaitBarrier::of(m, op).is_some();
        match self {
            Self::FlipPhase => "flip the phase of this wait".into(),
            Self::Count(count) => format!("make this count {count}"),
            Self::Bytes(bytes) => format!("expect {bytes} bytes here"),
            Self::Pendings(count) => format!("make this wait leave {count} pending"),
            Self::Bound { from, to } => format!("use {to} here, not {from}"),
            Self::CommitInstead => "release by a tcgen05 commit here, not by an arrival".into(),
            Self::Fence => "add a fence_async_shared before this".into(),
            Self::AwaitWgmma => "wait for the wgmma before this".into(),
            Self::AwaitStores => "wait for the TMA stores before this".into(),
            Self::ClusterBarrier => "add a cluster barrier before this".into(),
            Self::OnEveryPath if is_wait => {
                "move this wait before its branch, so that every path makes it".into()
            }
            Self::OnEveryPath => {
                "move this arrival after its branch, so that every path makes it".into()
            }
            Self::AfterNextWait => "make the wait that follows this come before it".into(),
            Self::AfterJoin => "invalidate this barrier after the partitions have ended".into(),
            Self::InvalidateFirst => "invalidate this barrier before initialising it again".into(),
            Self::InitNext => "initialise one more slot here".into(),
        }
    }
}

fn require(m: &Module, name: &str) -> Option<()> {
    m.context().registry().op(name).map(drop)
}

/// Moves `op` from inside `outer` to `point`, with copies of the pure ops in `outer` that it needs.
fn move_out(m: &mut Module, op: Op, outer: Op, point: InsertPoint) -> Option<()> {
    let mut mapping = Mapping::default();
    if let Some(fork) = ttg::WarpSpecialize::of(m, outer) {
        for region in fork.holder(m).partition_regions(m) {
            for (&argument, &capture) in m.arguments(m.entry(region)?).iter().zip(fork.captures(m))
            {
                mapping.insert(argument, capture);
            }
        }
    }
    let needed = pure_slice(m, op, |source| m.encloses(outer, source))?;
    let rewriter = &mut Rewriter::new(m, point);
    for source in needed {
        rewriter.clone_op(source, &mut mapping);
    }
    rewriter.erase(op);
    Some(())
}

/// Moves `op` before `target`, an earlier op of its block, with the pure ops between them that it needs.
fn hoist_with_operands(m: &mut Module, op: Op, target: Op) -> Option<()> {
    let is_between = |source| m.block(source) == m.block(target) && !m.is_before(source, target);
    for source in pure_slice(m, op, is_between)? {
        m.insert(source, InsertPoint::Before(target));
    }
    Some(())
}

/// `op`, after the ops that it depends on among those that `is_within` accepts. `None` if one of them is not pure.
fn pure_slice(m: &Module, op: Op, is_within: impl Fn(Op) -> bool) -> Option<Vec<Op>> {
    let (mut needed, mut pending) = (rustc_hash::FxHashSet::from_iter([op]), vec![op]);
    while let Some(user) = pending.pop() {
        for source in m.operands(user).iter().filter_map(|&it| m.defining_op(it)) {
            if is_within(source) && needed.insert(source) {
                if !m.effect_kinds(source).is_empty() {
                    return None;
                }
                pending.push(source);
            }
        }
    }
    Some(
        m.pre_order(m.root())
            .filter(|it| needed.contains(it))
            .collect(),
    )
}
