//! Takes the writer's part of a handover out of the branch that reads an accumulator.
//!
//! The pipeliner gives a branch one stage. The read comes stages after the MMA, but the writer must leave its slot and
//! enter the next at the MMA's own stage. So each of those two gets a branch of its own, on the same condition.

use aref_dialects::ttg::partition::{self, Partitions};
use aref_dialects::ttg::{self, PARTITION_OUTPUTS};
use aref_dialects::{nvws, scf, ub};
use aref_ir::{InsertPoint, Module, Op, Region, Value};
use aref_rewrite::Rewriter;

use crate::loops::set_forwarded;
use crate::placement::{Stage, output_partitions};

pub(super) fn split_all(m: &mut Module, root: Op) {
    let branches: Vec<scf::If> = m
        .post_order(root)
        .filter_map(|op| scf::If::of(m, op))
        .collect();
    for branch in branches {
        let mut splits = Vec::new();
        while let Some(handover) = Handover::of(m, branch) {
            splits.push(handover.split(m, branch));
        }
        if !splits.is_empty() {
            narrow(m, branch, &splits);
        }
    }
}

/// An exit that starts the first block of a branch, and an enter that ends it.
struct Handover {
    exit: Op,
    enter: Op,
    /// Which result of the branch is the token of `enter`.
    index: usize,
    /// What that result is if the branch is not taken.
    kept: Value,
}

/// A result that a branch has given up, and the partitions that had it.
type Split = (usize, Partitions);

impl Handover {
    fn of(m: &Module, branch: scf::If) -> Option<Self> {
        let exit = nvws::ArefPutExit::of(m, m.first_op(branch.then_block(m))?)?;
        let enter = nvws::ArefPutEnter::of(m, m.previous_op(branch.then_yield(m))?)?;
        let mut yielded = m.forwarded(branch.then_yield(m)).iter();
        let index = yielded.position(|&value| Some(value) == enter.token(m))?;
        let kept = m.forwarded(branch.else_yield(m)?)[index];
        let owners = output_partitions(m, branch.op(), index)?;
        let is_one_writer = [exit.op(), enter.op()]
            .iter()
            .all(|&op| Partitions::of(m, op).as_ref() == Some(&owners));
        (is_one_writer && !m.is_defined_in(kept, branch.op())).then_some(Self {
            exit: exit.op(),
            enter: enter.op(),
            index,
            kept,
        })
    }

    fn split(&self, m: &mut Module, branch: scf::If) -> Split {
        let op = branch.op();
        let owners = output_partitions(m, op, self.index).unwrap_or_default();
        let token = m.forwarded(branch.then_yield(m))[self.index];

        let leaving = isolate(m, branch, self.exit, InsertPoint::Before(op), None);
        m.remove_attr(leaving, PARTITION_OUTPUTS);
        owners.assign(m, leaving);

        let entering = isolate(
            m,
            branch,
            self.enter,
            InsertPoint::After(op),
            Some([token, self.kept]),
        );
        partition::set_outputs(m, entering, std::slice::from_ref(&owners));
        owners.assign(m, entering);
        m.replace_uses(m.result(op, self.index), m.result(entering, 0));

        let token_type = ttg::token_type(m.context());
        let poison = ub::build_poison(m, InsertPoint::Before(op), m.loc(op), token_type);
        for terminator in [branch.then_yield(m)]
            .into_iter()
            .chain(branch.else_yield(m))
        {
            set_forwarded(m, terminator, self.index, poison);
        }
        (self.index, owners)
    }
}

/// Moves `op` into a branch of its own at `point`, which is like `branch` but at the stage of `op`, and yields one of
/// `results` if there are any.
fn isolate(
    m: &mut Module,
    branch: scf::If,
    op: Op,
    point: InsertPoint,
    results: Option<[Value; 2]>,
) -> Op {
    let (loc, condition) = (m.loc(branch.op()), branch.condition(m));
    let regions: [Region; 2] = [m.create_region(), m.create_region()];
    let schedule = Stage::of(m, op)
        .into_iter()
        .flat_map(|stage| stage.attrs(m.context()));
    let attrs = m.attrs(branch.op()).with(m.context(), schedule);
    let types = results.map(|[taken, _]| m.ty(taken).clone());

    let mut rewriter = Rewriter::new(m, point);
    let isolated = scf::if_(
        rewriter.at(point, loc).inheriting(attrs),
        types,
        condition,
        &regions,
    );
    for (arm, region) in isolated_regions(&rewriter, isolated, results.is_some()).enumerate() {
        let block = rewriter.module_mut().add_block(region);
        let yielded = results.map(|results| results[arm]);
        scf::yield_(
            rewriter.at(InsertPoint::End(block), loc),
            yielded.as_slice(),
        );
    }
    m.insert(op, InsertPoint::Start(isolated.then_block(m)));
    isolated.op()
}

/// A branch with no results needs no second block.
fn isolated_regions(
    m: &Module,
    branch: scf::If,
    has_results: bool,
) -> impl Iterator<Item = Region> + use<> {
    m.regions(branch.op()).take(if has_results { 2 } else { 1 })
}

/// Takes the writers out of `branch`, unless they still have work or results in it.
fn narrow(m: &mut Module, branch: scf::If, splits: &[Split]) {
    let op = branch.op();
    let mut outputs: Vec<Partitions> = (0..m.results(op).len())
        .map(|index| output_partitions(m, op, index).unwrap_or_default())
        .collect();
    for (index, _) in splits {
        outputs[*index] = Partitions::default();
    }
    let working = m
        .children(op)
        .filter(|&inner| scf::Yield::of(m, inner).is_none());
    let needed: Vec<Partitions> = working
        .filter_map(|inner| Partitions::of(m, inner))
        .chain(outputs.clone())
        .collect();
    let stays = |&id: &i32| {
        needed.iter().any(|ids| ids.contains(id)) || splits.iter().all(|(_, ids)| !ids.contains(id))
    };

    let all = Partitions::of(m, op).unwrap_or_default();
    let remaining =
        Some(all.ids().filter(stays).collect::<Partitions>()).filter(|ids| !ids.is_empty());
    let remaining = remaining.unwrap_or(all);
    for (index, _) in splits {
        outputs[*index] = remaining.clone();
    }
    remaining.assign(m, op);
    partition::set_outputs(m, op, &outputs);
}
