//! Makes a buffer the ring of an aref that two owners use in turn.
//!
//! Whoever has the buffer holds a slot. A handover is an exit, and an enter on the other side. The aref's token takes
//! the place of the buffer's own in every loop and branch.

use aref_dialects::nvws::AsyncOp;
use aref_dialects::ttg::{self, MemDesc};
use aref_dialects::{arith, ttng, ub};
use aref_ir::{InsertPoint, Module, Op, Value};
use aref_rewrite::Rewriter;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::accesses::{Access, Arm, Buffer, Kind, Owner, flatten};
use crate::channel::{Channel, Side};
use crate::loops::{Loop, set_forwarded};
use crate::placement::Stage;
use crate::tmem::TmemOp;

/// Whether the buffer's handovers alternate between a put and a get, on every path.
pub(super) fn fits(buffer: &Buffer) -> bool {
    let ends_on_its_side = |access: &Access| {
        let is_even = |arm: &Arm| handovers(access.owner, arm).is_multiple_of(2);
        access.arms().iter().all(is_even)
    };
    let alternates = !buffer.can_run || flatten(&buffer.accesses).all(ends_on_its_side);
    buffer.is_chained && buffer.partitions().len() <= 2 && alternates
}

/// How many there are in `arm`, which starts and ends with `owner`.
fn handovers(owner: Owner, arm: &Arm) -> usize {
    let owners = || arm.accesses.iter().map(|access| access.owner);
    let pairs = [owner]
        .into_iter()
        .chain(owners())
        .zip(owners().chain([owner]));
    pairs.filter(|&(from, to)| needs_handover(from, to)).count()
}

/// The start of a specialised loop already orders what came before it.
fn needs_handover(from: Owner, to: Owner) -> bool {
    from != to && from != Owner::Outside
}

pub(super) fn insert(m: &mut Module, buffer: &Buffer, depth: i64) {
    let (alloc, Some(first), Some(last)) = (
        buffer.alloc,
        buffer.accesses.first(),
        buffer.accesses.last(),
    ) else {
        return;
    };
    let (ty, stage) = (m.ty(alloc.result(m)).clone(), Stage::of(m, alloc.op()));
    let (start, loc) = (
        InsertPoint::Before(buffer.enclosing.unwrap_or(alloc.op())),
        m.loc(alloc.op()),
    );
    let mut rewriter = Rewriter::new(m, start);
    let channel = Channel::create(
        rewriter.at(start, loc),
        MemDesc::of(&ty).expect("it allocates memory"),
        depth,
    );
    let token_type = ttg::token_type(rewriter.context());
    let poison = ub::build_poison(rewriter.module_mut(), start, loc, token_type);

    let owner = match (buffer.initializer, buffer.enclosing) {
        (Some(owner), _) => owner,
        (None, Some(_)) => first.owner,
        (None, None) => Owner::Outside,
    };
    let mut ring = Ring {
        original: alloc.result(&rewriter),
        rewriter,
        channel,
        poison,
        last_kinds: FxHashMap::default(),
        multipliers: multipliers(buffer),
    };
    let mut turn = Turn {
        owner,
        holder: owner,
        side: Side::Put,
        token: poison,
        view: None,
        previous: (InsertPoint::After(alloc.op()), alloc.op()),
        is_idle: true,
        stages: SmallVec::new(),
    };
    ring.enter(&mut turn, owner, alloc.op(), alloc.op(), stage);
    if let Some(source) = alloc.src(&ring.rewriter) {
        let view = ring.view(&mut turn, alloc.op());
        fill(&mut ring.rewriter, view, source);
        ring.last_kinds.insert(owner, AsyncOp::None);
    }
    for access in &buffer.accesses {
        ring.visit(&mut turn, access);
    }
    ring.finish(&mut turn, buffer, last.op);
}

/// Builds the store that stands for the initialisation of an allocation.
pub(super) fn fill(rewriter: &mut Rewriter, view: Value, source: Value) {
    let always = arith::constant_bool(rewriter, true);
    ttng::tmem_store(rewriter, None, view, None, source, always);
}

/// The owners that run MMAs on `buffer`.
fn multipliers(buffer: &Buffer) -> SmallVec<[Owner; 2]> {
    let mut owners = SmallVec::new();
    for access in flatten(&buffer.accesses) {
        if matches!(access.direct(), Some(TmemOp::Mma(_))) && !owners.contains(&access.owner) {
            owners.push(access.owner);
        }
    }
    owners
}

struct Ring<'m> {
    rewriter: Rewriter<'m>,
    channel: Channel,
    original: Value,
    /// Stands for the tokens of the accesses, which the aref makes needless.
    poison: Value,
    /// What each owner last did to the buffer, in the order of the text.
    last_kinds: FxHashMap<Owner, AsyncOp>,
    multipliers: SmallVec<[Owner; 2]>,
}

/// The hold on a slot at some point of a block.
#[derive(Clone)]
struct Turn {
    /// Who made the last access.
    owner: Owner,
    /// Who is to exit. A slot that was entered outside passes to a partition at the start of its loop.
    holder: Owner,
    side: Side,
    token: Value,
    /// A view of the slot that is in scope here.
    view: Option<Value>,
    /// Where the exit would go, and the op that it takes its location from.
    previous: (InsertPoint, Op),
    /// Whether no MMA of the owner can be running.
    is_idle: bool,
    /// The stage at which each owner last had the buffer.
    stages: SmallVec<[(Owner, Option<Stage>); 2]>,
}

impl Turn {
    fn stage(&self, owner: Owner) -> Option<Stage> {
        self.stages.iter().find(|(known, _)| *known == owner)?.1
    }

    fn set_stage(&mut self, stage: Option<Stage>) {
        self.stages.retain(|(known, _)| *known != self.owner);
        self.stages.push((self.owner, stage));
    }
}

impl Ring<'_> {
    fn visit(&mut self, turn: &mut Turn, access: &Access) {
        self.hand_over(turn, access.owner, access.op, access.op);
        match &access.kind {
            Kind::Direct(op) => self.redirect(turn, access.op, *op),
            Kind::Nested { arms, token } => {
                let index = token.expect("the buffer is chained");
                turn.holder = access.owner;
                self.thread(turn, access.op, arms, index);
            }
        }
        turn.previous = (InsertPoint::After(access.op), access.op);
    }

    /// Has `op` work on the slot.
    fn redirect(&mut self, turn: &mut Turn, op: Op, access: TmemOp) {
        self.last_kinds.insert(turn.owner, access.kind());
        turn.is_idle = access.kind() == AsyncOp::None;
        turn.set_stage(Stage::of(&self.rewriter, op));
        let view = self.view(turn, op);
        let m = self.rewriter.module_mut();
        if access.buffer(m) == self.original {
            access.unchain(m, self.poison);
        }
        for index in 0..m.operands(op).len() {
            if m.operands(op)[index] == self.original {
                m.set_operand(op, index, view);
            }
        }
    }

    /// Takes the slot through the loop or branch `op`, as its value at `index`.
    fn thread(&mut self, turn: &mut Turn, op: Op, arms: &[Arm], index: usize) {
        let repeated = Loop::of(&self.rewriter, op);
        let mut stays_idle = turn.is_idle;
        for arm in arms {
            let mut inner = turn.clone();
            inner.previous = (InsertPoint::Start(arm.block), op);
            if let Some(repeated) = repeated {
                inner.token = repeated.carried(&self.rewriter)[index];
                (inner.view, inner.is_idle) = (None, false);
            }
            for access in &arm.accesses {
                self.visit(&mut inner, access);
            }
            let origin = arm
                .accesses
                .first()
                .map_or(arm.terminator, |first| first.op);
            self.hand_over(&mut inner, turn.owner, arm.terminator, origin);
            set_forwarded(
                self.rewriter.module_mut(),
                arm.terminator,
                index,
                inner.token,
            );
            stays_idle &= inner.is_idle;
        }
        if repeated.is_some() {
            set_forwarded(self.rewriter.module_mut(), op, index, turn.token);
        }
        turn.token = self.rewriter.result(op, index);
        (turn.view, turn.is_idle) = (None, stays_idle);
    }

    /// Gives the buffer to `owner`, just before `next`. The enter has the location and the stage of `origin`.
    fn hand_over(&mut self, turn: &mut Turn, owner: Owner, next: Op, origin: Op) {
        if needs_handover(turn.owner, owner) {
            self.exit(turn);
            let stage = Stage::of(&self.rewriter, origin).or(turn.stage(owner));
            self.enter(turn, owner, next, origin, stage);
        }
        turn.owner = owner;
    }

    fn enter(&mut self, turn: &mut Turn, owner: Owner, next: Op, origin: Op, stage: Option<Stage>) {
        let rewriter = owner.build_at(&mut self.rewriter, InsertPoint::Before(next), origin, stage);
        turn.token = self.channel.enter(rewriter, turn.side).token;
        (turn.owner, turn.holder, turn.view) = (owner, owner, None);
        turn.set_stage(stage);
    }

    fn exit(&mut self, turn: &mut Turn) {
        let holder = turn.holder;
        let kind =
            if self.multipliers.contains(&holder) && !turn.is_idle && holder != Owner::Outside {
                AsyncOp::Tc5Mma
            } else {
                self.last_kinds
                    .get(&holder)
                    .copied()
                    .unwrap_or(AsyncOp::None)
            };
        let ((point, origin), stage) = (turn.previous, turn.stage(holder));
        let rewriter = holder.build_at(&mut self.rewriter, point, origin, stage);
        self.channel.exit(rewriter, turn.side, turn.token, &[kind]);
        (turn.side, turn.is_idle) = (turn.side.other(), true);
    }

    /// A view of the slot for `op`. Leaves the rewriter before `op`, if it has to build one.
    fn view(&mut self, turn: &mut Turn, op: Op) -> Value {
        *turn.view.get_or_insert_with(|| {
            let stage = Stage::of(&self.rewriter, op);
            let rewriter =
                turn.owner
                    .build_at(&mut self.rewriter, InsertPoint::Before(op), op, stage);
            self.channel.view(rewriter, turn.token)
        })
    }

    /// Leaves the last slot, after `last`. If that was a put, the other owner gets it, so that the ring is empty again.
    fn finish(&mut self, turn: &mut Turn, buffer: &Buffer, last: Op) {
        if buffer.enclosing.is_none() {
            turn.set_stage(None);
        }
        let next = self.rewriter.next_op(last).expect("a terminator follows");
        self.exit(turn);
        if turn.side == Side::Get {
            // The partitions of an earlier loop have ended by now.
            let partitions = buffer.partitions();
            let is_one_loop = partitions
                .iter()
                .all(|owner| owner.tag() == partitions[0].tag());
            let other = partitions
                .iter()
                .copied()
                .find(|&other| is_one_loop && other != turn.owner);
            self.enter(turn, other.unwrap_or(Owner::Outside), next, last, None);
            turn.previous = (InsertPoint::Before(next), last);
            self.exit(turn);
        }
    }
}
