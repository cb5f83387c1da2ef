//! `scf.for` and `scf.while` as one kind of loop.

use aref_dialects::scf;
use aref_dialects::ttg::partition::is_specialized_loop;
use aref_ir::flow::Junction;
use aref_ir::{Block, InsertPoint, Module, Op, Use, Value};
use aref_rewrite::Rewriter;

/// A loop whose inits, carried values, yielded values and results correspond one to one. For an `scf.while` that holds
/// once it is [normal](crate::normalize).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Loop {
    For(scf::For),
    While(scf::While),
}

impl Loop {
    pub(crate) fn of(m: &Module, op: Op) -> Option<Self> {
        let counted = scf::For::of(m, op).map(Self::For);
        counted.or_else(|| scf::While::of(m, op).map(Self::While))
    }

    /// The innermost loop that holds `op`.
    pub(crate) fn around(m: &Module, op: Op) -> Option<Self> {
        m.ancestors(op).find_map(|outer| Self::of(m, outer))
    }

    /// The loop whose body has `value` as a carried value, and the index of that.
    pub(crate) fn carrying(m: &Module, value: Value) -> Option<(Self, usize)> {
        let (junction, index) = Junction::defining(m, value)?;
        let owner = Self::of(m, junction.op())?;
        (owner.carried(m).get(index) == Some(&value)).then_some((owner, index))
    }

    pub(crate) fn op(self) -> Op {
        match self {
            Self::For(counted) => counted.op(),
            Self::While(conditional) => conditional.op(),
        }
    }

    pub(crate) fn body(self, m: &Module) -> Block {
        match self {
            Self::For(counted) => counted.body(m),
            Self::While(conditional) => conditional.after(m),
        }
    }

    pub(crate) fn inits(self, m: &Module) -> &[Value] {
        m.forwarded(self.op())
    }

    /// The values that one trip hands to the next, as the body sees them.
    pub(crate) fn carried(self, m: &Module) -> &[Value] {
        match self {
            Self::For(counted) => counted.iter_args(m),
            Self::While(conditional) => m.arguments(conditional.after(m)),
        }
    }

    pub(crate) fn yield_op(self, m: &Module) -> Op {
        match self {
            Self::For(counted) => counted.yield_op(m),
            Self::While(conditional) => conditional.yield_op(m),
        }
    }

    pub(crate) fn yielded(self, m: &Module) -> &[Value] {
        m.forwarded(self.yield_op(m))
    }

    /// Makes it carry one more value, which starts as `init` and is yielded unchanged. The op is replaced.
    ///
    /// Returns the loop, and the index of the value among those that its body has.
    pub(crate) fn carry(self, m: &mut Module, init: Value) -> (Self, usize) {
        let (types, index) = ([m.ty(init).clone()], self.carried(m).len());
        let mut rewriter = Rewriter::new(m, InsertPoint::Before(self.op()));
        let results = Junction::of_results(&rewriter, self.op()).expect("a loop has results");
        let op = scf::add_results(&mut rewriter, results, &types).op();
        let widened = Self::of(&rewriter, op).expect("it stays a loop");

        if let Self::While(conditional) = widened {
            let entry = Junction::of_entry(&rewriter, op).expect("a loop has inits");
            scf::add_results(&mut rewriter, entry, &types);

            let passed = m.arguments(conditional.before(m)).last().copied();
            scf::feed(m, conditional.condition_op(m), passed);
        } else {
            m.set_argument_loc(widened.carried(m)[index], m.value_loc(init));
        }
        scf::feed(m, op, [init]);
        scf::feed(m, widened.yield_op(m), [widened.carried(m)[index]]);
        (widened, index)
    }
}

/// Whether `op` is a loop or a branch, whose contents can be spread over partitions.
pub(crate) fn is_control(m: &Module, op: Op) -> bool {
    Loop::of(m, op).is_some() || scf::If::of(m, op).is_some()
}

/// Replaces one of the values that `feeder` hands on: an init of a loop, or an operand of a terminator.
pub(crate) fn set_forwarded(m: &mut Module, feeder: Op, index: usize, value: Value) {
    m.set_operand(feeder, m.forwarded_range(feeder).start + index, value);
}

pub(crate) fn only_use(m: &Module, value: Value) -> Option<Use> {
    m.uses(value).next().filter(|_| m.has_one_use(value))
}

/// The innermost op around `op` that asks to be specialised.
pub(crate) fn specialized_loop_around(m: &Module, op: Op) -> Option<Op> {
    m.ancestors(op).find(|&outer| is_specialized_loop(m, outer))
}

/// The last of `ops`, which are in one block.
pub(crate) fn latest(m: &Module, ops: impl IntoIterator<Item = Op>) -> Option<Op> {
    let later = |a, b| if m.is_before(a, b) { b } else { a };
    ops.into_iter().reduce(later)
}

/// The first of `ops`, which are in one block.
pub(crate) fn earliest(m: &Module, ops: impl IntoIterator<Item = Op>) -> Option<Op> {
    let earlier = |a, b| if m.is_before(b, a) { b } else { a };
    ops.into_iter().reduce(earlier)
}
