//! Orders any accesses to a buffer: by any number of owners, in any loops and branches.
//!
//! The buffer stays as it is, outside the loop. Each handover gets an aref of its own that carries nothing: the old owner
//! puts once its work has ended, and the new one gets before it starts. No state passes from one handover to the next,
//! so all that is needed is one owner wherever paths join.

use aref_dialects::nvws::AsyncOp;
use aref_dialects::ttg::partition::{Partitions, is_specialized_loop};
use aref_dialects::ttg::{self, MemDesc, MemorySpace};
use aref_dialects::{ttng, ub};
use aref_ir::{InsertPoint, Module, Op};
use aref_rewrite::Rewriter;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::accesses::{Access, Buffer, Owner, flatten};
use super::ring;
use crate::channel::{Channel, Side};
use crate::loops::{Loop, specialized_loop_around};

pub(super) fn insert(m: &mut Module, buffer: &Buffer) {
    let Some(first) = buffer.accesses.first() else {
        return;
    };
    let alloc = buffer.alloc.op();
    let owner = match (buffer.initializer, buffer.enclosing) {
        (_, None) => Owner::Outside,
        (Some(owner), _) => owner,
        (None, _) => home(m, first, Owner::Outside),
    };
    let mut signals = Signals {
        alloc,
        kinds: kinds(buffer),
        rewriter: Rewriter::new(m, InsertPoint::Before(alloc)),
    };
    let start = Holder {
        owner,
        done: InsertPoint::After(alloc),
    };
    let end = signals.order(&buffer.accesses, start);
    if end.owner != owner {
        signals.reuse(end, owner, alloc);
    }
    reallocate(&mut signals.rewriter, buffer, owner);
}

/// What each owner does to `buffer`.
fn kinds(buffer: &Buffer) -> FxHashMap<Owner, SmallVec<[AsyncOp; 2]>> {
    let mut kinds: FxHashMap<Owner, SmallVec<[AsyncOp; 2]>> = FxHashMap::default();
    let direct = flatten(&buffer.accesses)
        .filter_map(|access| Some((access.owner, access.direct()?.kind())));
    for (owner, kind) in direct.chain(buffer.initializer.map(|owner| (owner, AsyncOp::None))) {
        let known = kinds.entry(owner).or_default();
        if !known.contains(&kind) {
            known.push(kind);
        }
    }
    kinds
}

/// Who has the buffer at the start and the end of `access`, if `current` has it before.
///
/// It stays where it is across a branch, which may not be taken. For a loop it goes to the first to need it on every trip.
fn home(m: &Module, access: &Access, current: Owner) -> Owner {
    if access.direct().is_some() {
        return access.owner;
    }
    if Partitions::of(m, access.op).is_none() {
        return Owner::Outside;
    }
    if Loop::of(m, access.op).is_none() && current.runs(m, access.op) {
        return current;
    }
    let is_direct = |inner: &&Access| inner.direct().is_some();
    let mut own = access.arms().iter().flat_map(|arm| &arm.accesses);
    let first = own
        .find(is_direct)
        .or_else(|| flatten(std::slice::from_ref(access)).find(is_direct));
    first.map_or(current, |first| first.owner)
}

#[derive(Clone, Copy)]
struct Holder {
    owner: Owner,
    /// The point after its last access.
    done: InsertPoint,
}

struct Signals<'m> {
    /// The buffer's allocation, which comes before every signal.
    alloc: Op,
    rewriter: Rewriter<'m>,
    kinds: FxHashMap<Owner, SmallVec<[AsyncOp; 2]>>,
}

impl Signals<'_> {
    /// Hands the buffer along the `accesses` of one block. Returns who has it at the end.
    fn order(&mut self, accesses: &[Access], mut holder: Holder) -> Holder {
        for access in accesses {
            let owner = home(&self.rewriter, access, holder.owner);
            self.hand_over(holder, owner, access.op, access.op);
            for arm in access.arms() {
                let done = InsertPoint::Start(arm.block);
                let end = self.order(&arm.accesses, Holder { owner, done });
                self.hand_over(end, owner, arm.terminator, access.op);
            }
            let done = InsertPoint::After(access.op);
            holder = Holder { owner, done };
            if is_specialized_loop(&self.rewriter, access.op) {
                let next = self
                    .rewriter
                    .next_op(access.op)
                    .expect("a terminator follows");
                self.hand_over(holder, Owner::Outside, next, access.op);
                holder.owner = Owner::Outside;
            }
        }
        holder
    }

    /// Has `owner` wait, just before `next`, until `holder` is done.
    fn hand_over(&mut self, holder: Holder, owner: Owner, next: Op, origin: Op) {
        if holder.owner == owner || holder.owner == Owner::Outside {
            return;
        }
        let channel = self.create(origin);
        let rewriter = holder
            .owner
            .build_at(&mut self.rewriter, holder.done, origin, None);
        channel.pass(rewriter, Side::Put, kinds_of(&self.kinds, holder.owner));
        let rewriter = owner.build_at(&mut self.rewriter, InsertPoint::Before(next), origin, None);
        channel.pass(rewriter, Side::Get, &[AsyncOp::None]);
    }

    /// Has `owner` wait at `alloc` until `holder` is done with the trip before. An aref starts empty, so the first put
    /// does not wait.
    fn reuse(&mut self, holder: Holder, owner: Owner, alloc: Op) {
        let channel = self.create(alloc);
        let rewriter = owner.build_at(&mut self.rewriter, InsertPoint::Before(alloc), alloc, None);
        channel.pass(rewriter, Side::Put, &[AsyncOp::None]);
        let rewriter = holder
            .owner
            .build_at(&mut self.rewriter, holder.done, alloc, None);
        channel.pass(rewriter, Side::Get, kinds_of(&self.kinds, holder.owner));
    }

    /// An aref of one unused word, before the specialised loop that is or holds `origin`.
    fn create(&mut self, origin: Op) -> Channel {
        let m: &Module = &self.rewriter;
        let context = m.context().clone();
        let ctas = u32::try_from(ttg::num_ctas(m, origin)).unwrap_or(1);
        let word = MemDesc {
            shape: &[1],
            element: &context.i32(),
            encoding: &ttg::flat_shared_layout(&context, ctas, false),
            memory_space: &MemorySpace::Shared.attr(&context),
            is_mutable: true,
            alloc_shape: &[1],
        };
        let start = InsertPoint::Before(specialized_loop_around(m, origin).unwrap_or(self.alloc));
        let loc = m.loc(origin);
        Channel::create(self.rewriter.at(start, loc), word, 1)
    }
}

fn kinds_of(kinds: &FxHashMap<Owner, SmallVec<[AsyncOp; 2]>>, owner: Owner) -> &[AsyncOp] {
    kinds.get(&owner).map_or(&[AsyncOp::None], |kinds| kinds)
}

/// Replaces the allocation with one that all partitions see, and drops its tokens.
fn reallocate(rewriter: &mut Rewriter, buffer: &Buffer, first: Owner) {
    let (alloc, m): (_, &Module) = (buffer.alloc, rewriter);
    let (original, token_type) = (alloc.result(m), ttg::token_type(m.context()));
    let memory = MemDesc {
        is_mutable: true,
        ..MemDesc::of(m.ty(original)).expect("it allocates memory")
    };
    let ty = memory.build(m.context());
    let (start, loc) = (
        InsertPoint::Before(buffer.enclosing.unwrap_or(alloc.op())),
        m.loc(alloc.op()),
    );
    let shared = ttng::tmem_alloc(rewriter.at(start, loc), ty, None, None).result(rewriter);
    let poison = ub::build_poison(rewriter.module_mut(), start, loc, token_type);
    if let Some(source) = alloc.src(rewriter) {
        let here = InsertPoint::Before(alloc.op());
        ring::fill(
            first.build_at(rewriter, here, alloc.op(), None),
            shared,
            source,
        );
    }

    let m = rewriter.module_mut();
    for access in flatten(&buffer.accesses).filter_map(Access::direct) {
        if access.buffer(m) == original {
            access.unchain(m, poison);
        }
    }
    m.replace_uses(original, shared);
    if let Some(token) = alloc.token(m) {
        m.replace_uses(token, poison);
    }
    m.erase(alloc.op());
}
