//! Moves the initialisation of an accumulator out of a specialised loop.
//!
//! An inner loop whose first MMA ignores what the accumulator holds needs it cleared only in case it has no trips. If
//! that is the same on every outer trip, clearing it once is enough, and the accumulator can then be double-buffered.

mod conversions;
mod trips;

use aref_dialects::ttg::partition::{self, Partitions, is_specialized_loop};
use aref_dialects::{scf, ttg, ttng};
use aref_ir::flow::Junction;
use aref_ir::{Dominance, InsertPoint, Module, Op, Result, Value};
use aref_rewrite::{Greedy, Rewriter};

use crate::loops::{self, Loop, only_use, specialized_loop_around};
use crate::placement::{output_partitions, placed};
use crate::step::{Job, Step};
use crate::tmem::{TmemOp, constant_flag};

pub(crate) const STEP: Step = Step {
    name: "nvws-hoist-tmem-store",
    summary: "Move the initialisation of an accumulator out of a specialised loop",
    run,
};

/// The partition that Triton takes for that of the MMAs.
const USUAL_MMA_PARTITION: i32 = 1;

fn run(m: &mut Module, root: Op, job: &mut Job<'_, '_>) -> Result {
    let mut patterns = |rewriter: &mut Rewriter<'_>, op| {
        Ok(fold_store_into_alloc(rewriter, op) || conversions::fold(rewriter, op))
    };
    Greedy::default().apply(m, root, &mut [&mut patterns])?;

    let allocs: Vec<ttng::TmemAlloc> = m
        .post_order(root)
        .filter_map(|op| ttng::TmemAlloc::of(m, op))
        .collect();
    for alloc in allocs {
        let Some(accumulator) = Accumulator::of(m, alloc) else {
            continue;
        };
        if let Some((nest, last_token)) = accumulator.nest(m).zip(accumulator.last_token(m)) {
            accumulator.hoist(m, &nest, last_token);
            job.manager.count("accumulators hoisted", 1);
        } else {
            accumulator.initialize_with_mma(m);
        }
    }
    Ok(())
}

/// In a specialised loop, makes an allocation and its first store one op.
fn fold_store_into_alloc(rewriter: &mut Rewriter, op: Op) -> bool {
    let m: &Module = rewriter;
    let Some(alloc) = ttng::TmemAlloc::of(m, op) else {
        return false;
    };
    if alloc.src(m).is_some() || specialized_loop_around(m, op).is_none() {
        return false;
    }
    let Some(store) = first_store(m, alloc) else {
        return false;
    };
    let (source, buffer) = (store.src(m), alloc.result(m));
    let is_ready = |source| Dominance::default().precedes(m, source, op);
    if !m.defining_op(source).is_some_and(is_ready) {
        return false;
    }

    let (ty, token_type) = (m.ty(buffer).clone(), ttg::token_type(m.context()));
    let tokens = [alloc.token(m), store.token(m)];
    if let Some(partitions) = Partitions::of(m, store.op()) {
        let attrs = placed(m, &partitions, None);
        rewriter.inheriting(attrs);
    }
    let filled = ttng::tmem_alloc(rewriter, ty, Some(token_type), Some(source));
    for (old, new) in tokens
        .into_iter()
        .flatten()
        .zip([filled.token(rewriter); 2])
    {
        rewriter.replace_uses(old, new.expect("it was built with a token"));
    }
    rewriter.erase(store.op());
    rewriter.replace_uses(buffer, filled.result(rewriter));
    rewriter.erase(op);
    true
}

/// The store that comes before every other access to the buffer of `alloc`, in the same block.
fn first_store(m: &Module, alloc: ttng::TmemAlloc) -> Option<ttng::TmemStore> {
    let block = m.block(alloc.op())?;
    let users = m.users(alloc.result(m));
    let first = loops::earliest(m, users.filter_map(|user| m.ancestor_in(block, user)))?;
    ttng::TmemStore::of(m, first)
}

/// An initialised allocation in a partitioned loop, whose first access is an MMA that ignores its contents on the first
/// trip of an inner loop.
struct Accumulator {
    alloc: ttng::TmemAlloc,
    token: Value,
    inner: scf::For,
    /// Of the token, among the values that `inner` carries.
    index: usize,
    mma: ttng::MmaV5,
}

impl Accumulator {
    fn of(m: &Module, alloc: ttng::TmemAlloc) -> Option<Self> {
        alloc.src(m)?;
        Partitions::of(m, specialized_loop_around(m, alloc.op())?)?;
        let token = alloc.token(m)?;
        let (junction, index) = Junction::fed_by(m, only_use(m, token)?)?;
        let inner = scf::For::of(m, junction.op())?;
        let mma = ttng::MmaV5::of(m, only_use(m, inner.iter_args(m)[index])?.op)?;
        let (owner, flag) = Loop::carrying(m, mma.use_d(m))?;
        let starts_afresh =
            owner.op() == inner.op() && constant_flag(m, owner.inits(m)[flag]) == Some(false);
        starts_afresh.then_some(Self {
            alloc,
            token,
            inner,
            index,
            mma,
        })
    }

    /// The loops that it can leave, from the innermost to the specialised one; `None` unless it can leave them all.
    fn nest(&self, m: &Module) -> Option<Vec<Loop>> {
        let mut nest = Vec::new();
        for outer in m.ancestors(self.alloc.op()) {
            nest.push(Loop::of(m, outer)?);
            if is_specialized_loop(m, outer) {
                break;
            }
        }
        let outermost = nest.last()?.op();
        let is_movable = !m.is_defined_in(self.alloc.src(m)?, outermost)
            && m.block(self.inner.op()) == m.block(self.alloc.op());
        let inner_loops = [Loop::For(self.inner)]
            .into_iter()
            .chain(nest.iter().copied());
        let is_uniform = inner_loops.enumerate().all(|(depth, inner)| {
            let mut around = nest[depth..].iter();
            around.all(|&outer| trips::is_emptiness_uniform(m, inner, outer))
        });
        (is_movable && is_uniform).then_some(nest)
    }

    /// The token of its last access, if tokens lead there without leaving the block.
    fn last_token(&self, m: &Module) -> Option<Value> {
        let mut token = m.result(self.inner.op(), self.index);
        while m.is_used(token) {
            let user = only_use(m, token)?.op;
            if m.block(user) != m.block(self.inner.op()) {
                return None;
            }
            token = TmemOp::of(m, user)?.token(m)?;
        }
        Some(token)
    }

    /// Moves the allocation before the loops of `nest`, and has them carry its token.
    fn hoist(&self, m: &mut Module, nest: &[Loop], last_token: Value) {
        let Some(outermost) = nest.last() else { return };
        m.insert(self.alloc.op(), InsertPoint::Before(outermost.op()));
        m.remove_attr(self.alloc.op(), ttg::PARTITION);
        let owners = output_partitions(m, self.inner.op(), self.index).unwrap_or_default();

        let mut token = self.token;
        let mut widened = Vec::new();
        for outer in nest.iter().rev() {
            let outputs = (0..m.results(outer.op()).len())
                .map(|index| output_partitions(m, outer.op(), index).unwrap_or_default());
            let outputs: Vec<Partitions> = outputs.chain([owners.clone()]).collect();
            let mut partitions = Partitions::of(m, outer.op()).unwrap_or_default();
            partitions.extend(owners.ids());

            let (outer, index) = outer.carry(m, token);
            partition::set_outputs(m, outer.op(), &outputs);
            partitions.assign(m, outer.op());
            token = outer.carried(m)[index];
            widened.push((outer, index));
        }
        loops::set_forwarded(m, self.inner.op(), self.index, token);

        let mut token = last_token;
        for (outer, index) in widened.into_iter().rev() {
            loops::set_forwarded(m, outer.yield_op(m), index, token);
            token = m.result(outer.op(), index);
        }
    }

    /// Leaves the initialisation to a partition that has the accumulator anyway, which saves a handover.
    fn initialize_with_mma(&self, m: &mut Module) {
        let usual = Partitions::only(USUAL_MMA_PARTITION);
        let is_usual = |user| Partitions::of(m, user).as_ref() == Some(&usual);
        let owner = if m.users(self.alloc.result(m)).any(is_usual) {
            Some(usual)
        } else {
            Partitions::of(m, self.mma.op())
        };
        if let Some(owner) = owner {
            owner.assign(m, self.alloc.op());
        }
    }
}
