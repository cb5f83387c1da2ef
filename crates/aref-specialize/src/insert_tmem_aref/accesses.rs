//! The accesses to one buffer in tensor memory, as a tree in the shape of the loops and branches around them.

use aref_dialects::ttg::partition::{Partitions, TAG, is_specialized_loop};
use aref_dialects::{scf, ttng};
use aref_ir::{Block, Dictionary, InsertPoint, Module, NamedAttr, Op, Result, Value};
use aref_rewrite::Rewriter;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::loops::{Loop, specialized_loop_around};
use crate::placement::{Stage, output_partitions, placed};
use crate::tmem::TmemOp;

/// Who runs an access.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Owner {
    /// The code around the specialised loops. A loop starts after it and ends before it, all partitions together.
    Outside,
    /// One partition of the loop with this tag.
    Partition { id: i32, tag: i64 },
}

impl Owner {
    fn of(m: &Module, op: Op, partitions: Option<Partitions>) -> Result<Self> {
        let Some(id) = partitions.and_then(|partitions| partitions.first()) else {
            return Ok(Self::Outside);
        };
        let mut around = std::iter::once(op).chain(m.ancestors(op));
        match around.find_map(|outer| m.int_attr(outer, TAG)) {
            Some(tag) => Ok(Self::Partition { id, tag }),
            None => Err(m.op_error(
                op,
                format_args!("has a partition, but no {TAG} says of which loop"),
            )),
        }
    }

    pub(super) fn tag(self) -> Option<i64> {
        match self {
            Self::Outside => None,
            Self::Partition { tag, .. } => Some(tag),
        }
    }

    /// Whether it takes part in `op`.
    pub(super) fn runs(self, m: &Module, op: Op) -> bool {
        match (self, Partitions::of(m, op)) {
            (Self::Partition { id, .. }, Some(partitions)) => partitions.contains(id),
            (owner, partitions) => owner == Self::Outside && partitions.is_none(),
        }
    }

    /// Has `rewriter` build this owner's ops at `point`, with the location of `origin`.
    pub(super) fn build_at<'r, 'm>(
        self,
        rewriter: &'r mut Rewriter<'m>,
        point: InsertPoint,
        origin: Op,
        stage: Option<Stage>,
    ) -> &'r mut Rewriter<'m> {
        let (loc, attrs) = (rewriter.loc(origin), self.attrs(rewriter, point, stage));
        rewriter.at(point, loc).inheriting(attrs)
    }

    fn attrs(self, m: &Module, point: InsertPoint, stage: Option<Stage>) -> Dictionary {
        let Self::Partition { id, tag } = self else {
            return Dictionary::default();
        };
        let attrs = placed(m, &Partitions::only(id), stage);
        let parent = match point {
            InsertPoint::Before(op) | InsertPoint::After(op) => m.parent(op),
            InsertPoint::Start(block) | InsertPoint::End(block) => m.block_owner(block),
        };
        let mut around = std::iter::successors(parent, |&op| m.parent(op));
        if around.any(|outer| m.attr(outer, TAG).is_some()) {
            attrs
        } else {
            attrs.with(
                m.context(),
                [NamedAttr::new(TAG, m.context().i32_attr(tag))],
            )
        }
    }
}

/// An op that uses the buffer, or a loop or a branch that holds some.
pub(super) struct Access {
    pub(super) op: Op,
    /// For a loop or a branch, who has the buffer's token at its start and its end.
    pub(super) owner: Owner,
    pub(super) kind: Kind,
}

pub(super) enum Kind {
    Direct(TmemOp),
    Nested {
        /// The body of a loop, or each block of a branch.
        arms: Vec<Arm>,
        /// Which of its results is the buffer's token.
        token: Option<usize>,
    },
}

pub(super) struct Arm {
    pub(super) block: Block,
    pub(super) terminator: Op,
    pub(super) accesses: Vec<Access>,
}

impl Access {
    pub(super) fn arms(&self) -> &[Arm] {
        match &self.kind {
            Kind::Direct(_) => &[],
            Kind::Nested { arms, .. } => arms,
        }
    }

    pub(super) fn direct(&self) -> Option<TmemOp> {
        match self.kind {
            Kind::Direct(op) => Some(op),
            Kind::Nested { .. } => None,
        }
    }
}

/// `accesses` and all that they hold, in the order of the text.
pub(super) fn flatten(accesses: &[Access]) -> impl Iterator<Item = &Access> {
    let mut pending: Vec<&Access> = accesses.iter().rev().collect();
    std::iter::from_fn(move || {
        let access = pending.pop()?;
        pending.extend(access.arms().iter().flat_map(|arm| &arm.accesses).rev());
        Some(access)
    })
}

/// An allocation in tensor memory.
pub(super) struct Buffer {
    pub(super) alloc: ttng::TmemAlloc,
    /// Who initialises it, if it is initialised.
    pub(super) initializer: Option<Owner>,
    /// The specialised loop that it is allocated in.
    pub(super) enclosing: Option<Op>,
    pub(super) accesses: Vec<Access>,
    /// Whether one chain of tokens runs through all its accesses, and through every loop and branch around them.
    pub(super) is_chained: bool,
    /// Whether each specialised loop that uses it has partitions. One that has none can never be split and run, so
    /// there is nothing to keep right; Triton's own tests have such a loop.
    pub(super) can_run: bool,
}

impl Buffer {
    /// Those under `root` that a partition touches.
    pub(super) fn all(m: &Module, root: Op) -> Result<Vec<Self>> {
        let mut allocs: Vec<(ttng::TmemAlloc, Vec<Op>)> = Vec::new();
        let mut places: FxHashMap<Value, usize> = FxHashMap::default();
        for op in m.pre_order(root) {
            if let Some(alloc) = ttng::TmemAlloc::of(m, op) {
                places.insert(alloc.result(m), allocs.len());
                allocs.push((alloc, Vec::new()));
            }
            for &place in m
                .operands(op)
                .iter()
                .filter_map(|operand| places.get(operand))
            {
                let users = &mut allocs[place].1;
                if users.last() != Some(&op) {
                    users.push(op);
                }
            }
        }
        let mut buffers = Vec::new();
        for (alloc, users) in allocs {
            if is_touched_by_partitions(m, alloc.result(m)) {
                buffers.push(Self::new(m, alloc, &users)?);
            }
        }
        Ok(buffers)
    }

    fn new(m: &Module, alloc: ttng::TmemAlloc, users: &[Op]) -> Result<Self> {
        let mut tracer = Tracer {
            m,
            alloc,
            is_chained: true,
        };
        let block = m.block(alloc.op()).expect("it has users");
        let (accesses, _) = tracer.trace(block, users, alloc.token(m))?;
        let is_unpartitioned = |access: &Access| {
            is_specialized_loop(m, access.op) && Partitions::of(m, access.op).is_none()
        };
        let can_run = !flatten(&accesses).any(is_unpartitioned);
        let initializer = match alloc.src(m) {
            Some(_) => Some(Owner::of(m, alloc.op(), Partitions::of(m, alloc.op()))?),
            None => None,
        };
        Ok(Self {
            alloc,
            initializer,
            enclosing: specialized_loop_around(m, alloc.op()),
            can_run,
            accesses,
            is_chained: tracer.is_chained,
        })
    }

    /// The owner of each access in the order of the text, with the initialisation first.
    fn owners(&self) -> impl Iterator<Item = Owner> {
        let counts = |access: &&Access| self.is_chained || access.direct().is_some();
        let accessors = flatten(&self.accesses)
            .filter(counts)
            .map(|access| access.owner);
        self.initializer.into_iter().chain(accessors)
    }

    /// The partitions that own it at some time, in rising order.
    pub(super) fn partitions(&self) -> SmallVec<[Owner; 3]> {
        let mut partitions = SmallVec::new();
        for owner in self.owners().filter(|&owner| owner != Owner::Outside) {
            if let Err(place) = partitions.binary_search(&owner) {
                partitions.insert(place, owner);
            }
        }
        partitions
    }

    /// Whether a partition ever has to hand it over.
    pub(super) fn is_shared(&self) -> bool {
        let mut later = self.owners().skip_while(|&owner| owner == Owner::Outside);
        later
            .next()
            .is_some_and(|first| later.any(|owner| owner != first))
    }

    /// The specialised loops in which it is used.
    pub(super) fn specialized_loops(&self, m: &Module) -> impl Iterator<Item = Op> {
        let inner = flatten(&self.accesses).map(|access| access.op);
        inner
            .filter(|&op| is_specialized_loop(m, op))
            .chain(self.enclosing)
    }
}

/// Whether an op of some partition uses `memory` or a view of it.
fn is_touched_by_partitions(m: &Module, memory: Value) -> bool {
    let mut pending = vec![memory];
    while let Some(memory) = pending.pop() {
        for user in m.users(memory) {
            if Partitions::of(m, user).is_some() {
                return true;
            }
            if m.has(user, aref_ir::decl::Traits::VIEW) {
                pending.extend(m.results(user));
            }
        }
    }
    false
}

/// Builds the tree of one buffer, and follows its token on the way.
struct Tracer<'m> {
    m: &'m Module,
    alloc: ttng::TmemAlloc,
    is_chained: bool,
}

impl Tracer<'_> {
    /// The accesses of `block`, which holds `users`. Takes the token at its start, and gives that at its end.
    fn trace(
        &mut self,
        block: Block,
        users: &[Op],
        mut token: Option<Value>,
    ) -> Result<(Vec<Access>, Option<Value>)> {
        let m = self.m;
        let mut accesses = Vec::new();
        for users in users.chunk_by(|&a, &b| m.ancestor_in(block, a) == m.ancestor_in(block, b)) {
            let access = match m.ancestor_in(block, users[0]) {
                Some(op) if op == users[0] => self.direct(op, &mut token)?,
                Some(op) => self.nested(op, users, &mut token)?,
                None => return Err(self.refusal(users[0], "is reached by a branch between blocks")),
            };
            accesses.push(access);
        }
        Ok((accesses, token))
    }

    fn direct(&mut self, op: Op, token: &mut Option<Value>) -> Result<Access> {
        let m = self.m;
        let Some(access) = TmemOp::of(m, op) else {
            return Err(self.refusal(op, "is no load, store or MMA"));
        };
        let partitions = Partitions::of(m, op);
        if partitions
            .as_ref()
            .is_some_and(|partitions| partitions.ids().count() > 1)
        {
            return Err(self.refusal(op, "runs in several partitions"));
        }
        // An MMA's tokens are about its accumulator, not its operands.
        if token.is_some() && access.buffer(m) == self.alloc.result(m) {
            self.is_chained &= access.dependency(m) == *token;
            *token = access.token(m);
        }
        Ok(Access {
            op,
            owner: Owner::of(m, op, partitions)?,
            kind: Kind::Direct(access),
        })
    }

    fn nested(&mut self, op: Op, users: &[Op], token: &mut Option<Value>) -> Result<Access> {
        let m = self.m;
        let position =
            |values: &[Value], token| values.iter().position(|&value| Some(value) == token);
        let (blocks, start, mut index): (SmallVec<[Block; 2]>, _, _) =
            if let Some(repeated) = Loop::of(m, op) {
                let index = position(repeated.inits(m), *token);
                self.is_chained &= index.is_some();
                let start = index.and_then(|index| repeated.carried(m).get(index).copied());
                ([repeated.body(m)].into_iter().collect(), start, index)
            } else if let Some(branch) = scf::If::of(m, op) {
                (
                    [branch.then_block(m)]
                        .into_iter()
                        .chain(branch.else_block(m))
                        .collect(),
                    *token,
                    None,
                )
            } else {
                return Err(self.refusal(users[0], "is in an op that is no loop or branch"));
            };

        let (mut arms, mut rest) = (Vec::new(), users);
        for block in blocks {
            let (inside, later) =
                rest.split_at(rest.partition_point(|&user| m.ancestor_in(block, user).is_some()));
            let (accesses, end) = self.trace(block, inside, start)?;
            let terminator = m.last_op(block).expect("a verified block has a terminator");
            let yielded = position(m.forwarded(terminator), end);
            index = index.or(yielded);
            self.is_chained &= yielded.is_some() && yielded == index;
            arms.push(Arm {
                block,
                terminator,
                accesses,
            });
            rest = later;
        }
        if let Some(&stray) = rest.first() {
            return Err(self.refusal(stray, "is in the condition of a loop"));
        }

        *token = index.and_then(|index| m.results(op).get(index));
        let partitions = index.and_then(|index| output_partitions(m, op, index));
        self.is_chained &= partitions
            .as_ref()
            .is_none_or(|partitions| partitions.ids().count() == 1);
        Ok(Access {
            op,
            owner: Owner::of(m, op, partitions)?,
            kind: Kind::Nested { arms, token: index },
        })
    }

    fn refusal(&self, user: Op, reason: &str) -> aref_ir::Diagnostic {
        let problem = format_args!(
            "uses tensor memory that partitions take turns with, and cannot take one: it {reason}"
        );
        let note = self
            .m
            .error(self.alloc.op(), "the memory is allocated here");
        self.m.op_error(user, problem).with_note(note)
    }
}
